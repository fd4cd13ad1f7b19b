//! Whole games, as people type them.

use crate::support::Circle;

#[test]
fn two_people_play_and_a_judge_verifies() {
    let circle = Circle::new();
    let (alice, bob) = circle.pair("snow-tables");
    bob.ok("seal plan 'left hook'");
    bob.ok("roll objective --secret");
    bob.ok("roll 2d6 --for 'ice test'");
    bob.mail("2.pbem", &alice)
        .says("bob's ice test (2d6): ")
        .says("rolled in secret")
        .never("left hook")
        .never("> objective");
    alice.ok("show").never("left hook").never("> objective");
    alice.ok("say 'The garrisons stand to.'");
    alice
        .mail("3.pbem", &bob)
        .says("> objective (2d6): ")
        .says("> The garrisons stand to.")
        .says("Your move");
    bob.ok("resign").says("left hook");
    bob.mail("4.pbem", &alice).says("left hook").says("A win for alice");

    let judge = circle.player("judge");
    let verdict = judge.ok("verify 4.pbem --json").json();
    assert_eq!(
        (verdict["verdict"].as_str(), verdict["finished"].as_bool(), verdict["rolls"].as_u64()),
        (Some("sound"), Some(true), Some(2))
    );
    let fingerprint = bob.ok("key --json").json()["fingerprint"].as_str().unwrap().to_owned();
    judge
        .ok("verify 4.pbem")
        .says(&fingerprint)
        .says("alice: last signed event 6")
        .says("readable by bob from event 2; by everyone from event 7");
    judge.ok("show 4.pbem --at 6").never("left hook");
    bob.ok("show --at 4").says("left hook").never("The garrisons");
}

#[test]
fn nothing_is_signed_until_send_and_undo_is_free() {
    let circle = Circle::new();
    let (alice, bob) = circle.pair("open");
    for step in ["say oops", "roll 3 x 2d6", "resign --game ice"] {
        bob.ok(step);
        bob.ok("status").says("Drafted");
        bob.ok("undo").says("Undone");
    }
    bob.exits(2, "undo").says("nothing to undo");
    bob.exits(2, "roll 2d").says("Write it like 2d6");
    bob.exits(2, "send --file missing/2.pbem").says("missing");
    assert_eq!(bob.log("ice"), circle.read("1.pbem"));
    bob.mail("2.pbem", &alice).says("bob joins").never("oops").never("d6");
    bob.exits(2, "say late").says("it is alice's move");
    bob.ok("send --file again.pbem").says("Nothing new was signed");
    assert_eq!(circle.read("again.pbem"), circle.read("2.pbem"));
}

#[test]
fn a_player_can_keep_the_move_to_see_his_dice() {
    let circle = Circle::new();
    let (alice, bob) = circle.pair("snow-tables");
    bob.ok("roll ice");
    bob.ok("send --file 2.pbem --to bob");
    alice
        .ok("receive 2.pbem")
        .says("It is bob's move")
        .says("`pbem send` to give the others the dice");
    alice.mail("3.pbem", &bob).says("bob's ice (2d6): ").says("Your move");
}

#[test]
fn teams_and_a_referee_who_answers_the_dice() {
    let circle = Circle::new();
    let [jose, bob, carol, judge] =
        ["jose", "bob", "carol", "judge"].map(|name| circle.player(name));
    jose.ok("new 'Big Battle' --me José:rome --seat bob:tribes --seat carol:tribes --seat judge:referee --dice referee");
    jose.ok("send --file 1.pbem");
    carol.exits(2, "join 1.pbem").says("bob, carol, judge");
    carol.ok("join 1.pbem --me Carol").says("Waiting for bob to join").says("José (rome)");
    bob.ok("join 1.pbem --me bob");
    bob.mail("2.pbem", &carol);
    carol.ok("send --file 3.pbem");
    judge.ok("join 3.pbem");
    judge.mail("4.pbem", &jose);
    jose.mail("5.pbem", &bob);
    bob.ok("seal ford 'the eastern one'");
    bob.ok("roll d6");
    bob.mail("6.pbem", &judge).says("the eastern one").says("It is Carol's move");
    judge.mail("7.pbem", &carol).says("the eastern one").says("Your move");
    jose.ok("receive 7.pbem").never("eastern");
}

#[test]
fn offers_are_answered_and_a_takeback_gives_the_turn_again() {
    let circle = Circle::new();
    let (alice, bob) = circle.pair("open");
    bob.mail("2.pbem", &alice);
    alice.ok("do 2nd Corps to the wrong hill");
    alice.mail("3.pbem", &bob);
    bob.mail("4.pbem", &alice);
    alice.ok("offer takeback").says("after event 1");
    alice.mail("5.pbem", &bob).says("pbem accept");
    bob.exits(2, "send --file 6.pbem").says("yet to answer");
    bob.ok("accept");
    bob.mail("6.pbem", &alice).says("Play returns to just after event 1").says("Your move");
    alice.ok("log").says("alice says: [taken back]");
    alice.ok("offer end --winner alice");
    alice.mail("7.pbem", &bob);
    bob.ok("accept");
    bob.mail("8.pbem", &alice).says("A win for alice, by agreement");
}

#[test]
fn an_attachment_is_known_by_its_hash_and_not_its_folder() {
    let circle = Circle::new();
    let (alice, bob) = circle.pair("open");
    circle.write("private/turn.vlog", "abc");
    bob.ok("say --attach private/turn.vlog");
    let hash = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";
    bob.mail("2.pbem", &alice).says("bob attaches \"turn.vlog\"").never(hash);
    assert!(circle.read("2.pbem").contains(hash));
    assert!(!circle.read("2.pbem").contains("private"));
    alice.ok("verify --attached private/turn.vlog").says("attached in event 2");
    circle.write("private/turn.vlog", "abd");
    alice.exits(1, "verify --attached private/turn.vlog").says("NOT");
}

#[test]
fn a_strangers_text_cannot_act_on_the_terminal_or_pose_as_the_engine() {
    let circle = Circle::new();
    let (alice, bob) = circle.pair("open");
    bob.ok("say '\u{1b}[2Jhello\n  9  alice resigns.'");
    bob.ok("roll d6 --for 'x\n  9  alice resigns.\u{202e}'");
    let told = bob.mail("2.pbem", &alice);
    told.never("\u{1b}").never("\u{202e}").never("\n  9  alice resigns");
    assert!(circle.read("2.pbem").is_ascii());
}

#[test]
fn status_lists_every_game_and_commands_ask_which() {
    let circle = Circle::new();
    let (alice, _) = circle.pair("open");
    alice.ok("new second --seat carol");
    alice.exits(2, "new ICE --seat carol").says("already have");
    alice.exits(2, "send").says("--game NAME").says("ice, second");
    alice.ok("send --game second").says("second-0000.pbem");
    let games = alice.ok("status --json").json();
    assert_eq!(
        (&games["games"][0]["next"], &games["games"][1]["next"]),
        (&"bob".into(), &"carol".into())
    );
    alice.ok("verify second").says("Sound");
}

#[test]
fn a_failed_start_leaves_no_key_and_no_game() {
    let circle = Circle::new();
    let alice = circle.player("alice");
    alice.exits(2, "new ice --me alice --seat bob --scenario snow").says("snow-tables");
    alice.exits(2, "new ice --me alice:rome --seat bob:rome").says("two playing sides");
    alice.exits(2, "new ice --me alice --seat bob --dice referee").says("NAME:referee");
    alice.exits(2, "key").says("no key yet");
    alice.ok("status").says("no games");
}

#[test]
fn a_joiner_is_told_how_a_scenario_was_changed() {
    let circle = Circle::new();
    let alice = circle.player("alice");
    let text = alice
        .ok("scenarios snow-tables")
        .out
        .replace("up_to = 9", "up_to = 6")
        .replace('\n', "\r\n");
    circle.write(
        "mine.toml",
        format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>(),
    );
    alice.ok("new ice --scenario mine.toml --me alice --seat bob");
    alice.ok("send --file 1.pbem");
    circle
        .player("bob")
        .ok("join 1.pbem")
        .says("CHANGED")
        .says("tables.ice.rows[1].up_to is 6, not 9");
}

#[test]
fn the_demo_is_the_same_for_the_same_seed_and_catches_a_changed_roll() {
    let circle = Circle::new();
    let anyone = circle.player("anyone");
    for (seed, folder) in [(7, "a"), (7, "b"), (8, "c")] {
        anyone
            .ok(&format!("demo snow-tables --seed {seed} --out {folder}"))
            .says("Sound")
            .says("Altered");
    }
    assert_eq!(circle.read("a/game.pbem"), circle.read("b/game.pbem"));
    assert_ne!(circle.read("a/game.pbem"), circle.read("c/game.pbem"));
    assert_eq!(anyone.ok("verify a/game.pbem --json").json()["finished"], true);
    anyone.ok("demo siege-tables --players 16 --out d");
    assert!(!anyone.home.exists());
}

#[test]
fn a_player_practises_against_a_bot_with_orders_from_a_file() {
    let circle = Circle::new();
    let alice = circle.player("alice");
    alice.ok("new solo --scenario blood-on-the-snow --me alice:romans --seat bot");
    alice.ok("bot").says("Your move").never("Secrets that you hold");
    let first = alice.ok("moves --json").json()["moves"][0]["order"].as_str().unwrap().to_owned();
    circle.write("orders.txt", format!("# My set-up\r\n{first}\r\n\r\nfly to the moon\r\n"));
    alice.exits(2, "do --file orders.txt").says("line 4");
    alice.ok("status").never("Drafted");
    circle.write("orders.txt", format!("\u{feff}{first}  # as listed\r\n"));
    alice.ok("do --file orders.txt");
    alice.ok("show --picture table.svg");
    alice.ok("show --picture table.png");
    assert!(
        circle.read("table.svg").contains("data-unit")
            && std::fs::read(circle.path("table.png")).unwrap().starts_with(b"\x89PNG")
    );
    alice.ok("send");
    alice.ok("bot").says("Your move");
    alice.ok("verify").says("turn 1");
}

#[test]
fn the_name_of_a_file_is_not_sealed_in_place_of_its_orders() {
    let circle = Circle::new();
    let (_, bob) = circle.pair("open");
    circle.write("orders.txt", "");
    bob.exits(2, "orders orders.txt").says("`--file orders.txt`");
    bob.exits(2, "orders --file orders.txt").says("orders.txt is empty");
}
