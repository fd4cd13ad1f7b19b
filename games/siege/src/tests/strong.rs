//! The strong bot.

use pbem_ruleset::{Bot, Level};
use pbem_testing::{Style, playouts};

use super::*;

impl Game {
    /// Plays one round of the strong bot's orders, and returns them.
    pub fn strongly(&mut self) -> Vec<String> {
        let secrets = self.0.held_by(self.0.mover().unwrap());
        let orders = self.game().orders_at(Level::Strong, &secrets, &mut Chance::new([5; 32]));
        orders.iter().for_each(|order| _ = self.order(order));
        orders
    }
}

#[test]
fn it_knows_only_what_its_seat_may() {
    let roman_set_up = |artillery: &str| {
        let mut table = Game::new(&ASSAULT);
        table.order(artillery);
        (table.0.held_by(1), [table.strongly(), table.strongly()])
    };
    let (one, other) = (roman_set_up("artillery seed one"), roman_set_up("artillery seed other"));
    assert!(one.0 != other.0 && one.1 == other.1 && one.1[1][0].starts_with("mine"));

    let judean_move = |hold: &str| {
        let mut table = Game::new(&ASSAULT);
        table
            .order("artillery seed one")
            .order(hold)
            .order("deploy")
            .order("done")
            .0
            .reveal()
            .unwrap();
        table.order("deploy").order("done");
        let mut table = table.phase(Judeans, Movement);
        (table.0.held_by(0), table.strongly())
    };
    let (one, other) = (judean_move("hold x turn 2 east"), judean_move("hold x turn 9 south"));
    assert!(one.0 != other.0 && one.1 == other.1 && one.1[0].starts_with("move"));
}

#[test]
fn it_takes_a_hex_that_wins() {
    let mut romans = Game::with(&REBELLION, 3, "OO33 g-f1").phase(Romans, Movement);
    romans.strongly();
    assert!(romans.controls("temple"));
    let guards = "MM32 gu-m1, MM33 gu-m2, NN32 gu-m3";
    let mut judeans = Game::with(&REBELLION, 5, &format!("M41 ze-z1, O44 g-f1, {guards}"))
        .phase(Judeans, Movement);
    judeans.strongly();
    assert!(!judeans.controls("palace"));
}

#[test]
fn it_attacks_the_hex_that_counts_though_another_is_easier() {
    // Two Zealots are 14 to 6 against the hall, and 14 to 3 in the open.
    let mut table =
        Game::with(&REBELLION, 5, "L39 ze-z1 ze-z2, K39 g-ve1, M39 g-ve2").phase(Judeans, Melee);
    assert!(table.strongly().contains(&"melee K39 with ze-z1 ze-z2".to_owned()));
}

#[test]
fn it_plays_each_scenario_to_the_end_within_the_usual_mails() {
    for (scenario, most_mails) in
        [("rebellion", 33), ("delayed-rebellion", 45), ("first-assault", 65)]
    {
        let spread = playouts(&RULEBOOK, scenario, &[2], Style::Match([Level::Strong; 2]), 1);
        assert!(
            spread.most_mails <= most_mails && spread.tally.contains_key("walls climbed"),
            "{spread:?}"
        );
    }
}
