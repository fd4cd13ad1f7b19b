//! The First Assault Period, rule by rule, and our rulings for its missing end.

use pbem_ruleset::{Orders, Rules, Scenery, Waiting};
use serde_json::json;

use super::*;

fn at(turn: u8, units: &str) -> Game {
    Game::with(&ASSAULT, turn, units)
}

/// The same, with every faction inactive.
fn asleep(units: &str) -> Game {
    let mut table = at(2, units);
    table.0.rules.state.inactive = Game::new(&ASSAULT).game().state.inactive.clone();
    table
}

fn sealed(order: &str) -> Game {
    let mut table = Game::new(&ASSAULT);
    table.order(order);
    table
}

/// The Judeans are to set up, after a mine that did next to nothing.
fn revealed() -> Game {
    let mut table = sealed("artillery seed one");
    table.order("deploy").order("mine RR18").order("done").roll(&[4]);
    table.0.reveal().unwrap();
    table
}

#[test]
fn setup_1_the_orders_of_battle_are_the_campaigns() {
    let table = Game::new(&ASSAULT);
    let romans = table.numbers(Romans, ["v", "x", "xii", "xv", "staff", "tower", "all"]);
    assert_eq!(romans, [65, 65, 65, 65, 2, 12, 262]);
    let judeans = table.numbers(Judeans, ["gi", "ze", "ja", "ag", "pg", "tg", "all"]);
    assert_eq!(judeans, [46, 21, 27, 4, 6, 10, 252]);
}

#[test]
fn setup_2_the_artillery_is_sealed_first_and_nothing_public_depends_on_it() {
    let waiting = Game::new(&ASSAULT).game().waiting();
    assert!(matches!(waiting, Waiting::Seal { seat: 1, label, .. } if label == "artillery"));
    let (one, other) = (sealed("artillery seed one"), sealed("artillery seed other"));
    assert_ne!(one.0.held_by(1), other.0.held_by(1));
    assert_eq!(one.game().save(), other.game().save());
    assert!(!one.game().scene(&Default::default()).unwrap().svg().contains("ja-b1"));
    assert!(one.game().scene(&one.0.outlook(1)).unwrap().svg().contains("data-unit=\"ja-b1\""));
}

#[test]
fn setup_2_an_illegal_sealed_list_is_refused_at_the_reveal() {
    type Cheat = fn(&mut Value);
    let cheats: [(Cheat, &str); 5] = [
        (|sites| sites["ja-b1"] = json!("K4"), "Set-up 2: ja-b1 cannot set up at K4"),
        (|sites| sites["ja-b1"] = sites["ja-b2"].clone(), "Stacking"),
        (|sites| sites["ja-b3"] = json!("RR18"), "Set-up 2"),
        (|sites| _ = sites.as_object_mut().unwrap().remove("ja-o1"), "Set-up 2"),
        (|sites| *sites = json!([1]), "Set-up 2"),
    ];
    for (cheat, rule) in cheats {
        let mut table = sealed("artillery seed one");
        cheat(&mut table.0.secrets.get_mut("artillery").unwrap().1.value);
        table.order("deploy").order("done");
        let reason = table.0.reveal().unwrap_err().reason;
        assert!(reason.contains(rule), "{reason}");
    }
    Game::new(&ASSAULT).refuses("artillery ja-b1 K4 seed one", "Set-up 2");
}

#[test]
fn setup_2_the_romans_set_up_five_hexes_from_the_walls() {
    sealed("artillery seed one")
        .order("place v-c1 at V5 testudo and v-t1 v-ve1 at K4 face se")
        .refuses("place v-c2 at V6", "Set-up 2")
        .refuses("place v-v2 at M15", "Set-up 2");
}

#[test]
fn setup_2_roman_artillery_may_start_on_either_face() {
    sealed("artillery seed one")
        .refuses("place v-v1 at K4 limbered", "only Roman artillery")
        .order("place v-b1 v-v1 at K4 limbered")
        .has("v-b1", "K4 disrupted")
        .has("v-v1", "K4")
        .order("place v-b1 at K3")
        .has("v-b1", "K3");
}

#[test]
fn setup_2_a_legion_off_the_map_comes_when_and_where_it_was_sealed() {
    let held = |turn| {
        let mut table = sealed("artillery seed one");
        table.order("hold x turn 3 east").order("deploy").has("x-v1", "Away");
        table.0.secrets.remove("artillery");
        table.0.rules.state.turn = turn;
        table.phase(Romans, Movement)
    };
    let mut due = held(3);
    due.refuses("done", "a legion is due").send().0.reveal().unwrap();
    due.order("move x-v1 to XX10");

    let mut early = held(2);
    early.refuses("arrive x", "not due");
    early.0.play(&Planned::Act(json!({"do": "arrive", "formation": "x"}))).unwrap();
    assert!(early.0.reveal().unwrap_err().reason.contains("Arrival: Legio X Fretensis was sealed"));

    let mut withheld = held(3);
    withheld.0.play(&Planned::Act(json!({"do": "done"}))).unwrap();
    withheld.0.rules.stop();
    assert!(withheld.0.reveal().unwrap_err().reason.contains("never called in"));

    let mut stopped = held(3);
    stopped.0.rules.stop();
    stopped.0.reveal().unwrap();
}

#[test]
fn setup_2_a_legion_is_never_led_into_missing_its_sealed_arrival() {
    let mut scenario = data("first-assault");
    scenario["sequence"]["first_side"] = json!("judeans");
    scenario["formations"]["x"]["arrives"] = json!({"north": 1});
    let mut table = Game::new(&Arc::new(Scenario::load(&scenario, RULEBOOK.revision).unwrap()));
    table.order("artillery seed one").refuses("hold x turn 1 east", "from 2 to 10");
    table.order("hold x turn 3 east").0.rules.state.turn = 2;
    let by_the_table = json!({"do": "arrive", "formation": "x", "edge": "north"});
    table.phase(Romans, Movement).foul(by_the_table, "Arrival");
}

#[test]
fn setup_3_one_mine_damages_three_or_five_hexes() {
    let mut table = sealed("artillery seed one");
    table.order("deploy").refuses("mine Z37", "Set-up 3").order("mine T10").order("mine RR18");
    // Three hexes at +2: the North Wall falls to 6.
    table.order("done").roll(&[2, 1, 2, 2, 2, 6, 6]);
    let damage: Vec<_> = table.game().state.damage.iter().map(|it| (*it.0, *it.1)).collect();
    assert_eq!(damage, [(hex("RR17"), 6), (hex("RR18"), 5), (hex("RR19"), 14)]);
    table
        .told("A breach opens in the North Wall (RR17)")
        .told("A breach opens in the North Wall (RR19)");
    assert_eq!(revealed().game().state.damage.len(), 5);
}

#[test]
fn setup_3_the_bridge_may_be_mined_but_the_usual_mine_is_under_the_north_wall() {
    let mut table = sealed("artillery seed one");
    table.order("deploy");
    let terrains =
        table.game().likely_mines().into_iter().map(|it| table.game().terrain(it).title());
    assert_eq!(terrains.collect::<Vec<_>>(), ["North Wall"; 5]);
    table.order("mine EE34");
}

#[test]
fn setup_4_only_surviving_artillery_is_placed() {
    let mut table = sealed("artillery ja-b1 RR18 ja-b2 Z37 seed one");
    table.order("deploy").order("mine RR18").order("done").roll(&[1, 6, 6]);
    table.0.reveal().unwrap();
    table.has("ja-b1", "Eliminated").has("ja-b2", "Z37").refuses("place ja-b2 at Z38", "Set-up");
}

#[test]
fn setup_4_1_one_faction_takes_each_zone() {
    revealed()
        .order("place gi-r1 at M15")
        .refuses("place gi-r2 at BB52", "Set-up 4.1A")
        .refuses("place le-r1 at Y24", "Set-up 4.1B")
        .order("assign gi lower-city")
        .has("gi-r1", "Unplaced")
        .refuses("place gi-r1 at M15", "Set-up 4.1C")
        .order("place gi-r1 at BB52 and sh-r1 at M15")
        .refuses("place gu-r1 at M15", "Set-up 4.1D");
}

#[test]
fn the_board_says_that_a_change_of_zone_takes_up_placed_counters() {
    let mut table = revealed();
    table.order("place gi-r1 at M15");
    let menus = table
        .game()
        .handle(&pbem_ruleset::pointing::Selection::default(), &Default::default())
        .unwrap()
        .menus;
    let settings = menus.iter().filter(|menu| menu.chosen.is_some() && !menu.is_standing);
    let mut warnings = 0;
    for choice in settings.flat_map(|menu| &menu.choices) {
        let is_in_force =
            menus.iter().any(|it| it.chosen.is_some_and(|at| it.choices[at] == *choice));
        if !is_in_force {
            let mut tried = revealed();
            tried.order("place gi-r1 at M15").order(&choice.order);
            let is_lifted = tried.game().hex_of(tried.unit("gi-r1")).is_none();
            assert_eq!(
                choice.about.ends_with("(takes up 1 placed counter)"),
                is_lifted,
                "{choice:?}"
            );
            warnings += usize::from(is_lifted);
        }
    }
    assert!(warnings > 0);
}

#[test]
fn setup_4_2_every_strongpoint_of_the_outer_walls_is_occupied() {
    let mut table = revealed();
    table.order("deploy");
    assert!(table.game().ungarrisoned(Judeans).is_empty());
    table.order("place Z57 at BB52").refuses("done", "Set-up 4.2: the bastion (Z57)");
}

#[test]
fn setup_4_3_every_inner_gate_is_occupied_by_either_neighbour() {
    let mut table = revealed();
    table.order("place gu-m1 at stepped-gate").order("deploy");
    table.order("place gu-m1 at theatre").refuses("done", "Set-up 4.3");
    table.order("place sh-m27 at stepped-gate");
    assert!(table.game().ungarrisoned(Judeans).iter().all(|it| it.0 != hex("Z43")));
}

#[test]
fn setup_4_4_more_units_may_join_up_to_the_stacking_limit() {
    revealed().order("place gu-m1 gu-m2 at Z37").refuses("place gu-m3 at Z37", "Stacking");
}

#[test]
fn special_rule_5_factions_start_inactive_but_zealots_and_artillery_do_not() {
    let mut table = revealed();
    table.order("deploy").order("done");
    let inactive = ["giora", "gu-r1", "le-m1", "sh-m1", "ze-z1", "ja-b1", "tg-r1"]
        .map(|name| table.game().is_inactive(table.unit(name)));
    assert_eq!(inactive, [true, true, true, true, false, false, false]);
    let units = "K4 gi-r1, K5 v-v1, A1 ze-z1";
    asleep(units)
        .phase(Judeans, Movement)
        .refuses("move gi-r1 to K3", "Special rule 5")
        .order("move ze-z1 to A2");
    assert!(!asleep(units).game().can_fire(Judeans));
    asleep(units).phase(Romans, Melee).offers("melee K4", "7 to 3");
}

#[test]
fn special_rule_5_1_a_faction_wakes_when_attacked_entered_or_breached() {
    let wakes =
        |table: &Game| ["gi-r1", "gu-r1"].map(|it| !table.game().is_inactive(table.unit(it)));
    let mut attacked = asleep("K4 gu-r1, K5 v-v1").phase(Romans, Melee);
    assert_eq!(wakes(attacked.fight("melee K4", &[1])), [false, true]);
    let mut entered = asleep("SS19 v-v1 base v-l1").phase(Romans, Movement);
    assert_eq!(wakes(entered.order("move v-l1 to RR18")), [true, false]);
    let mut breached = asleep("SS19 v-ram1 sw v-ve1");
    breached.0.rules.state.damage.insert(hex("RR19"), 5);
    assert_eq!(wakes(breached.phase(Romans, Fire).roll(&[2])), [true, false]);
}

#[test]
fn ruling_a_faction_wakes_on_a_die_no_higher_than_those_already_active() {
    assert_eq!(
        asleep("A1 ze-z1").phase(Judeans, Rally).game().waiting(),
        Waiting::Orders { seat: 1 }
    );
    let mut table = asleep("A1 ze-z1");
    table.0.rules.state.inactive.pop_first();
    let mut table = table.phase(Judeans, Rally);
    table.roll(&[1, 2, 2]);
    assert_eq!(table.game().active_factions(), 2);
}

#[test]
fn ruling_reserves_have_the_base_games_limits_and_modifiers() {
    // +1 for the New City and +1 for the Temple make a 2 a Regular, and 23 of 24 have come.
    let mut table = at(2, "RR18 v-v1, M15 giora");
    table.0.rules.state.released[ASSAULT.map.area("new-city").unwrap()] = 23;
    table.0.rules.eliminate(table.unit("gi-r1"));
    let mut table = table.phase(Judeans, Rally);
    table.roll(&[6, 2]).order("place all");
    assert!(table.game().hex_of(table.unit("gi-r1")).is_some());
    assert_eq!(table.0.lines.iter().filter(|line| line.working.is_some()).count(), 1);
}

#[test]
fn ruling_a_garrison_stays_within_its_walls() {
    at(2, "NN26 tg-r1")
        .phase(Judeans, Movement)
        .refuses("move tg-r1 to NN25", "Garrisons")
        .order("move tg-r1 to NN27");
}

#[test]
fn ruling_ten_turns_with_night_from_the_eighth() {
    assert_eq!([7, 8].map(|turn| at(turn, "").game().is_night()), [false, true]);
    assert!(at(9, "A1 v-v1").result().is_none());
}

#[test]
fn ruling_victory_needs_the_new_city_and_one_more_area_or_the_temple() {
    let (new_city, tyropean) = (in_houses("new-city", "v-v", 10), in_houses("tyropean", "x-v", 10));
    let roman = won("romans", "Roman victory");
    assert_eq!(at(10, &format!("{new_city}, {tyropean}")).result(), roman);
    assert_eq!(at(10, &format!("{new_city}, K39 x-v1, K40 x-v2")).result(), roman);
    assert_eq!(at(4, "MM32 v-v1").result(), roman);
    assert_eq!(at(10, &format!("{new_city}, K39 x-v1")).result(), drawn());
    let without = format!("{tyropean}, K39 v-v1, K40 v-v2");
    assert_eq!(at(10, &without).result(), won("judeans", "Judean victory"));
}
