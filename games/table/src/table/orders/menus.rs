//! What can be done with some pieces, as lists of orders.

use pbem_ruleset::pointing::{Menu, Question};
use pbem_ruleset::{Choice, OrderError, Orders};

use super::commands::{self, Subjects};
use super::pointing::exactly;
use super::{Player, cards, typed};
use crate::table::scenario::stage::Unit;
use crate::table::scenario::{CounterId, Values, values};
use crate::table::state::{Seen, Showing};

/// More values than this are asked for by name, and have no entries of their own.
const MOST_VALUES: usize = 16;

/// A question offers no more answers than this.
const MOST_OPTIONS: usize = 300;

pub fn listed(pieces: &[Seen]) -> String {
    pieces.iter().map(Seen::unit).collect::<Vec<_>>().join(", ")
}

impl Player<'_> {
    pub fn choices(&self, about: Option<&str>) -> Result<Vec<Choice>, OrderError> {
        let (table, scenario) = (self.table, &self.table.scenario);
        let Some(about) = about else {
            let cards = cards::FORMS.iter().filter(|_| table.has_decks);
            let later = typed::FORMS_OF_REVISION_2.iter().filter(|_| table.revision > 1);
            let commands = commands::FORMS.iter().filter(|_| self.interpreter().is_some());
            let forms = commands.chain(&typed::FORMS).chain(later).chain(cards);
            let forms = forms.map(|&(form, about)| Choice::new(form, about));
            return Ok(forms.chain(table.named_rolls().into_iter().map(Choice::from)).collect());
        };
        if about.eq_ignore_ascii_case("tray") {
            let each = table.tray(self.outlook).into_iter();
            let each =
                each.flat_map(|(name, counters)| counters.into_iter().map(move |id| (name, id)));
            let choice = |(compartment, id): (&str, CounterId)| {
                let about = format!("{} ({compartment})", table.counter(id, self.outlook)?.name);
                Some(Choice::new(format!("place {} at PLACE", id.unit()), about))
            };
            return Ok(each.filter_map(choice).collect());
        }
        let commands = |subjects: &Subjects| {
            let choices =
                self.commands(subjects).into_iter().map(|(command, choice)| match command.barred {
                    Some(reason) => Choice { about: format!("not now: {reason}"), ..choice },
                    None => Choice { about: command.key.unwrap_or_default(), ..choice },
                });
            Vec::from_iter(choices.map(|it| Choice { manner: None, ..it }))
        };
        let pieces = match self.pieces_or_place(about) {
            _ if about.eq_ignore_ascii_case("buttons") => return Ok(commands(&Subjects::Toolbar)),
            Ok(pieces) if self.pile_named(about).is_none() || !pieces.is_empty() => pieces,
            found => {
                let each = self.subjects(about).map_err(|it| found.err().unwrap_or(it))?;
                return Ok(each.iter().flat_map(commands).collect());
            }
        };
        let held = self.card(about, |it| self.is_mine(it)).ok();
        let held =
            held.filter(|it| it.1.name.as_ref().is_some_and(|it| it.eq_ignore_ascii_case(about)));
        let mut choices = held
            .map(|it| commands(&Subjects::Units(vec![Unit::Card(it.1.number)])))
            .unwrap_or_default();
        for seen in pieces.iter().filter(|it| self.may_touch(it)) {
            choices.extend(commands(&Subjects::pieces(std::slice::from_ref(seen))));
            let whereabouts = format!("{} at {}", seen.title(), scenario.place_name(seen.spot));
            choices.extend(
                (!seen.is_fixed())
                    .then(|| Choice::new(format!("move {} to PLACE", seen.unit()), whereabouts)),
            );
            choices.extend(
                self.menus(std::slice::from_ref(seen)).into_iter().flat_map(Menu::flattened),
            );
        }
        Ok(choices)
    }

    pub(super) fn other_players(&self) -> impl Iterator<Item = &String> {
        self.table.players.iter().filter(|it| it.seat != self.seat).map(|it| &it.name)
    }

    pub(super) fn menus(&self, pieces: &[Seen]) -> Vec<Menu> {
        let own = Vec::from_iter(pieces.iter().filter(|it| self.may_touch(it)).cloned());
        let (fixed, movers): (Vec<_>, Vec<_>) = own.into_iter().partition(Seen::is_fixed);
        if movers.is_empty() {
            return fixed.first().map(furniture_menus).unwrap_or_default();
        }
        let is_later = self.table.revision > 1;
        let offer = |order: &str, about: &str, fits: &dyn Fn(&Seen) -> bool| {
            offered(&movers, order, about, fits)
        };
        let keyed = |choice: Option<Choice>, key: &str| choice.map(|it| it.on_key(key));
        let flips = |it: &Seen| it.counter.is_some_and(|it| it.layers[it.flips()].faces.len() > 1);
        let turns = movers.iter().any(|it| it.counter.is_some_and(|it| it.facings.is_some()));
        let turning = [("left", "["), ("right", "]")].map(|(way, key)| {
            keyed(offer(&format!("turn _ {way}"), &format!("Turn {way}"), &|_| true), key)
        });
        let (often, seldom) = turning.split_at(if turns { 2 } else { 0 });
        let usual = [
            keyed(offer("flip _", "Flip", &flips), "F"),
            offer("reveal _", "Reveal", &|it| it.block.is_some()),
        ];
        let mut menus = vec![menu("", usual.into_iter().chain(often.to_vec()))];
        if let [seen] = &movers[..] {
            menus.extend(seen.showing().into_iter().flat_map(|it| face_menus(&seen.unit(), &it)));
        }
        let label =
            Question::new("TEXT", "The label, or nothing to take it off", movers[0].label());
        let label = offer("label _ as TEXT", "Label", &|it| is_later || it.block.is_none())
            .map(|it| it.asking(Question { may_be_empty: true, ..label }).on_key("L"));
        let last = [
            label,
            keyed(offer("clone _", "Clone", &|it| it.block.is_none()), "C"),
            keyed(offer("remove _", "Remove", &|_| true), "Delete"),
        ];
        let of = format!(" of {}", listed(&movers));
        menus.extend(is_later.then(|| values_menu(&movers[0].values(), &of)));
        menus.extend(is_later.then(|| self.stack_menu(&movers)));
        menus.extend([menu("Turn", seldom.to_vec()), self.secrecy_menu(&movers)]);
        menus.extend([self.sending_menu(&movers), menu("", last)]);
        menus
    }

    fn stack_menu(&self, pieces: &[Seen]) -> Menu {
        let ways = [("raise", "To the top", "PageUp"), ("lower", "To the bottom", "PageDown")];
        let is_in_a_stack = self.stack_of(&pieces[0]).len() > pieces.len();
        let entry = |(verb, about, key): (&str, &str, &str)| {
            let choice =
                offered(pieces, &format!("{verb} _"), about, &|_| is_in_a_stack)?.on_key(key);
            Some(match self.restack(pieces, verb == "raise") {
                Ok(_) => choice,
                Err(refusal) => choice.barred(refusal.reason),
            })
        };
        menu("In its stack", ways.map(entry))
    }

    fn secrecy_menu(&self, pieces: &[Seen]) -> Menu {
        let is_later = self.table.revision > 1;
        let is_open = |it: &Seen| it.block.is_none() && it.cup().is_none();
        let is_block = |it: &Seen| it.block.is_some();
        let ways = [
            offered(pieces, "conceal _", "Conceal: the others see only a block", &is_open),
            offered(pieces, "hide _", "Hide: the others see nothing", &|it| {
                !it.is_hidden() && it.cup().is_none()
            }),
            offered(pieces, "unhide _", "Unhide: the others see a block", &|it| {
                is_later && it.is_hidden()
            }),
            offered(
                pieces,
                "conceal _",
                "Feint: the others cannot tell that it has not changed",
                &is_block,
            ),
        ];
        let side = self.table.side_of(self.seat);
        let others = self.table.players.iter().filter(|it| it.side != side).map(|it| &it.name);
        let shown = others.map(|seat| {
            offered(
                pieces,
                &format!("show _ to {seat}"),
                &format!("Show it to {seat} alone"),
                &is_block,
            )
        });
        menu("Secrecy", ways.into_iter().chain(shown))
    }

    fn sending_menu(&self, pieces: &[Seen]) -> Menu {
        let (table, all) = (self.table, listed(pieces));
        let spots = if table.scenario.maps.len() > 1 { self.free_spots() } else { Vec::new() };
        // What is in a cup cannot be hidden.
        let is_in_a_cup = pieces.iter().any(|it| it.cup().is_some());
        let maps = spots.into_iter().filter(|&to| match is_in_a_cup {
            true => self.is_private(to) == Ok(false),
            false => pieces.iter().any(|seen| seen.spot.0 != to.0),
        });
        let maps = maps.map(|to| {
            Choice::new(format!("move {all} to {}", exactly(to)), &table.scenario.map(to).name)
        });
        let cups = table.heaps(self.outlook).into_iter().filter(|it| self.is_a_cup(it));
        let options = Vec::from_iter(cups.map(|it| it.name.to_owned()));
        let usual = table.cups().into_keys().next().unwrap_or("cup");
        let which =
            Question { options, ..Question::new("CUP", "The cup's name, in one word", usual) };
        let is_open = |it: &Seen| it.block.is_none() && table.revision > 1;
        let cup = offered(pieces, "put _ in CUP", "A cup, to be drawn blind", &is_open);
        Menu::new("Send to", maps.chain(cup.map(|it| it.asking(which))).collect())
    }

    pub(super) fn toolbar(&self) -> Vec<Menu> {
        let table = self.table;
        if table.revision == 1 {
            return Vec::new();
        }
        let role = |role: &String| {
            let bid = Question::new("BID", "Your bid, if there is one", "");
            Choice::new(format!("role {role} for BID"), role)
                .asking(Question { may_be_empty: true, ..bid })
                .with_consent("A side is taken once, and for the whole game.")
        };
        let roles = table.roles_open_to(table.side_of(self.seat)).into_iter().map(role);
        let heading = Question::new(
            "TEXT",
            "A heading for the story, such as Turn 3, Allies",
            &table.now.mark,
        );
        let results = Choice::new("table NAME DICE : RESULTS", "Add a table of results")
            .asking(Question::new("NAME", "Its name, in one word", ""))
            .asking(Question::new("DICE", "Its dice", "1d6"))
            .asking(Question::new(
                "RESULTS",
                "Each result after its highest total, as in: 2 rain, 5 mud, clear",
                "",
            ));
        vec![
            Menu::new("Take a side", roles.collect()),
            Menu::new("", vec![Choice::new("mark TEXT", "Mark the turn").asking(heading)]),
            values_menu(&table.values(), ""),
            Menu::new("More", vec![results]),
        ]
    }
}

fn menu(title: &str, choices: impl IntoIterator<Item = Option<Choice>>) -> Menu {
    Menu::new(title, choices.into_iter().flatten().collect())
}

/// The order for those of the pieces that it fits, which take the place of its `_`.
fn offered(
    pieces: &[Seen],
    order: &str,
    about: &str,
    fits: &dyn Fn(&Seen) -> bool,
) -> Option<Choice> {
    let fit = Some(Vec::from_iter(pieces.iter().filter(|it| fits(it)).cloned()))
        .filter(|it| !it.is_empty())?;
    let choice = Choice::new(order.replacen('_', &listed(&fit), 1), about);
    Some(Choice { units: fit.iter().map(Seen::unit).collect(), ..choice })
}

/// One for each layer that has faces to choose from, unless Flip does all that it could.
pub fn face_menus(unit: &str, look: &Showing) -> Vec<Menu> {
    let layers = look.counter.layers.iter().enumerate();
    let layers = layers
        .filter(|(place, it)| it.faces.len() > 1 + usize::from(*place == look.counter.flips()));
    layers.map(|(place, _)| face_menu(unit, look, place)).collect()
}

fn face_menu(unit: &str, look: &Showing, place: usize) -> Menu {
    let (layer, order) =
        (&look.counter.layers[place], |face| format!("face {unit} to {}: {face}", place + 1));
    let faces =
        (1..=layer.faces.len() as u8).map(|face| Choice::new(order(face), layer.face_name(face)));
    let title = if layer.name.is_empty() { "Face" } else { &layer.name };
    Menu::setting(title, faces.collect(), &order(look.faces[place]))
}

/// A layer with no name or words of its own is a module's bookkeeping, and may be quite invisible.
fn furniture_menus(seen: &Seen) -> Vec<Menu> {
    let Some(look) = seen.showing() else { return Vec::new() };
    let layers = look.counter.layers.iter().enumerate().filter(|(_, layer)| {
        let has_words = layer.faces.iter().any(|it| !it.name.is_empty() || !it.text.is_empty());
        layer.faces.len() > 1 && (has_words || !layer.name.is_empty())
    });
    layers.map(|(place, _)| face_menu(&seen.unit(), &look, place)).collect()
}

/// `of` is like ` of p12`, or empty for the table's own.
pub fn values_menu(all: &Values, of: &str) -> Menu {
    let all = Vec::from_iter(all.iter().filter(|(name, _)| !values::is_inner(name)));
    let each = all.iter().filter(|_| all.len() <= MOST_VALUES).map(|&(name, value)| {
        let steps = [(1, "Add 1"), (-1, "Take 1 away")].into_iter();
        let steps = steps.filter(|_| value.parse::<i64>().is_ok());
        let steps =
            steps.map(|(step, about)| Choice::new(format!("add {step} to {name}{of}"), about));
        let set = Choice::new(format!("set {name}{of} to VALUE"), "Set it");
        let choices = steps.chain([set.asking(Question::new("VALUE", name, value))]);
        Menu::new(format!("{name}: {value:.40}"), choices.collect())
    });
    let options = all.iter().take(MOST_OPTIONS).map(|(name, _)| (*name).clone()).collect();
    let any = Choice::new(format!("set NAME{of} to VALUE"), "Note a score, a supply or the like")
        .asking(Question {
            options,
            ..Question::new("NAME", "What to keep count of, such as supply", "")
        })
        .asking(Question::new("VALUE", "Its number, or a word", ""));
    Menu::new("Keep count", Vec::new()).with_menus(each.chain([Menu::new("", vec![any])]).collect())
}
