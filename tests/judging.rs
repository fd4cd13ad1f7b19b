//! What a judge does.

use serde_json::json;
use sha2::{Digest, Sha256};

use crate::support::{Circle, Player, copy_folder, project};

fn with_vectors() -> (Circle, Player) {
    let circle = Circle::new();
    copy_folder(&project().join("tests/fixtures/vectors"), &circle.path(""));
    let judge = circle.player("judge");
    (circle, judge)
}

#[test]
fn explain_gives_the_worked_example_and_a_line_that_recomputes_a_die() {
    let (circle, judge) = with_vectors();
    let worked = &serde_json::from_str::<serde_json::Value>(&circle.read("expected.json")).unwrap()
        ["worked"];
    let explained = judge.ok("explain sound-two-players.pbem 5 --json").json();
    for member in ["seed", "beta", "ask", "ask_id"] {
        assert_eq!(explained[member], worked[member]);
    }
    let secret = &explained["rolls"][0];
    assert_eq!(
        (&secret["for"], &secret["faces"], &secret["secret"]["seed"]),
        (&json!("objective"), &worked["secret_faces"], &worked["secret_seed"])
    );

    let told = judge.ok("explain sound-two-players.pbem 5.1");
    told.says("Faces: 4, 1")
        .says("4 in 36")
        .says("alice answered in event 5")
        .never("PIP dice (3d6)\n");
    let hashed = told.out.split('\'').find(|part| part.starts_with("pbem/1/die:")).unwrap();
    assert_eq!(1 + u128::from_be_bytes(Sha256::digest(hashed)[..16].try_into().unwrap()) % 6, 4);

    circle.write(
        "early.pbem",
        circle.read("sound-two-players.pbem").lines().take(6).collect::<Vec<_>>().join("\n"),
    );
    assert_eq!(judge.ok("explain early.pbem 4 --json").json()["rolls"][0]["faces"], json!(null));
    judge.exits(2, "explain early.pbem 2").says("no dice");
    judge.exits(2, "explain early.pbem 5.3").says("0 to 2");
}

#[test]
fn the_story_is_filtered_and_luck_counts_each_sides_faces() {
    let (_, judge) = with_vectors();
    judge
        .ok("log sound-two-players.pbem --rolls --player alice")
        .says("6+3 = 9 [roll 8.0]")
        .never("ice test");
    judge
        .ok("log sound-two-players.pbem --unit chicanerii")
        .says("The Chicanerii cross.")
        .never("Garrisons");
    judge.ok("log sound-two-players.pbem --turn 1").says("Garrisons").never("seals");
    let sides = &judge.ok("luck sound-two-players.pbem --json").json()["sides"];
    assert_eq!(sides[0]["dice"][0]["faces"], json!({"3": 1, "6": 1}));
    assert_eq!(sides[1]["dice"][0]["faces"], json!({"1": 2, "3": 2, "4": 1, "5": 1, "6": 1}));
    // Two dice make 9 or more, or 5 or less, in 20 throws of 36.
    judge.ok("luck sound-two-players.pbem").says("in 56 games of 100");
}

#[test]
fn the_report_is_a_page_in_which_markup_is_inert() {
    let circle = Circle::new();
    let (alice, bob) = circle.pair("open");
    bob.ok("seal '<b>plan' '<script>alert(1)</script>'");
    bob.ok("resign");
    bob.mail("2.pbem", &alice);
    alice.ok("verify 2.pbem --report finding.html");
    let page = circle.read("finding.html");
    assert!(
        page.contains("&lt;script&gt;") && !page.contains("<script") && !page.contains("<b>plan")
    );
    assert!(
        page.contains("readable by bob from event 2; by everyone from event 3")
            && page.contains("held its true value")
    );
}

#[test]
fn status_shows_who_is_late_by_the_signers_own_claims() {
    let circle = Circle::new();
    let (alice, key) = (circle.player("alice"), pbem_core::Key::from_seed(pbem_core::Hex([1; 32])));
    let mut seats = ["alice", "bob"].map(pbem_core::Invited::new);
    seats[0].card = Some(key.card());
    let mut invitation =
        pbem_core::Invitation::new("slow", pbem_core::Scenario::bare(), seats.into());
    invitation.days_per_move = Some(7);
    let ten_days_ago = std::time::UNIX_EPOCH.elapsed().unwrap().as_secs() as i64 - 10 * 86_400;
    circle.write(
        "1.pbem",
        invitation.sign(&key, ten_days_ago, &mut pbem_core::Chance::new([0; 32])).unwrap().text(),
    );
    alice.ok(&format!("key restore {}", key.words().join(" ")));
    alice.ok("receive 1.pbem");
    alice.ok("status").says("bob is LATE").says("own clocks");
    let bob = circle.player("bob");
    bob.ok("join 1.pbem");
    bob.mail("2.pbem", &alice);
    alice.ok("status").never("LATE").says("alice under an hour, bob 10 days");
}

#[test]
fn a_folder_is_verified_past_its_bad_files_and_its_forks_are_found() {
    let (_, judge) = with_vectors();
    let found = judge.exits(1, "verify . --json").json();
    // All but one vector share a start. Of the twelve with verdicts, three are sound.
    assert_eq!(
        (found["games"].as_array().unwrap().len(), found["faults"].as_array().unwrap().len()),
        (2, 9)
    );
    let game = &found["games"][0];
    assert_eq!((game["events"].as_u64(), game["copies"].as_array().unwrap().len()), (Some(12), 2));
    assert_eq!(
        (&game["partings"][0]["by"], &game["partings"][0]["at"]),
        (&json!("alice"), &json!(10))
    );
}
