//! Concealed and hidden pieces. Each state that one has been in is a seal of its own, so revealing
//! it shows its whole history, and nothing of any other.

use std::sync::Arc;

use pbem_ruleset::{Line, Refusal, Story, data, prose};
use serde_json::Value;

use super::acts::units;
use crate::table::scenario::{CounterId, Spot};
use crate::table::state::{Block, Id, Owed, Piece, Sealed, Table, seal_label};

const MOST_SEALS: usize = 1000;

fn placeless(id: Id) -> Refusal {
    Refusal::new(format!("p{id} must have its place in its seal if it is hidden, and only then"))
}

impl Table {
    fn add_block(
        &mut self,
        spot: Option<Spot>,
        back: Option<CounterId>,
        pool: Option<usize>,
    ) -> Result<Id, Refusal> {
        back.map(|it| self.known_counter(it)).transpose()?;
        spot.map_or(Ok(()), |spot| self.scenario.check_spot(spot))?;
        let (id, height) = (self.next_id()?, self.next_height());
        let side = self.side_of(self.now.last_by).to_owned();
        self.now.blocks.insert(id, Block { side, back, height, pool, ..Block::default() });
        self.seal_afresh(id, spot).map(|()| id)
    }

    /// Calls for a block's next seal. With no spot, it is hidden.
    fn seal_afresh(&mut self, id: Id, spot: Option<Spot>) -> Result<(), Refusal> {
        let is_tracked = self.revision > 1;
        let block = self.own_block(id)?;
        let seals = block.seals + 1;
        data::within("the number of one piece's seals", seals, 1..=MOST_SEALS)?;
        if spot.is_none() {
            block.stood.extend(block.spot.map(|stood| (seals, stood)));
            block.hidden_in.extend(is_tracked.then_some(seals));
        }
        (block.seals, block.spot) = (seals, spot);
        self.now.owed.push_back(Owed::Seal(seal_label(id, seals)));
        Ok(())
    }

    /// They give way to as many blocks, and only the seals say which is which.
    pub(super) fn conceal(
        &mut self,
        ids: &[Id],
        hidden: bool,
        back: Option<CounterId>,
        story: &mut Story,
    ) -> Result<(), Refusal> {
        self.check_touch(ids)?;
        let spot = self.open_piece(ids[0])?.spot;
        for &id in ids {
            let piece = self.open_piece(id)?;
            self.check_mobile(id)?;
            if piece.cup.is_some() {
                return Err(Refusal::new(format!("p{id} is in a cup")));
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
        back: Option<CounterId>,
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
        let spot = self.own_block(id)?.spot;
        if !hidden && spot.is_none() {
            return Err(Refusal::new(format!("p{id} is hidden, and a new seal leaves it so")));
        }
        self.tell(&[id], story, || {
            if hidden && spot.is_some() { "hidden" } else { "handled in secret" }.to_owned()
        });
        self.seal_afresh(id, spot.filter(|_| !hidden))
    }

    pub(super) fn appear(
        &mut self,
        id: Id,
        to: Spot,
        back: Option<CounterId>,
        story: &mut Story,
    ) -> Result<(), Refusal> {
        back.map(|it| self.known_counter(it)).transpose()?;
        self.scenario.check_spot(to)?;
        let height = self.next_height();
        let block = self.own_block(id)?;
        if block.spot.is_some() {
            return Err(Refusal::new(format!("p{id} is not hidden")));
        } else if *block.stood.entry(block.seals).or_insert(to) != to {
            return Err(Refusal::new(format!("p{id} has not moved since it was hidden elsewhere")));
        }
        (block.back, block.height) = (back, height);
        self.seal_afresh(id, Some(to))?;
        self.tell(&[id], story, || format!("comes into sight at {}", self.scenario.place_name(to)));
        Ok(())
    }

    /// A hidden piece's seal has its place, which must be any where it was seen. Revision 1 did not ask
    /// that, so there a jump is only told.
    fn check_whereabouts(
        &self,
        id: Id,
        sealed: &Sealed,
        seen_at: &[Spot],
        story: &mut Story,
    ) -> Result<(), Refusal> {
        let Some((at, &seen)) =
            sealed.at.and_then(|at| Some((at, seen_at.iter().find(|&&it| it != at)?)))
        else {
            return Ok(());
        };
        let [at, seen] = [at, seen].map(|Spot(map, x, y)| {
            format!("{} ({x},{y})", self.scenario.place_name(Spot(map, x, y)))
        });
        let jump = format!("p{id} was seen at {seen}, and its seal of that moment has it at {at}");
        story.tell(|| format!("{jump}."));
        if self.revision == 1 { Ok(()) } else { Err(Refusal::new(jump)) }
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
        if self.revision > 1 && block.hidden_in.contains(&number) != sealed.at.is_some() {
            return Err(placeless(id));
        }
        let (is_whole, mut seen_at) =
            (self.revision > 1, Vec::from_iter(block.stood.get(&number).copied()));
        let pool = block.pool.filter(|_| number == 1).map(|pool| &mut self.now.pools[pool]);
        match (pool, sealed.was) {
            (None, None) => {}
            (pool, was) => {
                let piece = pool.zip(was).and_then(|(pool, was)| pool.remove(&was));
                let piece = piece.filter(|it| {
                    let rest = (&it.label, &it.values, &it.tag);
                    it.look == sealed.look
                        && (!is_whole || rest == (&sealed.label, &sealed.values, &sealed.tag))
                });
                let piece = piece.ok_or_else(|| {
                    Refusal::new(format!(
                        "p{id} was none of the pieces that were concealed with it"
                    ))
                })?;
                if block.label.is_empty() && !is_whole {
                    block.label.clone_from(&piece.label);
                }
                seen_at.push(piece.spot);
            }
        }
        self.check_whereabouts(id, &sealed, &seen_at, story)?;
        block.revealed += 1;
        if number == block.seals && !block.is_removed {
            let spot = block.spot.xor(sealed.at).ok_or_else(|| placeless(id))?;
            let label = if is_whole { sealed.label.clone() } else { block.label.clone() };
            let piece = Piece { label, height: self.next_height(), ..sealed.into_piece(spot) };
            self.now.pieces.insert(id, Arc::new(piece));
            block.is_removed = true;
            story.tell(|| {
                let title = self.in_sight(id).map(|it| it.title()).unwrap_or_default();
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
