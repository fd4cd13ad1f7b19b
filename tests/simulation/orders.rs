//! What people type into a turn. Much of it is refused, as a player's mistakes are.

use pbem_core::{Awaited, CardOrder, Decision, Refusal, Terms, Turn};
use serde_json::Value;

use crate::luck::Luck;
use crate::opening::{DECK, Setting};
use crate::world::{BOB, Seat};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Order {
    Say,
    Roll,
    SealNote,
    RevealNote,
    SealOrders,
    OfferDraw,
    OfferTakeback,
    Resign,
    HideBlock,
    LabelBlock,
    Draw,
    DrawMany,
    DealToAnother,
    PlayCard,
    PlayFaceDown,
    TakeAtRandom,
    /// Shuffles the cards that were played face down into the deck, and draws.
    DrawFromPlayed,
    Unlock,
    Refuse,
    /// Gives a block a secret value.
    SetOnBlock,
    HandlePiece,
    HandleCard,
    // The referee's.
    Note,
    Takeback,
    Forfeit,
    Pass,
    CloseRound,
}

use Order::*;

pub const RULINGS: [Order; 8] =
    [Note, Note, Takeback, Takeback, Forfeit, Pass, CloseRound, CloseRound];

/// `_` is a piece, and in the second list a card.
const PIECE_ORDERS: [&str; 12] = [
    "move _ to 90,90",
    "conceal _",
    "hide _",
    "unhide _",
    "show _ to SEAT",
    "lower _",
    "put _ in cup",
    "place Cart at cup",
    "draw cup",
    "draw cup secretly",
    "add 1 to Score",
    "mark Turn 1",
];
const CARD_ORDERS: [&str; 7] = [
    "put _ at 30,30",
    "put _ at 30,60 face down",
    "turn-over _",
    "discard _",
    "take _",
    "put _ under main",
    "take A from main",
];

fn any_piece(turn: &Turn, luck: &mut Luck, fits: impl Fn(&Value) -> bool) -> String {
    let listed = turn.game().listed(turn.viewer());
    let pieces = listed["pieces"].as_array().unwrap().iter().filter(|it| fits(it));
    luck.pick(Vec::from_iter(pieces))
        .and_then(|it| it["id"].as_str())
        .unwrap_or_default()
        .to_owned()
}

impl Order {
    pub fn habits(setting: &Setting, luck: &mut Luck) -> Vec<Self> {
        let mut weighted = vec![(6, Roll), (2, SealNote), (1, RevealNote), (4, SealOrders)];
        weighted.extend([(1, OfferDraw), (1, OfferTakeback), (1, Resign)]);
        if setting.has_blocks {
            weighted.extend([(6, HideBlock), (3, LabelBlock)]);
        }
        if setting.has_cards {
            weighted.extend([
                (6, Draw),
                (2, DrawMany),
                (3, DealToAnother),
                (2, PlayCard),
                (4, PlayFaceDown),
            ]);
            weighted.extend([(2, TakeAtRandom), (3, DrawFromPlayed), (2, Unlock), (1, Refuse)]);
        }
        if setting.handles_pieces {
            weighted.extend([(6, SetOnBlock), (24, HandlePiece), (18, HandleCard), (6, Unlock)]);
        }
        [luck.lopsided(&weighted), vec![Say, Say, Say, Roll, Roll]].concat()
    }

    /// `words` is the text of an order that has one. An open offer is answered first.
    pub fn give(
        self,
        turn: &mut Turn,
        me: Seat,
        words: &str,
        luck: &mut Luck,
    ) -> Result<(), Refusal> {
        if turn.has_move() && matches!(turn.game().awaited(), Awaited::Reply { .. }) {
            turn.reply(luck.one_in(2))?;
            if !self.has_words() {
                return Ok(());
            }
        }
        let others = turn.game().seats().iter().filter(|it| it.name != me && !it.is_referee());
        let other = luck.pick(others).unwrap().name.clone();
        let deal = |count, to| CardOrder::Deal { from: DECK.to_owned(), count, to };
        match self {
            Say => turn.say(words, Vec::new()),
            Roll => turn.roll("d6", None, false, false),
            SealNote => turn.seal(me, words, None),
            RevealNote => turn.reveal(me),
            SealOrders => turn.simultaneous(words),
            OfferDraw => turn.offer(Terms::Draw),
            OfferTakeback => turn.offer(turn.last_turn()?),
            Resign => turn.resign(),
            HideBlock => turn.order("place Scout at 50,50 hidden"),
            LabelBlock => turn.order(&format!("label Scout as {words}")),
            SetOnBlock => turn.order("place Scout at 70,70 concealed").and_then(|()| {
                let piece =
                    any_piece(turn, luck, |it| it["secret"] == true && it["name"] == "Scout");
                turn.order(&format!("set Plan of {piece} to {words}"))
            }),
            HandlePiece => {
                let piece = any_piece(turn, luck, |_| true);
                turn.order(
                    &luck.pick(PIECE_ORDERS).unwrap().replace('_', &piece).replace("SEAT", &other),
                )
            }
            HandleCard => {
                let piles = turn.game().cards(turn.viewer()).into_iter().flat_map(|it| it.piles);
                let cards = piles.filter(|it| it.name != DECK).flat_map(|it| it.cards);
                let card = luck.pick(Vec::from_iter(cards)).map_or(0, |it| it.number);
                turn.order(&luck.pick(CARD_ORDERS).unwrap().replace('_', &format!("c{card}")))
            }
            Draw => turn.cards(deal(1, None)),
            DrawMany => turn.cards(deal(2 + luck.below(2), None)),
            DealToAnother => turn.cards(deal(1, Some(other))),
            PlayCard | PlayFaceDown => {
                let card = first_in_hand(turn, me);
                turn.cards(CardOrder::Play { card, face_down: self == PlayFaceDown, to: None })
            }
            TakeAtRandom => turn.cards(CardOrder::TakeAtRandom { from: other, to: None }),
            DrawFromPlayed => {
                let with = vec!["face-down".to_owned()];
                turn.cards(CardOrder::Shuffle { pile: DECK.to_owned(), with, cards: Vec::new() })?;
                turn.cards(deal(1, None))
            }
            Unlock => turn.cards(CardOrder::Unlock { cards: Vec::new() }),
            Refuse => turn.cards(CardOrder::Refuse { cards: Vec::new() }),
            Note => turn.rule(Decision::Note, words),
            Takeback => turn.rule(Decision::Takeback { to: 2 + luck.below(10) }, words),
            Forfeit => turn.rule(Decision::Forfeit { seat: BOB.to_owned() }, words),
            Pass => turn.rule(turn.passing(&other)?, words),
            CloseRound => turn.close_round(""),
        }
    }

    pub fn has_words(self) -> bool {
        self.is_secret() || matches!(self, Say | Note | Takeback | Forfeit | Pass)
    }

    pub fn is_secret(self) -> bool {
        matches!(self, SealNote | SealOrders | LabelBlock | SetOnBlock)
    }
}

fn first_in_hand(turn: &Turn, me: Seat) -> String {
    let piles = turn.game().cards(turn.viewer()).into_iter().flat_map(|table| table.piles);
    let mut hand = piles.filter(|pile| pile.owner.as_deref() == Some(me)).flat_map(|it| it.cards);
    hand.next().map(|card| format!("#{}", card.number)).unwrap_or_default()
}
