//! The guided opening, for the Romans. Each step is read from the position, so it keeps up with
//! whatever the player does.

use pbem_ruleset::Choice;
use pbem_ruleset::pointing::{Guide, Handling};
use pbem_ruleset::prose::{count, list};

use crate::scenario::hex::Hex;
use crate::scenario::{Class, Side, Test, UnitId};
use crate::state::{Siege, Task};

const LAST_TURN: u8 = 4;
const READING: &str = "Only the defender suffers. Each D disrupts one of his units, each E eliminates one, and a B drives them back.";
const STRIKING: &str = "Now press a blue enemy in a red outline. With a finger, one press shows the odds, and a second declares the attack.";
const MOVING: &str = "Now press a hex that is outlined in green: beside an enemy to fight him, or toward a citadel to guard it. With a finger, press it twice.";

impl Siege {
    pub(super) fn guide(&self, handling: &Handling) -> Option<Guide> {
        if !self.scenario.file.special.guided
            || self.awaited() != Side::Romans
            || self.state.turn > LAST_TURN
            || !(handling.units.is_empty() || handling.is_live)
        {
            return None;
        }
        let step = match (self.task()?, handling.is_live) {
            (Task::Deploy(_), _) => Guide::say(
                "Begin",
                "Press Send, and your red units are set up for you. The Judeans, in blue, then have all of turn 1. Press any word with dots under it for its meaning.",
            ),
            _ if self.state.turn == LAST_TURN => Guide::say(
                "Play on",
                format!(
                    "Every turn goes the same way: fire, move, melee. {} Help has the rules.",
                    self.how_to_go_on()
                ),
            ),
            (Task::DeclareFire(_), true) => Guide::say("Fire", STRIKING),
            (Task::DeclareFire(_), false) => self.step_to_fire(),
            (Task::Move, true) => Guide::say("Move", MOVING),
            (Task::Move, false) => self.step_to_move(),
            (Task::DeclareMelee, true) => Guide::say("Fight", STRIKING),
            (Task::DeclareMelee, false) => self.step_to_attack(),
            _ => return None,
        };
        Some(Guide { aim: self.aim_in_words(), reading: READING, ..step })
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

    fn how_to_go_on(&self) -> String {
        let button = self.onward().map_or("Send".to_owned(), |it| format!("\"{}\"", it.about));
        format!("When you have done, press {button}.")
    }

    fn step_to_fire(&self) -> Guide {
        let go_on = self.how_to_go_on();
        match self.allot_fire(Side::Romans).into_iter().next() {
            Some((_, units)) if self.state.volleys.is_empty() => {
                self.step_to_pick_up("Fire", units, "can shoot at the enemy")
            }
            Some(_) => Guide {
                choice: Some(Choice::new("fire all", "Fire with the rest")),
                ..Guide::say("Fire", format!("More of your units have a shot. {go_on}"))
            },
            None => Guide::say("Go on", format!("All who can shoot are shooting. {go_on}")),
        }
    }

    fn step_to_attack(&self) -> Guide {
        let go_on = self.how_to_go_on();
        match self.allot_melee(Side::Romans).into_iter().next() {
            Some((_, units)) if self.state.attacks.is_empty() => {
                self.step_to_pick_up("Fight", units, "can attack the next hex")
            }
            Some(_) => Guide {
                choice: Some(Choice::new("melee all", "Attack with the rest")),
                ..Guide::say(
                    "Fight",
                    format!("More can attack, and an attacker suffers nothing. {go_on}"),
                )
            },
            None => Guide::say("Go on", format!("{go_on} The Judeans then have their turn.")),
        }
    }

    fn step_to_pick_up(&self, name: &'static str, units: Vec<UnitId>, deed: &str) -> Guide {
        let place = self.hex_of(units[0]).map_or(String::new(), |hex| self.at_place(hex));
        let text = format!("You have {} {place}, who {deed}. Pick them up.", self.troops(&units));
        Guide { units: self.names(&units), ..Guide::say(name, text) }
    }

    /// The stack nearest to the enemy, of those that guard nothing that counts. It has an empty hex
    /// to go to, since a press on a friend would only pick him up.
    fn step_to_move(&self) -> Guide {
        let ranges = self.map().ranges_from(self.occupied_hexes(Side::Judeans));
        let citadels: Vec<Hex> = self
            .areas_held_by(Test::Denial)
            .flat_map(|area| self.map().areas[area].hexes.clone())
            .collect();
        let free = self
            .ready()
            .into_iter()
            .filter(|&unit| self.is_fresh(unit) && self.class(unit).is_combat());
        let mut free = Vec::from_iter(free.filter_map(|unit| Some((unit, self.hex_of(unit)?))));
        free.sort_by_key(|&(unit, hex)| {
            (citadels.contains(&hex), self.class(unit) != Class::Heavy, ranges[hex])
        });
        let has_room = |unit| {
            self.destinations(unit).iter().any(|(spot, _)| self.stack(spot.hex).next().is_none())
        };
        let mut unmoved = free.into_iter().filter(|_| self.state.moving.is_empty());
        match unmoved.find(|&(unit, _)| has_room(unit)) {
            Some((_, hex)) => {
                let stack = self.stack(hex).filter(|&it| self.check_free(it).is_ok());
                self.step_to_pick_up("Move", stack.collect(), "can move")
            }
            None => Guide::say(
                "Go on",
                format!("Any stack that is ringed in green may move. {}", self.how_to_go_on()),
            ),
        }
    }
}
