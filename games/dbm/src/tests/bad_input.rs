//! Whatever a scenario, an act or a typed order holds, the answer is a game or a refusal.

use pbem_ruleset::{
    Bot, Chance, Dice, Level, OrderError, Orders, Planned, Refusal, Rules, Scenery, Secrets, Story,
    Waiting,
};
use pbem_testing::{Sandbox, setup};
use serde_json::{Value, json};

use super::{Game, NORTH, RULEBOOK, SOUTH, amended, check_overlaps, scenario};
use crate::scenario::Side::{Barbarians, Romans};
use crate::state::{Battle, Place};

fn oddities() -> Vec<Value> {
    let numbers = [
        0,
        1,
        -1,
        2,
        20,
        90,
        359,
        500,
        1000,
        10_000,
        -10_000,
        2_000_000,
        -2_000_000,
        i64::MAX,
        i64::MIN,
    ];
    let others = [
        json!(null),
        json!(true),
        json!(1.5),
        json!(""),
        json!("é<&"),
        json!("C1"),
        json!("camp"),
        json!([]),
        json!({}),
    ];
    numbers.map(Value::from).into_iter().chain(others).collect()
}

/// The JSON pointer of every part of `value`.
fn parts(value: &Value, pointer: String) -> Vec<String> {
    let children: Vec<(String, &Value)> = match value {
        Value::Array(items) => {
            items.iter().enumerate().map(|(place, item)| (place.to_string(), item)).collect()
        }
        Value::Object(members) => {
            members.iter().map(|(name, member)| (name.clone(), member)).collect()
        }
        _ => Vec::new(),
    };
    let inner =
        children.into_iter().flat_map(|(name, child)| parts(child, format!("{pointer}/{name}")));
    inner.chain([pointer.clone()]).collect()
}

/// Plays bots' orders and random dice for a while.
pub fn play_on(table: &mut Sandbox<Battle>, level: Level, steps: usize, chance: &mut Chance) {
    for _ in 0..steps {
        match table.rules.waiting() {
            Waiting::Orders { seat } | Waiting::Seal { seat, .. } => {
                let mut orders = table.rules.orders_at(level, &table.held_by(seat), chance);
                if orders.is_empty() {
                    orders = table.rules.usual_orders(chance);
                }
                orders.iter().for_each(|order| drop(table.order(order).unwrap()));
            }
            // High dice get the tribes across at once.
            Waiting::Dice { .. } => {
                table.roll(Dice::new(|_, _, _| 5 + chance.below(2) as u32), |_| 3)
            }
            _ => table.reveal().unwrap(),
        }
    }
    assert!(table.rules.scene(&Default::default()).unwrap().svg().ends_with("</svg>\n"));
    assert!(!table.rules.describe(&Secrets::new().into()).is_empty());
}

#[test]
fn a_mutated_scenario_is_refused_or_playable() {
    let (data, oddities, mut chance) = (scenario(), oddities(), Chance::new([1; 32]));
    let (mut setup, parts) = (setup(&RULEBOOK, &data, 2), parts(&data, String::new()));
    let mut mutate =
        |_| amended(&[(chance.pick(&parts).unwrap(), chance.pick(&oddities).unwrap().clone())]);
    let (mutants, mut played) = ((0..300).map(&mut mutate).collect::<Vec<_>>(), 0);
    for mutant in &mutants {
        setup.scenario = mutant;
        if let Ok(battle) = Battle::new(&setup) {
            let level = if played % 4 == 0 { Level::Strong } else { Level::Easy };
            play_on(&mut Sandbox::new(Box::new(battle), &setup), level, 24, &mut chance);
            played += 1;
        }
    }
    assert!((20..280).contains(&played), "{played} were playable");
}

#[test]
fn a_wood_with_no_width_is_playable() {
    let data =
        amended(&[("/table/features/0/outline", json!([[900, 900], [900, 950], [900, 1000]]))]);
    let mut game = Game::new(&data, 2).at_turn_five(Barbarians);
    game.place(&[("B7", 3000, 4000, SOUTH), ("B8", 3080, 4000, SOUTH)]);
    game.orders(&["group B7 march to 3040 4500 for 1 move"]);
    assert_eq!(game.at("B7"), (3000, 4100, SOUTH));
}

/// Woods that cross the whole table, too thin to hide anything, so that every line of sight has to
/// try them all.
fn woods(count: usize, points: usize) -> Value {
    let wood = |y: usize| {
        let edge = (0..points - 1).map(|point| [point * 3600 / (points - 2), y]);
        json!({"kind": "wood", "outline": edge.chain([[1800, y + 10]]).collect::<Vec<_>>()})
    };
    (0..count).map(|place| wood(2000 + 10 * place)).collect()
}

#[test]
fn a_scenario_is_told_its_fault() {
    let faults = [
        ("/turns", json!(0), "`turns` is 0, and must be from 1 to 200"),
        ("/commands/0/troops/2/type", json!("El(O)"), "`types` has no `El(O)`"),
        ("/commands/0/troops/2/count", json!(900), "the number of elements is 1171"),
        ("/commands/3/partner", json!("ribaldii"), "the `partner` of Primus garrison"),
        ("/ice", json!({"thickness": 3}), "unknown field `thickness`"),
        ("/ice", json!({"\u{1b}[2J": 3}), "a control character"),
        ("/commands/0/troops/2/count", json!(178), "elements in Chicanerii is 201"),
        ("/commands/1/key", json!("exit"), "`exit` is a word in orders"),
        ("/weather/fog_sight", json!(-100), "`weather.fog_sight` is -100"),
        ("/table/features", woods(25, 3), "the number of features is 25"),
        ("/table/features", woods(10, 31), "points in all the outlines is 310"),
        ("/combat/supports/0/front", json!(vec!["Wb"; 13]), "a row of `combat` is 13"),
        (
            "/combat/supports",
            json!(vec![json!({"front": [], "rear": [], "bonus": 1}); 21]),
            "is 21",
        ),
    ];
    for (pointer, value, fault) in faults {
        let reason = (RULEBOOK.sides)(&amended(&[(pointer, value)]), 2).unwrap_err().reason;
        assert!(reason.contains(fault), "{reason}");
    }
}

#[test]
fn a_scenarios_names_stay_text_in_the_picture() {
    let markup = json!("<script>&");
    let names = [
        "/title",
        "/table/river_name",
        "/table/works/0/name",
        "/commands/0/name",
        "/commands/3/general",
    ];
    let picture = Game::new(&amended(&names.map(|name| (name, markup.clone()))), 2)
        .0
        .rules
        .scene(&Default::default())
        .unwrap()
        .svg();
    assert!(!picture.contains("<script") && picture.contains("&lt;script&gt;&amp;"));
    assert_eq!(picture.matches("data-unit=").count(), 123 + 9);
}

#[test]
fn armies_of_twice_the_size_play() {
    let mut data = scenario();
    for army in data["commands"].as_array_mut().unwrap() {
        for troops in &mut army["troops"].as_array_mut().unwrap()[1..] {
            troops["count"] = json!(2 * troops["count"].as_i64().unwrap());
        }
    }
    let mut game = Game::new(&data, 2);
    play_on(&mut game.0, Level::Easy, 60, &mut Chance::new([2; 32]));
    assert!(game.0.rules.in_field(Barbarians).count() > 176);
    game.0.rules.check_position().unwrap();
}

/// 400 warbands each look for 400 Romans, through all the woods, at a hill that hides them.
#[test]
fn the_largest_armies_on_the_most_crowded_table_finish_a_bound() {
    let mut data = amended(&[("/table/features", woods(24, 12))]);
    let hill = [[0, 2300], [3600, 2300], [3600, 2400], [0, 2400]];
    data["table"]["features"][23] = json!({"kind": "gentle_hill", "outline": hill});
    for (command, kind) in [(0, "Wb(S)"), (1, "Wb(S)"), (6, "Bd(O)"), (7, "Bd(O)")] {
        data["commands"][command]["troops"] = json!([{"count": 200, "type": kind, "name": "host"}]);
    }
    let mut game = Game::new(&data, 2).at_turn_five(Barbarians);
    game.send("P1", "T14", Place::Lost);
    game.battle().state.fallen.fill(true);
    for (letter, y, facing) in
        [('C', 1900, SOUTH), ('R', 1600, SOUTH), ('X', 3100, NORTH), ('Y', 3400, NORTH)]
    {
        for place in 0..200 {
            let back = place / 40 * if facing == SOUTH { -30 } else { 30 };
            let name = format!("{letter}{}", place + 1);
            game.place(&[(&name, 200 + place % 40 * 80, y + back, facing)]);
        }
    }
    assert!(game.0.rules.choices(Some("chicanerii"), &Default::default()).unwrap().len() > 1);
    game.0.play(&Planned::Act(json!({"do": "done"}))).unwrap();
    assert_eq!(game.at("C1"), (200, 2000, SOUTH), "with nobody in sight they go south");
}

#[test]
fn an_act_has_one_spelling() {
    let battle =
        Game::field(Romans, &[("V2", 1800, 3800, NORTH), ("Y2", 1800, 3000, SOUTH)]).0.rules;
    let mut hidden = Game::set_up(&scenario(), 1, 2);
    hidden.roll(&[4, 3, 3, 5, 5]);
    let spellings = [
        (&battle, "V2 about", "\"V2\"", "\"v2\""),
        (&battle, "V2 about", "{}", "[]"),
        (&battle, "V2 ahead 50", "\"gate\":null,", ""),
        (&battle, "Y2 enter town", "town", "opprobrium"),
        (&battle, "give 1 to x", "cohors1", "X"),
        (&battle, "standing v combats west", "\"west\"", "{\"west\":null}"),
        (&hidden.0.rules, "CC1 ahead", "CC1", "cc1"),
    ];
    for (battle, order, exact, loose) in spellings {
        let Planned::Act(act) = battle
            .plan(order, &Default::default(), &mut pbem_testing::any_chance())
            .expect(order)
            .remove(0)
        else {
            panic!("{order}")
        };
        let respelt = serde_json::from_str(&act.to_string().replace(exact, loose)).unwrap();
        assert!(battle.clone().act(0, &respelt, &mut Story::untold()).is_err(), "{respelt}");
    }
}

#[test]
fn a_places_name_is_typed_only_if_it_could_mean_nothing_else() {
    let data = amended(&[("/table/works/0/name", json!("3000"))]);
    let mut game = Game::new(&data, 2).at_turn_five(Romans);
    game.command("cohors2").active = true;
    game.place(&[("Y2", 3000, 4400, NORTH), ("Y3", 1800, 3000, SOUTH)]);
    game.orders(&["Y2 to 3000 4350", "Y3 enter Opprobrium"]);
    assert_eq!((game.at("Y2"), game.whereabouts("Y3")), ((3000, 4350, NORTH), Place::Inside(3)));
}

#[test]
fn one_order_cannot_run_on_for_ever() {
    let crawling =
        [("/types/Ax(O)/moves", json!([200, 1, 1, 1])), ("/response/leash", json!(10_000))];
    let mut game = Game::new(&amended(&crawling), 2);
    game.orders(&["objective"]);
    game.roll(&[]);
    game.place(&[("P2", 3000, 4400, NORTH)]);
    let refusal = |order: &str| {
        game.0
            .rules
            .plan(order, &Default::default(), &mut pbem_testing::any_chance())
            .map_err(Refusal::from)
    };
    assert_eq!(refusal("P2 ahead 500").unwrap_err().reason, "one order makes at most 24 moves");
    assert!(refusal(&"P2 ".repeat(2000)).unwrap_err().reason.contains("order is 6000"));
}

#[test]
fn a_mutated_act_is_refused_or_leaves_a_sound_position() {
    let position = [
        ("Y2", 3000, 4400, NORTH),
        ("Y3", 3080, 4400, NORTH),
        ("V2", 1800, 3800, NORTH),
        ("B7", 3020, 4330, SOUTH),
        ("B73", 3550, 4000, SOUTH),
    ];
    let mut sighted = Game::set_up(&scenario(), 1, 2);
    sighted.roll(&[4, 3, 3, 5, 5]);
    let hidden = sighted.0.rules.clone();
    sighted.orders(&["CC2 ahead"]);
    sighted.0.reveal().unwrap();
    let roman_orders = [
        "group Y2 charge B7",
        "V2 to 1850 3700",
        "V2 about",
        "Y2 Y3 back",
        "cohors1 march to primus for 1 move",
        "V2 enter camp",
        "V2 dismount",
        "allot x 6",
        "give 1 to x",
        "standing v summon x",
        "standing p forfeit P3",
    ];
    let trials = [
        (Game::field(Romans, &position).0.rules, roman_orders.as_slice()),
        (Game::field(Romans, &position[..2]).0.rules, &["Y2 Y3 form column"]),
        (Game::field(Barbarians, &position).0.rules, &["B7 halt", "B73 exit"]),
        (hidden, &["CC1 ahead"]),
        (sighted.0.rules, &["deploy chicanerii"]),
    ];
    for (battle, order) in
        trials.iter().flat_map(|(battle, orders)| orders.iter().map(move |order| (battle, order)))
    {
        let Planned::Act(act) = battle
            .plan(order, &Default::default(), &mut pbem_testing::any_chance())
            .expect(order)
            .remove(0)
        else {
            panic!("{order}")
        };
        for (part, oddity) in parts(&act, String::new())
            .iter()
            .flat_map(|part| oddities().into_iter().map(move |it| (part, it)))
        {
            let (mut mutant, mut battle) = (act.clone(), battle.clone());
            *mutant.pointer_mut(part).unwrap() = oddity;
            if battle.act(0, &mutant, &mut Story::told()).is_ok() {
                check_overlaps(&battle);
            }
        }
        let mut padded = act;
        padded["extra"] = json!(1);
        assert!(battle.clone().act(0, &padded, &mut Story::untold()).is_err());
    }
}

#[test]
fn jumbled_words_are_an_order_or_an_error() {
    let troops = [
        "Y2", "group Y2", "file Y3", "Y2-Y9", "cohors1", "P14", "B7", "CC1", "Y9-Y2", "é-é",
        "deploy", "standing", "allot", "give", "hide", "",
    ];
    let words = "ahead back wheel left about face to march charge support beside form sally enter exit halt dismount for by \
        north town edge facing line B7 Y3 x v 0 1 -5 90 3000 4300 2147483647 -2147483648 / summon";
    let words: Vec<&str> = words.split(' ').collect();
    let battle = Game::field(
        Romans,
        &[("Y2", 3000, 4400, NORTH), ("Y3", 3080, 4400, NORTH), ("B7", 3020, 4200, SOUTH)],
    )
    .0
    .rules;
    let (mut chance, mut taken) = (Chance::new([3; 32]), 0);
    for _ in 0..5000 {
        let rest: Vec<&str> = (0..chance.below(5)).map(|_| *chance.pick(&words).unwrap()).collect();
        let order = format!("{} {}", chance.pick(&troops).unwrap(), rest.join(" "));
        match battle.plan(&order, &Default::default(), &mut pbem_testing::any_chance()) {
            Ok(_) => taken += 1,
            Err(OrderError::Syntax(refusal)) => assert!(refusal.advice.is_some(), "{order}"),
            Err(OrderError::Illegal(refusal)) => assert!(!refusal.reason.is_empty()),
        }
    }
    assert!(taken > 10, "{taken}");
}
