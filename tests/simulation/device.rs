//! One home, and the commands that its player can run. Every call into the client is here, in the
//! order in which the command of that name makes them.

use std::cell::RefCell;
use std::sync::Arc;

use pbem_client::actions::Received;
use pbem_client::club::{Errand, is_link, receipts};
use pbem_client::delivery::{Carrier, Dispatch, Packet, Went};
use pbem_client::failure::{Exit, Failure, Result};
use pbem_client::judging::tournament::{Papers, System, Terms, Wishes};
use pbem_client::parcels::Parcel;
use pbem_client::records::cards::NamedCard;
use pbem_client::records::{Berth, Home, MyGame};
use pbem_core::{Invitation, Key, KeyCard, Refusal, Turn};

use crate::computer::Computer;
use crate::world::Seat;

pub const DAYS_A_MOVE: u16 = 7;

type Drafted = std::result::Result<(), Refusal>;

pub struct Device {
    pub computer: Arc<Computer>,
    home: Home,
    /// What the player has been told since this was last emptied. A note has no `Exit`.
    pub told: RefCell<Vec<(Option<Exit>, String)>>,
}

/// How a turn went out.
#[derive(Default)]
pub struct Sent {
    /// Whether the player was told that everyone can get it at the club.
    pub is_posted: bool,
    /// What he was given to mail.
    pub parcel: Option<String>,
}

impl Device {
    pub fn on(computer: Computer) -> Self {
        let computer = Arc::new(computer);
        Self { home: Home::on(computer.clone()).remembering(), computer, told: RefCell::default() }
    }

    fn run<T>(&self, command: impl FnOnce(&Home) -> Result<T>) -> Option<T> {
        command(&self.home).map_err(|failure| self.tell(failure)).ok()
    }

    fn tell(&self, failure: Failure) {
        self.told.borrow_mut().push((Some(failure.exit), failure.reason));
    }

    fn report(&self, received: Received) {
        self.told.borrow_mut().extend(received.notes.iter().map(|it| (None, it.to_string())));
        received.failures.into_iter().for_each(|failure| self.tell(failure));
    }

    fn name(&self) -> Result<String> {
        self.home.game_names().pop().ok_or_else(|| Failure::new("no game is here"))
    }

    pub fn game(&self) -> Option<MyGame> {
        let name = self.name().ok()?;
        self.run(|home| home.game(&name))
    }

    /// The steps of the draft that the next `send` would sign.
    pub fn drafted(&self, game: &MyGame) -> Vec<String> {
        self.home.draft(game).ok().flatten().map(|draft| draft.steps()).unwrap_or_default()
    }

    /// Signs a turn that is neither stored nor sent.
    pub fn rehearse(&self, game: &MyGame, step: impl FnOnce(&mut Turn) -> Drafted) -> Result<()> {
        let mut turn = self.home.turn(game)?;
        step(&mut turn)?;
        Ok(turn.sign(game.log.clone(), self.home.key()?, None, self.home.now()).map(drop)?)
    }

    pub fn restore_key(&self, key: &Key, name: Seat) {
        self.run(|home| home.lock()?.restore_key(key, Some(name)));
    }

    pub fn new_game(&self, invitation: Invitation) {
        self.run(|home| home.lock()?.start_with_people("ice", invitation));
    }

    pub fn new_tournament(&self, scenario: &str, players: &[(Seat, KeyCard)]) {
        let terms = Terms {
            title: "Cup".to_owned(),
            system: System::Knockout,
            days: Some(DAYS_A_MOVE),
            scenario: scenario.to_owned(),
            ..Terms::default()
        };
        let roster =
            players.iter().map(|(name, card)| NamedCard::new(name, *card).into()).collect();
        self.run(|home| {
            let locked = home.lock()?;
            let name = locked.open_tournament(terms, roster, &Papers::default())?;
            locked.start_round(&name, &Wishes::default())
        });
    }

    pub fn join(&self, letter: &str) {
        self.run(|home| {
            let linked = is_link(letter).then(|| home.follow(letter)).transpose()?;
            let locked = home.lock()?;
            linked.iter().try_for_each(|linked| locked.keep_link(linked))?;
            locked.join(&linked.map_or(letter.into(), |it| it.log()), None, None)
        });
    }

    pub fn receive(&self, letters: &[String]) {
        self.run(|home| {
            let (links, files): (Vec<_>, Vec<_>) = letters.iter().partition(|it| is_link(it));
            let links = links.into_iter().map(|it| home.follow(it)).collect::<Result<Vec<_>>>()?;
            let files = files.into_iter().map(|it| Parcel::named("mail", it.clone().into()));
            let received = home.take_in(links, |locked| locked.receive(files.collect(), false));
            received.map(|it| self.report(it))
        });
    }

    /// `receive --settle`
    pub fn settle(&self, log: String) {
        let parcels = vec![Parcel::named("mail", log.into())];
        self.run(|home| {
            home.take_in(Vec::new(), |it| it.receive(parcels, true)).map(|it| self.report(it))
        });
    }

    /// Gives the links of any invitations.
    pub fn fetch(&self) -> Vec<String> {
        self.run(|home| home.sync(Errand::default()).map(|it| self.report(it)));
        self.home.club_invitations().into_iter().map(|(_, link)| link).collect()
    }

    /// One round of `pbem watch`.
    pub fn watch(&self) {
        let (told, failures) = self.home.referee_unattended();
        self.report(Received {
            notes: told.into_iter().map(Into::into).collect(),
            failures,
            ..Received::default()
        });
        self.fetch();
    }

    /// Any command that adds to the draft. Says whether it did.
    pub fn draft(&self, step: impl FnOnce(&mut Turn) -> Drafted) -> bool {
        let drafted = self.run(|home| {
            let locked = home.lock()?;
            locked.add_to_draft(&locked.game_to_play(&self.name()?)?, |turn| Ok(step(turn)?))
        });
        drafted.is_some()
    }

    pub fn undo_all(&self) {
        self.run(|home| home.lock()?.undo(&home.game(&self.name()?)?, usize::MAX));
    }

    pub fn send(&self, as_text: bool, to: Option<Seat>, again: bool) -> Sent {
        let sent = self.run(|home| {
            let seen = home.game(&self.name()?)?;
            let news = home.catch_up(Some(seen.record.game))?;
            let is_evidence = news.failures.iter().any(|it| it.exit == Exit::Evidence);
            let (by, posts_later) = (as_text.then_some(Carrier::Text), news.is_club_down);
            self.report(news);
            if is_evidence || home.game(&seen.name)?.log.head() != seen.log.head() {
                return Err(Failure::new("there is news of the game, so nothing was signed"));
            }
            let mut delivery = home.deliver(
                &seen.name,
                Dispatch { by, to, again, posts_later, ..Dispatch::default() },
            )?;
            let is_posted = delivery.posted.is_some() && delivery.absent().is_empty();
            delivery.posted.take().into_iter().for_each(|news| self.report(news));
            self.told.borrow_mut().extend(delivery.notes.into_iter().map(|note| (None, note)));
            let Went::ByHand(Packet::File { text, .. } | Packet::Text { text }) = delivery.went
            else {
                return Ok(Sent { is_posted, parcel: None });
            };
            self.run(|home| home.note_handed_over(&delivery.game));
            Ok(Sent { is_posted, parcel: Some(text) })
        });
        sent.unwrap_or_default()
    }

    /// With `--game`, if there is one.
    pub fn use_club(&self, link: &str) {
        self.run(|home| {
            let club = home.choose_club(link)?;
            if let Some(game) = self.game() {
                home.lock()?.take_to(Berth::new(game.record.game, club))?;
            }
            Ok(())
        });
    }

    pub fn leave_club(&self) {
        self.run(|home| home.leave_club(None).map(|it| self.report(it)));
    }

    /// `club receipts`, and then `verify --receipts`. Gives why they were not believed.
    pub fn doubt_of_receipts(&self, game: &MyGame) -> Option<String> {
        let file = self.home.latest_receipts(game).ok()?;
        let signed: Vec<_> = serde_json::from_str(&file).unwrap();
        receipts::check(&signed, &self.game()?.log).err().map(|failure| failure.reason)
    }

    pub fn appoint_deputy(&self) {
        self.run(|home| {
            let locked = home.lock()?;
            locked.appoint_deputy(&locked.game_to_play(&self.name()?)?)
        });
    }

    /// `deputy export` on the player's device, and `deputy serve` on this one.
    pub fn serve_as_deputy_of(&self, player: &Self, game: &MyGame) -> bool {
        self.run(|home| home.lock()?.serve_as_deputy(player.home.commission(game, None)?)).is_some()
    }
}
