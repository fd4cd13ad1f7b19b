//! A card-driven game, by commands.

use std::collections::BTreeSet;
use std::path::Path;

use crate::support::{Circle, Player};

pub fn hand(player: &Player) -> Vec<String> {
    serde_json::from_value(player.ok("hand --json").json()["hand"].take()).unwrap()
}

/// Every file of a home, without the scenario's own list of all the cards.
fn stored(folder: &Path, scenario: &[String]) -> String {
    let read = |path: std::path::PathBuf| match path.is_dir() {
        true => stored(&path, scenario),
        false => scenario.iter().fold(
            String::from_utf8_lossy(&std::fs::read(path).unwrap()).into_owned(),
            |text, list| text.replace(list, ""),
        ),
    };
    folder.read_dir().unwrap().map(|entry| read(entry.unwrap().path())).collect()
}

struct Table {
    players: [Player; 2],
    lists: Vec<String>,
    /// The cards that have been face up. Their names may be anywhere from then on.
    shown: BTreeSet<String>,
}

impl Table {
    /// Mails a turn, and checks that neither player has anything of the other's hand.
    fn mail(&mut self, from: usize) -> String {
        let news = self.players[from].mail("turn.pbem", &self.players[1 - from]).out;
        for (holder, other) in [(0, 1), (1, 0)] {
            let player = &self.players[other];
            let screens =
                ["show --json", "hand", "log", "verify"].map(|it| player.ok(it).out).concat();
            let has = screens
                + &stored(&player.home, &self.lists)
                + if other == from { "" } else { &news };
            for card in hand(&self.players[holder]).iter().filter(|it| !self.shown.contains(*it)) {
                assert!(!has.contains(card), "player {other} has {card}");
            }
        }
        news
    }

    fn lay(&mut self, player: usize, how: &str) -> String {
        let card = hand(&self.players[player]).remove(0);
        self.players[player].ok(&how.replace("CARD", &card));
        card
    }
}

#[test]
fn three_turns_with_headlines_a_random_discard_and_new_cards() {
    let circle = Circle::new();
    let names = |era: &str, count| {
        serde_json::json!(Vec::from_iter((10..10 + count).map(|it| format!("{era}-{it}"))))
            .to_string()
    };
    let (early, late) = (names("Early", 10), names("Later", 6));
    circle.write(
        "war.toml",
        format!("[decks.war]\ncards = {early}\ndraw = 4\n[decks.late]\ncards = {late}"),
    );
    let (alice, bob) = circle.pair("war.toml");
    let mut table = Table {
        players: [alice.clone(), bob.clone()],
        lists: vec![early, late],
        shown: BTreeSet::new(),
    };
    bob.ok("draw war 4").says("Once everyone has shuffled");
    bob.ok("deal war 4 --to alice");
    table.mail(1);
    table.mail(0);
    let mut first_hands = Vec::new();
    for turn in 1..=3 {
        let his = table.lay(1, "play CARD --face-down");
        assert!(!table.mail(1).contains(&his) || table.shown.contains(&his));
        first_hands.extend((turn == 1).then(|| hand(&alice)).into_iter().flatten());
        let hers = table.lay(0, "play CARD --face-down");
        assert!(table.mail(0).contains(&format!("alice turns up {hers}")));
        table.shown.extend([his.clone(), hers, table.players[1].ok("hand --json").out]);
        let before = hand(&alice);
        bob.ok("take --random alice --to discard");
        let news = table.mail(1);
        assert!(
            news.contains(&format!("bob turns up {his}"))
                && news.contains("You are asked to unlock 1 card")
        );
        let lost: Vec<_> = before.iter().filter(|card| !hand(&alice).contains(card)).collect();
        alice.ok("unlock").says(&format!("turns up {}", lost[0]));
        table.shown.insert(lost[0].clone());
        if turn == 1 {
            alice.ok("shuffle war --with discard,late").says("(11 cards)");
        }
        alice.ok("draw war 2");
        alice.ok("deal war 1 --to bob");
        table.mail(0);
        if turn == 1 {
            bob.ok("hand").says("moved by alice");
            bob.ok("allow war 4");
        }
        table.mail(1);
        table.mail(0);
        let all: BTreeSet<_> = hand(&alice).into_iter().chain(hand(&bob)).collect();
        assert_eq!(all.len(), 8);
    }
    bob.exits(2, "play Nothing").says("your hand has no card").says("pbem hand");
    bob.exits(2, "draw war 9").says("war has 2 cards left");

    bob.ok("resign");
    bob.mail("end.pbem", &alice).says("every card is now open");
    alice.mail("end.pbem", &bob);
    let judge = circle.player("judge");
    let cards = judge.ok("verify end.pbem --json").json()["cards"].take();
    for name in &first_hands {
        let card = cards.as_array().unwrap().iter().find(|card| card["name"] == **name).unwrap();
        assert_eq!(card["readers"][0][0], "alice");
        judge
            .ok(&format!("explain end.pbem {}", card["readers"][0][1]))
            .says(&format!("{name}: readable by alice"));
    }
    judge.ok("archive end.pbem --out site");
}

#[test]
fn a_draw_in_mid_turn_comes_back_as_a_slip() {
    let circle = Circle::new();
    circle.write("bag.toml", "decks.bag = { cards = [1, 2, 3], draw = 1 }");
    let (alice, bob) = circle.pair("bag.toml");
    bob.mail("turn.pbem", &alice);
    alice.ok("draw bag");
    alice.ok("send --to alice --file turn.pbem");
    bob.ok("receive turn.pbem").says("waiting for you to unlock cards");
    assert!(hand(&alice).is_empty());
    bob.mail("slip.pbem", &alice).says("bob's unlock");
    assert_eq!(hand(&alice).len(), 1);
}
