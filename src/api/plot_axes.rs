//! What runs along the axes of a plot, and on which scales.

use super::plan::Outline;
use super::variables::Variable;
use crate::kernel::arith::Big;
use crate::kernel::expr::{Expr, Name, brief};
use crate::kernel::{Error, Result};
use crate::language::Parser;
use crate::language::parser::Values;
use crate::search::curves::{BITS, Scale, Window};

/// What runs along the horizontal axis.
#[derive(Clone)]
pub enum Across {
    Range(Name),
    /// A grid or a list.
    Points(Name, Scale),
    K,
}

/// The axes of a plot, for which its curves are sampled. By default both are linear, and show all of the curves.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Axes {
    /// Whether the horizontal axis is logarithmic. That of a positive grid with a ratio always is.
    pub log_x: bool,
    /// Whether the vertical axis is.
    pub log_y: bool,
    /// What the vertical axis shows, such as `"0..1/2"`.
    pub y_range: Option<String>,
}

impl Axes {
    pub(super) fn window(&self) -> Result<Option<Window>> {
        let Some(text) = &self.y_range else {
            return Ok(None);
        };
        let scale = Scale::logarithmic_if(self.log_y);
        let place = |end: &Expr| Some(scale.place(&Big::around(&end.rational()?, BITS))?.middle());
        let ends = match Parser::new(None).values(text) {
            Ok(Values::Range { from, to: Some(to) }) => place(&from).zip(place(&to)),
            _ => None,
        };
        let (lo, hi) = ends.filter(|(lo, hi)| lo < hi).ok_or_else(|| {
            let positive = if self.log_y { "positive " } else { "" };
            Error::input(format!("the setting `y_range` takes two {positive}numbers in increasing order, and not `{}`", brief(text)))
                .hint("write it like 0.1..1/2")
        })?;
        Ok(Some(Window::between(lo, hi)))
    }
}

impl Across {
    /// A range, or else the last grid, or else k, or else the last list.
    pub(super) fn of(outline: &Outline) -> Result<Self> {
        let variables = outline
            .sheets
            .iter()
            .take(1)
            .flat_map(|sheet| &sheet.variables);
        let ranked = |Variable { name, values }: &Variable| match values {
            Values::Range { .. } => Some((3, Self::Range(name.clone()))),
            Values::Grid {
                from, geometric, ..
            } => {
                let is_positive = from.rational().is_some_and(|from| from.is_positive());
                let scale = Scale::logarithmic_if(*geometric && is_positive);
                Some((2, Self::Points(name.clone(), scale)))
            }
            Values::List(list) => {
                (list.len() > 1).then(|| (0, Self::Points(name.clone(), Scale::Linear)))
            }
        };
        let k = (outline.sheets.len() > 1).then_some((1, Self::K));
        let all = variables.filter_map(ranked).chain(k);
        let best = all.max_by_key(|(rank, _)| *rank).map(|(_, across)| across);
        best.ok_or_else(|| {
            Error::input("there is nothing to plot against")
                .hint("give a range, as in `lambda = 0..10`, or several k, as in `k = 1..10`")
        })
    }

    pub fn name(&self) -> &str {
        match self {
            Self::Range(name) | Self::Points(name, _) => name,
            Self::K => "k",
        }
    }

    pub(super) fn is_geometric(&self) -> bool {
        matches!(self, Self::Points(_, Scale::Log))
    }
}
