//! Typed orders. Each is tried on a copy of the battle, and comes out as the acts that it took.

mod attack;
mod choices;
mod closing;
mod guide;
mod instead;
mod march;
mod parties;
mod pointing;
mod reading;
mod route;
mod stride;
mod tribes;
mod wording;

use pbem_ruleset::data::within;
use pbem_ruleset::pointing::{Aim, Handling, Pointer, Selection};
use pbem_ruleset::prose::list;
use pbem_ruleset::words::Words;
use pbem_ruleset::{
    Chance, Choice, OrderError, Outlook, Planned, Refusal, Rules, SeatId, Secrets, Story, Waiting,
};
use serde_json::{Value, json};

use crate::rules::act::Act;
use crate::rules::contact::Edge;
use crate::rules::movement::Path;
use crate::rules::score::OBJECTIVE;
use crate::rules::standing::StandingOrder;
use crate::scenario::geometry::PACE;
use crate::scenario::{CommandId, Id, Side};
use crate::state::{Battle, Phase, Post};

const FORMS: &str = "name the troops and then what they do, as in `group C7 ahead 200`, `C2 charge P3` or \
    `cohors1 march to town`; other orders start with hide, cross, show, deploy, allot, give, wake, fight, lend, standing or done";
const VERBS: &str = "troops can: ahead [PACES], back [PACES], wheel left|right DEGREES, about, face DIRECTION, \
    to X Y, march to PLACE, charge ENEMY, support FRIEND, beside FRIEND, form FILES, sally, enter, exit, halt, dismount, man WALL";
const STANDING: &str = "standing COMMAND, then messengers|decimate|wake|charge-mounted on|off, lead|forfeit ELEMENT, \
    summon all|COMMANDS, combats best|west|east|ask, aim nearest|weakest|general, or mails needed|always|seldom";

/// In bytes, and enough to name the largest group element by element.
const LONGEST_ORDER: usize = 4000;

/// An order that has been carried out on a copy.
pub struct Draft {
    pub battle: Battle,
    acts: Vec<Act>,
    /// They follow the acts.
    seals: Vec<Value>,
}

impl Battle {
    pub fn draft(&self, order: &str) -> Result<Draft, OrderError> {
        self.draft_knowing(order, &Secrets::new())
    }

    /// Secrets bear only on what is sealed, and never on what is legal.
    fn draft_knowing(&self, order: &str, secrets: &Secrets) -> Result<Draft, OrderError> {
        within("the length of the order", order.len(), 0..=LONGEST_ORDER)?;
        let mut draft = Draft { battle: self.clone(), acts: Vec::new(), seals: Vec::new() };
        let mut words = Words::new(order, FORMS);
        let first = words.peek().unwrap_or_default();
        match self.waiting() {
            Waiting::Orders { .. } => {}
            Waiting::Seal { .. }
                if first == if self.state.sealing.is_some() { "hide" } else { OBJECTIVE } => {}
            _ => {
                return Err(Refusal::rule("Sequence", "that order cannot be given now")
                    .hint(self.prompt_text())
                    .into());
            }
        }
        draft.read(&mut words, secrets)?;
        words.end()?;
        Ok(draft)
    }

    /// What closes the awaited decision for a player who has no more to say.
    pub fn usual_orders(&self, chance: &mut Chance) -> Vec<String> {
        let mut hide = |tribe: CommandId| {
            format!(
                "hide {} {}",
                self.listed(tribe).key,
                1 + chance.below(self.scenario.file.hidden.counters)
            )
        };
        if let Waiting::Seal { .. } = self.waiting() {
            return vec![self.state.sealing.map_or(OBJECTIVE.to_owned(), hide)];
        }
        let unsealed =
            self.own_commands().into_iter().filter(|&it| self.counter_to_seal(it).is_some());
        let deploy = self
            .tribes_to_form()
            .into_iter()
            .map(|tribe| format!("deploy {}", self.listed(tribe).key));
        unsealed.map(&mut hide).chain(deploy).chain(["done".to_owned()]).collect()
    }
}

impl Draft {
    fn act(&mut self, act: Act) -> Result<(), Refusal> {
        self.battle.perform(&act, &mut Story::untold())?;
        self.acts.push(act);
        Ok(())
    }

    fn seal(&mut self, value: Value) {
        self.battle.note_seal(&mut Story::untold());
        self.seals.push(value);
    }

    fn go(&mut self, ids: &[Id], path: Path) -> Result<(), Refusal> {
        self.act(Act::Move { elements: self.battle.scenario.each_name(ids), path })
    }

    fn key(&self, command: CommandId) -> String {
        self.battle.listed(command).key.clone()
    }

    fn read(&mut self, words: &mut Words, secrets: &Secrets) -> Result<(), OrderError> {
        let keywords =
            ["done", "wake", OBJECTIVE, "hide", "cross", "deploy", "allot", "give", "standing"];
        // These came later, so a scenario may have a command of the same name.
        let later =
            ["show", "fight", "lend"].into_iter().filter(|it| self.battle.named(it).is_err());
        match keywords.into_iter().chain(later).find(|keyword| words.take(keyword)) {
            Some("show") => {
                words.form("show TRIBE, as in `show ribaldii`");
                Ok(self.act(Act::Show { tribe: self.key(self.battle.read_command(words)?) })?)
            }
            Some("fight") => self.fight(words),
            Some("lend") => self.lend(words),
            Some("done") => Ok(self.act(Act::Done {})?),
            Some("wake") => Ok(self.act(Act::Wake {})?),
            Some(OBJECTIVE) if self.battle.state.phase == Phase::SealObjective => {
                self.seal(OBJECTIVE.into());
                Ok(())
            }
            Some(OBJECTIVE) => {
                Err(Refusal::rule("Objective", "it has been thrown for already").into())
            }
            Some("hide") => self.hide(words, secrets),
            Some("cross") => self.cross(words),
            Some("deploy") => self.deploy(words),
            Some("allot") => self.allot(words),
            Some("give") => self.give(words),
            Some(_) => self.standing(words),
            None => match self.battle.read_counters(words) {
                Some(counters) => self.order_counters(&counters, words),
                None => self.order_troops(words),
            },
        }
    }

    fn order_troops(&mut self, words: &mut Words) -> Result<(), OrderError> {
        let ids = self.battle.read_troops(words)?;
        if words.take("man") {
            return self.man(&ids, words);
        }
        self.battle.require_formed()?;
        self.battle.require_moving()?;
        self.battle.check_muster(&ids)?;
        words.form(VERBS);
        let unknown = words.unexpected("what they are to do");
        let verb = words.word("what they are to do")?;
        let elements = self.battle.scenario.each_name(&ids);
        match verb.as_str() {
            "ahead" => self.ahead(&ids, reading::distance(words)?, None)?,
            "sally" | "patrol" => {
                let gate = reading::gate(words);
                let usual = self
                    .battle
                    .leash(ids[0])
                    .map(|_| self.battle.scenario.file.response.leash * PACE);
                self.ahead(&ids, reading::distance(words)?.or(usual), gate)?;
            }
            "back" => self.back(&ids, reading::distance(words)?)?,
            "wheel" => self.wheel(&ids, reading::angle(words)?)?,
            "about" => self.go(&ids, Path::About {})?,
            "face" => self.face(&ids, reading::facing(words)?)?,
            "to" => self.step_to(&ids, words)?,
            "march" => self.read_march(&ids, words)?,
            "charge" => self.read_charge(&ids, words)?,
            "support" | "beside" => self.join(&ids, verb == "support", words)?,
            "form" => self.read_form(&ids, words)?,
            "enter" => {
                let works = self.battle.read_works(words)?;
                self.go(
                    &ids,
                    Path::Enter { works: self.battle.scenario.map.works[works].key.clone() },
                )?;
            }
            "exit" => self.go(&ids, Path::Exit {})?,
            "halt" => self.act(Act::Halt { elements })?,
            "dismount" => self.act(Act::Dismount { elements })?,
            _ => return Err(unknown),
        }
        Ok(())
    }

    fn read_charge(&mut self, ids: &[Id], words: &mut Words) -> Result<(), OrderError> {
        words.form("TROOPS charge ELEMENT [front|flank|left|right|rear], or TROOPS charge FORT");
        if let Some(works) = self.battle.take_works(words) {
            return Ok(self.storm(ids, works)?);
        }
        let enemy = self.battle.read_element(words)?;
        let edges = match Edge::ALL.into_iter().find(|edge| words.take(edge.word())) {
            Some(edge) => vec![edge],
            None if words.take("flank") => vec![Edge::Left, Edge::Right],
            None => Edge::ALL.to_vec(),
        };
        Ok(self.charge(ids, enemy, &edges)?)
    }

    /// Of a whole group, only the foot take the order.
    fn man(&mut self, ids: &[Id], words: &mut Words) -> Result<(), OrderError> {
        words.form("TROOPS man north|east|south|west|reserve|any");
        let post = Post::ALL.into_iter().find(|post| words.take(post.word()));
        if post.is_none() && !words.take("any") {
            return Err(words.unexpected("a wall, reserve or any"));
        }
        words.take("wall");
        let foot: Vec<Id> =
            ids.iter().copied().filter(|&id| self.battle.class(id).is_foot()).collect();
        let elements = self.battle.scenario.each_name(if foot.is_empty() { ids } else { &foot });
        Ok(self.act(Act::Man { elements, post })?)
    }

    /// Either side's element names its combat.
    fn fight(&mut self, words: &mut Words) -> Result<(), OrderError> {
        words.form("fight ELEMENT [ELEMENT ...], or fight all");
        let battle = &self.battle;
        let left = battle
            .in_usual_order(battle.state.melee.iter().flat_map(|it| it.left.clone()).collect());
        let mut ids = Vec::new();
        if words.take("all") {
            ids.extend(left.iter().map(|pair| pair[0]));
        } else {
            while ids.is_empty() || words.peek().is_some() {
                let id = battle.read_element(words)?;
                ids.push(left.iter().find(|pair| pair.contains(&id)).map_or(id, |pair| pair[0]));
            }
        }
        Ok(self.act(Act::Fight { elements: battle.scenario.each_name(&ids) })?)
    }

    /// Each command named gets its die; the rest keep theirs where they can.
    fn allot(&mut self, words: &mut Words) -> Result<(), OrderError> {
        words.form("allot COMMAND DIE [COMMAND DIE ...], as in `allot cohors1 6`");
        let battle = &self.battle;
        battle.check_may_allot()?;
        let seniors: Vec<CommandId> = battle.scenario.seniors(Side::Romans).collect();
        let mut dice = battle.roman_dice();
        let mut settled = vec![false; dice.len()];
        loop {
            let senior = battle.listed(battle.read_command(words)?).senior;
            let die = i64::from(words.number("a die")?);
            let place =
                seniors.iter().position(|&it| it == senior).filter(|&place| !settled[place]);
            let from =
                place.into_iter().chain(0..dice.len()).find(|&it| !settled[it] && dice[it] == die);
            let (Some(place), Some(from)) = (place, from) else {
                let reason = format!("each Roman command gets one of the dice {}", list(&dice));
                return Err(Refusal::rule("Allotting dice", reason).into());
            };
            dice.swap(place, from);
            settled[place] = true;
            if words.peek().is_none() {
                return Ok(self.act(Act::Allot { dice })?);
            }
        }
    }

    fn give(&mut self, words: &mut Words) -> Result<(), OrderError> {
        words.form("give PIPS to COMMAND, as in `give 2 to cohors1`");
        let pips = words.number("a number of PIPs")?.into();
        words.take("to");
        let command = self.key(self.battle.read_command(words)?);
        Ok(self.act(Act::Give { command, pips })?)
    }

    fn lend(&mut self, words: &mut Words) -> Result<(), OrderError> {
        words.form("lend COMMAND to PLAYER [for N turns], as in `lend cohors1 to bob for 3 turns`");
        let command = self.key(self.battle.read_command(words)?);
        words.take("to");
        let to = words.word("a team-mate")?;
        let turns =
            words.take("for").then(|| words.read("a number of turns", |it| it.parse::<u8>().ok()));
        let turns = turns.transpose()?.map(u32::from);
        let _ = words.take("turns") || words.take("turn");
        Ok(self.act(Act::Lend { command, to, turns })?)
    }

    fn standing(&mut self, words: &mut Words) -> Result<(), OrderError> {
        words.form(STANDING);
        let command = self.key(self.battle.read_command(words)?);
        let switch =
            |words: &mut Words| reading::one_of(words, "on or off", [("on", true), ("off", false)]);
        let unknown = words.unexpected("a kind of standing order");
        let order = match words.word("a kind of standing order")?.as_str() {
            "messengers" => StandingOrder::Messengers(switch(words)?),
            "decimate" => StandingOrder::Decimate(switch(words)?),
            "wake" => StandingOrder::Wake(switch(words)?),
            "charge-mounted" => StandingOrder::ChargeMounted(switch(words)?),
            "mails" => StandingOrder::Mails(reading::setting(words, "needed, always or seldom")?),
            "summon" if words.take("all") => StandingOrder::Summon(Vec::new()),
            "summon" => {
                let mut keys = vec![self.key(self.battle.read_command(words)?)];
                while words.peek().is_some() {
                    keys.push(self.key(self.battle.read_command(words)?));
                }
                StandingOrder::Summon(keys)
            }
            "combats" => {
                StandingOrder::Combats(reading::setting(words, "best, west, east or ask")?)
            }
            "aim" => StandingOrder::Aim(reading::setting(words, "nearest, weakest or general")?),
            "lead" | "forfeit" => StandingOrder::Expendable(
                self.battle.name(self.battle.read_element(words)?).to_owned(),
            ),
            _ => return Err(unknown),
        };
        Ok(self.act(Act::Standing { command, order })?)
    }
}

impl pbem_ruleset::Orders for Battle {
    fn prompt(&self) -> String {
        self.prompt_text()
    }

    fn plan(
        &self,
        order: &str,
        Outlook { secrets, .. }: &Outlook,
        _: &mut Chance,
    ) -> Result<Vec<Planned>, OrderError> {
        let Draft { acts, seals, .. } =
            self.draft_knowing(order, secrets).map_err(|error| self.advise_typist(error, order))?;
        let acts = acts.iter().map(|act| Planned::Act(json!(act)));
        Ok(acts.chain(seals.into_iter().map(Planned::Seal)).collect())
    }

    fn choices(&self, about: Option<&str>, _: &Outlook) -> Result<Vec<Choice>, OrderError> {
        self.list_choices(about)
    }

    fn handle(&self, selection: &Selection, outlook: &Outlook) -> Result<Handling, OrderError> {
        self.in_hand(selection, &outlook.secrets)
    }

    fn point(&self, selection: &Selection, at: &Pointer, _: &Outlook) -> Result<Aim, OrderError> {
        self.aim_at(selection, at)
    }

    fn closing_orders(&self, _: &Secrets, chance: &mut Chance) -> Result<Vec<String>, Refusal> {
        Ok(self.usual_orders(chance))
    }

    fn standing_orders(&self, seat: SeatId) -> Vec<Choice> {
        let commands = (0..self.scenario.commands.len()).filter(|&it| self.orderer(it) == seat);
        let of = |it| {
            self.standing_of(it).into_iter().map(move |order| self.standing_choice(it, &order))
        };
        commands.flat_map(of).collect()
    }
}
