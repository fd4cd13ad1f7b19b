//! What ending the turn now would do, found by ending it on a copy.

use pbem_ruleset::Chance;
use pbem_ruleset::prose::{count, list};

use crate::scenario::{Id, Side};
use crate::state::{Battle, CombatOrder, Phase};

impl Battle {
    pub fn on_closing(&self) -> Option<String> {
        let said = match self.state.phase {
            Phase::SealObjective => vec!["The dice will give you a secret objective.".to_owned()],
            Phase::SetUp(Side::Barbarians) => {
                let own = self.own_commands().into_iter();
                let unsealed = own.filter(|&it| self.counter_to_seal(it).is_some());
                let names: Vec<_> = unsealed.map(|it| &self.listed(it).name).collect();
                let by_lot =
                    format!("The real counter of the {} will be drawn by lot.", list(&names));
                Vec::from_iter((!names.is_empty()).then_some(by_lot))
            }
            Phase::Bound(_) if self.state.melee.is_some() => vec![match self.combat_order() {
                CombatOrder::Ask => "The combat with the best odds will be fought next.".to_owned(),
                _ => "All the combats that are left will be fought.".to_owned(),
            }],
            Phase::Bound(_) => self.closing_a_bound()?,
            _ => Vec::new(),
        };
        (!said.is_empty()).then(|| said.join(" "))
    }

    fn closing_a_bound(&self) -> Option<Vec<String>> {
        let (mut said, mut before) = (Vec::new(), self.clone());
        for tribe in self.tribes_to_form() {
            said.push(format!("The {} will be formed up for you.", self.listed(tribe).name));
        }
        for order in self.usual_orders(&mut Chance::new([0; 32])).iter().filter(|it| *it != "done")
        {
            before = before.draft(order).ok()?.battle;
        }
        // Those who move unbidden do so after the side's last seat.
        let mut last = before.clone();
        last.state.queue.truncate(1);
        let after = last.draft("done").ok()?.battle;
        let commands = self.own_commands();
        let own = || commands.iter().flat_map(|&it| self.elements_of(it));
        let strays = |&id: &Id| {
            before.would_stray(id)
                && before.footprint(id).is_some()
                && after.place(id) != before.place(id)
        };
        let (routed, surging): (Vec<Id>, Vec<Id>) =
            own().filter(strays).partition(|&id| self.is_broken(id));
        if !surging.is_empty() {
            let charging = surging.iter().filter(|&&id| after.is_fighting(id)).count();
            let contact = if charging > 0 {
                format!(", {charging} of them into contact")
            } else {
                String::new()
            };
            said.push(format!(
                "{} will advance unbidden{contact}.",
                count(surging.len(), "impetuous element")
            ));
        }
        if !routed.is_empty() {
            said.push(format!("{} will retreat.", count(routed.len(), "demoralised element")));
        }
        let is_idle = |&id: &Id| {
            before.base(id).is_some()
                && before.state.elements[id].moves == 0
                && !strays(&id)
                && !before.is_engaged(id)
        };
        let idle = own().filter(is_idle).count();
        said.extend(
            (idle > 0).then(|| format!("{} in the open will stay put.", count(idle, "base"))),
        );
        let is_waiting = |&it: &usize| {
            let counter = &self.state.counters[it];
            commands.contains(&counter.tribe) && self.is_counter_on_table(it) && counter.moves == 0
        };
        let waiting = self.all_counters().filter(is_waiting).count();
        said.extend((waiting > 0).then(|| format!("{} will not move.", count(waiting, "counter"))));
        let combats = after.prospects(|_| true).len();
        let combats = (combats > 0).then(|| count(combats, "close combat"));
        before.call_next_seat();
        said.extend(match before.state.queue.first().map(|&seat| self.scenario.player(seat)) {
            Some(next) => Some(format!("Then {next} gives his orders, before any dice fall.")),
            None => combats.map(|combats| format!("{combats} will follow.")),
        });
        for &command in &commands {
            let name = &self.listed(command).name;
            let patience = after.patience(command).filter(|&left| {
                after.holds_back(command) && after.needs_warning(command, left.saturating_sub(1))
            });
            let harm = if self.scenario.revision.camp_is_scored { "disgrace" } else { "break" };
            said.extend(patience.map(|left| match left {
                ..=1 => {
                    format!("{name} is holding back from the enemy, and this bound will {harm} it.")
                }
                _ => format!(
                    "{name} is holding back, and {} of that will {harm} it.",
                    count(left - 1, "more bound")
                ),
            }));
        }
        Some(said)
    }
}
