//! Files that a release wrote, which every later one must open whole.

use std::collections::BTreeSet;

use crate::support::{Club, copy_folder, project};

#[test]
fn every_log_replays_to_its_recorded_story_and_result() {
    let club = Club::new();
    copy_folder(&project().join("logs"), &club.path("logs"));
    copy_folder(&project().join("keys"), &club.path("keys"));
    let (judge, mut kinds) = (club.player("judge"), BTreeSet::new());
    let files = club
        .path("logs")
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().file_name().into_string().unwrap());
    for name in files.filter_map(|file| Some(file.strip_suffix(".pbem")?.to_owned())) {
        let (story, recorded) = (
            judge.ok(&format!("log logs/{name}.pbem")).out,
            club.read(&format!("logs/{name}.txt")),
        );
        assert_eq!(
            story.lines().zip(recorded.lines()).find(|(told, recorded)| told != recorded),
            None,
            "{name}"
        );
        assert_eq!(story.len(), recorded.len(), "{name}");
        let events: Vec<serde_json::Value> = club
            .read(&format!("logs/{name}.pbem"))
            .lines()
            .map(|line| serde_json::from_str(line).unwrap())
            .collect();
        kinds.extend(
            events.iter().map(|event| format!("{} {}", events[0]["body"]["rules"], event["kind"])),
        );
    }
    // Fourteen kinds under each of three rulesets, less the open table's `act`.
    assert_eq!(kinds.len() + 1, 3 * 14, "{kinds:?}");
    judge.ok("verify logs --keys keys");
}

#[test]
fn a_saved_home_opens_with_its_key_its_secrets_and_its_draft() {
    let club = Club::new();
    let bob = club.player("bob").with_env("PBEM_PASSPHRASE", "tin soldier");
    copy_folder(&project().join("tests/home"), &bob.home);
    bob.ok("key").says("Card of alice");
    bob.ok("status").says("Drafted: roll ice").says("Drafted: do ");
    bob.ok("show --game ice").says("left hook");
    bob.ok("send --game ice").says("asks for dice: ice (2d6)");
    bob.ok("send --game snow");
    bob.ok("verify snow").says("Sound");
}
