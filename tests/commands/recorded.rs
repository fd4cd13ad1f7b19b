//! Commands as VASSAL ran them, against the same commands here. Each side's changes become a set of
//! short facts, such as `1798 at Marsh 92,70`.

use std::collections::{BTreeMap, BTreeSet};
use std::time::{Duration, Instant};

use pbem_ruleset::names::slug;
use pbem_ruleset::pointing::{Menu, Selection};
use pbem_table::table::stage::{Cover, Lies, Thing, Unit};
use serde_json::{Value, json};

use super::sitting::{SEATS, Seen, Sitting, report, unit};

type Facts = BTreeSet<String>;

const ON_TOP: &str = "new piece over another";

/// How the two differ, if they do, and how long the order took.
pub struct Trial {
    pub fault: Option<String>,
    pub took: Duration,
}

pub struct Recording {
    /// Each piece of VASSAL's position, by its id.
    pieces: BTreeMap<String, Value>,
    /// The names of its decks, and of the windows that are hands.
    decks: Vec<Value>,
    sittings: [Sitting; 2],
}

fn text(value: &Value) -> String {
    value.as_str().map_or(value.to_string(), str::to_owned)
}

fn each(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn name(title: &str) -> String {
    slug(&title.replace(['-', ':'], " "))
}

/// Just its letters and digits, with no markup.
fn letters(report: &str) -> String {
    let is_tag = |it: &str| it.starts_with(|c: char| c.is_ascii_lowercase() || c == '/');
    let mut parts = report.split('<');
    let first = parts.next().unwrap_or_default().to_owned();
    let bare = parts.fold(first, |all, it| {
        all + it.split_once('>').filter(|_| is_tag(it)).map_or(it, |it| it.1)
    });
    // An entity may lack its semicolon.
    let is_in_one = |c: char| c.is_ascii_alphanumeric() || c == '#';
    let bare = bare.split('&').enumerate().map(|(at, it)| match at {
        0 => it,
        _ => it.trim_start_matches(is_in_one),
    });
    let bare = String::from_iter(bare);
    bare.to_lowercase().chars().filter(char::is_ascii_alphanumeric).collect()
}

/// VASSAL comes to the pieces in one place in an order that differs from run to run.
fn is_same_report(theirs: &str, ours: &str) -> bool {
    let sorted = |report: &str| {
        let mut lines = Vec::from_iter(report.lines().map(letters).filter(|it| !it.is_empty()));
        lines.sort();
        lines
    };
    letters(theirs) == letters(ours) || sorted(theirs) == sorted(ours)
}

/// For each thing, what can be said of it.
fn described(seen: &Seen) -> Vec<(&Thing, Facts)> {
    let listed = BTreeMap::from_iter(seen.pieces.iter().map(|it| (text(&it["id"]), it)));
    let facts = |thing: &Thing| {
        let mut facts = Facts::from([match &thing.lies {
            Lies::At(spot) => format!("at {} {},{}", name(&seen.maps[spot.0 - 1]), spot.1, spot.2),
            Lies::InPile(pile) => format!("in {pile}"),
            _ => "in a hand".to_owned(),
        }]);
        let values = thing.values.iter().filter(|it| !it.0.starts_with('~') && !it.1.is_empty());
        facts.extend(values.map(|(name, value)| format!("has {name}={value}")));
        facts.insert(format!("facing {}", thing.facing));
        facts
            .insert(format!("moved {}", thing.values.get("~moved").is_some_and(|it| it == "true")));
        facts.extend(
            matches!(thing.lies, Lies::At(_))
                .then(|| format!("secret {}", thing.cover != Cover::Open)),
        );
        if let Unit::Piece(id) = thing.unit {
            facts.insert(format!("shows {}", pictures(&listed[&format!("p{id}")]["pictures"])));
            let labels = thing.values.iter().filter(|it| it.0.starts_with("~label")).map(|it| it.1);
            facts.extend(labels.chain([&thing.label]).map(|it| format!("label {it}")));
        }
        facts
    };
    seen.things.iter().map(|it| (it, facts(it))).collect()
}

fn pictures(list: &Value) -> String {
    let stem = |it: &Value| text(it).trim().split('.').next().unwrap_or_default().to_owned();
    Vec::from_iter(each(list).map(stem).filter(|it| !it.is_empty())).join("+")
}

impl Recording {
    /// `start` is VASSAL's account of the position.
    pub fn new(mut sitting: Sitting, start: &Value) -> Self {
        // A set-up has no secrets, so each side first takes up its hand.
        for _ in 0..2 {
            let Seen { things, .. } = sitting.seen(&sitting.turn());
            let hands = each(&start["maps"])
                .filter(|it| it["accessible"] == true)
                .map(|it| Lies::InPile(name(&text(&it["name"]))));
            let hands = Vec::from_iter(hands.filter(|it| {
                each(&start["decks"]).all(|deck| *it != Lies::InPile(name(&text(&deck["name"]))))
            }));
            let is_his = sitting.side_is(&text(&start["side"]));
            let orders =
                things.iter().filter(|it| is_his && hands.contains(&it.lies)).filter_map(|it| {
                    match it.unit {
                        Unit::Card(number) => Some(format!("take c{number} by hand")),
                        _ => None,
                    }
                });
            sitting
                .play(&Vec::from_iter(Vec::from_iter(orders).iter().map(String::as_str)))
                .unwrap();
        }
        Self {
            pieces: each(&start["pieces"]).map(|it| (text(&it["id"]), it.clone())).collect(),
            decks: each(&start["decks"]).cloned().collect(),
            sittings: [0, 1].map(|seat| sitting.at(seat)),
        }
    }

    fn facts_of(&self, piece: &Value, ours: Option<&Thing>, maps: &[String]) -> Facts {
        let is_card = ours.is_some_and(|it| it.is_card);
        let deck = self.decks.iter().find(|it| it["name"] == piece["deck"]);
        let is_a_stack = !is_card && deck.is_some_and(|it| it["faceDown"] == false);
        let (map, is_in_a_deck) =
            (name(&text(&piece["map"])), !piece["deck"].is_null() && !is_a_stack);
        let is_in_a_hand = is_card
            && (map.contains("hand")
                || maps.iter().all(|it| name(it) != map)
                || self.is_private(&map));
        let mut facts = Facts::from([match (is_in_a_deck, is_in_a_hand) {
            (true, _) => format!("in {}", name(&text(&piece["deck"]))),
            (_, true) => "in a hand".to_owned(),
            _ => format!("at {map} {},{}", piece["x"], piece["y"]),
        }]);
        let values = piece["properties"].as_object().into_iter().flatten().filter(|it| it.1 != "");
        facts.extend(values.map(|(name, value)| format!("has {name}={}", text(value))));
        facts.insert(format!(
            "facing {}",
            (piece["facing"].as_f64().unwrap_or(0.0).round() as i32).rem_euclid(360)
        ));
        facts.insert(format!("moved {}", piece["moved"] == true));
        let is_secret = self.is_private(&map)
            || !piece["maskedBy"].is_null()
            || !piece["invisibleBy"].is_null();
        facts.extend((!is_in_a_deck && !is_in_a_hand).then(|| format!("secret {is_secret}")));
        facts.extend((!is_card).then(|| format!("shows {}", pictures(&piece["pictures"]))));
        facts
    }

    fn is_private(&self, map: &str) -> bool {
        self.sittings[0].private.iter().any(|it| name(it) == map)
    }

    /// A card has no tag, and goes by its slot.
    fn find<'t>(&self, id: &str, things: &'t [Thing]) -> Option<&'t Thing> {
        let piece = &self.pieces[id];
        let is_there = |it: &&Thing| matches!(it.lies, Lies::At(spot) if json!(spot.point()) == json!([piece["x"], piece["y"]]));
        let cards = || things.iter().filter(|it| it.is_card && it.slot == piece["gpid"]);
        things
            .iter()
            .find(|it| it.tag == id)
            .or_else(|| cards().find(is_there))
            .or_else(|| cards().next())
    }

    fn theirs(&self, record: &Value, before: &Seen) -> Facts {
        let mut facts = Facts::new();
        for change in each(&record["changed"]) {
            let (was, ours) = (
                &self.pieces[&text(&change["id"])],
                self.find(&text(&change["id"]), &before.things),
            );
            let mut now = was.clone();
            change["fields"]
                .as_object()
                .unwrap()
                .iter()
                .for_each(|(name, it)| now[name] = it["to"].clone());
            let unread = Thing { is_card: true, ..Thing::default() };
            let [old, new] =
                [was, &now].map(|it| self.facts_of(it, ours.or(Some(&unread)), &before.maps));
            let who = who(ours.unwrap_or(&unread));
            facts.extend(new.difference(&old).map(|it| format!("{who} {it}")));
            let is_labelled = record["typed"].is_string()
                && was["properties"] == now["properties"]
                && each(&now["labels"]).any(|it| *it == record["typed"]);
            facts.extend(is_labelled.then(|| format!("{who} label {}", text(&record["typed"]))));
        }
        for new in each(&record["added"]) {
            facts.extend(
                self.facts_of(new, None, &before.maps).iter().map(|it| format!("new {it}")),
            );
            facts.extend((new["height"] != 0).then(|| ON_TOP.to_owned()));
        }
        let gone =
            each(&record["removed"]).filter_map(|it| self.find(&text(&it["id"]), &before.things));
        facts.extend(
            gone.map(|it| {
                format!("{} {}", who(it), if it.is_card { "in removed" } else { "gone" })
            }),
        );
        let globals = record["globals"].as_object().into_iter().flatten();
        facts.extend(globals.map(|(name, value)| {
            format!("table {}={}", name.rsplit('/').next().unwrap(), text(value))
        }));
        facts
    }

    /// For each piece that VASSAL gave a menu, how ours differs in its entries, their order or their greying.
    pub fn menus(&self, side: &str) -> Vec<Option<String>> {
        fn entries(menu: &Value, all: &mut Vec<(String, bool)>) {
            for entry in each(menu).filter(|it| it["name"].is_string()) {
                match entry.get("menu") {
                    Some(inner) => entries(inner, all),
                    None => all.push((letters(&text(&entry["name"])), entry["enabled"] == true)),
                }
            }
        }
        fn choices(menus: &[Menu], all: &mut Vec<(String, bool)>) {
            for menu in menus {
                let own = menu
                    .choices
                    .iter()
                    .filter(|it| it.order.starts_with("use ") && it.about != "Press");
                all.extend(own.map(|it| {
                    (letters(&it.about), it.manner.as_ref().is_none_or(|it| it.barred.is_none()))
                }));
                choices(&menu.menus, all);
            }
        }
        let sitting = self.sitting_of(side);
        let (turn, things) = (sitting.turn(), sitting.seen(&sitting.turn()).things);
        let pieces = self
            .pieces
            .iter()
            .filter(|it| it.1["clickable"] != false && each(&it.1["menu"]).next().is_some());
        let compare = |(id, piece): (&String, &Value)| {
            let (mut theirs, mut ours) = (Vec::new(), Vec::new());
            let selection = Selection {
                units: Vec::from_iter(self.find(id, &things).map(unit)),
                ..Selection::default()
            };
            entries(&piece["menu"], &mut theirs);
            choices(&turn.handle(&selection).unwrap().menus, &mut ours);
            let only = |a: &[(String, bool)], b: &[(String, bool)]| {
                Vec::from_iter(a.iter().filter(|it| !b.contains(it)).take(4).cloned())
            };
            (theirs != ours).then(|| {
                format!(
                    "only in VASSAL: {:?}; only here: {:?}",
                    only(&theirs, &ours),
                    only(&ours, &theirs)
                )
            })
        };
        pieces.map(compare).collect()
    }

    fn sitting_of(&self, side: &str) -> &Sitting {
        self.sittings.iter().find(|it| it.side_is(side)).unwrap_or(&self.sittings[0])
    }

    /// Gives a recorded command, button or move.
    pub fn try_out(&self, record: &Value) -> Trial {
        let sitting = self.sitting_of(&text(&record["side"]));
        let mut turn = sitting.turn();
        let before = sitting.seen(&turn);
        let unit = record["id"]
            .as_str()
            .filter(|it| self.pieces.contains_key(*it))
            .and_then(|id| self.find(id, &before.things));
        let unit = unit.map(super::sitting::unit);
        let typed = |key: &str| text(&record[key]).replace('=', "-");
        let order = match (unit, &record["to"]) {
            (Some(unit), Value::Null) => format!("use {unit} {}", typed("command")),
            (Some(unit), to) => {
                let moved = each(&record["changed"])
                    .find(|it| it["id"] == record["id"])
                    .map(|it| &it["fields"]);
                let [x, y] = ["x", "y"].map(|it| {
                    moved.and_then(|moved| moved[it]["to"].as_i64()).or(to[it].as_i64()).unwrap()
                });
                let (verb, word) =
                    if unit.starts_with('p') { ("move", "to") } else { ("put", "at") };
                format!("{verb} {unit} {word} {}: {x},{y}", text(&to["map"]))
            }
            (None, _) if record["deck"].is_string() => {
                format!("use {} {}", name(&text(&record["deck"])), typed("command"))
            }
            (None, _) if record["piece"].is_string() => {
                return Trial { fault: Some("no such piece".into()), took: Duration::ZERO };
            }
            (None, _) => {
                let title = text(
                    &record[if letters(&typed("text")).is_empty() { "tooltip" } else { "text" }],
                );
                let mut buttons = turn.choices(Some("buttons")).unwrap_or_default().into_iter();
                let button = buttons.find(|it| {
                    let name = it.order.trim_start_matches("press").rsplit('>').next();
                    name.is_some_and(|it| letters(it) == letters(&title))
                });
                button.map_or(format!("press {title}"), |it| it.order)
            }
        };
        let answer = record["typed"].as_str().map(|it| format!(" = {it}")).unwrap_or_default();
        let start = Instant::now();
        let (given, took) = (turn.order(&format!("{order}{answer} --agree")), start.elapsed());
        let (mut theirs, mut ours) =
            (self.theirs(record, &before), ours(&before, &sitting.seen(&turn)));
        // What VASSAL does not stack is under a new piece all the same.
        ours.retain(|it| it != ON_TOP || theirs.contains(it));
        if record["chance"] == true && (&theirs ^ &ours).iter().any(|it| it != &blurred(it)) {
            [theirs, ours] = [theirs, ours].map(|it| it.iter().map(|it| blurred(it)).collect());
        }
        // The table tells of a move in its own words.
        let is_of_the_move = |line: &String| {
            !record["to"].is_null() && line.contains(" moves ") && line.ends_with('*')
        };
        // Our dice are told when they fall, and an alert is a line of the report.
        let is_of_dice = |line: &String| record["chance"] == true && line.starts_with("*** ");
        let lines =
            each(&record["report"]).map(text).filter(|it| !is_of_the_move(it) && !is_of_dice(it));
        let alerts = each(&record["dialogs"]).filter(|it| it["title"] == "Alert Message");
        let said = Vec::from_iter(lines.chain(alerts.map(|it| text(&it["message"])))).join("\n");
        let said = said.replace(&text(&record["player"]), SEATS[sitting.mover()]);
        let fault = match given {
            Err(refusal) => Some(refusal.reason),
            _ if theirs != ours => Some(format!(
                "only in VASSAL: {:?}\nonly here: {:?}",
                Vec::from_iter(theirs.difference(&ours).take(6)),
                Vec::from_iter(ours.difference(&theirs).take(6))
            )),
            _ => (!is_same_report(&said, &report(&turn)))
                .then(|| format!("VASSAL says: {said:?}\nwe say: {:?}", report(&turn))),
        };
        Trial { fault: fault.map(|it| format!("{order} ({}): {it}", record["piece"])), took }
    }
}

/// Without the pixels, which VASSAL has chosen at random.
fn blurred(fact: &str) -> String {
    let is_a_coordinate = fact.contains("X=") || fact.contains("Y=");
    let is_a_place = fact.contains(" at ") && fact.contains(',');
    fact.trim_end_matches(|c: char| (is_a_coordinate || is_a_place) && "0123456789,-".contains(c))
        .to_owned()
}

fn who(thing: &Thing) -> String {
    match thing.is_card {
        true => format!("card {}", thing.slot),
        false => thing.tag.clone(),
    }
}

fn ours(before: &Seen, after: &Seen) -> Facts {
    let key =
        |it: &Thing| if it.tag.is_empty() { format!("{:?}", it.unit) } else { it.tag.clone() };
    let mut old = BTreeMap::from_iter(described(before).into_iter().map(|it| (key(it.0), it)));
    let mut facts = Facts::new();
    for (thing, new) in described(after) {
        match old.remove(&key(thing)) {
            Some((was, old)) => {
                facts.extend(new.difference(&old).map(|it| format!("{} {it}", who(was))))
            }
            None => {
                let is_over = |it: &Thing| it.lies == thing.lies && it.height < thing.height;
                facts.extend(
                    new.iter().filter(|it| !it.starts_with("label")).map(|it| format!("new {it}")),
                );
                facts.extend(after.things.iter().any(is_over).then(|| ON_TOP.to_owned()));
            }
        }
    }
    facts.extend(old.into_values().map(|it| format!("{} gone", who(it.0))));
    let values = after
        .values
        .iter()
        .filter(|it| !it.0.starts_with('~') && before.values.get(it.0) != Some(it.1));
    // The record does not say which map's or zone's it is.
    let own_name =
        |name: &str| name.split(" on ").flat_map(|it| it.split(" in ")).next().map(str::to_owned);
    facts.extend(
        values.filter_map(|(name, value)| Some(format!("table {}={value}", own_name(name)?))),
    );
    facts
}
