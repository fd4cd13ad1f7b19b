//! What the club and the `pbem` program both need of this computer.

use std::fs::{DirBuilder, OpenOptions};
use std::net::TcpListener;
use std::path::Path;

use axum::serve::ListenerExt;

/// Makes a folder that only its owner can enter. On Windows the profile's own rights see to that.
pub fn make_private_folder(folder: &Path) -> std::io::Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder)
}

/// For writing a file that has keys in it.
pub fn owner_only() -> OpenOptions {
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.write(true);
    options
}

/// Serves HTTP until the process is ended.
pub fn serve(listener: TcpListener, routes: axum::Router) -> std::io::Result<()> {
    listener.set_nonblocking(true)?;
    let mut runtime = tokio::runtime::Builder::new_current_thread();
    runtime.max_blocking_threads(32).enable_all().build()?.block_on(async {
        let listener = tokio::net::TcpListener::from_std(listener)?;
        axum::serve(listener.tap_io(|it| _ = it.set_nodelay(true)), routes).await
    })
}
