//! The Movement Phase: playing the paths that a `move` act writes out.

mod movers;
pub mod route;
mod stacking;
pub mod step;
mod works;

use pbem_ruleset::data::within;
use pbem_ruleset::prose::list;
use pbem_ruleset::{Line, Refusal, Story};
use serde::{Deserialize, Serialize};

use self::step::{Bar, Level, Mover, Spot};
use crate::rules::wording::{capital, spelt};
use crate::scenario::hex::Facing;
use crate::scenario::{Class, MOST_UNITS, Side, UnitId};
use crate::state::{Gait, Morale, Place, Siege, Stance};

/// Units that take one path: each for itself, or as one body if they are an engine or a testudo.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Move {
    pub units: Vec<String>,
    /// Without the hex that it starts in.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub path: Vec<Spot>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub face: Option<Facing>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub then: Option<Work>,
}

/// What a unit spends points on when it has stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Work {
    Ladder,
    Unladder,
    Testudo,
    Disband,
    Leave,
}

/// Half points as "3½".
pub fn points(halves: i32) -> String {
    match (halves / 2, halves % 2) {
        (0, 1) => "½".to_owned(),
        (whole, 1) => format!("{whole}½"),
        (whole, _) => whole.to_string(),
    }
}

impl Siege {
    /// Plays a `move` act. Stacking is judged at its end, so that units can change places.
    pub fn play_moves(
        &mut self,
        side: Side,
        moves: &[Move],
        story: &mut Story,
    ) -> Result<(), Refusal> {
        within("the number of moves", moves.len(), 1..=2 * MOST_UNITS)?;
        let mut ends = Vec::new();
        let mut news = Story::told();
        for order in moves {
            let units = self.own_units(side, &order.units)?;
            self.play_move(&units, order, &mut news)?;
            ends.extend(self.hex_of(units[0]));
        }
        self.check_stacking(&ends)?;
        self.tell_moves(side, moves, story);
        news.into_lines().into_iter().for_each(|line| story.tell(|| line));
        Ok(())
    }

    pub fn play_move(
        &mut self,
        units: &[UnitId],
        order: &Move,
        story: &mut Story,
    ) -> Result<(), Refusal> {
        within("the length of a path", order.path.len(), 0..=120)?;
        if order.path.is_empty() && order.face.is_none() && order.then.is_none() {
            return Err(Refusal::rule(
                "Movement",
                "a move needs a path, a facing or something to do",
            ));
        }
        for earlier in std::mem::replace(&mut self.state.moving, units.to_vec()) {
            self.state.units[earlier].halted |= !units.contains(&earlier);
        }
        if order.face.is_some() && !self.class(units[0]).is_engine() {
            return Err(Refusal::rule("Engines", "only an engine has a facing"));
        }
        if !order.path.is_empty() || order.face.is_some() {
            for body in self.setting_off(units) {
                let mover = self.mover(body)?;
                self.check_flight(&mover, order)?;
                self.walk_path(&mover, &order.path, story)?;
            }
        }
        order.path.last().map_or(Ok(()), |end| self.check_pause(end.hex))?;
        if let Some(facing) = order.face {
            self.state.units[units[0]].facing = facing;
        }
        order.then.map_or(Ok(()), |work| self.work(units, work))
    }

    /// Checks a path step by step. Returns its cost and whether it ends the move.
    pub fn measure(&self, mover: &Mover, path: &[Spot]) -> Result<(i32, bool), Refusal> {
        let (name, mut at) = (self.name(mover.units[0]), self.spot_of(mover.units[0]));
        let (mut spent, mut halted) = (0, false);
        for &to in path {
            self.map().check_hex(to.hex)?;
            if let (true, Some(at)) = (halted, at) {
                let why = format!(
                    "{name} must stop at {}, for an enemy zone or a panicked friend",
                    at.hex
                );
                return Err(Refusal::rule("Zones of control", why));
            }
            let step = match (at, self.place(mover.units[0])) {
                (Some(from), _) => self.step(mover, from, to, mover.unmoved && spent == 0),
                (_, Place::Edge(edge))
                    if self.map().is_on_edge(to.hex, edge) && to.level == Level::Plain =>
                {
                    self.entry(mover, to.hex)
                }
                _ => {
                    return Err(Refusal::rule(
                        "Arrival",
                        format!("{name} must enter by its own edge"),
                    ));
                }
            };
            let step = step.map_err(|bar| bar.refusal(name, to.hex))?;
            (at, spent, halted) = (Some(to), spent + step.cost, step.halts);
        }
        if let Some(end) = at.filter(|end| end.level == Level::Under) {
            return Err(Bar::Gate
                .refusal(name, end.hex)
                .hint("climb the gate, or pass right through"));
        }
        if spent > mover.left.max(0) {
            let (cost, left) = (points(spent), points(mover.left.max(0)));
            return Err(Refusal::rule(
                "Movement",
                format!("that way costs {cost} and {name} has {left}"),
            ));
        }
        Ok((spent, halted))
    }

    pub fn walk_path(
        &mut self,
        mover: &Mover,
        path: &[Spot],
        story: &mut Story,
    ) -> Result<(), Refusal> {
        let (cost, halts) = self.measure(mover, path)?;
        let (lead, Some(&end)) = (mover.units[0], path.last()) else { return Ok(()) };
        let start = self.spot_of(lead);
        self.note_path(lead, start, path, story);
        for &unit in &mover.units {
            let rides = unit != lead && self.stance(unit) == Stance::Aloft;
            let limbers = self.class(unit) == Class::Artillery;
            let status = &mut self.state.units[unit];
            status.spent += if rides { 2 * cost } else { cost };
            status.halted |= halts && !rides;
            if limbers {
                status.morale = status.morale.max(Morale::Disrupted);
            }
            if mover.gait == Gait::Foot {
                status.stance =
                    if end.level == Level::Aloft { Stance::Aloft } else { Stance::Free };
            }
            self.put(unit, Place::Map(end.hex));
        }
        Ok(())
    }

    /// What passing along a path does to the hexes on it.
    fn note_path(
        &mut self,
        unit: UnitId,
        mut from: Option<Spot>,
        path: &[Spot],
        story: &mut Story,
    ) {
        for &to in path {
            if self.has_enemy(to.hex, self.side_of(unit)) {
                self.wreck_engine(to.hex, story);
            }
            if to.level == Level::Aloft && !self.class(unit).is_headquarters() {
                let climbed = self.state.climbed.entry(to.hex).or_default();
                *climbed = climbed.saturating_add(1);
            }
            if from.is_some_and(|from| from.level == Level::Aloft && from.hex != to.hex) {
                self.count("walls climbed");
            }
            self.occupy(unit, to.hex, story);
            from = Some(to);
        }
    }

    pub fn end_movement(&mut self, side: Side, story: &mut Story) {
        self.flee(side, story);
        for unit in self.units_of(side).collect::<Vec<_>>() {
            let status = &mut self.state.units[unit];
            (status.spent, status.halted) = (0, false);
            if status.stance == Stance::BrokenTestudo {
                status.stance = Stance::Free;
            }
        }
        self.state.moving.clear();
        self.state.climbed.clear();
        if side == Side::Romans {
            self.state.romans_last_moved = self.state.turn;
        }
    }

    /// The survivors of a broken testudo spend most of their move sorting themselves out.
    pub fn begin_movement(&mut self, side: Side) {
        for unit in self.units_of(side).collect::<Vec<_>>() {
            if self.stance(unit) == Stance::BrokenTestudo {
                self.state.units[unit].spent = self.scenario.file.costs.testudo.into();
            }
        }
    }

    /// One line for each formation that moved.
    fn tell_moves(&self, side: Side, moves: &[Move], story: &mut Story) {
        let by_name = &self.scenario.roster.by_name;
        for formation in self.formations().iter().filter(|formation| formation.side == side) {
            let own = |order: &&Move| formation.units.contains(&by_name[&order.units[0]]);
            if !moves.iter().any(|order| own(&order)) {
                continue;
            }
            story.tell(|| {
                let moves: Vec<&Move> = moves.iter().filter(own).collect();
                let parts: Vec<String> = moves.iter().map(|it| it.in_words()).collect();
                let mut units: Vec<UnitId> =
                    moves.iter().flat_map(|it| &it.units).map(|it| by_name[it]).collect();
                units.sort_unstable();
                units.dedup();
                let troops = self.troops(&units);
                let text = if moves.iter().all(|it| it.ends_like(moves[0])) {
                    format!(
                        "{} {}",
                        capital(&troops.to_string()),
                        list(self.deeds(moves[0]).iter().map(|it| troops.verb(it)))
                    )
                } else {
                    let whose = if formation.independent {
                        String::new()
                    } else {
                        format!(" of {}", formation.title)
                    };
                    capital(&format!(
                        "{troops}{whose} {}{}",
                        troops.verb("move"),
                        works_in_words(&moves)
                    ))
                };
                Line::new(text + ".").detail(parts.join("; ")).units(self.names(&units))
            });
        }
    }

    fn deeds(&self, order: &Move) -> Vec<String> {
        let goes = order.path.last().map(|end| match end.level {
            Level::Aloft if self.has_tower(end.hex) => format!("climb the tower at {}", end.hex),
            Level::Aloft => format!("climb the ladders at {}", end.hex),
            _ => format!("move to {}", self.whereabouts(end.hex)),
        });
        let turns = order.face.map(|way| format!("face {}", way.name().to_uppercase()));
        goes.into_iter().chain(turns).chain(order.then.map(|work| work.deed().to_owned())).collect()
    }
}

fn works_in_words(moves: &[&Move]) -> String {
    match moves.iter().filter(|it| it.then == Some(Work::Ladder)).count() {
        0 => String::new(),
        1 => ", raising ladders in one place".to_owned(),
        places => format!(", raising ladders in {} places", spelt(places)),
    }
}

impl Work {
    pub fn deed(self) -> &'static str {
        match self {
            Self::Ladder => "raise ladders",
            Self::Unladder => "take the ladders down",
            Self::Testudo => "form testudo",
            Self::Disband => "leave testudo",
            Self::Leave => "leave the map",
        }
    }
}

impl Move {
    fn ends_like(&self, other: &Self) -> bool {
        (self.path.last(), self.face, self.then) == (other.path.last(), other.face, other.then)
    }

    fn in_words(&self) -> String {
        let mut words = self.units.join(", ");
        if let Some(end) = self.path.last() {
            let way = if end.level == Level::Aloft { "aloft at" } else { "to" };
            words += &format!(" {way} {}", end.hex);
        }
        if let Some(facing) = self.face {
            words += &format!(" facing {}", facing.name().to_uppercase());
        }
        words + &self.then.map_or(String::new(), |work| format!(" to {}", work.deed()))
    }
}
