//! The bodies of `act` events, and when each is in order.

use pbem_ruleset::data::within;
use pbem_ruleset::prose::{count, list};
use pbem_ruleset::{Refusal, Story};
use serde::{Deserialize, Serialize};

use super::movement::Move;
use super::wording::capital;
use crate::scenario::hex::{Facing, Hex};
use crate::scenario::{Edge, MOST_UNITS, Side, UnitId, shown};
use crate::state::{Need, Siege, Task};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "do", rename_all = "lowercase", deny_unknown_fields)]
pub enum Act {
    Standing {
        kind: String,
        setting: String,
    },
    Place {
        stacks: Vec<Stack>,
    },
    Lift {
        units: Vec<String>,
    },
    Assign {
        faction: String,
        zone: String,
    },
    Hold {
        formation: String,
    },
    Mine {
        hex: Hex,
    },
    Fire {
        volleys: Vec<Strike>,
    },
    Arrive {
        formation: String,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        edge: Option<Edge>,
    },
    Move {
        moves: Vec<Move>,
    },
    Melee {
        attacks: Vec<Strike>,
    },
    Suffer {
        first: Vec<String>,
        stand: bool,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        to: Option<Hex>,
    },
    Advance {
        paths: Vec<Advance>,
    },
    Press {
        hex: Hex,
    },
    Halt {},
    Done {},
}

/// Units put down together.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Stack {
    pub hex: Hex,
    pub units: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub face: Option<Facing>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub testudo: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub limbered: bool,
}

/// Units that join the fire or the melee against a hex.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Strike {
    pub hex: Hex,
    pub units: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub main: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Advance {
    pub units: Vec<String>,
    pub path: Vec<Hex>,
}

/// No list in an act need be longer than the largest army.
const MOST_PARTS: usize = MOST_UNITS;

/// The vacated hex, and one for each E that a result can have.
const LONGEST_ADVANCE: usize = 7;

impl Siege {
    pub fn unit_named(&self, name: &str) -> Result<UnitId, Refusal> {
        let unit = self.scenario.roster.by_name.get(name).copied();
        unit.ok_or_else(|| Refusal::new(format!("there is no unit named `{}`", shown(name))))
    }

    /// One or more different units of a side.
    pub fn own_units(&self, side: Side, names: &[String]) -> Result<Vec<UnitId>, Refusal> {
        within("the number of units named", names.len(), 1..=MOST_PARTS)?;
        let mut units = Vec::new();
        for name in names {
            let unit = self.unit_named(name)?;
            if self.side_of(unit) != side {
                return Err(Refusal::rule("Sides", format!("{name} is not {}", side.adjective())));
            } else if units.contains(&unit) {
                return Err(Refusal::new(format!("{name} is named twice")));
            }
            units.push(unit);
        }
        Ok(units)
    }

    pub fn own_formation(&self, side: Side, name: &str) -> Result<usize, Refusal> {
        let formation =
            self.formations().iter().position(|it| *it.name == *name && it.side == side);
        formation
            .ok_or_else(|| Refusal::new(format!("the {side} have no formation `{}`", shown(name))))
    }

    pub fn out_of_sequence(&self) -> Refusal {
        Refusal::rule(
            "Sequence of play",
            format!("that order has no place in the {}", self.stage()),
        )
        .hint(self.prompt_text())
    }

    pub fn play(&mut self, act: &Act, story: &mut Story) -> Result<(), Refusal> {
        let (Need::Orders(side), Some(task)) = (self.state.need, self.task().cloned()) else {
            return Err(self.out_of_sequence());
        };
        self.state.last_to_decide = side;
        match (act, &task) {
            (Act::Standing { kind, setting }, _) => {
                let standing = &mut self.state.standing[side as usize];
                let (title, meaning) = standing.set(kind, setting, &self.scenario.revision)?;
                story.tell(|| {
                    format!(
                        "{} standing order for {}: {meaning}.",
                        side.adjective(),
                        title.to_lowercase()
                    )
                });
                Ok(())
            }
            _ if task.is_question() || matches!(act, Act::Done {}) => {
                self.close(side, act, task, story)
            }
            (_, Task::Deploy(_)) => self.play_setup(side, act, story),
            (Act::Place { stacks }, Task::Muster) => self.place_reserves(stacks, story),
            (Act::Fire { volleys }, Task::DeclareFire(_)) => {
                self.declare(side, volleys, true, story)
            }
            (Act::Melee { attacks }, Task::DeclareMelee) => {
                self.declare(side, attacks, false, story)
            }
            (Act::Move { moves }, Task::Move) => self.play_moves(side, moves, story),
            (Act::Arrive { formation, edge }, Task::Move) => {
                self.arrive(self.own_formation(side, formation)?, *edge, story)?;
                self.proceed(None, story);
                Ok(())
            }
            _ => Err(self.out_of_sequence()),
        }
    }

    /// Plays an act that ends the present decision. After `done`, the usual choice is made.
    fn close(
        &mut self,
        side: Side,
        act: &Act,
        task: Task,
        story: &mut Story,
    ) -> Result<(), Refusal> {
        let misplaced = self.out_of_sequence();
        self.state.agenda.pop_front();
        match (act, task) {
            (Act::Done {}, Task::Deploy(_)) => {
                self.end_setup(side)?;
                story.tell(|| format!("The {side} have set up."));
                self.discover_breaches(story);
            }
            (Act::Done {}, Task::DeclareMelee) => {
                let attacks = std::mem::take(&mut self.state.attacks);
                if self.is_veteran(side) && !attacks.is_empty() {
                    self.state.fought.extend(attacks.iter().cloned());
                    self.state.agenda.push_front(Task::DeclareMelee);
                }
                self.next(attacks.into_iter().map(Task::Attack));
            }
            (Act::Done {}, Task::DeclareFire(_)) => {}
            (Act::Done {}, Task::Muster) => {
                let lost = self.levies_to_meet(None);
                self.state.levies.clear();
                if !lost.is_empty() {
                    let lost = self.levies_in_words(&lost);
                    story.tell(|| format!("The Judeans place no more, and lose {lost}."));
                }
            }
            (Act::Done {}, task) => self.perform(task, story),
            (Act::Suffer { first, stand, to }, Task::Suffer(blow)) => {
                let first =
                    if first.is_empty() { Vec::new() } else { self.own_units(side, first)? };
                if let Some(&stranger) = first.iter().find(|unit| !blow.victims.contains(unit)) {
                    return Err(Refusal::rule(
                        "Losses",
                        format!("{} was not attacked", self.name(stranger)),
                    ));
                }
                let open = self.retreat_hexes(&blow, blow.effect.back && !stand);
                if let Some(hex) = to.filter(|hex| !open.contains(hex)) {
                    return Err(Refusal::rule("Retreat", format!("nobody may retreat to {hex}"))
                        .hint(format!("the open hexes are: {}", list(open))));
                }
                self.suffer(blow, &first, *stand, *to, story);
            }
            (Act::Advance { paths }, Task::Advance(opening)) => {
                self.chosen_advance(opening, &self.read_advances(side, paths)?, story)?;
            }
            (Act::Advance { paths }, Task::GainWalls) => {
                self.chosen_steps(&self.read_advances(side, paths)?, story)?;
            }
            (Act::Press { hex }, Task::Press(impetus)) => {
                let attack =
                    self.further_attacks(&impetus).into_iter().find(|it| it.target == *hex);
                let attack = attack.ok_or_else(|| {
                    Refusal::rule(
                        "Continuous combat",
                        format!("the attack cannot go on against {hex}"),
                    )
                })?;
                self.state.agenda.push_front(Task::Attack(attack));
            }
            (Act::Halt {}, Task::Press(_)) => {
                story.tell(|| format!("The {side} press the attack no further."))
            }
            _ => return Err(misplaced),
        }
        self.proceed(None, story);
        Ok(())
    }

    fn read_advances(
        &self,
        side: Side,
        paths: &[Advance],
    ) -> Result<Vec<(UnitId, Vec<Hex>)>, Refusal> {
        let names: Vec<String> = paths.iter().flat_map(|it| it.units.clone()).collect();
        let units = if paths.is_empty() { Vec::new() } else { self.own_units(side, &names)? };
        for Advance { units, path } in paths {
            within("the number of units named", units.len(), 1..=MOST_PARTS)?;
            within("the length of an advance", path.len(), 1..=LONGEST_ADVANCE)?;
        }
        let ways = paths.iter().flat_map(|it| it.units.iter().map(|_| it.path.clone()));
        Ok(units.into_iter().zip(ways).collect())
    }

    fn play_setup(&mut self, side: Side, act: &Act, story: &mut Story) -> Result<(), Refusal> {
        match act {
            Act::Place { stacks } => {
                let placed = self.read_stacks(side, stacks)?;
                self.lift(&placed.concat())?;
                for (stack, units) in stacks.iter().zip(&placed) {
                    units.iter().try_for_each(|&unit| self.set_up(unit, stack.hex, stack.face))?;
                    self.check_stacking(&[stack.hex])?;
                    if stack.testudo {
                        self.start_in_testudo(units, stack.hex)?;
                    }
                    if stack.limbered {
                        self.start_limbered(units)?;
                    }
                }
                story.tell(|| self.placed_line(&format!("The {side} set up"), stacks));
            }
            Act::Lift { units } => {
                self.lift(&self.own_units(side, units)?)?;
                story.tell(|| format!("The {side} take back {}.", count(units.len(), "unit")));
            }
            Act::Assign { faction, zone } => {
                let faction = self.own_formation(side, faction)?;
                self.assign_zone(faction, zone)?;
                story.tell(|| {
                    let zone = &self.scenario.zones[self.state.faction_zones[&faction]];
                    capital(&format!("{} takes {}.", self.formations()[faction].title, zone.title))
                });
            }
            Act::Hold { formation } => {
                let formation = self.own_formation(side, formation)?;
                self.hold_back(formation)?;
                story
                    .tell(|| format!("{} starts off the map.", self.formations()[formation].title));
                self.proceed(None, story);
            }
            Act::Mine { hex } if side == Side::Romans => {
                self.dig_mine(*hex)?;
                story.tell(|| {
                    format!("The Romans drive their mine shaft under {}.", self.whereabouts(*hex))
                });
            }
            _ => return Err(self.out_of_sequence()),
        }
        Ok(())
    }

    fn read_stacks(&self, side: Side, stacks: &[Stack]) -> Result<Vec<Vec<UnitId>>, Refusal> {
        within("the number of stacks", stacks.len(), 1..=MOST_PARTS)?;
        self.own_units(side, &stacks.iter().flat_map(|it| it.units.clone()).collect::<Vec<_>>())?;
        stacks.iter().map(|stack| self.own_units(side, &stack.units)).collect()
    }

    fn place_reserves(&mut self, stacks: &[Stack], story: &mut Story) -> Result<(), Refusal> {
        for (stack, units) in stacks.iter().zip(self.read_stacks(Side::Judeans, stacks)?) {
            if stack.testudo || stack.limbered || stack.face.is_some() {
                return Err(Refusal::rule("Reserves", "they have no facing, testudo or limber"));
            }
            units.into_iter().try_for_each(|unit| self.muster(unit, stack.hex))?;
            self.check_stacking(&[stack.hex])?;
        }
        story.tell(|| self.placed_line("The Judeans raise", stacks));
        Ok(())
    }

    fn declare(
        &mut self,
        side: Side,
        strikes: &[Strike],
        fire: bool,
        story: &mut Story,
    ) -> Result<(), Refusal> {
        within("the number of targets", strikes.len(), 1..=MOST_PARTS)?;
        for strike in strikes {
            let units = self.own_units(side, &strike.units)?;
            let main = strike.main.as_deref().map(|name| self.unit_named(name)).transpose()?;
            match (fire, main) {
                (true, _) => self.declare_fire(side, strike.hex, &units, main)?,
                (false, None) => self.declare_melee(side, strike.hex, &units)?,
                (false, Some(_)) => {
                    return Err(Refusal::rule("Melee", "the defender picks who suffers"));
                }
            }
        }
        story.tell(|| self.declared_line(side, strikes, fire));
        Ok(())
    }
}
