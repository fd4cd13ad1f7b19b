//! Melee, losses, retreats and advances.

use pbem_ruleset::{Rules, Waiting};

use super::*;

fn fighting(side: Side, units: &str) -> Game {
    Game::with(&ASSAULT, 2, units).phase(side, Melee)
}

#[test]
fn the_melee_table_climbs_one_result_with_each_step() {
    // Along either axis the printed table runs through one sequence.
    let ladder =
        ["no effect", "B", "D", "E", "BE", "DE", "EE", "BEE", "DEE", "EEE", "DEEE", "EEEE"];
    for (roll, column) in (-1..=8).flat_map(|roll| (0..10).map(move |column| (roll, column))) {
        let found = ASSAULT.file.melee.results.read(roll + 1, column);
        let expected = ladder[(roll + column - 6).max(0) as usize];
        assert_eq!(found.to_string(), expected, "roll {roll}, column {column}");
    }
}

#[test]
fn odds_round_toward_the_defender_and_run_off_the_table() {
    fighting(Romans, "K4 v-v1 v-l2, K5 ze-z1").offers("melee K5", "13 to 7, at 1-1;");
    fighting(Romans, "K4 v-l1, K5 ze-z1").offers("melee K5", "6 to 7, at 1-2;");
    fighting(Romans, "K4 v-a1, K5 gi-r1").offers("melee K5", "at 1-4 (-1 odds off the table)");
    fighting(Romans, "K4 v-v1 v-v2 v-r3, K5 gi-m1")
        .offers("melee K5", "at 7-1 (+2 odds off the table)");
}

#[test]
fn walls_and_edifices_multiply_the_defence_and_houses_take_one_off() {
    fighting(Romans, "RR19 v-v1, RR18 gi-r1").offers("melee RR18", "7 to 10");
    fighting(Romans, "G18 v-v1, G17 gi-r1").offers("melee G17", "7 to 15");
    fighting(Romans, "NN21 v-v1, NN22 gi-r1").offers("melee NN22", "7 to 10, at 1-2;");
    fighting(Romans, "W37 v-v1, X37 gi-r1").offers("melee X37", "7 to 5");
    fighting(Romans, "QQ18 v-v1, PP18 gi-r1").offers("melee PP18", "7 to 5, at 1-1 (-1 built-up)");
}

#[test]
fn stairs_crests_and_sorties_halve_the_attack() {
    fighting(Romans, "QQ17 v-v1, RR16 gi-r1").offers("melee RR16", "3½ to 10");
    fighting(Romans, "UU12 v-v1, TT12 gi-r1").offers("melee TT12", "3½ to 5");
    fighting(Romans, "RR21 v-v1, SS22 gi-r1").offers("melee SS22", "3½ to 5");
}

#[test]
fn a_flank_and_a_charge_in_the_open_double_it() {
    fighting(Romans, "K4 v-v1, K6 v-l2, K5 gi-r1")
        .offers("melee K5", "26 to 5, doubled for a flank");
    fighting(Romans, "K4 v-cv1, K5 gi-r1").offers("melee K5", "6 to 5");
}

#[test]
fn leaders_legions_panic_the_temple_and_night_modify_the_roll() {
    fighting(Romans, "K4 v-v1 x-v1 titus, K5 gi-r1 le-r1 routed, K6 gi-m1 panicked").offers(
        "melee K5",
        "(-1 mixed attackers, +1 routed defender, +2 panic, +2 mixed defenders, +1 commander)",
    );
    fighting(Romans, "KK37 v-v1, KK38 gi-r1").offers("melee KK38", "(-1 defending the Temple)");
    let mut night = Game::with(&ASSAULT, 8, "KK37 v-f1, KK38 gi-r1").phase(Judeans, Melee);
    night.offers("melee KK37", "(+1 night, +1 for the Temple)");
}

#[test]
fn a_unit_attacks_only_a_hex_that_it_could_enter() {
    fighting(
        Romans,
        "SS18 v-v1, RR18 gi-r1, SS22 v-v2, RR21 gi-r2, K4 v-v3 v-f1, K5 gi-r3, J4 v-v4 cerialis",
    )
    .refuses("melee RR18 with v-v1", "Elevation")
    .refuses("melee RR21 with v-v2", "Gates")
    .refuses("melee K5 with v-v3", "Mixed stacks")
    .refuses("melee K5 with cerialis", "together with troops")
    .order("melee K5 with v-v4 cerialis")
    .refuses("melee K5 with v-v4", "only once");
}

#[test]
fn b_d_and_e_drive_back_disrupt_and_kill() {
    // At 1-1 a 4 is a B, a 5 a D and a 6 an E. The Temple lies to the south-east.
    for (face, fate) in [(3, "K5"), (4, "L5"), (5, "L5 disrupted"), (6, "Pool")] {
        let mut table = fighting(Romans, "K4 v-v1, K5 gi-r1");
        table.fight("melee K5", &[face]).has("gi-r1", fate);
        table.has("v-v1", if face > 3 { "K5" } else { "K4" });
    }
    fighting(Romans, "K4 v-r1, K5 ze-z1 disrupted").fight("melee K5", &[5]).has("ze-z1", "Pool");
}

#[test]
fn a_retreat_through_a_full_hex_costs_a_step_and_none_at_all_is_fatal() {
    let units = "RR17 v-v1, RR18 gi-m1, RR19 gi-m2";
    fighting(Romans, units).fight("melee RR18", &[4]).has("gi-m1", "RR20 disrupted");
    fighting(Romans, "RR17 v-r1, RR18 gi-r1, RR19 v-f1")
        .fight("melee RR18 with v-r1", &[5])
        .told("no retreat");
}

#[test]
fn judeans_driven_by_heavy_infantry_die_if_the_next_hex_is_full() {
    let behind = "K5 gi-r1, K6 gi-m1 gi-m2, J5 gi-m3 gi-m4, L5 gi-m5 gi-m6";
    fighting(Romans, &format!("K4 v-v1, {behind}")).fight("melee K5", &[5]).has("gi-r1", "Pool");
    let mut light = fighting(Romans, &format!("K4 v-ve1 v-ve2, {behind}"));
    light.fight("melee K5", &[5]).told("routed by the crush");
}

#[test]
fn a_b_may_be_taken_as_two_hexes_toward_refuge() {
    let struck = |setting| {
        let table = Game::with(&ASSAULT, 2, "K4 v-ve1 v-ve2, K5 gi-r1");
        let mut table = table.standing(Judeans, "retreats", setting).phase(Romans, Melee);
        table.fight("melee K5", &[4]);
        table
    };
    // M5 and M6 are equally far from the Women's Gate, and the first by hex order is taken.
    struck("far").has("gi-r1", "M5");
    struck("ask").refuses("yield to I5", "Retreat").order("yield to M6").has("gi-r1", "M6");
    struck("ask").refuses("stand to M6", "Retreat").order("stand").has("gi-r1", "L5 disrupted");
}

#[test]
fn a_fortress_is_held_by_taking_a_b_as_a_d() {
    fighting(Romans, "G18 v-v1, G17 gi-m1").fight("melee G17", &[4]).has("gi-m1", "G17 disrupted");
}

#[test]
fn a_six_lets_the_attack_go_on_at_fresh_odds() {
    let mut table = fighting(Romans, "K4 v-v1 v-l2, K5 gi-r1 gi-r2");
    table.order("standing press always").fight("melee K5", &[6, 4]);
    table.told("13 to 10, at 1-1; rolls 6: E").told("13 to 5, at 2-1; rolls 4: D");
}

#[test]
fn advancers_attack_again_and_go_further_for_each_unused_e() {
    let mut table = fighting(Romans, "K4 v-v1, K5 gi-m1, K6 gi-r1");
    table.order("standing press always").fight("melee K5", &[4, 6]).has("v-v1", "K6");
    let mut far = fighting(Romans, "K4 v-v1 v-v2, K3 titus, K5 gi-m1");
    far.order("standing advance far").fight("melee K5", &[6]).told("EEE").has("v-v1", "K7");
}

#[test]
fn a_sortie_is_answered_at_full_strength() {
    let mut table = fighting(Judeans, "RR21 gi-r1, SS22 v-v1 v-l2");
    table
        .fight("melee SS22", &[1, 1])
        .told("Roman melee on RR21 by v-v1 and v-l2 against gi-r1: 13 to 10");
}

#[test]
fn those_who_strike_back_and_take_the_gate_leave_no_sortie_to_be_answered() {
    let mut table = Game::with(&ASSAULT, 2, "RR21 gi-m1, SS22 v-v1, QQ21 gi-r1");
    table.0.rules.state.standing[0].press = Pressing::Always;
    let mut table = table.phase(Judeans, Melee);
    table.fight("melee SS22", &[1, 6]).has("v-v1", "RR21").told("Roman melee on QQ21");
    assert_eq!(table.game().state.sorties, []);
}

#[test]
fn a_unit_that_struck_down_at_climbers_cannot_advance_off_the_wall() {
    let mut table = fighting(Judeans, "SS19 v-ve1 base v-ve2 aloft, RR18 ze-z1, SS20 ze-z2");
    table.order("standing advance always").fight("melee SS19", &[6]);
    table.has("ze-z2", "SS19").has("ze-z1", "RR18");
}

#[test]
fn a_player_who_asks_decides_for_himself_before_any_more_dice() {
    // The second revision asks even which of two like units is lost.
    let scenario = Arc::new(Scenario::load(&data("first-assault"), 2).unwrap());
    let table = Game::with(&scenario, 2, "K4 v-v1 v-l2, K5 gi-r1 gi-r2, A1 v-v3, A2 gi-m1");
    let mut table = table.standing(Judeans, "losses", "ask").phase(Romans, Melee);
    table.order("standing press ask").order("standing advance ask").fight("melee K5 and A2", &[6]);
    assert_eq!(table.game().waiting(), Waiting::Orders { seat: 1 });
    table.refuses("lose gi-m1", "Losses").order("lose gi-r2").has("gi-r2", "Pool");
    table.refuses("press A2", "Continuous combat").order("press");
    assert_eq!(table.game().waiting(), Waiting::Dice { seat: 0, answerer: 1 });
    table.roll(&[5]).refuses("advance v-l2 to K6", "Advance").order("advance v-l2");
    table.has("v-l2", "K5").has("v-v1", "K4").roll(&[4]).order("halt").has("v-v3", "A1");
}
