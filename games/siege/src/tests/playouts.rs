//! Whole games, and what must hold at every point of them.

use pbem_ruleset::{Level, Rulebook, Setup};
use pbem_testing::{Style, playouts};

use crate::RULEBOOK;
use crate::scenario::Class;
use crate::state::{Morale, Pace, Place, Siege, Stance};

pub fn check_position(game: &Siege) -> Result<(), String> {
    let stacked: usize = game.map().hexes.iter().map(|&hex| game.stack(hex).count()).sum();
    let mut on_map = 0;
    for unit in 0..game.state.units.len() {
        let fault = match game.place(unit) {
            Place::Unplaced if game.state.turn > 0 => Some("was never set up"),
            Place::Map(hex) => {
                on_map += 1;
                let (class, stance) = (game.class(unit), game.stance(unit));
                let faults = [
                    (!game.stack(hex).any(|it| it == unit), "is missing from its stack"),
                    (game.occupant(hex) != Some(game.side_of(unit)), "shares a hex with the enemy"),
                    (game.overstacking(hex).is_some(), "is overstacked"),
                    (stance == Stance::Aloft && !game.has_way_up(hex), "is aloft on nothing"),
                    (
                        stance == Stance::Aloft && !game.has_tower(hex) && !game.is_fresh(unit),
                        "is a shaken climber",
                    ),
                    (stance == Stance::Base && !game.is_fresh(unit), "is a shaken base"),
                    (
                        game.is_elevated(hex) && (class.is_engine() || class == Class::Cavalry),
                        "is on a wall",
                    ),
                    (game.is_barred(game.side_of(unit), hex), "is in the Temple too soon"),
                    (
                        game.counter(unit).brittle && game.morale(unit) != Morale::Fresh,
                        "outlived a D",
                    ),
                ];
                faults.into_iter().find(|fault| fault.0).map(|fault| fault.1)
            }
            _ => None,
        };
        if let Some(fault) = fault {
            return Err(format!(
                "{} {fault}, at {:?}",
                game.name(unit),
                game.hex_of(unit).map(String::from)
            ));
        }
    }
    if stacked == on_map { Ok(()) } else { Err(format!("{on_map} units make {stacked} counters")) }
}

/// The limits are those of a whole game, less the invitation, the join and the closing reveals.
fn play(scenario: &str, style: Style, games: u64, most_mails: u32, wanted: &[&str]) {
    let spread = playouts(&RULEBOOK, scenario, &[2], style, games);
    assert!(spread.most_mails <= most_mails - 3, "{} mails", spread.most_mails);
    for what in wanted {
        assert!(spread.tally.contains_key(*what), "no {what}");
    }
}

#[test]
fn rebellion_bots() {
    play("rebellion", Style::Bots, 4, 36, &["gates taken", "walls climbed", "melees"]);
}

#[test]
fn rebellion_random() {
    play("rebellion", Style::Random, 2, 36, &["volleys"]);
}

#[test]
fn delayed_rebellion_bots() {
    play("delayed-rebellion", Style::Bots, 2, 48, &["gates taken", "walls climbed", "melees"]);
}

#[test]
fn delayed_rebellion_random() {
    play("delayed-rebellion", Style::Random, 1, 48, &["volleys"]);
}

#[test]
fn first_assault_bots() {
    play("first-assault", Style::Bots, 1, 68, &["breaches", "walls climbed", "factions activated"]);
}

#[test]
fn first_assault_random() {
    play("first-assault", Style::Random, 1, 68, &["volleys"]);
}

#[test]
fn revision_1_plays_on_with_its_own_scenarios() {
    const FIRST: Rulebook = Rulebook {
        revision: 1,
        start: |setup| {
            let scenario = &pbem_testing::embedded(setup.scenario["name"].as_str().unwrap());
            (RULEBOOK.start)(&Setup { scenario, players: setup.players.clone(), ..*setup })
        },
        ..RULEBOOK
    };
    for scenario in ["rebellion", "delayed-rebellion", "first-assault"] {
        for style in [Style::Bots, Style::Random] {
            assert!(playouts(&FIRST, scenario, &[2], style, 1).tally.contains_key("volleys"));
        }
    }
}

#[test]
fn bots_finish_a_game_at_the_veterans_pace() {
    const VETERANS: Rulebook = Rulebook {
        start: |setup| {
            let mut game = Siege::start(setup)?;
            game.state.standing.iter_mut().for_each(|it| it.pace = Pace::Veteran);
            Ok(Box::new(game))
        },
        ..RULEBOOK
    };
    for style in [Style::Match([Level::Easy, Level::Strong]), Style::Random] {
        assert!(playouts(&VETERANS, "rebellion", &[2], style, 1).tally.contains_key("volleys"));
    }
}

#[test]
#[ignore = "a benchmark"]
fn bots_matched_in_the_rebellion() {
    pbem_testing::matches(&RULEBOOK, "rebellion");
}

#[test]
#[ignore = "a benchmark"]
fn bots_matched_in_the_delayed_rebellion() {
    pbem_testing::matches(&RULEBOOK, "delayed-rebellion");
}

#[test]
#[ignore = "a benchmark"]
fn bots_matched_in_the_first_assault() {
    pbem_testing::matches(&RULEBOOK, "first-assault");
}

#[test]
#[ignore = "a benchmark"]
fn house_rules_in_the_sieges() {
    for scenario in ["rebellion", "delayed-rebellion", "first-assault"] {
        pbem_testing::house_rules(&RULEBOOK, scenario, Style::Match([Level::Strong; 2]));
    }
}
