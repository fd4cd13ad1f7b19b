//! A table made by hand, from a photo, a grid and a list of counters.

use crate::support::Circle;
use crate::vassal::{pixel, svg};

const SCENARIO: &str = r#"
rules = "table"
counters = [{ name = "Knight", faces = ["3", "1"] }, { name = "Chit" }]
pieces = [{ counter = "Knight", at = "B2" }]
decks.cup = { cards = ["Chit", "Chit"], draw = 1 }

[[maps]]
name = "Board"
picture = "photo.svg"
[maps.grid]
shape = "square"
origin = [50, 50]
step = 100.0
columns = { letters = true, first = 0 }
rows = { first = 8, falling = true, digits = 1 }
"#;

#[test]
fn a_photo_a_grid_and_a_list_make_a_game() {
    let circle = Circle::new();
    circle.write("game/chess.toml", SCENARIO);
    let alice = circle.player("alice");
    alice
        .exits(2, "new ice --scenario game/chess.toml --me alice --seat bob")
        .says("`photo.svg` was not found");
    circle.write("game/photo.svg", svg(800, 800, "#ff00ff"));
    let (alice, bob) = circle.pair("game/chess.toml");
    bob.ok("do 'move knight to 250,50; draw cup'").says("Knight: B2 to C8.");
    bob.mail("2.pbem", &alice);
    alice.mail("3.pbem", &bob);
    bob.ok("do 'put chit at h1'").says("Chit: laid at H1.");
    bob.ok("undo");
    bob.ok("show").never("H1: Chit");

    bob.ok("show --picture plain.png").says("You lack 1 of");
    bob.ok("import game/photo.svg");
    bob.ok("show --picture art.png").never("You lack");
    assert_eq!(pixel(&circle, "art.png", [500, 500]), [255, 0, 255]);
}

fn is_drawn_in_mail(circle: &Circle, scenario: &str) -> bool {
    let alice = circle.player("alice");
    alice.ok(&format!("new ice --scenario {scenario} --me alice --seat bob"));
    alice.ok("send --eml ice.eml");
    circle.read("ice.eml").contains("image/png")
}

fn is_table_drawn_in_mail(counter: &str, pieces: usize) -> bool {
    let piece = |at| format!("{{counter=1,at=[{},{}]}}", 20 + at % 100 * 29, 20 + at / 100 * 29);
    let (circle, pieces) = (Circle::new(), Vec::from_iter((0..pieces).map(piece)).join(","));
    let table = "rules='table'\nmaps=[{name='m',size=[3000,3000]}]";
    circle.write("table.toml", format!("{table}\ncounters=[{counter}]\npieces=[{pieces}]"));
    is_drawn_in_mail(&circle, "table.toml")
}

#[test]
fn a_mail_shows_each_shipped_board_and_a_large_table() {
    for name in ["blood-on-the-snow", "rebellion", "first-assault", "mill-ford"] {
        assert!(is_drawn_in_mail(&Circle::new(), name), "{name}");
    }
    assert!(is_table_drawn_in_mail("{name='2nd Guards',faces=['4-3-6']}", 1000));
}

#[test]
fn a_mail_goes_without_a_picture_of_too_many_letters_or_too_much_paint() {
    let layers = vec![format!("{{faces=[{{text='{}'}}]}}", "W".repeat(120)); 32].join(",");
    assert!(!is_table_drawn_in_mail(&format!("{{name='I',layers=[{layers}]}}"), 200));
    assert!(!is_table_drawn_in_mail("{name='I',size=[3000,3000]}", 1000));
}

#[test]
fn a_number_sign_in_an_order_starts_no_comment() {
    let circle = Circle::new();
    let (_, bob) = circle.pair("mill-ford");
    let said = bob.ok("do 'label Guard as Corps #3; move Militia to Ford # and no further'");
    said.says("labelled \"Corps #3\"").says("0605 to Ford.");
}
