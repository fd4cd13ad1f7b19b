//! What a player is told: who is ahead, what his troops are, and what sending will do.

use pbem_ruleset::pointing::{Handling, Selection};
use pbem_ruleset::{Orders, Scenery};

use super::{Game, NORTH, SOUTH, scenario};
use crate::scenario::Side::{Barbarians, Romans};
use crate::state::{Phase, Place, Weather};

fn in_hand(game: &Game, units: &[&str]) -> Handling {
    let units = units.iter().map(|&name| name.to_owned()).collect();
    let selection = Selection { units, with_company: true, ..Selection::default() };
    game.0.rules.handle(&selection, &Default::default()).unwrap()
}

#[test]
fn each_side_is_told_who_is_ahead_as_far_as_it_may_know() {
    // The Raid.
    let mut game = Game::set_up(&scenario(), 1, 1);
    let headlines = |game: &Game| {
        [0, 1].map(|seat| {
            let held = game.0.held_by(seat);
            let victory = game.0.rules.scene(&held.clone().into()).unwrap().victory;
            assert_eq!(game.0.rules.describe(&held.clone().into())[0].lines, victory);
            victory[0].clone()
        })
    };
    assert_eq!(
        headlines(&game),
        ["The secret objective is The Raid", "Romans ahead: Barbarians on 0 points"]
    );
    game.battle().state.phase = Phase::Bound(Barbarians);
    assert_eq!(headlines(&game), ["Romans ahead: Barbarians on 0 points"; 2]);
    game.battle().state.fallen[..3].fill(true);
    assert_eq!(
        headlines(&game),
        ["Level: Barbarians on 3 points", "Romans ahead or level: Barbarians on 0 to 3 points"]
    );
    ["x", "y", "z", "v"].into_iter().for_each(|key| game.command(key).broken = true);
    assert_eq!(
        headlines(&game),
        [
            "Barbarians ahead: Barbarians on 7 points",
            "Barbarians ahead or level: Barbarians on 4 to 8 points"
        ]
    );
}

#[test]
fn a_troop_type_is_explained_where_it_stands() {
    let game = Game::field(Barbarians, &[("C7", 3000, 4200, SOUTH)]);
    let meaning = "Wb(S) is superior warband: +3 against foot, +2 against horse; moves 100 paces; \
        advances unbidden; destroys blades by beating them.";
    let pieces = game.0.rules.scene(&Default::default()).unwrap().pieces;
    let piece = pieces.iter().find(|piece| piece.name == "C7").unwrap();
    assert_eq!(piece.about, format!("C7: Chicanerii warriors. {meaning}"));
    assert!(in_hand(&game, &["C7"]).descriptions.iter().any(|note| note == meaning));
}

#[test]
fn a_commands_losses_name_whoever_shares_them() {
    let mut game = Game::asleep(Romans);
    let forces = |game: &Game| format!("{:?}", game.0.rules.describe(&Default::default()));
    assert!(forces(&game).contains("inactive; lost 0 of 11, breaks at 4"), "{}", forces(&game));
    let primus = game.0.rules.named("primus").unwrap();
    game.battle().state.commands[primus].merged = true;
    assert!(forces(&game).contains("with Cohors I, lost 0 of"), "{}", forces(&game));
}

#[test]
fn sending_says_who_will_advance_and_who_will_stay() {
    let troops = [
        ("B7", 3000, 4150, SOUTH),
        ("B8", 3400, 3900, SOUTH),
        ("B2", 2700, 3900, SOUTH),
        ("Y2", 3000, 4200, NORTH),
    ];
    assert_eq!(
        in_hand(&Game::field(Barbarians, &troops), &[]).on_closing.unwrap(),
        "2 impetuous elements will advance unbidden, 1 of them into contact. \
        1 base in the open will stay put. 1 close combat will follow."
    );
    let mut game = Game::field(Romans, &troops);
    game.command("cohors1").idled = 11;
    assert!(in_hand(&game, &[]).on_closing.unwrap().contains("this bound will disgrace it"));
}

#[test]
fn an_order_that_cannot_be_given_has_its_reason() {
    let reason = |handling: Handling, order: &str| {
        handling.barred.into_iter().find(|barred| barred.0 == order).expect(order).1
    };
    let mut game = Game::field(Romans, &[("X26", 3000, 4250, NORTH), ("R2", 3000, 4200, SOUTH)]);
    assert!(reason(in_hand(&game, &["X26"]), "Charge R2").contains("may not charge the front"));
    assert!(reason(in_hand(&game, &["P14"]), "Move").contains("fixed in its tower"));
    game.battle().state.weather = Weather::Snow;
    assert!(reason(in_hand(&game, &[]), "Swap the PIP dice").contains("fog or snow"));
}

#[test]
fn troops_in_camp_are_not_offered_a_march_to_it() {
    let game = Game::field(Romans, &[]);
    assert_eq!(game.whereabouts("Y2"), Place::Inside(4));
    let pointed = in_hand(&game, &["Y2"]).menus.into_iter().flat_map(|menu| menu.choices);
    let typed = game.0.rules.choices(Some("Y2"), &Default::default()).unwrap();
    for choices in [pointed.collect(), typed] {
        let offers = |place: &str| choices.iter().any(|it| it.order.ends_with(place));
        assert!(offers("march to town") && !offers("march to camp"));
    }
}

#[test]
fn counters_on_one_spot_are_drawn_side_by_side() {
    let mut game = Game::set_up(&scenario(), 1, 1);
    game.roll(&[4, 3, 3, 5, 5]);
    let spot = game.0.rules.state.counters[0].at;
    game.battle().state.counters[..3].iter_mut().for_each(|counter| counter.at = spot);
    let pieces = game.0.rules.scene(&Default::default()).unwrap().pieces;
    let counters = pieces.iter().filter(|piece| piece.name.starts_with("CC"));
    let xs: Vec<f64> = counters.map(|piece| piece.placing.x.into()).collect();
    assert_eq!(xs, [250.0, 363.0, 137.0]);
}
