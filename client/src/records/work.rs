//! Long work, which a player can watch and cancel.

use std::sync::{Arc, Mutex};

use pbem_core::Refusal;

use super::Home;
use crate::host::Headway;
use crate::kept;

/// The headway of the work in hand, and whether it has been cancelled.
pub(super) type Ongoing = Arc<Mutex<Option<(Headway, bool)>>>;

/// Work lasts until this is dropped.
pub struct Work<'a>(&'a Home);

impl Home {
    pub fn begin_work(&self) -> Work<'_> {
        *kept(&self.work) = Some(Default::default());
        Work(self)
    }

    /// Comes before each of so many parts of `what`, and refuses once the work has been cancelled.
    pub fn advance(&self, what: &'static str, parts: usize) -> Result<(), Refusal> {
        let mut work = kept(&self.work);
        let Some((headway, is_cancelled)) = work.as_mut() else { return Ok(()) };
        if *is_cancelled {
            return Err(Refusal::new("that was cancelled"));
        }
        let is_same = (headway.what, headway.parts) == (what, parts);
        *headway = Headway { what, done: if is_same { headway.done + 1 } else { 0 }, parts };
        self.host.show_headway(Some(*headway));
        Ok(())
    }

    pub fn headway(&self) -> Option<Headway> {
        kept(&self.work).map(|(headway, _)| headway)
    }

    /// With no work in hand it does nothing, so the next is not stopped.
    pub fn cancel_work(&self) {
        kept(&self.work).iter_mut().for_each(|(_, is_cancelled)| *is_cancelled = true);
    }
}

impl Drop for Work<'_> {
    fn drop(&mut self) {
        *kept(&self.0.work) = None;
        self.0.host.show_headway(None);
    }
}
