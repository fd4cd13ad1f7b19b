//! How a tournament's games are getting on, and what their referee owes them.

use pbem_core::{Relation, compare};
use serde::{Deserialize, Serialize};

use super::Tournament;
use super::standings::Meeting;
use crate::failure::Result;
use crate::records::{Home, MyGame};
use crate::views::clock::{Claimed, Used, date};
use crate::views::status;

#[derive(Default, Serialize, ts_rs::TS)]
#[ts(rename_all = "camelCase")]
pub struct Progress {
    pub game: String,
    pub round: usize,
    pub players: [String; 2],
    /// Such as `1-0`.
    pub result: Option<String>,
    pub state: String,
    /// Why it has no result, though play has ended.
    pub unscored: Option<String>,
    /// The players whom it waits for, and those of them who are past their time by the log's own dates.
    pub awaited: Vec<String>,
    pub late: Vec<String>,
    /// Who has signed two versions of a turn.
    pub forked_by: Option<String>,
    /// Whether the director has something to sign or send.
    pub is_owed: bool,
    /// Whether its log is here.
    pub is_here: bool,
    /// Whether its result is the director's word.
    pub is_awarded: bool,
    /// Whether it is still open after its round's closing date.
    pub needs_adjudication: bool,
    /// Of a game that is open or in the last round.
    #[ts(skip)]
    pub time_used: Option<Used>,
    pub faster: Option<String>,
    /// Its sides and bids, any award, and the time used, as sentences.
    pub notes: Vec<String>,
}

impl Progress {
    pub fn line(&self) -> String {
        let mut line = format!("{}: {}. ", self.game, self.players.join(" v "));
        line += self.result.as_ref().unwrap_or(&self.state);
        line.extend(self.unscored.iter().map(|why| format!(" {why}")));
        line.extend(self.late.iter().map(|seat| format!(" {seat} is LATE.")));
        line.extend(
            self.forked_by
                .iter()
                .map(|seat| format!(" In DISPUTE: {seat} has signed two versions of a turn.")),
        );
        line.extend(self.needs_adjudication.then_some(" It is due for ADJUDICATION."));
        line + if self.is_owed { " It waits for you to send." } else { "" }
    }
}

pub(super) fn awaited_in(game: &MyGame) -> Vec<String> {
    let (played, slips) = (game.log.game(), Vec::from_iter(game.slips().cloned()));
    let others = game.others().map(|seat| seat.name.clone());
    others.filter(|seat| played.next() == Some(seat) || played.owes_slip(seat, &slips)).collect()
}

impl Tournament {
    /// For each round: what it plays, under which revision of the rules, and when it closes.
    pub fn about_rounds(&self, games: &[MyGame]) -> Vec<String> {
        let mut before = None;
        let about = |round: &super::Round| {
            let has = |game: &&MyGame| round.games.iter().any(|(id, _)| *id == game.record.game);
            let mut here = games.iter().filter(has);
            let game =
                here.clone().find(|it| self.sides.contains_key(&it.record.game)).or(here.next());
            let mut sentences = Vec::new();
            if let Some((game, now)) = game.and_then(|game| Some((game, Rules::of(game)?))) {
                let title = Some(game.log.game().scenario().title()).filter(|it| !it.is_empty());
                let (title, Rules { rules, revision }) = (title.unwrap_or("The open table"), &now);
                sentences.push(format!("{title:.200}, under revision {revision} of its rules."));
                let old =
                    before.replace(now.clone()).filter(|old| old.rules == *rules && *old != now);
                sentences.extend(
                    old.map(|old| format!("The round before played revision {}.", old.revision)),
                );
            }
            sentences.extend(round.closes.map(|end| format!("It closes on {}.", date(end))));
            sentences.join(" ")
        };
        self.rounds.iter().map(about).collect()
    }

    /// What the record alone says of a game.
    fn listed(&self, meeting: &Meeting, title: String, now: i64) -> Progress {
        let (players, award) = (self.names(meeting.players), self.award_of(meeting.game));
        let sides = (0..2).filter(|&at| self.terms.bids.is_some() && !meeting.sides[at].is_empty());
        let mut notes =
            Vec::from_iter(sides.map(|at| format!("{} has {}.", players[at], meeting.side_of(at))));
        notes.extend(award.map(|(award, _)| format!("It was {}", award.explained())));
        notes.extend(self.remarks_on(meeting));
        let is_past = self.rounds[meeting.round - 1].closes.is_some_and(|end| end < now);
        Progress {
            game: title,
            round: meeting.round,
            players,
            result: meeting.result(),
            state: "Its file is not here. Ask a player for it.".to_owned(),
            unscored: self.why_unscored(meeting),
            is_awarded: award.is_some(),
            needs_adjudication: is_past && meeting.halves.is_none(),
            notes,
            ..Progress::default()
        }
    }
}

/// As a game's start names them.
#[derive(Clone, PartialEq, Deserialize)]
struct Rules {
    rules: String,
    revision: u64,
}

impl Rules {
    fn of(game: &MyGame) -> Option<Self> {
        #[derive(Deserialize)]
        struct Start {
            body: Rules,
        }
        serde_json::from_str::<Start>(game.log.text().lines().next()?).ok().map(|start| start.body)
    }
}

impl Home {
    pub fn progress(&self, tournament: &Tournament, games: &[MyGame]) -> Result<Vec<Progress>> {
        let progress = |(meeting, (title, _)): (&Meeting, _)| {
            let listed = tournament.listed(meeting, title, self.now());
            match games.iter().find(|game| game.record.game == meeting.game) {
                Some(game) => self.progress_of(tournament, game, listed),
                None => Ok(listed),
            }
        };
        tournament.meetings_in(games).iter().zip(tournament.titles()).map(progress).collect()
    }

    fn progress_of(
        &self,
        tournament: &Tournament,
        game: &MyGame,
        mut listed: Progress,
    ) -> Result<Progress> {
        let (played, is_open) = (game.log.game(), listed.result.is_none());
        let awaited = if is_open { awaited_in(game) } else { Vec::new() };
        let is_late = Claimed::of(&game.log, self.now()).is_some_and(|time| time.late.is_some());
        let forker = |branch| match compare(&branch, &game.log) {
            Relation::Forked(fork) => Some(fork.by),
            _ => None,
        };
        let is_joining = game.others().any(|seat| awaited.contains(&seat.name) && !seat.joined);
        let is_timed = (is_open || listed.round == tournament.rounds.len())
            && played.seats().iter().all(|it| it.joined);
        let mut time_used = is_timed.then(|| self.time_used(game)).transpose()?;
        time_used
            .iter_mut()
            .for_each(|it| it.seconds.retain(|seat, _| listed.players.contains(seat)));
        let faster = time_used.as_ref().and_then(Used::fastest);
        listed.notes.extend(time_used.iter().map(Used::line));
        if listed.needs_adjudication && is_timed {
            listed
                .notes
                .push(format!("{} has played faster.", faster.as_deref().unwrap_or("Neither")));
        }
        Ok(Progress {
            game: game.name.clone(),
            state: match is_joining {
                true => format!("Waiting for {} to join.", awaited.join(" and ")),
                false => status::state(played),
            },
            late: if is_late { awaited.clone() } else { Vec::new() },
            awaited,
            forked_by: self.branches(&game.name).into_iter().find_map(forker),
            is_owed: self.owes_as_referee(game)?
                || game.may_be_ruled_on() && tournament.ruling_due(played).is_some()
                || tournament.agreed_round(played).is_some(),
            is_here: true,
            unscored: match game.record.foul.as_ref().filter(|_| is_open) {
                Some(foul) => Some(format!("A foul ended it: {foul}. Award the game.")),
                None => listed.unscored,
            },
            time_used,
            faster,
            ..listed
        })
    }

    /// Joins to carry, dice or a ruling to sign, or something signed to send.
    pub fn owes_as_referee(&self, game: &MyGame) -> Result<bool> {
        let has_drafted = self.drafted(game)?.is_some();
        let is_due = game.has_move() && awaited_in(game).is_empty() && !game.is_collecting();
        let is_joining = game.log.game().seats().iter().any(|seat| !seat.joined);
        Ok(game.has_unsent()
            || game.is_referee() && has_drafted
            || is_due && (game.is_referee() || is_joining))
    }
}
