//! Bob, who has only his own key. He reads every letter, keeps every copy, runs a club of his own,
//! and plays on from any position that he likes.

use std::rc::Rc;

use pbem_core::{Chance, Player, Slip, Turn};
use serde_json::json;

use crate::copies::Copy;
use crate::forging::Forger;
use crate::network::{BOBS_CLUB, BYTES_A_SEAT};
use crate::orders::Order;
use crate::world::{BOB, Desk, World};

const WORDS: &str = "Bob's words";

#[derive(Default)]
pub struct BadSport {
    /// In the order that he came by them.
    pub seen: Vec<Rc<Copy>>,
    slips: Vec<Slip>,
    old_home: Option<Desk>,
    /// The members' link of his own club.
    link: Option<String>,
    forger: Forger,
}

impl BadSport {
    pub fn sees(&mut self, copy: Option<Rc<Copy>>) {
        let is_new = |copy: &Rc<Copy>| self.seen.iter().all(|it| !Rc::ptr_eq(it, copy));
        self.seen.extend(copy.filter(is_new));
    }

    pub fn reads(&mut self, letter: &str) {
        self.slips.extend(Slip::all_in(letter.as_bytes()).into_iter().flatten());
    }
}

impl World {
    pub fn bobs_link(&mut self) -> String {
        self.bad_sport.link.get_or_insert_with(|| self.network.start(BOBS_CLUB, None)).clone()
    }

    /// He copies his home in his move, and later plays that move again from the copy.
    pub fn copy_or_restore_bobs_home(&mut self) {
        if let Some(old) = self.bad_sport.old_home.take() {
            self.tell("bob goes back to the copy of his home");
            self.person(BOB).desk = old;
            self.look();
            return self.take_turn(BOB);
        }
        self.catch_up(BOB);
        if self.is_due(BOB) {
            self.tell("bob copies his home");
            let name = format!("bob's copy {}", self.trace.len());
            let computer = self.device(BOB).computer.copy(&format!("{}/{name}", self.seed));
            self.bad_sport.old_home = Some(Desk::on(name, computer));
            self.take_turn(BOB);
        }
    }

    /// One of the last few positions in which he had the move.
    fn bobs_position(&mut self) -> Option<Rc<Copy>> {
        if self.luck.one_in(2) {
            self.post_as_bob(self.setting.club, None, json!({}));
        }
        let his = self.bad_sport.seen.iter().rev().filter(|it| it.log.game().next() == Some(BOB));
        let his = Vec::from_iter(his.take(3).cloned());
        self.luck.pick(his.first().into_iter().chain(&his).cloned())
    }

    fn sign_as_bob(&mut self, on: &Copy, order: Order, words: &str) -> Option<pbem_core::Log> {
        let (key, mut log) = (&self.people[BOB].key, on.log.clone());
        if log.owes_dice(BOB) {
            log = log.answer(key, 0).ok()?;
        }
        let player = Player::new(BOB, key.card(), log.game().viewer(BOB, Some(key)));
        let slips = if self.luck.one_in(4) { &[][..] } else { &self.bad_sport.slips };
        let mut turn =
            Turn::begin_with(&log, player, Chance::new(self.luck.bytes()), slips).ok()?;
        order.give(&mut turn, BOB, words, &mut self.luck).ok()?;
        let to = self.luck.one_in(4).then_some(BOB);
        turn.sign(log, key, to, self.network.clock.now()).ok()
    }

    pub fn play_any_position(&mut self) {
        let Some(on) = self.bobs_position() else { return };
        let order = self.luck.pick(self.habits.iter().copied()).unwrap();
        self.play_position(&on, order);
    }

    /// He asks for dice, and then asks again as if he had not.
    pub fn ask_twice(&mut self) {
        let Some(on) = self.bobs_position() else { return };
        self.play_position(&on, Order::Roll);
        if self.luck.one_in(3) {
            self.stop_or_start_club();
        }
        self.play_position(&on, Order::Roll);
    }

    fn play_position(&mut self, on: &Copy, order: Order) {
        let Some(log) = self.sign_as_bob(on, order, WORDS) else { return };
        let copy = self.library.shelve(&log);
        self.tell(format!(
            "bob signs {order:?} on event {} ({:.6}), up to {} ({:.6})",
            on.last().seq,
            on.last().id,
            copy.last().seq,
            copy.last().id
        ));
        self.bad_sport.sees(Some(copy));
        self.hand_round(log.text(), Vec::new());
    }

    /// He says so much that the club has no room for more.
    pub fn fill_the_club(&mut self) {
        let Some(on) = self.bobs_position() else { return };
        let room = BYTES_A_SEAT.saturating_sub(on.log.text().len() + 400 + self.luck.below(200));
        let Some(log) = self.sign_as_bob(&on, Order::Say, &"z".repeat(room)).filter(|_| room > 0)
        else {
            return;
        };
        self.tell(format!(
            "bob posts {room} letters on event {} ({:.6})",
            on.last().seq,
            on.last().id
        ));
        self.post_as_bob(
            self.setting.club,
            None,
            json!({"events": log.entries().len(), "lines": log.text()}),
        );
    }

    /// He signs a turn, changes something in it, and signs that.
    pub fn forge_turn(&mut self) {
        let Some(on) = self.bobs_position() else { return };
        let orders = [Order::SealNote, Order::SealOrders, Order::Roll];
        let order = if self.setting.has_blocks && self.luck.one_in(2) {
            Order::HideBlock
        } else {
            self.luck.pick(orders).unwrap()
        };
        let Some(log) = self.sign_as_bob(&on, order, WORDS) else { return };
        let (text, how) = self.bad_sport.forger.turn(
            &log,
            on.events.len(),
            &self.people[BOB].key,
            &mut self.luck,
        );
        self.tell(format!(
            "bob signs {order:?} on event {} ({:.6}), with {how}",
            on.last().seq,
            on.last().id
        ));
        let sound = self.library.read(&text, &on);
        if sound.is_some() {
            self.count("a forged seal in a sound log");
        }
        self.bad_sport.sees(sound);
        self.hand_round(text, Vec::new());
    }

    pub fn forge_slips(&mut self) {
        self.post_as_bob(self.setting.club, None, json!({}));
        let Some(on) = self.bad_sport.seen.last().cloned() else { return };
        let (slips, how) = self.bad_sport.forger.slips(&on, &self.people[BOB].key, &mut self.luck);
        self.tell(format!("bob signs {how} on event {} ({:.6})", on.last().seq, on.last().id));
        self.hand_round(on.log.text(), slips);
    }

    /// By the club, by a link to his own, or by mail to whom he likes.
    fn hand_round(&mut self, log: String, slips: Vec<String>) {
        let posting = json!({"events": log.lines().count(), "lines": log, "slips": slips});
        let letter = match self.luck.below(8) {
            0..4 if self.setting.club.is_some_and(|it| self.network.is_up(it)) => {
                self.tell("      and posts it to the club");
                return drop(self.post_as_bob(self.setting.club, None, posting));
            }
            4 => {
                self.tell("      and mails a link to it at his own club");
                let link = self.bobs_link();
                let token = self.post_as_bob(Some(BOBS_CLUB), link.rsplit('=').next(), posting);
                format!("{BOBS_CLUB}#game={}", token.unwrap_or_default())
            }
            _ => log + &slips.concat(),
        };
        self.mail(BOB, letter, true);
        // He is quick to show it to somebody, and to hear what comes of it.
        let honest = self.honest();
        if let Some(seat) = self.luck.pick(honest).filter(|_| self.luck.one_in(2)) {
            self.catch_up(seat);
            if self.game(seat).is_some_and(|game| game.has_unsent()) {
                self.send_again(seat, true);
            }
        }
    }

    /// He reads whatever the club then has. Gives the token of its link.
    fn post_as_bob(
        &mut self,
        club: Option<&str>,
        code: Option<&str>,
        mut posting: serde_json::Value,
    ) -> Option<String> {
        let like = self.bad_sport.seen.last()?.clone();
        posting["game"] = json!(like.events[0].id);
        let (key, game) = (&self.people[BOB].key, json!({"game": posting["game"]}));
        if posting != game {
            self.network.post(club?, key, code, posting);
        }
        let news = self.network.post(club?, key, code, game)?;
        let copy = self.library.read(news["lines"].as_str()?, &like)?;
        self.tell(format!(
            "      bob sees event {} ({:.6}) at {}",
            copy.last().seq,
            copy.last().id,
            club?
        ));
        news["slips"]
            .as_array()?
            .iter()
            .for_each(|slip| self.bad_sport.reads(slip.as_str().unwrap()));
        self.bad_sport.sees(Some(copy));
        news["link"].as_str().map(str::to_owned)
    }
}
