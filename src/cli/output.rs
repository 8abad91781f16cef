//! The output options.

use std::path::Path;

use super::arguments::{label, typed};
use crate::kernel::Result;
use crate::language::latex::Tex;
use crate::language::settings::count;
use crate::report::table::{Format, Presentation, Style};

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
    /// Round each value to N decimal places, in place of significant digits
    #[arg(long, value_name = "N", value_parser = count, help_heading = "Output")]
    pub decimals: Option<u64>,
    /// Put the LaTeX table or figure in a float, with this plain text as its caption
    #[arg(long, value_name = "TEXT", value_parser = |word: &str| typed(word).map(|text| Tex::plain(&text)), help_heading = "Output")]
    pub caption: Option<Tex>,
    /// The same with a caption in TeX, which may hold a \label
    #[arg(long, value_name = "TEX", value_parser = |word: &str| Tex::parse(&typed(word)?), conflicts_with = "caption", help_heading = "Output")]
    pub tex_caption: Option<Tex>,
    #[arg(skip)]
    pub labels: Vec<Tex>,
}

#[derive(clap::Args)]
pub struct LabelFlags {
    /// The title of a column or the legend's entry, once for each expression; {k} stands for k
    #[arg(long, value_name = "TEX", value_parser = label, help_heading = "Output")]
    pub label: Vec<Tex>,
}

#[derive(clap::Args)]
pub struct ProofFiles {
    /// Write the proofs to FILE, for `kjump verify`
    #[arg(long, value_name = "FILE", value_parser = typed, help_heading = "Output")]
    pub certificate: Option<String>,
    #[command(flatten)]
    pub theorem: TheoremFile,
}

#[derive(clap::Args)]
pub struct TheoremFile {
    /// Typeset the theorem, its method and how to check it, for LaTeX's \input
    #[arg(id = "theorem", long, value_name = "FILE", value_parser = typed, help_heading = "Output")]
    path: Option<String>,
}

impl TheoremFile {
    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref().map(Path::new)
    }
}

impl Output {
    pub fn style(&self) -> Result<Style> {
        let path = self.output.as_deref().map(Path::new);
        Style::new(self.format, path, self.bounds, self.k_columns)
    }

    pub fn presentation(&self) -> Presentation {
        Presentation {
            decimals: self.decimals,
            labels: self.labels.clone(),
            caption: self.caption.clone().or(self.tex_caption.clone()),
        }
    }
}
