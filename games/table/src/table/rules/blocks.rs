//! Concealed and hidden pieces. Each state that one has been in is a seal of its own, so revealing
//! it shows its whole history, and nothing of any other.

use std::sync::Arc;

use pbem_ruleset::{Line, Refusal, Story, data, prose};
use serde_json::Value;

use super::acts::units;
use crate::table::scenario::Spot;
use crate::table::state::{Block, Id, Owed, Piece, Table, seal_label};

const MOST_SEALS: usize = 1000;

impl Table {
    fn add_block(
        &mut self,
        spot: Option<Spot>,
        back: Option<usize>,
        pool: Option<usize>,
    ) -> Result<Id, Refusal> {
        back.map_or(Ok(()), |it| self.scenario.check_counter(it))?;
        spot.map_or(Ok(()), |spot| self.scenario.check_spot(spot))?;
        let (id, height) = (self.next_id()?, self.next_height());
        let side = self.side_of(self.now.last_by).to_owned();
        let block = Block { side, back, spot, height, seals: 1, pool, ..Block::default() };
        self.now.blocks.insert(id, block);
        self.now.owed.push_back(Owed::Seal(seal_label(id, 1)));
        Ok(id)
    }

    /// They give way to as many blocks, and only the seals say which is which.
    pub(super) fn conceal(
        &mut self,
        ids: &[Id],
        hidden: bool,
        back: Option<usize>,
        story: &mut Story,
    ) -> Result<(), Refusal> {
        self.check_touch(ids)?;
        let spot = self.open_piece(ids[0])?.spot;
        for &id in ids {
            let piece = self.open_piece(id)?;
            if self.scenario.counter(piece.look.counter).fixed {
                return Err(Refusal::new(format!("p{id} is fixed to the map")));
            } else if piece.spot != spot && !hidden {
                return Err(Refusal::new(
                    "pieces that are concealed together must be in one stack",
                ));
            }
        }
        self.tell(ids, story, || {
            let blocks =
                prose::list(units(&Vec::from_iter((self.now.last_id + 1..).take(ids.len()))));
            let order = if ids.len() > 1 { ", in a secret order" } else { "" };
            match hidden {
                true => format!("hidden, as {blocks}{order}"),
                false => {
                    format!("concealed at {}, as {blocks}{order}", self.scenario.place_name(spot))
                }
            }
        });
        let pool = ids.iter().filter_map(|id| self.now.pieces.remove_entry(id)).collect();
        self.now.pools.push(pool);
        let pool = Some(self.now.pools.len() - 1);
        ids.iter().try_for_each(|_| self.add_block((!hidden).then_some(spot), back, pool).map(drop))
    }

    pub(super) fn enter(
        &mut self,
        to: Option<Spot>,
        back: Option<usize>,
        story: &mut Story,
    ) -> Result<(), Refusal> {
        let id = self.add_block(to, back, None)?;
        let place = |spot| format!("placed at {}", self.scenario.place_name(spot));
        self.tell(&[id], story, || to.map_or("placed in secret".to_owned(), place));
        Ok(())
    }

    fn own_block(&mut self, id: Id) -> Result<&mut Block, Refusal> {
        self.check_touch(&[id])?;
        self.now.blocks.get_mut(&id).ok_or_else(|| Refusal::new(format!("p{id} is not concealed")))
    }

    pub(super) fn reseal(
        &mut self,
        id: Id,
        hidden: bool,
        story: &mut Story,
    ) -> Result<(), Refusal> {
        let block = self.own_block(id)?;
        let (seals, vanishes) = (block.seals + 1, hidden && block.spot.is_some());
        data::within("the number of one piece's seals", seals, 1..=MOST_SEALS)?;
        if !hidden && block.spot.is_none() {
            return Err(Refusal::new(format!("p{id} stays hidden until it is revealed")));
        }
        self.tell(&[id], story, || {
            if vanishes { "hidden" } else { "handled in secret" }.to_owned()
        });
        let block = self.own_block(id)?;
        (block.seals, block.spot) = (seals, block.spot.filter(|_| !hidden));
        self.now.owed.push_back(Owed::Seal(seal_label(id, seals)));
        Ok(())
    }

    pub(super) fn call_for_reveals(&mut self, ids: &[Id]) -> Result<(), Refusal> {
        self.check_touch(ids)?;
        for &id in ids {
            let seals = self.own_block(id)?.seals;
            self.now.owed.extend((1..=seals).map(|number| Owed::Reveal(seal_label(id, number))));
        }
        Ok(())
    }

    /// Once play has ended, a block's seals may come in any order.
    pub(super) fn open_seal(
        &mut self,
        label: &str,
        value: &Value,
        story: &mut Story,
    ) -> Result<(), Refusal> {
        let numbers = label.strip_prefix('p').and_then(|it| it.split_once('/'));
        let numbers = numbers
            .and_then(|(id, number)| id.parse::<Id>().ok().zip(number.parse::<usize>().ok()));
        let sealed = self.read_sealed(value)?;
        let Some(((id, number), mut block)) =
            numbers.and_then(|it| Some((it, self.now.blocks.remove(&it.0)?)))
        else {
            return Ok(());
        };
        if *block.proved.get_or_insert(sealed.look.counter) != sealed.look.counter {
            return Err(Refusal::new(format!(
                "p{id} was one counter in one seal, and another in the next"
            )));
        }
        let pool = block.pool.filter(|_| number == 1).map(|pool| &mut self.now.pools[pool]);
        match (pool, sealed.was) {
            (None, None) => {}
            (pool, was) => {
                let piece = pool.zip(was).and_then(|(pool, was)| pool.remove(&was));
                let piece = piece.filter(|piece| piece.look == sealed.look);
                let piece = piece.ok_or_else(|| {
                    Refusal::new(format!(
                        "p{id} was none of the pieces that were concealed with it"
                    ))
                })?;
                if block.label.is_empty() {
                    block.label.clone_from(&piece.label);
                }
            }
        }
        block.revealed += 1;
        if number == block.seals && !block.is_removed {
            let spot = block.spot.xor(sealed.at);
            let spot = spot.ok_or_else(|| {
                Refusal::new(format!(
                    "p{id} must have its place in its seal if it is hidden, and only then"
                ))
            })?;
            let (label, height) = (block.label.clone(), self.next_height());
            self.now.pieces.insert(id, Arc::new(Piece { look: sealed.look, spot, label, height }));
            block.is_removed = true;
            story.tell(|| {
                let title =
                    self.seen(id, &Default::default()).map(|it| it.title()).unwrap_or_default();
                Line::new(format!(
                    "p{id} is revealed at {}: {title}.",
                    self.scenario.place_name(spot)
                ))
                .units(units(&[id]))
            });
        }
        if block.revealed < block.seals {
            self.now.blocks.insert(id, block);
        }
        Ok(())
    }
}
