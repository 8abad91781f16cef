//! Square systems: Krawczyk's test for a solution near a guess, then Newton to any precision.

use super::linear::{Matrix, column, dot, eliminate, pairwise, preconditioner};
use super::newton::Doubling;
use super::taylor::Taylor;
use crate::kernel::arith::{Big, Enclosure, Jet, Real, Shape, Signed};

/// As many smooth equations as unknowns.
pub trait System: Sync {
    fn residuals<R: Real>(&self, unknowns: &[R]) -> Vec<R>;
}

/// A box that holds exactly one solution.
#[derive(Clone, Debug)]
pub struct SystemRoot<T> {
    pub unknowns: Vec<T>,
    /// The Jacobian on the box, by rows.
    pub jacobian: Matrix<T>,
    /// The equations to second order, on a box that holds this one.
    expansions: Vec<Jet<T>>,
}

/// The jets of the equations on a box. They have no derivatives where they have no value.
fn expansions<T: Enclosure>(system: &impl System, at: &[T], order: usize) -> Vec<Jet<T>> {
    let shape = Shape::scalar().extend(at.len(), order);
    let guarded = |jet: Jet<T>| match jet.base().is_known() {
        true => jet,
        false => jet.padded(shape).map(&T::unknown),
    };
    let rows = system.residuals(&Taylor::new(at, order).on_box());
    rows.into_iter().map(guarded).collect()
}

fn gradients<T: Enclosure>(rows: &[Jet<T>]) -> Matrix<T> {
    let row = |jet: &Jet<T>| (1..=rows.len()).map(|i| jet.coefficient(i)).collect();
    rows.iter().map(row).collect()
}

fn jacobian<T: Enclosure>(system: &impl System, at: &[T]) -> Matrix<T> {
    gradients(&expansions(system, at, 1))
}

impl<T: Enclosure> SystemRoot<T> {
    /// Krawczyk's test. If K = m - C f(m) + (I - C f'(X)) (X - m) lies in the interior of X, then X
    /// holds exactly one solution, and so does K. `None` claims nothing.
    pub fn near(system: &impl System, guess: &[T]) -> Option<Self> {
        let mut middle = guess.to_vec();
        let mut last = None;
        for _ in 0..30 {
            let c = preconditioner(&jacobian(system, &middle), &middle)?;
            let residuals = system.residuals(&middle);
            let step: Vec<T> = c.iter().map(|row| dot(row, &residuals)).collect();
            if !step.iter().any(T::is_nonzero) {
                last = Some((c, step));
                break;
            }
            middle = pairwise(&middle, &step, |m, step| m.sub(step).mid());
        }
        let (c, step) = last?;
        let newton = pairwise(&middle, &step, T::sub);
        let mut image = newton.clone();
        for _ in 0..4 {
            let inflate = |k: &T, m: &T| {
                let size = if m.is_nonzero() { m.clone() } else { m.int(1) };
                let slack = m.float(-0.65 * f64::from(m.bits())).exp().mul(&size);
                m.add(&k.sub(m).mul(&m.int(2)).symmetric().add(&slack.symmetric()))
            };
            let sides = pairwise(&image, &middle, inflate);
            let (jacobian, offsets) = (jacobian(system, &sides), pairwise(&sides, &middle, T::sub));
            for (i, row) in c.iter().enumerate() {
                let defect = |j: usize| {
                    row[0]
                        .int(i32::from(i == j))
                        .sub(&dot(row, &column(&jacobian, j)))
                };
                let defects: Vec<T> = (0..c.len()).map(defect).collect();
                image[i] = newton[i].add(&dot(&defects, &offsets));
            }
            if image.iter().zip(&sides).all(|(k, side)| k.is_inside(side)) {
                return Some(Self {
                    expansions: expansions(system, &image, 2),
                    unknowns: image,
                    jacobian,
                });
            }
        }
        None
    }

    pub fn to_big(&self) -> SystemRoot<Big> {
        let convert = |row: &Vec<T>| row.iter().map(T::to_big).collect();
        SystemRoot {
            unknowns: convert(&self.unknowns),
            jacobian: self.jacobian.iter().map(convert).collect(),
            expansions: (self.expansions.iter().map(|jet| jet.converted(&T::to_big))).collect(),
        }
    }
}

impl SystemRoot<Big> {
    fn accuracy(&self) -> f64 {
        self.unknowns
            .iter()
            .map(Big::accuracy)
            .fold(f64::INFINITY, f64::min)
    }

    /// Shrinks the box by interval Newton, working with up to `target` bits.
    pub fn refine(&mut self, system: &impl System, target: u32) {
        let at =
            |values: &[Big], bits| values.iter().map(|x| x.convert(bits)).collect::<Vec<Big>>();
        let mut doubling = Doubling::new(target);
        while self.accuracy() < f64::from(target) - 16.0 {
            let before = self.accuracy();
            let Some(bits) = doubling.next(2.0 * before) else {
                break;
            };
            let sides = at(&self.unknowns, bits.max(self.unknowns[0].bits()));
            let taylor = Taylor::new(&sides, 2);
            let middle = Vec::from_iter(sides.iter().map(Big::mid));
            // One evaluation in the middle gives the residuals, and by Taylor forms the Jacobian.
            let rows = expansions(system, &middle, 1);
            let coarse = |x: &Big| x.shortened(doubling.for_slope(before));
            let gradient = |(on_box, at_middle): (&Jet<Big>, &Jet<Big>)| {
                let slope = |i| coarse(&taylor.slope(i, on_box, at_middle));
                (0..sides.len()).map(slope).collect()
            };
            self.jacobian = self.expansions.iter().zip(&rows).map(gradient).collect();
            let residuals = rows.iter().map(|row| coarse(row.base())).collect();
            let step = eliminate(self.jacobian.clone(), residuals);
            self.unknowns = pairwise(&sides, &pairwise(&middle, &step, Big::sub), Big::meet);
            doubling.record(bits, self.accuracy() - before);
        }
    }
}
