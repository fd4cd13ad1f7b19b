//! Escalade, testudo, towers, rams and breaches.

use serde_json::json;

use super::*;

fn at(side: Side, phase: Phase, units: &str) -> Game {
    Game::with(&ASSAULT, 2, &format!("TT17 titus, {units}")).phase(side, phase)
}

#[test]
fn an_escalade_costs_four_to_raise_four_to_climb_and_two_to_step_off() {
    let mut table = at(Romans, Movement, "TT18 v-ve1 v-v1 v-l1, TT19 v-r1 v-f1");
    table.refuses("move v-f1 to SS19 ladder", "Escalade").order("move v-ve1 to SS19 ladder");
    assert_eq!([table.cost("v-v1", "SS19 up"), table.cost("v-v1", "RR18")], [mf("5"), mf("7")]);
    table.order("move v-v1 to RR18 and v-l1 to RR19");
    assert_eq!(table.cost("v-r1", "SS19 up"), None, "only two climb in a phase");
}

#[test]
fn climbers_attack_at_half_and_the_base_not_at_all() {
    at(Romans, Melee, "SS19 v-ve1 base v-v1 aloft v-l1 aloft, RR18 gi-m1")
        .offers("melee RR18", "6½ to 4, at 1-1 (-1 from ladders only)")
        .refuses("melee RR18 with v-ve1", "Escalade")
        .fight("melee RR18", &[6])
        .has("v-v1", "RR18");
}

#[test]
fn climbers_step_onto_an_empty_wall_when_the_melee_phase_ends() {
    at(Romans, Melee, "SS19 v-ve1 base v-v1 aloft").has("v-v1", "RR19");
}

#[test]
fn from_above_only_climbers_defend_and_from_the_ground_only_the_base() {
    let ladders = "SS19 v-ve1 base v-ve2 aloft v-ve3 aloft";
    at(Judeans, Melee, &format!("{ladders}, RR18 ze-z1"))
        .offers("melee SS19", "two Velitae: 7 to 3,");
    let mut ground = at(Judeans, Melee, &format!("{ladders}, SS20 gi-m1"));
    ground
        .offers("melee SS19", "Velitae: 2 to 1½")
        .fight("melee SS19", &[6])
        .told("comes off the ladders");
}

#[test]
fn the_base_is_hit_last_by_fire() {
    let mut table = at(Judeans, Fire, "SS19 v-ve1 base v-ve2 aloft, RR18 gi-m1");
    table.fight("fire at SS19", &[4]).has("v-ve2", "SS19 disrupted").has("v-ve1", "SS19");
}

#[test]
fn a_testudo_costs_six_to_form_and_a_legion_has_one() {
    at(Romans, Movement, "TT15 v-v1 v-l1 v-ve1, TT16 v-v2 v-l2, TT18 x-v1 x-ve1")
        .refuses("testudo TT18", "Testudo")
        .order("testudo TT15")
        .refuses("move v-v1 to TT14", "Movement")
        .refuses("testudo TT16", "as many as it may");
}

#[test]
fn a_testudo_moves_four_as_one_and_cannot_attack() {
    let shields = "TT15 v-v1 testudo v-l1 testudo";
    let mut table = at(Romans, Movement, shields);
    table.refuses("move v-v1 to TT10", "costs 5").refuses("move v-v1 to TT17", "Testudo");
    table.order("move v-v1 to TT11").has("v-l1", "TT11");
    assert!(
        at(Romans, Melee, &format!("{shields}, TT14 gi-r1"))
            .game()
            .melee_options(Romans)
            .is_empty()
    );
}

#[test]
fn a_testudo_breaks_with_fewer_than_two_fresh_and_then_loses_six_points() {
    let mut table = at(Judeans, Fire, "TT15 v-v1 testudo v-l1 testudo, TT14 gi-r1");
    table.offers("fire at TT15", "on the testudo row, column 2;");
    table.fight("fire at TT15", &[6]).told("breaks testudo");
    let table = table.phase(Romans, Movement);
    assert_eq!(table.game().points_left(table.unit("v-v1")), 2 * (8 - 6));
}

#[test]
fn an_engine_needs_a_fresh_pusher_of_its_legion_from_the_start() {
    at(Romans, Movement, "K4 v-ram1 x-ve1, K6 v-t1, K7 v-ve1, A1 v-t2 v-ve2")
        .refuses("move v-ram1 to K3", "Engines")
        .order("move v-ve1 to K6")
        .refuses("move v-t1 to K7", "Engines")
        .refuses("move v-t2 to A6", "costs 5")
        .order("move v-t2 to A5")
        .has("v-ve2", "A5");
}

#[test]
fn an_engine_neither_stops_by_ladders_nor_carries_off_their_climbers() {
    let moves = json!([
        {"units": ["v-ram1", "v-ve2"], "path": ["SS19"]},
        {"units": ["v-ram1", "v-ve2", "v-v1"], "path": ["TT18"]},
    ]);
    at(Romans, Movement, "SS19 v-ve1 base v-v1 aloft, TT18 v-ram1 v-ve2")
        .refuses("move v-ram1 to SS19", "never shares a hex with ladders")
        .foul(json!({"do": "move", "moves": moves}), "Stacking");
}

#[test]
fn a_rider_loses_two_points_for_each_the_tower_moves_and_steps_off_its_front() {
    let mut table = at(Romans, Movement, "TT18 v-t1 v-ve1 v-v1 aloft");
    table.order("move v-t1 to SS19 face RR19");
    assert_eq!(table.game().points_left(table.unit("v-v1")), 2 * (8 - 2));
    assert_eq!([table.cost("v-v1", "RR19"), table.cost("v-v1", "RR18")], [mf("2"), mf("2½")]);
}

#[test]
fn a_rider_attacks_across_the_ramp_doubled() {
    at(Romans, Melee, "SS19 v-t1 sw v-ve1 v-v1 aloft, RR19 gi-r1, RR18 gi-r2")
        .offers("melee RR19", "14 to 10, at 1-1;")
        .refuses("melee RR18 with v-v1", "Elevation");
}

#[test]
fn judeans_wreck_an_unescorted_engine_by_entering_or_attacking() {
    at(Judeans, Movement, "K4 v-ram1, K6 gi-r1")
        .order("move gi-r1 to K4")
        .has("v-ram1", "Eliminated");
    let mut table = at(Judeans, Melee, "K4 v-t1, K5 gi-m1");
    table.order("melee K4").order("done").has("v-t1", "Eliminated");
    assert_eq!(table.game().state.roman_losses, 20);
}

#[test]
fn rams_combine_and_count_double_at_a_gate() {
    let damage =
        |units| at(Romans, Fire, units).roll(&[6]).game().state.damage.values().sum::<i32>();
    assert_eq!(damage("SS19 v-ram1 sw v-ve1"), 3);
    let mut gate = Game::with(&ASSAULT, 2, "SS22 v-ram1 v-ve1, SS21 x-ram1 sw x-ve1");
    let ram = gate.unit("v-ram1");
    gate.0.rules.state.units[ram].facing = crate::scenario::hex::Facing::Nw;
    gate.phase(Romans, Fire).roll(&[6]).told("breach factor 3; rolls 6: 7 damage, making 7 of 12");
}

#[test]
fn a_breach_kills_its_defenders_and_lets_infantry_through() {
    let mut table =
        Game::with(&ASSAULT, 2, "SS19 v-ram1 sw v-ve1, SS20 v-v1, SS21 v-cv1, RR19 ja-b1");
    table.0.rules.state.damage.insert(hex("RR19"), 3);
    let mut table = table.phase(Romans, Fire);
    table.roll(&[6]).has("ja-b1", "Eliminated");
    let table = table.phase(Romans, Movement);
    assert_eq!([table.cost("v-v1", "QQ19"), table.cost("v-v1", "RR18")], [mf("4"), mf("5")]);
    assert_eq!(table.cost("v-cv1", "RR19"), None, "the breach is one hex wide");
}
