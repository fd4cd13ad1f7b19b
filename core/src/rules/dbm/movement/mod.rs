//! Ordered moves: who may make one, where it may end, and what it costs.

mod column;
mod pips;
mod shapes;
mod spontaneous;

use serde::{Deserialize, Serialize};

pub(super) use self::pips::Price;
use super::Battle;
use super::book::{Id, WorksId};
use super::contact::Edge;
use super::data::{Class, Compass, Role};
use super::geometry::{Base, HALF, PACE, Pose, SLACK, TOUCH, paces, turn};
use super::state::{Phase, Place, Side};
use crate::Refusal;
use crate::game::{Line, Story};
use crate::rules::kit::prose::count;

/// One move, measured.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub(super) enum Path {
    /// Wheel on a front corner, slide to line up, then go straight ahead or back.
    Line {
        wheel: i64,
        slide: i64,
        ahead: i64,
    },
    /// Follow the leader along legs of a facing and a length; those inside come out by `gate`.
    Column {
        gate: Option<Compass>,
        legs: Vec<(i64, i64)>,
    },
    Single(Pose),
    About {},
    /// Re-form on the first element, rank by rank from the middle outwards.
    Form {
        files: usize,
        facing: i64,
    },
    Enter {
        works: String,
    },
    Exit {},
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Manner {
    Straight,
    Turning,
    Road,
    Reverse,
}

/// Where a path takes its elements.
pub(super) struct Trace {
    pub ends: Vec<(Id, Place)>,
    pub distance: i64,
    pub allowance: i64,
    pub manner: Manner,
    /// How many moves it counts as.
    pub moves: i64,
}

/// A legal move, which may still cost more than its command has.
pub(super) struct Move {
    pub trace: Trace,
    pub price: Price,
    pub is_march: bool,
    /// A skirmisher who has to turn to meet it.
    conforms: Option<(Id, Pose)>,
}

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
        let mut seen = vec![false; self.book.roll.len()];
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
            let gap = self.book.data.movement.march_gap;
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
        let mut sorted = ids.to_vec();
        sorted.sort_unstable();
        let group = self.group(ids[0], |id| sorted.binary_search(&id).is_ok());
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
        let is_march = stays_clear(self.book.data.movement.march_gap * PACE);
        let (mut contact, mut conforms) = (false, None);
        if !(is_march && self.book.data.movement.march_gap >= 100) {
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
        if !contact && matches!(path, Path::Line { slide, .. } if *slide != 0) {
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

    fn too_far(&self, ids: &[Id], distance: i64, allowance: i64) -> Refusal {
        let (names, distance, allowance) =
            (self.book.names(ids), paces(distance), paces(allowance));
        Refusal::rule(
            "Move distance",
            format!("{names} would go {distance} paces, and one move there is {allowance}"),
        )
    }

    fn check_breaking_off(&self, ids: &[Id], manner: Manner) -> Result<(), Refusal> {
        for &id in ids {
            let name = self.name(id);
            if self.flankers(id).next().is_some() {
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
    fn heeds_threats(&self, id: Id, end: Option<&Base>) -> Option<Result<(), Id>> {
        let start = self.base(id);
        let halfway = start.zip(end).map(|(start, end)| {
            self.base_at(id, Pose { at: start.pose.at.towards(end.pose.at, 1, 2), ..end.pose })
        });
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
        let gap = self.book.data.movement.march_gap;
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

    fn check_leash(&self, ends: &[(Id, Base)]) -> Result<(), Refusal> {
        let response = &self.book.data.response;
        for (id, end) in ends {
            let Some(home) = self.leash(*id) else { continue };
            let out = |base: &Base| self.walls(home).distance_to(base.pose.at);
            if out(end) > (response.leash * PACE).max(self.base(*id).map_or(0, out)) + SLACK {
                let (name, works) = (self.name(*id), &self.book.table.works[home].name);
                return Err(Refusal::rule(
                    "Leash",
                    format!("{name} must stay within {} paces of {works}", response.leash),
                ));
            }
            let command = self.command_of(*id);
            let is_out =
                |other: &Id| self.base(*other).is_some() || ends.iter().any(|end| end.0 == *other);
            let out = self.listed(command).elements.clone().filter(is_out).count();
            if !self.command(command).active && out > response.patrols {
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
                let on_the_way = |step: i64| {
                    self.base_at(
                        id,
                        Pose {
                            at: start.pose.at.towards(end.pose.at, step * STEP, distance),
                            ..end.pose
                        },
                    )
                };
                if (1..distance / STEP)
                    .any(|step| self.sees_point(&on_the_way(step), self.state.counters[counter].at))
                {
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

    pub fn make_move(&mut self, ids: &[Id], path: &Path, story: &mut Story) -> Result<(), Refusal> {
        self.check_muster(ids)?;
        if ids.len() > 1 && matches!(path, Path::Line { .. } | Path::About {} | Path::Form { .. }) {
            self.check_group(ids)?;
        }
        let Move { trace, price, is_march, conforms } = self.judge(ids, path)?;
        self.pay(ids, &price)?;
        for &(id, place) in &trace.ends {
            self.put(id, place);
        }
        if let Some((enemy, pose)) = conforms {
            self.put(enemy, Place::Field(pose));
        }
        story.tell(|| {
            Line::new(self.move_in_words(ids, path, &trace, &price)).units(self.book.each_name(ids))
        });
        let sighted = self.side(ids[0]) == Side::Romans && self.look_for_counters(story);
        if matches!(self.state.phase, Phase::Bound(_)) {
            for &id in ids {
                self.state.elements[id].moves += trace.moves;
                self.state.elements[id].spent = !is_march || sighted;
            }
        }
        let command = self.command_of(ids[0]);
        self.state.commands[command].rallied |= self.is_broken(ids[0]);
        Ok(())
    }

    fn move_in_words(&self, ids: &[Id], path: &Path, trace: &Trace, price: &Price) -> String {
        let distance = paces(trace.distance);
        let deed = match path {
            Path::Line { wheel: 0, ahead, .. } if *ahead < 0 => format!("back {distance} paces"),
            Path::Line { wheel: 0, .. } => format!("ahead {distance} paces"),
            Path::Line { wheel, ahead, .. } => {
                let way = if *wheel < 0 { "left" } else { "right" };
                format!("wheel {}° {way} and ahead {} paces", wheel.abs(), paces(*ahead))
            }
            Path::Column { gate, .. } => {
                let out =
                    gate.map_or(String::new(), |gate| format!("out of the {} gate, ", gate.word()));
                let road = if trace.manner == Manner::Road { " by road" } else { "" };
                format!("{out}{distance} paces in column{road}")
            }
            Path::Single(pose) => format!("to {}, facing {}°", pose.at, pose.facing),
            Path::About {} => "about turn".to_owned(),
            Path::Form { files, .. } => format!("form {}", count(files, "file")),
            Path::Enter { works } => format!(
                "into {}",
                self.book.works(works).map_or("", |it| &self.book.table.works[it].name)
            ),
            Path::Exit {} => "off the table, into the Empire".to_owned(),
        };
        let met: Vec<Id> =
            ids.iter().filter_map(|&id| self.target(id)).map(|(enemy, _)| enemy).collect();
        let contact = match ids.iter().find_map(|&id| self.storming(id)) {
            _ if !met.is_empty() => format!(", into contact with {}", self.book.names(&met)),
            Some(works) => format!(", to the walls of {}", self.book.table.works[works].name),
            None => String::new(),
        };
        format!("{}: {deed}{contact} ({price}).", self.book.names(ids))
    }
}
