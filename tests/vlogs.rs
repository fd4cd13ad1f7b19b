//! Playing with one who is in VASSAL. VASSAL wrote Heron Marsh's logs, and what it then held is in `expected-N.json`.

use std::io::Read;

use data_encoding::{BASE64, HEXLOWER};
use serde_json::{Value, json};

use crate::support::{Circle, Player, copy_folder, project};
use crate::vassal::zip;

const PASSWORDS: [&str; 2] = ["otter-lamp-41", "quince-door-77"];
/// VASSAL's ids for Alder Foot, Stone Mortar and Stone Scout.
const ALDER: &str = "1798875836140";
const MORTAR: &str = "1798875836221";
const SCOUT: &str = "1798875836219";

fn marsh() -> Circle {
    let circle = Circle::new();
    copy_folder(&project().join("tests/fixtures/heron-marsh"), &circle.path(""));
    circle
}

/// From that file, with Ben joined and to move.
fn seated(circle: &Circle, file: &str) -> [Player; 2] {
    let [ann, ben] = ["ann", "ben"].map(|name| circle.player(name));
    for player in [&ann, &ben] {
        player.ok("import heron-marsh.vmod");
        player.ok(&format!("import {file}"));
    }
    let scenario = file.split('.').next().unwrap();
    ann.ok(&format!("new marsh --scenario {scenario} --me ann:reed --seat ben:stone"));
    ann.ok("send --file 0.pbem");
    ben.ok("join 0.pbem --me ben");
    [ann, ben]
}

/// At the start, with the deck shuffled and Ann to move.
fn begun(circle: &Circle) -> [Player; 2] {
    let [ann, ben] = seated(circle, "start.vsav");
    ben.mail("0.pbem", &ann);
    [ann, ben]
}

/// A saved game's or a log's commands, and all else that is in its zip.
fn commands(circle: &Circle, file: &str) -> String {
    let mut zip = ::zip::ZipArchive::new(std::fs::File::open(circle.path(file)).unwrap()).unwrap();
    let mut text = String::new();
    zip.by_name("savedGame").unwrap().read_to_string(&mut text).unwrap();
    let bytes = HEXLOWER.decode(&text.as_bytes()[5..]).unwrap();
    String::from_utf8(bytes[1..].iter().map(|it| it ^ bytes[0]).collect()).unwrap()
}

/// A log that starts as that file ends. Each step has its commands on a line each.
fn write_log(circle: &Circle, name: &str, from: &str, steps: &[String]) {
    let steps: String =
        steps.iter().map(|it| format!("\x1bLOG\t{}", it.replace('\n', "\\\x1bLOG\t"))).collect();
    circle.write(name, zip(&[("savedGame", (commands(circle, from) + &steps).as_bytes())]));
}

fn moved(id: &str, x: usize, y: usize) -> String {
    format!("M/{id}/Marsh/{x}/{y}/null/Marsh/0/0/null/{}", PASSWORDS[0])
}

fn expected(circle: &Circle, turn: usize) -> Value {
    serde_json::from_str(&circle.read(&format!("expected-{turn}.json"))).unwrap()
}

/// The names of the pieces and cards that only that player could read.
fn secrets_of(expected: &Value, name: &str) -> Vec<String> {
    let pieces = expected["pieces"].as_array().unwrap().iter();
    let own = pieces.filter(|it| it["maskedBy"] == name || it["invisibleBy"] == name);
    own.map(|it| it["basicName"].as_str().unwrap().to_owned()).collect()
}

#[track_caller]
fn assert_position(player: &Player, other: &str, expected: &Value) {
    let (shown, pieces) = (player.ok("show --json").json(), expected["pieces"].as_array().unwrap());
    let is_on_a_map = |it: &&Value| it["map"] == "Marsh" || it["map"] == "Dead Pile";
    let theirs =
        pieces.iter().filter(is_on_a_map).filter(|it| it["invisibleBy"] != other).map(|it| {
            let (place, is_secret) = (
                json!([it["map"], [it["x"], it["y"]]]),
                !it["maskedBy"].is_null() || !it["invisibleBy"].is_null(),
            );
            let label = it["labels"][0].as_str().unwrap_or("");
            let look =
                json!([it["basicName"], it["pictures"], it["facing"], it["properties"], label]);
            (
                place.to_string(),
                it["height"].as_u64(),
                is_secret,
                (it["maskedBy"] != other).then_some(look),
            )
        });
    let mut theirs = Vec::from_iter(theirs);
    theirs.sort_by_key(|it| (it.0.clone(), it.1));
    let ours = shown["pieces"].as_array().unwrap().iter().filter(is_on_a_map).map(|it| {
        let look = json!([it["name"], it["pictures"], it["facing"], it["values"], it["label"]]);
        let is_read = it["pictures"].as_array().is_some_and(|it| !it.is_empty());
        let is_read = is_read && !it["pictures"][0].as_str().unwrap().ends_with("back.png");
        (json!([it["map"], it["at"]]).to_string(), it["secret"] == true, is_read.then_some(look))
    });
    let mut ours = Vec::from_iter(ours);
    ours.sort_by_key(|it| it.0.clone());
    assert_eq!(ours, Vec::from_iter(theirs.into_iter().map(|it| (it.0, it.2, it.3))));
    assert_eq!(shown["values"], expected["globals"]);
}

#[track_caller]
fn assert_lacks(text: &str, secrets: &[impl AsRef<str>]) {
    for secret in secrets.iter().map(AsRef::as_ref) {
        assert!(!text.contains(secret), "it has {secret}");
    }
}

#[test]
fn each_log_drafted_in_turn_gives_vassals_position_and_tells_no_secret() {
    let circle = marsh();
    let (players, names) = (begun(&circle), ["Ann", "Ben"]);
    for turn in 1..=4 {
        let (me, you, expected) = ((turn + 1) % 2, turn % 2, expected(&circle, turn));
        let take = format!("do --vlog turn-{turn}.vlog");
        let taken = players[me].ok(&take);
        taken.says("from the log").never("another position");
        if turn == 2 {
            taken.says("Unproved dice, rolled in VASSAL: 2d6 = 2,4").says("dealt afresh");
            taken.says("Attacking 0504 at 3-1; odds: 7/2, \"no\" shifts").says("Turn 2 Reed");
        }
        let drafted = players[me].ok("show --json").json()["draft"].clone();
        players[me].ok(&take).never("Took 1").never("another position");
        assert_eq!(players[me].ok("show --json").json()["draft"], drafted);
        players[me].mail("turn.pbem", &players[you]);
        assert_position(&players[me], names[you], &expected);
        assert_position(&players[you], names[me], &expected);

        assert_lacks(&(circle.read("turn.pbem") + &players[you].ok("log").out), &PASSWORDS);
        players[you].ok("export --vlog mine.vlog --vsav mine.vsav");
        assert_lacks(&commands(&circle, "mine.vlog"), &[PASSWORDS[me]]);
        let mut secrets = secrets_of(&expected, names[me]);
        secrets.retain(|it| it.ends_with("Scout") || it.ends_with("Spy"));
        let saved = commands(&circle, "mine.vsav");
        assert_lacks(&saved, &secrets);
        assert_lacks(
            &saved,
            &Vec::from_iter(secrets.iter().map(|it| it.to_lowercase().replace(' ', "-"))),
        );
        // VASSAL knows his masked scout by it.
        assert_eq!(saved.contains(&format!("{};false|0", PASSWORDS[you])), turn > 1);
    }
    players[0].ok("verify");
}

#[test]
fn each_log_moves_over_at_its_end_with_both_sides_secrets() {
    for turn in 1..=4 {
        let circle = marsh();
        let ([ann, ben], expected) =
            (seated(&circle, &format!("turn-{turn}.vlog")), expected(&circle, turn));
        let secrets = ["Ann", "Ben"].map(|name| secrets_of(&expected, name));
        let mut seen = [String::new(), String::new()];
        for mail in 0..8 {
            let (from, to) = if mail % 2 == 0 { (&ben, &ann) } else { (&ann, &ben) };
            seen[mail % 2] +=
                &(from.mail("turn.pbem", to).out + &to.ok("hand").out + &to.ok("show").out);
        }
        assert_position(&ann, "Ben", &expected);
        assert_position(&ben, "Ann", &expected);
        for (me, player) in [&ann, &ben].into_iter().enumerate() {
            let shown = player.ok("show");
            shown.never("coming over from VASSAL. Send");
            assert_lacks(&seen[me], &["You are asked"]);
            secrets[me].iter().for_each(|it| _ = shown.says(it));
            assert_lacks(&(seen[me].clone() + &player.ok("log").out), &secrets[1 - me]);
            // The rest of the deck would show the other's hand, by what it lacks.
            assert_lacks(&seen[me], &["Neap Tide", "Hard Frost"][..if turn < 4 { 2 } else { 0 }]);
            player.ok("export --vsav mine.vsav");
            let saved = commands(&circle, "mine.vsav");
            assert_lacks(&saved, &secrets[1 - me]);
            assert_lacks(&saved, &[PASSWORDS[1 - me]]);
        }
        let onlooker = circle.player("nobody");
        assert_lacks(
            &(onlooker.ok("show turn.pbem --json").out + &onlooker.ok("log turn.pbem").out),
            &secrets.concat(),
        );
        assert_lacks(&circle.read("turn.pbem"), &PASSWORDS);
        onlooker.ok("verify turn.pbem");
    }
}

#[test]
fn no_card_leaves_a_deck_until_every_hand_has_come_over() {
    let circle = marsh();
    let [ann, ben] = seated(&circle, "turn-2.vlog");
    for mail in 0..8 {
        let (from, to) = if mail % 2 == 0 { (&ben, &ann) } else { (&ann, &ben) };
        from.mail("turn.pbem", to);
        if mail < 3 {
            to.exits(2, "draw tides").says("had in VASSAL");
            to.exits(2, "take --random tides").says("had in VASSAL");
        }
    }
    assert_eq!(ben.ok("log").out.matches("have all come over").count(), 2);
    ben.ok("draw tides");
}

#[test]
fn a_password_that_is_a_plain_word_stays_out_of_the_log_and_so_do_the_words_around_it() {
    for (password, telling) in [("walrus", "I am the Walrus"), ("77", "I am 77!")] {
        let circle = marsh();
        let [ann, ben] = begun(&circle);
        let talk = [telling, "Walruses are 177 strong"];
        let steps = talk.map(|it| format!("\x1bLOG\tCHAT&lt;Ann&gt; - {it}")).concat();
        let log = commands(&circle, "start.vsav").replace(PASSWORDS[0], password) + &steps;
        circle.write("plain.vlog", zip(&[("savedGame", log.as_bytes())]));
        ann.ok("do --vlog plain.vlog").says("Step 1: a word of what you said is a VASSAL password");
        ann.mail("turn.pbem", &ben);
        ben.ok("log").says(talk[1]).never("I am");
    }
}

#[test]
fn one_who_lacks_the_file_is_told_and_can_bring_it_later() {
    let circle = marsh();
    let [ann, ben] = ["ann", "ben"].map(|name| circle.player(name));
    ann.ok("import heron-marsh.vmod turn-2.vlog").says("has secrets");
    ann.ok("new marsh --scenario turn-2 --me ann:reed --seat ben:stone");
    ann.ok("send --file 0.pbem");
    ben.ok("import heron-marsh.vmod");
    ben.ok("join 0.pbem --me ben").says("your own copy of the very file");
    ben.ok("show").never("Stone Scout").says("your own copy of the very file");
    ben.ok("do --vlog turn-2.vlog").says("the file that this game moved over from");
    ben.ok("show").says("Stone Scout").never("Reed Scout");
}

#[test]
fn a_game_from_the_modules_own_start_takes_logs_whose_ids_it_never_had() {
    let circle = marsh();
    let [ann, ben] = seated(&circle, "heron-marsh.vmod");
    ben.mail("0.pbem", &ann);
    ann.ok("do --vlog turn-1.vlog")
        .says("Birch Foot, at 0203, looks otherwise")
        .says("Took 10 steps");
    ann.mail("turn.pbem", &ben);
    ben.ok("do --vlog turn-2.vlog").says("Took 12 steps");
    ben.mail("turn.pbem", &ann);
    ann.ok("do --vlog turn-3.vlog").says("0406 to 0607").says("Took 10 steps");
}

#[test]
fn only_what_stands_and_is_new_is_taken() {
    let circle = marsh();
    let [ann, ben] = begun(&circle);
    let undo = |id| format!("UNDO\ttrue\n{}\nUNDO\tfalse", moved(id, 196, 130));
    let mut steps = vec![moved(ALDER, 196, 130), moved(ALDER, 40, 40), undo(ALDER)];
    steps.push(format!("CHAT&lt;Ann&gt; - My password is {}", PASSWORDS[0]));
    write_log(&circle, "first.vlog", "start.vsav", &steps);
    ann.ok("do --vlog first.vlog")
        .says("Took 2 steps")
        .never("0101")
        .says("My password is [password]");
    ann.ok("roll d6");
    ann.ok("send --file turn.pbem --to ann");
    ben.ok("receive turn.pbem");
    ben.mail("turn.pbem", &ann);

    steps.extend([moved(ALDER, 92, 70), moved("17", 92, 70)]);
    write_log(&circle, "longer.vlog", "start.vsav", &steps);
    ann.ok("do --vlog longer.vlog")
        .says("Took 1 new step")
        .never("My password")
        .never("another position");
    ann.ok("do --vlog longer.vlog").never("Took 1");
    ann.ok("undo --all");
    ann.ok("do 'move Stone Mortar to 0101 by hand'");
    ann.ok("do --vlog longer.vlog")
        .says("another position")
        .says("Stone Mortar is at")
        .says("Took 1");
}

#[test]
fn an_export_has_stand_ins_and_a_turn_can_be_taken_from_it() {
    let circle = marsh();
    let [ann, ben] = begun(&circle);
    ann.ok("do --vlog turn-1.vlog");
    ann.mail("turn.pbem", &ben);
    ben.ok("unlock");
    ben.ok("do --vlog turn-2.vlog");
    ben.ok("say 'Your move <b>{1}</b>'");
    ben.mail("turn.pbem", &ann);
    ann.ok("export --vlog theirs.vlog");
    ann.exits(2, "export --vlog turn-1.vlog").says("--force");
    let log = commands(&circle, "theirs.vlog");
    assert!(log.contains("CHAT&lt;ben&gt; - Your move &lt;b&gt;") && log.contains("Unknown card"));
    assert!(log.contains(&format!("LOG\tD/{MORTAR}/")) && log.contains(&format!("LOG\t-/{SCOUT}")));
    ann.ok("do --vlog theirs.vlog").says("nothing new");

    let shown = ann.ok("show --json").json();
    let piles = shown["cards"]["piles"].as_array().unwrap();
    let card = &piles.iter().find(|it| it["name"] == "@ann").unwrap()["cards"][0];
    let block = shown["pieces"].as_array().unwrap().iter().find(|it| it["at"] == json!([456, 400]));
    let steps = [
        format!("M/c{}/Card Table/160/70/null/Reed Hand/0/0/null/{}", card["number"], PASSWORDS[0]),
        moved(block.unwrap()["id"].as_str().unwrap(), 40, 40),
        moved(ALDER, 92, 70),
    ];
    write_log(&circle, "mine.vlog", "theirs.vlog", &steps);
    let taken = ann.ok("do --vlog mine.vlog");
    taken
        .says(card["name"].as_str().unwrap())
        .says("a secret that is not yours")
        .says("Took 2 steps");
    taken.never("another position");
    ann.mail("turn.pbem", &ben);
    ben.exits(2, "do --vlog mine.vlog").says("another side's log");

    let other = marsh();
    other.write("mine.vlog", std::fs::read(circle.path("mine.vlog")).unwrap());
    begun(&other)[0].exits(2, "do --vlog mine.vlog").says("another game");
}

#[test]
fn bad_input_is_refused_and_the_draft_is_unchanged() {
    let circle = marsh();
    let [ann, _] = begun(&circle);
    ann.ok("say Hello");
    let (log, text) =
        (std::fs::read(circle.path("turn-1.vlog")).unwrap(), commands(&circle, "turn-1.vlog"));
    let other = b"<data><version>1</version><name>Eel Wars</name></data>";
    circle.write("module.vlog", zip(&[("savedGame", text.as_bytes()), ("moduledata", other)]));
    circle.write("cut.vlog", &log[..log.len() / 2]);
    circle.write("short.vlog", &text[..text.find("end_save").unwrap()]);
    circle.write("game.vlog", text.replace("17988758", "16000000").replace("Marsh;", "Marsh;1"));
    write_log(&circle, "long.vlog", "start.vsav", &vec![moved(ALDER, 40, 40); 100_000]);
    let draft = || std::fs::read(ann.home.join("drafts/marsh.json")).unwrap();
    let before = draft();
    for (file, why) in [
        ("module.vlog", "the module \"Eel Wars\""),
        ("cut.vlog", "damaged"),
        ("short.vlog", "cut short"),
        ("game.vlog", "another game"),
        ("long.vlog", "10,000 steps"),
        ("start.vsav", "a saved game"),
        ("turn-2.vlog", "another side's log"),
    ] {
        ann.exits(2, &format!("do --vlog {file}")).says(file).says(why);
        assert_eq!(draft(), before, "{file}");
    }
}

/// The page, with its replay unpacked.
fn archived(circle: &Circle) -> String {
    let mut pages = circle.path("site").read_dir().unwrap().map(|it| it.unwrap().path());
    let page =
        std::fs::read_to_string(pages.find(|it| !it.ends_with("index.html")).unwrap()).unwrap();
    let replay = crate::archive::replay_in(&page);
    page + &replay
}

/// One of the module's, as a page would hold it.
fn picture(circle: &Circle, name: &str) -> String {
    let module = std::fs::File::open(circle.path("heron-marsh.vmod")).unwrap();
    let (mut module, mut file) = (::zip::ZipArchive::new(module).unwrap(), Vec::new());
    module.by_name(&format!("images/{name}.png")).unwrap().read_to_end(&mut file).unwrap();
    BASE64.encode(&file)
}

#[test]
fn an_old_game_is_archived_in_order_as_unsigned_and_without_its_secrets() {
    let circle = marsh();
    let (clerk, logs) =
        (circle.player("clerk"), "turn-3.vlog turn-1.vlog turn-4.vlog turn-2.vlog turn-3.vlog");
    clerk.exits(2, &format!("archive {logs} --out site")).says("has not been imported");
    let said = clerk.ok(&format!("archive heron-marsh.vmod {logs} --art --out site"));
    said.says("turn-1.vlog, turn-2.vlog, turn-3.vlog, turn-4.vlog.")
        .says("Nothing in it is signed");
    let (page, hands) = (archived(&circle), ["Thick Fog", "thick-fog", "Neap Tide"]);
    assert!(page.contains("Nothing here is signed") && page.contains("Attacking 0504"));
    assert_lacks(&page, &[&PASSWORDS[..], &hands].concat());
    assert_lacks(&page, &["another position"]);
    assert_lacks(&circle.read("site/index.html"), &["Sound"]);
    assert!(circle.read("site/index.html").contains("Not signed"));

    let [board, card] = ["marsh", "card-thick-fog"].map(|name| picture(&circle, name));
    assert!(page.contains(&board) && !page.contains(&card));

    clerk.ok(&format!("archive {logs} --secrets --art --out site"));
    assert!(archived(&circle).contains("Thick Fog") && archived(&circle).contains(&card));
    assert_lacks(&archived(&circle), &PASSWORDS);

    circle.write("other.vlog", commands(&circle, "turn-2.vlog").replace("17988758", "16000000"));
    clerk.exits(2, "archive turn-1.vlog other.vlog --out site").says("different games");
}

#[test]
fn a_players_password_moves_with_his_games() {
    let circle = marsh();
    let [ann, _] = begun(&circle);
    ann.ok("export --vsav first.vsav --password heron-in-the-rain");
    ann.ok("home export all.zip");
    let laptop = circle.player("laptop");
    laptop.ok("home import all.zip");
    laptop.ok("import heron-marsh.vmod");
    laptop.ok("export --vsav second.vsav");
    assert!(commands(&circle, "second.vsav").contains("heron-in-the-rain"));
}

#[test]
fn a_note_cannot_pass_for_a_search_of_a_deck() {
    let circle = marsh();
    let [ann, _] = begun(&circle);
    ann.exits(2, "seal 'search of tides' nothing").says("another label");
}
