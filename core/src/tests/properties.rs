//! What must hold for every change to a log, and for any input at all.

use std::sync::LazyLock;

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use super::circle::*;
use super::rulings::{rule, substitute};
use crate::format::event::Members;
use crate::*;

/// A finished game with every kind of event that the open table has.
static LINES: LazyLock<Vec<String>> = LazyLock::new(|| {
    let scenario =
        Scenario::parse("extends = 'snow-tables'\n[cups.bag]\nchits = ['a', 'b']").unwrap();
    let mut circle = Circle::seated(scenario, "alice bob judge:referee", DiceFrom::Opponent);
    let photo = Attachment { name: "table.jpg".to_owned(), sha256: Hex([3; 32]) };
    circle.turn("alice", |turn| {
        turn.say("Advance.", vec![photo]).and_then(|()| turn.roll("objective", None, true, false))
    });
    circle.turn("bob", roll("ice+1, bag")).turn("alice", |turn| turn.offer(Terms::Draw));
    circle
        .turn("bob", |turn| turn.reply(false).and_then(|()| turn.offer(Terms::Takeback { to: 2 })))
        .turn("alice", accept);
    circle.send("judge", None, rule(Decision::Substitute(substitute("alice", "dave"))));
    circle.sitters.insert("alice".to_owned(), "dave".to_owned());
    assert_eq!(circle.turn("alice", Turn::resign).next(), "nobody");
    circle.log.text().lines().map(str::to_owned).collect()
});

fn is_sound(lines: &[String]) -> bool {
    Log::verify(lines.join("\n").as_bytes()).is_ok()
}

/// A JSON pointer to every value inside `value`.
pub fn pointers(value: &Value) -> Vec<String> {
    let children: Vec<(String, &Value)> = match value {
        Value::Object(members) => members
            .iter()
            .map(|(name, child)| (name.replace('~', "~0").replace('/', "~1"), child))
            .collect(),
        Value::Array(items) => {
            items.iter().enumerate().map(|(place, child)| (place.to_string(), child)).collect()
        }
        _ => vec![],
    };
    let below = |(name, child): (String, &Value)| {
        [String::new()].into_iter().chain(pointers(child)).map(move |rest| format!("/{name}{rest}"))
    };
    children.into_iter().flat_map(below).collect()
}

pub fn any_json() -> impl Strategy<Value = Value> {
    let words = prop::sample::select(vec![
        "alice", "bob", "judge", "referee", "draw", "takeback", "ice", "bag", "",
    ]);
    let edges = prop::sample::select(vec![
        -(1i64 << 53) + 1,
        -(1 << 31),
        65_535,
        (1 << 31) - 1,
        1 << 32,
        (1 << 53) - 1,
    ]);
    let leaf = prop_oneof![
        Just(Value::Null),
        any::<bool>().prop_map(Value::from),
        (-2i64..20).prop_map(Value::from),
        edges.prop_map(Value::from),
        words.prop_map(Value::from),
        ".{0,8}".prop_map(Value::from),
    ];
    leaf.prop_recursive(2, 6, 3, |inner| {
        let members = prop::collection::btree_map("[a-z]{1,4}", inner.clone(), 0..3);
        prop_oneof![
            prop::collection::vec(inner, 0..3).prop_map(Value::from),
            members.prop_map(|members| json!(members))
        ]
    })
}

pub fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

#[test]
fn no_changed_value_is_sound() {
    assert!(is_sound(&LINES));
    for (seq, line) in LINES.iter().enumerate() {
        let event: Value = serde_json::from_str(line).unwrap();
        for pointer in pointers(&event) {
            let mut changed = event.clone();
            let value = changed.pointer_mut(&pointer).unwrap();
            *value = match &*value {
                Value::Number(number) => json!(number.as_i64().unwrap() + 1),
                Value::String(text) if text.ends_with('0') => {
                    json!(format!("{}1", &text[..text.len() - 1]))
                }
                Value::String(text) => json!(format!(
                    "{}0",
                    text.chars().take(text.chars().count().max(1) - 1).collect::<String>()
                )),
                Value::Null => json!("alice"),
                _ => Value::Null,
            };
            let lines = [&LINES[..seq], &[changed.to_string()]].concat();
            let fault = Log::verify(lines.join("\n").as_bytes())
                .err()
                .unwrap_or_else(|| panic!("{pointer} of {seq}"));
            assert_eq!(
                (fault.at, fault.seat()),
                (Some(seq), None),
                "tampering names nobody: {pointer}"
            );
        }
    }
}

#[test]
fn only_the_end_can_be_dropped() {
    for seq in 0..LINES.len() {
        assert!(is_sound(&LINES[..=seq]));
        assert_eq!(is_sound(&[&LINES[..seq], &LINES[seq + 1..]].concat()), seq == LINES.len() - 1);
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn no_repeated_or_swapped_event_is_sound(from: Index, to: Index) {
        let (from, to) = (from.index(LINES.len()), to.index(LINES.len() + 1));
        let (mut repeated, mut swapped) = (LINES.clone(), LINES.clone());
        repeated.insert(to, LINES[from].clone());
        swapped.swap(from, to % LINES.len());
        prop_assert!(!is_sound(&repeated));
        prop_assert_eq!(is_sound(&swapped), from == to % LINES.len());
    }

    #[test]
    fn damaged_bytes_never_panic_or_name_a_player(edits in prop::collection::vec(any::<(Index, u8, u8)>(), 1..4)) {
        let text = LINES.join("\n") + "\n";
        let mut bytes = text.clone().into_bytes();
        for (place, cut, byte) in edits {
            let place = place.index(bytes.len());
            bytes.splice(place..bytes.len().min(place + usize::from(cut % 3)), [byte]);
        }
        match judge(&bytes, Replay::default()) {
            Ok(log) => prop_assert_eq!(log.text(), text),
            Err(fault) => prop_assert_eq!(fault.seat(), None),
        }
    }

    #[test]
    fn noise_is_unreadable(bytes: Vec<u8>, mark in prop::sample::select(vec![&b""[..], b"\xff\xfe", b"{"])) {
        let file = [mark, &bytes].concat();
        prop_assert_eq!(Log::verify(&file).err().map(|fault| fault.verdict), Some(Verdict::Unreadable));
        prop_assert_eq!(Skim::of(&file), None);
    }

    #[test]
    fn any_typed_roll_is_refused_or_can_be_answered(typed in "([0-9]{0,5}[dDx%+ ,:-]|ice|melee|missile|wall|.){0,6}") {
        let mut circle = Circle::seated(Scenario::shipped("siege-tables").unwrap(), "alice bob", DiceFrom::Opponent);
        if roll(&typed)(&mut circle.begin("alice")).is_ok() {
            prop_assert!(circle.turn("alice", roll(&typed)).game().rolls() > 0);
        }
    }
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn a_signed_event_with_any_body_is_judged_at_that_event(seq: Index, place: Index, value in any_json()) {
        let seq = seq.index(LINES.len());
        let mut members: Members = serde_json::from_str(&LINES[seq]).unwrap();
        let places = pointers(&members.body);
        match places.is_empty() {
            true => members.body["extra"] = value,
            false => *members.body.pointer_mut(place.get::<String>(&places)).unwrap() = value,
        }
        let replaced = LINES[..seq].iter().any(|line| line.contains(r#""kind":"ruling""#));
        let signer = key(if replaced && members.by == "alice" { "dave" } else { &members.by });
        let text = [&LINES[..seq], &[members.sign(&signer).0]].concat().join("\n");
        match Replay::default().telling_from(0).read(text.as_bytes()) {
            Ok(log) => prop_assert_eq!(log.entries().len(), seq + 1),
            Err(fault) => prop_assert_eq!(fault.at, Some(seq)),
        }
    }
}

#[test]
fn a_snapshot_at_any_event_plays_on_to_the_same_end() {
    let whole = LINES.join("\n") + "\n";
    let end = Log::verify(whole.as_bytes()).unwrap().snapshot("test", usize::MAX);
    for seq in 0..LINES.len() {
        let log = Replay::default().until(seq).read(whole.as_bytes()).unwrap();
        let (file, snapshot) = (log.text(), log.snapshot("test", 0));
        let resumed = Log::from_snapshot(file.as_bytes(), "test", &snapshot).unwrap();
        assert_eq!(
            resumed.verify_copy(whole.as_bytes()).unwrap().snapshot("test", usize::MAX),
            end
        );
        assert!(Log::from_snapshot(file.as_bytes(), "another build", &snapshot).is_none());
        assert!(
            Log::from_snapshot(file.replace("Test", "Text").as_bytes(), "test", &snapshot)
                .is_none()
        );
    }
}
