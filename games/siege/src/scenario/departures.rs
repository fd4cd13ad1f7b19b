//! Where players choose between the printed text and ours.

use pbem_ruleset::Departure;
use serde_json::{Value, json};

/// Those that mean something in a scenario, which has the member set one way or the other.
pub fn departures(scenario: &Value) -> Vec<Departure> {
    let outer = |terrain: &[&str]| json!([{"on": ["outside"], "terrain": terrain}, {"on": ["outside"], "gates": true}]);
    let mut all = vec![
        Departure {
            name: "gates",
            member: "/zones/gates/hexes",
            ours: (
                "The Romans must garrison 14 gates, which leaves the ten spare units that the designer counts on.",
                json!([
                    {"gates": true, "not": ["temple", "antonia", "palace", "triangle", "yafo"]},
                    {"gates": true, "on": ["outside", "new-city", "tyropean"], "not": ["temple", "antonia"]},
                ]),
            ),
            printed: (
                "The Romans must garrison every gate but the Temple's, and our map has 21.",
                json!([{"gates": true, "not": ["temple"]}]),
            ),
        },
        Departure {
            name: "forts",
            member: "/zones/perimeter/hexes",
            ours: (
                "The Judeans must man the forts of the outer walls, as well as their gates, bastions and fortresses.",
                outer(&["bastion", "temple-wall", "fort", "fortress"]),
            ),
            printed: (
                "The Judeans must man the gates, bastions and fortresses of the outer walls.",
                outer(&["bastion", "temple-wall", "fortress"]),
            ),
        },
        Departure {
            name: "roman-losses",
            member: "/victory/losses_decide",
            ours: (
                "The Judeans win as soon as a turn ends with 400 points of Roman losses.",
                json!(true),
            ),
            printed: ("Losses alone never end the game.", json!(false)),
        },
    ];
    if scenario["reserves"]["leader_dice"] != 0 {
        all.push(Departure {
            name: "line-of-fire",
            member: "/reserves/any_line_of_fire",
            ours: ("A leader raises nobody while a fresh Roman unit has him in range and in sight.", json!(false)),
            printed: ("A leader raises nobody while any Roman unit has a line of fire to him, however long.", json!(true)),
        });
    }
    all.retain(|it| {
        scenario.pointer(it.member).is_some_and(|set| *set == it.ours.1 || *set == it.printed.1)
    });
    all
}
