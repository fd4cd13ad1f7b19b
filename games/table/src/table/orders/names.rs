//! Finding pieces, places and counters by what a player calls them.

use pbem_ruleset::{Hint, Refusal, advice};

use super::Player;
use crate::table::scenario::{Counter, CounterId, Spot};
use crate::table::state::{Seen, some_of};

/// `p12` is 12.
pub fn numbered(text: &str, letters: &str) -> Option<usize> {
    text.trim().to_ascii_lowercase().strip_prefix(letters)?.parse().ok()
}

/// Reads both sides of `word`, which a name may have in it too.
pub fn either_side<'t, T>(
    text: &'t str,
    word: &str,
    read: impl Fn(&'t str, &'t str) -> Result<T, Refusal>,
) -> Option<Result<T, Refusal>> {
    let lower = text.to_ascii_lowercase();
    let tries = lower
        .match_indices(word)
        .take(4)
        .map(|(at, _)| read(text[..at].trim(), text[at + word.len()..].trim()));
    tries.reduce(Result::or)
}

/// Those that have this name, or else those whose names start with it.
fn called<T: Clone>(typed: &str, all: &[T], names: impl Fn(&T) -> Vec<String>) -> Vec<T> {
    let typed = typed.trim().to_lowercase();
    let fit = |fits: &dyn Fn(&str) -> bool| -> Vec<T> {
        all.iter()
            .filter(|it| names(it).iter().any(|name| fits(&name.to_lowercase())))
            .cloned()
            .collect()
    };
    match fit(&|name| name == typed) {
        _ if typed.is_empty() => Vec::new(),
        exact if exact.is_empty() => fit(&|name| name.starts_with(&typed)),
        exact => exact,
    }
}

impl<'a> Player<'a> {
    /// A place's name or `x,y`, with its map's name or number and a colon before it if need be.
    pub(super) fn place(&self, typed: &str) -> Result<Spot, Refusal> {
        let (scenario, typed) = (&self.table.scenario, typed.trim().to_lowercase());
        let mut maps: Vec<_> = (1..).zip(&scenario.maps).collect();
        let on_map = maps.iter().find_map(|&(number, map)| {
            let names = [map.name.to_lowercase(), format!("{number}")];
            let rest = names.iter().find_map(|name| typed.strip_prefix(name)?.strip_prefix(':'))?;
            Some(((number, map), rest.trim()))
        });
        let name = on_map.map_or(&*typed, |(_, rest)| rest);
        maps = on_map.map_or(maps, |(map, _)| vec![map]);
        let point = name
            .split_once(',')
            .and_then(|(x, y)| x.trim().parse().ok().zip(y.trim().parse().ok()));
        // With its map's number, as a pointer gives it, a point is never a name.
        let is_point = point.is_some() && typed.starts_with(&format!("{}:", maps[0].0));
        let exact = maps
            .iter()
            .filter(|_| !is_point)
            .find_map(|(number, map)| Some((*number, *map.gazetteer().get(name)?)));
        if let Some((map, [x, y])) = exact.or(point.map(|(x, y)| (maps[0].0, [x, y]))) {
            return scenario.check_spot(Spot(map, x, y)).map(|()| Spot(map, x, y));
        }
        let begun = maps.iter().filter(|_| !name.is_empty()).flat_map(|(number, map)| {
            let later = map.gazetteer().range(name.to_owned()..);
            later
                .take_while(|(other, _)| other.starts_with(name))
                .map(|(_, &[x, y])| Spot(*number, x, y))
        });
        let mut begun: Vec<_> = begun.take(50).collect();
        begun.dedup();
        match begun[..] {
            [spot] => Ok(spot),
            [] => Err(Refusal::new(format!("there is no place called `{typed:.64}`"))
                .hint("Give its name, or its pixels as in 120,340. Another map's name goes before it, with a colon.")),
            _ => Err(Refusal::new(format!("`{typed:.64}` could be more than one place"))
                .hint(format!("Such as {}.", some_of(begun.iter().map(|&it| scenario.place_name(it)).collect())))),
        }
    }

    pub(super) fn pieces_at(&self, place: &str) -> Result<Vec<Seen<'a>>, Refusal> {
        if let Some(cup) = self.pile_named(place).filter(|it| !self.table.in_cup(it).is_empty()) {
            let pieces = self.table.in_cup(&cup).into_iter();
            return Ok(pieces.filter_map(|id| self.table.seen(id, self.outlook)).collect());
        }
        let (scenario, spot) = (&self.table.scenario, self.place(place)?);
        let (name, mut all) = (scenario.place_name(spot), self.table.all_seen(self.outlook));
        all.retain(|it| it.spot.0 == spot.0 && scenario.place_name(it.spot) == name);
        Ok(all)
    }

    fn piece_among(&self, typed: &str, all: &[Seen<'a>]) -> Result<Seen<'a>, Refusal> {
        let names = |it: &Seen| {
            vec![it.name(), it.label().to_owned(), it.counter_name().unwrap_or_default().to_owned()]
        };
        let mut found = called(typed, all, names);
        if found.iter().any(|it| !it.is_fixed()) {
            found.retain(|it| !it.is_fixed());
        }
        // Of several alike in one stack, the top one will do.
        let likeness =
            |it: &Seen| (it.stack(), it.title(), it.sealed().map(|it| (it.look, it.values)));
        let is_alike = |a: &Seen, b: &Seen| likeness(a) == likeness(b);
        match found.last() {
            Some(top) if found.iter().all(|it| is_alike(it, top)) => Ok(top.clone()),
            None => Err(Refusal::new(format!("you can see no piece called `{typed:.64}`"))
                .hint(advice!(Hint::ListMoves.with("PLACE"), " lists the pieces at a place."))),
            Some(_) => {
                let told = |it: &Seen| {
                    format!(
                        "p{} ({} at {})",
                        it.id,
                        it.name(),
                        self.table.scenario.place_name(it.spot)
                    )
                };
                Err(Refusal::new(format!("`{typed:.64}` could be more than one piece")).hint(
                    format!(
                        "Add `at PLACE`, or give its number: {}.",
                        some_of(found.iter().map(told).collect())
                    ),
                ))
            }
        }
    }

    fn one_or_stack(&self, typed: &str) -> Result<Vec<Seen<'a>>, Refusal> {
        if let Some(seen) = numbered(typed, "p").and_then(|id| self.table.seen(id, self.outlook)) {
            return Ok(vec![seen]);
        }
        let whole =
            self.piece_among(typed, &self.table.everywhere(self.outlook)).map(|it| vec![it]);
        whole.or_else(|refusal| {
            let at_place = either_side(typed, " at ", |name, place| {
                let mut there = self.pieces_at(place)?;
                if !name.eq_ignore_ascii_case("all") {
                    return Ok(vec![self.piece_among(name, &there)?]);
                }
                there.retain(|it| !it.is_fixed() && self.may_touch(it));
                Some(there).filter(|it| !it.is_empty()).ok_or_else(|| {
                    Refusal::new(format!("you have nothing to pick up at {place:.64}"))
                })
            });
            at_place.unwrap_or(Err(refusal))
        })
    }

    /// Pieces with commas between them, each as `p12`, `NAME`, `NAME at PLACE` or `all at PLACE`.
    pub(super) fn pieces(&self, typed: &str) -> Result<Vec<Seen<'a>>, Refusal> {
        let each = || {
            let found: Result<Vec<_>, _> =
                typed.split(',').map(|one| self.one_or_stack(one.trim())).collect();
            Ok(found?.concat())
        };
        each().or_else(|refusal: Refusal| self.one_or_stack(typed).map_err(|_| refusal))
    }

    /// Pieces, or else all at a place.
    pub(super) fn pieces_or_place(&self, typed: &str) -> Result<Vec<Seen<'a>>, Refusal> {
        self.pieces(typed).or_else(|refusal| self.pieces_at(typed).map_err(|_| refusal))
    }

    /// `t12`, or a name. One in the tray comes before any other of that name.
    pub(super) fn counter(&self, typed: &str) -> Result<(CounterId, &'a Counter), Refusal> {
        let (table, outlook) = (self.table, self.outlook);
        let with_counter = |id| Some((id, table.counter(id, outlook)?));
        if let Some(found) = table.counter_called(typed, outlook).and_then(with_counter) {
            return Ok(found);
        }
        let all = Vec::from_iter(table.all_counters(outlook).into_iter().filter_map(with_counter));
        let found = called(typed, &all, |(_, it)| vec![it.name.clone()]);
        match found.first() {
            Some(&first) if found.iter().all(|(_, it)| it.name == first.1.name) => Ok(first),
            None => Err(Refusal::new(format!("there is no counter called `{typed:.64}`"))
                .hint(advice!(Hint::ListMoves.with("tray"), " lists those in the tray."))),
            Some(_) => {
                let mut told = Vec::from_iter(
                    found.iter().map(|(id, it)| format!("{} ({})", id.unit(), it.name)),
                );
                told.sort();
                told.dedup();
                Err(Refusal::new(format!("`{typed:.64}` could be more than one counter"))
                    .hint(format!("Such as {}.", some_of(told))))
            }
        }
    }
}
