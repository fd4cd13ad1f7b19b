//! The files of the board and of archived pages, built into the program.

use include_dir::{Dir, include_dir};

static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/page");

/// A file that the board serves, and its media type.
pub fn find(path: &str) -> Option<(&'static str, &'static str)> {
    let name = if path.is_empty() { "index.html" } else { path };
    let media_type = match name.rsplit('.').next()? {
        "html" => "text/html; charset=utf-8",
        "css" => "text/css; charset=utf-8",
        "svg" => "image/svg+xml",
        "js" => "text/javascript; charset=utf-8",
        _ => return None,
    };
    Some((FILES.get_file(name)?.contents_utf8()?, media_type))
}

pub(crate) fn text(name: &str) -> &'static str {
    find(name).expect("the page has that file").0
}

/// A module after those of the viewer that it needs, as one script: an archived page has no other
/// file to import from.
pub(crate) fn bundle(module: &str) -> String {
    let mut modules = Vec::new();
    gather(module.to_owned(), &mut modules);
    modules.iter().map(|name| read(name).1).collect()
}

/// The files that a module imports, and the rest of its text.
fn read(module: &str) -> (Vec<&'static str>, String) {
    let statements = text(module).split("\nimport ").skip(1).filter_map(|it| it.split_once(';'));
    let (imports, rest): (Vec<_>, Vec<_>) = statements.unzip();
    let files = imports.into_iter().filter_map(|it| it.split('"').nth(1)?.rsplit('/').next());
    let opening = text(module).split("\nimport ").take(1);
    (files.collect(), opening.chain(rest).collect())
}

fn gather(module: String, modules: &mut Vec<String>) {
    if !modules.contains(&module) {
        for file in read(&module).0 {
            gather(format!("viewer/{file}"), modules);
        }
        modules.push(module);
    }
}
