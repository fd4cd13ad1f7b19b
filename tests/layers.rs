//! The shape of the source: no two folders import each other, and they keep their documented order.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use syn::visit::{self, Visit};
use syn::{Item, UseTree};

use crate::support::project;

/// A module, or an item in one, from the crate's root.
type Name = Vec<String>;

/// The paths in a `use`.
fn flatten(tree: &UseTree, mut name: Name) -> Vec<Name> {
    match tree {
        UseTree::Path(path) => {
            name.push(path.ident.to_string());
            return flatten(&path.tree, name);
        }
        UseTree::Group(group) => {
            return group.items.iter().flat_map(|it| flatten(it, name.clone())).collect();
        }
        UseTree::Name(it) => name.push(it.ident.to_string()),
        UseTree::Rename(it) => name.push(it.ident.to_string()),
        UseTree::Glob(_) => {}
    }
    vec![name]
}

#[derive(Default)]
struct Paths(Vec<Name>);

impl Visit<'_> for Paths {
    fn visit_item_use(&mut self, item: &syn::ItemUse) {
        self.0.extend(flatten(&item.tree, Vec::new()));
    }

    fn visit_path(&mut self, path: &syn::Path) {
        self.0.push(path.segments.iter().map(|segment| segment.ident.to_string()).collect());
        visit::visit_path(self, path);
    }

    /// Only tests are modules within a file.
    fn visit_item_mod(&mut self, _: &syn::ItemMod) {}
}

#[derive(Default)]
struct Crate {
    folders: BTreeSet<Name>,
    /// Where each name that a module only hands on comes from.
    handed_on: BTreeMap<Name, Name>,
    imports: Vec<(Name, Name)>,
}

impl Crate {
    fn read(name: &str) -> Self {
        let mut read = Self::default();
        read.folder(&project().join(name).join("src"), &[]);
        read
    }

    fn folder(&mut self, folder: &Path, name: &[String]) {
        self.folders.insert(name.to_vec());
        for path in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
            let stem = path.file_stem().unwrap().to_string_lossy().into_owned();
            let module = [name, std::slice::from_ref(&stem)].concat();
            match stem.as_str() {
                "tests" | "testing" | "main" => {}
                _ if path.is_dir() => self.folder(&path, &module),
                "mod" | "lib" => self.file(&path, name),
                _ if path.extension().is_some_and(|it| it == "rs") => self.file(&path, &module),
                _ => {}
            }
        }
    }

    fn file(&mut self, path: &Path, module: &[String]) {
        let file = syn::parse_file(&std::fs::read_to_string(path).unwrap()).unwrap();
        let rooted = |name: &Name| {
            let up = name.iter().take_while(|part| *part == "super").count();
            match name[0].as_str() {
                "crate" => name[1..].to_vec(),
                "self" => [module, &name[1..]].concat(),
                _ => [&module[..module.len() - up], &name[up..]].concat(),
            }
        };
        for item in &file.items {
            let Item::Use(item) = item else { continue };
            for name in flatten(&item.tree, Vec::new()) {
                self.handed_on.insert([module, &name[name.len() - 1..]].concat(), rooted(&name));
            }
        }
        let mut paths = Paths::default();
        paths.visit_file(&file);
        self.imports.extend(paths.0.iter().map(|name| (module.to_vec(), rooted(name))));
    }

    /// Each pair of neighbours, in any folder, of which the first imports from the second.
    fn arrows(&self) -> BTreeSet<(Name, Name)> {
        let arrow = |(from, to): &(Name, Name)| {
            let handed = (1..=to.len()).find_map(|length| self.handed_on.get(&to[..length]));
            let shared = |to: &Name| from.iter().zip(to).take_while(|(a, b)| a == b).count();
            let to = handed
                .filter(|it| {
                    shared(it) >= shared(to)
                        && !self.folders.contains(&to[..(shared(to) + 1).min(to.len())])
                })
                .unwrap_or(to);
            Some((from.get(..=shared(to))?.to_vec(), to.get(..=shared(to))?.to_vec()))
        };
        self.imports.iter().filter_map(arrow).collect()
    }
}

#[test]
fn no_folder_imports_another_that_leads_back_to_it() {
    let mut circles = Vec::new();
    for name in [
        "core",
        "vassal",
        "client",
        "club",
        "pbem-cli",
        "games/ruleset",
        "games/dbm",
        "games/siege",
        "games/table",
    ] {
        let read = Crate::read(name);
        let arrows = read.arrows();
        assert!(arrows.len() > 20, "{name} was not understood");
        let reached = |start| {
            let mut reached: Vec<&Name> = vec![start];
            for at in 0.. {
                let Some(&from) = reached.get(at) else { break };
                for (_, to) in arrows.iter().filter(|arrow| arrow.0 == *from) {
                    reached.extend((!reached.contains(&to)).then_some(to));
                }
            }
            reached
        };
        for (one, other) in
            read.folders.iter().flat_map(|it| reached(it).into_iter().map(move |to| (it, to)))
        {
            if one < other && read.folders.contains(other) && reached(other).contains(&one) {
                circles.push(format!("{name}: {} and {}", one.join("/"), other.join("/")));
            }
        }
    }
    assert!(circles.is_empty(), "{circles:#?}");
}

#[test]
fn the_architecture_page_lists_every_folder_after_those_that_it_uses() {
    let page = std::fs::read_to_string(project().join("docs/architecture.md")).unwrap();
    let rows = page.lines().skip_while(|row| !row.starts_with("| `core/src/`")).skip(2);
    let rows: Vec<_> = rows.take_while(|row| !row.is_empty()).collect();
    for (name, column) in [("core", 1), ("client", 3)] {
        let cells = rows.iter().map(|row| row.split('|').nth(column).unwrap());
        let listed: Vec<_> = cells.flat_map(|cell| cell.split('`').skip(1).step_by(2)).collect();
        let read = Crate::read(name);
        let is_top = |name: &Name| name.len() == 1 && read.folders.contains(name);
        assert_eq!(listed.len(), read.folders.iter().filter(|it| is_top(it)).count(), "{listed:?}");
        let place = |name: &Name| {
            let place = listed.iter().position(|it| it.strip_suffix('/') == Some(&name[0]));
            place.unwrap_or_else(|| panic!("{name:?} is not listed"))
        };
        for (from, to) in read.arrows().iter().filter(|(from, to)| is_top(from) && is_top(to)) {
            assert!(place(to) < place(from), "in {name}, {from:?} imports {to:?}");
        }
    }
}

#[test]
fn a_rulesets_folders_use_only_those_before_them() {
    const ORDER: [&str; 6] = ["scenario", "state", "rules", "orders", "scene", "bot"];
    // The table's crate has a folder for each of its two rulesets.
    for (name, depth) in [("games/dbm", 0), ("games/siege", 0), ("games/table", 1)] {
        let game = Crate::read(name);
        let is_job = |name: &Name| name.len() == depth + 1 && game.folders.contains(name);
        let place = |name: &Name| {
            let place = ORDER.iter().position(|folder| *folder == name[depth]);
            place.unwrap_or_else(|| panic!("{name:?} is not one of a ruleset's folders"))
        };
        let arrows = game.arrows();
        let within: Vec<_> =
            arrows.iter().filter(|(from, to)| is_job(from) && is_job(to)).collect();
        assert!(within.len() > 5, "{name} was not understood");
        for (from, to) in within {
            assert!(place(to) < place(from), "in {name}, {from:?} imports {to:?}");
        }
    }
}

/// Players on the page have no commands, so the core gives a `Hint` for each client to word.
#[test]
fn no_text_in_the_core_or_the_games_names_a_command() {
    let mut paths = vec![project().join("core/src"), project().join("games")];
    while let Some(path) = paths.pop() {
        if path.is_dir() {
            paths.extend(path.read_dir().unwrap().map(|entry| entry.unwrap().path()));
            continue;
        }
        let text = std::fs::read_to_string(&path).unwrap();
        for line in text.lines().filter(|line| !line.trim_start().starts_with("//")) {
            assert!(!line.contains("`pbem ") && !line.contains(": pbem "), "{path:?}: {line}");
        }
    }
}
