//! The orders that are chosen from a list, and not by pointing.

use pbem_ruleset::pointing::Menu;
use pbem_ruleset::{Choice, Refusal};

use super::Pointing;
use crate::orders::choices::post_in_words;
use crate::rules::standing::StandingOrder;
use crate::scenario::geometry::PACE;
use crate::scenario::{CommandId, Id, Role, Side, WorksKind};
use crate::state::{CombatOrder, Phase, Post, Quarry};

/// Further than any one move.
const NEAR_WALLS: i64 = 500 * PACE;

const MANOEUVRES: [(&str, &str); 9] = [
    ("ahead", "A full move ahead"),
    ("back", "Fall back"),
    ("about", "Turn about"),
    ("form line", "Form line"),
    ("form 4", "Form four files"),
    ("form column", "Form column"),
    ("halt", "Halt, and do not advance unbidden"),
    ("dismount", "Dismount"),
    ("exit", "Leave the table"),
];

impl Pointing<'_> {
    fn legal(&self, choices: impl IntoIterator<Item = Choice>) -> Vec<Choice> {
        choices.into_iter().filter(|choice| self.is_legal(&choice.order)).collect()
    }

    /// The manoeuvres that these troops can make, and why they cannot make the others that suit them.
    pub(super) fn manoeuvres(&self, ids: &[Id]) -> (Menu, Vec<(String, String)>) {
        let battle = self.battle;
        let (in_open, side) = (battle.base(ids[0]).is_some(), battle.side(ids[0]));
        let suits = |action: &str| match action {
            "halt" => ids.iter().any(|&id| battle.is_impetuous(id) || battle.is_broken(id)),
            "dismount" => ids.iter().all(|&id| battle.scenario.roll[id].on_foot.is_some()),
            "exit" => side == Side::Barbarians,
            "ahead" => true,
            _ => in_open && (ids.len() > 1 || !action.starts_with("form")),
        };
        let plain = MANOEUVRES.iter().filter(|(action, _)| suits(action));
        let mut actions: Vec<_> =
            plain.map(|&(action, about)| (action.to_owned(), about.to_owned())).collect();
        let front = battle.frontage(ids).0.at;
        for works in &battle.scenario.map.works {
            if in_open && side == Side::Romans && works.walls.distance_to(front) <= NEAR_WALLS {
                actions.push((format!("enter {}", works.key), format!("Enter {}", works.name)));
            }
            if battle.is_column(ids) && ids.len() > 1 && battle.is_away_from(ids, works) {
                actions
                    .push((format!("march to {}", works.key), format!("March to {}", works.name)));
            }
        }
        let (mut choices, mut barred) = (Vec::new(), Vec::<(String, String)>::new());
        for (action, about) in actions {
            match self.measure(ids, &action) {
                Ok(aim) => choices.push(Choice { about, ..aim.choice }),
                Err(_)
                    if action == "exit"
                        && !front.within(NEAR_WALLS, battle.nearest_exit(front)) =>
                {
                    barred.push((
                        about,
                        "They leave only by the dashed edges, and must march there first"
                            .to_owned(),
                    ));
                }
                Err(error) => barred.push((about, Refusal::from(error).reason)),
            }
        }
        (Menu::new("Other orders", choices), barred)
    }

    /// Where defenders stand, as a setting.
    pub(super) fn posts(&self, ids: &[Id]) -> Option<Menu> {
        let battle = self.battle;
        let names = battle.scenario.each_name(ids).join(" ");
        let order = |post: Option<Post>| format!("{names} man {}", post.map_or("any", Post::word));
        let posts = [None].into_iter().chain(Post::ALL.map(Some));
        let choices = posts.map(|post| Choice::new(order(post), post_in_words(post)));
        let in_force = order(battle.state.elements[ids[0]].post);
        self.is_legal(&in_force)
            .then(|| Menu::setting("On the walls", choices.collect(), &in_force))
    }

    /// Why the Magister cannot share out the dice, if his legion is up.
    pub(super) fn barred_to_the_magister(&self) -> Option<(String, String)> {
        let (battle, magister) = (self.battle, self.battle.scenario.magister);
        let matters = battle.own(magister).is_ok() && battle.command(magister).active;
        let refusal = battle.check_may_allot().err().filter(|_| matters)?;
        Some(("Swap the PIP dice".to_owned(), refusal.reason))
    }

    /// All that a player decides with nothing in hand.
    pub(super) fn decisions(&self, commands: &[CommandId]) -> Vec<Menu> {
        let battle = self.battle;
        let mut menus = vec![Menu::new("The next combat", battle.combats_to_pick())];
        let show = |&it: &CommandId| {
            let listed = battle.listed(it);
            Choice::new(format!("show {}", listed.key), format!("Show the {}", listed.name))
        };
        menus.push(Menu::new("Come out of hiding", self.legal(commands.iter().map(show))));
        menus.retain(|menu| !menu.choices.is_empty());
        for &command in commands {
            match battle.listed(command).role {
                Role::Tribe if battle.state.phase == Phase::SetUp(Side::Barbarians) => {
                    menus.extend(self.real_counter(command));
                    menus.extend(self.crossing(command));
                }
                Role::Tribe if battle.command(command).forming.is_some() => {
                    menus.push(self.forming_up(command));
                }
                Role::Magister => menus.extend(self.magister()),
                _ => {}
            }
        }
        if battle.state.phase != Phase::SealObjective && battle.state.sealing.is_none() {
            menus.extend(commands.iter().flat_map(|&command| self.standing_orders(command)));
        }
        menus
    }

    fn real_counter(&self, tribe: CommandId) -> Option<Menu> {
        let (battle, listed) = (self.battle, self.battle.listed(tribe));
        let hide = |(number, counter): (usize, usize)| {
            Choice::new(format!("hide {} {number}", listed.key), battle.counter_name(counter))
        };
        let choices = self.legal((1..).zip(battle.counters_of(tribe)).map(hide));
        let by_lot = [Choice::new("", "Drawn by lot")];
        let title = format!("{}: real counter", listed.name);
        (!choices.is_empty()).then(|| Menu::setting(title, [&by_lot, &choices[..]].concat(), ""))
    }

    fn crossing(&self, tribe: CommandId) -> Option<Menu> {
        let (battle, listed) = (self.battle, self.battle.listed(tribe));
        let own = battle.scenario.file.table.crossings[battle.command(tribe).crossing] * PACE;
        let forts = || battle.scenario.map.works.iter().filter(|it| it.kind == WorksKind::Fort);
        let order = |key: &str| format!("cross {} at {key}", listed.key);
        let present = order(&forts().min_by_key(|fort| (fort.walls.centre.0 - own).abs())?.key);
        let choices = forts().map(|fort| Choice::new(order(&fort.key), &fort.name));
        let choices: Vec<_> =
            choices.filter(|it| it.order == present || self.is_legal(&it.order)).collect();
        let title = format!("{}: cross at", listed.name);
        (choices.len() > 1).then(|| Menu::setting(title, choices, &present))
    }

    fn forming_up(&self, tribe: CommandId) -> Menu {
        let (listed, most) = (self.battle.listed(tribe), self.battle.scenario.file.hidden.files);
        let mut widths = vec![most, most.div_ceil(2), 1];
        widths.dedup();
        let facings = ["south", "south-east", "south-west"];
        let each = facings.into_iter().flat_map(|facing| {
            widths.iter().map(move |&files| {
                let shape =
                    if files == 1 { "In column".to_owned() } else { format!("{files} files wide") };
                Choice::new(
                    format!("deploy {} files {files} facing {facing}", listed.key),
                    format!("{shape}, facing {facing}"),
                )
            })
        });
        let mut choices =
            vec![Choice::new(format!("deploy {}", listed.key), "Form up in the usual way")];
        choices.extend(self.legal(each.skip(1).take(7)));
        Menu::new(format!("The {} form up", listed.name), choices)
    }

    /// Each command's die, as a setting, and the Magister's spare PIPs.
    fn magister(&self) -> Vec<Menu> {
        let battle = self.battle;
        let seniors: Vec<CommandId> = battle.scenario.seniors(Side::Romans).collect();
        let mut dice = battle.roman_dice();
        dice.sort_unstable();
        dice.dedup();
        let (mut menus, mut gifts) = (Vec::new(), Vec::new());
        for senior in seniors {
            let mut sector = battle.scenario.sector(senior);
            let is_active = |&it: &CommandId| battle.command(it).active;
            let Some(active) = Some(senior).filter(is_active).or_else(|| sector.find(is_active))
            else {
                continue;
            };
            let (key, name) = (&battle.listed(active).key, &battle.listed(active).name);
            let order = |die: i64| format!("allot {key} {die}");
            let own = battle.command(senior).die;
            let about = |die| {
                if die == own { format!("Has the {die}") } else { format!("Swap for the {die}") }
            };
            let choices = self.legal(dice.iter().map(|&die| Choice::new(order(die), about(die))));
            if choices.len() > 1 {
                menus.push(Menu::setting(format!("{name}: PIP die"), choices, &order(own)));
            }
            gifts.push(Choice::new(format!("give 1 to {key}"), format!("Give a PIP to {name}")));
        }
        gifts.push(Choice::new("wake", "Make the Magister's own command active"));
        menus.push(Menu::new("The Magister", self.legal(gifts)));
        menus
    }

    fn standing_orders(&self, command: CommandId) -> Vec<Menu> {
        let (battle, name) = (self.battle, &self.battle.listed(command).name);
        let spell = |order: &StandingOrder| {
            let Choice { order, about, .. } = battle.standing_choice(command, order);
            Choice::new(order, about.strip_prefix(&format!("{name}: ")).unwrap_or(&about))
        };
        let menu = |in_force: StandingOrder| {
            let mut options = self.alternatives(command, &in_force);
            if !options.contains(&in_force) {
                options.insert(0, in_force.clone());
            }
            Menu::setting(name, options.iter().map(spell).collect(), &spell(&in_force).order)
                .standing()
        };
        battle.standing_of(command).into_iter().map(menu).collect()
    }

    fn alternatives(&self, command: CommandId, order: &StandingOrder) -> Vec<StandingOrder> {
        use StandingOrder::{
            ChargeMounted, Combats, Decimate, Expendable, Messengers, Summon, Wake,
        };
        let (battle, both) = (self.battle, [true, false]);
        match order {
            Messengers(_) => both.map(Messengers).into(),
            Decimate(_) => both.map(Decimate).into(),
            Wake(_) => both.map(Wake).into(),
            ChargeMounted(_) => both.map(ChargeMounted).into(),
            Combats(_) => {
                let ask = Some(CombatOrder::Ask)
                    .filter(|_| battle.scenario.revision.combats_may_be_picked);
                let usual = [CombatOrder::Best, CombatOrder::West, CombatOrder::East];
                usual.into_iter().chain(ask).map(Combats).collect()
            }
            StandingOrder::Aim(_) => {
                [Quarry::Nearest, Quarry::Weakest, Quarry::General].map(StandingOrder::Aim).into()
            }
            // One of each type is choice enough.
            Expendable(_) => {
                let mut ids: Vec<Id> =
                    battle.elements_of(command).filter(|&id| battle.is_expendable(id)).collect();
                ids.dedup_by_key(|id| &battle.kind(*id).name);
                ids.into_iter().map(|id| Expendable(battle.name(id).to_owned())).collect()
            }
            Summon(_) => {
                let called = battle
                    .scenario
                    .commands
                    .iter()
                    .filter(|it| matches!(it.role, Role::Cohort | Role::Garrison));
                let keys: Vec<String> = called.map(|it| it.key.clone()).collect();
                let each_first =
                    (0..keys.len()).map(|first| [&keys[first..], &keys[..first]].concat());
                [Vec::new()].into_iter().chain(each_first).map(Summon).collect()
            }
        }
    }
}
