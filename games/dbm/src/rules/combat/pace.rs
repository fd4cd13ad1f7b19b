//! The veteran's pace: a commander-in-chief picks each combat in the open after seeing the last.

use pbem_ruleset::{Dice, Refusal, Story};

use crate::scenario::{Id, require_switch};
use crate::state::{Battle, CombatOrder, Melee};

impl Battle {
    pub fn combat_order(&self) -> CombatOrder {
        self.command(self.scenario.leader(self.mover())).standing.combats
    }

    /// Hands the move to the commander-in-chief, if he wants the choice and there is one.
    pub(super) fn await_pick(&mut self, left: &[[Id; 2]]) -> bool {
        let waits = self.combat_order() == CombatOrder::Ask && left.len() > 1;
        if waits {
            self.state.melee = Some(Melee { left: left.to_vec(), picked: Vec::new() });
            self.state.queue = vec![self.chief(self.mover())];
        }
        waits
    }

    /// With nothing to roll before the combats in the open, the first pick needs no ask.
    pub fn offer_first_combat(&mut self) {
        if self.combat_order() == CombatOrder::Ask && !self.has_shots_or_sieges() {
            self.await_pick(&self.duels());
        }
    }

    /// Each of `ids` is the moving side's element in one combat. This ends the seat's orders.
    pub fn pick_combats(&mut self, ids: &[Id], story: &mut Story) -> Result<(), Refusal> {
        require_switch(self.scenario.revision.combats_may_be_picked)?;
        let refuse = |reason: String| Refusal::rule("Combats", reason);
        let Some(melee) = &self.state.melee else {
            let reason = "they are picked once the moves are over, and only by standing order";
            let key = &self.listed(self.scenario.leader(self.mover())).key;
            return Err(
                refuse(reason.to_owned()).hint(format!("order `standing {key} combats ask`"))
            );
        };
        let mut picked = Vec::new();
        for &id in ids {
            let pair = melee.left.iter().find(|pair| pair[0] == id && !picked.contains(*pair));
            let no_combat = || refuse(format!("{} has no combat left to pick", self.name(id)));
            picked.push(*pair.ok_or_else(no_combat)?);
        }
        if picked.is_empty() {
            return Err(refuse("the order names none".to_owned()));
        }
        story.tell(|| self.line_of(ids, "will fight next", ""));
        self.ask_for(picked);
        Ok(())
    }

    /// With no pick, the best odds come next; or all the rest, if he has changed his standing order.
    pub fn pick_usual_combat(&mut self) {
        let left = self.state.melee.as_ref().map_or(Vec::new(), |melee| melee.left.clone());
        let mut picked = self.in_usual_order(left);
        if self.combat_order() == CombatOrder::Ask {
            picked.truncate(1);
        }
        self.ask_for(picked);
    }

    fn ask_for(&mut self, picked: Vec<[Id; 2]>) {
        self.state.asker = self.seat();
        self.state.queue.clear();
        self.state.melee.iter_mut().for_each(|melee| melee.picked.clone_from(&picked));
    }

    /// Gives the combats that are then left.
    pub(super) fn fight_picked(
        &mut self,
        melee: Melee,
        dice: &mut Dice,
        story: &mut Story,
    ) -> Vec<[Id; 2]> {
        let fought = self.fight_in_the_open(&melee.picked, dice, story);
        let is_left = |&pair: &[Id; 2]| !fought[pair[0]] && !fought[pair[1]] && self.are_met(pair);
        melee.left.into_iter().filter(is_left).collect()
    }
}
