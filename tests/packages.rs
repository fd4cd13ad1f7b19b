//! A package has only its own crate's folder, so a crate compiles in nothing from outside that.
//! `.ci/install` makes the packages, and installs them.

use std::path::{Path, PathBuf};

use crate::support::project;

/// The files that the code in a folder compiles in, but for those of its tests.
fn included(path: &Path) -> Vec<PathBuf> {
    if path.file_stem().unwrap().to_string_lossy().ends_with("tests") {
        return Vec::new();
    }
    if path.is_dir() {
        return path.read_dir().unwrap().flat_map(|it| included(&it.unwrap().path())).collect();
    }
    let code = std::fs::read_to_string(path).unwrap_or_default();
    let code = code.split("#[test]").next().unwrap().split("mod tests {").next().unwrap();
    let calls =
        ["include_str!(", "include_bytes!("].into_iter().flat_map(|it| code.split(it).skip(1));
    let names = calls.filter_map(|it| it.trim_start().strip_prefix('"')?.split('"').next());
    // Only a release carries the page, which `web/build` has made.
    let names = names.filter(|name| !name.ends_with("target/page/pbem.html"));
    names.map(|name| path.with_file_name(name).canonicalize().unwrap()).collect()
}

#[test]
fn each_crate_holds_all_that_it_compiles_in() {
    let project = project().canonicalize().unwrap();
    let folders = [project.join("games"), project].map(|it| it.read_dir().unwrap());
    let folders = folders.into_iter().flatten().map(|it| it.unwrap().path());
    let mut files = 0;
    for folder in folders.filter(|it| it.join("Cargo.toml").exists()) {
        for file in included(&folder.join("src")) {
            assert!(file.starts_with(&folder), "{} needs {}", folder.display(), file.display());
            files += 1;
        }
    }
    assert!(files > 0);
}
