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
        let mut words = Words::new(order, "");
        let ids = self.read_troops(&mut words).ok();
        let advice = match ids.and_then(|ids| self.instead(&ids, words.take("charge"))) {
            Some((order, _)) => format!("`{order}` would work"),
            None => match self.list_choices(None).unwrap_or_default().first() {
                Some(choice) => format!("`{}` would work", choice.order),
                None => return refusal.into(),
            },
        };
        refusal.hint(advice).into()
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
