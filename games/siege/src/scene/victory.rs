//! What wins, and how the game stands against it.

use pbem_ruleset::prose::{count, grouped, list};

use crate::rules::wording::{capital, with_article};
use crate::scenario::{Control, Side, Test};
use crate::state::{Siege, Task};

impl Siege {
    /// Who is ahead, what wins, and then each area that counts.
    pub fn victory_in_words(&self) -> Vec<String> {
        // The citadels are marked as Roman only when the garrison has set up.
        if self.state.agenda.iter().any(|task| matches!(task, Task::Deploy(Side::Romans)))
            && self.state.turn == 0
        {
            let mut deployed = self.clone();
            deployed.claim_roman_setup();
            return deployed.standing_in_words();
        }
        self.standing_in_words()
    }

    fn standing_in_words(&self) -> Vec<String> {
        let (file, result) = (&self.scenario.file, self.state.result.as_ref());
        let title =
            |name: &str| self.map().area(name).map(|at| self.area_in_words(at)).unwrap_or_default();
        let levels = file.victory.levels.iter().enumerate().map(|(at, level)| {
            let including = level.including.as_deref().map(title);
            let areas = match (level.areas, including) {
                (0, None) if at > 0 => "anything less".to_owned(),
                (1, Some(area)) => area,
                (areas, Some(area)) => format!("{} including {area}", count(areas, "area")),
                (areas, None) => count(areas, "area"),
            };
            format!("{} with {areas}", level.title)
        });
        let mut lines = vec![
            result.map_or_else(
                || self.who_is_ahead(),
                |(_, text)| text.trim_end_matches('.').to_owned(),
            ),
            format!(
                "What the Romans hold after turn {} decides. {}.",
                file.sequence.turns,
                levels.collect::<Vec<_>>().join("; ")
            ),
        ];
        lines.extend(file.victory.sudden.as_deref().map(|area| {
            format!("The Romans win at once if a turn ends with {} in their hands.", title(area))
        }));
        lines.extend(file.victory.fatal_losses().map(|most| {
            let lost = self.state.roman_losses;
            format!("The Judeans win at once if a turn ends with {most} points of Roman losses, which stand at {lost}.")
        }));
        lines.extend(self.areas_in_words());
        lines
    }

    /// Roman areas first. Those that stand alike share a line.
    fn areas_in_words(&self) -> Vec<String> {
        let mut alike = grouped(self.map().areas.iter().enumerate().filter_map(|(at, area)| {
            let test = self.test_in_words(at, self.scenario.control[at]?);
            Some(((self.romans_control(at), test), with_article(&area.title)))
        }));
        alike.sort_by_key(|((is_roman, _), _)| !is_roman);
        let line = |((is_roman, test), titles): ((bool, String), Vec<String>)| {
            let holder = if is_roman { Side::Romans } else { Side::Judeans };
            let test = if titles.len() > 1 { format!("For each, {test}") } else { capital(&test) };
            format!("{}: {}. {test}.", capital(&list(titles)), holder.adjective())
        };
        alike.into_iter().map(line).collect()
    }

    fn test_in_words(&self, area: usize, control: Control) -> String {
        let counts = list(control.needs().map(|(terrain, needed)| {
            let hexes = if needed == 1 { "hex" } else { "hexes" };
            let held = self.counted_hexes(area, control, terrain);
            format!("{needed} {} {hexes} (they have {held})", terrain.title())
        }));
        match control.by {
            Test::FreshUnits => format!("the Romans need fresh units in {counts}"),
            Test::Occupation => format!("the Romans need to take {counts}"),
            Test::Denial => format!("the Judeans need to take {counts}"),
        }
    }
}
