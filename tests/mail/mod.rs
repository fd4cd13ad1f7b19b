//! Mail: what a turn can be wrapped in, and sending and fetching it.

mod certificates;
mod fetching;
mod gaps;
mod killed;
mod letters;
mod limits;
mod live;
pub mod office;
mod pasted;
mod providers;
mod saved;
mod sending;
mod standards;
mod unread;
mod watching;
mod wrappings;

use std::io::Write;
use std::process::{Child, Stdio};
use std::time::{Duration, Instant};

use data_encoding::BASE32_NOPAD;
use serde_json::Value;
use sha2::{Digest, Sha256};

use crate::support::{Circle, Player};

/// Alice and Bob at the open table, with Bob's join and ask (events 1 to 3) signed and written to
/// `2.pbem`. Alice has yet to see them.
fn bob_has_asked() -> (Circle, Player, Player) {
    let circle = Circle::new();
    let (alice, bob) = circle.pair("open");
    bob.ok("say 'The café is stormed'");
    bob.ok("roll 2d6 --for assault");
    bob.ok("send --file 2.pbem");
    (circle, alice, bob)
}

/// How the player's only game stands.
fn standing(player: &Player) -> Value {
    player.ok("status --json").json()["games"][0].take()
}

#[track_caller]
pub fn eventually(what: &str, mut holds: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(60);
    while !holds() {
        assert!(Instant::now() < deadline, "it never came about that {what}");
        std::thread::sleep(Duration::from_millis(25));
    }
}

/// A `pbem watch` that stops when this is dropped.
pub struct Watch {
    child: Child,
    output: std::path::PathBuf,
}

impl Watch {
    pub fn start(player: &Player) -> Self {
        let output = player.home.with_extension("watch");
        let file = std::fs::File::create(&output).unwrap();
        let mut command = player.command("watch --poll 1");
        let child = command.stdout(Stdio::from(file.try_clone().unwrap())).stderr(file).spawn();
        let watch = Self { child: child.unwrap(), output };
        watch.comes_to_say("Watching");
        watch
    }

    pub fn said(&self) -> String {
        std::fs::read_to_string(&self.output).unwrap()
    }

    #[track_caller]
    pub fn comes_to_say(&self, words: &str) {
        eventually(&format!("the watch says `{words}`"), || self.said().contains(words));
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
        if std::thread::panicking() {
            eprintln!("The watch said:\n{}", self.said());
        }
    }
}

/// A message as a mail program would write it. Each part is its headers and its encoded body.
fn message(from: &str, subject: &str, parts: &[(&str, &str)]) -> String {
    let boundary = format!("=_{}", parts.iter().map(|(_, body)| body.len()).sum::<usize>());
    let parts: String = parts
        .iter()
        .map(|(head, body)| format!("--{boundary}\r\n{head}\r\n\r\n{body}\r\n"))
        .collect();
    format!(
        "From: {from}\r\nSubject: {subject}\r\nMIME-Version: 1.0\r\n\
         Content-Type: multipart/mixed;\r\n boundary=\"{boundary}\"\r\n\r\n{parts}--{boundary}--\r\n"
    )
}

const PLAIN: &str = "Content-Type: text/plain";
const ATTACHED: &str = "Content-Type: application/octet-stream; name=\"turn.pbem\"\r\nContent-Transfer-Encoding: base64";

fn base64(bytes: impl AsRef<[u8]>) -> String {
    data_encoding::BASE64_MIME.encode(bytes.as_ref())
}

/// A block as `docs/format-files.md` specifies it.
fn block_of(game: &str, events: &[u8]) -> String {
    let mut deflater = flate2::write::DeflateEncoder::new(Vec::new(), flate2::Compression::fast());
    deflater.write_all(events).unwrap();
    let mut payload = [hex::decode(game).unwrap(), deflater.finish().unwrap()].concat();
    payload.extend(&Sha256::digest(&payload)[..8]);
    format!("BEGIN PBEM 1\n{}\nEND PBEM 1\n", BASE32_NOPAD.encode(&payload))
}

fn utf16(text: &str) -> Vec<u8> {
    "\u{feff}".encode_utf16().chain(text.encode_utf16()).flat_map(u16::to_le_bytes).collect()
}

/// RFC 2045's encoding, with soft breaks at 76 columns.
fn quoted_printable(text: &str) -> String {
    let line = |line: &str| {
        let (mut encoded, mut column) = (String::new(), 0);
        for byte in line.bytes() {
            let plain = byte == b' ' || byte.is_ascii_graphic() && byte != b'=';
            let piece = if plain { char::from(byte).to_string() } else { format!("={byte:02X}") };
            if column + piece.len() > 75 {
                encoded += "=\r\n";
                column = 0;
            }
            column += piece.len();
            encoded += &piece;
        }
        encoded + "\r\n"
    };
    text.lines().map(line).collect()
}
