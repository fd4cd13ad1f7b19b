//! A tournament, from a pairing list to the standings.

use crate::support::{Circle, Player};

/// A director, and four players whose cards are in `roster`.
fn tournament(circle: &Circle) -> (Player, [Player; 4]) {
    std::fs::create_dir(circle.path("roster")).unwrap();
    let enter = |name: &str| {
        let player = circle.player(name);
        player.ok(&format!("key new {name}"));
        player.ok(&format!("key export roster/{name}.card"));
        player
    };
    (enter("director"), ["alice", "bob", "carol", "José"].map(enter))
}

#[test]
fn a_round_goes_from_a_pairing_list_to_standings() {
    let circle = Circle::new();
    let (director, [alice, bob, carol, jose]) = tournament(&circle);
    circle.write("round.csv", b"Alice;Jos\xe9\r\n");
    director.exits(2, "new r1 --pairings round.csv --keys roster").says("CSV UTF-8");
    circle.write("round.csv", "\u{feff}Winter Open;;\r\n\r\nTable;Player 1;Player 2\r\n1;Alice; bob\r\n2;José;\"CAROL\"\r\n;;\r\n");
    director
        .ok("new r1 --pairings round.csv --keys roster --out games")
        .says("jose (jose) v carol (carol)");
    for (table, first, second, last_word) in
        [(1, &alice, &bob, "resign"), (2, &jose, &carol, "offer draw")]
    {
        first.ok(&format!("join games/r1-{table}.pbem"));
        first.ok(&format!("send --file games/{table}-a.pbem"));
        second.ok(&format!("join games/{table}-a.pbem"));
        second.ok(last_word);
        second.mail(&format!("games/{table}-b.pbem"), first);
    }
    jose.ok("accept");
    jose.ok("send --file games/2-c.pbem");
    director.ok("verify games --keys roster").says("2 games, of which 2 finished and 0 in dispute");
    let table = director.ok("standings games --keys roster --csv").out;
    let rows: Vec<&str> = table.lines().map(|row| row.rsplit_once(',').unwrap().0).collect();
    assert_eq!(
        rows,
        [
            "name,points,won,drawn,lost,unfinished",
            "alice,1.0,1,0,0,0",
            "carol,0.5,0,1,0,0",
            "jose,0.5,0,1,0,0",
            "bob,0.0,0,0,1,0"
        ]
    );
}

#[test]
fn a_slip_in_a_pairing_list_is_named_and_starts_nothing() {
    let circle = Circle::new();
    let (director, _) = tournament(&circle);
    for (list, words) in [
        ("alice,bob\n\ncarol,jsoe\n", "line 3: `jsoe`"),
        ("Player 1,Player 2\nalicia,bobby\ncarol,jose\n", "`alicia`"),
        ("alice,bob\ncarol,\n", "line 2 has only one"),
        ("alice,bob\ncarol,carol\n", "two seats are called carol"),
        ("Romans,Judeans,Scenario\nalice,bob,chess\n", "`chess`"),
        ("nobody,here\n", "no row names"),
    ] {
        circle.write("round.csv", list);
        director.exits(2, "new r1 --pairings round.csv --keys roster").says(words);
    }
    director.ok("status").says("no games");
    circle.write("round.csv", "Judeans\tRomans\nalice\tbob\ncarol\tbye\n");
    director
        .ok("new r1 --scenario rebellion --pairings round.csv --keys roster")
        .says("alice (judeans) v bob (romans)")
        .says("line 3 (`carol, bye`): no game")
        .never("carol (");
}

#[test]
fn a_formula_for_a_name_is_inert_in_the_standings() {
    let circle = Circle::new();
    let alice = circle.player("alice");
    alice.ok("new ice --me '=1+1;@cmd' --seat bob");
    alice.ok("send --file 1.pbem");
    alice.ok("standings . --csv").says("\n'=1+1;'@cmd,");
}

#[test]
fn a_round_says_how_it_read_the_list_and_can_be_tried_first() {
    let circle = Circle::new();
    let (director, _) = tournament(&circle);
    circle.write(
        "round.csv",
        "Table,Player 1,Side,Player 2,Side,Assistant GM,Scenario\n\
        1,Alice,Judeans,Bob,Romans,Carol,First Assault\n\
        2,Carol,Romans,Alice,Judeans,Bob,The Rebellion\n",
    );
    let command = "new r1 --pairings round.csv --keys roster --out games";
    director.ok(&format!("{command} --dry-run")).says("r1-1: alice (judeans) v bob (romans)\n");
    director.ok("status").says("no games");
    assert!(!circle.path("games").exists());
    director
        .ok(command)
        .says("column C (`Side`): the side of the player in column B")
        .says("column F (`Assistant GM`): an official")
        .says("r1-2.pbem: carol (romans) v alice (judeans)\n")
        .says("alice is in 2 games of this round, on lines 2, 3.");
    director.ok("verify games/r1-1.pbem").says("Scenario: first-assault").never("carol");
}

#[test]
fn a_round_is_refused_when_its_sides_scenario_or_referee_are_in_doubt() {
    let circle = Circle::new();
    let (director, _) = tournament(&circle);
    let command = "new r1 --pairings round.csv --keys roster";
    for (list, options, words) in [
        ("Attacker,Defender\nalice,bob", "--scenario rebellion", "`Attacker`) may mean a side"),
        (
            "Romans,Judeans,Scenario\nalice,bob,rebellion\ncarol,jose",
            "",
            "line 3: it has no scenario",
        ),
        ("alice,bob\ncarol,director", "", "line 2: you play in this game"),
        ("director,carol", "--me umpire", "line 1: you play in this game"),
    ] {
        circle.write("round.csv", list);
        director.exits(2, &format!("{command} {options}")).says(words);
    }
    director.ok("status").says("no games");
    circle.write("round.csv", "Attacker,Defender\nalice,bob");
    director.ok(command).says("alice (alice) v bob (bob)");
}

#[test]
fn standings_leave_out_the_games_that_nobody_on_the_roster_refereed() {
    let circle = Circle::new();
    let (director, [alice, bob, carol, jose]) = tournament(&circle);
    let stranger = circle.player("stranger");
    std::fs::create_dir(circle.path("games")).unwrap();
    // Alice beats Bob four times, and only the first is the director's.
    for (game, starter, seats) in [
        ("official", &director, "--me director:referee --seat alice"),
        ("crony", &carol, "--me carol:referee --seat alice"),
        ("forged", &stranger, "--me director:referee --seat alice"),
        ("friendly", &alice, ""),
    ] {
        let send = format!("send --game {game} --file games/{game}.pbem");
        starter.ok(&format!("new {game} {seats} --seat bob"));
        starter.ok(&send);
        if !seats.is_empty() {
            alice.ok(&format!("join games/{game}.pbem --me alice"));
            alice.ok(&send);
        }
        bob.ok(&format!("join games/{game}.pbem"));
        bob.ok(&format!("resign --game {game}"));
        bob.ok(&send);
    }
    let command = "standings games --keys roster --json";
    let counted = director.ok(command);
    counted
        .says("crony.pbem: its referee is carol, not the director")
        .says("forged.pbem: its referee is not on the roster")
        .says("friendly.pbem: no referee has signed it")
        .never("official.pbem");
    assert_eq!(counted.json()["players"][0]["won"], 2);
    assert_eq!(counted.json()["left_out"].as_array().unwrap().len(), 2);
    assert_eq!(jose.ok(command).json()["players"][0]["won"], 2);
    circle.write("friends/friendly.pbem", circle.read("games/friendly.pbem"));
    assert_eq!(jose.ok("standings friends --keys roster --json").json()["players"][0]["won"], 1);
    jose.ok(command).says("several referees: carol (1 game), director (1 game)");

    let strict = jose.ok(&format!("{command} --referee Director")).json();
    assert_eq!(strict["players"][0]["won"], 1);
    assert_eq!(strict["left_out"].as_array().unwrap().len(), 3);
    jose.exits(2, &format!("{command} --referee nobody")).says("not on the roster");
}

#[test]
fn three_players_join_together_and_a_no_show_is_forfeited() {
    let circle = Circle::new();
    let (director, [alice, bob, carol, _]) = tournament(&circle);
    circle.write("round.csv", "Table,Player 1,Player 2,Player 3\n1,alice,bob,carol");
    director
        .ok("new r1 --pairings round.csv --keys roster --out games --together")
        .says("joining together");
    for player in [&carol, &bob] {
        player.ok("join games/r1-1.pbem");
        player.ok("send --file games");
    }
    director.ok("receive games");
    director.ok("rule forfeit alice");
    director.mail("seated.pbem", &bob).says("Your move");
    director.ok("verify").says("alice (forfeited)");
    alice.exits(2, "join seated.pbem --me alice").says("forfeits");
}
