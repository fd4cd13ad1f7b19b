//! A board's zones, grids and regions, as a map's areas, and the names of their places.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::Remarks;
use super::boards::{Board, LONGEST_MAP, outline_of, spot_of};
use crate::expression::{Given, Meter, Text};
use crate::files::xml::{Element, plain, short};

/// A board as it lies on a map.
pub struct Frame<'a> {
    pub board: &'a Board<'a>,
    pub map: &'a str,
    pub size: [i32; 2],
}

fn worked_out(format: &Text, given: &[(&str, &str)]) -> String {
    format.words(&Given(given, Meter::default())).unwrap_or_default()
}

/// A module's format as the table's. `given` makes its properties from a text for each of the
/// table's `marks`. `None` if it does more with those than put them in its text.
fn template<'n, const N: usize>(
    format: &Text,
    marks: [&str; N],
    given: impl Fn([&str; N]) -> Vec<(&'n str, String)>,
) -> Option<String> {
    let with = |texts| {
        let given = given(texts);
        worked_out(format, &Vec::from_iter(given.iter().map(|it| (it.0, &*it.1))))
    };
    let template = with(marks);
    let holds = |samples: [&'static str; 2]| {
        let filled = marks
            .iter()
            .zip(samples)
            .fold(template.clone(), |it, (mark, text)| it.replace(mark, text));
        filled == with(std::array::from_fn(|at| samples[at % 2]))
    };
    [["1213", "14"], ["C7", "D"], ["21", "2122"]].into_iter().all(holds).then(|| short(&template))
}

fn grid_of(parent: &Element) -> Option<&Element> {
    parent.children.iter().find(|it| {
        ["HexGrid", "SquareGrid", "RegionGrid"].iter().any(|end| it.class().ends_with(end))
    })
}

/// Of two points that are equally near, the first names a place. VASSAL has them as Java's `HashMap`
/// does, by the hash of where they are, and of two at one spot it keeps the last.
fn in_vassals_order<'e>(regions: impl Iterator<Item = &'e Element>) -> Vec<&'e Element> {
    let mut regions = Vec::from_iter(regions);
    let last = BTreeMap::from_iter(regions.iter().map(|&it| (spot_of(it), it)));
    let buckets = (last.len() * 4).div_ceil(3).next_power_of_two().max(16) as u32;
    regions.sort_by_cached_key(|&it| {
        let [x, y] = spot_of(it).map(|it| f64::from(it).to_bits());
        let bits = x ^ y.wrapping_mul(31);
        let hash = (bits ^ bits >> 32) as u32;
        ((hash ^ hash >> 16) % buckets, !std::ptr::eq(it, last[&spot_of(it)]))
    });
    regions
}

/// Its zones, and then the whole of it.
pub fn areas(frame: &Frame, remarks: &mut Remarks) -> Vec<Value> {
    let (board, mut areas) = (frame.board, Vec::new());
    let whole = grid_of(board.element.within("ZonedGrid").next().unwrap_or(board.element));
    let far = [0, 1].map(|axis| (board.at[axis] + frame.size[axis]).min(LONGEST_MAP));
    for zone in board.element.within("Zone") {
        let outline = Vec::from_iter(outline_of(zone).into_iter().map(|it| board.on_map(it)));
        if outline.len() < 3 {
            continue;
        }
        let along = |axis: usize| outline.iter().map(move |corner| corner[axis]);
        let least = [0, 1].map(|axis| along(axis).min().unwrap_or(0));
        let most = [0, 1].map(|axis| along(axis).max().unwrap_or(0));
        let (grid, corners) = match zone.is("useParentGrid") {
            true => (whole, [board.at, far]),
            false => (grid_of(zone), [least, most]),
        };
        let mut area = json!({"name": short(zone.word("name")), "outline": outline});
        grid.into_iter().for_each(|grid| add_grid(frame, &mut area, grid, corners, remarks));
        name_zone(frame, &mut area, zone, remarks);
        areas.push(area);
    }
    if let Some(whole) = whole {
        let [x, y] = board.at;
        let mut area = json!({"outline": [[x, y], [far[0], y], far, [x, far[1]]]});
        add_grid(frame, &mut area, whole, [board.at, far], remarks);
        areas.push(area);
    }
    areas
}

fn name_zone(frame: &Frame, area: &mut Value, zone: &Element, remarks: &mut Remarks) {
    let (format, name) =
        (Text::from(zone.get("locationFormat").unwrap_or("$name$")), zone.word("name"));
    let given =
        |[place]: [&str; 1]| vec![("name", name.to_owned()), ("gridLocation", place.to_owned())];
    let named =
        |place: &str| short(&worked_out(&format, &[("name", name), ("gridLocation", place)]));
    let format = match template(&format, ["{place}"], given) {
        // Our own numbers start again in each zone.
        Some(format)
            if area["grid"]["ours"] == true && format == "{place}" && !zone.is("useParentGrid") =>
        {
            "{area} {place}".to_owned()
        }
        Some(format) => format,
        None if let Some(points) = area["points"].as_array_mut() => {
            points
                .iter_mut()
                .for_each(|it| it["name"] = named(it["name"].as_str().unwrap_or_default()).into());
            "{place}".to_owned()
        }
        None if area["grid"].is_null() => named(""),
        None => {
            remarks.doubt(format!("The names of the places in \"{}\" on {} come from a script. They may not be the game's own.", plain(name), frame.map));
            "{area} {place}".to_owned()
        }
    };
    area["format"] = format.into();
}

/// `corners` are those of the zone or board whose grid it is.
fn add_grid(
    frame: &Frame,
    area: &mut Value,
    grid: &Element,
    corners: [[i32; 2]; 2],
    remarks: &mut Remarks,
) {
    let board = frame.board;
    area["loose"] = json!([grid.word("snapTo"), grid.word("snapto")].contains(&"false"));
    if grid.class().ends_with("RegionGrid") {
        let point =
            |it: &Element| json!({"name": short(it.word("name")), "at": board.on_map(spot_of(it))});
        area["points"] = in_vassals_order(grid.within("Region")).into_iter().map(point).collect();
        return;
    }
    let (is_hex, is_sideways) = (grid.class().ends_with("HexGrid"), grid.is("sideways"));
    let step = |name| grid.word(name).parse::<f64>().ok().filter(|it| it.is_finite());
    let down = step("dy").unwrap_or(64.0);
    let step = [step("dx").unwrap_or(if is_hex { down * 0.75_f64.sqrt() } else { down }), down];
    let step = step.map(|step| (step * board.scale).clamp(4.0, 10_000.0));
    let mut origin = ["x0", "y0"].map(|name| grid.number(name).unwrap_or(0));
    if is_sideways {
        origin.reverse();
    }
    let cells = Cells { is_hex, is_sideways, step, origin: board.on_map(origin), corners };
    area["grid"] = json!({
        "shape": if is_hex { "hex" } else { "square" },
        "sideways": is_sideways,
        "origin": cells.origin,
        "step_milli": step.map(|step| (step * 1000.0).round() as i64),
    });
    let numbers = grid.children.iter().find(|it| it.class().contains("Numbering"));
    let is_usual = |it: &&Element| {
        matches!(it.class(), "HexGridNumbering" | "SquareGridNumbering")
            && it.tag.starts_with("VASSAL.")
    };
    let numbered = numbers
        .filter(is_usual)
        .and_then(|it| cells.number_as(it, board.is_reversed, &mut area["grid"]));
    if numbered.is_none() {
        cells.number_ourselves(numbers.is_some(), &mut area["grid"]);
        match numbers {
            Some(_) => remarks.doubt(format!("The grid of {} is numbered by the module's own Java or script. Its cells have pbem's names here, such as x03y07, and not the game's numbers.", frame.map)),
            None if !grid.is("visible") && !is_hex => {}
            None => remarks.leave_out(format!("Any numbers that are printed on {}, since the module has none. Its cells are numbered from 0101 at the top left.", frame.map)),
        }
    }
}

struct Cells {
    is_hex: bool,
    is_sideways: bool,
    step: [f64; 2],
    origin: [i32; 2],
    corners: [[i32; 2]; 2],
}

impl Cells {
    /// The way that columns, or rows, are counted along the map.
    fn side(&self, axis: usize) -> usize {
        if self.is_sideways { 1 - axis } else { axis }
    }

    fn number_ourselves(&self, must_differ: bool, grid: &mut Value) {
        let mut is_large = false;
        for (axis, member) in ["columns", "rows"].into_iter().enumerate() {
            let [least, most] = self.corners.map(|it| {
                f64::from(it[self.side(axis)] - self.origin[self.side(axis)]) / self.step[axis]
            });
            grid[member] = json!({"first": 1 - least.ceil() as i32});
            is_large |= most - least > 98.0;
        }
        let [across, down] =
            if self.is_sideways { ["{row}", "{column}"] } else { ["{column}", "{row}"] };
        grid["ours"] = json!(true);
        grid["format"] = json!(match (must_differ, is_large) {
            (true, _) => format!("x{across}y{down}"),
            (_, true) => format!("{across}.{down}"),
            _ => format!("{across}{down}"),
        });
    }

    fn number_as(&self, numbers: &Element, is_reversed: bool, grid: &mut Value) -> Option<()> {
        let format = Text::from(
            numbers.get("locationFormat").filter(|it| !it.is_empty()).unwrap_or("$gridLocation$"),
        );
        grid["format"] = json!(template(&format, ["{column}", "{row}"], |[column, row]| {
            let whole = if numbers.word("first") == "V" { [row, column] } else { [column, row] };
            vec![
                ("column", column.into()),
                ("row", row.into()),
                ("gridLocation", whole.join(numbers.word("sep"))),
            ]
        })?);
        // A hex grid counts each side of its zone or board in the other side's steps.
        let steps = if self.is_hex { [self.step[1], self.step[0]] } else { self.step };
        let most = [0, 1].map(|axis| {
            (f64::from(self.corners[1][axis] - self.corners[0][axis]) / steps[axis] + 0.5) as i32
        });
        let falls = [numbers.is("hDescend"), numbers.is("vDescend")];
        for (axis, (member, prefix)) in [("columns", "h"), ("rows", "v")].into_iter().enumerate() {
            let (side, number) =
                (self.side(axis), |name| numbers.number(&format!("{prefix}{name}")));
            grid[member] = json!({
                "first": number("Off").unwrap_or(1) + if falls[side] { most[side] } else { 0 },
                "falling": falls[side] != is_reversed,
                "letters": numbers.word(&format!("{prefix}Type")) == "A",
                "digits": number("Leading").unwrap_or(1).clamp(0, 5) + 1,
            });
        }
        let staggered = i32::from(self.is_hex && numbers.word("stagger") != "false");
        let sign = if falls[self.side(1)] { -1 } else { 1 };
        grid["stagger"] = json!(sign * (staggered - i32::from(self.is_hex && is_reversed)));
        Some(())
    }
}
