//! The Delayed Rebellion, rule by rule.

use serde_json::json;

use super::*;

fn at(turn: u8, units: &str) -> Game {
    Game::with(&DELAYED, turn, units)
}

#[test]
fn roman_forces_add_the_twelfth_under_gallus_without_towers() {
    let table = Game::new(&DELAYED);
    assert_eq!(table.numbers(Romans, ["xii", "tower", "ram", "legate", "g"]), [62, 0, 1, 0, 46]);
    let led = at(5, "A1 gallus, A11 g-f1").phase(Romans, Movement);
    assert!(led.commanded("g-f1"));
}

#[test]
fn legion_rule_1_its_heavy_infantry_are_ordinary() {
    at(5, "K4 xii-r1, K5 gu-r1").phase(Romans, Melee).offers("melee K5", "5 to 5, at 1-1;");
    let mut cohort = at(5, "K4 xii-v1 xii-l1 xii-r1, K5 ze-z1 gu-r1").phase(Romans, Melee);
    cohort.offers("melee K5", "18 to 12, at 1-1 (+1 cohort integrity)");
    let table = at(5, "K4 xii-v1, K5 xii-f1, K6 g-v1").phase(Romans, Movement);
    assert_eq!([table.commanded("xii-v1"), table.commanded("xii-f1")], [false, true]);
    assert!(!at(5, "K4 xii-v1, K5 xii-f1").phase(Romans, Movement).commanded("xii-f1"));
}

#[test]
fn legion_rule_2_it_arrives_by_the_table_when_the_roman_chooses() {
    for (edge, first) in [("north", 4), ("west", 5), ("east", 6), ("south", 6)] {
        let order = format!("arrive xii {edge}");
        at(first - 1, "").phase(Romans, Movement).refuses(&order, "Arrival");
        at(first, "").phase(Romans, Movement).order(&order);
        at(7, "").phase(Romans, Movement).order(&order);
    }
}

#[test]
fn legion_rule_2_1_all_of_it_comes_by_one_edge() {
    let by_the_west = json!({"do": "move", "moves": [{"units": ["xii-v2"], "path": ["A10"]}]});
    at(6, "")
        .phase(Romans, Movement)
        .order("arrive xii north")
        .refuses("arrive xii west", "Arrival")
        .order("move xii-v1 to K8")
        .foul(by_the_west, "Arrival");
}

#[test]
fn legion_rule_3_the_garrison_keeps_its_powers() {
    let mut table = at(5, "K4 g-v1 g-l1 g-r1, K5 ze-z1 gu-r1").phase(Romans, Melee);
    table.offers("melee K5", "at 3-1 (+1 cohort integrity)");
}

#[test]
fn special_rule_1_1_neither_side_may_leave_the_city() {
    at(3, "V10 g-v1").phase(Romans, Movement).refuses("move g-v1 to V9", "Special rule 1.2");
    at(3, "V10 ze-z1").phase(Judeans, Movement).refuses("move ze-z1 to V9", "Special rule 1.2");
}

#[test]
fn special_rule_1_2_the_first_legionary_on_the_map_lifts_the_ban() {
    at(4, "V10 g-v1")
        .phase(Romans, Movement)
        .order("arrive xii north")
        .refuses("move g-v1 to V9", "Special rule 1.2")
        .order("move xii-f1 to K1")
        .order("move g-v1 to V9");
}

#[test]
fn special_rule_1_2_a_unit_driven_out_is_free() {
    // With both walls and the inner entrance taken, the only retreat is outward.
    let mut table = at(2, "RR21 g-ve1, RR20 ze-z1, RR22 gu-m1, QQ21 gu-m2");
    table.0.rules.state.standing[0].retreats = crate::state::Retreats::Yield;
    let mut table = table.phase(Judeans, Melee);
    table.fight("melee RR21 with ze-z1", &[4]).has("g-ve1", "SS22");
    at(3, "SS22 g-v1").phase(Romans, Movement).order("move g-v1 to SS18");
}

#[test]
fn special_rule_2_the_game_ends_with_turn_seven_in_daylight() {
    assert!(at(6, "K40 g-v1").result().is_none());
    assert!(!at(7, "").game().is_night());
    assert!(at(7, "").result().is_some());
}

#[test]
fn victory_3_1_the_temple_wins_at_once() {
    assert_eq!(at(3, "MM32 g-a1").result(), won("romans", "Roman victory"));
}

#[test]
fn victory_3_2a_three_areas_win_for_the_romans() {
    let table = at(7, &in_houses("new-city", "xii-v", 10));
    assert_eq!(table.result(), won("romans", "Roman victory"));
}

#[test]
fn victory_3_2b_two_areas_are_a_draw() {
    assert_eq!(at(7, "").result(), drawn());
}

#[test]
fn victory_3_2c_one_area_or_none_wins_for_the_judeans() {
    assert_eq!(at(7, "K39 gu-m1").result(), won("judeans", "Judean victory"));
    let table = at(7, "K39 gu-m1, GG24 gu-m2, HH24 gu-m3, FF22 gu-m4, JJ22 gu-m5");
    assert_eq!(table.result(), won("judeans", "Judean victory"));
}
