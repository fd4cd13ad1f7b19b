//! Writes the page's types from the Rust ones, so that its type checker sees any change.

use std::collections::BTreeMap;

use ts_rs::{Config, TS, TypeVisitor};

struct Declared(BTreeMap<String, String>);

impl TypeVisitor for Declared {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        let config = Config::new().with_large_int("number");
        let is_named = T::output_path().is_some();
        if is_named && self.0.insert(T::ident(&config), T::decl(&config)).is_none() {
            T::visit_dependencies(self);
        }
    }
}

#[test]
fn the_pages_types_are_those_of_the_api() {
    let mut declared = Declared(BTreeMap::new());
    declared.visit::<super::Request>();
    declared.visit::<super::messages::Answers>();
    declared.visit::<super::frames::Frame>();
    declared.visit::<super::wording::Trouble>();
    let declared: String = declared.0.values().flat_map(|it| [it, "\n\n"]).collect();
    let code = declared.lines().filter(|line| !line.starts_with(" *"));
    let snakes = Vec::from_iter(code.filter(|line| line.contains('_')));
    assert!(snakes.is_empty(), "every member is in camel case, but for: {snakes:#?}");
    let heading = "// Generated from the Rust types of the same names, by api/src/types.rs.";
    let text = format!("{heading}\n\n{}\n", declared.replace(" \n", "\n").trim_end());
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../client/page/requests.d.ts");
    if std::fs::read_to_string(path).ok().as_ref() != Some(&text) {
        std::fs::write(path, text).unwrap();
        panic!("{path} was out of date, and has been written again: commit it");
    }
}
