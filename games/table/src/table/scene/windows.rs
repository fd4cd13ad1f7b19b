//! The windows that a page shows the table in, and the scenario's papers.

use pbem_ruleset::scene::shape::bounds;
use pbem_ruleset::scene::{Holds, Paper, Window};

use crate::table::scenario::Map;
use crate::table::state::{PILES, Table, hand_window};

impl Table {
    /// The maps, the hands, and then the piles.
    pub(super) fn windows(&self) -> Vec<Window> {
        let maps = (1..).zip(&self.scenario.maps).map(|(number, map)| self.map_window(number, map));
        let hands = self.players.iter().filter(|_| self.has_decks).map(|player| Window {
            name: hand_window(&player.name),
            title: player.name.clone(),
            holds: Holds::Hand,
            seats: Some(vec![player.name.clone()]),
            ..Window::default()
        });
        let (name, title) = (PILES.to_owned(), "Piles".to_owned());
        let piles = Window { name, title, holds: Holds::Piles, ..Window::default() };
        maps.chain(hands).chain([piles]).collect()
    }

    fn map_window(&self, number: usize, map: &Map) -> Window {
        let (unit, [width, height]) = (self.layout().unit, map.size);
        let seats = map.private.as_deref().map(|side| {
            let owners = self.players.iter();
            let owners = owners.filter(|it| side.is_empty() || self.role_of(&it.side) == side);
            owners.map(|it| it.name.clone()).collect()
        });
        // A piece may stand on the very edge.
        let margin = unit / 2;
        Window {
            name: number.to_string(),
            title: map.name.clone(),
            holds: Holds::Map,
            seats,
            bounds: bounds(-margin, -margin, width + 2 * margin, height + 2 * margin),
            unit,
            ground: self.scenario.ground(map, unit).to_string(),
        }
    }

    pub(super) fn papers(&self) -> Vec<Paper> {
        let notes = Some(self.scenario.notes.clone()).filter(|it| !it.is_empty());
        let rules = notes.map(|paragraphs| Paper {
            title: "Rules".to_owned(),
            paragraphs,
            rows: Vec::new(),
        });
        let tables = self.open.scenario.tables.iter().map(|(name, table)| Paper {
            title: format!("Table: {name}"),
            paragraphs: vec![table.about()],
            rows: table.cells(),
        });
        rules.into_iter().chain(tables).collect()
    }
}
