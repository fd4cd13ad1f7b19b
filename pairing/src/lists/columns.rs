//! Which rows of a pairing list are its headings, and what each column is for.

use super::sheet::{Row, letters};
use super::words::{self, Heading, Roster};
use pbem_core::Refusal;

use super::Result;

pub const HEAD_THE_SIDES: &str =
    "Head each player's column with his side, such as `Romans`, or put a `Side` column after each.";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Player,
    /// The side of the player in that column.
    SideOf(usize),
    Game,
    Scenario,
    Official,
    /// Known to have no bearing on the game, as an address or a rating.
    Detail,
    Unknown,
}

pub struct Column {
    pub place: usize,
    pub heading: Heading,
    pub role: Role,
}

/// A list's rows, from the top.
pub struct Layout<'a> {
    pub titles: &'a [Row],
    pub headings: &'a [Row],
    pub games: &'a [Row],
    pub columns: Vec<Column>,
}

impl<'a> Layout<'a> {
    pub fn of(rows: &'a [Row], roster: &Roster) -> Result<Self> {
        let [titles, headings, games] = divide(rows, roster)?;
        let width = headings.iter().chain(games).map(|row| row.cells.len()).max().unwrap_or(0);
        let column = |place| {
            let over: Vec<&str> = headings.iter().map(|row| row.cell(place)).collect();
            let heading = Heading::new(over.join(" ").trim());
            let cells = games.iter().filter(|row| !repeats(row, headings));
            let cells: Vec<&str> =
                cells.map(|row| row.cell(place)).filter(|cell| !cell.is_empty()).collect();
            Column { place, role: role(place, &heading, &cells, roster), heading }
        };
        let mut layout =
            Self { titles, headings, games, columns: (0..width).map(column).collect() };
        layout.check_players()?;
        layout.choose_scenario()?;
        layout.give_out_sides()?;
        Ok(layout)
    }

    pub fn with(&self, role: Role) -> impl Iterator<Item = &Column> {
        self.columns.iter().filter(move |column| column.role == role)
    }

    /// A players' column whose heading may mean a side, or may mean that they do not play.
    pub fn unclear(&self) -> Option<&Column> {
        let is_clear = |heading: &Heading| heading.is_neutral() || heading.side().is_some();
        let is_numbered = |column: &Column| {
            let mut others = self.with(Role::Player).filter(|other| other.place != column.place);
            others.all(|other| other.heading.is_numbered_like(&column.heading))
        };
        self.with(Role::Player).find(|column| !is_clear(&column.heading) && !is_numbered(column))
    }

    fn check_players(&self) -> Result<()> {
        let players: Vec<&Column> = self.with(Role::Player).collect();
        if players.len() < 2 {
            return Err(Refusal::new("only one column has players who are on the roster").hint(format!(
                "Put the whole game on one row, and spell each name as on the player's card. It was read so: {}.",
                self.account().join("; ")
            )));
        }
        let alike = |a: &Column, b: &Column| a.heading.text == b.heading.text;
        let games: Vec<&Column> = self.with(Role::Game).collect();
        if matches!(players[..], [a, b, c, d, ..] if !alike(a, b) && alike(a, c) && alike(b, d))
            || matches!(games[..], [a, b, ..] if alike(a, b))
        {
            return Err(Refusal::new("its headings repeat, as if a row had two games side by side")
                .hint("Give each game a row. For teams, head the columns `Romans 1`, `Romans 2` and so on."));
        }
        match self.unclear().filter(|_| players.len() > 2) {
            Some(column) => Err(Refusal::new(format!("{} names players, but may not be a seat", column.name()))
                .hint("If they play, head it `Player` or `Side NAME`. If not, head it `Official`, or delete it.")),
            None => Ok(()),
        }
    }

    /// Of "Scenario" and "Scenario notes", the first has the scenario.
    fn choose_scenario(&mut self) -> Result<()> {
        let is_plain = |column: &Column| words::words(&column.heading.text) == ["scenario"];
        if self.with(Role::Scenario).any(is_plain) {
            let others =
                self.columns.iter_mut().filter(|it| it.role == Role::Scenario && !is_plain(it));
            others.for_each(|column| column.role = Role::Detail);
        }
        match self.with(Role::Scenario).collect::<Vec<_>>()[..] {
            [one, other, ..] => Err(Refusal::new(format!(
                "{} and {} both give a scenario",
                one.name(),
                other.name()
            ))
            .hint("Head just one of them `Scenario`.")),
            _ => Ok(()),
        }
    }

    /// A column of sides goes to the player that its heading names, or else in order, one to each.
    fn give_out_sides(&mut self) -> Result<()> {
        let players: Vec<&Column> = self.with(Role::Player).collect();
        let sides: Vec<&Column> =
            self.columns.iter().filter(|it| matches!(it.role, Role::SideOf(_))).collect();

        let named = |side: &Column| {
            let whose = side.heading.whose();
            let mut owners =
                players.iter().filter(|it| !whose.is_empty() && it.heading.whose() == whose);
            owners.next().filter(|_| owners.next().is_none()).map(|owner| owner.place)
        };
        let mut owners: Vec<(usize, usize)> = Vec::new();
        for (order, side) in sides.iter().enumerate() {
            let in_order = || (sides.len() == players.len()).then(|| players[order].place);
            let owner = named(side).or_else(in_order);
            let owner = owner.filter(|owner| owners.iter().all(|(_, taken)| taken != owner));
            let owner = owner.ok_or_else(|| {
                Refusal::new(format!("{} gives a side, but not whose it is", side.name()))
                    .hint(HEAD_THE_SIDES)
            })?;
            owners.push((side.place, owner));
        }
        owners.into_iter().for_each(|(side, owner)| self.columns[side].role = Role::SideOf(owner));
        Ok(())
    }

    /// How each column that has anything in it was understood.
    pub fn account(&self) -> Vec<String> {
        let game = self.with(Role::Game).next().map(|column| column.place);
        let line = |column: &Column| {
            let meaning = match (column.role, column.heading.side()) {
                (Role::Player, Some(side)) => format!("a player, on the side {side}"),
                (Role::Player, None) => "a player".to_owned(),
                (Role::SideOf(owner), _) => {
                    format!("the side of the player in column {}", letters(owner))
                }
                (Role::Game, _) if game == Some(column.place) => "the game's name".to_owned(),
                (Role::Scenario, _) => "the scenario".to_owned(),
                (Role::Official, _) => {
                    "an official, who gets no seat, since you referee".to_owned()
                }
                (Role::Game | Role::Detail | Role::Unknown, _) => "not used".to_owned(),
            };
            format!("{}: {meaning}", column.name())
        };
        let is_filled =
            |column: &&Column| self.games.iter().any(|row| !row.cell(column.place).is_empty());
        self.columns.iter().filter(is_filled).map(line).collect()
    }
}

impl Column {
    pub fn name(&self) -> String {
        match self.heading.text.as_str() {
            "" => format!("column {}", letters(self.place)),
            heading => format!("column {} (`{heading:.40}`)", letters(self.place)),
        }
    }
}

/// Whether a row is the headings again, as on a second page.
pub fn repeats(row: &Row, headings: &[Row]) -> bool {
    headings.iter().any(|heading| heading.cells == row.cells)
}

/// A column of sides is its own until [`Layout::give_out_sides`].
fn role(place: usize, heading: &Heading, cells: &[&str], roster: &Roster) -> Role {
    let all = |is: fn(&str) -> bool| !cells.is_empty() && cells.iter().all(|cell| is(cell));
    match () {
        () if heading.is_officials() => Role::Official,
        () if heading.is_details() => Role::Detail,
        () if heading.is_scenarios() => Role::Scenario,
        () if cells.iter().any(|cell| roster.has(cell)) => Role::Player,
        () if cells.is_empty() => Role::Unknown,
        () if all(|cell| words::side(cell).is_some()) => Role::SideOf(place),
        () if heading.is_players() => Role::Player,
        () if heading.is_sides() => Role::SideOf(place),
        () if all(|cell| words::scenario(cell).is_some()) => Role::Scenario,
        () if heading.is_games() => Role::Game,
        () => Role::Unknown,
    }
}

/// The titles, the headings and the games. Only a row that shows itself to be headings is taken for
/// them, since a game with two slips in it also names nobody on the roster.
fn divide<'a>(rows: &'a [Row], roster: &Roster) -> Result<[&'a [Row]; 3]> {
    let is_game = |row: &Row| {
        // Somebody on the roster may be called Director, or Roman.
        let is_only_a_name = |cell: &str| {
            let heading = Heading::new(cell);
            !heading.is_officials() && !heading.is_players()
        };
        let players: Vec<&str> = row.filled().filter(|cell| roster.has(cell)).collect();
        players.len() > 1 || players.into_iter().any(is_only_a_name)
    };
    let first = rows.iter().position(is_game).ok_or_else(|| {
        Refusal::new("no row names a player on the roster")
            .hint("Put each game on a row, with a column for each player, and save it as CSV.")
    })?;
    let (above, below) = rows.split_at(first);
    let width = below.iter().map(|row| row.cells.len()).max().unwrap_or(0);
    let under = |place: usize| below.iter().map(move |row| row.cell(place));
    let players: Vec<usize> =
        (0..width).filter(|&it| under(it).any(|cell| roster.has(cell))).collect();
    let numbers: Vec<usize> =
        (0..width).filter(|&it| under(it).all(|cell| cell.parse::<u32>().is_ok())).collect();

    let over_players = |row: &Row| -> Vec<Heading> {
        let cells = players.iter().map(|&place| row.cell(place));
        cells.filter(|cell| !cell.is_empty()).map(Heading::new).collect()
    };
    let is_headings = |row: &Row| {
        let over = over_players(row);
        let is_worded = |cell: &str| cell.len() > 1 && !cell.contains(|c: char| c.is_ascii_digit());
        // "No" may as well be an answer, and "Scenario 2" a value.
        let cells = row.filled().filter(|cell| is_worded(cell) && !cell.eq_ignore_ascii_case("no"));
        let names_a_column = cells.map(Heading::new).any(|it| it.is_games() || it.is_scenarios());
        over.len() >= players.len().min(2)
            && row.filled().count() > 1
            && (over.iter().filter(|it| it.suits_players()).count() >= players.len().min(2)
                || over.iter().any(|it| it.is_players() && it.is_neutral())
                || matches!(&over[..], [one, two, ..] if one.is_numbered_like(two))
                || over.len() == players.len()
                    && (names_a_column || numbers.iter().any(|&place| is_worded(row.cell(place)))))
    };
    let Some(top) = above.iter().position(is_headings) else {
        let is_title = |row: &Row| row.filled().count() < 2 || over_players(row).is_empty();
        return match above.iter().rfind(|row| !is_title(row)) {
            Some(row) => Err(row
                .refuse(format!("`{:.80}` is not on the roster, and is no known heading", over_players(row)[0].text))
                .hint("If this row is a game, spell each name as on the player's card. If it has the headings, use `Player 1` and `Player 2`, or the sides.")),
            None => Ok([above, &[], below]),
        };
    };
    // Headings may take two rows, as `Romans` over `Name`.
    let goes_on =
        |row: &&Row| is_headings(row) && over_players(row).iter().all(Heading::suits_players);
    let end = top + 1 + above[top + 1..].iter().take(1).filter(goes_on).count();
    Ok([&rows[..top], &rows[top..end], &rows[end..]])
}
