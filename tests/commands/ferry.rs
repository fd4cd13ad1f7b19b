//! Buttons, decks, loops and the like, on a module of our own. Each result follows from VASSAL's manual.

use std::sync::Arc;

use pbem_client::host::Memory;
use pbem_client::records::{Home, modules};
use pbem_core::{Chance, Selection, Turn};
use pbem_table::table::stage::{Lies, Sight};

use super::sitting::{Sitting, report};
use crate::vassal::zip;

const FERRY: &str = include_str!("../fixtures/modules/ferry.xml");

fn ferry() -> Sitting {
    ferry_with(&[])
}

/// With each of these texts in the place of another.
fn ferry_with(changes: &[(&str, &str)]) -> Sitting {
    let file = changes.iter().fold(FERRY.to_owned(), |file, (old, new)| {
        assert!(file.contains(old), "{old}");
        file.replace(old, new)
    });
    sitting_at(&file).unwrap()
}

pub fn sitting_at(file: &str) -> Option<Sitting> {
    let module = zip(&[("buildFile.xml", file.as_bytes())]);
    Some(Sitting::new(&[("ferry.vmod".to_owned(), module)], "ferry")?.at(0))
}

pub fn after(sitting: &Sitting, orders: &[&str]) -> Turn {
    let mut turn = sitting.turn();
    orders.iter().for_each(|it| turn.order(it).unwrap_or_else(|refusal| panic!("{it}: {refusal}")));
    turn
}

#[test]
fn loops_prompts_and_limits_work_and_an_endless_command_is_refused() {
    let sitting = ferry();
    let crew =
        |orders: &[&str]| sitting.seen(&after(&sitting, orders)).things[0].values["Crew"].clone();
    let refused =
        |order: &str| after(&sitting, &["use Boat Hire"]).order(order).unwrap_err().reason;
    assert_eq!(
        report(&after(&sitting, &["use boat row thrice"])),
        "Stroke 10 makes 1\nStroke 15 makes 2\nStroke 20 makes 3"
    );
    // The command for the start has hired one.
    assert_eq!(
        [crew(&[]), crew(&["use Boat Hire"]), crew(&["use Boat Crew > Rename = 0"])],
        ["1", "2", "0"]
    );
    assert!(refused("use Boat Hire").contains("does not allow it now"));
    assert!(
        refused("use Boat Rename").contains("How many? (0 to 2)")
            && refused("use Boat Rename = 3").contains("How many?")
    );
    assert!(refused("use Boat Row for ever").contains("goes on and on"));
    assert!(refused("use Boat Gamble").contains("takes a chance"));
    assert!(refused("use Boat Row").contains("no command called `Row`"));
}

#[test]
fn a_menu_has_the_modules_names_order_keys_and_greying() {
    let selection = Selection { units: vec!["p1".into()], ..Selection::default() };
    let menus = after(&ferry(), &[]).handle(&selection).unwrap().menus;
    let entry = |it: &pbem_core::Choice| {
        let manner = it.manner.clone().unwrap_or_default();
        (it.about.clone(), manner.key.unwrap_or_default(), manner.barred.is_some())
    };
    let wanted =
        [("Row thrice", "Ctrl+R", false), ("Row for ever", "", false), ("Gamble", "", true)];
    assert_eq!(
        Vec::from_iter(menus[1].choices.iter().take(3).map(entry)),
        wanted.map(|it| (it.0.into(), it.1.into(), it.2))
    );
    assert_eq!(Vec::from_iter(menus.iter().map(|it| &*it.title)), ["Crew", "", "By hand"]);
    assert_eq!(
        Vec::from_iter(menus[0].menus[0].choices.iter().map(|it| &*it.order)),
        ["use p1 Hire", "use p1 Rename"]
    );
}

#[test]
fn a_move_fires_its_maps_command_in_the_same_event_unless_it_is_by_hand() {
    let mut sitting = ferry();
    let miles = |orders: &[&str]| sitting.seen(&after(&sitting, orders)).values["Miles"].clone();
    assert_eq!(
        [miles(&["move Boat to 60,60"]), miles(&["move Boat to 60,60 by hand"])],
        ["10", "0"]
    );
    assert!(sitting.turn().order("move Jetty to 9,9").unwrap_err().reason.contains("fixed"));
    let before = sitting.log.entries().len();
    sitting.play(&["move Boat to 60,60", "use Jetty Drift"]).unwrap();
    assert_eq!(sitting.log.entries().len(), before + 3);
    assert!(
        sitting
            .seen(&sitting.turn())
            .pieces
            .iter()
            .any(|it| it["at"] == serde_json::json!([150, 250]))
    );
}

#[test]
fn buttons_change_values_mark_the_turn_and_ask_for_dice() {
    let sitting = ferry();
    let turn = after(&sitting, &["press Back", "press Next Day", "press Next Day", "press Tide"]);
    assert_eq!(report(&turn), "From 0 to -4\nNow <Day 1, flood>\nNow <Day 2, ebb>");
    assert!(turn.lines().iter().any(|it| it.mark.as_deref() == Some("Day 2, ebb")));
    assert!(turn.draft().has_rolls());
}

#[test]
fn a_draw_is_a_deal_and_after_a_reshuffle_it_waits_for_the_others() {
    let mut sitting = ferry();
    let hand = |sitting: &Sitting| {
        let things = sitting.seen(&sitting.turn()).things.into_iter();
        Vec::from_iter(
            things.filter(|it| it.lies == Lies::InHand("north".into())).map(|it| it.sight),
        )
    };
    let pass = |sitting: &mut Sitting| {
        (0..3).for_each(|_| sitting.play(&[]).unwrap());
        *sitting = sitting.at(0);
    };
    let burnt = after(&sitting, &["use waves Burn one"]);
    assert_eq!(report(&burnt), "1 to Used");
    assert_eq!(
        sitting
            .seen(&burnt)
            .things
            .iter()
            .filter(|it| it.lies == Lies::InPile("used".into()))
            .count(),
        1
    );
    let drawn = sitting.seen(&after(&sitting, &["use waves Draw two"])).things;
    assert!(drawn.iter().filter(|it| it.is_card).all(|it| it.sight == Sight::Unread));
    sitting.play(&["use waves Draw two"]).unwrap();
    pass(&mut sitting);
    assert_eq!(hand(&sitting), [Sight::Mine; 2]);

    let turn = sitting.turn();
    let cards = turn
        .game()
        .cards(turn.viewer())
        .unwrap()
        .piles
        .into_iter()
        .find(|it| it.name == "@ann")
        .unwrap()
        .cards;
    let discard = format!("use c{},c{} Discard --agree", cards[0].number, cards[1].number);
    sitting.play(&[&discard, "press New hand"]).unwrap();
    assert!(
        sitting
            .log
            .game()
            .cards(&Default::default())
            .unwrap()
            .piles
            .iter()
            .any(|it| it.is_shuffling)
    );
    pass(&mut sitting);
    assert_eq!(hand(&sitting), [Sight::Mine; 2]);
    let things = sitting.seen(&sitting.turn()).things;
    assert_eq!(things.iter().filter(|it| it.lies == Lies::InPile("waves".into())).count(), 3);
}

/// With a button that gives Wave 3, wherever it is, the key to which that trait answers.
fn seeking(its_trait: &str) -> Sitting {
    let button = "<GlobalKeyCommand buttonText='Seek' hotkey='57358,0,Swell' filter='{BasicName == \"Wave 3\"}'/>";
    ferry_with(&[
        ("<DiceButton", &format!("{button}<DiceButton")),
        (
            "</GameModule>",
            "<PlayerHand mapName='Other hand' side='South'><BoardPicker/></PlayerHand></GameModule>",
        ),
        (
            "gpid='13'>+/null/sendto;;57358,0,Draw;Hand;;10;10",
            &format!("gpid='13'>+/null/{its_trait}"),
        ),
    ])
}

#[test]
fn a_card_that_nobody_can_see_answers_if_it_does_not_matter_where_it_is() {
    let mut sitting = seeking("setprop;Miles;true,0,99,false;:57358\\,0\\,Swell:I\\,3");
    // By the end it has been in the deck, and in one hand or the other.
    for draws in [&["draw waves 2"][..], &["draw waves 3"], &[]] {
        for seat in [0, 1] {
            let sitting = sitting.at(seat);
            let turn = after(&sitting, &["press Seek"]);
            assert_eq!(sitting.seen(&turn).values["Miles"], "3");
            assert_eq!(report(&turn), "");
        }
        sitting.play(draws).unwrap();
        (0..2).for_each(|_| sitting.play(&[]).unwrap());
    }
}

#[test]
fn a_command_is_refused_whole_if_it_matters_where_a_face_down_card_is() {
    let refused = |its_trait| seeking(its_trait).turn().order("press Seek").unwrap_err().reason;
    assert!(refused("return;;57358,0,Swell;Used").contains("a card that you cannot read"));
    let depth = "setprop;Miles;true,0,99,false;:57358\\,0\\,Swell:P\\,{DeckPosition}";
    assert!(refused(depth).contains("a card that you cannot read"));

    let mut sitting = seeking("report;57358\\,0\\,Swell;It is in $CurrentMap$");
    assert_eq!(report(&after(&sitting, &["press Seek"])), "It is in Sound");
    sitting.play(&["draw waves 1"]).unwrap();
    let refusal = sitting.turn().order("press Seek").unwrap_err();
    assert!(refusal.reason.contains("a card that you cannot read"));
}

#[test]
fn chance_may_scatter_a_piece_within_one_place_and_decide_nothing_else() {
    let sitting = ferry();
    let place = |order| {
        let pieces = sitting.seen(&after(&sitting, &[order])).pieces;
        pieces.iter().find(|it| it["name"] == "Boat").unwrap()["place"].clone()
    };
    assert_eq!([place("use Boat Moor"), place("use Boat Sail to Harbour")], ["Harbour"; 2]);
    assert!(sitting.turn().order("use Boat Stray").unwrap_err().reason.contains("takes a chance"));
    assert!(
        sitting.turn().order("use Boat Sail to Reef").unwrap_err().reason.contains("no command")
    );
}

#[test]
fn why_a_module_could_not_answer_a_move_is_for_the_player_alone() {
    let mut sitting = ferry_with(&[("Moved:I\\,10", "Moved:I\\,{Random(6)}")]);
    let turn = after(&sitting, &["move Boat to 60,60"]);
    assert!(turn.lines().last().unwrap().text.contains("takes a chance"));
    sitting.play(&["move Boat to 60,60"]).unwrap();
    assert!(sitting.log.entries().iter().flat_map(|it| &it.lines).all(|it| {
        !it.text.contains("module") && it.quote.as_deref().is_none_or(|it| it == "Over.")
    }));
}

#[test]
fn a_hidden_piece_that_moves_is_sealed_once_and_is_in_no_deck() {
    let mut sitting = ferry_with(&[("From $oldValue$ to $newValue$", "$Used_numPieces$ used")]);
    sitting.play(&["hide Boat"]).unwrap();
    let sitting = sitting.at(0);
    let told =
        |order| Vec::from_iter(after(&sitting, &[order]).lines().iter().map(|it| it.text.clone()));
    assert_eq!(told("move Boat to 300,300"), told("label Boat as Ark"));
    assert_eq!(report(&after(&sitting, &["move Boat to 1: 300,300", "press Back"])), "0 used");
}

#[test]
fn a_property_that_is_made_of_itself_stops_its_command() {
    let sitting = ferry_with(&[(
        "submenu;Crew;Hire,Rename",
        "calcProp;Stroke;{GetProperty(\"Stroke\") + PieceName}",
    )]);
    assert!(
        sitting.turn().order("use Boat Row thrice").unwrap_err().reason.contains("goes on and on")
    );
}

/// Fields change places, and what a turn then accepts, the verifier must accept too.
#[test]
fn a_bent_modules_commands_are_given_or_refused() {
    const ODD: [&str; 8] = [
        "",
        "-1",
        "2147483647",
        "-2147483648",
        "true",
        "{Stroke * Miles}",
        "{StackSize}",
        "$PieceName$",
    ];
    let rounds = std::env::var("PBEM_GAMES").map_or(25, |it| it.parse().unwrap());
    let (fields, mut chance, mut given) =
        (Vec::from_iter(FERRY.split(';')), Chance::new([27; 32]), 0);
    let plain = Vec::from_iter((0..fields.len()).filter(|&it| !fields[it].contains(['<', '>'])));
    for _ in 0..rounds {
        let mut bent = fields.clone();
        for _ in 0..12 {
            let [at, other] = [(); 2].map(|()| *chance.pick(&plain).unwrap());
            bent[at] =
                if chance.below(2) == 0 { fields[other] } else { chance.pick(&ODD).unwrap() };
        }
        let Some(mut sitting) = sitting_at(&bent.join(";")) else { continue };
        let turn = sitting.turn();
        let choices = ["p1", "p2", "buttons", "waves"]
            .into_iter()
            .flat_map(|it| turn.choices(Some(it)).unwrap_or_default());
        let orders = choices
            .map(|it| it.order)
            .filter(|it| it.starts_with("use") || it.starts_with("press"));
        let orders = Vec::from_iter(
            orders.filter(|it| !it.contains("Tide")).chain(["move p1 to 70,70".to_owned()]),
        );
        let mut accepted = Vec::new();
        for order in &orders {
            let mut turn = after(&sitting, &accepted);
            accepted.extend(turn.order(order).is_ok().then_some(order.as_str()));
        }
        sitting.play(&accepted).unwrap();
        given += accepted.len();
    }
    assert!(given > 3 * rounds, "{given}");
}

#[test]
fn a_point_with_no_name_goes_by_its_zones() {
    let points = "><RegionGrid snapto='true'><Region name='' originx='20' originy='330'/></RegionGrid></Zone>";
    let zone = "path='0,300;100,300;100,400;0,400' locationFormat='$name$'";
    let sitting = ferry_with(&[(&format!("{zone}/>"), &format!("{zone}{points}"))]);
    let pieces = sitting.seen(&after(&sitting, &["move Boat to 60,360"])).pieces;
    let boat = pieces.iter().find(|it| it["name"] == "Boat").unwrap();
    assert_eq!(boat["place"], "Harbour");
}

#[test]
fn to_arrange_a_hand_tells_nothing_and_needs_no_consent() {
    let button =
        "<MassKeyCommand buttonText='Arrange' hotkey='57358,0,Draw' filter='{BasicName!=\"\"}'/>";
    let mut sitting = ferry_with(&[("</PlayerHand>", &format!("{button}</PlayerHand>"))]);
    sitting.play(&["draw waves 2"]).unwrap();
    (0..3).for_each(|_| sitting.play(&[]).unwrap());
    let turn = after(&sitting.at(0), &["press Arrange"]);
    assert!(turn.lines().iter().any(|it| it.text.contains("changes nothing now")));
}

#[test]
fn a_layer_with_no_name_has_a_level_all_the_same() {
    let layer = "emb2;;2;;;2;;;2;;;;1;false;0;0;a.png,b.png;,;true;;;;false;;1;1;true;;;";
    let piece = format!(
        "<SetupStack x='9' y='9'><PieceSlot gpid='3'>+/null/report;57358\\,0\\,Ask;At $_Level$\t\
         macro;;Ask;57358,0,Ask;;;\\\t{layer}\\\\\tpiece;;;;Buoy/\t\\\t2\\\\\tnull;0;0;3</PieceSlot></SetupStack></Map>"
    );
    assert_eq!(report(&after(&ferry_with(&[("</Map>", &piece)]), &["use Buoy Ask"])), "At 2");
}

#[test]
fn a_button_that_presses_others_finds_a_maps_own_and_is_refused_for_one_in_java() {
    let pressing = |items: &str| {
        let more =
            format!("<my.Horn/><MultiActionButton text='All' menuItems='{items}'/><DiceButton");
        let map = "<Map mapName='Sound' markUnmovedText='Tidy' markUnmovedReport='Tidied'";
        let boat = "+/null/markmoved;moved.gif;0;0\tpiece;;;;Raft/true\tnull;0;0;3";
        let raft = format!(
            "<SetupStack x='9' y='9'><PieceSlot gpid='3'>{boat}</PieceSlot></SetupStack></Map>"
        );
        ferry_with(&[("<DiceButton", &more), ("<Map mapName='Sound'", map), ("</Map>", &raft)])
    };
    assert_eq!(report(&after(&pressing("Tidy,Back"), &["press All"])), "Tidied\nFrom 0 to -4");
    let refusal = pressing("Horn,Back").turn().order("press All").unwrap_err();
    assert!(refusal.reason.contains("own Java"));
}

#[test]
fn each_player_has_his_own_preferences_as_the_commands_for_the_start_leave_them() {
    let more = "<StringPreference name='Title' default='nobody'/><BooleanPreference name='Loud' default='false'/>\
        <DoActionButton text='Hail' doReport='true' reportFormat='$Title$, $Loud$'/><DiceButton";
    let clerk = "<SetupStack x='9' y='9'><PieceSlot gpid='3'>+/null/\
        setprop;Title;false,0,0,false;:57358\\,0\\,Start:P\\,Captain $PlayerName$\t\
        setprop;Loud;false,0,0,false;Shout:57358\\,0\\,Shout:P\\,true\\\t\
        piece;;;;Clerk/\t\\\tnull;0;0;3</PieceSlot></SetupStack></Map>";
    let mut sitting = ferry_with(&[("<DiceButton", more), ("</Map>", clerk)]);
    let hail = |sitting: &Sitting, seat| report(&after(&sitting.at(seat), &["press Hail"]));
    assert_eq!(hail(&sitting, 0), "Captain ann, false");
    sitting.play(&["use Clerk Shout"]).unwrap();
    assert_eq!([hail(&sitting, 0), hail(&sitting, 1)], ["Captain ann, true", "Captain ben, false"]);
}

#[test]
fn a_command_that_finds_its_deck_by_a_condition_draws_after_its_own_reshuffle() {
    let by_condition = "<GlobalKeyCommand buttonHotkey='57358,0,Deal' hotkey='57358,0,Draw' deckCount='2' \
        filter='{DeckName == \"Waves\"}'/><DiceButton";
    let mut sitting =
        ferry_with(&[("buttonHotkey='57358,0,Deal'", ""), ("<DiceButton", by_condition)]);
    sitting.play(&["use waves Burn one"]).unwrap();
    (0..3).for_each(|_| sitting.play(&[]).unwrap());
    sitting = sitting.at(0);
    sitting.play(&["press New hand"]).unwrap();
    (0..5).for_each(|_| sitting.play(&[]).unwrap());
    let sitting = sitting.at(0);
    let things = sitting.seen(&sitting.turn()).things;
    let count = |lies: Lies| things.iter().filter(|it| it.lies == lies).count();
    assert_eq!([count(Lies::InHand("north".into())), count(Lies::InPile("waves".into()))], [2, 3]);
}

/// Java's `HashMap<Point, _>` gives the point at 42,330 before the one at 20,330.
#[test]
fn of_two_points_that_are_as_near_vassals_first_names_the_place() {
    let points = "><RegionGrid snapto='false'><Region name='Slip' originx='20' originy='330'/>\
        <Region name='Lost' originx='42' originy='330'/><Region name='Quay' originx='42' originy='330'/></RegionGrid></Zone>";
    let zone = "path='0,300;100,300;100,400;0,400' locationFormat=";
    let sitting =
        ferry_with(&[(&format!("{zone}'$name$'/>"), &format!("{zone}'$gridLocation$'{points}"))]);
    let pieces = sitting.seen(&after(&sitting, &["move Boat to 31,340"])).pieces;
    assert_eq!(pieces.iter().find(|it| it["name"] == "Boat").unwrap()["place"], "Quay");
}

#[test]
fn an_import_counts_the_commands_that_are_refused_only_once_they_are_given() {
    let home = Home::on(Arc::new(Memory::new("ann")));
    let module = zip(&[("buildFile.xml", FERRY.as_bytes())]);
    let said = modules::import(&home, &[("ferry.vmod".to_owned(), module)]).unwrap().commands;
    // The pieces have 10 named commands, and there are 9 buttons. Gamble and Stray take a chance, and
    // Row for ever has no end.
    assert!(said[0].contains("16 of Ferry's 19 commands"), "{said:?}");
}

/// With a piece of these traits and their states at 50,350, which is in the Harbour.
fn with_piece(traits: &str) -> Sitting {
    let piece = format!(
        "<SetupStack x='50' y='350'><PieceSlot gpid='3'>+/null/{traits}null;0;0;3</PieceSlot></SetupStack></Map>"
    );
    ferry_with(&[("</Map>", &piece)])
}

fn story(turn: &Turn) -> String {
    let told = turn.lines().iter().flat_map(|it| [Some(&it.text), it.detail.as_ref()]);
    Vec::from_iter(told.flatten().map(String::as_str)).join(" ")
}

#[test]
fn a_marker_goes_by_the_face_that_it_shows_where_vassals_does() {
    let layer = "emb2;;2;;Turn over;2;;;2;;;;1;false;0;0;a.png,b.png;North flag,South flag;true;;;;false;;1;1;true;;70,130;";
    let sitting = with_piece(&format!("{layer}\tpiece;;;;/1\t"));
    let turn = after(&sitting, &["use North flag Turn over", "move South flag to 220,390 by hand"]);
    assert!(story(&turn).contains("South flag: Harbour to Reef"), "{}", story(&turn));
}

#[test]
fn a_places_commands_are_given_by_its_name() {
    let toll = "setprop;Miles;true,0,99,false;Pay the toll:57358\\,0\\,Toll:I\\,7";
    let sitting = with_piece(&format!("{toll}\timmob;;V\\\tpiece;;;;/\t\\\t"));
    let turn = after(&sitting, &["use Harbour Pay the toll"]);
    assert!(story(&turn).contains("uses \"Pay the toll\" at Harbour"), "{}", story(&turn));
    assert_eq!(sitting.seen(&turn).values["Miles"], "7");
}

#[test]
fn a_marker_does_not_hide_the_card_that_has_its_name() {
    let mut sitting = with_piece("piece;;;;Wave 3/");
    sitting.play(&["draw waves 5"]).unwrap();
    (0..3).for_each(|_| sitting.play(&[]).unwrap());
    let sitting = sitting.at(0);
    let offered = sitting.turn().choices(Some("Wave 3")).unwrap();
    assert!(offered.iter().any(|it| it.order.ends_with("Discard")));
    let things = sitting.seen(&after(&sitting, &["use Wave 3 Discard --agree"])).things;
    assert_eq!(things.iter().filter(|it| it.lies == Lies::InPile("used".into())).count(), 1);
}

#[test]
fn a_command_cannot_lay_out_a_card_from_a_deck_that_it_has_just_shuffled() {
    let mut sitting = ferry_with(&[(";Hand;;10;10", ";Sound;;10;10")]);
    sitting.play(&["use waves Burn one"]).unwrap();
    (0..3).for_each(|_| sitting.play(&[]).unwrap());
    let refusal = sitting.at(0).turn().order("press New hand").unwrap_err();
    assert!(refusal.reason.contains("a shuffle needs every player"), "{refusal}");
}
