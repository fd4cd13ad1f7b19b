//! What the mail RFCs ask of a client, where a library does not see to it.

use mail_parser::{MessageParser, MimeHeaders};

use super::office::{Mishap, Office, PASSWORD};
use super::*;

fn has_heard(office: &Office, words: &str) -> bool {
    office.state().heard.iter().any(|line| line.contains(words))
}

/// RFC 3501, section 6.2.3.
#[test]
fn login_is_not_used_where_it_is_disabled() {
    let office = Office::open();
    office.state().login_disabled = true;
    let (alice, bob) = office.pair();
    bob.ok("send");
    alice.ok("fetch").says("Your move");
    assert!(has_heard(&office, "AUTHENTICATE PLAIN") && !has_heard(&office, "LOGIN"));
}

/// RFC 3501, sections 7.1.4 and 7.1.5.
#[test]
fn the_greeting_says_whether_to_sign_in() {
    let office = Office::open();
    let (alice, bob) = office.pair();
    bob.ok("send");
    office.state().greeting = Some("* BYE too many callers");
    alice.exits(2, "fetch").says("turning callers away");
    office.state().greeting = Some("* PREAUTH welcome");
    alice.ok("fetch").says("Your move");
    alice.ok(&format!("{} --no-test", office.setup("alice", "starttls")));
    alice.exits(2, "fetch").says("offers no TLS");
    assert!(!has_heard(&office, "LOGIN") && !has_heard(&office, "STARTTLS"));
}

/// RFC 3501, section 7.1.
#[test]
fn an_alert_is_shown_without_the_password() {
    let office = Office::open();
    let (alice, _) = office.pair();
    office.state().alert = Some("Your mailbox is nearly full");
    alice.ok("fetch").says("127.0.0.1 says: Your mailbox is nearly full");
    office.state().alert = Some("hunter2 is no app password");
    let said = alice.with_env("PBEM_MAIL_PASSWORD", "hunter2").exits(2, "fetch");
    said.says("rejected the login").says("is no app password").never("hunter2");
}

/// RFC 3501, section 5.1.3.
#[test]
fn a_folder_may_have_any_name() {
    let (office, circle) = (Office::open(), Circle::new());
    let (alice, setup) = (office.player(&circle, "alice"), office.setup("alice", "plain"));
    alice.ok(&format!("{setup} --folder Züge")).says("took the login");
    alice.exits(2, &format!("{setup} --folder Zuge")).says("would not read the folder Zuge");
}

/// RFC 4954, section 4.
#[test]
fn a_long_token_goes_on_a_line_of_its_own() {
    let (office, circle) = (Office::open(), Circle::new());
    let token = format!("{PASSWORD}{}", "x".repeat(2000));
    let alice = circle.player("alice").with_env("PBEM_MAIL_PASSWORD", &token);
    alice.ok(&format!("{} --oauth", office.setup("alice", "plain"))).says("took the login");
}

/// RFC 5321, sections 3.3 and 4.1.1.10.
#[test]
fn a_message_waits_for_its_prompt_and_a_failure_still_ends_with_quit() {
    let office = Office::open();
    let (_, bob) = office.pair();
    office.state().mishaps.push_back(Mishap::NoPrompt);
    bob.exits(2, "send").says("250 where 354 was due").says("outbox");
    assert!(office.state().heard.ends_with(&["DATA".to_owned(), "QUIT".to_owned()]));
    bob.ok("send").says("Mailed");
}

/// RFC 5322, sections 2.1.1 and 2.3; RFC 2047; RFC 2387, section 3.1.
#[test]
fn a_message_is_short_ascii_lines_whatever_it_tells() {
    let (office, circle) = (Office::open(), Circle::new());
    let (alice, title) = (office.player(&circle, "alice"), "Ледовое побоище, ".repeat(5) + "1242");
    alice.ok(&format!(
        "new ice --scenario blood-on-the-snow --title '{title}' --me alice --seat bob --address bob=bob@club.test"
    ));
    alice.ok("send");
    let text = office.mailbox("bob").remove(0);
    let is_lawful = |line: &str| line.len() <= 998 && !line.contains(['\r', '\n', '\0']);
    assert!(text.is_ascii() && text.split("\r\n").all(is_lawful));
    let mail = MessageParser::new().parse(&text).unwrap();
    assert_eq!(mail.subject(), Some(&*format!("[pbem] [bob to join] {title}")));
    assert!(mail.date().is_some() && mail.from().is_some() && mail.message_id().is_some());
    let page = mail.parts.iter().find(|part| part.is_content_type("multipart", "related"));
    assert_eq!(page.unwrap().content_type().unwrap().attribute("type"), Some("text/html"));
}
