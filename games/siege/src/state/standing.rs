//! Standing orders: how a side's decisions in the middle of a resolution are made.

use pbem_ruleset::pointing::Menu;
use pbem_ruleset::prose::either;
use pbem_ruleset::{Choice, Refusal};
use serde::{Deserialize, Serialize};

use crate::scenario::Revision;

/// Declares a kind of decision: each setting with its word and meaning, the default first.
macro_rules! decision {
    ($kind:ident { $($setting:ident = $word:literal, $meaning:literal;)+ }) => {
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
        pub enum $kind {
            #[default]
            $($setting),+
        }

        impl $kind {
            const SETTINGS: &[(&str, &str)] = &[$(($word, $meaning)),+];
            const ALL: &[Self] = &[$(Self::$setting),+];
        }
    };
}

decision!(DefensiveFire {
    All = "all", "every unit that can shoots, at the most promising target";
    Hold = "hold", "nobody shoots in the enemy's Fire Phase";
    Ask = "ask", "I declare my defensive fire myself";
});

decision!(Losses {
    Weakest = "weakest", "the weakest unit is eliminated, and the weakest that can survive it is disrupted";
    Shaken = "shaken", "units that are not fresh take every hit first";
    Ask = "ask", "I pick who suffers, at the price of a mail";
});

decision!(Retreats {
    Strongholds = "strongholds", "stand in a fortress, edifice or testudo, by a ram or tower, or when cornered; else give ground";
    Yield = "yield", "always give ground";
    Far = "far", "always give ground, and two hexes for a B";
    Stand = "stand", "always take a B as a D, and retreat only when forced";
    Ask = "ask", "I choose, at the price of a mail";
});

decision!(Advances {
    Careful = "careful", "advance, but not down from a wall, and never emptying a gate, fortress or edifice";
    Always = "always", "advance into every vacated hex";
    Far = "far", "always advance, and straight on for each unused E";
    Never = "never", "never advance";
    Ask = "ask", "I choose, at the price of a mail";
});

decision!(Pressing {
    Always = "always", "attack again whenever that could have an effect";
    Favourable = "favourable", "attack again at 2-1 or better";
    Never = "never", "never attack again";
    Ask = "ask", "I choose, at the price of a mail";
});

decision!(Limbered {
    Rally = "rally", "artillery that is not fresh rolls to rally, and so to fire again";
    Limbered = "limbered", "artillery does not roll to rally";
});

decision!(Pace {
    Brisk = "brisk", "I declare my fire before the defender shoots and my melees all at once, and climbers step off by themselves";
    Veteran = "veteran", "I fire after the defender, choose each melee after seeing the last, and say who steps off a ladder, at the price of more mails";
});

impl Pace {
    fn is_brisk(&self) -> bool {
        *self == Self::Brisk
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct StandingOrders {
    pub fire: DefensiveFire,
    pub losses: Losses,
    pub retreats: Retreats,
    pub advance: Advances,
    pub press: Pressing,
    pub artillery: Limbered,
    #[serde(default, skip_serializing_if = "Pace::is_brisk")]
    pub pace: Pace,
}

/// A kind of decision: its word, its title, each setting's word and meaning, and the place of the one in force.
type Decision = (&'static str, &'static str, &'static [(&'static str, &'static str)], usize);

impl StandingOrders {
    fn decisions(&self, revision: &Revision) -> Vec<Decision> {
        let all = [
            ("fire", "Defensive fire", DefensiveFire::SETTINGS, self.fire as usize),
            ("losses", "Losses", Losses::SETTINGS, self.losses as usize),
            ("retreats", "Retreats", Retreats::SETTINGS, self.retreats as usize),
            ("advance", "Advance after melee", Advances::SETTINGS, self.advance as usize),
            ("press", "Continuous combat", Pressing::SETTINGS, self.press as usize),
            ("artillery", "Artillery", Limbered::SETTINGS, self.artillery as usize),
        ];
        let pace =
            revision.has_pace.then_some(("pace", "Pace", Pace::SETTINGS, self.pace as usize));
        all.into_iter().chain(pace).collect()
    }

    /// Returns the decision's title and the new setting's meaning.
    pub fn set(
        &mut self,
        kind: &str,
        setting: &str,
        revision: &Revision,
    ) -> Result<(&'static str, &'static str), Refusal> {
        let all = self.decisions(revision);
        let (_, title, settings, _) = all.iter().find(|it| it.0 == kind).ok_or_else(|| {
            Refusal::rule("Standing orders", "there is none of that kind")
                .hint(format!("the kinds are {}", either(all.iter().map(|it| it.0))))
        })?;
        let at = settings.iter().position(|(word, _)| *word == setting).ok_or_else(|| {
            Refusal::rule("Standing orders", format!("`{kind}` has no such setting"))
                .hint(format!("it can be {}", either(settings.iter().map(|it| it.0))))
        })?;
        match kind {
            "fire" => self.fire = DefensiveFire::ALL[at],
            "losses" => self.losses = Losses::ALL[at],
            "retreats" => self.retreats = Retreats::ALL[at],
            "advance" => self.advance = Advances::ALL[at],
            "press" => self.press = Pressing::ALL[at],
            "artillery" => self.artillery = Limbered::ALL[at],
            _ => self.pace = Pace::ALL[at],
        }
        Ok((title, settings[at].1))
    }

    pub fn menus(&self, revision: &Revision) -> impl Iterator<Item = Menu> {
        self.decisions(revision).into_iter().map(|(kind, title, settings, chosen)| {
            let each =
                settings.iter().map(|it| Choice::new(format!("standing {kind} {}", it.0), it.1));
            Menu { chosen: Some(chosen), ..Menu::new(title, each.collect()) }.standing()
        })
    }

    /// The orders in force, or else all the others.
    pub fn choices(&self, in_force: bool, revision: &Revision) -> Vec<Choice> {
        let wanted = |Menu { choices, chosen, .. }| {
            let choices = choices.into_iter().enumerate();
            choices.filter(move |it| (Some(it.0) == chosen) == in_force).map(|it| it.1)
        };
        self.menus(revision).flat_map(wanted).collect()
    }
}
