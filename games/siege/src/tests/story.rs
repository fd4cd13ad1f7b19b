//! A game that can be read: the story, and the standing against the victory conditions.

use pbem_ruleset::Scenery;

use super::*;

fn victory(table: &Game) -> Vec<String> {
    let lines = table.game().scene(&Default::default()).unwrap().victory;
    assert_eq!(table.game().describe(&Secrets::new().into())[0].lines, lines);
    lines
}

#[test]
fn a_melee_is_told_as_a_player_would_with_the_counters_in_the_detail() {
    // 7 + 2 + 3 and 7 against 2 doubled is 4-1, where a 3 is an E.
    let mut table = Game::with(&REBELLION, 2, "V34 g-f1, W34 ze-z1, U34 ze-z2 gi-m1 giora")
        .phase(Judeans, Melee);
    table.fight("melee V34", &[3]);
    let story = table.0.story();
    assert!(story.contains("Three Zealots and Militia under Giora storm the Gennath Gate (V34) at 4-1.\nFoederatti are eliminated.\n"), "{story}");
    assert!(!story.contains("ze-z1") && table.details().contains("against g-f1: 19 to 4"));
}

#[test]
fn one_engine_or_leader_takes_a_singular_verb() {
    let mut table = Game::with(&ASSAULT, 2, "K1 v-b1 titus, K8 giora").phase(Romans, Fire);
    table
        .fight("fire at K8", &[2])
        .told("A Roman Ballista shoots at Giora at K8.\nGiora is disrupted.");
}

#[test]
fn the_goal_and_the_standing_are_shown_from_the_set_up_on() {
    let lines = victory(&Game::new(&REBELLION));
    assert_eq!(lines[0], "The Romans are ahead: they hold Antonia and Herod's Palace");
    assert!(lines[1].contains("after turn 5") && lines[1].contains("Roman victory with 2 areas"));
    assert!(lines[2].contains("at once") && lines[2].contains("the Temple Quarter"));
    assert!(victory(&Game::new(&DELAYED))[0].starts_with("It stands as a draw"));
    assert_eq!(victory(&Game::new(&ASSAULT))[0], "The Judeans are ahead: the Romans hold no area");

    let lines = victory(&Game::with(
        &REBELLION,
        3,
        &format!("K39 gu-m1, GG24 gu-m2, {}", in_houses("david", "g-f", 7)),
    ));
    assert_eq!(lines[0], "The Judeans are ahead: the Romans hold Antonia");
    for words in [
        "Antonia: Roman. The Judeans need to take 2 edifice hexes (they have 1) and 2 fortress hexes (they have 0).",
        "David: Judean. The Romans need fresh units in 10 built-up hexes (they have 7).",
    ] {
        assert!(lines.iter().any(|line| line.contains(words)), "{lines:#?}");
    }
}
