//! Bounding an untrusted scenario or act, so that no later sum overflows and no loop runs long.

use std::collections::BTreeSet;

use pbem_ruleset::Refusal;
use pbem_ruleset::data::{read, within};
use serde_json::Value;

use super::file::{Army, Combat, File, MapFile, Role, WorksKind};

pub const MOST_ELEMENTS: usize = 1000;
/// A move is judged element by element, against every counter that it might sight.
const LARGEST_COMMAND: usize = 200;
const LARGEST_FIGURE: i64 = 10_000;
/// Words that typed orders use where a key could stand. The list is part of the revision.
const RESERVED: &str = "about ahead all allot along back beside charge cross deploy dismount done edge \
    enter exit face file form give group halt hide march objective patrol road sally standing support \
    the towards wake wheel";

pub fn read_scenario(scenario: &Value) -> Result<File, Refusal> {
    bound("the scenario", scenario, LARGEST_FIGURE, 64)?;
    let mut data: File = read("the scenario", scenario)?;
    for (name, kind) in &mut data.types {
        kind.name.clone_from(name);
    }
    check_figures(&data)?;
    check_distances(&data)?;
    check_combat(&data.combat)?;
    check_types(&data)?;
    check_map(&data.table)?;
    check_commands(&data)?;
    Ok(data)
}

/// Refuses any number beyond `largest`, any list beyond `longest`, and any long or unprintable text.
pub fn bound(what: &str, value: &Value, largest: i64, longest: usize) -> Result<(), Refusal> {
    match value {
        Value::Number(number) => match number.as_i64() {
            Some(figure) => within(&format!("a figure in {what}"), figure, -largest..=largest),
            None => Err(Refusal::new(format!("{what} has {number}, and takes only whole numbers"))),
        },
        Value::String(text) => bound_text(what, text),
        Value::Array(items) => {
            require(items.len() <= longest, || format!("{what} has a list of over {longest}"))?;
            items.iter().try_for_each(|item| bound(what, item, largest, longest))
        }
        Value::Object(members) => {
            require(members.len() <= 64, || format!("{what} has a table of over 64 members"))?;
            members.keys().try_for_each(|name| bound_text(what, name))?;
            members.values().try_for_each(|member| bound(what, member, largest, longest))
        }
        Value::Null | Value::Bool(_) => Ok(()),
    }
}

fn bound_text(what: &str, text: &str) -> Result<(), Refusal> {
    require(text.len() <= 1000, || format!("{what} has a text of over 1000 bytes"))?;
    require(!text.contains(char::is_control), || format!("{what} has a control character"))
}

fn require(holds: bool, fault: impl FnOnce() -> String) -> Result<(), Refusal> {
    if holds { Ok(()) } else { Err(Refusal::new(fault())) }
}

fn check_name(name: &str) -> Result<(), Refusal> {
    within(&format!("the length of the name `{name}`"), name.chars().count(), 1..=60)
}

/// Keys are typed in orders, where they must not be taken for an element, a number or a verb.
pub fn could_be_key(word: &str) -> bool {
    word.len() <= 24
        && word.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit())
        && word.bytes().take_while(u8::is_ascii_lowercase).count() >= 3
        && !is_reserved(word)
}

fn is_reserved(word: &str) -> bool {
    RESERVED.split(' ').any(|reserved| reserved == word)
}

fn check_key(key: &str) -> Result<(), Refusal> {
    require(!is_reserved(key), || format!("`{key}` is a word in orders, and cannot be a key"))?;
    require(could_be_key(key), || {
        format!("the key `{key}` must be 3 to 24 small letters and digits, starting with 3 letters")
    })
}

fn check_figures(data: &File) -> Result<(), Refusal> {
    check_name(&data.title)?;
    within("`turns`", data.turns, 1..=200)?;
    within("`hidden.counters`", data.hidden.counters, 1..=6)?;
    within("`hidden.files`", data.hidden.files, 1..=20)?;
    within("`hidden.move`", data.hidden.speed, 10..=500)?;
    within("`hidden.road_move`", data.hidden.road_move.unwrap_or(10), 10..=500)?;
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

fn check_distances(data: &File) -> Result<(), Refusal> {
    let File { weather, response, pips, .. } = data;
    let distances = [
        ("`weather.fog_sight`", weather.fog_sight),
        ("`weather.snow_sight`", weather.snow_sight),
        ("`weather.wood_sight`", weather.wood_sight),
        ("`response.leash`", response.leash),
        ("`response.garrison_alarm`", response.garrison_alarm),
        ("`response.legion_alarm`", response.legion_alarm),
        ("`response.relief_sight`", response.relief_sight.unwrap_or(0)),
        ("`response.idle_range`", response.idle_range.unwrap_or(0)),
        ("`response.camp_reach`", response.camp_reach.unwrap_or(0)),
        ("`hidden.sight`", data.hidden.sight.unwrap_or(0)),
        ("`pips.general_range`", pips.general_range),
        ("`pips.unseen_range`", pips.unseen_range),
    ];
    distances.into_iter().try_for_each(|(what, paces)| within(what, paces, 0..=LARGEST_FIGURE))
}

/// At walls, every row of supports is tried for every attacker and every spare defender.
fn check_combat(combat: &Combat) -> Result<(), Refusal> {
    within("`combat.break_fraction`", combat.break_fraction, 1..=10)?;
    within("the number of rows in `combat.supports`", combat.supports.len(), 0..=20)?;
    let supports = combat.supports.iter().flat_map(|row| {
        [row.front.len(), row.rear.len(), row.against.as_ref().map_or(0, Vec::len)]
    });
    let outcomes = combat.beaten.iter().chain(&combat.doubled).flat_map(|row| {
        [row.by.as_ref().map_or(0, Vec::len), row.going.as_ref().map_or(0, Vec::len)]
    });
    let longest = supports.chain(outcomes).max().unwrap_or(0);
    within("the length of a list in a row of `combat`", longest, 0..=12)
}

fn check_types(data: &File) -> Result<(), Refusal> {
    let known = |name: &String| {
        require(data.types.contains_key(name), || format!("`types` has no `{name}`"))
    };
    for (name, kind) in &data.types {
        let plain =
            (1..=8).contains(&name.len()) && name.bytes().all(|byte| byte.is_ascii_graphic());
        require(plain, || {
            "a troop type's name must be 1 to 8 ASCII characters, with no space".to_owned()
        })?;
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

fn check_map(map: &MapFile) -> Result<(), Refusal> {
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
    // Every line of sight is tried against every feature.
    within("the number of features", map.features.len(), 0..=24)?;
    let points = map.features.iter().map(|feature| feature.outline.len());
    within("the number of points in all the outlines", points.sum(), 0..=300)?;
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

fn check_commands(data: &File) -> Result<(), Refusal> {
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

fn check_army(data: &File, army: &Army) -> Result<(), Refusal> {
    let name = &army.name;
    check_key(&army.key)?;
    [name].into_iter().chain(&army.general).try_for_each(|name| check_name(name))?;
    require(army.letter.is_ascii_uppercase(), || format!("the letter of {name} must be A to Z"))?;
    let elements = army.troops.iter().map(|troops| troops.count).sum();
    within(&format!("the number of elements in {name}"), elements, 1..=LARGEST_COMMAND)?;
    require(army.general.is_some() || army.role == Role::Militia, || {
        format!("{name} needs a general")
    })?;
    for troops in &army.troops {
        check_name(&troops.name)?;
        within(&format!("a count in {name}"), troops.count, 1..=LARGEST_COMMAND)?;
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
