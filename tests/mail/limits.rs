//! Mail and pasted text that would cost too much to read. On Linux each command has 1 GB.

use serde_json::json;

use super::office::Office;
use super::*;
use crate::support::Said;

const MIME: &str = "MIME-Version: 1.0\n";

#[track_caller]
fn receive(player: &Player, exit: i32, file: impl AsRef<[u8]>) -> Said {
    player.circle.write("untrusted", file);
    if !cfg!(target_os = "linux") {
        return player.exits(exit, "receive untrusted");
    }
    let script = "ulimit -v 1000000; exec \"$0\" receive untrusted";
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", script, env!("CARGO_BIN_EXE_pbem")]).current_dir(player.circle.path(""));
    // Each thread takes address space, so a large computer would pass the limit by starting.
    let output =
        shell.env("PBEM_HOME", &player.home).env("RAYON_NUM_THREADS", "2").output().unwrap();
    let [out, err] = [output.stdout, output.stderr].map(|text| String::from_utf8(text).unwrap());
    assert_eq!(output.status.code(), Some(exit), "{out}{err}");
    Said { out, err }
}

/// A block of one unsigned event.
fn forged(game: &str, seq: usize, prev: &str, text: &str) -> String {
    let event = json!({
        "seq": seq, "by": "bob", "kind": "say", "body": {"text": text}, "next": "bob",
        "at": "2026-01-01T00:00:00Z", "prev": prev, "sig": "0".repeat(128),
    });
    block_of(game, format!("{event}\n").as_bytes())
}

#[test]
fn what_is_past_a_limit_is_refused_by_name() {
    let (_, alice, _) = bob_has_asked();
    let multipart = format!("{MIME}Content-Type: multipart/mixed; boundary=b\n\n");
    let long_headers = format!("--b\n{}\n", "Content-Type: a/b; c=d\n".repeat(1000));
    let game = "0".repeat(64);
    let blocks = |from: usize| -> String {
        (from..from + 1001).map(|seq| forged(&game, seq, &game, "")).collect()
    };
    let hard_to_pack: String = (0..350_000).map(|number| format!("[{{,{number}")).collect();
    let start = alice.log("ice");
    let games = (0..101).map(|n| start.replace("\"ice\"", &format!("\"ice {n}\"")));
    let games = games.map(|start| block_of(&game, start.as_bytes()));
    for (file, limit) in [
        (format!("{multipart}{}", "--b\n".repeat(1 << 20)), "10,000 parts"),
        (format!("{multipart}{}", long_headers.repeat(500)), "10,000 parts"),
        (format!("From a\n{MIME}\n{}", "From a\n".repeat(20_000)), "10,000 parts"),
        (format!("{MIME}Content-Type: message/rfc822\n\n").repeat(10_000), "40 levels"),
        ("BEGIN PBEM 1 END PBEM 1".repeat(2001), "2,000 pasted blocks"),
        (
            message("b@club.test", "", &[(PLAIN, &blocks(1)), (PLAIN, &blocks(2000))]),
            "2,000 pasted",
        ),
        (format!("{MIME}{}", "\n".repeat(5_000_000)), "5 million lines"),
        (block_of(&game, hard_to_pack.as_bytes()), "a million values"),
        (games.collect(), "100 games"),
        ("A".repeat(101 << 20), "100 MiB"),
        ("A".repeat(33 << 20), "32 MiB"),
    ] {
        receive(&alice, 2, file).says("past the limit of").says(limit);
    }
}

/// Each level makes three bytes of every one that is not ASCII.
#[test]
fn text_that_grows_with_each_conversion_is_stopped() {
    let (_, alice, _) = bob_has_asked();
    let levels = format!("{MIME}Content-Type: text/plain; charset=windows-1252\n\n").repeat(19);
    receive(&alice, 2, [levels.as_bytes(), &[0x80; 10_000]].concat()).says("past the limit");
}

#[test]
fn a_log_is_found_under_any_number_of_headers() {
    let (_, alice, bob) = bob_has_asked();
    let parameters: String = (0..100_000).map(|number| format!(";\n a{number}*1=b")).collect();
    let head = format!("{MIME}{}Content-Type: a/b{parameters}\n", "X: y\n".repeat(100_000));
    receive(&alice, 0, format!("{head}\n{}", bob.log("ice"))).says("The café is stormed");
}

#[test]
fn a_heap_of_rival_blocks_makes_only_so_many_logs() {
    let (_, alice, _) = bob_has_asked();
    let game = standing(&alice)["game"].as_str().unwrap().to_owned();
    let rivals: String = (0..1000).map(|n| forged(&game, 1, &game, &n.to_string())).collect();
    assert_eq!(receive(&alice, 1, rivals).err.matches("error: ").count(), 100);
}

#[test]
fn a_mail_of_many_games_is_kept_once() {
    let office = Office::open();
    let (alice, _) = office.pair();
    let spy = alice.circle.player("spy");
    let logs = ["one", "two", "three"].map(|name| {
        spy.ok(&format!("new {name} --me spy --seat alice"));
        base64(spy.log(name))
    });
    let parts = logs.each_ref().map(|log| (ATTACHED, log.as_str()));
    office.deliver("alice", &message("spy@club.test", "[pbem]", &parts));
    alice.ok("fetch");
    assert_eq!(alice.home.join("mail/invitations").read_dir().unwrap().count(), 1);
}
