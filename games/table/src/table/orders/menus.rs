//! What can be done with some pieces, as lists of orders.

use pbem_ruleset::pointing::Menu;
use pbem_ruleset::{Choice, OrderError, Orders};

use super::{Player, cards, typed};
use crate::table::scenario::CounterId;
use crate::table::state::Seen;

pub fn listed(pieces: &[Seen]) -> String {
    pieces.iter().map(Seen::unit).collect::<Vec<_>>().join(", ")
}

impl Player<'_> {
    pub fn choices(&self, about: Option<&str>) -> Result<Vec<Choice>, OrderError> {
        let (table, scenario) = (self.table, &self.table.scenario);
        let Some(about) = about else {
            let cards = cards::FORMS.iter().filter(|_| table.has_decks);
            let later = typed::FORMS_OF_REVISION_2.iter().filter(|_| table.revision > 1);
            let forms = typed::FORMS.iter().chain(later).chain(cards);
            let forms = forms.map(|&(form, about)| Choice::new(form, about));
            return Ok(forms.chain(table.named_rolls().into_iter().map(Choice::from)).collect());
        };
        if about.eq_ignore_ascii_case("tray") {
            let each = table.tray(self.outlook).into_iter();
            let each =
                each.flat_map(|(name, counters)| counters.into_iter().map(move |id| (name, id)));
            let choice = |(compartment, id): (&str, CounterId)| {
                let about = format!("{} ({compartment})", table.counter(id, self.outlook)?.name);
                Some(Choice::new(format!("place {} at PLACE", id.unit()), about))
            };
            return Ok(each.filter_map(choice).collect());
        }
        let mut choices = Vec::new();
        for seen in self.pieces_or_place(about)?.iter().filter(|it| self.may_touch(it)) {
            let whereabouts = format!("{} at {}", seen.title(), scenario.place_name(seen.spot));
            choices.extend(
                (!seen.is_fixed())
                    .then(|| Choice::new(format!("move {} to PLACE", seen.unit()), whereabouts)),
            );
            let menus = self.menus(std::slice::from_ref(seen)).into_iter();
            choices.extend(menus.flat_map(|Menu { choices, chosen, .. }| {
                (0..).zip(choices).filter(move |it| Some(it.0) != chosen).map(|it| it.1)
            }));
        }
        Ok(choices)
    }

    pub(super) fn menus(&self, pieces: &[Seen]) -> Vec<Menu> {
        let offer = |order: &str, about: &str, fits: &dyn Fn(&Seen) -> bool| {
            let fit: Vec<_> =
                pieces.iter().filter(|it| self.may_touch(it) && fits(it)).cloned().collect();
            let choice = Choice::new(order.replace('_', &listed(&fit)), about);
            (!fit.is_empty())
                .then(|| Choice { units: fit.iter().map(Seen::unit).collect(), ..choice })
        };
        let flips = |it: &Seen| it.counter.is_some_and(|it| it.layers[it.flips()].faces.len() > 1);
        let turns = |it: &Seen| it.counter.is_some_and(|it| it.facings.is_some());
        let is_open = |it: &Seen| it.block.is_none() && !it.is_fixed();
        let usual = [
            offer("flip _", "Flip", &flips),
            offer("turn _ left", "Turn left", &turns),
            offer("turn _ right", "Turn right", &turns),
            offer("reveal _", "Reveal", &|it| it.block.is_some()),
            offer("remove _", "Remove", &|it| !it.is_fixed()),
        ];
        let more = [
            offer("clone _", "Clone", &is_open),
            offer("conceal _", "Conceal: the others see only a block", &is_open),
            offer("hide _", "Hide: the others see nothing", &|it| {
                !it.is_fixed() && !it.is_hidden()
            }),
            offer("conceal _", "Feint: seal it again, unchanged", &|it| it.block.is_some()),
            offer("turn _ right", "Turn right", &|it| !turns(it) && !it.is_fixed()),
        ];
        let mut menus = vec![Menu::new("", usual.into_iter().flatten().collect())];
        if let [seen] = pieces
            && let Some(look) = seen.showing().filter(|_| self.may_touch(seen))
        {
            let counter = look.counter;
            for (place, layer) in counter.layers.iter().enumerate() {
                let order = |face| format!("face {} to {}: {face}", seen.unit(), place + 1);
                let faces = (1..=layer.faces.len() as u8)
                    .map(|face| Choice::new(order(face), layer.face_name(face)));
                if layer.faces.len() > if place == counter.flips() { 2 } else { 1 } {
                    let title = if layer.name.is_empty() { "Face" } else { &layer.name };
                    menus.push(Menu::setting(title, faces.collect(), &order(look.faces[place])));
                }
            }
        }
        menus.push(Menu::new("More", more.into_iter().flatten().collect()));
        menus
    }
}
