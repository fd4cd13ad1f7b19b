//! What is written down and not moved: values, definitions, tables of results, turn marks and roles.

use std::sync::Arc;

use pbem_ruleset::{Line, Refusal, Story, data, prose};
use serde_json::Value;

use crate::table::scenario::{Counter, Definition, MOST_PIECES, Values, check_text, values};
use crate::table::state::{Id, Table};

/// "Strength from 17 to 16". Values are the signer's words, and are set off unless they are numbers.
pub(super) fn tell_changes<'v>(changes: &Values, before: impl Fn(&str) -> &'v str) -> String {
    let spelt = |value: &str| match value.parse::<i64>() {
        Ok(_) => value.to_owned(),
        Err(_) => format!("\"{value}\""),
    };
    let shown = changes.iter().filter(|it| !values::is_inner(it.0));
    let told = prose::list(shown.map(|(name, value)| match before(name) {
        "" => format!("{name} set to {}", spelt(value)),
        was => format!("{name} from {} to {}", spelt(was), spelt(value)),
    }));
    if told.is_empty() { "the module's own marks change".to_owned() } else { told }
}

fn check_changes(changes: &Values, most: usize) -> Result<(), Refusal> {
    data::within("the number of values", changes.len(), 1..=most).and(values::check(changes, most))
}

impl Table {
    pub(super) fn set_on_piece(
        &mut self,
        id: Id,
        changes: &Values,
        story: &mut Story,
    ) -> Result<(), Refusal> {
        check_changes(changes, values::MOST_OF_A_PIECE)?;
        let piece = self.open_piece(id)?;
        let counter =
            self.counter(piece.look.counter, Self::public()).unwrap_or(Counter::unknown());
        let usual = &counter.values;
        let mut own = piece.values.clone();
        values::change(&mut own, usual, changes);
        data::within("the number of a piece's values", own.len(), 0..=values::MOST_OF_A_PIECE)?;
        self.tell(&[id], story, || {
            let (place, layer) = (counter.flips(), &counter.layers[counter.flips()]);
            if changes.keys().filter(|it| !values::is_inner(it)).eq(&layer.follows)
                && layer.follows.is_some()
            {
                let face = self.showing(counter, &piece.look.faces, &own).faces[place];
                return format!(
                    "flipped to {} at {}",
                    layer.face_name(face),
                    self.scenario.place_name(piece.spot)
                );
            }
            tell_changes(changes, |name| {
                piece.values.get(name).or(usual.get(name)).map_or("", String::as_str)
            })
        });
        self.alter(id, |piece| piece.values = own);
        Ok(())
    }

    pub(super) fn set_on_table(
        &mut self,
        changes: &Values,
        story: &mut Story,
    ) -> Result<(), Refusal> {
        check_changes(changes, values::MOST_OF_THE_TABLE)?;
        story.tell(|| {
            let inner = changes.keys().filter(|it| values::is_inner(it)).count();
            let too = if (1..changes.len()).contains(&inner) {
                ", and the module's own marks"
            } else {
                ""
            };
            format!("The table: {}{too}.", tell_changes(changes, |name| self.value(name)))
        });
        values::change(&mut self.now.values, &self.scenario.values, changes);
        data::within(
            "the number of the table's values",
            self.now.values.len(),
            0..=values::MOST_OF_THE_TABLE,
        )
    }

    pub(super) fn define(
        &mut self,
        definition: Definition,
        story: &mut Story,
    ) -> Result<(), Refusal> {
        data::within("the number of definitions", self.now.defined.len() + 1, 1..=2 * MOST_PIECES)?;
        let hash = definition.hash();
        story.tell(|| {
            let name = definition.counter().map_or("", |it| &it.name);
            format!("{} brings in the counter \"{name}\".", self.name_of(self.now.last_by))
        });
        self.now.defined.insert(hash, definition);
        Ok(())
    }

    pub(super) fn add_table(
        &mut self,
        name: String,
        table: Value,
        story: &mut Story,
    ) -> Result<(), Refusal> {
        Arc::make_mut(&mut self.open.scenario).add_table(&name, &table)?;
        story.tell(|| {
            Line::new(format!("{} adds the table {name}:", self.name_of(self.now.last_by)))
                .quoting(&self.open.scenario.tables[&name].spelt())
        });
        self.now.tables.insert(name, table.into());
        Ok(())
    }

    pub(super) fn mark(&mut self, text: String, story: &mut Story) -> Result<(), Refusal> {
        if text.is_empty() {
            return Err(Refusal::new("a turn mark needs its words"));
        }
        check_text(&text)?;
        story.tell(|| Line {
            mark: Some(text.clone()),
            ..Line::new(format!("{} marks the turn: \"{text}\".", self.name_of(self.now.last_by)))
        });
        self.now.mark = text;
        Ok(())
    }

    /// The scenario's sides that nobody plays, if this side has none yet.
    pub fn roles_open_to(&self, side: &str) -> Vec<&String> {
        let sides = &self.scenario.sides;
        let plays = |side: &str| sides.iter().any(|it| it == self.role_of(side));
        let may_choose =
            self.revision > 1 && !plays(side) && self.players.iter().any(|it| it.side == side);
        let is_free =
            |role: &&String| self.players.iter().all(|it| self.role_of(&it.side) != *role);
        sides.iter().filter(|_| may_choose).filter(is_free).collect()
    }

    pub(super) fn take_role(
        &mut self,
        role: String,
        bid: String,
        story: &mut Story,
    ) -> Result<(), Refusal> {
        let (by, side) = (self.now.last_by, self.side_of(self.now.last_by).to_owned());
        check_text(&bid)?;
        let open = self.roles_open_to(&side);
        if !open.contains(&&role) {
            return Err(Refusal::new(format!("the role `{role:.64}` is not open to you")).hint(
                match open.len() {
                    0 => "A role is taken once, by a seat that started as its own side.".to_owned(),
                    _ => format!("You can take {}.", prose::either(open)),
                },
            ));
        }
        story.tell(|| {
            let bid =
                if bid.is_empty() { String::new() } else { format!(", for a bid of \"{bid}\"") };
            format!("{} takes the role {role}{bid}.", self.name_of(by))
        });
        self.now.roles.insert(side, (role, bid));
        Ok(())
    }
}
