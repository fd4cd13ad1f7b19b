//! Modules' commands. What VASSAL itself did with Heron Marsh's is in `commands.json`.

mod attachments;
mod ferry;
#[allow(dead_code, reason = "the benchmark uses the rest")]
mod recorded;
mod secrets;
mod sitting;

use serde_json::Value;

use self::recorded::Recording;
use self::sitting::Sitting;
use crate::support::{Circle, project};

fn fixture(name: &str) -> Vec<u8> {
    std::fs::read(project().join("tests/fixtures/heron-marsh").join(name)).unwrap()
}

fn heron_marsh() -> Sitting {
    Sitting::new(
        &["heron-marsh.vmod", "start.vsav"].map(|it| (it.to_owned(), fixture(it))),
        "start",
    )
    .unwrap()
}

#[test]
fn each_of_heron_marshs_commands_gives_vassals_result_and_report() {
    let read = |name| serde_json::from_slice::<Value>(&fixture(name)).unwrap();
    let (recording, commands) =
        (Recording::new(heron_marsh(), &read("expected-0.json")), read("commands.json"));
    let commands = commands.as_array().unwrap();
    let faults = Vec::from_iter(commands.iter().filter_map(|it| recording.try_out(it).fault));
    assert!(commands.len() == 91 && faults.is_empty(), "{}", faults.join("\n\n"));
}

#[test]
fn commands_are_typed_and_a_judge_without_the_module_reads_them() {
    let circle = Circle::new();
    circle.write("marsh.vmod", fixture("heron-marsh.vmod"));
    let [ann, ben, judge] = ["ann", "ben", "judge"].map(|it| circle.player(it));
    ann.ok("import marsh.vmod").says("commands will work");
    ann.ok("new marsh --scenario heron-marsh --me ann --seat ben");
    ann.ok("send --force --file 1.pbem");
    ben.ok("join 1.pbem --me ben");
    ben.exits(2, "do 'use Flint Foot Flip'").says("Import the game's module");
    ben.ok("do flip Flint Foot");
    ben.mail("2.pbem", &ann);
    ann.ok("moves Alder Foot").says("use p1 Take a hit").says("not now");
    ann.ok("moves buttons").says("press 2d6");
    ann.ok("do use Birch Foot Surrender").says("Losses from 0 to 1");
    ann.ok("do 'use Alder Foot Label = 1st Bn; conceal Alder Foot'");
    ann.exits(2, "do use Alder Foot Tire").says("--agree");
    ann.ok("do use Alder Foot Tire --agree").says("has fatigue 1");
    ann.ok("undo");
    ann.ok("send --file 3.pbem");
    judge.ok("verify 3.pbem");
    judge
        .ok("log 3.pbem")
        .says("Birch Foot is eliminated from 0203")
        .says("Losses from 0 to 1")
        .never("has fatigue");
}
