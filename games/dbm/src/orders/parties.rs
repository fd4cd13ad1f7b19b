//! Troops as a player thinks of them: who moves together, what he calls them and whom they can
//! reach. Typed orders, lists of choices and the bot ask these questions; replay never does.

use std::collections::BTreeSet;

use pbem_ruleset::Story;
use pbem_ruleset::prose::grouped;

use crate::rules::combat::Contest;
use crate::scenario::geometry::{HALF, Point, Pose, WIDTH};
use crate::scenario::{CommandId, Compass, Going, Id, Side, WorksId};
use crate::state::{Battle, Phase, Place};

impl Battle {
    /// Those who have moved stay out of a group, and so do those fighting, unless `id` is too.
    pub fn goes_with(&self, id: Id, other: Id) -> bool {
        self.is_fresh(other) && (!self.is_engaged(other) || self.is_engaged(id))
    }

    /// All who can move with an element, counting those who have yet to follow it out of a gate.
    pub fn party(&self, id: Id) -> Vec<Id> {
        let command = self.listed(self.command_of(id));
        let inside = |works: WorksId| {
            let mut inside = self.index.inside(command.side, works).to_vec();
            inside.retain(|&other| command.elements.contains(&other) && self.is_fresh(other));
            inside.sort_by_cached_key(|&other| self.is_general(other));
            inside
        };
        if let Place::Inside(works) = self.place(id) {
            let outside = command
                .elements
                .clone()
                .filter(|&it| self.is_fresh(it) && self.gate_behind(it, works).is_some());
            let column = outside.map(|it| self.party(it)).find(|party| party.contains(&id));
            let party = column.unwrap_or_else(|| inside(works));
            return if party.contains(&id) { party } else { vec![id] };
        }
        let mut party = self.group(id, |other| self.goes_with(id, other));
        let tail = party[party.len() - 1];
        let roman = command.side == Side::Romans && self.leash(id).is_none();
        if let Some(works) =
            self.all_works().find(|&works| roman && self.gate_behind(tail, works).is_some())
            && self.is_column(&party)
        {
            party.extend(inside(works));
        }
        party
    }

    /// A command's groups that are free to move, the largest first.
    pub fn parties(&self, command: CommandId) -> Vec<Vec<Id>> {
        let mut taken = vec![false; self.scenario.roll.len()];
        let mut parties = Vec::new();
        for id in self.elements_of(command) {
            if !taken[id] && self.is_fresh(id) && !self.is_engaged(id) {
                let party = self.party(id);
                party.iter().for_each(|&member| taken[member] = true);
                parties.push(party);
            }
        }
        parties.sort_by_cached_key(|party| std::cmp::Reverse(party.len()));
        parties
    }

    /// Whether those in the open follow one another in the order given.
    pub fn is_column(&self, ids: &[Id]) -> bool {
        let bases: Vec<_> = ids.iter().filter_map(|&id| self.base(id)).collect();
        bases.windows(2).all(|pair| self.follows(pair[1], pair[0]))
    }

    /// The head of a column, which is at the gate if nobody is out yet.
    pub fn head(&self, ids: &[Id], gate: Option<Compass>) -> Pose {
        match self.place(ids[0]) {
            Place::Inside(works) => {
                self.scenario.map.works[works].gate(gate.unwrap_or(Compass::North))
            }
            Place::Field(pose) => pose,
            _ => Pose::new(Point(0, 0), 0),
        }
    }

    /// The middle of a formation's front, and half its width.
    pub fn frontage(&self, ids: &[Id]) -> (Pose, i64) {
        let frame = self.head(ids, None);
        if self.is_column(ids) {
            return (frame, HALF);
        }
        let fronts =
            ids.iter().filter_map(|&id| self.base(id)).map(|base| frame.local(base.pose.at));
        let (left, right, front) =
            fronts.fold((0, 0, 0), |(l, r, f), (x, y)| (x.min(l), x.max(r), y.max(f)));
        (frame.shifted((left + right) / 2, front), (right - left) / 2 + HALF)
    }

    /// How an order names these troops.
    pub fn address(&self, party: &[Id]) -> String {
        match party {
            [id] => self.name(*id).to_owned(),
            _ => format!("group {}", self.name(party[0])),
        }
    }

    /// "3 Wb(S), 1 Cv(O)".
    pub fn make_up(&self, ids: &[Id]) -> String {
        let kinds = grouped(ids.iter().map(|&id| (&self.kind(id).name, id))).into_iter();
        kinds.map(|(name, ids)| format!("{} {name}", ids.len())).collect::<Vec<_>>().join(", ")
    }

    /// Whether a command has any PIP to spend, counting its commander's free order.
    pub fn can_order(&self, command: CommandId) -> bool {
        let leads = self.listed(command).role.has_commander() && !self.command(command).led;
        self.pips(command) > 0 || leads || self.state.phase == Phase::SetUp(Side::Romans)
    }

    /// The enemies and walls that some of these troops might reach in one move, nearest first.
    pub fn within_reach(&self, party: &[Id]) -> Vec<String> {
        let mut found: Vec<(i64, &str)> = Vec::new();
        for (id, base) in party.iter().filter_map(|&id| Some((id, self.base(id)?))) {
            let reach = self.allowance(id, Going::Good) + WIDTH / 2;
            let enemies = self.index.near(self.side(id).enemy(), base.centre, reach);
            found.extend(
                enemies.map(|(enemy, theirs)| (theirs.distance_to(base.centre), self.name(enemy))),
            );
            let walls = self.all_works().filter(|&works| self.may_storm(id, works));
            let walls = walls.map(|works| {
                (
                    self.walls(works).distance_to(base.centre),
                    self.scenario.map.works[works].key.as_str(),
                )
            });
            found.extend(walls.filter(|wall| wall.0 <= reach));
        }
        found.sort_unstable();
        let mut seen = BTreeSet::new();
        found.into_iter().filter(|it| seen.insert(it.1)).map(|(_, name)| name.to_owned()).collect()
    }

    /// The combats that these troops would be in, once the enemy had turned to face.
    pub fn combats_of(&mut self, party: &[Id]) -> Vec<Contest> {
        let met: Vec<Id> =
            party.iter().filter_map(|&id| self.target(id)).map(|(enemy, _)| enemy).collect();
        if met.is_empty() && !party.iter().any(|&id| self.is_fighting(id)) {
            return Vec::new();
        }
        self.turn_to_face(&mut Story::untold());
        self.prospects(|id| party.contains(&id) || met.contains(&id))
    }
}
