//! The club's mail, through a post office on loopback.

use mail_parser::{Message, MessageParser};

use super::server::Server;
use super::{let_days_pass, sit_down};
use crate::mail::eventually;
use crate::mail::office::{Office, PASSWORD};
use crate::support::{Circle, Player};

const ALICE: &str = "alice@club.test";

/// Waits until Alice has had so many mails, and gives the last.
fn mail(office: &Office, count: usize) -> Message<'static> {
    eventually("the mail comes", || office.mailbox("alice").len() >= count);
    let all = office.mailbox("alice");
    assert_eq!(all.len(), count);
    MessageParser::default().parse(all[count - 1].as_bytes()).unwrap().into_owned()
}

fn follow(server: &Server, mail: &Message, kind: &str) {
    let text = mail.body_text(0).unwrap();
    let link = text.split_whitespace().find(|word| word.contains(kind)).unwrap();
    assert_eq!(server.post(link, "").unwrap().0, 200);
}

fn round(bob: &Player, alice: &Player) {
    bob.ok("fetch");
    bob.ok("send");
    alice.ok("fetch");
    alice.ok("send");
}

fn mailing_club(folder: &Circle, office: &Office) -> Server {
    let smtp = format!("smtp://127.0.0.1:{}", office.smtp);
    let keeper = folder.player("keeper").with_env("PBEM_CLUB_SMTP", &smtp);
    Server::start(keeper.command("club serve --dir club --port 0 --from club@club.test"))
}

#[test]
fn a_reminder_comes_on_the_last_day() {
    let (folder, office) = (Circle::new(), Office::open());
    let server = mailing_club(&folder, &office);
    let (alice, bob) = sit_down(&folder, &server, "--days 3");
    alice.ok(&format!("club notify {ALICE}"));
    follow(&server, &mail(&office, 1), "/confirm/");
    bob.ok("send");
    assert!(!mail(&office, 2).body_text(0).unwrap().contains("nearly up"));
    let_days_pass(&folder, 2);
    assert!(mail(&office, 3).body_text(0).unwrap().contains("nearly up"));
}

#[test]
fn twenty_rolls_take_one_sitting_and_one_notice() {
    let (folder, office) = (Circle::new(), Office::open());
    let server = mailing_club(&folder, &office);
    let (alice, bob) = sit_down(&folder, &server, "");
    alice.ok(&format!("club notify {ALICE}"));
    let confirmation = mail(&office, 1);
    alice.exits(2, &format!("club notify {ALICE}")).says("within the hour");
    // Until she confirms, she is told nothing.
    round(&bob, &alice);
    follow(&server, &confirmation, "/confirm/");

    bob.ok("fetch");
    for roll in 1..=20 {
        bob.ok(&format!("roll 2d6 --for 'attack {roll}'"));
        bob.ok("send --wait").says(&format!("attack {roll} (2d6):")).says("Your move");
    }
    bob.ok("send");
    let notice = mail(&office, 2);
    assert!(notice.subject().unwrap().contains("[alice to move]"));
    assert!(
        ["attack 20 (2d6):", "#game="].iter().all(|it| notice.body_text(0).unwrap().contains(it))
    );
    assert_eq!(notice.attachment(0).unwrap().contents(), bob.log("ice").as_bytes());

    follow(&server, &notice, "/stop/");
    alice.ok("fetch");
    alice.ok("send");
    round(&bob, &alice);
    follow(&server, &confirmation, "/confirm/");
    bob.ok("fetch");
    bob.ok("say 'The last word.'");
    bob.ok("send");
    assert!(mail(&office, 3).body_text(0).unwrap().contains("The last word."));
}

#[test]
fn an_address_that_is_refused_can_be_changed_at_once() {
    let (folder, office) = (Circle::new(), Office::open());
    let server = mailing_club(&folder, &office);
    let (alice, _) = sit_down(&folder, &server, "");
    alice.ok("club notify nobody@club.test");
    eventually("she is told", || {
        alice.exits(2, "club notify nobody@club.test").has("give another")
    });
    alice.ok(&format!("club notify {ALICE}"));
    assert!(mail(&office, 1).message_id().unwrap().ends_with("@club.test"));
}

#[test]
#[cfg(unix)]
fn a_password_goes_in_clear_only_to_this_computer() {
    // The second is the same office, by a name that the club does not know for loopback.
    for (host, signs_in) in [("127.0.0.1", true), ("127.1", false)] {
        let (folder, office) = (Circle::new(), Office::open());
        let smtp = format!("smtp://club:{PASSWORD}@{host}:{}", office.smtp);
        let keeper = folder.player("keeper").with_env("PBEM_CLUB_SMTP", &smtp);
        let server =
            Server::start(keeper.command("club serve --dir club --port 0 --from club@club.test"));
        let (alice, _) = sit_down(&folder, &server, "");
        let again = format!("club notify {ALICE}");
        alice.ok(&again);
        eventually("it has tried", || {
            !office.mailbox("alice").is_empty() || alice.exits(2, &again).has("give another")
        });
        let has_heard = |word| office.state().heard.iter().any(|line| line.starts_with(word));
        assert_eq!((has_heard("EHLO"), has_heard("AUTH")), (true, signs_in));
    }
}
