//! A game at any of its events, without replaying it from the start.

use pbem_ruleset::Story;

use super::precheck::Prechecked;
use super::replay::refuse_too_large;
use super::{Entry, Log, Replay};
use crate::format::{Fault, Verdict, text};
use crate::game::Game;

/// A checkpoint is kept after every roll, since those cost most to play again, and at least this
/// often between them.
const LONGEST_STRETCH: usize = 8;

/// Each checkpoint holds the game's whole history, so a very long game keeps fewer.
const MOST_CHECKPOINTS: usize = 600;

/// It holds every seal too. So that many blocks do not take the square of their number in memory,
/// the checkpoints together have no more than this for each event.
const SEALS_AN_EVENT: usize = 16;

/// A sound log with its whole story told, and checkpoints along it.
#[doc(hidden)]
pub struct Timeline {
    log: Log,
    /// In order, from the one after event 0.
    checkpoints: Vec<Game>,
}

#[doc(hidden)]
impl Timeline {
    /// Replays `log` again. What it shares with an `earlier` timeline is not replayed.
    pub fn new(log: &Log, earlier: Option<Self>) -> Result<Self, Fault> {
        let leads_here = |earlier: &Self| {
            let last = log.entries.get(earlier.log.entries.len() - 1);
            last.is_some_and(|entry| entry.id == earlier.log.head())
        };
        Self::along(&lines(log, 0).collect::<Vec<_>>(), earlier.filter(leads_here))
    }

    /// Verifies a file as it goes.
    pub fn read(file: &[u8]) -> Result<Self, Fault> {
        let text = text::decode(file);
        refuse_too_large(&text)?;
        let Self { log, checkpoints } = Self::along(&Vec::from_iter(text::lines(&text)), None)?;
        Ok(Self { log: Replay::default().refuse_early_slips(log, &text)?, checkpoints })
    }

    fn along(lines: &[&[u8]], earlier: Option<Self>) -> Result<Self, Fault> {
        let replay = Replay::default().telling_from(0);
        let Self { log: mut told, mut checkpoints } = match earlier {
            Some(earlier) => earlier,
            None => {
                let log = replay.read_lines(&mut lines.iter().copied().take(1))?;
                Self { checkpoints: vec![log.game.clone()], log }
            }
        };
        let is_roll = |line: &&[u8]| line.windows(13).take(120).any(|it| it == br#""kind":"dice""#);
        while let rest @ [_, ..] = &lines[told.entries.len()..] {
            let roll = rest.iter().take(LONGEST_STRETCH).position(is_roll);
            let shortest = (lines.len() / MOST_CHECKPOINTS)
                .max(told.game.seals.iter().count() / SEALS_AN_EVENT);
            let stretch = roll.map_or(LONGEST_STRETCH, |place| place + 1).max(shortest);
            told = replay.extend(told, &mut rest.iter().copied().take(stretch))?;
            checkpoints.push(told.game.clone());
        }
        Ok(Self { log: told, checkpoints })
    }

    pub fn log(&self) -> &Log {
        &self.log
    }

    /// The game just after event `seq`, if there is such an event.
    pub fn game_at(&self, seq: usize) -> Option<Game> {
        self.log.entries.get(seq)?;
        let game = self.checkpoints.iter().rfind(|game| game.events <= seq + 1)?.clone();
        let done = game.events;
        if done == seq + 1 {
            return Some(game);
        }
        let log = Log { entries: self.log.entries[..done].to_vec(), game, size: 0 };
        let mut rest = lines(&self.log, done).take(seq + 1 - done);
        Replay::default().extend(log, &mut rest).ok().map(|log| log.game)
    }
}

impl Log {
    /// Replays the log once with its whole story told, and shows `visit` each event with the game
    /// just after it.
    #[doc(hidden)]
    pub fn retell(&self, visit: &mut dyn FnMut(&Entry, &Game)) -> Result<Self, Fault> {
        let mut told = Replay::default().telling_from(0).read_lines(&mut lines(self, 0).take(1))?;
        visit(&told.entries[0], &told.game);
        for (seq, line) in (1..).zip(lines(self, 1)) {
            let checked = Prechecked::new(line, &[])
                .map_err(|reason| Fault::at(Verdict::Unreadable, seq, reason))?;
            told.game.seals.changed.clear();
            told.append(checked, Story::told())?;
            visit(&told.entries[seq], &told.game);
        }
        Ok(told)
    }
}

fn lines(log: &Log, from: usize) -> impl Iterator<Item = &[u8]> + Send {
    log.entries[from..].iter().map(|entry| entry.line.as_bytes())
}
