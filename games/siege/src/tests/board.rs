//! Orders by pointing: what a gesture does, and what the board says beforehand.

use pbem_ruleset::Scenery;
use pbem_ruleset::pointing::Pointer;

use super::*;

fn moving(units: &str) -> Game {
    Game::with(&ASSAULT, 2, units).phase(Romans, Movement)
}

impl Game {
    fn click(&mut self, units: Vec<String>, at: &str) -> &mut Self {
        let (selection, pointer) = (
            Selection { units, ..Selection::default() },
            Pointer { to: hex(at).centre(), ..Pointer::default() },
        );
        let aim = self.game().point(&selection, &pointer, &Default::default()).unwrap();
        self.order(&aim.choice.order)
    }
}

#[test]
fn a_rams_stack_keeps_its_legate_and_leaves_its_ballista_ready() {
    let stack = "A1 v-ram1 v-ve1 cerialis v-b1";
    let (mut pointed, mut typed) = (moving(stack), moving(stack));
    pointed.click(pointed.handling(&["v-ram1"]).units, "A20");
    typed.order("move A1 toward A20");
    for table in [&mut pointed, &mut typed] {
        table.has("v-ram1", "A6").has("v-ve1", "A6").has("cerialis", "A6").has("v-b1", "A1");
        table.click(table.handling(&["v-b1"]).units, "A3").has("v-b1", "A3 disrupted");
    }
}

#[test]
fn a_legion_on_the_march_leaves_a_ram_its_crew_and_keeps_its_legate() {
    let mut table = moving("SS19 v-ram1 sw v-ve1 v-ve2, TT1 v-v1 cerialis");
    let legion = table.handling(&[]).picks.remove(0).units;
    table.click(legion, "RR19").has("v-ram1", "SS19").has("v-ve1", "SS19").has("v-ve2", "SS19");
    assert_eq!(
        table.game().hex_of(table.unit("cerialis")),
        table.game().hex_of(table.unit("v-v1"))
    );
    table = moving("SS19 v-ram1 sw v-ve1 v-ve2");
    table.click(vec!["v-ve1".to_owned()], "SS1").has("v-ve1", "SS10");
}

#[test]
fn clicking_a_ladder_climbs_it_with_as_many_as_may() {
    let mut table = moving("SS19 v-ve1 base, TT18 v-v1 v-l1 v-r1, TT17 titus");
    table.click(table.handling(&["v-r1"]).units, "SS19").has("v-r1", "TT18");
    assert_eq!(["v-v1", "v-l1"].map(|it| table.game().stance(table.unit(it))), [Stance::Aloft; 2]);
}

#[test]
fn a_base_can_be_told_to_take_its_ladders_down() {
    let handling = moving("SS19 v-ve1 base").handling(&["v-ve1"]);
    assert_eq!(handling.menus[0].choices[0].order, "unladder v-ve1");
    assert!(handling.barred[0].1.contains("is holding ladders"));
}

#[test]
fn an_order_that_cannot_be_given_has_its_reason() {
    let reasons = |table: Game, units: &[&str]| format!("{:?}", table.handling(units).barred);
    let barred = reasons(moving("SS19 v-v1 v-l1"), &["v-v1"]);
    assert!(
        barred.contains("Raise ladders")
            && barred.contains("Form testudo")
            && barred.contains("out of command")
    );
    assert_eq!(reasons(moving("SS19 v-v1 v-l1 titus"), &["v-v1"]), "[]");
    let firing = Game::with(&ASSAULT, 2, "K4 v-a1 v-v1, K6 v-a2, K5 gi-r1").phase(Romans, Fire);
    assert!(reasons(firing, &["v-a1"]).contains("Mixed stacks: v-a1"));
    let barred = reasons(Game::with(&DELAYED, 4, "").phase(Romans, Movement), &[]);
    assert!(
        barred.contains("west edge\", \"Arrival: not before turn 5") && !barred.contains("north")
    );
}

#[test]
fn the_board_says_what_sending_would_pass_up() {
    let mut table = Game::with(&ASSAULT, 2, "K4 v-v1 titus, K5 gi-m1, A1 v-v2, A5 v-v3");
    table.0.rules.state.agenda.clear();
    table.0.rules.begin(Romans, Movement);
    table.0.rules.proceed(None, &mut Story::untold());
    let closing = |table: &Game| table.handling(&[]).on_closing.unwrap_or_default();
    let is_barred = |table: &Game| table.handling(&[]).barred.iter().any(|it| it.0 == "Send");
    assert!(is_barred(&table), "nothing has moved");
    // 7 and 7 against 2.
    let expected = "3 unmoved units will stay put. You pass up 1 possible melee, on K5 at 7-1.";
    assert_eq!(closing(table.order("move v-v2 to A2")), expected);
    assert!(!is_barred(&table));
    assert_eq!(
        closing(table.order("melee K5")),
        "You have declared 1 melee, for the dice to settle."
    );
    let firing = Game::with(&ASSAULT, 2, "K4 v-a1, K5 gi-r1").phase(Romans, Fire);
    assert!(closing(&firing).starts_with("You pass up 1 possible volley, on K5."));
}

#[test]
fn reserves_show_their_quota_by_area() {
    let mut table = Game::with(&REBELLION, 2, "RR21 g-f1, T49 giora").phase(Judeans, Rally);
    table.roll(&[2, 1, 4, 1, 1, 6, 6]);
    let quotas = [
        "New City: 1 Militia and 1 Regular for any faction.",
        "Upper City: 2 Zealots for ben Giora's faction.",
    ];
    assert_eq!(table.handling(&[]).notes, quotas);
    assert_eq!(
        table.game().scene(&Default::default()).unwrap().svg().matches("2 to place").count(),
        2
    );
}

#[test]
fn no_counter_lies_under_another() {
    let mut table = Game::new(&ASSAULT);
    table.order("artillery ja-b1 V10 ja-ca1 V10 seed one").order("deploy");
    let pieces = table.game().scene(&table.0.outlook(1)).unwrap().pieces;
    for (at, one) in pieces.iter().enumerate() {
        assert!(pieces[..at].iter().all(|other| other.placing != one.placing), "{}", one.name);
    }
}
