//! The position after every event of every log in `logs/`, pinned so that no released rule can
//! change unseen. `tests/fixtures/positions/` has a digest a line.

use std::path::Path;

use pbem_ruleset::{Story, Waiting};
use pbem_testing::setup;
use serde_json::{Value, json};

use crate::crypto::hash;
use crate::json::canonical;
use crate::scenarios::rulebook;
use crate::{Game, Replay, Scenario};

/// All that the rules keep, and no sentence. A member at its default is left out, so that a later
/// revision can add one; to rename one, keep its old name for serde.
fn digest(game: &Game) -> String {
    let waiting = match game.position.waiting() {
        Waiting::Orders { seat } => json!(["orders", seat]),
        Waiting::Dice { seat, answerer } => json!(["dice", seat, answerer]),
        Waiting::Seal { seat, label, blocks } => json!(["seal", seat, label, blocks]),
        Waiting::Reveal { seat, label } => json!(["reveal", seat, label]),
        Waiting::Anything => Value::Null,
        Waiting::Nothing => json!(["nothing"]),
    };
    let mut table = json!(game.save())["position"].take();
    // The siege keeps its result as a sentence, and in tests a tally for the playouts.
    table
        .as_object_mut()
        .into_iter()
        .for_each(|it| it.retain(|name, _| name != "result" && name != "tally"));
    let position = json!({
        "table": table,
        "waiting": waiting,
        "rolls": game.rolls(),
        "result": game.outcome().map(|outcome| [outcome.winner]),
    });
    format!("{:.16}", hash(&canonical(&without_defaults(position))))
}

fn without_defaults(value: Value) -> Value {
    let defaults = [json!(null), json!(false), json!(0), json!([]), json!({})];
    match value {
        Value::Array(items) => items.into_iter().map(without_defaults).collect(),
        Value::Object(members) => {
            let members = members.into_iter().map(|(name, it)| (name, without_defaults(it)));
            Value::Object(members.filter(|(_, it)| !defaults.contains(it)).collect())
        }
        value => value,
    }
}

#[test]
fn every_released_log_passes_through_its_recorded_positions() {
    let project = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
    let files = project.join("logs").read_dir().unwrap().map(|entry| entry.unwrap().path());
    for path in files.filter(|path| path.extension().is_some_and(|it| it == "pbem")) {
        let text = std::fs::read_to_string(&path).unwrap();
        let mut log = Replay::default().until(0).read(text.as_bytes()).unwrap();
        let mut found = vec![digest(log.game())];
        for line in text.lines().skip(1) {
            log = Replay::default().extend(log, &mut [line.as_bytes()].into_iter()).unwrap();
            found.push(digest(log.game()));
        }
        let pins = project.join("tests/fixtures/positions").join(path.file_name().unwrap());
        let pins = pins.with_extension("txt");
        let Ok(pinned) = std::fs::read_to_string(&pins) else {
            panic!("a new log needs {}, with these lines:\n{}", pins.display(), found.join("\n"));
        };
        let changed = found.iter().zip(pinned.lines()).position(|(found, pinned)| found != pinned);
        assert_eq!((changed, found.len()), (None, pinned.lines().count()), "{}", path.display());
    }
}

/// The logs do not have every act, and renaming one in the code would rename it in the format.
#[test]
fn every_released_act_keeps_its_name() {
    let released = [
        (
            "blood-on-the-snow",
            "cross station hide counter deploy allot give wake move halt dismount standing done",
        ),
        (
            "rebellion",
            "standing place lift assign hold mine fire arrive move melee suffer advance press halt done",
        ),
    ];
    for (scenario, acts) in released {
        let scenario = Scenario::shipped(scenario).unwrap();
        let rulebook = rulebook(scenario.rules()).unwrap();
        let mut rules = (rulebook.start)(&setup(rulebook, &scenario.0, 2)).unwrap();
        let known = rules.act(0, &json!({"do": "?"}), &mut Story::untold()).unwrap_err().reason;
        acts.split(' ')
            .for_each(|act| assert!(known.contains(&format!("`{act}`")), "{act}: {known}"));
    }
}
