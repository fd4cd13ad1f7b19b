//! For a refusal that has no advice of its own, an order that would work.

use pbem_ruleset::pointing::Gesture;
use pbem_ruleset::{Choice, OrderError, Refusal, Secrets};

use crate::scenario::UnitId;
use crate::scenario::hex::Hex;
use crate::state::Siege;

impl Siege {
    fn hex_of_choice(&self, choice: &Choice) -> Option<Hex> {
        self.map().hexes.iter().copied().find(|hex| Some(hex.centre()) == choice.spot)
    }

    /// Of a unit's orders that are `wanted`, the one that ends or aims nearest to `goal`.
    fn nearest_order(
        &self,
        unit: UnitId,
        goal: Option<Hex>,
        wanted: impl Fn(&Choice) -> bool,
    ) -> Option<Choice> {
        let (x, y) = goal.or(self.hex_of(unit)).map_or((0, 0), Hex::centre);
        let choices = self.choices_about(self.name(unit)).ok()?.into_iter().filter(wanted);
        choices
            .min_by_key(|it| it.spot.map_or(i32::MAX, |at| (at.0 - x).pow(2) + (at.1 - y).pow(2)))
    }

    /// The like of the order for the first unit that it names, or else what the phase is for.
    pub(super) fn advise_typist(
        &self,
        error: OrderError,
        order: &str,
        secrets: &Secrets,
    ) -> OrderError {
        let OrderError::Illegal(refusal @ Refusal { advice: None, .. }) = error else {
            return error;
        };
        let order = order.to_lowercase();
        let (side, words) = (self.awaited(), || order.split_whitespace().take(50));
        let unit = words()
            .skip(1)
            .find_map(|word| self.units_called(side, word).ok()?.units.first().copied());
        let goal = words().filter_map(|word| self.hex_called(word)).last();
        let is_alike = |it: &Choice| it.order.split(' ').next() == words().next();
        let alike = unit.and_then(|unit| self.nearest_order(unit, goal, is_alike));
        let others = || self.buttons(secrets).into_iter().filter(is_alike).map(|it| it.order);
        let instead = alike
            .map(|it| it.order)
            .or_else(|| others().find(|it| self.plan_order(it, secrets).is_ok()));
        let advice = match instead.filter(|order| order.len() < 80) {
            Some(order) => format!("`{order}` would work"),
            None => self.prompt_text(),
        };
        refusal.hint(advice).into()
    }

    pub(super) fn advise_pointer(&self, error: OrderError, unit: UnitId, hex: Hex) -> OrderError {
        let refusal = Refusal::from(error);
        let nearest = || {
            let choice = self.nearest_order(unit, Some(hex), |it| it.gesture != Gesture::Button)?;
            Some(format!("{} would work for {}", self.hex_of_choice(&choice)?, self.name(unit)))
        };
        let advice = refusal.board_advice().or_else(nearest);
        Refusal { advice: advice.map(Into::into), ..refusal }.into()
    }
}
