//! A figure for the package `pgfplots`, whose labels LaTeX sets in the manuscript's own fonts.

use std::collections::BTreeSet;
use std::fmt::{self, Write};

use plotters::style::RGBColor;

use super::axis::Axis;
use super::figure::{Figure, Series};
use super::layout::{LEADER, Layout, Line, SPACE, TICK};
use super::pen::{Pen, RULE, Shape, Style};
use crate::search::curves::{Scale, float};

/// How an axis writes a share of its length. TeX has few digits, so it gets the values themselves only
/// if those are moderate. The ticks always show them.
enum Coordinates {
    Linear { from: f64, length: f64 },
    Log { from: f64, length: f64 },
    Shares,
}

impl Coordinates {
    fn of(axis: &Axis, scale: Scale) -> Self {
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

    fn text(&self, share: f64) -> String {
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
    fn options(&self, name: char, axis: &Axis) -> String {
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

fn rounded(x: f64, places: usize) -> String {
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

/// A length in the points of a figure, which TeX calls big.
fn bp(length: f32) -> String {
    rounded(length.into(), 2) + "bp"
}

fn hex(RGBColor(red, green, blue): RGBColor) -> String {
    format!("{red:02X}{green:02X}{blue:02X}")
}

impl Pen {
    fn options(&self) -> String {
        let colour = format!("kjump{}", hex(self.colour));
        match self.style {
            Style::Line { width, dashes } => {
                let steps = ["on", "off"].iter().cycle().zip(dashes);
                let pattern =
                    Vec::from_iter(steps.map(|(ink, &length)| format!("{ink} {}", bp(length))));
                format!(
                    "{colour}, line width={}, dash pattern={{{}}}",
                    bp(width),
                    pattern.join(" ")
                )
            }
            Style::Points { shape, is_filled } => {
                let (name, size) = match shape {
                    Shape::Circle => (if is_filled { "" } else { "o" }, 1.0),
                    Shape::Square => ("square", 0.9),
                    Shape::Triangle => ("triangle", 1.3),
                    Shape::Diamond => ("diamond", 1.3),
                };
                let (star, size) = (
                    if is_filled { "*" } else { "" },
                    bp(size * Shape::radius(is_filled)),
                );
                format!(
                    "{colour}, only marks, mark={name}{star}, mark size={size}, line width={}",
                    bp(RULE)
                )
            }
            Style::Boxes => format!("area legend, fill={colour}"),
        }
    }
}

struct Writer<'a> {
    out: String,
    figure: &'a Figure,
    layout: &'a Layout,
    coordinates: [Coordinates; 2],
}

pub fn write(figure: &Figure, layout: &Layout) -> Result<String, fmt::Error> {
    let coordinates = [0, 1].map(|n| Coordinates::of(&layout.axes[n], figure.scales[n]));
    let mut writer = Writer {
        out: String::new(),
        figure,
        layout,
        coordinates,
    };
    writeln!(
        writer.out,
        "% {}\n% Needs \\usepackage{{pgfplots}}.",
        figure.title()
    )?;
    match &figure.design.caption {
        Some(caption) => {
            writeln!(writer.out, "\\begin{{figure}}\n\\centering")?;
            writer.picture()?;
            writeln!(writer.out, "\\caption{{{caption}}}\n\\end{{figure}}")?;
        }
        None => writer.picture()?,
    }
    Ok(writer.out)
}

impl Writer<'_> {
    fn series(&self) -> impl Iterator<Item = (&Series, &Vec<Line>)> {
        self.figure.series.iter().zip(&self.layout.lines)
    }

    /// Its origin is the lower left corner of the frame. It is as wide as the layout, in any font.
    fn picture(&mut self) -> fmt::Result {
        let Layout {
            size,
            frame,
            corner,
            axes,
            ..
        } = self.layout;
        let [left, right, width, height] = [-corner.0, size.0 - corner.0, frame.0, frame.1].map(bp);
        let mut out = format!(
            "\\noindent\\begin{{tikzpicture}}[trim left={left}, trim right={right}, font=\\small]\n"
        );
        out += "\\pgfplotsset{compat=1.16}\n";
        let pens = self
            .figure
            .series
            .iter()
            .map(|series| series.pen)
            .chain([Pen::MARK]);
        for colour in BTreeSet::from_iter(pens.map(|pen| hex(pen.colour))) {
            writeln!(out, r"\definecolor{{kjump{colour}}}{{HTML}}{{{colour}}}")?;
        }
        self.tiles(&mut out)?;
        self.above(&mut out)?;
        writeln!(
            out,
            "\\begin{{axis}}[scale only axis, width={width}, height={height}, clip=false, line join=round,"
        )?;
        let (rule, tick) = (bp(RULE), bp(TICK));
        writeln!(
            out,
            "  axis line style={{line width={rule}}}, tick style={{black, line width={rule}}},"
        )?;
        writeln!(
            out,
            "  tick align=outside, tick pos=left, major tick length={tick}, scaled ticks=false,"
        )?;
        for ((name, axis), coordinates) in ['x', 'y'].into_iter().zip(axes).zip(&self.coordinates) {
            writeln!(out, "  {},", coordinates.options(name, axis))?;
        }
        writeln!(out, "  {}]", self.legend())?;
        self.series()
            .try_for_each(|(series, lines)| self.plot(&mut out, series, lines))?;
        self.out += &(out + "\\end{axis}\n\\end{tikzpicture}%\n");
        Ok(())
    }

    /// Boxes are drawn without the axis, which would take too long over them.
    fn tiles(&self, out: &mut String) -> fmt::Result {
        let [width, height] = <[f32; 2]>::from(self.layout.frame).map(bp);
        for (series, boxes) in self
            .series()
            .filter(|(series, _)| series.pen.style == Style::Boxes)
        {
            writeln!(
                out,
                r"\fill[kjump{}, x={width}, y={height}]",
                hex(series.pen.colour)
            )?;
            for corners in boxes {
                let corner =
                    |&(x, y): &(f64, f64)| format!("({},{})", rounded(x, 5), rounded(y, 5));
                writeln!(
                    out,
                    "  {}",
                    Vec::from_iter(corners.iter().map(corner)).join(" rectangle ")
                )?;
            }
            writeln!(out, "  ;")?;
        }
        Ok(())
    }

    /// The marks with their labels, and the heading.
    fn above(&self, out: &mut String) -> fmt::Result {
        let (top, pen) = (self.layout.frame.1, Pen::MARK.options());
        let [edge, end, base] = [top, top + LEADER, top + LEADER + 3.0].map(bp);
        for (mark, &(place, middle)) in self.figure.marks.iter().zip(&self.layout.marks) {
            let [place, middle] = [place, middle].map(bp);
            writeln!(out, r"\draw[{pen}] ({place},0) -- ({place},{edge});")?;
            writeln!(
                out,
                r"\draw[{pen}, solid] ({place},{edge}) -- ({middle},{end});"
            )?;
            writeln!(
                out,
                r"\node[anchor=base] at ({middle},{base}) {{{}}};",
                mark.label
            )?;
        }
        let (bottom, heading) = (
            bp(top + SPACE + self.layout.marks_height),
            &self.figure.heading,
        );
        match heading.is_empty() {
            true => Ok(()),
            false => writeln!(
                out,
                r"\node[anchor=south west, inner sep=0] at (0,{bottom}) {{{heading}}};"
            ),
        }
    }

    /// The legend grows away from the nearest corner of the frame, if LaTeX makes it larger.
    fn legend(&self) -> String {
        let Layout {
            frame,
            corner,
            legend,
            legend_corner,
            ..
        } = self.layout;
        let ((width, height), x, y) = (
            legend.size(),
            legend_corner.0 - corner.0,
            legend_corner.1 - corner.1,
        );
        let (side, x) = match x + width / 2.0 {
            middle if y > frame.1 => ("", middle),
            middle if middle < frame.0 / 2.0 => (" west", x),
            _ => (" east", x + width),
        };
        let (end, y) = match y > frame.1 || y + height / 2.0 < frame.1 / 2.0 {
            true => ("north", y),
            false => ("south", y + height),
        };
        let [x, y] = [x / frame.0, 1.0 - y / frame.1].map(|share| rounded(share.into(), 3));
        format!(
            "legend columns={}, legend cell align=left, legend style={{at={{({x},{y})}}, anchor={end}{side},\n    \
             draw=none, fill=none, inner sep=0, /tikz/every even column/.append style={{column sep=1em}}}}",
            legend.columns().max(1)
        )
    }

    fn plot(&self, out: &mut String, series: &Series, lines: &[Line]) -> fmt::Result {
        let [x, y] = &self.coordinates;
        let mut add = |options: &str, line: &[(f64, f64)]| {
            let point = |&(a, b): &(f64, f64)| format!("({},{})", x.text(a), y.text(b));
            let rows = line
                .chunks(5)
                .map(|row| Vec::from_iter(row.iter().map(point)).join(" ") + "\n");
            match String::from_iter(rows) {
                rows if rows.is_empty() => Ok(()),
                rows => writeln!(
                    out,
                    "\\addplot[{options}, forget plot] coordinates {{\n{rows}}};"
                ),
            }
        };
        let options = series.pen.options();
        match series.pen.style {
            Style::Boxes => {}
            Style::Points { .. } => add(&options, &lines.concat())?,
            Style::Line { .. } => {
                let (dots, curves): (Vec<_>, Vec<_>) =
                    lines.iter().cloned().partition(|line| line.len() == 1);
                curves.iter().try_for_each(|curve| add(&options, curve))?;
                add(
                    &format!("{options}, solid, only marks, mark size=0.7bp"),
                    &dots.concat(),
                )?;
            }
        }
        match series.label.is_empty() {
            true => Ok(()),
            false => writeln!(
                out,
                "\\addlegendimage{{{options}}}\n\\addlegendentry{{{}}}",
                series.label
            ),
        }
    }
}
