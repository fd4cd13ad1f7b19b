//! What a player is told: by whose name, for whom he waits, and how an order is spelt.

use serde_json::json;

use crate::support::Circle;

#[test]
fn names_are_shown_as_typed_and_remembered_for_the_next_game() {
    let circle = Circle::new();
    let (will, pat) = (circle.player("will"), circle.player("pat"));
    will.ok("new ice --me Will --seat \"Pat O'Neil\"");
    will.ok("send --file 1.pbem").says("Waiting for Pat O'Neil to join.");
    pat.ok("join 1.pbem").says("You are Pat O'Neil");
    pat.ok("say pat-o-neil will win");
    let news = pat.mail("2.pbem", &will);
    news.says("Pat O'Neil joins.").says("Pat O'Neil says:").says("> pat-o-neil will win");
    will.ok("roll d6").says("Will will roll");
    will.ok("send --file 3.pbem").says("Waiting for Pat O'Neil to roll your dice.");
    will.exits(2, "say late").says("it is Pat O'Neil's move");
    assert_eq!(will.ok("status --json").json()["games"][0]["next"], "pat-o-neil");
    pat.ok("new fog --seat will").says("You are Pat O'Neil");
}

#[test]
fn nobody_is_shown_under_another_players_name() {
    let circle = Circle::new();
    let (judge, dave) = (circle.player("judge"), circle.player("dave"));
    judge.ok("new ice --me judge:referee --seat Ann --seat bob");
    dave.ok("key new Ann");
    dave.ok("key export ann.card");
    judge.ok("rule substitute bob ann.card");
    judge.ok("rule forfeit bob").says("that bob forfeits");
}

#[test]
fn a_referee_and_his_players_agree_on_who_must_act() {
    let circle = Circle::new();
    let [gm, ann, ben] = ["gm", "ann", "ben"].map(|name| circle.player(name));
    gm.ok("new ice --me gm:referee --seat ann --seat ben --together");
    gm.ok("send --file 0.pbem");
    ann.ok("join 0.pbem --me ann");
    ann.mail("a.pbem", &gm).says("Waiting for ben to join.").never("Your move");
    ann.ok("status").says("Waiting for gm to start the game, once everyone has joined.");
    ben.ok("join 0.pbem --me ben");
    ben.mail("b.pbem", &gm).says("Your move");
    gm.mail("1.pbem", &ben);
    ben.ok("orders hold");
    ben.mail("b1.pbem", &gm);
    gm.ok("rule close");
    gm.mail("2.pbem", &ann).says("Your orders for round 2 are due").says("`pbem orders");
    gm.ok("status").says("Waiting for ann and ben to send gm orders for round 2.");
    ann.ok("orders attack");
    ann.mail("a2.pbem", &gm).says("Waiting for ben to send gm orders for round 2.");
    ann.ok("status").says("You have done your part. Waiting for gm to gather").never("move");
    ben.ok("receive 2.pbem").says("Your orders for round 2 are due");
}

#[test]
fn a_card_order_is_spelt_the_same_in_do_as_in_its_own_command() {
    let decks = "[decks.fate]\ncards = ['Rain', 'Road to Ruin', 'Fog']\naside = true";
    let pieces = "rules = 'table'\nmaps = [{ name = 'm', size = [90, 90] }]";
    for rules in ["", pieces] {
        let circle = Circle::new();
        circle.write("cards.toml", format!("{rules}\n{decks}"));
        let (_, bob) = circle.pair("cards.toml");
        bob.ok("do take Road to Ruin").says("takes");
        for (dashed, plain) in [
            ("deal fate 2 --to alice", "deal fate 2 to alice"),
            ("give Road --to alice", "give Road to alice"),
            ("play Road --to gone --face-down", "play Road to gone face down"),
        ] {
            let told = bob.ok(dashed).out;
            for line in [
                format!("do '{dashed}'"),
                format!("do {dashed}"),
                format!("do {plain}"),
                plain.into(),
            ] {
                bob.ok("undo");
                assert_eq!(bob.ok(&line).out, told, "{line}");
            }
            bob.ok("undo");
        }
        bob.ok("do allow fate 2").says("up to 2");
        bob.exits(2, "do play Rian").says("no card");
    }
}

#[test]
fn trying_a_game_leaves_the_name_and_the_key_for_later() {
    let pat = Circle::new().player("pat");
    let board = pat.board();
    let name = board.ask(&json!({"ask": "lesson", "scenario": "blood-on-the-snow"}));
    let tried = board.ask(&json!({"ask": "game", "game": name}));
    pat.exits(2, "key").says("no key yet");
    pat.ok("new ice --me Pat --seat bob");
    let home = board.ask(&json!({"ask": "home"}));
    assert_eq!((&home["me"]["typedName"], &home["games"][1]["name"]), (&json!("Pat"), &name));
    assert_ne!(home["me"]["words"], tried["seats"][0]["words"]);
    assert_eq!(board.ask(&json!({"ask": "game", "game": name}))["head"], tried["head"]);
}
