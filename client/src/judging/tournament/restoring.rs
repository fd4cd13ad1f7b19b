//! Bringing a tournament into a home: from another home, or from what was published.

use std::collections::BTreeSet;

use pbem_core::{Hint, advice};

use super::checking::may_hold_a_game;
use super::directing::record_of;
use super::rounds::starts_of;
use super::{RECORD, Tournament};
use crate::actions::Received;
use crate::failure::{Failure, Result};
use crate::parcels::{Parcel, archived};
use crate::records::{Home, LockedHome, is_the_file, zips};
use crate::text::count;

/// What is left of a tournament whose home is lost: its record, and any pages and logs of its games.
#[derive(Default)]
pub struct Remains {
    records: Vec<Tournament>,
    others: Vec<Parcel>,
}

impl Remains {
    /// Whether a file is a record, or a zip that has one.
    pub fn are_in(file: &[u8]) -> bool {
        Tournament::is_record(file) || zips::has(file, ".jsonl")
    }

    pub fn of(files: Vec<(String, Vec<u8>)>) -> Result<Self> {
        let mut remains = Self::default();
        for (label, bytes) in files {
            let inner = match zips::has(&bytes, ".jsonl") {
                true => zips::unpack(&bytes).map_err(|failure| failure.about(&label))?,
                false => vec![(label, bytes)],
            };
            for (label, bytes) in inner {
                match Tournament::is_record(&bytes) {
                    true => remains
                        .records
                        .push(Tournament::in_file(&bytes).map_err(|it| it.about(label))?),
                    false if !may_hold_a_game(&label) => {}
                    false => remains.others.push(Parcel { label, bytes, named: false }),
                }
            }
        }
        if remains.records.is_empty() {
            return Err(Failure::new(
                "there is no director's record there, or its first line is damaged",
            )
            .hint(format!("It is {RECORD}, in the published site.")));
        }
        Ok(remains)
    }

    /// Whether they may be a player's own games, from a site that somebody else published.
    pub fn are_a_players(&self, home: &Home) -> Result<bool> {
        let plays = |card| {
            let has_him = |it: &Tournament| it.entrants.iter().any(|it| it.cards.contains(&card));
            self.records.iter().all(|it| it.director != card) && self.records.iter().any(has_him)
        };
        Ok(!self.others.is_empty() && home.identity()?.is_some_and(|me| plays(me.card)))
    }
}

impl LockedHome<'_> {
    /// Brings in a whole home. It only adds: whatever is here already stays, unless it is behind.
    pub fn import(&self, theirs: &Home) -> Result<Received> {
        let mut received = self.import_games(theirs)?;
        for name in theirs.tournament_names() {
            if let Err(failure) = self.import_tournament(theirs, &name, &mut received) {
                received.failures.push(failure);
            }
        }
        Ok(received)
    }

    fn import_tournament(&self, theirs: &Home, there: &str, received: &mut Received) -> Result<()> {
        let (name, is_taken) = self.take_record(&theirs.tournament(there)?, false)?;
        if is_taken {
            received.note(format!("The tournament `{name}` is added or brought up to date."));
            if let Some(starts) = theirs.read(&starts_of(there))? {
                self.write(&starts_of(&name), &starts)?;
            }
        }
        let (own, mut papers) = (self.papers(&name)?, theirs.papers(there)?);
        papers.addresses.extend(own.addresses);
        papers.sign_up = own.sign_up.or(papers.sign_up);
        self.store_papers(&name, &papers)
    }

    /// Gives the tournaments' names here. With `settle`, a record stands even where it parts from the home's.
    pub fn restore_tournaments(
        &self,
        remains: Remains,
        settle: bool,
    ) -> Result<(Vec<String>, Received)> {
        let (me, mut names) = (self.identity()?.map(|me| me.card), Vec::new());
        for record in &remains.records {
            if me != Some(record.director) {
                let (title, words) = (&record.terms.title, record.director.words());
                return Err(Failure::new(format!(
                    "\"{title:.80}\" is directed with the key \"{words}\", which is not here"
                ))
                .hint(advice!(
                    "If it is yours, first give your 24 words to ",
                    Hint::RestoreKey,
                    "."
                ))
                .hint(advice!(
                    "To see whether the site is sound, use ",
                    Hint::Verify,
                    "."
                )));
            }
            names.push(self.take_record(record, settle)?.0);
        }
        let attached: Vec<_> = remains
            .others
            .iter()
            .flat_map(|it| archived::Papers::in_page(&it.bytes).files)
            .collect();
        // What it says of each game is said once below.
        let mut received = Received { notes: Vec::new(), ..self.receive(remains.others, false) };
        for game in received.arrivals.iter().map(|arrival| &arrival.game) {
            for (_, file) in game.log.attachments() {
                if let Some(bytes) = attached.iter().find(|bytes| is_the_file(&file, bytes)) {
                    self.store_enclosure(&game.name, &file, bytes)?;
                }
            }
        }
        let here = self.names_by_id();
        for name in BTreeSet::from_iter(&names) {
            let tournament = self.tournament(name)?;
            let (all, rounds) =
                (tournament.games().count(), count(tournament.rounds.len(), "round"));
            let held = tournament.games().filter(|(id, _)| here.contains_key(id)).count();
            received.note(format!(
                "You direct `{name}`, with {rounds} and {held} of its {}.",
                count(all, "game")
            ));
        }
        received.note("Before you sign anything, take in each open game's latest log, from your club, your mail or its players. What you decided after this was published is not here.");
        Ok((names, received))
    }

    /// Keeps the longer of this record and the home's. Gives its name here, and whether it was this.
    fn take_record(&self, theirs: &Tournament, settle: bool) -> Result<(String, bool)> {
        let first = theirs.text.lines().next().unwrap_or_default().as_bytes();
        let is_same = |name: &String| {
            let file = self.read(&record_of(name)).ok().flatten().unwrap_or_default();
            pbem_core::decode(&file).starts_with(first)
        };
        let Some(name) = self.tournament_names().into_iter().find(is_same) else {
            let name = self.name_for(&theirs.terms.name(), record_of);
            return self.write(&record_of(&name), theirs.text.as_bytes()).map(|()| (name, true));
        };
        let length = |it: &Tournament| (it.decisions.len(), it.text.len());
        match self.tournament(&name) {
            Ok(own) if own.holds(theirs) && length(&own) >= length(theirs) => {
                return Ok((name, false));
            }
            Ok(own) if theirs.holds(&own) => {}
            _ if settle => {
                let own = self.read(&record_of(&name))?.unwrap_or_default();
                self.write(&format!("tournaments/{name}.before-{:.8}", theirs.head), &own)?;
            }
            Ok(own) => {
                let shared =
                    own.decisions.iter().zip(&theirs.decisions).filter(|(a, b)| a == b).count();
                return Err(Failure::evidence(format!(
                    "the two records of the tournament `{name}` have parted: this home's has {} that the other lacks, and the other has {}",
                    count(own.decisions.len() - shared, "decision"),
                    theirs.decisions.len() - shared
                ))
                .hint("This home keeps its own. Go on from the one whose games the players have.")
                .hint(advice!(Hint::Typed.with("pbem tournament restore --settle FILE"), " takes the other.")));
            }
            Err(failure) => return Err(failure),
        }
        self.write(&record_of(&name), theirs.text.as_bytes()).map(|()| (name, true))
    }
}
