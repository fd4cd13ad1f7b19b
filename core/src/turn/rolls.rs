//! Keeping rolls in their place among a player's words, though the ask must close the turn.

use pbem_ruleset::prose;
use pbem_ruleset::rolls::handfuls;

use super::Turn;

impl Turn {
    /// `text`, under a line that names the rolls typed since the player's last words.
    pub(super) fn after_rolls(&mut self, text: String) -> String {
        if self.placed == self.rolls.len() {
            return text;
        }
        let first = self.placed;
        self.number_rolls();
        let names = prose::list(handfuls(&self.rolls[first..]).map(|handful| handful.name()));
        format!("[Dice here: {names}]{}{text}", if text.is_empty() { "" } else { "\n" })
    }

    /// The rolls after the last words need no line, since the ask itself stands there.
    pub(super) fn number_last_rolls(&mut self) {
        if self.placed > 0 {
            self.number_rolls();
        }
    }

    /// Gives a number to each new roll that has no purpose, to find its result by.
    fn number_rolls(&mut self) {
        let numbered = (1..).zip(handfuls(&self.rolls)).flat_map(|(number, handful)| {
            match handful.place >= self.placed && handful.is_unnamed() {
                true => handful.renamed(&format!("#{number}")),
                false => handful.rolls.to_vec(),
            }
        });
        self.rolls = numbered.collect();
        self.placed = self.rolls.len();
    }
}
