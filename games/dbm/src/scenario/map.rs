//! The ground: going, sight, roads and walls.

use super::Compass;
use super::file::{File, Going, Terrain, WorksKind};
use super::geometry::{Base, PACE, Point, Pose, SLACK, WIDTH, encloses, length_inside};

/// A column whose head keeps this close to a road's middle is on it.
pub const ROAD_REACH: i64 = 25 * PACE;

pub struct Map {
    pub width: i64,
    pub depth: i64,
    /// The south bank.
    pub bank: i64,
    /// Where the far table begins.
    pub far: i64,
    pub features: Vec<Feature>,
    pub roads: Vec<(Point, Point)>,
    pub works: Vec<Works>,
    wood_sight: i64,
}

pub struct Feature {
    pub kind: Terrain,
    pub outline: Vec<Point>,
    pub bounds: Base,
}

/// A fort, the camp or the town.
pub struct Works {
    pub key: String,
    pub name: String,
    pub kind: WorksKind,
    pub gates: Vec<Compass>,
    pub walls: Base,
}

fn upright(least: Point, most: Point) -> Base {
    let front = Pose::new(Point((least.0 + most.0) / 2, least.1), 0);
    Base::sized(front, (most.0 - least.0) / 2, most.1 - least.1)
}

impl Feature {
    fn new(kind: Terrain, outline: &[[i64; 2]]) -> Self {
        let outline: Vec<Point> = outline.iter().copied().map(Point::paces).collect();
        let extreme = |pick: fn(i64, i64) -> i64| {
            outline.iter().fold(outline[0], |a, b| Point(pick(a.0, b.0), pick(a.1, b.1)))
        };
        Self { kind, bounds: upright(extreme(i64::min), extreme(i64::max)), outline }
    }

    pub fn holds(&self, point: Point) -> bool {
        self.is_near(point, 0) && encloses(&self.outline, point)
    }

    fn is_near(&self, point: Point, reach: i64) -> bool {
        let Base { centre, half, depth, .. } = self.bounds;
        (point.0 - centre.0).abs() <= half + reach
            && (point.1 - centre.1).abs() <= depth / 2 + reach
    }

    pub fn going(&self) -> Going {
        match self.kind {
            Terrain::GentleHill => Going::Good,
            Terrain::Brush => Going::Rough,
            Terrain::Wood | Terrain::SteepHill => Going::Difficult,
        }
    }

    fn is_hill(&self) -> bool {
        matches!(self.kind, Terrain::GentleHill | Terrain::SteepHill)
    }
}

impl Works {
    /// The middle of a wall, facing out, and half its length.
    pub fn wall(&self, side: Compass) -> (Pose, i64) {
        let (out, half) = match side {
            Compass::North | Compass::South => (self.walls.depth / 2, self.walls.half),
            Compass::East | Compass::West => (self.walls.half, self.walls.depth / 2),
        };
        (Pose::new(self.walls.centre, side.facing()).shifted(0, out), half)
    }

    pub fn gate(&self, side: Compass) -> Pose {
        self.wall(side).0
    }

    /// The places on one wall, each a base wide and facing out.
    pub fn places(&self, side: Compass) -> impl Iterator<Item = Pose> + use<> {
        let (wall, half) = self.wall(side);
        let count = 2 * half / WIDTH;
        (0..count).map(move |place| wall.shifted((2 * place + 1 - count) * WIDTH / 2, 0))
    }

    /// Where attackers stand, all round.
    pub fn assault_places(&self) -> impl Iterator<Item = Pose> {
        Compass::ALL.into_iter().flat_map(|side| self.places(side)).map(|pose| pose.turned(180))
    }
}

impl Map {
    pub fn new(data: &File) -> Self {
        let map = &data.table;
        let stretches = map.roads.iter().flat_map(|road| road.windows(2));
        let works = map.works.iter().map(|works| {
            let ([x, y], [wide, deep]) = (works.corner, works.size);
            Works {
                key: works.key.clone(),
                name: works.name.clone(),
                kind: works.kind,
                gates: works.gates.clone(),
                walls: upright(Point::paces([x, y]), Point::paces([x + wide, y + deep])),
            }
        });
        Self {
            width: map.width * PACE,
            depth: map.depth * PACE,
            bank: map.river * PACE,
            far: map.far * PACE,
            features: map.features.iter().map(|it| Feature::new(it.kind, &it.outline)).collect(),
            roads: stretches.map(|ends| (Point::paces(ends[0]), Point::paces(ends[1]))).collect(),
            works: works.collect(),
            wood_sight: data.weather.wood_sight * PACE,
        }
    }

    pub fn has(&self, point: Point) -> bool {
        (-SLACK..=self.width + SLACK).contains(&point.0)
            && (-SLACK..=self.depth + SLACK).contains(&point.1)
    }

    pub fn holds(&self, base: &Base) -> bool {
        base.corners().into_iter().all(|corner| self.has(corner))
    }

    /// The worst going under a base's corners and centre.
    pub fn going(&self, base: &Base) -> Going {
        let under = self.features.iter().filter(|feature| {
            feature.is_near(base.centre, WIDTH)
                && base.corners().into_iter().chain([base.centre]).any(|at| feature.holds(at))
        });
        under.map(Feature::going).max().unwrap_or(Going::Good)
    }

    pub fn is_on_road(&self, point: Point) -> bool {
        self.roads.iter().any(|&(start, end)| point.onto(start, end).within(ROAD_REACH, point))
    }

    /// Whether `high` stands on a hill, clearly nearer its top than `low`.
    pub fn is_uphill(&self, high: Point, low: Point) -> bool {
        self.features.iter().any(|hill| {
            let top = hill.bounds.centre;
            hill.is_hill() && hill.holds(high) && high.distance(top) + 10 * PACE < low.distance(top)
        })
    }

    /// Whether the ground allows a line of sight, whatever the weather.
    pub fn is_in_view(&self, from: Point, to: Point) -> bool {
        let screens = |feature: &Feature| match feature.kind {
            Terrain::Brush => false,
            _ if !feature.bounds.blocks(from, to) => false,
            Terrain::Wood => length_inside(&feature.outline, from, to) > self.wood_sight,
            Terrain::GentleHill | Terrain::SteepHill => {
                !feature.holds(from)
                    && !feature.holds(to)
                    && length_inside(&feature.outline, from, to) > 0
            }
        };
        !self.works.iter().any(|works| works.walls.blocks(from, to))
            && !self.features.iter().any(screens)
    }

    /// The next point to make for on the way to `goal`: the goal itself, or a corner by which to
    /// keep `margin` clear of walls, and of difficult going if `formed`.
    pub fn steer(&self, from: Point, goal: Point, margin: i64, formed: bool) -> Point {
        let thickets = self.features.iter().filter(|it| formed && it.going() == Going::Difficult);
        let obstacles =
            self.works.iter().map(|works| works.walls).chain(thickets.map(|it| it.bounds));
        // Whoever starts or ends closer than the margin only has to come no closer.
        let kept = |obstacle: &Base| {
            let room = obstacle.distance_to(from).min(obstacle.distance_to(goal)) * 7 / 10;
            obstacle.grown(margin.min(room))
        };
        let first = obstacles
            .filter(|obstacle| !obstacle.blocks(goal, goal))
            .filter(|obstacle| kept(obstacle).blocks(from, goal))
            .min_by_key(|obstacle| obstacle.distance_to(from));
        let Some(obstacle) = first else { return goal };
        let corners = obstacle.grown(margin + 10 * PACE).corners().into_iter();
        corners
            .filter(|&corner| self.has(corner) && !corner.within(30 * PACE, from))
            .filter(|&corner| !kept(&obstacle).blocks(from, corner))
            .min_by_key(|&corner| {
                let detour = if obstacle.blocks(corner, goal) { obstacle.depth } else { 0 };
                from.distance(corner) + corner.distance(goal) + detour
            })
            .unwrap_or(goal)
    }
}
