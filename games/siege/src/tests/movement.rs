//! The base game's terrain, stacking, zones of control, command and morale.

use super::*;

fn moving(side: Side, units: &str) -> Game {
    Game::with(&ASSAULT, 2, units).phase(side, Movement)
}

#[test]
fn hexes_are_named_measured_and_lined_up() {
    assert_eq!([hex("z9"), hex("AA10")].map(|it| it.column()), [25, 26]);
    assert_eq!(["AB3", "A0", "A100", "7", "é1"].map(Hex::parse), [None; 5]);
    assert_eq!(["J3", "L4", "M4", "K9"].map(|it| hex("K4").distance(hex(it))), [1, 1, 2, 5]);
    let between = |lean| hex("K4").between(hex("M4"), lean).collect::<Vec<_>>();
    assert_eq!([between(-1), between(1)], [[hex("L3")], [hex("L4")]]);
}

#[test]
fn the_eight_phases_run_in_order() {
    let mut table = Game::with(&ASSAULT, 1, "K4 v-ve1 v-ve2 disrupted, K5 gi-r1 gi-r2 disrupted");
    table.0.rules.state.agenda = [Task::NextTurn].into();
    table.0.rules.proceed(None, &mut Story::untold());
    let mut phases = Vec::new();
    while table.game().state.turn == 2 {
        phases.push(table.game().stage());
        match table.game().state.phase {
            Rally => table.roll(&[]),
            _ => table.order("done"),
        };
    }
    let expected = ["Roman", "Judean"]
        .map(|side| ["Rally", "Fire", "Movement", "Melee"].map(|it| format!("{side} {it} Phase")));
    assert_eq!(phases, expected.concat());
}

#[test]
fn terrain_costs_differ_by_side_and_arm() {
    let romans = moving(Romans, "TT10 v-v1, TT12 v-cv1, QQ18 v-v2, QQ19 v-cv2");
    assert_eq!(romans.cost("v-v1", "TT8"), mf("2"));
    assert_eq!(romans.cost("v-v1", "UU10"), mf("3"));
    assert_eq!(romans.cost("v-cv1", "UU12"), mf("7"));
    assert_eq!(romans.cost("v-v2", "PP18"), mf("3"));
    assert_eq!(romans.cost("v-cv2", "PP18"), None);
    assert_eq!(moving(Judeans, "QQ18 gi-r1").cost("gi-r1", "PP18"), mf("2"));
}

#[test]
fn roads_cost_a_half_but_only_inside_the_city() {
    assert_eq!(moving(Judeans, "X15 gi-r1").cost("gi-r1", "X18"), mf("1½"));
    assert_eq!(moving(Romans, "U1 v-v1").cost("v-v1", "U4"), mf("3"));
}

#[test]
fn walls_are_reached_by_stairs_and_slow_when_half_damaged() {
    let mut table = moving(Judeans, "QQ17 gi-r1");
    assert_eq!([table.cost("gi-r1", "RR16"), table.cost("gi-r1", "RR18")], [mf("2"), mf("3")]);
    table.0.rules.state.damage.insert(hex("RR18"), 3);
    assert_eq!(table.cost("gi-r1", "RR18"), mf("3½"));
    moving(Romans, "QQ17 v-cv1").refuses("move v-cv1 to RR16", "Elevation");
}

#[test]
fn a_gate_opens_only_to_its_last_occupant() {
    let judeans = moving(Judeans, "QQ21 gi-r1");
    assert_eq!([judeans.cost("gi-r1", "SS22"), judeans.cost("gi-r1", "RR21")], [mf("2"), mf("3")]);
    let mut romans = moving(Romans, "SS22 v-cv1, RR19 v-v1, TT22 v-t1 v-ve1");
    romans.refuses("move v-cv1 to QQ21", "Movement").order("move v-v1 to RR22");
    romans.told("The Romans take the Sheep Gate").order("move v-cv1 to QQ21");
    assert_eq!(romans.cost("v-t1", "QQ21"), None);
}

#[test]
fn stacking_limits_spare_one_leader_and_one_artillery_unit() {
    moving(Romans, "K4 v-v1 v-l1 v-r1, K5 v-v2 cerialis v-ct1, K6 v-cv1, K7 v-ct2")
        .refuses("move v-v2 to K4", "Stacking")
        .order("move cerialis v-ct1 to K4")
        .refuses("move v-ct2 to K4", "Stacking")
        .refuses("move v-cv1 to K5", "infantry and cavalry");
    moving(Judeans, "K4 gi-r1 gi-r2, K5 gi-r3").refuses("move gi-r3 to K4", "Stacking");
}

#[test]
fn a_full_hex_costs_double_to_cross_and_units_can_swap() {
    let mut table = moving(Judeans, "RR17 gi-r1, RR18 gi-r2");
    assert_eq!(table.cost("gi-r1", "RR19"), mf("1½"));
    table.order("swap gi-r1 gi-r2").has("gi-r1", "RR18").has("gi-r2", "RR17");
}

#[test]
fn a_move_ends_when_another_starts() {
    moving(Romans, "K4 v-v1 v-l1")
        .order("move v-v1 to K5")
        .order("move v-v1 to K6")
        .order("move v-l1 to K5")
        .refuses("move v-v1 to K7", "has finished its move");
}

#[test]
fn judeans_who_leave_the_map_never_return() {
    moving(Judeans, "K1 gi-r1").order("leave gi-r1").has("gi-r1", "Fled");
    moving(Romans, "K1 v-v1").order("leave v-v1").has("v-v1", "Edge(North)");
}

#[test]
fn artillery_limbers_to_move_and_the_judeans_never_does() {
    moving(Romans, "K4 v-b1")
        .refuses("move v-b1 to K9", "costs 5")
        .order("move v-b1 to K8")
        .has("v-b1", "K8 disrupted");
    let mut judeans = moving(Judeans, "RR16 ja-b1, RR17 ja-ca1");
    judeans.refuses("move ja-b1 to RR17", "Artillery").order("move ja-ca1 to RR20");
}

#[test]
fn infantry_stop_in_a_zone_of_control_and_leave_by_a_free_hex() {
    let mut entering = moving(Romans, "K2 v-v1 cerialis, K5 gi-r1");
    entering.order("move v-v1 to K4").refuses("move v-v1 to K3", "has finished");
    // From K4 to L4 both are in the zone, so the way is by L3.
    assert_eq!(moving(Romans, "K4 v-v1 cerialis, K5 gi-r1").cost("v-v1", "L4"), mf("2"));
}

#[test]
fn cavalry_pay_three_to_leave_a_zone_unless_they_step_straight_out() {
    let mut table = moving(Romans, "K3 v-cv1 cerialis, K5 gi-r1");
    table.order("move v-cv1 to K4");
    assert_eq!(table.cost("v-cv1", "K3"), mf("4"));
    assert_eq!(moving(Romans, "K4 v-cv1 cerialis, K5 gi-r1").cost("v-cv1", "K3"), mf("1"));
}

#[test]
fn zones_keep_to_their_level_and_out_of_houses_and_the_night() {
    let zone =
        |turn, units, at| Game::with(&ASSAULT, turn, units).game().in_enemy_zoc(hex(at), Romans);
    assert!(zone(2, "QQ18 gi-r1", "QQ19") && zone(2, "RR18 gi-r1", "RR19"));
    assert!(zone(2, "RR21 gi-r1", "SS22") && !zone(2, "RR21 gi-r1", "SS21"));
    assert!(!zone(2, "QQ18 gi-r1", "PP18") && !zone(2, "QQ18 gi-r1", "RR18"));
    assert!(!zone(2, "QQ18 giora", "QQ19") && !zone(2, "QQ18 gi-r1 disrupted", "QQ19"));
    assert!(!zone(8, "QQ18 gi-r1", "QQ19"));
}

#[test]
fn heavy_infantry_hold_judeans_fast_and_the_shaken_keep_out_of_zones() {
    moving(Judeans, "K4 gi-r1 giora, K5 v-v1")
        .refuses("move gi-r1 to K3", "Zones of control")
        .order("move giora to K3");
    moving(Romans, "K3 v-v1 disrupted cerialis, K5 gi-r1").refuses("move v-v1 to K4", "only fresh");
}

#[test]
fn command_reaches_ten_hexes_less_two_at_night_or_when_shaken() {
    let led =
        |turn, units| Game::with(&ASSAULT, turn, units).phase(Romans, Movement).commanded("v-v1");
    assert!(led(2, "A1 cerialis, A11 v-v1") && !led(2, "A1 cerialis, A12 v-v1"));
    assert!(led(8, "A1 cerialis, A9 v-v1") && !led(8, "A1 cerialis, A10 v-v1"));
    assert!(!led(2, "A1 cerialis disrupted, A10 v-v1"));
    assert!(!led(2, "A1 lepidus, A2 v-v1") && led(2, "A1 titus, A2 v-v1"));
    assert!(!led(2, "SS18 cerialis, QQ18 v-v1"), "a wall is in the way");
}

#[test]
fn judeans_on_a_wall_that_leads_to_their_fort_are_in_command() {
    assert!(moving(Judeans, "RR18 gi-r1").commanded("gi-r1"));
    assert!(!moving(Judeans, "RR18 gi-r1, RR17 v-v1, RR20 v-v2").commanded("gi-r1"));
}

#[test]
fn out_of_command_a_unit_shuns_walls_and_ladders() {
    moving(Romans, "TT18 v-v1, RR18 gi-r1, SS14 v-v2, SS24 v-v3")
        .refuses("move v-v1 to SS18", "Command control")
        .refuses("ladder v-v3", "Command control");
}

#[test]
fn a_rally_roll_steadies_routs_panics_or_eliminates() {
    let rally = |units: &str, face, fate| {
        Game::with(&ASSAULT, 2, units).phase(Romans, Rally).roll(&[face]).has("v-l1", fate);
    };
    // A Line unit needs 4. Out of command is +1, routed +1 and panicked +2.
    rally("K4 v-l1 disrupted", 3, "K4");
    rally("K4 v-l1 disrupted", 5, "K4 disrupted");
    rally("K4 v-l1 disrupted", 6, "K4 routed");
    rally("K4 v-l1 routed", 2, "K4 disrupted");
    rally("K4 v-l1 routed", 6, "K4 panicked");
    rally("K4 v-l1 panicked", 1, "K4 routed");
    rally("K4 v-l1 panicked", 6, "Eliminated");
}

#[test]
fn rally_modifiers_add_up() {
    let total = |turn, units| {
        let table = Game::with(&ASSAULT, turn, units).phase(Romans, Rally);
        table.game().rally_modifiers(table.unit("v-l1"), hex("K4")).total()
    };
    assert_eq!(total(2, "K4 v-l1 disrupted cerialis, K3 titus"), -2 - 2);
    assert_eq!(total(2, "K4 v-l1 disrupted titus, K3 cerialis"), -3 - 1);
    assert_eq!(total(2, "K4 v-l1 disrupted, K1 cerialis, K5 gi-r1"), 1 + 1 + 1);
    assert_eq!(total(8, "K4 v-l1 disrupted, K1 cerialis routed"), 1 + 1);
}

#[test]
fn routed_judeans_run_for_the_temple() {
    // The Tadi Gate is 1 and the road beyond it a half.
    moving(Judeans, "NN24 gi-r1 routed").order("done").has("gi-r1", "NN27 routed");
    moving(Judeans, "NN24 gi-r1 panicked").refuses("move gi-r1 to NN27", "Refuge");
}

#[test]
fn a_panicked_unit_stops_those_who_enter_its_hex() {
    let mut table = moving(Judeans, "RR16 gi-r1 panicked, RR17 gi-r2");
    assert_eq!(table.cost("gi-r2", "QQ15"), None);
    table.order("move gi-r2 to RR16").refuses("move gi-r2 to RR17", "has finished");
}
