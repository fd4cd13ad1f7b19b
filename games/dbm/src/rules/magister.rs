//! The Magister's own orders: waking his command, sharing out the dice and giving away PIPs.

use pbem_ruleset::prose::{count, list};
use pbem_ruleset::{Refusal, Story};

use crate::scenario::{CommandId, Side};
use crate::state::{Battle, Weather};

impl Battle {
    /// Checks that the Magister is there to give an order of his own.
    pub fn check_magister(&self, rule: &str) -> Result<(), Refusal> {
        self.require_bound()?;
        self.own(self.scenario.magister)?;
        if self.magister_lives() {
            Ok(())
        } else {
            Err(Refusal::rule(rule, "the Magister Militum is lost"))
        }
    }

    pub fn wake_magister(&mut self, story: &mut Story) -> Result<(), Refusal> {
        self.check_magister("Activation")?;
        if !self.state.alerted || self.command(self.scenario.magister).active {
            return Err(Refusal::rule(
                "Activation",
                "the Magister wakes his command once, after a messenger or the sight of the enemy has alerted him",
            ));
        }
        self.activate(self.scenario.magister, "by the Magister's order", story);
        Ok(())
    }

    /// The PIP die of each senior Roman command.
    pub fn roman_dice(&self) -> Vec<i64> {
        self.scenario.seniors(Side::Romans).map(|it| self.command(it).die).collect()
    }

    pub fn check_may_allot(&self) -> Result<(), Refusal> {
        self.check_magister("Allotting dice")?;
        if self.state.weather != Weather::Clear {
            return Err(Refusal::rule(
                "Allotting dice",
                "in fog or snow each command keeps its own die",
            )
            .hint("the Magister may still give away his spare PIPs"));
        }
        if self.state.committed {
            return Err(Refusal::rule(
                "Allotting dice",
                "the dice are shared out before any PIP is spent or given",
            ));
        }
        Ok(())
    }

    pub fn allot(&mut self, dice: &[i64], story: &mut Story) -> Result<(), Refusal> {
        self.check_may_allot()?;
        let seniors: Vec<CommandId> = self.scenario.seniors(Side::Romans).collect();
        let mut thrown = self.roman_dice();
        let mut given = dice.to_vec();
        thrown.sort_unstable();
        given.sort_unstable();
        if thrown != given {
            return Err(Refusal::rule(
                "Allotting dice",
                format!("the dice are {}, one whole die to each command", list(thrown)),
            ));
        }
        for (&command, &die) in seniors.iter().zip(dice) {
            (self.state.commands[command].die, self.state.commands[command].pips) = (die, die);
        }
        story.tell(|| {
            let shares = seniors
                .iter()
                .map(|&it| format!("{} {}", self.listed(it).name, self.command(it).die));
            format!("The Magister allots the dice: {}.", list(shares))
        });
        Ok(())
    }

    pub fn give(
        &mut self,
        command: CommandId,
        pips: i64,
        story: &mut Story,
    ) -> Result<(), Refusal> {
        self.check_magister("Spare PIPs")?;
        let (magister, senior) = (self.scenario.magister, self.listed(command).senior);
        let roman = self.listed(command).side == Side::Romans;
        if !roman
            || senior == magister
            || !self.command(magister).active
            || !self.command(command).active
        {
            return Err(Refusal::rule(
                "Spare PIPs",
                "the Magister must be active, and gives only to another active Roman command",
            ));
        }
        if !(1..=self.pips(magister)).contains(&pips) {
            return Err(Refusal::rule(
                "Spare PIPs",
                format!("the Magister has {} to give", count(self.pips(magister), "PIP")),
            ));
        }
        self.state.commands[magister].pips -= pips;
        self.state.commands[senior].pips += pips;
        self.state.committed = true;
        story.tell(|| {
            format!("The Magister gives {} to {}.", count(pips, "PIP"), self.listed(command).name)
        });
        Ok(())
    }
}
