//! The client in a browser's worker. `page/worker.js` supplies the host's functions.
//!
//! A request runs on a copy of the store in memory. The page commits all that it changed, or none
//! of it, before the answer is shown.

use std::path::PathBuf;
use std::sync::Arc;

use pbem_api::Api;
use pbem_client::failure::{Failure, Result};
use pbem_client::host::{Change, Headway, Host, Lock, Store};
use pbem_client::records::Home;
use wasm_bindgen::prelude::{JsValue, wasm_bindgen};
use zeroize::Zeroizing;

#[wasm_bindgen(js_namespace = host)]
extern "C" {
    fn read(name: &str) -> Option<Vec<u8>>;
    fn has(name: &str) -> bool;
    fn list(folder: &str) -> Vec<String>;
    fn names() -> Vec<String>;
    fn write(name: &str, bytes: Option<Vec<u8>>, is_cache: bool);
    fn headway(what: &str, done: usize, parts: usize);
    fn now() -> f64;
    fn build() -> String;
    fn address() -> Option<String>;
    #[wasm_bindgen(js_name = isShared)]
    fn is_shared() -> bool;
    /// `None` has the request dropped, and made again once the player has been asked.
    fn passphrase(is_new: bool) -> Option<String>;
    /// Likewise, until the club has answered. It throws the cause of a failure.
    #[wasm_bindgen(catch)]
    fn call(address: &str, body: &str, seconds: u32) -> std::result::Result<String, JsValue>;
    #[wasm_bindgen(js_name = servedFrom)]
    fn served_from() -> Option<String>;
}

#[wasm_bindgen]
pub struct Program(Api);

#[wasm_bindgen]
impl Program {
    pub fn open() -> Self {
        Self(Api::new(Home::guarded(Arc::new(Browser), names), None))
    }

    pub fn answer(&self, request: &[u8]) -> String {
        self.0.answer_json(request)
    }
}

struct Browser;

fn ask(is_new: bool) -> Result<Zeroizing<String>> {
    passphrase(is_new).map(Zeroizing::new).ok_or_else(|| Failure::new("your games are locked"))
}

impl Store for Browser {
    fn read(&self, name: &str) -> Result<Option<Vec<u8>>> {
        Ok(read(name))
    }

    fn has(&self, name: &str) -> bool {
        has(name)
    }

    fn list(&self, folder: &str) -> Vec<String> {
        list(folder)
    }

    fn commit(&self, changes: &[Change]) -> Result<()> {
        changes.iter().for_each(|(name, bytes)| write(name, bytes.map(<[u8]>::to_vec), false));
        Ok(())
    }

    fn cache(&self, name: &str, bytes: &[u8]) {
        write(name, Some(bytes.to_vec()), true);
    }
}

impl Host for Browser {
    /// The page's commit fails if another tab has committed since the request began.
    fn lock(&self, _: &str) -> Result<Lock> {
        Ok(Box::new(()))
    }

    fn place(&self, name: &str) -> PathBuf {
        format!("{name} in this browser").into()
    }

    fn build(&self) -> String {
        build()
    }

    fn now(&self) -> i64 {
        now() as i64
    }

    fn randomness(&self) -> Result<[u8; 32]> {
        let mut bytes = [0; 32];
        let filled = getrandom::fill(&mut bytes).map(|()| bytes);
        filled.map_err(|error| Failure::new(format!("the browser gives no randomness: {error}")))
    }

    fn passphrase(&self) -> Result<Zeroizing<String>> {
        ask(false)
    }

    fn new_passphrase(&self) -> Result<Option<Zeroizing<String>>> {
        is_shared().then(|| ask(true)).transpose()
    }

    fn show_headway(&self, shown: Option<Headway>) {
        let Headway { what, done, parts } = shown.unwrap_or_default();
        headway(what, done, parts);
    }

    fn defers_commits(&self) -> bool {
        true
    }

    fn served_from(&self) -> Option<String> {
        served_from()
    }

    fn call(&self, address: &str, body: &str, seconds: u32) -> std::result::Result<String, String> {
        call(address, body, seconds).map_err(|cause| cause.as_string().unwrap_or_default())
    }

    fn page_address(&self) -> Option<String> {
        address()
    }
}
