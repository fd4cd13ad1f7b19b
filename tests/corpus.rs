//! Files that a release wrote, which every later one must open whole.

use std::collections::BTreeSet;

use serde_json::Value;
use sha2::{Digest, Sha256};

use crate::support::{Circle, copy_folder, project};

#[test]
fn every_log_replays_to_its_recorded_story_and_result() {
    let circle = Circle::new();
    copy_folder(&project().join("logs"), &circle.path("logs"));
    copy_folder(&project().join("keys"), &circle.path("keys"));
    let (judge, mut kinds, mut editions) =
        (circle.player("judge"), BTreeSet::new(), BTreeSet::new());
    let files = circle
        .path("logs")
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().file_name().into_string().unwrap());
    for name in files.filter_map(|file| Some(file.strip_suffix(".pbem")?.to_owned())) {
        let (story, recorded) = (
            judge.ok(&format!("log logs/{name}.pbem")).out,
            circle.read(&format!("logs/{name}.txt")),
        );
        assert_eq!(
            story.lines().zip(recorded.lines()).find(|(told, recorded)| told != recorded),
            None,
            "{name}"
        );
        assert_eq!(story.len(), recorded.len(), "{name}");
        let events: Vec<Value> = circle
            .read(&format!("logs/{name}.pbem"))
            .lines()
            .map(|line| serde_json::from_str(line).unwrap())
            .collect();
        let game = &events[0];
        editions.insert(
            format!(
                "{} {} {}",
                game["body"]["format"], game["body"]["rules"], game["body"]["revision"]
            )
            .replace('"', ""),
        );
        let events = events.iter().filter(|_| game["body"]["format"] == 1);
        kinds.extend(events.map(|event| format!("{} {}", game["body"]["rules"], event["kind"])));
    }
    // In format 1, fourteen kinds under each of three rulesets, less the open table's `act`.
    assert_eq!(kinds.len() + 1, 3 * 14, "{kinds:?}");
    assert_eq!(
        Vec::from_iter(editions).join(", "),
        "1 dbm 1, 1 open 1, 1 siege 1, 2 dbm 2, 2 dbm 3, 2 open 1, 2 siege 2, 2 siege 3, 2 table 1, 2 table 2"
    );
    judge.ok("verify logs --keys keys");
}

#[test]
fn an_archived_page_verifies_as_the_log_that_it_was_made_from() {
    let judge = Circle::new().player("judge");
    let verdict =
        |file| judge.ok(&format!("verify '{}' --json", project().join(file).display())).json();
    assert_eq!(verdict("tests/fixtures/archived-page.html"), verdict("logs/open-table.pbem"));
}

#[test]
fn a_saved_home_opens_with_its_key_its_secrets_and_its_draft() {
    let circle = Circle::new();
    let bob = circle.player("bob").with_env("PBEM_PASSPHRASE", "tin soldier");
    copy_folder(&project().join("tests/fixtures/home"), &bob.home);
    bob.ok("key").says("Card of alice");
    bob.ok("status").says("Drafted: roll ice").says("Drafted: do ");
    bob.ok("show --game ice").says("left hook");
    bob.ok("send --game ice").says("asks for dice: ice (2d6)");
    bob.ok("send --game snow");
    bob.ok("verify snow").says("Sound");
}

#[test]
fn a_saved_home_sends_its_siege_draft_as_the_release_would_have() {
    let circle = Circle::new();
    let alice = circle.player("alice");
    copy_folder(&project().join("tests/fixtures/home-siege"), &alice.home);
    alice.ok("key").says("Card of bob");
    alice.ok("send --game walls --eml turn.eml");
    let mail = circle.read("turn.eml");
    assert!(
        ["alice@example.org", "bob@example.org", "turn.vlog"].iter().all(|it| mail.contains(it))
    );
    let events = alice.log("walls");
    let events = events.lines().skip(14).map(|line| serde_json::from_str::<Value>(line).unwrap());
    let orders: Value =
        events.filter(|it| it["kind"] != "ask").map(|it| it["body"].clone()).collect();
    // Of what the release signed from the same draft.
    assert_eq!(
        hex::encode(Sha256::digest(orders.to_string())),
        "8a47a3944bd6c508c731bd73674c316884770f5993f777092e87367e40ecae3a"
    );

    alice.ok("send --game practice --file practice.pbem");
    alice.ok("bot --game practice").says("Your move");
}
