//! What a command reads of a secret, it tells nobody unasked.

use pbem_core::Turn;
use pbem_table::table::stage::Sight;

use super::heron_marsh;
use super::sitting::{Sitting, report, unit};

/// All that the other side would be told.
fn told(turn: &Turn) -> String {
    let lines =
        turn.lines().iter().map(|it| format!("{} {:?} {:?}\n", it.text, it.detail, it.quote));
    lines.collect()
}

/// Ann's move, after two turns in which the others saw the same and the secrets came to differ.
fn twins() -> [Sitting; 2] {
    let secrets = [
        ["set Fatigue of Alder Foot to 2", "move Reed Spy to 0203", "conceal Birch Foot"],
        ["flip Alder Foot", "move Reed Spy to 0907", "set Fatigue of Birch Foot to 0"],
    ];
    secrets.map(|secrets| {
        let mut sitting = heron_marsh().at(0);
        let first = [
            "conceal Alder Foot",
            "conceal Birch Foot",
            "hide Reed Spy",
            "use Reed Scout Mask",
            "draw tides 2",
        ];
        sitting.play(&[&first[..], &secrets].concat()).unwrap();
        sitting.play(&["hide Stone Spy", "conceal Flint Foot", "draw tides 1"]).unwrap();
        sitting
    })
}

#[test]
fn whatever_is_given_unasked_looks_the_same_whatever_the_secrets() {
    let twins = twins();
    let mut orders = Vec::new();
    for sitting in &twins {
        let turn = sitting.turn();
        let units = sitting
            .seen(&turn)
            .things
            .into_iter()
            .filter(|it| it.sight != Sight::Theirs)
            .map(|it| unit(&it));
        let choices =
            units.chain(["buttons".to_owned()]).flat_map(|it| turn.choices(Some(&it)).unwrap());
        orders.extend(
            choices
                .map(|it| it.order)
                .filter(|it| it.starts_with("use ") || it.starts_with("press ")),
        );
    }
    orders.sort();
    orders.dedup();
    let (mut given, mut asked) = (0, 0);
    for order in
        orders.iter().map(|it| if it.ends_with("Label") { format!("{it} = x") } else { it.clone() })
    {
        let [one, other] = twins.each_ref().map(|sitting| {
            let mut turn = sitting.turn();
            turn.order(&order).map(|()| told(&turn))
        });
        match (one, other) {
            (Ok(one), Ok(other)) => {
                assert_eq!(one, other, "{order}");
                given += 1;
            }
            (Ok(told), Err(_)) | (Err(_), Ok(told)) => {
                assert!(!told.contains("uses"), "{order}: {told}")
            }
            (Err(refusal), _) => asked += usize::from(refusal.reason.contains("the others")),
        }
    }
    assert!(given > 40 && asked > 20, "{given} given, {asked} asked");
}

#[test]
fn the_player_is_shown_what_a_command_would_tell_and_may_agree() {
    let [sitting, _] = twins();
    let refusal = sitting.turn().order("use Alder Foot Flip").unwrap_err();
    assert!(
        refusal.reason.contains("It reports: \"Alder Foot flips to Alder Foot (reduced) in 0203\""),
        "{refusal}"
    );
    let mut turn = sitting.turn();
    turn.order("use Alder Foot Flip --agree").unwrap();
    assert_eq!(report(&turn), "Alder Foot flips to Alder Foot (reduced) in 0203");

    // Her hand is as secret as her blocks.
    let card = sitting
        .seen(&turn)
        .things
        .into_iter()
        .find(|it| it.is_card && it.sight == Sight::Mine)
        .unwrap();
    assert!(
        sitting
            .turn()
            .order(&format!("use {} Discard", unit(&card)))
            .unwrap_err()
            .reason
            .contains("shows the others")
    );
}

#[test]
fn a_command_seals_again_every_block_that_it_examined_and_passes_over_the_other_sides() {
    let [sitting, _] = twins();
    let mut turn = sitting.turn();
    // Of her four secret pieces, only two can tire.
    turn.order("use Reed Chief Tire everyone --agree").unwrap();
    assert_eq!(told(&turn).matches("handled in secret").count(), 4, "{}", told(&turn));
    assert!(report(&turn).contains("passed over") && !told(&turn).contains("Flint"));
}
