//! The table for a page. Each thing is drawn again only when what it was drawn from has changed.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::sync::Arc;

use pbem_ruleset::scene::{self, Drawing, DrawnPiece, Paper, Window};
use pbem_ruleset::{Outlook, PileView, SeatId, Secret};

use super::figures::{Figure, Footing, Perch, followed, perches};
use crate::table::scenario::{Counter, Scenario, Spot, Values};
use crate::table::state::{Block, Cards, Id, Piece, Seen, Table, seal_label};

struct Easel {
    /// All is drawn afresh if one of these three changes.
    scenario: Arc<Scenario>,
    roles: BTreeMap<String, (String, String)>,
    tables: Vec<Arc<serde_json::Value>>,
    windows: Vec<Arc<Window>>,
    papers: Vec<Arc<Paper>>,
    values: Values,
    pieces: BTreeMap<Id, Kept>,
    cards: Option<KeptCards>,
}

struct Kept {
    source: Source,
    trail: Option<(SeatId, Vec<Spot>, bool)>,
    followed: Vec<String>,
    footing: Footing,
    drawn: Option<(Perch, Arc<DrawnPiece>)>,
}

enum Source {
    /// While it is kept here, any change to the piece makes a new one.
    Open(Arc<Piece>),
    Block(Box<(Block, Option<Secret>)>),
    /// Its counter may yet be defined.
    Unknown,
}

struct KeptCards {
    piles: Vec<PileView>,
    cards: Cards,
    cups: Vec<(String, usize)>,
    followed: Vec<String>,
    drawn: Vec<Arc<DrawnPiece>>,
}

fn follows_any(followed: &[String], changed: &[String]) -> bool {
    changed.iter().any(|name| followed.iter().any(|it| it.contains(name)))
}

impl Table {
    pub(super) fn draw_on(&self, easel: &mut scene::Easel, outlook: &Outlook) -> Drawing {
        let kept = easel.take().and_then(|it| it.downcast::<Easel>().ok());
        let mut kept = kept.filter(|it| it.suits(self)).unwrap_or_else(|| Easel::new(self).into());
        let changed = kept.take_values(&self.now.values);
        let mut pieces = kept.draw_pieces(self, outlook, &changed);
        pieces.extend_from_slice(kept.draw_cards(self, outlook, &changed));
        let (windows, papers) = (kept.windows.clone(), kept.papers.clone());
        *easel = Some(kept);
        Drawing { pieces, windows, papers, ..Drawing::default() }
    }
}

impl Easel {
    fn new(table: &Table) -> Self {
        Self {
            scenario: table.scenario.clone(),
            roles: table.now.roles.clone(),
            tables: table.now.tables.values().cloned().collect(),
            windows: table.windows().into_iter().map(Arc::new).collect(),
            papers: table.papers().into_iter().map(Arc::new).collect(),
            values: Values::new(),
            pieces: BTreeMap::new(),
            cards: None,
        }
    }

    fn suits(&self, table: &Table) -> bool {
        let mut tables = self.tables.iter().zip(table.now.tables.values());
        Arc::ptr_eq(&self.scenario, &table.scenario)
            && self.roles == table.now.roles
            && self.tables.len() == table.now.tables.len()
            && tables.all(|(kept, now)| Arc::ptr_eq(kept, now))
    }

    /// Gives the names of those that have changed.
    fn take_values(&mut self, values: &Values) -> Vec<String> {
        if self.values == *values {
            return Vec::new();
        }
        let before = std::mem::replace(&mut self.values, values.clone());
        let names = before.keys().chain(values.keys());
        names.filter(|&name| before.get(name) != values.get(name)).cloned().collect()
    }

    fn draw_pieces(
        &mut self,
        table: &Table,
        outlook: &Outlook,
        changed: &[String],
    ) -> Vec<Arc<DrawnPiece>> {
        self.pieces
            .retain(|&id, it| it.holds(id, table, outlook) && !follows_any(&it.followed, changed));
        let untied = table.now.pieces.iter().filter(|(_, it)| !it.is_tied).map(|(id, _)| id);
        for &id in untied.chain(table.now.blocks.keys()) {
            if let Entry::Vacant(place) = self.pieces.entry(id)
                && let Some(seen) = table.seen(id, outlook)
            {
                place.insert(Kept::of(&seen, table, outlook));
            }
        }
        let perches = perches(&Vec::from_iter(self.pieces.values().map(|it| it.footing)));
        let drawn = self.pieces.iter_mut().zip(perches).filter_map(|((&id, kept), perch)| {
            if kept.drawn.as_ref().is_none_or(|(was, _)| *was != perch) {
                kept.drawn = Some((perch, table.figure(&table.seen(id, outlook)?, perch).draw()));
            }
            kept.drawn.as_ref().map(|(_, drawn)| drawn.clone())
        });
        drawn.collect()
    }

    fn draw_cards(
        &mut self,
        table: &Table,
        outlook: &Outlook,
        changed: &[String],
    ) -> &[Arc<DrawnPiece>] {
        let cups =
            Vec::from_iter(table.cups().into_iter().map(|(cup, count)| (cup.to_owned(), count)));
        self.cards.take_if(|it| {
            (&it.piles, &it.cards, &it.cups) != (&outlook.piles, &table.now.cards, &cups)
                || follows_any(&it.followed, changed)
        });
        let draw = || {
            let cards = outlook.piles.iter().flat_map(|pile| &pile.cards);
            let looks = cards.filter_map(|card| table.card_showing(card, outlook));
            KeptCards {
                piles: outlook.piles.clone(),
                cards: table.now.cards.clone(),
                cups,
                followed: looks.flat_map(|it| followed(it.counter)).collect(),
                drawn: table.card_figures(outlook).into_iter().map(Figure::draw).collect(),
            }
        };
        &self.cards.get_or_insert_with(draw).drawn
    }
}

impl Kept {
    fn of(seen: &Seen, table: &Table, outlook: &Outlook) -> Self {
        let source = match seen.block {
            _ if seen.counter.is_some_and(|it| std::ptr::eq(it, Counter::unknown())) => {
                Source::Unknown
            }
            Some(block) => {
                let secret = outlook.secrets.get(&seal_label(seen.id, block.seals));
                Source::Block((block.clone(), secret.cloned()).into())
            }
            None => Source::Open(table.now.pieces[&seen.id].clone()),
        };
        Self {
            source,
            trail: table
                .trail_of(seen.id)
                .map(|(by, way, is_latest)| (by, way.to_vec(), is_latest)),
            followed: seen.counter.into_iter().flat_map(followed).collect(),
            footing: Footing::of(seen),
            drawn: None,
        }
    }

    fn holds(&self, id: Id, table: &Table, outlook: &Outlook) -> bool {
        let is_the_same = match &self.source {
            Source::Open(was) => table.now.pieces.get(&id).is_some_and(|it| Arc::ptr_eq(it, was)),
            Source::Block(was) => {
                table.now.blocks.get(&id) == Some(&was.0)
                    && outlook.secrets.get(&seal_label(id, was.0.seals)) == was.1.as_ref()
            }
            Source::Unknown => false,
        };
        let trail = self.trail.as_ref().map(|(by, way, is_latest)| (*by, &**way, *is_latest));
        is_the_same && trail == table.trail_of(id)
    }
}
