//! The output options.

use std::path::Path;

use super::arguments::typed;
use crate::kernel::{Error, Result};
use crate::report::plot::Image;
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
        let implied = self
            .output
            .as_ref()
            .map(Path::new)
            .and_then(Format::of_file);
        let is_image = |path: &String| Image::of_file(Path::new(path)).is_some();
        if self.format.is_none() && self.output.as_ref().is_some_and(is_image) {
            return Err(Error::input(
                "this command writes a table, not a figure: use `plot`, or a file such as table.tex",
            ));
        }
        let format = self.format.or(implied).unwrap_or(Format::Text);
        if self.k_columns && format == Format::Json {
            return Err(Error::input(
                "--k-columns lays out a table, and JSON is none: leave it out, or use another format",
            ));
        }
        Ok(Style {
            format,
            bounds: self.bounds,
            k_columns: self.k_columns,
        })
    }
}
