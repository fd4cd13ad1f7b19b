//! Each rule that the revisions differ on, under both, and each departure from the printed text.

use super::*;

/// Checks where `watched` ends under each revision, when a side fires and the die shows `face`.
#[track_caller]
fn volley(side: Side, units: &str, order: &str, face: u32, watched: &str, fates: [&str; 2]) {
    for (scenario, fate) in both("first-assault").iter().zip(fates) {
        Game::with(scenario, 2, units).phase(side, Fire).fight(order, &[face]).has(watched, fate);
    }
}

#[test]
fn only_artillery_shoots_short() {
    let units = "TT18 v-a1 titus, TT17 v-b1, SS18 v-v1, RR18 gi-r1";
    volley(Romans, units, "fire at RR18 with v-a1", 1, "v-v1", ["SS18 disrupted", "SS18"]);
    volley(Romans, units, "fire at RR18 with v-b1", 1, "v-v1", ["SS18 disrupted"; 2]);
}

#[test]
fn a_short_shot_never_hits_a_firing_hex() {
    // The Veterans are the strongest, but share their hex with Velitae who shoot.
    let units = "TT18 v-b1 titus, SS18 v-v1 v-ve1, SS19 v-r2, RR18 gi-r1";
    volley(Romans, units, "fire at RR18", 1, "v-v1", ["SS18 disrupted", "SS18"]);
    volley(Romans, units, "fire at RR18", 1, "v-r2", ["SS19", "SS19 disrupted"]);
}

#[test]
fn artillery_at_the_foot_of_the_wall_shoots_short_too() {
    let units = "SS18 v-b1 titus, SS19 v-r2, RR18 gi-r1";
    volley(Romans, units, "fire at RR18", 1, "v-r2", ["SS19", "SS19 disrupted"]);
}

#[test]
fn a_base_is_untouched_while_anyone_else_is_in_its_hex() {
    // 2 factors on the clear row are column 3, where a 6 is a DD.
    let units = "SS19 v-ve1 base v-ve2 aloft, RR18 gi-m1";
    volley(Judeans, units, "fire at SS19", 6, "v-ve1", ["SS19 disrupted", "SS19"]);
    volley(Judeans, units, "fire at SS19", 6, "v-ve2", ["SS19 disrupted", "Eliminated"]);
    volley(Judeans, units, "fire at v-ve1", 4, "v-ve1", ["SS19 disrupted", "SS19"]);
    volley(
        Judeans,
        "SS19 v-ve1 base, RR18 gi-m1",
        "fire at SS19",
        4,
        "v-ve1",
        ["SS19 disrupted"; 2],
    );
}

#[test]
fn archers_and_foederatti_fire_from_a_tower_that_heavy_infantry_push() {
    let fires = |stack: &str| {
        let units = format!("SS19 v-t1 {stack}, RR18 gi-r1");
        both("first-assault").map(|it| Game::with(&it, 2, &units).game().can_fire(Romans))
    };
    assert_eq!(fires("v-v1 v-a1 aloft"), [false, true]);
    assert_eq!(fires("v-v1 v-f1 aloft"), [false, true]);
    assert_eq!(fires("v-v1 v-a1"), [false, false]);
}

#[test]
fn artillery_and_rocks_put_nobody_under_fire_for_a_rally() {
    let modifier = |enemy: &str| {
        both("first-assault").map(|scenario| {
            let table = Game::with(&scenario, 2, &format!("SS18 v-v1 disrupted, {enemy}"));
            table.game().rally_modifiers(table.unit("v-v1"), hex("SS18")).total()
        })
    };
    assert_eq!(modifier("SS16 gi-r1"), [1, 1]);
    assert_eq!(modifier("SS16 ja-b1"), [1, 0]);
    // One of the Militia's two is for standing next to it.
    assert_eq!(modifier("RR18 gi-m1"), [2, 1]);
}

#[test]
fn a_catapult_still_keeps_a_leader_from_recruiting() {
    for scenario in both("rebellion") {
        let table = Game::with(&scenario, 2, "PP18 giora, RR18 g-ct1");
        assert!(!table.game().can_recruit(table.unit("giora"), hex("PP18")));
    }
}

fn is_compulsory(scenario: &Arc<Scenario>, side: Side, at: &str) -> bool {
    Game::new(scenario).game().ungarrisoned(side).iter().any(|it| it.0 == hex(at))
}

#[test]
fn setup_4_2_includes_the_temples_outer_wall() {
    let manned = |at| both("first-assault").map(|it| is_compulsory(&it, Judeans, at));
    assert_eq!(manned("RR28"), [false, true]);
    assert_eq!(manned("HH28"), [false, false], "that stretch faces the city");
}

#[test]
fn fourteen_compulsory_gates_leave_ten_units_to_control_an_area_from_the_start() {
    let gates = |it: &Arc<Scenario>| Game::new(it).game().ungarrisoned(Romans).len();
    for name in ["rebellion", "delayed-rebellion"] {
        assert_eq!(both(name).each_ref().map(gates), [21, 14]);
        assert_eq!(gates(&chosen(name, "gates")), 21);
    }
    let houses = in_houses("david", "g-f", 10);
    let stacks = houses
        .split(", ")
        .map(|it| it.split_once(' ').map(|(hex, unit)| format!("{unit} at {hex}")).unwrap());
    let order = format!("place {}", stacks.collect::<Vec<_>>().join(" and "));
    let holds = both("rebellion")
        .map(|it| Game::new(&it).order(&order).order("deploy").order("done").controls("david"));
    assert_eq!(holds, [false, true]);
}

#[test]
fn four_hundred_points_of_roman_losses_end_the_game_only_by_choice() {
    let losing = |scenario: &Arc<Scenario>, before| {
        let mut table = Game::with(scenario, 3, "K4 titus, A1 v-v1");
        table.0.rules.state.roman_losses = before;
        table.0.rules.eliminate(table.unit("titus"));
        table.result()
    };
    let [first, now] = both("first-assault");
    for scenario in [first, chosen("first-assault", "roman-losses")] {
        assert_eq!(
            [losing(&scenario, 349), losing(&scenario, 350)],
            [None, won("judeans", "Judean victory")]
        );
    }
    assert_eq!(losing(&now, 1000), None);
}

#[test]
fn as_printed_any_romans_line_of_fire_stops_a_leader() {
    let recruits = |scenario: &Arc<Scenario>, roman: &str| {
        let table = Game::with(scenario, 2, &format!("PP18 giora, {roman}"));
        table.game().can_recruit(table.unit("giora"), hex("PP18"))
    };
    let printed = chosen("rebellion", "line-of-fire");
    assert!(recruits(&REBELLION, "RR18 g-v1") && !recruits(&printed, "RR18 g-v1"));
    assert!(recruits(&printed, "TT18 g-v1"), "the wall is between them");
}

#[test]
fn as_printed_a_fort_need_not_be_manned() {
    assert!(!is_compulsory(&ASSAULT, Judeans, "FF9"));
    assert!(is_compulsory(&chosen("first-assault", "forts"), Judeans, "FF9"));
}

#[test]
fn each_scenario_offers_the_departures_that_bear_on_it() {
    let offered =
        |name| (RULEBOOK.departures)(&data(name)).iter().map(|it| it.name).collect::<Vec<_>>();
    assert_eq!(offered("rebellion"), ["gates", "line-of-fire"]);
    assert_eq!(offered("delayed-rebellion"), ["gates", "line-of-fire"]);
    assert_eq!(offered("first-assault"), ["forts", "roman-losses"]);
}
