//! The board: its server by plain HTTP, and its page in a browser.

pub mod client;
mod server;

use std::process::Command;

use rayon::prelude::*;

use crate::mail::office::{Office, PASSWORD};
use crate::support::{Player, project};

impl Player {
    pub fn board(&self) -> client::Board {
        client::Board::start(self.command("board --no-open --port 0"))
    }
}

/// Runs one file of browser tests against the real program, with a post office to hand.
fn passes(file: &str) -> bool {
    let (office, mut node) = (Office::open(), Command::new("node"));
    let server = |port| format!("plain://127.0.0.1:{port}");
    node.env("OFFICE_SMTP", server(office.smtp)).env("OFFICE_IMAP", server(office.imap));
    node.env("OFFICE_PASSWORD", PASSWORD);
    node.arg(file).current_dir(project().join("tests/board/browser"));
    node.env("PBEM", env!("CARGO_BIN_EXE_pbem")).status().expect("Node.js is needed").success()
}

/// Every `browser/*.test.js`, or those whose names start with `PBEM_BROWSER_TESTS`.
#[test]
#[ignore = "needs browsers and the page, which .ci/browser gets ready"]
fn in_a_browser() {
    let wanted = std::env::var("PBEM_BROWSER_TESTS").unwrap_or_default();
    let folder = project().join("tests/board/browser").read_dir().unwrap();
    let names = folder.map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let files: Vec<_> =
        names.filter(|it| it.starts_with(&wanted) && it.ends_with(".test.js")).collect();
    assert!(!files.is_empty(), "no file of browser tests starts with `{wanted}`");
    let failed: Vec<_> = files.iter().par_bridge().filter(|file| !passes(file)).collect();
    assert!(failed.is_empty(), "{failed:?} failed");
}
