//! Players at a shell: one shared folder for the files that they pass, and a home each.

use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::sync::Arc;

use serde_json::Value;
use tempfile::TempDir;

/// The root of the project.
pub fn project() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

#[derive(Clone)]
pub struct Circle(Arc<TempDir>);

impl Circle {
    pub fn new() -> Self {
        Self(Arc::new(TempDir::new().unwrap()))
    }

    pub fn player(&self, name: &str) -> Player {
        Player { circle: self.clone(), home: self.path("homes").join(name), env: vec![] }
    }

    pub fn path(&self, file: &str) -> PathBuf {
        self.0.path().join(file)
    }

    pub fn read(&self, file: &str) -> String {
        std::fs::read_to_string(self.path(file)).unwrap()
    }

    pub fn write(&self, file: &str, bytes: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(file).parent().unwrap()).unwrap();
        std::fs::write(self.path(file), bytes).unwrap();
    }

    /// Alice and Bob, with Bob joined and to move in the game `ice`. The invitation is `1.pbem`.
    pub fn pair(&self, scenario: &str) -> (Player, Player) {
        let (alice, bob) = (self.player("alice"), self.player("bob"));
        alice.ok(&format!("new ice --scenario {scenario} --me alice --seat bob"));
        alice.ok("send --file 1.pbem");
        bob.ok("join 1.pbem --me bob");
        (alice, bob)
    }
}

#[derive(Clone)]
pub struct Player {
    pub circle: Circle,
    pub home: PathBuf,
    env: Vec<(String, String)>,
}

impl Player {
    pub fn with_env(&self, name: &str, value: &str) -> Self {
        let mut player = self.clone();
        player.env.push((name.to_owned(), value.to_owned()));
        player
    }

    /// `line` is what follows `pbem`, quoted as for a shell.
    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_pbem"));
        command
            .args(shlex::split(line).unwrap())
            .current_dir(self.circle.path(""))
            .stdin(Stdio::null());
        command.env_remove("PBEM_MAIL_PASSWORD").env("PBEM_PAGE", "").env("PBEM_PAGE_FILE", "");
        command.env_remove("PBEM_PASSPHRASE").env("PBEM_HOME", &self.home).envs(self.env.clone());
        command
    }

    /// Runs a command that must end with `exit`.
    #[track_caller]
    pub fn exits(&self, exit: i32, line: &str) -> Said {
        let Output { status, stdout, stderr } = self.command(line).output().unwrap();
        let said = Said {
            out: String::from_utf8(stdout).unwrap(),
            err: String::from_utf8(stderr).unwrap(),
        };
        assert_eq!(status.code(), Some(exit), "pbem {line}\n{}{}", said.out, said.err);
        said
    }

    #[track_caller]
    pub fn ok(&self, line: &str) -> Said {
        self.exits(0, line)
    }

    /// Sends the turn to `file`, and gives what `to` is told on receiving it.
    #[track_caller]
    pub fn mail(&self, file: &str, to: &Player) -> Said {
        self.ok(&format!("send --file {file}"));
        to.ok(&format!("receive {file}"))
    }

    /// The home's own copy of a game.
    pub fn log(&self, game: &str) -> String {
        std::fs::read_to_string(self.home.join("logs").join(format!("{game}.pbem"))).unwrap()
    }

    /// A copy of this home, as a backup or a second computer would have it.
    pub fn twin(&self, name: &str) -> Player {
        let twin = self.circle.player(name);
        copy_folder(&self.home, &twin.home);
        twin
    }
}

pub fn copy_folder(from: &Path, to: &Path) {
    std::fs::create_dir_all(to).unwrap();
    for entry in from.read_dir().unwrap().map(Result::unwrap) {
        match entry.path().is_dir() {
            true => copy_folder(&entry.path(), &to.join(entry.file_name())),
            false => drop(std::fs::copy(entry.path(), to.join(entry.file_name())).unwrap()),
        }
    }
}

pub struct Said {
    pub out: String,
    pub err: String,
}

impl Said {
    #[track_caller]
    pub fn says(&self, words: &str) -> &Self {
        assert!(self.has(words), "`{words}` is not in:\n{}{}", self.out, self.err);
        self
    }

    #[track_caller]
    pub fn never(&self, words: &str) -> &Self {
        assert!(!self.has(words), "`{words}` is in:\n{}{}", self.out, self.err);
        self
    }

    pub fn has(&self, words: &str) -> bool {
        self.out.contains(words) || self.err.contains(words)
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.out).unwrap()
    }
}
