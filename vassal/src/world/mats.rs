//! Mats, and the pieces that they carry.

use pbem_table::table::Spot;
use pbem_table::table::stage::{Cover, Lies, Sight};

use super::World;
use super::moving::turned;
use super::properties::Subject;
use crate::expression::Flow;
use crate::module::kind::Kind;

impl World<'_> {
    /// The topmost mat that a piece of this kind would be on, lying there.
    pub fn mat_under(&self, kind: &Kind, lies: &Lies) -> Option<usize> {
        let (true, Lies::At(spot)) = (kind.properties.contains_key("IsCargo"), lies) else {
            return None;
        };
        // A mat that is secret carries nothing.
        let is_a_mat = |&at: &usize| {
            self.thing(at).sight == Sight::Public
                && self.kind(at).is_some_and(|it| it.properties.contains_key("MatName"))
        };
        let mats = self.mats.get_or_init(|| self.all().filter(is_a_mat).collect()).iter().copied();
        mats.filter(|&mat| self.covers(mat, *spot))
            .max_by_key(|&mat| (self.rank(mat), self.thing(mat).height))
    }

    fn covers(&self, mat: usize, spot: Spot) -> bool {
        let (Some(kind), Lies::At(middle)) = (self.kind(mat), &self.thing(mat).lies) else {
            return false;
        };
        let offset = turned([spot.1 - middle.1, spot.2 - middle.2], -self.thing(mat).facing);
        let pictures =
            kind.layers.iter().filter(|_| middle.0 == spot.0).flat_map(|it| kind.pictures(it.0));
        let mut sizes = pictures.filter_map(|it| self.module.source.gallery.size(it));
        sizes.any(|size| (0..2).all(|axis| 2 * offset[axis].abs() <= size[axis]))
    }

    pub fn cargo_of(&self, mat: usize) -> Flow<Vec<usize>> {
        if self.kind(mat).is_none_or(|it| !it.properties.contains_key("MatName")) {
            return Ok(Vec::new());
        }
        self.meter.spend(self.stage.things.len())?;
        let is_on = |&at: &usize| {
            let (thing, is_his) = (self.thing(at), self.thing(at).sight != Sight::Theirs);
            let may_be = matches!(thing.lies, Lies::At(spot) if thing.cover == Cover::Hidden || self.covers(mat, spot));
            at != mat
                && is_his
                && may_be
                && self
                    .kind_as_known(at)
                    .is_some_and(|it| self.mat_under(it, &thing.lies) == Some(mat))
        };
        let mut cargo = Vec::from_iter(self.all().filter(is_on));
        cargo.sort_by_key(|&at| self.thing(at).height);
        Ok(cargo)
    }

    /// A mat, or the one that a piece is on, and all that it carries.
    pub(super) fn mat_and_cargo(&self, at: usize) -> Flow<Vec<usize>> {
        let Some(Subject { kind, thing, .. }) = self.subject(at) else { return Ok(Vec::new()) };
        let mat = kind
            .properties
            .contains_key("MatName")
            .then_some(at)
            .or_else(|| self.mat_under(kind, &thing.lies));
        mat.map_or(Ok(Vec::new()), |mat| Ok([vec![mat], self.cargo_of(mat)?].concat()))
    }
}
