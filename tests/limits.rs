//! Input past each stated limit is refused in plain words, within 1 GB of memory.
//!
//! With `--nocapture` each refusal prints how long it took.

use std::io::Write;
use std::process::{Command, Output};
use std::time::Instant;

use flate2::{Compression, write::DeflateEncoder};
use sha2::{Digest, Sha256};

use crate::support::{Circle, Player};

const MIB: usize = 1 << 20;

/// `line` is what follows `pbem`, for a shell.
fn within_1_gb(player: &Player, line: &str) -> Output {
    let mut shell = Command::new("sh");
    let script = format!("ulimit -v 1000000; exec \"$0\" {line}");
    shell.args(["-c", &script, env!("CARGO_BIN_EXE_pbem")]);
    shell.env("PBEM_HOME", &player.home).current_dir(player.circle.path("")).output().unwrap()
}

#[track_caller]
fn refused(player: &Player, line: &str, words: &str) {
    let started = Instant::now();
    let output = within_1_gb(player, line);
    println!("{:.2} s  {words}", started.elapsed().as_secs_f64());
    let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert_eq!(output.status.code(), Some(2), "{line:.80}: {said:.400}");
    assert!(said.contains(words) && said.len() < 2000, "{line:.80}: {said:.400}");
}

#[test]
fn logs() {
    let circle = Circle::new();
    let (alice, _) = circle.pair("open");
    let with_body =
        |body: String| circle.read("1.pbem") + &format!("{{\"seq\":1,\"body\":{body}}}\n");
    let files = [
        (with_body(format!("\"{}\"", "x".repeat(4 * MIB))), "limit of 4 MiB"),
        (with_body(format!("[{}0]", "{\"\":0},".repeat(2 * MIB))), "limit of 4 MiB"),
        (with_body(format!("[{}0]", "{\"\":0},".repeat(MIB / 2))), "50,000 objects and lists"),
        (with_body("[".repeat(MIB)), "nested more than 32 deep"),
        (circle.read("1.pbem") + &"0123456\n".repeat(19 * MIB), "limit of 128 MiB"),
    ];
    for (text, words) in files {
        circle.write("large.pbem", text);
        refused(&alice, "verify large.pbem", words);
        refused(&alice, "receive large.pbem", words);
    }
    std::fs::File::create(circle.path("large.pbem")).unwrap().set_len(5 << 30).unwrap();
    refused(&alice, "verify large.pbem", "limit of 300 MiB");
    refused(&alice, "verify - < /dev/zero", "limit of 300 MiB");
}

#[test]
fn dice_seats_and_text() {
    let circle = Circle::new();
    let (alice, bob) = circle.pair("open");
    refused(&bob, "roll 10001d6", "from 1 to 10000");
    refused(&bob, "roll 99999999999999999999 x d6", "from 1 to 10000");
    refused(&bob, "roll d1000001", "from 2 to 1000000");
    let seats: String = (1..=16).map(|number| format!(" --seat p{number}")).collect();
    refused(&alice, &format!("new crowd{seats}"), "at most 16 seats");
    refused(&bob, &format!("roll 10000 x d6 --for {}", "x".repeat(100_000)), "from 0 to 1000");
    circle.write("long.txt", "x".repeat(4 * MIB));
    refused(&bob, "say --file long.txt", "limit of 4 MiB");
    refused(&bob, "seal plan --file long.txt", "at most 100,000 bytes");
    circle.write("long.txt", "x".repeat(10 * MIB + 1));
    refused(&bob, "do --file long.txt", "limit of 10 MiB");
    bob.ok("status").never("Drafted");
}

#[test]
fn scenarios() {
    let circle = Circle::new();
    let alice = circle.player("alice");
    let (snow, siege) = (alice.ok("scenarios blood-on-the-snow").out, "extends = 'rebellion'\n");
    let rows = |columns, rows| format!("'{}',", ".".repeat(columns)).repeat(rows);
    let files = [
        (format!("{siege}map.rows = [{}]", rows(65, 62)), "from 3 to 64"),
        (format!("{siege}map.rows = [{}]", rows(50, 60_000)), "from 3 to 99"),
        (
            format!(
                "{siege}formations.g.forces = [{}]",
                "{units.archers = 200, zone = 'palace'},".repeat(20)
            ),
            "700",
        ),
        (snow.replace("count = 34,", "count = 201,"), "from 1 to 200"),
        (snow.replace("count = 5,", "count = 300,"), "from 2 to 1000"),
        (format!("cups.fate.chits = [{}]", "'a',".repeat(900_000)), "from 0 to 10000"),
        (format!("about = {}", "[".repeat(MIB)), "line 1"),
        (format!("about = '{}'", "x".repeat(4 * MIB)), "limit of 4 MiB"),
    ];
    for (text, words) in files {
        circle.write("large.toml", text);
        refused(&alice, "new large --scenario large.toml --me alice --seat bob", words);
    }
}

#[test]
fn a_pasted_block_that_explodes() {
    // Stretches that each end on a byte can be joined, so 2 GiB need not be compressed here.
    let mut encoder = DeflateEncoder::new(Vec::new(), Compression::best());
    encoder.write_all(&vec![b' '; MIB]).and_then(|()| encoder.flush()).unwrap();
    let mut payload = [vec![0; 32], encoder.get_ref().repeat(2048)].concat();
    payload.extend(&Sha256::digest(&payload)[..8]);
    let (circle, letters) = (Circle::new(), data_encoding::BASE32_NOPAD.encode(&payload));
    circle.write("turn.txt", format!("BEGIN PBEM 1\n{letters}\nEND PBEM 1\n"));
    refused(&circle.player("judge"), "verify turn.txt", "unpacks past the limit");
}

#[test]
fn a_story_that_is_mostly_line_breaks_is_told_on_few_lines() {
    let circle = Circle::new();
    let (alice, bob) = circle.pair("open");
    circle.write("orders.txt", "1204 to 1307\n".repeat(500));
    circle.write("breaks.txt", format!("first{}last", "\n".repeat(90_000)));
    for command in ["say --file orders.txt", "say --file breaks.txt", "seal plan --file breaks.txt"]
    {
        bob.ok(command);
    }
    bob.ok("reveal plan");
    bob.ok("roll d6");
    bob.ok("send --file 2.pbem");
    let folded = format!("> first{}last\n", "\u{b6}".repeat(90_000));
    for line in ["receive 2.pbem", "log", "show", "explain 6", "verify 2.pbem"] {
        let output = within_1_gb(&alice, line);
        let told = String::from_utf8(output.stdout).unwrap();
        assert!(output.status.success() && told.contains(&folded), "{line}");
        assert!(told.lines().count() < 600, "{line}");
        assert!(line.starts_with("verify") || told.matches("> 1204 to 1307\n").count() == 500);
    }
}
