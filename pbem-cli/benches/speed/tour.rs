//! All that can be done with one game: by commands, and then by the page's requests.

use pbem_core::{Kind, Log, Turn};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::games::{key, play};
use crate::stopwatch::Bench;

/// Gives a home the key of that seat.
pub fn restore(bench: &mut Bench, home: &str, seat: &str) {
    bench.time(home, &format!("key restore | {} --me {seat}", key(seat).words().join(" ")));
}

/// Alice, who has her key, starts a game. It is played out, and she takes it up at a late turn.
pub fn tour(bench: &mut Bench, scenario: &str, mut steps: impl FnMut(&mut Turn, &Log)) {
    bench.time("alice", &format!("new | war --scenario {scenario} --me alice --seat bob"));
    bench.prepare("alice", "send --game war --force --file start.pbem");
    bench.time("guest", "join | start.pbem --me bob");
    let (start, mut turns) = (Log::verify(&bench.read("start.pbem")).unwrap(), Vec::new());
    let whole = play(start, |turn, log| {
        turns.extend((log.game().next() == Some("alice")).then(|| log.entries().len()));
        steps(turn, log)
    });
    let (text, late) = (whole.text(), (turns.len() * 9 / 10).min(turns.len() - 2));
    for (file, events) in [("early.pbem", turns[late - 1]), ("late.pbem", turns[late])] {
        bench.write(file, String::from_iter(text.split_inclusive('\n').take(events)));
    }
    bench.write("whole.pbem", text);
    let dice = whole.entries()[..turns[late]].iter().rfind(|it| it.kind == Kind::Dice);
    let (dice, has_pieces) = (dice.unwrap().seq, whole.game().has_pieces());
    by_commands(bench, dice, has_pieces);
    on_the_page(bench, dice, has_pieces);
}

const MOVE: &str = "move p1 to 1: 930,930";

fn by_commands(bench: &mut Bench, dice: usize, has_pieces: bool) {
    let own = match has_pieces {
        true => format!("seal | hook Left hook\nreveal | hook\nroll | 2d6\ndo | {MOVE}"),
        false => "orders\nbot\nundo | --all\ndo | done".to_owned(),
    };
    let lines = format!(
        "receive | early.pbem
        home export | home.zip
        receive | late.pbem
        status
        show
        show --at | {dice}
        show --picture table.svg
        show --picture table.png
        moves
        say | The guns open.
        {own}
        undo
        redo
        send | --file turn.pbem
        send --eml | turn.eml --again
        send --text | --again
        verify | whole.pbem
        log | whole.pbem
        luck | whole.pbem
        explain | whole.pbem {dice}
        compare | late.pbem whole.pbem
        archive | whole.pbem --out site
        archive --plain | whole.pbem --out plain"
    );
    for line in lines.lines() {
        bench.time("alice", &format!("{line} | --game war"));
    }
}

fn on_the_page(bench: &mut Bench, dice: usize, has_pieces: bool) {
    bench.open_board("page");
    bench.ask("import", json!({"file": bench.upload("home.zip")}));
    bench.ask("receive", json!({"files": [bench.upload("late.pbem")], "settle": false}));
    bench.ask("home", json!({}));
    bench.ask("lost-seats", json!({}));
    let (game, seen) =
        (json!({"game": "war"}), |it: &Value| json!({"game": "war", "stamp": it["stamp"]}));
    let shown = bench.ask("game", game.clone());
    for what in ["stamp", "story", "charts", "manual", "evidence"] {
        bench.ask(what, game.clone());
    }
    let selection = |units: Value| json!({"units": units, "withCompany": true, "sketch": ""});
    let mut on = seen(&shown);
    let overview = bench.ask("handle", json!({"on": on, "selection": selection(json!([]))}));
    if let Some(unit) = overview["ready"].get(0) {
        bench.ask("handle", json!({"on": on, "selection": selection(json!([unit]))}));
    }
    if has_pieces {
        let (held, pointer) = (selection(json!(["p1"])), json!({"to": [930, 930], "twist": 0}));
        bench.ask("aim", json!({"on": on, "selection": held, "pointer": pointer}));
        bench.ask("tray", json!({"on": on, "search": {"words": "unit", "skip": 0}}));
    } else {
        let step = json!({"do": "suggest", "level": "easy"});
        on = seen(&bench.ask("step suggest", json!({"on": on, "step": step})));
        on = seen(&bench.ask("undo", json!({"on": on, "steps": 1000})));
    }
    let step = json!({"do": "order", "order": if has_pieces { MOVE } else { "done" }});
    on = seen(&bench.ask("step", json!({"on": on, "step": step})));
    for what in ["undo", "redo"] {
        on = seen(&bench.ask(what, json!({"on": on, "steps": 1})));
    }
    bench.write("photo.txt", "The field at dusk. ".repeat(10_000));
    let step = json!({"do": "say", "text": "See the photo.", "files": [bench.upload("photo.txt")]});
    on = seen(&bench.ask("step say", json!({"on": on, "step": step})));
    if has_pieces {
        on = seen(&bench.ask("deputy", json!({"on": on, "what": "appoint"})));
    }
    for at in [dice, dice - 1, dice / 2] {
        bench.ask("position", json!({"game": "war", "at": at}));
    }
    bench.ask("explain", json!({"game": "war", "at": dice}));
    bench.ask("send", json!({"on": on, "by": "file", "signs": true, "addresses": {}}));
    let sha256 = hex::encode(Sha256::digest(bench.read("photo.txt")));
    bench.ask("enclosure", json!({"game": "war", "sha256": sha256}));
    if has_pieces {
        let on = seen(&bench.ask("game", game.clone()));
        bench.ask("deputy-file", json!({"on": on}));
    }
    bench.ask("settle", game.clone());
    bench.ask("check", json!({"files": [bench.upload("whole.pbem")]}));
    bench.ask("inspect", json!({"exhibit": 0}));
}
