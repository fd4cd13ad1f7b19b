//! The functions by which an expression looks at other pieces and places.

use pbem_table::table::Map;
use pbem_table::table::stage::Sight;

use super::ground::Site;
use super::properties::{Subject, View};
use super::selecting::{Spread, Verdicts};
use crate::expression::{Condition, Flow, Scope, Stop, Value, no_function};

/// In cells, or for `RangePx` in pixels.
fn range(function: &str, map: &Map, a: [i32; 2], b: [i32; 2]) -> Value {
    let pixels = f64::from(a[0] - b[0]).hypot((a[1] - b[1]).into()).round() as i32;
    Value::Whole(if function == "Range" { map.range(a, b) } else { pixels })
}

impl View<'_> {
    pub(super) fn function(&self, name: &str, values: &[Value]) -> Flow<Value> {
        let (world, site) = (self.world, self.site());
        let texts = Vec::from_iter(values.iter().map(Value::text));
        let wrapped = |found: Option<String>| Value::wrapped(found.unwrap_or_default());
        match (name, &texts[..]) {
            ("Alert", _) if world.is_public.get() => Ok(wrapped(None)),
            ("Alert", [text, ..]) => world.say(text).map(|()| wrapped(None)),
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
            ("Range" | "RangePx", [attachment, condition @ ..])
                if attachment.parse::<i32>().is_err() =>
            {
                let attached =
                    self.attached_that(attachment, "", condition.first().map_or("", |it| it))?;
                let mut spots = attached
                    .iter()
                    .filter(|it| it.piece.map(|it| it.at) != self.piece.map(|it| it.at))
                    .filter_map(|it| it.site().spot);
                let both = site.spot.and_then(|own| Some((own, spots.find(|it| it.0 == own.0)?)));
                Ok(both.map_or(Value::Whole(0), |(a, b)| {
                    range(name, world.stage.scenario.map(a), a.point(), b.point())
                }))
            }
            ("Range" | "RangePx", [_, _] | [_, _, _, _]) => {
                let spot = site.spot.ok_or(Stop::Mistake)?;
                let map = world.stage.scenario.map(spot);
                let numbers = values.iter().map(Value::whole).collect::<Flow<Vec<_>>>()?;
                let mut points = numbers.chunks(2).map(|it| map.nearest_on([it[0], it[1]]));
                let [a, b] = [(); 2].map(|()| points.next().unwrap_or(spot.point()));
                Ok(range(name, map, a, b))
            }
            ("GetAttachProperty" | "MaxAttach" | "MinAttach", _) => self.of_attached(name, &texts),
            _ if let Some(among) = name.strip_prefix("Sum") => self.tally(name, among, true, texts),
            _ if let Some(among) = name.strip_prefix("Count") => {
                self.tally(name, among, false, texts)
            }
            _ => Err(no_function(name)),
        }
    }

    /// A condition is known by its braces, and a map by its name.
    fn tally(&self, name: &str, among: &str, is_sum: bool, mut texts: Vec<String>) -> Flow<Value> {
        let (world, site, own) = (self.world, self.site(), self.piece.map(|it| it.at));
        let condition = match among {
            "" => Some(usize::from(is_sum)).filter(|&it| it < texts.len()),
            _ => texts.iter().position(|it| it.trim_start().starts_with('{')),
        };
        let condition = Condition::from(&*condition.map(|it| texts.remove(it)).unwrap_or_default());
        let asked = condition.asked_by(self)?;
        let summed = Some(match among {
            "Range" => 2,
            "Attach" => 1,
            _ => 0,
        })
        .filter(|&it| is_sum && it < texts.len())
        .map(|it| texts.remove(it));
        let named = |map: &str, spread| {
            world.module.window(map).map_or((None, Spread::Nowhere), |it| (Some(it), spread))
        };
        let ((window, spread), rest) = match (among, &texts[..], own) {
            ("", [], _) => ((site.window.filter(|_| own.is_none()), Spread::Anywhere), &[][..]),
            ("" | "Map", [map, rest @ ..], _)
                if among.is_empty() || world.module.window(map).is_some() =>
            {
                (named(map, Spread::Anywhere), rest)
            }
            ("Map", rest, _) => ((site.window, Spread::Anywhere), rest),
            ("Zone", [zone, map, rest @ ..], _) => (named(map, Spread::Zone(zone.clone())), rest),
            ("Zone", rest, _) => ((site.window, Spread::Zone(world.ground.zone(site))), rest),
            ("Location", [place, map, rest @ ..], _) => {
                (named(map, Spread::Place(place.clone())), rest)
            }
            ("Location", rest, _) => {
                ((site.window, Spread::Place(world.ground.place_name(site))), rest)
            }
            ("Stack", rest, Some(at)) => ((None, Spread::Just(world.stack_of(at)?)), rest),
            ("Mat", rest, Some(at)) => ((None, Spread::Just(world.mat_and_cargo(at)?)), rest),
            ("Range", [least, most, rest @ ..], _) => {
                let range = [least, most].map(|it| it.parse().unwrap_or(0));
                ((None, site.spot.map_or(Spread::Nowhere, |it| Spread::Range(it, range))), rest)
            }
            ("Attach", [name, rest @ ..], Some(at)) => {
                ((None, Spread::Just(world.attached_to(at, name, "")?)), rest)
            }
            ("Stack" | "Mat" | "Attach", _, None) => return Ok(Value::Whole(0)),
            _ => return Err(no_function(name)),
        };
        let property = summed.as_ref().or(rest.first()).filter(|it| !it.is_empty());
        let share = |piece: Subject| {
            let view = world.view_of(Some(piece));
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

        let (mut total, mut verdicts) = (0_i32, Verdicts::new());
        let is_counted = |at| Some(at) != own || !matches!(spread, Spread::Range(..));
        let (mut found, counts) = (world.among(&spread)?, |it: Subject| Ok(share(it)? != 0));
        found.retain(|&at| world.looks_in(at, window, &spread) && is_counted(at));
        for (at, kind) in world.stand_ins(&mut found, &counts)? {
            let stand_in = Subject { at, thing: &world.lying(at, &kind), kind: &kind };
            total = total.wrapping_add(share(stand_in)?);
        }
        for at in found {
            match (world.sift(at, &counts, &mut verdicts)?, world.subject(at)) {
                (Some(true), Some(_)) if !is_sum => total = total.wrapping_add(1),
                (Some(true), Some(piece)) if piece.thing.sight != Sight::Theirs => {
                    world.examine(at);
                    total = total.wrapping_add(share(piece)?);
                }
                (Some(true), _) => world.pass_over(),
                (None, _) => world.leave_undecided(at),
                _ => {}
            }
        }
        Ok(Value::Whole(total))
    }
}
