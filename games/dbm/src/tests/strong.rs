//! The strong bot: what it knows, and what it makes of positions with one right answer.

use std::collections::BTreeSet;

use pbem_ruleset::{Bot, Chance, Level, Secrets};

use super::bad_input::play_on;
use super::{EAST, Game, NORTH, SOUTH, scenario};
use crate::rules::contact::Edge;
use crate::scenario::Side::{Barbarians, Romans};
use crate::state::{Phase, Place};

fn thoughts(game: &Game, secrets: &Secrets) -> Vec<String> {
    game.0.rules.orders_at(Level::Strong, secrets, &mut Chance::new([0; 32]))
}

fn play(game: &mut Game) {
    let held = game.0.held_by(game.0.mover().unwrap());
    thoughts(game, &held).iter().for_each(|order| game.orders(&[order]));
}

#[test]
fn it_knows_only_what_its_seat_may() {
    // The Raid under the first counters, and the migration under the third.
    let mut games = [(1, 1), (6, 3)].map(|(objective, real)| {
        let mut game = Game::set_up(&scenario(), objective, real);
        game.roll(&[4, 3, 3, 5, 5]);
        game
    });
    let [raid, migration] = games.each_ref().map(|game| thoughts(game, &game.0.held_by(0)));
    assert_ne!(raid, migration, "the Barbarians play for their objective");
    let [first, second] = games.each_mut().map(|game| {
        game.orders(&["done"]);
        game.roll(&[]);
        game.battle().state.commands[3..].iter_mut().for_each(|it| it.active = true);
        game.place(&[("B7", 3000, 1500, SOUTH), ("B73", 3300, 1900, SOUTH)]);
        let orders = thoughts(game, &game.0.held_by(1));
        assert_eq!(orders, thoughts(game, &game.0.held_by(0)), "not even if it were shown them");
        orders
    });
    assert!(first.len() > 3, "{first:?}");
    assert_eq!(first, second);
}

#[test]
fn it_takes_baggage_off_the_table_only_when_that_scores() {
    for (objective, leaves) in [(4, false), (10, true)] {
        let mut game = Game::field(Barbarians, &[("C56", 3300, 4200, EAST)]);
        game.battle().state.objective = Some(objective);
        play(&mut game);
        assert_eq!(game.whereabouts("C56") == Place::Exited, leaves);
    }
}

#[test]
fn it_takes_an_enemy_who_is_held_in_front_in_the_flank() {
    let troops = [("B7", 3000, 4200, SOUTH), ("X2", 3000, 4200, NORTH), ("B2", 2840, 4240, EAST)];
    let mut game = Game::field(Barbarians, &troops);
    play(&mut game);
    assert_eq!(game.0.rules.assailant(game.id("X2"), Edge::Left), Some(game.id("B2")));
}

#[test]
fn it_sends_knights_at_warband_and_keeps_blades_away() {
    for (roman, charges) in [("V7", true), ("Y2", false)] {
        let mut game =
            Game::field(Romans, &[("B7", 3000, 2000, SOUTH), (roman, 3000, 2090, NORTH)]);
        game.place(&[("B8", 3000, 1970, SOUTH)]);
        // The tribe is one element from breaking, and it is too late to call the rest out of camp.
        game.battle().state.turn = 20;
        game.send("B9", "B30", Place::Lost);
        play(&mut game);
        assert_eq!(game.0.rules.is_fighting(game.id(roman)), charges, "{roman}");
    }
}

#[test]
fn it_plays_every_seat_of_seven() {
    let mut game = Game::new(&scenario(), 7);
    play_on(&mut game.0, Level::Strong, 110, &mut Chance::new([4; 32]));
    let battle = &game.0.rules;
    super::check_position(battle).unwrap();
    assert!(matches!(battle.state.phase, Phase::Bound(_)) && battle.state.turn >= 8);
    assert!(battle.in_field(Romans).count() > 40 && game.0.story().contains("wall"));
}

#[test]
fn its_real_counters_are_drawn_by_lot_whatever_the_objective() {
    let mut game = Game::new(&scenario(), 2);
    while game.0.rules.state.phase != Phase::SetUp(Barbarians) {
        play_on(&mut game.0, Level::Strong, 1, &mut Chance::new([0; 32]));
    }
    let mut choices = BTreeSet::new();
    for seed in 0..40 {
        let [raid, migration] = [4, 10].map(|objective| {
            game.battle().state.objective = Some(objective);
            game.0.rules.orders_at(Level::Strong, &Secrets::new(), &mut Chance::new([seed; 32]))
        });
        assert_eq!(raid, migration);
        choices.extend(raid.into_iter().filter(|order| order.starts_with("hide")));
    }
    assert_eq!(choices.len(), 3 * 3, "each counter of each tribe: {choices:?}");
}

#[test]
fn no_bot_moves_a_real_counter_otherwise_than_a_dummy() {
    for (level, objective) in
        [Level::Easy, Level::Strong].into_iter().flat_map(|it| [(it, 1), (it, 6)])
    {
        let [first, third] = [1, 3].map(|real| {
            let mut game = Game::set_up(&scenario(), objective, real);
            game.roll(&[4, 3, 3, 5, 5]);
            game.0.rules.orders_at(level, &game.0.held_by(0), &mut Chance::new([0; 32]))
        });
        assert!(first.iter().any(|order| order.contains("march")), "{first:?}");
        assert_eq!(first, third);
    }
}
