//! Signing events onto a log.

use super::{Log, Replay};
use crate::Refusal;
use crate::crypto::Key;
use crate::format::body::Body;
use crate::format::event::Members;

impl Log {
    /// Signs events, each with its `next`, and has the verifier check them: a foul is never stored.
    pub(crate) fn sign<'a>(
        self,
        by: &str,
        key: &Key,
        at: &str,
        events: impl IntoIterator<Item = (&'a Body, Option<&'a str>)>,
    ) -> Result<Self, Refusal> {
        let (first, lines) = (self.entries().len(), self.signed_lines(by, key, at, events));
        let signed = Replay::default()
            .telling_from(first)
            .extend(self, &mut lines.iter().map(String::as_bytes));
        signed.map_err(|fault| Refusal::new(format!("nothing was signed, because {fault}")))
    }

    /// The lines that would follow this log, unchecked.
    pub(crate) fn signed_lines<'a>(
        &self,
        by: &str,
        key: &Key,
        at: &str,
        events: impl IntoIterator<Item = (&'a Body, Option<&'a str>)>,
    ) -> Vec<String> {
        let (first, mut prev) = (self.entries().len(), self.head());
        let has_deputy = self.game().seat(by).is_some_and(|seat| seat.deputy().is_some());
        let mut lines = Vec::new();
        for (seq, (body, next)) in (first as i64..).zip(events) {
            let (kind, mut spelt) = body.spell();
            if let Body::Shuffle(shuffle) = body
                && let Some(shuffler) = &shuffle.shuffler
            {
                spelt["proof"] = shuffler.prove(&prev.to_string()).into();
            }
            let members = Members {
                seq,
                by: by.to_owned(),
                kind,
                body: spelt,
                next: next.map(str::to_owned),
                at: at.to_owned(),
                prev: Some(prev.to_string()),
                sig: String::new(),
            };
            let (line, id) = match has_deputy.then(|| members.deputy_id()).flatten() {
                Some(id) => members.sign_id(id, key),
                None => members.sign(key),
            };
            lines.push(line);
            prev = id;
        }
        lines
    }
}
