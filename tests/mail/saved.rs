//! Saved mail, wherever a log is read.

use super::*;
use crate::support::project;

const BOB: &str = "Bob <bob@club.test>";
const FORWARDED: &str = "Content-Type: message/rfc822";

fn with_log(log: impl AsRef<[u8]>) -> String {
    message(BOB, "my turn", &[(PLAIN, "Here it is."), (ATTACHED, &base64(log))])
}

fn mbox(messages: &[&str]) -> String {
    messages.iter().map(|one| format!("From bob Fri Dec 25 10:00:00 2026\n{one}\n")).collect()
}

#[test]
fn a_log_is_found_however_it_was_attached() {
    let (circle, alice, bob) = bob_has_asked();
    let log = bob.log("ice");
    let attached = |head: &str, body: &str| message(BOB, "turn", &[(PLAIN, "Hello"), (head, body)]);
    let text = |charset, encoding| {
        format!(
            "Content-Type: text/plain; charset={charset}\r\nContent-Transfer-Encoding: {encoding}"
        )
    };
    let latin: Vec<u8> = log.replace("\\u00e9", "é").chars().map(|c| c as u8).collect();
    let plain = with_log(&log);
    let encoded_forward = format!("{FORWARDED}\r\nContent-Transfer-Encoding: base64");
    let cases: Vec<(&str, Vec<u8>)> = vec![
        ("base64", plain.clone().into()),
        ("unix line ends", plain.replace("\r\n", "\n").into()),
        ("old Mac line ends", plain.replace("\r\n", "\r").into()),
        ("swapped inside", with_log(log.replace('\n', "\r\n") + "\r\n").into()),
        ("utf-16 inside", with_log(utf16(&log)).into()),
        ("saved by PowerShell", utf16(&plain)),
        ("7bit", attached(PLAIN, &log).into()),
        ("printable", attached(&text("utf-8", "quoted-printable"), &quoted_printable(&log)).into()),
        ("latin-1", attached(&text("iso-8859-1", "BASE64"), &base64(latin)).into()),
        ("utf-16le", attached(&text("utf-16le", "base64"), &base64(&utf16(&log)[2..])).into()),
        ("stray marks", attached(ATTACHED, &base64(&log).replace("\r\n", "!\r\n ")).into()),
        ("comment", plain.replace("base64", "base64 (RFC 2045)").into()),
        (
            "padded boundary",
            plain.replace("\r\nContent-Type: app", " \t\r\nContent-Type: app").into(),
        ),
        ("renamed", plain.replace("turn.pbem", "ATT00001.bin").into()),
        ("forwarded", attached(FORWARDED, &attached(FORWARDED, &plain)).into()),
        ("forwarded in base64", attached(&encoded_forward, &base64(&plain)).into()),
        ("forwarded as a file", with_log(&plain).replace("turn.pbem", "turn.eml").into()),
        ("apple", format!("{}\n{plain}<?xml?>", plain.len()).into()),
        ("mbox", mbox(&[&plain, &with_log(circle.read("1.pbem")), &attached(PLAIN, "Hi")]).into()),
    ];
    let (judge, head) = (circle.player("judge"), standing(&bob)["head"].take());
    for (name, bytes) in cases {
        circle.write("turn.eml", bytes);
        assert_eq!(judge.ok("verify turn.eml --json").json()["head"], head, "{name}");
    }
    judge.ok("show turn.eml").says("The café is stormed");
    judge.ok("compare turn.eml 1.pbem").says("ahead");
    alice.ok("receive turn.eml").says("The café is stormed");
}

#[test]
fn a_saved_mail_gets_the_verdict_of_its_log() {
    let circle = Circle::new();
    let judge = circle.player("judge");
    let vectors =
        project().join("tests/fixtures/vectors").read_dir().unwrap().map(|it| it.unwrap().path());
    let logs: Vec<_> = vectors.filter(|path| path.extension().unwrap() == "pbem").collect();
    assert!(logs.len() >= 10);
    for path in logs {
        let log = std::fs::read(&path).unwrap();
        circle.write("turn.pbem", &log);
        circle.write("turn.eml", with_log(log));
        let [bare, mailed] = ["pbem", "eml"].map(|extension| {
            let output =
                judge.command(&format!("verify turn.{extension} --json")).output().unwrap();
            (output.status.code(), String::from_utf8(output.stdout).unwrap())
        });
        assert_eq!(mailed, bare, "{}", path.display());
    }
}

#[test]
fn what_cannot_be_unwrapped_is_named() {
    let (circle, alice, bob) = bob_has_asked();
    let whole = message(
        BOB,
        "turn",
        &[(PLAIN, &"Hello. ".repeat(50)), (ATTACHED, &base64(bob.log("ice")))],
    );
    let tnef = ATTACHED.replace("octet-stream", "ms-tnef").replace("turn.pbem", "winmail.dat");
    let named = |name: &str| with_log("junk").replace("name=\"turn.pbem\"", name);
    let nested =
        (0..50).fold(whole.clone(), |inner, _| message(BOB, "Fwd", &[(FORWARDED, &inner)]));
    let cases: Vec<(Vec<u8>, &str)> = vec![
        (message(BOB, "turn", &[(&tnef, &base64(b"\x78\x9f\x3e\x22rest"))]).into(), "Plain Text"),
        (b"\x78\x9f\x3e\x22rest".into(), "winmail.dat"),
        (with_log(b"PK\x03\x04rest").into(), "zip"),
        (b"\xd0\xcf\x11\xe0rest".into(), "Outlook .msg"),
        (message(BOB, "Re: turn", &[(PLAIN, "Good move!")]).into(), "holds no turn"),
        // RFC 2231 and RFC 2047: only its name says that this was meant for a log.
        (named("name*0*=utf-8''z%C3%BCge.p;\r\n name*1=bem").into(), "not a pbem log"),
        (named("name=\"=?utf-8?q?z=C3=BCge=2Epbem?=\"").into(), "not a pbem log"),
        (whole[..300].into(), "cut short"),
        (whole[..whole.len() - 200].into(), "damaged on the way"),
        (nested.into(), "nested past the limit"),
    ];
    for (bytes, cause) in cases {
        circle.write("turn.eml", bytes);
        alice.exits(2, "receive turn.eml").says(cause).never("foul");
        alice.exits(2, "verify turn.eml").says(cause).never("foul");
    }
}

#[test]
fn a_downloads_folder_is_sorted_by_content() {
    let (circle, alice, bob) = bob_has_asked();
    circle.write("Downloads/game (1).pbem", with_log(bob.log("ice")));
    circle.write("Downloads/game(2).pbem", circle.read("1.pbem"));
    circle.write("Downloads/game.pbem.1", with_log(circle.read("1.pbem")));
    circle.write("Downloads/other.eml", message(BOB, "Lunch?", &[(PLAIN, "Noon.")]));
    circle.write("Downloads/photos.zip", b"PK\x03\x04rest");
    alice.ok("verify Downloads").says("4 events, all as signed").says("2 held no game");
    alice.ok("receive Downloads").says("The café is stormed").never("error");
}

#[test]
fn a_mailbox_of_several_games_is_received_whole_and_verified_one_by_one() {
    let (circle, alice, bob) = bob_has_asked();
    let carol = circle.player("carol");
    carol.ok("new fire --me carol --seat dave");
    circle.write("all.mbox", mbox(&[&with_log(bob.log("ice")), &with_log(carol.log("fire"))]));
    alice.exits(2, "verify all.mbox").says("more than one game");
    assert_eq!(alice.ok("--game ice verify all.mbox --json").json()["events"], 4);
    alice.ok("receive all.mbox").says("The café is stormed").says("invitation to \"fire\"");
}
