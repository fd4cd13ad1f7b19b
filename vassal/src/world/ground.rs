//! A scenario's maps and piles as the module's windows and decks.

use std::cell::RefCell;
use std::collections::BTreeMap;

use crate::module::thing::Lies;
use pbem_table::table::{Map, Scenario, Spot};

use crate::module::Module;

pub struct Ground<'a> {
    module: &'a Module,
    scenario: &'a Scenario,
    /// Each map's window.
    windows: Vec<Option<usize>>,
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
        Self {
            module,
            scenario,
            windows: scenario.maps.iter().map(window).collect(),
            names: RefCell::default(),
        }
    }

    pub fn site(&self, lies: &Lies) -> Site {
        match lies {
            &Lies::At(spot) => {
                Site { window: self.windows[spot.0 - 1], spot: Some(spot), deck: None }
            }
            Lies::InPile(pile) => {
                let deck = self.module.decks.iter().position(|it| it.pile == *pile);
                Site { window: deck.map(|it| self.module.decks[it].window), spot: None, deck }
            }
            Lies::Nowhere => Site::default(),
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
            _ => String::new(),
        }
    }

    pub fn zone(&self, site: Site) -> String {
        site.spot.map(|spot| self.named(spot, |it| it.1.clone())).unwrap_or_default()
    }

    /// One of the properties that say where a piece is, without its `Current`.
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
}
