//! For a refusal that has no advice of its own, an order that would work.

use pbem_ruleset::words::Words;
use pbem_ruleset::{OrderError, Refusal};

use crate::scenario::Id;
use crate::state::Battle;

impl Battle {
    /// What these troops could do, as it is typed and as its button has it.
    fn instead(&self, ids: &[Id], wants_to_charge: bool) -> Option<(String, String)> {
        let names = self.scenario.names(ids);
        let charges = self.within_reach(ids).into_iter().take(4);
        let charges: Vec<_> = charges
            .map(|it| (format!("charge {it}"), format!("Charge {}", self.target_in_words(&it))))
            .collect();
        let others = super::pointing::MANOEUVRES
            .map(|(action, button)| (action.to_owned(), button.to_owned()));
        let all = if wants_to_charge { [&charges, &others[..]] } else { [&others[..], &charges] };
        let mut orders =
            all.concat().into_iter().map(|(action, button)| (format!("{names} {action}"), button));
        orders.find(|(order, _)| self.draft(order).is_ok())
    }

    pub(super) fn advise_typist(&self, error: OrderError, order: &str) -> OrderError {
        let OrderError::Illegal(refusal @ Refusal { advice: None, .. }) = error else {
            return error;
        };
        let advice = match self.typed_instead(order) {
            Some(order) => format!("`{order}` would work"),
            None => self.prompt_text(),
        };
        refusal.hint(advice).into()
    }

    /// The order that comes nearest to what was meant: for the same troops, or of the same kind.
    fn typed_instead(&self, order: &str) -> Option<String> {
        let mut words = Words::new(order, "");
        let Ok(ids) = self.read_troops(&mut words) else {
            let order = order.to_lowercase();
            let typed: Vec<&str> = order.split_whitespace().collect();
            let listed = self.list_choices(None).ok()?.into_iter().rev().map(|it| it.order);
            return listed
                .filter(|it| it.split(' ').next() == typed.first().copied())
                .max_by_key(|it| it.split(' ').filter(|word| typed.contains(word)).count());
        };
        let wants_to_charge = words.take("charge");
        let is_far = wants_to_charge && self.within_reach(&ids).is_empty() || words.take("enter");
        let works = self.take_works(&mut words).map(|it| self.scenario.map.works[it].key.as_str());
        let goal = works.or_else(|| Some(self.name(self.read_element(&mut words).ok()?)));
        let march = goal.map(|goal| format!("{} march to {goal}", self.scenario.names(&ids)));
        let march = march.filter(|it| is_far && self.draft(it).is_ok());
        march.or_else(|| Some(self.instead(&ids, wants_to_charge)?.0))
    }

    pub(super) fn advise_pointer(
        &self,
        error: OrderError,
        ids: &[Id],
        wants_to_charge: bool,
    ) -> OrderError {
        let refusal = Refusal::from(error);
        let button = || Some(format!("\"{}\" would work", self.instead(ids, wants_to_charge)?.1));
        let advice = refusal.board_advice().or_else(button);
        refusal.hint(advice.unwrap_or("they can do nothing now".to_owned())).into()
    }
}
