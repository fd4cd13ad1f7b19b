//! What the victory conditions make each hex worth, and who is to go where.

use crate::scenario::hex::{Grid, Hex};
use crate::scenario::{Class, Side, Terrain, Test, UnitId};
use crate::state::{Gait, Siege};

/// The worth of a hex that would end the game.
pub const SUDDEN: i32 = 3000;

/// How many more houses than they need the Romans fill, since the Judeans move last.
const SPARE_HOUSES: usize = 18;

/// Hexes to make for, and how many units are to. The last duty takes all that are left.
pub struct Duty {
    pub goals: Vec<Hex>,
    pub units: usize,
}

pub struct Aims {
    pub side: Side,
    /// The turns after this one.
    pub turns_left: i32,
    /// What it is worth to stand in each hex.
    pub hold: Grid<i32>,
    /// What it is worth to clear each hex of the enemy.
    pub stake: Grid<i32>,
    /// The areas whose houses the Romans mean to fill, with how many.
    pub houses: Vec<(usize, usize)>,
    pub duties: Vec<Duty>,
    /// For a garrison, which has no other duty.
    pub citadels: Vec<Hex>,
}

/// What the loss of a unit costs its side. A garrison has few, and a rising is never short of men.
pub fn worth(game: &Siege, unit: UnitId) -> i32 {
    let kind = game.kind(unit);
    let missiles = kind.fire.first().map_or(0, |band| i32::from(band[1]));
    let worth = 15 + 8 * i32::from(kind.melee[0]) + 10 * missiles;
    match game.class(unit) {
        class if class.is_headquarters() => 200,
        _ if game.formation(unit).centurions => 2 * worth,
        _ if game.counter(unit).brittle => worth / 2,
        _ => worth,
    }
}

/// The walls from which there is a way down into an area. Nobody gets in but by these.
fn doors(game: &Siege, area: usize) -> Vec<Hex> {
    let map = game.map();
    let is_door = |&wall: &Hex| {
        let mut inside = map.around(wall).filter(|&it| map.area_at(it) == Some(area));
        game.is_elevated(wall)
            && inside.any(|it| game.link(Gait::Foot, Side::Romans, wall, it).is_some())
    };
    map.areas[area].hexes.iter().copied().filter(is_door).collect()
}

fn houses_needed(game: &Siege, area: usize) -> Option<(usize, usize)> {
    let control =
        game.scenario.control[area].filter(|it| it.by == Test::FreshUnits && it.built_up > 0)?;
    Some((game.counted_hexes(area, control, Terrain::BuiltUp), control.built_up.into()))
}

impl Aims {
    pub fn new(game: &Siege, side: Side) -> Self {
        let mut aims = Self {
            side,
            turns_left: i32::from(game.scenario.file.sequence.turns) - i32::from(game.state.turn),
            hold: Grid::filled(0),
            stake: Grid::filled(0),
            houses: Vec::new(),
            duties: Vec::new(),
            citadels: Vec::new(),
        };
        match side {
            Side::Romans => aims.for_romans(game),
            Side::Judeans => aims.for_judeans(game),
        }
        aims
    }

    /// Whether the enemy will never move or fire again.
    pub fn has_last_word(&self) -> bool {
        self.side == Side::Judeans && self.turns_left == 0
    }

    /// Raises what each hex is worth to hold, and to clear of the enemy.
    fn mark(&mut self, hexes: impl IntoIterator<Item = Hex>, hold: i32, stake: i32) {
        for hex in hexes {
            self.hold[hex] = self.hold[hex].max(hold);
            self.stake[hex] = self.stake[hex].max(stake);
        }
    }

    fn sanctuary(game: &Siege) -> Vec<Hex> {
        let area =
            game.scenario.file.victory.sudden.as_deref().and_then(|it| game.map().area(it).ok());
        area.into_iter().flat_map(|area| game.key_hexes(area)).collect()
    }

    /// A garrison keeps the doors of its citadels, and their halls once a door is lost. Legions
    /// fill the houses of as many areas as would win.
    fn for_romans(&mut self, game: &Siege) {
        let mut held = 0;
        for area in game.areas_held_by(Test::Denial) {
            let (keys, doors) = (game.key_hexes(area).collect::<Vec<_>>(), doors(game, area));
            let ground = || game.map().ground_of(area);
            let is_open =
                doors.iter().copied().chain(ground()).any(|it| game.has_enemy(it, Side::Romans));
            let halls = keys.iter().copied().filter(|&hex| !game.is_elevated(hex));
            self.mark(game.map().areas[area].hexes.clone(), 0, 40);
            self.mark(ground(), 0, 80);
            self.mark(doors.clone(), 300, 120);
            self.mark(halls, if is_open { 700 } else { 40 }, 400);
            self.citadels.extend(keys.into_iter().chain(doors));
            held += usize::from(game.romans_control(area) || game.state.turn == 0);
        }
        let sanctuary = Self::sanctuary(game);
        self.mark(sanctuary.clone(), SUDDEN, SUDDEN / 3);
        let wanted = areas_to_take(game, held);
        for &area in &wanted {
            let Some((have, need)) = houses_needed(game, area) else { continue };
            let want = need + SPARE_HOUSES;
            self.houses.push((area, want));
            self.mark(doors(game, area), 0, 40);
            self.mark(game.key_hexes(area), 0, if have < want { 80 } else { 0 });
            let goals =
                game.key_hexes(area).filter(|&hex| game.occupant(hex) != Some(Side::Romans));
            self.duties.push(Duty { goals: goals.collect(), units: want.saturating_sub(have) * 2 });
        }
        if self.duties.is_empty() {
            self.duties.push(Duty { goals: sanctuary, units: 0 });
        }
    }

    /// A few guard the Sanctuary. The rest make for the citadels, and for Romans who could take an area.
    fn for_judeans(&mut self, game: &Siege) {
        let (map, romans) = (game.map(), game.occupied_hexes(Side::Romans));
        let sanctuary = Self::sanctuary(game);
        if let Some(&heart) = sanctuary.first() {
            let near = romans
                .iter()
                .filter(|it| it.distance(heart) <= 9 && game.is_in_temple(**it))
                .count();
            self.mark(map.areas[map.temple].hexes.clone(), 0, 40);
            self.mark(sanctuary.clone(), 150, SUDDEN);
            self.duties.push(Duty { goals: sanctuary, units: 3 + 3 * near });
        }
        let mut goals = Vec::new();
        for area in game.areas_held_by(Test::Denial).chain(game.areas_held_by(Test::Occupation)) {
            let (taken, kept): (Vec<Hex>, Vec<Hex>) =
                game.key_hexes(area).partition(|&hex| game.holder(hex) == Side::Judeans);
            let is_contested = game.romans_at(area);
            self.mark(taken, if is_contested { 120 } else { 0 }, 0);
            self.mark(kept.clone(), 400, 300);
            if game.romans_control(area) {
                self.mark(doors(game, area), 0, 220);
                // A fortress alone never takes a citadel.
                let halls: Vec<Hex> =
                    kept.iter().copied().filter(|&hex| !game.is_elevated(hex)).collect();
                goals.extend(if halls.is_empty() { kept } else { halls });
            }
        }
        for area in 0..map.areas.len() {
            let Some((have, need)) = houses_needed(game, area) else { continue };
            let lodged = romans.iter().copied().filter(|&hex| map.area_at(hex) == Some(area));
            let (housed, loose): (Vec<Hex>, Vec<Hex>) =
                lodged.partition(|&hex| game.terrain(hex) == Terrain::BuiltUp);
            if 2 * (have + loose.len()) >= need {
                let urgency = if self.turns_left <= 1 { 300 } else { 80 };
                self.mark(
                    housed.clone(),
                    0,
                    urgency * need as i32 / (need + 2 * have.saturating_sub(need)) as i32,
                );
                goals.extend(housed.into_iter().chain(loose));
            }
        }
        // Legionaries who have got onto a wall are thrown off it. Lining the walls did worse in play.
        let lodged = game
            .on_map(Side::Romans)
            .filter(|&(unit, hex)| game.is_elevated(hex) && !game.formation(unit).centurions);
        let lodged: Vec<Hex> = lodged
            .map(|(_, hex)| hex)
            .filter(|&hex| self.turns_left >= 2 && bounds_a_whole_area(game, hex))
            .collect();
        self.mark(lodged.clone(), 40, 40);
        goals.extend(lodged);
        self.duties.push(Duty { goals: if goals.is_empty() { romans } else { goals }, units: 0 });
    }
}

/// Whether a wall guards an area that the Romans have not yet broken into.
fn bounds_a_whole_area(game: &Siege, wall: Hex) -> bool {
    let map = game.map();
    let intruders =
        |area| game.on_map(Side::Romans).filter(|it| map.area_at(it.1) == Some(area)).count();
    map.around(wall).filter_map(|hex| map.area_at(hex)).any(|area| intruders(area) < 6)
}

/// The city areas that would bring the best result, given the citadels `held`: any that it names,
/// and then those nearest to the legions.
fn areas_to_take(game: &Siege, held: usize) -> Vec<usize> {
    let Some(best) = game.scenario.file.victory.levels.first() else { return Vec::new() };
    let legions = game
        .on_map(Side::Romans)
        .filter(|&(unit, _)| !game.formation(unit).centurions && game.class(unit) == Class::Heavy);
    let ranges = game.map().ranges_from(legions.map(|(_, hex)| hex));
    let mut areas: Vec<usize> =
        (0..game.map().areas.len()).filter(|&at| houses_needed(game, at).is_some()).collect();
    areas.sort_by_cached_key(|&area| {
        let mut houses: Vec<u8> = game.key_hexes(area).map(|hex| ranges[hex]).collect();
        houses.sort_unstable();
        let is_named = best.including.as_ref() == Some(&game.map().areas[area].name);
        // Before a legion has come, the weakest wall is the way in.
        let is_weak =
            game.map().areas[area].hexes.iter().any(|&it| game.terrain(it) == Terrain::NorthWall);
        (!is_named, houses.iter().take(10).map(|&it| i32::from(it)).sum::<i32>(), !is_weak)
    });
    areas.truncate(usize::from(best.areas).saturating_sub(held).max(1));
    areas
}
