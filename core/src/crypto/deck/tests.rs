//! The arithmetic, against cases that a separate implementation made.

use serde_json::Value;

use super::*;
use crate::Chance;

fn cases() -> Value {
    serde_json::from_str(include_str!("../../../../tests/fixtures/vectors/deck.json")).unwrap()
}

fn word<const N: usize>(value: &Value) -> Hex<N> {
    Hex::parse(value.as_str().unwrap()).unwrap()
}

fn pile(value: &Value) -> Vec<Locked> {
    let text = value.as_str().unwrap();
    Locked::read_pile(text, text.len() / 128).unwrap()
}

fn secrets() -> Vec<DeckSecret> {
    [0, 1].map(|at| DeckSecret::read(&word(&cases()["secrets"][at])).unwrap()).into()
}

fn order_of(pile: &[Locked]) -> Vec<usize> {
    let secrets = secrets();
    let opened = pile.iter().map(|card| card.open(&[], &secrets).unwrap());
    opened.map(|it| (0..6).position(|number| face(number) == it).unwrap()).collect()
}

#[test]
fn keys_and_faces_are_those_of_the_vectors() {
    let cases = cases();
    let keys: Vec<_> = secrets().iter().map(DeckSecret::key).collect();
    assert_eq!(keys, [word(&cases["keys"][0]), word(&cases["keys"][1])]);
    assert_eq!(joint_key(keys.iter()), word(&cases["joint"]));
    (0..6).for_each(|number| assert_eq!(face(number), word(&cases["faces"][number])));
    let dealt = order_of(&pile(&cases["shuffles"][1]["after"]));
    assert_eq!(Value::from(dealt), cases["second pass deals"]);
}

#[test]
fn each_shuffle_and_unlock_gets_its_verdict() {
    let cases = cases();
    for case in cases["shuffles"].as_array().unwrap() {
        let [proof, context] = ["proof", "context"].map(|name| case[name].as_str().unwrap());
        let (before, after) = (pile(&case["before"]), pile(&case["after"]));
        let holds = is_shuffle(word(&cases["joint"]), &before, &after, proof, context);
        assert_eq!(holds, case["holds"], "{}", case["name"]);
    }
    for case in cases["unlocks"].as_array().unwrap() {
        let (unlock, context) = (word(&case["unlock"]), case["context"].as_str().unwrap());
        let share = share_in(&unlock, &word(&case["key"]), &word(&case["b"]), context);
        assert_eq!(share.is_some(), case["holds"], "{}", case["name"]);
    }
}

#[test]
fn our_own_proofs_hold_and_fail_with_any_word_changed() {
    let (joint, chance) = (word(&cases()["joint"]), &mut Chance::new([1; 32]));
    for count in [1, 2, 6] {
        let before: Vec<_> = (0..count).map(face).map(Locked::known).collect();
        let shuffler = Shuffler::new(joint, before.clone(), chance).unwrap();
        let proof = shuffler.prove("here");
        let holds =
            |proof: &str, context| is_shuffle(joint, &before, &shuffler.after, proof, context);
        assert!(holds(&proof, "here") && !holds(&proof, "there"));
        let other = shuffler.prove("there");
        for at in (0..proof.len()).step_by(64) {
            assert!(!holds(
                &[&proof[..at], &other[at..at + 64], &proof[at + 64..]].concat(),
                "here"
            ));
        }
        let card = shuffler.after[0];
        let share = |it: &DeckSecret| share_in(&it.unlock(&card.b, "x"), &it.key(), &card.b, "x");
        let shares: Vec<_> = secrets().iter().filter_map(share).collect();
        assert_eq!(card.open(&shares, &[]), Some(face(order_of(&shuffler.after)[0])));
    }
}

#[test]
fn a_card_cannot_be_doubled() {
    let (joint, chance) = (word(&cases()["joint"]), &mut Chance::new([1; 32]));
    let before: Vec<_> = (0..3).map(face).map(Locked::known).collect();
    let cheat = Shuffler::arranging(joint, before.clone(), vec![0, 0, 2].into(), chance).unwrap();
    assert_eq!(order_of(&cheat.after), [0, 0, 2]);
    assert!(!is_shuffle(joint, &before, &cheat.after, &cheat.prove(""), ""));
}

#[test]
fn three_cards_fall_evenly_in_their_six_orders() {
    let (joint, chance) = (word(&cases()["joint"]), &mut Chance::new([2; 32]));
    let before: Vec<_> = (0..3).map(face).map(Locked::known).collect();
    let mut times = std::collections::BTreeMap::<_, i32>::new();
    for _ in 0..300 {
        let after = Shuffler::new(joint, before.clone(), chance).unwrap().after;
        *times.entry(order_of(&after)).or_default() += 1;
    }
    // Chi-squared on five degrees passes 20.5 once in a thousand.
    assert_eq!(times.len(), 6);
    assert!(times.values().map(|it| (it - 50).pow(2)).sum::<i32>() < 20 * 50, "{times:?}");
}
