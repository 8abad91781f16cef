//! The output options.

use std::path::Path;

use super::arguments::typed;
use crate::kernel::Result;
use crate::report::table::{Format, Style};

#[derive(clap::Args, Clone, Default)]
pub struct Output {
    /// The format [default: text, or what the extension of FILE implies]
    #[arg(long, value_enum, ignore_case = true, help_heading = "Output")]
    pub format: Option<Format>,
    /// Write to FILE, whole or not at all
    #[arg(short, long, value_name = "FILE", value_parser = typed, help_heading = "Output")]
    pub output: Option<String>,
    /// Show outward-rounded bounds in place of rounded values
    #[arg(long, help_heading = "Output")]
    pub bounds: bool,
    /// Give each k its own columns in place of its own rows
    #[arg(long, help_heading = "Output")]
    pub k_columns: bool,
}

impl Output {
    pub fn style(&self) -> Result<Style> {
        let path = self.output.as_deref().map(Path::new);
        Style::new(self.format, path, self.bounds, self.k_columns)
    }
}
