//! A finding as one page to print or forward.

use maud::{DOCTYPE, Markup, PreEscaped, html};
use pbem_core::{Fault, Log, Verdict, Viewer};
use sha2::{Digest, Sha256};

use super::finding::{self, Listing};
use super::{position, status, story};
use crate::records::cards::NamedCard;
use crate::text::{count, inert};

const STYLE: &str = "@page{margin:14mm}body{font:9.5pt/1.3 Georgia,serif;color:#111;max-width:46em;margin:1.5em auto;padding:0 1em}\
    h1{font-size:17pt;margin:0 0 .3em}h2{font-size:11.5pt;margin:1em 0 .3em}p{margin:.3em 0}\
    .verdict{border:2px solid #274;padding:.4em .8em;margin:.6em 0}.against{border-color:#922}.against p:first-child{font-weight:bold}\
    table{border-collapse:collapse;width:100%;font-size:8pt}th,td{border-bottom:1px solid #bbb;padding:.15em 1em .15em 0;text-align:left;vertical-align:top}\
    code{font-size:7pt}td code,time{white-space:nowrap}td,p{overflow-wrap:anywhere}td:first-child{min-width:8em}tr{break-inside:avoid}footer{margin-top:1em;font-size:8pt;color:#444}@media print{body{margin:0;max-width:none}}";

pub fn page(judged: &Result<Log, Fault>, file: &[u8], roster: Option<&[NamedCard]>) -> String {
    let before = judged.as_ref().err().and_then(|fault| before(fault, file));
    let holding = judged.as_ref().ok().or(before.as_ref());
    let title = holding.map_or("a log that does not hold", |log| log.game().title());
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            meta charset="utf-8";
            meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'";
            meta name="viewport" content="width=device-width";
            title { "Finding: " (title) }
            style { (PreEscaped(STYLE)) }
            h1 { "Finding: " (title) }
            @match judged {
                Ok(log) => (sound(log)),
                Err(fault) => div.verdict.against { @for line in finding::fault(fault) { p { (line) } } },
            }
            @if let Some(log) = &before {
                h2 { "The game as far as event " (log.entries().len() - 1) ", up to which it holds" }
            }
            @if let Some(log) = holding { (record(log, roster)) }
            footer {
                p { "A log cannot prove when mail was sent or whether it came, that no longer copy exists, or that a holder told nobody his secret. Its dates are the signers' own claims." }
                p { "Made by pbem " (env!("CARGO_PKG_VERSION")) " from a log whose SHA-256 is " code { (hex::encode(Sha256::digest(file))) } ". Anyone can repeat it with " code { "pbem verify" } "." }
            }
        }
    };
    // Markup is escaped already. This is for what would reorder the text.
    inert(&page.0)
}

/// The events before the faulty one, which say what game it is and who plays.
fn before(fault: &Fault, file: &[u8]) -> Option<Log> {
    let text = pbem_core::decode(file);
    let lines = text.split_inclusive(|&byte| byte == b'\n');
    let events = lines.filter(|line| !line.trim_ascii().is_empty()).take(fault.at?);
    Log::verify(&events.collect::<Vec<_>>().concat()).ok()
}

fn sound(log: &Log) -> Markup {
    let game = log.game();
    html! {
        div.verdict {
            p { b { (finding::verdict(Verdict::Sound)) "." } " Each of its " (count(log.entries().len(), "event")) " is signed by the right key, follows the one before, and keeps the rules. "
                (count(game.rolls(), "roll")) " worked out again from the proofs came out as recorded." }
            p { b { (status::state(game)) } }
        }
    }
}

fn record(log: &Log, roster: Option<&[NamedCard]>) -> Markup {
    let game = log.game();
    html! {
        @for line in position::heading(game) { p { (line) } }
        p { "Last event: " code { (log.head()) } }
        h2 { "Players" }
        table {
            tr { th { "Seat" } th { "Key's fingerprint" } th { "Last signed" } }
            @for seat in game.seats() {
                tr {
                    td { (position::seat(seat)) @if let Some(roster) = roster { br; b { (Listing::of(seat, roster).sentence(&seat.name)) } } }
                    td { @if let Some(card) = seat.card { (card.words()) br; code { (card.fingerprint()) } } }
                    td { @if let Some(last) = log.last_by(&seat.name) { "event " (last.seq) br; time { (last.at) } } }
                }
            }
        }
        @if !game.remarks().is_empty() {
            h2 { "Outside ordinary play" }
            @for remark in game.remarks() { p { (remark) } }
        }
        (secrets(log))
        @if game.has_cards() {
            h2 { "Cards" }
            @for line in super::cards::records(game).iter().skip(1) { p { (line) } }
        }
    }
}

fn secrets(log: &Log) -> Markup {
    let secrets = log.game().secrets(&Viewer::default());
    html! {
        @if !secrets.is_empty() {
            h2 { "Secrets" }
            table {
                tr { th { "Secret" } th { "Who could read it" } th { "What it was" } }
                @for secret in &secrets {
                    tr {
                        td { (secret.label) " (" (secret.by) ")" }
                        td { (story::readers(secret)) }
                        td { (shortened(secret.text.as_deref().unwrap_or("not revealed"))) }
                    }
                }
            }
            @if secrets.iter().any(|secret| secret.revealed.is_some()) {
                p { "The readers' copies of the revealed secrets were checked, and each held the true value." }
            }
        }
    }
}

fn shortened(text: &str) -> String {
    const LONGEST: usize = 200;
    if text.chars().count() > LONGEST {
        format!("{text:.LONGEST$}\u{2026}")
    } else {
        text.to_owned()
    }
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
