//! Whether a traced move is allowed: its length, contact, threats, marches, leashes and sighting.

use pbem_ruleset::Refusal;
use pbem_ruleset::prose::count;

use super::{Manner, Move, Path, Trace};
use crate::rules::contact::Edge;
use crate::scenario::geometry::{Base, HALF, PACE, Point, Pose, SLACK, TOUCH, paces, turn};
use crate::scenario::{Class, Id, Role, Side, WorksId};
use crate::state::{Battle, Place};

impl Battle {
    /// Applies every rule of movement to mustered elements.
    pub fn judge(&self, ids: &[Id], path: &Path) -> Result<Move, Refusal> {
        let trace = self.trace(ids, path)?;
        let ends: Vec<(Id, Base)> = trace
            .ends
            .iter()
            .filter_map(|&(id, place)| match place {
                Place::Field(pose) => Some((id, self.base_at(id, pose))),
                _ => None,
            })
            .collect();
        let side = self.side(ids[0]);
        let stays_clear = |reach: i64| {
            let starts = ids.iter().filter_map(|&id| self.footprint(id));
            !starts
                .chain(ends.iter().map(|(_, end)| end))
                .any(|base| self.is_enemy_within(side, base, reach))
        };
        let is_march = stays_clear(self.scenario.file.movement.march_gap * PACE);
        let (mut contact, mut conforms) = (false, None);
        if !(is_march && self.scenario.file.movement.march_gap >= 100) {
            self.check_breaking_off(ids, trace.manner)?;
            (contact, conforms) = self.check_contact(&ends, path)?;
            if !contact || ids.len() == 1 {
                self.check_threats(ids, &ends, trace.manner)?;
            }
        }
        self.check_length(ids, path, &trace, contact)?;
        self.check_march(ids, &trace, is_march)?;
        self.check_leash(&ends)?;
        self.check_sighting(&ends, path, trace.distance)?;
        let price = self.price_move(ids, path, &trace, contact);
        Ok(Move { trace, price, is_march, conforms })
    }

    fn check_length(
        &self,
        ids: &[Id],
        path: &Path,
        trace: &Trace,
        contact: bool,
    ) -> Result<(), Refusal> {
        let slides = matches!(path, Path::Line { slide, .. } if *slide != 0);
        if !contact && (slides || matches!(path, Path::Square(_))) {
            return Err(Refusal::rule(
                "Groups",
                "a group slides sideways only to line up in contact",
            ));
        }
        let lining_up = if contact && matches!(path, Path::Single(_)) { HALF } else { 0 };
        if trace.distance <= trace.allowance * trace.moves + lining_up + SLACK / 2
            || matches!(path, Path::Form { .. })
        {
            return Ok(());
        }
        Err(self.too_far(ids, trace.distance, trace.allowance))
    }

    pub(super) fn too_far(&self, ids: &[Id], distance: i64, allowance: i64) -> Refusal {
        let (names, distance, allowance) =
            (self.scenario.names(ids), paces(distance), paces(allowance));
        Refusal::rule(
            "Move distance",
            format!("{names} would go {distance} paces, and one move there is {allowance}"),
        )
    }

    fn check_breaking_off(&self, ids: &[Id], manner: Manner) -> Result<(), Refusal> {
        for &id in ids {
            let name = self.name(id);
            if self.is_flanked(id) {
                return Err(Refusal::rule(
                    "Breaking off",
                    format!("{name} has an enemy on its flank or rear, and cannot move"),
                ));
            }
            if manner != Manner::Reverse && self.is_fighting(id) {
                return Err(Refusal::rule(
                    "Breaking off",
                    format!("{name} is in close combat, and may only go straight back"),
                )
                .hint(format!("leave it out, or order `{name} back`")));
            }
        }
        Ok(())
    }

    /// Whether the move starts a combat, and the skirmisher who must turn to meet it.
    fn check_contact(
        &self,
        ends: &[(Id, Base)],
        path: &Path,
    ) -> Result<(bool, Option<(Id, Pose)>), Refusal> {
        let (mut contact, mut askew) = (false, None);
        for &(id, end) in ends {
            let lined_up = self.lined_up(self.side(id), end.pose);
            if lined_up.is_some() || self.stormed_from(id, end.pose).is_some() {
                self.check_may_attack(id, lined_up)?;
                contact = true;
            } else if let Some(enemy) = self.touched(self.side(id), &end) {
                askew = askew.or(Some((id, end, enemy)));
            }
        }
        if contact && matches!(path, Path::Form { .. } | Path::About {}) {
            return Err(Refusal::rule("Contact", "a change of formation cannot end in contact"));
        }
        let Some((id, end, enemy)) = askew.filter(|_| !contact) else { return Ok((contact, None)) };
        let met = self.base_at(enemy, Edge::Front.of(&end));
        let yields = ends.len() > 1
            && matches!(path, Path::Line { .. })
            && self.class(enemy).is_skirmisher()
            && !self.is_engaged(enemy)
            && self.has_room(&met, |other| other == enemy || ends.iter().any(|it| it.0 == other))
            && !ends.iter().any(|(_, base)| base.overlaps(&met));
        if yields {
            self.check_may_attack(id, Some((enemy, Edge::Front)))?;
            return Ok((true, Some((enemy, met.pose))));
        }
        let (name, enemy) = (self.name(id), self.name(enemy));
        Err(Refusal::rule("Contact", format!("{name} would touch {enemy} without lining up"))
            .hint(format!("`charge {enemy}` does the lining up")))
    }

    fn check_may_attack(&self, id: Id, target: Option<(Id, Edge)>) -> Result<(), Refusal> {
        let at_horse = target
            .is_some_and(|(enemy, edge)| edge == Edge::Front && self.class(enemy).is_mounted());
        let reason = match self.class(id) {
            _ if self.is_broken(id) => "is demoralised, and may not move into contact",
            Class::Baggage => "is baggage, and may not move into contact",
            Class::Bows if at_horse => "is bowmen, who may not charge the front of mounted troops",
            _ => return Ok(()),
        };
        Err(Refusal::rule("Contact", format!("{} {reason}", self.name(id))))
    }

    fn check_threats(
        &self,
        ids: &[Id],
        ends: &[(Id, Base)],
        manner: Manner,
    ) -> Result<(), Refusal> {
        let mut broken = None;
        for &id in ids.iter().filter(|_| manner != Manner::Reverse) {
            let end = ends.iter().find(|end| end.0 == id).map(|end| &end.1);
            match self.heeds_threats(id, end) {
                Some(Ok(())) => return Ok(()),
                Some(Err(enemy)) => broken = broken.or(Some((id, enemy))),
                None => {}
            }
        }
        let Some((id, enemy)) = broken else { return Ok(()) };
        let (name, enemy) = (self.name(id), self.name(enemy));
        Err(Refusal::rule(
            "Threat zone",
            format!("{name} is or would be within a base width of the front of {enemy}"),
        )
        .hint("there it may only close with that enemy, square up to it, or go straight back"))
    }

    /// `None` if the move meets no threat zone; otherwise whether it closes with such an enemy, or
    /// one whom it ignores.
    pub(super) fn heeds_threats(&self, id: Id, end: Option<&Base>) -> Option<Result<(), Id>> {
        let start = self.base(id);
        let halfway = start.zip(end).map(|(start, end)| start.on_the_way(end, 1, 2));
        let mut ignored = None;
        for (enemy, theirs) in [start, halfway.as_ref(), end]
            .into_iter()
            .flatten()
            .flat_map(|base| self.threats(id, base))
        {
            let closes = end.is_some_and(|end| {
                let faces = turn(end.pose.facing + 180, theirs.pose.facing).abs() <= 60
                    && end.pose.local(theirs.centre).1 > 0;
                let nearer = start.is_none_or(|start| end.gap(theirs) <= start.gap(theirs) + TOUCH);
                match self.lined_up(self.side(id), end.pose) {
                    Some((met, _)) => met == enemy,
                    None => faces && nearer,
                }
            });
            if closes {
                return Some(Ok(()));
            }
            ignored = ignored.or(Some(enemy));
        }
        ignored.map(Err)
    }

    fn check_march(&self, ids: &[Id], trace: &Trace, is_march: bool) -> Result<(), Refusal> {
        let gap = self.scenario.file.movement.march_gap;
        if !is_march && (trace.moves > 1 || ids.iter().any(|&id| self.state.elements[id].moves > 0))
        {
            let reason =
                format!("more than one move in a bound must stay {gap} paces from the enemy");
            return Err(Refusal::rule("Marches", reason));
        }
        let command = self.command(self.command_of(ids[0]));
        if command.broken && (ids.len() > 1 || command.rallied) {
            return Err(Refusal::rule(
                "Demoralised",
                "a demoralised command makes one move a bound, with one element",
            )
            .hint("its other PIPs can `halt` groups"));
        }
        Ok(())
    }

    /// The walls that an element must stay near.
    pub fn leash(&self, id: Id) -> Option<WorksId> {
        let command = self.command_of(id);
        let listed = self.listed(command);
        listed.home.filter(|_| listed.role == Role::Militia || !self.command(command).active)
    }

    /// One that is too far from home already may go no further.
    pub fn is_within_leash(&self, id: Id, at: Point) -> bool {
        self.leash(id).is_none_or(|home| {
            let out = |at| self.walls(home).distance_to(at);
            let now = self.base(id).map_or(0, |it| out(it.pose.at));
            out(at) <= (self.scenario.file.response.leash * PACE).max(now) + SLACK
        })
    }

    fn check_leash(&self, ends: &[(Id, Base)]) -> Result<(), Refusal> {
        let response = &self.scenario.file.response;
        for (id, end) in ends {
            let Some(home) = self.leash(*id) else { continue };
            if !self.is_within_leash(*id, end.pose.at) {
                let (name, works) = (self.name(*id), &self.scenario.map.works[home].name);
                return Err(Refusal::rule(
                    "Too far out",
                    format!("{name} must stay within {} paces of {works}", response.leash),
                ));
            }
            let command = self.command_of(*id);
            let is_out =
                |other: &Id| self.base(*other).is_some() || ends.iter().any(|end| end.0 == *other);
            let outside = || self.elements_of(command).filter(is_out).count();
            if !self.command(command).active && outside() > response.patrols {
                let most = count(response.patrols, "element");
                return Err(Refusal::rule(
                    "Patrols",
                    format!("an inactive garrison may have only {most} outside"),
                ));
            }
        }
        Ok(())
    }

    /// A Roman stops where he first sights a counter, to within a step.
    fn check_sighting(
        &self,
        ends: &[(Id, Base)],
        path: &Path,
        distance: i64,
    ) -> Result<(), Refusal> {
        const STEP: i64 = 20 * PACE;
        let roman = ends.first().is_some_and(|end| self.side(end.0) == Side::Romans);
        if !roman || matches!(path, Path::Form { .. } | Path::About {}) {
            return Ok(());
        }
        for counter in self.unsighted_counters() {
            for &(id, end) in ends {
                let Some(start) = self.base(id) else { continue };
                let mut way =
                    (1..distance / STEP).map(|step| start.on_the_way(&end, step * STEP, distance));
                if way.any(|base| self.sights(&base, self.state.counters[counter].at)) {
                    let reason = format!(
                        "{} must stop where it first sights {}",
                        self.name(id),
                        self.counter_name(counter)
                    );
                    return Err(Refusal::rule("Sighting", reason));
                }
            }
        }
        Ok(())
    }
}
