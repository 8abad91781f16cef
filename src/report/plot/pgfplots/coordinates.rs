//! The numbers of an axis.

use crate::report::plot::axis::Axis;
use crate::search::curves::{Scale, float};

/// How an axis writes a share of its length. TeX has few digits, so it gets the values themselves only
/// if those are moderate. The ticks always show them.
pub enum Coordinates {
    Linear { from: f64, length: f64 },
    Log { from: f64, length: f64 },
    Shares,
}

impl Coordinates {
    pub fn of(axis: &Axis, scale: Scale) -> Self {
        let (from, length) = (
            axis.window.ends()[0].to_f64(),
            axis.window.length().to_f64(),
        );
        match scale {
            _ if from.abs() > 20.0 * length => Self::Shares,
            Scale::Linear if (1e-9..1e9).contains(&length) => Self::Linear { from, length },
            Scale::Log if (0.5..300.0).contains(&length) => Self::Log { from, length },
            _ => Self::Shares,
        }
    }

    pub fn text(&self, share: f64) -> String {
        match *self {
            Self::Linear { from, length } => rounded(
                from + share * length,
                (5.5 - length.log10()).max(0.0) as usize,
            ),
            Self::Log { from, length } => format!("{:.6e}", float(from + share * length).exp10()),
            Self::Shares => rounded(share, 5),
        }
    }

    /// The options of the axis `x` or `y`.
    pub fn options(&self, name: char, axis: &Axis) -> String {
        let list = |shares: &mut dyn Iterator<Item = f64>| {
            Vec::from_iter(shares.map(|at| self.text(at))).join(",")
        };
        let ticks = match list(&mut axis.ticks.iter().map(|tick| tick.0)) {
            none if none.is_empty() => r"\empty".into(),
            ticks => format!("{{{ticks}}}"),
        };
        let labels =
            Vec::from_iter(axis.ticks.iter().map(|(_, label)| format!("${label}$"))).join(",");
        let (minor, title) = (list(&mut axis.minor_ticks.iter().copied()), &axis.title);
        let mode = if matches!(self, Self::Log { .. }) {
            "log"
        } else {
            "normal"
        };
        format!(
            "{name}label={{{title}}}, {name}mode={mode}, {name}min={}, {name}max={},\n  \
             {name}tick={ticks}, {name}ticklabels={{{labels}}}, minor {name}tick={{{minor}}}",
            self.text(0.0),
            self.text(1.0),
        )
    }
}

pub fn rounded(x: f64, places: usize) -> String {
    let text = format!("{x:.places$}");
    match if places > 0 {
        text.trim_end_matches('0').trim_end_matches('.')
    } else {
        &text
    } {
        "-0" => "0".into(),
        text => text.into(),
    }
}
