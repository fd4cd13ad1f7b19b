//! The bodies of `act` events, and who may give them.

use pbem_ruleset::data::read_exact;
use pbem_ruleset::prose::either;
use pbem_ruleset::{Refusal, SeatId, Story};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::movement::Path;
use super::standing::StandingOrder;
use crate::scenario::geometry::{PACE, Point};
use crate::scenario::{CommandId, Id, MOST_ELEMENTS, bound};
use crate::state::{Battle, Phase, Post};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "do", rename_all = "snake_case", deny_unknown_fields)]
pub enum Act {
    Cross { tribe: String, crossing: usize },
    Station { counter: String, x: i64 },
    Hide { tribe: String },
    Counter { counter: String, to: Point },
    Show { tribe: String },
    Deploy { tribe: String, facing: i64, files: Vec<Vec<String>> },
    Allot { dice: Vec<i64> },
    Give { command: String, pips: i64 },
    Wake {},
    Move { elements: Vec<String>, path: Path },
    Halt { elements: Vec<String> },
    Dismount { elements: Vec<String> },
    Man { elements: Vec<String>, post: Option<Post> },
    Fight { elements: Vec<String> },
    Standing { command: String, order: StandingOrder },
    Lend { command: String, to: String, turns: Option<u32> },
    Done {},
}

impl Act {
    pub fn read(body: &Value) -> Result<Self, Refusal> {
        bound("the order", body, 20_000 * PACE, MOST_ELEMENTS)?;
        read_exact("the order", body)
    }
}

impl Battle {
    pub fn perform(&mut self, act: &Act, story: &mut Story) -> Result<(), Refusal> {
        if !matches!(act, Act::Deploy { .. } | Act::Standing { .. }) {
            self.require_formed()?;
        }
        if !matches!(act, Act::Fight { .. } | Act::Standing { .. } | Act::Done {}) {
            self.require_moving()?;
        }
        match act {
            Act::Show { tribe } => self.show(self.own(self.named(tribe)?)?, story),
            Act::Man { elements, post } => self.man(&self.ids(elements)?, *post, story),
            Act::Fight { elements } => self.pick_combats(&self.ids(elements)?, story),
            Act::Cross { tribe, crossing } => self.cross(self.named(tribe)?, *crossing, story),
            Act::Station { counter, x } => self.station(self.own_counter(counter)?, *x, story),
            Act::Hide { tribe } => self.hide(self.own(self.named(tribe)?)?),
            Act::Counter { counter, to } => {
                self.move_counter(self.own_counter(counter)?, *to, story)
            }
            Act::Deploy { tribe, facing, files } => {
                let files: Result<Vec<_>, _> = files.iter().map(|file| self.ids(file)).collect();
                self.deploy(self.own(self.named(tribe)?)?, *facing, &files?, story)
            }
            Act::Allot { dice } => self.allot(dice, story),
            Act::Give { command, pips } => self.give(self.named(command)?, *pips, story),
            Act::Wake {} => self.wake_magister(story),
            Act::Move { elements, path } => self.make_move(&self.ids(elements)?, path, story),
            Act::Halt { elements } => self.halt(&self.ids(elements)?, story),
            Act::Dismount { elements } => self.dismount(&self.ids(elements)?, story),
            Act::Standing { command, order } => {
                self.set_standing(self.own(self.named(command)?)?, order, story)
            }
            Act::Lend { command, to, turns } => {
                self.lend(self.own(self.named(command)?)?, to, *turns, story)
            }
            Act::Done {} => self.finish_orders(story),
        }
    }

    /// The seat that is giving orders.
    pub fn seat(&self) -> SeatId {
        self.state.queue.first().copied().unwrap_or(self.state.asker)
    }

    pub fn own_commands(&self) -> Vec<CommandId> {
        (0..self.scenario.commands.len()).filter(|&it| self.orderer(it) == self.seat()).collect()
    }

    pub fn own(&self, command: CommandId) -> Result<CommandId, Refusal> {
        let (listed, seat) = (self.listed(command), self.orderer(command));
        if seat == self.seat() {
            return Ok(command);
        }
        let reason = format!("only {} gives orders to {}", self.scenario.player(seat), listed.name);
        let own = self.own_commands().into_iter().map(|own| &self.listed(own).key);
        Err(Refusal::rule("Commands", reason).hint(format!("you may order {}", either(own))))
    }

    /// A command by its exact key. An act has one spelling, so that verifiers agree on it.
    pub fn named(&self, key: &str) -> Result<CommandId, Refusal> {
        self.scenario.commands.iter().position(|listed| listed.key == key).ok_or_else(|| {
            let keys = self.scenario.commands.iter().map(|listed| &listed.key);
            Refusal::new(format!("there is no command `{key}`"))
                .hint(format!("choose from {}", either(keys)))
        })
    }

    /// An element by its exact name.
    pub fn id(&self, name: &str) -> Result<Id, Refusal> {
        self.scenario.element(name).filter(|&id| self.name(id) == name).ok_or_else(|| {
            let all: Vec<Id> = (0..self.scenario.roll.len()).collect();
            Refusal::new(format!("there is no element `{name}`"))
                .hint(format!("the elements are {}", self.scenario.names(&all)))
        })
    }

    pub fn ids(&self, names: &[String]) -> Result<Vec<Id>, Refusal> {
        names.iter().map(|name| self.id(name)).collect()
    }

    pub fn require_bound(&self) -> Result<(), Refusal> {
        match self.state.phase {
            Phase::Bound(_) => Ok(()),
            _ => Err(Refusal::rule("Sequence", "that must wait until the first bound")),
        }
    }

    pub fn require_moving(&self) -> Result<(), Refusal> {
        match self.state.melee {
            None => Ok(()),
            Some(_) => {
                Err(Refusal::rule("Sequence", "the moves are over, and the combats have begun")
                    .hint("`fight C7` picks the next, and `fight all` has done with them"))
            }
        }
    }
}
