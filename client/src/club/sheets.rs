//! Signing up for a tournament at a club.

use super::calling::{addressed_to, call, enquire};
use super::links::read_link;
use super::wire::{Call, Sheet, Signed};
use crate::failure::{Failure, Result};

use crate::records::cards::NamedCard;
use crate::records::{Home, KnownClub, Token};

impl Home {
    /// Gives the tournament's title. The player's games will be offered to him at that club.
    pub fn sign_up(&self, link: &str) -> Result<String> {
        let (address, _, token) = read_link(link)?;
        let card = enquire(self, &address, &Call::default())?.club;
        let own = self.club()?;
        if own.as_ref().is_some_and(|own| own.address != address) {
            return Err(
                Failure::new("you use another club").hint("Send the director your card instead.")
            );
        }
        let club = own.unwrap_or(KnownClub { address, card, code: None });
        let (title, _) =
            self.use_sheet(&club, Sheet { token, title: None, name: Some(self.me()?.name) })?;
        self.lock()?.store_club(Some(&club)).map(|()| title)
    }

    /// Puts the sheet up if it is new.
    pub(crate) fn read_sheet(&self, token: Token, title: &str) -> Result<Vec<NamedCard>> {
        let club = self.club()?.ok_or_else(|| {
            Failure::new("a sign-up link needs a club").hint("Use the members' link of one first.")
        })?;
        let mut entries =
            self.use_sheet(&club, Sheet { token, title: Some(title.to_owned()), name: None })?.1;
        entries.retain(|it| it.card.check().is_ok() && crate::text::slug(&it.name) == it.name);
        Ok(entries)
    }

    pub fn sign_up_link(&self, token: Option<Token>) -> Result<Option<String>> {
        Ok(self.club()?.zip(token).map(|(club, token)| format!("{}#sign-up={token}", club.address)))
    }

    fn use_sheet(&self, club: &KnownClub, sheet: Sheet) -> Result<(String, Vec<NamedCard>)> {
        let asked = Call { sheet: Some(sheet), ..addressed_to(club, self.now()) };
        let signed = Signed::new(Call::PURPOSE, &asked, Some(self.key()?));
        let mut reply = call(self, &club.address, &signed, 0)?;
        let (_, reason) = reply.refusals.pop().unwrap_or_default();
        reply.sheet.ok_or_else(|| Failure::new(format!("the club refused: {reason:.300}")))
    }
}
