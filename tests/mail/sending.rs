//! Setting up an account, and sending through servers that fail.

use super::office::{Mishap, Office, PASSWORD};
use super::*;

fn outbox(player: &Player) -> u64 {
    player.ok("mail --json").json()["games"][0]["outbox"].as_u64().unwrap()
}

fn holds(folder: &std::path::Path, text: &str) -> bool {
    folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).any(|path| match path.is_dir() {
        true => holds(&path, text),
        false => String::from_utf8_lossy(&std::fs::read(path).unwrap()).contains(text),
    })
}

#[test]
fn a_rejected_login_explains_app_passwords_and_offers_the_file() {
    let office = Office::open();
    let (alice, bob) = office.pair();
    let careless = bob.with_env("PBEM_MAIL_PASSWORD", "my-ordinary-one");
    let said = careless.exits(2, "send");
    said.says("535").says("app password").says("pbem send --file").never("my-ordinary-one");
    said.never("AUTH");
    careless.exits(2, "fetch").says("app password").never("my-ordinary-one");
    careless.exits(2, "watch").says("app password");
    let signed = bob.log("ice");
    assert_eq!(outbox(&bob), 1);
    careless.ok("send --file turn.pbem");
    assert_eq!((bob.circle.read("turn.pbem"), outbox(&bob)), (signed, 0));
    alice.ok("receive turn.pbem");
    assert!(
        !holds(&bob.circle.path(""), "my-ordinary-one") && !holds(&bob.circle.path(""), PASSWORD)
    );
}

#[test]
fn a_turn_that_could_not_go_goes_again_as_the_same_bytes() {
    for (mishap, cause, copies) in
        [(Mishap::Busy, "451", 1), (Mishap::DropAfterAccepting, "may have gone", 2)]
    {
        let office = Office::open();
        let (alice, bob) = office.pair();
        bob.ok("say Forward");
        office.state().mishaps.push_back(mishap);
        // Keeping the move is the hard case: the second `send` must not sign a pass.
        bob.exits(2, "send --to bob").says(cause).says("outbox");
        let signed = bob.log("ice");
        bob.ok("send").says("Mailed to alice@club.test");
        let offered = office.state().offered.clone();
        assert_eq!((offered.len(), &offered[1]), (3, &offered[2]));
        assert_eq!((office.mailbox("alice").len(), outbox(&bob)), (copies, 0));
        alice.ok("fetch").says("Forward");
        assert_eq!((alice.log("ice"), bob.log("ice")), (signed.clone(), signed));
    }
}

#[test]
fn a_second_send_mails_nothing_unless_asked() {
    let office = Office::open();
    let (_, bob) = office.pair();
    bob.ok("send");
    bob.ok("send").says("Nothing new to send").never("Mailed");
    assert_eq!(office.mailbox("alice").len(), 1);
    bob.ok("send --again").says("Mailed");
    assert_eq!(office.mailbox("alice").len(), 2);
}

#[test]
fn a_server_that_is_down_loses_nothing() {
    let office = Office::open();
    let (alice, bob) = office.pair();
    office.go_down();
    bob.exits(2, "send").says("outbox");
    bob.exits(2, "fetch").says("connection to 127.0.0.1");
    office.state().down = false;
    bob.ok("send");
    alice.ok("fetch").says("Your move");
}

#[test]
fn one_dead_address_does_not_stop_the_others() {
    let (office, circle) = (Office::open(), Circle::new());
    let alice = office.player(&circle, "alice");
    alice.ok("new ice --me alice --seat bob --seat judge:referee --address bob=bob@club.test");
    alice.ok("send").says("no address for judge").says("Wrote");
    assert!(office.state().offered.is_empty());
    alice.ok("mail address judge nobody@club.test");
    alice.exits(2, "send --again").says("Mailed to bob@club.test.").says("nobody@club.test (");
    alice.ok("mail address judge=judge@club.test");
    alice.ok("send --again");
    assert_eq!(office.state().offered[1].0, ["bob@club.test", "judge@club.test"]);
}

#[test]
fn one_deferred_address_holds_up_no_other_and_gets_the_same_bytes_later() {
    let (office, circle) = (Office::open(), Circle::new());
    let alice = office.player(&circle, "alice");
    alice.ok("new ice --me alice --seat bob --seat carol \
        --address bob=bob@club.test --address carol=carol@club.test");
    office.state().deferred = Some("bob@");
    let said = alice.exits(2, "send");
    said.says("Mailed to carol@club.test.").says("bob@club.test (450").says("outbox");
    alice.exits(2, "send").says("bob@club.test (450").never("Mailed");
    assert_eq!((office.mailbox("carol").len(), outbox(&alice)), (1, 1));
    office.state().deferred = None;
    alice.ok("send").says("Mailed to bob@club.test.");
    assert_eq!((office.mailbox("bob"), outbox(&alice)), (office.mailbox("carol"), 0));
    alice.ok("send --again").says("Mailed to bob@club.test, carol@club.test.");
}

#[test]
fn a_turn_that_reached_nobody_waits_for_a_better_address() {
    let office = Office::open();
    let (_, bob) = office.pair();
    bob.ok("mail address alice nobody@club.test");
    bob.exits(2, "send").says("nobody@club.test (550").says("outbox").never("Mailed");
    bob.ok("mail address alice alice@club.test");
    bob.ok("send").says("Mailed to alice@club.test.");
}

#[test]
fn a_token_comes_from_a_command_and_is_never_shown() {
    let (office, circle) = (Office::open(), Circle::new());
    let (alice, setup) = (circle.player("alice"), office.setup("alice", "plain"));
    alice.exits(2, &setup).says("PBEM_MAIL_PASSWORD");
    let failing = format!("{setup} --password-command 'echo {PASSWORD}&& exit 3'");
    alice.exits(2, &failing).says("password command failed").never(PASSWORD);
    let stale = format!("{setup} --oauth --password-command 'echo stale-token'");
    alice.exits(2, &stale).says("expires").never("stale-token");
    alice.ok(&format!("{setup} --oauth --password-command 'echo {PASSWORD}'")).never(PASSWORD);
    alice.ok("mail").says("token").never(PASSWORD);
    let heard = office.state().heard.join("\n");
    assert!(heard.contains("AUTH XOAUTH2") && heard.contains("AUTHENTICATE XOAUTH2"), "{heard}");
}

/// Nothing here connects: these are only written and read back.
#[test]
fn the_usual_providers_are_known_from_the_address() {
    let alice = Circle::new().player("alice");
    for (typed, smtp, oauth) in [
        ("alice@gmail.com", "tls://smtp.gmail.com:465", false),
        ("alice@iCloud.com", "starttls://smtp.mail.me.com:587", false),
        ("alice@hotmail.co.uk", "starttls://smtp-mail.outlook.com:587", true),
        ("alice@club.test --provider fastmail", "tls://smtp.fastmail.com:465", false),
    ] {
        alice.ok(&format!("mail setup {typed} --no-test"));
        let account = alice.ok("mail --json").json()["account"].take();
        assert_eq!((&account["smtp"], &account["oauth"]), (&smtp.into(), &oauth.into()));
    }
    alice.exits(2, "mail setup alice@club.test --no-test").says("--smtp");
}

#[test]
fn a_slip_in_the_settings_is_located_and_never_quoted() {
    let alice = Circle::new().player("alice");
    let good = "address = 'a@club.test'\nsmtp = '127.0.0.1:465'\nimap = '127.0.0.1:993'\n";
    let write =
        |more: &str| alice.circle.write("homes/alice/mail/settings.toml", format!("{good}{more}"));
    for (line, cause) in [
        ("password = 'hunter2'", "only a `password_command`"),
        ("password_command = hunter2", "line 4"),
        ("oauth = 'hunter2'", "line 4"),
    ] {
        write(line);
        alice.exits(2, "mail").says(cause).never("hunter2");
    }
    write("from_a_later_version = 1");
    alice.ok("mail").says("Ignores the unknown setting `from_a_later_version`");
}
