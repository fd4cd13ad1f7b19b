//! Whole games in which mail is lost, late or crossed, the referee rules when he likes, and in most
//! Bob signs wherever he can. `PBEM_GAMES` says how many.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use pbem_core::{
    Awaited, CardOrder, Decision, Deputy, DiceFrom, Entry, Hash, Invitation, Invited, Log, Player,
    Relation, Remark, Replay, Scenario, Slip, Terms, Turn, Verdict, compare, judge, proof,
};
use rayon::prelude::*;
use sha2::{Digest, Sha256};

use crate::failure::Exit;
use crate::host::Memory;
use crate::parcels::Parcel;
use crate::records::{Home, MyGame};

const GAME: &str = "ice";
const STEPS: usize = 30;

type Luck = [u8; 32];

struct Table {
    luck: Luck,
    homes: BTreeMap<&'static str, Home>,
    bob_cheats: bool,
    /// Whether it has cards, deputies and simultaneous orders.
    is_rich: bool,
    /// The slips that went with each mail.
    slips: Vec<String>,
    /// What each honest seat has signed a slip on.
    bound: Vec<(&'static str, Hash)>,
    /// Every log that has been mailed.
    mailed: Vec<Log>,
    /// Who has yet to get which of those.
    on_the_way: Vec<(&'static str, usize)>,
}

impl Table {
    fn seated(seed: u64, is_rich: bool) -> Self {
        let mut luck = Sha256::digest(seed.to_le_bytes()).into();
        let seats = &["judge", "alice", "bob", "carol"][..3 + below(&mut luck, 2)];
        let home = |seat| Home::on(Arc::new(Memory::new(&format!("{seed}/{seat}"))));
        let homes: BTreeMap<_, _> = seats.iter().map(|&seat| (seat, home(seat))).collect();
        let mut invited: Vec<_> = seats.iter().map(|seat| Invited::new(seat)).collect();
        invited[0].side = Some("referee".to_owned());
        let mut invitation = Invitation::new(
            GAME,
            Scenario::parse(if is_rich { "decks.main.cards = [1, 2, 3, 4, 5, 6]" } else { "" })
                .unwrap(),
            invited,
        );
        invitation.dice = (below(&mut luck, 4) == 0).then_some(DiceFrom::Referee);
        let mut game = homes["judge"].lock().unwrap().start(GAME, invitation).unwrap().game;
        for seat in seats[1..].iter().chain(seats) {
            let locked = homes[seat].lock().unwrap();
            game = locked.take_up(&game, seat).unwrap();
            if game.log.game().awaited() == Awaited::Join {
                game = locked.sign(game, None).unwrap();
                locked.mark_sent(&mut game).unwrap();
            }
        }
        let bob_cheats = below(&mut luck, 4) > 0;
        let (slips, bound, on_the_way) = (vec![String::new()], Vec::new(), Vec::new());
        Self { luck, homes, bob_cheats, is_rich, slips, bound, mailed: vec![game.log], on_the_way }
    }

    fn honest(&self) -> Vec<&'static str> {
        self.homes.keys().copied().filter(|seat| *seat != "bob" || !self.bob_cheats).collect()
    }

    fn game(&self, seat: &str) -> MyGame {
        self.homes[seat].game(GAME).unwrap()
    }

    fn pick<T: Clone>(&mut self, among: &[T]) -> Option<T> {
        (!among.is_empty()).then(|| among[below(&mut self.luck, among.len())].clone())
    }

    /// One letter in four is lost.
    fn mail(&mut self, from: &str, log: Log) {
        self.slips.push(self.game(from).own_slips().map(|slip| slip.line()).collect());
        self.mailed.push(log);
        for to in self.honest().into_iter().filter(|to| *to != from) {
            if below(&mut self.luck, 4) > 0 {
                self.on_the_way.push((to, self.mailed.len() - 1));
            }
        }
    }

    fn step(&mut self) {
        let honest = self.honest();
        match below(&mut self.luck, 12) {
            0 | 1 => self.play("judge"),
            2..=4 if self.bob_cheats => self.cheat(),
            2..=5 => {
                let due = honest.into_iter().filter(|seat| {
                    let game = self.game(seat);
                    game.has_move()
                        || game.has_unsent()
                        || self.is_rich && game.may_write_slips()
                        || game.unsettled_race().is_some()
                });
                let due: Vec<_> = due.collect();
                self.pick(&due).into_iter().for_each(|seat| self.play(seat));
            }
            6 => {
                let seat = self.pick(&honest).unwrap();
                self.mail(seat, self.game(seat).log);
            }
            _ => {
                let waiting: Vec<_> = self.on_the_way.iter().map(|(to, _)| *to).collect();
                let Some(to) = self.pick(&waiting) else { return };
                let (luck, way) = (&mut self.luck, &mut self.on_the_way);
                let come = way.extract_if(.., |(seat, _)| *seat == to && below(luck, 2) > 0);
                let logs =
                    come.map(|(_, mail)| self.mailed[mail].text() + &self.slips[mail]).collect();
                self.receive(to, logs);
            }
        }
    }

    fn play(&mut self, seat: &'static str) {
        let locked = self.homes[seat].lock().unwrap();
        let game = locked.game_to_play(GAME).unwrap();
        // Many of these are refused, as a player's slips are.
        _ = locked.add_to_draft(&game, |turn| match self.is_rich && below(&mut self.luck, 3) > 0 {
            true => Ok(anything_new(turn, &locked, seat, &mut self.luck)?),
            false => Ok(anything(turn, seat, &mut self.luck)?),
        });
        let to = Some(seat).filter(|_| game.has_move() && below(&mut self.luck, 3) == 0);
        let signed =
            locked.sign(game, to).map(|mut game| locked.mark_sent(&mut game).map(|()| game));
        drop(locked);
        let Ok(game) = signed.map(Result::unwrap) else { return };
        let is_ruled = rulings(&game.log, usize::MAX).next().is_some();
        for (_, on) in self.bound.iter().filter(|(signer, _)| *signer == seat && !is_ruled) {
            assert!(
                game.log.entries().iter().any(|it| it.id == *on),
                "{seat} left a slip's branch"
            );
        }
        self.bound.extend(game.own_slips().map(|slip| (seat, slip.on)));
        self.mail(seat, game.log);
    }

    /// Bob has his key, reads every mail, and plays on from any event that gave him the move.
    fn cheat(&mut self) {
        let recent = self.mailed[self.mailed.len().saturating_sub(8)..].to_vec();
        let log = self.pick(&recent).unwrap();
        let his = log.entries().iter().filter(|entry| entry.next.as_deref() == Some("bob"));
        let mut places: Vec<_> = his.map(|entry| entry.seq).filter(|seq| *seq >= 3).collect();
        places.extend(places.last().map(|&last| [last; 2]).into_iter().flatten());
        let Some(seq) = self.pick(&places) else { return };
        let mut log = Replay::default().until(seq).read(log.text().as_bytes()).unwrap();
        let (home, luck) = (&self.homes["bob"], &mut self.luck);
        let key = home.key().unwrap();
        if log.owes_dice("bob") {
            log = log.answer(key, 0).unwrap();
        }
        let player = Player::new("bob", key.card(), log.game().viewer("bob", Some(key)));
        let slips: Vec<_> =
            Slip::all_in(self.slips.concat().as_bytes()).into_iter().flatten().collect();
        let signed =
            Turn::begin_with(&log, player, home.chance().unwrap(), &slips).and_then(|mut turn| {
                match self.is_rich && below(luck, 2) > 0 {
                    true => anything_new(&mut turn, home, "bob", luck)?,
                    false => anything(&mut turn, "bob", luck)?,
                }
                turn.sign(log.clone(), key, Some("bob").filter(|_| below(luck, 3) == 0), 0)
            });
        let log = signed.unwrap_or(log);
        // He is quick to show an ask to whoever must answer it.
        let next = self.honest().into_iter().find(|seat| log.owes_dice(seat));
        if let Some(seat) = next.filter(|_| below(&mut self.luck, 2) == 0) {
            self.receive(seat, vec![log.text()]);
        }
        self.mail("bob", log);
    }

    fn receive(&mut self, seat: &str, logs: Vec<String>) {
        let before = self.game(seat).log;
        let parcels = logs.into_iter().map(|log| Parcel::named("mail", log.into_bytes()));
        let received = self.homes[seat].lock().unwrap().receive(parcels.collect(), false);
        assert!(!received.unfinished, "{:?}", received.failures);
        let accuses = received.failures.iter().find(|failure| failure.exit == Exit::Evidence);
        assert!(self.bob_cheats || accuses.is_none(), "{accuses:?}");
        let after = self.game(seat).log;
        let Some(at) = parting(&before, &after) else { return };
        if seat != "judge" {
            for event in &before.entries()[at..] {
                let discloses =
                    ["close", "shuffle", "deal", "unlock", "publish"].contains(&&*event.kind);
                let kind = if discloses { "reveal" } else { &event.kind }.to_owned();
                let is_at_stake = ["ask", "dice", "reveal"].contains(&&*kind);
                let listed = rulings(&after, usize::MAX).any(|it| it.holds.contains(&kind));
                assert!(listed || !is_at_stake, "{seat} gave up event {} unbidden", event.seq);
            }
        }
    }

    /// What the honest players could show a judge.
    fn copies(&self) -> Vec<Log> {
        let of = |seat| self.homes[seat].branches(GAME).into_iter().chain([self.game(seat).log]);
        self.honest().into_iter().flat_map(of).collect()
    }

    /// Everyone mails what he has until all agree. Gives whether they came to.
    fn catch_up(&mut self) -> bool {
        (0..8).any(|_| {
            for log in self.copies() {
                self.receive("judge", vec![log.text()]);
                if self.game("judge").unsettled_race().is_some() {
                    let locked = self.homes["judge"].lock().unwrap();
                    locked.sign(locked.game_to_play(GAME).unwrap(), None).unwrap();
                }
            }
            let log = self.game("judge").log;
            self.honest().into_iter().for_each(|seat| self.receive(seat, vec![log.text()]));
            self.honest().into_iter().all(|seat| self.game(seat).log.head() == log.head())
        })
    }
}

fn below(luck: &mut Luck, end: usize) -> usize {
    *luck = Sha256::digest(*luck).into();
    usize::from(u16::from_le_bytes([luck[0], luck[1]])) % end
}

fn anything(turn: &mut Turn, seat: &str, luck: &mut Luck) -> Result<(), pbem_core::Refusal> {
    if turn.has_move() && matches!(turn.game().awaited(), Awaited::Reply { .. }) {
        return turn.reply(below(luck, 2) == 0);
    }
    let label = ["alice", "bob", "carol"][below(luck, 3)];
    match (seat, below(luck, 12)) {
        ("judge", 0..=2) => turn.rule(Decision::Takeback { to: 2 + below(luck, 8) }, ""),
        ("judge", 3) => turn.rule(Decision::Forfeit { seat: label.to_owned() }, ""),
        ("judge", 4 | 5) => turn.reveal(label),
        ("judge", _) => turn.rule(Decision::Note, ""),
        (_, 0..=5) => turn.roll("d6", None, false, false),
        (_, 6 | 7) => turn.reveal(seat).or_else(|_| turn.seal(seat, "left hook", None)),
        (_, 8 | 10) if seat == "bob" => turn.resign(),
        (_, 9) => turn.offer(Terms::Draw),
        _ => turn.say("Advance.", Vec::new()),
    }
}

/// What format 2 adds.
fn anything_new(
    turn: &mut Turn,
    home: &Home,
    seat: &str,
    luck: &mut Luck,
) -> Result<(), pbem_core::Refusal> {
    let (other, from) = (["alice", "bob", "carol"][below(luck, 3)].to_owned(), "main".to_owned());
    let card = (1 + below(luck, 6)).to_string();
    match (seat, below(luck, 10)) {
        ("judge", 0..=4) => turn.close_round(""),
        ("judge", 5..=7) => turn.rule(turn.passing(&other)?, ""),
        (_, 8) => turn.appoint(Some(
            Deputy::generate(home.key().unwrap(), &mut home.chance().unwrap()).card(),
        )),
        (_, 0..=2) => turn.simultaneous("Hold."),
        (_, 3 | 4) => turn.cards(CardOrder::Deal { from, count: 1, to: Some(other) }),
        (_, 5) => turn.cards(CardOrder::Play { card, face_down: false, to: None }),
        (_, 6) => turn.cards(CardOrder::TakeAtRandom { from: other, to: None }),
        (_, 7) => turn.cards(CardOrder::Shuffle { pile: from, with: vec![], cards: vec![] }),
        _ => turn.cards(CardOrder::Unlock { cards: Vec::new() }),
    }
}

fn parting(a: &Log, b: &Log) -> Option<usize> {
    a.entries().iter().zip(b.entries()).position(|(a, b)| a.id != b.id)
}

/// The branches that the referee dropped before event `seq`.
fn rulings(log: &Log, seq: usize) -> impl Iterator<Item = &pbem_core::Dropped> {
    log.game().remarks().iter().filter_map(move |remark| match remark {
        Remark::Dropped { at, branch } if *at < seq => Some(branch),
        _ => None,
    })
}

/// Whether Bob plays on `b` to get round dice or a result on `a` that the referee never dropped.
fn has_gained(a: &Log, b: &Log) -> bool {
    let Some(at) = parting(a, b) else { return false };
    let asked = |log: &Log| {
        log.entries()[at..].iter().find(|it| it.by == "bob" && it.kind == "ask").map(|it| it.seq)
    };
    let is_answered = |seq: &usize| a.entries()[*seq..].iter().any(|it| it.kind == "dice");
    let may_ask = |log, seq| rulings(log, seq).any(|it| it.holds.iter().any(|kind| kind == "ask"));
    let asks = asked(a).filter(is_answered).zip(asked(b));
    let asked_again = asks.is_some_and(|(x, y)| !may_ask(a, x) && !may_ask(b, y));
    let plays = |it: &&Entry| it.by == "bob" && it.kind != "dice";
    let resigned = a.entries()[at..].iter().find(|it| it.by == "bob" && it.kind == "resign");
    let undid = resigned.zip(b.entries()[at..].iter().find(plays)).is_some_and(|(end, other)| {
        let shown: BTreeSet<Hash> = a.entries()[..end.seq].iter().map(|it| it.id).collect();
        let is_ended = a.game().seats().len() == 3;
        is_ended
            && rulings(a, end.seq).next().is_none()
            && rulings(b, other.seq).all(|it| shown.contains(&it.head))
    });
    // He has read something on one branch, and had the same chance again on the other.
    let peeks = |log: &Log| {
        let peek = log.entries()[at..]
            .iter()
            .find(|it| it.by == "bob" && ["close", "deal"].contains(&&*it.kind));
        peek.is_some_and(|it| rulings(log, it.seq).next().is_none())
    };
    asked_again || undid || peeks(a) && peeks(b)
}

/// Gives whether Bob gained, and whether there was a race.
fn play(seed: u64, is_rich: bool) -> (bool, bool) {
    let mut table = Table::seated(seed, is_rich);
    (0..STEPS).for_each(|_| table.step());
    assert!(table.bob_cheats || table.catch_up(), "honest players are stuck in game {seed}");
    let copies = table.copies();
    let all: Vec<&Log> = copies.iter().chain(&table.mailed).collect();
    let mut raced = false;
    for (a, b) in all.iter().flat_map(|a| all.iter().map(move |b| (a, b))) {
        let relation = compare(a, b);
        raced |= relation.race().is_some();
        if let Relation::Forked(fork) = relation {
            assert!(table.bob_cheats && fork.by == "bob", "game {seed} names {}", fork.by);
        }
    }
    let mut pairs = copies.iter().flat_map(|a| copies.iter().map(move |b| (a, b)));
    let gained = pairs.clone().any(|(a, b)| has_gained(a, b));
    if gained {
        let proved = pairs.find_map(|(a, b)| match compare(a, b) {
            Relation::Forked(fork) => judge(proof(a, b, &fork).as_bytes(), Replay::default()).err(),
            _ => None,
        });
        let proved = proved.as_ref().map(|fault| (fault.verdict, fault.seat()));
        assert_eq!(proved, Some((Verdict::Forked, Some("bob"))), "game {seed}");
    }
    (gained, raced)
}

#[test]
fn a_second_roll_is_always_proved_and_no_honest_player_is_named() {
    play_many(60, false);
}

#[test]
fn so_is_a_second_roll_deal_or_close_among_cards_slips_and_deputies() {
    play_many(40, true);
}

fn play_many(usual: u64, is_rich: bool) {
    let games = std::env::var("PBEM_GAMES").map_or(usual, |games| games.parse().unwrap());
    // In the shared pool, other tests' replays would wait for all of these.
    let pool = rayon::ThreadPoolBuilder::new().build().unwrap();
    let played: Vec<_> =
        pool.install(|| (0..games).into_par_iter().map(|seed| play(seed, is_rich)).collect());
    let gained = played.iter().filter(|(gained, _)| *gained).count();
    let raced = played.iter().filter(|(_, raced)| *raced).count();
    println!("{games} games: {raced} had a race, and Bob was caught gaining in {gained}");
    assert!(gained > 0 && raced > 0, "the games try nothing");
}
