//! The table for a page. Each thing is drawn again only when what it was drawn from has changed.

use std::collections::{BTreeMap, BTreeSet};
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
    stacks: BTreeMap<Spot, BTreeSet<Id>>,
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
    /// With its seal's label, and what the viewer knows of that.
    Block(Box<(Block, String, Option<Arc<Secret>>)>),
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
            stacks: BTreeMap::new(),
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

    /// The pieces that have come, gone or changed.
    fn stale(&self, table: &Table, outlook: &Outlook, changed: &[String]) -> Vec<Id> {
        let (mut open, mut stale) = (table.now.pieces.iter().peekable(), Vec::new());
        for (&id, kept) in &self.pieces {
            stale.extend(std::iter::from_fn(|| open.next_if(|it| *it.0 < id)).map(|it| it.0));
            let piece = open.next_if(|it| *it.0 == id).map(|it| it.1);
            if !kept.holds(id, piece, table, outlook) || follows_any(&kept.followed, changed) {
                stale.push(id);
            }
        }
        let blocks = table.now.blocks.keys().filter(|id| !self.pieces.contains_key(id));
        stale.extend(open.map(|it| it.0).chain(blocks));
        stale
    }

    fn draw_pieces(
        &mut self,
        table: &Table,
        outlook: &Outlook,
        changed: &[String],
    ) -> Vec<Arc<DrawnPiece>> {
        let mut disturbed = BTreeSet::new();
        for id in self.stale(table, outlook, changed) {
            if let Some(stack) = self.pieces.remove(&id).map(|it| it.footing.stack()) {
                self.stacks.entry(stack).or_default().remove(&id);
                disturbed.insert(stack);
            }
            let is_tied = |seen: &Seen| seen.piece.as_ref().is_some_and(|it| it.is_tied);
            if let Some(seen) = table.seen(id, outlook).filter(|it| !is_tied(it)) {
                let kept = Kept::of(&seen, table, outlook);
                self.stacks.entry(kept.footing.stack()).or_default().insert(id);
                disturbed.insert(kept.footing.stack());
                self.pieces.insert(id, kept);
            }
        }
        for stack in disturbed.iter().map(|stack| &self.stacks[stack]) {
            let footings = Vec::from_iter(stack.iter().map(|id| self.pieces[id].footing));
            for (&id, perch) in stack.iter().zip(perches(&footings)) {
                let is_out_of_place =
                    |it: &&mut Kept| it.drawn.as_ref().is_none_or(|it| it.0 != perch);
                if let Some(kept) = self.pieces.get_mut(&id).filter(is_out_of_place) {
                    kept.drawn =
                        table.seen(id, outlook).map(|it| (perch, table.figure(&it, perch).draw()));
                }
            }
        }
        self.pieces.values().filter_map(|it| Some(it.drawn.as_ref()?.1.clone())).collect()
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
                let label = seal_label(seen.id, block.seals);
                let secret = outlook.secrets.get(&label).cloned();
                Source::Block((block.clone(), label, secret).into())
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

    fn holds(&self, id: Id, piece: Option<&Arc<Piece>>, table: &Table, outlook: &Outlook) -> bool {
        let is_the_same = match &self.source {
            Source::Open(was) => piece.is_some_and(|it| Arc::ptr_eq(it, was)),
            Source::Block(was) => {
                table.now.blocks.get(&id) == Some(&was.0)
                    && outlook.secrets.get(&was.1) == was.2.as_ref()
            }
            Source::Unknown => false,
        };
        let trail = self.trail.as_ref().map(|(by, way, is_latest)| (*by, &**way, *is_latest));
        is_the_same && trail == table.trail_of(id)
    }
}
