//! The shell of an archive's page, which runs only the script that it was written with.

use base64::prelude::{BASE64_STANDARD, Engine};
use maud::{DOCTYPE, Markup, PreEscaped, html};
use serde_json::json;
use sha2::{Digest, Sha256};

use super::art::Addresses;
use super::checking::CHECKER;
use super::index::{LISTING, Listing};
use crate::text::inert;

pub struct Shell<'a> {
    pub title: &'a str,
    pub style: &'a str,
    /// With none, it loads the checker from beside it.
    pub script: Option<&'a str>,
    /// What is to be found without reading far.
    pub first: Markup,
    /// Data that must reach the page byte for byte. All else is made inert.
    pub last: Markup,
}

impl Shell<'_> {
    pub fn around(self, body: Markup) -> String {
        // A browser hashes a script with its line ends made LF, whatever a checkout gave them.
        let plain = |text: &str| text.replace('\r', "");
        let style = plain(self.style);
        let hash = |text: &str| BASE64_STANDARD.encode(Sha256::digest(text));
        let policy = format!(
            "default-src 'none'; script-src {}; style-src 'sha256-{}'; img-src 'self' file: data:; base-uri 'none'; form-action 'none'",
            match self.script {
                Some(script) => format!("'sha256-{}'", hash(&plain(script))),
                None => "'self' file: 'wasm-unsafe-eval'; worker-src blob:".to_owned(),
            },
            hash(&style)
        );
        let page = html! {
            (DOCTYPE)
            html lang="en" data-pbem="archive" {
                head {
                    meta charset="utf-8";
                    meta http-equiv="Content-Security-Policy" content=(policy);
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    (PreEscaped(inert(&self.first.0))) "\n"
                    title { (inert(self.title)) }
                    style { (PreEscaped(style)) }
                    @match self.script {
                        Some(script) => script type="module" { (PreEscaped(plain(script))) },
                        None => script defer src=(CHECKER) {},
                    }
                }
                body { (PreEscaped(inert(&body.0))) (self.last) }
            }
        };
        page.into_string() + "\n"
    }
}

/// Data for a script or for pbem to read. It is JSON or base64, where `<` can only be in a string,
/// and escaped there it cannot end the element.
pub fn data(id: &str, text: &str) -> Markup {
    html! { script id=(id) type="text/plain" { (PreEscaped(text.replace('<', "\\u003c"))) } }
}

/// What a game's page opens with: its line of the index, and then where its pictures are.
pub fn opening(log: &pbem_core::Log, art: &Addresses) -> Markup {
    html! {
        (data(LISTING, &json!(Listing::of(log)).to_string()))
        @if !art.is_empty() { "\n" (data("pbem-art", &json!(art).to_string())) }
    }
}
