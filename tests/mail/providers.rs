//! What real providers are reported to do, beyond the RFCs or against them.

use super::office::{Office, PASSWORD, Withholding};
use super::*;

/// Yahoo.
#[test]
fn a_server_that_cannot_search_headers_gives_up_its_turns() {
    let office = Office::open();
    office.state().cannot_search = Some("HEADER");
    let (alice, bob) = office.pair();
    bob.ok("send");
    alice.ok("fetch").says("Your move").never("says:");
}

#[test]
fn setting_up_finds_out_what_the_server_cannot_search() {
    let office = Office::open();
    let (alice, bob) = office.pair();
    let setup = office.setup("alice", "plain");
    office.state().cannot_search = Some("SUBJECT");
    alice.exits(2, &setup).says("would not search the folder INBOX").says("pbem receive");
    office.state().cannot_search = Some("TEXT");
    alice.ok(&setup).says("only mail with [pbem] in its subject");
    bob.ok("send");
    alice.ok("fetch").says("Your move").says("only mail with [pbem] in its subject");
}

#[test]
fn a_message_that_the_server_withholds_holds_up_no_other() {
    use Withholding::*;
    for how in [Refuse, RefuseBody, Omit, HangUp, SpoilSearch] {
        let office = Office::open();
        let (alice, bob) = office.pair();
        let carol = office.player(&alice.circle, "carol");
        carol.ok("new snow --me carol --seat alice --address alice=alice@club.test");
        carol.ok("send");
        bob.ok("send");
        (0..5).for_each(|_| office.deliver("alice", &message("shop@club.test", "Sale", &[])));
        office.state().withheld = Some((1, how));
        alice.ok("fetch").says("Your move").says("will ask for again").never("snow");
        office.state().withheld = None;
        alice.ok("fetch").says("An invitation from carol@club.test").never("will ask for again");
    }
}

#[test]
fn a_busy_server_is_no_bad_password() {
    let office = Office::open();
    let (alice, bob) = office.pair();
    let gmail = "NO [ALERT] Too many simultaneous connections. (Failure)";
    for busy in [gmail, "NO [LIMIT] LOGIN Rate limit hit.", "NO Server Unavailable. 15"] {
        office.state().login_refusal = Some(busy);
        alice.exits(2, "fetch").says("just now").never("app password");
    }
    for wrong in ["NO LOGIN failed.", "NO [AUTHENTICATIONFAILED] Wrong. Try again later."] {
        office.state().login_refusal = Some(wrong);
        alice.exits(2, "watch").says("app password");
    }
    office.state().login_refusal = None;
    let watch = Watch::start(&alice);
    office.state().login_refusal = Some(gmail);
    office.go_down();
    office.state().down = false;
    watch.comes_to_say("Too many simultaneous connections");
    office.state().login_refusal = None;
    bob.ok("send");
    watch.comes_to_say("Your move");
}

#[test]
fn dice_come_back_through_a_server_that_indexes_late() {
    let office = Office::open();
    let (alice, bob) = office.pair();
    let _watch = Watch::start(&alice);
    office.state().index_lag = Duration::from_secs(2);
    bob.ok("roll 2d6 --for assault");
    bob.ok("send --to bob --wait 60").says("since your last turn").says("Your move");
}

#[test]
fn a_turn_that_is_indexed_after_a_later_mail_is_not_skipped() {
    let office = Office::open();
    let (alice, bob) = office.pair();
    office.state().index_lag = Duration::from_secs(3600);
    bob.ok("send");
    office.state().index_lag = Duration::ZERO;
    office.deliver("alice", &message("bob@club.test", "Re: [pbem] ice", &[(PLAIN, "Sent!")]));
    alice.ok("fetch").never("Your move");
    office.state().indexed_at.clear();
    alice.ok("fetch").says("Your move");
    assert_eq!(office.state().downloads, 2, "each is read once");
}

#[test]
fn a_bookmark_of_the_first_release_hides_nothing() {
    let office = Office::open();
    let (alice, bob) = office.pair();
    bob.ok("send");
    let bookmark = format!(r#"{{"scope": "{}", "uid": 1}}"#, "ab".repeat(32));
    alice.circle.write("homes/alice/mail/bookmark.json", bookmark);
    alice.ok("fetch").says("Your move");
}

#[test]
fn a_watch_sends_dice_again_to_one_who_was_deferred() {
    let office = Office::open();
    let (alice, bob) = office.pair();
    let watch = Watch::start(&alice);
    office.state().deferred = Some("bob@");
    bob.ok("roll 1d6");
    bob.ok("send --to bob");
    watch.comes_to_say("bob@club.test (450");
    assert!(!watch.said().contains("mailed."));
    office.state().deferred = None;
    eventually("the dice are mailed", || office.mailbox("bob").len() == 2);
}

/// iCloud.
#[test]
fn the_two_servers_may_want_different_names() {
    let office = Office::open();
    let (alice, bob) = office.pair();
    let setup = office.setup("alice", "plain");
    office.state().wants_bare_names = true;
    alice.exits(2, "mail test").says("for alice@club.test").says("--imap-user");
    alice.exits(2, &format!("{setup} --imap-user a@club.test")).says("for a@club.test");
    alice.ok(&setup).says("took the login");
    alice.ok("mail").says("signing in as alice@club.test").says(", as alice\n");
    bob.ok("send");
    alice.ok("fetch").says("Your move");
    let whole_name =
        data_encoding::BASE64.encode(format!("\0alice@club.test\0{PASSWORD}").as_bytes());
    office.state().heard.clear();
    alice.ok("send");
    assert!(office.state().heard.contains(&format!("AUTH PLAIN {whole_name}")));
}

/// Exchange.
#[test]
fn a_server_may_offer_only_auth_login() {
    let office = Office::open();
    let (_, bob) = office.pair();
    office.state().mechanisms = Some("NTLM LOGIN");
    bob.with_env("PBEM_MAIL_PASSWORD", "hunter2").exits(2, "send").says("535").never("hunter2");
    bob.ok("send").says("Mailed");
    assert!(office.state().heard.contains(&"AUTH LOGIN".to_owned()));
}
