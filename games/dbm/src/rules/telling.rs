//! Troops and places as a story names them. Every name is a plural, so that one verb fits all.

use pbem_ruleset::Line;
use pbem_ruleset::prose::list;

use crate::scenario::geometry::{PACE, Point};
use crate::scenario::{Called, CommandId, Id, Role};
use crate::state::Battle;

/// The nearest of the eight points of the compass.
pub fn compass(bearing: i64) -> &'static str {
    const POINTS: [&str; 8] =
        ["north", "north-east", "east", "south-east", "south", "south-west", "west", "north-west"];
    POINTS[((bearing + 22).rem_euclid(360) / 45) as usize]
}

impl Battle {
    /// "Chicanerii warriors", "Allegoric and his men", "Vortex and 15 bases of Ribaldii cavalry".
    pub fn who(&self, ids: &[Id]) -> String {
        let (mut leaders, mut kinds, mut rest) = (Vec::new(), Vec::new(), Vec::new());
        for &id in ids {
            match &self.scenario.roll[id].called {
                Called::Leader(name) => leaders.push(name.clone()),
                Called::Troops(name) => {
                    kinds.extend(Some(name).filter(|name| !kinds.contains(name)));
                    rest.push(id);
                }
            }
        }
        let kinds = if kinds.len() > 2 { "troops".to_owned() } else { list(kinds) };
        let troops =
            rest.first().map(|&id| format!("{} {kinds}", self.listed(self.command_of(id)).name));
        leaders.extend(match (troops, rest.len()) {
            (None, _) => Some("his men".to_owned()).filter(|_| leaders.len() == 1),
            (troops, 1) => troops,
            (troops, bases) => troops.map(|troops| format!("{bases} bases of {troops}")),
        });
        list(leaders)
    }

    /// "The Chicanerii", or "The men of Cohors I", to open a sentence.
    pub fn men_of(&self, command: CommandId) -> String {
        let listed = self.listed(command);
        match listed.role {
            Role::Tribe => format!("The {}", listed.name),
            Role::Cohort => format!("The men of {}", listed.name),
            _ => format!("The men of the {}", listed.name),
        }
    }

    /// A line of what these elements do, with their names in its detail.
    pub fn line_of(&self, ids: &[Id], deed: &str, more: &str) -> Line {
        let colon = if more.is_empty() { "" } else { ": " };
        Line::new(format!("{} {deed}.", self.who(ids)))
            .detail(format!("{}{colon}{more}.", self.scenario.names(ids)))
            .units(self.scenario.each_name(ids))
    }

    /// "north of Castra Primus".
    pub fn where_is(&self, point: Point) -> String {
        let works = self.scenario.map.works.iter();
        let nearest = works.min_by_key(|works| works.walls.distance_to(point));
        nearest.map_or(String::new(), |works| {
            let far = if works.walls.distance_to(point) > 600 * PACE { "far " } else { "" };
            format!("{far}{} of {}", compass(works.walls.centre.bearing(point)), works.name)
        })
    }
}
