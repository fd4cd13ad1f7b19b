//! Copies of the game, read as `docs/format.md` describes them. Of the product, the promises trust
//! only the verifier, which its own vectors and a second implementation check.

use std::collections::BTreeMap;
use std::rc::Rc;

use pbem_core::{Hash, Log};
use serde_json::Value;

/// An event, or a slip, whose `prev` is the event that it was signed on.
pub struct Event {
    pub id: Hash,
    pub seq: usize,
    pub prev: String,
    pub by: String,
    pub kind: String,
    pub body: Value,
}

impl Event {
    pub fn read(id: Hash, seq: usize, mut members: Value) -> Self {
        let body = members["body"].take();
        let text = |name: &str| members[name].as_str().unwrap_or_default().to_owned();
        Self { id, seq, prev: text("prev") + &text("on"), by: text("by"), kind: text("kind"), body }
    }

    pub fn is(&self, by: &str, kind: &str) -> bool {
        self.by == by && self.kind == kind
    }

    /// The slip that it carries, as if that were the event.
    pub fn carried(&self) -> Option<Self> {
        (self.kind == "carry").then(|| Self::read(self.id, self.seq, self.body["slip"].clone()))
    }
}

/// A sound log.
pub struct Copy {
    pub log: Log,
    pub events: Vec<Rc<Event>>,
}

impl Copy {
    pub fn last(&self) -> &Event {
        self.events.last().unwrap()
    }

    pub fn has(&self, event: &Event) -> bool {
        self.events.get(event.seq).is_some_and(|it| it.id == event.id)
    }

    pub fn is_behind(&self, other: &Self) -> bool {
        other.has(self.last()) && other.events.len() > self.events.len()
    }

    /// The first place at which each has an event of its own.
    pub fn parting(&self, other: &Self) -> Option<usize> {
        self.events.iter().zip(&other.events).position(|(a, b)| a.id != b.id)
    }
}

/// Every copy that anyone has had.
#[derive(Default)]
pub struct Library {
    events: BTreeMap<Hash, Rc<Event>>,
    copies: BTreeMap<Hash, Rc<Copy>>,
    /// Those that no other extends.
    pub tips: Vec<Rc<Copy>>,
    /// The events that no promise has looked at yet, each with the first copy to have it.
    pub unchecked: Vec<(Rc<Event>, Rc<Copy>)>,
}

impl Library {
    pub fn shelve(&mut self, log: &Log) -> Rc<Copy> {
        if let Some(copy) = self.copies.get(&log.head()) {
            return copy.clone();
        }
        let known = log.entries().iter().map_while(|entry| self.events.get(&entry.id).cloned());
        let mut events = Vec::from_iter(known);
        let first_new = events.len();
        for (entry, line) in log.entries()[first_new..].iter().zip(log.text_from(first_new).lines())
        {
            events.push(Rc::new(Event::read(
                entry.id,
                entry.seq,
                serde_json::from_str(line).unwrap(),
            )));
        }
        let copy = Rc::new(Copy { log: log.clone(), events });
        for event in &copy.events[first_new..] {
            self.events.insert(event.id, event.clone());
            self.unchecked.push((event.clone(), copy.clone()));
        }
        if first_new < copy.events.len() {
            self.tips.retain(|tip| !copy.has(tip.last()));
            self.tips.push(copy.clone());
        }
        self.copies.insert(log.head(), copy.clone());
        copy
    }

    /// `None` if the text is no sound log.
    pub fn read(&mut self, text: &str, like: &Copy) -> Option<Rc<Copy>> {
        Some(self.shelve(&like.log.verify_copy(text.as_bytes()).ok()?))
    }
}
