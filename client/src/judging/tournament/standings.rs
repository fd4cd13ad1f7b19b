//! Results and standings, from the record and the games' logs alone. Points are counted in halves.

use std::collections::BTreeMap;

use pbem_core::{Hash, spell_time};
use pbem_pairing::{Field, Game, Player, Round, Standing};
use serde::Serialize;

use super::Tournament;
use crate::judging::summary::Summary;

pub type Games<'a> = BTreeMap<Hash, &'a Summary>;

/// One game, with its players by their places among the entrants.
#[derive(Clone)]
pub struct Meeting {
    pub round: usize,
    pub game: Hash,
    pub players: [usize; 2],
    /// Each one's side, and what he bid for it. Either may be empty.
    pub sides: [String; 2],
    pub bids: [String; 2],
    /// `None` until it has a result.
    pub halves: Option<[u32; 2]>,
    /// A result that does not count yet, and the player whose sealed secret holds it back.
    pub unchecked: Option<([u32; 2], usize)>,
    /// What its log gives, where an award says otherwise.
    pub overruled: Option<[u32; 2]>,
    /// Whether it was a draw that counts for one side.
    pub was_drawn: bool,
    pub basis: Basis,
    /// Whether it was decided before both had made a move.
    pub is_unplayed: bool,
    /// The day of its award, or else of its last event.
    pub date: String,
}

/// What a result rests on.
#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Basis {
    Play,
    /// Or a foul.
    Forfeit,
    Award,
    /// The director's word that it was played elsewhere.
    Report,
}

pub fn score(halves: u32) -> &'static str {
    ["0", "\u{bd}", "1"][halves.min(2) as usize]
}

impl Meeting {
    pub fn winner(&self) -> Option<usize> {
        self.halves?.iter().position(|&halves| halves == 2).map(|at| self.players[at])
    }

    /// Such as `1-0`.
    pub fn result(&self) -> Option<String> {
        self.halves.map(|halves| halves.map(score).join("-"))
    }

    pub(super) fn scored(&self) -> Game {
        Game { players: self.players, halves: self.halves, is_unplayed: self.is_unplayed }
    }

    /// "romans for 2 VP", or nothing where the game has no sides.
    pub(super) fn side_of(&self, at: usize) -> String {
        let (side, bid) = (&self.sides[at], &self.bids[at]);
        if bid.is_empty() { side.clone() } else { format!("{side} for {bid}") }
    }
}

#[derive(Debug, PartialEq, Serialize, ts_rs::TS)]
#[ts(rename_all = "camelCase")]
pub struct Placed {
    pub place: usize,
    pub name: String,
    pub typed_name: String,
    pub points: f64,
    pub buchholz: f64,
    pub sonneborn_berger: f64,
    pub head_to_head: f64,
    pub withdrawn: bool,
    pub knocked_out: bool,
    pub rating: Option<i32>,
    #[serde(skip)]
    pub entrant: usize,
}

/// How a tournament that is over has ended.
#[derive(Serialize)]
pub struct Ending {
    pub winners: Vec<String>,
    pub text: String,
}

impl Tournament {
    pub fn meetings(&self, games: &Games) -> Vec<Meeting> {
        let places = BTreeMap::from_iter(self.entrants.iter().map(|it| &it.name).zip(0..));
        let rounds = (1..).zip(&self.rounds);
        let all = rounds.flat_map(|(number, round)| round.games.iter().map(move |it| (number, it)));
        let meeting = |(round, (game, names)): (usize, &(Hash, [String; 2]))| {
            let players = names.each_ref().map(|name| places[name]);
            self.meeting(round, *game, players, games.get(game).copied())
        };
        all.map(meeting).collect()
    }

    fn meeting(
        &self,
        round: usize,
        game: Hash,
        players: [usize; 2],
        log: Option<&Summary>,
    ) -> Meeting {
        let (names, (award, awarded_at)) = (self.names(players), self.award_of(game).unzip());
        let in_log = |name: &String| log?.halves(log?.seat(name)?);
        let logged = in_log(&names[0]).zip(in_log(&names[1])).map(<[u32; 2]>::from);
        let awarded = award.map(|award| {
            let to =
                |name| if award.winner.as_ref() == Some(name) { 2 } else { award.is_draw.into() };
            names.each_ref().map(to)
        });
        let roles = names.each_ref().map(|name| log.map(|it| it.role(name)).unwrap_or_default());
        let sides = roles.clone().map(|(side, _)| side);
        let given = awarded.or(logged);
        let favoured = sides.iter().position(|side| Some(side) == self.terms.draws_to.as_ref());
        let favoured = favoured.filter(|_| given == Some([1, 1]));
        let halves = favoured.map(|at| [[2, 0], [0, 2]][at]).or(given);
        let sealer = log.and_then(|it| self.place_of(&it.unchecked()?.name).ok());
        let unchecked = halves.zip(sealer).filter(|_| award.is_none());
        let basis = match award {
            Some(award) if award.is_report => Basis::Report,
            Some(_) => Basis::Award,
            None if log.is_some_and(Summary::is_forfeit) => Basis::Forfeit,
            None => Basis::Play,
        };
        let was_begun = log.is_some_and(|log| names.iter().all(|name| log.movers.contains(name)));
        // A log has no way to say that neither scores, so that is ruled a draw there.
        let agrees = |it: &[u32; 2]| given == Some(*it) || (given, *it) == (Some([0, 0]), [1, 1]);
        let date = awarded_at.map(spell_time).or(log.map(|it| it.date.clone()));
        Meeting {
            round,
            game,
            players,
            sides,
            bids: self.sides.get(&game).map_or(roles.map(|(_, bid)| bid), |it| it.bids.clone()),
            halves: halves.filter(|_| unchecked.is_none()),
            unchecked,
            overruled: logged.filter(|it| !agrees(it)),
            was_drawn: favoured.is_some(),
            basis,
            is_unplayed: matches!(basis, Basis::Forfeit | Basis::Award) && !was_begun,
            date: format!("{:.10}", date.unwrap_or_default()),
        }
    }

    /// With when it was made.
    pub(super) fn award_of(&self, game: Hash) -> Option<(&super::Award, i64)> {
        self.awards.get(&game).map(|(award, at)| (award, *at))
    }

    /// Why a game that has ended has no score yet.
    pub fn why_unscored(&self, meeting: &Meeting) -> Option<String> {
        let name = &self.entrants[meeting.unchecked?.1].name;
        Some(format!(
            "{name} has a secret still sealed, and scores nothing until it is revealed or waived."
        ))
    }

    /// Where its score is not what its log alone would suggest.
    pub fn remarks_on(&self, meeting: &Meeting) -> Vec<String> {
        let side = self.terms.draws_to.as_ref().filter(|_| meeting.was_drawn);
        let drawn = side.map(|side| format!("It was a draw, which counts for {side}."));
        let overruled = meeting.overruled.map(|halves| {
            format!(
                "The director has overruled its log, which gives {}.",
                halves.map(score).join("-")
            )
        });
        drawn.into_iter().chain(overruled).collect()
    }

    pub(super) fn field(&self, meetings: &[Meeting]) -> Field {
        let round = |round: &super::Round| Round {
            games: Vec::new(),
            byes: round.byes.iter().filter_map(|name| self.place_of(name).ok()).collect(),
        };
        let mut rounds = Vec::from_iter(self.rounds.iter().map(round));
        meetings.iter().for_each(|it| rounds[it.round - 1].games.push(it.scored()));
        let players = self.entrants.iter();
        Field {
            system: self.terms.system,
            has_first_rules: self.has_first_rules,
            swiss_rounds: self.terms.rounds,
            both_sides: self.terms.both_sides,
            has_bids: self.terms.bids.is_some(),
            players: players
                .map(|it| Player { rating: it.rating, has_withdrawn: it.has_withdrawn })
                .collect(),
            rounds,
        }
    }

    /// Best first.
    pub fn standings(&self, meetings: &[Meeting]) -> Vec<Placed> {
        let placed = |(entrant, standing): (usize, Standing)| Placed {
            place: standing.place,
            name: self.entrants[entrant].name.clone(),
            typed_name: self.entrants[entrant].typed_name.clone(),
            points: standing.points,
            buchholz: standing.buchholz,
            sonneborn_berger: standing.sonneborn_berger,
            head_to_head: standing.head_to_head,
            withdrawn: self.entrants[entrant].has_withdrawn,
            knocked_out: standing.is_out,
            rating: self.entrants[entrant].rating,
            entrant,
        };
        let mut table =
            Vec::from_iter(self.field(meetings).standings().into_iter().enumerate().map(placed));
        table.sort_by(|a, b| (a.place, &a.name).cmp(&(b.place, &b.name)));
        table
    }

    /// `None` while it goes on.
    pub fn ending(&self, meetings: &[Meeting]) -> Option<Ending> {
        let winners = self.field(meetings).winners()?.into_iter();
        let winners = Vec::from_iter(winners.map(|player| self.entrants[player].name.clone()));
        let text = match &winners[..] {
            [] => "nobody is left to win it".to_owned(),
            [winner] => format!("{winner} has won it"),
            several => format!("{} share first place", pbem_ruleset::prose::list(several)),
        };
        let text = self.spelling().spell(&format!("The tournament is over, and {text}."));
        Some(Ending { winners, text })
    }
}

impl Placed {
    /// Why he plays no more, if he does not.
    pub fn fate(&self) -> Option<&'static str> {
        self.withdrawn.then_some("withdrawn").or(self.knocked_out.then_some("out"))
    }
}

pub fn lines(table: &[Placed]) -> Vec<String> {
    let width = table.iter().map(|player| player.name.len()).max().unwrap_or(0).max(6);
    let rows = table.iter().map(|player| {
        let Placed { place, name, points, buchholz, sonneborn_berger, head_to_head, .. } = player;
        let fate = player.fate().map(|fate| format!("  {fate}")).unwrap_or_default();
        format!("{place:>4}  {name:width$}  {points:>6.1}  {buchholz:>8.1}  {sonneborn_berger:>6.2}  {head_to_head:>12.1}{fate}")
    });
    [format!("      {:width$}  Points  Buchholz     S-B  Head to head", "Player")]
        .into_iter()
        .chain(rows)
        .collect()
}
