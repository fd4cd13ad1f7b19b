//! The orders that are chosen from a list, and not by pointing.

use pbem_ruleset::pointing::Menu;
use pbem_ruleset::{Choice, Refusal};

use crate::rules::standing::StandingOrder;
use crate::scenario::geometry::PACE;
use crate::scenario::{CommandId, Id, Role, Side, WorksKind};
use crate::state::{Battle, CombatOrder, Mails, Phase, Post, Quarry};

/// Further than any one move.
const NEAR_WALLS: i64 = 500 * PACE;

pub const MANOEUVRES: [(&str, &str); 9] = [
    ("ahead", "A full move ahead"),
    ("back", "Fall back"),
    ("about", "Turn about"),
    ("form line", "Form line"),
    ("form 4", "Form up four bases wide"),
    ("form column", "Form column"),
    ("halt", "Halt, and do not advance unbidden"),
    ("dismount", "Dismount"),
    ("exit", "Leave the table"),
];

fn post_in_words(post: Option<Post>) -> String {
    match post {
        None => "Man whichever wall is attacked".to_owned(),
        Some(Post::Reserve) => "Stay in reserve, off the walls".to_owned(),
        Some(wall) => format!("Man only the {} wall", wall.word()),
    }
}

impl Battle {
    fn legal(&self, choices: impl IntoIterator<Item = Choice>) -> Vec<Choice> {
        choices.into_iter().filter(|choice| self.is_legal(&choice.order)).collect()
    }

    /// The manoeuvres that these troops can make, and why they cannot make the others that suit them.
    pub(super) fn manoeuvres(&self, ids: &[Id]) -> (Menu, Vec<(String, String)>) {
        let (in_open, side) = (self.base(ids[0]).is_some(), self.side(ids[0]));
        let suits = |action: &str| match action {
            "halt" => ids.iter().any(|&id| self.is_impetuous(id) || self.is_broken(id)),
            "dismount" => ids.iter().all(|&id| self.scenario.roll[id].on_foot.is_some()),
            "exit" => side == Side::Barbarians,
            "ahead" => true,
            _ => in_open && (ids.len() > 1 || !action.starts_with("form")),
        };
        let plain = MANOEUVRES.iter().filter(|(action, _)| suits(action));
        let mut actions: Vec<_> =
            plain.map(|&(action, about)| (action.to_owned(), about.to_owned())).collect();
        let front = self.frontage(ids).0.at;
        for works in &self.scenario.map.works {
            if in_open && side == Side::Romans && works.walls.distance_to(front) <= NEAR_WALLS {
                actions.push((format!("enter {}", works.key), format!("Enter {}", works.name)));
            }
            if self.is_column(ids) && ids.len() > 1 && self.is_away_from(ids, works) {
                actions
                    .push((format!("march to {}", works.key), format!("March to {}", works.name)));
            }
        }
        let (mut choices, mut barred) = (Vec::new(), Vec::<(String, String)>::new());
        for (action, about) in actions {
            match self.measure(ids, &action) {
                Ok(aim) => choices.push(Choice { about, ..aim.choice }),
                Err(_)
                    if action == "exit" && !front.within(NEAR_WALLS, self.nearest_exit(front)) =>
                {
                    barred.push((
                        about,
                        "They leave only by the dashed edges, and must march there first"
                            .to_owned(),
                    ));
                }
                Err(error) => barred.push(Refusal::from(error).barring(about)),
            }
        }
        (Menu::new("Other orders", choices), barred)
    }

    /// Where defenders stand, as a setting.
    pub fn posts(&self, ids: &[Id]) -> Option<Menu> {
        let names = self.scenario.each_name(ids).join(" ");
        let order = |post: Option<Post>| format!("{names} man {}", post.map_or("any", Post::word));
        let posts = [None].into_iter().chain(Post::ALL.map(Some));
        let choices = posts.map(|post| Choice::new(order(post), post_in_words(post)));
        let in_force = order(self.state.elements[ids[0]].post);
        self.is_legal(&in_force)
            .then(|| Menu::setting("On the walls", choices.collect(), &in_force))
    }

    /// Why the Magister cannot share out the dice, if his legion is up.
    pub(super) fn barred_to_the_magister(&self) -> Option<(String, String)> {
        let magister = self.scenario.magister;
        let matters = self.own(magister).is_ok() && self.command(magister).active;
        let refusal = self.check_may_allot().err().filter(|_| matters)?;
        Some(refusal.barring("Swap the PIP dice"))
    }

    /// All that a player decides with nothing in hand.
    pub(super) fn decisions(&self, commands: &[CommandId]) -> Vec<Menu> {
        let mut menus = vec![Menu::new("The next combat", self.combats_to_pick())];
        let show = |&it: &CommandId| {
            let listed = self.listed(it);
            Choice::new(format!("show {}", listed.key), format!("Show the {}", listed.name))
        };
        menus.push(Menu::new("Come out of hiding", self.legal(commands.iter().map(show))));
        menus.retain(|menu| !menu.choices.is_empty());
        for &command in commands {
            match self.listed(command).role {
                Role::Tribe if self.state.phase == Phase::SetUp(Side::Barbarians) => {
                    menus.extend(self.real_counter(command));
                    menus.extend(self.crossing(command));
                }
                Role::Tribe if self.command(command).forming.is_some() => {
                    menus.push(self.forming_up(command));
                }
                Role::Magister => menus.extend(self.magister_menus()),
                _ => {}
            }
        }
        if self.state.phase != Phase::SealObjective && self.state.sealing.is_none() {
            menus.extend(commands.iter().flat_map(|&command| self.standing_menus(command)));
            menus.extend(commands.iter().filter_map(|&command| self.lending(command)));
        }
        menus.into_iter().map(Menu::on_buttons).collect()
    }

    pub fn real_counter(&self, tribe: CommandId) -> Option<Menu> {
        let listed = self.listed(tribe);
        let hide = |(number, counter): (usize, usize)| {
            let name = self.counter_name(counter);
            let about = format!("secretly make {name} the real {}", listed.name);
            Choice::new(format!("hide {} {number}", listed.key), about).labelled(|_| name)
        };
        let choices = self.legal((1..).zip(self.counters_of(tribe)).map(hide));
        let by_lot = [Choice::new("", "Drawn by lot")];
        let title = format!("{}: real counter", listed.name);
        (!choices.is_empty()).then(|| Menu::setting(title, [&by_lot, &choices[..]].concat(), ""))
    }

    pub fn crossing(&self, tribe: CommandId) -> Option<Menu> {
        let listed = self.listed(tribe);
        let own = self.scenario.file.table.crossings[self.command(tribe).crossing] * PACE;
        let forts = || self.scenario.map.works.iter().filter(|it| it.kind == WorksKind::Fort);
        let order = |key: &str| format!("cross {} at {key}", listed.key);
        let present = order(&forts().min_by_key(|fort| (fort.walls.centre.0 - own).abs())?.key);
        let choices = forts().map(|fort| {
            let about =
                format!("cross opposite {}, changing places with the tribe there", fort.name);
            Choice::new(order(&fort.key), about).labelled(|_| fort.name.clone())
        });
        let choices: Vec<_> =
            choices.filter(|it| it.order == present || self.is_legal(&it.order)).collect();
        let title = format!("{}: cross at", listed.name);
        (choices.len() > 1).then(|| Menu::setting(title, choices, &present))
    }

    fn forming_up(&self, tribe: CommandId) -> Menu {
        let (listed, most) = (self.listed(tribe), self.scenario.file.hidden.files);
        let mut widths = vec![most, most.div_ceil(2), 1];
        widths.dedup();
        let facings = ["south", "south-east", "south-west"];
        let each = facings.into_iter().flat_map(|facing| {
            widths.iter().map(move |&files| {
                let shape =
                    if files == 1 { "In column".to_owned() } else { format!("{files} bases wide") };
                Choice::new(
                    format!("deploy {} files {files} facing {facing}", listed.key),
                    format!("{shape}, facing {facing}"),
                )
            })
        });
        let units = Vec::from_iter(self.command(tribe).forming.map(|it| self.counter_name(it)));
        let usual = Choice::new(format!("deploy {}", listed.key), "Form them up for me");
        let mut choices = vec![Choice { units, ..usual }];
        choices.extend(self.legal(each.skip(1).take(7)));
        Menu::new(format!("The {} form up", listed.name), choices)
    }

    /// Who gives a command its orders, as a setting.
    pub fn lending(&self, command: CommandId) -> Option<Menu> {
        let listed = Some(self.listed(command)).filter(|it| it.senior == command)?;
        let loans = self.team_mates(command).flat_map(|mate| {
            let (order, name) = (format!("lend {} to {}", listed.key, mate.name), &mate.name);
            match mate.seat == listed.seat {
                true => vec![Choice::new(order, format!("hand it back to {name} now"))],
                false => vec![
                    Choice::new(
                        format!("{order} for 3 turns"),
                        format!("lend it to {name} now, for 3 turns"),
                    ),
                    Choice::new(order, format!("lend it to {name} now, until he hands it back")),
                ],
            }
        });
        let (own, loans) = (Choice::new("", "I give its orders myself"), self.legal(loans));
        (!loans.is_empty())
            .then(|| Menu::setting(&listed.name, [vec![own], loans].concat(), "").standing())
    }

    /// Each command's die, as a setting, and the Magister's spare PIPs.
    pub fn magister_menus(&self) -> Vec<Menu> {
        let seniors: Vec<CommandId> = self.scenario.seniors(Side::Romans).collect();
        let mut dice = self.roman_dice();
        dice.sort_unstable();
        dice.dedup();
        let (mut menus, mut gifts) = (Vec::new(), Vec::new());
        for senior in seniors {
            let mut sector = self.scenario.sector(senior);
            let is_active = |&it: &CommandId| self.command(it).active;
            let Some(active) = Some(senior).filter(is_active).or_else(|| sector.find(is_active))
            else {
                continue;
            };
            let (key, name) = (&self.listed(active).key, &self.listed(active).name);
            let order = |die: i64| format!("allot {key} {die}");
            let own = self.command(senior).die;
            let swap = |&die: &i64| {
                let label = if die == own { "Has" } else { "Swap for" };
                let about = format!("swap the die of {name} for the {die}");
                Choice::new(order(die), about).labelled(|_| format!("{label} the {die}"))
            };
            let choices = self.legal(dice.iter().map(swap));
            if choices.len() > 1 {
                menus.push(Menu::setting(format!("{name}: PIP die"), choices, &order(own)));
            }
            let about = format!("give one of the Magister's PIPs to {name}");
            let gift = Choice::new(format!("give 1 to {key}"), about);
            gifts.push(gift.labelled(|_| format!("Give a PIP to {name}")));
        }
        gifts.push(Choice::new("wake", "Make the Magister's own command active"));
        menus.push(Menu::new("The Magister", self.legal(gifts)));
        menus
    }

    fn standing_menus(&self, command: CommandId) -> Vec<Menu> {
        let name = &self.listed(command).name;
        let spell = |order: &StandingOrder| {
            let Choice { order, about, .. } = self.standing_choice(command, order);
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
        self.standing_of(command).into_iter().map(menu).collect()
    }

    pub fn alternatives(&self, command: CommandId, order: &StandingOrder) -> Vec<StandingOrder> {
        use StandingOrder::{
            ChargeMounted, Combats, Decimate, Expendable, Messengers, Summon, Wake,
        };
        let both = [true, false];
        match order {
            Messengers(_) => both.map(Messengers).into(),
            Decimate(_) => both.map(Decimate).into(),
            Wake(_) => both.map(Wake).into(),
            StandingOrder::Mails(_) => {
                [Mails::Needed, Mails::Always, Mails::Seldom].map(StandingOrder::Mails).into()
            }
            ChargeMounted(_) => both.map(ChargeMounted).into(),
            Combats(_) => {
                let ask =
                    Some(CombatOrder::Ask).filter(|_| self.scenario.revision.combats_may_be_picked);
                let usual = [CombatOrder::Best, CombatOrder::West, CombatOrder::East];
                usual.into_iter().chain(ask).map(Combats).collect()
            }
            StandingOrder::Aim(_) => {
                [Quarry::Nearest, Quarry::Weakest, Quarry::General].map(StandingOrder::Aim).into()
            }
            // One of each type is choice enough.
            Expendable(_) => {
                let mut ids: Vec<Id> =
                    self.elements_of(command).filter(|&id| self.is_expendable(id)).collect();
                ids.dedup_by_key(|id| &self.kind(*id).name);
                ids.into_iter().map(|id| Expendable(self.name(id).to_owned())).collect()
            }
            Summon(_) => {
                let called = self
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
