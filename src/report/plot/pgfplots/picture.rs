//! The picture, part by part.

use std::collections::BTreeSet;
use std::fmt::{self, Write};

use super::coordinates::{Coordinates, rounded};
use super::style::{bp, hex};
use crate::report::plot::figure::{Figure, Series};
use crate::report::plot::layout::{Layout, Line, SPACE, TICK};
use crate::report::plot::pen::{Pen, RULE, Style};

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
        let [edge, end, base] = [
            top,
            top + self.layout.leader,
            top + self.layout.leader + 3.0,
        ]
        .map(bp);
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
