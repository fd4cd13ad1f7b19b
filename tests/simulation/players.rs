//! What an honest player does. He reads what he is told, and follows its advice.

use crate::orders::{Order, RULINGS};
use crate::world::{JUDGE, Seat, World};

impl World {
    /// Whether his program asks anything of him.
    pub fn is_due(&self, seat: Seat) -> bool {
        self.game(seat).is_some_and(|game| {
            game.has_move()
                || game.has_unsent()
                || game.owes_slip()
                || game.unsettled_race().is_some()
        })
    }

    /// Whoever is awaited gets his news, and plays.
    pub fn play_on(&mut self) {
        let awaited = self.library.tips.iter().filter_map(|tip| tip.log.game().next());
        let awaited = Vec::from_iter(awaited);
        let seats = self.setting.seats.iter().copied();
        let seats =
            Vec::from_iter(seats.filter(|seat| awaited.contains(seat) || self.is_due(seat)));
        let Some(seat) = self.luck.pick(seats) else { return };
        if !self.is_due(seat) {
            self.catch_up(seat);
        }
        if self.is_due(seat) {
            self.take_turn(seat);
        }
    }

    /// The referee rules while a turn is on its way to him.
    pub fn cross_a_turn(&mut self) {
        self.catch_up(JUDGE);
        self.draft_anything(JUDGE);
        let is_cut_off = self.club.stopped.is_none();
        if is_cut_off {
            self.stop_or_start_club();
        }
        self.play_on();
        self.send(JUDGE, None, true);
        if is_cut_off {
            self.start_club();
        }
    }

    pub fn take_turn(&mut self, seat: Seat) {
        for _ in 0..1 + self.luck.below(2) {
            self.draft_anything(seat);
        }
        let keeps_the_move = self.game(seat).is_some_and(|it| it.has_move()) && self.luck.one_in(5);
        self.send(seat, keeps_the_move.then_some(seat), true);
    }

    pub fn draft_anything(&mut self, seat: Seat) {
        let Some(game) = self.game(seat) else { return };
        let order = match seat {
            JUDGE => self.luck.pick(RULINGS),
            _ if game.has_move() => self.luck.pick(self.habits.iter().copied()),
            _ if game.may_write_slips() => {
                let fits_a_slip = |it: &Order| matches!(it, Order::SealOrders | Order::Unlock);
                self.luck.pick(self.habits.iter().copied().filter(fits_a_slip))
            }
            _ => None,
        };
        order.into_iter().for_each(|order| self.draft(seat, order));
    }

    pub fn draft(&mut self, seat: Seat, order: Order) {
        let words = format!("~{}~", self.trace.len());
        self.tell(format!(
            "{seat} drafts {order:?} {}",
            if order.has_words() { &words } else { "" }
        ));
        let (device, luck) = (&self.people[seat].desk.device, &mut self.luck);
        let is_taken = device.draft(|turn| order.give(turn, seat, &words, luck));
        self.look();
        if is_taken && self.is_honest(seat) {
            self.witness.note_typed(seat, &self.people[seat].desk, order, words);
        }
    }

    pub fn appoint_deputy(&mut self, seat: Seat) {
        if self.game(seat).is_some_and(|game| game.has_move()) {
            self.tell(format!("{seat} appoints a deputy"));
            self.device(seat).appoint_deputy();
            self.send(seat, None, true);
            self.use_second_device(seat);
        }
    }

    pub fn send(&mut self, seat: Seat, to: Option<Seat>, may_be_lost: bool) {
        self.tell(format!(
            "{seat} sends{}",
            if to.is_some() { ", and keeps the move" } else { "" }
        ));
        self.hand_on(seat, to, false, may_be_lost);
    }

    pub fn send_again(&mut self, seat: Seat, may_be_lost: bool) {
        self.tell(format!("{seat} sends again"));
        self.hand_on(seat, None, true, may_be_lost);
    }

    fn hand_on(&mut self, seat: Seat, to: Option<Seat>, again: bool, may_be_lost: bool) {
        let Some(game) = self.game(seat) else { return };
        let (drafted, link) = (self.device(seat).drafted(game), game.berth.is_some());
        let as_text = may_be_lost && self.luck.one_in(6);
        let sent = self.device(seat).send(as_text, to, again);
        self.look();
        if self.is_honest(seat) && !again {
            self.witness.note_sent(seat, &self.people[seat].desk, drafted, sent.is_posted);
        }
        let Some(parcel) = sent.parcel else { return };
        let link = self.game(seat).filter(|_| link).and_then(|it| it.berth.as_ref()?.address());
        self.bad_sport.sees(self.people[seat].desk.copy.clone());
        for letter in
            link.filter(|_| !may_be_lost || self.luck.one_in(3)).into_iter().chain([parcel])
        {
            self.mail(seat, letter, may_be_lost);
        }
    }

    /// To everyone else. One letter in five is lost, though never to Bob's prying.
    pub fn mail(&mut self, from: Seat, letter: String, may_be_lost: bool) {
        for to in self.setting.seats.clone().into_iter().filter(|to| *to != from) {
            match may_be_lost && self.luck.one_in(5) {
                true => self.tell(format!("      the letter to {to} is lost")),
                false => self.person(to).inbox.push(letter.clone()),
            }
        }
        self.bad_sport.reads(&letter);
        self.witness.mailed.push((from, letter));
    }

    /// Some of his letters, so that the others come late.
    pub fn read_some_mail(&mut self, seat: Seat) {
        let (inbox, luck) = (&mut self.people.get_mut(seat).unwrap().inbox, &mut self.luck);
        let letters = inbox.extract_if(.., |_| luck.one_in(2)).collect();
        self.read(seat, letters);
    }

    pub fn catch_up(&mut self, seat: Seat) {
        let letters = std::mem::take(&mut self.person(seat).inbox);
        if letters.is_empty() { self.fetch(seat) } else { self.read(seat, letters) }
    }

    pub fn read(&mut self, seat: Seat, letters: Vec<String>) {
        let (links, files): (Vec<_>, Vec<_>) =
            letters.into_iter().partition(|it| it.starts_with("http"));
        for (what, letters) in [("link", links), ("file", files)] {
            let Some(first) = letters.first() else { continue };
            if self.game(seat).is_none() {
                self.tell(format!("{seat} joins by a {what}"));
                self.device(seat).join(first);
                self.look();
                if letters.len() == 1 {
                    continue;
                }
            }
            self.tell(format!("{seat} receives {} by {what}", letters.len()));
            self.device(seat).receive(&letters);
            self.look();
        }
    }

    pub fn fetch(&mut self, seat: Seat) {
        if self.people[seat].club.is_none() && self.game(seat).is_none() {
            return;
        }
        self.tell(format!("{seat} fetches"));
        let invitations = self.device(seat).fetch();
        self.look();
        self.read(seat, invitations);
    }

    pub fn watch(&mut self) {
        self.tell("judge's watch runs");
        let known = self.library.unchecked.len();
        self.device(JUDGE).watch();
        self.look();
        let signed = self.library.unchecked[known..].iter().filter(|(it, _)| it.by == JUDGE);
        self.witness.unattended.extend(signed.map(|(event, _)| event.clone()));
    }

    pub fn use_club(&mut self, seat: Seat) {
        let Some(address) = self.setting.club.filter(|it| self.network.is_up(it)) else { return };
        self.tell(format!("{seat} uses the club at {address}"));
        self.person(seat).club = Some(self.club.link.clone());
        self.network.choosers.lock().unwrap().insert(seat);
        self.device(seat).use_club(&self.club.link);
        self.look();
        self.fetch(seat);
    }

    pub fn leave_club(&mut self, seat: Seat) {
        if self.game(seat).is_none_or(|game| game.berth.is_none() && !game.awaits_club()) {
            return;
        }
        self.tell(format!("{seat} leaves the club"));
        self.count("a player who left the club");
        self.witness.excuse_second_answers(seat);
        self.network.choosers.lock().unwrap().remove(seat);
        self.people[seat].desks().for_each(|desk| desk.device.leave_club());
        self.person(seat).club = None;
        self.look();
    }

    /// All that a player who minds the clock does before he lets some days go by.
    pub fn attend(&mut self, seat: Seat) {
        self.follow_the_club(seat);
        self.catch_up(seat);
        let is_up = self.setting.club.is_none_or(|address| self.network.is_up(address));
        if is_up && self.game(seat).is_some_and(|game| game.awaits_club()) {
            self.leave_club(seat);
        }
        for _ in 0..3 {
            if !self.is_due(seat)
                || self.game(seat).is_some_and(|it| it.is_collecting() && !it.has_unsent())
            {
                return;
            }
            if self.must_reply(seat) {
                self.draft(seat, Order::Roll);
            }
            self.send(seat, None, true);
        }
    }

    /// Told that his copy is an old one, he asks the others. If none has a later one, he settles on his.
    pub fn make_whole(&mut self, seat: Seat) {
        let lacking =
            |world: &Self| world.game(seat).filter(|it| !it.is_whole()).map(|it| it.log.text());
        if lacking(self).is_some() {
            let others = self.honest().into_iter().filter(|it| *it != seat);
            self.read(seat, others.filter_map(|it| Some(self.game(it)?.log.text())).collect());
        }
        if let Some(log) = lacking(self) {
            self.tell(format!("{seat} settles on his own copy"));
            self.device(seat).settle(log);
            self.look();
        }
    }

    pub fn must_reply(&self, seat: Seat) -> bool {
        self.game(seat).is_some_and(|game| {
            game.has_move() && matches!(game.log.game().awaited(), pbem_core::Awaited::Reply { .. })
        })
    }

    /// A member is given the link of a club that has taken the place of his own.
    pub fn follow_the_club(&mut self, seat: Seat) {
        if self.people[seat].club.as_ref().is_some_and(|link| *link != self.club.link) {
            self.use_club(seat);
        }
    }
}
