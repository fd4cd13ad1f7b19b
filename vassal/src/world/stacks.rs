//! Which pieces lie together: in a stack, or on a mat.

use super::World;
use super::properties::Subject;
use crate::expression::Flow;
use crate::module::thing::Lies;

impl World<'_> {
    /// Its drawing level. Pieces of different levels do not stack.
    fn rank(&self, at: usize) -> Option<usize> {
        let window = self.ground.site(&self.things[at].lies).window?;
        let (property, order) = self.module.windows[window].levels.as_ref()?;
        let value = self.property(at, property)?;
        order.iter().position(|it| *it == value)
    }

    /// From the bottom up.
    pub(super) fn stack_of(&self, at: usize) -> Flow<Vec<usize>> {
        self.meter.spend(self.things.len() / 8)?;
        let lies = &self.things[at].lies;
        let stacks = |it: usize| self.kinds[it].as_ref().is_none_or(|kind| kind.stacks());
        let is_with = |&other: &usize| {
            let is_alike = || stacks(at) && stacks(other) && self.rank(other) == self.rank(at);
            self.things[other].lies == *lies
                && (other == at || matches!(lies, Lies::InPile(_)) || is_alike())
        };
        Ok(self.all().filter(is_with).collect())
    }

    fn is_a_mat(&self, at: usize) -> bool {
        self.kinds[at].as_ref().is_some_and(|it| it.properties.contains_key("MatName"))
    }

    /// The topmost, if the piece is of a kind that mats carry.
    pub(super) fn mat_under(&self, piece: Subject) -> Option<Subject<'_>> {
        let (true, Lies::At(spot)) =
            (piece.kind.properties.contains_key("IsCargo"), &piece.thing.lies)
        else {
            return None;
        };
        let covers = |mat: &Subject| {
            let Lies::At(middle) = mat.thing.lies else { return false };
            let offset = [spot.1 - middle.1, spot.2 - middle.2];
            let layers =
                mat.kind.layers.iter().filter(|_| middle.0 == spot.0 && mat.at != piece.at);
            let mut sizes = layers
                .flat_map(|it| mat.kind.pictures(it.0))
                .filter_map(|it| self.module.source.gallery.size(it));
            sizes.any(|size| (0..2).all(|axis| 2 * offset[axis].abs() <= size[axis]))
        };
        let mats = self.mats.get_or_init(|| self.all().filter(|&at| self.is_a_mat(at)).collect());
        self.meter.spend(mats.len()).ok()?;
        mats.iter().filter_map(|&mat| self.subject(mat)).rfind(covers)
    }

    /// A mat, or the one that a piece is on, and then all that it carries.
    pub(super) fn mat_and_cargo(&self, piece: Subject) -> Flow<Vec<usize>> {
        self.meter.spend(self.things.len())?;
        let under = |it: Subject| self.mat_under(it).map(|mat| mat.at);
        let mat = self.is_a_mat(piece.at).then_some(piece.at).or_else(|| under(piece));
        let cargo =
            self.all().filter(|&at| mat.is_some() && self.subject(at).and_then(under) == mat);
        Ok(mat.into_iter().chain(cargo).collect())
    }
}
