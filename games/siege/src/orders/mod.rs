//! Typed orders: reading them, and turning them into acts with every path and unit written out.

mod choices;
mod combat;
mod instead;
mod marching;
mod names;
mod objectives;
mod placing;
mod pointing;
mod wording;

use pbem_ruleset::data::within;
use pbem_ruleset::pointing::{Aim, Handling, Pointer, Selection};
use pbem_ruleset::words::Words;
use pbem_ruleset::{
    Chance, Choice, Hint, OrderError, Outlook, Planned, Refusal, SeatId, Secrets, Story, advice,
};
use serde_json::json;

pub use self::marching::March;

use crate::rules::act::Act;
use crate::scenario::{Edge, Side};
use crate::state::{Need, Siege, Task};

const ORDERS: &str = "the orders are: deploy, place, lift, assign, hold, mine, artillery, fire, \
    arrive, move, swap, face, ladder, unladder, testudo, disband, leave, melee, lose, stand, yield, \
    advance, press, halt, standing, done";

const MOVES: [&str; 9] =
    ["arrive", "move", "swap", "face", "ladder", "unladder", "testudo", "disband", "leave"];

/// In bytes: room to move each unit of the largest army, by name.
const LONGEST_ORDER: usize = 40_000;

fn planned(act: &Act) -> Planned {
    Planned::Act(json!(act))
}

impl Siege {
    pub fn plan_order(&self, order: &str, secrets: &Secrets) -> Result<Vec<Planned>, OrderError> {
        within("the length of the order", order.len(), 0..=LONGEST_ORDER)?;
        let mut words = Words::new(order, ORDERS);
        let verb = words.peek().unwrap_or_default().to_owned();
        if self.is_for_later_phase(&verb) {
            return self.plan_after_done(order, secrets);
        }
        let events = match (verb.as_str(), self.task()) {
            ("artillery", Some(Task::SealArtillery)) => {
                vec![Planned::Seal(self.plan_artillery(&mut words)?)]
            }
            ("hold", Some(Task::Deploy(_))) => {
                let (formation, arrival) = self.plan_hold(&mut words)?;
                vec![planned(&Act::Hold { formation }), Planned::Seal(arrival)]
            }
            _ => vec![planned(&self.plan_act(&verb, &mut words, secrets)?)],
        };
        words.end()?;
        Ok(events)
    }

    /// An order for the next phase ends this one, unless that would waste reserves.
    fn is_for_later_phase(&self, verb: &str) -> bool {
        let after_fire = MOVES.contains(&verb) || verb == "melee";
        match self.task() {
            Some(Task::Muster) => (after_fire || verb == "fire") && !self.can_muster(),
            Some(Task::DeclareFire(side)) => after_fire && *side == self.state.side,
            Some(Task::Move) => verb == "melee",
            _ => false,
        }
    }

    fn plan_after_done(&self, order: &str, secrets: &Secrets) -> Result<Vec<Planned>, OrderError> {
        self.check_none_due(secrets)?;
        let mut later = self.clone();
        later.play(&Act::Done {}, &mut Story::untold())?;
        if later.state.need != self.state.need || later.state.side != self.state.side {
            let refusal = match self.task() {
                Some(Task::Move) => {
                    Refusal::rule("Melee", "none of your units can attack from where it stands")
                }
                _ => Refusal::rule("Sequence of play", "there are dice to be rolled before that")
                    .hint("send now, and give that order when the dice come back"),
            };
            return Err(refusal.into());
        }
        Ok([vec![planned(&Act::Done {})], later.plan_order(order, secrets)?].concat())
    }

    /// A player's own engine must never let him miss a sealed arrival, which would be a foul.
    fn check_none_due(&self, secrets: &Secrets) -> Result<(), Refusal> {
        match self.arrivals_due(secrets).first() {
            Some(order) => Err(Refusal::rule("Arrival", "a legion is due in this turn")
                .hint(format!("call it in first: {order}"))),
            None => Ok(()),
        }
    }

    pub fn arrivals_due(&self, secrets: &Secrets) -> Vec<String> {
        let moving = matches!(self.task(), Some(Task::Move)) && self.state.side == Side::Romans;
        let due = self.legions_due(secrets).into_iter().filter(|_| moving);
        due.map(|at| format!("arrive {}", self.formations()[at].name)).collect()
    }

    fn plan_act(
        &self,
        verb: &str,
        words: &mut Words,
        secrets: &Secrets,
    ) -> Result<Act, OrderError> {
        if !ORDERS.split([':', ',']).any(|known| known.trim() == verb) {
            return Err(words.unexpected("an order"));
        }
        words.take(verb);
        let (Need::Orders(side), Some(task)) = (self.state.need, self.task()) else {
            return Err(self.out_of_sequence().into());
        };
        Ok(match (verb, task) {
            ("done", _) => self.check_none_due(secrets).map(|()| Act::Done {})?,
            ("standing", _) => {
                words.form("standing fire|losses|retreats|advance|press|artillery|pace SETTING");
                Act::Standing {
                    kind: words.word("a kind of decision")?,
                    setting: words.word("a setting")?,
                }
            }
            ("deploy", Task::Deploy(_)) => self.plan_deploy(side, words)?,
            ("place", Task::Deploy(_) | Task::Muster) => self.plan_place(side, words)?,
            ("lift", Task::Deploy(_)) => {
                words.form("lift UNITS");
                Act::Lift { units: self.names(&self.select(side, words)?.units) }
            }
            ("assign", Task::Deploy(_)) => {
                words.form("assign FACTION ZONE");
                Act::Assign { faction: words.word("a faction")?, zone: words.word("a zone")? }
            }
            ("mine", Task::Deploy(_)) => {
                words.form("mine HEX");
                Act::Mine { hex: self.read_hex(words)? }
            }
            ("fire", Task::DeclareFire(_)) => {
                Act::Fire { volleys: self.plan_strikes(side, words, true)? }
            }
            ("melee", Task::DeclareMelee) => {
                Act::Melee { attacks: self.plan_strikes(side, words, false)? }
            }
            ("arrive", Task::Move) => self.plan_arrive(side, words, secrets)?,
            (_, Task::Move) if MOVES.contains(&verb) => self.plan_moves(side, verb, words)?,
            (_, task) if task.is_question() => self.plan_answer(side, verb, words)?,
            _ => return Err(self.out_of_sequence().into()),
        })
    }

    fn plan_arrive(
        &self,
        side: Side,
        words: &mut Words,
        secrets: &Secrets,
    ) -> Result<Act, OrderError> {
        words.form("arrive FORMATION [north|east|south|west]");
        let formation = words.word("a formation")?;
        let at = self.own_formation(side, &formation)?;
        if !self.state.sealed_arrivals.contains_key(&at) {
            return Ok(Act::Arrive { formation, edge: Some(read_edge(words)?) });
        }
        if !self.legions_due(secrets).contains(&at) {
            return Err(Refusal::rule("Arrival", "that legion is not due in this turn").into());
        }
        Ok(Act::Arrive { formation, edge: None })
    }
}

fn read_edge(words: &mut Words) -> Result<Edge, OrderError> {
    let edge = Edge::ALL.into_iter().find(|edge| words.take(edge.word()));
    edge.ok_or_else(|| words.unexpected("north, east, south or west"))
}

impl pbem_ruleset::Orders for Siege {
    fn prompt(&self) -> String {
        self.prompt_text()
    }

    fn plan(
        &self,
        order: &str,
        Outlook { secrets, .. }: &Outlook,
        _: &mut Chance,
    ) -> Result<Vec<Planned>, OrderError> {
        self.plan_order(order, secrets).map_err(|error| self.advise_typist(error, order, secrets))
    }

    fn choices(&self, about: Option<&str>, outlook: &Outlook) -> Result<Vec<Choice>, OrderError> {
        match about {
            Some(about) => self.choices_about(&about.trim().to_lowercase()),
            None => Ok(self.overview(&outlook.secrets)),
        }
    }

    fn handle(&self, selection: &Selection, outlook: &Outlook) -> Result<Handling, OrderError> {
        self.in_hand(selection, &outlook.secrets)
    }

    fn point(&self, selection: &Selection, at: &Pointer, _: &Outlook) -> Result<Aim, OrderError> {
        self.aim_at(selection, at)
    }

    fn closing_orders(
        &self,
        secrets: &Secrets,
        chance: &mut Chance,
    ) -> Result<Vec<String>, Refusal> {
        let mut orders = Vec::new();
        match self.task() {
            Some(Task::SealArtillery) => return Ok(vec![self.artillery_order(chance)]),
            Some(&Task::Deploy(side)) => {
                if self.check_deployed(side).is_err() {
                    return Ok(vec!["deploy".to_owned()]);
                }
                if side == Side::Romans && self.state.mine.is_none() {
                    orders.extend(self.likely_mines().first().map(|hex| format!("mine {hex}")));
                }
            }
            Some(Task::Muster) if self.can_muster() => {
                return Ok(vec!["place all".to_owned()]);
            }
            Some(Task::Move) => {
                if let Some(order) = self.arrivals_due(secrets).pop() {
                    return Ok(vec![order]);
                }
                // Earlier phases can close without dice, so he may not know that this one has come.
                if self.state.moving.is_empty() {
                    return Err(Refusal::new(
                        "you have moved nothing in your Movement Phase: move, or end it to stand fast",
                    )
                    .hint(advice!(Hint::ListMoves, " lists your orders.")));
                }
            }
            _ => {}
        }
        orders.push("done".to_owned());
        Ok(orders)
    }

    fn standing_orders(&self, seat: SeatId) -> Vec<Choice> {
        let side = self.seats.iter().position(|&it| it == seat);
        side.map_or(Vec::new(), |side| {
            self.state.standing[side].choices(true, &self.scenario.revision)
        })
    }
}
