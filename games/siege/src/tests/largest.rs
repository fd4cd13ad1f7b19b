//! The largest map and armies, with the longest moves and ranges that a scenario may give.

use pbem_ruleset::{Bot, Level, Orders};
use serde_json::json;

use super::*;

const ARMY: usize = 350;

/// The city in the corner of the largest map, with 350 archers a side who see over each other.
fn largest() -> Arc<Scenario> {
    let mut scenario = data("rebellion");
    let rows = scenario["map"]["rows"].as_array_mut().unwrap();
    rows.resize(99, json!(""));
    rows.iter_mut().for_each(|row| *row = json!(format!("{:.<64}", row.as_str().unwrap())));
    let army = |side, zone| {
        let half = json!({"units": {"archers": ARMY / 2}, "zone": zone});
        json!({"title": side, "side": side, "forces": [half, half]})
    };
    let zone = json!({"rule": "Set-up", "title": "anywhere", "hexes": [{}], "most_an_area": 255});
    scenario["formations"] =
        json!({"r": army("romans", "all-map"), "j": army("judeans", "all-map")});
    scenario["zones"] = json!({"all-map": zone});
    scenario["setups"] = json!({});
    scenario["kinds"]["archers"]["move"] = json!([20, 12]);
    scenario["kinds"]["archers"]["fire"] = json!([[20, 7]]);
    scenario["special"]["acting_leaders"] = json!(["archers"]);
    scenario["terrain"]["clear"]["cost"] = json!([1, 1, 1, 1, 1]);
    scenario["fire"]["blockers"][3][3] = json!("");
    Arc::new(Scenario::load(&scenario, RULEBOOK.revision).unwrap())
}

/// The armies in alternate columns of the open ground, 28 wide and 25 deep.
fn interlocked() -> Game {
    let stacks = (0..2 * ARMY as i32).map(|at| {
        let hex = Hex::new(18 + at % 28, 66 + at / 28).unwrap();
        format!("{hex} {}-a{}", ["r", "j"][at as usize % 2], at / 2 + 1)
    });
    Game::with(&largest(), 2, &stacks.collect::<Vec<_>>().join(","))
}

/// The armies in two blocks that face each other across an empty row, so that nobody is adjacent.
fn drawn_up(roman_morale: &str) -> Game {
    let stacks = (0..2 * ARMY as i32).map(|at| {
        let (side, number) = (at / ARMY as i32, at % ARMY as i32);
        let hex = Hex::new(18 + number % 25, 66 + 15 * side + number / 25).unwrap();
        let (army, morale) = [("r", roman_morale), ("j", "")][side as usize];
        format!("{hex} {army}-a{} {morale}", number + 1)
    });
    Game::with(&largest(), 2, &stacks.collect::<Vec<_>>().join(","))
}

#[test]
fn set_up() {
    let mut table = Game::new(&largest());
    table.order("place all near upper-city").order("done").order("deploy").order("done");
    assert_eq!(Side::BOTH.map(|side| table.game().on_map(side).count()), [ARMY; 2]);
}

#[test]
fn fire_with_every_hex_in_sight() {
    let mut table = drawn_up("");
    table.0.rules.state.standing[1].fire = DefensiveFire::All;
    let mut table = table.phase(Romans, Fire);
    // One archer makes 7 factors, the last column, where even a 1 is a DD and kills a lone unit.
    table.order("done").roll(&[]);
    let volleys = table.details().matches("Judean fire on").count();
    assert!((ARMY / 4..=ARMY).contains(&volleys), "{volleys}");
    assert_eq!(table.game().on_map(Romans).count(), ARMY - volleys);
}

#[test]
fn melee_on_every_hex() {
    let mut table = interlocked().phase(Romans, Melee);
    table.order("melee all").order("done").roll(&[6; 3000]);
    assert!(table.game().on_map(Judeans).count() < ARMY);
    check_position(table.game()).unwrap();
}

#[test]
fn the_choices_and_the_bot_in_a_movement_phase() {
    let mut table = drawn_up("").phase(Romans, Movement);
    table.offers("done", "end the Movement Phase");
    assert!(!table.game().choices(Some("S65"), &Default::default()).unwrap().is_empty());
    for order in table.game().orders_at(Level::Easy, &Secrets::new(), &mut Chance::new([3; 32])) {
        table.order(&order);
    }
    check_position(table.game()).unwrap();
    let mut table = drawn_up("").phase(Romans, Movement);
    table.strongly();
    check_position(table.game()).unwrap();
}

#[test]
fn flight_of_a_whole_army() {
    let mut table = drawn_up("routed").phase(Romans, Movement);
    table.order("done");
    assert_eq!(table.0.story().matches("run to").count(), ARMY);
}
