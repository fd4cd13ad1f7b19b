//! `pbem completions` and `pbem manual`

use std::path::Path;

use clap::CommandFactory;
use clap_complete::Shell;
use clap_mangen::Man;
use pbem_client::failure::{Exit, Failure, Result};

use super::Arguments;
use crate::files;

/// Print the script that lets your shell complete pbem's commands
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  pbem completions bash > ~/.local/share/bash-completion/completions/pbem"
)]
pub struct Completions {
    shell: Shell,
}

impl Completions {
    pub fn run(self) -> Result<Exit> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Arguments::command(), "pbem", &mut script);
        files::export(Path::new("-"), &script).map(|()| Exit::Fine)
    }
}

pub fn manual() -> Result<Exit> {
    let page =
        one_page().map_err(|error| Failure::new(format!("cannot write the page: {error}")))?;
    files::export(Path::new("-"), &page).map(|()| Exit::Fine)
}

/// Each command's own help, as a section of the one page.
fn one_page() -> std::io::Result<Vec<u8>> {
    let (mut page, mut pbem) =
        (Vec::new(), Arguments::command().disable_help_subcommand(true).term_width(72));
    pbem.build();
    let man = Man::new(pbem.clone());
    man.render_title(&mut page)?;
    man.render_name_section(&mut page)?;
    man.render_synopsis_section(&mut page)?;
    man.render_options_section(&mut page)?;
    for command in pbem.get_subcommands_mut() {
        let help = command.render_help().to_string().replace('\\', "\\e").replace('\n', "\n\\&");
        page.extend(
            format!(".SH PBEM {}\n.nf\n{help}\n.fi\n", command.get_name().to_uppercase()).bytes(),
        );
    }
    Ok(page)
}
