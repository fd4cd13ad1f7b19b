//! Where players may choose between the printed scenario and our reading of it.

use pbem_ruleset::Departure;
use serde_json::{Value, json};

pub fn departures(scenario: &Value) -> Vec<Departure> {
    let legion = match scenario.pointer("/response/camp_reach") {
        Some(_) => {
            ("A legion command that keeps to camp for 12 turns may score as if broken", json!(12))
        }
        None => ("A legion command that holds back from the enemy for 10 bounds breaks", json!(10)),
    };
    vec![
        Departure {
            name: "game-length",
            member: "/turns",
            ours: (
                "We read the scenario's 24 bounds as 24 for each side, so that the far table can be reached",
                json!(24),
            ),
            printed: (
                "Its 24 bounds are counted as in DBM, which makes 12 for each side",
                json!(12),
            ),
        },
        Departure {
            name: "fog",
            member: "/weather/fog_by_bounds",
            ours: ("We read the fog's three bounds as three for each side", json!(false)),
            printed: ("The fog lasts three bounds in all", json!(true)),
        },
        Departure {
            name: "ice",
            member: "/ice/most_bonus",
            ours: (
                "We read the roll to cross the ice as gaining 1 for each tribe that has crossed",
                json!(2),
            ),
            printed: (
                "The roll to cross the ice gains 1, however many tribes have crossed",
                json!(1),
            ),
        },
        Departure {
            name: "sighting",
            member: "/hidden/sight",
            ours: ("A counter is seen only within 300 paces, even in clear weather", json!(300)),
            printed: ("In clear weather a counter is seen at any distance", json!(10_000)),
        },
        Departure {
            name: "burglarii",
            member: "/commands/2/troops/2/halves",
            ours: ("The Burglarii count 67, as their list adds up, and break at 22.5", json!(2)),
            printed: ("The Burglarii count 39, and break at a third of that, 13", json!(1)),
        },
        Departure {
            name: "allies",
            member: "/options/unreliable_allies",
            ours: ("The allied tribes are always reliable", json!(false)),
            printed: ("An allied tribe whose first PIP die is 1 hangs back", json!(true)),
        },
        Departure {
            name: "legion",
            member: "/response/idle_bounds",
            ours: legion,
            printed: ("The legion may stay in camp", json!(0)),
        },
        Departure {
            name: "relief",
            member: "/response/relief_sight",
            ours: (
                "A garrison stands or breaks with troops who come to its help, once it sees them within 600 paces",
                json!(600),
            ),
            printed: (
                "A garrison stands or breaks with troops who come to its help, once it sees them at any distance",
                json!(10_000),
            ),
        },
        Departure {
            name: "army-break",
            member: "/options/army_break",
            ours: (
                "We read the scenario's ways to end as the only ones, so an army fights on until its last command breaks",
                json!(false),
            ),
            printed: (
                "As in DBM, the game also ends when half an army is lost or demoralised",
                json!(true),
            ),
        },
    ]
}
