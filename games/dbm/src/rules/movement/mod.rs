//! Ordered moves. `muster` says who may make one, `shapes` and `column` trace it, `judging` allows
//! it and `pips` prices it.

mod column;
mod judging;
mod muster;
mod pips;
mod shapes;
mod spontaneous;
mod turnout;

use pbem_ruleset::{Line, Refusal, Story};
use serde::{Deserialize, Serialize};

pub use self::pips::Price;
pub use self::shapes::MOST_SQUARED;
use crate::rules::contact::Edge;
use crate::rules::telling::compass;
use crate::scenario::geometry::{Point, Pose, TOUCH, paces};
use crate::scenario::{Compass, Id, Side, WorksId};
use crate::state::{Battle, Phase, Place};

/// One move, measured.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Path {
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
    /// A charge that takes the first element there, with the rest in their places about it.
    Square(Pose),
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
pub enum Manner {
    Straight,
    Turning,
    Road,
    Reverse,
}

/// Where a path takes its elements.
pub struct Trace {
    pub ends: Vec<(Id, Place)>,
    pub distance: i64,
    pub allowance: i64,
    pub manner: Manner,
    /// How many moves it counts as.
    pub moves: i64,
}

/// A legal move, which may still cost more than its command has.
pub struct Move {
    pub trace: Trace,
    pub price: Price,
    pub is_march: bool,
    /// A skirmisher who has to turn to meet it.
    conforms: Option<(Id, Pose)>,
}

impl Battle {
    pub fn make_move(&mut self, ids: &[Id], path: &Path, story: &mut Story) -> Result<(), Refusal> {
        self.check_muster(ids)?;
        if ids.len() > 1
            && matches!(
                path,
                Path::Line { .. } | Path::Square(_) | Path::About {} | Path::Form { .. }
            )
        {
            self.check_group(ids)?;
        }
        let Move { trace, price, is_march, conforms } = self.judge(ids, path)?;
        self.pay(ids, &price)?;
        let from = self.base(ids[0]).map(|base| base.centre);
        for &(id, place) in &trace.ends {
            self.put(id, place);
        }
        if let Some((enemy, pose)) = conforms {
            self.put(enemy, Place::Field(pose));
        }
        story.tell(|| self.tell_move(ids, path, from, &trace, &price));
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

    fn tell_move(
        &self,
        ids: &[Id],
        path: &Path,
        from: Option<Point>,
        trace: &Trace,
        price: &Price,
    ) -> Line {
        let (distance, end) = (paces(trace.distance), self.base(ids[0]));
        // A column's tail may have yet to come out of the gate.
        let out = Vec::from_iter(ids.iter().copied().filter(|&id| self.base(id).is_some()));
        let ids = if matches!(path, Path::Column { .. }) && !out.is_empty() { &out } else { ids };
        let way = from.zip(end).map_or("", |(from, end)| compass(from.bearing(end.centre)));
        let facing = end.map_or("", |end| compass(end.pose.facing));
        let met: Vec<Id> =
            ids.iter().filter_map(|&id| self.target(id)).map(|(enemy, _)| enemy).collect();
        let walls = ids.iter().find_map(|&id| self.storming(id));
        let named =
            |works: Option<WorksId>| works.map_or("", |it| &self.scenario.map.works[it].name);
        let deed = match path {
            _ if !met.is_empty() => {
                let edge = match ids.iter().find_map(|&id| self.target(id)) {
                    Some((_, Edge::Left | Edge::Right)) => " in the flank",
                    Some((_, Edge::Rear)) => " in the rear",
                    _ => "",
                };
                format!("charge {}{edge}", self.who(&met))
            }
            _ if walls.is_some() => format!("storm the walls of {}", named(walls)),
            Path::Line { ahead: ..0, .. } => format!("fall back {distance} paces"),
            Path::Line { wheel: 0, .. } => format!("advance {distance} paces {facing}"),
            Path::Line { wheel, ahead, .. } => {
                let side = if *wheel < 0 { "left" } else { "right" };
                match paces(*ahead) {
                    0 => format!("wheel {}° {side}", wheel.abs()),
                    ahead => format!("wheel {}° {side} and advance {ahead} paces", wheel.abs()),
                }
            }
            Path::Column { gate, .. } => {
                let road = if trace.manner == Manner::Road { " by road" } else { "" };
                match gate.filter(|_| from.is_none()) {
                    Some(gate) => format!("march {distance} paces out of the {} gate", gate.word()),
                    None => format!("march {distance} paces {way}{road}"),
                }
            }
            Path::Single(_)
                if from.zip(end).is_some_and(|(from, end)| from.within(TOUCH, end.centre)) =>
            {
                format!("turn to face {facing}")
            }
            Path::Single(_) | Path::Square(_) => format!("move {way}"),
            Path::About {} => "turn about".to_owned(),
            Path::Form { files: 1, .. } => "form column".to_owned(),
            Path::Form { files, .. } => format!("form {files} files, facing {facing}"),
            Path::Enter { works } => format!("go into {}", named(self.scenario.works(works))),
            Path::Exit {} => "leave the table, and pass into the Empire".to_owned(),
        };
        let end = match end {
            _ if !met.is_empty() => format!("against {} ", self.scenario.names(&met)),
            Some(end) => format!("to {}, facing {}° ", end.pose.at, end.pose.facing),
            None => String::new(),
        };
        self.line_of(ids, &deed, &format!("{end}({price})"))
    }
}
