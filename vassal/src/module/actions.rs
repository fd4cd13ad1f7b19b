//! What each trait does, and on which keys, as VASSAL spells that.

use super::Key;
use super::attachment::Attachment;
use super::effects::{
    Action, Broadcast, Change, Destination, Effect, Goal, Lasts, Limits, Locations, Placing, Reach,
    Repeat, Selector, Trigger, parameters,
};
use super::layer::Layer;
use crate::expression::Text;
use crate::files::sequence::{Fields, list};

/// The action whose name and key are at these places.
pub fn action(fields: &Fields, name: usize, key: usize, effect: Effect) -> Action {
    let (name, key) = (fields.text(name).to_owned(), Key::read(fields.text(key)));
    Action { name, key, watches: Vec::new(), effect }
}

fn watching(keys: &str, effect: Effect) -> Action {
    Action { name: String::new(), key: None, watches: Key::list(keys), effect }
}

pub fn actions(fields: &Fields) -> Vec<Action> {
    let text = |place| Text::from(fields.text(place));
    let one = |name, key, effect| vec![action(fields, name, key, effect)];
    let undrawn = || Effect::Nothing(Some("it only changes what VASSAL draws"));
    let sheet = || Effect::Nothing(Some("it opens a sheet, where here you can `set` a value"));
    match fields.text(0) {
        "piece" => [("Clone", 1, Effect::Clone), ("Delete", 2, Effect::Delete)]
            .map(|(name, key, it)| Action { name: name.to_owned(), ..action(fields, key, key, it) })
            .into(),
        "emb" | "emb2" => Layer::actions(fields),
        "obs" => one(3, 1, Effect::Mask),
        "hide" => one(2, 1, Effect::Hide),
        "label" => one(2, 1, Effect::Relabel),
        "rotate" => turns(fields),
        "markmoved" => {
            let toggle = Action {
                name: fields.or(4, "Mark moved").to_owned(),
                key: Key::read(fields.or(5, "M")),
                ..watching("", Effect::MarkMoved(None))
            };
            let set = |name, mark| action(fields, name, name + 1, Effect::MarkMoved(Some(mark)));
            vec![toggle, set(8, true), set(10, false)]
        }
        "PROP" => changes(fields, Effect::Change),
        "setprop" => changes(fields, |change| {
            let reach = match fields.text(5) {
                "Named Zone" => Reach::Zone(text(6)),
                "Named Map" => Reach::Map(text(6)),
                _ => Reach::Here,
            };
            Effect::ChangeGlobal { name: text(1), reach, change }
        }),
        "setpieceprop" => changes(fields, |change| {
            let selector = Selector {
                range: range(fields, [7, 8, 9, 10]),
                ..Selector::read(fields.text(6), fields.text(5), fields.or(11, "-1"))
            };
            Effect::ChangeOthers { name: text(1), selector: selector.into(), change }
        }),
        "macro" => {
            let own = action(fields, 2, 3, Effect::Trigger(trigger(fields).into()));
            vec![Action { watches: Key::list(fields.text(5)), ..own }]
        }
        "report" => [(1, 1), (3, -1)]
            .map(|(keys, step)| {
                let mut formats = list(fields.text(4));
                formats.insert(0, fields.text(2).to_owned());
                let formats = formats.iter().map(|it| it.as_str().into()).collect();
                watching(fields.text(keys), Effect::Report { formats, step, is_loud: fields.is(6) })
            })
            .into(),
        "hideCmd" => {
            let (condition, hides) = (fields.text(3).into(), fields.text(2) != "Disable");
            vec![watching(fields.text(4), Effect::Forbid { condition, hides })]
        }
        "sendto" => vec![
            action(fields, 1, 2, Effect::Send(destination(fields).into())),
            action(fields, 7, 8, Effect::SendBack),
        ],
        "translate" => {
            let by = [[3, 6, 8], [4, 7, 9]].map(|places| places.map(text)).into();
            one(1, 2, Effect::Step { by, with_stack: fields.is(5) })
        }
        "return" => {
            let deck = match fields.number(6).unwrap_or(0) {
                ..2 => Some(text(3)).filter(|it| !it.raw.is_empty()),
                _ => Some(text(8)).filter(|_| !fields.is(7)),
            };
            one(1, 2, Effect::Return { deck, prompt: fields.or(4, "Which deck?").to_owned() })
        }
        "placemark" | "replace" => one(1, 2, Effect::Place(placing(fields).into())),
        "delete" => one(1, 2, Effect::Delete),
        "clone" => one(1, 2, Effect::Clone),
        "globalkey" => one(1, 2, Effect::Broadcast(broadcast(fields).into())),
        "globalhotkey" => {
            one(1, 2, Key::read(fields.text(3)).map_or(Effect::Nothing(None), Effect::Hotkey))
        }
        "button" => one(6, 1, Effect::Click),
        "playSound" => one(2, 3, Effect::Nothing(None)),
        "deselect" => one(1, 2, Effect::Nothing(None)),
        "footprint" => one(2, 1, undrawn()),
        "AreaOfEffect" => one(5, 6, undrawn()),
        "propertysheet" => one(2, if fields.text(8).is_empty() { 3 } else { 8 }, sheet()),
        "table" => one(3, 4, sheet()),
        "pivot" => {
            let about = [3, 4].map(|place| fields.number(place).unwrap_or(0));
            let by = |place, usual| {
                (fields.text(5) != "false").then(|| fields.number(place).unwrap_or(usual))
            };
            let pivot = |name, by| action(fields, name, name + 1, Effect::Pivot { about, by });
            vec![pivot(1, by(6, 90)), pivot(8, by(10, 270))]
        }
        "locCommand" => one(
            4,
            5,
            Effect::Locations(Box::new(Locations {
                condition: fields.text(3).into(),
                name: text(4),
                order: text(7),
                is_for_zones: fields.text(2) == "locZones",
                is_for_all_maps: fields.text(6) == "false",
            })),
        ),
        "attach" if !Attachment::read(fields).is_automatic => {
            let selector = Selector {
                range: range(fields, [8, 9, 10, 11]),
                ..Selector::read(fields.text(7), fields.text(13), fields.or(12, "-1"))
            };
            vec![
                action(fields, 3, 4, Effect::Attach(selector.into())),
                action(fields, 14, 15, Effect::Detach(fields.text(16).into())),
                action(fields, 5, 6, Effect::Detach("".into())),
            ]
        }
        _ => Vec::new(),
    }
}

fn turns(fields: &Fields) -> Vec<Action> {
    let (mut actions, next) = match fields.number(1).unwrap_or(1) {
        ..=1 => (vec![action(fields, 3, 2, Effect::TurnAsAsked)], 4),
        _ => {
            (vec![action(fields, 4, 2, Effect::Turn(1)), action(fields, 5, 3, Effect::Turn(-1))], 6)
        }
    };
    let is_facing = next == 6 && fields.text(next + 7) != "false";
    actions.extend([
        action(fields, next + 1, next, Effect::Chance),
        action(fields, next + 5, next + 4, Effect::TurnTo(fields.text(next + 6).into(), is_facing)),
    ]);
    actions
}

fn changes(fields: &Fields, effect: impl Fn(Change) -> Effect) -> Vec<Action> {
    let limits = Fields::of(fields.text(2), ',');
    let [least, most] =
        [(1, 0), (2, 100)].map(|(at, usual)| limits.text(at).parse().unwrap_or(usual));
    let limits = limits.is(0).then(|| Limits { least, most, wraps: limits.is(3) });
    let each = list(fields.text(3)).into_iter().map(|it| Fields::of(&it, ':'));
    each.map(|it| action(&it, 0, 1, effect(Change::read(it.text(2), limits)))).collect()
}

fn trigger(fields: &Fields) -> Trigger {
    let index =
        || (fields.text(15).to_owned(), fields.or(16, "1").into(), fields.or(17, "1").into());
    let repeat = fields.is(7).then(|| Repeat {
        before: Key::read(fields.text(8)),
        after: Key::read(fields.text(9)),
        lasts: Lasts::read(fields.text(10), [11, 12, 13].map(|it| fields.text(it))),
        index: fields.is(14).then(index),
    });
    Trigger { condition: fields.text(4).into(), keys: Key::list(fields.text(6)), repeat }
}

fn destination(fields: &Fields) -> Destination {
    let (text, condition) = (|place| Text::from(fields.text(place)), || fields.text(17).into());
    let goal = match fields.text(14) {
        "G" => Goal::Cell(text(18)),
        "Z" => Goal::Zone(text(15)),
        "R" => Goal::Region(text(16)),
        "A" => Goal::FirstPiece(condition()),
        "N" => Goal::NearestPiece(condition()),
        "C" => Goal::NextPiece(condition()),
        _ => Goal::Point([5, 6].map(text)),
    };
    let offset = [[9, 11], [10, 12]].map(|places| places.map(text));
    Destination { map: text(3), board: text(4), goal, offset }
}

fn placing(fields: &Fields) -> Placing {
    let placement = fields.number(11).unwrap_or(0);
    Placing {
        marker: fields.text(3).to_owned(),
        gpid: fields.text(10).to_owned(),
        offset: [5, 6].map(|place| fields.text(place).into()),
        is_at_an_end: placement < 2,
        is_under: placement % 2 == 1,
        matches: fields.is(7),
        matches_by_name: fields.is(13),
        replaces: fields.text(0) == "replace",
        then: Key::read(fields.text(8)),
        parameters: parameters(fields.text(14)),
    }
}

fn range(fields: &Fields, [has_one, range, is_fixed, property]: [usize; 4]) -> Option<Text> {
    fields.is(has_one).then(|| match fields.text(is_fixed) {
        "false" => Text::of_property(fields.text(property)),
        _ => fields.text(range).into(),
    })
}

fn broadcast(fields: &Fields) -> Broadcast {
    Broadcast {
        selector: Selector {
            range: range(fields, [5, 6, 8, 9]),
            ..Selector::read(fields.text(4), fields.text(12), fields.or(11, "-1"))
        },
        key: Key::read(fields.text(3)),
        silences: fields.text(7) != "false",
        report: Text::default(),
        parameters: parameters(fields.text(14)),
    }
}
