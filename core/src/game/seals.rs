//! Sealing secrets, and revealing them.

use base64::prelude::{BASE64_STANDARD, Engine};
use pbem_ruleset::{Line, SeatId, Story, Waiting, prose};

use super::ledger::{HeldBox, Seal};
use super::position::Change;
use super::{Breach, Game};
use crate::Refusal;
use crate::crypto::KeyCard;
use crate::crypto::seal::{Opening, box_length};
use crate::format::body::{self, Boxed, Purpose, Reveal};

impl Game {
    pub(super) fn seal(
        &mut self,
        by: SeatId,
        body: body::Seal,
        story: &mut Story,
    ) -> Result<(), Refusal> {
        let purpose = body.purpose().ok_or_else(|| Refusal::new("a seal has at most one of `round`, `card` and `deck`, and a `counter` only with a `round`"))?;
        let (body::Seal { label, commit, boxes: listed, .. }, seq) = (body, self.events);
        let mut boxes: Vec<HeldBox> = Vec::new();
        for Boxed { to: name, base64 } in listed {
            let to = self.seats.named(&name)?;
            if boxes.iter().any(|held| held.to == to) {
                return Err(Refusal::new(format!("{name} has two boxes of one seal")));
            }
            let card =
                self.seats[to].card.ok_or_else(|| Refusal::new(format!("{name} has no key")))?;
            boxes.push(self.read_box(by, to, card, &base64)?);
        }
        if !boxes.iter().any(|held| held.to == by) {
            return Err(Refusal::new("the sealer must be among a secret's holders"));
        }
        let known_as = label.clone();
        let mut seal = Seal {
            by,
            seq,
            label,
            known_as,
            purpose,
            commit,
            boxes,
            blocks: None,
            rolls: Vec::new(),
            revealed: None,
            waived: None,
        };
        if !self.is_open_table() {
            self.fit_to_rules(&mut seal)?;
        }
        match purpose {
            Purpose::Note => {}
            Purpose::Orders(round) => self.enter_round(by, round)?,
            Purpose::Card(card) => self.seal_card(by, card, &seal.holders())?,
            Purpose::DeckKey => self.seal_deck_key(by, &seal.holders())?,
        }
        story.tell(|| {
            let holders = prose::list(self.seats.names(&seal.holders()));
            let (name, secret) = (self.seats.name(by), self.name_secret(&seal, "a ", ""));
            let text = format!("{name} seals {secret}, which only {holders} can read.");
            Line { routine: self.is_a_blocks(&seal), ..Line::new(text) }
        });
        let is_ruled = seal.is_ruled();
        self.seals.add(&self.seats[by].side, seal)?;
        if is_ruled { self.advance(Change::Sealed(seq), story).map(drop) } else { Ok(()) }
    }

    /// A label that no player chose is a code, so the story says what that secret is about.
    fn name_secret(&self, seal: &Seal, article: &str, whose: &str) -> String {
        let label = &seal.known_as;
        let about = match seal.purpose {
            Purpose::Card(_) => "a card".to_owned(),
            _ if self.is_a_blocks(seal) => {
                format!("piece {}", label.split('/').next().unwrap_or_default())
            }
            _ if seal.is_ruled() => format!("the {}", label.replace('-', " ")),
            _ => return format!("{whose}\"{}\"", seal.label),
        };
        format!("{}secret about {about}", if whose.is_empty() { article } else { whose })
    }

    /// Whether it holds a state of one of the table's secret pieces.
    pub(crate) fn is_a_blocks(&self, seal: &Seal) -> bool {
        seal.is_ruled() && self.has_pieces()
    }

    pub(super) fn read_box(
        &self,
        by: SeatId,
        to: SeatId,
        card: KeyCard,
        base64: &str,
    ) -> Result<HeldBox, Refusal> {
        let bytes = BASE64_STANDARD.decode(base64).map_err(|_| {
            Refusal::new(format!("the box for {} is not padded base64", self.seats.name(to)))
        })?;
        Ok(HeldBox { to, card, bytes: bytes.into(), seq: self.events, by })
    }

    /// Enforced rules fix a seal's label, holders and length.
    fn fit_to_rules(&self, seal: &mut Seal) -> Result<(), Refusal> {
        let side = &self.seats[seal.by].side;
        let awaited = |waiting: &Waiting| matches!(waiting, Waiting::Seal { label, .. } if self.seals.numbered(side, label) == seal.label);
        if let Waiting::Seal { label, blocks, .. } = self.expect("that seal", awaited)? {
            (seal.known_as, seal.blocks) = (label, Some(blocks));
            if seal.boxes.iter().any(|held| held.bytes.len() != box_length(blocks)) {
                return Err(Refusal::rule(
                    "Secrets",
                    "a box is not of the length that the rules fix",
                ));
            }
        }
        let mut holders = seal.holders();
        holders.sort_unstable();
        if holders != self.seats.confidants(seal.by) {
            return Err(Refusal::rule(
                "Secrets",
                "the holders must be just the sealer's side and the referee",
            ));
        }
        Ok(())
    }

    pub(super) fn reveal(
        &mut self,
        by: SeatId,
        reveal: Reveal,
        story: &mut Story,
    ) -> Result<(), Breach> {
        let (seq, opening) =
            (reveal.seal, Opening { salt: reveal.salt, value: reveal.value.into() });
        let seal = self.seals.unrevealed(seq)?;
        let mut asked =
            self.ask.iter().filter_map(|ask| ask.listed.as_ref()).flat_map(|(rolls, _)| rolls);
        if asked.any(|roll| roll.seal == Some(seq)) {
            return Err(Refusal::new("a secret roll on that seal has yet to be answered").into());
        }
        if let Purpose::Orders(round) = seal.purpose
            && round >= self.open_round()
            && !self.has_ended()
        {
            return Err(Refusal::new(format!("round {round} is not closed")).into());
        }
        if seal.is_ruled() && !self.has_ended() {
            self.expect("that reveal", |waiting| {
                matches!(waiting, Waiting::Reveal { label, .. } if self.position.hidden.get(label).copied() == Some(seq))
            })?;
        }
        if opening.commit(self.id, self.seats.name(seal.by), &seal.label) != seal.commit {
            return Err(Refusal::new(format!("this is not what was sealed in event {seq}")).into());
        }
        if let Some(held) = self.wrong_box(seq, &opening) {
            let name = self.seats.name(held.to);
            let reason =
                format!("the box for {name} in event {} did not hold the sealed value", held.seq);
            return Err(self.blame(held.by, held.seq, Refusal::new(reason)));
        }
        story.tell(|| {
            let (name, sealer) = (self.seats.name(by), self.seats.name(seal.by));
            let whose = if by == seal.by { String::new() } else { format!("{sealer}'s ") };
            let secret = self.name_secret(seal, "the ", &whose);
            let text = format!("{name} reveals {secret}, sealed in event {seq}:");
            // The rules tell their own secrets.
            Line { routine: seal.is_ruled(), ..Line::new(text) }
                .quoting(&self.spell_secret(seal, &opening))
        });
        self.rolled += seal.rolls.len();
        let (at, sealer, purpose) = (self.events, seal.by, seal.purpose);
        self.reveal_for_cards(sealer, purpose, &opening, story)
            .map_err(|refusal| self.blame(sealer, seq, refusal))?;
        self.seals.close(seq, |seal| seal.revealed = Some((at, opening.into())));
        let label = &self.seals[seq].known_as;
        if self.position.hidden.get(label) == Some(&seq) {
            self.position.public.insert(label.clone());
        }
        Ok(())
    }

    /// The first box of a seal that is not what its opening gives.
    pub(crate) fn wrong_box(&self, seq: usize, opening: &Opening) -> Option<&HeldBox> {
        let seal = &self.seals[seq];
        seal.boxes.iter().find(|held| {
            let right =
                opening.boxed(seal.commit, self.seats.name(held.to), &held.card, seal.blocks);
            right.as_deref() != Some(&held.bytes)
        })
    }

    /// Lays a fault that a reveal has shown on `by`, for what he signed in event `seq`.
    pub(super) fn blame(&self, by: SeatId, seq: usize, refusal: Refusal) -> Breach {
        match self.seats[by].card_at(seq) {
            Some(card) => {
                Breach::Sealer { name: self.seats.name(by).to_owned(), card: card.into(), refusal }
            }
            None => refusal.into(),
        }
    }
}
