//! Who is ahead and why, as far as one viewer may know.

use pbem_ruleset::Secrets;
use pbem_ruleset::prose::{count, list};

use crate::rules::morale::in_wholes;
use crate::scenario::{Objective, Side, WorksKind};
use crate::state::{Battle, Phase};

impl Battle {
    /// First who is ahead, and then what wins and how it stands.
    pub fn victory(&self, secrets: &Secrets) -> Vec<String> {
        let scoring = &self.scenario.file.scoring;
        let known = self.known_objective(secrets);
        let possible: Vec<&Objective> =
            known.map_or_else(|| scoring.objectives.iter().collect(), |it| vec![it]);
        // Nobody is ahead yet, and a small screen has room for just this line.
        let news = known
            .filter(|_| matches!(self.state.phase, Phase::SetUp(_)) && self.declared.is_none());
        let mut lines = vec![
            news.map_or_else(
                || self.standing_in_words(&possible),
                |it| format!("The secret objective is {}", it.name),
            ),
            format!(
                "Only the Barbarians score. After turn {} they win with {}, and draw with {}. With less, the Romans win.",
                self.scenario.file.turns,
                count(in_wholes(scoring.barbarian_win), "point"),
                in_wholes(scoring.draw)
            ),
        ];
        if let Some(objective) = known {
            lines.push(format!("The objective is {}: {}.", objective.name, self.prizes(objective)));
            lines.push(format!("The Barbarians have {}.", self.score_in_words(objective)));
        } else {
            lines.push("The objective is secret, and is one of these.".to_owned());
            lines.extend(possible.iter().map(|it| {
                format!("{}: {}. So far {}.", it.name, self.prizes(it), self.score_in_words(it))
            }));
        }
        lines.extend(Side::BOTH.map(|side| self.near_breaking(side)));
        lines.extend(self.house_rule());
        lines
    }

    fn standing_in_words(&self, possible: &[&Objective]) -> String {
        if let Some(result) = &self.declared {
            return result.trim_end_matches('.').to_owned();
        }
        let scoring = &self.scenario.file.scoring;
        let scores = || possible.iter().map(|it| self.score(it));
        let (least, most) = (scores().min().unwrap_or(0), scores().max().unwrap_or(0));
        let band = |score| {
            usize::from(score >= scoring.draw) + usize::from(score >= scoring.barbarian_win)
        };
        let verdict = match (band(least), band(most), self.state.phase == Phase::Over) {
            (0, 0, true) => "Romans win",
            (1, 1, true) => "Drawn",
            (2, 2, true) => "Barbarians win",
            (0, 0, _) => "Romans ahead",
            (1, 1, _) => "Level",
            (2, 2, _) => "Barbarians ahead",
            (0, 1, _) => "Romans ahead or level",
            (1, _, _) => "Barbarians ahead or level",
            _ => "Either side may be ahead",
        };
        let from = if least == most { String::new() } else { format!("{} to ", in_wholes(least)) };
        format!("{verdict}: Barbarians on {from}{}", count(in_wholes(most), "point"))
    }

    /// For the Romans, the commands that score and the places that have fallen.
    fn near_breaking(&self, side: Side) -> String {
        let each = self.scenario.seniors(side).map(|command| {
            let (name, strength) = (&self.listed(command).name, self.strength(command));
            match self.command(command).broken {
                true => format!("{name} broken"),
                false => format!(
                    "{name} {} of {}",
                    in_wholes(strength.lost),
                    in_wholes(strength.breaks_at)
                ),
            }
        });
        if side == Side::Barbarians {
            return format!(
                "Each tribe's losses so far, out of the number at which it breaks: {}.",
                list(each)
            );
        }
        let works = self.scenario.map.works.iter().zip(&self.state.fallen);
        let fallen = works.filter(|(works, fallen)| **fallen && works.kind != WorksKind::Camp);
        let fallen = list(fallen.map(|(works, _)| &works.name));
        format!("The legion's: {}. Places fallen: {fallen}.", list(each))
    }

    fn house_rule(&self) -> Option<String> {
        let (response, revision) = (&self.scenario.file.response, &self.scenario.revision);
        let bounds = count(Some(response.idle_bounds).filter(|&most| most > 0)?, "bound");
        let idlers = self
            .scenario
            .seniors(Side::Romans)
            .filter(|&it| self.command(it).idled > 0 && !self.command(it).broken);
        let spent: Vec<String> = idlers
            .map(|it| (&self.listed(it).name, count(self.command(it).idled as usize, "turn")))
            .map(|(name, turns)| format!("{name} for {turns}"))
            .collect();
        let so_far =
            if spent.is_empty() { String::new() } else { format!(" So far: {}.", list(spent)) };
        if revision.camp_is_scored {
            let (reach, has) = (
                response.camp_reach.unwrap_or(0),
                if self.state.overrun { "has" } else { "has not" },
            );
            let turns = count(response.idle_bounds, "turn");
            return Some(format!(
                "Once any Roman has raised the alarm, a legion command is disgraced if most of it spends {turns} within {reach} paces of the camp, or behind walls that nobody attacks. It then scores as if broken, and the Magister as if killed, provided that Barbarian baggage has reached the far table, as it {has}.{so_far}"
            ));
        }
        let afar = response.idle_range.map_or(String::new(), |range| {
            format!(", or on the southern table with no enemy within {range} paces")
        });
        revision.legion_must_march.then(|| format!( "Once called out, a legion command breaks if most of it spends {bounds} behind walls{afar}, and does not fight.{so_far}" ))
    }
}
