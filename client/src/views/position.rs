//! A game as it stands.

use pbem_core::{Choice, DiceFrom, Game, Provenance, Seat, Viewer};

use super::{cards, story};

/// The title and scenario, and whether that is one that we ship.
pub fn heading(game: &Game) -> Vec<String> {
    const MOST_SHOWN: usize = 20;
    let scenario = game.scenario();
    let rules = if game.has_pieces() {
        "the table"
    } else if game.is_open_table() {
        "the open table"
    } else {
        "enforced rules"
    };
    let dice = if game.dice_from() == DiceFrom::Referee { "the referee" } else { "an opponent" };
    let mut lines = vec![format!(
        "\"{}\", game {:.8}: {rules}, with dice answered by {dice}.",
        game.title(),
        game.id()
    )];
    match scenario.provenance() {
        Provenance::Bare => {}
        Provenance::Shipped => {
            lines.push(format!("Scenario: {}, exactly as shipped.", scenario.name()))
        }
        Provenance::Earlier => lines.push(format!(
            "Scenario: {}, exactly as an earlier version shipped it.",
            scenario.name()
        )),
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

/// For whoever is invited.
pub fn module_needed(game: &Game) -> Option<String> {
    let (name, version) = game.scenario().module()?;
    Some(format!(
        "For its pictures and charts, import your own copy of the VASSAL module \"{name:.100}\", version {version:.100}."
    ))
}

/// "jose (José, romans)".
pub fn seat(seat: &Seat) -> String {
    let side = Some(seat.side.as_str()).filter(|side| *side != seat.name);
    let state = match seat {
        Seat { forfeited: true, .. } => Some("forfeited"),
        Seat { resigned: true, .. } => Some("resigned"),
        Seat { joined: false, .. } => Some("yet to join"),
        _ => seat.deputy().map(|_| "with a deputy for dice"),
    };
    let notes: Vec<&str> = [seat.display.as_deref(), side, state].into_iter().flatten().collect();
    if notes.is_empty() {
        seat.name.clone()
    } else {
        format!("{} ({})", seat.name, notes.join(", "))
    }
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
