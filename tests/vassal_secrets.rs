//! What was secret in VASSAL is in no scenario and no log.

use crate::support::{Circle, Player};
use crate::vassal::{BUILD_FILE, module, zip};

const HAND: &str = r#"<VASSAL.build.module.PlayerHand mapName="Cards of Germany" side="Germans">
  <VASSAL.build.module.map.BoardPicker>
    <VASSAL.build.module.map.boardPicker.Board name="Hand" width="500" height="200"/>
  </VASSAL.build.module.map.BoardPicker>
  <VASSAL.build.module.map.SetupStack x="50" y="50">
    <VASSAL.build.widget.PieceSlot>+/null/piece;;;army.svg;Landwehr/null;0;0;</VASSAL.build.widget.PieceSlot>
  </VASSAL.build.module.map.SetupStack>
</VASSAL.build.module.PlayerHand>"#;

fn with_window(window: &str) -> Vec<u8> {
    let end = "</VASSAL.build.GameModule>";
    module(&BUILD_FILE.replace(end, &format!("{window}{end}")), "green")
}

fn piece(name: &str, (outer, state): (&str, &str), map: &str) -> String {
    format!("+/{name}/{outer}\tpiece;;;army.svg;{name}/{state}\t{map};144;160;1")
}

fn card(name: &str, map: &str) -> String {
    piece(name, ("obs;70,130;back.svg;Flip;B;?;player:", "null;"), map)
}

fn deck(name: &str, cards: &str) -> String {
    format!(
        "+/{name}/deck;true;0,0,0;60;90;Always;Always;false;false;false;false;false;false;{name}/Prussia;450;340;true;{cards}"
    )
}

/// The scenario that a saved game gives, and what its importer is told.
fn import(circle: &Circle, commands: &[String]) -> (String, String) {
    let saved = format!("begin_save\x1b{}\x1bend_save", commands.join("\x1b"));
    circle.write("east.vmod", with_window(HAND));
    circle.write("war.vsav", zip(&[("savedGame", saved.as_bytes())]));
    let told = circle.player("alice").ok("import east.vmod war.vsav --out made --force").out;
    (circle.read("made/war.toml"), told)
}

#[test]
fn a_saved_games_secret_pieces_are_in_no_scenario_and_that_is_said_first() {
    let circle = Circle::new();
    let open = piece("Guard", ("conceal;C;back.svg;red;;", "null;"), "Prussia");
    let (bare, told) = import(&circle, std::slice::from_ref(&open));
    assert!(bare.contains("Guard") && !told.contains("has secrets"));
    for secret in [
        piece("Sniper", ("conceal;C;back.svg;red;;", "owner;|0"), "Prussia"),
        piece("Sniper", ("obs;70,130;back.svg;Mask;B;?;player:", "owner;"), "Prussia"),
        piece("Sniper", ("hide;H;Hide;0,0,0;player:", "owner"), "Prussia"),
        piece("Sniper", ("mark;kind", "foot"), "Cards of Germany"),
    ] {
        let (scenario, told) = import(&circle, &[open.clone(), secret.clone()]);
        let is_public = |line: &&str| !line.contains("~secrets");
        let is_alike = scenario.lines().filter(is_public).eq(bare.lines());
        // A hand that has a piece is a map.
        assert!(
            !scenario.contains("Sniper") && (is_alike || secret.contains("Germany")),
            "{secret}"
        );
        assert!(told.starts_with("\"war\" has secrets, which are in no scenario"), "{told}");
    }
    // A piece that is in no palette can be put back by hand all the same.
    circle.pair("made/war.toml").1.ok("do 'place 8th Army at Tannenberg hidden'");
}

#[test]
fn the_deck_does_not_show_which_cards_are_in_hand_or_in_which_pile_or_order() {
    let circle = Circle::new();
    let dealt = |[held, discarded, top, bottom]: [&str; 4]| {
        let cards = [
            card(held, "Cards of Germany"),
            card(discarded, "null"),
            card(top, "null"),
            card(bottom, "null"),
        ];
        let decks = [deck("Draw", &format!("{bottom},{top}")), deck("Spent", discarded)];
        import(&circle, &[&cards[..], &decks].concat())
    };
    let (scenario, told) = dealt(["Ace", "King", "Queen", "Jack"]);
    assert_eq!(dealt(["Jack", "Queen", "Ace", "King"]).0, scenario);
    assert!(told.contains("shuffled afresh"), "{told}");
    let alice = circle.player("alice");
    alice.ok("new war --scenario made/war.toml --me alice --seat bob");
    alice.ok("show").says("draw: 4 cards").never("Ace").never("Cards of Germany");
}

#[test]
fn a_private_window_is_no_map_and_what_starts_there_is_in_the_tray() {
    let circle = Circle::new();
    import(&circle, &[]);
    let (_, bob) = circle.pair("made/east-front.toml");
    bob.ok("moves tray").says("Landwehr");
    bob.exits(2, "do 'place Landwehr at Cards of Germany: 50,50'");
    bob.ok("do 'place Landwehr at Tannenberg hidden'");
}

#[test]
fn nothing_is_shown_on_a_map_that_was_a_private_window_in_an_earlier_import() {
    let circle = Circle::new();
    // An earlier pbem made of the window just what a public one gives.
    let public = HAND.replace("PlayerHand", "Map").replace(" side=\"Germans\"", "");
    circle.write("public.vmod", with_window(&public));
    circle.player("maker").ok("import public.vmod --out made");
    let (_, bob) = circle.pair("made/east-front.toml");
    let place = "do 'place Trench at Cards of Germany: 50,50'";
    let imports = |player: &Player, window: &str| {
        circle.write("east.vmod", with_window(window));
        player.ok("import east.vmod");
    };
    imports(&bob, &public);
    bob.ok(place);
    imports(&bob, HAND);
    std::fs::remove_dir_all(bob.home.join("cache")).unwrap();
    bob.ok("say 'What was drafted stays.'");
    bob.exits(2, place).says("\"Cards of Germany\" is private in VASSAL");
    bob.ok("do 'place Trench at Cards of Germany: 50,50 concealed; place Trench at Tannenberg'");
}

#[cfg(target_os = "linux")]
#[test]
fn an_import_that_cannot_write_its_pictures_fails_and_keeps_none_cut_short() {
    let circle = Circle::new();
    circle.write("east.vmod", with_window(""));
    let alice = circle.player("alice");
    // With no file allowed to grow, every write fails as on a full disk.
    let mut shell = std::process::Command::new("sh");
    shell.args([
        "-c",
        "trap '' XFSZ; ulimit -f 0; exec \"$0\" import east.vmod",
        env!("CARGO_BIN_EXE_pbem"),
    ]);
    let output = shell.env("PBEM_HOME", &alice.home).current_dir(circle.path("")).output().unwrap();
    let said = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.code() == Some(2) && said.contains("could not be kept"), "{said}");
    assert_eq!(alice.home.join("art").read_dir().unwrap().count(), 0);
    alice.ok("import east.vmod").says("Imported");
}
