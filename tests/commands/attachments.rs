//! Pieces that are attached to others. Each result follows from VASSAL's manual.

use super::ferry::{after, sitting_at};
use super::sitting::{Sitting, report};

/// Each trait is its type and its state.
fn slot(number: usize, name: &str, traits: &[(&str, &str)]) -> String {
    let (basic, start) = (format!("piece;;;;{name}"), format!("null;0;0;{number}"));
    let all = Vec::from_iter(traits.iter().copied().chain([(&*basic, &*start)]));
    let nested = |parts: Vec<&str>| {
        let wrap = |inner: String, outer: &str| format!("{outer}\t{}", inner.replace('\t', "\\\t"));
        parts[..parts.len() - 1].iter().copied().rfold(parts[parts.len() - 1].to_owned(), wrap)
    };
    let (kinds, states) = all.into_iter().unzip();
    let piece = format!("+/null/{}/{}", nested(kinds), nested(states));
    format!(
        "<SetupStack x='{number}0' y='50'><PieceSlot gpid='{number}'>{piece}</PieceSlot></SetupStack>"
    )
}

/// A tug that takes barges of more than one ton in tow, and two barges that then know their tug.
fn harbour() -> Sitting {
    let tow = "attach;tow;;Hitch;57358,0,Hitch;Cast off;57358,0,Off;{Tons > 1};false;1;true;;-1;;Slip;57358,0,Slip;{Tons == 3};nothing;remove;clear;false;false";
    let tug = [
        (tow, "0"),
        (
            "globalkey;Hail;57358,0,Hail;57358,0,Answer;;false;1;false;true;;;-1;COUNTER|true|CURATTACH|||||0|0||false|||EQUALS|tow|",
            "",
        ),
        (
            "report;57358\\,0\\,Count;{tow_AttachCount + \" with \" + SumAttach(\"tow\", \"Tons\") + \", first \" + tow_Tons + \", most \" + MaxAttach(\"tow\", \"Tons\") + \", at \" + RangePx(\"tow\")}",
            "",
        ),
        ("macro;;Count;57358,0,Count;;;", ""),
    ];
    let barge = |tons| {
        [
            ("attach;tow;;;;;;;false;1;true;;-1;;;;;follow;nothing;clear;false;false", "0"),
            ("attach;fleet;;;;;;;false;1;true;;-1;;;;;nothing;nothing;clear;false;true", "0"),
            (
                "report;57358\\,0\\,Answer;$BasicName$ behind $tow_BasicName$, with $fleet_AttachCount$ others",
                "",
            ),
            ("mark;Tons", tons),
        ]
    };
    let pieces = [
        slot(1, "Tug", &tug),
        slot(2, "Punt", &barge("1")),
        slot(3, "Hoy", &barge("2")),
        slot(4, "Keel", &barge("3")),
    ];
    let map = "<Map mapName='Sound'><BoardPicker><Board name='b' width='400' height='400'/></BoardPicker>";
    sitting_at(&format!("<GameModule name='Ferry'>{map}{}</Map></GameModule>", pieces.concat()))
        .unwrap()
}

#[test]
fn a_piece_commands_and_reads_those_attached_to_it_in_later_turns_too() {
    let mut sitting = harbour();
    assert_eq!(report(&after(&sitting, &["use Tug Hail"])), "");
    sitting.play(&["use Tug Hitch"]).unwrap();
    let said = |orders: &[&str]| report(&after(&sitting, orders));
    assert_eq!(
        said(&["use Tug Hail"]),
        "Hoy behind Tug, with 2 others\nKeel behind Tug, with 2 others"
    );
    assert_eq!(said(&["use Tug Count"]), "2 with 5, first 2, most 3, at 20");
    assert_eq!(said(&["use Tug Slip", "use Tug Count"]), "1 with 2, first 2, most 2, at 20");
    assert_eq!(said(&["remove Hoy", "use Tug Hail"]), "Keel behind Tug, with 1 others");
    assert_eq!(said(&["use Tug Cast off", "use Tug Hail"]), "");
}
