//! The commands that give VASSAL a game's boards, decks and properties.

use std::collections::BTreeSet;

use pbem_table::table::{Map, Values};

use crate::files::sequence::join;
use crate::files::xml::{Element, plain};
use crate::module::Module;
use crate::module::windows::windows_in;

/// A deck's type has these of its element's attributes, each with what it is where that lacks it.
const DECK: &str = "draw=true|color=0,0,0|width=40|height=40|faceDown=Always|shuffle=Always|\
    allowMultiple=false|allowSelect=false|reversible=false|reshuffleCommand|reshuffleTarget|\
    reshuffleMessage|name|shuffleFormat|reverseFormat|faceDownFormat|drawFaceUp=false|canSave=false|\
    shuffleHotkey|reshuffleHotkey|maxStack=10|countExpressions|expressionCounting=false|commands|\
    hotkeyOnEmpty=false|emptyHotkey|selectDisplayProperty=$BasicName$|selectSortProperty|\
    restrictOption=false|restrictExpression|shuffleCommand=Shuffle|reverseCommand=Reverse|\
    reverseHotkey|drawMultipleMessage=Draw multiple cards|drawSpecificMessage=Draw specific cards|\
    faceUpMessage=Face up|faceDownMessage=Face down|faceUpHotkey|faceUpReportFormat|faceFlipHotkey|\
    faceDownHotkey|saveMessage=Save Deck|saveHotkey|saveReportFormat|loadMessage=Load Deck|\
    loadHotkey|loadReportFormat|deckRestrictAccess=false|deckOwners";
const DECK_COMMAND: &str = "name|hotkey|filter|deckCount=-1|reportFormat|name|target|\
    reportSingle=false|suppressSounds=false|parameters";

fn fields(names: &'static str) -> impl Iterator<Item = (&'static str, &'static str)> {
    names.split('|').map(|it| it.split_once('=').unwrap_or((it, "")))
}

/// With no element, it is a plain deck that the module lacks.
pub fn deck_type(element: Option<&Element>, title: &str) -> String {
    let command = |it: &Element| {
        join(fields(DECK_COMMAND).map(|(name, usual)| it.get(name).unwrap_or(usual)), '|')
    };
    let field = |(name, usual): (&str, &str)| match (name, element) {
        ("name", _) => title.to_owned(),
        ("faceDown" | "shuffle", None) => "Via right-click Menu".to_owned(),
        ("commands", Some(it)) => join(it.within("DeckGlobalKeyCommand").map(command), ','),
        (_, Some(it)) if name.starts_with("reshuffle") && !it.is("reshufflable") => String::new(),
        _ => element.and_then(|it| it.get(name)).unwrap_or(usual).to_owned(),
    };
    format!("deck;{}", join(fields(DECK).map(field), ';'))
}

/// What VASSAL finds a window by.
pub fn id_of(module: &Module, window: usize) -> String {
    let title = &module.windows[window].title;
    match !title.is_empty() && module.window(title) == Some(window) {
        true => title.clone(),
        false => format!("Map{window}"),
    }
}

/// Without one for each window, VASSAL would ask the player to choose.
pub fn boards<'m>(module: &Module, map_of: impl Fn(usize) -> Option<&'m Map>) -> Vec<String> {
    let choice = |(window, element): (usize, &Element)| {
        let titles = || element.within("Board").map(|it| it.word("name"));
        let laid = map_of(window).map_or(&[][..], |it| &it.boards);
        let rows = BTreeSet::from_iter(laid.iter().map(|it| it.at[1]));
        let mut items = vec![format!("{}BoardPicker", id_of(module, window))];
        for board in laid {
            let bare = board.name.rsplit_once(" no. ").map_or("", |it| it.0);
            let named = |name: &str| titles().find(|it| plain(it) == name);
            let Some(title) = named(&board.name).or(named(bare)).or(titles().next()) else {
                continue;
            };
            let name = join([title].into_iter().chain(board.reversed.then_some("rev")), '/');
            let column = laid.iter().filter(|it| it.at[1] == board.at[1] && it.at[0] < board.at[0]);
            let row = rows.range(..board.at[1]).count();
            items.extend([name, column.count().to_string(), row.to_string()]);
        }
        if let Some(first) = titles().next().filter(|_| laid.is_empty()) {
            items.extend([join([first], '/'), "0".to_owned(), "0".to_owned()]);
        }
        join(items, '\t')
    };
    windows_in(&module.root).enumerate().map(choice).collect()
}

/// VASSAL runs a text in braces as a script, and fetches what HTML names. A text from the table may be anybody's.
pub fn harmless(text: &str) -> String {
    let lower = text.to_lowercase();
    let names_a_file = ["src", "href", "url", "background"].iter().any(|it| lower.contains(it));
    let is_elsewhere =
        ["/", "\\", "&#"].iter().any(|it| lower.replace("</", "").replace("/>", "").contains(it));
    let fetches = names_a_file && is_elsewhere || lower.contains("<object");
    let (is_a_script, may_call) = (text.trim_start().starts_with('{'), text.contains('('));
    let safe = |c: char| match c {
        '{' if is_a_script => '[',
        '}' if is_a_script => ']',
        '"' if may_call => '\u{201d}',
        '<' if fetches => '\u{2039}',
        c if c.is_control() => ' ',
        c => c,
    };
    text.trim_end_matches('\\').chars().map(safe).collect()
}

/// For those that are not as they `were`.
pub fn values(module: &Module, were: Option<&Values>, now: &Values) -> Vec<String> {
    let is_new = |name: &String| were.is_none_or(|it| it.get(name) != now.get(name));
    let mut holders = vec![("Module".to_owned(), &module.properties)];
    for window in &module.windows {
        holders.push((window.title.clone(), &window.properties));
        holders
            .extend(window.zones.iter().map(|(zone, it)| (format!("{}:{zone}", window.title), it)));
    }
    let (trackers, mut commands) = (&module.toolbars.trackers, Vec::new());
    for (holder, properties) in holders {
        for (name, kept) in properties.iter().filter(|it| is_new(it.1)) {
            let value = now.get(kept).filter(|_| !trackers.iter().any(|it| it.has(kept)));
            commands.extend(value.map(|value| {
                let is_usual = module.values.get(kept) == Some(value);
                let value = if is_usual { value.clone() } else { harmless(value) };
                format!("GlobalProperty\t{}", join(["", name, &value, &holder], ';'))
            }));
        }
    }
    commands.sort();
    for (number, tracker) in trackers.iter().enumerate() {
        let state =
            Some(tracker.spell(now)).filter(|it| were.is_none_or(|old| tracker.spell(old) != *it));
        commands.extend(
            state.map(|it| format!("TURN{}", join([&format!("TurnTracker{number}"), &it], '\t'))),
        );
    }
    commands
}

#[cfg(test)]
#[test]
fn only_what_could_run_or_fetch_is_altered() {
    for text in [r#"<img src="hit.png"/><b>3</b>"#, "1st (reduced)", "a {b}"] {
        assert_eq!(harmless(text), text);
    }
    assert_eq!(harmless(" {quit()}"), " [quit()]");
    assert!(!harmless(r#""+quit()+""#).contains('"'));
    assert!(!harmless("<html><img src=http://example.org/a.png>").contains('<'));
}
