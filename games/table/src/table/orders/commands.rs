//! A module's own commands, in menus and as they are typed.

use std::collections::BTreeMap;

use pbem_ruleset::pointing::Menu;
use pbem_ruleset::{Chance, Choice, Hint, Planned, Refusal, advice};

use super::consent::Wishes;
use super::enacting::Heading;
use super::{Plan, Player};
use crate::table::scenario::stage::{Command, Deed, Interpreter, Owner, Stage, Unit};
use crate::table::state::{Seen, some_of};

pub const FORMS: [(&str, &str); 2] = [
    (
        "use PIECE COMMAND",
        "one of the module's, on a piece, a card or a pile; add `= TEXT` to answer it",
    ),
    ("press BUTTON", "one of the module's; `moves buttons` lists them"),
];

/// A name or a command has no more words than this.
const MOST_WORDS: usize = 24;

/// What commands are given to.
pub enum Subjects {
    Units(Vec<Unit>),
    Pile(String),
    Toolbar,
}

impl Subjects {
    pub fn pieces(pieces: &[Seen]) -> Self {
        Self::Units(pieces.iter().rev().map(|it| Unit::Piece(it.id)).collect())
    }

    fn owners(&self, stage: &Stage) -> Vec<Owner> {
        let place = |unit: &Unit| stage.things.iter().position(|it| it.unit == *unit);
        match self {
            Self::Units(units) => units.iter().filter_map(place).map(Owner::Thing).collect(),
            Self::Pile(pile) => vec![Owner::Pile(pile.clone())],
            Self::Toolbar => vec![Owner::Toolbar],
        }
    }

    fn order(&self, command: &str) -> String {
        let spelt = |unit: &Unit| match unit {
            Unit::Piece(id) => format!("p{id}"),
            Unit::Card(number) => format!("c{number}"),
            Unit::New => String::new(),
        };
        match self {
            Self::Units(units) => {
                format!("use {} {command}", Vec::from_iter(units.iter().map(spelt)).join(","))
            }
            Self::Pile(pile) => format!("use {pile} {command}"),
            Self::Toolbar => format!("press {command}"),
        }
    }
}

/// Without the signs that part one order from the next, or from a comment or an answer.
fn typable(name: &str) -> String {
    let name = name.replace(';', ",").replace('=', "-").replace(['"', '\u{201c}', '\u{201d}'], "");
    Vec::from_iter(name.split_whitespace())
        .join(" ")
        .replace("# ", "#")
        .trim_end_matches('#')
        .trim()
        .to_owned()
}

fn whole_name(command: &Command) -> String {
    typable(
        &Vec::from_iter(command.menus.iter().chain([&command.name]).map(String::as_str))
            .join(" > "),
    )
}

/// For each, the shortest name that is its alone: its own, or with its sub-menus', or numbered.
fn names(commands: &[Command]) -> Vec<String> {
    let mut counts = BTreeMap::<_, usize>::new();
    commands
        .iter()
        .for_each(|it| *counts.entry(typable(&it.name).to_lowercase()).or_default() += 1);
    let mut uses = BTreeMap::<_, usize>::new();
    let name = |it: &Command| {
        let own = typable(&it.name);
        let name = if counts[&own.to_lowercase()] == 1 { own } else { whole_name(it) };
        match uses.entry(name.to_lowercase()).and_modify(|it| *it += 1).or_insert(1) {
            1 => name,
            number => format!("{name} ({number})"),
        }
    };
    commands.iter().map(name).collect()
}

/// Its place, and whether that is its whole name. One that can be given comes before one that cannot.
fn find(typed: &str, commands: &[Command]) -> Option<(usize, bool)> {
    let typed = typable(typed).to_lowercase();
    let names = names(commands);
    let those = |fits: &dyn Fn(&str) -> bool| {
        let spellings =
            |at: usize| [names[at].clone(), typable(&commands[at].name), whole_name(&commands[at])];
        Vec::from_iter(
            (0..commands.len())
                .filter(|&at| spellings(at).iter().any(|it| fits(&it.to_lowercase()))),
        )
    };
    let exact = those(&|name| name == typed).into_iter();
    match (
        exact.min_by_key(|&at| commands[at].barred.is_some()),
        &those(&|name| name.starts_with(&typed))[..],
    ) {
        (Some(at), _) => Some((at, true)),
        (None, &[only]) if !typed.is_empty() => Some((only, false)),
        _ => None,
    }
}

/// Adds it where the first of its sub-menu stands.
fn add(menus: &mut Vec<Menu>, path: &[String], choice: Choice) {
    let place = match path.first() {
        Some(title) => menus.iter().position(|it| it.title == *title),
        None => menus.len().checked_sub(1).filter(|&last| menus[last].title.is_empty()),
    };
    let place = place.unwrap_or_else(|| {
        menus.push(Menu::new(path.first().cloned().unwrap_or_default(), Vec::new()));
        menus.len() - 1
    });
    match path {
        [] => menus[place].choices.push(choice),
        [_, rest @ ..] => add(&mut menus[place].menus, rest, choice),
    }
}

/// The module's own come first, as it has them.
pub fn with_commands(commands: Vec<(Command, Choice)>, plain: Vec<Menu>) -> Vec<Menu> {
    let mut menus = Vec::new();
    for (command, choice) in commands.into_iter().filter(|it| !it.0.is_a_die) {
        add(&mut menus, &command.menus, choice);
    }
    if menus.is_empty() {
        return plain;
    }
    menus.extend((!plain.is_empty()).then(|| Menu::new("By hand", Vec::new()).with_menus(plain)));
    menus
}

impl<'a> Player<'a> {
    pub(super) fn interpreter(&self) -> Option<&'a dyn Interpreter> {
        self.table.kit(self.outlook)?.interpreter.as_deref()
    }

    /// Those of the first subject that has any, each with the order that gives it to all that have it.
    pub(super) fn commands(&self, subjects: &Subjects) -> Vec<(Command, Choice)> {
        let Some(interpreter) = self.interpreter() else { return Vec::new() };
        let stage = self.stage();
        let owners = subjects.owners(&stage);
        let lists = interpreter.commands(stage, &owners[..owners.len().min(20)]);
        let commands = lists.into_iter().find(|it| !it.is_empty()).unwrap_or_default();
        let choice = |(name, command): (String, Command)| {
            let mut choice = Choice::new(subjects.order(&name), &command.name);
            if let Some(key) = &command.key {
                choice = choice.on_key(key);
            }
            if let Some(reason) = &command.barred {
                choice = choice.barred(reason);
            }
            (command, choice)
        };
        names(&commands).into_iter().zip(commands).map(choice).collect()
    }

    /// All that a name can mean, the likeliest first. An event's marker often has its card's name, and
    /// a module gives a place its commands by a piece that is never drawn.
    pub(super) fn subjects(&self, typed: &str) -> Result<Vec<Subjects>, Refusal> {
        let typed = typed.trim_end_matches(':').trim_matches(['"', '\u{201c}', '\u{201d}']);
        if let Some(pile) = self.pile_named(typed) {
            return Ok(vec![Subjects::Pile(pile)]);
        }
        let card = |typed: &str| {
            Some(Unit::Card(self.card(typed.trim(), |it| self.may_lift(it)).ok()?.1.number))
        };
        let cards = card(typed).map(|it| vec![it]).or_else(|| typed.split(',').map(card).collect());
        let unseen = self.pieces_at(typed).into_iter().flatten();
        let unseen = unseen.filter(|it| it.counter.is_some_and(|it| it.unseen));
        let others = cards.map(Subjects::Units).into_iter();
        let others = Vec::from_iter(others.chain(unseen.map(|it| Subjects::pieces(&[it]))));
        match self.pieces(typed) {
            Ok(mut pieces) => {
                pieces.reverse();
                Ok([Subjects::pieces(&pieces)].into_iter().chain(others).collect())
            }
            Err(refusal) if others.is_empty() => Err(refusal),
            Err(_) => Ok(others),
        }
    }

    /// Each way to read it as subjects and a command. Both may have spaces in them.
    fn readings<'t>(&self, typed: &'t str) -> Result<Vec<(Subjects, &'t str)>, Refusal> {
        let spaces = Vec::from_iter(typed.match_indices(' ').map(|it| it.0));
        let spaces = &spaces[spaces.len().saturating_sub(MOST_WORDS)..];
        let (mut readings, mut refusal) = (Vec::new(), None);
        for &at in spaces.iter().rev() {
            match self.subjects(&typed[..at]) {
                Ok(each) => readings.extend(each.into_iter().map(|it| (it, &typed[at + 1..]))),
                Err(it) => _ = refusal.get_or_insert(it),
            }
        }
        let formless = || {
            Refusal::new("say which piece, and which of its commands")
                .hint("Write it as: use PIECE COMMAND")
        };
        if readings.is_empty() { Err(refusal.unwrap_or_else(formless)) } else { Ok(readings) }
    }

    pub(super) fn plan_command(
        &self,
        verb: &str,
        rest: &str,
        wishes: &Wishes,
        chance: &mut Chance,
    ) -> Plan {
        self.table.check_revision_2("modules' commands")?;
        let interpreter = self.interpreter().ok_or_else(|| {
            Refusal::new("a module's commands run on your own copy of it, and there is none here")
                .hint("Import the game's module, or do the same by hand.")
        })?;
        let readings =
            if verb == "press" { vec![(Subjects::Toolbar, rest)] } else { self.readings(rest)? };
        let stage = self.stage();
        let owners = Vec::from_iter(readings.iter().map(|it| it.0.owners(&stage)));
        let mut lists = interpreter.commands(stage.clone(), &owners.concat()).into_iter();
        let lists =
            Vec::from_iter(owners.iter().map(|it| Vec::from_iter(lists.by_ref().take(it.len()))));
        let found = |reading: usize| {
            let each = owners[reading].iter().zip(&lists[reading]);
            let each = each.filter_map(|(owner, list)| {
                find(readings[reading].1, list)
                    .map(|(at, is_exact)| (owner.clone(), at, &list[at], is_exact))
            });
            Some(Vec::from_iter(each)).filter(|it| !it.is_empty())
        };
        let Some(mut chosen) = (0..readings.len()).filter_map(found).min_by_key(|it| !it[0].3)
        else {
            return Err(no_command(&readings[0], lists[0].first().map_or(&[], Vec::as_slice)));
        };
        let Command { name, barred, .. } = chosen[0].2;
        chosen.retain(|it| it.2.barred.is_none());
        if let (Some(reason), true) = (barred, chosen.is_empty()) {
            return Err(Refusal::new(format!("\"{name}\" cannot be given: {reason}")));
        }
        let things = Vec::from_iter(chosen.iter().filter_map(|it| match it.0 {
            Owner::Thing(at) => Some(at),
            _ => None,
        }));
        let piece = match things[..] {
            [at] if let Unit::Piece(id) = stage.things[at].unit => Some(id),
            _ => None,
        };
        let deed = Deed::Use(chosen.into_iter().map(|it| (it.0, it.1)).collect());
        let (after, outcome) = interpreter
            .run(stage.clone(), &deed, &wishes.answers)
            .map_err(|it| it.about(format!("\"{name}\"")))?;
        let heading = Heading::Command(name.clone(), piece);
        let planned =
            self.enact_with_consent((&stage, &after, outcome), &things, heading, wishes, chance)?;
        Ok(if planned.is_empty() {
            vec![Planned::Aside(format!("\"{name}\" changes nothing now."))]
        } else {
            planned
        })
    }
}

fn no_command((subjects, typed): &(Subjects, &str), commands: &[Command]) -> Refusal {
    let (what, about) = match subjects {
        Subjects::Toolbar => ("the module has no button", "buttons"),
        _ => ("that has no command", "PIECE"),
    };
    let some = if commands.is_empty() {
        String::new()
    } else {
        format!("There are {}. ", some_of(names(commands)))
    };
    Refusal::new(format!("{what} called `{typed:.64}`")).hint(advice!(
        some,
        Hint::ListMoves.with(about),
        " lists them."
    ))
}
