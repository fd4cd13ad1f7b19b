//! The game in words.

use pbem_ruleset::Secrets;
use pbem_ruleset::prose::{count, list};

use crate::rules::morale::in_wholes;
use crate::scenario::{CommandId, Id, Role};
use crate::state::{Battle, Phase, Place};

impl Battle {
    /// "active", "demoralised" and the like.
    pub fn condition(&self, command: CommandId) -> &'static str {
        let state = self.command(command);
        let hidden = self.elements_of(command).any(|id| self.place(id) == Place::Hidden);
        match self.listed(command).role {
            _ if state.broken => "demoralised",
            _ if state.wavering => "hanging back",
            Role::Tribe if !state.active => "beyond the river",
            Role::Tribe if hidden => "hidden",
            Role::Tribe => "in sight",
            Role::Magister if !state.active && self.state.alerted => "alerted",
            _ if state.active => "active",
            _ => "inactive",
        }
    }

    pub(super) fn command_lines(&self, command: CommandId, secrets: &Secrets) -> Vec<String> {
        let (listed, state, strength) =
            (self.listed(command), self.command(command), self.strength(command));
        let mut notes = vec![self.condition(command).to_owned()];
        if self.state.phase == Phase::Bound(listed.side) && state.active {
            notes.push(count(self.pips(command), "PIP"));
        }
        let others = self.body(command).into_iter().filter(|&it| it != command);
        let others = Vec::from_iter(others.map(|it| &self.listed(it).name));
        let together = (!others.is_empty()).then(|| format!("with {}, ", list(others)));
        notes.push(format!(
            "{}lost {} of {}, breaks at {}",
            together.unwrap_or_default(),
            in_wholes(strength.lost),
            in_wholes(strength.size),
            in_wholes(strength.breaks_at)
        ));
        let senior = &self.listed(listed.senior).name;
        notes.extend(
            state.loan.map(|_| format!("on loan from {}", self.scenario.player(listed.seat))),
        );
        notes.extend(self.is_disgraced(command).then(|| "disgraced".to_owned()));
        notes.extend(state.united.then(|| format!("under the general of {senior}")));
        notes.extend(
            state
                .messenger
                .due
                .map(|it| format!("a messenger reaches {} next bound", self.listed(it).name)),
        );
        notes.extend(state.messenger.killed.then(|| "its messenger is dead".to_owned()));
        notes.extend(state.messenger.astray.then(|| "its messenger is lost".to_owned()));
        let mut lines = vec![format!(
            "{} ({}, {}): {}.",
            listed.name,
            listed.letter,
            self.scenario.player(self.seat_of(command)),
            notes.join("; ")
        )];
        for counter in
            self.counters_of(command).filter(|&it| self.state.counters[it].real.is_none())
        {
            let secret = secrets.get(&self.counter_label(counter));
            let truth = secret
                .map_or("", |secret| if secret.value == true { " (real)" } else { " (dummy)" });
            let verb = if state.active { "at the spot" } else { "will enter at the spot" };
            lines.push(format!(
                "  Counter {}{truth} {verb} {}",
                self.counter_name(counter),
                self.state.counters[counter].at
            ));
        }
        let ids: Vec<Id> = listed.elements.clone().collect();
        for troops in ids.chunk_by(|&a, &b| {
            self.scenario.roll[a].about == self.scenario.roll[b].about
                && self.kind(a).name == self.kind(b).name
        }) {
            lines.push(format!(
                "  {} {}, {}: {}",
                self.scenario.names(troops),
                self.kind(troops[0]).name,
                self.scenario.roll[troops[0]].about,
                self.whereabouts(troops)
            ));
        }
        lines
    }

    /// "3 around 600,450, 2 lost".
    fn whereabouts(&self, ids: &[Id]) -> String {
        let mut parts = Vec::new();
        let mut note = |number: usize, place: String| match number {
            0 => {}
            _ if number == ids.len() => parts.push(place),
            _ => parts.push(format!("{number} {place}")),
        };
        let centres: Vec<_> =
            ids.iter().filter_map(|&id| self.base(id)).map(|base| base.pose.at).collect();
        let number = centres.len().max(1) as i64;
        let middle = crate::scenario::geometry::Point(
            centres.iter().map(|at| at.0).sum::<i64>() / number,
            centres.iter().map(|at| at.1).sum::<i64>() / number,
        );
        note(centres.len(), format!("{} {middle}", if number == 1 { "at" } else { "around" }));
        let at = |place| ids.iter().filter(|&&id| self.place(id) == place).count();
        for works in self.all_works() {
            note(at(Place::Inside(works)), format!("in {}", self.scenario.map.works[works].name));
        }
        for (place, words) in [
            (Place::Hidden, "unseen"),
            (Place::Following, "following on"),
            (Place::Exited, "gone into the Empire"),
            (Place::Lost, "lost"),
        ] {
            note(at(place), words.to_owned());
        }
        parts.join(", ")
    }
}
