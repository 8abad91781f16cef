//! Where each part of a figure goes. Lengths are points, from the upper left corner.

use super::axis::{Axis, Direction};
use super::figure::{FRAME, Figure, Series};
use super::legend::{Legend, Point};
use super::pen::Style;
use super::text::{SIZE, SMALLEST, Text};
use crate::kernel::{Error, Result};
use crate::search::curves::Window;

pub const TICK: f32 = 3.0;
pub const SPACE: f32 = 4.0;
/// The least height of the line from a mark to its label.
const LEADER: f32 = 6.0;
/// The width of the text of an `article`.
const TEXT_WIDTH: f32 = 343.0;
const SMALLEST_FRAME: f32 = 40.0;
/// The share of a window that is added at each end, to keep curves and their points off the frame.
const PADDING: f64 = 0.04;

/// Points as shares of the two axes, from the lower left corner of the frame.
pub type Line = Vec<(f64, f64)>;

pub struct Layout {
    pub size: Point,
    /// The size of the frame, and its upper left corner.
    pub frame: Point,
    pub corner: Point,
    pub axes: [Axis; 2],
    /// What shows of each series.
    pub lines: Vec<Vec<Line>>,
    pub legend: Legend,
    pub legend_corner: Point,
    /// The place of each mark and the middle of its label, from the left edge of the frame.
    pub marks: Vec<(f32, f32)>,
    /// The height of the lines between the two.
    pub leader: f32,
    /// The room that those labels take above the frame.
    pub marks_height: f32,
}

impl Figure {
    /// The largest layout within its size.
    pub(super) fn layout(&self) -> Result<Layout> {
        let (most, mut frame) = match self.design.size {
            Some(size) => (size.0, size.0),
            None => ((TEXT_WIDTH, f32::INFINITY), FRAME),
        };
        while frame.0.min(frame.1) >= SMALLEST_FRAME {
            let layout = Layout::new(self, frame)?;
            let excess = (layout.size.0 - most.0, layout.size.1 - most.1);
            if excess.0.max(excess.1) <= 0.0 {
                layout.check_offsets()?;
                let size = self.design.size.map_or(layout.size, |size| size.0);
                return Ok(Layout { size, ..layout });
            }
            // By steps, since the legend may find its place inside a frame that is not much smaller.
            let less = |side: f32, excess: f32| side - excess.clamp(0.0, 8.0).ceil();
            frame = (less(frame.0, excess.0), less(frame.1, excess.1));
        }
        let error = Error::input("the figure is too small for its labels and its legend");
        Err(error.hint("give a larger size with the setting `size`, or shorter labels"))
    }

    fn axes(&self, frame: Point) -> [Axis; 2] {
        let is_points = |series: &Series| matches!(series.pen.style, Style::Points { .. });
        let padded =
            |window: Window, is_wanted: bool| window.padded(if is_wanted { PADDING } else { 0.0 });
        let across = padded(
            Window::around(&self.across),
            self.series.iter().all(is_points),
        );
        let up = self.up.clone().unwrap_or_else(|| {
            let all = Window::around(self.series.iter().flat_map(|series| &series.line.window));
            padded(
                all,
                self.series
                    .iter()
                    .all(|series| series.pen.style != Style::Boxes),
            )
        });
        let [x_title, y_title] = &self.titles;
        [
            Axis::new(
                across,
                self.scales[0],
                x_title,
                self.is_against_k,
                Direction::Across(frame.0),
            ),
            Axis::new(up, self.scales[1], y_title, false, Direction::Up(frame.1)),
        ]
    }
}

/// The parts of a line whose heights are between 0 and 1.
fn clipped(line: &[(f64, f64)]) -> Vec<Line> {
    let is_inside = |point: &(f64, f64)| (0.0..=1.0).contains(&point.1);
    let mut parts = vec![Vec::from_iter(line.first().copied().filter(is_inside))];
    for (&from, &to) in line.iter().zip(line.iter().skip(1)) {
        if from.1.max(to.1) < 0.0 || from.1.min(to.1) > 1.0 {
            continue;
        }
        let cut = |end: (f64, f64)| match end.1.clamp(0.0, 1.0) {
            y if y == end.1 => end,
            y => (from.0 + (to.0 - from.0) * (y - from.1) / (to.1 - from.1), y),
        };
        match parts.last_mut() {
            Some(part) if is_inside(&from) => part.push(cut(to)),
            _ => parts.push(vec![cut(from), cut(to)]),
        }
    }
    parts.retain(|part| !part.is_empty());
    parts
}

fn visible(series: &Series, [x, y]: &[Axis; 2]) -> Vec<Line> {
    let parts = |piece: &Vec<[rug::Float; 2]>| {
        let positions = piece
            .iter()
            .map(|[a, b]| (x.window.position(a), y.window.position(b)));
        clipped(&Vec::from_iter(positions))
    };
    series.line.pieces.iter().flat_map(parts).collect()
}

/// A line in points, from the upper left corner of the `frame`.
fn in_frame(line: &[(f64, f64)], frame: Point) -> impl Iterator<Item = Point> {
    line.iter()
        .map(move |&(x, y)| (x as f32 * frame.0, (1.0 - y) as f32 * frame.1))
}

/// The middles of labels with these `widths`: near their `places`, clear of each other, and within `length`.
fn spread(places: &[f32], widths: &[f32], length: f32) -> Option<Vec<f32>> {
    // Labels that touch form a block, which is centred on its places.
    let mut blocks: Vec<(std::ops::Range<usize>, f32)> = Vec::new();
    let width = |block: &std::ops::Range<usize>| widths[block.clone()].iter().sum::<f32>();
    for n in 0..places.len() {
        let mut block = n..n + 1;
        let start = loop {
            let middle = (places[block.start] + places[n]) / 2.0;
            let start = (middle - width(&block) / 2.0)
                .min(length - width(&block))
                .max(0.0);
            match blocks.pop_if(|(before, from)| *from + width(before) > start) {
                Some((before, _)) => block.start = before.start,
                None => break start,
            }
        };
        blocks.push((block, start));
    }
    let middles = |(block, start): (std::ops::Range<usize>, f32)| {
        let first = block.start;
        block.map(move |n| start + width(&(first..n)) + widths[n] / 2.0)
    };
    (width(&(0..places.len())) <= length).then(|| blocks.into_iter().flat_map(middles).collect())
}

impl Layout {
    fn new(figure: &Figure, frame: Point) -> Result<Self> {
        let axes = figure.axes(frame);
        let lines = Vec::from_iter(figure.series.iter().map(|series| visible(series, &axes)));

        let labels = Vec::from_iter(figure.marks.iter().map(|mark| Text::new(&mark.label)));
        let widths = Vec::from_iter(labels.iter().map(|label| label.width + 2.0 * SPACE));
        let places = figure
            .marks
            .iter()
            .map(|mark| axes[0].window.position(&mark.place) as f32 * frame.0);
        let places = Vec::from_iter(places);
        let middles = spread(&places, &widths, frame.0).ok_or_else(|| {
            Error::input("the labels of the marks do not fit above the frame")
                .hint("give fewer marks, or shorter labels with the setting `mark_label`")
        })?;
        let shift = places
            .iter()
            .zip(&middles)
            .map(|(a, b)| (a - b).abs())
            .fold(0.0, f32::max);
        let leader = LEADER.max(shift / 3.0);
        let marks_height = labels
            .iter()
            .map(|label| leader + label.height() + 1.0)
            .fold(0.0, f32::max);

        let [x_title, y_title] = axes.each_ref().map(|axis| Text::new(&axis.title).height());
        let overhang = axes[0].widest_label() / 2.0 + SPACE;
        let left = y_title + axes[1].widest_label() + 2.0 * TICK + 2.5 * SPACE;
        let heading = if figure.heading.is_empty() {
            0.0
        } else {
            Text::new(&figure.heading).height()
        };
        let corner = (
            left.max(overhang).ceil(),
            (2.0 * SPACE + heading + marks_height).ceil(),
        );
        let mut bottom = corner.1 + frame.1 + 2.0 * TICK + SIZE + x_title + 2.0 * SPACE;

        let named = figure
            .series
            .iter()
            .filter(|series| !series.label.is_empty());
        let mut legend = Legend::new(named.map(|s| (s.pen, s.label.as_str())), frame.0);
        let curves = lines
            .iter()
            .flatten()
            .map(|line| in_frame(line, frame).collect());
        let ink =
            Vec::from_iter(curves.chain(places.iter().map(|&x| vec![(x, 0.0), (x, frame.1)])));
        let legend_corner = match legend.place_inside(frame, &ink) {
            Some((x, y)) => (corner.0 + x, corner.1 + y),
            None => {
                legend.spread(frame.0);
                let ((width, height), top) = (legend.size(), bottom);
                bottom += height + SPACE;
                (corner.0 + (frame.0 - width) / 2.0, top)
            }
        };
        Ok(Self {
            size: ((corner.0 + frame.0 + overhang).ceil(), bottom.ceil()),
            marks: places.into_iter().zip(middles).collect(),
            frame,
            corner,
            axes,
            lines,
            legend,
            legend_corner,
            leader,
            marks_height,
        })
    }

    /// A title may be cut short, but not the offset without which its axis cannot be read.
    fn check_offsets(&self) -> Result<()> {
        let is_cut = |(axis, length): (&Axis, f32)| {
            axis.has_offset && SMALLEST * Text::new(&axis.title).width > length
        };
        match self.axes.iter().zip([self.frame.0, self.frame.1]).any(is_cut) {
            false => Ok(()),
            true => Err(Error::input("an axis counts from an offset that is too long for its title")
                .hint("subtract a constant from the expression, or give a larger size with the setting `size`")),
        }
    }

    /// A line in points.
    pub fn placed(&self, line: &[(f64, f64)]) -> Vec<Point> {
        let (left, top) = self.corner;
        in_frame(line, self.frame)
            .map(|(x, y)| (left + x, top + y))
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::spread;

    #[test]
    fn labels_make_way_for_each_other_and_for_the_edges() {
        let middles = |places: &[f32]| spread(places, &[10.0; 3], 100.0).unwrap();
        assert_eq!(middles(&[0.0, 50.0, 99.0]), [5.0, 50.0, 95.0]);
        assert_eq!(middles(&[49.0, 50.0, 51.0]), [40.0, 50.0, 60.0]);
        assert_eq!(middles(&[80.0, 98.0, 99.0]), [75.0, 85.0, 95.0]);
        assert_eq!(spread(&[1.0, 2.0], &[60.0; 2], 100.0), None);
    }
}
