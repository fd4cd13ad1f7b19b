//! One run: the opening, steps at random, and a calm in which every promise must come good.

use crate::promises::Kept;
use crate::world::{JUDGE, Seat, World};

/// In fifths of a step.
const LENGTH: usize = 100;

#[derive(Clone, Copy)]
enum Step {
    /// It needs nobody in particular.
    Of(fn(&mut World)),
    /// It is done by any honest person, or befalls him.
    By(fn(&mut World, Seat)),
}

use Step::{By, Of};

impl World {
    pub fn run(&mut self) -> Kept {
        self.open();
        self.check()?;
        let steps = self.steps();
        let mut left = LENGTH;
        while left > 0 {
            let told = self.trace.len();
            self.network.clock.advance(60);
            match self.luck.pick(&steps).unwrap() {
                Of(step) => step(self),
                By(step) => {
                    let honest = self.honest();
                    let seat = self.luck.pick(honest).unwrap();
                    step(self, seat);
                }
            }
            self.check()?;
            // A step that had nothing to do hardly counts, and little can follow the end of play.
            let is_over = self.library.tips.iter().all(|it| it.log.game().has_ended());
            let cost = if self.trace.len() == told {
                1
            } else if is_over {
                15
            } else {
                5
            };
            left = left.saturating_sub(cost);
        }
        self.calm()
    }

    fn steps(&mut self) -> Vec<Step> {
        let mut weighted = vec![
            (3, By(Self::read_some_mail)),
            (2, By(Self::draft_anything)),
            (2, By(Self::take_turn)),
            (1, By(|world, seat| world.send_again(seat, true))),
            (1, By(Self::appoint_deputy)),
            (1, By(Self::wipe)),
            (2, By(Self::use_second_device)),
            (1, By(Self::change_devices)),
            (1, By(Self::play_on_a_full_disk)),
        ];
        if self.setting.club.is_some() {
            weighted.extend([
                (2, By(Self::fetch)),
                (1, By(Self::leave_club)),
                (1, By(Self::use_club)),
                (1, By(Self::play_on_a_bad_line)),
                (2, Of(Self::stop_or_start_club)),
                (2, Of(Self::back_up_or_restore_club)),
                (1, Of(Self::replace_club)),
            ]);
        }
        if self.people.contains_key(JUDGE) {
            weighted.push((2, Of(Self::cross_a_turn)));
        }
        if self.setting.is_directed {
            weighted.extend([(2, Of(Self::watch)), (8, Of(Self::let_days_pass))]);
        }
        if self.setting.bob_cheats {
            weighted.extend([
                (3, Of(Self::play_any_position)),
                (2, Of(Self::ask_twice)),
                (2, Of(Self::copy_or_restore_bobs_home)),
                (2, Of(Self::forge_turn)),
                (2, Of(Self::forge_slips)),
            ]);
        }
        if self.setting.bob_cheats && self.setting.club.is_some() && self.luck.one_in(6) {
            weighted.push((2, Of(Self::fill_the_club)));
        }
        let steps = self.luck.lopsided(&weighted);
        [vec![Of(Self::play_on); 1 + steps.len() / 2], steps].concat()
    }

    /// Bob falls silent, and nothing more goes wrong.
    fn calm(&mut self) -> Kept {
        self.tell("-- all is calm");
        self.start_club();
        if self.setting.club.is_some() {
            self.honest().into_iter().for_each(|seat| self.follow_the_club(seat));
            self.until_still(|world, seat| world.fetch(seat))?;
            self.check_the_club_has_delivered()?;
            self.check_receipts()?;
        }
        self.check_gains_are_proved()?;
        if !self.setting.bob_cheats {
            self.until_still(Self::share_all)?;
            self.check_all_agree()?;
        }
        self.end_the_game()?;
        self.check()
    }

    /// Everyone does it in turn, until a round changes no log.
    fn until_still(&mut self, step: fn(&mut Self, Seat)) -> Kept {
        let heads = |world: &Self| {
            Vec::from_iter(
                world.honest_desks().map(|(_, it)| it.copy.as_ref().map(|it| it.last().id)),
            )
        };
        for round in 0..8 {
            let before = heads(self);
            self.honest().into_iter().for_each(|seat| step(self, seat));
            self.check()?;
            if round > 0 && heads(self) == before {
                break;
            }
        }
        Ok(())
    }

    /// He mails every copy that he has to whoever lacks it, and the referee settles any race.
    fn share_all(&mut self, from: Seat) {
        let copies = Vec::from_iter(self.people[from].desks().flat_map(|it| it.copies()).cloned());
        for (copy, to) in copies
            .iter()
            .flat_map(|copy| self.honest().into_iter().map(move |to| (copy, to)))
            .collect::<Vec<_>>()
        {
            let is_his_own = self.people[from]
                .desk
                .copy
                .as_ref()
                .is_some_and(|it| it.last().id == copy.last().id);
            let lacks_it = self.people[to].desk.copy.as_ref().is_none_or(|it| !it.has(copy.last()));
            if lacks_it && (is_his_own || to == JUDGE || to == from) {
                self.read(to, vec![copy.log.text()]);
            }
            if to == JUDGE && self.game(JUDGE).is_some_and(|it| it.unsettled_race().is_some()) {
                self.send(JUDGE, None, false);
            }
        }
    }
}
