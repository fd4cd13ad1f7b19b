//! What kind of game a seed is, and how it begins.

use pbem_core::{DiceFrom, Invitation, Invited, Scenario};

use crate::device::DAYS_A_MOVE;
use crate::luck::Luck;
use crate::network::{BOBS_CLUB, HONEST_CLUB, OVERHEARD_CLUB};
use crate::world::{BOB, JUDGE, Seat, World};

pub const DECK: &str = "main";

/// From this seed on, players mostly handle pieces, cups and the cards on the map.
pub const AT_THE_TABLE: u64 = 10_000;

#[derive(Debug)]
pub struct Setting {
    /// The first starts the game.
    pub seats: Vec<Seat>,
    pub bob_cheats: bool,
    /// Whether the referee directs a tournament, with `watch` running.
    pub is_directed: bool,
    /// The honest club's address.
    pub club: Option<&'static str>,
    pub has_blocks: bool,
    pub has_cards: bool,
    pub handles_pieces: bool,
    pub usual_draw: Option<usize>,
}

impl Setting {
    pub fn draw(seed: u64, luck: &mut Luck) -> Self {
        let is_directed = luck.one_in(4);
        let mut seats = if luck.one_in(2) { vec!["alice", BOB] } else { vec![BOB, "alice"] };
        if !is_directed && luck.one_in(4) {
            seats.push("carol");
        }
        if is_directed || luck.one_in(2) {
            seats.insert(0, JUDGE);
        }
        let club = match luck.below(12) {
            0..4 if !is_directed => None,
            4 => Some(OVERHEARD_CLUB),
            _ => Some(HONEST_CLUB),
        };
        Self {
            seats,
            bob_cheats: !luck.one_in(3),
            is_directed,
            club,
            has_blocks: luck.one_in(4) || seed >= AT_THE_TABLE,
            has_cards: luck.one_in(3) || seed >= AT_THE_TABLE,
            handles_pieces: seed >= AT_THE_TABLE,
            usual_draw: (!luck.one_in(3)).then_some(1),
        }
    }

    fn scenario(&self) -> String {
        let mut lines = Vec::new();
        if self.has_blocks {
            lines.extend(
                [
                    "rules = 'table'",
                    "counters = [{ name = 'Scout' }, { name = 'Cart' }]",
                    "tray = [{ name = 'Reserve', counters = ['Scout'] }]",
                    "maps = [{ name = 'Field', size = [200, 200] }]",
                ]
                .map(str::to_owned),
            );
        }
        if self.has_cards {
            lines.push(format!("decks.{DECK}.cards = ['A', 'B', 'C', 'D']"));
            lines.extend(self.usual_draw.map(|draw| format!("decks.{DECK}.draw = {draw}")));
        }
        if self.handles_pieces {
            lines.push("decks.blank-tokens = { cards = [1, 2, 3], aside = true }".to_owned());
            lines.push(
                "pieces = [{ counter = 'Cart', at = [9, 9] }, { counter = 'Cart', at = [9, 9] }]"
                    .to_owned(),
            );
        }
        lines.join("\n")
    }
}

impl World {
    pub fn open(&mut self) {
        let (seats, creator) = (self.setting.seats.clone(), self.setting.seats[0]);
        if let Some(address) = self.setting.club {
            self.club.link = self.network.start(address, None);
            for &seat in &seats {
                if self.setting.is_directed || !self.luck.one_in(5) {
                    self.use_club(seat);
                }
            }
        }
        if creator == BOB && self.setting.bob_cheats && self.luck.one_in(2) {
            self.tell(format!("bob uses his own club, at {BOBS_CLUB}"));
            let link = self.bobs_link();
            self.device(BOB).use_club(&link);
        }
        self.start_game();
        self.send(creator, None, false);
        // In the other games they join amid the mishaps.
        let rounds = if self.luck.one_in(8) { 0 } else { 2 };
        for &seat in seats.iter().cycle().skip(1).take(rounds * seats.len()) {
            self.catch_up(seat);
            let Some(game) = self.game(seat) else { continue };
            let is_seating = game.log.game().seats().iter().any(|it| !it.joined);
            if is_seating && (game.has_move() || game.owes_slip()) {
                self.send(seat, None, false);
            }
        }
        // Little can be done with cards until they are shuffled.
        for _ in 0..if self.setting.has_cards { rounds } else { 0 } {
            self.play_on();
        }
    }

    fn start_game(&mut self) {
        let (scenario, creator) = (self.setting.scenario(), self.setting.seats[0]);
        let cards = self.setting.seats.iter().map(|&seat| (seat, self.people[seat].key.card()));
        let cards = Vec::from_iter(cards);
        if self.setting.is_directed {
            self.tell("judge starts a tournament");
            self.device(JUDGE).new_tournament(&scenario, &cards[1..]);
            return self.look();
        }
        let invited = cards.into_iter().map(|(seat, card)| {
            let mut invited = Invited::new(seat);
            (invited.card, invited.side) =
                (Some(card), (seat == JUDGE).then(|| "referee".to_owned()));
            invited
        });
        let mut invitation =
            Invitation::new("Ice", Scenario::parse(&scenario).unwrap(), invited.collect());
        invitation.days_per_move = Some(DAYS_A_MOVE);
        if creator == JUDGE {
            invitation.dice = self.luck.one_in(4).then_some(DiceFrom::Referee);
            invitation.together = self.luck.one_in(2);
            invitation.private_hands = self.setting.has_cards && self.luck.one_in(2);
        }
        let Invitation { dice, together, private_hands, .. } = invitation;
        self.tell(format!("{creator} starts a game: dice {dice:?}, together {together}, private hands {private_hands}"));
        self.device(creator).new_game(invitation);
        self.look();
    }
}
