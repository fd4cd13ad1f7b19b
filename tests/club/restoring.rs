//! A club that has been stopped, restored or replaced, and seats that leave it.

use pbem_client::club::receipts;
use pbem_client::club::wire::{Call, Posting};
use pbem_core::Kind;

use super::local::{DAY, Local, appointing, ask, key, named, say};
use super::server::posting;

#[test]
fn a_turn_that_is_posted_after_a_restore_is_delivered() {
    let club = Local::new();
    let log = club.game(&["bob"]);
    let (backup, lost) = (club.club.backup().unwrap(), say(&log, "One.", "alice"));
    let version = club.post("bob", posting(&lost, 0)).unwrap().version;
    let (club, reply) = (club.started_from(Some(&backup)), say(&lost, "Two.", "bob"));
    club.take("alice", &reply);
    let waiting = Posting { version, ..posting(&lost, lost.entries().len()) };
    assert_eq!(club.post("bob", waiting).unwrap().head, reply.head());
}

#[test]
fn a_branch_is_told_once_and_a_restore_hides_none() {
    let club = Local::new();
    let log = club.game(&["bob"]);
    let kept = club.take("bob", &say(&log, "One.", "alice"));
    let backup = club.club.backup().unwrap();
    club.take("bob", &say(&log, "Two.", "alice"));
    let version = club.read(&log).version;
    club.take("alice", &say(&kept, "On.", "bob"));
    assert!(club.post("alice", Posting { version, ..named(&log) }).unwrap().branches.is_empty());
    let (club, third) = (club.started_from(Some(&backup)), say(&log, "Three.", "alice"));
    club.take("bob", &third);
    assert_eq!(
        club.post("alice", Posting { version, ..named(&log) }).unwrap().branches,
        [third.text()]
    );
}

#[test]
fn a_game_that_a_restore_lost_comes_back_at_its_link_with_nobody_to_blame() {
    let club = Local::new();
    let (backup, log) = (club.club.backup().unwrap(), club.game(&["bob"]));
    club.wait(DAY);
    let restored = club.started_from(Some(&backup));
    restored.take("alice", &log);
    assert_eq!(restored.read(&log).link, club.read(&log).link);
    assert_eq!(restored.receipts(&log)[0].excused, ["bob"]);
}

#[test]
fn a_restored_club_answers_no_second_version_of_an_ask() {
    let club = Local::new();
    let log = club.game(&["bob"]);
    let (backup, file) = (club.club.backup().unwrap(), club.club.file().unwrap());
    let (answered, again) = (club.take("bob", &ask(&log)), ask(&log));
    let at_once = club.started_from(Some(&backup));
    club.wait(3600);
    for club in [at_once, club.started_from(Some(&file))] {
        assert_eq!(club.take("bob", &again).head(), again.head());
        let news = club.post("alice", appointing(&answered)).unwrap();
        assert_eq!((news.head, news.is_deputy), (again.head(), false));
        assert_eq!(news.branches, [answered.text()]);
    }
}

#[test]
fn a_deputy_outlasts_a_short_stop_and_comes_back_with_its_player_after_a_long_one() {
    let club = Local::new();
    let log = club.game(&["bob"]);
    let club = club.stopped_for(60);
    let log = club.take("bob", &ask(&log));
    assert_eq!(log.entries().last().unwrap().kind, Kind::Dice);
    let club = club.stopped_for(DAY);
    assert_eq!(club.take("bob", &ask(&log)).entries().last().unwrap().kind, Kind::Ask);
    assert!(club.post("alice", appointing(&log)).unwrap().lines.contains("\"kind\":\"dice\""));
}

#[test]
fn dice_that_the_club_has_already_make_no_branch() {
    let club = Local::new();
    let answered = club.take("bob", &ask(&club.game(&["bob"])));
    let on = say(&answered, "Your move.", "alice");
    assert_eq!(club.take("bob", &on).head(), on.head());
    club.take("alice", &answered);
    assert!(club.read(&on).branches.is_empty());
}

#[test]
fn a_seat_that_has_left_reads_and_writes_and_stays_left_until_it_arrives() {
    let club = Local::new();
    let log = club.take("bob", &say(&club.game(&["bob"]), "Yours.", "alice"));
    let log = say(&log, "I go by mail.", "bob");
    let news = club.post("alice", Posting { leaves: true, ..posting(&log, 0) }).unwrap();
    assert_eq!((news.head, news.is_deputy), (log.head(), false));
    club.post("alice", appointing(&log)).unwrap();
    let asked = ask(&log);
    assert_eq!(club.take("bob", &asked).head(), asked.head());
    let news = club.read(&log);
    assert_eq!(
        (news.left, Vec::from_iter(news.present.into_keys())),
        (vec!["alice".into()], vec!["bob".into()])
    );
    let news = club.post("alice", Posting { arrives: true, ..named(&log) }).unwrap();
    assert_eq!((news.left.len(), news.present.len()), (0, 2));
}

#[test]
fn after_a_start_a_log_is_vouched_for_only_by_a_seat_that_has_just_that() {
    let club = Local::new();
    let log = club.game(&["bob"]);
    assert!(club.read(&log).is_vouched);
    let (link, club) = (club.read(&log).link, club.stopped_for(1));
    let vouching =
        |head| Posting { vouches: true, head: Some(head), link: Some(link), ..named(&log) };
    let ahead = say(&log, "By mail.", "alice").head();
    assert!(!club.post("bob", vouching(ahead)).unwrap().is_vouched);
    let stranger =
        club.call(&key("eve"), Call { games: vec![vouching(log.head())], ..Call::default() });
    assert!(!stranger.games[0].is_vouched);
    assert!(club.post("bob", vouching(log.head())).unwrap().is_vouched);
}

#[test]
fn the_receipts_of_a_club_and_of_the_one_that_replaced_it_are_told_apart() {
    let old = Local::new();
    let log = old.game(&["bob"]);
    let (new, on) = (old.started_from(None), say(&log, "On.", "alice"));
    new.take("bob", &on);
    let (earlier, later) = (old.read(&log).receipts, new.read(&log).receipts);
    let expected = [&earlier, &later].map(|it| (it[0].by.unwrap().0, it.len()));
    let clubs = receipts::check(&[earlier, later].concat(), &on).unwrap();
    assert!(expected[0].0 != expected[1].0);
    assert!(clubs.iter().map(|(club, its)| (*club, its.len())).eq(expected));
}
