//! A player's turn: unsigned steps, freely undone, that become events only when it is sent.

mod answer;
mod cards;
mod closing;
mod draft;
mod exposing;
mod fouls;
mod invitation;
mod joining;
mod limits;
mod orders;
mod overtaken;
mod pointing;
mod referee;
mod requests;
mod rolls;
mod rounds;
mod searching;
mod secrets;
mod slips;
mod unlocking;

use std::collections::BTreeSet;

pub use cards::CardOrder;
pub use draft::Draft;
use draft::Step;
pub use fouls::FoulProof;
pub use invitation::{Invitation, Invited};
use limits::check_limits;
use pbem_ruleset::{Chance, Line, SeatId, Secrets, Story, advice};

use crate::crypto::{Hash, Hex, KeyCard};
use crate::format::Slip;
use crate::format::body::{Attachment, Body, Dropped, Reply, Roll, Say, Terms};
use crate::game::decks::SEARCH;
use crate::game::{Awaited, Breach, Game, GameEvent, Viewer};
use crate::{Hint, Log, Refusal};

/// A turn being made on a log. After a refusal it is spoilt: start again from its last draft.
pub struct Turn {
    /// The game as the steps so far would leave it.
    game: Game,
    me: SeatId,
    card: KeyCard,
    display: Option<String>,
    viewer: Viewer,
    chance: Chance,
    head: Hash,
    steps: Vec<Step>,
    unsigned: Vec<Unsigned>,
    /// The rolls or the offer that will close the turn.
    rolls: Vec<Roll>,
    offer: Option<Terms>,
    /// How many of the rolls have been placed among the player's words.
    placed: usize,
    /// The race that the referee's next ruling settles.
    dropped: Option<Dropped>,
    lines: Vec<Line>,
    /// The slips to hand that are not yet carried, each with the place of its `on`.
    held: Vec<(Slip, usize)>,
    /// For a player who has not got the move, the slips that he is writing.
    aside: Option<Vec<Body>>,
    /// Whether the player has gone on to play, and so has no objection to the others' usual draws.
    plays_on: bool,
    /// The seals that he was to reveal, and could not.
    withheld: BTreeSet<usize>,
    /// The event that shows a sealer's foul, and that foul in words. Nothing can follow it.
    proof: Option<(Body, String)>,
    /// How many more bytes of events the log can take.
    room: usize,
    /// The blocks that he knows, kept from one order to the next.
    known: Option<Secrets>,
}

/// An event that lacks only its time and signature.
struct Unsigned {
    body: Body,
    next: Option<SeatId>,
    /// The seats that `next` may name.
    onward: Vec<SeatId>,
}

/// Who is taking a turn.
#[derive(Clone)]
#[non_exhaustive]
pub struct Player {
    /// The seat's name.
    pub seat: String,
    /// The card that he signs with.
    pub card: KeyCard,
    /// The name that his `join` shows.
    pub display: Option<String>,
    /// The secrets that he holds, from [`Game::viewer`].
    pub viewer: Viewer,
    /// For a referee who is settling a race, the branch that he drops.
    #[doc(hidden)]
    pub dropped: Option<Dropped>,
}

impl Player {
    /// A player who shows no other name.
    pub fn new(seat: &str, card: KeyCard, viewer: Viewer) -> Self {
        Self { seat: seat.to_owned(), card, display: None, viewer, dropped: None }
    }
}

impl Turn {
    /// Opens the turn with what is owed in any case: a join, or reveals.
    pub fn begin(log: &Log, player: Player, chance: Chance) -> Result<Self, Refusal> {
        let turn = Self::begin_with(log, player, chance, &[])?;
        if turn.is_aside() { Err(not_your_move(log.game())) } else { Ok(turn) }
    }

    /// The same for a player who holds these slips, his own among them. In his move he carries them,
    /// and out of it he writes more.
    #[doc(hidden)]
    pub fn begin_with(
        log: &Log,
        player: Player,
        chance: Chance,
        slips: &[Slip],
    ) -> Result<Self, Refusal> {
        let game = log.game().clone();
        let me = game.seats.named(&player.seat)?;
        if game.seats[me].card.is_some_and(|card| card != player.card) {
            return Err(Refusal::new(format!(
                "the seat {} has passed to another key",
                player.seat
            )));
        }
        let is_aside = match game.next() {
            _ if game.may_rule(me) => false,
            None if game.next_to_publish() == Some(&player.seat) => false,
            None => return Err(Refusal::new("the game is over")),
            Some(next) if next == player.seat => false,
            Some(_) if game.lets_write_aside(&player.seat) => true,
            Some(_) => return Err(not_your_move(&game)),
        };
        let mut turn = Self {
            game,
            me,
            card: player.card,
            display: player.display,
            viewer: player.viewer,
            chance,
            head: log.head(),
            steps: Vec::new(),
            unsigned: Vec::new(),
            rolls: Vec::new(),
            offer: None,
            placed: 0,
            dropped: player.dropped,
            lines: Vec::new(),
            held: log.to_carry(slips),
            aside: is_aside.then(Vec::new),
            plays_on: is_aside,
            withheld: BTreeSet::new(),
            proof: None,
            room: log.room(),
            known: None,
        };
        turn.take_seat()?;
        turn.or_prove(Self::pay_what_is_owed)?;
        Ok(turn)
    }

    /// A copy on which to try a step, and which is never signed.
    fn trial(&mut self, known: Secrets) -> Self {
        Self {
            game: self.game.clone(),
            display: None,
            viewer: self.viewer.clone(),
            chance: Chance::new(self.chance.bytes()),
            steps: Vec::new(),
            unsigned: Vec::new(),
            rolls: self.rolls.clone(),
            offer: self.offer.clone(),
            dropped: None,
            lines: Vec::new(),
            held: self.held.clone(),
            aside: self.aside.clone(),
            withheld: self.withheld.clone(),
            proof: self.proof.clone(),
            known: Some(known),
            ..*self
        }
    }

    /// The game as this turn would leave it so far.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// What the player can open, this turn's seals included.
    pub fn viewer(&self) -> &Viewer {
        &self.viewer
    }

    /// What this turn does so far.
    pub fn lines(&self) -> &[Line] {
        &self.lines
    }

    /// Whether the steps so far leave the move with the player.
    pub fn has_move(&self) -> bool {
        self.game.mover == Some(self.me)
            && self.game.seats[self.me].card.is_none_or(|card| card == self.card)
    }

    /// Says something to everyone.
    pub fn say(&mut self, text: &str, files: Vec<Attachment>) -> Result<(), Refusal> {
        self.take(Step::Say { text: text.to_owned(), files })
    }

    /// Resigns, and reveals the secrets that no player left in the game would hold.
    pub fn resign(&mut self) -> Result<(), Refusal> {
        self.take(Step::Resign)
    }

    /// Closes the turn with an offer.
    pub fn offer(&mut self, terms: Terms) -> Result<(), Refusal> {
        self.take(Step::Offer { terms })
    }

    /// The terms that would take back the player's last turn, and all since.
    #[doc(hidden)]
    pub fn last_turn(&self) -> Result<Terms, Refusal> {
        let to = self.game.before_last_turn(self.me).ok_or_else(|| {
            Refusal::new("you have sent no turn to take back")
                .hint(advice!(Hint::Undo, " takes back what is not yet sent."))
        })?;
        Ok(Terms::Takeback { to })
    }

    /// Accepts or declines the open offer.
    pub fn reply(&mut self, accept: bool) -> Result<(), Refusal> {
        self.take(Step::Reply { accept })
    }

    fn take(&mut self, step: Step) -> Result<(), Refusal> {
        self.check_no_proof()?;
        let is_words =
            matches!(step, Step::Say { .. } | Step::Cards { order: CardOrder::Refuse { .. } });
        if self.offer.is_some() && !is_words {
            return Err(Refusal::new("your offer closes this turn").hint(advice!(
                "Send it, or take it back with ",
                Hint::Undo,
                "."
            )));
        }
        if step.is_play() && !std::mem::replace(&mut self.plays_on, true) {
            self.pay_for_cards()?;
        }
        self.or_prove(|turn| turn.write_step(step.clone()).and_then(|()| turn.pay_what_is_owed()))?;
        self.steps.push(step);
        Ok(())
    }

    fn write_step(&mut self, step: Step) -> Result<(), Refusal> {
        match step {
            Step::Say { text, files } => {
                let text = self.after_rolls(text);
                self.write_say(Say { text, files: Some(files).filter(|files| !files.is_empty()) })?
            }
            Step::Order { planned, .. } => {
                planned.into_iter().try_for_each(|event| self.write_planned(event))?
            }
            Step::Roll { typed, purpose, secret, refill } => {
                self.add_rolls(&typed, purpose, secret, refill)?
            }
            Step::Seal { label, .. } if label.starts_with(SEARCH) && self.game.has_cards() => {
                return Err(Refusal::new(
                    "a label that starts with \"search of\" marks a search of a pile",
                )
                .hint("Give the note another label."));
            }
            Step::Seal { label, text, holders } => self.write_note(&label, text, holders)?,
            Step::Orders { text } => self.write_simultaneous(text)?,
            Step::Reveal { seal } => self.write_reveal(seal)?,
            Step::Rule { decision, text } => self.write_ruling(decision, text)?,
            Step::Deputy { card } => self.write_appointment(card)?,
            Step::Close { text } => self.write_closing(text)?,
            Step::Cards { order } => self.write_cards(order)?,
            Step::Unlock { cards } => self.write_unlocks(&cards)?,
            Step::Resign => self.write_resignation()?,
            Step::Offer { terms } => self.add_offer(terms)?,
            Step::Reply { accept } => {
                let offer =
                    self.game.open_offer().ok_or_else(|| Refusal::new("no offer is open"))?;
                if accept && let Awaited::Reply { terms, .. } = self.game.awaited() {
                    if let Terms::Takeback { to } = terms {
                        self.game.check_takeback(to).map_err(|refusal| {
                            refusal.hint(advice!(
                                "Answer with ",
                                Hint::Decline,
                                ", and offer an earlier point."
                            ))
                        })?;
                    }
                    self.share_before_leaving(&terms)?;
                }
                self.write(if accept { Body::Accept } else { Body::Decline }(Reply { offer }))?;
            }
        }
        Ok(())
    }

    /// Writes all that needs no decision.
    fn pay_what_is_owed(&mut self) -> Result<(), Refusal> {
        self.share_with_substitutes()?;
        if self.has_move() {
            self.carry_slips(self.carries_orders())?;
            self.close_if_full()?;
        }
        self.pay_for_cards()?;
        self.reveal_what_is_owed()
    }

    /// Plays an event, keeping the move if that is allowed.
    fn write(&mut self, body: Body) -> Result<(), Refusal> {
        self.write_on(body, None)
    }

    /// `on` is as in a [`GameEvent`].
    fn write_on(&mut self, body: Body, on: Option<usize>) -> Result<(), Refusal> {
        let size = check_limits(&body)?;
        if self.aside.is_some() {
            return self.write_slip(body);
        }
        if !self.game.is_free_of_turn(self.me, &body) {
            self.check_move()?;
        }
        if let Body::Deal(deal) = &body
            && !self.game.is_brought_by(self.game.events)
        {
            self.check_cards_have_come(&deal.route.from)?;
        }
        let mut story = Story::told();
        let event = GameEvent { on, ..GameEvent::drafted(self.me, body.clone()) };
        let onward = self.game.play(event, &mut story).map_err(|breach| {
            let is_sealers = matches!(breach, Breach::Sealer { .. });
            let refusal = Refusal::from(breach);
            self.proof = is_sealers.then(|| (body.clone(), refusal.reason.clone()));
            refusal
        })?;
        self.room = self.room.saturating_sub(size);
        self.keep_known(&body);
        let next = onward.iter().copied().find(|&seat| seat == self.me).or(onward.first().copied());
        let name = next.map(|seat| self.game.seats.name(seat).to_owned());
        // The id is not known until signing, and nothing later in the same turn depends on it.
        self.game.pass(&onward, name.as_deref(), Hex([0; 32]))?;
        self.unsigned.push(Unsigned { body, next, onward });
        self.lines.extend(self.game.lines_of(story));
        Ok(())
    }

    fn check_move(&self) -> Result<(), Refusal> {
        let reason = match self.game.next() {
            _ if self.has_move() => return Ok(()),
            Some(_) if self.aside.is_some() => return Err(not_your_move(&self.game)),
            Some(next) if self.game.seats[self.me].is_referee() => {
                return Err(Refusal::new(format!("it is {next}'s move"))
                    .hint("Out of turn a referee can make a ruling, or reveal a secret."));
            }
            Some(next) => format!("your turn is complete, and the move passes to {next}"),
            None => "your turn is complete, and it ends the game".to_owned(),
        };
        Err(Refusal::new(reason).hint(advice!(
            "Send it with ",
            Hint::Send,
            ", or step back with ",
            Hint::Undo,
            "."
        )))
    }

    /// Words thought of after the move has passed go in before the event that passed it.
    fn write_say(&mut self, say: Say) -> Result<(), Refusal> {
        let (passed, by_referee) = (!self.has_move(), self.game.seats[self.me].is_referee());
        let Some(last) = self
            .unsigned
            .pop_if(|last| passed && !by_referee && !matches!(last.body, Body::Join(_)))
        else {
            return self.write(Body::Say(say));
        };
        check_limits(&Body::Say(say.clone()))?;
        let mut story = Story::told();
        self.game.say(self.me, &say, &mut story);
        self.lines.extend(self.game.lines_of(story));
        self.unsigned.push(Unsigned {
            body: Body::Say(say),
            next: Some(self.me),
            onward: vec![self.me],
        });
        self.unsigned.push(last);
        Ok(())
    }
}

fn not_your_move(game: &Game) -> Refusal {
    let reason = match game.is_joining() && game.joins_together() {
        true => "not everyone has joined yet".to_owned(),
        false => format!("it is {}'s move", game.next().unwrap_or("nobody")),
    };
    Refusal::new(reason).hint(advice!(
        "When the reply comes, take it in with ",
        Hint::Receive.with("FILE"),
        "."
    ))
}
