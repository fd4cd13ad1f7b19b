//! Cards as they are drawn: in hands, in piles and on the maps. A cup is drawn like a pile.

use std::collections::BTreeMap;

use pbem_ruleset::scene::shape::{Style, at, group};
use pbem_ruleset::scene::{Lie, Shape, Sort};
use pbem_ruleset::{CardView, Outlook, prose};

use super::counters::{CARD, INK, fitted, pictured, plain, tag, tile};
use super::figures::{Figure, MOST_SPREAD};
use crate::table::scenario::{Point, Spot};
use crate::table::state::{Heap, PILES, Table, card_unit, hand_window, pile_unit};

const BACK: [u8; 3] = [0x4a, 0x55, 0x68];
const CUP: [u8; 3] = [0x6b, 0x4a, 0x2f];

impl Table {
    pub(super) fn card_figures(&self, outlook: &Outlook) -> Vec<Figure> {
        let mut figures = Vec::new();
        let mut add = |cards: &mut dyn Iterator<Item = &CardView>, window: &str, is_held| {
            for (height, card) in (0..).zip(cards) {
                let mut figure = self.card_figure(card, is_held, outlook).0;
                (figure.lie.window, figure.lie.height) = (window.to_owned(), height);
                figures.push(figure);
            }
        };
        for pile in &outlook.piles {
            let cards = pile.cards.iter().rev();
            let has_spot = |it: &&CardView| {
                self.now.cards.each.get(&it.number).is_some_and(|it| it.spot.is_some())
            };
            match &pile.owner {
                Some(seat) => add(&mut cards.into_iter(), &hand_window(seat), true),
                None if self.is_laid_out(pile) => {
                    add(&mut cards.filter(|it| !has_spot(it)), PILES, false)
                }
                None => {
                    add(&mut cards.filter(|it| it.name.is_some()), &pile_unit(&pile.name), false)
                }
            }
        }
        let mut heights = BTreeMap::<Spot, i32>::new();
        for laid in self.cards_on_maps(outlook) {
            let under = *heights.entry(laid.spot).and_modify(|it| *it += 1).or_default();
            let (mut figure, size) = self.card_figure(laid.card, false, outlook);
            self.set_down(&mut figure, laid.spot, size, under);
            figure.piece.placing.facing = laid.state.facing;
            figure.piece.stack = Some(format!("cards {:?}", laid.spot));
            figure.lie.height = laid.state.height;
            figures.push(figure);
        }
        figures.extend(self.heaps(outlook).iter().map(|heap| self.heap_figure(heap, outlook)));
        figures
    }

    fn set_down(&self, figure: &mut Figure, spot: Spot, size: Point, under: i32) {
        let spread = under.min(MOST_SPREAD) * size[0] / 12;
        figure.piece.placing = at(spot.1 + spread, spot.2 - spread);
        // However small it is, counters can stand on it.
        figure.piece.level = self.level(size.map(|it| it.max(3 * self.layout().unit)), false, 0);
        (figure.lie.window, figure.lie.place) =
            (spot.0.to_string(), self.scenario.local_name(spot));
    }

    /// With its size. `None` unless the viewer can read it.
    fn card_face(&self, card: &CardView, outlook: &Outlook) -> Option<(Vec<Shape>, Point)> {
        let (name, text) = (card.name.as_deref()?, card.text.as_deref());
        let size = self.layout().card;
        Some(match self.card_showing(card, outlook) {
            Some(look) => (self.scenario.face(&look, text), look.counter.size),
            None => (plain(size, CARD, [name, text.unwrap_or_default(), ""]), size),
        })
    }

    /// That of the pile that it is in, or else of the last that it came from.
    fn card_back(&self, card: &CardView, pile: Option<&str>, size: Point) -> Vec<Shape> {
        let came_from = self.now.cards.each.get(&card.number).and_then(|it| it.back.as_deref());
        let backs = [pile, came_from].into_iter().flatten();
        let mut backs = backs.filter_map(|pile| self.scenario.piles.get(pile)?.back.as_ref());
        let plain = |size: Point| {
            let border =
                tile(size.map(|it| it - size[0] / 6)).line("#e8e2d0", (size[0] / 60).max(1));
            [plain(size, BACK, [""; 3]), vec![border.with(Style::Corners(3))]].concat()
        };
        match backs.find_map(|back| self.scenario.art.get(back)) {
            Some(art) => fitted(pictured(Some(art), [0, 0], 100, plain(art.size)), art.size, size),
            None => plain(size),
        }
    }

    /// With its size. One that lies face down has its face small on its back, for whoever knows it.
    fn card_figure(&self, card: &CardView, is_held: bool, outlook: &Outlook) -> (Figure, Point) {
        let name = card.name.clone().unwrap_or_default();
        let (face, size, sort, title) = match self.card_face(card, outlook) {
            Some((face, size)) if card.is_up || is_held => (face, size, Sort::Card, name),
            Some((face, size)) => {
                let inset = group(face).placed(at(-size[0] / 6, -size[1] / 6).sized(60));
                let face = [self.card_back(card, None, size), vec![inset]].concat();
                (face, size, Sort::Card, format!("{name}, face down"))
            }
            None => {
                let size = self.layout().card;
                let title =
                    if card.is_up { "A card, yet to be unlocked" } else { "A card, face down" };
                (self.card_back(card, None, size), size, Sort::Back, title.to_owned())
            }
        };
        let text = card.text.clone().unwrap_or_default();
        let lie = Lie { sort, title, text, ..Lie::default() };
        (Figure::new(&card_unit(card), size, face, lie), size)
    }

    fn heap_figure(&self, heap: &Heap, outlook: &Outlook) -> Figure {
        let (size, cards) = (heap.size, heap.cards());
        let top = cards.first().filter(|it| it.is_up).and_then(|it| self.card_face(it, outlook));
        let mut face = match (top, cards.first()) {
            (Some((face, own)), _) => fitted(face, own, size),
            (_, Some(card)) => self.card_back(card, Some(heap.name), size),
            _ if heap.pieces > 0 => plain(size, CUP, ["", "", "?"]),
            _ => vec![tile(size).line(INK, 2).with(Style::Dashes(8, 8)).with(Style::Opacity(50))],
        };
        let words = format!("{}: {}", heap.name, cards.len() + heap.pieces);
        let letters = (size[0] / 7).min(size[0] * 3 / 2 / words.len() as i32).max(4);
        face.extend(tag(&words, [0, size[1] / 2 - letters], letters));
        let counts = [(cards.len(), "card"), (heap.pieces, "piece")];
        let counts =
            counts.iter().filter(|it| it.0 > 0).map(|(count, noun)| prose::count(count, noun));
        let is_shuffling = heap.pile.is_some_and(|it| it.is_shuffling);
        let text =
            match Vec::from_iter(counts.chain(is_shuffling.then(|| "being shuffled".to_owned()))) {
                counts if counts.is_empty() => "empty".to_owned(),
                counts => counts.join(", "),
            };
        let (window, title) = (PILES.to_owned(), heap.name.to_owned());
        let lie = Lie { window, sort: Sort::Pile, title, text, ..Lie::default() };
        let mut figure = Figure::new(&pile_unit(heap.name), size, face, lie);
        if let Some(spot) = heap.spot {
            self.set_down(&mut figure, spot, size, 0);
        }
        figure
    }
}
