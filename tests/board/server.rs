//! What the server guards, and what it will not sign.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use super::client::{Board, send};
use crate::mail::office::{Office, PASSWORD};
use crate::support::Circle;

#[track_caller]
fn assert_refused(answer: &Value, words: &str) {
    let reason = answer["refused"]["reason"].as_str().unwrap_or_default();
    assert!(reason.contains(words), "`{words}` is not the refusal in {answer}");
}

fn say(on: &Value, text: &str) -> Value {
    json!({"ask": "step", "on": on, "step": {"do": "say", "text": text, "files": []}})
}

/// The parts of a position, from its edits to those before it.
fn edited(before: &[Value], frame: &Value) -> Vec<Value> {
    let parts = |edit: &Value| match serde_json::from_value::<(usize, usize)>(edit.clone()) {
        Ok((from, length)) => before[from..from + length].to_vec(),
        Err(_) => vec![edit.clone()],
    };
    frame["edits"].as_array().unwrap().iter().flat_map(parts).collect()
}

fn each<'a>(kind: &str, parts: &'a [Value]) -> Vec<&'a Value> {
    parts.iter().filter_map(|part| part.get(kind)).collect()
}

fn dropped(name: &str, text: &str) -> Value {
    json!({"ask": "receive", "files": [{"name": name, "base64": BASE64_STANDARD.encode(text)}], "settle": false})
}

#[test]
fn only_its_own_page_is_answered() {
    let alice = Circle::new().player("alice");
    let (board, other) = (alice.board(), alice.board());
    let (host, token) = (&board.host, &board.token);
    assert!(host.starts_with("127.0.0.1:") && token.len() == 32 && *token != other.token);
    let (ours, origin) = (format!("Host: {host}"), format!("Origin: http://{host}"));
    let renamed = host.replace("127.0.0.1", "example.org");
    let (page, api) = (format!("GET /{token}/"), format!("POST /{token}/api"));
    let cases = [
        (200, page.clone(), vec![ours.clone()]),
        (200, api.clone(), vec![ours.clone(), origin.clone()]),
        (403, "GET /".to_owned(), vec![ours.clone()]),
        (403, "GET /main.js".to_owned(), vec![ours.clone()]),
        (403, format!("POST /{}/api", other.token), vec![ours.clone(), origin.clone()]),
        (403, page.clone(), vec![format!("Host: {renamed}")]),
        (403, api.clone(), vec![format!("Host: {renamed}"), format!("Origin: http://{renamed}")]),
        (403, api.clone(), vec![ours.clone()]),
        (403, api.clone(), vec![ours.clone(), "Origin: null".to_owned()]),
        (403, api.clone(), vec![ours.clone(), format!("Origin: http://{}", other.host)]),
        (404, format!("GET /{token}/api"), vec![ours.clone()]),
        (404, format!("GET /{token}/../keys/my.key"), vec![ours.clone()]),
    ];
    for (status, line, headers) in cases {
        let body = if status == 200 && line == api { r#"{"ask":"home"}"# } else { "" };
        let reply = board.request(&line, &headers, body);
        assert_eq!(reply.status, status, "{line} {headers:?}");
        assert!(reply.head.contains("default-src 'none'; script-src 'self'"), "{}", reply.head);
    }
}

#[test]
fn a_page_on_an_old_position_changes_nothing() {
    let (alice, bob) = Circle::new().pair("open");
    let board = bob.board();
    let before_the_draft = board.seen("ice");
    // The command gets the lock while the board runs.
    bob.ok("say first");
    assert_refused(&board.try_ask(&say(&before_the_draft, "late")), "has moved on");
    assert_refused(&board.try_ask(&send(&before_the_draft)), "has moved on");

    let last_turn = board.seen("ice");
    bob.mail("2.pbem", &alice);
    alice.mail("3.pbem", &bob);
    bob.ok("say first");
    let log = bob.log("ice");
    assert_refused(&board.try_ask(&send(&last_turn)), "has moved on");
    assert_refused(
        &board.try_ask(&json!({"ask": "undo", "on": last_turn, "steps": 1})),
        "has moved on",
    );
    assert_eq!(bob.log("ice"), log);

    let present = board.seen("ice");
    let sent = board.ask(&send(&present));
    assert_eq!(sent["parcel"]["text"], bob.log("ice"));
    assert_refused(&board.try_ask(&send(&present)), "has moved on");
}

#[test]
fn a_locked_key_is_opened_on_the_page_and_never_sent_there() {
    let club = Circle::new();
    let (_, bob) = club.pair("open");
    let key: Value = serde_json::from_str(&club.read("homes/bob/keys/my.key")).unwrap();
    bob.with_env("PBEM_NEW_PASSPHRASE", "ice floe").ok("key passphrase");
    let board = bob.board();
    assert_eq!(board.ask(&json!({"ask": "home"})), Value::Null);
    assert_refused(&board.try_ask(&json!({"ask": "game", "game": "ice"})), "locked");
    assert_refused(&board.try_ask(&json!({"ask": "unlock", "passphrase": "ice"})), "not the right");

    let mut answers = vec![board.ask(&json!({"ask": "unlock", "passphrase": "ice floe"}))];
    answers.push(board.send("ice"));
    answers.push(board.ask(&json!({"ask": "home"})));
    let backup = board.ask(&json!({"ask": "back-up", "folder": club.path("")}));
    let words = std::fs::read_to_string(backup.as_str().unwrap()).unwrap();
    let all = json!([answers, backup]).to_string();
    assert!(!all.contains(key["seed"].as_str().unwrap()));
    assert!(
        words.split_whitespace().skip(1).step_by(2).filter(|word| !all.contains(word)).count() > 12
    );

    // The backup brings the seat to another computer.
    let elsewhere = club.player("laptop").board();
    elsewhere.ask(&json!({"ask": "key", "what": "restore", "backup": backup, "name": "Bob"}));
    let post = elsewhere.ask(&dropped("ice.pbem", &bob.log("ice")));
    assert_eq!(post["arrivals"][0]["game"], "ice");
    assert_eq!(elsewhere.ask(&json!({"ask": "game", "game": "ice"}))["seat"], "bob");
}

#[test]
fn a_fork_is_refused_until_the_player_chooses_it() {
    let (alice, bob) = Circle::new().pair("open");
    bob.mail("2.pbem", &alice);
    alice.mail("3.pbem", &bob);
    let twin = bob.twin("twin");
    bob.ok("say left");
    bob.mail("4.pbem", &alice);
    twin.ok("say right");
    twin.ok("send --file fork.pbem");
    let (board, mut request) = (alice.board(), dropped("fork.pbem", &twin.log("ice")));
    let failure = &board.ask(&request)["failures"][0];
    assert_eq!(failure["canSettle"], true);
    assert_eq!(alice.log("ice"), bob.log("ice"));
    request["settle"] = json!(true);
    board.ask(&request);
    assert_eq!(alice.log("ice"), twin.log("ice"));
}

#[test]
fn what_is_no_turn_gets_a_reason() {
    let (_, bob) = Circle::new().pair("open");
    let board = bob.board();
    let post = board.ask(&dropped("shopping.txt", "eggs"));
    assert!(post["failures"][0]["reason"].as_str().unwrap().starts_with("shopping.txt: "));
    assert_refused(&board.try_ask(&json!({"ask": "dance"})), "something unknown");
    assert_refused(&board.try_ask(&json!({"ask": "game", "game": "../ice/x"})), "no game called");
    assert_refused(
        &board.try_ask(&json!({"ask": "position", "game": "ice", "at": 9})),
        "no event 9",
    );
}

#[test]
fn the_timeline_gives_what_a_replay_from_the_start_gives() {
    let alice = Circle::new().player("alice");
    alice.ok("new solo --scenario rebellion --me alice:romans --seat bot");
    let board = alice.board();
    let (mut has, mut parts) = (Value::Null, Vec::new());
    for round in 0..3 {
        alice.ok("bot --seat bot");
        alice.ok("bot");
        alice.ok("send --file turn.pbem");
        // Each round extends the timeline that the last one left.
        let story = board.ask(&json!({"ask": "story", "game": "solo"}));
        let events = story.as_array().unwrap().len();
        assert_eq!(events, alice.log("solo").lines().count());
        for at in [round, events / 2, events - 1] {
            let request = json!({"ask": "position", "game": "solo", "at": at, "has": has});
            let frame = board.ask(&request)["position"].take();
            // A page is quick only if it never has to draw the ground again.
            let has_ground = !each("ground", frame["edits"].as_array().unwrap()).is_empty();
            assert_eq!(has_ground, has.is_null(), "event {at}");
            (has, parts) = (frame["id"].clone(), edited(&parts, &frame));
            let shown = alice.ok(&format!("show --at {at} --json")).json();
            let sections = shown["position"].as_array().unwrap().iter();
            let lines = sections.clone().flat_map(|it| it["lines"].as_array().unwrap());
            assert_eq!(each("section", &parts), Vec::from_iter(sections.map(|it| &it["title"])));
            assert_eq!(each("line", &parts), Vec::from_iter(lines));
            assert_eq!(each("clock", &parts), [&shown["clock"]]);
        }
    }
}

#[test]
fn a_move_sends_one_piece_to_the_page_that_has_the_last_position_and_all_to_another() {
    let club = Circle::new();
    let pieces = (0..10).map(|n| format!("{{counter=1,at=[{},35]}},", 35 + 350 * n));
    let table =
        "rules='table'\ncounters=[{name='Foot',faces=['4']}]\nmaps=[{name='m',size=[3600,900]}]";
    club.write("row.toml", format!("{table}\npieces=[{}]", String::from_iter(pieces)));
    let (alice, bob) = (club.player("alice"), club.player("bob"));
    alice.ok("new ice --scenario row.toml --me alice --seat bob");
    alice.ok("send --file 1.pbem");
    bob.ok("join 1.pbem --me bob");
    let board = bob.board();
    let open = |has: &Value| board.ask(&json!({"ask": "game", "game": "ice", "has": has}));
    let mut before = open(&Value::Null);
    let (first, on) = (before["position"].take(), json!({"game": "ice", "stamp": before["stamp"]}));
    let step = json!({"do": "order", "order": "move p7 to 1: 100,800"});
    let after = board.ask(&json!({"ask": "step", "on": on, "step": step, "has": first["id"]}));
    let sent = each("piece", after["position"]["edits"].as_array().unwrap());
    assert_eq!(Vec::from_iter(sent.iter().map(|it| &it["unit"])), ["p7"]);
    // By now that first position is not the last.
    let whole = edited(&[], &open(&first["id"])["position"]);
    assert_eq!(edited(&edited(&[], &first), &after["position"]), whole);
}

#[test]
fn mail_is_set_up_sent_and_fetched_with_a_password_that_is_never_stored() {
    let (office, club) = (Office::open(), Circle::new());
    let [alice, bob] = ["alice", "bob"].map(|name| club.player(name).board());
    let set_up = |name: &str, password: &str| {
        let command = office.setup(name, "plain");
        let words: Vec<&str> = command.split(' ').collect();
        json!({"ask": "account", "what": "set-up", "address": words[2], "smtp": words[4], "imap": words[6], "user": "", "password": password})
    };
    assert_refused(&alice.try_ask(&set_up("alice", "wrong")), "rejected the login");
    alice.ask(&set_up("alice", PASSWORD));
    bob.ask(&set_up("bob", PASSWORD));
    assert!(!club.read("homes/bob/mail/settings.toml").contains(PASSWORD));

    club.player("alice").ok("new ice --me alice --seat bob");
    let mail = |board: &Board, addresses: Value| {
        board.try_ask(&json!({"ask": "send", "on": board.seen("ice"), "by": "mail", "signs": true, "addresses": addresses}))
    };
    assert_refused(&mail(&alice, json!({"bob": ""})), "address");
    assert_eq!(
        mail(&alice, json!({"bob": "bob@club.test"}))["parcel"]["mailed"],
        json!(["bob@club.test"])
    );

    let invitation = &bob.ask(&json!({"ask": "fetch"}))["invitations"][0];
    bob.ask(&json!({"ask": "join", "file": invitation["file"], "seat": "bob"}));
    let file = json!({"name": "turn 1.vlog", "base64": BASE64_STANDARD.encode([0, 159, 146, 150])});
    bob.ask(&json!({"ask": "step", "on": bob.seen("ice"), "step": {"do": "say", "text": "", "files": [file]}}));
    // Bob has Alice's address from her invitation.
    assert_eq!(mail(&bob, json!({}))["game"]["standing"]["mood"], "waiting");
    assert_eq!(alice.ask(&json!({"ask": "fetch"}))["arrivals"][0]["isFresh"], true);
    assert_eq!(club.player("alice").log("ice"), club.player("bob").log("ice"));
    let kept = std::fs::read_dir(club.path("homes/alice/files/ice")).unwrap().next().unwrap();
    assert_eq!(std::fs::read(kept.unwrap().path()).unwrap(), [0, 159, 146, 150]);

    let restarted = club.player("alice").board();
    assert_refused(&restarted.try_ask(&json!({"ask": "fetch"})), "password is needed");
    restarted.ask(&json!({"ask": "account", "what": "sign-in", "password": PASSWORD}));
    restarted.ask(&json!({"ask": "fetch"}));
}
