//! Measuring moves that make no contact: ahead, back, wheels, marches and changes of formation.

use super::route::shortened;
use super::{Draft, reading};
use crate::Refusal;
use crate::game::ruleset::OrderError;
use crate::rules::dbm::Battle;
use crate::rules::dbm::book::Id;
use crate::rules::dbm::data::{Class, Compass, Going, Grade};
use crate::rules::dbm::geometry::{HALF, PACE, Point, Pose, RADIUS, WIDTH, arc, paces, turn};
use crate::rules::dbm::movement::Path;
use crate::rules::dbm::state::Place;
use crate::rules::kit::words::Words;

/// A move shorter than this is not worth a PIP unless it is asked for by length.
const SHORTEST: i64 = 5 * PACE;
/// Troops this near their goal have arrived.
const ARRIVED: i64 = 30 * PACE;
/// More moves than any bound's PIPs can buy.
const MOST_MOVES: i64 = 24;

/// The longest legal move of some shape, and what kept it from being longer.
struct Stride {
    path: Path,
    length: i64,
    limit: Option<Refusal>,
}

impl Battle {
    /// The longest move up to `most` that `shape` gives and the rules allow.
    fn longest(
        &self,
        ids: &[Id],
        most: i64,
        shape: impl Fn(i64) -> Path,
    ) -> Result<Stride, Refusal> {
        let attempt = |length| self.judge(ids, &shape(length)).map(|_| ());
        let Err(mut limit) = attempt(most) else {
            return Ok(Stride { path: shape(most), length: most, limit: None });
        };
        let (mut legal, mut illegal) = (0, most);
        // The going usually decides, so its allowances are tried first.
        let mut likely: Vec<i64> = [Going::Difficult, Going::Rough, Going::Good]
            .map(|it| self.group_allowance(ids, it))
            .into();
        while illegal - legal > PACE && illegal > SHORTEST {
            likely.retain(|&length| legal < length && length < illegal);
            let usual = likely.pop();
            let length = usual.unwrap_or((legal + illegal) / 2 / PACE * PACE).max(legal + PACE);
            match attempt(length) {
                Ok(()) => legal = length,
                // If no length is legal, the reason to give is the first that is not about length.
                Err(_) if legal == 0 && !limit.reason.starts_with("Move distance") => {
                    illegal = length
                }
                Err(refusal) => (illegal, limit) = (length, refusal),
            }
            likely.extend(
                usual
                    .filter(|_| legal == length)
                    .map(|_| legal + PACE)
                    .filter(|next| next % (10 * PACE) == PACE),
            );
        }
        if legal < SHORTEST {
            Err(limit)
        } else {
            Ok(Stride { path: shape(legal), length: legal, limit: Some(limit) })
        }
    }

    /// The gates by which a column could be leaving; `None` for one that is wholly in the open.
    fn gates_for(&self, ids: &[Id], wanted: Option<Compass>) -> Vec<Option<Compass>> {
        let Place::Inside(works) = self.place(ids[ids.len() - 1]) else { return vec![None] };
        let tail = ids.iter().rev().find(|&&id| self.base(id).is_some());
        match tail.and_then(|&tail| self.gate_behind(tail, works)).or(wanted) {
            Some(gate) => vec![Some(gate)],
            None => self.book.table.works[works].gates.iter().copied().map(Some).collect(),
        }
    }

    /// The head of a column, which is at the gate if nobody is out yet.
    fn head(&self, ids: &[Id], gate: Option<Compass>) -> Pose {
        match self.place(ids[0]) {
            Place::Inside(works) => {
                self.book.table.works[works].gate(gate.unwrap_or(Compass::North))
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

    fn stride_ahead(
        &self,
        ids: &[Id],
        most: i64,
        gate: Option<Compass>,
    ) -> Result<Stride, Refusal> {
        let by_road = self.book.table.is_on_road(self.head(ids, gate).at);
        if !self.is_column(ids) || (ids.len() == 1 && self.base(ids[0]).is_some() && !by_road) {
            let most = most.min(self.group_allowance(ids, Going::Good));
            return self.longest(ids, most, |ahead| Path::Line { wheel: 0, slide: 0, ahead });
        }
        let most = most.min(
            self.group_allowance(ids, Going::Road).max(self.group_allowance(ids, Going::Good)),
        );
        first_that_works(self.gates_for(ids, gate), |gate| {
            let facing = self.head(ids, gate).facing;
            self.longest(ids, most, |length| Path::Column { gate, legs: vec![(facing, length)] })
        })
    }

    fn stride_to(&self, ids: &[Id], goal: Point, gate: Option<Compass>) -> Result<Stride, Refusal> {
        if !self.is_column(ids) {
            return self.stride_in_line(ids, goal);
        }
        let speeds =
            [Going::Road, Going::Good].map(|going| self.group_allowance(ids, going).max(1));
        let mut routes: Vec<_> = self
            .gates_for(ids, gate)
            .into_iter()
            .map(|gate| {
                let head = self.head(ids, gate);
                // A column comes well clear of its gate before it turns.
                let clear = self.base(ids[0]).is_none().then(|| head.point(0, 100 * PACE));
                let mut route = self.book.table.route(clear.unwrap_or(head.at), goal, speeds);
                route.points.splice(..0, clear);
                (gate, head, route)
            })
            .collect();
        routes.sort_by_key(|(.., route)| route.time);
        first_that_works(routes, |(gate, head, route)| {
            self.stride_in_column(ids, gate, head, &route.points)
        })
    }

    fn stride_in_column(
        &self,
        ids: &[Id],
        gate: Option<Compass>,
        head: Pose,
        points: &[Point],
    ) -> Result<Stride, Refusal> {
        let good = self.group_allowance(ids, Going::Good);
        let next =
            points.iter().copied().find(|point| !point.within(ARRIVED, head.at)).unwrap_or(head.at);
        let wanted = turn(head.facing, head.at.bearing(next));
        if let ([id], None, 100..) = (ids, gate, wanted.abs()) {
            return self.stride_alone(*id, next, head.facing + wanted);
        }
        let legs =
            self.book.table.legs(head, points, good.max(self.group_allowance(ids, Going::Road)));
        let whole: i64 = legs.iter().map(|leg| leg.1).sum();
        let direct = self
            .longest(ids, whole, |length| Path::Column { gate, legs: shortened(&legs, length) });
        let limit = direct
            .as_ref()
            .map_or_else(Some, |stride| stride.limit.as_ref().filter(|_| stride.length < good / 2));
        if !limit.is_some_and(|limit| limit.reason.starts_with("Blocked"))
            || next.within(good, head.at)
        {
            return direct;
        }
        let veers = [30, -30, 60, -60, 90, -90]
            .into_iter()
            .map(|veer| wanted + veer)
            .filter(|change| change.abs() <= 90);
        let mut paths = veers
            .map(|change| Path::Column { gate, legs: vec![(head.turned(change).facing, good)] });
        paths
            .find(|path| self.judge(ids, path).is_ok())
            .map_or(direct, |path| Ok(Stride { path, length: good, limit: None }))
    }

    fn stride_alone(&self, id: Id, goal: Point, facing: i64) -> Result<Stride, Refusal> {
        let from = self.footprint(id).map_or(goal, |base| base.centre);
        let (heading, half) = (from.bearing(goal), self.depth(id) / 2);
        let most = (from.distance(goal) - half)
            .clamp(SHORTEST, self.allowance(id, Going::Good).max(SHORTEST));
        self.longest(&[id], most, |length| {
            Path::Single(Pose::new(from.moved(heading, length), facing).shifted(0, half))
        })
    }

    /// A line wheels towards its goal, or towards the corner of what it must go round.
    fn stride_in_line(&self, ids: &[Id], goal: Point) -> Result<Stride, Refusal> {
        let (front, half) = self.frontage(ids);
        let aim = self.book.table.steer(front.at, goal, half + RADIUS / 2, true);
        let wanted = turn(front.facing, front.at.bearing(aim));
        let (right, ahead) = front.local(aim);
        if wanted.abs() > 135 {
            self.judge(ids, &Path::About {})?;
            return Ok(Stride { path: Path::About {}, length: 0, limit: None });
        }
        let straight = || self.stride_ahead(ids, ahead.max(SHORTEST), None);
        if ahead > 0 && right.abs() <= (ahead / 5).max(if aim == goal { half } else { 0 }) {
            return straight();
        }
        let degree = arc(2 * half, 1);
        let shape = |length: i64| {
            let wheel = (length / degree).min(wanted.abs()).min(90);
            Path::Line {
                wheel: wheel * wanted.signum(),
                slide: 0,
                ahead: (length - arc(2 * half, wheel)).max(0),
            }
        };
        let wheeled = self.longest(ids, self.group_allowance(ids, Going::Good), shape);
        match wheeled {
            Ok(stride) if stride.length >= ARRIVED || wanted.abs() > 60 => Ok(stride),
            _ if wanted.abs() <= 60 => straight(),
            wheeled => wheeled,
        }
    }
}

/// The first success, or else the first refusal.
pub fn first_that_works<T, R>(
    options: impl IntoIterator<Item = T>,
    mut attempt: impl FnMut(T) -> Result<R, Refusal>,
) -> Result<R, Refusal> {
    let mut refused = None;
    for option in options {
        match attempt(option) {
            Ok(result) => return Ok(result),
            Err(refusal) => refused = refused.or(Some(refusal)),
        }
    }
    Err(refused.unwrap_or_else(|| Refusal::rule("Blocked", "there is no room there")))
}

impl Draft {
    /// Moves until `distance` is covered, or once as far as possible if none is given.
    fn cover(
        &mut self,
        ids: &[Id],
        distance: Option<i64>,
        verb: &str,
        stride: impl Fn(&Battle, i64) -> Result<Stride, Refusal>,
    ) -> Result<(), Refusal> {
        let (mut covered, mut limit) = (0, None);
        loop {
            let left = distance.map_or(i64::MAX, |distance| distance - covered);
            let step = self.battle.check_muster(ids).map_err(|spent| limit.take().unwrap_or(spent));
            let step = step.and_then(|()| stride(&self.battle, left)).and_then(|stride| {
                self.go(ids, stride.path)?;
                limit = stride.limit;
                Ok(stride.length)
            });
            match step {
                Ok(length) if distance.is_none() || length + 2 * PACE > left => return Ok(()),
                Ok(length) => covered += length,
                Err(refusal) if covered == 0 => return Err(refusal),
                Err(refusal) => {
                    return Err(refusal
                        .hint(format!("`{verb} {}` is as far as they can go", paces(covered))));
                }
            }
        }
    }

    pub(super) fn ahead(
        &mut self,
        ids: &[Id],
        distance: Option<i64>,
        gate: Option<Compass>,
    ) -> Result<(), Refusal> {
        self.cover(ids, distance, "ahead", |battle, left| battle.stride_ahead(ids, left, gate))
    }

    pub(super) fn back(&mut self, ids: &[Id], distance: Option<i64>) -> Result<(), Refusal> {
        self.cover(ids, distance, "back", |battle, left| {
            let most = left.min(battle.group_allowance(ids, Going::Good));
            battle.longest(ids, most, |length| Path::Line { wheel: 0, slide: 0, ahead: -length })
        })
    }

    /// Wheels in as many moves as it takes.
    pub(super) fn wheel(&mut self, ids: &[Id], degrees: i64) -> Result<(), Refusal> {
        let starts = self.battle.bases_of(ids)?;
        let going = starts
            .iter()
            .map(|(_, base)| self.battle.book.table.going(base))
            .fold(Going::Good, Going::max);
        let each =
            (self.battle.group_allowance(ids, going) / Battle::wheeled(&starts, 1).1).clamp(1, 90);
        let mut left = degrees;
        while left != 0 {
            let wheel = left.clamp(-each, each);
            self.go(ids, Path::Line { wheel, slide: 0, ahead: 0 }).map_err(
                |refusal| match (degrees - left).abs() {
                    0 => refusal,
                    done => refusal.hint(format!("they can wheel {done}°, at {each}° a move")),
                },
            )?;
            left -= wheel;
        }
        Ok(())
    }

    pub(super) fn face(&mut self, ids: &[Id], facing: i64) -> Result<(), Refusal> {
        let starts = self.battle.bases_of(ids)?;
        match (starts.as_slice(), turn(starts[0].1.pose.facing, facing)) {
            (_, 0) => Err(Refusal::new("they face that way already")),
            (_, 180) => self.go(ids, Path::About {}),
            ([(_, base)], _) => self
                .go(ids, Path::Single(Pose::new(base.centre, facing).shifted(0, base.depth / 2))),
            (_, degrees) => self.wheel(ids, degrees),
        }
    }

    /// A lone element goes exactly there; a group marches towards it.
    pub(super) fn step_to(&mut self, ids: &[Id], words: &mut Words) -> Result<(), OrderError> {
        words.form("ELEMENT to X Y [facing DIRECTION], where X Y is the middle of its front edge");
        let (&[id], Some(&base)) = (ids, self.battle.base(ids[0])) else {
            return self.read_march(ids, words);
        };
        let to = self.battle.read_place(words, self.battle.side(id), base.pose.at)?;
        let facing = if words.take("facing") { reading::facing(words)? } else { base.pose.facing };
        let hint = |refusal: Refusal| {
            if refusal.hint.is_some() {
                refusal
            } else {
                refusal.hint("`march to` goes as far that way as the rules allow")
            }
        };
        Ok(self.go(ids, Path::Single(Pose::new(to, facing))).map_err(hint)?)
    }

    pub(super) fn read_march(&mut self, ids: &[Id], words: &mut Words) -> Result<(), OrderError> {
        words.form("TROOPS march to PLACE [for N moves] [by north|east|south|west gate]");
        for filler in ["along", "by", "the", "road", "to", "towards"] {
            words.take(filler);
        }
        let from = self.battle.footprint(ids[0]).map_or(Point(0, 0), |base| base.centre);
        let goal = self.battle.read_place(words, self.battle.side(ids[0]), from)?;
        let moves =
            if words.take("for") { words.number("a number of moves")?.into() } else { MOST_MOVES };
        let _ = words.take("moves") || words.take("move");
        let gate = if words.take("by") {
            Some(reading::gate(words).ok_or_else(|| words.unexpected("a gate"))?)
        } else {
            None
        };
        for made in 0..moves.clamp(1, MOST_MOVES) {
            match self.march_once(ids, goal, gate, made > 0) {
                Err(refusal) if made == 0 => return Err(refusal.into()),
                Err(_) => break,
                Ok(()) => {}
            }
        }
        Ok(())
    }

    fn march_once(
        &mut self,
        ids: &[Id],
        goal: Point,
        gate: Option<Compass>,
        again: bool,
    ) -> Result<(), Refusal> {
        let battle = &self.battle;
        battle.check_muster(ids)?;
        let (front, half) = battle.frontage(ids);
        let (right, ahead) = front.local(goal);
        if battle.base(ids[0]).is_some() && ahead.abs() <= ARRIVED && right.abs() <= half {
            return Err(Refusal::new("they are there already"));
        }
        if again && battle.pips(battle.command_of(ids[0])) == 0 {
            return Err(Refusal::rule("PIPs", "there are none left"));
        }
        let stride = battle.stride_to(ids, goal, gate)?;
        if again && stride.length < ARRIVED {
            return Err(Refusal::rule("Blocked", "they can go no further"));
        }
        self.go(ids, stride.path)
    }

    pub(super) fn read_form(&mut self, ids: &[Id], words: &mut Words) -> Result<(), OrderError> {
        words.form("TROOPS form line|column|FILES [facing DIRECTION]");
        let battle = &self.battle;
        let mut starts = battle.bases_of(ids)?;
        let rank = |id: Id| match (battle.class(id), battle.kind(id).grade) {
            (Class::Baggage, _) => 4,
            _ if battle.is_general(id) => 3,
            (Class::Psiloi, Grade::Ordinary) => 1,
            (Class::Psiloi, _) => 2,
            _ => 0,
        };
        let fighters = ids.iter().filter(|&&id| rank(id) == 0).count();
        let files = match reading::figure(words) {
            Some(files) => usize::try_from(files).unwrap_or(0),
            None => reading::one_of(
                words,
                "line, column or a number of files",
                [("column", 1), ("line", if fighters > 1 { fighters } else { ids.len() })],
            )?,
        };
        let _ = words.take("files") || words.take("wide");
        let (front, _) = battle.frontage(ids);
        let facing = if words.take("facing") { reading::facing(words)? } else { front.facing };
        let anchor = starts
            .iter()
            .min_by_key(|(_, base)| base.pose.at.squared(front.at))
            .map_or(ids[0], |start| start.0);
        starts.sort_by_key(|&(id, base)| {
            (
                id != anchor,
                if files > 1 { rank(id) } else { 0 },
                base.pose.at.distance(front.at) / WIDTH,
            )
        });
        let ids: Vec<Id> = starts.iter().map(|start| start.0).collect();
        Ok(self.go(&ids, Path::Form { files, facing })?)
    }
}
