//! Linear systems with intervals for entries, as the mean value theorem gives them.

use super::floats::solve_roughly;
use crate::kernel::arith::{Enclosure, Real};

/// By rows.
pub type Matrix<T> = Vec<Vec<T>>;

/// The functions y ↦ `values` + `slopes` y.
pub struct Linear<T> {
    slopes: Matrix<T>,
    values: Vec<T>,
}

impl<T: Enclosure> Linear<T> {
    /// Combines the functions so that their slopes are near the identity, if it can. That keeps
    /// their common zeros.
    pub fn new(slopes: Matrix<T>, values: Vec<T>) -> Self {
        let ones = Vec::from_iter(values.iter().map(|value| value.int(1)));
        let Some(weights) = preconditioner(&slopes, &ones) else {
            return Self { slopes, values };
        };
        let columns = Vec::from_iter((0..values.len()).map(|j| column(&slopes, j)));
        let combined = |row: &Vec<T>| columns.iter().map(|column| dot(row, column)).collect();
        Self {
            slopes: weights.iter().map(combined).collect(),
            values: weights.iter().map(|row| dot(row, &values)).collect(),
        }
    }

    /// Encloses -y at each common zero. It is unknown unless no matrix among the slopes is singular.
    pub fn step(&self) -> Vec<T> {
        eliminate_by(self.slopes.clone(), self.values.clone(), T::log_magnitude)
    }

    pub fn is_regular(&self) -> bool {
        let ones = self.values.iter().map(|value| value.int(1)).collect();
        eliminate_by(self.slopes.clone(), ones, T::log_magnitude)
            .iter()
            .all(T::is_known)
    }

    /// Whether rounding hides the sign of a value, and is more than the `offsets` can change it.
    pub fn is_noise(&self, offsets: &[T]) -> bool {
        let mut rows = self.slopes.iter().zip(&self.values);
        rows.any(|(row, value)| {
            !value.is_nonzero() && dot(row, offsets).log_width() < value.log_width()
        })
    }

    /// Whether one of the functions is not 0 for any y among the `offsets`.
    pub fn has_no_zero(&self, offsets: &[T]) -> bool {
        let mut rows = self.slopes.iter().zip(&self.values);
        rows.any(|(row, value)| value.add(&dot(row, offsets)).is_nonzero())
    }
}

pub(super) fn column<T: Clone>(matrix: &Matrix<T>, j: usize) -> Vec<T> {
    matrix.iter().map(|row| row[j].clone()).collect()
}

pub(super) fn dot<T: Real>(row: &[T], column: &[T]) -> T {
    let products = row.iter().zip(column).map(|(a, b)| a.mul(b));
    products.fold(row[0].int(0), |sum, product| sum.add(&product))
}

pub(super) fn pairwise<T>(a: &[T], b: &[T], f: impl Fn(&T, &T) -> T) -> Vec<T> {
    a.iter().zip(b).map(|(a, b)| f(a, b)).collect()
}

/// An approximate inverse. Columns and rows are scaled first, as the unknowns may be far outside
/// the range of doubles.
pub(super) fn preconditioner<T: Enclosure>(jacobian: &Matrix<T>, at: &[T]) -> Option<Matrix<T>> {
    let n = at.len();
    let size = |x: &T| if x.is_nonzero() { x.mid() } else { x.int(1) };
    let scaled = |i: usize, j: usize| jacobian[i][j].mid().mul(&size(&at[j]));
    let largest = |i| (0..n).map(|j| scaled(i, j).abs()).reduce(|a, b| a.max(&b));
    let rows: Vec<T> = (0..n).map(largest).collect::<Option<_>>()?;
    let beside_identity = |i: usize| {
        let row = (0..n).map(|j| scaled(i, j).div(&rows[i]).estimate());
        row.chain((0..n).map(|j| f64::from(i == j))).collect()
    };
    let inverse = solve_roughly((0..n).map(beside_identity).collect())?;
    let entry = |i: usize, j: usize| size(&at[i]).mul(&at[i].float(inverse[i][j])).div(&rows[j]);
    Some(
        (0..n)
            .map(|i| (0..n).map(|j| entry(i, j).mid()).collect())
            .collect(),
    )
}

/// Encloses the solution of A y = b for every A in `a` and b in `b`, by Gaussian elimination.
/// The rows may be of any sizes, so the pivots are those with the most digits.
pub fn eliminate<T: Enclosure>(a: Matrix<T>, b: Vec<T>) -> Vec<T> {
    eliminate_by(a, b, |pivot| pivot.accuracy().min(32.0))
}

/// The same, with the pivots of the highest `merit`.
fn eliminate_by<T: Enclosure>(mut a: Matrix<T>, mut b: Vec<T>, merit: fn(&T) -> f64) -> Vec<T> {
    for column in 0..b.len() {
        let merit = |row: &usize| merit(&a[*row][column]);
        let usable = (column..b.len()).filter(|&row| a[row][column].is_nonzero());
        let pivot = usable.max_by(|p, q| merit(p).total_cmp(&merit(q)));
        a.swap(column, pivot.unwrap_or(column));
        b.swap(column, pivot.unwrap_or(column));
        for row in (0..b.len()).filter(|&row| row != column) {
            let factor = a[row][column].div(&a[column][column]);
            a[row] = pairwise(&a[row], &a[column], |x, y| x.sub(&y.mul(&factor)));
            b[row] = b[row].sub(&b[column].mul(&factor));
        }
    }
    b.iter().enumerate().map(|(i, b)| b.div(&a[i][i])).collect()
}
