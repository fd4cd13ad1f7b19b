//! Long work's progress, as a bar on the terminal. Nothing is written anywhere else.

use std::sync::Mutex;

use indicatif::{ProgressBar, ProgressStyle};
use pbem_client::host::Headway;
use pbem_client::kept;

static SHOWN: Mutex<Option<ProgressBar>> = Mutex::new(None);

/// `None` takes the bar away.
pub fn show(headway: Option<Headway>) {
    let mut shown = kept(&SHOWN);
    let Some(Headway { what, done, parts }) = headway else {
        return shown.take().iter().for_each(ProgressBar::finish_and_clear);
    };
    let style = || ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len}").expect("it parses");
    let bar = shown.get_or_insert_with(|| ProgressBar::no_length().with_style(style()));
    bar.set_length(parts as u64);
    bar.set_position(done as u64);
    bar.set_message(what);
}
