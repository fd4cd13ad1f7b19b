//! A home on this computer's disk, where a crash or a full disk leaves the old file or the new one,
//! never half.

use std::fs::File;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use pbem_client::failure::{Failure, Result};
use pbem_client::host::{Change, Headway, Host, Lock, Store};
use pbem_client::records::Home;
use pbem_club::{System, World, system};
use zeroize::Zeroizing;

use crate::{files, input, picture, progress};

struct Disk {
    root: PathBuf,
}

/// `PBEM_HOME`, else the platform's data folder.
pub fn home() -> Result<Home> {
    let named = std::env::var_os("PBEM_HOME").filter(|path| !path.is_empty()).map(PathBuf::from);
    let usual =
        || Some(directories::ProjectDirs::from("", "", "pbem")?.data_local_dir().to_owned());
    let root = named.or_else(usual).ok_or_else(|| {
        Failure::new("this account has no data folder")
            .hint("Set PBEM_HOME to a folder for your key and games.")
    })?;
    let home = Home::on(Arc::new(Disk { root }));
    home.check_version().map(|()| home)
}

impl Store for Disk {
    fn read(&self, name: &str) -> Result<Option<Vec<u8>>> {
        files::load(&self.place(name))
    }

    fn has(&self, name: &str) -> bool {
        self.place(name).exists()
    }

    fn list(&self, folder: &str) -> Vec<String> {
        let paths = input::files_in(&self.place(folder)).unwrap_or_default();
        let names = paths.iter().filter_map(|path| path.file_name()?.to_str());
        names.filter(|name| !name.starts_with(".partial")).map(str::to_owned).collect()
    }

    /// Every file is written out before any takes its name, since that is where a disk fills.
    fn commit(&self, changes: &[Change]) -> Result<()> {
        // Fixed names, so that killed commands cannot leave a pile of them.
        let partial = |at: usize, path: &Path| path.with_file_name(format!(".partial{at}"));
        let changes = changes.iter().enumerate().map(|(at, (name, bytes))| {
            let path = self.place(name);
            (bytes.map(|bytes| (partial(at, &path), bytes)), path)
        });
        let changes: Vec<_> = changes.collect();
        let written = changes.iter().try_for_each(|(new, path)| {
            new.iter()
                .try_for_each(|(to, bytes)| write(to, bytes))
                .map_err(Failure::io("write", path))
        });
        let named = written.and_then(|()| {
            changes.iter().try_for_each(|(new, path)| {
                settle(new.as_ref().map(|(from, _)| &**from), path)
                    .map_err(Failure::io("write", path))
            })
        });
        named.inspect_err(|_| {
            changes.iter().flat_map(|(new, _)| new).for_each(|(it, _)| _ = std::fs::remove_file(it))
        })
    }

    fn cache(&self, name: &str, bytes: &[u8]) {
        let path = self.place(name);
        _ = make_folder_of(&path).and_then(|()| std::fs::write(path, bytes));
    }
}

impl Host for Disk {
    /// The system frees it when the process ends, however it ends.
    fn lock(&self, folder: &str) -> Result<Lock> {
        let path = self.place(&format!("{folder}lock"));
        let file = make_folder_of(&path)
            .and_then(|()| File::options().create(true).append(true).read(true).open(&path));
        let locked = file.and_then(|file| file.lock().map(|()| Box::new(file) as Lock));
        locked.map_err(Failure::io("write", &path))
    }

    fn place(&self, name: &str) -> PathBuf {
        name.split('/').fold(self.root.clone(), |path, part| path.join(part))
    }

    fn build(&self) -> String {
        let program = std::env::current_exe().and_then(std::fs::metadata).ok();
        let stamp = program.map(|file| (file.len(), file.modified().ok()));
        format!("{} {stamp:?}", env!("CARGO_PKG_VERSION"))
    }

    fn now(&self) -> i64 {
        System.now()
    }

    fn randomness(&self) -> Result<[u8; 32]> {
        System.random()
    }

    fn passphrase(&self) -> Result<Zeroizing<String>> {
        input::passphrase()
    }

    fn show_headway(&self, headway: Option<Headway>) {
        progress::show(headway);
    }

    fn page_address(&self) -> Option<String> {
        let address =
            std::env::var("PBEM_PAGE").ok().or(option_env!("PBEM_PAGE").map(str::to_owned));
        address.filter(|address| !address.is_empty())
    }

    fn call(&self, address: &str, body: &str, seconds: u32) -> std::result::Result<String, String> {
        crate::calling::call(address, body, seconds)
    }

    fn draw(&self, svg: &str) -> Option<Vec<u8>> {
        picture::for_mail(svg)
    }
}

fn make_folder_of(path: &Path) -> std::io::Result<()> {
    system::make_private_folder(files::folder_of(path))
}

fn write(path: &Path, bytes: &[u8]) -> std::io::Result<()> {
    make_folder_of(path)?;
    let mut file = system::owner_only().create(true).truncate(true).open(path)?;
    file.write_all(bytes)?;
    file.sync_all()
}

/// Gives a file that has been written its name, or with none removes the file of that name.
fn settle(written: Option<&Path>, path: &Path) -> std::io::Result<()> {
    let Some(written) = written else {
        return std::fs::remove_file(path).or_else(|error| match error.kind() {
            ErrorKind::NotFound => Ok(()),
            _ => Err(error),
        });
    };
    std::fs::rename(written, path)?;
    // Only Unix can open a folder, and only there does a rename need this to last.
    if cfg!(unix) { File::open(files::folder_of(path))?.sync_all() } else { Ok(()) }
}
