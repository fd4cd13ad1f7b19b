//! A window's boards, with their zones, as one of a scenario's maps.

use std::collections::BTreeMap;

use pbem_table::table::Scenario;
use serde_json::{Value, json};

use super::Remarks;
use super::grids::{self, Frame};
use crate::files::gallery::Gallery;
use crate::files::sequence::{Fields, number};
use crate::files::xml::{Element, colour, plain, short};
use crate::module::windows::windows_in;
use crate::module::{Module, unique};
use crate::{Refusal, Result};

pub const LONGEST_MAP: i32 = 30_000;
const MOST_BOARDS: usize = 100;

pub struct Map<'a> {
    /// Its window's place among the module's, and that window's element.
    pub window: usize,
    pub element: &'a Element,
    pub size: [i32; 2],
    pub boards: Vec<Board<'a>>,
    /// How a cell's name goes with its board's, where two boards have the same names.
    format: Option<&'static str>,
}

pub struct Board<'a> {
    pub element: &'a Element,
    pub name: String,
    pub at: [i32; 2],
    pub size: [i32; 2],
    /// Whether its size is a guess, since its picture is missing.
    is_guessed: bool,
    pub is_reversed: bool,
    pub scale: f64,
}

pub fn outline_of(zone: &Element) -> Vec<[i32; 2]> {
    let corner =
        |text: &str| text.split_once(',').and_then(|(x, y)| Some([number(x)?, number(y)?]));
    zone.word("path").split(';').filter_map(corner).take(1000).collect()
}

pub fn spot_of(region: &Element) -> [i32; 2] {
    ["originx", "originy"].map(|name| region.number(name).unwrap_or(0))
}

/// The boards that VASSAL would have the players choose from, if the module does not choose.
pub fn choice_of(window: &Element) -> Vec<&str> {
    let boards = window.within("Board").map(|it| it.word("name"));
    boards.filter(|_| window.within("setup").all(|it| it.text.is_empty())).collect()
}

impl<'a> Map<'a> {
    /// `chosen` lists each board's name, column and row. Without it the module's own choice stands.
    fn lay(
        module: &Module,
        window: usize,
        element: &'a Element,
        chosen: Option<&str>,
        remarks: &mut Remarks,
    ) -> Self {
        let (gallery, it) = (&module.source.gallery, &module.windows[window]);
        let usual = element.within("setup").map(|it| &*it.text).next();
        let list = Fields::of(chosen.or(usual).unwrap_or_default().trim(), '\t');
        let (mut cells, mut lacks_one) = (BTreeMap::new(), false);
        for place in (1..list.0.len()).step_by(3).take(MOST_BOARDS) {
            let named = Fields::of(list.text(place), '/');
            let board = element.within("Board").find(|board| board.word("name") == named.text(0));
            let cell = [1, 2].map(|after| list.number(place + after).unwrap_or(0));
            cells.extend(board.map(|it| (cell, Board::new(it, named.text(1) == "rev", gallery))));
            if board.is_none() && !named.text(0).is_empty() {
                lacks_one = true;
                remarks.doubt(format!("{} should have the board \"{}\", which is not in the module. Its place is blank, and any boards beyond it are out of place.", it.name, plain(named.text(0))));
            }
        }
        if cells.is_empty() && !lacks_one {
            cells.extend(
                element.within("Board").next().map(|it| ([0, 0], Board::new(it, false, gallery))),
            );
        }
        let is_ours =
            |it: &Element| it.tag.starts_with("VASSAL.") || !it.class().ends_with("BoardPicker");
        if cells.is_empty() && !element.children.iter().all(is_ours) {
            remarks.doubt(format!("The boards of {} are not in the module, and may be a separate download that only its own Java can lay. That map is blank, and has no names for its places.", it.name));
        }
        let sizes: Vec<_> = cells.iter().map(|(cell, board)| (*cell, board.size)).collect();
        let (mut size, mut taken) = ([100, 100], BTreeMap::new());
        for (cell, board) in &mut cells {
            board.name = unique(&mut taken, &board.name, " no. ");
            for axis in [0, 1] {
                let before = sizes
                    .iter()
                    .filter(|(it, _)| it[1 - axis] == cell[1 - axis] && it[axis] < cell[axis]);
                board.at[axis] =
                    (it.edge[axis] + before.map(|it| it.1[axis]).sum::<i32>()).min(LONGEST_MAP);
                size[axis] = size[axis]
                    .max(board.at[axis] + board.size[axis] + it.edge[axis])
                    .min(LONGEST_MAP);
            }
        }
        Self { window, element, size, boards: cells.into_values().collect(), format: None }
    }

    /// Every window, with the main map first: the first that is public, and not small beside the others.
    pub fn lay_all(
        module: &'a Module,
        chosen: &BTreeMap<&str, &str>,
        remarks: &mut Remarks,
    ) -> Result<Vec<Self>> {
        let lay = |(window, element): (usize, &'a Element)| {
            let chosen =
                chosen.get(element.word("mapName")).or(chosen.get(&*format!("Map{window}")));
            Self::lay(module, window, element, chosen.copied(), remarks)
        };
        let mut maps = Vec::from_iter(windows_in(&module.root).enumerate().map(lay));
        let is_public = |map: &Self| module.windows[map.window].owners.is_none();
        let area = |map: &Self| if is_public(map) { map.size[0] * map.size[1] } else { 0 };
        let largest = maps.iter().map(area).max().unwrap_or(0);
        let is_main =
            |map: &Self| area(map) >= largest / 4 || map.boards.iter().all(|it| it.is_guessed);
        let main = maps.iter().position(|map| is_public(map) && is_main(map));
        maps[..=main.ok_or_else(|| Refusal::new("it has no map"))?].rotate_right(1);
        if maps.iter().any(|map| map.boards.len() > 1) {
            let ground = ground(module, &maps)?;
            for (map, _) in maps.iter_mut().zip(&ground.maps).filter(|it| it.1.has_twin_cells()) {
                let joins = map.element.word("locationFormat").contains("$boardName$$");
                map.format = Some(if joins { "{board}{place}" } else { "{board} {place}" });
            }
        }
        Ok(maps)
    }

    /// Makes room for a piece, and gives the point where it can stand.
    pub fn admit(&mut self, point: [i32; 2]) -> [i32; 2] {
        let point = point.map(|it| it.clamp(0, LONGEST_MAP));
        for axis in [0, 1] {
            if point[axis] > self.size[axis] {
                self.size[axis] = (point[axis] + 100).min(LONGEST_MAP);
            }
        }
        point
    }

    pub fn json(&self, module: &Module, remarks: &mut Remarks) -> Value {
        let window = &module.windows[self.window];
        let size = |board: &Board| match board.is_guessed && self.boards.len() == 1 {
            true => [0, 1].map(|axis| (self.size[axis] - board.at[axis]).max(1)),
            false => board.size,
        };
        let boards = self.boards.iter().map(|board| {
            json!({
                "name": board.name,
                "picture": module.source.gallery.known(board.element.word("image")),
                "colour": colour(board.element.word("color")),
                "at": board.at,
                "size": size(board),
                "reversed": board.is_reversed,
            })
        });
        let mut areas = Vec::new();
        for board in &self.boards {
            areas.extend(grids::areas(
                &Frame { board, map: &window.name, size: size(board) },
                remarks,
            ));
        }
        let mut map = json!({"name": window.name, "size": self.size, "format": self.format, "boards": boards.collect::<Value>(), "areas": areas});
        super::scenario::tidy(&mut map);
        if let Some(owners) = &window.owners {
            map["private"] = json!(match &owners[..] {
                [] if !module.sides.is_empty() => "nobody",
                [only] => only,
                _ => "",
            });
        }
        map
    }
}

/// A scenario of just these maps.
pub fn ground(module: &Module, maps: &[Map]) -> Result<Scenario> {
    let maps = Value::from_iter(maps.iter().map(|map| map.json(module, &mut Remarks::default())));
    Scenario::read(&json!({"maps": maps}))
}

impl<'a> Board<'a> {
    fn new(element: &'a Element, is_reversed: bool, gallery: &Gallery) -> Self {
        let scale =
            element.word("magnification").parse().ok().filter(|it| (0.1..=10.0).contains(it));
        let (scale, pictured) = (scale.unwrap_or(1.0), gallery.size(element.word("image")));
        let is_guessed = pictured.is_none() && !element.word("image").is_empty();
        let stated = || Some([element.number("width")?, element.number("height")?]);
        let size = pictured.or_else(|| stated().filter(|_| !is_guessed)).unwrap_or_else(|| {
            let spots = element.within("Zone").flat_map(outline_of);
            let spots =
                spots.chain(element.within("Region").map(|it| spot_of(it).map(|it| it + 50)));
            spots.fold([500, 500], |size, [x, y]| [size[0].max(x), size[1].max(y)])
        });
        let size = size.map(|length| ((f64::from(length) * scale) as i32).clamp(1, LONGEST_MAP));
        Self {
            element,
            name: short(element.word("name")),
            at: [0, 0],
            size,
            is_guessed,
            is_reversed,
            scale,
        }
    }

    /// From the board's own pixels to the map's.
    pub fn on_map(&self, spot: [i32; 2]) -> [i32; 2] {
        [0, 1].map(|axis| {
            let scaled = (f64::from(spot[axis]) * self.scale).round() as i32;
            let along = if self.is_reversed { self.size[axis] - scaled } else { scaled };
            (self.at[axis] + along).clamp(-LONGEST_MAP, LONGEST_MAP)
        })
    }
}
