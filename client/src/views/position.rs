//! A game as it stands.

use pbem_core::{Choice, DiceFrom, Game, Log, Provenance, Seat, Viewer};

use super::{cards, story};

/// The title and scenario, and whether that is one that we ship.
pub fn heading(game: &Game) -> Vec<String> {
    const MOST_SHOWN: usize = 20;
    let scenario = game.scenario();
    let rules = if game.has_pieces() {
        "a table whose rules the players keep"
    } else if game.is_open_table() {
        "the open table"
    } else {
        "enforced rules"
    };
    let dice = if game.dice_from() == DiceFrom::Referee { "the referee" } else { "an opponent" };
    let mut lines = vec![format!(
        "\"{}\", game {:.8}: {rules}, with dice rolled by {dice}'s program.",
        game.title(),
        game.id()
    )];
    match scenario.provenance() {
        Provenance::Bare => {}
        Provenance::Shipped => {
            lines.push(format!("Scenario: {}, just as it comes with pbem.", scenario.name()))
        }
        Provenance::Earlier => lines
            .push(format!("Scenario: {}, just as it came with an earlier pbem.", scenario.name())),
        Provenance::Changed(changes) => {
            lines.push(format!("Scenario: {}, CHANGED from the shipped edition:", scenario.name()));
            lines.extend(changes.iter().take(MOST_SHOWN).map(|change| format!("  {change}")));
            lines.extend(
                (changes.len() > MOST_SHOWN)
                    .then(|| format!("  and {} more", changes.len() - MOST_SHOWN)),
            );
        }
        _ => lines.push(format!(
            "Scenario: \"{}\", the players' own and not a shipped edition.",
            scenario.name()
        )),
    }
    lines.extend(scenario.house_rules().into_iter().map(|rule| match rule.is_printed {
        true => format!("  As printed: {}", rule.printed),
        false => format!("  House rule: {}", rule.ours),
    }));
    lines.extend(scenario.doubts());
    lines
}

/// What an invitation is to, for one who has never played.
pub fn introduction(log: &Log) -> Vec<String> {
    let (game, host) = (log.game(), &log.entries()[0].by);
    let (host, scenario) = (game.names().spell(host), game.scenario());
    let mut lines = vec![format!("{host} invites you to play \"{}\".", game.title())];
    if !["", game.title()].contains(&scenario.title()) {
        lines.push(format!("The scenario is {}.", scenario.title()));
    }
    let rules =
        if game.is_open_table() { "You keep the rules yourselves" } else { "pbem keeps the rules" };
    lines.push(format!(
        "You take turns by mail. {rules}, and the computers roll dice that nobody can rig."
    ));
    lines.extend(super::clock::allowed(game));
    lines
}

/// What he should know of the scenario before he joins. The heading has the particulars.
pub fn cautions(game: &Game) -> Vec<String> {
    let whose = match game.scenario().provenance() {
        Provenance::Bare | Provenance::Shipped | Provenance::Earlier => None,
        Provenance::Changed(_) => Some("This scenario has been changed from the usual one."),
        _ => (!game.is_open_table())
            .then_some("This scenario is the players' own, and not one of pbem's."),
    };
    whose.map(str::to_owned).into_iter().chain(game.scenario().doubts()).collect()
}

/// For whoever is invited.
pub fn module_needed(game: &Game) -> Option<String> {
    let (name, version) = game.scenario().module()?;
    Some(format!(
        "For its pictures and charts, import your own copy of the VASSAL module \"{name:.100}\", version {version:.100}."
    ))
}

/// "José (romans)". A substitute has his own name after the seat's.
pub fn seat(seat: &Seat) -> String {
    let side = Some(seat.side.as_str()).filter(|side| *side != seat.name);
    let state = match seat {
        Seat { forfeited: true, .. } => Some("forfeited"),
        Seat { resigned: true, .. } => Some("resigned"),
        Seat { joined: false, .. } => Some("yet to join"),
        _ => None,
    };
    let name = seat.typed_name();
    let other_name = seat.display.as_deref().filter(|it| *it != name);
    let notes: Vec<&str> = [other_name, side, state].into_iter().flatten().collect();
    if notes.is_empty() { name.to_owned() } else { format!("{name} ({})", notes.join(", ")) }
}

/// Each seat with its key's words, for checking over the phone.
pub fn seats(game: &Game) -> Vec<String> {
    let key =
        |seat: &Seat| seat.card.map_or("open to whoever answers".to_owned(), |card| card.words());
    game.seats().iter().map(|held| format!("  {}: {}", seat(held), key(held))).collect()
}

pub fn table(game: &Game, viewer: &Viewer) -> Vec<String> {
    let mut lines = Vec::new();
    for section in game.describe(viewer) {
        lines.extend([String::new(), format!("{}:", section.title)]);
        lines.extend(section.lines.iter().map(|line| format!("  {line}")));
    }
    if let Some(table) = game.cards(viewer) {
        lines.extend([String::new(), "Cards:".to_owned()].into_iter().chain(cards::piles(&table)));
        lines.extend(table.waiting.iter().map(|line| format!("  {line}")));
    }
    lines = game.names().spell_all(lines);
    let secrets = game.secrets(viewer);
    if !secrets.is_empty() {
        lines.extend([String::new(), "Secrets:".to_owned()]);
        lines.extend(secrets.iter().flat_map(story::secret));
    }
    lines
}

pub fn choices(choices: &[Choice]) -> Vec<String> {
    const WIDEST: usize = 36;
    let width = choices
        .iter()
        .map(|choice| choice.order.chars().count())
        .filter(|&width| width <= WIDEST)
        .max()
        .unwrap_or(0);
    let line = |choice: &Choice| {
        let cost = choice.cost.as_ref().map(|cost| format!(" [{cost}]")).unwrap_or_default();
        format!("  {:width$}  {}{cost}", choice.order, choice.about)
    };
    choices.iter().map(line).collect()
}
