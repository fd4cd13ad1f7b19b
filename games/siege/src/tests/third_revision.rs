//! Each rule in which the third revision differs from the second, under both. K39 and K40 are the
//! Palace's edifice, and K1 to K10 open plain.

use pbem_ruleset::Waiting;
use pbem_ruleset::pointing::Pointer;

use super::*;
use crate::scenario::Effect;
use crate::state::{Attack, Blow, Impetus, Levy, Struck};

/// A scenario under revision 2 as it was then, and as it is now.
fn then_and_now(name: &str) -> [Arc<Scenario>; 2] {
    [
        Arc::new(Scenario::load(&pbem_testing::embedded(&format!("{name}-2")), 2).unwrap()),
        load(name),
    ]
}

impl Game {
    /// Runs one task, after which the game waits for the Judeans unless that task needs anybody.
    fn after(mut self, task: Task) -> Self {
        let game = &mut *self.0.rules;
        game.state.agenda = [task, Task::Deploy(Judeans)].into();
        game.proceed(None, &mut Story::untold());
        self
    }

    /// The Romans in a hex take a melee result.
    fn struck(self, at: &str, (back, disrupted, eliminated): (bool, usize, usize)) -> Self {
        let attack = Attack::new(Judeans, hex(at), Vec::new());
        let melee = Some(Struck { attack, continuous: false, pinned: false, from_above: false });
        let (victims, effect) =
            (self.game().stack(hex(at)).collect(), Effect { back, disrupted, eliminated });
        self.after(Task::Suffer(Blow { hex: hex(at), effect, victims, main: None, melee }))
    }

    fn romans_are_asked(&self) -> bool {
        self.game().waiting() == Waiting::Orders { seat: 0 }
    }
}

const B: (bool, usize, usize) = (true, 0, 0);

#[test]
fn a_b_is_taken_as_a_d_only_where_that_keeps_the_hex() {
    let states = |units: &str, at: &str| {
        then_and_now("rebellion").map(|scenario| {
            let table = Game::with(&scenario, 2, &format!("{at} {units}")).struck(at, B);
            let (game, unit) = (table.game(), table.unit("g-v1"));
            (game.occupant(hex(at)).is_some(), game.hex_of(unit).map(|_| game.morale(unit)))
        })
    };
    let (fresh, disrupted) = (Some(Morale::Fresh), Some(Morale::Disrupted));
    assert_eq!(states("g-v1", "K39"), [(false, disrupted), (false, fresh)]);
    assert_eq!(states("g-v1 g-ve1", "K39"), [(true, fresh); 2], "the Velitae take the D");
    assert_eq!(
        states("g-v1", "O37"),
        [(true, disrupted); 2],
        "the disrupted may stay in a fortress"
    );
    assert_eq!(states("g-v1 disrupted", "O37"), [(false, None), (false, disrupted)]);
}

#[test]
fn the_mine_wakes_the_faction_that_sets_up_behind_its_breach() {
    // RR18 is North Wall, which any mine that throws sixes brings down.
    let awake = then_and_now("first-assault").map(|scenario| {
        let mut table = Game::new(&scenario);
        table.order("artillery seed one").order("deploy").order("mine RR18").order("done");
        table.0.roll(loaded(&[1], 6), |_| 1);
        table.0.reveal().unwrap();
        table.order("assign gi new-city").order("assign sh new-city").order("deploy").order("done");
        let game = table.game();
        let factions =
            game.state.faction_zones.keys().filter(|at| !game.state.inactive.contains(at));
        factions.map(|&at| game.formations()[at].name.to_string()).collect::<Vec<_>>()
    });
    assert_eq!(awake, [["gi"], ["sh"]]);
}

#[test]
fn j46_is_a_corner_of_the_palace() {
    for name in ["rebellion", "delayed-rebellion"] {
        let takes = then_and_now(name).map(|scenario| {
            let table = Game::new(&scenario);
            ["g-f1", "g-v2"].map(|unit| table.game().may_set_up(table.unit(unit), hex("J46")))
        });
        assert_eq!(
            takes,
            [[true, false], [false, true]],
            "an optional unit, and one of the Palace's"
        );
    }
}

#[test]
fn the_forts_of_the_outer_wall_need_no_garrison() {
    let manned = then_and_now("first-assault")
        .map(|it| Game::new(&it).game().ungarrisoned(Judeans).iter().any(|it| it.0 == hex("FF9")));
    assert_eq!(manned, [true, false]);
}

#[test]
fn nobody_is_asked_where_a_doomed_unit_retreats() {
    let asked = |units: &str, effect| {
        then_and_now("rebellion").map(|scenario| {
            let table = Game::with(&scenario, 2, units)
                .standing(Romans, "retreats", "ask")
                .standing(Romans, "losses", "ask");
            table.struck("K5", effect).romans_are_asked()
        })
    };
    assert_eq!(asked("K5 g-v1", (true, 0, 1)), [true, false]);
    assert_eq!(asked("K5 g-v1 disrupted", (false, 1, 0)), [true, false]);
    assert_eq!(asked("K5 g-f1 g-f2", (false, 0, 1)), [true, false], "they are alike");
    assert_eq!(asked("K5 g-f1 g-v1", (false, 0, 1)), [true; 2]);
    assert_eq!(asked("K5 g-v1", B), [true; 2]);
}

#[test]
fn nobody_is_asked_whether_to_press_a_hopeless_attack() {
    let asked = |attacker: &str| {
        then_and_now("rebellion").map(|scenario| {
            let table = Game::with(&scenario, 2, &format!("K4 {attacker}, K5 ze-z1 ze-z2"))
                .standing(Romans, "press", "ask");
            let attack = Attack::new(Romans, hex("K5"), vec![table.unit(attacker)]);
            table.after(Task::Press(Impetus { attack, continuous: true })).romans_are_asked()
        })
    };
    assert_eq!(asked("g-a1"), [true, false], "1 to 14");
    assert_eq!(asked("g-v1"), [true; 2]);
}

#[test]
fn a_retreat_is_chosen_on_the_map() {
    let mut table = Game::with(&REBELLION, 2, "K5 g-f1 g-f2")
        .standing(Romans, "retreats", "ask")
        .struck("K5", B);
    let overview = table.handling(&[]);
    let buttons = overview.menus.iter().filter(|it| !it.is_standing).flat_map(|it| &it.choices);
    assert_eq!(
        buttons.map(|it| &it.about).collect::<Vec<_>>(),
        ["Stand if they can: one is disrupted", "Give ground: all fall back"]
    );
    let held = table.handling(&["g-f1"]);
    assert!(held.is_live && !held.reach.is_empty() && held.reach == overview.reach);
    let (selection, to) =
        (Selection { units: held.units, ..Selection::default() }, hex("K3").centre());
    let aim =
        table.game().point(&selection, &Pointer { to, ..Pointer::default() }, &Default::default());
    table.order(&aim.unwrap().choice.order).has("g-f1", "K3").has("g-f2", "K3");
}

#[test]
fn only_reserves_that_the_pool_has_are_counted() {
    let mut table = Game::with(&REBELLION, 2, "K5 g-v1");
    let zealots = table.game().units_called(Judeans, "zealot").unwrap().units;
    let game = &mut *table.0.rules;
    zealots[2..].iter().for_each(|&unit| game.put(unit, Place::Eliminated));
    let (area, kind) = (game.map().area("david").unwrap(), game.counter(zealots[0]).kind);
    game.state.levies = vec![Levy { area, kind, faction: None }; 5];
    let table = table.after(Task::Muster);
    assert_eq!(table.handling(&[]).title, "Place your reserves: 2 Zealots left.");
    assert_eq!(table.game().quota(area).unwrap(), "2 Zealots for any faction");
}

#[test]
fn an_engine_is_counted_apart_from_its_crew_and_fire_names_both_sides() {
    let table = Game::with(&ASSAULT, 2, "K5 v-ram1 v-ve1 v-ve2");
    let stack: Vec<UnitId> = table.game().stack(hex("K5")).collect();
    assert_eq!(table.game().troops(&stack).to_string(), "two Velitae and a Ram");
    Game::with(&REBELLION, 2, "K4 g-a1, K5 gi-r1")
        .phase(Romans, Fire)
        .fight("fire at K5", &[6])
        .told("Roman Syrian Archers shoot at Judean Regulars at K5");
}

#[test]
fn a_refusal_names_an_order_that_would_work() {
    let mut table =
        Game::with(&REBELLION, 2, "J1 g-v1, K1 g-a1, K3 gi-r1, K9 gi-r2").phase(Romans, Fire);
    let advice = table.0.order("fire at K9 with g-a1").unwrap_err().advice.unwrap();
    assert_eq!(advice.to_string(), "`fire at K3 with g-a1` would work");
    let mut table = Game::with(&REBELLION, 2, "K5 g-v1, K9 gi-r2").phase(Romans, Movement);
    let advice = table.0.order("leave g-v1").unwrap_err().advice.unwrap().to_string();
    assert!(advice.starts_with("The Romans move"), "ending the phase is no way to leave: {advice}");
}

#[test]
fn the_strong_judean_leaves_no_leader_alone_near_romans() {
    let mut table =
        Game::with(&REBELLION, 2, "PP18 giora, PP20 gi-m1, PP13 g-v1").phase(Judeans, Movement);
    table.strongly();
    let at = ["giora", "gi-m1"].map(|name| table.game().hex_of(table.unit(name)));
    assert_eq!(at[0], at[1]);
}
