//! Who has a mail in a game of seven, worked by hand under the second revision and the third.

use pbem_ruleset::{Rules, Waiting};

use super::third_revision::asleep;
use super::{Game, NORTH, SOUTH};
use crate::scenario::Side::{Barbarians, Romans};
use crate::state::{Phase, Place, Weather};

/// Seats 0, 2 and 3 have the tribes; 1 has the Magister, and 4 to 6 the cohorts with their forts.
fn next_roman_seats(game: &mut Game) -> Vec<usize> {
    game.battle().state.phase = Phase::Bound(Barbarians);
    game.battle().state.asker = 0;
    game.battle().state.queue.clear();
    game.roll(&[]);
    game.0.rules.state.queue.clone()
}

fn send_out_secundus(game: &mut Game) {
    game.command("secundus").active = true;
    game.command("secundus").standing.no_messengers = true;
    game.place(&[("S2", 1800, 850, SOUTH)]);
}

#[test]
fn a_seat_with_nothing_to_decide_is_skipped() {
    for (revision, roused, after, broken) in
        [(2, vec![1, 4], vec![1, 4], vec![1, 4, 5]), (3, vec![4], vec![1], vec![1])]
    {
        let mut game = asleep(revision, 7, Barbarians);
        game.command("primus").active = true;
        game.command("primus").standing.no_messengers = true;
        assert_eq!(next_roman_seats(&mut game), roused);
        game.orders(&["done"]);
        assert_eq!(next_roman_seats(&mut game), after, "somebody must ask for the dice");
        game.place(&[("Y2", 3000, 3000, SOUTH)]);
        game.command("cohors2").broken = true;
        assert_eq!(next_roman_seats(&mut game), broken);
    }
}

#[test]
fn the_dice_are_answered_by_a_seat_that_has_orders_to_give() {
    for (revision, answerer) in [(2, 1), (3, 5)] {
        let mut game = asleep(revision, 7, Barbarians);
        send_out_secundus(&mut game);
        game.orders(&["done"]);
        assert_eq!(game.0.rules.waiting(), Waiting::Dice { seat: 0, answerer });
    }
}

#[test]
fn a_player_may_ask_for_a_mail_in_every_bound() {
    asleep(2, 7, Romans).refuses("standing vexillatio mails always", "Standing orders");
    let mut game = asleep(3, 7, Romans);
    game.orders(&["standing vexillatio mails always"]);
    send_out_secundus(&mut game);
    assert_eq!(next_roman_seats(&mut game), [1, 5]);
}

#[test]
fn a_player_who_asks_for_mails_seldom_has_one_in_four_turns_or_as_the_enemy_nears() {
    for (turn, y, is_called) in [(8, 2699, false), (9, 2699, true), (6, 2701, true)] {
        let mut game = asleep(3, 7, Romans);
        game.command("vexillatio").active = true;
        game.place(&[("V2", 3000, 3000, NORTH)]);
        send_out_secundus(&mut game);
        game.orders(&["standing vexillatio mails seldom", "done"]);
        game.place(&[("B7", 3000, y, SOUTH)]);
        game.battle().state.turn = turn;
        assert_eq!(next_roman_seats(&mut game).contains(&1), is_called, "{turn} {y}");
    }
}

#[test]
fn he_has_none_for_a_danger_that_he_has_seen() {
    let (second, lost) = (("B8", 3080, 2800, SOUTH), "V3");
    for (newcomer, loss, is_called) in
        [(None, None, false), (Some(second), None, true), (None, Some(lost), true)]
    {
        let mut game = asleep(3, 7, Romans);
        game.command("vexillatio").active = true;
        game.place(&[("V2", 3000, 3000, NORTH), ("B7", 3000, 2800, SOUTH)]);
        send_out_secundus(&mut game);
        game.orders(&["standing vexillatio mails seldom", "done"]);
        game.place(newcomer.as_slice());
        loss.into_iter().for_each(|name| game.send(name, name, Place::Lost));
        assert_eq!(next_roman_seats(&mut game).contains(&1), is_called, "{newcomer:?} {loss:?}");
    }
}

/// Plays on to the next Barbarian bound, and gives its seats.
fn next_tribal_seats(game: &mut Game) -> Vec<usize> {
    game.battle().state.phase = Phase::Bound(Romans);
    game.battle().state.asker = 1;
    game.battle().state.queue.clear();
    game.roll(&[]);
    game.0.rules.state.queue.clone()
}

#[test]
fn a_command_is_lent_to_a_team_mate_until_its_time_is_up() {
    asleep(2, 7, Barbarians).refuses("lend chicanerii to p2", "Revision");
    let mut game = asleep(3, 7, Barbarians);
    game.place(&[("C2", 3000, 2000, SOUTH)]);
    game.refuses("lend chicanerii to p1", "Lending");
    game.refuses("lend chicanerii to p0", "Lending");
    game.refuses("lend ribaldii to p3", "Commands");
    game.orders(&["lend chicanerii to p3 for 1 turn"]);
    game.refuses("C2 ahead", "Commands");
    assert_eq!(next_tribal_seats(&mut game), [3, 2], "the borrower is the chief, in turn 6");
    game.orders(&["C2 ahead", "lend chicanerii to p2"]);
    assert_eq!(next_tribal_seats(&mut game), [2, 0, 3], "he could not lend it for longer");

    game.orders(&["done"]);
    game.orders(&["lend chicanerii to p2"]);
    assert_eq!([next_tribal_seats(&mut game), next_tribal_seats(&mut game)], [[2, 3]; 2]);
    game.orders(&["lend chicanerii to p0"]);
    assert_eq!(next_tribal_seats(&mut game), [0, 2, 3]);
}

/// Just after the throw for the objective.
fn at_the_set_up(revision: i64) -> Game {
    let mut game = Game::under(revision, 7);
    game.orders(&["objective"]);
    game.roll(&[]);
    game
}

#[test]
fn the_magister_sets_up_the_forts_in_his_own_mail() {
    let game = at_the_set_up(2);
    assert_eq!(game.0.rules.state.queue, [1, 4, 5, 6]);
    game.refuses("S2 patrol north", "Commands");
    let mut game = at_the_set_up(3);
    assert_eq!(game.0.rules.state.queue, [1]);
    game.orders(&["S2 patrol north", "done"]);
    assert_eq!(game.0.rules.state.queue, [0, 2, 3]);
}

#[test]
fn nobody_has_a_mail_until_the_ice_holds() {
    // Turn 1 has three PIP dice and three tests of 6, and then four Roman dice. In turn 2, the
    // second tribe to test throws 12.
    let faces = [&[3; 3 + 6 + 4 + 3 + 2][..], &[6, 6]].concat();
    for (revision, wish, turn, side, seats) in [
        (2, None, 1, Barbarians, [0]),
        (3, None, 2, Barbarians, [2]),
        (3, Some("standing cohors3 mails always"), 1, Romans, [6]),
    ] {
        let mut game = at_the_set_up(revision);
        game.orders(wish.as_slice());
        while game.0.rules.state.phase == Phase::SetUp(Romans) {
            game.orders(&["done"]);
        }
        for tribe in ["chicanerii", "ribaldii", "burglarii"] {
            game.orders(&[&format!("hide {tribe} 1"), "done"]);
        }
        game.roll(&faces);
        let state = &game.0.rules.state;
        assert_eq!((state.turn, state.phase), (turn, Phase::Bound(side)));
        assert_eq!(state.queue, seats);
    }
}

#[test]
fn a_sleeping_fort_has_a_mail_only_when_the_enemy_nears_its_patrol() {
    // The wall of Secundus ends at y = 770, so neither enemy is within the 250 paces that wake it.
    for (revision, y, seats) in [(2, 1151, vec![1, 5]), (3, 1151, vec![1]), (3, 1149, vec![5])] {
        let mut game = asleep(revision, 7, Barbarians);
        game.battle().state.weather = Weather::Snow;
        game.place(&[("S2", 1800, 850, SOUTH), ("B7", 1800, y, NORTH)]);
        assert_eq!(next_roman_seats(&mut game), seats, "{revision} {y}");
    }
}

#[test]
fn a_seat_whose_pips_pay_for_no_order_is_skipped() {
    // With its general lost, every order to Cohors II costs 2.
    for (revision, pips, gift, next) in
        [(2, 1, None, 5), (3, 1, None, 6), (3, 2, None, 5), (3, 1, Some("give 1 to cohors2"), 5)]
    {
        let mut game = asleep(revision, 7, Romans);
        for key in ["vexillatio", "cohors2", "cohors3"] {
            game.command(key).active = true;
        }
        game.send("Y1", "Y1", Place::Lost);
        game.command("cohors2").pips = pips;
        game.battle().state.queue = vec![1, 5, 6];
        game.orders(gift.as_slice());
        let closing = game.0.rules.on_closing().unwrap();
        assert!(closing.contains(&format!("Then p{next} gives")), "{closing}");
        game.orders(&["done"]);
        assert_eq!(game.0.rules.waiting(), Waiting::Orders { seat: next });
    }
}

#[test]
fn an_ally_who_hangs_back_is_skipped() {
    for (revision, seats) in [(2, vec![0, 2, 3]), (3, vec![0, 3])] {
        let mut game = asleep(revision, 7, Romans);
        game.command("ribaldii").wavering = true;
        assert_eq!(next_tribal_seats(&mut game), seats);
    }
}

#[test]
fn the_seat_that_answers_the_dice_goes_first() {
    // The paramount chief's tribe has yet to cross, and does so with these dice.
    for (revision, answerer, seats) in [(2, 0, [0, 2, 3]), (3, 2, [2, 0, 3])] {
        let mut game = asleep(revision, 7, Romans);
        game.command("chicanerii").active = false;
        game.orders(&["done"]);
        assert_eq!(game.0.rules.waiting(), Waiting::Dice { seat: 1, answerer });
        game.roll(&[3, 3, 3, 6, 6]);
        assert_eq!(game.0.rules.state.queue, seats);
    }
}
