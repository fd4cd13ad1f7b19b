//! A scenario's maps and piles as the module's windows and decks.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};

use pbem_table::table::stage::Lies;
use pbem_table::table::{Map, Scenario, Spot};

use crate::module::Module;

pub struct Ground<'a> {
    module: &'a Module,
    scenario: &'a Scenario,
    /// Each map's window, and each window's map by its number. A bare hand has none.
    windows: Vec<Option<usize>>,
    maps: Vec<Option<usize>>,
    deck_spots: Vec<Option<Spot>>,
    decks_at: BTreeMap<Spot, usize>,
    piles: HashMap<&'a str, usize>,
    names: RefCell<BTreeMap<Spot, (String, String)>>,
}

/// Where something lies, in the module's terms.
#[derive(Clone, Copy, Default)]
pub struct Site {
    pub window: Option<usize>,
    pub spot: Option<Spot>,
    pub deck: Option<usize>,
}

impl<'a> Ground<'a> {
    pub fn new(module: &'a Module, scenario: &'a Scenario) -> Self {
        let window = |map: &Map| module.windows.iter().position(|it| it.name == map.name);
        let windows = Vec::from_iter(scenario.maps.iter().map(window));
        let map = |window| Some(windows.iter().position(|it| *it == Some(window))? + 1);
        let maps = (0..module.windows.len()).map(map).collect();
        let piles = (0..).zip(&module.decks).map(|(deck, it)| (&*it.pile, deck)).collect();
        let (deck_spots, decks_at, names) = Default::default();
        let mut ground =
            Self { module, scenario, windows, maps, deck_spots, decks_at, piles, names };
        for (deck, it) in module.decks.iter().enumerate() {
            let usual = || {
                let corner = match &it.board {
                    Some(board) => ground.map(it.window)?.board(board)?.at,
                    None => module.windows[it.window].edge,
                };
                ground.spot(it.window, [0, 1].map(|axis| corner[axis] + it.at[axis]))
            };
            let spot = scenario.pile_spot(&it.pile).or_else(usual);
            ground.deck_spots.push(spot);
            spot.into_iter().for_each(|spot| _ = ground.decks_at.entry(spot).or_insert(deck));
        }
        ground
    }

    pub fn map(&self, window: usize) -> Option<&'a Map> {
        Some(&self.scenario.maps[self.maps[window]? - 1])
    }

    /// The nearest to that point which is on the window's map.
    pub fn spot(&self, window: usize, point: [i32; 2]) -> Option<Spot> {
        let [x, y] = self.map(window)?.nearest_on(point);
        Some(Spot(self.maps[window]?, x, y))
    }

    pub fn deck_spot(&self, deck: usize) -> Option<Spot> {
        self.deck_spots[deck]
    }

    pub fn site(&self, lies: &Lies) -> Site {
        let windows = &self.module.windows;
        match lies {
            &Lies::At(spot) => Site {
                window: self.windows[spot.0 - 1],
                spot: Some(spot),
                deck: self.decks_at.get(&spot).copied(),
            },
            Lies::InPile(pile) => self.piles.get(&**pile).map_or(Site::default(), |&deck| Site {
                window: Some(self.module.decks[deck].window),
                spot: self.deck_spots[deck],
                deck: Some(deck),
            }),
            Lies::InHand(side) => {
                let own = (0..windows.len())
                    .filter(|&it| windows[it].owners.iter().any(|it| it.contains(side)));
                Site { window: own.min_by_key(|&it| !windows[it].is_hand), ..Site::default() }
            }
            Lies::Gone => Site::default(),
        }
    }

    fn named<T>(&self, spot: Spot, read: impl FnOnce(&(String, String)) -> T) -> T {
        let (map, point) = (self.scenario.map(spot), spot.point());
        let name = || {
            (map.own_name(point).unwrap_or("offboard".to_owned()), map.area_name(point).to_owned())
        };
        read(self.names.borrow_mut().entry(spot).or_insert_with(name))
    }

    pub fn place_name(&self, site: Site) -> String {
        match site {
            Site { deck: Some(deck), .. } => self.module.decks[deck].title.clone(),
            Site { spot: Some(spot), .. } => self.named(spot, |it| it.0.clone()),
            Site { window: Some(window), .. } => self.module.windows[window].first_place.clone(),
            _ => String::new(),
        }
    }

    pub fn zone(&self, site: Site) -> String {
        site.spot.map(|spot| self.named(spot, |it| it.1.clone())).unwrap_or_default()
    }

    /// One of the properties that say where a piece is, or was, without its `Current` or `Old`.
    pub fn property(&self, site: Site, name: &str) -> Option<String> {
        let board = |spot: Spot| self.scenario.map(spot).board_at(spot.point());
        Some(match name {
            "LocationName" => self.place_name(site),
            "Map" => site.window.map_or("", |it| &self.module.windows[it].title).to_owned(),
            "Zone" => self.zone(site),
            "Board" => site.spot.and_then(board).map_or("", |it| &it.name).to_owned(),
            "DeckName" => site.deck.map_or("", |it| &self.module.decks[it].title).to_owned(),
            "X" => site.spot.map_or(0, |it| it.1).to_string(),
            "Y" => site.spot.map_or(0, |it| it.2).to_string(),
            _ => return None,
        })
    }

    /// As a value, which outlasts the order of the maps.
    pub fn spell(&self, lies: &Lies) -> String {
        match lies {
            Lies::At(spot) => format!("{},{} {}", spot.1, spot.2, self.scenario.map(*spot).name),
            Lies::InPile(pile) => format!("pile {pile}"),
            Lies::InHand(side) => format!("hand {side}"),
            Lies::Gone => String::new(),
        }
    }

    pub fn read(&self, spelt: &str) -> Option<Lies> {
        match spelt.split_once(' ')? {
            ("pile", pile) => Some(Lies::InPile(pile.to_owned())),
            ("hand", side) => Some(Lies::InHand(side.to_owned())),
            (point, map) => {
                let (x, y) = point.split_once(',')?;
                let named = self.module.windows.iter().position(|it| it.name == map);
                let window = named.or_else(|| self.module.window(map))?;
                self.spot(window, [x.parse().ok()?, y.parse().ok()?]).map(Lies::At)
            }
        }
    }
}
