//! What a director's program does for him at his club.

use std::collections::BTreeMap;

use pbem_core::Decision;

use super::progress::awaited_in;
use crate::club::Errand;
use crate::failure::{Failure, Result};
use crate::records::cards::NamedCard;
use crate::records::{Home, MyGame};
use crate::views::clock::moment;

impl Home {
    /// Enters whoever has signed up at the club since it was last asked, and gives a sentence for each.
    pub fn take_entries(&self, name: &str) -> Result<Vec<String>> {
        let Some(token) = self.papers(name)?.sign_up else { return Ok(Vec::new()) };
        let (tournament, mut told) = (self.tournament(name)?, Vec::new());
        let entries = self.read_sheet(token, &tournament.terms.title)?;
        let is_new = |player: &NamedCard| {
            tournament.entrants.iter().all(|it| !it.cards.contains(&player.card))
        };
        for player in entries.into_iter().filter(is_new) {
            let (who, words) = (player.name.clone(), player.card.words());
            told.push(match self.lock()?.decide(name, super::Decision::Enter(player.into())) {
                Ok(_) => format!("{who} has signed up ({words})."),
                Err(failure) => format!("{who} was not entered: {}.", failure.reason),
            });
        }
        Ok(told)
    }

    /// What a director's `watch` does at his club: it seats those who have answered, and rules a forfeit
    /// on the club's receipts. It gives a sentence for each forfeit, and what went wrong in any game.
    pub fn referee_unattended(&self) -> (Vec<String>, Vec<Failure>) {
        let (mut told, mut failures, names) = (Vec::new(), Vec::new(), self.names_by_id());
        let mut clubs = BTreeMap::new();
        for tournament in self.tournament_names() {
            let Ok(tournament) = self.tournament(&tournament).map_err(|it| failures.push(it))
            else {
                continue;
            };
            let open = tournament.games().filter(|(id, _)| !tournament.awards.contains_key(id));
            for name in open.filter_map(|(id, _)| names.get(id)) {
                match self.referee_one(name, &mut clubs) {
                    Ok(forfeit) => told.extend(forfeit),
                    Err(failure) => failures.push(failure.about(name)),
                }
            }
        }
        (told, failures)
    }

    /// `clubs` has whether each address answers, so that one that is down is waited for only once.
    fn referee_one(
        &self,
        name: &str,
        clubs: &mut BTreeMap<String, bool>,
    ) -> Result<Option<String>> {
        let game = self.game(name)?;
        let Some(berth) = self.berth(game.record.game)?.filter(|_| !game.log.game().has_ended())
        else {
            return Ok(None);
        };
        let address = &berth.club.address;
        if !clubs.contains_key(address) {
            clubs.insert(address.clone(), self.try_club(&berth.club)?);
        }
        // The club is called with no lock. The judging and the signing are then done under one.
        let due = self.last_receipt(&game.log)?.and_then(|(_, receipt)| receipt.due(&game.log));
        let may_be_overdue = game.is_referee() && due.is_some_and(|due| due <= self.now());
        let afresh = Errand { afresh: true, ..Errand::about(game.record.game) };
        let is_heard = clubs[address] && may_be_overdue && self.sync(afresh)?.failures.is_empty();
        let (locked, game) = (self.lock()?, self.game(name)?);
        // The director is at work in it.
        if self.drafted(&game)?.is_some() {
            return Ok(None);
        }
        let Some((seat, why)) = is_heard.then(|| self.overdue(&game)).transpose()?.flatten() else {
            if self.owes_as_referee(&game)? {
                locked.sign(game, None)?;
            }
            return Ok(None);
        };
        let forfeit = Decision::Forfeit { seat: seat.clone() };
        // Signing a draft drops the words of earlier ones, which the director may not have seen yet.
        let words = self.words_set_aside(&game)?;
        locked.add_to_draft(&game, |turn| Ok(turn.rule(forfeit, &why)?))?;
        // Left in the draft, it would be signed later, when it might no longer be true.
        locked.sign(self.game(name)?, None).inspect_err(|_| _ = locked.undo(&game, usize::MAX))?;
        locked.store_words_set_aside(&game, &words)?;
        Ok(Some(format!("{name}: {seat} forfeits. {why}")))
    }

    /// A player whom the club's last receipt shows to be late, and the reason to give. One who may have
    /// played by mail is never that: his opponent could have kept his turn from the club.
    fn overdue(&self, game: &MyGame) -> Result<Option<(String, String)>> {
        let (log, berth) = (&game.log, self.berth(game.record.game)?);
        let Some((berth, (club, receipt))) = berth.zip(self.last_receipt(log)?) else {
            return Ok(None);
        };
        // Where nobody has come, there is no winner, and the director must decide.
        let Ok([seat]) = <[String; 1]>::try_from(awaited_in(game)) else { return Ok(None) };
        let is_of_now = club == berth.club.card
            && berth.head == Some(log.head())
            && log.game().next() == Some(&receipt.seat);
        // A receipt with no version cannot say who is excused.
        let is_to_blame = receipt.version > 0
            && !receipt.excused.contains(&seat)
            && !self.has_missed_club_since(&berth.club, receipt.arrived)?;
        let (from, to) =
            (moment(receipt.arrived.max(receipt.restarted.unwrap_or(0))), moment(receipt.until));
        let why = format!("By the club's receipt, nothing came between {from} and {to}.");
        Ok((is_of_now && is_to_blame && receipt.overrun(log).is_some()).then_some((seat, why)))
    }
}
