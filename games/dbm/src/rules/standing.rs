//! Giving standing orders, and which command has which.

use pbem_ruleset::prose::list;
use pbem_ruleset::{Choice, Hint, Refusal, Story, advice};
use serde::{Deserialize, Serialize};

use super::seats::{ALARM, REST};
use crate::scenario::{Class, CommandId, Id, Role, Side, require_switch};
use crate::state::{Battle, CombatOrder, Mails, Quarry};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum StandingOrder {
    Messengers(bool),
    Decimate(bool),
    Expendable(String),
    Summon(Vec<String>),
    Wake(bool),
    ChargeMounted(bool),
    Combats(CombatOrder),
    Aim(Quarry),
    Mails(Mails),
}

impl Battle {
    pub fn set_standing(
        &mut self,
        command: CommandId,
        order: &StandingOrder,
        story: &mut Story,
    ) -> Result<(), Refusal> {
        let name = &self.listed(command).name;
        let kind = std::mem::discriminant(order);
        if !self.standing_of(command).iter().any(|had| std::mem::discriminant(had) == kind) {
            return Err(Refusal::rule("Standing orders", format!("that one is not for {name}"))
                .hint(advice!(
                    Hint::ListStandingOrders,
                    " lists the standing orders that each command has"
                )));
        }
        let mut standing = self.command(command).standing.clone();
        match order {
            StandingOrder::Messengers(on) => standing.no_messengers = !on,
            StandingOrder::Decimate(on) => standing.no_decimation = !on,
            StandingOrder::Expendable(element) => {
                let id = self.id(element)?;
                if self.command_of(id) != command || !self.is_expendable(id) {
                    let reason = format!(
                        "it must be an element of {name}, in play, and no general or baggage"
                    );
                    return Err(Refusal::rule("Standing orders", reason));
                }
                standing.expendable = Some(id);
            }
            StandingOrder::Summon(keys) => standing.summon = self.summoned(keys)?,
            StandingOrder::Wake(on) => standing.sleeps_on = !on,
            StandingOrder::ChargeMounted(on) => standing.shuns_mounted = !on,
            StandingOrder::Combats(order) => {
                let is_old = *order != CombatOrder::Ask;
                require_switch(is_old || self.scenario.revision.combats_may_be_picked)?;
                standing.combats = *order;
            }
            StandingOrder::Aim(aim) => standing.aim = *aim,
            StandingOrder::Mails(mails) => standing.mails = *mails,
        }
        self.state.commands[command].standing = standing;
        story
            .tell(|| format!("Standing order for {}.", self.standing_choice(command, order).about));
        Ok(())
    }

    fn summoned(&self, keys: &[String]) -> Result<Vec<CommandId>, Refusal> {
        let mut commands = Vec::new();
        for key in keys {
            let command = self.named(key)?;
            if !matches!(self.listed(command).role, Role::Cohort | Role::Garrison)
                || commands.contains(&command)
            {
                return Err(Refusal::rule(
                    "Messengers",
                    "the Magister sends for cohorts and garrisons, each once",
                ));
            }
            commands.push(command);
        }
        Ok(commands)
    }

    pub fn is_expendable(&self, id: Id) -> bool {
        self.is_in_play(id)
            && self.listed(self.command_of(id)).general != Some(id)
            && self.class(id) != Class::Baggage
    }

    /// The named element while it lasts, and then the last of those that count least.
    pub fn expendable(&self, command: CommandId) -> Option<Id> {
        let named = self.command(command).standing.expendable.filter(|&id| self.is_expendable(id));
        let rest = self.elements_of(command).rev().filter(|&id| self.is_expendable(id));
        named.or_else(|| {
            rest.min_by_key(|&id| {
                (self.class(id) == Class::Artillery, self.scenario.roll[id].halves)
            })
        })
    }

    /// The standing orders that mean something to a command, as they now stand.
    pub fn standing_of(&self, command: CommandId) -> Vec<StandingOrder> {
        let (listed, standing) = (self.listed(command), &self.command(command).standing);
        let sends = matches!(listed.role, Role::Garrison | Role::Magister);
        let mut orders = Vec::new();
        if sends {
            orders.push(StandingOrder::Messengers(!standing.no_messengers));
            orders.push(StandingOrder::Decimate(!standing.no_decimation));
        }
        if sends || listed.role == Role::Tribe {
            let element = self.expendable(command).map(|id| self.name(id).to_owned());
            orders.extend(element.map(StandingOrder::Expendable));
        }
        if listed.role == Role::Magister {
            let keys = standing.summon.iter().map(|&it| self.listed(it).key.clone());
            orders.push(StandingOrder::Summon(keys.collect()));
            orders.push(StandingOrder::Wake(!standing.sleeps_on));
        }
        if listed.side == Side::Barbarians {
            orders.push(StandingOrder::ChargeMounted(!standing.shuns_mounted));
        }
        if command == self.scenario.leader(listed.side) {
            orders.push(StandingOrder::Combats(standing.combats));
        }
        if listed.elements.clone().any(|id| self.class(id) == Class::Artillery) {
            orders.push(StandingOrder::Aim(standing.aim));
        }
        if self.scenario.revision.idle_seats_are_skipped
            && listed.senior == command
            && self.team_mates(command).next().is_some()
        {
            orders.push(StandingOrder::Mails(standing.mails));
        }
        orders
    }

    /// A standing order as it is typed, and what it means.
    pub fn standing_choice(&self, command: CommandId, order: &StandingOrder) -> Choice {
        let listed = self.listed(command);
        let switch = |word: &str, on: bool, yes: &str, no: &str| {
            (
                format!("{word} {}", if on { "on" } else { "off" }),
                if on { yes } else { no }.to_owned(),
            )
        };
        let pick = |word: &str, about: &str| (word.to_owned(), about.to_owned());
        let called = |name: &str| match self.scenario.element(name) {
            Some(id) => format!("the {} ({name})", self.scenario.roll[id].about),
            None => name.to_owned(),
        };
        let titled = |key: &String| self.named(key).map_or("", |it| &self.listed(it).name);
        let (words, about) = match order {
            StandingOrder::Messengers(on) => switch(
                "messengers",
                *on,
                "send messengers for help once the alarm is raised",
                "send no messengers",
            ),
            StandingOrder::Decimate(on) => switch(
                "decimate",
                *on,
                "if the dice kill a messenger, use up an element to send another",
                "if the dice kill a messenger, send no other",
            ),
            StandingOrder::Wake(on) => switch(
                "wake",
                *on,
                "become active as soon as the Magister is alerted",
                "stay inactive until you order it out",
            ),
            StandingOrder::ChargeMounted(on) => switch(
                "charge-mounted",
                *on,
                "warriors on foot charge mounted troops without orders",
                "warriors on foot stop short of mounted troops",
            ),
            StandingOrder::Mails(Mails::Needed) => {
                pick("mails needed", "skip its player when he has nothing to decide")
            }
            StandingOrder::Mails(Mails::Always) => {
                pick("mails always", "give its player a mail in every bound")
            }
            StandingOrder::Mails(Mails::Seldom) => (
                "mails seldom".to_owned(),
                format!(
                    "give its player a mail every {REST} turns, or when it has new losses, new fights, or more enemies within {ALARM} paces"
                ),
            ),
            StandingOrder::Expendable(element) if listed.role == Role::Tribe => {
                (format!("lead {element}"), format!("{} lead over the ice", called(element)))
            }
            StandingOrder::Expendable(element) => (
                format!("forfeit {element}"),
                format!("use up {} for another messenger", called(element)),
            ),
            StandingOrder::Summon(keys) if keys.is_empty() => pick(
                "summon all",
                "send for the cohorts that forts have asked for, then the other cohorts, then the garrisons",
            ),
            StandingOrder::Summon(keys) => (
                format!("summon {}", keys.join(" ")),
                format!("send for {}, in that order", list(keys.iter().map(titled))),
            ),
            StandingOrder::Combats(CombatOrder::Best) => {
                pick("combats best", "in this side's own turns, fight the best odds first")
            }
            StandingOrder::Combats(CombatOrder::West) => {
                pick("combats west", "in this side's own turns, fight from west to east")
            }
            StandingOrder::Combats(CombatOrder::East) => {
                pick("combats east", "in this side's own turns, fight from east to west")
            }
            StandingOrder::Combats(CombatOrder::Ask) => pick(
                "combats ask",
                "in this side's own turns, pick each combat after seeing the last, at two more mails a pick",
            ),
            StandingOrder::Aim(Quarry::Nearest) => {
                pick("aim nearest", "ballistae shoot at the nearest enemy")
            }
            StandingOrder::Aim(Quarry::Weakest) => {
                pick("aim weakest", "ballistae shoot at the enemy that fights worst")
            }
            StandingOrder::Aim(Quarry::General) => {
                pick("aim general", "ballistae shoot at a general if they can")
            }
        };
        Choice::new(format!("standing {} {words}", listed.key), format!("{}: {about}", listed.name))
    }
}
