//! One position of a module, as a scenario.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use pbem_ruleset::{Player, Ruleset, Setup};
use pbem_table::table::stage::{Cover, Lies, Stage, Thing};
use pbem_table::table::{RULEBOOK, Values};
use serde_json::{Value, json};

use super::boards::{Map, ground};
use super::position::Position;
use super::secrets::{self, Withheld};
use super::tray::{Tray, art_of};
use super::{Made, Remarks, cards, counters};
use crate::files::saved::Saved;
use crate::files::xml::plain;
use crate::game::Game;
use crate::module::Module;
use crate::world::{Refused, World, refused_commands, started};
use crate::{Refusal, Result};

/// A larger tray is in no scenario, and only in each player's own copy of the module.
const MOST_IN_TRAY: usize = 200;
/// In bytes. A start must fit in one event.
const LONGEST: usize = 4_000_000;

/// What a scenario is made from.
pub enum Start<'a> {
    /// The module's own, with this choice of boards.
    Own(BTreeMap<&'a str, &'a str>),
    /// One of the module's set-ups, which has no secret from anyone who has the module.
    SetUp(&'a Saved, &'a Game),
    /// Somebody's game.
    Played(&'a Saved, &'a Game),
}

/// The counters of one scenario, which are numbered from 1.
pub struct Listing<'a> {
    tray: &'a mut Tray,
    pub counters: Vec<Value>,
    known: HashMap<String, usize>,
}

impl Listing<'_> {
    fn number(&mut self, key: String, counter: impl FnOnce(&mut Tray) -> Value) -> usize {
        *self.known.entry(key).or_insert_with(|| {
            self.counters.push(counter(self.tray));
            self.counters.len()
        })
    }

    fn of_slot(&mut self, module: &Module, slot: &str) -> usize {
        self.number(slot.to_owned(), |tray| tray.counter(module, slot).clone())
    }

    pub fn as_it_lies(&mut self, module: &Module, thing: &Thing) -> usize {
        let usual = self.tray.counter(module, &thing.slot);
        match counters::starting_as(usual.clone(), thing) {
            counter if counter == *usual => self.of_slot(module, &thing.slot),
            counter => self.number(counter.to_string(), |_| counter),
        }
    }

    fn piece(&mut self, module: &Module, thing: &Thing) -> Value {
        let number = self.of_slot(module, &thing.slot);
        let counter = &self.counters[number - 1];
        let usual = |name: &String| counter["values"][name].as_str().unwrap_or_default();
        let names = thing
            .values
            .keys()
            .chain(counter["values"].as_object().into_iter().flat_map(|it| it.keys()));
        let values =
            names.map(|name| (name.clone(), thing.values.get(name).cloned().unwrap_or_default()));
        let values =
            Values::from_iter(values.filter(|(name, value)| usual(name) != value).take(300));
        let is_usual = (0..).zip(&thing.faces).all(|(layer, &face): (usize, _)| {
            counter["layers"][layer]["start"].as_u64().unwrap_or(1) == u64::from(face)
        });
        json!({
            "counter": number,
            "faces": (!is_usual).then_some(&thing.faces),
            "facing": (thing.facing != 0).then_some(thing.facing),
            "label": thing.label,
            "tag": thing.tag,
            "values": values,
        })
    }
}

/// The module's commands are tried on the first that is made, which fills `refused`.
pub fn make(
    module: &Module,
    tray: &mut Tray,
    [name, title]: [&str; 2],
    start: Start,
    refused: &mut Option<Refused>,
    remarks: &mut Remarks,
) -> Result<(Made, Withheld)> {
    let chosen = match &start {
        Start::Own(chosen) => chosen.clone(),
        Start::SetUp(saved, _) | Start::Played(saved, _) => saved.boards(),
    };
    let mut maps = Map::lay_all(module, &chosen, remarks)?;
    let (first, mut unheard) = (ground(module, &maps)?, Remarks::default());
    let own = Position::at_the_start(module, &maps, &first, &mut unheard)?;
    let is_played = matches!(start, Start::Played(..));
    let mut position = match start {
        Start::Own(_) => Position::at_the_start(module, &maps, &first, remarks)?,
        Start::SetUp(_, game) | Start::Played(_, game) => {
            Position::saved(module, &maps, game, remarks)
        }
    };
    let mut withheld = match start {
        Start::Played(_, game) => secrets::withhold(&mut position, &own, module, &maps, game),
        _ => Withheld::default(),
    };
    cards::tell_apart(&mut position, &own, module);
    position.fit(&mut maps);
    let ground = ground(module, &maps)?;
    position.things.iter_mut().zip(0..).for_each(|(thing, height)| thing.height = height);
    let stage = Stage::new(&ground, position.things, position.values);
    let mut world = World::new(module, if is_played { stage } else { started(module, stage) });
    world.settle(&Vec::from_iter(0..world.stage.things.len()));
    refused.get_or_insert_with(|| refused_commands(module, &world.stage));
    Stage { things: position.things, values: position.values, .. } = world.stage;
    position.things.retain(|it| it.lies != Lies::Gone);
    position.things.sort_by_key(|it| it.height);

    let mut listing = Listing { tray, counters: Vec::new(), known: HashMap::new() };
    let mut data = cards::deal_out(&mut position, module, &maps, &mut listing, remarks);
    let (mut pieces, mut in_use, mut compartments) =
        (Vec::new(), BTreeSet::new(), BTreeMap::<&str, Vec<usize>>::new());
    for thing in &position.things {
        let Some(spot) = position.spot_of(thing).filter(|_| !thing.is_card) else { continue };
        let (window, mut piece) =
            (&module.windows[maps[spot.0 - 1].window], listing.piece(module, thing));
        let is_fixed = listing.tray.counter(module, &thing.slot)["fixed"] == true;
        if window.is_hand && window.owners.is_some() && !is_fixed {
            remarks.leave_out("The places of pieces that start in a hand. They are in the tray, under that hand's name.");
            compartments
                .entry(&window.name)
                .or_default()
                .push(listing.of_slot(module, &thing.slot));
            continue;
        } else if !is_fixed && (window.owners.is_some() || thing.cover != Cover::Open) {
            remarks.leave_out("The secrecy of pieces in the module's own set-ups, which everyone who has it can read. They start face up, for their owners to `conceal` or `hide`.");
        }
        (piece["map"], piece["at"]) =
            (json!((spot.0 > 1).then_some(&window.name)), json!(spot.point()));
        if let (Lies::InPile(pile), Some(true)) =
            (&thing.lies, position.pile_of(thing).map(|it| it.is_face_down))
        {
            piece["cup"] = json!((!is_fixed).then_some(pile));
        }
        in_use.insert(spot.0);
        pieces.push(piece);
    }
    in_use.extend(position.piles.values().map(|it| it.spot.0).chain(withheld.maps.clone()));
    withheld.name_cards(&data, &listing.counters);
    let is_needed = |(number, map): &(usize, &Map)| {
        let window = &module.windows[map.window];
        !window.is_hand || window.owners.is_none() || in_use.contains(number)
    };

    let mut tray = Vec::from_iter(
        compartments
            .into_iter()
            .map(|(name, counters)| json!({"name": name, "counters": counters})),
    );
    for (name, slots) in listing.tray.small(module, MOST_IN_TRAY) {
        tray.push(json!({"name": name, "counters": Vec::from_iter(slots.iter().map(|it| listing.of_slot(module, it)))}));
    }
    let Module { name: module_name, version, .. } = module;
    let title = plain(&if title.is_empty() {
        module_name.clone()
    } else {
        format!("{module_name}: {title}")
    });
    let count = pieces.len() + position.things.iter().filter(|it| it.is_card).count();
    let dice = &module.toolbars.dice;
    let members = json!({
        "rules": "table",
        "name": name,
        "title": title,
        "about": "A table with the pieces of a VASSAL module. The players keep the rules.",
        "credits": format!("From the VASSAL module \"{module_name}\", version {version}. Its art stays with its makers."),
        "module": {"name": module_name, "version": version},
        "sides": Vec::from_iter(module.sides.iter().map(|it| &it.0)),
        "dice": dice.buttons,
        "tables": dice.tables,
        "seal_size": listing.tray.seal_size(module),
        "values": position.values,
        "counters": listing.counters,
        "pieces": pieces,
        "tray": tray,
    });
    members.as_object().into_iter().flatten().for_each(|(name, value)| data[name] = value.clone());
    tidy(&mut data);
    data["maps"] =
        (1..).zip(&maps).filter(is_needed).map(|(_, map)| map.json(module, remarks)).collect();
    let pictures = art_of(module, &data);
    data["art"] = json!(pictures);
    Ok((
        Made { name: name.to_owned(), title, json: checked(&data)?, pieces: count, pictures },
        withheld,
    ))
}

/// A saved game's maps, none of them private, with the counters of these slots and some more. It has no pieces.
pub fn bare_scenario(
    module: &Module,
    saved: &Saved,
    slots: BTreeSet<&str>,
    more: impl Iterator<Item = Value>,
) -> Result<Value> {
    let (mut tray, mut unheard) = (Tray::default(), Remarks::default());
    let counters = slots.into_iter().map(|slot| tray.counter(module, slot).clone());
    let counters = Value::from_iter(counters.filter(|it| !it.is_null()).chain(more));
    let mut data = json!({"rules": "table", "counters": counters, "values": module.values});
    tidy(&mut data);
    let maps = Map::lay_all(module, &saved.boards(), &mut unheard)?;
    let public = |map: &Map| {
        let mut map = map.json(module, &mut unheard);
        map.as_object_mut().into_iter().for_each(|it| _ = it.remove("private"));
        map
    };
    data["maps"] = maps.iter().map(public).collect();
    data["art"] = json!(art_of(module, &data));
    Ok(data)
}

pub fn table_of(data: &Value) -> Result<Box<dyn Ruleset>> {
    let player =
        |seat| Player { seat, name: String::new(), side: String::new(), commands: Vec::new() };
    (RULEBOOK.start)(&Setup {
        scenario: data,
        revision: RULEBOOK.revision,
        players: vec![player(0), player(1)],
    })
}

/// Its text, if a game can start from it.
fn checked(data: &Value) -> Result<String> {
    table_of(data)?;
    Some(data.to_string())
        .filter(|it| it.len() <= LONGEST)
        .ok_or_else(|| Refusal::new("its pieces are past the limit of 4 MB"))
}

/// Drops each member that says nothing. An empty value may say something, and a point must have a
/// name, if only an empty one.
pub fn tidy(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(tidy),
        Value::Object(members) => members.retain(|name, member| {
            if name != "values" && name != "points" {
                tidy(member);
            }
            match member {
                Value::Null | Value::Bool(false) => false,
                Value::String(text) => !text.is_empty(),
                Value::Array(items) => !items.is_empty(),
                Value::Object(members) => !members.is_empty(),
                _ => true,
            }
        }),
        _ => {}
    }
}
