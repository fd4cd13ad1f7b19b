//! What can be done with cards, a pile or a cup, as lists of orders.

use std::collections::BTreeMap;

use pbem_ruleset::pointing::{Menu, Question};
use pbem_ruleset::{CardView, Choice, PileView};

use super::Player;
use super::menus::{face_menus, values_menu};
use crate::table::state::{Heap, card_unit};

impl Player<'_> {
    pub(super) fn card_menus(&self, cards: &[(&PileView, &CardView)]) -> Vec<Menu> {
        let (table, (pile, card)) = (self.table, cards[0]);
        let each = |order: &str, about: &str| {
            let orders = cards.iter().map(|(_, card)| order.replacen('_', &card_unit(card), 1));
            Choice::new(Vec::from_iter(orders).join("; "), about)
        };
        let is_unread = self.is_mine(pile) && cards.iter().any(|(_, card)| card.name.is_none());
        let openly = |order: &str, about: &str| match is_unread {
            true => each(order, about).barred("the others have yet to unlock it for you"),
            false => each(order, about),
        };
        let heaps = table.heaps(self.outlook);
        let heaps = heaps.iter().filter(|it| it.pieces == 0 && it.name != pile.name);
        let piles = |title: &str, word: &str| {
            let choices =
                heaps.clone().map(|it| each(&format!("put _ {word} {}", it.name), it.name));
            let new = each(&format!("put _ {word} PILE"), "A new pile").asking(Question::new(
                "PILE",
                "The pile's name, in one word",
                "",
            ));
            Menu::new(title, choices.chain((cards.len() == 1).then_some(new)).collect())
        };
        let (on, under) = (piles("Put it on", "on"), piles("Put it under", "under"));
        if self.is_mine(pile) {
            let usual =
                vec![openly("play _", "Play"), openly("discard _", "Discard").on_key("Delete")];
            let unseen = vec![
                each("play _ face down", "Play it, to be turned up when all have"),
                each("discard _ face down", "Discard it"),
            ];
            let others = self.other_players().flat_map(|seat| {
                [
                    each(&format!("give _ to {seat}"), &format!("Give it to {seat}")),
                    openly(&format!("show _ to {seat}"), &format!("Show it to {seat} alone")),
                ]
            });
            let (unseen, others) =
                (Menu::new("Face down", unseen), Menu::new("", others.collect()));
            return vec![Menu::new("", usual), unseen, on, under, others];
        }
        let mut usual = vec![each("take _", "Take it in hand")];
        if !table.is_laid_out(pile) {
            return vec![Menu::new("", usual), on, under];
        }
        usual.insert(0, each("discard _", "Discard").on_key("Delete"));
        usual.insert(1, each("turn-over _", "Turn it over").on_key("F"));
        let turning = [("left", "["), ("right", "]")]
            .map(|(way, key)| each(&format!("turn _ {way}"), &format!("Turn {way}")).on_key(key));
        let mut menus = vec![Menu::new("", usual), on, under, Menu::new("Turn", turning.into())];
        if cards.len() == 1 {
            let (unit, look) = (card_unit(card), table.card_showing(card, self.outlook));
            let look = look.filter(|_| card.is_up);
            if let Some(look) = &look {
                let flips = look.counter.layers[look.counter.flips()].faces.len() > 1;
                menus[0].choices.extend(flips.then(|| each("flip _", "Show its next face")));
                menus.extend(face_menus(&unit, look));
            }
            let own = table.now.cards.each.get(&card.number).map(|it| it.values.clone());
            let values = look.map(|it| it.counter.values.clone()).into_iter().chain(own).flatten();
            menus.push(values_menu(&values.collect(), &format!(" of {unit}")));
        }
        menus
    }

    pub(super) fn heap_menus(&self, heap: &Heap) -> Vec<Menu> {
        let (name, count) = (heap.name, heap.cards().len());
        let how_many = |usual| Question::new("NUMBER", "How many", usual);
        let Some(top) = heap.cards().first() else {
            return Vec::from_iter((heap.pieces > 0).then(|| self.cup_menu(name)));
        };
        let mut usual = vec![
            Choice::new(format!("draw {name}"), "Draw a card").on_key("D"),
            Choice::new(format!("draw {name} NUMBER"), "Draw several").asking(how_many("2")),
        ];
        usual.extend(self.other_players().map(|seat| {
            Choice::new(format!("deal {name} NUMBER to {seat}"), format!("Deal to {seat}"))
                .asking(how_many("1"))
        }));
        let mut more = Vec::from_iter(
            (!top.is_up).then(|| Choice::new(format!("turn-up {name}"), "Turn up its top card")),
        );
        more.extend(heap.cards().iter().any(|it| it.name.is_none()).then(|| self.search(heap)));
        more.extend((count > 1).then(|| Choice::new(format!("shuffle {name}"), "Shuffle")));
        let others = self.table.heaps(self.outlook).into_iter();
        let others = others.filter(|it| it.name != name && it.pieces == 0);
        let into =
            others.map(|it| Choice::new(format!("shuffle {} with {name}", it.name), it.name));
        vec![
            Menu::new("", usual),
            Menu::new("", more),
            Menu::new("Shuffle it into", into.collect()),
        ]
    }

    /// It offers each card that the player cannot see somewhere else.
    fn search(&self, heap: &Heap) -> Choice {
        let mut unseen = BTreeMap::<&String, usize>::new();
        self.table.card_names.iter().for_each(|name| *unseen.entry(name).or_default() += 1);
        let others = self.outlook.piles.iter().filter(|it| it.name != heap.name);
        for name in others.flat_map(|it| &it.cards).filter_map(|it| it.name.as_ref()) {
            unseen.entry(name).and_modify(|it| *it = it.saturating_sub(1));
        }
        let options = unseen.into_iter().filter(|it| it.1 > 0).map(|it| it.0.clone()).collect();
        Choice::new(format!("take CARD from {}", heap.name), "Pick a card by name")
            .asking(Question { options, ..Question::new("CARD", "The card", "") })
            .with_consent(
                "You are dealt the whole pile, so the others must agree. At your next turn you keep \
                that card, and the rest are shuffled back.",
            )
    }

    fn cup_menu(&self, cup: &str) -> Menu {
        let secretly = Choice::new(format!("draw {cup} secretly"), "Draw one in secret");
        let secretly = match self.draw_pieces(cup, 1, true) {
            Some(Err(refusal)) => secretly.barred(refusal.reason),
            _ => secretly,
        };
        let several = Choice::new(format!("draw {cup} NUMBER"), "Draw several")
            .asking(Question::new("NUMBER", "How many", "2"));
        let one = Choice::new(format!("draw {cup}"), "Draw a piece").on_key("D");
        Menu::new("", vec![one, several, secretly])
    }
}
