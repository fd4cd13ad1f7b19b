//! Fighting at and inside walls. Those inside have no measured place, and the best meet each attack.

use pbem_ruleset::{Dice, Refusal, Story};

use super::{Contest, Footing};
use crate::scenario::{Class, Going, Id, Side, WorksId, WorksKind, require_switch};
use crate::state::{Battle, Foothold, Place, Post};

/// One Barbarian against one Roman.
#[derive(Clone, Copy)]
pub struct Bout {
    pub attacker: Id,
    pub defender: Id,
    pub support: Option<Id>,
    /// Spare elements inside who lap round the attacker, and round the defender.
    overlaps: [i64; 2],
}

#[derive(Default)]
pub struct Assault {
    pub bouts: Vec<Bout>,
    /// Attackers at a stretch of wall that nobody is left to man.
    unopposed: Vec<Id>,
}

impl Battle {
    /// The Romans inside, in the order that they are called on.
    pub fn defenders(&self, works: WorksId) -> Vec<Id> {
        let mut defenders = self.index.inside(Side::Romans, works).to_vec();
        defenders.sort_by_cached_key(|&id| {
            let class = self.class(id);
            (
                class == Class::Artillery,
                self.is_broken(id),
                class.is_mounted(),
                self.is_general(id),
                -self.kind(id).factors[0],
                self.kind(id).grade as u8,
            )
        });
        defenders
    }

    /// Gives defenders their posts, or with none leaves them to go where they are needed.
    pub fn man(
        &mut self,
        ids: &[Id],
        post: Option<Post>,
        story: &mut Story,
    ) -> Result<(), Refusal> {
        require_switch(self.scenario.revision.walls_have_posts)?;
        if ids.is_empty() || (1..ids.len()).any(|place| ids[..place].contains(&ids[place])) {
            return Err(Refusal::new("the order must name each of its elements once"));
        }
        for &id in ids {
            self.own(self.command_of(id))?;
            let is_inside = matches!(self.place(id), Place::Inside(_));
            if self.side(id) != Side::Romans || !is_inside || !self.class(id).is_foot() {
                let reason =
                    format!("only Roman foot inside walls man them, and not {}", self.name(id));
                return Err(Refusal::rule("Walls", reason));
            }
            self.state.elements[id].post = post;
        }
        story.tell(|| {
            let deed = match post {
                None => "will man whichever wall is attacked".to_owned(),
                Some(Post::Reserve) => "stand back from the walls, in reserve".to_owned(),
                Some(wall) => format!("man the {} wall", wall.word()),
            };
            self.line_of(ids, &deed, "")
        });
        Ok(())
    }

    /// The Barbarians who are lined up on these walls.
    pub fn stormers(&self, works: WorksId) -> Vec<Id> {
        let walls = self.walls(works);
        let near = self.index.near(Side::Barbarians, walls.centre, walls.half + walls.depth / 2);
        let mut stormers: Vec<Id> =
            near.map(|(id, _)| id).filter(|&id| self.storming(id) == Some(works)).collect();
        stormers.sort_unstable();
        stormers
    }

    /// The rank that came over the wall behind an intruder, and is still there.
    pub(super) fn rank_inside(&self, id: Id) -> Option<Id> {
        let own = self.state.elements[id].foothold?;
        own.rear.filter(|&rear| {
            self.state.elements[rear].foothold == Some(Foothold { rear: None, foe: None, ..own })
        })
    }

    /// Takes from `spare` the first who `fits` and may stand at the wall before `attacker`: those
    /// posted there, and then those with no post. Anyone may meet an intruder.
    fn call_up(&self, spare: &mut Vec<Id>, attacker: Id, fits: impl Fn(Id) -> bool) -> Option<Id> {
        let wall =
            self.base(attacker).map(|base| Post::ALL[(base.pose.facing as usize / 90 + 2) % 4]);
        let with = |post: Option<Post>| {
            let is_there = |id: Id| wall.is_none() || self.state.elements[id].post == post;
            spare.iter().position(|&id| is_there(id) && fits(id))
        };
        let place = with(wall).or_else(|| with(None))?;
        Some(spare.remove(place))
    }

    /// Who fights whom. Those who are already in are met first.
    pub fn sieges(&self, works: WorksId) -> Assault {
        let (stormers, mut siege) = (self.stormers(works), Assault::default());
        let within = self.index.inside(Side::Barbarians, works);
        if stormers.is_empty() && within.is_empty() {
            return siege;
        }
        let foothold = |id: Id| self.state.elements[id].foothold;
        let rears: Vec<Id> = within.iter().filter_map(|&id| self.rank_inside(id)).collect();
        let mut intruders: Vec<Id> =
            within.iter().copied().filter(|id| !rears.contains(id)).collect();
        let mut spare = self.defenders(works);
        let foe = |id: Id| foothold(id)?.foe;
        intruders.sort_by_cached_key(|&id| {
            let is_matched = foe(id).is_some_and(|foe| spare.contains(&foe));
            (!is_matched, self.is_general(id), -self.kind(id).factors[0])
        });
        let bout =
            |attacker, defender| Bout { attacker, defender, support: None, overlaps: [0, 0] };
        for &attacker in &intruders {
            let defender = self
                .call_up(&mut spare, attacker, |id| foe(attacker) == Some(id))
                .or_else(|| self.call_up(&mut spare, attacker, |_| true));
            siege.bouts.extend(defender.map(|defender| bout(attacker, defender)));
        }
        let inside = siege.bouts.len();
        for attacker in stormers {
            let mut won = within.iter().filter_map(|&id| foothold(id));
            let is_won =
                won.any(|it| self.base(attacker).is_some_and(|base| base.pose.matches(it.way_in)));
            match self.call_up(&mut spare, attacker, |id| !is_won && self.class(id).is_foot()) {
                Some(defender) => siege.bouts.push(bout(attacker, defender)),
                None => siege.unopposed.push(attacker),
            }
        }
        for bout in &mut siege.bouts {
            bout.support = self.call_up(&mut spare, bout.attacker, |rear| {
                self.support(bout.defender, rear, bout.attacker, Going::Good).is_some()
            });
        }
        spare.retain(|&id| self.class(id) != Class::Artillery);
        // An intruder with a foothold has the wall on one side of him.
        let flanks = [if self.scenario.revision.footholds { 1 } else { 2 }, 2];
        for (side, spares) in [spare.len(), intruders.len() - inside].into_iter().enumerate() {
            for helper in 0..spares.min(flanks[side] * inside) {
                siege.bouts[helper % inside].overlaps[side] += 1;
            }
        }
        siege
    }

    pub(super) fn siege_contest(&self, works: WorksId, bout: &Bout) -> Contest {
        let combat = &self.scenario.file.combat;
        let is_town = self.scenario.map.works[works].kind == WorksKind::Town;
        let mut defender = self.fighter(bout.defender, bout.attacker, false);
        defender.going = Going::Good;
        let attacker = if self.base(bout.attacker).is_some() {
            self.close_in(&mut defender, bout.attacker, bout.support, Going::Good);
            defender.add(true, "behind walls", combat.fortified);
            defender.add(is_town, "towers", combat.towers);
            // Nobody is ridden down behind a wall.
            defender.going = Going::Rough;
            self.in_melee(bout.attacker, bout.defender)
        } else {
            let footholds = self.scenario.revision.footholds;
            let going = if is_town && !footholds { Going::Difficult } else { Going::Good };
            let mut attacker = self.fighter(bout.attacker, bout.defender, false);
            attacker.going = going;
            attacker.footing = match self.way_back(bout.attacker) {
                Some(_) => Footing::Open,
                None if footholds => Footing::Walled,
                None => Footing::Cornered,
            };
            (defender.going, defender.footing) = (going, Footing::Cornered);
            self.close_in(&mut attacker, bout.defender, self.rank_inside(bout.attacker), going);
            self.close_in(&mut defender, bout.attacker, bout.support, going);
            attacker.add(true, "outnumbered", bout.overlaps[0] * combat.overlap);
            defender.add(true, "outnumbered", bout.overlaps[1] * combat.overlap);
            attacker
        };
        let fighters = if self.mover() == Side::Barbarians {
            [attacker, defender]
        } else {
            [defender, attacker]
        };
        Contest { fighters, shooting: false }
    }

    pub(super) fn storm(&mut self, works: WorksId, dice: &mut Dice, story: &mut Story) {
        let bouts: Vec<(Bout, bool)> = self
            .sieges(works)
            .bouts
            .into_iter()
            .map(|it| (it, self.base(it.attacker).is_some()))
            .collect();
        for (bout, at_wall) in bouts {
            if at_wall && self.storming(bout.attacker) != Some(works) {
                continue;
            }
            let contest = self.siege_contest(works, &bout);
            let verdict = self.settle(&contest, dice, story);
            match verdict.loser.map(|place| contest.fighters[place].id) {
                Some(loser) if loser == bout.attacker => self.give_ground(loser, verdict.fate),
                Some(foe) if at_wall => self.climb_in(bout.attacker, Some(foe), works, story),
                _ => {}
            }
        }
    }

    /// Attackers whom nobody meets go over the wall.
    pub fn climb_unmanned_walls(&mut self, story: &mut Story) {
        for works in self.all_works() {
            for id in self.sieges(works).unopposed {
                if !self.is_flanked(id) {
                    self.climb_in(id, None, works, story);
                }
            }
        }
    }

    fn climb_in(&mut self, id: Id, foe: Option<Id>, works: WorksId, story: &mut Story) {
        let rear = self
            .rank_behind(id)
            .filter(|&rear| self.class(rear) == self.class(id) && !self.is_engaged(rear));
        let ids: Vec<Id> = [id].into_iter().chain(rear).collect();
        let way_in =
            self.base(id).map(|base| base.pose).filter(|_| self.scenario.revision.footholds);
        for &climber in &ids {
            self.put(climber, Place::Inside(works));
            let (rear, foe) = if climber == id { (rear, foe) } else { (None, None) };
            self.state.elements[climber].foothold =
                way_in.map(|way_in| Foothold { way_in, rear, foe });
        }
        if let Some(foe) = foe {
            self.state.elements[foe].post = None;
        }
        let name = &self.scenario.map.works[works].name;
        story.tell(|| self.line_of(&ids, &format!("go over the wall of {name}"), ""));
    }
}
