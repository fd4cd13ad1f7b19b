//! Keeping the files that a turn attaches, whether they come in its mail or beside it.

use pbem_core::{Advice, Attachment, advice};

use crate::failure::Result;
use crate::parcels::wrapping::{Contents, opens_as_json};
use crate::parcels::{Parcel, Unwrapped};
use crate::records::{LockedHome, MyGame, attachment, is_the_file};
use crate::text::file_name;

impl LockedHome<'_> {
    /// Unwraps parcels, but for any that a turn among them, or in the home, names as its attachment.
    pub fn unwrap_all(&self, parcels: Vec<Parcel>) -> Vec<Unwrapped> {
        let (logs, others): (Vec<_>, Vec<_>) =
            parcels.into_iter().partition(|it| opens_as_json(&it.bytes));
        let mut all: Vec<Unwrapped> = logs.into_iter().map(Unwrapped::from).collect();
        let mut loose = Vec::new();
        for parcel in others {
            let (name, bytes) = (
                parcel.label.rsplit(['/', '\\']).next().unwrap_or_default().to_owned(),
                parcel.bytes.clone(),
            );
            let unwrapped = Unwrapped::from(parcel);
            match unwrapped.contents.has_events() {
                true => all.push(unwrapped),
                false => loose.push((unwrapped, name, bytes)),
            }
        }
        let names = self.game_names().into_iter().filter(|_| !loose.is_empty());
        let own: Vec<_> = names.filter_map(|name| self.log_file(&name).ok()).collect();
        for (unwrapped, name, bytes) in &mut loose {
            // Only a guess at what the file is: it is kept once a sound log has its hash.
            let Attachment { sha256, .. } = attachment(name, bytes);
            let signs =
                [format!("\"sha256\":\"{sha256}\""), format!("\"name\":\"{name}\",\"sha256\"")];
            let mut texts = all
                .iter()
                .flat_map(|it| it.contents.texts())
                .chain(&own)
                .map(|it| String::from_utf8_lossy(it));
            if texts.any(|text| signs.iter().any(|sign| text.contains(sign))) {
                unwrapped.contents = Contents {
                    files: vec![(name.clone(), std::mem::take(bytes))],
                    ..Contents::default()
                };
            }
        }
        all.into_iter().chain(loose.into_iter().map(|(unwrapped, ..)| unwrapped)).collect()
    }

    /// Keeps the files that match a hash in the log, and says what became of each.
    pub fn keep_enclosed(&self, game: &MyGame, sent: &[&(String, Vec<u8>)]) -> Result<Vec<Advice>> {
        let mut notes = Vec::new();
        for file in self.missing_enclosures(game) {
            let name = file_name(&file.name);
            if let Some((_, bytes)) = sent.iter().find(|(_, bytes)| is_the_file(&file, bytes)) {
                let path = self.store_enclosure(&game.name, &file, bytes)?;
                let note = advice!(format!(
                    "{name} came with the turn, and is the very file that was sent."
                ));
                notes.push(note.with_details(format!(
                    "It matches its hash in the log, and is kept as {}.",
                    path.display()
                )));
            } else if sent.iter().any(|(sent, _)| file_name(sent) == name) {
                notes.push(format!(
                    "{name} was damaged on the way: it is not the file that was sent, and was not kept. Ask for it again."
).into());
            }
        }
        Ok(notes)
    }
}
