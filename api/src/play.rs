//! One game in the player's hands: where it stands, and making his turn.

use std::collections::BTreeMap;

use pbem_core::scene::{Easel, Search, Tray};
use pbem_core::{Awaited, Choice, Game, Handling, Hash, Line, NamedRoll, Selection, Turn};
use serde::Serialize;
use serde_json::json;
use sha2::{Digest, Sha256};

use super::club::ShownBerth;
use super::frames::Frame;
use super::lobby::{self, ShownSeat};
use super::messages::Seen;
use super::steps::StepRequest;
use super::wording::Trouble;
use super::{Api, kept};
use pbem_client::failure::{Failure, Result};
use pbem_client::parcels::link;
use pbem_client::parcels::request;
use pbem_client::records::{Home, LockedHome, MyGame};
use pbem_client::views::gathering::Gathering;
use pbem_client::views::shown::{ShownFile, Standpoint, has_table, standpoints};
use pbem_client::views::status::{self, Mood, Status};
use pbem_client::views::{clock, parts, position};

pub struct InHand {
    stamp: String,
    turn: Turn,
}

/// What one answer has worked out, and the next need not.
#[derive(Default)]
pub struct Memory {
    present: Easel,
    pub past: Easel,
    /// For the game last opened. Only an import changes it, after which the page opens it again.
    missing_art: Option<(Hash, Option<String>)>,
}

impl Memory {
    fn missing_art(&mut self, home: &Home, game: &Game) -> Option<String> {
        self.missing_art.take_if(|(id, _)| *id != game.id());
        let look = || (game.id(), home.missing_art(game.scenario()));
        self.missing_art.get_or_insert_with(look).1.clone()
    }
}

/// All that the page shows of a game, but for its story.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct ShownGame {
    name: String,
    title: String,
    heading: Vec<String>,
    credits: String,
    seat: String,
    seats: Vec<ShownSeat>,
    has_table: bool,
    can: Abilities,
    /// Which of its art is not here, and how to get it.
    missing_art: Option<String>,
    /// Whether it was made from a VASSAL module, and what is yet to come over from there.
    has_module: bool,
    secrets_due: Option<String>,
    is_solo: bool,
    is_referee: bool,
    /// Whether the others' orders or answers all come to the player.
    is_gathering: bool,
    needs_words: bool,
    /// Where the page is published.
    page: Option<String>,
    /// Whether a turn can go as a link. An invitation holds its scenario, which may be too long.
    has_link: bool,
    club: Option<ShownBerth>,
    /// Whether he owes dice that his club may have given already.
    awaits_club: bool,
    /// What he had typed for a turn that another overtook.
    set_aside: Vec<String>,
    files: Vec<ShownFile>,
    /// Whether another version of it is kept.
    has_evidence: bool,
    /// Each other seat's address, or an empty one. `None` until mail is set up.
    mail: Option<BTreeMap<String, String>>,
    stamp: String,
    head: Hash,
    events: usize,
    since: usize,
    standing: Banner,
    views: Option<Vec<Standpoint>>,
    is_joining: bool,
    steps: usize,
    redoable: usize,
    standing_orders: Vec<Choice>,
    #[cfg_attr(test, ts(type = "Position"))]
    pub(super) position: Frame,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    turn: Option<ShownTurn>,
    trouble: Option<Trouble>,
    /// What to mail back, if this copy is older than one that has been sent.
    request: Option<String>,

    /// What the game waits for besides the move, and the slips that the player holds.
    waits: Vec<String>,
    /// What he is asked to unlock, and may refuse.
    asked: Vec<String>,
    /// The round for which he can give or revise his orders out of turn.
    round_aside: Option<usize>,
}

/// What a player, or for the last two a referee, can do in this game.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
struct Abilities {
    move_anything: bool,
    choose_next: bool,
    name_winner: bool,
    suggest: bool,
    set_standing_orders: bool,
    name_deputy: bool,
    pass_seats: bool,
    rule_result: bool,
}

impl Abilities {
    fn of(game: &Game, is_referee: bool) -> Self {
        let (is_open, is_format_2) = (game.is_open_table(), game.format() > 1);
        Self {
            move_anything: game.has_pieces(),
            choose_next: is_open,
            name_winner: is_open,
            suggest: !is_open,
            set_standing_orders: !is_open && !is_referee,
            name_deputy: is_format_2,
            pass_seats: is_open && is_format_2,
            rule_result: is_format_2,
        }
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
struct ShownTurn {
    stage: Stage,
    prompt: String,
    lines: Vec<Line>,
    has_sketch: bool,
    can_speak: bool,
    has_move: bool,
    rolls: Vec<NamedRoll>,
    round: Option<usize>,
    /// At a table with pieces, what can be done with nothing in hand. It saves asking.
    overview: Option<ShownSelection>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
enum Stage {
    Orders,
    Reply,
    Complete,
}

/// Whose move it is: a mood for the page to colour by, and a sentence.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Banner {
    mood: Mood,
    text: String,
    /// How this move stands against any time limit.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    time: Option<String>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ShownSelection {
    #[serde(flatten)]
    handling: Handling,
    /// Just the table, as a sketch would leave it.
    #[cfg_attr(test, ts(type = "Position | null"))]
    pub(super) position: Option<Frame>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Stamp {
    stamp: String,
    head: Hash,
}

impl Api {
    pub(super) fn open(&self, name: &str) -> Result<Box<ShownGame>> {
        let home = self.home()?;
        let locked = home.lock()?;
        let mut game = home.game(&home.pick(Some(name))?)?;
        game = locked.answer_if_owed(game)?;
        kept(&self.memory).missing_art = None;
        // The board may have been closed while a bot was thinking.
        if locked.is_solo(&game) {
            game = locked.let_bots_play(game, None)?;
        }
        self.show(&locked, &game, None)
    }

    /// Lets the page notice a turn that came in some other way.
    pub(super) fn present_stamp(&self, name: &str) -> Result<Stamp> {
        let home = self.home()?;
        let game = home.game(&home.pick(Some(name))?)?;
        Ok(Stamp { stamp: stamp(&home, &game)?, head: game.log.head() })
    }

    pub(super) fn handle(&self, seen: &Seen, selection: &Selection) -> Result<Box<ShownSelection>> {
        self.point(seen, |turn| {
            let (mut handling, names) = (turn.handle(selection)?, turn.game().names());
            handling.reword(&|text| names.spell(text));
            let position = handling.scene.as_ref().map(|it| parts::drawing(it.draw()).into());
            Ok(Box::new(ShownSelection { handling, position }))
        })
    }

    pub(super) fn search_tray(&self, seen: &Seen, search: &Search) -> Result<Tray> {
        self.point(seen, |turn| Ok(turn.game().sight(turn.viewer()).search_tray(search)))
    }

    /// Asks something of the turn that the page shows. It changes nothing.
    pub(super) fn point<T>(&self, seen: &Seen, ask: impl FnOnce(&Turn) -> Result<T>) -> Result<T> {
        if let Some(held) = kept(&self.in_hand).as_ref().filter(|held| held.stamp == seen.stamp) {
            return ask(&held.turn);
        }
        self.change(seen, |locked, game| {
            let turn = locked.turn(&game)?;
            let answer = ask(&turn);
            *kept(&self.in_hand) = Some(InHand { stamp: seen.stamp.clone(), turn });
            answer
        })
    }

    pub(super) fn step(&self, seen: &Seen, step: StepRequest) -> Result<Box<ShownGame>> {
        self.change(seen, |locked, game| {
            step.keep_files(locked, &game.name)?;
            let held = kept(&self.in_hand).take_if(|held| held.stamp == seen.stamp);
            let mut turn = held.map_or_else(|| locked.turn(&game), |held| Ok(held.turn))?;
            step.add_to(&mut turn)?;
            locked.keep_turn(&game, &turn)?;
            self.show(locked, &game, Some(turn))
        })
    }

    pub(super) fn redraft<T>(
        &self,
        seen: &Seen,
        alter: impl FnOnce(&LockedHome, &MyGame) -> Result<T>,
    ) -> Result<Box<ShownGame>> {
        self.change(seen, |locked, game| {
            alter(locked, &game)?;
            self.show(locked, &game, None)
        })
    }

    /// Acts on a game, unless its log or draft is no longer the one that the page shows.
    pub(super) fn change<T>(
        &self,
        seen: &Seen,
        act: impl FnOnce(&LockedHome, MyGame) -> Result<T>,
    ) -> Result<T> {
        let home = self.home()?;
        let (locked, game) = seen.load(&home)?;
        let names = game.log.game().names();
        act(&locked, game).map_err(|failure| failure.naming(&names))
    }

    fn show(&self, home: &LockedHome, game: &MyGame, turn: Option<Turn>) -> Result<Box<ShownGame>> {
        let (played, seat) = (game.log.game(), &game.record.seat);
        let (stamp, draft) = (stamp(home, game)?, home.draft(game)?);
        let is_due = Status::of(game).mood == Mood::Mine
            || !game.is_whole()
            || game.has_move()
            || game.may_write_slips()
                && draft.as_ref().is_some_and(|draft| !draft.steps().is_empty())
            || game.is_referee()
                && !game.record.replaced
                && (played.format() > 1 || played.awaited() != Awaited::Join);
        let (turn, trouble) = match turn.map(Ok).or_else(|| is_due.then(|| home.turn(game))) {
            Some(Err(failure)) => (None, Some(Trouble::from(&failure))),
            turn => (turn.and_then(Result::ok), None),
        };
        let present = turn.as_ref().map_or(played, Turn::game);
        // Two who take turns have no use for it until a round has begun.
        let is_likely =
            played.seats().len() > 2 || played.open_round() > 1 || played.orders_due().is_some();
        let may_order = is_likely
            && game.may_write_slips()
            && !game.is_referee()
            && present.awaited() != Awaited::Join
            && present.orders_due().is_none_or(|(_, due)| due.contains(seat));
        let mut memory = kept(&self.memory);
        let shown = ShownGame {
            waits: [status::waits(present), status::slips(game)].concat(),
            asked: played.names().spell_all(present.unlocks_asked(seat)),
            round_aside: may_order.then(|| played.open_round()),
            name: self.marked(&game.name),
            title: played.title().to_owned(),
            heading: [position::heading(played), clock::lines(&game.log, home.now())].concat(),
            credits: played.scenario().credits().to_owned(),
            seat: seat.clone(),
            seats: lobby::seats(played),
            has_table: has_table(played),
            can: Abilities::of(played, game.is_referee()),
            missing_art: memory.missing_art(home, played),
            has_module: played.scenario().module().is_some(),
            secrets_due: home.secrets_due(game),
            is_referee: game.is_referee(),
            is_gathering: game.has_move() && Gathering::of(played).is_some(),
            needs_words: self.needs_words(home),
            page: home.host().page_address(),
            has_link: home.host().page_address().is_some_and(|page| {
                game.log.entries().len() > 1 || link::write(&page, game, 0).is_some()
            }),
            club: ShownBerth::of(home, game)?,
            awaits_club: game.awaits_club(),
            set_aside: home.words_set_aside(game)?,
            files: ShownFile::all(&game.log, |file| home.has_enclosure(&game.name, file)),
            has_evidence: home.has_branches(&game.name),
            is_solo: home.is_solo(game),
            mail: self.account(home).map(|_| addresses(home, game)),
            stamp: stamp.clone(),
            head: game.log.head(),
            events: game.log.entries().len(),
            since: game.since_last_turn(),
            standing: Banner::of(game, home.now()),
            views: played.next().is_none().then(|| standpoints(played)),
            is_joining: game.is_joining(),
            steps: draft.as_ref().map_or(0, |draft| draft.steps().len()),
            redoable: draft.map_or(0, |draft| draft.redoable().len()),
            standing_orders: played.standing_orders(seat),
            position: match &turn {
                Some(turn) => parts::position(present, turn.viewer(), &mut memory.present).into(),
                None => {
                    parts::position(played, &home.viewer(played, seat)?, &mut memory.present).into()
                }
            },
            turn: turn.as_ref().map(|turn| ShownTurn::of(turn, game)),
            trouble,
            request: (!game.is_whole()).then(|| request::link(home, game.record.game)),
        };
        drop(memory);
        *kept(&self.in_hand) = turn.map(|turn| InHand { stamp, turn });
        Ok(Box::new(shown))
    }
}

fn addresses(home: &Home, game: &MyGame) -> BTreeMap<String, String> {
    let known = home.addresses(&game.name).unwrap_or_default();

    let address = |seat: &str| known.get(seat).map(ToString::to_string).unwrap_or_default();
    game.others().map(|seat| (seat.name.clone(), address(&seat.name))).collect()
}

fn stamp(home: &Home, game: &MyGame) -> Result<String> {
    let draft = home.drafted(game)?;
    let state = json!([
        game.log.head(),
        game.record.seat,
        game.record.foul,
        draft,
        game.record.slips,
        game.is_whole()
    ]);
    Ok(hex::encode(Sha256::digest(state.to_string())))
}

impl Seen {
    /// Locks the home and loads the game, unless its log or draft is no longer the one that was seen.
    pub(super) fn load<'h>(&self, home: &'h Home) -> Result<(LockedHome<'h>, MyGame)> {
        let (locked, game) = (home.lock()?, home.game(&home.pick(Some(&self.game))?)?);
        if stamp(home, &game)? != self.stamp {
            return Err(Failure::new("the game has moved on since this page showed it")
                .hint("Nothing was done. Look at the present position, and try again."));
        }
        Ok((locked, game))
    }
}

impl Banner {
    pub fn of(game: &MyGame, now: i64) -> Self {
        let Status { mood, headline, .. } = Status::of(game);
        Self { mood, text: headline, time: clock::brief(&game.log, now) }
    }
}

impl ShownTurn {
    fn of(turn: &Turn, mine: &MyGame) -> Self {
        let (game, seat) = (turn.game(), &mine.record.seat);

        let (stage, prompt) = match game.awaited() {
            Awaited::Reply { by, terms } if turn.has_move() => (
                Stage::Reply,
                format!("{by} offers {terms}. Accept or decline, and then press Send."),
            ),
            Awaited::Turn { prompt } if turn.is_deciding() => {
                let open = "Write your moves, or ask for dice. Then press Send.";
                (Stage::Orders, prompt.unwrap_or_else(|| open.to_owned()))
            }
            _ if !turn.has_move()
                && turn.lines().is_empty()
                && Gathering::lacked_by(mine).is_some_and(|it| it.wants_orders_of(seat)) =>
            {
                (
                    Stage::Complete,
                    "Write them under \u{201c}My orders\u{201d}, and then press Send.".to_owned(),
                )
            }
            _ => match status::duty(mine) {
                Some(duty) => (Stage::Complete, format!("Press Send, to {duty}.")),
                None => {
                    (Stage::Complete, "You have nothing more to decide. Press Send.".to_owned())
                }
            },
        };
        let round = game.is_open_table().then(|| game.orders_due()).flatten();
        let overview = game.has_pieces().then(|| turn.handle(&Selection::default()).ok());
        Self {
            overview: overview
                .flatten()
                .map(|handling| ShownSelection { handling, position: None }),
            stage,
            prompt: game.names().spell(&prompt),
            lines: turn.lines().to_vec(),
            has_sketch: turn.sketched().is_some(),
            can_speak: turn.has_move() || game.awaited() != Awaited::Join && !turn.is_aside(),
            has_move: turn.has_move() && !game.has_ended() && game.awaited() != Awaited::Join,
            rolls: turn.named_rolls(),
            round: round.filter(|(_, due)| due.contains(seat)).map(|(round, _)| round),
        }
    }
}
