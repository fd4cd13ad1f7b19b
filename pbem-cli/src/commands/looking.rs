//! `pbem status`, `pbem show` and `pbem moves`

use std::path::PathBuf;

use pbem_client::failure::{Exit, Failure, Result};
use pbem_client::text::count;
use pbem_client::views::{clock, position, status, story};
use pbem_core::{Awaited, Game, Log, Replay, Viewer};
use serde_json::json;

use super::{Which, game_named};
use crate::commands::advice::advice;
use crate::console::{Form, print_json, print_lines};
use crate::{console, disk, picture};

/// List your games, whose move it is, and what you have drafted
#[derive(clap::Args)]
#[command(after_help = "Example:\n  pbem status")]
pub struct Status {
    #[command(flatten)]
    form: Form,
}

impl Status {
    pub fn run(self, which: &Which) -> Result<Exit> {
        let home = disk::home()?;
        let names = if which.0.is_some() {
            vec![home.pick(which.0.as_deref())?]
        } else {
            home.game_names()
        };
        let (mut listed, mut exit) = (Vec::new(), Exit::Fine);
        for name in &names {
            let loaded = home
                .game(name)
                .and_then(|game| Ok((home.draft(&game)?, home.time_used(&game)?, game)));
            let Ok((draft, used, game)) =
                loaded.inspect_err(|failure| exit = console::report(failure))
            else {
                continue;
            };
            let now = home.now();
            let steps = draft.map(|draft| draft.steps()).unwrap_or_default();
            if self.form.json {
                let mut json = status::json(&game);
                json["draft"] = json!(steps);
                json["set_aside"] = json!(home.words_set_aside(&game)?);
                json["time"] = json!(clock::Claimed::of(&game.log, now));
                json["time_used"] = json!(used);
                listed.push(json);
                continue;
            }
            out!(
                "{name}: you are {}, {} so far",
                game.typed_name(),
                count(game.log.entries().len(), "event")
            );
            advice(&game).iter().for_each(|line| out!("  {line}"));
            // A game with no limit has no use for a row of noughts.
            let is_timed = game.log.game().days_per_move().is_some()
                || used.seconds.values().any(|it| *it >= clock::HOUR);
            let times =
                clock::waiting(&game.log, now).into_iter().chain(is_timed.then(|| used.line()));
            times.for_each(|line| out!("  {line}"));
            steps.iter().for_each(|step| out!("  Drafted: {step}"));
            home.words_set_aside(&game)?
                .iter()
                .for_each(|step| out!("  Set aside, and not sent: {step}"));
        }
        if self.form.json {
            print_json(&json!({"games": listed}));
        } else if names.is_empty() {
            out!(
                "You have no games yet. Start one with `pbem new`, or join one with `pbem join FILE`."
            );
        }
        Ok(exit)
    }
}

/// Show a game as you may see it, in words or as a picture
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  pbem show\n  pbem show --at 12\n  pbem show --picture table.png\n  pbem show game.pbem"
)]
pub struct Show {
    /// A log, or one of your games [default: your game, with your draft]
    log: Option<PathBuf>,
    /// As it stood just after this event
    #[arg(long, value_name = "EVENT")]
    at: Option<usize>,
    /// Only what everyone may see
    #[arg(long)]
    public: bool,
    /// Write the table to this .svg or .png file
    #[arg(long, value_name = "FILE")]
    picture: Option<PathBuf>,
    #[command(flatten)]
    form: Form,
}

impl Show {
    pub fn run(self, which: &Which) -> Result<Exit> {
        let own = match &self.log {
            Some(typed) => game_named(typed).map(|(_, name)| Which(Some(name))),
            None => Some(Which(which.0.clone())),
        };
        if let Some(own) = own.filter(|_| self.at.is_none() && !self.public) {
            let (home, game) = own.look()?;
            home.secrets_due(&game).iter().for_each(|it| note!("{it}"));
            // A picture has no story, so the game as the home has it will do.
            let log = if self.picture.is_some() { game.log.clone() } else { self.replay(which)? };
            if game.has_move() {
                let turn = home.turn(&game)?;
                return self.print(
                    &log,
                    turn.game(),
                    turn.viewer(),
                    &story::sentences(turn.lines()),
                );
            }
            return self.print(&log, log.game(), &own_view(log.game())?, &[]);
        }
        let log = self.replay(which)?;
        let viewer = if self.public { Viewer::default() } else { own_view(log.game())? };
        self.print(&log, log.game(), &viewer, &[])
    }

    fn replay(&self, which: &Which) -> Result<Log> {
        let replay = Replay::default().telling_from(0).until(self.at.unwrap_or(usize::MAX));
        let log = replay.read(&which.read_log(self.log.as_deref())?)?;
        let last = log.entries().len() - 1;
        match self.at {
            Some(at) if at > last => Err(Failure::new(format!("there is no event {at}"))
                .hint(format!("The events run from 0 to {last}."))),
            _ => Ok(log),
        }
    }

    fn print(&self, log: &Log, game: &Game, viewer: &Viewer, drafted: &[String]) -> Result<Exit> {
        if let Some(path) = &self.picture {
            let home = disk::home().ok();
            home.iter()
                .filter_map(|it| it.missing_art(game.scenario()))
                .for_each(|it| note!("{it}"));
            let svg =
                home.map_or_else(|| game.picture(viewer), |home| home.illustrate(game, viewer));
            let svg = svg.ok_or_else(|| {
                Failure::new("the open table has no board to draw").hint("Leave out `--picture`.")
            })?;
            picture::write(&svg, path)?;
            note!("Wrote {}.", path.display());
            return Ok(Exit::Fine);
        }
        // At the open table the story is the game. Under enforced rules the position is.
        let shown = if game.has_pieces() {
            30
        } else if game.is_open_table() {
            200
        } else {
            1
        };
        let recent = &log.entries()[log.entries().len().saturating_sub(shown)..];
        if self.form.json {
            let mut shown = json!({
                "title": game.title(),
                "next": game.next(),
                "clock": game.clock(),
                "outcome": game.outcome(),
                "story": recent,
                "position": game.describe(viewer),
                "secrets": game.secrets(viewer),
                "cards": game.cards(viewer),
                "draft": drafted,
            });
            game.listed(viewer).into_iter().for_each(|(member, it)| shown[member] = it);
            print_json(&shown);
            return Ok(Exit::Fine);
        }
        print_lines(&position::heading(game));
        let art = disk::home().ok().and_then(|home| home.missing_art(game.scenario()));
        print_lines(art.as_slice());
        print_lines(&position::seats(game));
        print_lines(&position::table(game, viewer));
        out!();
        out!(
            "{}",
            if recent.len() == log.entries().len() {
                "The story so far:"
            } else {
                "Most lately (`pbem log` has it all):"
            }
        );
        print_lines(&story::numbered(recent));
        if !drafted.is_empty() {
            out!("In your draft, not yet sent:");
            drafted.iter().for_each(|line| out!("  {line}"));
        }
        out!("{}", status::state(log.game()));
        Ok(Exit::Fine)
    }
}

/// The view of the seat that this home's key has in `game`, or else the public's.
fn own_view(game: &Game) -> Result<Viewer> {
    let Ok(home) = disk::home() else { return Ok(Viewer::default()) };
    let card = home.identity()?.map(|me| me.card);
    let seat = game.seats().iter().find(|seat| card.is_some() && seat.card == card);
    seat.map_or(Ok(Viewer::default()), |seat| home.viewer(game, &seat.name))
}

/// List what you can do now, with costs and odds
#[derive(clap::Args)]
#[command(after_help = "Example:\n  pbem moves")]
pub struct Moves {
    /// A piece or a place, to list all its orders
    about: Vec<String>,
    #[command(flatten)]
    form: Form,
}

impl Moves {
    pub fn run(self, which: &Which) -> Result<Exit> {
        let (home, game) = which.look()?;
        let about = Some(self.about.join(" ")).filter(|about| !about.is_empty());
        let turn = game.has_move().then(|| home.turn(&game)).transpose()?;
        let (advice, choices) = match turn.as_ref().map(|turn| (turn, turn.game().awaited())) {
            Some((turn, Awaited::Turn { prompt })) if turn.is_deciding() => {
                let open = "At the open table you can `say`, `roll`, `seal`, `reveal`, `offer` or `resign`.";
                (vec![prompt.unwrap_or(open.to_owned())], turn.choices(about.as_deref())?)
            }
            None | Some((_, Awaited::Reply { .. })) => (advice(&game), Vec::new()),
            Some(_) => {
                (vec!["You have nothing more to decide: run `pbem send`.".to_owned()], Vec::new())
            }
        };
        let json = json!({"prompt": advice.join(" "), "moves": choices});
        self.form.print(&json, &[advice, position::choices(&choices)].concat());
        Ok(Exit::Fine)
    }
}
