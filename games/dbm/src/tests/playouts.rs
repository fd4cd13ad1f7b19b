//! Whole games. `PBEM_GAMES=200` plays the full set.

use pbem_ruleset::{Level, Rulebook};
use pbem_testing::{Style, playouts, playouts_of};

use crate::RULEBOOK;
use crate::rules::morale::in_wholes;
use crate::scenario::geometry::PACE;
use crate::scenario::{Class, Role, Side, WorksKind};
use crate::state::{Battle, Place};

const PLAYERS: [usize; 7] = [2, 7, 3, 2, 4, 5, 6];

pub fn check_position(battle: &Battle) -> Result<(), String> {
    for id in 0..battle.scenario.roll.len() {
        let (name, command) = (battle.name(id), battle.command(battle.command_of(id)));
        let formed = battle
            .counters_of(battle.command_of(id))
            .any(|it| battle.state.counters[it].real == Some(true));
        let accounted = match battle.place(id) {
            Place::Field(pose) => battle.base(id) == Some(&battle.base_at(id, pose)),
            Place::Inside(works) => battle.index.inside(battle.side(id), works).contains(&id),
            Place::Following => command.following.iter().any(|waiting| waiting.0 == id),
            Place::Hidden => !formed || command.forming.is_some(),
            Place::Exited => battle.side(id) == Side::Barbarians,
            Place::Lost => battle.base(id).is_none(),
        };
        if !accounted {
            return Err(format!("{name} is unaccounted for: {:?}", battle.place(id)));
        }
        let Some(base) = battle.base(id) else { continue };
        let mut others = battle.index.all_near(base.centre, base.half + base.depth);
        if let Some((other, _)) =
            others.find(|&(other, theirs)| other != id && base.cut(theirs) > 2 * PACE)
        {
            return Err(format!("{name} overlaps {}", battle.name(other)));
        }
        let inner = base.grown(-PACE);
        if !battle.scenario.map.holds(&inner) || battle.wall_in_the_way(&inner).is_some() {
            return Err(format!("{name} is off the table or on a wall"));
        }
    }
    match battle.state.commands.iter().any(|command| command.pips < 0) {
        true => Err("PIPs are overspent".to_owned()),
        false => Ok(()),
    }
}

pub fn tally(battle: &Battle) -> Vec<(String, u32)> {
    let objective = battle.objective(battle.state.objective.unwrap()).unwrap();
    let commands = |test: &dyn Fn(usize) -> bool| {
        (0..battle.scenario.commands.len()).filter(|&it| test(it)).count() as i64
    };
    let elements = |test: &dyn Fn(usize) -> bool| {
        (0..battle.scenario.roll.len()).filter(|&id| test(id)).count() as i64
    };
    let is_legion = |command| battle.listed(command).role.is_legion();
    let is_tribe = |command| battle.listed(command).role == Role::Tribe;
    let is_lost = |id| battle.place(id) == Place::Lost;
    let is_out = |command| {
        battle.listed(command).elements.clone().any(|id| battle.base(id).is_some() || is_lost(id))
    };
    let most = battle.scenario.file.response.idle_bounds;
    let has_idled_out = |command| most > 0 && battle.command(command).idled >= most;
    let winner = battle.result().unwrap().winner.unwrap_or("nobody".to_owned());
    let scoring = &battle.scenario.file.scoring;
    let band = |score| (score >= scoring.draw, score >= scoring.barbarian_win);
    let mut unscored = battle.clone();
    unscored.state.overrun = false;
    let score = battle.score(objective);
    let is_relieved = |it| battle.listed(it).role == Role::Garrison && battle.command(it).merged;
    let counts = [
        (
            "results that the house rule changed",
            i64::from(band(score) != band(unscored.score(objective))),
        ),
        ("provinces overrun", i64::from(battle.state.overrun)),
        ("forts that saw help", commands(&is_relieved)),
        (
            "forts that saw help and stood",
            commands(&|it| {
                is_relieved(it) && !battle.state.fallen[battle.listed(it).home.unwrap()]
            }),
        ),
        ("games", 1),
        (&format!("won by {winner}"), 1),
        (&format!("scoring {:0>2}", in_wholes(battle.score(objective) / 2 * 2)), 1),
        ("half points", battle.score(objective)),
        ("tribes across", commands(&|it| is_tribe(it) && battle.command(it).active)),
        ("tribes broken", commands(&|it| is_tribe(it) && battle.command(it).broken)),
        ("forts fallen", battle.fallen(WorksKind::Fort)),
        ("towns taken", battle.fallen(WorksKind::Town)),
        ("legion commands out", commands(&|it| is_legion(it) && is_out(it))),
        ("legion commands broken", commands(&|it| is_legion(it) && battle.command(it).broken)),
        ("legion commands that held back", commands(&|it| is_legion(it) && has_idled_out(it))),
        ("legion elements lost", elements(&|id| is_legion(battle.command_of(id)) && is_lost(id))),
        ("tribal elements lost", elements(&|id| is_tribe(battle.command_of(id)) && is_lost(id))),
        (
            "baggage exited",
            elements(&|id| battle.class(id) == Class::Baggage && battle.place(id) == Place::Exited),
        ),
        ("Magisters killed", i64::from(!battle.magister_lives())),
    ];
    let both = |&(what, count): &(&str, i64)| {
        ["All", &objective.name].map(|heading| (format!("{heading}: {what}"), count as u32))
    };
    counts.iter().flat_map(both).collect()
}

#[test]
fn playouts_by_bots_are_battles() {
    let spread = playouts(&RULEBOOK, "blood-on-the-snow", &PLAYERS, Style::Bots, 4);
    assert!(spread.most_mails <= 53, "{} mails", spread.most_mails);
    for what in [
        "tribes across",
        "forts fallen",
        "legion commands out",
        "legion elements lost",
        "tribal elements lost",
    ] {
        assert!(spread.tally[&format!("All: {what}")] > 0, "no {what}");
    }
}

#[test]
fn playouts_by_random_orders_end() {
    let spread = playouts(&RULEBOOK, "blood-on-the-snow", &PLAYERS, Style::Random, 2);
    assert!(spread.tally["All: tribes across"] > 0);
}

/// With the scenario as the first release embedded it.
#[test]
fn playouts_under_the_first_revision_end() {
    let first = Rulebook { revision: 1, ..RULEBOOK };
    let released = pbem_testing::embedded("snow-unfinished");
    for (style, games) in [(Style::Bots, 2), (Style::Random, 1)] {
        let spread = playouts_of(&first, &released, &PLAYERS, style, games);
        assert!(spread.most_mails <= 53, "{} mails", spread.most_mails);
        assert!(spread.tally["All: tribes across"] > 0);
    }
}

#[test]
fn playouts_under_the_second_revision_end() {
    let second = Rulebook { revision: 2, ..RULEBOOK };
    let spread = playouts_of(&second, &super::second_edition(), &PLAYERS, Style::Bots, 2);
    assert!(spread.tally["All: legion commands out"] > 0);
}

#[test]
#[ignore = "a benchmark"]
fn bots_matched_in_the_snow() {
    pbem_testing::matches(&RULEBOOK, "blood-on-the-snow");
}

#[test]
#[ignore = "a benchmark"]
fn bots_matched_against_silence() {
    playouts(&RULEBOOK, "blood-on-the-snow", &[2], Style::Match([Level::Idle; 2]), 50);
    playouts(&RULEBOOK, "blood-on-the-snow", &[2], Style::Silent(Level::Strong, "messengers"), 50);
}

#[test]
#[ignore = "a benchmark"]
fn bots_matched_in_seven_seats() {
    playouts(&RULEBOOK, "blood-on-the-snow", &[7], Style::Match([Level::Strong; 2]), 10);
}

#[test]
#[ignore = "a benchmark"]
fn house_rules_in_the_snow() {
    pbem_testing::house_rules(&RULEBOOK, "blood-on-the-snow", Style::Match([Level::Strong; 2]));
}

#[test]
#[ignore = "a benchmark"]
fn silence_under_each_choice() {
    let style = Style::Silent(Level::Strong, "messengers");
    pbem_testing::house_rules(&RULEBOOK, "blood-on-the-snow", style);
}
