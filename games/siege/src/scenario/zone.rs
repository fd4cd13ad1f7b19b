//! Where units set up, and which hexes must be garrisoned.

use std::collections::BTreeMap;

use pbem_ruleset::Refusal;
use pbem_ruleset::data::within;

use super::file::{Patch, ZoneFile};
use super::hex::{Grid, Hex};
use super::map::Map;
use super::side::Side;
use super::{Name, Title, place_of};

pub struct Zone {
    pub name: Name,
    pub rule: Title,
    pub title: Title,
    pub hexes: Vec<Hex>,
    /// How many of the zone's own units each hex may take: 0 outside it.
    pub most: Grid<u8>,
    pub most_an_area: Option<u8>,
    /// The side that must occupy every hex, and the zones whose units may, if not all.
    pub garrison: Option<(Side, Vec<usize>)>,
}

impl Zone {
    pub fn refusal(&self, why: impl std::fmt::Display) -> Refusal {
        Refusal::rule(&format!("The scenario's rule {}", self.rule), why)
    }

    pub fn contains(&self, hex: Hex) -> bool {
        self.most[hex] > 0
    }
}

pub(super) fn load(files: &BTreeMap<Name, ZoneFile>, map: &Map) -> Result<Vec<Zone>, Refusal> {
    within("the number of zones", files.len(), 0..=32)?;
    let walls = map.hexes.iter().copied().filter(|&hex| map.cells[hex].terrain.is_elevated());
    let from_walls = map.ranges_from(walls);
    let zone = |(name, file): (&Name, &ZoneFile)| {
        within(&format!("the number of parts of zone `{name}`"), file.hexes.len(), 1..=8)?;
        let mut most = Grid::filled(0);
        for patch in &file.hexes {
            for hex in patch_hexes(patch, map, &from_walls)? {
                most[hex] = patch.most.unwrap_or(u8::MAX).max(most[hex]);
            }
        }
        let hexes: Vec<Hex> = map.hexes.iter().copied().filter(|&hex| most[hex] > 0).collect();
        if hexes.is_empty() {
            return Err(Refusal::new(format!("zone `{name}` has no hexes")));
        }
        within(
            &format!("`most_an_area` of `{name}`"),
            file.most_an_area.unwrap_or(1),
            1..=u8::MAX,
        )?;
        let mut garrison = None;
        if let Some(duty) = &file.garrison {
            within(
                &format!("the number of zones that garrison `{name}`"),
                duty.from.len(),
                0..=32,
            )?;
            let from = duty.from.iter().map(|zone| place_of("zone", files, zone));
            garrison = Some((duty.side, from.collect::<Result<_, _>>()?));
        }
        let (name, rule, title) = (name.clone(), file.rule.clone(), file.title.clone());
        Ok(Zone { name, rule, title, hexes, most, most_an_area: file.most_an_area, garrison })
    };
    let zones: Vec<Zone> = files.iter().map(zone).collect::<Result<_, _>>()?;
    let duties = zones.iter().filter(|zone| zone.garrison.is_some()).map(|zone| zone.hexes.len());
    within("the number of hexes to garrison", duties.sum(), 0..=200)?;
    Ok(zones)
}

fn patch_hexes(patch: &Patch, map: &Map, from_walls: &Grid<u8>) -> Result<Vec<Hex>, Refusal> {
    within("the number of terrains in a zone", patch.terrain.len(), 0..=13)?;
    let (inside, on) = (map.areas_named(&patch.inside)?, map.areas_named(&patch.on)?);
    let not = map.areas_named(&patch.not)?;
    let fits = |&hex: &Hex| {
        let cell = &map.cells[hex];
        let wanted = if cell.terrain.is_elevated() { on } else { inside };
        (inside.with(on).is_empty() || cell.areas.meets(wanted))
            && !cell.areas.meets(not)
            && (patch.terrain.is_empty() || patch.terrain.contains(&cell.terrain))
            && (!patch.gates || map.is_gate(hex))
            && from_walls[hex] >= patch.from_walls
    };
    Ok(map.hexes.iter().copied().filter(fits).collect())
}
