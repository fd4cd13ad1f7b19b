//! A finding as one page to print or forward.

use maud::{DOCTYPE, Markup, PreEscaped, html};
use pbem_core::{Fault, Log};
use sha2::{Digest, Sha256};

use super::finding;
use crate::records::cards::NamedCard;
use crate::text::inert;

const STYLE: &str = "@page{margin:14mm}body{font:9.5pt/1.3 Georgia,serif;color:#111;max-width:46em;margin:1.5em auto;padding:0 1em}\
    h1{font-size:17pt;margin:0 0 .3em}h2{font-size:11.5pt;margin:1em 0 .3em}p{margin:.3em 0}\
    .verdict{border:2px solid #274;padding:.4em .8em;margin:.6em 0}.against{border-color:#922}.verdict p:first-child{font-weight:bold}\
    code{font-size:7pt}pre{font-size:8pt}p,pre{white-space:pre-wrap;overflow-wrap:anywhere}section p{font-size:8pt}footer{margin-top:1em;font-size:8pt;color:#444}@media print{body{margin:0;max-width:none}}";

pub fn page(judged: &Result<Log, Fault>, file: &[u8], roster: Option<&[NamedCard]>) -> String {
    let before = judged.as_ref().err().and_then(|fault| finding::before(fault, file));
    let holding = judged.as_ref().ok().or(before.as_ref());
    let title = holding.map_or("a log that does not hold", |log| log.game().title());
    let found = holding.map(|log| finding::sound(log, roster)).unwrap_or_default();
    // The verdict opens the first part, and a heading each of the others.
    let mut parts = found.split(String::is_empty).filter_map(<[_]>::split_first);
    let (sound, game) = parts.next().unzip();
    let verdict = judged.as_ref().map_or_else(finding::fault, |_| Vec::from_iter(sound.cloned()));
    let body = html! {
        div.verdict.against[judged.is_err()] { @for line in verdict { p { (line) } } }
        @if let Some(log) = &before {
            h2 { "The game as far as event " (log.entries().len() - 1) ", up to which it holds" }
        }
        @for line in game.unwrap_or_default() { p { (line) } }
        @for (heading, lines) in parts {
            section { h2 { (heading) } @for line in lines { p { (line) } } }
        }
    };
    around(title, body, html! { "a log whose SHA-256 is " (checksum(file)) })
}

/// A finding on several `logs`, each with its name.
pub fn of_several(
    title: &str,
    verdict: &str,
    is_against: bool,
    lines: &[String],
    logs: &[(&str, &[u8])],
) -> String {
    let body = html! {
        div.verdict.against[is_against] { p { (verdict) } }
        pre { @for line in lines { (line) "\n" } }
        section { h2 { "The SHA-256 of each log" } @for (name, log) in logs { p { (name) ": " (checksum(log)) } } }
    };
    around(title, body, html! { "those logs" })
}

fn checksum(file: &[u8]) -> Markup {
    html! { code { (hex::encode(Sha256::digest(file))) } }
}

fn around(title: &str, body: Markup, source: Markup) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            meta charset="utf-8";
            meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'";
            meta name="viewport" content="width=device-width";
            title { "Finding: " (title) }
            style { (PreEscaped(STYLE)) }
            h1 { "Finding: " (title) }
            (body)
            footer {
                p { "A log cannot prove when mail was sent or whether it came, that no longer copy exists, or that a holder told nobody his secret. Its dates are the signers' own claims." }
                p { "Made by pbem " (env!("CARGO_PKG_VERSION")) " from " (source) ". Anyone can repeat it with " code { "pbem verify" } "." }
            }
        }
    };
    // Markup is escaped already. This is for what would reorder the text.
    inert(&page.0)
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_fouled_log_is_named_by_the_events_before_the_foul() {
        let file = include_bytes!("../../../tests/fixtures/vectors/foul-secret-changed.pbem");
        let page = super::page(&pbem_core::Log::verify(file), file, None);
        for words in ["Finding: Ice on the Dubius", "a foul by alice", "as far as event 10", "bob"]
        {
            assert!(page.contains(words), "{words}");
        }
    }
}
