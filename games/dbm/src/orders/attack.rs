//! Measuring moves that end lined up: on an enemy, on a wall, or on a friend.

use pbem_ruleset::words::Words;
use pbem_ruleset::{OrderError, Refusal, first_that_works};

use super::Draft;
use super::stride::NO_ROOM;
use crate::rules::contact::Edge;
use crate::rules::movement::Path;
use crate::scenario::geometry::{Base, HALF, Pose, SLACK, WIDTH, turn};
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

impl Draft {
    /// Takes the nearest of `poses` that the troops can reach.
    fn reach_one(&mut self, ids: &[Id], mut poses: Vec<Pose>) -> Result<(), Refusal> {
        let battle = &self.battle;
        let starts = battle.bases_of(ids)?;
        let effort = |&pose: &Pose| {
            starts.iter().map(|(id, base)| base.travel(&battle.base_at(*id, pose))).min()
        };
        poses.sort_by_cached_key(effort);
        let paths: Vec<Path> = match ids {
            [_] => poses.into_iter().map(Path::Single).collect(),
            _ => poses.into_iter().filter_map(|pose| line_up(&starts, pose)).collect(),
        };
        if paths.is_empty() && ids.len() > 1 {
            return Err(Refusal::rule(
                "Contact",
                "no wheel and slide of half a base lines this group up there",
            )
            .hint("move the group opposite first, or charge with single elements"));
        }
        let path = first_that_works(paths, NO_ROOM, |path| battle.judge(ids, &path).map(|_| path))?;
        self.go(ids, path)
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
