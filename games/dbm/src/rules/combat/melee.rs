//! Close combat in the open.

use pbem_ruleset::{Dice, Story};

use super::{Contest, Fighter};
use crate::rules::contact::Edge;
use crate::scenario::geometry::{HALF, TOUCH};
use crate::scenario::{Fate, Going, Id, Support};
use crate::state::{Battle, CombatOrder};

impl Battle {
    /// The enemy against whom an element is the main opponent: the one to its front, unless that
    /// one is already taken up with another, or only backs a rank that is.
    fn opponent(&self, id: Id) -> Option<Id> {
        let (enemy, edge) = self.target(id)?;
        if edge == Edge::Front {
            return Some(enemy);
        }
        let taken = self.is_fighting(enemy) || self.backs_a_fight(enemy);
        (!taken && self.flankers(enemy).next().is_some_and(|(_, first)| first == id))
            .then_some(enemy)
    }

    /// Every pair that will fight, the moving side's element first.
    pub(super) fn duels(&self) -> Vec<[Id; 2]> {
        let mover = self.mover();
        let pair = |id| {
            self.opponent(id)
                .map(|enemy| if self.side(id) == mover { [id, enemy] } else { [enemy, id] })
        };
        let mut duels: Vec<[Id; 2]> = (0..self.scenario.roll.len()).filter_map(pair).collect();
        duels.sort_unstable();
        duels.dedup();
        duels
    }

    pub fn duel(&self, [first, second]: [Id; 2]) -> Contest {
        Contest {
            fighters: [self.in_melee(first, second), self.in_melee(second, first)],
            shooting: false,
        }
    }

    /// The row that lets `rear` support `id` against `enemy`.
    pub(super) fn support(&self, id: Id, rear: Id, enemy: Id, going: Going) -> Option<&Support> {
        self.scenario.file.combat.supports.iter().find(|row| {
            row.front.contains(&self.class(id))
                && row.rear.contains(&self.kind(rear).name)
                && row.against.as_ref().is_none_or(|against| against.contains(&self.class(enemy)))
                && (!row.good_going || going == Going::Good)
        })
    }

    /// Adds what counts in any close combat: the general, the rank behind and the ground underfoot.
    pub fn close_in(&self, fighter: &mut Fighter, enemy: Id, rear: Option<Id>, enemy_going: Going) {
        let (id, combat) = (fighter.id, &self.scenario.file.combat);
        fighter.add(self.is_general(id), "general", combat.general);
        let support = rear.and_then(|rear| self.support(id, rear, enemy, fighter.going));
        fighter.add(true, "rear support", support.map_or(0, |row| row.bonus));
        let swept = self.kind(enemy).kills_rear && self.class(id).is_foot();
        fighter.companion = rear.filter(|_| swept || support.is_some_and(|row| row.shares_fate));
        let mounted = self.class(id).is_mounted();
        fighter.add(
            mounted && fighter.going.max(enemy_going) > Going::Good,
            "bad going",
            combat.mounted_bad_going,
        );
        let hampered = fighter.going > Going::Good && self.class(enemy).is_foot();
        fighter.add(hampered, "bad going", self.kind(id).bad_going);
    }

    pub(super) fn in_melee(&self, id: Id, enemy: Id) -> Fighter {
        let (combat, table) = (&self.scenario.file.combat, &self.scenario.map);
        let mut fighter = self.fighter(id, enemy, false);
        let rear = self.rank_behind(id);
        let enemy_going = self.base(enemy).map_or(Going::Rough, |base| table.going(base));
        self.close_in(&mut fighter, enemy, rear, enemy_going);
        if let Some((own, theirs)) = self.base(id).zip(self.base(enemy)) {
            fighter.add(table.is_uphill(own.centre, theirs.centre), "uphill", combat.uphill);
            let on_bank = theirs.centre.1 < table.bank
                && own.centre.1 > table.bank
                && own.pose.at.1 <= table.bank + HALF + TOUCH;
            fighter.add(on_bank, "river bank", combat.river_bank);
        }
        // An attack on the supporting rank counts against the front one.
        let attacked =
            |edge| [id].into_iter().chain(rear).any(|rank| self.assailant(rank, edge).is_some());
        for (edge, side, flanked, overlapped) in [
            (Edge::Left, -1, "left flank", "overlapped left"),
            (Edge::Right, 1, "right flank", "overlapped right"),
        ] {
            if attacked(edge) {
                fighter.add(true, flanked, combat.flank);
            } else {
                fighter.add(self.is_overlapped(id, side), overlapped, combat.overlap);
            }
        }
        fighter.add(attacked(Edge::Rear), "rear attacked", combat.flank);
        fighter
    }

    /// In the order that the moving side's standing order gives.
    pub fn in_usual_order(&self, mut duels: Vec<[Id; 2]>) -> Vec<[Id; 2]> {
        let order = self.combat_order();
        duels.sort_by_cached_key(|&pair| {
            let x = self.base(pair[0]).map_or(0, |base| base.centre.0);
            match order {
                CombatOrder::West => x,
                CombatOrder::East => -x,
                CombatOrder::Best | CombatOrder::Ask => {
                    let [own, enemy] = self.duel(pair).fighters;
                    enemy.total() - own.total()
                }
            }
        });
        duels
    }

    pub(super) fn are_met(&self, [first, second]: [Id; 2]) -> bool {
        self.opponent(first) == Some(second) || self.opponent(second) == Some(first)
    }

    /// Fights those of `duels` that still stand when their turn comes, and says who has fought.
    pub(super) fn fight_in_the_open(
        &mut self,
        duels: &[[Id; 2]],
        dice: &mut Dice,
        story: &mut Story,
    ) -> Vec<bool> {
        let mut fought = vec![false; self.scenario.roll.len()];
        for &pair @ [first, second] in duels {
            if self.are_met(pair) && !fought[first] && !fought[second] {
                (fought[first], fought[second]) = (true, true);
                self.fight_duel(pair, dice, story);
            }
        }
        fought
    }

    fn fight_duel(&mut self, pair: [Id; 2], dice: &mut Dice, story: &mut Story) {
        let fronted =
            pair.map(|id| self.target(id).is_some_and(|(enemy, _)| pair.contains(&enemy)));
        let verdict = self.settle(&self.duel(pair), dice, story);
        let Some(place) = verdict.loser.filter(|_| verdict.fate != Fate::Stands) else { return };
        let (loser, winner) = (pair[place], pair[1 - place]);
        self.give_ground(loser, verdict.fate);
        let helpers: Vec<Id> = self.flankers(winner).map(|(_, helper)| helper).collect();
        for helper in helpers {
            self.give_ground(helper, Fate::Recoils);
        }
        let holds_back = !self.scenario.roll[winner].irregular
            && self.class(winner).is_foot()
            && self.class(loser).is_mounted();
        if fronted[1 - place] && self.kind(winner).pursues && !holds_back && !self.is_broken(winner)
        {
            self.pursue(winner, loser);
        }
    }
}
