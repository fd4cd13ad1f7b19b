//! The veteran's pace, which costs more asks.

use pbem_ruleset::Waiting;
use serde_json::json;

use super::*;

fn veteran(units: &str) -> Game {
    Game::with(&ASSAULT, 2, units).standing(Romans, "pace", "veteran")
}

#[test]
fn revision_1_has_no_pace_and_asks_nothing_of_climbers() {
    let [first, _] = both("first-assault");
    Game::with(&first, 2, "K4 v-v1")
        .phase(Romans, Movement)
        .refuses("standing pace veteran", "none of that kind");
    let ladders = Game::with(&first, 2, "SS19 v-ve1 base v-v1 aloft");
    ladders.standing(Romans, "advance", "ask").phase(Romans, Melee).has("v-v1", "RR19");
}

#[test]
fn a_veteran_fires_after_seeing_the_defensive_fire() {
    let table = veteran("K4 v-a1 titus, K3 v-a2, K6 gi-r1 giora").standing(Judeans, "fire", "all");
    let mut table = table.phase(Romans, Fire);
    assert!(matches!(table.game().waiting(), Waiting::Dice { .. }));
    // 3 factors on the clear row are column 4, where a 3 is a D. One factor is column 2, and needs a 5.
    table.roll(&[3]).has("v-a1", "K4 disrupted");
    table
        .refuses("fire at K6 with v-a1", "not fresh")
        .fight("fire at K6", &[6])
        .has("gi-r1", "K6 disrupted");
}

#[test]
fn a_veteran_chooses_each_melee_after_the_last_but_no_unit_or_hex_fights_twice() {
    let mut table =
        veteran("K4 v-v1 v-l2, K5 gi-r1, J4 gi-r2, A1 v-v3, A2 gi-m1").phase(Romans, Melee);
    table.fight("melee K5 with v-v1", &[1]);
    table
        .refuses("melee K5 with v-l2", "has been attacked")
        .refuses("melee J4 with v-v1", "only once");
    table.fight("melee J4", &[6]).has("gi-r2", "Pool").offers("melee A2", "at 3-1");
    table.order("done");
    assert!(matches!(table.game().task(), Some(Task::Deploy(_))), "declaring none ends the phase");
    table.phase(Romans, Melee).order("melee K5 with v-v1");
}

#[test]
fn a_player_who_asks_says_who_steps_off_a_ladder_and_where() {
    for (kind, setting) in [("pace", "veteran"), ("advance", "ask")] {
        let asked = || {
            let ladders = Game::with(&ASSAULT, 2, "SS19 v-ve1 base v-v1 aloft v-l1 aloft");
            ladders.standing(Romans, kind, setting).phase(Romans, Melee)
        };
        let two_hexes =
            json!({"do": "advance", "paths": [{"units": ["v-v1"], "path": ["RR18", "RR17"]}]});
        let mut table = asked();
        table.foul(two_hexes, "Escalade").refuses("advance v-ve1 to RR18", "Escalade");
        table.refuses("advance v-v1 v-l1 to RR18", "Stacking").order("advance v-l1 to RR18");
        table
            .refuses("advance v-v1 to RR18", "Escalade")
            .order("halt")
            .has("v-l1", "RR18")
            .has("v-v1", "SS19");
        asked().order("done").has("v-v1", "RR19").has("v-l1", "RR18");
    }
}
