//! The guided opening, for the Romans. Each step is read from the position, so it keeps up with
//! whatever the player does.

use pbem_ruleset::pointing::Guide;
use pbem_ruleset::prose::{count, list};

use crate::scenario::hex::Hex;
use crate::scenario::{Class, Side, Test, UnitId};
use crate::state::{Siege, Task};

const LAST_TURN: u8 = 4;
const READING: &str = "Only the defender suffers. Each D disrupts one of his units, each E eliminates one, and a B drives them back.";

type Step = (&'static str, String, Vec<UnitId>);

fn say(step: &'static str, text: &str) -> Step {
    (step, text.to_owned(), Vec::new())
}

impl Siege {
    pub(super) fn guide(&self) -> Option<Guide> {
        if !self.scenario.file.special.guided
            || self.awaited() != Side::Romans
            || self.state.turn > LAST_TURN
        {
            return None;
        }
        let (step, text, units) = match self.task()? {
            Task::Deploy(_) => say(
                "Begin",
                "Press Send, and your red units set up in the usual way. The Judeans, in blue, move first. Any word with dots under it can be pressed for its meaning.",
            ),
            _ if self.state.turn == LAST_TURN => say(
                "Play on",
                "That is the whole turn: fire, move, melee. Help has all the rules, and Suggest drafts a turn for you.",
            ),
            Task::DeclareFire(_) => self.step_to_fire(),
            Task::Move => self.step_to_move(),
            Task::DeclareMelee => self.step_to_attack(),
            _ => return None,
        };
        Some(Guide {
            aim: self.aim_in_words(),
            step,
            text,
            units: self.names(&units),
            reading: READING,
        })
    }

    fn aim_in_words(&self) -> String {
        let file = &self.scenario.file;
        let needed = count(file.victory.levels[0].areas, "area");
        let citadels = list(self.areas_held_by(Test::Denial).map(|area| self.area_in_words(area)));
        format!(
            "You lead the Roman garrison of a city in revolt. To win, hold {needed} after turn {}. You start with {citadels}: keep the Judeans out of their gold-ringed hexes.",
            file.sequence.turns
        )
    }

    fn step_to_fire(&self) -> Step {
        match self.allot_fire(Side::Romans).into_iter().next() {
            Some((hex, units)) if self.state.volleys.is_empty() => {
                ("Fire", self.how_to_strike(&units, hex), units)
            }
            Some(_) => say(
                "Send",
                "Declare more fire, or press \"Fire with everything\". Then press Send for the dice.",
            ),
            None => say("Send", "Press Send, for the dice."),
        }
    }

    fn step_to_attack(&self) -> Step {
        match self.allot_melee(Side::Romans).into_iter().next() {
            Some((hex, units)) if self.state.attacks.is_empty() => {
                ("Fight", self.how_to_strike(&units, hex), units)
            }
            _ => say(
                "Send",
                "Declare any more attacks, and press Send. The Judeans then have their turn.",
            ),
        }
    }

    fn how_to_strike(&self, units: &[UnitId], hex: Hex) -> String {
        format!(
            "Pick up {}, and press the enemy {}, in a red outline. A finger's first press shows the odds, and its second declares the attack.",
            self.listed(units),
            self.at_place(hex)
        )
    }

    /// The stack nearest to the enemy, of those that guard nothing that counts.
    fn step_to_move(&self) -> Step {
        if !self.state.moving.is_empty() {
            return say(
                "Go on",
                "Move more if you like. Only those beside an enemy can fight him in melee. Then press the button that ends your movement.",
            );
        }
        let ranges = self.map().ranges_from(self.occupied_hexes(Side::Judeans));
        let citadels: Vec<Hex> = self
            .areas_held_by(Test::Denial)
            .flat_map(|area| self.map().areas[area].hexes.clone())
            .collect();
        let free = self
            .ready()
            .into_iter()
            .filter(|&unit| self.is_fresh(unit) && self.class(unit).is_combat());
        let best =
            free.filter_map(|unit| Some((unit, self.hex_of(unit)?))).min_by_key(|&(unit, hex)| {
                (citadels.contains(&hex), self.class(unit) != Class::Heavy, ranges[hex])
            });
        let Some((unit, hex)) = best else {
            return say("Go on", "Press the button that ends your movement.");
        };
        let text = format!(
            "Pick up {} {}, and press a green hex: beside an enemy to fight him, or toward a citadel to guard it. With a finger, press it twice.",
            self.name(unit),
            self.at_place(hex)
        );
        ("Move", text, self.stack(hex).filter(|&it| self.check_free(it).is_ok()).collect())
    }
}
