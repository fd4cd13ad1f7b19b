//! What a judge and a director do.

use serde_json::json;
use sha2::{Digest, Sha256};

use crate::support::{Club, Player, copy_folder, project};

fn with_vectors() -> (Club, Player) {
    let club = Club::new();
    copy_folder(&project().join("tests/vectors"), &club.path(""));
    let judge = club.player("judge");
    (club, judge)
}

#[test]
fn explain_gives_the_worked_example_and_a_line_that_recomputes_a_die() {
    let (club, judge) = with_vectors();
    let worked =
        &serde_json::from_str::<serde_json::Value>(&club.read("expected.json")).unwrap()["worked"];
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

    club.write(
        "early.pbem",
        club.read("sound-two-players.pbem").lines().take(6).collect::<Vec<_>>().join("\n"),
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
    let club = Club::new();
    let (alice, bob) = club.pair("open");
    bob.ok("seal '<b>plan' '<script>alert(1)</script>'");
    bob.ok("resign");
    bob.mail("2.pbem", &alice);
    alice.ok("verify 2.pbem --report finding.html");
    let page = club.read("finding.html");
    assert!(
        page.contains("&lt;script&gt;") && !page.contains("<script") && !page.contains("<b>plan")
    );
    assert!(
        page.contains("readable by bob from event 2; by everyone from event 3")
            && page.contains("each held the true value")
    );
}

#[test]
fn status_shows_who_is_late_by_the_signers_own_claims() {
    let club = Club::new();
    let (alice, key) = (club.player("alice"), pbem_core::Key::from_seed(pbem_core::Hex([1; 32])));
    let mut seats = ["alice", "bob"].map(pbem_core::Invited::new);
    seats[0].card = Some(key.card());
    let mut invitation =
        pbem_core::Invitation::new("slow", pbem_core::Scenario::bare(), seats.into());
    invitation.days_per_move = Some(7);
    let ten_days_ago = jiff::Timestamp::now().as_second() - 10 * 86_400;
    club.write(
        "1.pbem",
        invitation.sign(&key, ten_days_ago, &mut pbem_core::Chance::new([0; 32])).unwrap().text(),
    );
    alice.ok(&format!("key restore {}", key.words().join(" ")));
    alice.ok("receive 1.pbem");
    alice.ok("status").says("bob is LATE").says("own claims");
    let bob = club.player("bob");
    bob.ok("join 1.pbem");
    bob.mail("2.pbem", &alice);
    alice.ok("status").never("LATE").says("alice 0h, bob 10d 0h");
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

/// A director, and four players whose cards are in `roster`.
fn tournament(club: &Club) -> (Player, [Player; 4]) {
    std::fs::create_dir(club.path("roster")).unwrap();
    let enter = |name: &str| {
        let player = club.player(name);
        player.ok(&format!("key new {name}"));
        player.ok(&format!("key export roster/{name}.card"));
        player
    };
    (enter("director"), ["alice", "bob", "carol", "José"].map(enter))
}

#[test]
fn a_round_goes_from_a_pairing_list_to_standings() {
    let club = Club::new();
    let (director, [alice, bob, carol, jose]) = tournament(&club);
    club.write("round.csv", b"Winter Open;;\r\n\r\nTable;Player 1;Player 2\r\n1;Alice; bob\r\n2;Jos\xe9;\"CAROL\"\r\n;;\r\n");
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
    let club = Club::new();
    let (director, _) = tournament(&club);
    for (list, words) in [
        ("alice,bob\n\ncarol,jsoe\n", "line 3: `jsoe`"),
        ("Player 1,Player 2\nalicia,bobby\ncarol,jose\n", "`alicia`"),
        ("alice,bob\ncarol,\n", "line 2 has only one"),
        ("alice,bob\ncarol,carol\n", "two seats are called carol"),
        ("Romans,Judeans,Scenario\nalice,bob,chess\n", "`chess`"),
        ("nobody,here\n", "no row names"),
    ] {
        club.write("round.csv", list);
        director.exits(2, "new r1 --pairings round.csv --keys roster").says(words);
    }
    director.ok("status").says("no games");
    club.write("round.csv", "Judeans\tRomans\nalice\tbob\ncarol\tbye\n");
    director
        .ok("new r1 --scenario rebellion --pairings round.csv --keys roster")
        .says("alice (judeans) v bob (romans)")
        .never("carol");
}

#[test]
fn a_formula_for_a_name_is_inert_in_the_standings() {
    let club = Club::new();
    let alice = club.player("alice");
    alice.ok("new ice --me '=1+1;@cmd' --seat bob");
    alice.ok("send --file 1.pbem");
    alice.ok("standings . --csv").says("\n'=1+1;'@cmd,");
}
