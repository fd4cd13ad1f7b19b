//! Unwrapping whatever a turn came in: a plain log, a saved message, an mbox, a zip or pasted text.

use std::collections::{BTreeMap, BTreeSet};

use pbem_core::{Hash, Hint, Log, Relation, Skim, advice, compare, proof};

use super::block::Tail;
use super::club_link::ClubLink;
use super::containers::{Container, ZIP};
use super::envelope::Envelope;

use super::kinds::opens_as_events;
pub use super::kinds::{is_log, may_hold_a_turn, opens_as_json};
use super::stitch;
use super::unread::{Claim, Hides, Unread, note};
use super::walk::Walk;
use crate::failure::{Failure, Result};
use crate::records::{Home, Token};

/// The reason given for a mail that is only talk, or a zip of other things.
pub const NO_TURN: &str = "it holds no turn that pbem can read";
pub const SEVERAL_GAMES: &str = "it holds more than one game";
/// For anything but a plain log.
const LARGEST_WRAPPING: usize = 100 << 20;

/// All that one file holds, unverified.
#[derive(Default)]
pub struct Contents {
    /// Whole logs and proof files.
    pub logs: Vec<Vec<u8>>,
    /// Runs of events that do not start at event 0.
    pub tails: Vec<Tail>,
    /// The start of the id of each game whose whole log it asks for.
    pub requests: BTreeSet<Token>,
    pub club_link: Option<ClubLink>,
    /// A message's other attachments, by name.
    pub files: Vec<(String, Vec<u8>)>,
    /// What could not be unwrapped, with the likeliest to be a turn first.
    pub damage: Vec<Unread>,
    /// What to tell a player who points at a file with no sign of a turn.
    pub no_turn: Option<Failure>,
    /// The headers of the first message that held each game's log.
    pub envelopes: BTreeMap<Hash, Envelope>,
}

impl Contents {
    fn of_log(log: Vec<u8>) -> Self {
        Self { logs: vec![log], ..Self::default() }
    }

    fn refused(failure: Failure) -> Self {
        Self { damage: vec![Unread::new(Hides::ATurn, failure)], ..Self::default() }
    }

    /// For a file in a folder that is not worth reading in full, known by its name and its `start`.
    pub fn passed_over(start: &[u8], name: &str) -> Option<Self> {
        let container = Container::of(start, name)?;
        let mut unread = container.unread("it is", &[]);
        if name.to_lowercase().contains("pbem") {
            unread.hides = Hides::ATurn;
        }
        if container == ZIP {
            unread.failure.reason = "it is a zip archive too large to search unasked".to_owned();
        }
        Some(Self { damage: vec![unread], ..Self::default() })
    }

    /// A log whose first line is broken belongs to no game, so in a folder it would go unremarked.
    pub fn set_aside_broken_logs(&mut self) {
        let is_broken = |log: &mut Vec<u8>| opens_as_events(log) && Skim::of(log).is_none();
        if self.logs.extract_if(.., is_broken).count() > 0 {
            let failure =
                Failure::new("a game's file was damaged on the way: its start cannot be read")
                    .hint("This accuses nobody. Ask for it again, as an attachment.");
            self.damage.insert(0, Unread::new(Hides::ATurn, failure));
        }
    }

    pub fn is_empty(&self) -> bool {
        self.logs.is_empty() && self.tails.is_empty()
    }

    /// Its logs and runs of events.
    pub fn texts(&self) -> impl Iterator<Item = &Vec<u8>> {
        self.logs.iter().chain(self.tails.iter().map(|tail| &tail.text))
    }

    /// A file of no known kind is among the logs, and does not count.
    pub fn has_events(&self) -> bool {
        self.texts().any(|text| opens_as_json(text))
    }

    /// The bytes that it holds.
    pub fn size(&self) -> usize {
        self.texts().chain(self.files.iter().map(|(_, bytes)| bytes)).map(Vec::len).sum()
    }
}

/// A plain log is handed back as it is, uncopied. So is a file of no known kind, for the verifier
/// to say what is wrong with it.
pub fn unwrap(file: Vec<u8>) -> Contents {
    if opens_as_json(&file) {
        return Contents::of_log(file);
    }
    if file.len() > LARGEST_WRAPPING {
        let large = "it is not a plain log, and is past the limit of 100 MiB for mail";
        return Contents::refused(Failure::new(large).hint("Save the latest turn by itself."));
    }
    let mut found = match Walk::through_file(&file) {
        Ok(None) => return Contents::of_log(file),
        Ok(Some(found)) => found,
        Err(failure) => return Contents::refused(failure),
    };
    if found.is_empty() && found.damage.iter().all(|unread| unread.hides < Hides::ATurn) {
        found.no_turn = Some(match &found.club_link {
            _ if !found.requests.is_empty() => Failure::new(
                "it asks for a game's turns, and has none",
            )
            .hint(advice!("Give it to ", Hint::Receive, ".")),
            // Reading a file must not make pbem call an address that a stranger chose.
            Some(link) => Failure::new("it holds a club's link, and no turn")
                .hint(format!("Give the link itself in place of the file's name: '{link}'")),
            None => no_turn(&found.damage, Container::of(&file, "")),
        });
    }
    found
}

/// The club's link in a mail or text that has no turn and no request in it.
pub fn club_link(file: &[u8]) -> Option<ClubLink> {
    let is_worth_it = file.len() <= LARGEST_WRAPPING && !opens_as_json(file);
    let found = is_worth_it.then(|| Walk::through_file(file))?.ok()??;
    found.club_link.clone().filter(|_| found.is_empty() && found.requests.is_empty())
}

/// `container` is what the whole file is.
fn no_turn(unread: &[Unread], container: Option<Container>) -> Failure {
    const MOST_NAMED: usize = 5;
    let last = match (container, unread) {
        (Some(ZIP), []) => "Check that it is the right zip, or ask for the turn again.",
        (Some(ZIP), _) => "Or ask for the .pbem file by itself.",
        (_, [only, ..]) if container.is_some() || only.hides == Hides::PerhapsATurn => {
            return only.failure.clone();
        }
        _ => {
            "A reply leaves attachments behind. Save the mail that has the .pbem file, or ask for it again."
        }
    };
    let named = unread.iter().take(MOST_NAMED).map(|unread| note("Not read", &unread.failure));
    Failure { hints: named.map(Into::into).collect(), ..Failure::new(NO_TURN) }.hint(last)
}

/// For what is known to be one message, and may well be mere talk, with pictures.
pub fn unwrap_mail(mail: &[u8]) -> Contents {
    let mut found = Walk::through_message(mail).unwrap_or_else(Contents::refused);
    found.damage.retain(|unread| unread.hides > Hides::Nothing);
    found
}

/// The one log that a file stands for.
pub struct Carried {
    pub log: Vec<u8>,
    /// The headers of the message that it came in.
    pub envelope: Option<Envelope>,
    pub files: Vec<(String, Vec<u8>)>,
    /// Other parts of the file that could not be read.
    pub damage: Vec<Failure>,
    /// Other copies of the game in the file, that are not just the start of `log`.
    pub rivals: Vec<Vec<u8>>,
}

impl Carried {
    /// Where the file holds two sound versions of one turn.
    pub fn proof_of_a_fork(&self) -> Option<Vec<u8>> {
        let log = self.rivals.first().and_then(|_| Log::verify(&self.log).ok())?;
        self.rivals.iter().filter_map(|it| log.verify_copy(it).ok()).find_map(|rival| {
            let Relation::Forked(fork) = compare(&log, &rival) else { return None };
            Some(proof(&log, &rival, &fork).into())
        })
    }
}

/// The longest log in a file, with pasted events joined onto it or onto the copy in `home`.
/// `wanted` chooses among several games. An older log never stands in for a turn that is damaged.
pub fn one_log(
    file: Vec<u8>,
    home: Option<&Home>,
    wanted: &dyn Fn(Hash) -> bool,
) -> Result<Carried> {
    let Contents { mut logs, tails, files, mut damage, no_turn, mut envelopes, .. } = unwrap(file);
    if logs.len() == 1 && tails.is_empty() && damage.is_empty() && envelopes.is_empty() {
        let (damage, rivals) = Default::default();
        return Ok(Carried { log: logs.remove(0), envelope: None, files, damage, rivals });
    }
    let tails: Vec<&Tail> = tails.iter().collect();
    let joined = stitch::join(&tails, logs.iter().map(Vec::as_slice), home);
    let gaps = joined.gaps.into_iter().map(|gap| gap.failure);
    logs.extend(joined.logs.into_iter().map(|(_, log)| log));
    let mut skimmed: Vec<_> = logs.into_iter().map(|log| (Skim::of(&log), log)).collect();
    if skimmed.iter().any(|(skim, _)| skim.is_some_and(|skim| wanted(skim.game))) {
        skimmed.retain(|(skim, _)| skim.is_some_and(|skim| wanted(skim.game)));
    }
    // The sort is stable, so of equals the one that is not a forwarded copy comes first.
    skimmed.sort_by_key(|(skim, _)| std::cmp::Reverse(skim.map(|skim| skim.events)));
    let mut skimmed = skimmed.into_iter();
    let Some((skim, log)) = skimmed.next() else {
        let mut reasons = gaps.chain(no_turn).chain(damage.into_iter().map(|it| it.failure));
        return Err(reasons.next().unwrap_or_else(|| Failure::new(NO_TURN)));
    };
    let game = skim.map(|skim| skim.game);
    if skimmed
        .as_slice()
        .iter()
        .any(|(other, _)| other.is_some_and(|other| Some(other.game) != game))
    {
        return Err(Failure::new(SEVERAL_GAMES).hint(advice!(
            "Save the one mail or log that you mean by itself, or name one of your games with ",
            Hint::Game,
            "."
        )));
    }
    damage.retain(|unread| {
        let is_of_game = |claim: &Claim| game.is_some_and(|game| claim.is_of(game));
        unread.hides > Hides::Nothing
            && unread.claim.as_ref().is_none_or(is_of_game)
            && !unread.is_outrun_by(skim.as_slice())
    });
    if let Some(turn) = damage.iter().find(|unread| unread.hides == Hides::ATurn) {
        return Err(turn.failure.clone());
    }
    let damage = gaps.chain(damage.into_iter().map(|unread| unread.failure)).collect();
    let is_rival = |other: &Vec<u8>| !log.starts_with(other.trim_ascii_end());
    let rivals =
        skimmed.filter_map(|(skim, other)| skim.and(Some(other))).filter(is_rival).collect();
    let envelope = game.and_then(|game| envelopes.remove(&game));
    Ok(Carried { log, envelope, files, damage, rivals })
}
