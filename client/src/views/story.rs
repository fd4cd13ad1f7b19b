//! What happened.

use pbem_core::{Entry, Line, SecretView};

/// Each sentence under its event's number.
pub fn numbered(entries: &[Entry]) -> Vec<String> {
    let width = entries.last().map_or(0, |entry| entry.seq.to_string().len());
    let mut text = Vec::new();
    for entry in entries {
        let mut number = entry.seq.to_string();
        for line in sentences(&entry.lines) {
            text.push(format!("  {:>width$}  {line}", std::mem::take(&mut number)));
        }
    }
    text
}

pub fn sentences(lines: &[Line]) -> Vec<String> {
    lines
        .iter()
        .flat_map(|line| {
            let detail = line.detail.iter().map(|detail| format!("  {detail}"));
            std::iter::once(line.text.clone()).chain(detail).chain(quoted(line.quote.as_deref()))
        })
        .collect()
}

/// A player's words are set off, so that they cannot pass for the engine's.
///
/// A line costs some 60 bytes however short it is. So words that are mostly line breaks are told on
/// one line, which keeps a story within a few times the size of its log.
fn quoted(words: Option<&str>) -> Vec<String> {
    const ALWAYS_KEPT: usize = 40;
    const LEAST_MEAN_BYTES: usize = 8;
    let words = words.unwrap_or_default();
    match words.lines().nth(ALWAYS_KEPT + words.len() / LEAST_MEAN_BYTES) {
        Some(_) => vec![format!("  > {}", words.replace('\n', "\u{b6}"))],
        None => words.lines().map(|line| ["  > ", line].concat()).collect(),
    }
}

/// A secret, who could read it from when, and what it is if the viewer may know.
pub fn secret(secret: &SecretView) -> Vec<String> {
    let by = &secret.by;
    let heading = format!("  \"{}\", sealed by {by}: {}", secret.label, readers(secret));
    let spoilt = secret.spoilt.then(|| {
        format!("    Your copy is not what was sealed. Revealing it will show a foul by {by}.")
    });
    [heading]
        .into_iter()
        .chain(quoted(secret.text.as_deref()).iter().map(|line| format!("  {line}")))
        .chain(spoilt)
        .collect()
}

fn readers(secret: &SecretView) -> String {
    let first = format!("readable by {} from event {}", secret.holders.join(", "), secret.seal);
    let shared = secret
        .shared
        .iter()
        .map(|(seat, at)| format!("by a substitute for {seat} from event {at}"));
    let last = match (secret.revealed, secret.waived) {
        (Some(at), _) => format!("by everyone from event {at}"),
        (_, Some(at)) => format!("waived in event {at}, and never revealed"),
        _ if secret.lost => "lost, since no key left in the game can open it".to_owned(),
        _ => "still sealed to all others".to_owned(),
    };
    [first].into_iter().chain(shared).chain([last]).collect::<Vec<_>>().join("; ")
}
