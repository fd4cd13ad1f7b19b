//! Whether a file can be written over with nothing lost.

use pbem_core::{Hash, Log, Skim, Slip, decode};

use crate::parcels::wrapping;
use crate::records::{Home, MyGame};

impl Home {
    /// Whether a file is a log or a mail, and this home has every event in it.
    pub fn holds_all_of(&self, file: Vec<u8>) -> bool {
        let found = wrapping::unwrap(file);
        let logs = found.logs.iter().map(|log| (Skim::of(log).map(|it| it.game), 0, log));
        let tails = found.tails.iter().map(|tail| (Some(tail.game), tail.first, &tail.text));
        let mut runs = logs.chain(tails).peekable();
        found.damage.is_empty()
            && runs.peek().is_some()
            && runs.all(|(game, first, text)| game.is_some_and(|it| self.holds(it, first, text)))
    }

    fn holds(&self, game: Hash, first: usize, text: &[u8]) -> bool {
        let Some(name) = self.game_with_id(game) else { return false };
        let text = decode(text);
        let is_known = |slip: &Slip| {
            // The player's own can always be signed again.
            let knows = |it: &MyGame| {
                slip.by == it.record.seat
                    || it.record.slips.contains(slip)
                    || it.log.game().has_carried(slip)
            };
            self.game(&name).is_ok_and(|game| knows(&game))
        };
        if !Slip::all_in(&text).iter().all(|slip| slip.as_ref().is_ok_and(is_known)) {
            return false;
        }
        let lines = Slip::split(&text)
            .0
            .split(|byte| b"\r\n".contains(byte))
            .filter(|it| !it.trim_ascii().is_empty());
        let ids: Vec<_> = lines.map(Skim::ids_of).collect();
        let has_them = |log: &Log| {
            let held = log.entries().get(first..first + ids.len());
            held.is_some_and(|held| {
                held.iter().zip(&ids).all(|(entry, ids)| ids.contains(&entry.id))
            })
        };
        self.game(&name).is_ok_and(|game| has_them(&game.log))
            || self.branches(&name).iter().any(has_them)
    }
}
