//! The next round: the lots, the director's own wishes, and who then meets whom.

use pbem_core::{Hash, Hint, advice, spell_time};
use pbem_pairing::{Pairings, System};
use serde::Deserialize;

use super::decisions::names_or_none;
use super::record::hash;
use super::standings::Meeting;
use super::{Round, Tournament};
use crate::failure::{Failure, Result};
use crate::judging::pairings;

use crate::text::slug;

/// What the director settles himself about a round.
#[derive(Default, Deserialize, ts_rs::TS)]
pub struct Wishes {
    pub pairs: Vec<[String; 2]>,
    pub byes: Vec<String>,
    /// Its closing date.
    pub closes: Option<String>,
    /// Whether nobody else is to be paired.
    #[serde(skip)]
    pub is_listed: bool,
    /// A shipped scenario's name, or a scenario file's text.
    #[serde(skip)]
    pub scenario: Option<String>,
}

/// A round's games by their players, and its byes.
pub type Draw = (Vec<[String; 2]>, Vec<String>);

impl Tournament {
    /// Takes the whole round from a spreadsheet. Gives how that was read, and whom it leaves out.
    pub fn read_list(&self, text: &str, wishes: &mut Wishes) -> Result<Vec<String>> {
        let roster = self.entrants.iter().map(|it| &*it.name);
        let sides = |wishes: &Wishes| {
            Ok::<_, Failure>(self.terms.scenario(wishes.scenario.as_deref())?.usual_sides(2)?)
        };
        let list = pairings::read(text, &Vec::from_iter(roster), &sides(wishes)?)?;
        for cell in list.games.iter().filter_map(|row| row.scenario.as_deref()) {
            let shipped = pairings::shipped_scenario(cell);
            if shipped.is_none_or(|it| *wishes.scenario.get_or_insert(it.to_owned()) != it) {
                return Err(Failure::new(format!("`{cell:.80}` is not the round's one scenario"))
                    .hint("Take that column out, and choose the scenario for the whole round."));
            }
        }
        let sides = sides(wishes)?;
        let has_sides = !sides.is_empty() && self.terms.bids.is_none();
        for row in list.games {
            let in_row = |failure: Failure| failure.about(format!("line {}", row.line));
            row.doubt.filter(|_| has_sides).map_or(Ok(()), Err)?;
            let mut seats = <[_; 2]>::try_from(row.players)
                .map_err(|_| in_row(Failure::new("a tournament's game has just two players")))?;
            let fits = |seats: &[pbem_core::Invited; 2]| {
                (0..2).all(|at| seats[at].side.as_ref().is_none_or(|side| *side == sides[at]))
            };
            if has_sides && !fits(&seats) {
                seats.reverse();
            }
            if has_sides && !fits(&seats) {
                let hint = format!("Its sides are: {}.", names_or_none(&sides));
                return Err(in_row(Failure::new("its sides are not the scenario's").hint(hint)));
            }
            wishes.pairs.push(seats.map(|seat| seat.name));
        }
        wishes.byes.extend(list.byes);
        wishes.is_listed = true;
        let is_listed =
            |name| wishes.pairs.iter().flatten().chain(&wishes.byes).any(|it| it == name);
        let others = self.entrants.iter().filter(|it| !it.has_withdrawn && !is_listed(&it.name));
        let others = Vec::from_iter(others.map(|it| it.name.clone()));
        let left_out = format!("not listed, and so not playing: {}", names_or_none(&others));
        Ok([list.account, vec![left_out]].concat())
    }

    pub fn next_round(&self, meetings: &[Meeting], wishes: &Wishes) -> Result<Draw> {
        let is_open =
            |it: &&Meeting| it.halves.is_none() && self.terms.system != System::RoundRobin;
        let open = Vec::from_iter(meetings.iter().filter(is_open).map(|it| {
            let why = if it.unchecked.is_some() { " (a secret is still sealed)" } else { "" };
            self.names(it.players).join(" v ") + why
        }));
        if !open.is_empty() {
            let round = self.rounds.len();
            return Err(Failure::new(format!(
                "round {round} is not over: {:.500}",
                open.join(", ")
            ))
            .hint("Take in the players' last turns, and send any forfeit that you rule.")
            .hint(advice!(Hint::Typed.with("pbem tournament send"), " does both.")));
        }
        let chosen = self.chosen(wishes)?;
        let paired = if wishes.is_listed {
            Some(chosen)
        } else {
            self.field(meetings).pair(&self.lots(), chosen)
        };
        let Pairings { pairs, byes } = paired.ok_or_else(|| {
            Failure::new("this round cannot be paired without a rematch or a second bye")
                .hint("Choose its pairings yourself, or let the tournament end here.")
        })?;
        if pairs.is_empty() && self.rounds.is_empty() {
            return Err(Failure::new("fewer than two players have entered"));
        }
        if pairs.is_empty() {
            let failure = Failure::new("every round has been paired");
            return Err(self
                .ending(meetings)
                .map(|it| it.text)
                .into_iter()
                .fold(failure, Failure::hint));
        }
        let legs = 1 + usize::from(self.terms.both_sides);
        let games = pairs.into_iter().flat_map(|[a, b]| [[a, b], [b, a]].into_iter().take(legs));
        let byes = byes.into_iter().map(|player| self.entrants[player].name.clone());
        Ok((games.map(|players| self.names(players)).collect(), byes.collect()))
    }

    /// Whether the rules give this as the next round, but for what it says that the director chose.
    pub(super) fn would_pair(&self, meetings: &[Meeting], round: &Round) -> bool {
        let is_chosen = |name: &String| round.chosen.contains(name);
        let games = Vec::from_iter(round.games.iter().map(|(_, players)| players.clone()));
        let pairs = games.iter().step_by(1 + usize::from(self.terms.both_sides));
        let wishes = Wishes {
            pairs: pairs.filter(|pair| pair.iter().all(is_chosen)).cloned().collect(),
            byes: round.byes.iter().filter(|it| is_chosen(it)).cloned().collect(),
            is_listed: round.is_listed,
            ..Wishes::default()
        };
        self.next_round(meetings, &wishes).is_ok_and(|draw| draw == (games, round.byes.clone()))
    }

    /// Every entrant, in the order drawn. Lots follow from who is playing, the round, and the month
    /// of opening, so nothing that the director can do unseen draws them again.
    fn lots(&self) -> Vec<usize> {
        let key = |player: usize| self.entrants[player].cards[0].fingerprint();
        let mut players = Vec::from_iter(0..self.entrants.len());
        let present = players.iter().filter(|it| !self.entrants[**it].has_withdrawn);
        let mut keys = Vec::from_iter(present.map(|player| key(*player).to_string()));
        keys.sort();
        let (month, round) = (spell_time(self.opened), self.rounds.len() + 1);
        let urn: Hash = hash(&format!("{month:.7}:{round}:{}", keys.concat()));
        players.sort_by_cached_key(|&player| match self.has_first_rules {
            true => hash(&format!("{}{player}", self.head)),
            false => hash(&format!("{urn}{}", key(player))),
        });
        players
    }

    fn chosen(&self, wishes: &Wishes) -> Result<Pairings> {
        let mut seen = Vec::new();
        let mut place = |typed: &String| match self.place_of(&slug(typed))? {
            place if seen.contains(&place) => Err(Failure::new(format!("{typed} is named twice"))),
            place if self.entrants[place].has_withdrawn => {
                Err(Failure::new(format!("{typed} has withdrawn")))
            }
            place => {
                seen.push(place);
                Ok(place)
            }
        };
        let pairs =
            wishes.pairs.iter().map(|[a, b]| Ok([place(a)?, place(b)?])).collect::<Result<_>>()?;
        Ok(Pairings { pairs, byes: wishes.byes.iter().map(place).collect::<Result<_>>()? })
    }
}
