//! Counters that no scenario lists. Each is defined in the log when it is first needed, from the
//! player's own copy of the module.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use pbem_ruleset::{Hash, Outlook, Refusal, data, hash};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Counter;
use super::stage::Interpreter;

/// In bytes.
const LONGEST: usize = 64 << 10;

/// A counter as canonical JSON. It is read only if it is used, since a module may have thousands.
#[derive(Clone, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Definition {
    text: Arc<str>,
    #[serde(skip)]
    read: Arc<OnceLock<Option<Counter>>>,
}

fn read(value: &Value) -> Result<Counter, Refusal> {
    let mut counter: Counter = data::read("the counter", value)?;
    counter.finish().map(|()| counter)
}

impl Definition {
    pub fn of(counter: &Value) -> Result<Self, Refusal> {
        let text = data::canonical(counter);
        data::within("the length in bytes of a definition", text.len(), 0..=LONGEST)?;
        Ok(Self { text: text.into(), read: Arc::new(Some(read(counter)?).into()) })
    }

    pub fn hash(&self) -> Hash {
        hash(&self.text)
    }

    pub fn value(&self) -> Value {
        serde_json::from_str(&self.text).unwrap_or_default()
    }

    /// `None` only if the file that it was kept in has been damaged.
    pub fn counter(&self) -> Option<&Counter> {
        self.read.get_or_init(|| read(&self.value()).ok()).as_ref()
    }
}

/// All the counters of a module and its extensions, as one player has them.
#[derive(Default, Serialize, Deserialize)]
pub struct Kit {
    pub counters: BTreeMap<Hash, Definition>,
    /// Each compartment's name, and what is in it.
    pub tray: Vec<(String, Vec<Hash>)>,
    /// The counter in each of the module's slots.
    #[serde(default)]
    pub slots: BTreeMap<String, Hash>,
    #[serde(skip)]
    pub interpreter: Option<Box<dyn Interpreter>>,
}

impl Kit {
    pub fn of(outlook: &Outlook) -> Option<&Self> {
        outlook.own_copy.as_ref()?.downcast_ref()
    }
}
