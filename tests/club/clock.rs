//! Whom the club's receipts call late. Each game has seven days a move.

use pbem_client::club::receipts::time_used;
use pbem_client::club::wire::Posting;
use pbem_core::Log;

use super::local::{DAY, Local, ask, named, say};
use super::server::posting;

fn late_by(club: &Local, log: &Log) -> Option<i64> {
    club.receipts(log)[0].late_by(log)
}

#[test]
fn a_player_is_late_after_his_days_however_often_he_rolls() {
    let club = Local::new();
    let log = club.game(&["bob"]);
    club.wait(6 * DAY);
    let log = club.take("bob", &ask(&log));
    assert_eq!(late_by(&club, &log), None);
    club.wait(2 * DAY);
    assert_eq!(late_by(&club, &log), Some(DAY));
    let log = club.take("bob", &say(&log, "Sorry.", "alice"));
    assert_eq!(club.receipts(&log)[1].late_by(&log), Some(DAY));
}

#[test]
fn the_clock_restarts_after_an_outage_and_after_a_restore() {
    let club = Local::new();
    let log = club.game(&["bob"]);
    club.wait(4 * DAY);
    let restored = club.started_from(Some(&club.club.backup().unwrap()));
    assert_eq!(restored.receipts(&log)[0].due(&log), Some(club.now() + 7 * DAY));
    let club = club.stopped_for(4 * DAY);
    let log = club.take("bob", &say(&log, "Still thinking.", "bob"));
    club.wait(8 * DAY);
    assert_eq!(late_by(&club, &log), Some(DAY));
}

#[test]
fn the_clock_restarts_when_turns_that_went_by_mail_arrive() {
    let club = Local::new();
    let log = club.game(&["bob"]);
    club.wait(8 * DAY);
    let log = club.take("alice", &say(&say(&log, "On day 4.", "alice"), "On day 8.", "bob"));
    let receipts = club.receipts(&log);
    assert_eq!(receipts[0].due(&log), Some(club.now() + 7 * DAY));
    assert!(receipts.iter().all(|it| it.late_by(&log).is_none()));
}

#[test]
fn nobody_is_late_who_had_cause_to_mail_his_turn_until_he_plays_here_again() {
    let refused = |club: Local, log: &Log| {
        assert!(club.post("bob", Posting { holiday: Some(1 << 40), ..named(log) }).is_err());
        club
    };
    let left = |club: Local, log: &Log| {
        club.post("bob", Posting { leaves: true, ..named(log) }).unwrap();
        club
    };
    let mishaps: [fn(Local, &Log) -> Local; 3] = [refused, left, |club, _| club.stopped_for(1)];
    for mishap in mishaps {
        let club = Local::new();
        let log = club.game(&["bob"]);
        let club = mishap(club, &log);
        club.wait(30 * DAY);
        // His other device knows nothing of it.
        club.post("bob", posting(&log, 0)).unwrap();
        assert_eq!(late_by(&club, &log), None);
        assert!(club.receipts(&log)[0].line(&log).contains("may have gone by mail"));
        let log = say(&log, "Back.", "alice");
        club.post("bob", Posting { arrives: true, ..posting(&log, 0) }).unwrap();
        let log = club.take("alice", &say(&log, "Good.", "bob"));
        club.wait(8 * DAY);
        let late: Vec<_> = club.receipts(&log).iter().filter_map(|it| it.late_by(&log)).collect();
        assert_eq!(late, [DAY]);
    }
}

#[test]
fn receipts_give_each_seats_total_only_if_they_tell_the_whole_game() {
    let club = Local::new();
    let mut log = club.game(&["bob"]);
    let mut receipts = std::collections::BTreeMap::new();
    for (seat, days, to) in [("bob", 3, "alice"), ("alice", 1, "bob"), ("bob", 2, "alice")] {
        club.wait(days * DAY);
        log = club.take(seat, &say(&log, "Here.", to));
        receipts.extend(club.receipts(&log).into_iter().map(|it| (it.seq, it)));
    }
    let mut receipts = Vec::from_iter(receipts.into_values());
    let used = time_used(&log, &receipts).unwrap();
    assert!(used.line().contains("alice 1 day, bob 5 days. These times are from the club's"));
    assert_eq!(used.fastest().unwrap(), "alice");
    assert!(time_used(&log, &receipts[2..]).is_none() && time_used(&log, &receipts[..2]).is_none());
    receipts.remove(2);
    assert!(time_used(&log, &receipts).is_none());
}
