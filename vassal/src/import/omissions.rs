//! Saying what a module does that the table will not.

use std::collections::BTreeSet;

use crate::module::Module;
use crate::module::traits::Nature;

/// By a trait's id, or the end of a component's class.
const LACKED: [(&str, &[&str]); 5] = [
    ("pieces' spreadsheets", &["table"]),
    ("sounds", &["playSound"]),
    ("clocks", &["ChessClockControl"]),
    ("range lines and areas of effect", &["LOS_Thread", "AreaOfEffect"]),
    (
        "pictures that VASSAL draws from a layout, for which stand-ins are drawn",
        &["GamePieceImage"],
    ),
];

pub fn some_of<'a>(names: impl ExactSizeIterator<Item = &'a str>) -> String {
    const MOST_NAMED: usize = 5;
    let more = names.len().saturating_sub(MOST_NAMED);
    let named = names.take(MOST_NAMED).map(|it| format!("{it:.80}")).collect::<Vec<_>>().join(", ");
    if more == 0 { named } else { format!("{named} and {more} more") }
}

/// Once every scenario has been made.
pub fn omissions(module: &Module) -> Vec<String> {
    let classes: BTreeSet<&str> = module.root.descendants().map(|it| &*it.tag).collect();
    let kinds = Vec::from_iter(module.library.slots.iter().map(|it| module.library.kind_in(it)));
    let traits =
        kinds.iter().flat_map(|it| &it.traits).filter(|it| matches!(it.nature, Nature::Foreign));
    let mut foreign = BTreeSet::from_iter(traits.map(|it| it.id()));
    let mut said = Vec::new();
    for (what, ids) in LACKED {
        let is_a_class = |id: &&str| {
            id.starts_with(char::is_uppercase) && classes.iter().any(|it| it.ends_with(id))
        };
        if ids.iter().filter(|id| foreign.remove(**id) || is_a_class(id)).count() > 0 {
            said.push(format!("The module's {what}."));
        }
    }
    let mut list = |start: &str, names: Vec<&str>| {
        said.extend(
            (!names.is_empty()).then(|| format!("{start}: {}.", some_of(names.into_iter()))),
        );
    };
    list("Its own Java classes, which are never run", Vec::from_iter(module.root.own_classes()));
    list("Other traits of its pieces", foreign.into_iter().collect());
    list(
        "Parts of extensions that the module has no place for",
        module.misfits.iter().map(String::as_str).collect(),
    );
    let missing = module.source.gallery.missing();
    list(
        "Missing pictures, for which stand-ins are drawn",
        missing.iter().map(String::as_str).collect(),
    );
    if module.library.has_loop {
        said.push("Prototypes that use themselves, or lie more than 50 deep.".to_owned());
    }
    said
}
