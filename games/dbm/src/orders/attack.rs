//! Measuring moves that end lined up: on an enemy, on a wall, or on a friend.

use pbem_ruleset::words::Words;
use pbem_ruleset::{OrderError, Refusal, first_that_works};

use super::Draft;
use super::stride::NO_ROOM;
use crate::rules::contact::Edge;
use crate::rules::movement::{MOST_SQUARED, Path};
use crate::scenario::geometry::{Base, HALF, Pose, SLACK, WIDTH, arc, turn};
use crate::scenario::{Id, WorksId};
use crate::state::{Battle, Place};

/// The wheel, slide and advance that bring the nearest file of a formation to `pose`.
fn line_up(starts: &[(Id, Base)], pose: Pose) -> Option<Path> {
    let wheel = turn(starts[0].1.pose.facing, pose.facing);
    let offsets =
        Battle::wheeled(starts, wheel).0.into_iter().map(|(_, base)| base.pose.local(pose.at));
    let (slide, ahead) = offsets
        .filter(|&(right, ahead)| right.abs() <= HALF && ahead >= -SLACK)
        .min_by_key(|it| it.1)?;
    (wheel.abs() <= 90).then_some(Path::Line { wheel, slide, ahead: ahead.max(0) })
}

/// A formation that can square up at `pose`, listed from the element that would go there.
fn square_up(starts: &[(Id, Base)], pose: Pose) -> Option<Vec<Id>> {
    let opposite = starts.iter().filter_map(|(id, base)| {
        let (degrees, (right, ahead)) =
            (turn(base.pose.facing, pose.facing), base.pose.local(pose.at));
        let fits = degrees.abs() <= MOST_SQUARED
            && ahead >= 0
            && right.abs() <= HALF + arc(ahead, degrees);
        fits.then_some((ahead + 10 * right.abs(), *id))
    });
    let (_, lead) = opposite.min()?;
    let mut ids: Vec<Id> = starts.iter().map(|start| start.0).collect();
    ids.sort_by_key(|&id| id != lead);
    Some(ids)
}

impl Draft {
    /// Takes the nearest of `poses` that the troops can reach.
    fn reach_one(&mut self, ids: &[Id], mut poses: Vec<Pose>) -> Result<(), Refusal> {
        let battle = &self.battle;
        let starts = battle.bases_of(ids)?;
        let effort = |&pose: &Pose| {
            starts.iter().map(|(id, base)| base.travel(&battle.base_at(*id, pose))).min()
        };
        poses.sort_by_cached_key(effort);
        let mut moves: Vec<(Vec<Id>, Path)> = match ids {
            [_] => poses.iter().map(|&pose| (ids.to_vec(), Path::Single(pose))).collect(),
            _ => poses
                .iter()
                .filter_map(|&pose| Some((ids.to_vec(), line_up(&starts, pose)?)))
                .collect(),
        };
        if ids.len() > 1
            && battle.scenario.revision.groups_square_up
            && !moves.iter().any(|(ids, path)| battle.judge(ids, path).is_ok())
        {
            moves.splice(
                ..0,
                poses
                    .iter()
                    .filter_map(|&pose| Some((square_up(&starts, pose)?, Path::Square(pose)))),
            );
        }
        if moves.is_empty() && ids.len() > 1 {
            return Err(Refusal::rule(
                "Contact",
                "no wheel and slide of half a base lines this group up there",
            )
            .hint("move the group opposite first, or charge with single elements"));
        }
        let (ids, path) =
            first_that_works(moves, NO_ROOM, |it| battle.judge(&it.0, &it.1).map(|_| it))?;
        self.go(&ids, path)
    }

    pub(super) fn charge(&mut self, ids: &[Id], enemy: Id, edges: &[Edge]) -> Result<(), Refusal> {
        let battle = &self.battle;
        let name = battle.name(enemy);
        match (battle.place(enemy), battle.base(enemy)) {
            _ if battle.side(enemy) == battle.side(ids[0]) => {
                Err(Refusal::rule("Contact", format!("{name} is a friend")))
            }
            _ if ids.iter().any(|&id| battle.is_fighting(id)) => {
                Err(Refusal::rule("Contact", "they are in close combat already"))
            }
            (Place::Inside(works), _) => self.storm(ids, works),
            (_, Some(base)) => {
                let free = edges.iter().filter(|&&edge| battle.assailant(enemy, edge).is_none());
                self.reach_one(ids, free.map(|edge| edge.of(base)).collect())
            }
            _ => Err(Refusal::rule("Contact", format!("{name} is not on the table"))),
        }
    }

    pub(super) fn storm(&mut self, ids: &[Id], works: WorksId) -> Result<(), Refusal> {
        let walled = &self.battle.scenario.map.works[works];
        if !ids.iter().any(|&id| self.battle.may_storm(id, works)) {
            return Err(Refusal::rule("Walls", format!("these troops cannot storm {}", walled.name))
                .hint("Barbarians storm places that they have not taken, and the town only on foot; Romans `enter` by a gate"));
        }
        self.reach_one(ids, walled.assault_places().collect())
    }

    /// Falls in behind a friend, or at his side.
    pub(super) fn join(
        &mut self,
        ids: &[Id],
        behind: bool,
        words: &mut Words,
    ) -> Result<(), OrderError> {
        words.form("ELEMENT support FRIEND, or ELEMENT beside FRIEND [left|right]");
        let friend = self.battle.read_element(words)?;
        let base = self.battle.base(friend).filter(|_| {
            self.battle.side(friend) == self.battle.side(ids[0]) && !ids.contains(&friend)
        });
        let (Some(base), [_]) = (base, ids) else {
            return Err(Refusal::rule(
                "Groups",
                "one element at a time falls in on a friend who is in the open",
            )
            .into());
        };
        let sides = match behind {
            true => return Ok(self.reach_one(ids, vec![base.behind()])?),
            false if words.take("left") => vec![-WIDTH],
            false if words.take("right") => vec![WIDTH],
            false => vec![-WIDTH, WIDTH],
        };
        Ok(self
            .reach_one(ids, sides.into_iter().map(|right| base.pose.shifted(right, 0)).collect())?)
    }
}
