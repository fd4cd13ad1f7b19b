//! Pasted text, after all that mail programs and forums do to it.

use super::wrappings::{quoted, rewrapped};
use super::*;

#[test]
fn a_block_is_narrow_ascii_with_nothing_for_mail_to_convert() {
    let (_, _, bob) = bob_has_asked();
    let text = bob.ok("send --text").out;
    assert!(text.contains("events 1 to 3"), "{text}");
    assert!(text.is_ascii() && !text.contains(['=', '\t']) && !text.contains("--"), "{text}");
    assert!(text.lines().all(|line| line.len() <= 64), "{text}");
    assert_eq!(bob.ok("send --text").out, text);
}

#[test]
fn a_block_survives_whatever_is_done_to_it() {
    let (circle, alice, bob) = bob_has_asked();
    let text = bob.ok("send --text").out;
    let html = format!("<div>{}</div>", quoted(&text, "&gt; ").replace(' ', "&nbsp;"));
    let html = html.replace('\n', "<br>\n").replace('Q', "<wbr>Q");
    let row = text.lines().nth(6).unwrap();
    let flowed = "Content-Type: text/plain; format=flowed";
    let printable =
        "Content-Type: text/html; charset=utf-8\r\nContent-Transfer-Encoding: quoted-printable";
    let cases: Vec<(&str, Vec<u8>)> = vec![
        ("crlf", text.replace('\n', "\r\n").into()),
        ("cr", text.replace('\n', "\r").into()),
        ("bom", format!("\u{feff}{text}").into()),
        ("utf-16", utf16(&text)),
        ("invisible", text.replace(' ', "\u{a0}").replace('\n', "\u{feff}\n\u{200b}").into()),
        ("one line", text.replace('\n', " ").into()),
        ("rewrapped", rewrapped(&text, 76).into()),
        ("nested quotes", format!("Bob wrote:\n{}Thanks!", quoted(&text, "> >> ")).into()),
        ("quoted and rewrapped", quoted(&rewrapped(&quoted(&text, "> "), 78), "| ").into()),
        ("initials", quoted(&text, " Bob> ").into()),
        ("lower case", text.to_lowercase().into()),
        ("forum", format!("[quote=bob][code]\n{text}[/code][/quote]").into()),
        ("rich text", format!("{{\\rtf1\\ansi {}}}", text.replace('\n', "\\\n")).into()),
        ("wordpad", format!("{{\\rtf1\\ansi {}}}", text.replace('\n', "\\par\r\n")).into()),
        ("html", html.clone().into()),
        ("open head", format!("<html><HEAD><title>Turn</title><body>{html}").into()),
        ("two posts", text.replace(row, &format!("BOB - Today at 10:22 PM\n{row}")).into()),
        ("in a row", text.replace(&row[30..], &format!("\n[25/12] Bob: {}", &row[30..])).into()),
        (
            "two posts in html",
            format!("<p>{}", text.replace(row, &format!("<p>Bob</p>{row}")).replace('\n', "<br>"))
                .into(),
        ),
        ("raw source", quoted_printable(&text.replace('\n', "\u{a0}")).into()),
        ("copied headers", format!("From: Bob\nSubject: my turn\n\n{text}").into()),
        ("flowed", message("b@club.test", "Re", &[(flowed, &text.replace('\n', " \r\n"))]).into()),
        (
            "html mail",
            message("b@club.test", "Re", &[(printable, &quoted_printable(&html))]).into(),
        ),
    ];
    let head = standing(&bob)["head"].take();
    for (name, bytes) in cases {
        circle.write("pasted.txt", bytes);
        assert_eq!(alice.ok("verify pasted.txt --json").json()["head"], head, "{name}");
    }
    alice.ok("receive pasted.txt").says("The café is stormed");
}

#[test]
fn a_whole_game_can_be_pasted_and_quoted_turns_sort_themselves_out() {
    let circle = Circle::new();
    let (alice, bob) = (circle.player("alice"), circle.player("bob"));
    alice.ok("new ice --me alice --seat bob");
    let mut thread = alice.ok("send --text").out;
    circle.write("thread.txt", &thread);
    bob.ok("join thread.txt");
    for (from, to) in [(&bob, &alice), (&alice, &bob), (&bob, &alice)] {
        from.ok("roll 1d6");
        thread = format!("{}\nYou wrote:\n{}", from.ok("send --text").out, quoted(&thread, "> "));
        circle.write("thread.txt", &thread);
        to.ok("receive thread.txt").says("since your last turn");
    }
    // The thread alone is the whole game, for someone with no copy of his own.
    let verdict = circle.player("judge").ok("verify thread.txt --json").json();
    assert_eq!((&verdict["head"], &verdict["rolls"]), (&standing(&bob)["head"], &2.into()));
}

#[test]
fn damage_is_called_damage_and_changes_nothing() {
    let (circle, alice, bob) = bob_has_asked();
    let (text, before) = (bob.ok("send --text").out, alice.log("ice"));
    let lines: Vec<&str> = text.lines().skip_while(|line| *line != "BEGIN PBEM 1").collect();
    let typo = text.replace(lines[4], &lines[4].chars().rev().collect::<String>());
    for (mangled, cause) in [
        (lines[..6].join("\n") + "\n[Message clipped]", "cut short"),
        (lines[4..].join("\n"), "lost its beginning"),
        (text.replace(lines[5], ""), "letters missing"),
        (typo, "letters missing"),
    ] {
        circle.write("pasted.txt", mangled);
        for command in ["receive", "verify"] {
            let said = alice.exits(2, &format!("{command} pasted.txt"));
            said.says("damaged on the way").says(cause).never("foul").never("bob");
        }
    }
    circle.write("pasted.txt", text.replace("PBEM 1", "PBEM 2"));
    alice.exits(2, "receive pasted.txt").says("newer pbem");
    assert_eq!(alice.log("ice"), before);
}

#[test]
fn a_clipped_quotation_does_not_spoil_the_new_block() {
    let (circle, alice, bob) = bob_has_asked();
    let old = alice.ok("send --again --text").out;
    circle.write("reply.txt", bob.ok("send --text").out + &quoted(&old[..300], "> "));
    alice.ok("verify reply.txt").never("cut short");
    alice.ok("receive reply.txt").says("since your last turn").never("cut short");
    alice.ok("receive reply.txt").says("nothing new").never("cut short");
}

#[test]
fn an_early_block_says_what_to_ask_for_and_waits_for_it() {
    let circle = Circle::new();
    let (alice, bob) = circle.pair("open");
    bob.ok("say one");
    circle.write("first.txt", bob.ok("send --text --to bob").out);
    bob.ok("say two");
    bob.ok("send --file unseen.pbem");
    circle.write("second.txt", bob.ok("send --again --text --from 3").out);
    let said = alice.exits(2, "receive second.txt");
    said.says("you lack events 1 to 2").says("pbem send --again --text --from 1");
    alice.ok("receive first.txt").says("two");
    assert_eq!(alice.log("ice"), bob.log("ice"));
    assert_eq!(alice.home.join("mail/early").read_dir().unwrap().count(), 0);
    alice.ok("receive second.txt").says("nothing new");
}

#[test]
fn two_rival_blocks_get_no_dice() {
    let circle = Circle::new();
    let (alice, bob) = circle.pair("open");
    bob.ok("send --file joined.pbem --to bob");
    let rivals = [bob.twin("twin"), bob].map(|player| {
        player.ok("roll 1d6");
        player.ok("send --text").out
    });
    circle.write("both.txt", rivals.concat());
    alice.exits(1, "receive both.txt").says("fork");
    assert!(!alice.log("ice").contains("\"kind\":\"dice\""));
}

#[test]
fn a_block_written_from_the_manual_is_read_and_a_bomb_is_not() {
    let (circle, alice, bob) = bob_has_asked();
    let game = standing(&bob)["game"].as_str().unwrap().to_owned();
    circle.write("bomb.txt", block_of(&game, &vec![b' '; 20 << 20]));
    alice.exits(2, "receive bomb.txt").says("past the limit");
    circle.write("junk.txt", block_of(&game, b"no events here\n"));
    alice.exits(2, "receive junk.txt").says("holds no moves");
    let log = bob.log("ice");
    circle.write("turn.txt", block_of(&game, log.split_once('\n').unwrap().1.as_bytes()));
    alice.ok("receive turn.txt").says("The café is stormed");
}

#[test]
fn a_turn_that_packs_too_well_still_travels() {
    let circle = Circle::new();
    let (alice, bob) = circle.pair("open");
    circle.write("cry.txt", "Charge! ".repeat(10_000));
    bob.ok("say --file cry.txt");
    circle.write("turn.txt", bob.ok("send --text").out);
    alice.ok("receive turn.txt");
    assert_eq!(alice.log("ice"), bob.log("ice"));
}
