//! The functions by which an expression looks at other pieces and places.

use super::ground::Site;
use super::properties::{Subject, View};
use crate::expression::{Condition, Flow, Scope, Stop, Value};

impl View<'_> {
    pub(super) fn function(&self, name: &str, values: &[Value]) -> Flow<Value> {
        let (world, site) = (self.world, self.world.ground.site(&self.piece.thing.lies));
        let texts = Vec::from_iter(values.iter().map(Value::text));
        let wrapped = |found: Option<String>| Value::wrapped(found.unwrap_or_default());
        match (name, &texts[..]) {
            ("GetMapProperty", [name, map]) => {
                let Some(window) = world.module.window(map) else { return Ok(wrapped(None)) };
                world.global(Site { window: Some(window), ..Site::default() }, name).map(wrapped)
            }
            ("GetZoneProperty", [name, zone, map @ ..]) => {
                let window = map.first().map_or(site.window, |it| world.module.window(it));
                Ok(wrapped(
                    world.value_for(window, &|| zone.clone(), name).map(|it| world.value(it)),
                ))
            }
            _ if let Some(among) = name.strip_prefix("Sum") => self.tally(among, true, texts),
            _ if let Some(among) = name.strip_prefix("Count") => self.tally(among, false, texts),
            _ => Err(Stop::Unknown),
        }
    }

    /// A condition is known by its braces, and a map by its name.
    fn tally(&self, among: &str, is_sum: bool, mut texts: Vec<String>) -> Flow<Value> {
        let (world, site) = (self.world, self.world.ground.site(&self.piece.thing.lies));
        let condition = match among {
            "" => Some(usize::from(is_sum)).filter(|&it| it < texts.len()),
            _ => texts.iter().position(|it| it.trim_start().starts_with('{')),
        };
        let condition = Condition::from(&*condition.map(|it| texts.remove(it)).unwrap_or_default());
        let asked = condition.asked_by(self)?;
        let summed = (is_sum && !texts.is_empty()).then(|| texts.remove(0));
        world.meter.spend(world.things.len() / 4)?;
        let ground = &world.ground;
        let those = |window: Option<usize>, fits: &dyn Fn(Site) -> bool| {
            let is_there = |it: Site| it.window.is_some() && it.window == window && fits(it);
            Vec::from_iter(world.all().filter(|&at| is_there(ground.site(&world.things[at].lies))))
        };
        let window = |map: &str| world.module.window(map);
        let (found, rest) = match (among, &texts[..]) {
            ("", []) => (world.all().collect(), &[][..]),
            ("" | "Map", [map, rest @ ..]) if among.is_empty() || window(map).is_some() => {
                (those(window(map), &|_| true), rest)
            }
            ("Map", rest) => (those(site.window, &|_| true), rest),
            ("Zone", [zone, map, rest @ ..]) => {
                (those(window(map), &|it| ground.zone(it) == *zone), rest)
            }
            ("Zone", rest) => {
                (those(site.window, &|it| ground.zone(it) == ground.zone(site)), rest)
            }
            ("Location", [place, map, rest @ ..]) => {
                (those(window(map), &|it| ground.place_name(it) == *place), rest)
            }
            ("Location", rest) => {
                (those(site.window, &|it| ground.place_name(it) == ground.place_name(site)), rest)
            }
            ("Stack", rest) => (world.stack_of(self.piece.at)?, rest),
            ("Mat", rest) => (world.mat_and_cargo(self.piece)?, rest),
            _ => return Err(Stop::Unknown),
        };
        let property = summed.as_ref().or(rest.first()).filter(|it| !it.is_empty());
        let share = |piece: Subject| -> Flow<i32> {
            let view = world.view(piece);
            if !asked.as_ref().unwrap_or(&condition).holds(&view)? {
                return Ok(0);
            }
            Ok(
                match property
                    .map(|it| view.property(it))
                    .transpose()?
                    .map(Option::unwrap_or_default)
                {
                    Some(value) if is_sum => value.parse().unwrap_or(0),
                    Some(value) => i32::from(!value.is_empty()),
                    None => i32::from(!is_sum),
                },
            )
        };
        let mut pieces = found.into_iter().filter_map(|at| world.subject(at));
        pieces
            .try_fold(0_i32, |total, it| share(it).map(|it| total.wrapping_add(it)))
            .map(Value::Whole)
    }
}
