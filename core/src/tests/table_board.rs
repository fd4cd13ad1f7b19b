//! The table on the board: its drawing, its gestures and menus, and the steps of its replay.

use pbem_ruleset::scene::Search;
use serde_json::{Value, json};

use super::circle::{Circle, pass};
use super::table::{field, has, mill_ford_in, orders};
use crate::*;

const CARDS: &str = r#"
    [decks.fate]
    cards = ["Rain", "Rain", "Rain", "Rain", "Rain"]
    draw = 2
    [piles.fate]
    at = [350, 250]
"#;

/// Alice has the move. Each holds two cards.
fn dealt() -> Circle {
    let mut club = field(CARDS);
    club.turn("alice", pass)
        .turn("bob", pass)
        .turn("alice", orders("draw fate 2; deal fate 2 to bob"));
    club.turn("bob", pass);
    club
}

fn drawn(game: &Game, viewer: &Viewer) -> Vec<Value> {
    game.sight(viewer).drawing(&mut None).unwrap().pieces.iter().map(|it| json!(it)).collect()
}

fn holding(units: &[&str]) -> Selection {
    Selection { units: units.iter().map(|it| (*it).to_owned()).collect(), ..Selection::default() }
}

fn first_in(club: &Circle, window: &str) -> String {
    let all = drawn(club.game(), &club.viewer("alice"));
    all.iter().find(|it| it["lie"]["window"] == window).unwrap()["unit"]
        .as_str()
        .unwrap()
        .to_owned()
}

#[test]
fn a_drawing_on_a_used_easel_is_what_a_clean_one_gives() {
    let mut club = dealt();
    club.turn("alice", orders("move Scout to A1; lower Scout; set Fatigue of Army to 1; put Rain at C3 face down; conceal Army; flip Army"));
    club.turn(
        "bob",
        orders("move Smoke to B1; place Scout in cup; clone Smoke; play Rain; add 1 to Score"),
    );
    club.turn("alice", orders("move Army to Tent: 20,20; remove p3; reveal Army; move Army to D1"));
    let mut games = Vec::new();
    club.log.retell(&mut |_, game| games.push(game.clone())).unwrap();
    let (viewers, mut easel) =
        ([club.viewer("alice"), club.viewer("bob"), Viewer::default()], None);
    for game in games.iter().chain(games.iter().rev().step_by(3)) {
        for sight in game.sights(&viewers) {
            assert_eq!(sight.drawing(&mut easel), sight.drawing(&mut None));
        }
    }
}

#[test]
fn nothing_of_a_secret_is_drawn_for_the_other_side() {
    let mut club = dealt();
    club.turn("alice", orders("put Rain at C3 face down; conceal Army; move Scout to Tent: 20,20"));
    let seen = json!(drawn(club.game(), &club.viewer("bob")));
    let seen =
        Vec::from_iter(seen.as_array().unwrap().iter().filter(|it| it["lie"]["window"] != "@bob"));
    let seen = json!(seen).to_string();
    assert!(["Army", "Scout", "Rain"].iter().all(|name| !seen.contains(name)), "{seen}");
    has(
        &json!(drawn(club.game(), &club.viewer("alice"))).to_string(),
        &["Army", "Scout", "Rain, face down"],
    );
}

#[test]
fn what_is_dropped_goes_where_the_pointer_is() {
    let club = dealt();
    let (turn, card) = (club.begin("alice"), first_in(&club, "@alice"));
    let drop = |units: &[&str], window: &str, over: Option<&str>| {
        let (window, over) = (Some(window.to_owned()), over.map(str::to_owned));
        let pointer =
            Pointer { to: (140, 260), from: Some((50, 50)), window, over, ..Pointer::default() };
        turn.point(&holding(units), &pointer).map_or_else(|it| it.reason, |it| it.choice.order)
    };
    assert_eq!(drop(&["p2"], "1", None), "move p2 to 1: 150,250");
    assert_eq!(drop(&["p2", "p3"], "1", None), "move p2 to 1: 150,250; move p3 to 1: 250,350");
    assert_eq!(drop(&["p2"], "1", Some("pile-cup")), "put p2 in cup");
    assert_eq!(drop(&["p2"], "1", Some("pile-fate")), "move p2 to 1: 150,250");
    assert_eq!(drop(&["p2"], "2", None), "that is off the map");
    assert_eq!(drop(&["p2"], "1", Some("p1")), "it is there already");
    assert_eq!(drop(&["t3", "hidden"], "1", None), "place t3 at 1: 150,250 hidden");
    assert_eq!(drop(&["pile-fate"], "@alice", None), "draw fate");
    assert_eq!(drop(&["pile-fate"], "@bob", None), "deal fate to bob");
    assert_eq!(drop(&[&card], "@bob", None), format!("give {card} to bob"));
    assert_eq!(drop(&[&card], "1", Some("pile-fate")), format!("put {card} on fate"));
}

#[test]
fn every_entry_of_every_menu_is_an_order_that_is_taken() {
    fn entries(menus: Vec<Menu>) -> Vec<Choice> {
        let own = |menu: Menu| {
            let changes = (0..).zip(menu.choices).filter(|it| Some(it.0) != menu.chosen);
            Vec::from_iter(changes.map(|it| it.1).chain(entries(menu.menus)))
        };
        menus.into_iter().flat_map(own).collect()
    }
    let (mut later, mut first) = (dealt(), mill_ford_in(1));
    later.turn("alice", orders("move Scout to A1; put Rain at C3; place Scout in cup; place Army at D1 hidden; place Army at D2 concealed"));
    first.turn("alice", orders("conceal p1"));
    for (club, least) in [(later.turn("bob", pass), 100), (first.turn("bob", pass), 50)] {
        let overview = club.begin("alice").handle(&holding(&[])).unwrap();
        let menus = |unit: &String| club.begin("alice").handle(&holding(&[unit])).unwrap().menus;
        let all = entries(overview.ready.iter().flat_map(menus).chain(overview.toolbar).collect());
        assert!(all.len() > least, "{}", all.len());
        let mut wrong = Vec::new();
        for Choice { mut order, manner, .. } in all {
            let manner = manner.unwrap_or_default();
            for question in &manner.questions {
                let usual = question.options.first().cloned();
                let answer = match question.word {
                    "NUMBER" => "1".to_owned(),
                    "DICE" => "1d6".to_owned(),
                    _ => usual.filter(|_| question.word == "CARD").unwrap_or("new".to_owned()),
                };
                order = order.replace(question.word, &answer);
            }
            let taken = club.begin("alice").order(&order);
            wrong.extend((taken.is_ok() != manner.barred.is_none()).then_some((order, taken)));
        }
        assert!(wrong.is_empty(), "{wrong:?}");
    }
}

#[test]
fn the_tray_is_searched_by_any_words() {
    let club = mill_ford_in(2);
    let found = |words: &str| {
        let search = Search { words: words.to_owned(), ..Search::default() };
        let found = club.game().sight(&Viewer::default()).search_tray(&search).counters;
        Vec::from_iter(found.iter().map(|it| json!(it)["lie"]["title"].clone()))
    };
    assert_eq!(found("FOOT 2n"), ["2nd Foot"]);
    assert_eq!(found("4-3"), ["Grenadiers", "Guard"]);
    assert_eq!((found("reserve"), found("").len()), (vec![json!("Ambush")], 8));
}

#[test]
fn an_order_is_one_step_however_many_events_it_takes() {
    let mut club = dealt();
    let before = club.last();
    club.turn("alice", |turn| {
        orders("conceal Army, Smoke; put Rain at C3; put Rain under fate; flip Army")(turn)?;
        turn.reveal("p4/1")
    });
    let log = Log::told(club.log.text().as_bytes()).unwrap();
    let events = log.entries()[before + 1..].iter().filter(|it| it.kind != Kind::Shuffle);
    let steps = Vec::from_iter(events.clone().filter(|it| !log.is_sequel(it)).map(|it| it.kind));
    assert_eq!(steps, [Kind::Act, Kind::Deal, Kind::Deal, Kind::Act, Kind::Act]);
    let plain = events.flat_map(|it| &it.lines).filter(|it| !it.routine);
    assert!(plain.clone().all(|it| !it.text.contains("seal")));
    assert_eq!(plain.filter(|it| it.text.starts_with("p4 is revealed at A1")).count(), 1);
}

#[test]
fn a_stack_is_picked_up_without_the_marker_over_it() {
    let mut club = field("");
    club.turn("alice", orders("move Scout to A1"));
    let stack = Selection { with_company: true, ..holding(&["p2"]) };
    assert_eq!(club.begin("bob").handle(&stack).unwrap().units, ["p2", "p3"]);
}
