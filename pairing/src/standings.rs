//! Places and tie-breaks.

use crate::{Field, Game, System};

#[derive(Debug, PartialEq)]
pub struct Standing {
    /// Players who are level on everything share it.
    pub place: usize,
    pub points: f64,
    /// The sum of his opponents' points.
    pub buchholz: f64,
    /// The points of those whom he beat, and half of those with whom he drew.
    pub sonneborn_berger: f64,
    /// His points against those who are level with him on the three before.
    pub head_to_head: f64,
    /// Whether he has been knocked out.
    pub is_out: bool,
}

/// Points, Buchholz and head to head are in halves, and Sonneborn-Berger, the third, in quarters.
type Breaks = [u32; 4];

impl Field {
    /// One for each player. In a knockout only how long he lasted gives his place.
    pub fn standings(&self) -> Vec<Standing> {
        let (breaks, bracket) = (self.tie_breaks(&self.halves()), self.bracket());
        let merit = |player: usize| match bracket.as_ref().filter(|_| !self.has_first_rules) {
            Some(bracket) => (bracket.lasted(player, self.players[player].has_withdrawn), [0; 4]),
            None => (0, breaks[player]),
        };
        let merits = Vec::from_iter((0..self.players.len()).map(merit));
        let standing = |(player, own): (usize, &Breaks)| Standing {
            place: 1 + merits.iter().filter(|other| **other > merits[player]).count(),
            points: f64::from(own[0]) / 2.0,
            buchholz: f64::from(own[1]) / 2.0,
            sonneborn_berger: f64::from(own[2]) / 4.0,
            head_to_head: f64::from(own[3]) / 2.0,
            is_out: bracket.as_ref().is_some_and(|bracket| bracket.is_out(player)),
        };
        breaks.iter().enumerate().map(standing).collect()
    }

    /// `None` until it is over. It may be shared, and a knockout may have left nobody.
    pub fn winners(&self) -> Option<Vec<usize>> {
        let standings = self.is_over().then(|| self.standings())?;
        let mut left = Vec::from_iter((0..standings.len()).filter(|&it| !standings[it].is_out));
        // The first release's places do not say who has won a knockout.
        let is_by_place = !self.has_first_rules || self.system.lives().is_none();
        left.retain(|&it| match is_by_place {
            true => standings[it].place == 1,
            false => !self.players[it].has_withdrawn,
        });
        Some(left)
    }

    /// A Swiss follows articles 15 and 16 of FIDE's Play-Off and Tie-Break Regulations of March 2026.
    /// An unplayed game counts there as one against a dummy, who has the player's own score, but no
    /// more than the opponent who was due, or else than a draw in every round.
    pub(crate) fn tie_breaks(&self, halves: &[u32]) -> Vec<Breaks> {
        let has_dummies = self.system == System::Swiss && !self.has_first_rules;
        let mut breaks = Vec::from_iter(halves.iter().map(|&own| [own, 0, 0, 0]));
        let mut meet = |player: usize, opponents_halves: u32, won: u32| {
            breaks[player][1] += opponents_halves;
            breaks[player][2] += opponents_halves * won;
        };
        let adjusted = if has_dummies { self.adjusted(halves) } else { halves.to_vec() };
        let is_dummys = |game: &Game| has_dummies && game.is_unplayed;
        for game in self.games() {
            for (player, opponent, won) in game.results() {
                let most = if is_dummys(game) { halves[player] } else { u32::MAX };
                meet(player, adjusted[opponent].min(most), won);
            }
        }
        let all_drawn = self.legs() * self.rounds.len() as u32;
        for round in self.rounds.iter().filter(|_| has_dummies) {
            let mut is_paired = vec![false; halves.len()];
            round.games.iter().flat_map(|it| it.players).for_each(|it| is_paired[it] = true);
            for player in (0..halves.len()).filter(|&player| !is_paired[player]) {
                let won = 2 * u32::from(round.byes.contains(&player));
                meet(player, self.legs() * halves[player].min(all_drawn), won);
            }
        }
        for (player, other, won) in self.games().filter(|it| !is_dummys(it)).flat_map(Game::results)
        {
            breaks[player][3] += won * u32::from(breaks[player][..3] == breaks[other][..3]);
        }
        breaks
    }

    /// Each player's score for his opponents' tie-breaks. A round that he sat out counts as a draw
    /// if he has never come back since, so that nobody suffers by another's withdrawal.
    fn adjusted(&self, halves: &[u32]) -> Vec<u32> {
        let mut missed = vec![0; halves.len()];
        for round in &self.rounds {
            missed.iter_mut().for_each(|rounds| *rounds += 1);
            let paired = round.games.iter().flat_map(|game| game.players);
            let paired = std::collections::BTreeSet::from_iter(paired);
            paired.into_iter().for_each(|player| missed[player] -= 1);
            round.byes.iter().for_each(|&player| missed[player] = 0);
            for game in &round.games {
                let has_come =
                    |at: &usize| !game.is_unplayed || game.halves.is_none_or(|it| it[*at] > 0);
                (0..2).filter(has_come).for_each(|at| missed[game.players[at]] = 0);
            }
        }
        halves.iter().zip(missed).map(|(own, rounds)| own + rounds * self.legs()).collect()
    }
}
