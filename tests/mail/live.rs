//! Games through real servers. `.ci/mail` starts them and runs these.

use std::path::PathBuf;

use super::*;

fn variable(name: &str) -> String {
    std::env::var(name).expect("run these tests with .ci/mail")
}

fn servers() -> PathBuf {
    variable("PBEM_TEST_SERVERS").into()
}

/// The tests share the servers, so each has its own names. Half the players use STARTTLS.
fn player(circle: &Circle, name: &str) -> Player {
    let ports = variable("PBEM_TEST_PORTS");
    let ports: Vec<&str> = ports.split(' ').collect();
    let (scheme, at) = if name.len().is_multiple_of(2) { ("tls", 0) } else { ("starttls", 2) };
    let (smtp, imap, ca) = (ports[at], ports[at + 1], servers().join("ca.pem"));
    let player =
        circle.player(name).with_env("PBEM_MAIL_PASSWORD", &variable("PBEM_TEST_PASSWORD"));
    player.ok(&format!(
        "mail setup {name}@club.test --smtp {scheme}://127.0.0.1:{smtp} --imap {scheme}://127.0.0.1:{imap} --ca {ca:?}"
    ));
    player
}

/// Players who pass nothing to each other but mail.
struct Table {
    seats: Vec<(String, Player)>,
    /// Whoever sent last.
    latest: usize,
}

impl Table {
    /// The first of `seats` invites the rest, who join from the mail that `fetch` points out.
    fn invite(options: &str, seats: &[&str]) -> Self {
        let circle = Circle::new();
        let names: Vec<&str> = seats.iter().map(|seat| seat.split(':').next().unwrap()).collect();
        let others = seats.iter().zip(&names).skip(1);
        let others: String = others
            .map(|(seat, name)| format!(" --seat {seat} --address {name}={name}@club.test"))
            .collect();
        let players: Vec<_> =
            names.iter().map(|&name| (name.to_owned(), player(&circle, name))).collect();
        players[0].1.ok(&format!("new war {options} --me {}{others}", seats[0]));
        players[0].1.ok("send").says("Mailed");
        for (_, player) in &players[1..] {
            let mut file = Value::Null;
            eventually("the invitation arrives", || {
                file = player.ok("fetch --json").json()["invitations"][0]["file"].clone();
                file.is_string()
            });
            player.ok(&format!("join {file}"));
        }
        Self { seats: players, latest: 0 }
    }

    fn catch_up(&self, player: &Player) {
        let log = self.seats[self.latest].1.log("war");
        eventually("the turn arrives", || {
            player.ok("fetch");
            player.log("war").starts_with(&log)
        });
    }

    /// One player fetches, plays if it is his move, and sends. False once the game is over.
    fn play(&mut self, as_bot: bool) -> bool {
        let next = standing(&self.seats[self.latest].1)["next"].take();
        let Some(at) = self.seats.iter().position(|(name, _)| next == **name) else { return false };
        let player = &self.seats[at].1;
        self.catch_up(player);
        if as_bot && standing(player)["your_move"] == true {
            player.ok("bot");
        }
        player.ok("send").says("Mailed");
        self.latest = at;
        true
    }

    fn all_agree(&self) -> Value {
        self.seats.iter().for_each(|(_, player)| self.catch_up(player));
        let first = &self.seats[0].1;
        let sent = self.seats[self.latest].1.log("war");
        for (name, player) in &self.seats {
            // Whoever was asked for dice has answered on fetching, and has yet to send them.
            let log = player.log("war");
            let own_dice = format!(r#""by":"{name}","kind":"dice""#);
            assert!(log.strip_prefix(&sent).unwrap().lines().all(|line| line.contains(&own_dice)));
        }
        first.ok("verify war --json").json()
    }
}

#[test]
#[ignore = "needs the servers of .ci/mail"]
fn two_homes_finish_a_rebellion() {
    let mut table = Table::invite("--scenario rebellion", &["anna", "boris"]);
    let mails = (1..2000).find(|_| !table.play(true));
    let verdict = table.all_agree();
    assert_eq!(verdict["finished"], true, "after {mails:?} mails");
    assert!(verdict["rolls"].as_u64().unwrap() > 0);
}

#[test]
#[ignore = "needs the servers of .ci/mail"]
fn seven_homes_play_several_bounds_of_blood_on_the_snow() {
    let seats = ["brennus", "marcus", "cato", "dumnorix", "livia", "gaius", "vesta"];
    let mut table = Table::invite("--scenario blood-on-the-snow", &seats);
    let turn = |table: &Table| {
        table.seats[table.latest].1.ok("show --public --json").json()["clock"]["turn"].as_u64()
    };
    // A turn is one bound for each side. The dice may end the game sooner.
    while turn(&table) < Some(3) && table.play(true) {}
    let verdict = table.all_agree();
    assert!(verdict["rolls"].as_u64().unwrap() > 0);
    assert!(verdict["players"].as_array().unwrap().iter().all(|it| it["last_event"].is_u64()));
}

#[test]
#[ignore = "needs the servers of .ci/mail"]
fn a_referees_watch_returns_a_roll_to_send_wait() {
    let mut table = Table::invite("--dice referee", &["rosa", "simon", "umpire:referee"]);
    assert!(table.play(false) && table.play(false));
    let next = standing(&table.seats[2].1)["next"].take();
    let (name, player) = table.seats.iter().find(|(name, _)| next == **name).unwrap();
    table.catch_up(player);
    let _watch = Watch::start(&table.seats[2].1);
    for rolls in 1..=2 {
        player.ok("roll 2d6 --for assault");
        player.ok(&format!("send --to {name} --wait 60")).says("assault").says("Your move");
        assert_eq!(player.ok("verify --json").json()["rolls"], rolls);
    }
}

#[test]
#[ignore = "needs the servers of .ci/mail"]
fn a_full_mailbox_is_not_downloaded_and_stays_unread() {
    let mut table = Table::invite("", &["hoarder", "pal"]);
    let inbox = servers().join("users/hoarder/Maildir/new");
    for number in 0..10_000 {
        let from = if number % 10 == 0 { "pal@club.test" } else { "shop@club.test" };
        std::fs::write(inbox.join(format!("{number}.other")), message(from, "Lunch?", &[]))
            .unwrap();
    }
    assert!(table.play(false));
    table.all_agree();
    assert_eq!(inbox.read_dir().unwrap().count(), 10_001, "a message that is read leaves `new`");
    let downloaded = || {
        let log = std::fs::read_to_string(servers().join("dovecot.log")).unwrap();
        let sessions = log.lines().filter(|line| line.contains("imap(hoarder@"));
        let sent = sessions.filter_map(|line| {
            line.split(" out=").nth(1)?.split(' ').next()?.parse::<usize>().ok()
        });
        sent.sum::<usize>()
    };
    eventually("Dovecot logs the turn's download", || downloaded() > 4_000);
    assert!(downloaded() < 100_000, "{} bytes", downloaded());
}

#[cfg(unix)]
#[test]
#[ignore = "needs the servers of .ci/mail"]
fn a_message_that_dovecot_cannot_open_holds_up_no_turn() {
    let mut table = Table::invite("", &["unlucky", "friend"]);
    let path = servers().join("users/unlucky/Maildir/new/1.old");
    std::fs::write(&path, message("friend@club.test", "[pbem] An old game", &[])).unwrap();
    std::fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(0o000)).unwrap();
    assert!(table.play(false));
    table.all_agree();
}
