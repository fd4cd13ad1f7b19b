//! The maps. Where a board has no picture, its grid, areas and points are drawn.

use std::fmt::Write;

use pbem_ruleset::pointing::outline;
use pbem_ruleset::scene::Shape;
use pbem_ruleset::scene::shape::{Style, at, bounds, circle, group, path, rect, text};

use super::counters::INK;
use crate::table::scenario::grid::{Grid, Shape as Cells};
use crate::table::scenario::{Area, Map, Point, Scenario};

const PAPER: [u8; 3] = [0xee, 0xe9, 0xd8];

/// In one area. A finer grid is left undrawn, or its cells unnumbered.
const MOST_CELLS: usize = 20_000;
const MOST_NUMBERED: usize = 1500;

/// Half the sides of each cell draw all of a grid but its edge, which will do for a large one.
fn lines(grid: &Grid, is_small: bool, middles: impl Iterator<Item = Point>) -> String {
    let [across, down] = grid.step_milli.map(|step| (step / 1000) as i32);
    let (start, steps) = match grid.shape {
        Cells::Hex => (
            [-across / 3, down / 2],
            vec![[-across / 3, -down / 2], [across / 3, -down / 2], [across * 2 / 3, 0]],
        ),
        Cells::Square => ([-across / 2, down / 2], vec![[0, -down], [across, 0]]),
    };
    let turned = |[a, b]: Point| if grid.sideways { [b, a] } else { [a, b] };
    let back = steps.iter().filter(|_| is_small).map(|step| step.map(|it| -it));
    let steps: String =
        steps.iter().copied().chain(back).map(turned).map(|[x, y]| format!("l{x} {y}")).collect();
    let [right, below] = turned(start);
    middles.fold(String::new(), |mut all, [x, y]| {
        _ = write!(all, "M{} {}{steps}", x + right, y + below);
        all
    })
}

fn sketch(map: &Map, area: &Area, letters: i32, cells_left: &mut usize) -> Vec<Shape> {
    let mut shapes = Vec::new();
    if !area.name.is_empty() || area.colour.is_some() {
        let edge = path(outline(area.outline.iter().map(|&it| map.nearest_on(it).into())))
            .stroke("#a59d88", 1);
        shapes.push(match area.colour {
            Some(colour) => edge.with(Style::Paint(colour.0)),
            None => edge.fill("none"),
        });
    }
    let cells: Vec<_> = map.cells(area, *cells_left).collect();
    *cells_left -= cells.len();
    if let Some(grid) = area.grid.as_ref().filter(|_| *cells_left > 0) {
        // A cell that is half off the map would be drawn over its neighbours.
        let [x, y] = grid.step_milli.map(|step| (step / 2500) as i32);
        let is_whole = |[a, b]: Point| map.holds([a - x, b - y]) && map.holds([a + x, b + y]);
        let cells: Vec<_> =
            cells.into_iter().filter(|it| area.holds(it.0) && is_whole(it.0)).collect();
        shapes.push(
            path(lines(grid, cells.len() <= MOST_NUMBERED, cells.iter().map(|it| it.0)))
                .line("#a59d88", (letters / 12).max(1)),
        );
        let size = (grid.step_milli[1] / 7000) as i32;
        let numbered = cells.iter().filter(|it| cells.len() <= MOST_NUMBERED && !it.1.is_empty());
        shapes.extend(
            numbered
                .map(|([x, y], name)| text(*x, y - size * 5 / 2 + 2, size, name).fill("#847c68")),
        );
    }
    for point in area.points.iter().filter(|it| !it.name.is_empty()) {
        let [x, y] = point.at;
        shapes.push(circle(x, y, letters / 2).fill("#b9b098"));
        shapes.push(text(x, y + letters * 3 / 2, letters, &point.name).fill(INK));
    }
    if area.points.iter().all(|it| it.name.is_empty()) && !area.name.is_empty() {
        let [least, most] = area.corners().map(|corner| map.nearest_on(corner));
        shapes.push(
            text(
                (least[0] + most[0]) / 2,
                (least[1] + most[1]) / 2 + letters / 3,
                letters,
                &area.name,
            )
            .fill(INK),
        );
    }
    shapes
}

impl Scenario {
    /// `unit` is the width of a usual counter.
    pub fn ground(&self, map: &Map, unit: i32) -> Shape {
        let mut cells_left = MOST_CELLS;
        let areas =
            map.areas.iter().rev().flat_map(|area| sketch(map, area, unit / 4, &mut cells_left));
        let mut drawn = Some(group(areas).with(Style::Centred));
        let art_of = |picture: &Option<String>| self.art.get(picture.as_ref()?);
        let is_all_pictured = map.boards.iter().any(|it| art_of(&it.picture).is_some())
            && map.boards[1..].iter().all(|it| art_of(&it.picture).is_some());
        let (mut shapes, mut pictures) = (Vec::new(), Vec::new());
        for board in &map.boards {
            let ([x, y], [width, height]) = (board.at, board.size);
            shapes.push(
                rect(x, y, width, height).with(Style::Paint(board.colour.map_or(PAPER, |it| it.0))),
            );
            let Some(art) = art_of(&board.picture) else { continue };
            // The drawing gives way to the picture where one board is the whole map, and else lies under it.
            let stand_in =
                drawn.take_if(|_| is_all_pictured && map.boards.len() <= 2 && !board.reversed);
            let picture =
                Shape::art(bounds(x, y, width, height), art.sha256, stand_in.into_iter().collect());
            pictures.push(if board.reversed {
                picture.placed(at(2 * x + width, 2 * y + height).turned(180))
            } else {
                picture
            });
        }
        group(shapes.into_iter().chain(drawn).chain(pictures))
    }
}
