//! A module's pictures, by the names that it has for them.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Mutex;

use pbem_ruleset::names::file_name;
use serde::{Deserialize, Serialize};

use super::package::base_name;
use super::picture::Picture;

#[derive(Default, Serialize, Deserialize)]
pub struct Gallery {
    /// For each name, what `pictures` calls it.
    files: BTreeMap<String, String>,
    pictures: BTreeMap<String, Picture>,
    /// Those of `pictures` that are wholly transparent.
    #[serde(default)]
    clear: BTreeSet<String>,
    /// The names that were asked for, and are not there.
    #[serde(skip)]
    missing: Mutex<BTreeSet<String>>,
}

impl Gallery {
    /// Of two with one name, the first stands.
    pub fn add(&mut self, name: &str, picture: Picture, is_clear: bool) {
        let mut file = file_name(base_name(name));
        if self.pictures.get(&file).is_some_and(|other| *other != picture) {
            file = format!("{:.8}-{file}", picture.sha256);
        }
        for name in [name, base_name(name)] {
            self.files.entry(name.to_owned()).or_insert_with(|| file.clone());
        }
        self.clear.extend(is_clear.then(|| file.clone()));
        self.pictures.insert(file, picture);
    }

    pub fn add_all(&mut self, other: &Self) {
        for (name, file) in &other.files {
            if let Some(&picture) = other.pictures.get(file).filter(|_| self.file(name).is_none()) {
                self.add(name, picture, other.clear.contains(file));
            }
        }
    }

    pub fn count(&self) -> usize {
        self.pictures.len()
    }

    /// The oldest modules leave off `.gif`.
    fn file(&self, name: &str) -> Option<&String> {
        let file = self.files.get(name).or_else(|| self.files.get(base_name(name)));
        file.or_else(|| self.files.get(&format!("{name}.gif")))
    }

    pub fn picture(&self, name: &str) -> Option<Picture> {
        let picture = self.file(name).and_then(|file| self.pictures.get(file)).copied();
        if picture.is_none()
            && !name.trim().is_empty()
            && let Ok(mut missing) = self.missing.lock()
        {
            missing.insert(name.chars().take(80).collect());
        }
        picture
    }

    pub fn missing(&self) -> BTreeSet<String> {
        self.missing.lock().map(|it| it.clone()).unwrap_or_default()
    }

    /// The name, if there is such a picture.
    pub fn known<'n>(&self, name: &'n str) -> Option<&'n str> {
        self.picture(name).map(|_| name)
    }

    pub fn size(&self, name: &str) -> Option<[i32; 2]> {
        Some(self.picture(name)?.size.map(|length| length as i32))
    }

    pub fn shows_nothing(&self, name: &str) -> bool {
        name.trim().is_empty() || self.file(name).is_some_and(|file| self.clear.contains(file))
    }
}
