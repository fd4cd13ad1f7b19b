//! What cannot be read never passes for "nothing new", and never spoils a turn that can.

use serde_json::json;

use super::wrappings::{quoted, rewrapped};
use super::*;
use crate::board::client::Board;
use crate::vassal::zip as zip_of;

const BOB: &str = "bob@club.test";
const WINMAIL: &[u8] = b"\x78\x9f\x3e\x22\0\0ice.pbem\0";
const PDF: &[u8] = b"%PDF-1.4\n%\xe2\xe3\xcf\xd3\n1 0 obj";
const JPEG: &[u8] = b"\xff\xd8\xff\xe0\0\x10JFIF\0";
const SEVEN_ZIP: &[u8] = b"7z\xbc\xaf\x27\x1c\0\x04";

/// A mail of some text and files.
fn mail(text: &str, files: &[(&str, &[u8])]) -> Vec<u8> {
    let files: Vec<_> =
        files.iter().map(|(name, it)| (ATTACHED.replace("turn.pbem", name), base64(it))).collect();
    let files = files.iter().map(|(head, body)| (head.as_str(), body.as_str()));
    message(BOB, "Re: turn", &[(PLAIN, text)].into_iter().chain(files).collect::<Vec<_>>()).into()
}

fn without_a_row(block: &str) -> String {
    block.replace(block.lines().nth(5).unwrap(), "")
}

fn dropped(board: &Board, file: &[u8]) -> Value {
    let file = json!({"name": "turn", "base64": data_encoding::BASE64.encode(file)});
    board.ask(&json!({"ask": "receive", "files": [file], "settle": false}))
}

/// Each with its name, and what pbem must call it.
fn containers() -> Vec<(&'static str, Vec<u8>, &'static str)> {
    vec![
        ("rules.pdf", PDF.into(), "a PDF"),
        ("map.jpg", JPEG.into(), "a picture"),
        ("screen.png", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR".into(), "a picture"),
        ("notes.docx", zip_of(&[("[Content_Types].xml", b"<Types/>")]), "a Word"),
        ("maps.7z", SEVEN_ZIP.into(), "an archive"),
        ("maps.rar", b"Rar!\x1a\x07\x01\0".into(), "an archive"),
        ("maps.gz", b"\x1f\x8b\x08\0\0".into(), "an archive"),
        ("old.msg", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1\0".into(), "Outlook .msg"),
        ("cut.zip", b"PK\x03\x04\0\0".into(), "a zip archive that was damaged"),
    ]
}

#[test]
fn a_lost_turn_above_a_quoted_one_is_named_by_every_way_in() {
    let (circle, alice, bob) = bob_has_asked();
    let board = alice.board();
    let (new, before) = (bob.ok("send --text").out, alice.log("ice"));
    let old = quoted(&alice.ok("send --again --text").out, "> ");
    let above = |text: &str| mail(&format!("{text}\n{old}"), &[]);
    let bare = &new[new.find("BEGIN").unwrap()..];
    let cases: Vec<(Vec<u8>, &str)> = vec![
        (above(&without_a_row(&new)), "letters missing"),
        (above(&without_a_row(bare)), "letters missing"),
        (above(&new[..400]), "cut short"),
        (format!("{old}\n{}", without_a_row(&new)).into(), "letters missing"),
        (format!("{old}\n{}", new.replace("BEGIN PBEM 1", "")).into(), "lost its beginning"),
        (mail(&without_a_row(&new), &[("1.pbem", before.as_bytes())]), "letters missing"),
        (zip_of(&[("reply.eml", &above(&without_a_row(&new)))]), "letters missing"),
        (mail(&old, &[("winmail.dat", WINMAIL)]), "winmail.dat"),
        (mail(&old, &[("ice.pbem.7z", SEVEN_ZIP)]), "ice.pbem.7z is an archive"),
        (mail(&old, &[("ice.pbem", b"Removed by the virus scanner.")]), "not a pbem log"),
    ];
    for (file, cause) in cases {
        circle.write("Downloads/reply", &file);
        for command in ["receive Downloads/reply", "verify Downloads/reply", "verify Downloads"] {
            alice.exits(2, command).says(cause).never("nothing new");
        }
        circle.player("carol").exits(2, "join Downloads/reply").says(cause);
        let found = alice.command("receive Downloads").output().unwrap();
        assert!(String::from_utf8_lossy(&found.stderr).contains(cause), "{cause}: {found:?}");
        assert!(dropped(&board, &file)["failures"][0]["reason"].as_str().unwrap().contains(cause));
    }
    assert_eq!(alice.log("ice"), before);
}

#[test]
fn a_folder_tells_of_a_damaged_turn_until_a_sound_copy_comes() {
    let (circle, alice, bob) = bob_has_asked();
    circle.write("Downloads/turn.txt", without_a_row(&bob.ok("send --text").out));
    circle.write("Downloads/1.pbem", circle.read("1.pbem"));
    alice.exits(2, "receive Downloads").says("turn.txt: a pasted turn was damaged");
    alice.ok("receive 2.pbem");
    alice.ok("receive Downloads").says("nothing new").never("damaged");
}

#[test]
fn a_folder_with_nothing_new_names_what_may_hide_a_turn() {
    let (circle, alice, bob) = bob_has_asked();
    circle.write("Downloads/turn.7z", SEVEN_ZIP);
    circle.write("Downloads/winmail.dat", WINMAIL);
    circle.write("Downloads/[pbem] Ice.pdf", PDF);
    circle.write("Downloads/wrapped.txt", rewrapped(&bob.log("ice"), 76));
    circle.write("Downloads/taxes.pdf", PDF);
    circle.write("Downloads/cat.jpg", JPEG);
    circle.write("Downloads/help.txt", "Copy from BEGIN PBEM 1 down to END PBEM 1.");
    let said = alice.ok("receive Downloads");
    said.says("turn.7z").says("winmail.dat").says("Ice.pdf").says("wrapped.txt");
    said.never("taxes").never("cat.jpg").never("help.txt");
    circle.write("Downloads/2.pbem", circle.read("2.pbem"));
    assert_eq!(alice.ok("receive Downloads").says("The café is stormed").err, "");
}

#[test]
fn a_judge_is_told_which_files_of_a_folder_were_not_opened() {
    let (circle, alice, _) = bob_has_asked();
    circle.write("games/round-2.7z", SEVEN_ZIP);
    circle.write("games/[pbem] Ice.pdf", PDF);
    circle.write("games/cat.jpg", JPEG);
    alice.exits(2, "verify games").says("has no logs").says("round-2.7z").says("unpack it");
    circle.write("games/2.pbem", circle.read("2.pbem"));
    let said = alice.ok("verify games");
    said.says("round-2.7z: it is an archive")
        .says("Ice.pdf")
        .says("3 held no game")
        .never("cat.jpg");
}

#[test]
fn a_container_is_named_with_what_to_do() {
    let (circle, alice, _) = bob_has_asked();
    for (name, file, noun) in containers() {
        for bytes in [mail("My turn.", &[(name, &file)]), file] {
            circle.write("turn", bytes);
            for command in ["receive", "verify", "join"] {
                alice.exits(2, &format!("{command} turn")).says(noun).says("If ");
            }
        }
    }
    let encrypted = "Content-Type: application/pkcs7-mime; name=smime.p7m";
    circle.write("turn", message(BOB, "turn", &[(encrypted, "0")]));
    alice.exits(2, "receive turn").says("encrypted mail");
    circle.write("turn", mail("-----BEGIN PGP MESSAGE-----\n\nhQEMA", &[]));
    alice.exits(2, "receive turn").says("encrypted mail");
}

#[test]
fn nothing_that_stands_beside_a_sound_turn_is_an_error() {
    let (circle, alice, bob) = bob_has_asked();
    let (log, block) = (bob.log("ice"), bob.ok("send --text").out);
    let mut harmless: Vec<_> = containers().into_iter().map(|(name, it, _)| (name, it)).collect();
    harmless.extend([
        ("ice.pbem", b"\0\x05\x16\x07\0\x02\0\0\0\0".into()),
        ("winmail.dat", b"\x78\x9f\x3e\x22\0\0".into()),
        ("ice.pbem.jpg", JPEG.into()),
        ("turn.vlog", zip_of(&[("savedGame", b"!VCSK5a"), ("moduledata", b"<data/>")])),
        ("ice.pbem.txt", block.clone().into()),
    ]);
    for (at, (name, file)) in harmless.iter().enumerate() {
        circle.write("attached.eml", mail("Hello", &[(name, file), ("ice.pbem", log.as_bytes())]));
        circle.write("pasted.eml", mail(&block, &[(name, file)]));
        for turn in ["attached.eml", "pasted.eml"] {
            let alice = alice.twin(&format!("{at}{turn}"));
            assert_eq!(alice.ok(&format!("verify {turn} --json")).json()["events"], 4, "{name}");
            assert_eq!(alice.ok(&format!("receive {turn}")).says("is stormed").err, "", "{name}");
            alice.ok(&format!("receive {turn}")).says("nothing new");
        }
    }
    circle.write("games/ice.pbem", &log);
    circle.write("games/._ice.pbem", b"\0\x05\x16\x07\0\x02\0\0\0\0");
    for (name, file, _) in containers() {
        circle.write(&format!("games/{name}"), file);
    }
    alice.ok("verify games").says("0 files failed the check");
}

#[test]
fn a_zip_is_opened_by_every_way_in() {
    let (circle, alice, bob) = bob_has_asked();
    let (log, block) = (bob.log("ice"), bob.ok("send --text").out);
    let zip = zip_of(&[
        ("__MACOSX/._ice.pbem", b"\0\x05\x16\x07\0\x02\0\0\0\0"),
        ("map.jpg", JPEG),
        ("../turns/ice.pbem", log.as_bytes()),
    ]);
    let mailed = mail("Zipped.", &[("turn.zip", &zip)]);
    let pasted = zip_of(&[("1.pbem", circle.read("1.pbem").as_bytes()), ("2.txt", &utf16(&block))]);
    for (at, file) in [zip_of(&[("mail.eml", &mailed)]), mailed, pasted, zip].iter().enumerate() {
        circle.write("Downloads/turn", file);
        for path in ["Downloads", "Downloads/turn"] {
            let verdict = circle.player("judge").ok(&format!("verify {path} --json")).json();
            assert_eq!(verdict.pointer("/games/0").unwrap_or(&verdict)["events"], 4);
            let twin = alice.twin(&format!("{at}{}", path.len()));
            twin.ok(&format!("receive {path}")).says("The café is stormed");
        }
    }
    circle.write("invitation.zip", zip_of(&[("1.pbem", circle.read("1.pbem").as_bytes())]));
    circle.player("carol").ok("join invitation.zip").says("You are bob");
    let board = alice.board();
    let answer = dropped(&board, &zip_of(&[("ice.pbem", log.as_bytes())]));
    assert_eq!(answer["arrivals"][0]["isFresh"], true);
}

#[test]
fn a_zip_that_cannot_be_opened_says_why() {
    let (circle, alice, bob) = bob_has_asked();
    let zip = zip_of(&[("ice.pbem", bob.log("ice").as_bytes())]);
    let listing = zip.windows(4).rposition(|it| it == b"PK\x01\x02").unwrap();
    // Offsets in the central directory, from section 4.3.12 of the zip specification.
    for (offset, bytes, cause) in [
        (8, &[1][..], "needs a password"),
        (10, &[14], "packed in a way"),
        (16, &[0; 4], "damaged on the way"),
        (24, &[9, 0, 0, 0], "damaged on the way"),
        (24, &[0, 0, 0, 0x70], "past the limit of 100 MiB"),
    ] {
        let mut bent = zip.clone();
        bent[listing + offset..][..bytes.len()].copy_from_slice(bytes);
        circle.write("turn.zip", bent);
        alice.exits(2, "receive turn.zip").says(cause);
    }
    circle.write("turn.zip", (0..41).fold(zip, |inner, _| zip_of(&[("in.zip", &inner)])));
    alice.exits(2, "receive turn.zip").says("nested past the limit");
    circle.write("turn.zip", zip_of(&[("map.jpg", JPEG)]));
    alice.exits(2, "receive turn.zip").says("holds no turn");
}

#[test]
fn a_log_pasted_among_words_is_taken_if_its_lines_are_whole() {
    let (circle, alice, bob) = bob_has_asked();
    let (log, old) = (bob.log("ice"), quoted(&circle.read("1.pbem"), "> "));
    let divs: String = log.lines().map(|line| format!("<div>{line}</div>")).collect();
    let html = [("Content-Type: text/html; charset=utf-8", &*divs.replace('"', "&quot;"))];
    for file in [
        mail(&format!("Hi Alice,\n\n{log}\nBob\n{old}"), &[]),
        mail(&format!("{log}\n-- \nSent from my phone"), &[]),
        format!("Bob wrote:\n{}", quoted(&log, "> ")).into(),
        message(BOB, "turn", &html).into(),
    ] {
        circle.write("turn.eml", file);
        assert_eq!(alice.ok("verify turn.eml --json").json()["head"], standing(&bob)["head"]);
    }
    let gapped = log.replace(log.lines().nth(2).unwrap(), "");
    for broken in [rewrapped(&log, 76), gapped] {
        circle.write("turn.eml", mail(&format!("Hi Alice,\n{broken}\n{old}"), &[]));
        alice.exits(2, "receive turn.eml").says("lines are broken").says("--text");
    }
}
