//! The Rebellion, rule by rule.

use pbem_ruleset::{Orders, Rules, Waiting};

use super::*;

const PALACE_LOST: &str = "K39 gu-m1";
const ANTONIA_LOST: &str = "GG24 gu-m2, HH24 gu-m3, FF22 gu-m4, JJ22 gu-m5";

fn at(turn: u8, units: &str) -> Game {
    Game::with(&REBELLION, turn, units)
}

fn romans_set_up() -> Game {
    let mut table = Game::new(&REBELLION);
    table.order("deploy").order("done");
    table
}

#[test]
fn roman_order_of_battle() {
    let kinds =
        ["veteran", "line", "recruit", "velitae", "archers", "foederatti", "catapult", "all"];
    assert_eq!(Game::new(&REBELLION).numbers(Romans, kinds), [3, 3, 3, 9, 6, 18, 4, 46]);
}

#[test]
fn judean_pool() {
    let kinds = ["zealot", "regular", "militia", "leader", "all"];
    assert_eq!(Game::new(&REBELLION).numbers(Judeans, kinds), [20, 72, 108, 4, 204]);
}

#[test]
fn roman_setup_1_antonia_has_a_catapult_in_each_fortress_and_nine_units_within() {
    Game::new(&REBELLION)
        .order("place g-ct1 at FF22")
        .refuses("place g-ct2 at FF22", "Roman set-up 1")
        .refuses("place g-ct2 at GG24", "Roman set-up 1")
        .order("place g-c1 at II26")
        .refuses("place g-a1 at KK26", "Roman set-up 1")
        .refuses("place g-a1 at K40", "Roman set-up 1");
}

#[test]
fn roman_setup_2_the_palace_garrison_may_use_the_triangle_and_the_yafo_gates() {
    Game::new(&REBELLION)
        .order("place g-v2 at K40 and g-l2 at M35 and g-r2 at yafo-gate and g-a4 at O38")
        .refuses("place g-a5 at O32", "Roman set-up 2")
        .refuses("place g-a5 at P38", "Roman set-up 2");
}

#[test]
fn roman_setup_3_1_every_compulsory_gate_has_an_optional_unit() {
    let mut table = Game::new(&REBELLION);
    table.order("deploy").refuses("place g-v3 at susa-gate", "Roman set-up 3");
    // A unit of the Palace garrison is no substitute.
    table.order("place yafo-gate at psephinus and g-a4 at yafo-gate");
    table.refuses("done", "Roman set-up 3.1: the Yafo Gate (L31) must be garrisoned");
}

#[test]
fn the_board_says_which_placed_counters_the_garrisons_would_move() {
    let warning = |table: &Game| {
        table
            .game()
            .handle(&pbem_ruleset::pointing::Selection::default(), &Default::default())
            .unwrap()
            .on_closing
    };
    let mut table = Game::new(&REBELLION);
    assert_eq!(warning(table.order("deploy")), None);
    table.order("place yafo-gate at psephinus and g-c2 at yafo-gate");
    let (before, warning) = (table.game().clone(), warning(&table).unwrap());
    table.order("deploy");
    for (unit, hex) in before.on_map(Romans) {
        let is_named = warning.split([' ', ',']).any(|word| word == before.name(unit));
        assert_eq!(is_named, table.game().hex_of(unit) != Some(hex), "{warning}");
    }
}

#[test]
fn roman_setup_3_1_a_gate_filled_by_the_palace_garrison_is_not_excused() {
    let mut table = Game::new(&REBELLION);
    table.order("deploy").order("place yafo-gate at psephinus and g-c2 at yafo-gate");
    table.refuses("done", "Roman set-up 3.1: the Yafo Gate (L31) must be garrisoned");
    table.order("deploy").order("done");
    assert!(table.game().ungarrisoned(Romans).is_empty());
    assert_eq!(table.game().on_map(Romans).count(), 46);
}

#[test]
fn roman_setup_3_2_spare_units_take_forts_or_houses_but_reinforce_no_citadel() {
    Game::new(&REBELLION)
        .order("place g-v3 at psephinus and g-l3 at M15 and g-r3 g-f1 at yafo-gate")
        .order("place g-f2 at palace-north")
        .refuses("place g-f3 at palace-north", "Roman set-up 3")
        .refuses("place g-f3 at FF22", "Roman set-up 3")
        .refuses("place g-f3 at hippicus", "Roman set-up 3")
        .refuses("place g-f3 at RR26", "Roman set-up 3")
        .refuses("place g-f3 at theatre", "Roman set-up 3")
        .refuses("place g-f3 at RR16", "Roman set-up 3");
}

#[test]
fn judean_setup_1_1_leaders_take_free_houses_and_at_most_two_an_area() {
    let mut table = Game::new(&REBELLION);
    table.order("place g-v3 at M15").order("deploy").order("done");
    table
        .refuses("place giora at M15", "Judean set-up 1.1")
        .refuses("place giora at theatre", "Judean set-up 1.1")
        .order("place giora at N15 and levi at O15")
        .refuses("place shimon at R15", "Judean set-up 1.1")
        .refuses("done", "is not set up");
}

#[test]
fn judean_setup_1_1b_a_third_leader_who_walks_into_an_area_raises_nobody() {
    assert_eq!(at(2, "M15 giora, N15 levi, O15 shimon").game().reserve_sources().len(), 2);
}

#[test]
fn judean_setup_1_2_each_area_with_romans_rolls_unmodified() {
    // Romans on the Sheep Gate trouble the New City alone.
    let mut table = at(1, "RR21 g-f1").phase(Judeans, Rally);
    table.roll(&[6, 1, 2, 3, 4, 5, 6]);
    table.told("New City: rolls 6, then 1 2 3 4 5 6: 3 Militia, 2 Regulars and 1 Zealot.");
    assert_eq!(table.game().state.levies.len(), 6);
    table.order("done").told("place no more, and lose 3 Militia, 2 Regulars and 1 Zealot.");
    at(1, "P57 g-f1").phase(Judeans, Rally).roll(&[1, 2]).told("Upper City: rolls 1+2 = 3");
}

#[test]
fn judean_setup_1_3a_a_leader_recruits_only_in_houses_out_of_the_romans_reach() {
    let recruits = |units: &str| {
        let table = at(2, units).phase(Judeans, Rally);
        let leader = table.unit("giora");
        table.game().can_recruit(leader, table.game().hex_of(leader).unwrap())
    };
    assert!(recruits("PP18 giora"));
    assert!(!recruits("QQ18 giora"));
    assert!(!recruits("NN22 giora"));
    assert!(!recruits("PP18 giora, QQ18 g-v1"));
    assert!(!recruits("PP18 giora, RR18 g-a1"));
}

#[test]
fn judean_setup_1_3b_a_leader_rolls_two_dice_for_his_own_faction_or_zealots() {
    at(2, "M15 giora")
        .phase(Judeans, Rally)
        .roll(&[1, 2, 1, 4, 6])
        .refuses("place le-m1 at N15", "Reserves")
        .refuses("place gi-m1 at U45", "Reserves")
        .order("place gi-m1 gi-r1 at N15 and ze-z1 at M15")
        .refuses("place gi-m2 at O15", "Reserves");
}

#[test]
fn judean_setup_1_3c_roman_control_stops_a_leader_only_after_turn_one() {
    let units = format!("{}, PP18 giora", in_houses("new-city", "g-f", 10));
    assert_eq!(at(1, &units).game().reserve_sources().len(), 1);
    assert_eq!(at(2, &units).game().reserve_sources().len(), 0);
}

#[test]
fn judean_setup_1_4_there_is_no_limit_but_the_pool() {
    let mut table = at(2, "RR21 g-f1");
    table.0.rules.state.released.fill(200);
    for unit in table.game().units_called(Judeans, "zealot").unwrap().units.split_off(1) {
        table.0.rules.put(unit, Place::Fled);
    }
    let mut table = table.phase(Judeans, Rally);
    table.roll(&[3, 6, 6, 6]).order("place all");
    assert_eq!(table.game().on_map(Judeans).count(), 1);
}

#[test]
fn judean_setup_2_two_releases_come_before_the_romans_first_turn() {
    let mut table = romans_set_up();
    table.order("deploy").order("done").roll(&[]).send().send();
    assert_eq!(table.game().headline(), "Turn 1 of 5: Judean Rally Phase");
    assert_eq!(table.game().waiting(), Waiting::Dice { seat: 1, answerer: 0 });
    // All ones: seven for the areas and eight for the leaders.
    assert_eq!(table.game().on_map(Judeans).count(), 4 + 15);
    table.roll(&[]).send();
    assert_eq!(table.game().on_map(Judeans).count(), 4 + 30);
}

#[test]
fn special_rule_1_outside_roads_cost_a_half_even_on_slopes() {
    assert_eq!(at(2, "U1 g-v1").phase(Romans, Movement).cost("g-v1", "U5"), mf("2"));
    assert_eq!(at(2, "P58 gu-r1").phase(Judeans, Movement).cost("gu-r1", "O60"), mf("1"));
}

#[test]
fn special_rule_2_romans_flee_to_the_nearer_of_a_roman_area_and_the_edge() {
    // Disrupted Velitae move 6: by road to the gate, and 1½ more to get inside.
    at(2, "HH18 g-ve1 routed").phase(Romans, Movement).order("done").has("g-ve1", "HH23 routed");
    let mut outside = at(2, "K3 g-ve1 routed").phase(Romans, Movement);
    outside.refuses("move g-ve1 to K5", "Refuge").order("move g-ve1 to K1");
    outside.has("g-ve1", "K1 routed");
}

#[test]
fn special_rule_3_a_disrupted_militia_or_regular_dies_and_a_zealot_does_not() {
    // 3 factors on the clear row are column 4, where a 3 is a D.
    for (unit, fate) in
        [("gu-m1", "Pool"), ("gu-r1", "Pool"), ("ze-z1", "K6 disrupted"), ("giora", "K6 disrupted")]
    {
        let mut table = at(2, &format!("K4 g-a1, K3 g-v1, K6 {unit}")).phase(Romans, Fire);
        table.fight("fire at K6", &[3]).has(unit, fate);
    }
}

#[test]
fn special_rule_4_judeans_escalade_from_any_ground_inside_but_not_from_outside() {
    at(2, "QQ19 gu-m1 gu-r1, QQ17 gurion, SS19 ze-z1")
        .phase(Judeans, Movement)
        .refuses("ladder ze-z1", "Special rule 4")
        .order("ladder gu-m1")
        .order("move gu-r1 to RR18")
        .has("gu-r1", "RR18");
    at(2, "K39 ze-z1").phase(Judeans, Movement).order("ladder ze-z1");
    let mut base_game = Game::with(&ASSAULT, 2, "QQ19 ze-z1").phase(Judeans, Movement);
    base_game.refuses("ladder ze-z1", "Escalade");
}

#[test]
fn special_rule_5_1_one_fresh_heavy_infantry_has_cohort_integrity() {
    let units = "K4 g-r1, K5 gu-r1";
    at(2, units).phase(Romans, Melee).offers("melee K5", "5 to 5, at 1-1 (+1 cohort integrity)");
    let mut defending = at(2, units).phase(Judeans, Melee);
    defending.offers("melee K4", "at 1-1 (-1 Heavy Infantry, -1 defending cohort)");
    at(2, "K4 g-r1 disrupted, K5 gu-r1")
        .phase(Judeans, Melee)
        .offers("melee K4", "5 to 3, at 1-1;");
}

#[test]
fn special_rule_5_2_a_whole_cohort_turns_1_1_into_3_1_even_from_two_hexes() {
    let enemy = "K5 ze-z1 gu-r1";
    let mut whole = at(2, &format!("K4 g-v1 g-l1, J4 g-r1, {enemy}")).phase(Romans, Melee);
    whole.offers("melee K5", "18 to 12, shifted for a whole cohort, at 3-1");
    let mut mixed = at(2, &format!("K4 g-v1 g-l1, J4 g-r2, {enemy}")).phase(Romans, Melee);
    mixed.offers("melee K5", "18 to 12, at 1-1");
    let mut defending = at(2, &format!("K4 g-v1 g-l1 g-r1, {enemy}")).phase(Judeans, Melee);
    defending.offers("melee K4", "12 to 18, at 1-2");
}

#[test]
fn special_rule_6_the_temple_is_barred_until_turn_three_but_not_antonias_wall() {
    at(2, "GG26 g-v1")
        .phase(Romans, Movement)
        .refuses("move g-v1 to HH27", "Special rule 6")
        .order("move g-v1 to II26")
        .refuses("move g-v1 to JJ26", "Special rule 6");
    at(3, "II26 g-v1").phase(Romans, Movement).order("move g-v1 to JJ26");
}

#[test]
fn special_rule_6_romans_who_beat_off_a_sortie_do_not_follow_it_into_a_temple_gate() {
    // The Militia's attack fails. The Veterans strike back at 7 to 4 and +1, so a 5 is an E.
    for (turn, end) in [(2, "NN25"), (3, "NN26")] {
        let mut table = at(turn, "NN26 gu-m1, NN25 g-v1").phase(Judeans, Melee);
        table.fight("melee NN25", &[1, 5]).has("gu-m1", "Pool").has("g-v1", end);
    }
}

#[test]
fn special_rule_7_1_a_zealot_commands_any_faction_but_helps_no_rally() {
    let table =
        at(2, "A1 ze-z1, A11 gu-r1, A12 le-r1, B1 giora disrupted").phase(Judeans, Movement);
    assert_eq!([table.commanded("gu-r1"), table.commanded("le-r1")], [true, false]);
    assert_eq!(table.game().rally_modifiers(table.unit("giora"), hex("B1")).total(), 0);
}

#[test]
fn special_rule_7_2a_heavy_infantry_command_other_romans_within_ten_hexes() {
    let table = at(2, "A1 g-r1, A11 g-f1, A12 g-f2").phase(Romans, Movement);
    assert_eq!([table.commanded("g-f1"), table.commanded("g-f2")], [true, false]);
}

#[test]
fn special_rule_7_2b_one_other_fresh_heavy_infantry_helps_a_rally() {
    let help = |units| {
        let table = at(2, units).phase(Romans, Rally);
        table.game().rally_modifiers(table.unit("g-v1"), hex("K4")).total()
    };
    assert_eq!(help("K4 g-v1 disrupted"), 0);
    assert_eq!(help("K4 g-v1 disrupted, K5 g-l1"), -1);
    assert_eq!(help("K4 g-v1 disrupted g-l1 g-r1, K5 g-v2"), -2);
    assert_eq!(help("K4 g-v1 disrupted g-l1 disrupted"), 0);
}

#[test]
fn special_rule_7_2c_heavy_infantry_need_no_command() {
    at(2, "K4 g-r1, K7 gu-r1").phase(Romans, Movement).order("move g-r1 to K6");
    let mut alone = at(2, "K4 g-ve1, K7 gu-r1").phase(Romans, Movement);
    alone.refuses("move g-ve1 to K6", "Command control");
}

#[test]
fn special_rule_8_1_an_area_is_judean_unless_the_romans_control_it() {
    let table = at(2, "");
    let names = table.game().roman_areas().into_iter().map(|it| &*REBELLION.map.areas[it].name);
    assert_eq!(names.collect::<Vec<_>>(), ["antonia", "palace"]);
}

#[test]
fn special_rule_8_2a_one_fresh_roman_in_the_sanctuary_controls_the_temple() {
    assert!(at(3, "MM32 g-a1").controls("temple"));
    assert!(!at(3, "MM32 g-a1 disrupted").controls("temple"));
    assert!(!at(3, "MM34 g-a1").controls("temple"));
}

#[test]
fn special_rule_8_2b_nine_fresh_units_fail_to_control_an_area_and_ten_succeed() {
    for area in ["new-city", "tyropean", "upper-city", "lower-city", "david"] {
        let (nine, ten) = (in_houses(area, "g-f", 9), in_houses(area, "g-f", 10));
        assert!(at(2, &ten).controls(area));
        assert!(!at(2, &nine).controls(area));
        assert!(!at(2, &format!("{nine} g-f10")).controls(area));
        assert!(!at(2, &format!("{ten} disrupted")).controls(area));
    }
}

#[test]
fn special_rule_8_2c_antonia_falls_with_both_barracks_and_two_fortress_hexes() {
    assert!(!at(2, ANTONIA_LOST).controls("antonia"));
    assert!(at(2, "GG24 gu-m2, HH24 gu-m3, FF22 gu-m4").controls("antonia"));
    assert!(at(2, "GG24 gu-m2, EE26 gu-m3, FF22 gu-m4, JJ22 gu-m5").controls("antonia"));
}

#[test]
fn special_rule_8_2d_the_palace_falls_with_any_edifice_hex() {
    assert!(!at(2, PALACE_LOST).controls("palace"));
    assert!(at(2, "L40 gu-m1").controls("palace"));
}

#[test]
fn time_limit_1_1_no_losses_end_the_game_early() {
    let mut table = at(4, "K4 gu-m1");
    table.0.rules.state.roman_losses = 1000;
    assert_eq!(table.result(), None);
}

#[test]
fn time_limit_1_2_the_game_ends_with_turn_five() {
    assert!(at(4, "K4 g-v1").result().is_none());
    assert!(at(5, "K4 g-v1").result().is_some());
}

#[test]
fn a_game_ended_by_consent_is_judged_as_it_stands() {
    let mut table = at(3, PALACE_LOST);
    table.0.rules.stop();
    assert_eq!(table.game().outcome().unwrap().winner.as_deref(), Some("judeans"));
}

#[test]
fn victory_2_1a_one_roman_area_is_a_judean_historic_victory() {
    assert_eq!(at(5, ANTONIA_LOST).result(), won("judeans", "Judean historic victory"));
}

#[test]
fn victory_2_1b_no_roman_area_is_a_judean_decisive_victory() {
    let table = at(5, &format!("{ANTONIA_LOST}, {PALACE_LOST}"));
    assert_eq!(table.result(), won("judeans", "Judean decisive victory"));
}

#[test]
fn victory_2_2a_the_temple_wins_at_once() {
    let table = at(3, &format!("MM32 g-a1, {ANTONIA_LOST}, {PALACE_LOST}"));
    assert_eq!(table.result(), won("romans", "Roman victory"));
}

#[test]
fn victory_2_2b_two_areas_win_for_the_romans() {
    assert_eq!(at(5, "").result(), won("romans", "Roman victory"));
    let table = at(5, &format!("{}, {PALACE_LOST}", in_houses("david", "g-f", 10)));
    assert_eq!(table.result(), won("romans", "Roman victory"));
}
