//! A club in memory whose clock the test sets, and players who sign just what they are told to.

use std::sync::Arc;
use std::sync::atomic::{AtomicI64, AtomicUsize, Ordering::Relaxed};

use pbem_client::club::receipts::Receipt;
use pbem_client::club::wire::{Call, News, Posting, Reply, Signed};
use pbem_client::failure::Result;
use pbem_club::{Club, Limits, World};
use pbem_core::{
    Chance, Deputy, Hex, Invitation, Invited, Key, KeyCard, Log, Player, Scenario, Slip, Turn,
};

use super::games::seeded;
use super::server::posting;

pub const DAY: i64 = 86_400;
const START: i64 = 1_800_000_000;

/// No two draws are alike, in any test.
fn fresh() -> [u8; 32] {
    static DRAWS: AtomicUsize = AtomicUsize::new(0);
    seeded(DRAWS.fetch_add(1, Relaxed), 9)
}

pub struct Clock(AtomicI64, AtomicUsize);

impl World for Clock {
    fn now(&self) -> i64 {
        self.0.load(Relaxed)
    }

    fn random(&self) -> Result<[u8; 32]> {
        Ok(key(&self.1.fetch_add(1, Relaxed).to_string()).card().fingerprint().0)
    }
}

pub struct Local {
    pub club: Club,
    clock: Arc<Clock>,
}

impl Local {
    pub fn new() -> Self {
        let clock = Arc::new(Clock(START.into(), 0.into()));
        Self { club: Club::in_memory(clock.clone(), "https://club.test", None).unwrap(), clock }
    }

    /// Another club on the same clock, which starts now from that file.
    pub fn started_from(&self, file: Option<&[u8]>) -> Self {
        let clock = self.clock.clone();
        Self { club: Club::in_memory(clock.clone(), "https://club.test", file).unwrap(), clock }
    }

    pub fn stopped_for(self, seconds: i64) -> Self {
        let file = self.club.file().unwrap();
        self.wait(seconds);
        self.started_from(Some(&file))
    }

    pub fn limited(self, limits: Limits) -> Self {
        Self { club: self.club.with_limits(limits), ..self }
    }

    pub fn wait(&self, seconds: i64) {
        self.clock.0.fetch_add(seconds, Relaxed);
    }

    pub fn now(&self) -> i64 {
        self.clock.now()
    }

    pub fn call(&self, key: &Key, call: Call) -> Reply {
        member_calls(&self.club, self.now(), key, call)
    }

    /// The news, or the refusal.
    pub fn post(&self, seat: &str, posting: Posting) -> std::result::Result<News, String> {
        let mut reply = self.call(&key(seat), Call { games: vec![posting], ..Call::default() });
        reply.refusals.pop().map_or_else(|| Ok(reply.games.remove(0)), |(_, why)| Err(why))
    }

    /// Posts a whole log, and gives the club's.
    #[track_caller]
    pub fn take(&self, seat: &str, log: &Log) -> Log {
        self.post(seat, posting(log, 0)).unwrap();
        Log::verify(self.read(log).lines.as_bytes()).unwrap()
    }

    /// All that it has of the game.
    pub fn read(&self, log: &Log) -> News {
        self.post("alice", named(log)).unwrap()
    }

    /// Newest first.
    pub fn receipts(&self, log: &Log) -> Vec<Receipt> {
        self.read(log).receipts().map(|(receipt, _)| receipt).collect()
    }

    /// A game of seven days a move that all have joined there. The club is Alice's deputy, and Bob is to move.
    pub fn game(&self, others: &[&str]) -> Log {
        let mut log = invitation(others);
        self.post("alice", appointing(&log)).unwrap();
        for (place, seat) in others.iter().enumerate() {
            log = self
                .take(seat, &play(&log, others.get(place + 1).copied().or(Some("bob")), |_| ()));
        }
        log
    }
}

pub fn member_calls(club: &Club, at: i64, key: &Key, call: Call) -> Reply {
    let send = |call: &Call, key| -> Reply {
        let body = serde_json::to_vec(&Signed::new(Call::PURPOSE, call, key)).unwrap();
        serde_json::from_str(&club.call(&body).unwrap()).unwrap()
    };
    let card: KeyCard = send(&Call::default(), None).club;
    let code = serde_json::from_value(club.members_link().rsplit('=').next().into()).unwrap();
    send(&Call { club: Some(card), at, code, ..call }, Some(key))
}

pub fn key(name: &str) -> Key {
    Key::from_seed(Hex(std::array::from_fn(|at| name.as_bytes().get(at).copied().unwrap_or(0))))
}

pub fn invitation(others: &[&str]) -> Log {
    let seat = |name: &&str| {
        let mut seat = Invited::new(name);
        seat.card = Some(key(name).card());
        seat
    };
    let seats = ["alice"].iter().chain(others).map(seat).collect();
    let mut invitation = Invitation::new("ice", Scenario::bare(), seats);
    (invitation.deputy, invitation.days_per_move) = (true, Some(7));
    invitation.sign(&key("alice"), START, &mut Chance::new(fresh())).unwrap()
}

/// It names the game, and says nothing else.
pub fn named(log: &Log) -> Posting {
    Posting { game: Some(log.game().id()), ..Posting::default() }
}

/// All of Alice's log, with her deputy's keys.
pub fn appointing(log: &Log) -> Posting {
    let deputy = Deputy::of(&key("alice"), &log.game().seats()[0].deputy().unwrap());
    Posting { deputy, ..posting(log, 0) }
}

pub fn turn(log: &Log, seat: &str, key: &Key, held: &[Slip]) -> Turn {
    let player = Player::new(seat, key.card(), log.game().viewer(seat, Some(key)));
    Turn::begin_with(log, player, Chance::new(fresh()), held).unwrap()
}

/// The log with a turn by whoever has the move.
pub fn play(log: &Log, to: Option<&str>, act: impl FnOnce(&mut Turn)) -> Log {
    let seat = log.game().next().unwrap();
    let mut turn = turn(log, seat, &key(seat), &[]);
    act(&mut turn);
    turn.sign(log.clone(), &key(seat), to, START).unwrap()
}

pub fn say(log: &Log, text: &str, to: &str) -> Log {
    play(log, Some(to), |turn| turn.say(text, Vec::new()).unwrap())
}

/// Bob asks for a d20, and keeps the move.
pub fn ask(log: &Log) -> Log {
    play(log, Some("bob"), |turn| turn.roll("d20", Some("morale"), false, false).unwrap())
}

/// Orders out of turn, which revise any that are `held`.
pub fn orders(log: &Log, seat: &str, held: &[Slip]) -> Slip {
    let mut turn = turn(log, seat, &key(seat), held);
    turn.simultaneous("March.").unwrap();
    turn.sign_slips(&key(seat), START).remove(0)
}

pub fn slipping(log: &Log, slip: &Slip) -> Posting {
    Posting { slips: vec![slip.line()], ..named(log) }
}
