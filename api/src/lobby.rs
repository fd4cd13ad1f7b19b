//! The home page: the player's games, and starting or joining another.

use std::collections::BTreeMap;

use pbem_core::{Game, HouseRule, KeyCard, Level, Scenario, Seat};
use serde::{Deserialize, Serialize};

use super::play::Banner;
use super::wording::Trouble;
use super::{Account, Api, Upload};
use pbem_client::actions::{Conditions, invite};
use pbem_client::failure::{Failure, Result};
use pbem_client::parcels::Parcel;
use pbem_client::records::cards::NamedCard;
use pbem_client::records::{Home, LockedHome};
use pbem_client::text::slug;
use pbem_client::views::position;
use pbem_client::views::shown::camel_case;

const MOST_SEATS: usize = 16;

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Lobby {
    me: Option<Person>,
    has_passphrase: bool,
    /// Whether there is no `pbem` program behind the page.
    stands_alone: bool,
    needs_words: bool,
    backup_folder: Option<String>,
    friends: Vec<Person>,
    mail: Option<Account>,
    /// The address of the club that new games go to.
    club: Option<String>,
    uses_a_club: bool,
    /// The title and link of each game at a club that has a seat kept for the player.
    invitations: Vec<(String, String)>,
    tournaments: Vec<String>,
    games: Vec<Listed>,
    /// The names of those that have been put away.
    put_away: Vec<String>,
    scenarios: Vec<Shipped>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Person {
    name: String,
    #[serde(rename = "typedName")]
    typed_name: String,
    card: KeyCard,
    words: String,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(untagged, rename_all_fields = "camelCase")]
enum Listed {
    Sound {
        name: String,
        title: String,
        scenario: String,
        seats: Vec<ShownSeat>,
        seat: String,
        is_joining: bool,
        is_solo: bool,
        standing: Banner,
    },
    Damaged {
        name: String,
        trouble: Trouble,
    },
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Shipped {
    name: String,
    title: String,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct ShownSeat {
    name: String,
    typed_name: String,
    side: String,
    title: String,
    words: Option<String>,
    is_playing: bool,
    has_deputy: bool,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Seating {
    title: String,
    about: String,
    credits: String,
    /// The usual side of each player. The open table has none.
    sides: Vec<String>,
    #[serde(serialize_with = "camel_case")]
    rules: Vec<HouseRule>,
    /// Whether the computer can play it.
    has_bots: bool,
}

impl Api {
    /// A browser may throw its storage away, and then only the key's words bring the games back.
    pub(super) fn needs_words(&self, home: &Home) -> bool {
        self.desktop.is_none() && home.has_key() && !home.has_kept_words()
    }

    fn listed(&self, home: &Home, name: &str) -> Listed {
        match (home.game(name), self.marked(name)) {
            (Ok(game), name) => Listed::Sound {
                name,
                title: game.log.game().title().to_owned(),
                scenario: game.log.game().scenario().title().to_owned(),
                seats: seats(game.log.game()),
                is_joining: game.is_joining(),
                is_solo: home.is_solo(&game),
                standing: Banner::of(&game, home.now()),
                seat: game.record.seat,
            },
            (Err(failure), name) => Listed::Damaged { name, trouble: Trouble::from(&failure) },
        }
    }

    pub(super) fn lobby(&self) -> Result<Option<Box<Lobby>>> {
        let Ok(home) = self.home() else { return Ok(None) };
        let (mut games, mut put_away) = (Vec::new(), Vec::new());
        for keeper in [self].into_iter().chain(self.practice.as_deref()) {
            let home = keeper.home()?;
            games.extend(home.game_names().iter().map(|name| keeper.listed(&home, name)));
            put_away.extend(home.games_put_away().iter().map(|name| keeper.marked(name)));
        }
        let shipped = Scenario::shipped_names().filter_map(Scenario::shipped);
        let shipped =
            shipped.map(|it| Shipped { name: it.name().into(), title: it.title().into() });
        let person = |it: NamedCard| Person {
            typed_name: it.typed_name().to_owned(),
            words: it.card.words(),
            card: it.card,
            name: it.name,
        };
        Ok(Some(Box::new(Lobby {
            me: home.identity()?.map(person),
            stands_alone: self.desktop.is_none(),
            needs_words: self.needs_words(&home),
            has_passphrase: home.has_passphrase(),
            backup_folder: self.desktop.as_ref().and_then(|desktop| desktop.backup_folder()),
            friends: home.friends()?.into_iter().map(person).collect(),
            mail: self.account(&home),
            club: home.club()?.map(|club| club.address),
            uses_a_club: home.uses_a_club(),
            invitations: home.club_invitations(),
            tournaments: home.tournament_names(),
            games,
            put_away,
            scenarios: shipped
                .chain(
                    home.set_ups().into_iter().map(|it| Shipped { name: it.name, title: it.title }),
                )
                .collect(),
        })))
    }
}

pub fn forget(home: &Home, name: &str) -> Result<Option<String>> {
    let kept = home.lock()?.forget(&home.pick(Some(name))?)?;
    Ok(kept.map(|path| path.display().to_string()))
}

pub fn bring_back(home: &Home, name: &str) -> Result<()> {
    let own = Parcel::named("your copy", home.log_file(&slug(name))?);
    home.lock()?.receive(vec![own], false).failures.pop().map_or(Ok(()), Err)
}

pub fn seats(game: &Game) -> Vec<ShownSeat> {
    let shown = |seat: &Seat| ShownSeat {
        name: seat.name.clone(),
        typed_name: seat.typed_name().to_owned(),
        side: seat.side.clone(),
        title: position::seat(seat),
        words: seat.card.map(|card| card.words()),
        is_playing: !seat.is_referee() && !seat.resigned,
        has_deputy: seat.deputy().is_some(),
    };
    game.seats().iter().map(shown).collect()
}

/// A shipped scenario's name, or the player's own file with the pictures that it names.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "ScenarioSource"))]
#[serde(untagged)]
pub enum Source {
    Shipped(String),
    Own { file: Upload, pictures: Vec<Upload> },
}

impl Source {
    /// As a tournament keeps it: a shipped one's name, or a file's text.
    pub(super) fn text(&self, home: &Home) -> Result<String> {
        let scenario = self.load(home)?;
        match self {
            Self::Shipped(name) => Ok(home.set_up_text(name).unwrap_or_else(|| name.clone())),
            Self::Own { file, .. } => scenario.text_with_pictures().map_or_else(|| file.text(), Ok),
        }
    }

    fn load(&self, home: &Home) -> Result<Scenario> {
        let (mut scenario, pictures): (_, &[Upload]) = match self {
            Self::Shipped(name) => {
                let unknown = || Failure::new(format!("there is no scenario `{name:.64}`"));
                (
                    Scenario::named(name)
                        .map_or_else(|| home.set_up(name)?.ok_or_else(unknown), Ok)?,
                    &[],
                )
            }
            Self::Own { file, pictures } => {
                let read = Scenario::parse(&file.text()?);
                (read.map_err(|refusal| Failure::from(refusal).about(&file.name))?, &pictures[..])
            }
        };
        let given = |name: &str| {
            Some(
                pictures.iter().find(|it| name.rsplit('/').next() == Some(&it.name))?.bytes.clone(),
            )
        };
        home.furnish(&mut scenario, given).map(|()| scenario)
    }
}

pub fn seating(home: &Home, source: &Source, players: usize) -> Result<Seating> {
    let scenario = source.load(home)?;
    Ok(Seating {
        title: scenario.title().to_owned(),
        about: scenario.about().to_owned(),
        credits: scenario.credits().to_owned(),
        rules: scenario.house_rules(),
        has_bots: scenario.is_enforced(),
        sides: scenario.usual_sides(players.clamp(2, MOST_SEATS))?,
    })
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Start {
    title: String,
    scenario: Source,
    /// The player's own comes first.
    seats: Vec<Wanted>,
    against_bots: bool,
    level: Level,
    /// For each house rule that is named, whether the printed one is played instead.
    as_printed: BTreeMap<String, bool>,
    referee_rolls: bool,
    days: Option<u16>,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Wanted {
    name: String,
    side: String,
    commands: String,
}

impl Start {
    pub fn run(self, api: &Api) -> Result<String> {
        let home = api.home()?;
        let scenario = self.scenario.load(&home)?;
        // The program makes a key with no question, and its commands are to see the game.
        match self.against_bots && api.desktop.is_none() {
            true => api.practise(|home| self.start(home, scenario)),
            false => self.start(&home, scenario),
        }
    }

    fn start(self, home: &Home, scenario: Scenario) -> Result<String> {
        let friends = if self.against_bots { Vec::new() } else { home.friends()? };
        let seat = |wanted: &Wanted| {
            let mut seat = invite(&wanted.name.replace(':', " "));
            seat.side = Some(slug(&wanted.side)).filter(|side| !side.is_empty());

            let commands = wanted.commands.split(',').map(slug);
            seat.commands = commands.filter(|command| !command.is_empty()).collect();
            seat
        };
        let conditions = Conditions {
            as_printed: self.as_printed.into_iter().collect(),
            referee_rolls: self.referee_rolls,
            days: self.days,
            together: self.seats.len() > 2 && !self.against_bots,
            ..Conditions::default()
        };
        let seats = self.seats.iter().map(seat).collect();
        let invitation = conditions.invitation(&self.title, scenario, seats, &friends)?;
        if self.against_bots && !invitation.scenario.is_enforced() {
            return Err(Failure::new(
                "the computer needs rules to play by, and the open table has none",
            ));
        }
        let locked = home.lock()?;
        let start =
            if self.against_bots { LockedHome::start } else { LockedHome::start_with_people };
        let mut game = start(&locked, &home.free_name(&self.title), invitation)?.game;
        if self.against_bots {
            game.record.bots = self.level;
            game = locked.let_bots_play(game, None)?;
        }
        Ok(game.name)
    }
}
