//! The options of a figure.

use super::arguments::{label, typed};
use crate::api::Axes;
use crate::language::latex::Tex;
use crate::report::plot::{Design, Size};

#[derive(clap::Args)]
#[command(next_help_heading = "Figure")]
pub struct FigureFlags {
    /// The title of the horizontal axis
    #[arg(long, value_name = "TEX", value_parser = label)]
    x_label: Option<Tex>,
    /// The title of the vertical axis
    #[arg(long, value_name = "TEX", value_parser = label)]
    y_label: Option<Tex>,
    /// A labelled line at a certified place of the horizontal axis, such as ncrit_k
    #[arg(long, value_name = "EXPRESSION", value_parser = typed)]
    mark: Vec<String>,
    /// The label of a mark, once for each; {k} stands for k
    #[arg(long, value_name = "TEX", value_parser = label)]
    mark_label: Vec<Tex>,
    /// The width and the height, with the labels, in cm, mm, in or pt [default: about 12x8cm]
    #[arg(long, value_name = "8x6cm", value_parser = Size::parse)]
    size: Option<Size>,
}

impl From<FigureFlags> for Design {
    fn from(flags: FigureFlags) -> Self {
        Self {
            x_label: flags.x_label,
            y_label: flags.y_label,
            marks: flags.mark,
            mark_labels: flags.mark_label,
            size: flags.size,
            ..Self::default()
        }
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Figure")]
pub struct AxesFlags {
    /// A logarithmic horizontal axis
    #[arg(long)]
    log_x: bool,
    /// A logarithmic vertical axis
    #[arg(long)]
    log_y: bool,
    /// What the vertical axis shows [default: all of the curves, away from their poles]
    #[arg(long, value_name = "A..B", value_parser = typed)]
    y_range: Option<String>,
}

impl From<AxesFlags> for Axes {
    fn from(
        AxesFlags {
            log_x,
            log_y,
            y_range,
        }: AxesFlags,
    ) -> Self {
        Self {
            log_x,
            log_y,
            y_range,
        }
    }
}
