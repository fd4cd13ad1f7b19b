//! Keys, cards, passphrases and backups.

use crate::support::Circle;

#[cfg(unix)]
#[test]
fn the_first_game_makes_a_key_that_only_its_owner_can_read() {
    use std::os::unix::fs::PermissionsExt;
    let alice = Circle::new().player("alice");
    alice.ok("new ice --me alice --seat bob").says("pbem key backup");
    alice.ok("new second --seat bob").never("pbem key backup");
    assert_eq!(
        alice.home.join("keys/my.key").metadata().unwrap().permissions().mode() & 0o777,
        0o600
    );
}

#[test]
fn the_words_and_the_latest_log_resume_a_game_with_its_secrets() {
    let circle = Circle::new();
    let (alice, bob) = circle.pair("snow-tables");
    bob.ok("seal plan 'left hook'");
    bob.ok("roll objective --secret");
    bob.mail("2.pbem", &alice);
    alice.ok("roll d6");
    alice.ok("send --file 3.pbem");
    circle.write("paper.txt", bob.ok("key backup").out);

    let new = circle.player("new-laptop");
    new.ok("key new bob");
    new.ok("key restore paper.txt").says("unused key");
    new.ok("receive 3.pbem").says("Resuming").says("> objective (2d6): ").says("alice's 1d6: ");
    new.ok("reveal plan").says("left hook");
    new.mail("4.pbem", &alice).says("left hook");
    alice.exits(2, "key restore paper.txt").says("another key");
}

#[test]
fn a_finished_game_comes_back_with_no_warning_of_older_turns() {
    let circle = Circle::new();
    let (alice, bob) = circle.pair("snow-tables");
    bob.ok("resign");
    bob.mail("2.pbem", &alice);
    circle.write("paper.txt", bob.ok("key backup").out);

    let new = circle.player("new-laptop");
    new.ok("key restore paper.txt");
    new.ok("receive 2.pbem").says("which you played as bob").never("latest turn");
}

#[test]
fn the_words_restore_as_they_were_copied_or_the_trouble_is_named() {
    let circle = Circle::new();
    let (bob, new) = (circle.player("bob"), circle.player("new-laptop"));
    bob.ok("key new bob");
    let paper = bob.ok("key backup").out;
    let words: Vec<_> = paper.split_whitespace().skip(1).step_by(2).collect();
    let row = |at: usize| format!("{}. {}\t{}. {}\r\n", at + 1, words[at], at + 13, words[at + 12]);
    circle.write("paper.txt", format!("My pbem key\r\n{}", (0..12).map(row).collect::<String>()));
    new.ok("key restore paper.txt");
    assert_eq!(new.ok("key backup").out, paper);
    circle.write("paper.rtf", format!("{{\\rtf1\\ansi {paper}}}"));
    circle.write("scan", "%PDF-1.4");
    new.exits(2, "key restore paper.rtf").says("Save it as plain text");
    circle.write("chat.txt", format!("```\n{}```", circle.read("homes/bob/keys/my.key")));
    new.exits(2, "key restore chat.txt").says("text of a key file");
    new.exits(2, "key restore scan").says("a PDF");
    new.exits(2, "key restore papre.txt").says("cannot read papre.txt");
}

#[test]
fn a_passphrase_guards_the_key_and_the_words_get_past_it() {
    let circle = Circle::new();
    let (alice, bob) = circle.pair("open");
    let (words, shown) = (bob.ok("key backup").out, bob.ok("key --json").out);
    bob.exits(2, "key passphrase").says("PBEM_NEW_PASSPHRASE");
    bob.with_env("PBEM_NEW_PASSPHRASE", "tin soldier").ok("key passphrase");
    assert!(!std::fs::read_to_string(bob.home.join("keys/my.key")).unwrap().contains("seed"));
    assert_eq!(bob.ok("key --json").out, shown);
    bob.ok("say hello");
    bob.exits(2, "send").says("PBEM_PASSPHRASE");
    bob.with_env("PBEM_PASSPHRASE", "lead soldier")
        .exits(2, "send")
        .says("not the right passphrase");
    bob.with_env("PBEM_PASSPHRASE", "tin soldier").mail("2.pbem", &alice).says("hello");
    bob.ok(&format!("key restore {}", words.replace('\n', " ")));
    assert_eq!(bob.ok("key backup").out, words);
}

#[test]
fn an_imported_card_keeps_the_seat_and_a_roster_checks_it() {
    let circle = Circle::new();
    let [alice, bob, mallory] = ["alice", "bob", "mallory"].map(|name| circle.player(name));
    circle.write("roster/notes.txt", "Round 1");
    let words = bob.ok("key new bob").out.lines().nth(1).unwrap().trim().to_owned();
    assert_eq!(words.split(' ').count(), 8);
    bob.ok("key export roster/bob.card");
    alice.ok("key import roster/bob.card").says(&words);
    alice.exits(2, "key import homes/bob/keys/my.key").says("secret key");
    alice.ok("new ice --me alice --seat bob");
    alice.ok("send --file 1.pbem");
    mallory.exits(2, "join 1.pbem --me bob").says("belongs to another key");
    bob.ok("join 1.pbem");
    bob.ok("send --file 2.pbem");

    alice.exits(1, "verify 2.pbem --keys roster").says("NOT on the roster");
    alice.ok("key export roster/alice.card");
    alice.ok("verify 2.pbem --keys roster").says("on the roster as bob");
    mallory.ok("key new bob");
    mallory.ok("key export roster/bob.card --force");
    assert_eq!(
        alice.exits(1, "verify 2.pbem --keys roster --json").json()["players"][1]["roster"],
        "differs"
    );
}

#[test]
fn players_agree_to_hand_a_seat_and_its_secrets_to_a_friend() {
    let circle = Circle::new();
    let (alice, bob) = circle.pair("open");
    let dave = circle.player("dave");
    dave.ok("key new dave");
    dave.ok("key export dave.card");
    bob.ok("seal plan 'left hook'");
    bob.ok("offer substitute bob dave.card");
    bob.mail("2.pbem", &alice);
    alice.ok("accept");
    alice.ok("send --file 3.pbem --to bob");
    bob.ok("receive 3.pbem").says("Your seat has passed to a substitute");
    bob.exits(2, "say 'one more thing'").says("another key");
    dave.ok("receive 3.pbem").says("Your move");
    dave.ok("show").says("left hook");
    dave.mail("4.pbem", &alice);
    alice.ok("verify").says("by a substitute for bob from event 3");
}
