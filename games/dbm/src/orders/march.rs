//! Orders that make no contact: ahead, back, wheels, marches and changes of formation.

use pbem_ruleset::words::Words;
use pbem_ruleset::{OrderError, Refusal};

use super::stride::{ARRIVED, Stride};
use super::{Draft, reading};
use crate::rules::movement::Path;
use crate::scenario::geometry::{PACE, Point, Pose, WIDTH, paces, turn};
use crate::scenario::{Class, Compass, Going, Grade, Id};
use crate::state::Battle;

/// More moves than any bound's PIPs can buy. Those of the set-up are free.
const MOST_MOVES: i64 = 24;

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
        for _ in 0..MOST_MOVES {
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
        Err(Refusal::new(format!("one order makes at most {MOST_MOVES} moves"))
            .hint(format!("order `{verb} {}`, and then the rest", paces(covered))))
    }

    pub(super) fn ahead(
        &mut self,
        ids: &[Id],
        distance: Option<i64>,
        gate: Option<Compass>,
    ) -> Result<(), Refusal> {
        let verb = gate.map_or("ahead".to_owned(), |gate| format!("sally {}", gate.word()));
        self.cover(ids, distance, &verb, |battle, left| battle.stride_ahead(ids, left, gate))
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
            .map(|(_, base)| self.battle.scenario.map.going(base))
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
            if refusal.advice.is_some() {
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
        starts.sort_by_cached_key(|&(id, base)| {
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
