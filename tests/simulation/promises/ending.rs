//! A referee, or an honest player with the move, can always end the game.

use std::rc::Rc;

use pbem_client::records::MyGame;
use pbem_core::{Awaited, Decision, Refusal, Turn};

use super::{Kept, broken};
use crate::copies::Copy;
use crate::world::{JUDGE, Seat, World};

const PROMISE: &str = "the game can be ended";
const AGREED: &str = "honest players come to one log";

/// A player who has yet to join, or to answer an offer, does that much.
fn end(turn: &mut Turn, seat: Seat) -> Result<(), Refusal> {
    match turn.game().awaited() {
        _ if turn.game().has_ended() => Ok(()),
        _ if seat == JUDGE => turn.rule(Decision::Result { winner: None }, ""),
        Awaited::Reply { .. } => turn.reply(false),
        Awaited::Turn { .. } if turn.has_move() => turn.resign(),
        _ => Ok(()),
    }
}

/// By the log alone, whatever his program says.
fn is_his_to_end(game: &MyGame, seat: Seat) -> bool {
    let played = game.log.game();
    let is_on = !played.has_ended() && game.record.foul.is_none();
    is_on && (seat == JUDGE || played.next() == Some(seat))
}

impl World {
    /// Tries it wherever a log has changed. Where the program asks for something first, such as word
    /// from the club, `end_the_game` shows that it can be had.
    pub(super) fn check_the_game_can_end(&self, changed: &[(String, Option<Rc<Copy>>)]) -> Kept {
        for seat in self.honest() {
            let desk = &self.people[seat].desk;
            let Some(game) = desk.game.as_ref().filter(|it| is_his_to_end(it, seat)) else {
                continue;
            };
            let has_moved = |(name, before): &(String, Option<Rc<Copy>>)| {
                *name == desk.name
                    && (before.as_ref().is_none_or(|it| it.last().id != game.log.head())
                        || game.slips().next().is_some())
            };
            let is_ready = game.is_whole() && !game.log.owes_dice(seat);
            if changed.iter().any(has_moved)
                && is_ready
                && desk.device.drafted(game).is_empty()
                && let Err(failure) = desk.device.rehearse(game, |turn| end(turn, seat))
            {
                return broken(PROMISE, format!("{seat} is told that {}", failure.reason));
            }
        }
        Ok(())
    }

    /// The referee does it if there is one, and else each player who has the move.
    pub fn end_the_game(&mut self) -> Kept {
        let enders = if self.people.contains_key(JUDGE) { vec![JUDGE] } else { self.honest() };
        for seat in enders {
            self.make_whole(seat);
            for attempt in 0.. {
                let Some(game) = self.game(seat).filter(|it| is_his_to_end(it, seat)) else {
                    break;
                };
                if attempt == 4 {
                    return broken(PROMISE, format!("{seat} has tried {attempt} times"));
                }
                if !self.device(seat).drafted(game).is_empty() {
                    self.device(seat).undo_all();
                    self.witness.work.note_undone(&self.people[seat].desk);
                } else if game.awaits_club() {
                    self.leave_club(seat);
                }
                self.tell(format!("{seat} ends the game"));
                self.device(seat).draft(|turn| end(turn, seat));
                self.look();
                self.send(seat, None, false);
            }
        }
        Ok(())
    }

    /// Where nobody has cheated, and everyone has mailed all that he has.
    pub fn check_all_agree(&self) -> Kept {
        let heads =
            self.honest().into_iter().filter_map(|seat| self.game(seat).map(|it| it.log.head()));
        match Vec::from_iter(heads).windows(2).all(|pair| pair[0] == pair[1]) {
            true => Ok(()),
            false => broken(AGREED, "they are still on different logs".to_owned()),
        }
    }
}
