//! A limit tells nobody his dice, and keeps nobody else's turn out.

use pbem_client::club::wire::{Call, Posting};
use pbem_club::Limits;

use super::local::{DAY, Local, ask, invitation, key, named, orders, play, say, slipping};
use super::server::posting;

#[test]
fn no_refusal_depends_on_the_roll() {
    let club = Local::new();
    let log = club.game(&["bob"]);
    let (file, mut lengths) = (club.club.file().unwrap(), std::collections::BTreeSet::new());
    for _ in 0..40 {
        let asked = ask(&log);
        // All but the start is Bob's.
        let exact = asked.text_from(1).len();
        let with = |bytes_a_seat, bytes_a_key| {
            club.started_from(Some(&file)).limited(Limits {
                bytes_a_seat,
                bytes_a_key,
                ..Limits::default()
            })
        };
        for tight in [with(exact - 1, exact), with(exact, exact - 1)] {
            assert!(
                tight.post("bob", posting(&asked, 0)).err().unwrap().contains("past the limit")
            );
            assert_eq!(tight.read(&log).head, log.head());
        }
        let roomy = with(exact, exact);
        let endless = Posting { holiday: Some(1 << 40), ..posting(&asked, 0) };
        assert_eq!(roomy.post("bob", endless).err().unwrap(), "a holiday lasts a year at most");
        let answer = roomy.post("bob", posting(&asked, 0)).unwrap().lines;
        assert!(answer.contains("\"kind\":\"dice\""));
        lengths.insert(answer.len());
    }
    assert_eq!(lengths.len(), 2, "rolls of one digit and of two were both answered");
}

#[test]
fn a_seat_that_fills_its_room_takes_none_of_anothers() {
    let limits = Limits { bytes_a_seat: 10_000, bytes_a_key: 10_000, ..Limits::default() };
    let club = Local::new().limited(limits);
    let long = "x".repeat(7_000);
    let log = club.take("bob", &say(&club.game(&["bob"]), &long, "alice"));
    let log = club.take("alice", &say(&log, &long, "bob"));
    let mailed = say(&log, &long, "alice");
    assert!(club.post("bob", posting(&mailed, 0)).err().unwrap().contains("a seat"));
    let reply = say(&mailed, "I attack.", "bob");
    assert_eq!(club.take("alice", &reply).head(), reply.head());
}

#[test]
fn revised_orders_replace_the_earlier() {
    let club = Local::new();
    let log = club.game(&["bob", "cy"]);
    let first = orders(&log, "cy", &[]);
    let mut latest = first.clone();
    for _ in 0..40 {
        assert_eq!(club.post("cy", slipping(&log, &latest)).unwrap().slips, [latest.line()]);
        latest = orders(&log, "cy", &[latest]);
    }
    club.post("cy", slipping(&log, &latest)).unwrap();
    assert_eq!(club.post("bob", slipping(&log, &first)).unwrap().slips, [latest.line()]);
}

#[test]
fn one_seats_slips_keep_no_others_out_or_behind() {
    let club = Local::new();
    let log = club.game(&["bob", "cy"]);
    let flood = || club.post("cy", slipping(&log, &orders(&log, "cy", &[])));
    (0..32).for_each(|_| _ = flood().unwrap());
    assert!(flood().err().unwrap().contains("32 slips a seat"));
    let hers = orders(&log, "alice", &[]);
    assert_eq!(club.post("alice", slipping(&log, &hers)).unwrap().slips[1], hers.line());
}

#[test]
fn one_seats_branches_keep_no_others_out() {
    let club = Local::new();
    let log = club.game(&["bob"]);
    (0..7).for_each(|version| _ = club.take("bob", &say(&log, &version.to_string(), "alice")));
    assert_eq!(club.read(&log).branches.len(), 4);
    let mailed = say(&log, "The one that Alice was mailed.", "alice");
    club.take("alice", &mailed);
    let longer = say(&mailed, "And her reply.", "bob");
    club.take("alice", &longer);
    assert_eq!(club.read(&log).branches[4..], [longer.text()]);
}

#[test]
fn a_game_that_is_finished_or_idle_stops_counting_and_is_kept() {
    let club = Local::new().limited(Limits { games_a_member: 2, ..Limits::default() });
    let (first, second) = (club.game(&["bob"]), club.game(&["bob"]));
    let another = || club.post("alice", posting(&invitation(&["bob"]), 0));
    assert!(another().err().unwrap().contains("2 games at once"));
    let ended = club.take("bob", &play(&first, None, |turn| turn.resign().unwrap()));
    another().unwrap();
    club.wait(89 * DAY);
    assert!(another().is_err());
    club.wait(2 * DAY);
    another().unwrap();
    another().unwrap();
    assert_eq!(club.read(&first).lines, ended.text());
    club.take("bob", &say(&second, "I am back.", "alice"));
}

#[test]
fn a_new_device_is_given_many_games_at_one_call() {
    let club = Local::new();
    let logs: Vec<_> = (0..30).map(|_| invitation(&["bob"])).collect();
    let games = logs.iter().map(|log| posting(log, 0)).collect();
    assert_eq!(club.call(&key("alice"), Call { games, ..Call::default() }).refusals, []);
    let all_but = Some(Vec::from_iter(named(&logs[0]).game));
    assert_eq!(club.call(&key("bob"), Call { all_but, ..Call::default() }).games.len(), 29);
}
