//! The tribes' test of the ice.

use pbem_ruleset::{Dice, Line, Losses, Story, Working};

use crate::rules::sequence::two_dice;
use crate::scenario::Side;
use crate::state::{Battle, Place};

#[derive(Clone, Copy, PartialEq)]
enum Ice {
    Holds,
    Creaks,
    Breaks,
}

impl Battle {
    /// The tribes test from the Barbarians' right, which is the west.
    pub fn test_ice(&mut self, dice: &mut Dice, story: &mut Story) {
        let scenario = self.scenario.clone();
        let (ice, mut tribes) = (&scenario.file.ice, scenario.tribes.clone());
        tribes.retain(|&it| !self.command(it).active && !self.command(it).broken);
        tribes.sort_by_cached_key(|&it| scenario.file.table.crossings[self.command(it).crossing]);
        for tribe in tribes {
            let across =
                scenario.tribes.iter().filter(|&&it| self.command(it).active).count() as i64;
            let bonus = (across * ice.bonus).min(ice.most_bonus);
            let test = |score: i64| match score + bonus {
                modified if modified >= ice.crosses => Ice::Holds,
                modified if ice.drowns >= if ice.bonus_saves { modified } else { score } => {
                    Ice::Breaks
                }
                _ => Ice::Creaks,
            };
            let throw = dice.roll(
                Side::Barbarians.key(),
                format!("ice {}", scenario.commands[tribe].key),
                2,
                6,
            );
            let fate = test(throw.total().into());
            let drowned = self.expendable(tribe).filter(|_| fate == Ice::Breaks);
            story.tell(|| {
                let result = match drowned {
                    Some(id) => format!("{} fall through and drown", self.who(&[id])),
                    None if fate == Ice::Holds => "it holds, and they cross".to_owned(),
                    None => "it will not bear them yet".to_owned(),
                };
                let modifiers: Vec<_> = Some(("tribes across".to_owned(), bonus as i32))
                    .filter(|_| bonus != 0)
                    .into_iter()
                    .collect();
                let plus = if bonus == 0 {
                    String::new()
                } else {
                    format!(", {bonus:+} for tribes across")
                };
                let text = format!("The {} test the ice: {result}.", scenario.commands[tribe].name);
                let lost =
                    drowned.map_or(String::new(), |id| format!(" {} is lost.", self.title(id)));
                let detail = format!("{throw}{plus}, needing {}.{lost}", ice.crosses);
                let losses = Losses::new(
                    Side::Barbarians.key(),
                    two_dice(|score| test(score) == Ice::Breaks) as u32 * 1000 / 36,
                    1000 * u32::from(drowned.is_some()),
                );
                let odds = (two_dice(|score| test(score) == fate), 36);
                let working = Working {
                    modifiers,
                    losses: vec![losses],
                    ..throw.working("Ice", result, odds)
                };
                Line::new(text)
                    .detail(detail)
                    .units(drowned.map(|id| self.name(id)))
                    .working(working)
            });
            self.state.commands[tribe].active = fate == Ice::Holds;
            if let Some(id) = drowned {
                self.put(id, Place::Lost);
            }
        }
    }
}
