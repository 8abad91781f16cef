//! Finds a place for the legend that is clear of the curves.

use super::pen::Pen;
use super::text::Text;

/// The length of the sample of each pen, in points, like all lengths here.
pub const SAMPLE: f32 = 24.0;
/// The room after a sample, and that between columns.
const AFTER_SAMPLE: f32 = 5.0;
const GUTTER: f32 = 14.0;
const LEADING: f32 = 3.5;
/// The room around the legend.
const CLEARANCE: f32 = 8.0;
/// The places that are tried, in each direction.
const PLACES: usize = 12;

pub type Point = (f32, f32);

pub struct Legend {
    entries: Vec<(Pen, Text)>,
    rows: usize,
    column_width: f32,
    row_height: f32,
}

impl Legend {
    /// One column, no wider than `width`.
    pub fn new<'a>(entries: impl Iterator<Item = (Pen, &'a str)>, width: f32) -> Self {
        let fitted = |(pen, label)| (pen, Text::new(label).fitted(width - SAMPLE - AFTER_SAMPLE));
        let entries: Vec<_> = entries.map(fitted).collect();
        let most = |size: fn(&Text) -> f32| entries.iter().map(|e| size(&e.1)).fold(0.0, f32::max);
        Self {
            rows: entries.len(),
            column_width: SAMPLE + AFTER_SAMPLE + most(|text| text.width) + GUTTER,
            row_height: most(Text::height) + LEADING,
            entries,
        }
    }

    pub fn columns(&self) -> usize {
        self.entries.len().div_ceil(self.rows.max(1))
    }

    pub fn size(&self) -> Point {
        let width = self.columns() as f32 * self.column_width - GUTTER;
        (width, self.rows as f32 * self.row_height)
    }

    /// Takes as many columns as `width` has room for.
    pub fn spread(&mut self, width: f32) {
        let columns = ((width + GUTTER) / self.column_width).max(1.0) as usize;
        self.rows = self.entries.len().div_ceil(columns);
    }

    /// The upper left corner of a place in a frame of size `frame` that no line comes near.
    /// Corners are best, then the right edge.
    pub fn place_inside(&self, frame: Point, lines: &[Vec<Point>]) -> Option<Point> {
        if self.entries.is_empty() {
            return Some((0.0, 0.0));
        }
        let (width, height) = self.size();
        let (width, height) = (width + 2.0 * CLEARANCE, height + 2.0 * CLEARANCE);
        let (spare_x, spare_y) = (frame.0 - width, frame.1 - height);
        let inwards = |n: usize| n.min(PLACES - n);
        let mut places: Vec<_> = (0..=PLACES)
            .flat_map(|down| (0..=PLACES).rev().map(move |across| (across, down)))
            .collect();
        places.sort_by_key(|&(across, down)| (inwards(across), inwards(down)));
        let share = |n: usize| n as f32 / PLACES as f32;
        let corners = places
            .iter()
            .map(|&(i, j)| (spare_x * share(i), spare_y * share(j)));
        let is_clear = |&(x, y): &Point| {
            let meets = |(a, b): (&Point, &Point)| {
                let overlaps = |a: f32, b: f32, lo, size| a.max(b) >= lo && a.min(b) <= lo + size;
                overlaps(a.0, b.0, x, width) && overlaps(a.1, b.1, y, height)
            };
            let chords = |line: &'_ Vec<Point>| {
                (line.iter().zip(line.iter().skip(1).chain(line.last()))).any(meets)
            };
            !lines.iter().any(chords)
        };
        let (x, y) = (corners.filter(|_| spare_x >= 0.0 && spare_y >= 0.0)).find(is_clear)?;
        Some((x + CLEARANCE, y + CLEARANCE))
    }

    /// Each entry with the left end of its sample, and the start of its text's baseline.
    pub fn entries(&self, (left, top): Point) -> impl Iterator<Item = (Pen, Point, Text, Point)> {
        let place = move |(n, (pen, text)): (usize, (Pen, Text))| {
            let x = left + (n / self.rows) as f32 * self.column_width;
            let y = top + ((n % self.rows) as f32 + 0.5) * self.row_height;
            let baseline = y + Text::default().extent().0 - Text::default().height() / 2.0;
            (pen, (x, y), text, (x + SAMPLE + AFTER_SAMPLE, baseline))
        };
        self.entries.iter().cloned().enumerate().map(place)
    }
}
