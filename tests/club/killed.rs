//! Killing the club while it is asked for dice. `PBEM_KILLS` is how often.

use std::collections::BTreeMap;
use std::time::Duration;

use pbem_core::{Hash, Kind, Log, Scenario};

use super::games::Table;
use crate::support::Circle;

/// Each answer that has been seen, by the event that its ask follows.
type Answers = BTreeMap<Hash, Hash>;

fn note_answers(log: &Log, answers: &mut Answers) {
    for events in log.entries().windows(3).filter(|events| events[2].kind == Kind::Dice) {
        assert_eq!(
            *answers.entry(events[0].id).or_insert(events[2].id),
            events[2].id,
            "a decision has two answers"
        );
    }
}

#[test]
fn a_killed_club_loses_nothing_that_it_acknowledged_and_answers_nothing_twice() {
    let kills: usize = std::env::var("PBEM_KILLS").map_or(12, |kills| kills.parse().unwrap());
    let (folder, mut answers, mut in_flight) = (Circle::new(), Answers::new(), 0);
    let start = || folder.serve("0");
    let mut table = None;
    for kill in 0..kills {
        let server = start();
        if kill % 4 == 0 {
            table = Some(Table::open(&server, kill, Scenario::bare()));
        }
        let table = table.as_mut().unwrap();
        // Bob takes each kill as his chance to ask again in other words.
        let asking = |table: &Table| table.asking(&format!("try {kill}"));
        let mut play = || -> Result<(), String> {
            let (asked, acknowledged) = (asking(table), table.log.entries().to_vec());
            let news = table.post(&server, &table.bob, &asked)?;
            table.hear(&asked, &news);
            assert!(
                acknowledged.iter().zip(table.log.entries()).all(|(was, is)| was.id == is.id),
                "an event is lost"
            );
            assert!(table.log.entries().len() > acknowledged.len());
            in_flight += usize::from(news.after.is_none());
            news.branches.iter().for_each(|branch| {
                note_answers(&Log::verify(branch.as_bytes()).unwrap(), &mut answers)
            });
            note_answers(&table.log, &mut answers);
            Ok(())
        };
        play().unwrap();
        std::thread::scope(|scope| {
            scope.spawn(|| {
                std::thread::sleep(Duration::from_micros((kill * 7919 % 30_000) as u64));
                server.kill();
            });
            while play().is_ok() {}
        });
    }
    println!(
        "{kills} kills, {in_flight} of them between a commit and its reply; {} asks answered",
        answers.len()
    );
}
