//! One piece or block as it is drawn, in its stack, with the way that it came.

use std::sync::Arc;

use pbem_ruleset::scene::shape::{Style, at, circle, group, path, rect};
use pbem_ruleset::scene::{DrawnPiece, Lie, Piece, Shape, Sort};
use pbem_ruleset::{SeatId, prose};

use super::counters::{pictured, plain, tag, tile};
use super::words::for_players;
use crate::table::scenario::{Counter, Point, Spot};
use crate::table::state::{Id, Seen, Table, pile_unit};

/// For each side's blocks, trails and marks.
const SIDES: [(&str, [u8; 3]); 4] = [
    ("#a8322a", [0xa8, 0x32, 0x2a]),
    ("#27569b", [0x27, 0x56, 0x9b]),
    ("#2f6e34", [0x2f, 0x6e, 0x34]),
    ("#6b3f8f", [0x6b, 0x3f, 0x8f]),
];

/// A taller stack spreads no further.
pub const MOST_SPREAD: i32 = 8;

/// A piece has room for so many of its values under it.
const MOST_TOLD: usize = 6;

/// Anything that is drawn, in the coordinates of its window.
pub struct Figure {
    pub piece: Piece,
    pub lie: Lie,
    pub trail: Option<Shape>,
}

impl Figure {
    /// Its base only gives it an outline, since its art may be of any shape.
    pub fn new(unit: &str, size: Point, face: Vec<Shape>, lie: Lie) -> Self {
        let base = tile(size).with(Style::FillOpacity(0));
        Self { piece: Piece { face, ..Piece::new(unit, "", at(0, 0), base) }, lie, trail: None }
    }

    pub fn draw(self) -> Arc<DrawnPiece> {
        let trail = self.trail.map(|it| it.to_string());
        DrawnPiece::of(&self.piece, Some(Lie { trail, ..self.lie }))
    }
}

/// What decides where a piece comes in its stack.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Footing {
    /// `None` if it is in no stack.
    stack: Option<Spot>,
    level: i16,
    height: u64,
    spot: Spot,
}

/// The spot of the foot of its stack, and how many lie under it.
pub type Perch = (Spot, i32);

impl Footing {
    pub fn of(seen: &Seen) -> Self {
        let stack = (seen.stacks() && seen.cup().is_none()).then(|| seen.stack());
        Self { stack, level: seen.level(), height: seen.height, spot: seen.spot }
    }

    /// Its own spot, if it is in none.
    pub fn stack(self) -> Spot {
        self.stack.unwrap_or(self.spot)
    }
}

/// One for each footing, in the same order.
pub fn perches(footings: &[Footing]) -> Vec<Perch> {
    let mut perches = Vec::from_iter(footings.iter().map(|it| (it.spot, 0)));
    let mut stacked =
        Vec::from_iter((0..footings.len()).filter(|&at| footings[at].stack.is_some()));
    stacked.sort_by_key(|&at| &footings[at]);
    for stack in stacked.chunk_by(|&a, &b| footings[a].stack == footings[b].stack) {
        for (under, &at) in (0..).zip(stack) {
            perches[at] = (footings[stack[0]].spot, under.min(MOST_SPREAD));
        }
    }
    perches
}

/// The names and captions by which its looks follow values.
pub fn followed(counter: &Counter) -> impl Iterator<Item = String> {
    let captions = counter.captions.iter().filter(|it| it.follows).map(|it| it.text.clone());
    counter.layers.iter().filter_map(|it| it.follows.clone()).chain(captions)
}

impl Table {
    fn colours(&self, side: &str) -> (&'static str, [u8; 3]) {
        let listed = self.scenario.sides.iter().position(|it| it == self.role_of(side));
        SIDES[listed.or(self.players.iter().position(|it| it.side == side)).unwrap_or(3)
            % SIDES.len()]
    }

    /// Cards, mats and the like lie under whatever is smaller, and furniture under what moves.
    pub(super) fn level(&self, size: Point, is_fixed: bool, level: i16) -> u16 {
        const LEVELS: i32 = 8000;
        let bulk = (size[0].min(size[1]) / (3 * self.layout().unit)).min(3);
        let band = 2 * (3 - bulk) + i32::from(!is_fixed);
        (band * LEVELS + (i32::from(level) + LEVELS / 2).clamp(0, LEVELS - 1)) as u16
    }

    /// Who last moved a piece and by what way, and whether that was in the latest turn.
    pub(super) fn trail_of(&self, id: Id) -> Option<(SeatId, &[Spot], bool)> {
        let trails = self.now.trails.iter();
        let trails =
            trails.filter_map(|(&by, all)| Some((by, &**all.get(&id)?, by == self.now.last_by)));
        trails.max_by_key(|(.., is_latest)| *is_latest)
    }

    pub(super) fn figure(&self, seen: &Seen, (foot, under): Perch) -> Figure {
        let (scenario, unit) = (&self.scenario, self.layout().unit);
        let back =
            seen.block.and_then(|it| it.back).and_then(|it| self.counter(it, Self::public()));
        let size = seen.counter.or(back).map_or([unit; 2], |it| it.size);
        let (ink, paint) = self.colours(seen.block.map_or("", |it| &it.side));
        let mut face = match seen.showing() {
            Some(look) => scenario.face(&look, None),
            None => {
                let art = back.and_then(|it| scenario.art_of(it, it.back.as_ref()?));
                pictured(art, [0, 0], 100, plain(size, paint, [""; 3]))
            }
        };
        if seen.block.is_some() && seen.piece.is_some() {
            let frame = tile(size).line(ink, (unit / 14).max(2));
            face.push(if seen.is_hidden() { frame.with(Style::Dashes(8, 5)) } else { frame });
        }
        let trail = self.trail_of(seen.id).filter(|_| seen.cup().is_none());
        let ink_of = |seat| self.colours(self.side_of(seat)).0;
        face.extend(trail.filter(|it| it.2).map(|(by, ..)| moved_mark(size, unit, ink_of(by))));
        if !seen.label().is_empty() {
            face.extend(tag(seen.label(), [0, size[1] / 2], (unit / 5).max(9)));
        }
        let lie = Lie {
            window: seen.cup().map_or_else(|| seen.spot.0.to_string(), pile_unit),
            sort: if seen.is_fixed() { Sort::Furniture } else { Sort::Counter },
            height: seen.height,
            title: seen.title(),
            text: remarks(seen, trail.is_some_and(|it| it.2)),
            place: seen.cup().map_or_else(|| self.scenario.local_name(seen.spot), str::to_owned),
            trail: None,
        };
        let Figure { piece, lie, .. } = Figure::new(&seen.unit(), size, face, lie);
        let (spread, stack) = (under * (unit / 11).max(3), Footing::of(seen).stack);
        // A block's size is as secret as its level.
        let bulk = if seen.block.is_some() { [unit; 2] } else { size };
        let piece = Piece {
            side: seen.block.map(|it| it.side.clone()).unwrap_or_default(),
            placing: at(foot.1 + spread, foot.2 - spread).turned(seen.facing()),
            stack: stack.map(|Spot(map, x, y)| format!("{map}: {x},{y}")),
            level: self.level(bulk, seen.is_fixed(), seen.level()),
            opacity: if seen.is_hidden() { 70 } else { 100 },
            ..piece
        };
        let trail = trail.and_then(|(by, spots, _)| way(spots, seen.spot.0, unit, ink_of(by)));
        Figure { piece, lie, trail }
    }
}

fn remarks(seen: &Seen, has_moved: bool) -> String {
    let secrecy = seen.block.map(|block| match (seen.is_hidden(), &seen.piece) {
        (true, _) => "hidden".to_owned(),
        (_, Some(_)) => "concealed".to_owned(),
        (_, None) => format!("{}'s", block.side),
    });
    let changed = seen.piece.as_ref().map(|it| for_players(it.values.clone())).unwrap_or_default();
    let values = changed.iter().take(MOST_TOLD).map(|(name, value)| format!("{name} {value}"));
    let all = secrecy.into_iter().chain(has_moved.then(|| "moved".to_owned())).chain(values);
    Some(Vec::from_iter(all)).filter(|it| !it.is_empty()).map(prose::list).unwrap_or_default()
}

/// A tab on its right edge.
fn moved_mark([width, height]: Point, unit: i32, ink: &'static str) -> Shape {
    let (side, (x, y)) = ((unit / 4).max(8), (width / 2, -height / 2));
    let (arm, left) = (side / 4, x - side / 8);
    let arrow = path(format!("M{left} {}l{arm} {arm}l-{arm} {arm}", y + side / 2 - arm));
    group([
        rect(x - side / 2, y, side, side).fill(ink).stroke("#fff", 1).with(Style::Corners(2)),
        arrow.line("#fff", (side / 7).max(1)).with(Style::RoundEnds),
    ])
}

/// Those of its steps that were on this map.
fn way(spots: &[Spot], map: usize, unit: i32, ink: &'static str) -> Option<Shape> {
    let width = (unit / 14).max(2);
    let steps = spots.windows(2).filter(|step| step.iter().all(|it| it.0 == map));
    let steps = steps.flat_map(|step| {
        let [Spot(_, x, y), Spot(_, to_x, to_y)] = [step[0], step[1]];
        let line = path(format!("M{x} {y}L{to_x} {to_y}")).line(ink, width);
        [line.with(Style::RoundEnds), circle(x, y, 2 * width).fill(ink)]
    });
    let steps = Some(Vec::from_iter(steps)).filter(|it| !it.is_empty())?;
    Some(group(steps).with(Style::StrokeOpacity(70)).with(Style::FillOpacity(70)))
}
