//! Saying what a module does that the table will not.

use std::collections::BTreeSet;

use crate::module::Module;
use crate::windows::is_private;
use crate::xml::Component;

/// By a trait's id, or the end of a component's class.
const DEEDS: [(&str, &[&str]); 12] = [
    ("triggers and buttons", &["macro", "button", "DoActionButton", "MultiActionButton"]),
    ("commands to many pieces at once", &["globalkey", "globalhotkey", "KeyCommand"]),
    (
        "commands that send a piece to a place or a deck",
        &["sendto", "return", "translate", "pivot"],
    ),
    ("commands that place or replace a piece", &["placemark", "replace"]),
    ("calculated values", &["calcProp", "setprop", "setpieceprop"]),
    ("limits on commands and on who may move a piece", &["hideCmd", "restrict"]),
    ("automatic reports", &["report"]),
    ("property sheets", &["propertysheet", "table"]),
    ("mats and attachments that carry pieces", &["mat", "matPiece", "attach"]),
    ("turn counters and clocks", &["TurnTracker", "ChessClockControl"]),
    ("range lines and areas of effect", &["LOS_Thread", "AreaOfEffect"]),
    ("charts, help files and notes", &["Chart", "HelpFile", "NotesWindow"]),
];

/// Traits that the table does not need, since it does as much for every piece.
const NEEDLESS: [&str; 8] =
    ["clone", "delete", "submenu", "footprint", "markmoved", "deselect", "nonRect", "basicName"];

fn some_of<'a>(names: impl ExactSizeIterator<Item = &'a str>) -> String {
    const MOST_NAMED: usize = 5;
    let more = names.len().saturating_sub(MOST_NAMED);
    let named = names.take(MOST_NAMED).map(|it| format!("{it:.80}")).collect::<Vec<_>>().join(", ");
    if more == 0 { named } else { format!("{named} and {more} more") }
}

impl Module<'_> {
    /// Once every scenario has been made.
    pub fn omissions(&self) -> Vec<String> {
        let elements = || self.root.descendants().filter(|it| it.is_element());
        let classes: BTreeSet<&str> = elements().map(|it| it.tag_name().name()).collect();
        let is_used = |id: &&str| {
            self.reader.unread.contains(*id)
                || id.starts_with(char::is_uppercase) && classes.iter().any(|it| it.ends_with(id))
        };
        let deeds = DEEDS.iter().filter(|(_, ids)| ids.iter().any(is_used));
        let mut said: Vec<_> = deeds.map(|(deed, _)| format!("The module's {deed}.")).collect();
        let own = classes.iter().filter(|it| it.contains('.') && !it.starts_with("VASSAL."));
        let own: Vec<&str> = own.copied().collect();
        if !own.is_empty() {
            said.push(format!(
                "Its own Java classes, which are never run: {}.",
                some_of(own.into_iter())
            ));
        }
        let known = || DEEDS.iter().flat_map(|(_, ids)| *ids).chain(&NEEDLESS);
        let others = self.reader.unread.iter().filter(|id| !known().any(|it| it == id));
        let others: Vec<&str> = others.map(String::as_str).collect();
        if !others.is_empty() {
            said.push(format!("Other traits of its pieces: {}.", some_of(others.into_iter())));
        }
        if self.reader.has_loop {
            said.push("Prototypes that use themselves, or lie more than 50 deep.".to_owned());
        }
        let private = elements().filter(|it| it.has_attribute("mapName") && is_private(*it));
        let private: Vec<&str> = private.map(|it| it.word("mapName")).collect();
        if !private.is_empty() {
            said.push(format!(
                "Its hands and private windows, since everyone would see them: {}. Keep cards in your own hand, and `hide` pieces.",
                some_of(private.into_iter())
            ));
        }
        let missing = self.gallery.missing.borrow();
        if !missing.is_empty() {
            let names = some_of(missing.iter().map(String::as_str));
            said.push(format!("Missing pictures, for which stand-ins are drawn: {names}."));
        }
        said.extend(self.left_out.iter().cloned());
        said
    }
}
