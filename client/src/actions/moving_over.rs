//! A game that has moved over from VASSAL: each player's program enters his secrets as part of his turns.

use pbem_core::Turn;
use pbem_vassal::{Entering, SECRETS_DUE};

use crate::failure::Result;
use crate::records::{Home, MyGame};

impl Home {
    /// With whatever can be done about that now. If something fails, the game goes on without it.
    pub(super) fn with_secrets_entered(&self, game: &MyGame, mut turn: Turn) -> Result<Turn> {
        if game.log.game().scenario().value(SECRETS_DUE).is_none() {
            return Ok(turn);
        }
        let draft = turn.draft();
        match self.enter_secrets(game, &mut turn) {
            Ok(()) => Ok(turn),
            Err(_) => self.turn_from(game, Some(draft)),
        }
    }

    fn enter_secrets(&self, game: &MyGame, turn: &mut Turn) -> Result<()> {
        let seat = &game.record.seat;
        if game.is_referee() || !turn.has_move() || !turn.is_deciding() {
            return Ok(());
        }
        let is_due = turn.game().look(turn.viewer(), seat, Entering::is_due);
        let Some(brought) = is_due.then(|| self.brought(game)).flatten() else { return Ok(()) };
        let (module, password) = (self.own_module(game)?, self.vassal_password(game));
        let entering = Entering { brought: &brought, password: password.as_deref() };
        Ok(turn.order_with("bring your secrets over from VASSAL", |rules, outlook, chance| {
            entering.plan(&module, (rules, outlook), chance)
        })?)
    }

    pub(super) fn has_secrets_due(&self, game: &MyGame) -> bool {
        let (played, seat) = (game.log.game(), &game.record.seat);
        played.scenario().value(SECRETS_DUE).is_some()
            && !game.is_referee()
            && !played.has_ended()
            && played.look(&Default::default(), seat, Entering::is_due)
    }

    /// What the player is told until his own have come over.
    pub fn secrets_due(&self, game: &MyGame) -> Option<String> {
        let brought = self.has_secrets_due(game).then(|| self.brought(game))?;
        let (Some(brought), Some(seat)) = (brought, game.log.game().seat(&game.record.seat)) else {
            return Some("This game moved over from VASSAL. To bring your secret pieces and your hand, import its module and your own copy of the very file that it was made from.".to_owned());
        };
        if !brought.knows(&seat.side, &seat.name, self.vassal_password(game).as_deref()) {
            return Some("This game moved over from VASSAL, where you had no side. To bring your secrets, give your VASSAL password once, with an export.".to_owned());
        }
        let turn = game.has_move().then(|| self.begin_turn(game).ok()).flatten();
        Some(match turn.map(|mut turn| self.enter_secrets(game, &mut turn)) {
            Some(Err(failure)) => format!("Your secrets from VASSAL cannot be entered: {}.", failure.reason),
            _ => "Your secrets are coming over from VASSAL. Send each turn as it comes, until the story says that they have come.".to_owned(),
        })
    }
}
