//! The commands that add to a turn.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use pbem_client::failure::{Exit, Failure, Result};
use pbem_client::records::MOST_ATTACHED;
use pbem_client::text::slug;
use pbem_client::views::position;
use pbem_core::{Attachment, Hex};
use sha2::{Digest, Sha256};

use super::Which;
use super::spelling::card_order;
use crate::console::print_lines;
use crate::input;

/// Clap would take every option after a list of such words for one more, so the first stands apart.
#[derive(clap::Args)]
pub struct Words {
    /// The text; it needs quotes only if the shell would act on it, or a word begins with a dash
    #[arg(value_name = "TEXT", allow_hyphen_values = true, value_parser = no_option)]
    first: Option<String>,
    /// The rest of it
    #[arg(allow_negative_numbers = true)]
    more: Vec<String>,
}

impl Words {
    pub fn joined(&self) -> Option<String> {
        Some([&[self.first.clone()?], &self.more[..]].concat().join(" "))
    }
}

/// Text may begin with a dash, as "- 1st Division" does, but a mistyped option must not pass for it.
pub fn no_option(text: &str) -> std::result::Result<String, &'static str> {
    let name = text.trim_start_matches('-').split('=').next().unwrap_or_default();
    let is_option = text.starts_with('-')
        && name.starts_with(char::is_alphabetic)
        && !name.contains(char::is_whitespace);
    match is_option && std::env::args_os().all(|word| word != "--") {
        true => Err("it looks like an option. If it is text, put `--` before it"),
        false => Ok(text.to_owned()),
    }
}

/// Words on the command line, or a file of them.
#[derive(clap::Args)]
struct Text {
    #[command(flatten)]
    words: Words,
    /// Read it from a file, or from standard input for `-`
    #[arg(long, conflicts_with = "first")]
    file: Option<PathBuf>,
}

impl Text {
    fn read(&self) -> Result<String> {
        let word = self.words.joined().unwrap_or_default();
        if word.contains('.') && Path::new(&word).is_file() {
            return Err(Failure::new(format!("`{word}` is the name of a file"))
                .hint(format!("To use what is in it, write `--file {word}`.")));
        }
        let text = self.file.as_deref().map_or(Ok(word), input::read_text)?;
        Ok(text.trim_end().to_owned())
    }

    fn required(&self, example: &str) -> Result<String> {
        let text = Some(self.read()?).filter(|text| !text.trim().is_empty());
        text.ok_or_else(|| match &self.file {
            Some(file) => {
                Failure::new(format!("{} is empty", file.display())).hint("Save it, and try again.")
            }
            None => Failure::new("the text is missing").hint(format!("For example: {example}")),
        })
    }
}

/// Give an order, or several: one a line in a file, or divided by semicolons
#[derive(clap::Args)]
#[command(
    after_help = "`pbem moves` lists the orders, and each card command is one too. In a file, `#` starts a comment. If one order is refused, none is given.\n\n\
    Examples:\n  pbem do done\n  pbem do --file bound-3.txt\n  pbem do --vlog turn-5.vlog"
)]
pub struct Do {
    #[command(flatten)]
    text: Text,
    /// Let a module's command tell the others a secret of yours
    #[arg(long)]
    agree: bool,
    /// Take the steps of a log that you made in VASSAL
    #[arg(long, value_name = "FILE", conflicts_with_all = ["first", "file"])]
    vlog: Option<PathBuf>,
}

/// At the table a name may have `#` in it, so there a comment has its line, or a space after its `#`.
fn without_comment(line: &str, has_names: bool) -> &str {
    let is_comment = |&(at, _): &(usize, &str)| {
        let is_set_off = line[at + 1..].chars().next().is_none_or(char::is_whitespace);
        !has_names || is_set_off || line[..at].trim().is_empty()
    };
    line.match_indices('#').find(is_comment).map_or(line, |(at, _)| &line[..at])
}

impl Do {
    pub fn run(self, game: &Which) -> Result<Exit> {
        if let Some(path) = &self.vlog {
            return super::vassal::take_log(game, path);
        }
        let text = self.text.required("pbem do done")?;
        game.draft(|turn| {
            let is_for_cards = |order| card_order(turn.game(), order).is_some();
            let mut orders = text.split(['\n', ';']).filter(|it| !it.trim().is_empty());
            if turn.game().is_open_table() && !turn.game().has_pieces() && !orders.all(is_for_cards)
            {
                return Ok(turn.order(&text)?);
            }
            for (number, line) in (1..).zip(text.lines()) {
                let orders = without_comment(line, turn.game().is_open_table()).split(';');
                // A spreadsheet or a careful typist puts quotes round an order.
                for order in orders.map(|order| {
                    order.trim_matches(|c: char| {
                        c.is_whitespace() || "\"\u{201c}\u{201d}".contains(c)
                    })
                }) {
                    let agreed =
                        if self.agree && turn.game().has_pieces() { " --agree" } else { "" };
                    let refused = match card_order(turn.game(), order) {
                        Some(order) => turn.cards(order),
                        None if order.is_empty() => Ok(()),
                        None => turn.order(&format!("{order}{agreed}")),
                    };
                    refused.map_err(|refusal| match &self.text.file {
                        Some(file) => Failure::from(refusal)
                            .about(format!("{}, line {number}, `{order:.80}`", file.display()))
                            .hint("None of the file's orders was given."),
                        None if order == text => refusal.into(),
                        None => Failure::from(refusal)
                            .about(format!("`{order:.80}`"))
                            .hint("None of these orders was given."),
                    })?;
                }
            }
            Ok(())
        })
    }
}

/// Show or change your standing orders; at the open table, seal simultaneous orders
#[derive(clap::Args)]
#[command(
    after_help = "Simultaneous orders are revealed by themselves once every player has sealed his.\n\n\
    Examples:\n  pbem orders\n  pbem orders \"2nd Corps marches on Ligny\""
)]
pub struct Orders {
    #[command(flatten)]
    text: Text,
}

impl Orders {
    pub fn run(self, which: &Which) -> Result<Exit> {
        let (home, game) = which.look()?;
        if game.log.game().is_open_table() {
            let text = self.text.required("pbem orders \"2nd Corps marches on Ligny\"")?;
            return which.draft(|turn| Ok(turn.simultaneous(&text)?));
        }
        if self.text.file.is_some() || self.text.words.first.is_some() {
            return Do { text: self.text, agree: false, vlog: None }.run(which);
        }
        let turn = game.has_move().then(|| home.turn(&game)).transpose()?;
        out!("Your standing orders, which `pbem orders ORDER` changes in your turn:");
        print_lines(&position::choices(
            &turn
                .as_ref()
                .map_or(game.log.game(), |turn| turn.game())
                .standing_orders(&game.record.seat),
        ));
        Ok(Exit::Fine)
    }
}

/// Say something to everyone: a comment, or at the open table your moves
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  pbem say \"The garrisons stand to.\"\n  pbem say \"Turn 3\" --attach turn3.vlog"
)]
pub struct Say {
    #[command(flatten)]
    text: Text,
    /// A file that goes with it, such as a VASSAL log or a photo. Nobody can change it afterwards
    #[arg(long, value_name = "FILE")]
    attach: Vec<PathBuf>,
}

impl Say {
    pub fn run(self, game: &Which) -> Result<Exit> {
        let files = self.attach.iter().map(|path| attachment(path)).collect::<Result<Vec<_>>>()?;
        let text = if files.is_empty() {
            self.text.required("pbem say \"Good luck!\"")?
        } else {
            self.text.read()?
        };
        for (file, path) in files.iter().zip(&self.attach) {
            // It is kept as it is now, to go with the mail later, unless no mail could take it.
            if path.metadata().is_ok_and(|it| it.is_file() && it.len() <= MOST_ATTACHED as u64) {
                game.act(|home, game| home.store_enclosure(&game.name, file, &input::read(path)?))?;
            }
        }
        game.draft(|turn| Ok(turn.say(&text, files)?))
    }
}

/// The file's own name and its hash. Its folder stays out of the log, which may be published.
pub fn attachment(path: &Path) -> Result<Attachment> {
    let (mut hasher, mut buffer) = (Sha256::new(), vec![0; 1 << 16]);
    let mut file = File::open(path).map_err(Failure::io("read", path))?;
    while let read @ 1.. = file.read(&mut buffer).map_err(Failure::io("read", path))? {
        hasher.update(&buffer[..read]);
    }
    let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    Ok(Attachment { name, sha256: Hex(hasher.finalize().into()) })
}

/// Ask for dice at the open table; they fall once your turn is sent
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  pbem roll 2d6+1 --for \"ice test\"\n  pbem roll 2d6 attack on 1204\n  pbem roll 3 x 2d6\n  pbem roll 10d6 5+\n  pbem roll 4d6kh3, d6+d8, 4dF, d66\n  pbem roll objective --secret\n  pbem roll melee 3-1 +1"
)]
pub struct Roll {
    /// Dice, or the name of a table or a cup, and then any words to say what it is for
    #[arg(required = true, allow_negative_numbers = true)]
    roll: Vec<String>,
    /// What the roll is for
    #[arg(long = "for", value_name = "TEXT", allow_hyphen_values = true, value_parser = no_option)]
    purpose: Option<String>,
    /// Only your side and the referee see the faces, until you reveal them
    #[arg(long)]
    secret: bool,
    /// Put every chit back in the cup first
    #[arg(long)]
    refill: bool,
}

impl Roll {
    pub fn run(self, game: &Which) -> Result<Exit> {
        game.draft(|turn| {
            Ok(turn.roll(
                &self.roll.join(" "),
                self.purpose.as_deref(),
                self.secret,
                self.refill,
            )?)
        })
    }
}

/// Seal a note that you cannot change and the other side cannot read
#[derive(clap::Args)]
#[command(after_help = "Example:\n  pbem seal plan \"left hook\"")]
pub struct Seal {
    /// What to call it; everyone sees this
    label: String,
    #[command(flatten)]
    text: Text,
    /// The seats that can read it besides you [default: your side and the referee]
    #[arg(long, value_name = "SEAT,...", value_delimiter = ',')]
    holders: Option<Vec<String>>,
}

impl Seal {
    pub fn run(self, game: &Which) -> Result<Exit> {
        let text = self.text.required("pbem seal plan \"left hook\"")?;
        let holders = self.holders.map(|names| names.iter().map(|name| slug(name)).collect());
        game.draft(|turn| Ok(turn.seal(&self.label, &text, holders)?))
    }
}

/// Show everyone sealed notes or secret rolls
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  pbem reveal plan\n  pbem reveal plan \"left wing\"")]
pub struct Reveal {
    /// The label of each, or the number of the event that sealed it
    #[arg(required = true)]
    label: Vec<String>,
}

impl Reveal {
    pub fn run(self, game: &Which) -> Result<Exit> {
        game.draft(|turn| {
            // One label of several words needs no quotes.
            let whole = self.label.join(" ");
            let secrets = turn.game().secrets(turn.viewer());
            let is_one = secrets.iter().any(|it| it.label == whole && it.text.is_some());
            let labels = if is_one { vec![whole] } else { self.label };
            Ok(labels.iter().try_for_each(|label| turn.reveal(label))?)
        })
    }
}
