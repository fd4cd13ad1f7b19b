//! Integer geometry: lengths in hundredths of a pace, facings in whole compass degrees.

use serde::{Deserialize, Serialize};

pub const PACE: i64 = 100;
/// The frontage of every base.
pub const WIDTH: i64 = 80 * PACE;
pub const HALF: i64 = WIDTH / 2;
/// Bases may cut into each other by this much, which absorbs rounding.
pub const SLACK: i64 = PACE;
/// Edges and corners this close count as touching.
pub const TOUCH: i64 = 3 * PACE;
/// No corner of a base is further than this from its centre.
pub const RADIUS: i64 = 57 * PACE;
pub const SOUTH: i64 = 180;

/// The length of a unit vector.
const ONE: i64 = 1 << 20;

/// The sines of 0 to 90 degrees, by Taylor's series in fixed point.
const SINES: [i64; 91] = {
    const PI: i128 = 3_454_217_652_358; // times 2^40
    let mut sines = [0; 91];
    let mut degrees = 0;
    while degrees <= 90 {
        let angle = PI * degrees as i128 / 180;
        let (mut term, mut sum, mut power) = (angle, angle, 1);
        while power < 19 {
            term = -((term * angle * angle) >> 80) / ((power + 1) * (power + 2));
            sum += term;
            power += 2;
        }
        sines[degrees] = ((sum + (1 << 19)) >> 20) as i64;
        degrees += 1;
    }
    sines
};

fn sine(degrees: i64) -> i64 {
    match degrees.rem_euclid(360) as usize {
        degrees @ 0..=90 => SINES[degrees],
        degrees @ 91..=180 => SINES[180 - degrees],
        degrees @ 181..=270 => -SINES[degrees - 180],
        degrees => -SINES[360 - degrees],
    }
}

fn unscale(product: i64) -> i64 {
    (product + ONE / 2) >> 20
}

fn direction(facing: i64) -> Point {
    Point(sine(facing), -sine(facing + 90))
}

/// The shorter turn from one facing to another: positive to the right.
pub fn turn(from: i64, to: i64) -> i64 {
    (to - from + 179).rem_euclid(360) - 179
}

/// How far the end of an arm of `radius` travels in a turn.
pub fn arc(radius: i64, degrees: i64) -> i64 {
    radius * degrees.abs() * 355 / (113 * 180)
}

/// A length in whole paces, to the nearest.
pub fn paces(length: i64) -> i64 {
    (length + PACE / 2).div_euclid(PACE)
}

/// East and south of the table's north-west corner.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Point(pub i64, pub i64);

impl Point {
    pub fn paces([x, y]: [i64; 2]) -> Self {
        Self(x * PACE, y * PACE)
    }

    fn minus(self, other: Self) -> Self {
        Self(self.0 - other.0, self.1 - other.1)
    }

    fn dot(self, other: Self) -> i64 {
        self.0 * other.0 + self.1 * other.1
    }

    fn cross(self, other: Self) -> i64 {
        self.0 * other.1 - self.1 * other.0
    }

    pub fn squared(self, other: Self) -> i64 {
        self.minus(other).dot(self.minus(other))
    }

    pub fn distance(self, other: Self) -> i64 {
        self.squared(other).isqrt()
    }

    pub fn within(self, reach: i64, other: Self) -> bool {
        self.squared(other) <= reach * reach
    }

    pub fn moved(self, heading: i64, length: i64) -> Self {
        let unit = direction(heading);
        Self(self.0 + unscale(unit.0 * length), self.1 + unscale(unit.1 * length))
    }

    /// The point `part` out of `whole` of the way to `other`.
    pub fn towards(self, other: Self, part: i64, whole: i64) -> Self {
        let share =
            |span: i64| (i128::from(span) * i128::from(part) / i128::from(whole.max(1))) as i64;
        Self(self.0 + share(other.0 - self.0), self.1 + share(other.1 - self.1))
    }

    /// The compass bearing of `other`, to the nearest degree.
    pub fn bearing(self, other: Self) -> i64 {
        let line = other.minus(self);
        let mut best = 0;
        for step in [120, 60, 30, 15, 8, 4, 2, 1] {
            let tries = [best - step, best + step, best];
            best = tries.into_iter().max_by_key(|&tried| direction(tried).dot(line)).unwrap_or(0);
        }
        best.rem_euclid(360)
    }

    /// The nearest point of the line from `start` to `end`.
    pub fn onto(self, start: Self, end: Self) -> Self {
        let whole = start.squared(end);
        start.towards(end, self.minus(start).dot(end.minus(start)).clamp(0, whole), whole)
    }
}

impl std::fmt::Display for Point {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{},{}", paces(self.0), paces(self.1))
    }
}

/// Whether a polygon holds a point.
pub fn encloses(outline: &[Point], point: Point) -> bool {
    let crossed = edges(outline).filter(|&(a, b)| {
        (a.1 > point.1) != (b.1 > point.1) && (b.minus(a).cross(point.minus(a)) > 0) == (b.1 > a.1)
    });
    crossed.count() % 2 == 1
}

/// How much of the line from `from` to `to` lies inside a polygon.
pub fn length_inside(outline: &[Point], from: Point, to: Point) -> i64 {
    let line = to.minus(from);
    let left = |point: Point| line.cross(point.minus(from)) > 0;
    let length = from.distance(to);
    let mut cuts: Vec<i64> = edges(outline)
        .filter(|&(a, b)| left(a) != left(b))
        .map(|(a, b)| {
            let edge = b.minus(a);
            let along = i128::from(a.minus(from).cross(edge)) * i128::from(length);
            (along / i128::from(line.cross(edge))).clamp(0, length.into()) as i64
        })
        .collect();
    cuts.sort_unstable();
    cuts.chunks_exact(2).map(|pair| pair[1] - pair[0]).sum()
}

fn edges(outline: &[Point]) -> impl Iterator<Item = (Point, Point)> {
    outline.iter().copied().zip(outline.iter().copied().cycle().skip(1))
}

/// The middle of a front edge, and the way it faces.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Pose {
    pub at: Point,
    pub facing: i64,
}

impl Pose {
    pub fn new(at: Point, facing: i64) -> Self {
        Self { at, facing: facing.rem_euclid(360) }
    }

    pub fn point(self, right: i64, ahead: i64) -> Point {
        let unit = direction(self.facing);
        Point(
            self.at.0 + unscale(unit.0 * ahead - unit.1 * right),
            self.at.1 + unscale(unit.1 * ahead + unit.0 * right),
        )
    }

    /// How far a point lies to the right and ahead.
    pub fn local(self, point: Point) -> (i64, i64) {
        let (unit, line) = (direction(self.facing), point.minus(self.at));
        (unscale(unit.cross(line)), unscale(unit.dot(line)))
    }

    pub fn shifted(self, right: i64, ahead: i64) -> Self {
        Self { at: self.point(right, ahead), ..self }
    }

    pub fn turned(self, degrees: i64) -> Self {
        Self::new(self.at, self.facing + degrees)
    }

    pub fn wheeled(self, pivot: Point, degrees: i64) -> Self {
        let (right, ahead) = Self::new(pivot, 0).local(self.at);
        Self::new(Self::new(pivot, degrees).point(right, ahead), self.facing + degrees)
    }

    pub fn matches(self, other: Self) -> bool {
        self.facing == other.facing && self.at.within(TOUCH, other.at)
    }

    /// Where this line of advance meets that of `leader`: how far ahead, and how far behind him.
    pub fn bend(self, leader: Self) -> Option<(i64, i64)> {
        let (right, ahead) = self.local(leader.at);
        let angle = turn(self.facing, leader.facing);
        let behind = (right * ONE).checked_div(sine(angle))?;
        Some((ahead - unscale(behind * sine(angle + 90)), behind))
    }
}

/// A rectangle behind a front edge: an element's base, a zone, or a walled place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Base {
    pub pose: Pose,
    pub half: i64,
    pub depth: i64,
    pub centre: Point,
}

impl Base {
    pub fn new(pose: Pose, depth: i64) -> Self {
        Self::sized(pose, HALF, depth)
    }

    pub fn sized(pose: Pose, half: i64, depth: i64) -> Self {
        Self { pose, half, depth, centre: pose.point(0, -depth / 2) }
    }

    pub fn grown(&self, margin: i64) -> Self {
        Self::sized(self.pose.shifted(0, margin), self.half + margin, self.depth + 2 * margin)
    }

    pub fn slid(&self, heading: i64, length: i64) -> Self {
        Self::new(Pose { at: self.pose.at.moved(heading, length), ..self.pose }, self.depth)
    }

    /// A base facing as `end` does, `part` out of `whole` of the way to it.
    pub fn on_the_way(&self, end: &Self, part: i64, whole: i64) -> Self {
        let at = self.pose.at.towards(end.pose.at, part, whole);
        Self::new(Pose { at, ..end.pose }, end.depth)
    }

    /// Where the next rank stands.
    pub fn behind(&self) -> Pose {
        self.pose.shifted(0, -self.depth)
    }

    /// Front left, front right, rear right, rear left.
    pub fn corners(&self) -> [Point; 4] {
        let (half, back) = (self.half, -self.depth);
        [(-half, 0), (half, 0), (half, back), (-half, back)].map(|(x, y)| self.pose.point(x, y))
    }

    pub fn nearest(&self, point: Point) -> Point {
        let (right, ahead) = self.pose.local(point);
        self.pose.point(right.clamp(-self.half, self.half), ahead.clamp(-self.depth, 0))
    }

    pub fn distance_to(&self, point: Point) -> i64 {
        self.nearest(point).distance(point)
    }

    /// The gap between two bases that do not overlap.
    pub fn gap(&self, other: &Self) -> i64 {
        let from = |a: &Self, b: &Self| a.corners().map(|corner| b.nearest(corner).squared(corner));
        from(self, other).into_iter().chain(from(other, self)).min().unwrap_or(0).isqrt()
    }

    /// For each edge direction of the two: the direction, the centres' offset, and the offset at
    /// which they touch.
    fn axes(&self, other: &Self) -> [(Point, i64, i64); 4] {
        let line = other.centre.minus(self.centre);
        let angle = other.pose.facing - self.pose.facing;
        let (sin, cos) = (sine(angle).abs(), sine(angle + 90).abs());
        let pair = |own: &Self, far: &Self| {
            let deep = own.depth / 2 + unscale(far.depth / 2 * cos + far.half * sin);
            let wide = own.half + unscale(far.depth / 2 * sin + far.half * cos);
            [(own.pose.facing, deep), (own.pose.facing + 90, wide)].map(|(facing, reach)| {
                let unit = direction(facing);
                (unit, unscale(unit.dot(line)), reach)
            })
        };
        let ([a, b], [c, d]) = (pair(self, other), pair(other, self));
        [a, b, c, d]
    }

    /// How deeply two bases cut into each other; negative if they are apart.
    pub fn cut(&self, other: &Self) -> i64 {
        self.axes(other).iter().map(|(_, offset, reach)| reach - offset.abs()).min().unwrap_or(0)
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        self.cut(other) > SLACK
    }

    /// How far this base can slide on `heading` before it meets `other`, if it ever does.
    pub fn clearance(&self, heading: i64, other: &Self) -> Option<i64> {
        let (mut meets, mut enters, mut leaves) = (0, 0, i64::MAX);
        for (unit, offset, reach) in self.axes(other) {
            let speed = unscale(unit.dot(direction(heading)));
            if speed.abs() < ONE / 1000 {
                if offset.abs() >= reach - SLACK {
                    return None;
                }
                continue;
            }
            let time = |edge: i64| (offset * speed.signum() + edge) * ONE / speed.abs();
            meets = meets.max(time(-reach));
            enters = enters.max(time(SLACK - reach));
            leaves = leaves.min(time(reach - SLACK));
        }
        (enters < leaves).then_some(meets)
    }

    /// Whether the line from `from` to `to` passes through the inside.
    pub fn blocks(&self, from: Point, to: Point) -> bool {
        let middle = Pose { at: self.centre, ..self.pose };
        let ((ax, ay), (bx, by)) = (middle.local(from), middle.local(to));
        let (wide, deep) = (self.half - SLACK, self.depth / 2 - SLACK);
        ax.min(bx) < wide
            && ax.max(bx) > -wide
            && ay.min(by) < deep
            && ay.max(by) > -deep
            && (ax * by - ay * bx).abs() <= wide * (by - ay).abs() + deep * (bx - ax).abs()
    }

    /// How far the furthest-moving corner goes in becoming `other`.
    pub fn travel(&self, other: &Self) -> i64 {
        let moves = self.corners().into_iter().zip(other.corners());
        moves.map(|(from, to)| from.squared(to)).max().unwrap_or(0).isqrt()
    }
}
