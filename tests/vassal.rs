//! Importing VASSAL modules and saved games, which the tests make for themselves.

use std::io::{Cursor, Write};
use std::sync::Arc;

use pbem_client::host::Memory;
use pbem_client::records::{Home, modules};
use pbem_core::{Chance, Hex, Invitation, Invited, Key, Scenario};
use serde_json::json;
use zip::write::{SimpleFileOptions, ZipWriter};

use crate::support::{Circle, Player};

pub const BUILD_FILE: &str = include_str!("fixtures/modules/buildFile.xml");
const SAVED: &str = include_str!("fixtures/modules/saved.txt");

pub fn zip(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(*name, SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

pub fn svg(width: u32, height: u32, colour: &str) -> Vec<u8> {
    format!(r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}"><rect width="100%" height="100%" fill="{colour}"/></svg>"#).into()
}

fn saved_game() -> Vec<u8> {
    let masked: Vec<u8> =
        SAVED.trim_end().replace('\n', "\x1b").bytes().map(|it| it ^ 0x5a).collect();
    zip(&[("savedGame", format!("!VCSK5a{}", hex::encode(masked)).as_bytes())])
}

pub fn module(build_file: &str, map_colour: &str) -> Vec<u8> {
    zip(&[
        ("buildFile.xml", build_file.as_bytes()),
        ("images/map.svg", br#"<svg xmlns="http://www.w3.org/2000/svg" width="600" height="400"><use href="parts.svg#land"/></svg>"#),
("images/parts.svg", format!(r#"<svg><rect id="land" width="600" height="400" fill="{map_colour}"/></svg>"#).as_bytes()),
        ("images/army.svg", &svg(40, 40, "#0000ff")),
        ("images/../../back.svg", &svg(40, 40, "#00ffff")),
        ("images/vast.svg", &svg(20_000, 20_000, "red")),
        ("Late war.vsav", &saved_game()),
    ])
}

fn imported() -> (Circle, Player) {
    let circle = Circle::new();
    circle.write("east.vmod", module(BUILD_FILE, "#00ff00"));
    let alice = circle.player("alice");
    alice.ok("import east.vmod --out made");
    (circle, alice)
}

pub fn pixel(circle: &Circle, file: &str, [x, y]: [usize; 2]) -> [u8; 3] {
    let bytes = std::fs::read(circle.path(file)).unwrap();
    let mut reader = png::Decoder::new(Cursor::new(bytes)).read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    let frame = reader.next_frame(&mut pixels).unwrap();
    *pixels[y * frame.line_size + x * frame.color_type.samples()..].first_chunk().unwrap()
}

#[test]
fn dashes_in_the_roster_name_no_side() {
    let circle = Circle::new();
    let roster = "\u{2014}\u{2014}</entry><entry>\u{2014} Germans";
    circle.write("east.vmod", module(&BUILD_FILE.replacen("Germans", roster, 1), "#00ff00"));
    let alice = circle.player("alice");
    alice.ok("import east.vmod --out made");
    alice.ok("new east --scenario made/east-front.toml --me alice --seat bob").says("(germans");
}

#[test]
fn a_module_gives_its_own_start_and_each_saved_game() {
    let (circle, alice) = imported();
    let said = alice.ok("import east.vmod --out made --json");
    let told = |at: usize| ["name", "pieces"].map(|it| said.json()["scenarios"][at][it].clone());
    assert_eq!(
        [told(0), told(1)],
        [[json!("east-front"), json!(5)], [json!("late-war"), json!(2)]]
    );
    assert!(circle.path(said.json()["scenarios"][1]["file"].as_str().unwrap()).is_file());
    said.says("3 commands will work")
        .says("east.Helper")
        .says("lost.png")
        .says("vast.svg")
        .says("use themselves");
    assert!(circle.path("made/pictures/back.svg").is_file() && !circle.path("back.svg").exists());

    // Hex columns are 52 apart and rows 60, from (30, 30), and the map has an edge of 10.
    alice.ok("new late --scenario made/late-war.toml --me alice --seat bob");
    alice
        .ok("show")
        .says("alice (germans)")
        .says("C03: 8th Army, reduced [p1]")
        .says("Reserve: Fort (dug in) [p2]");
    circle.write("moved.vsav", saved_game());
    alice.ok("import moved.vsav --out made").says("East Front: moved: 2 pieces");
    circle.player("bob").exits(2, "import moved.vsav --out made").says("has not been imported");
}

#[test]
fn art_stays_at_home_and_the_game_plays_without_it() {
    let (circle, _) = imported();
    let (alice, bob) = circle.pair("made/east-front.toml");
    bob.ok("do 'move 8th to tannenberg; flip 8th; draw events'")
        .says("8th Army: Konigsberg to Tannenberg.");
    bob.mail("2.pbem", &alice);
    alice.ok("roll 2d6+1");
    alice.mail("3.pbem", &bob);
    assert!(!circle.read("3.pbem").contains("<svg") && !circle.read("3.pbem").contains("PHN2Zy"));
    circle.player("judge").ok("verify 3.pbem");

    alice.ok("show --picture art.png").never("drawn plain");
    assert_eq!(pixel(&circle, "art.png", [300, 300]), [0, 255, 0]);
    bob.ok("show --picture plain.png")
        .says("Import your own copy of the module \"East Front\", version 1.2");
    assert_ne!(pixel(&circle, "plain.png", [300, 300]), [0, 255, 0]);
    circle.write("other.vmod", module(BUILD_FILE, "#00fe00"));
    bob.ok("import other.vmod");
    bob.ok("show").says("differs from this game's").says("lacks 1 of");

    let page = |folder: &str| {
        let mut pages = circle.path(folder).read_dir().unwrap().map(|it| it.unwrap().path());
        std::fs::read_to_string(
            pages.find(|it| it.is_file() && !it.ends_with("index.html")).unwrap(),
        )
        .unwrap()
    };
    alice.ok("archive 3.pbem --out bare");
    alice.ok("archive 3.pbem --out pictured --art");
    assert!(!circle.path("bare/art").exists() && page("pictured").contains(r#"href="art/"#));
}

#[test]
fn a_module_past_a_limit_is_refused() {
    let circle = Circle::new();
    let prototype = |at: usize| {
        let next = format!("prototype;p{}", at + 1);
        format!(
            "<a.PrototypeDefinition name=\"p{at}\">+/null/{next}\t{next}\\\tpiece;;;;/</a.PrototypeDefinition>"
        )
    };
    let doubling = (0..40).map(prototype).collect::<String>() + "</VASSAL.build.GameModule>";
    let doubling = BUILD_FILE
        .replace("prototype;Unit", "prototype;p0")
        .replace("</VASSAL.build.GameModule>", &doubling);
    for (file, reason) in [
        (module(&"<a>".repeat(100_000), "red"), "100 levels"),
        (module("<!DOCTYPE a [<!ENTITY b 'c'>]><a>&b;</a>", "red"), "XML cannot be read"),
        (zip(&[("buildFile", doubling.as_bytes())]), "5,000 traits"),
        (module("<a/>", "red"), "no map"),
        (zip(&[("readme", b"")]), "no `buildFile`"),
        (b"PK and no more".to_vec(), "no VASSAL module"),
    ] {
        circle.write("bad.vmod", file);
        circle.player("alice").exits(2, "import bad.vmod --out made").says(reason);
    }
    assert!(!circle.path("made").exists());
}

#[test]
fn a_bent_module_is_imported_or_refused() {
    const BENDS: [&str; 12] =
        ["", "0", "-1", "99999999999", "1e9", "NaN", "\\", "\t", ";", "/", "$é", "'"];
    let home = Home::on(Arc::new(Memory::new("bent")));
    let mut imported = 0;
    for (is_saved, text) in [(false, BUILD_FILE), (true, SAVED)] {
        let values = text.match_indices(|c: char| c.is_ascii_digit() || c == ';').map(|(at, _)| at);
        for (turn, at) in values.enumerate() {
            let bent = format!("{}{}{}", &text[..at], BENDS[turn % BENDS.len()], &text[at + 1..]);
            let (build_file, saved) = if is_saved { (BUILD_FILE, &*bent) } else { (&*bent, SAVED) };
            let saved = saved.replace('\n', "\x1b");
            let file = zip(&[("buildFile", build_file.as_bytes()), ("a.vsav", saved.as_bytes())]);
            let Ok(made) = modules::import(&home, &[(String::new(), file)]) else { continue };
            for made in made.scenarios {
                let key = Key::from_seed(Hex([1; 32]));
                let mut seats = ["alice", "bob"].map(Invited::new);
                seats[0].card = Some(key.card());
                let invitation =
                    Invitation::new("", Scenario::parse(&made.json).unwrap(), seats.into());
                let log = invitation.sign(&key, 0, &mut Chance::new([0; 32])).expect(&bent);
                imported += usize::from(log.game().picture(&Default::default()).is_some());
            }
        }
    }
    assert!(imported > 300, "{imported}");
}

/// What VASSAL itself held is in `expected-0.json`.
#[test]
fn every_piece_of_heron_marshs_opening_is_as_vassal_has_it() {
    let (circle, folder) =
        (Circle::new(), crate::support::project().join("tests/fixtures/heron-marsh"));
    for file in ["heron-marsh.vmod", "start.vsav", "expected-0.json"] {
        circle.write(file, std::fs::read(folder.join(file)).unwrap());
    }
    let (ann, expected) = (circle.player("ann"), circle.read("expected-0.json"));
    let expected: serde_json::Value = serde_json::from_str(&expected).unwrap();
    ann.ok("import heron-marsh.vmod start.vsav").never("has secrets");
    ann.ok("new marsh --scenario start --me ann --seat ben");
    let shown = ann.ok("show --json").json();
    let pieces = expected["pieces"].as_array().unwrap().iter().filter(|it| it["map"] == "Marsh");
    let theirs = pieces.map(|it| {
        json!([
            it["basicName"],
            it["map"],
            it["location"],
            [it["x"], it["y"]],
            it["pictures"],
            it["facing"],
            it["properties"]
        ])
    });
    let ours = shown["pieces"].as_array().unwrap().iter();
    let ours = ours.map(|it| {
        json!([
            it["name"],
            it["map"],
            it["place"],
            it["at"],
            it["pictures"],
            it["facing"],
            it["values"]
        ])
    });
    assert_eq!(Vec::from_iter(ours), Vec::from_iter(theirs));
    assert_eq!(shown["values"], expected["globals"]);
    ann.ok("show").says("280,70: Calm Water").says("tides: 8 cards");
    assert!(!ann.log("marsh").contains("otter-lamp"));
    ann.ok("chart").says("1. Combat");
    ann.ok("chart comb --file combat.png");
    assert!(std::fs::read(circle.path("combat.png")).unwrap().starts_with(b"\x89PNG"));

    ann.ok("send --file 1.pbem");
    let ben = circle.player("ben");
    ben.ok("join 1.pbem").says("the module \"Heron Marsh\", version 1.0");
    ben.ok("do 'discard Calm Water; place Cadre at 0101; add 1 to Fatigue of Flint'")
        .says("discards");
    ben.ok("show --json").says("tired-2.png");
}

#[test]
fn a_large_tray_is_in_no_scenario_and_comes_from_the_players_own_module() {
    let slot =
        |at| format!("<a.PieceSlot>+/null/piece;;;army.svg;Squad {at}/null;0;0;</a.PieceSlot>");
    let end = "</VASSAL.build.widget.ListWidget>";
    let circle = Circle::new();
    let build_file = BUILD_FILE.replace(end, &((0..300).map(slot).collect::<String>() + end));
    circle.write("east.vmod", module(&build_file, "red"));
    circle.player("alice").ok("import east.vmod");
    let (alice, bob) = circle.pair("east-front");
    assert!(!circle.read("1.pbem").contains("Squad"));
    bob.exits(2, "do 'place Squad 299 at C03'");
    bob.ok("import east.vmod");
    bob.ok("do 'place Squad 299 at C03'");
    bob.mail("2.pbem", &alice).says("Squad 299: placed at C03");
}

#[test]
fn a_tournament_can_be_of_an_imported_set_up() {
    let (circle, alice) = imported();
    crate::tournament::roster(&circle, 2);
    alice.ok("tournament new cup --roster roster --scenario late-war");
    alice.ok("tournament next --out out");
    alice.ok("show out/cup-r1-1.pbem").says("8th Army");
}

#[test]
fn an_import_names_its_own_set_up_where_another_modules_has_the_same_title() {
    let (circle, alice) = imported();
    circle.write("west.vmod", module(&BUILD_FILE.replace("East Front", "East"), "#00ff00"));
    alice.ok("import west.vmod").says("`--scenario east`");
}
