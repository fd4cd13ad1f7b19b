//! What befalls the club, and the players' computers.

use serde_json::json;

use crate::network::{DAY, Hiccup};
use crate::world::{JUDGE, Seat, World};

impl World {
    pub fn stop_or_start_club(&mut self) {
        let Some(address) = self.setting.club else { return };
        if self.club.stopped.is_some() {
            return self.start_club();
        }
        self.tell("the club stops");
        self.count("a club that stopped");
        self.club.stopped = self.network.stop(address);
    }

    pub fn start_club(&mut self) {
        if let Some((address, file)) = self.setting.club.zip(self.club.stopped.take()) {
            self.tell("the club starts again");
            self.network.start(address, Some(&file));
        }
    }

    pub fn back_up_or_restore_club(&mut self) {
        let Some(address) = self.setting.club else { return };
        let Some(backup) = self.club.backup.take() else {
            self.tell("the club is backed up");
            self.club.backup = self.network.back_up(address);
            return;
        };
        self.tell("the club is restored");
        self.count("a club that was restored");
        self.lose_club(address, Some(&backup));
    }

    pub fn replace_club(&mut self) {
        let Some(address) = self.setting.club else { return };
        self.tell("the club's folder is lost, and a new club starts at its address");
        self.count("a club that was replaced");
        self.club.backup = None;
        self.lose_club(address, None);
        for seat in self.setting.seats.clone() {
            if self.luck.one_in(2) {
                self.follow_the_club(seat);
            }
        }
    }

    fn lose_club(&mut self, address: &'static str, backup: Option<&[u8]>) {
        (self.club.link, self.club.stopped) = (self.network.start(address, backup), None);
        self.forgive_what_no_home_has();
        self.honest().into_iter().for_each(|seat| self.witness.excuse_second_answers(seat));
    }

    /// No honest player lets his time run out, so none deserves a forfeit.
    pub fn let_days_pass(&mut self) {
        if !self.setting.is_directed {
            return;
        }
        self.honest().into_iter().filter(|seat| *seat != JUDGE).for_each(|seat| self.attend(seat));
        self.tell("three days pass");
        self.network.clock.advance(3 * DAY);
        self.watch();
    }

    /// He types his words into a new computer, and gives it his last mail.
    pub fn wipe(&mut self, seat: Seat) {
        let desk = &self.people[seat].desk;
        // The branches that he has left would go too, and no mail would bring them all back.
        let is_restorable =
            desk.branches.is_empty() && !(seat == JUDGE && self.setting.is_directed);
        let Some(game) = desk.game.clone().filter(|it| is_restorable && !it.is_joining()) else {
            return;
        };
        let club_knows = self.club_knows_of_his_last_turn(seat);
        self.tell(format!("{seat}'s computer is wiped"));
        self.count("a home that was wiped");
        let name = format!("{seat}'s new computer {}", self.trace.len());
        self.person(seat).desk = self.new_desk(seat, name, &self.people[seat].key);
        self.forgive_what_no_home_has();
        self.witness.excuse_second_answers(seat);
        if self.people[seat].club.is_some() || club_knows {
            self.use_club(seat);
        }
        if club_knows && self.luck.one_in(2) {
            self.draft_anything(seat);
            self.send(seat, None, true);
        }
        self.tell(format!("{seat} receives his own last mail"));
        self.device(seat).receive(&[game.text_from(0)]);
        self.look();
        self.read(seat, Vec::from_iter(game.berth.and_then(|berth| berth.address())));
    }

    /// Whether the club has all that he has signed, or has heard that he left. If neither, nothing
    /// but his last mail could keep him from signing on an old log.
    fn club_knows_of_his_last_turn(&self, seat: Seat) -> bool {
        let (person, game) = (&self.people[seat], self.game(seat).unwrap());
        let ask = |address| {
            self.network.post(address, &person.key, None, json!({"game": game.record.game}))
        };
        let Some(news) = self.setting.club.and_then(ask) else { return false };
        let has_all = game.own_slips().next().is_none()
            && news["lines"].as_str().unwrap().starts_with(&game.log.text());
        has_all || news["left"].as_array().unwrap().contains(&json!(seat))
    }

    /// A player's phone, or a friend who is his deputy. It takes in any mail, and sends what it signs.
    pub fn use_second_device(&mut self, seat: Seat) {
        let Some(game) = self.game(seat).filter(|it| seat != JUDGE && !it.is_joining()).cloned()
        else {
            return;
        };
        self.witness.excuse_second_answers(seat);
        if self.people[seat].second.is_none() {
            let friend = self.empty_desk(seat, format!("{seat}'s deputy"));
            let is_served = game.deputy().is_some()
                && !game.has_club_as_deputy()
                && friend.device.serve_as_deputy_of(self.device(seat), &game);
            let desk = if is_served {
                friend
            } else {
                let phone = self.new_desk(seat, format!("{seat}'s phone"), &self.people[seat].key);
                self.people[seat].club.iter().for_each(|link| phone.device.use_club(link));
                phone.device.receive(&[game.text_from(0)]);
                phone
            };
            self.tell(format!("{} is set up", desk.name));
            self.count(if is_served { "a deputy by mail" } else { "a second device" });
            self.person(seat).second = Some(desk);
            return self.look();
        }
        let letters = self.witness.mailed.iter().rev().take(3).map(|(_, letter)| letter.clone());
        let letter = self.luck.pick(letters);
        self.tell(format!("{seat}'s second device receives a letter, and sends"));
        self.second(seat).device.receive(letter.as_slice());
        self.look();
        let second = self.second(seat);
        if second.game.as_ref().is_some_and(|game| game.has_unsent()) {
            let parcel = second.device.send(false, None, true).parcel;
            self.look();
            self.bad_sport.sees(self.second(seat).copy.clone());
            self.person(seat).inbox.extend(parcel.clone());
            parcel.into_iter().for_each(|parcel| self.mail(seat, parcel, true));
        }
    }

    fn second(&self, seat: Seat) -> &crate::world::Desk {
        self.people[seat].second.as_ref().unwrap()
    }

    /// He gives the phone his last mail, and from now on plays there.
    pub fn change_devices(&mut self, seat: Seat) {
        let person = &self.people[seat];
        let phone = person.second.as_ref().filter(|it| !it.name.ends_with("deputy"));
        let Some((phone, game)) =
            phone.zip(self.game(seat)).filter(|_| person.desk.branches.is_empty())
        else {
            return;
        };
        phone.device.receive(&[game.text_from(0)]);
        self.tell(format!("{seat} gives his second device his last mail"));
        self.look();
        let person = self.person(seat);
        let (desk, phone) = (&mut person.desk, person.second.as_mut().unwrap());
        if phone.copy.as_ref().is_some_and(|it| it.has(desk.copy.as_ref().unwrap().last())) {
            std::mem::swap(desk, phone);
            // The link that he gave it may be out of date.
            person.club.iter_mut().for_each(String::clear);
            self.tell(format!("{seat} changes devices"));
            self.follow_the_club(seat);
        }
    }

    pub fn play_on_a_bad_line(&mut self, seat: Seat) {
        let hiccup = Hiccup { after: self.luck.below(3), is_heard: self.luck.one_in(2) };
        self.tell(format!("{seat}'s line will fail after {} calls", hiccup.after));
        self.witness.excuse_second_answers(seat);
        *self.network.hiccup.lock().unwrap() = Some(hiccup);
        self.catch_up_or_play(seat);
        *self.network.hiccup.lock().unwrap() = None;
    }

    pub fn play_on_a_full_disk(&mut self, seat: Seat) {
        let (room, computer) = (self.luck.below(4), self.device(seat).computer.clone());
        self.tell(format!("{seat}'s disk has room for {room} more writes"));
        computer.memory.fail_after(Some(room));
        self.catch_up_or_play(seat);
        computer.memory.fail_after(None);
    }

    fn catch_up_or_play(&mut self, seat: Seat) {
        if self.is_due(seat) { self.take_turn(seat) } else { self.catch_up(seat) }
    }
}
