//! The variables on a box and in its middle, from which every enclosure on a box is made.

use std::cell::OnceCell;
use std::sync::Arc;

use rug::Rational;

use super::evaluator::Evaluator;
use super::scene::Scene;
use crate::kernel::arith::{Big, Enclosure, Jet, Real, Shape};
use crate::kernel::expr::{Declaration, Expr, Scope};
use crate::kernel::game::ProvedTransition;
use crate::kernel::roots::Taylor;
use crate::kernel::{Cell, Effort, Result};

/// An end of a range.
#[derive(Clone, Debug)]
pub enum End {
    Given(Expr),
    Transition(Arc<ProvedTransition>),
}

/// How coordinates stand for the variables that have ranges: u in [0, 1] is `from` + u (`to` - `from`).
#[derive(Clone, Copy)]
pub struct Chart<'a> {
    pub scene: &'a Scene,
    pub ends: &'a [[End; 2]],
    /// Whether a range between two numbers is its own coordinate instead.
    pub is_direct: bool,
}

impl<'a> Chart<'a> {
    /// The ends of a range that is its own coordinate.
    pub fn own_side(self, axis: usize) -> Option<[&'a Rational; 2]> {
        match self.ends.get(axis).filter(|_| self.is_direct)? {
            [End::Given(Expr::Number(from)), End::Given(Expr::Number(to))] => Some([from, to]),
            _ => None,
        }
    }

    /// The variables at these coordinates. A range without one is unknown.
    pub fn evaluator<T: Enclosure>(
        self,
        coordinates: &[Jet<T>],
        bits: u32,
        effort: Effort<'a>,
    ) -> Result<Evaluator<'a, T>> {
        let shape = (coordinates.iter()).fold(Shape::scalar(), |shape, u| shape.widest(u.shape()));
        let mut evaluator = Evaluator::new(self.scene, Some(shape), bits, effort);
        let mut axes = coordinates.iter().zip(self.ends).enumerate();
        for variable in &self.scene.variables {
            if let Declaration::Value(binding) = variable {
                evaluator.bind(binding)?;
                continue;
            }
            let value = match axes.next() {
                Some((axis, (u, _))) if self.own_side(axis).is_some() => u.clone(),
                Some((_, (u, ends))) => between(&evaluator, ends, u)?,
                None => evaluator.unknown(),
            };
            evaluator.set(variable.name(), value);
        }
        Ok(evaluator)
    }

    /// Encloses the variables that have ranges, on `cell`.
    pub fn position(self, cell: &Cell, bits: u32, effort: Effort) -> Result<Vec<Big>> {
        let coordinates = Vec::from_iter(cell.enclose::<Big>(bits).into_iter().map(Jet::constant));
        let evaluator = self.evaluator(&coordinates, bits, effort)?;
        let names = self.scene.ranges().map(|range| range.0);
        names
            .map(|name| Ok(evaluator.variable(name)?.coefficient(0)))
            .collect()
    }
}

fn between<T: Enclosure>(earlier: &Evaluator<T>, ends: &[End; 2], u: &Jet<T>) -> Result<Jet<T>> {
    let bits = u.base().bits();
    let end = |end: &End| match end {
        End::Given(end) => earlier.evaluate(end),
        End::Transition(at) => Ok(Jet::constant(at.point(bits + 32)[1].convert(bits))),
    };
    let (from, to) = (end(&ends[0])?, end(&ends[1])?);
    let blend = u.complement().mul(&from).add(&u.mul(&to));
    let value = blend.meet(&from.add(&u.mul(&to.sub(&from))));
    let within = value.base().meet(&from.base().hull(to.base()));
    Ok(value.with_base(within))
}

/// A box, with Taylor forms along some of its axes.
pub struct View<'a, T> {
    pub cell: &'a Cell,
    pub sides: Vec<T>,
    pub taylor: Taylor<T>,
    pub whole: Evaluator<'a, T>,
    chart: Chart<'a>,
    axes: &'a [usize],
    effort: Effort<'a>,
    middle: OnceCell<Option<Evaluator<'a, T>>>,
}

/// Constant coordinates, but for the `jets` along `axes`.
fn coordinates<T: Enclosure>(sides: &[T], axes: &[usize], jets: Vec<Jet<T>>) -> Vec<Jet<T>> {
    let mut all = Vec::from_iter(sides.iter().cloned().map(Jet::constant));
    (axes.iter().zip(jets)).for_each(|(&axis, jet)| all[axis] = jet);
    all
}

impl<'a, T: Enclosure> View<'a, T> {
    /// The two efforts are for the box and for its middle. It is an error if a variable has no value.
    pub fn new(
        chart: Chart<'a>,
        cell: &'a Cell,
        (axes, order): (&'a [usize], usize),
        bits: u32,
        [on_box, effort]: [Effort<'a>; 2],
    ) -> Result<Self> {
        let sides: Vec<T> = cell.enclose(bits);
        let moving = Vec::from_iter(axes.iter().map(|&axis| sides[axis].clone()));
        let taylor = Taylor::new(&moving, if axes.is_empty() { 0 } else { order });
        Ok(Self {
            whole: chart.evaluator(&coordinates(&sides, axes, taylor.on_box()), bits, on_box)?,
            middle: OnceCell::new(),
            cell,
            sides,
            taylor,
            chart,
            axes,
            effort,
        })
    }

    /// `None` if there is no axis, or a variable has no value there.
    pub fn middle(&self) -> Option<&Evaluator<'a, T>> {
        let find = || {
            let at = coordinates(&self.sides, self.axes, self.taylor.at_middle());
            let evaluator = || {
                self.chart
                    .evaluator(&at, self.whole.bits(), self.effort)
                    .ok()
            };
            (!self.axes.is_empty())
                .then(evaluator)?
                .inspect(|middle| middle.shared.is_middle.set(true))
        };
        self.middle.get_or_init(find).as_ref()
    }

    /// The axis of the unit cube along which a cut narrows `guide` most, or else the widest.
    pub fn axis_to_cut(&self, guide: Option<&Jet<T>>) -> usize {
        let shares = Vec::from_iter(self.sides.iter().map(T::log_width));
        (self.taylor).steepest_axis(guide.unwrap_or(&self.whole.unknown()), &shares)
    }
}
