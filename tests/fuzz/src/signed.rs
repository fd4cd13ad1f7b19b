//! Properly signed events with bent bodies, and starts with bent scenarios.

use std::sync::LazyLock;

use pbem_core::{Log, Replay, Scenario, Turn, Verdict};
use serde_json::{Value, json};

use crate::bend::Script;
use crate::games::{self, MOMENTS, SEATS};

static STARTS: LazyLock<Vec<Value>> = LazyLock::new(|| {
    let start = |scenario| serde_json::from_str(&games::invite(scenario).unwrap().text()).unwrap();
    Scenario::shipped_names()
        .filter_map(Scenario::shipped)
        .chain(Scenario::parse(games::DECKS))
        .chain(Scenario::parse(games::TABLE))
        .map(start)
        .collect()
});

pub fn every_event() -> Vec<Vec<u8>> {
    let moments = 0..MOMENTS.len() as u16;
    moments.map(|moment| [&moment.to_be_bytes()[..], &[(moment % 4) as u8]].concat()).collect()
}

pub fn event(input: &[u8]) {
    let mut script = Script(input);
    let (log, event) = script.pick(&MOMENTS);
    let (how, (_, donor)) = (script.below(4), script.pick(&MOMENTS));
    let after = match how {
        0 => bent_turn(log, &mut script),
        1 => bent_event(
            log,
            &json!({"kind": donor["kind"], "body": donor["body"]}),
            event,
            &mut script,
        ),
        _ => bent_event(log, event, donor, &mut script),
    };
    if let Some(log) = after {
        games::look_at(&log);
        // A resignation has every secret revealed.
        let ended = games::bots(log, 1).and_then(|log| games::take(&log, Turn::resign));
        _ = ended.and_then(|log| games::bots(log, 3));
    }
}

fn bent_event(log: &Log, event: &Value, donor: &Value, script: &mut Script) -> Option<Log> {
    let mut body = event["body"].clone();
    script.bend(&mut body, &donor["body"]);
    if let Some(by) = body["slip"]["by"].as_str() {
        body["slip"] = games::signed_slip(body["slip"].clone(), games::key(log, by));
    }
    let mut seat = |usual: Option<&'static str>| {
        SEATS.get(script.below(12).wrapping_sub(9)).copied().or(usual)
    };
    let known = |name: Option<&str>| SEATS.into_iter().find(|seat| Some(*seat) == name);
    let by = seat(known(log.game().next()))?;
    let next = seat(known(event.get("next").unwrap_or(&donor["next"]).as_str()));
    let event = json!({
        "seq": log.entries().len(), "by": by, "kind": event["kind"], "body": body, "next": next,
        "at": "2027-01-01T00:00:00Z", "prev": log.head(),
    });
    let file = log.text() + &games::signed(event, games::key(log, by));
    let has_card = log.game().seat(by)?.card.is_some();
    // A mail program cannot sign, so a signed event is never taken for damage.
    log.verify_copy(file.as_bytes())
        .inspect_err(|fault| assert!(fault.verdict != Verdict::Altered || !has_card, "{fault}"))
        .ok()
}

/// Through a draft, which is the way to get a bent value into a true box.
fn bent_turn(log: &Log, script: &mut Script) -> Option<Log> {
    let seat = log.game().next()?;
    let mut turn = games::begin(log, seat).ok()?;
    turn.play_at(pbem_core::Level::Easy).ok()?;
    let mut draft = json!(turn.draft());
    let steps = draft["steps"].as_array_mut().filter(|steps| !steps.is_empty())?;
    let (donor, last) = (script.pick(steps)["deeds"].clone(), script.below(steps.len()));
    steps.truncate(last + 1);
    script.bend(&mut steps[last]["deeds"], &donor);
    let mut turn = games::begin(log, seat).ok()?;
    turn.resume(serde_json::from_value(draft).ok()?).ok()?;
    turn.sign(log.clone(), games::key(log, seat), None, 0).ok()
}

pub fn every_start() -> Vec<Vec<u8>> {
    (0..STARTS.len() as u8).map(|start| vec![start]).collect()
}

pub fn start(input: &[u8]) {
    let mut script = Script(input);
    let mut start = script.pick(&STARTS).clone();
    let place = if script.below(8) == 7 { "/body" } else { "/body/scenario" };
    let donor = start.pointer(place).cloned().unwrap_or_default();
    start.pointer_mut(place).into_iter().for_each(|value| script.bend(value, &donor));
    let line = games::signed(start, games::creator());
    if let Ok(log) = Replay::default().telling_from(0).read(line.as_bytes()) {
        play_some(log, *script.pick(&[5, 8, 8, 14, 30]));
    }
}

/// Bots may be refused in an odd scenario, but nothing may panic.
pub fn play_some(log: Log, turns: usize) {
    _ = log.game().scenario().provenance();
    games::look_at(&log);
    games::bots(log, turns).iter().for_each(games::look_at);
}
