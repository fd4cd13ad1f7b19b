//! The whole scene: maps, trails, pieces, cards and the tray.

use std::collections::BTreeMap;

use pbem_ruleset::Outlook;
use pbem_ruleset::scene::shape::{Style, at, bounds, circle, group, path, rect};
use pbem_ruleset::scene::{Map, Piece, Scene, Shape};

use super::counters::{INK, caption, pictured, plain, tile};
use crate::table::scenario::{Caption, Colour, Point, Spot, Values};
use crate::table::state::{Laid, Region, Seen, Table};

/// For each side's blocks and trails.
const SIDES: [(&str, [u8; 3]); 4] = [
    ("#a8322a", [0xa8, 0x32, 0x2a]),
    ("#27569b", [0x27, 0x56, 0x9b]),
    ("#2f6e34", [0x2f, 0x6e, 0x34]),
    ("#6b3f8f", [0x6b, 0x3f, 0x8f]),
];

/// A taller stack spreads no further.
const MOST_SPREAD: i32 = 8;

fn tag(words: &str, at: Point, size: i32) -> Vec<Shape> {
    let (text, ground) = (String::new(), Some(Colour([0xff, 0xfb, 0xe6])));
    caption(&Caption { text, at, size, colour: None, ground, follows: false }, words)
}

/// Its base only gives it an outline, since its art may be of any shape.
fn piece(unit: &str, about: String, [x, y]: Point, size: Point, face: Vec<Shape>) -> Piece {
    Piece { about, face, ..Piece::new(unit, "", at(x, y), tile(size).with(Style::FillOpacity(0))) }
}

/// Puts each piece a level above any earlier one that it may cover.
fn level(pieces: &mut [(Piece, Region)], cell: i32) {
    let mut tops = BTreeMap::<Point, u16>::new();
    for (piece, region) in pieces {
        // What is vast is looked at in its middle only, which bounds the work.
        let region = Region::around(region.middle(), region.size.map(|it| it.min(40 * cell)));
        let along =
            |axis: usize| region.at[axis].div_euclid(cell)..=region.end(axis).div_euclid(cell);
        let cells = along(0).flat_map(|x| along(1).map(move |y| [x, y]));
        piece.level =
            cells.clone().filter_map(|it| tops.get(&it)).max().map_or(0, |it| it.saturating_add(1));
        tops.extend(cells.map(|it| (it, piece.level)));
    }
}

impl Table {
    fn colours(&self, side: &str) -> (&'static str, [u8; 3]) {
        let listed = self.scenario.sides.iter().position(|it| it == self.role_of(side));
        SIDES[listed.or(self.players.iter().position(|it| it.side == side)).unwrap_or(3)
            % SIDES.len()]
    }

    pub fn picture(&self, outlook: &Outlook) -> Scene {
        let (scenario, layout) = (&self.scenario, self.layout());
        let (margin, [width, height]) = (layout.letters, layout.size);
        let felt = rect(-margin, 0, width + 2 * margin, height + margin).fill("#f6f3ea");
        let hands =
            self.players.iter().map(|it| format!("{}'s hand", it.name)).chain(["Piles".to_owned()]);
        let mats = layout.rows.iter().zip(hands).map(|(&row, name)| layout.mat(row, &name));
        let mats =
            [felt].into_iter().chain(mats).chain(layout.tray.map(|it| layout.mat(it, "Tray")));
        let mut maps = vec![Map { name: "table".to_owned(), ground: group(mats) }];
        maps.extend(scenario.maps.iter().zip(&layout.maps).map(|(map, &region)| Map {
            name: map.name.clone(),
            ground: scenario.ground(map, region, layout),
        }));

        let mut seen = self.all_seen(outlook);
        // Furniture, and then mats and the like, lie under whatever is smaller.
        seen.sort_by_key(|it| {
            let size = it
                .counter
                .filter(|_| it.block.is_none())
                .map_or(0, |it| it.size[0].min(it.size[1]));
            (-(size / (3 * layout.unit)).min(3), !it.is_fixed())
        });
        let mut heights = BTreeMap::<_, (Spot, i32)>::new();
        let mut pieces = Vec::new();
        for seen in &seen {
            let (foot, under) = match seen.stacks() {
                true => *heights
                    .entry(seen.stack())
                    .and_modify(|it| it.1 += 1)
                    .or_insert((seen.spot, 0)),
                false => (seen.spot, 0),
            };
            pieces.push(self.drawn(seen, foot, under.min(MOST_SPREAD) * (layout.unit / 14).max(2)));
        }
        let on_maps = self.cards_on_maps(outlook).into_iter().map(|it| Laid {
            unit: format!("c{}", it.card.number),
            name: it.state.back.as_deref().unwrap_or_default(),
            pile: None,
            card: Some(it.card),
            region: Region::around(layout.point_of(it.spot), layout.card),
        });
        let cards = self.laid_cards(outlook).into_iter().chain(on_maps);
        pieces.extend(cards.map(|laid| (self.drawn_card(&laid, outlook), laid.region)));
        level(&mut pieces, (layout.unit / 2).max(10));
        let mut pieces: Vec<_> = pieces.into_iter().map(|(piece, _)| piece).collect();
        for &(number, square) in &layout.in_tray {
            let counter = scenario.counter(number);
            let face = scenario.face(&self.showing(counter, &[], &Values::new()));
            let drawn = piece(
                &format!("t{number}"),
                counter.name.clone(),
                square.middle(),
                counter.size,
                face,
            );
            let percent =
                (square.size[0] * 90 / counter.size[0].max(counter.size[1])).clamp(1, 100);
            pieces.push(Piece { placing: drawn.placing.sized(percent), in_tray: true, ..drawn });
        }
        Scene {
            bounds: bounds(-margin, 0, width + 2 * margin, height + margin),
            pixels: width.clamp(1000, 4000),
            symbols: "<defs/>",
            maps,
            marks: self.trails(),
            pieces,
            ..Scene::default()
        }
    }

    fn drawn(&self, seen: &Seen, foot: Spot, spread: i32) -> (Piece, Region) {
        let (scenario, layout) = (&self.scenario, self.layout());
        let back =
            seen.block.and_then(|it| it.back).and_then(|it| self.counter(it, Self::public()));
        let size = seen.counter.or(back).map_or([layout.unit; 2], |it| it.size);
        let (ink, paint) = self.colours(seen.block.map_or("", |it| &it.side));
        let mut face = match seen.showing() {
            Some(look) => scenario.face(&look),
            None => pictured(
                back.and_then(|it| scenario.art_of(it, it.back.as_ref()?)),
                [0, 0],
                100,
                plain(size, paint, "", ""),
            ),
        };
        if seen.block.is_some() && seen.piece.is_some() {
            let frame = tile(size).line(ink, (layout.unit / 14).max(2));
            face.push(if seen.is_hidden() { frame.with(Style::Dashes(8, 5)) } else { frame });
        }
        if !seen.label().is_empty() {
            face.extend(tag(seen.label(), [0, size[1] / 2], (layout.unit / 5).max(9)));
        }
        let [x, y] = layout.point_of(foot);
        let drawn = piece(&seen.unit(), seen.title(), [x + spread, y - spread], size, face);
        let drawn = Piece {
            side: seen.block.map(|it| it.side.clone()).unwrap_or_default(),
            placing: drawn.placing.turned(seen.facing()),
            opacity: if seen.is_hidden() { 70 } else { 100 },
            ..drawn
        };
        (drawn, Region::around([x + spread, y - spread], size))
    }

    fn drawn_card(&self, laid: &Laid, outlook: &Outlook) -> Piece {
        let (scenario, Region { size, .. }) = (&self.scenario, laid.region);
        let shown = laid.card.filter(|card| card.is_up || laid.owner().is_some());
        let (name, counter) = (
            shown.and_then(|it| it.name.as_deref()),
            shown.and_then(|it| self.card_showing(it, outlook)),
        );
        let mut face = match (laid.card, name, counter) {
            (None, ..) => {
                vec![tile(size).line(INK, 2).with(Style::Dashes(8, 8)).with(Style::Opacity(50))]
            }
            (.., Some(look)) => {
                let own = look.counter.size;
                let percent = (size[0] * 100 / own[0]).min(size[1] * 100 / own[1]).clamp(1, 100);
                vec![group(scenario.face(&look)).placed(at(0, 0).sized(percent))]
            }
            (_, Some(name), _) => plain(size, [0xff, 0xfb, 0xe6], name, ""),
            _ => {
                let back = scenario.piles.get(laid.name).and_then(|it| it.back.as_ref());
                pictured(
                    back.and_then(|it| scenario.art.get(it)),
                    [0, 0],
                    100,
                    plain(size, [0x4a, 0x55, 0x68], "", ""),
                )
            }
        };
        let mut about = name.unwrap_or("A card, face down").to_owned();
        if laid.unit.starts_with("pile-") {
            let count = laid.pile.map_or(0, |it| it.cards.len());
            let state =
                if laid.pile.is_some_and(|it| it.is_shuffling) { ", being shuffled" } else { "" };
            about = format!("{}: {count}{state}", laid.name);
            let words = format!("{}: {count}", laid.name);
            let letters = (size[0] / 8).min(size[0] * 3 / 2 / words.len() as i32).max(4);
            face.extend(tag(&words, [0, size[1] / 2 - letters], letters));
        }
        piece(&laid.unit, about, laid.region.middle(), size, face)
    }

    fn trails(&self) -> Vec<Shape> {
        let (layout, mut shapes) = (self.layout(), Vec::new());
        for (&seat, trails) in &self.now.trails {
            let (ink, width) = (self.colours(self.side_of(seat)).0, (layout.unit / 12).max(2));
            for step in
                trails.values().flat_map(|trail| trail.windows(2)).filter(|it| it[0].0 == it[1].0)
            {
                let ([x, y], [to_x, to_y]) = (layout.point_of(step[0]), layout.point_of(step[1]));
                let line =
                    path(format!("M{x} {y}L{to_x} {to_y}")).line(ink, width).with(Style::RoundEnds);
                shapes.push(
                    group([line, circle(x, y, 2 * width).fill(ink)]).with(Style::Opacity(70)),
                );
            }
        }
        shapes
    }
}
