//! Bounding an untrusted scenario or act, so that no later sum overflows and no loop runs long.

use std::collections::BTreeSet;

use serde_json::Value;

use super::data::{Army, Data, Map, Role, WorksKind};
use crate::Refusal;
use crate::rules::kit::data::{read, within};

pub(super) const MOST_ELEMENTS: usize = 1000;
const LARGEST_FIGURE: i64 = 10_000;

pub(super) fn read_scenario(scenario: &Value) -> Result<Data, Refusal> {
    bound("the scenario", scenario, LARGEST_FIGURE, 64)?;
    let mut data: Data = read("the scenario", scenario)?;
    for (name, kind) in &mut data.types {
        kind.name.clone_from(name);
    }
    check_figures(&data)?;
    check_types(&data)?;
    check_map(&data.table)?;
    check_commands(&data)?;
    Ok(data)
}

/// Refuses any number beyond `largest`, any list beyond `longest`, and any long or unprintable text.
pub(super) fn bound(
    what: &str,
    value: &Value,
    largest: i64,
    longest: usize,
) -> Result<(), Refusal> {
    match value {
        Value::Number(number) => match number.as_i64() {
            Some(figure) => within(&format!("a figure in {what}"), figure, -largest..=largest),
            None => Err(Refusal::new(format!("{what} has {number}, and takes only whole numbers"))),
        },
        Value::String(text) => {
            require(text.len() <= 1000, || format!("{what} has a text of over 1000 bytes"))?;
            require(!text.contains(char::is_control), || format!("{what} has a control character"))
        }
        Value::Array(items) => {
            require(items.len() <= longest, || format!("{what} has a list of over {longest}"))?;
            items.iter().try_for_each(|item| bound(what, item, largest, longest))
        }
        Value::Object(members) => {
            require(members.len() <= 64, || format!("{what} has a table of over 64 members"))?;
            members.values().try_for_each(|member| bound(what, member, largest, longest))
        }
        Value::Null | Value::Bool(_) => Ok(()),
    }
}

fn require(holds: bool, fault: impl FnOnce() -> String) -> Result<(), Refusal> {
    if holds { Ok(()) } else { Err(Refusal::new(fault())) }
}

fn check_name(name: &str) -> Result<(), Refusal> {
    within(&format!("the length of the name `{name}`"), name.chars().count(), 1..=60)
}

/// Keys are typed in orders, where they must not be taken for an element's name.
fn check_key(key: &str) -> Result<(), Refusal> {
    let plain = key.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit());
    let lettered = key.bytes().take_while(u8::is_ascii_lowercase).count() >= 3;
    require(plain && lettered && key.len() <= 24, || {
        format!("the key `{key}` must be 3 to 24 small letters and digits, starting with 3 letters")
    })
}

fn check_figures(data: &Data) -> Result<(), Refusal> {
    check_name(&data.title)?;
    within("`turns`", data.turns, 1..=200)?;
    within("`hidden.counters`", data.hidden.counters, 1..=6)?;
    within("`hidden.files`", data.hidden.files, 1..=20)?;
    within("`hidden.move`", data.hidden.speed, 10..=500)?;
    within("`hidden.spread`", data.hidden.spread, 0..=2000)?;
    within("`weather.fog_move`", data.weather.fog_move, 10..=500)?;
    within("`pips.order`", data.pips.order, 1..=6)?;
    within("`pips.commander`", data.pips.commander, -6..=0)?;
    let pips = &data.pips;
    let extras = [pips.general_away, pips.irregular, pips.mixed, pips.dismount, pips.reverse];
    for extra in extras.into_iter().chain([pips.irregular_halt, pips.long_march]) {
        within("an extra PIP cost", extra, 0..=6)?;
    }
    within("`movement.march_gap`", data.movement.march_gap, 0..=1000)?;
    within("`movement.most_reform_moves`", data.movement.most_reform_moves, 1..=12)?;
    within("`combat.break_fraction`", data.combat.break_fraction, 1..=10)?;
    for seats in data.splits.iter().flatten() {
        within("a side's seats in `splits`", *seats, 1..=8)?;
    }
    let objectives = &data.scoring.objectives;
    objectives.iter().try_for_each(|objective| check_name(&objective.name))?;
    let rising = objectives.is_sorted_by_key(|objective| objective.up_to);
    require(rising && objectives.last().is_some_and(|last| last.up_to >= 12), || {
        "the objectives' `up_to` must rise to 12".to_owned()
    })
}

fn check_types(data: &Data) -> Result<(), Refusal> {
    let known = |name: &String| {
        require(data.types.contains_key(name), || format!("`types` has no `{name}`"))
    };
    for (name, kind) in &data.types {
        let plain = name.len() <= 8 && name.bytes().all(|byte| byte.is_ascii_graphic());
        require(plain, || "a troop type's name must be at most 8 ASCII characters".to_owned())?;
        within(&format!("the depth of {name}"), kind.depth, 20..=80)?;
        within(&format!("the range of {name}"), kind.range, 0..=1000)?;
        within(&format!("`halves` of {name}"), kind.halves, 0..=8)?;
        for speed in kind.moves {
            within(&format!("a move of {name}"), speed, 0..=500)?;
        }
        if let Some(foot) = &kind.dismounts {
            known(foot)?;
            require(data.types[foot].depth <= kind.depth, || {
                format!("{name} cannot dismount onto a deeper base")
            })?;
        }
    }
    data.combat.supports.iter().flat_map(|row| &row.rear).try_for_each(known)?;
    data.commands.iter().flat_map(|army| &army.troops).try_for_each(|troops| known(&troops.kind))
}

fn check_map(map: &Map) -> Result<(), Refusal> {
    within("`table.width`", map.width, 1000..=LARGEST_FIGURE)?;
    within("`table.depth`", map.depth, 1000..=LARGEST_FIGURE)?;
    within("`table.river`", map.river, 80..=500)?;
    within("`table.far`", map.far, 0..=map.depth)?;
    check_name(&map.river_name)?;
    let on_table = |&[x, y]: &[i64; 2]| {
        within("an x on the table", x, 0..=map.width)?;
        within("a y on the table", y, 0..=map.depth)
    };
    map.crossings.iter().try_for_each(|&x| on_table(&[x, 0]))?;
    within("the number of road points", map.roads.iter().map(Vec::len).sum(), 0..=200)?;
    map.roads.iter().flatten().try_for_each(on_table)?;
    for feature in &map.features {
        within("the number of points in an outline", feature.outline.len(), 3..=32)?;
        feature.outline.iter().try_for_each(on_table)?;
    }
    within("the number of works", map.works.len(), 1..=12)?;
    let mut keys = BTreeSet::new();
    for works in &map.works {
        check_key(&works.key)?;
        check_name(&works.name)?;
        require(keys.insert(&works.key), || format!("two works have the key `{}`", works.key))?;
        within("the number of gates", works.gates.len(), 1..=4)?;
        works.size.iter().try_for_each(|&side| within("the length of a wall", side, 100..=2000))?;
        on_table(&works.corner)?;
        on_table(&[works.corner[0] + works.size[0], works.corner[1] + works.size[1]])?;
    }
    Ok(())
}

fn check_commands(data: &Data) -> Result<(), Refusal> {
    within("the number of commands", data.commands.len(), 2..=20)?;
    let with = |role| data.commands.iter().filter(|army| army.role == role).count();
    within("the number of tribes", with(Role::Tribe), 1..=6)?;
    within("the number of crossings", data.table.crossings.len(), with(Role::Tribe)..=6)?;
    within("the number of commands with the role `magister`", with(Role::Magister), 1..=1)?;
    let counts = data.commands.iter().flat_map(|army| &army.troops).map(|troops| troops.count);
    within("the number of elements", counts.sum(), 2..=MOST_ELEMENTS)?;
    let (mut keys, mut letters, mut partners) = (BTreeSet::new(), BTreeSet::new(), BTreeSet::new());
    for army in &data.commands {
        check_army(data, army)?;
        let fresh = keys.insert(&army.key)
            && letters.insert(army.letter)
            && army.partner.as_ref().is_none_or(|partner| partners.insert(partner));
        require(fresh, || format!("{} shares a key, a letter or a partner", army.name))?;
    }
    Ok(())
}

fn check_army(data: &Data, army: &Army) -> Result<(), Refusal> {
    let name = &army.name;
    check_key(&army.key)?;
    [name].into_iter().chain(&army.general).try_for_each(|name| check_name(name))?;
    require(army.letter.is_ascii_uppercase(), || format!("the letter of {name} must be A to Z"))?;
    require(!army.troops.is_empty(), || format!("{name} has no troops"))?;
    require(army.general.is_some() || army.role == Role::Militia, || {
        format!("{name} needs a general")
    })?;
    for troops in &army.troops {
        check_name(&troops.name)?;
        within(&format!("a count in {name}"), troops.count, 1..=300)?;
        within(&format!("`halves` in {name}"), troops.halves.unwrap_or(0), 0..=8)?;
    }
    let (home, partner) = match army.role {
        Role::Tribe => (None, None),
        Role::Garrison => (Some(WorksKind::Fort), Some(Role::Cohort)),
        Role::Cohort | Role::Magister => (Some(WorksKind::Camp), None),
        Role::Militia => (Some(WorksKind::Town), Some(Role::Magister)),
    };
    let works = data.table.works.iter().find(|works| Some(&works.key) == army.works.as_ref());
    require(
        works.map(|works| works.kind) == home && army.works.is_some() == home.is_some(),
        || {
            format!(
                "the `works` of {name} must be a garrison's fort, the legion's camp or the militia's town"
            )
        },
    )?;
    let senior = data.commands.iter().find(|other| Some(&other.key) == army.partner.as_ref());
    let fits = senior.map(|senior| senior.role) == partner;
    require(fits && army.partner.is_some() == partner.is_some(), || {
        format!("the `partner` of {name} must be a garrison's cohort or the militia's magister")
    })
}
