//! Correcting a shipped scenario must not brand the logs of its earlier editions as changed.

use super::circle::Circle;
use crate::scenarios::shipped;
use crate::*;

#[test]
fn each_shipped_scenario_is_the_last_listed_edition_of_its_name() {
    for listed in shipped() {
        let now = Scenario::shipped(listed.name).unwrap().hash();
        assert_eq!(listed.hashes.last(), Some(&&*now), "add this edition, and keep the old one");
    }
}

#[test]
fn no_released_edition_is_ever_dropped() {
    for released in ["61fbb761", "47b51d52", "70f11090", "e2f48bde", "05e08093", "6100a12c"] {
        assert!(shipped().flat_map(|it| it.hashes).any(|hash| hash.starts_with(released)));
    }
}

#[test]
fn an_earlier_edition_is_not_called_changed() {
    let edition = |up_to| {
        let text = Scenario::shipped_text("snow-tables").unwrap();
        Scenario::parse(&text.replace("up_to = 9", up_to)).unwrap()
    };
    let (earlier, bent) = (edition("up_to = 8"), edition("up_to = 6"));
    let hash = earlier.hash();
    let listed = [hash.as_str()];
    assert_eq!(earlier.provenance_among(&listed), Provenance::Earlier);
    assert_eq!(edition("up_to = 9").provenance_among(&listed), Provenance::Shipped);
    assert!(matches!(bent.provenance_among(&listed), Provenance::Changed(_)));
}

#[test]
fn every_house_rule_can_be_played_either_way_and_is_no_change() {
    for listed in shipped().filter_map(|it| Scenario::shipped(it.name)) {
        let offered =
            (crate::scenarios::rulebook(listed.rules()).unwrap().departures)(&listed.0).len();
        assert_eq!(listed.house_rules().len(), offered, "{}", listed.name());
        for as_printed in [true, false] {
            let mut chosen = listed.clone();
            chosen.follow("all", as_printed).unwrap();
            assert!(chosen.house_rules().iter().all(|rule| rule.is_printed == as_printed));
            assert_eq!(chosen.provenance(), Provenance::Shipped);
            let key = Key::from_seed(Hex([1; 32]));
            let mut seats = ["alice", "bob"].map(Invited::new);
            seats[0].card = Some(key.card());
            Invitation::new("", chosen, seats.into())
                .sign(&key, 0, &mut Chance::new([0; 32]))
                .unwrap();
        }
    }
}

#[test]
fn a_rulebook_says_truly_whether_it_is_enforced() {
    for listed in shipped() {
        let scenario = Scenario::shipped(listed.name).unwrap();
        let circle = Circle::invite(scenario.clone(), "a b", DiceFrom::Opponent);
        assert_ne!(circle.game().is_open_table(), scenario.is_enforced(), "{}", listed.name);
    }
}

#[test]
fn format_1_has_no_slips_however_it_is_read() {
    let circle = Circle::invite(Scenario::bare(), "a b", DiceFrom::Opponent);
    let file = circle.in_format_1().unwrap().log.text() + "{\"pbem_slip\":2}\n";
    for fault in [Log::verify(file.as_bytes()).err(), Timeline::read(file.as_bytes()).err()] {
        assert!(fault.unwrap().reason.contains("a slip, which format 1 does not have"));
    }
}

#[test]
fn format_1_has_no_table() {
    let plain = Scenario::parse("rules = 'table'\nmaps = [{ name = 'Plain', size = [100, 100] }]");
    let fault =
        Circle::invite(plain.unwrap(), "a b", DiceFrom::Opponent).in_format_1().err().unwrap();
    assert!(fault.reason.contains("format 1 has no `table` rules"), "{fault}");
}

#[test]
fn the_last_edition_is_not_called_changed_with_a_house_rule_chosen_the_other_way() {
    for (log, rule) in [
        (include_str!("../../../logs/blood-on-the-snow-2.pbem"), "fog"),
        (include_str!("../../../logs/first-assault-2.pbem"), "roman-losses"),
    ] {
        let start: serde_json::Value = serde_json::from_str(log.lines().next().unwrap()).unwrap();
        let mut scenario = Scenario(start["body"]["scenario"].clone());
        scenario.follow(rule, true).unwrap();
        assert_eq!(scenario.provenance(), Provenance::Earlier, "{rule}");
    }
}

#[test]
fn a_guided_opening_can_be_started_on_its_side() {
    for name in ["blood-on-the-snow", "first-assault"] {
        let (lesson, side) = Scenario::shipped(name).unwrap().lesson().unwrap();
        assert!(lesson.usual_sides(2).unwrap().iter().any(|it| it == side), "{name}");
        assert!(!Circle::invite(lesson, "a b", DiceFrom::Opponent).game().is_open_table());
    }
}
