//! Results and standings, from the record and the games' logs alone. Points are counted in halves.

use std::collections::BTreeMap;

use pbem_core::Hash;
use serde::Serialize;

use super::Tournament;
use crate::judging::summary::Summary;

pub type Games<'a> = BTreeMap<Hash, &'a Summary>;

/// One game, with its players by their places among the entrants.
#[derive(Clone, Copy)]
pub struct Meeting {
    pub round: usize,
    pub game: Hash,
    pub players: [usize; 2],
    /// `None` until it has a result.
    pub halves: Option<[u32; 2]>,
    /// A result that does not count yet, and the player whose sealed secret holds it back.
    pub unchecked: Option<([u32; 2], usize)>,
    /// Whether it was decided by a forfeit, a foul or an award.
    pub is_unplayed: bool,
}

impl Meeting {
    pub fn winner(&self) -> Option<usize> {
        self.halves?.iter().position(|&halves| halves == 2).map(|at| self.players[at])
    }
}

#[derive(Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename_all = "camelCase"))]
pub struct Placed {
    /// Players who are level on everything share it.
    pub place: usize,
    pub name: String,
    pub points: f64,
    /// The sum of his opponents' points.
    pub buchholz: f64,
    /// The points of those whom he beat, and half of those with whom he drew.
    pub sonneborn_berger: f64,
    /// His points against those who are level with him on the three before.
    pub head_to_head: f64,
    pub withdrawn: bool,
    #[serde(skip)]
    pub entrant: usize,
}

impl Tournament {
    pub fn meetings(&self, games: &Games) -> Vec<Meeting> {
        let places: BTreeMap<_, _> =
            self.entrants.iter().enumerate().map(|(place, it)| (&it.name, place)).collect();
        let meeting = |round, (game, names): &(Hash, [String; 2])| {
            let (award, played) = (self.awards.get(game), games.get(game));
            let awarded = award.map(|(winner, _)| {
                names.each_ref().map(|name| 2 * u32::from(winner.as_ref() == Some(name)))
            });
            let halves = awarded.or_else(|| halves_in(played?, names));
            let players = names.each_ref().map(|name| places[name]);
            let sealer = played.and_then(|it| places.get(&it.unchecked()?.name).copied());
            let unchecked = halves.zip(sealer).filter(|_| award.is_none());
            let is_unplayed = award.is_some()
                || played.is_some_and(|it| {
                    it.fouled.is_some() || it.seats.iter().any(|seat| seat.forfeited)
                });
            Meeting {
                round,
                game: *game,
                players,
                halves: halves.filter(|_| unchecked.is_none()),
                unchecked,
                is_unplayed,
            }
        };
        let rounds = self.rounds.iter().enumerate();
        rounds
            .flat_map(|(place, round)| round.games.iter().map(move |game| (place + 1, game)))
            .map(|(round, game)| meeting(round, game))
            .collect()
    }

    /// Why a game that has ended has no score yet.
    pub fn why_unscored(&self, meeting: &Meeting) -> Option<String> {
        let name = &self.entrants[meeting.unchecked?.1].name;
        Some(format!(
            "{name} has a secret still sealed, and scores nothing until it is revealed or waived."
        ))
    }

    /// Each entrant's, so far. A bye is worth as much as winning the round.
    pub fn halves(&self, meetings: &[Meeting]) -> Vec<u32> {
        let byes = |name: &String| {
            self.rounds.iter().filter(|round| round.byes.contains(name)).count() as u32
        };
        let mut halves: Vec<_> = self
            .entrants
            .iter()
            .map(|it| byes(&it.name) * if self.terms.both_sides { 4 } else { 2 })
            .collect();
        results(meetings).for_each(|(player, _, won)| halves[player] += won);
        halves
    }

    /// Best first.
    pub fn standings(&self, meetings: &[Meeting]) -> Vec<Placed> {
        let breaks = tie_breaks(&self.halves(meetings), meetings);
        let placed = |(entrant, own): (usize, &[u32; 4])| Placed {
            place: 1 + breaks.iter().filter(|other| *other > own).count(),
            name: self.entrants[entrant].name.clone(),
            points: f64::from(own[0]) / 2.0,
            buchholz: f64::from(own[1]) / 2.0,
            sonneborn_berger: f64::from(own[2]) / 4.0,
            head_to_head: f64::from(own[3]) / 2.0,
            withdrawn: self.entrants[entrant].has_withdrawn,
            entrant,
        };
        let mut table: Vec<_> = breaks.iter().enumerate().map(placed).collect();
        table.sort_by(|a, b| (a.place, &a.name).cmp(&(b.place, &b.name)));
        table
    }
}

fn halves_in(game: &Summary, names: &[String; 2]) -> Option<[u32; 2]> {
    let of = |name: &String| game.halves(game.seats.iter().find(|seat| seat.name == *name)?);
    Some([of(&names[0])?, of(&names[1])?])
}

/// Each result from both sides: the player, his opponent, and his halves.
pub(super) fn results(meetings: &[Meeting]) -> impl Iterator<Item = (usize, usize, u32)> {
    let decided = meetings.iter().filter_map(|meeting| Some((meeting.players, meeting.halves?)));
    decided.flat_map(|([a, b], [to_a, to_b])| [(a, b, to_a), (b, a, to_b)])
}

/// For each player: his points, Buchholz, Sonneborn-Berger in quarters, and head to head.
pub(super) fn tie_breaks(halves: &[u32], meetings: &[Meeting]) -> Vec<[u32; 4]> {
    let mut breaks: Vec<_> = halves.iter().map(|&own| [own, 0, 0, 0]).collect();
    for (player, opponent, won) in results(meetings) {
        breaks[player][1] += halves[opponent];
        breaks[player][2] += halves[opponent] * won;
    }
    for (player, opponent, won) in results(meetings) {
        breaks[player][3] += won * u32::from(breaks[player][..3] == breaks[opponent][..3]);
    }
    breaks
}

pub fn lines(table: &[Placed]) -> Vec<String> {
    let width = table.iter().map(|player| player.name.len()).max().unwrap_or(0).max(6);
    let rows = table.iter().map(|Placed { place, name, points, buchholz, sonneborn_berger, head_to_head, withdrawn, .. }| {
        let withdrawn = if *withdrawn { "  withdrawn" } else { "" };
        format!("{place:>4}  {name:width$}  {points:>6.1}  {buchholz:>8.1}  {sonneborn_berger:>6.2}  {head_to_head:>12.1}{withdrawn}")
    });
    [format!("      {:width$}  Points  Buchholz     S-B  Head to head", "Player")]
        .into_iter()
        .chain(rows)
        .collect()
}
