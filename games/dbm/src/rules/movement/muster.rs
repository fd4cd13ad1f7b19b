//! Who may take an order, and with whom.

use pbem_ruleset::Refusal;

use super::shapes::among;
use crate::scenario::{Class, Id, Role};
use crate::state::{Battle, Place};

impl Battle {
    /// Whether an element could still be given a move.
    pub fn is_fresh(&self, id: Id) -> bool {
        !self.state.elements[id].spent
            && self.footprint(id).is_some()
            && self.class(id) != Class::Artillery
    }

    /// Checks that these elements may take an order together, wherever it would send them.
    pub fn check_muster(&self, ids: &[Id]) -> Result<(), Refusal> {
        let Some(&first) = ids.first() else {
            return Err(Refusal::new("the order names no element"));
        };
        let mut seen = vec![false; self.scenario.roll.len()];
        for &id in ids {
            self.check_orderable(id)?;
            if std::mem::replace(&mut seen[id], true) {
                return Err(Refusal::new(format!("the order names {} twice", self.name(id))));
            }
            if !self.are_comrades(first, id) {
                let reason =
                    format!("{} and {} are of different commands", self.name(first), self.name(id));
                return Err(Refusal::rule("Groups", reason).hint("order each command by itself"));
            }
        }
        Ok(())
    }

    fn check_orderable(&self, id: Id) -> Result<(), Refusal> {
        let command = self.own(self.command_of(id))?;
        let (listed, name) = (self.listed(command), self.name(id));
        let refuse = |rule, reason: String, hint: &str| Err(Refusal::rule(rule, reason).hint(hint));
        match self.place(id) {
            Place::Hidden => {
                return refuse(
                    "Hidden movement",
                    format!("{name} is not on the table"),
                    "move its tribe's counters",
                );
            }
            Place::Following => {
                return refuse(
                    "Forming up",
                    format!("{name} has yet to come on"),
                    "it follows on when there is room on the ice",
                );
            }
            Place::Lost | Place::Exited => {
                return Err(Refusal::new(format!("{name} is no longer on the table")));
            }
            Place::Field(_) | Place::Inside(_) => {}
        }
        if !self.command(command).active && listed.role != Role::Garrison {
            return refuse(
                "Activation",
                format!("{} is not active yet", listed.name),
                "it needs a messenger, smoke or the sight of the enemy",
            );
        }
        if self.command(command).wavering {
            return refuse(
                "Unreliable allies",
                format!("the {} hang back", listed.name),
                "they come round on a PIP die of 6, if attacked, or if a Roman command breaks",
            );
        }
        if self.class(id) == Class::Artillery {
            return refuse(
                "Ballistae",
                format!("{name} is fixed in its tower"),
                "it shoots by itself; `standing` sets its aim",
            );
        }
        if self.state.elements[id].spent {
            let gap = self.scenario.file.movement.march_gap;
            return refuse(
                "One move a bound",
                format!("{name} has already moved or halted"),
                &format!("only marches, {gap} paces clear of the enemy, can be repeated"),
            );
        }
        Ok(())
    }

    /// Checks that the elements touch as one group.
    pub fn check_group(&self, ids: &[Id]) -> Result<(), Refusal> {
        let group = self.group(ids[0], among(ids));
        let Some(&stray) = ids.iter().find(|id| group.len() < ids.len() && !group.contains(id))
        else {
            return Ok(());
        };
        let (stray, first) = (self.name(stray), self.name(ids[0]));
        Err(Refusal::rule(
            "Groups",
            format!("{stray} is not in edge and corner contact with the group of {first}"),
        )
        .hint(format!("`group {first}` names all that can move with it")))
    }
}
