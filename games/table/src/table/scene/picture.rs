//! The table as one picture, for a file or a mail: the main map, the hands and piles under it, and
//! beside it any other map that is in use.

use std::collections::BTreeMap;

use pbem_ruleset::Outlook;
use pbem_ruleset::scene::shape::{Style, at, bounds, group, rect, text};
use pbem_ruleset::scene::{Length, Map, Piece, Placing, Scene, Shape, Sort};

use super::counters::INK;
use super::figures::{Figure, Footing, perches};
use crate::table::scenario::Point;
use crate::table::state::{PILES, Region, Table, hand_window};

/// A window's place in the picture.
struct Panel {
    window: String,
    title: String,
    region: Region,
    /// A row of cards has none.
    ground: Option<Shape>,
}

/// Puts the panels on shelves from this corner, as wide as will keep them about as tall as wanted.
fn shelve(panels: &mut [Panel], [left, gap]: Point, tall: i32) {
    let sizes = panels.iter().map(|it| it.region.size);
    let area: i64 = sizes.clone().map(|[x, y]| i64::from(x + gap) * i64::from(y + gap)).sum();
    let width = (area * 5 / 4 / i64::from(tall).max(area.isqrt() * 3 / 4)) as i32;
    let width = sizes.map(|size| size[0]).fold(width, i32::max);
    let (mut at, mut shelf_end) = ([left, gap], 0);
    for Panel { region, .. } in panels {
        if at[0] + region.size[0] > left + width {
            at = [left, shelf_end + gap];
        }
        region.at = at;
        shelf_end = shelf_end.max(region.end(1));
        at[0] += region.size[0] + gap;
    }
}

impl Table {
    fn panels(&self, windows: &BTreeMap<String, Vec<Figure>>, gap: i32) -> Vec<Panel> {
        let (layout, first) = (self.layout(), self.scenario.maps[0].size);
        let is_in_use = |window: &String| {
            windows.get(window).into_iter().flatten().any(|it| it.lie.sort != Sort::Furniture)
        };
        let maps = (1..).zip(&self.scenario.maps).map(|(number, map)| (format!("{number}"), map));
        let maps = maps.filter(|(window, _)| window == "1" || is_in_use(window));
        let mut panels = Vec::from_iter(maps.map(|(window, map)| Panel {
            window,
            title: map.name.clone(),
            region: Region { at: [0, gap], size: map.size },
            ground: Some(self.scenario.ground(map, layout.unit)),
        }));
        let hands =
            self.players.iter().map(|it| (hand_window(&it.name), format!("{}'s hand", it.name)));
        let rows =
            hands.chain([(PILES.to_owned(), "Piles".to_owned())]).filter(|it| is_in_use(&it.0));
        let (size, mut bottom) = ([first[0], layout.card[1] + gap / 2], gap + first[1]);
        let rows = Vec::from_iter(rows.map(|(window, title)| {
            let region = Region { at: [0, bottom + gap], size };
            bottom = region.end(1);
            Panel { window, title, region, ground: None }
        }));
        shelve(&mut panels[1..], [first[0] + gap, gap], bottom);
        panels.extend(rows);
        panels
    }

    pub(super) fn picture(&self, outlook: &Outlook) -> Scene {
        let (seen, layout) = (self.all_seen(outlook), self.layout());
        let perches = perches(&Vec::from_iter(seen.iter().map(Footing::of)));
        let figures = seen.iter().zip(perches).map(|(seen, perch)| self.figure(seen, perch));
        let mut windows = BTreeMap::<_, Vec<_>>::new();
        for figure in figures.chain(self.card_figures(outlook)) {
            windows.entry(figure.lie.window.clone()).or_default().push(figure);
        }
        let letters = (layout.unit / 4).max(self.scenario.maps[0].size[0] / 80);
        let panels = self.panels(&windows, 2 * letters);
        let [width, height] =
            [0, 1].map(|axis| panels.iter().map(|it| it.region.end(axis)).fold(0, i32::max));
        let felt = rect(-letters, 0, width + 2 * letters, height + letters).fill("#f6f3ea");
        let mut scene = Scene {
            bounds: bounds(-letters, 0, width + 2 * letters, height + letters),
            pixels: width.clamp(1000, 4000),
            symbols: "<defs/>",
            maps: vec![Map { name: "table".to_owned(), ground: felt }],
            ..Scene::default()
        };
        for Panel { window, title, region: Region { at: [x, y], size }, ground } in panels {
            let mut figures = windows.remove(&window).unwrap_or_default();
            figures.sort_by_key(|it| it.lie.height);
            let ground = ground.unwrap_or_else(|| {
                line_up(&mut figures, size, layout.card[0]);
                rect(0, 0, size[0], size[1]).fill("#d5d0bf").with(Style::Corners(6))
            });
            let fitted = letters.min(size[0] * 3 / 2 / title.chars().count().max(1) as i32).max(4);
            let heading = text(0, -letters / 2, fitted, &title).fill(INK).with(Style::Bold);
            scene.maps.push(Map { name: title, ground: group([heading, ground]).placed(at(x, y)) });
            for Figure { piece, lie, trail } in figures {
                scene.marks.extend(trail.map(|it| group([it]).placed(at(x, y))));
                let shifted = |own: Length, by: i32| Length(own.0 + Length::from(by).0);
                let (x, y) = (shifted(piece.placing.x, x), shifted(piece.placing.y, y));
                let placing = Placing { x, y, ..piece.placing };
                scene.pieces.push(Piece { about: lie.title, placing, ..piece });
            }
        }
        scene
    }
}

/// Cards overlap once the row is full.
fn line_up(figures: &mut [Figure], [width, height]: Point, card: i32) {
    let (edge, gaps) = (card / 10, figures.len().max(2) as i32 - 1);
    let step = (card + edge).min((width - card - 2 * edge).max(0) / gaps);
    for (place, figure) in (0..).zip(figures) {
        figure.piece.placing = at(edge + card / 2 + place * step, height / 2);
    }
}
