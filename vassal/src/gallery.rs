//! A module's pictures, by the names that it has for them and by names that are safe on any disk.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

use pbem_ruleset::names::file_name;
use serde::{Deserialize, Serialize};

use crate::package::base_name;
use crate::picture::Picture;

#[derive(Default, Serialize, Deserialize)]
pub struct Gallery {
    files: BTreeMap<String, String>,
    pub pictures: BTreeMap<String, Picture>,
    /// Those that were asked for, and are not there.
    #[serde(skip)]
    pub missing: RefCell<BTreeSet<String>>,
}

impl Gallery {
    /// Of two with one name, the first stands.
    pub fn add(&mut self, name: &str, picture: Picture) {
        let mut file = file_name(base_name(name));
        if self.pictures.get(&file).is_some_and(|other| *other != picture) {
            file = format!("{:.8}-{file}", picture.sha256);
        }
        for name in [name, base_name(name)] {
            self.files.entry(name.to_owned()).or_insert_with(|| file.clone());
        }
        self.pictures.insert(file, picture);
    }

    /// The oldest modules leave off `.gif`.
    pub fn file(&self, name: &str) -> Option<&str> {
        let names = [name, base_name(name), &format!("{name}.gif")];
        let file = names.iter().find_map(|name| self.files.get(*name));
        if file.is_none() && !name.trim().is_empty() {
            self.missing.borrow_mut().insert(name.chars().take(80).collect());
        }
        file.map(String::as_str)
    }

    pub fn size(&self, name: &str) -> Option<[i32; 2]> {
        Some(self.pictures.get(self.file(name)?)?.size.map(|length| length as i32))
    }
}
