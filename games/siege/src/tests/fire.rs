//! Missile fire and line of fire.

use pbem_ruleset::Losses;

use super::*;

fn firing(side: Side, units: &str) -> Game {
    Game::with(&ASSAULT, 2, units).phase(side, Fire)
}

fn sees(units: &str, from: &str, to: &str) -> bool {
    Game::with(&ASSAULT, 2, units).game().sight(hex(from), hex(to)).is_some()
}

#[test]
fn the_missile_table_climbs_one_result_with_each_step() {
    // Along either axis the printed table runs through one sequence, two cells to a result.
    let ladder = ["no effect", "D", "DD", "DE", "EE"];
    for (roll, column) in (-1..=8).flat_map(|roll| (1..=8).map(move |column| (roll, column))) {
        let expected = ladder[((roll + column - 5).max(0) / 2).min(4) as usize];
        let found = ASSAULT.file.fire.results.read(roll + 1, column - 1);
        assert_eq!(found.to_string(), expected, "roll {roll}, column {column}");
    }
}

#[test]
fn factors_fall_with_range_and_the_cover_picks_the_column() {
    firing(Romans, "K1 v-b1 titus, K7 gi-r1")
        .offers("fire at K7", "7 factors on the clear row, column 8;");
    firing(Romans, "K1 v-b1 titus, K8 gi-r1")
        .offers("fire at K8", "5 factors on the clear row, column 6;");
    firing(Romans, "TT18 v-b1 titus, RR18 gi-m1, RR16 gi-r1, RR21 gi-r2")
        .offers("fire at RR18", "7 factors on the built-up row, column 2 (+1 Militia)")
        .offers("fire at RR16", "on the bastion row, column 2;")
        .offers("fire at RR21", "on the fort row, column 2;");
}

#[test]
fn fire_past_the_last_column_adds_to_the_roll() {
    firing(Romans, "K1 v-b1 v-a1 titus, K3 gi-r1")
        .offers("fire at K3", "column 8 (+3 past the last column)");
}

#[test]
fn heavy_infantry_are_hard_to_hit_and_judean_artillery_weak_at_long_range() {
    let mut table = firing(Judeans, "RR21 ja-b1, TT21 v-v1, TT20 v-v2 v-f1, TT14 v-f2");
    table.offers("fire at TT21", "(-1 Heavy Infantry)").offers("fire at TT20", "column 8;");
    table.offers("fire at TT14", "(-1 long range)");
}

#[test]
fn a_report_gives_the_working_and_the_expected_loss() {
    // Column 6 is D, D, DD, DD, DE, EE, and all but the single Ds kill a lone unit.
    let mut table = firing(Romans, "K1 v-b1 titus, K8 gi-r1");
    table.offers("fire at K8", "100% chance of a hit, 67% of a kill");
    table.fight("fire at K8", &[2]).has("gi-r1", "K8 disrupted");
    let working = table.0.lines.iter().find_map(|line| line.working.clone()).unwrap();
    assert_eq!((working.result.as_str(), working.odds), ("D", Some((2, 6))));
    assert_eq!(working.losses, [Losses { side: "judeans".into(), expected: 666, actual: 0 }]);
}

#[test]
fn a_dd_hits_two_units_and_the_main_target_takes_the_worst() {
    let units = "K1 v-b1 titus, K8 gi-r1 ze-z1";
    firing(Romans, units)
        .fight("fire at K8", &[3])
        .has("gi-r1", "K8 disrupted")
        .has("ze-z1", "K8 disrupted");
    firing(Romans, units)
        .fight("fire at K8", &[5])
        .has("gi-r1", "Pool")
        .has("ze-z1", "K8 disrupted");
    firing(Romans, units)
        .fight("fire at ze-z1", &[5])
        .has("ze-z1", "Pool")
        .has("gi-r1", "K8 disrupted");
}

#[test]
fn the_defender_shoots_first_and_the_disrupted_drop_out() {
    let mut table = Game::with(&ASSAULT, 2, "K4 v-a1 titus, K6 gi-r1 giora");
    table.0.rules.state.standing[1].fire = DefensiveFire::All;
    let mut table = table.phase(Romans, Fire);
    table.fight("fire at K6", &[3]).has("v-a1", "K4 disrupted").told("comes to nothing");
}

#[test]
fn adjacent_enemies_must_be_the_target_and_those_with_a_zone_first() {
    firing(Romans, "K4 v-a1 titus, K5 gi-r1, J4 gi-r2 disrupted, K2 gi-r3")
        .refuses("fire at K2 with v-a1", "beside it")
        .refuses("fire at J4 with v-a1", "beside it")
        .order("fire at K5")
        .refuses("fire at K5 with v-a1", "only once");
}

#[test]
fn night_and_want_of_command_limit_fire_to_one_hex() {
    assert!(!firing(Romans, "K4 v-a1, K6 gi-r1").game().can_fire(Romans));
    assert!(!Game::with(&ASSAULT, 8, "K4 v-a1 titus, K6 gi-r1").game().can_fire(Romans));
    assert!(firing(Romans, "K4 v-a1, K5 gi-r1").game().can_fire(Romans));
}

#[test]
fn mixed_stacks_pushers_and_artillery_in_houses_cannot_fire() {
    for units in ["QQ18 v-a1 v-v1", "QQ18 v-ve1 v-ram1", "PP18 v-b1"] {
        assert!(
            !firing(Romans, &format!("{units}, QQ19 gi-r1")).game().can_fire(Romans),
            "{units}"
        );
    }
}

#[test]
fn rocks_fall_only_downward_and_a_cauldron_adds_one() {
    let mut table = firing(Judeans, "RR18 gi-m1 ja-ca1, SS18 v-f1, RR17 v-f2");
    table.offers("fire at SS18", "4 factors on the clear row, column 5 (+1 cauldrons)");
    table.refuses("fire at RR17 with gi-m1", "rocks only fall downward");
}

#[test]
fn fire_along_a_clear_wall_is_doubled() {
    firing(Judeans, "RR17 gi-r1 giora, RR19 v-f1").offers("fire at RR19", "6 factors");
    firing(Judeans, "RR17 gi-r1 giora, RR18 gi-m1, RR19 v-f1").offers("fire at RR19", "3 factors");
}

#[test]
fn a_one_on_a_shot_upward_hits_a_friend_by_the_target() {
    firing(Romans, "TT18 v-b1 titus, SS18 v-v1, RR18 gi-r1")
        .fight("fire at RR18", &[1])
        .has("v-v1", "SS18 disrupted");
}

#[test]
fn a_d_leaves_fresh_artillery_alone_and_routs_limbered_artillery() {
    // 3 factors on the artillery's row are column 2, where a 6 is a D.
    for (gun, fate) in [("v-b1", "K6"), ("v-b1 disrupted", "K6 routed")] {
        firing(Judeans, &format!("K4 gi-r1 giora, K6 {gun}"))
            .fight("fire at K6", &[6])
            .has("v-b1", fate);
    }
}

#[test]
fn walls_houses_and_edifices_block_by_the_table() {
    assert!(!sees("", "SS18", "QQ18"), "ground to ground across a wall");
    assert!(sees("", "RR17", "RR20") && sees("", "RR18", "TT18"));
    assert!(!sees("", "RR20", "RR23"), "a fort between two walls");
    assert!(sees("", "RR21", "RR23"), "from the fort itself");
    assert!(!sees("", "PP17", "PP19"), "houses");
    assert!(!sees("", "NN21", "NN23"), "an edifice");
    assert!(!sees("", "RR17", "OO19"), "a house beside the ground end");
}

#[test]
fn fire_passes_over_one_stack_at_a_penalty_but_not_two() {
    firing(Romans, "K1 v-b1 titus, K3 v-v1, K7 gi-r1").offers("fire at K7", "(-1 indirect)");
    assert!(!sees("K3 v-v1, K4 v-v2", "K1", "K7"));
}

#[test]
fn a_crest_hides_the_valley_from_all_but_its_rim() {
    assert!(sees("", "TT12", "VV13"));
    assert!(!sees("", "SS12", "VV13"));
}
