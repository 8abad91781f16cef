//! `kjump completions`

use clap::CommandFactory;

use crate::Result;
use crate::report::{Files, Status};

/// A script that completes kjump's commands and options in a shell
#[derive(clap::Args)]
#[command(after_help = "Example: source <(kjump completions bash)")]
pub struct Completions {
    shell: clap_complete::Shell,
}

impl Completions {
    pub fn run(self) -> Result<Status> {
        let mut script = Vec::new();
        clap_complete::generate(
            self.shell,
            &mut super::Command::command(),
            "kjump",
            &mut script,
        );
        Files::default().stdout()?.fill(&script)?;
        Ok(Status::Certified)
    }
}
