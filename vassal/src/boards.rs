//! A map window's boards, with their grids, zones and regions, as one of a scenario's maps.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::gallery::Gallery;
use crate::sequence::{Fields, number};
use crate::xml::{Component, Element, colour, plain};

pub const LONGEST_MAP: i32 = 30_000;
const MOST_BOARDS: usize = 100;

pub struct Map<'a> {
    pub window: Element<'a>,
    /// What an old saved game calls it.
    pub id: String,
    pub name: String,
    pub size: [i32; 2],
    pub edge: [i32; 2],
    pub boards: Vec<Board<'a>>,
}

pub struct Board<'a> {
    pub element: Element<'a>,
    pub at: [i32; 2],
    size: [i32; 2],
    /// Whether its size is a guess, since its picture is missing.
    is_guessed: bool,
    is_reversed: bool,
    scale: f64,
}

fn outline_of(zone: Element) -> Vec<[i32; 2]> {
    let corner =
        |text: &str| text.split_once(',').and_then(|(x, y)| Some([number(x)?, number(y)?]));
    zone.word("path").split(';').filter_map(corner).take(1000).collect()
}

fn spot_of(region: Element) -> [i32; 2] {
    ["originx", "originy"].map(|name| region.number(name).unwrap_or(0))
}

impl<'a> Map<'a> {
    /// `chosen` lists each board's name, column and row. Without it the module's own choice stands.
    pub fn lay(window: Element<'a>, name: String, chosen: Option<&str>, gallery: &Gallery) -> Self {
        let usual = window.within("setup").find_map(|setup| setup.text());
        let list = Fields::of(chosen.or(usual).unwrap_or_default().trim(), '\t');
        let mut cells = BTreeMap::new();
        for place in (1..list.0.len()).step_by(3).take(MOST_BOARDS) {
            let named = Fields::of(list.text(place), '/');
            let board = window.within("Board").find(|board| board.word("name") == named.text(0));
            let cell = [1, 2].map(|after| list.number(place + after).unwrap_or(0));
            cells.extend(board.map(|it| (cell, Board::new(it, named.text(1) == "rev", gallery))));
        }
        if cells.is_empty() {
            cells.extend(
                window.within("Board").next().map(|it| ([0, 0], Board::new(it, false, gallery))),
            );
        }
        let edge = ["edgeWidth", "edgeHeight"].map(|name| window.number(name).unwrap_or(0).max(0));
        let sizes: Vec<_> = cells.iter().map(|(cell, board)| (*cell, board.size)).collect();
        let mut size = [100, 100];
        for (cell, board) in &mut cells {
            for axis in [0, 1] {
                let before = sizes
                    .iter()
                    .filter(|(it, _)| it[1 - axis] == cell[1 - axis] && it[axis] < cell[axis]);
                board.at[axis] =
                    (edge[axis] + before.map(|it| it.1[axis]).sum::<i32>()).min(LONGEST_MAP);
                size[axis] =
                    size[axis].max(board.at[axis] + board.size[axis] + edge[axis]).min(LONGEST_MAP);
            }
        }
        Self { window, id: String::new(), name, size, edge, boards: cells.into_values().collect() }
    }

    /// Makes room for a piece, and gives the spot where it can stand.
    pub fn admit(&mut self, spot: [i32; 2]) -> [i32; 2] {
        let spot = spot.map(|it| it.clamp(0, LONGEST_MAP));
        for axis in [0, 1] {
            if spot[axis] > self.size[axis] {
                self.size[axis] = (spot[axis] + 100).min(LONGEST_MAP);
            }
        }
        spot
    }

    pub fn json(&self, gallery: &Gallery) -> Value {
        let size = |board: &Board| match board.is_guessed && self.boards.len() == 1 {
            true => [0, 1].map(|axis| (self.size[axis] - board.at[axis]).max(1)),
            false => board.size,
        };
        let boards = self.boards.iter().map(|board| {
            json!({
                "picture": gallery.file(board.element.word("image")),
                "colour": colour(board.element.word("color")),
                "at": board.at,
                "size": size(board),
                "reversed": board.is_reversed,
            })
        });
        let areas = self.boards.iter().flat_map(|board| board.areas(size(board)));
        json!({
            "name": self.name,
            "size": self.size,
            "boards": boards.collect::<Value>(),
            "areas": areas.collect::<Value>(),
        })
    }
}

impl<'a> Board<'a> {
    fn new(element: Element<'a>, is_reversed: bool, gallery: &Gallery) -> Self {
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
        Self { element, at: [0, 0], size, is_guessed, is_reversed, scale }
    }

    /// From the board's own pixels to the map's.
    pub fn on_map(&self, spot: [i32; 2]) -> [i32; 2] {
        [0, 1].map(|axis| {
            let scaled = (f64::from(spot[axis]) * self.scale).round() as i32;
            let along = if self.is_reversed { self.size[axis] - scaled } else { scaled };
            (self.at[axis] + along).clamp(-LONGEST_MAP, LONGEST_MAP)
        })
    }

    pub fn region(&self, name: &str) -> Option<[i32; 2]> {
        let region = self.element.within("Region").find(|it| it.word("name") == name)?;
        Some(self.on_map(spot_of(region)))
    }

    /// Its zones, and then the whole of it.
    fn areas(&self, size: [i32; 2]) -> Vec<Value> {
        let grid_of = |parent: Element<'a>| {
            parent
                .children()
                .find(|it| matches!(it.class(), "HexGrid" | "SquareGrid" | "RegionGrid"))
        };
        let whole = grid_of(self.element.within("ZonedGrid").next().unwrap_or(self.element));
        let mut areas = Vec::new();
        for zone in self.element.within("Zone") {
            let outline: Vec<_> = outline_of(zone).into_iter().map(|it| self.on_map(it)).collect();
            let grid = if zone.is("useParentGrid") { whole } else { grid_of(zone) };
            let format = Some(zone.word("locationFormat"))
                .filter(|it| it.contains('$') && !it.starts_with('{'));
            let format = format.unwrap_or("$name$").replace("$name$", "{area}");
            let format = plain(&format.replace("$gridLocation$", "{place}"));
            let mut area =
                json!({"name": plain(zone.word("name")), "outline": outline, "format": format});
            self.add_grid(&mut area, grid, size);
            areas.extend((outline.len() > 2).then_some(area));
        }
        if whole.is_some() {
            let ([x, y], [right, bottom]) =
                (self.at, [0, 1].map(|it| (self.at[it] + size[it]).min(LONGEST_MAP)));
            let mut area = json!({"outline": [[x, y], [right, y], [right, bottom], [x, bottom]]});
            self.add_grid(&mut area, whole, size);
            areas.push(area);
        }
        areas
    }

    fn add_grid(&self, area: &mut Value, grid: Option<Element>, size: [i32; 2]) {
        let Some(grid) = grid else { return };
        area["loose"] = json!([grid.word("snapTo"), grid.word("snapto")].contains(&"false"));
        if grid.class() == "RegionGrid" {
            let point = |it: Element| json!({"name": plain(it.word("name")), "at": self.on_map(spot_of(it))});
            area["points"] = grid.within("Region").map(point).collect();
            return;
        }
        let (is_hex, is_sideways) = (grid.class() == "HexGrid", grid.is("sideways"));
        let step = |name| grid.word(name).parse::<f64>().ok().filter(|it| it.is_finite());
        let down = step("dy").unwrap_or(64.0);
        let step = [step("dx").unwrap_or(if is_hex { down * 0.75_f64.sqrt() } else { down }), down];
        let step = step.map(|step| (step * self.scale).clamp(4.0, 10_000.0));
        let mut origin = ["x0", "y0"].map(|name| grid.number(name).unwrap_or(0));
        if is_sideways {
            origin.reverse();
        }
        area["grid"] = json!({
            "shape": if is_hex { "hex" } else { "square" },
            "sideways": is_sideways,
            "origin": self.on_map(origin),
            "step_milli": step.map(|step| (step * 1000.0).round() as i64),
        });
        let Some(numbers) = grid.children().find(|it| it.class().ends_with("Numbering")) else {
            area["grid"]["unnumbered"] = json!(true);
            return;
        };
        // A hex grid counts each of the board's sides in the other side's steps.
        let steps = if is_hex { [step[1], step[0]] } else { step };
        let most = [0, 1].map(|axis| (f64::from(size[axis]) / steps[axis] + 0.5) as i32);
        let falls = [numbers.is("hDescend"), numbers.is("vDescend")];
        let mut sign = 1;
        for (axis, (member, prefix)) in [("columns", "h"), ("rows", "v")].into_iter().enumerate() {
            let side = if is_sideways { 1 - axis } else { axis };
            let number = |name| numbers.number(&format!("{prefix}{name}"));
            sign = if falls[side] { -1 } else { 1 };
            area["grid"][member] = json!({
                "first": number("Off").unwrap_or(1) + if falls[side] { most[side] } else { 0 },
                "falling": falls[side] != self.is_reversed,
                "letters": numbers.word(&format!("{prefix}Type")) == "A",
                "digits": number("Leading").unwrap_or(1).clamp(0, 5) + 1,
            });
        }
        let staggered = i32::from(is_hex && numbers.word("stagger") != "false");
        area["grid"]["stagger"] = json!(sign * (staggered - i32::from(is_hex && self.is_reversed)));
        let parts = if numbers.word("first") == "V" {
            ["{row}", "{column}"]
        } else {
            ["{column}", "{row}"]
        };
        let format = Some(numbers.word("locationFormat"))
            .filter(|it| it.contains('$') && !it.starts_with('{'));
        let format = format
            .unwrap_or("$gridLocation$")
            .replace("$gridLocation$", &parts.join(numbers.word("sep")));
        area["grid"]["format"] =
            json!(plain(&format.replace("$row$", "{row}").replace("$column$", "{column}")));
    }
}
