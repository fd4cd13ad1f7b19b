//! Hexes and units in the words that choices and menus use.

use crate::scenario::UnitId;
use crate::scenario::hex::Hex;
use crate::state::{Morale, Siege, Stance};

impl Siege {
    /// "built-up, Upper City".
    pub fn ground_in_words(&self, hex: Hex) -> String {
        let (terrain, gate) =
            (self.terrain(hex).title(), if self.is_gate(hex) { " gate" } else { "" });
        match self.map().area_at(hex) {
            Some(area) => format!("{terrain}, {}", self.map().areas[area].title),
            None => format!("{terrain}{gate}"),
        }
    }

    /// "g-v1 5-5 (disrupted, base)".
    pub fn unit_in_words(&self, unit: UnitId) -> String {
        let status = &self.state.units[unit];
        let facing = format!("facing {}", status.facing.name().to_uppercase());
        let notes = [
            (status.morale != Morale::Fresh, status.morale.name()),
            (self.is_inactive(unit), "inactive"),
            (!status.commanded && !self.is_inactive(unit), "out of command"),
            (self.class(unit).is_engine(), &facing),
            (status.stance == Stance::Base, "base"),
            (status.stance == Stance::Aloft, "aloft"),
            (status.stance == Stance::Testudo, "testudo"),
            (status.stance == Stance::BrokenTestudo, "broken testudo"),
        ];
        let notes: Vec<&str> =
            notes.into_iter().filter_map(|(applies, note)| applies.then_some(note)).collect();
        let notes =
            if notes.is_empty() { String::new() } else { format!(" ({})", notes.join(", ")) };
        format!("{} {}{notes}", self.name(unit), self.values(unit))
    }

    /// Melee and movement, as the counter now shows them.
    pub fn values(&self, unit: UnitId) -> String {
        format!(
            "{}-{}",
            self.strength(unit),
            self.kind(unit).movement[usize::from(!self.is_fresh(unit))]
        )
    }
}
