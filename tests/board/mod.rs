//! The board: its server by plain HTTP, and its page in a browser.

pub mod client;
mod server;

use std::process::Command;

use crate::mail::office::{Office, PASSWORD};
use crate::support::project;

/// Runs one file of browser tests against the real program, with a post office to hand.
fn in_a_browser(file: &str) {
    let (office, mut node) = (Office::open(), Command::new("node"));
    let server = |port| format!("plain://127.0.0.1:{port}");
    node.env("OFFICE_SMTP", server(office.smtp)).env("OFFICE_IMAP", server(office.imap));
    node.env("OFFICE_PASSWORD", PASSWORD);
    node.arg(file).current_dir(project().join("tests/board/browser"));
    let status = node.env("PBEM", env!("CARGO_BIN_EXE_pbem")).status().expect("Node.js is needed");
    assert!(status.success(), "{file} failed");
}

macro_rules! browser_tests {
    ($($name:ident: $file:literal,)*) => {$(
        #[test]
        #[ignore = "needs browsers and the page, which .ci/browser gets ready"]
        fn $name() {
            in_a_browser($file);
        }
    )*};
}

browser_tests! {
    in_a_browser_blood_on_the_snow_is_played: "snow.test.js",
    in_a_browser_the_sieges_are_played: "siege.test.js",
    in_a_browser_the_open_table_is_played: "open-table.test.js",
    in_a_browser_cards_and_rounds_are_played: "cards.test.js",
    in_a_browser_keys_and_mail_are_managed: "home.test.js",
    in_a_browser_secrets_and_markup_stay_put: "safety.test.js",
    in_a_browser_no_work_is_lost: "work.test.js",
    in_a_browser_a_seat_is_chosen_and_given_up: "joining.test.js",
    in_a_browser_words_and_secrets_are_shown_truly: "telling.test.js",
    in_a_browser_a_crowded_table_is_drawn_whole: "table.test.js",
    in_a_browser_pieces_are_moved_by_hand: "pieces.test.js",
    in_a_browser_archived_games_replay: "archive.test.js",
    in_a_browser_the_page_stands_alone: "page.test.js",
    in_a_browser_the_store_is_guarded_and_kept: "store.test.js",
    in_a_browser_mishaps_are_mended: "mishaps.test.js",
    in_a_browser_an_archive_checks_itself: "checking.test.js",
    in_a_browser_two_phones_play_at_a_club: "at-the-club.test.js",
    in_a_browser_a_tournament_is_directed: "directing.test.js",
    in_a_browser_a_phone_plays: "phone.test.js",
    in_a_browser_webkit_plays_a_whole_game: "webkit.test.js",
}
