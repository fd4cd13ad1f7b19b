//! Typed orders, the listed choices, and what a player sees.

use pbem_ruleset::{OrderError, Orders, Scenery, Waiting};
use serde_json::json;

use super::*;

#[test]
fn either_seat_may_be_the_roman() {
    let scenario = data("rebellion");
    let mut setup = setup(&RULEBOOK, &scenario, 2);
    (setup.players[0].side, setup.players[1].side) = ("judeans".into(), "romans".into());
    assert_eq!((RULEBOOK.start)(&setup).unwrap().waiting(), Waiting::Orders { seat: 1 });
    setup.players[1].side = "judeans".into();
    assert!((RULEBOOK.start)(&setup).is_err() && (RULEBOOK.sides)(&scenario, 3).is_err());
}

#[test]
fn every_ready_made_setup_is_legal() {
    for scenario in [&REBELLION, &DELAYED, &ASSAULT] {
        for (roman, judean) in [("usual", "usual-judean"), ("temple", "south")] {
            let mut table = Game::new(scenario);
            if scenario.sealed_zone.is_some() {
                table.send();
            }
            table.order(&format!("deploy {roman}")).order("done").0.reveal().unwrap();
            table.order(&format!("deploy {judean}")).order("done");
            let lost = |unit| table.game().place(unit) == Place::Eliminated;
            assert!(!(0..table.game().state.units.len()).any(lost));
        }
    }
}

#[test]
fn a_stack_moves_in_one_act_with_its_path_written_out() {
    let mut table = Game::with(&REBELLION, 2, "V11 g-v1 g-l1, V10 g-f1").phase(Romans, Movement);
    let moves = json!([{"units": ["g-v1", "g-l1"], "path": ["V10-", "V9", "V8"]}]);
    let events = table.0.order("Move V11 to v8").unwrap();
    assert_eq!(events, [Planned::Act(json!({"do": "move", "moves": moves}))]);
}

#[test]
fn a_formation_marches_on_a_named_place_with_its_cohorts_and_crews_together() {
    let mut table = Game::with(&DELAYED, 4, "").phase(Romans, Movement);
    table.order("arrive xii north").order("move xii toward womens-gate");
    let game = table.game();
    assert_eq!(game.on_map(Romans).count(), 62);
    assert_eq!(
        game.stack(game.hex_of(table.unit("xii-ram1")).unwrap())
            .filter(|&it| game.is_pusher(it))
            .count(),
        2
    );
    let cohort = ["xii-v1", "xii-l1", "xii-r1"].map(|name| game.hex_of(table.unit(name)).unwrap());
    assert!(cohort.iter().all(|&it| it == cohort[0] && it.distance(hex("V10")) <= 2));
    check_position(game).unwrap();
}

#[test]
fn a_path_can_be_steered() {
    let mut table = Game::with(&REBELLION, 2, "K4 g-v1").phase(Romans, Movement);
    table.order("move g-v1 via K1 to K5");
    assert_eq!(table.game().state.units[table.unit("g-v1")].spent, 2 * (3 + 4));
}

#[test]
fn sending_never_skips_a_movement_phase_unawares() {
    let mut table = Game::with(&REBELLION, 2, "K4 g-a1, K3 g-v1, K8 gu-m1");
    table.0.rules.state.agenda.clear();
    table.0.rules.begin(Romans, Fire);
    table.0.rules.proceed(None, &mut Story::untold());
    let mut hasty = Game(Sandbox::new(table.0.rules.clone(), &setup(&RULEBOOK, &Value::Null, 2)));
    hasty.order("move g-v1 to K2");
    assert_eq!(
        hasty.game().closing_orders(&Secrets::new(), &mut Chance::new([0; 32])).unwrap(),
        ["done"]
    );
    assert!(
        table.send().game().closing_orders(&Secrets::new(), &mut Chance::new([0; 32])).is_err()
    );
}

#[test]
fn a_slip_of_the_pen_is_told_from_a_broken_rule() {
    let table = Game::with(&REBELLION, 2, "K4 g-v1").phase(Romans, Movement);
    let plan =
        |order| table.game().plan(order, &Default::default(), &mut pbem_testing::any_chance());
    for order in ["", "charge", "move", "move g-v1", "move g-v1 to ZZ99", "move g-v1 to K5 quickly"]
    {
        assert!(
            matches!(plan(order), Err(OrderError::Syntax(it)) if it.advice.is_some()),
            "{order}"
        );
    }
    for order in ["fire all", "move gu-r1 to K5", "move g-v1 to K20"] {
        assert!(matches!(plan(order), Err(OrderError::Illegal(_))), "{order}");
    }
}

#[test]
fn every_choice_for_a_stack_a_hex_or_standing_orders_is_legal() {
    let units = "SS19 v-ve1 base v-v1, TT19 v-t1 v-ve2, TT18 v-v2 v-l2 titus, TT16 v-b1, RR18 gi-r1, SS17 gi-r2";
    for phase in [Fire, Movement, Melee] {
        let table = Game::with(&ASSAULT, 2, units).phase(Romans, phase);
        let about = ["SS19", "TT19", "TT18", "v-c2", "v", "RR18", "gi-r2", "SS20", "standing"];
        let choices = about.map(|it| table.game().choices(Some(it), &Default::default()).unwrap());
        assert!(phase == Melee || choices.concat().len() > 14);
        for choice in choices.concat() {
            Game(Sandbox::new(table.0.rules.clone(), &setup(&RULEBOOK, &Value::Null, 2)))
                .order(&choice.order);
        }
    }
}

#[test]
fn every_answer_offered_to_a_player_who_asks_is_legal() {
    let units = "K4 v-v1 v-l2 titus, J4 v-cv1, K5 gi-r1 gi-m1, L5 ze-z1, SS19 v-ve1 base v-v3 aloft, RR18 gi-m2, RR17 gi-m3";
    let mut asked = 0;
    for seed in 0..30 {
        let (mut table, mut chance) = (Game::with(&ASSAULT, 2, units), Chance::new([seed; 32]));
        for standing in &mut table.0.rules.state.standing {
            for kind in ["losses", "retreats", "advance", "press"] {
                standing.set(kind, "ask", &ASSAULT.revision).unwrap();
            }
        }
        let mut table = table.phase(Romans, Melee);
        table.order("melee all").order("done");
        while !matches!(table.game().task(), Some(Task::Deploy(_))) {
            let choices = table.game().choices(None, &Default::default()).unwrap();
            asked += choices.len();
            match chance.pick(&choices) {
                Some(choice) => table.order(&choice.order),
                None => table.roll(&[1 + chance.below(6) as u32]),
            };
            check_position(table.game()).unwrap();
        }
    }
    assert!(asked > 100);
}

#[test]
fn the_picture_has_every_counter_and_keeps_a_scenarios_words_inert() {
    let mut scenario = data("rebellion");
    scenario["map"]["areas"]["david"]["title"] = json!("<script>");
    scenario["kinds"]["veteran"]["title"] = json!("<script>");
    let mut table = Game::new(&Arc::new(Scenario::load(&scenario, RULEBOOK.revision).unwrap()));
    let picture = table.order("deploy").game().scene(&Default::default()).unwrap().svg();
    assert_eq!(picture.matches("data-unit=").count(), 46);
    assert!(!picture.to_lowercase().contains("<script"));
}
