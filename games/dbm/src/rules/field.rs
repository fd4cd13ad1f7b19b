//! Questions about the position: who is what, who is where, and who sees whom.

use crate::scenario::geometry::{Base, PACE, Point, Pose, RADIUS};
use crate::scenario::{
    Class, CommandId, Going, Id, Listed, Role, Side, TroopType, WorksId, WorksKind,
};
use crate::state::{Battle, Command, Phase, Place, Weather};

impl Battle {
    pub fn name(&self, id: Id) -> &str {
        &self.scenario.roll[id].name
    }

    /// "C7 Wb(S)".
    pub fn title(&self, id: Id) -> String {
        format!("{} {}", self.name(id), self.kind(id).name)
    }

    pub fn kind(&self, id: Id) -> &TroopType {
        let enlisted = &self.scenario.roll[id];
        let on_foot = enlisted.on_foot.as_ref().filter(|_| self.state.elements[id].dismounted);
        on_foot.unwrap_or(&enlisted.kind)
    }

    pub fn class(&self, id: Id) -> Class {
        self.kind(id).class
    }

    pub fn depth(&self, id: Id) -> i64 {
        self.kind(id).depth * PACE
    }

    pub fn side(&self, id: Id) -> Side {
        self.scenario.roll[id].side
    }

    pub fn command_of(&self, id: Id) -> CommandId {
        self.scenario.roll[id].command
    }

    pub fn listed(&self, command: CommandId) -> &Listed {
        &self.scenario.commands[command]
    }

    pub fn command(&self, command: CommandId) -> &Command {
        &self.state.commands[command]
    }

    /// Active, and not demoralised.
    pub fn is_fit(&self, command: CommandId) -> bool {
        self.command(command).active && !self.command(command).broken
    }

    pub fn elements_of(&self, command: CommandId) -> std::ops::Range<Id> {
        self.listed(command).elements.clone()
    }

    pub fn living(&self, command: CommandId) -> impl Iterator<Item = Id> {
        self.elements_of(command).filter(|&id| self.is_in_play(id))
    }

    pub fn place(&self, id: Id) -> Place {
        self.state.elements[id].place
    }

    pub fn base(&self, id: Id) -> Option<&Base> {
        self.index.base(id)
    }

    pub fn base_at(&self, id: Id, pose: Pose) -> Base {
        Base::new(pose, self.depth(id))
    }

    /// An element's base, or the walls that it is inside.
    pub fn footprint(&self, id: Id) -> Option<&Base> {
        match self.place(id) {
            Place::Inside(works) => Some(self.walls(works)),
            _ => self.base(id),
        }
    }

    pub fn walls(&self, works: WorksId) -> &Base {
        &self.scenario.map.works[works].walls
    }

    /// The only way that an element's place changes, so that the index keeps up.
    pub fn put(&mut self, id: Id, place: Place) {
        let side = self.side(id);
        if let Place::Inside(works) = std::mem::replace(&mut self.state.elements[id].place, place) {
            self.index.set_inside(side, id, works, false);
        }
        if let Place::Inside(works) = place {
            self.index.set_inside(side, id, works, true);
        } else {
            (self.state.elements[id].post, self.state.elements[id].foothold) = (None, None);
        }
        let base = match place {
            Place::Field(pose) => Some(self.base_at(id, pose)),
            _ => None,
        };
        self.index.set_base(side, id, base);
    }

    /// The side that is setting up or moving.
    pub fn mover(&self) -> Side {
        match self.state.phase {
            Phase::SetUp(side) | Phase::Bound(side) => side,
            _ => Side::Barbarians,
        }
    }

    pub fn is_in_play(&self, id: Id) -> bool {
        !matches!(self.place(id), Place::Lost | Place::Exited)
    }

    pub fn is_broken(&self, id: Id) -> bool {
        self.command(self.command_of(id)).broken
    }

    /// The command whose general gives this one its orders.
    pub fn ordered_by(&self, command: CommandId) -> CommandId {
        if self.command(command).united { self.listed(command).senior } else { command }
    }

    pub fn is_general(&self, id: Id) -> bool {
        self.listed(self.ordered_by(self.command_of(id))).general == Some(id)
    }

    /// Whether two elements may be of one group.
    pub fn are_comrades(&self, a: Id, b: Id) -> bool {
        self.ordered_by(self.command_of(a)) == self.ordered_by(self.command_of(b))
            && self.is_broken(a) == self.is_broken(b)
    }

    pub fn is_impetuous(&self, id: Id) -> bool {
        self.scenario.roll[id].irregular && self.kind(id).impetuous
    }

    /// A side's elements in the open.
    pub fn in_field(&self, side: Side) -> impl Iterator<Item = (Id, &Base)> {
        let ids = self.scenario.commands_of(side).flat_map(|it| self.elements_of(it));
        ids.filter_map(|id| Some((id, self.base(id)?)))
    }

    pub fn all_works(&self) -> std::ops::Range<WorksId> {
        0..self.scenario.map.works.len()
    }

    pub fn is_manned(&self, works: WorksId) -> bool {
        !self.index.inside(Side::Romans, works).is_empty()
    }

    /// Whether the Barbarians have anything to storm there.
    pub fn is_hostile(&self, works: WorksId) -> bool {
        let prize = self.scenario.map.works[works].kind != WorksKind::Camp;
        self.is_manned(works) || (prize && !self.state.fallen[works])
    }

    pub fn with_role(&self, role: Role) -> Vec<CommandId> {
        (0..self.scenario.commands.len()).filter(|&it| self.listed(it).role == role).collect()
    }

    /// One move's length in the given going.
    pub fn allowance(&self, id: Id, going: Going) -> i64 {
        let fogbound = self.state.weather == Weather::Fog && self.side(id) == Side::Romans;
        let most = if fogbound { self.scenario.file.weather.fog_move } else { i64::MAX };
        self.kind(id).moves[going as usize].min(most) * PACE
    }

    /// The worst going on the way from one base to another.
    pub fn going_between(&self, from: &Base, to: &Base) -> Going {
        [from, &from.on_the_way(to, 1, 2), to]
            .map(|base| self.scenario.map.going(base))
            .into_iter()
            .fold(Going::Good, Going::max)
    }

    /// The element in the way of a base, leaving out those that `ignored` picks.
    pub fn obstruction(&self, base: &Base, ignored: impl Fn(Id) -> bool) -> Option<Id> {
        let mut near = self.index.all_near(base.centre, RADIUS);
        near.find(|(other, theirs)| !ignored(*other) && base.overlaps(theirs))
            .map(|(other, _)| other)
    }

    pub fn wall_in_the_way(&self, base: &Base) -> Option<WorksId> {
        self.all_works().find(|&works| {
            let walls = self.walls(works);
            walls.centre.within(walls.half + walls.depth + RADIUS, base.centre)
                && base.overlaps(walls)
        })
    }

    pub fn has_room(&self, base: &Base, ignored: impl Fn(Id) -> bool) -> bool {
        self.obstruction(base, ignored).is_none()
            && self.scenario.map.holds(base)
            && self.wall_in_the_way(base).is_none()
    }

    /// Mounted troops ride through psiloi, and psiloi slip through friends facing along their way.
    pub fn passes_through(&self, id: Id, facing: i64, other: Id, theirs: &Base) -> bool {
        let lengthways = (facing - theirs.pose.facing) % 180 == 0;
        self.side(id) == self.side(other)
            && ((self.class(id).is_mounted() && self.class(other) == Class::Psiloi)
                || (self.class(id) == Class::Psiloi && lengthways))
    }

    /// How far a base can slide, up to `most`, before it meets a wall or an element not `ignored`.
    pub fn run(
        &self,
        base: &Base,
        heading: i64,
        most: i64,
        ignored: impl Fn(Id, &Base) -> bool,
    ) -> i64 {
        let near = self.index.all_near(base.centre.moved(heading, most / 2), most / 2 + RADIUS);
        let bases =
            near.filter(|(other, theirs)| !ignored(*other, theirs)).map(|(_, theirs)| theirs);
        let walls = self.all_works().map(|works| self.walls(works));
        let walls =
            walls.filter(|it| it.centre.within(it.half + it.depth + most + RADIUS, base.centre));
        bases.chain(walls).filter_map(|other| base.clearance(heading, other)).fold(most, i64::min)
    }

    /// Whether any enemy of `side`, in the open or behind walls, is nearer than `reach`.
    pub fn is_enemy_within(&self, side: Side, base: &Base, reach: i64) -> bool {
        let enemy = side.enemy();
        let held = self.all_works().filter(|&works| !self.index.inside(enemy, works).is_empty());
        let near = self.index.near(enemy, base.centre, reach + RADIUS).map(|(_, theirs)| theirs);
        let walls = held.map(|works| self.walls(works));
        let walls =
            walls.filter(|it| it.centre.within(it.half + it.depth + reach + RADIUS, base.centre));
        near.chain(walls).any(|theirs| base.gap(theirs) < reach)
    }

    /// How far anyone can see, if the weather sets a limit.
    pub fn visibility(&self) -> Option<i64> {
        match self.state.weather {
            Weather::Fog => Some(self.scenario.file.weather.fog_sight * PACE),
            Weather::Snow => Some(self.scenario.file.weather.snow_sight * PACE),
            Weather::Clear => None,
        }
    }

    /// Sight runs from the nearest point of a base or a wall.
    pub fn sees_point(&self, from: &Base, point: Point) -> bool {
        let eye = from.nearest(point);
        self.visibility().is_none_or(|limit| eye.within(limit, point))
            && self.scenario.map.is_in_view(eye, point)
    }

    pub fn sees(&self, from: &Base, other: &Base) -> bool {
        self.sees_point(from, other.nearest(from.nearest(other.centre)))
    }

    /// Where a command keeps watch from: each base in the open, and its walls once.
    pub fn lookouts(&self, command: CommandId) -> Vec<Base> {
        let elements = self.elements_of(command);
        let mut lookouts: Vec<Base> =
            elements.filter_map(|id| self.footprint(id).copied()).collect();
        lookouts.dedup();
        lookouts
    }
}
