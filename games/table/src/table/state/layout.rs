//! Where the maps, hands, piles and tray lie, in the one plane that is drawn and pointed at.

use pbem_ruleset::deck::is_on_a_map;
use pbem_ruleset::{CardView, Outlook, PileView};

use super::Table;
use crate::table::scenario::{Point, Scenario, Spot};

/// A fuller tray is listed, and not drawn.
const MOST_IN_TRAY: usize = 400;

#[derive(Clone, Copy, Default)]
pub struct Region {
    pub at: Point,
    pub size: Point,
}

impl Region {
    pub fn around(middle: Point, size: Point) -> Self {
        Self { at: [0, 1].map(|axis| middle[axis] - size[axis] / 2), size }
    }

    pub fn holds(self, point: Point) -> bool {
        (0..2).all(|axis| (0..=self.size[axis]).contains(&(point[axis] - self.at[axis])))
    }

    pub fn middle(self) -> Point {
        [0, 1].map(|axis| self.at[axis] + self.size[axis] / 2)
    }

    pub fn end(self, axis: usize) -> i32 {
        self.at[axis] + self.size[axis]
    }
}

#[derive(Default)]
pub struct Layout {
    pub size: Point,
    /// The size of a usual counter, of a card, and of a heading's letters.
    pub unit: i32,
    pub card: Point,
    pub letters: i32,
    pub maps: Vec<Region>,
    /// Each player's hand, and then the piles that have no place on a map.
    pub rows: Vec<Region>,
    pub tray: Option<Region>,
    /// Each counter in it, in a square of its own.
    pub in_tray: Vec<(usize, Region)>,
}

/// A card in a hand, or a whole pile.
pub struct Laid<'a> {
    pub unit: String,
    pub name: &'a str,
    /// `None` for a place that has had no card yet.
    pub pile: Option<&'a PileView>,
    pub card: Option<&'a CardView>,
    pub region: Region,
}

impl Laid<'_> {
    pub fn owner(&self) -> Option<&str> {
        self.pile?.owner.as_deref()
    }
}

fn median(mut sizes: Vec<Point>) -> Option<Point> {
    sizes.sort_unstable();
    sizes.get(sizes.len() / 2).copied()
}

impl Layout {
    fn new(scenario: &Scenario, rows: usize) -> Self {
        let size_of = |which| Some(scenario.counter(scenario.number(which).ok()?).size);
        let movers = scenario.counters.iter().filter(|it| !it.fixed).map(|it| it.size);
        let first = scenario.maps[0].size;
        let unit = median(movers.collect()).map_or(60, |it| it[0].clamp(20, 200));
        let card = median(scenario.cards.values().filter_map(size_of).collect());
        let card = card.map_or([unit * 3 / 2, unit * 2], |size| size.map(|it| it.clamp(20, 1000)));
        let letters = (unit / 4).max(first[0] / 80);
        let mut layout = Self { unit, card, letters, ..Self::default() };
        let gap = 2 * letters;
        let mut bottom = gap + first[1];
        layout.maps.push(Region { at: [0, gap], size: first });
        for _ in 0..rows {
            let size = [first[0].max(4 * card[0]), card[1] + letters];
            layout.rows.push(Region { at: [0, bottom + gap], size });
            bottom += gap + size[1];
        }

        let mut tray = Vec::new();
        for counter in scenario.in_tray() {
            if tray.len() <= MOST_IN_TRAY && !tray.contains(&counter) {
                tray.push(counter);
            }
        }
        let (cell, across) = (unit * 5 / 4, (tray.len() as i32).isqrt() + 1);
        let is_drawn = (1..=MOST_IN_TRAY).contains(&tray.len());
        let tray_size =
            is_drawn.then(|| [across, (tray.len() as i32 - 1) / across + 1].map(|it| it * cell));
        // The rest go on shelves to the right, as wide as will keep them about as tall as the first map.
        let rest: Vec<Point> =
            tray_size.into_iter().chain(scenario.maps[1..].iter().map(|it| it.size)).collect();
        let area: i64 =
            rest.iter().map(|size| i64::from(size[0] + gap) * i64::from(size[1] + gap)).sum();
        let width = (area * 5 / 4 / i64::from(bottom).max(area.isqrt() * 3 / 4)) as i32;
        let width = rest.iter().map(|size| size[0]).fold(width, i32::max);
        let left = layout.rows.first().map_or(first[0], |row| row.size[0]) + gap;
        let (mut at, mut shelf_end, mut placed) = ([left, gap], 0, Vec::new());
        for size in rest {
            if at[0] + size[0] > left + width {
                at = [left, shelf_end + gap];
            }
            placed.push(Region { at, size });
            shelf_end = shelf_end.max(at[1] + size[1]);
            at[0] += size[0] + gap;
        }
        layout.size =
            [placed.iter().map(|it| it.end(0)).fold(left - gap, i32::max), bottom.max(shelf_end)];
        layout.tray = is_drawn.then(|| placed.remove(0));
        layout.maps.extend(placed);
        if let Some(Region { at: [x, y], .. }) = layout.tray {
            let square = |place: i32| Region {
                at: [x + place % across * cell, y + place / across * cell],
                size: [cell; 2],
            };
            layout.in_tray = tray.into_iter().zip((0..).map(square)).collect();
        }
        layout
    }

    pub fn point_of(&self, Spot(map, x, y): Spot) -> Point {
        let [left, top] = self.maps[map - 1].at;
        [left + x, top + y]
    }

    pub fn spot_at(&self, point: Point) -> Option<Spot> {
        let (number, map) = (1..).zip(&self.maps).find(|(_, map)| map.holds(point))?;
        Some(Spot(number, point[0] - map.at[0], point[1] - map.at[1]))
    }

    /// Cards overlap once the row is full.
    fn in_row(&self, row: usize, place: usize, of: usize) -> Region {
        let (Region { at, size }, edge) = (self.rows[row], self.letters / 2);
        let room = size[0] - self.card[0] - 2 * edge;
        let along = (place as i32 * (self.card[0] + edge))
            .min(place as i32 * room / (of.max(2) as i32 - 1));
        Region { at: [at[0] + edge + along, at[1] + edge], size: self.card }
    }
}

impl Table {
    pub fn layout(&self) -> &Layout {
        let rows = if self.has_decks { self.players.len() + 1 } else { 0 };
        self.layout.get_or_init(|| Layout::new(&self.scenario, rows))
    }

    pub fn laid_cards<'a>(&'a self, outlook: &'a Outlook) -> Vec<Laid<'a>> {
        let (layout, scenario, mut laid) = (self.layout(), &self.scenario, Vec::new());
        let whole = |name: &'a str, region| {
            let pile = outlook.piles.iter().find(|pile| pile.name == name);
            Laid {
                unit: format!("pile-{name}"),
                name,
                pile,
                card: pile.and_then(|it| it.cards.first()),
                region,
            }
        };
        for (name, pile) in scenario.piles.iter().filter(|_| self.has_decks) {
            let middle =
                scenario.spot(&pile.map, &pile.at).map_or([0, 0], |it| layout.point_of(it));
            laid.push(whole(name, Region::around(middle, pile.size.unwrap_or(layout.card))));
        }
        let loose = outlook
            .piles
            .iter()
            .filter(|it| it.owner.is_none() && !scenario.piles.contains_key(&it.name))
            .filter(|it| self.revision == 1 || !is_on_a_map(&it.name));
        for (place, pile) in loose.clone().enumerate() {
            laid.push(whole(
                &pile.name,
                layout.in_row(self.players.len(), place, loose.clone().count()),
            ));
        }
        for (row, player) in self.players.iter().enumerate() {
            for pile in outlook.piles.iter().filter(|it| it.owner.as_ref() == Some(&player.name)) {
                laid.extend(pile.cards.iter().enumerate().map(|(place, card)| Laid {
                    unit: format!("c{}", card.number),
                    name: &pile.name,
                    pile: Some(pile),
                    card: Some(card),
                    region: layout.in_row(row, place, pile.cards.len()),
                }));
            }
        }
        laid
    }
}
