//! The ice, the weather, the counters, and what the Romans can learn of them.

use pbem_ruleset::{Bot, Chance, Level, Orders, Planned, Rules, Scenery, Secrets, Story, Waiting};
use serde_json::{Value, json};

use super::{Game, NORTH, SOUTH, amended, scenario};
use crate::scenario::Side;
use crate::scenario::geometry::{PACE, Point};
use crate::state::{Place, Weather};

/// The first bound, in fog, with a PIP die of 4 and only the Chicanerii across.
fn crossed(objective_die: u32, real: usize) -> Game {
    let mut game = Game::set_up(&scenario(), objective_die, real);
    game.roll(&[4, 3, 3, 5, 5]);
    game
}

fn counter(game: &Game, name: &str) -> Point {
    game.0.rules.state.counters[game.0.rules.counter_named(name).unwrap()].at
}

fn secret<'a>(game: &'a mut Game, label: &str) -> &'a mut Value {
    &mut game.0.secrets.get_mut(label).unwrap().1.value
}

#[test]
fn stationed_counters_keep_their_places_in_the_tribe_when_it_crosses_elsewhere() {
    let mut game = Game::new(&scenario(), 2);
    game.orders(&["objective"]);
    game.roll(&[]);
    // The crossings are at 600, 1800 and 3000, and the usual spots 350 apart.
    game.orders(&["done", "CC2 at 700", "RR1 at 1500", "BB3 at 2900"]);
    let places = |game: &Game| ["CC1", "CC2", "RR1", "BB3"].map(|it| counter(game, it).0 / PACE);
    game.orders(&["cross ribaldii at primus"]);
    assert_eq!(places(&game), [1450, 1900, 300, 2900]);
    game.orders(&["cross ribaldii at primus"]);
    assert_eq!(places(&game), [1450, 1900, 300, 2900]);
    game.orders(&["cross chicanerii at primus"]);
    assert_eq!(places(&game), [250, 700, 1500, 2900]);
}

#[test]
fn the_ice_is_tested_from_the_west_and_each_crossing_helps_the_rest() {
    let mut game = Game::new(&scenario(), 2);
    game.orders(&["objective"]);
    game.roll(&[]);
    game.orders(&[
        "done",
        "cross burglarii at primus",
        "standing ribaldii lead R20",
        "hide c 1",
        "hide r 1",
    ]);
    game.refuses("done", "Hidden movement");
    game.refuses("standing ribaldii lead R1", "Standing orders");
    game.refuses("RR1 at 1400", "Set-up");
    game.orders(&["hide b 1", "RR1 at 1500", "done"]);
    // Burglarii 10; Ribaldii 4 + 1; Chicanerii 5 + 1.
    game.roll(&[3, 3, 3, 5, 5, 2, 2, 2, 3]);
    assert!(game.command("burglarii").active && game.is_lost("R20"));
    assert_eq!(game.0.rules.strength(game.key("chicanerii")).lost, 0);
    assert_eq!(counter(&game, "BB2"), Point::paces([600, 200]));
    game.refuses("RR1 ahead", "Hidden movement");
    game.orders(&["done"]);
    game.roll(&[]);
    game.orders(&["done"]);
    // Ribaldii 9 + 1; Chicanerii 8 + 2.
    game.roll(&[3, 3, 3, 4, 5, 4, 4]);
    assert!(game.command("ribaldii").active && game.command("chicanerii").active);
}

#[test]
fn fog_lasts_three_turns_unless_it_snows() {
    let weathers = |second_turn: &[u32]| {
        let mut game = Game::set_up(&scenario(), 1, 1);
        let bounds =
            [&[], &[], second_turn, &[], &[], &[2, 2, 2, 2], &[]].map(|faces: &[u32]| {
                game.roll(faces);
                game.orders(&["done"]);
                game.0.rules.state.weather
            });
        [bounds[2], bounds[4], bounds[5], bounds[6]]
    };
    assert_eq!(weathers(&[5, 5, 4]), [Weather::Fog, Weather::Fog, Weather::Fog, Weather::Clear]);
    assert_eq!(
        weathers(&[6, 5, 4]),
        [Weather::Snow, Weather::Snow, Weather::Clear, Weather::Clear]
    );
}

#[test]
fn weather_woods_hills_and_walls_limit_sight() {
    let sees = |weather, from: (i64, i64), to: [i64; 2]| {
        let mut game = Game::field(Side::Romans, &[("Y2", from.0, from.1, NORTH)]);
        game.battle().state.weather = weather;
        game.0.rules.sees_point(game.0.rules.base(game.id("Y2")).unwrap(), Point::paces(to))
    };
    assert!(
        sees(Weather::Fog, (3000, 4400), [3000, 4300])
            && !sees(Weather::Fog, (3000, 4400), [3000, 4299])
    );
    assert!(
        sees(Weather::Snow, (3000, 4400), [3000, 4100])
            && !sees(Weather::Snow, (3000, 4400), [3000, 4099])
    );
    assert!(sees(Weather::Clear, (2950, 4400), [2950, 900]), "brush hides nothing");
    assert!(
        sees(Weather::Clear, (620, 4000), [620, 3790])
            && !sees(Weather::Clear, (620, 4000), [620, 3770]),
        "50 paces into a wood"
    );
    assert!(
        sees(Weather::Clear, (2270, 1900), [2270, 1600])
            && !sees(Weather::Clear, (2270, 1900), [2270, 1300]),
        "a hill"
    );
    assert!(!sees(Weather::Clear, (1800, 3100), [1800, 2300]), "the town");
}

#[test]
fn each_counter_moves_by_the_die_and_stops_where_it_is_sighted() {
    let mut game = crossed(1, 1);
    game.refuses("CC1 ahead 401", "Hidden movement");
    game.refuses("C7 ahead", "Hidden movement");
    game.orders(&["CC1 ahead 400", "CC2 ahead 400"]);
    assert_eq!(
        counter(&game, "CC2"),
        Point::paces([600, 420]),
        "100 paces from the wall of Primus"
    );
    assert_eq!(
        game.0.rules.waiting(),
        Waiting::Reveal { seat: 0, label: "counter-CC2".to_owned() }
    );
    game.0.reveal().unwrap();
    assert_eq!(game.0.secrets.len(), 9, "a dummy says nothing of the others");
    game.orders(&["done"]);
    game.roll(&[]);
    assert!(!game.command("primus").active, "and wakes nobody");
}

#[test]
fn a_sighted_tribe_forms_up_behind_its_general() {
    let mut game = crossed(1, 2);
    game.orders(&["CC2 ahead"]);
    game.0.reveal().unwrap();
    assert_eq!(game.0.secrets.len(), 7, "its dummies are revealed with it");
    game.refuses("done", "Forming up");
    game.refuses("deploy chicanerii C1", "Forming up");
    game.fouls(
        json!({"do": "deploy", "tribe": "chicanerii", "facing": 180, "files": [["C1"]]}),
        "Forming up",
    );
    game.orders(&["deploy chicanerii C7-C9"]);
    assert_eq!([game.at("C1"), game.at("C7")], [(560, 420, SOUTH), (800, 420, SOUTH)]);
    let battle = &game.0.rules;
    for (_, base) in battle.in_field(Side::Barbarians) {
        assert!(base.corners().iter().all(|at| at.1 <= 42_000 && (at.0 - 60_000).abs() <= 25_000));
    }
    game.refuses("C7 ahead", "One move a bound");
}

#[test]
fn what_does_not_fit_on_the_table_follows_on() {
    let mut game = Game::set_up(&scenario(), 1, 1);
    game.battle().state.weather = Weather::Clear;
    game.roll(&[4, 3, 3, 5, 5]);
    game.0.reveal().unwrap();
    game.orders(&["deploy chicanerii files 1"]);
    // The river is 200 paces wide, which holds three bases of 60.
    assert_eq!([game.at("C1"), game.at("C3")], [(250, 200, SOUTH), (250, 80, SOUTH)]);
    assert_eq!(game.whereabouts("C4"), Place::Following);
    game.orders(&["group C1 ahead", "done"]);
    assert_eq!(game.at("C4").1, 200);
}

#[test]
fn a_roman_stops_where_he_sights_a_counter_and_the_reveal_comes_before_any_order() {
    let mut game = crossed(1, 1);
    game.orders(&["done"]);
    game.roll(&[]);
    game.command("primus").active = true;
    game.place(&[("P2", 950, 340, NORTH)]);
    game.fouls(json!({"do": "move", "elements": ["P2"], "path": {"line": {"wheel": 0, "slide": 0, "ahead": 10_000}}}), "Sighting");
    game.orders(&["P2 ahead"]);
    assert!((280..=300).contains(&game.at("P2").1), "{:?}", game.at("P2"));
    game.orders(&["done"]);
    game.roll(&[]);
    assert_eq!(
        game.0.rules.waiting(),
        Waiting::Reveal { seat: 0, label: "counter-CC3".to_owned() }
    );
    assert!(game.0.play(&Planned::Act(json!({"do": "done"}))).is_err(), "it cannot be withheld");
}

#[test]
fn the_audit_wants_exactly_one_real_counter() {
    for (label, value, fault) in [
        ("counter-RR3", json!(true), "two real counters"),
        ("counter-RR1", json!(false), "no real counter"),
        ("counter-RR2", json!(1), "true or false"),
    ] {
        let mut game = crossed(1, 1);
        *secret(&mut game, label) = value;
        game.battle().stop();
        let foul = game.0.reveal().unwrap_err().reason;
        assert!(foul.starts_with("Hidden movement:") && foul.contains(fault), "{foul}");
    }
}

#[test]
fn allies_may_be_unreliable_by_option() {
    let mut game = Game::set_up(&amended(&[("/options/unreliable_allies", json!(true))]), 1, 1);
    game.roll(&[1, 1, 2, 6, 6, 6, 6, 6, 6]);
    game.orders(&["CC1 ahead", "BB1 ahead"]);
    game.refuses("RR1 ahead", "Hidden movement");
    game.with_dice(&[1, 6, 1], |battle, dice, story| {
        battle.begin_bound(Side::Barbarians, dice, story)
    });
    game.orders(&["RR1 ahead 100", "BB1 ahead"]);
}

/// Everything that a Roman can get from the rules.
fn roman_view(game: &Game) -> String {
    let (rules, none) = (&game.0.rules, Secrets::new());
    let errors = [
        "CC1 ahead",
        "CC2 ahead",
        "C7 ahead",
        "P2 charge C7",
        "P2 march to CC1",
        "hide c 1",
        "deploy c",
    ]
    .map(|it| rules.plan(it, &none.clone().into(), &mut pbem_testing::any_chance()));
    let choices =
        [None, Some("CC1"), Some("P2")].map(|about| rules.choices(about, &none.clone().into()));
    let bot = rules.orders_at(Level::Easy, &none, &mut Chance::new([0; 32]));
    let seen = (
        rules.waiting(),
        rules.prompt(),
        rules.save(),
        rules.describe(&none.clone().into()),
        rules.scene(&none.clone().into()).unwrap().svg(),
        rules.outcome(),
    );
    format!("{seen:?}{errors:?}{choices:?}{bot:?}{:?}", game.0.lines)
}

#[test]
fn games_that_differ_only_in_secrets_look_the_same_until_the_reveal() {
    let mut games = [crossed(1, 1), crossed(6, 3)];
    let orders = [
        "chicanerii ahead 100",
        "CC1 march to town",
        "done",
        "P2 patrol north",
        "done",
        "CC3 ahead",
        "CC2 ahead",
        "done",
        "done",
    ];
    for order in orders {
        let [first, second] = games.each_mut().map(|game| {
            let events = game.0.order(order).unwrap();
            game.0.reveal().unwrap();
            if order == "done" {
                game.roll(&[]);
            }
            (events, roman_view(game))
        });
        assert!(first == second, "after `{order}`");
    }
    assert!(games[0].0.story().contains("CC2 is a dummy"));
    let held = games.each_ref().map(|game| game.0.rules.describe(&game.0.outlook(0)));
    assert!(
        format!("{:?}", held[0]).contains("The objective is The Raid")
            && format!("{:?}", held[1]).contains("CC3 (real)")
    );
    let [first, second] = games.each_mut().map(|game| {
        game.battle().stop();
        game.0.reveal().unwrap();
        game.0.rules.outcome().unwrap().text
    });
    assert!(first.contains("The Raid") && second.contains("Der Völkerwanderung"));
}

#[test]
fn hiding_takes_the_same_events_whichever_counter_is_real() {
    let mut game = Game::new(&scenario(), 2);
    game.orders(&["objective"]);
    game.roll(&[]);
    game.orders(&["done"]);
    let sealed = |real: [bool; 3]| {
        [
            vec![Planned::Act(json!({"do": "hide", "tribe": "ribaldii"}))],
            real.map(|it| Planned::Seal(it.into())).into(),
        ]
        .concat()
    };
    assert_eq!(
        game.0.rules.plan("hide ribaldii 1", &Default::default(), &mut pbem_testing::any_chance()),
        Ok(sealed([true, false, false]))
    );
    assert_eq!(
        game.0.rules.plan("hide ribaldii 3", &Default::default(), &mut pbem_testing::any_chance()),
        Ok(sealed([false, false, true]))
    );
    game.battle()
        .act(0, &json!({"do": "hide", "tribe": "ribaldii"}), &mut Story::untold())
        .unwrap();
    game.0.play(&Planned::Seal(true.into())).unwrap();
    game.orders(&["hide ribaldii 3"]);
    assert_eq!(
        *secret(&mut game, "counter-RR3"),
        false,
        "a half-sealed tribe keeps its first choice"
    );
}
