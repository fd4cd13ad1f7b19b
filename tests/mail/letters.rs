//! The message that pbem writes.

use mail_parser::{Message, MessageParser, MimeHeaders};

use super::*;

fn parsed(text: &str) -> Message<'_> {
    MessageParser::new().parse(text).unwrap()
}

fn attachment<'a>(message: &'a Message, name: &str) -> &'a [u8] {
    let part = message.attachments().find(|part| part.attachment_name() == Some(name)).unwrap();
    assert!(part.is_content_type("application", "octet-stream"));
    assert_eq!(part.content_transfer_encoding(), Some("base64"));
    part.contents()
}

#[test]
fn an_invitation_tells_a_newcomer_what_to_do_and_gives_him_the_addresses() {
    let circle = Circle::new();
    let (alice, bob) = (circle.player("alice"), circle.player("bob"));
    alice.exits(2, "new ice --me alice --seat bob --address bub=bob@club.test").says("no seat");
    alice.ok("new ice --me alice --seat bob --seat carol --address alice=alice@club.test \
        --address bob=bob@club.test --address 'carol=Carol C <carol@club.test>'");
    alice.ok("send --eml").says("ice-0000.eml");
    let text = circle.read("ice-0000.eml");
    let mail = parsed(&text);
    assert_eq!(mail.subject(), Some("[pbem] [bob to join] ice"));
    assert_eq!(mail.header_raw("X-Unsent").map(str::trim), Some("1"));
    let body = mail.body_text(0).unwrap();
    assert!(body.contains("Get pbem") && body.contains("pbem join ice-0000.pbem --me"), "{body}");
    assert_eq!(attachment(&mail, "ice-0000.pbem"), alice.log("ice").as_bytes());
    assert!(!alice.log("ice").contains("club.test"));
    let said = bob.ok("join ice-0000.eml --me bob");
    said.says("alice: alice@club.test").says("carol: carol@club.test");
}

#[test]
fn every_turn_is_in_one_thread_and_keeps_its_secrets() {
    let circle = Circle::new();
    let (alice, bob) = circle.pair("open");
    alice.ok("send --again --eml again.eml");
    bob.ok("seal plan 'left hook at dawn'");
    bob.ok("say Forward");
    bob.ok("send --eml 2.eml");
    alice.ok("receive 2.eml");
    alice.ok("roll 1d6");
    alice.ok("send --eml 3.eml");
    let texts = ["2.eml", "3.eml"].map(|file| circle.read(file));
    let [second, third] = [parsed(&texts[0]), parsed(&texts[1])];
    assert_eq!(second.subject(), Some("[pbem] [alice to move] ice"));
    assert_eq!(third.subject(), Some("[pbem] [bob to roll] ice"));
    assert_eq!(second.thread_name(), third.thread_name());
    assert_eq!(third.in_reply_to().as_text(), second.message_id());
    assert_eq!(
        third.references().as_text_list().unwrap()[0],
        second.references().as_text().unwrap()
    );
    let body = second.body_text(0).unwrap();
    assert!(body.contains("> Forward") && body.contains("plan"), "{body}");
    assert!(!body.contains("left hook") && !texts[0].contains("left hook"));
}

#[test]
fn a_title_or_a_name_cannot_add_a_header_or_markup() {
    let circle = Circle::new();
    let alice = circle.player("alice");
    let title = "Ice\r\nBcc: spy@club.test\n\n<script> =?utf-8?q?=0AX-Evil:_1?=";
    let seat = "'Bob\r\nX-Evil 1'";
    alice.ok(&format!(
        "new ice --scenario blood-on-the-snow --title '{title}' --me alice --seat {seat}"
    ));
    alice
        .exits(2, "mail address alice 'a@club.test\r\nBcc: spy@club.test'")
        .says("not a mail address");
    alice.ok("send --eml turn.eml");
    let text = circle.read("turn.eml");
    let mail = parsed(&text);
    assert!(mail.headers().iter().all(|header| !["Bcc", "X-Evil"].contains(&header.name())));
    assert!(mail.subject().unwrap().contains("Ice  Bcc: spy@club.test"));
    assert!(!mail.subject().unwrap().contains('\n'));
    let page = mail.body_html(0).unwrap();
    assert!(page.contains("&lt;script&gt;") && !page.contains("<script"), "{page}");
    assert!(text.is_ascii() && text.lines().all(|line| line.len() < 998));
}

#[test]
fn the_picture_is_the_public_view() {
    let circle = Circle::new();
    let (alice, bob) = circle.pair("blood-on-the-snow");
    bob.ok("bot");
    bob.mail("2.pbem", &alice);
    let pictures = [&alice, &bob].map(|player| {
        let text = player.ok("send --again --eml -").out;
        let mail = parsed(&text);
        let picture = mail.parts.iter().find(|part| part.is_content_type("image", "png")).unwrap();
        assert!(mail.body_html(0).unwrap().contains(picture.content_id().unwrap()));
        picture.contents().to_vec()
    });
    assert!(pictures[0].starts_with(b"\x89PNG") && pictures[0].len() > 10_000);
    assert!(pictures[0] == pictures[1], "the two sides' mails show different boards");
}

#[test]
fn attached_files_travel_as_they_were_and_are_checked() {
    let circle = Circle::new();
    let (alice, bob) = circle.pair("open");
    let moves = b"PK\x03\x04 a VASSAL log\r\n\xff";
    circle.write("Turn 3.vlog", moves);
    circle.write("film.mov", vec![7; 7_000_001]);
    bob.ok("say --attach 'Turn 3.vlog' --attach film.mov");
    circle.write("Turn 3.vlog", "overwritten since");
    bob.ok("send --eml turn.eml").says("film.mov is not in the mail");
    let text = circle.read("turn.eml");
    assert_eq!(attachment(&parsed(&text), "turn-3.vlog"), moves);
    circle.write("damaged.eml", text.replace(base64(moves).trim(), base64("other").trim()));
    alice.ok("receive damaged.eml").says("turn-3.vlog was damaged on the way").never("foul");
    assert!(!alice.home.join("files").exists());
    alice.ok("receive turn.eml").says("turn-3.vlog came with the turn");
    let kept = alice.home.join("files/ice").read_dir().unwrap().next().unwrap().unwrap();
    assert_eq!(std::fs::read(kept.path()).unwrap(), moves);
}

#[test]
fn past_seven_megabytes_only_the_new_events_go() {
    let circle = Circle::new();
    let (alice, bob) = circle.pair("open");
    circle.write("speech.txt", "Hold the line, lads. ".repeat(170_000));
    bob.ok("say --file speech.txt");
    bob.ok("say --file speech.txt");
    bob.mail("long.pbem", &alice);
    alice.ok("say Quite.");
    alice.ok("send --eml turn.eml");
    assert!(alice.log("ice").len() > 7_000_000 && circle.read("turn.eml").len() < 10_000);
    bob.ok("receive turn.eml").says("Quite.");
}
