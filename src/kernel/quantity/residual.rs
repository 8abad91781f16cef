//! r(x) = f(x) - x for a map f, turned so that the fixed point that is asked for is its first zero.

use std::cell::{Cell, RefCell};

use rug::Rational;

use super::domain::Edge;
use super::evaluator::Evaluator;
use super::part::Part;
use crate::kernel::arith::{Bounds, Enclosure, Jet, Real, plainest_fraction, simplest_between};
use crate::kernel::expr::{Binding, Declaration, Definition, Expr, Extreme, evaluate};
use crate::kernel::roots::{Function, Problem};
use crate::kernel::{Error, ErrorKind, Result};

/// Its argument y stands for x = ±y c, where c is the end of the map's domain.
pub struct Residual<'a, 'b, T> {
    on: &'a Evaluator<'b, T>,
    map: &'a Definition,
    extreme: Extreme,
    /// c, unless it is 1.
    end: Option<Jet<T>>,
    is_regular: Cell<bool>,
    /// The first error that is not about a domain.
    pub fault: RefCell<Option<Error>>,
}

impl<'a, 'b, T: Enclosure> Residual<'a, 'b, T> {
    pub fn new(on: &'a Evaluator<'b, T>, map: &'a Definition, extreme: Extreme) -> Result<Self> {
        let end = Some(map.end()).filter(|end| !end.is_one());
        Ok(Self {
            end: end.map(|end| on.evaluate(&end)).transpose()?,
            is_regular: Cell::new(true),
            fault: RefCell::default(),
            on,
            map,
            extreme,
        })
    }

    /// That of y.
    pub fn domain(&self) -> T {
        let zero = self.on.constant(0).base().clone();
        self.turned(zero.hull(&zero.int(1)))
    }

    fn turned<R: Real>(&self, y: R) -> R {
        match self.extreme {
            Extreme::Least => y,
            Extreme::Greatest => y.neg(),
        }
    }

    pub fn x(&self, y: &Jet<T>) -> Jet<T> {
        (self.end.iter()).fold(self.turned(y.clone()), |share, end| share.mul(end))
    }

    fn at(&self, y: &Jet<T>) -> Evaluator<'b, T> {
        let shape = self.on.memory.shape.widest(y.shape());
        (self.on).inside(shape, [(self.map.parameters[0].clone(), self.x(y))])
    }

    /// f(x). A domain error holds for all of `y`.
    pub fn image(&self, y: &Jet<T>) -> Result<Jet<T>> {
        evaluate(&self.map.value, &self.at(y))
    }

    /// r at the x with this `share` of the domain.
    fn written_at(&self, share: &Rational) -> Option<Expr> {
        let x = Expr::from(share.clone()).times(self.map.end());
        Some(self.map.written_out(std::slice::from_ref(&x))? - x)
    }

    /// The share of the domain, 0 or 1, if `y` is one of its ends.
    fn as_end(&self, y: &T) -> Option<Rational> {
        let share = self.turned(y.clone());
        let mut ends = (0..2).filter(|&end| share.sub(&y.int(end)).is_zero());
        ends.next().map(Rational::from)
    }

    /// Whether r stays 0 at the end `y` for all values of the variables that may move.
    pub fn stays_zero(&self, y: &T) -> bool {
        let r = self.as_end(y).and_then(|end| self.written_at(&end));
        let has_diff = self.on.shared.scene.has_diff;
        r.is_some_and(|r| r.vanishes_identically() || !has_diff && self.on.vanishes(&r))
    }

    /// The parameter of the map, at an end of its domain or anywhere in it.
    fn declared(&self, y: &T) -> Declaration {
        let (name, end) = (self.map.parameters[0].clone(), self.map.end());
        match self.as_end(y) {
            Some(share) => Declaration::Value(Binding {
                name,
                value: Expr::from(share).times(end),
            }),
            None => Declaration::Range {
                name,
                from: 0.into(),
                to: Some(end),
            },
        }
    }
}

/// Bounds of `expr` from those of its parts, where it may have no enclosure (Lemma 18).
fn bounds<T: Enclosure>(on: &Evaluator<T>, expr: &Expr) -> Option<Part> {
    let value = evaluate(expr, on).ok().filter(|x| x.base().is_known());
    if let Some(value) = value {
        let (value, quotients) = (Bounds::from(&value.base().to_big()), Vec::new());
        return Some(Part { value, quotients });
    }
    let children = expr.children().filter(|_| !expr.is_special());
    let parts: Vec<Part> = children.map(|x| bounds(on, x)).collect::<Option<_>>()?;
    Part::combined(expr, &parts, &|exponent| on.shared.scene.exact(exponent))
}

impl<T: Enclosure> Function<T> for Residual<'_, '_, T> {
    fn jet(&self, y: &Jet<T>) -> Jet<T> {
        match self.image(y) {
            Ok(image) => image.sub(&self.x(y)),
            Err(error) => {
                if error.kind() != ErrorKind::Domain {
                    self.fault.borrow_mut().get_or_insert(error);
                }
                y.rough(y.base().unknown())
            }
        }
    }

    fn excludes(&self, y: &T) -> bool {
        let y = &Jet::constant(y.clone());
        let excludes = match self.image(y) {
            Err(error) => error.kind() == ErrorKind::Domain,
            Ok(image) if image.base().is_known() => false,
            Ok(_) => {
                let r = self.map.value.clone() - Expr::Variable(self.map.parameters[0].clone());
                bounds(&self.at(y), &r).is_some_and(|r| r.value.is_nonzero())
            }
        };
        self.is_regular.set(self.is_regular.get() && !excludes);
        excludes
    }
}

impl<T: Enclosure> Problem<T> for Residual<'_, '_, T> {
    fn is_defined(&self, y: &T) -> bool {
        let inside = self.at(&Jet::constant(y.clone()));
        self.value(y).is_known() && inside.has_domain_inside(&self.map.value, self.declared(y))
    }

    fn weak_signs(&self, y: &T) -> [bool; 2] {
        let r = self.value(y);
        let signs = [r.is_nonnegative(), r.is_nonpositive()];
        let Some(end) = self.as_end(y).filter(|_| !r.is_nonzero() && !r.is_zero()) else {
            return signs;
        };
        if self.written_at(&end).is_some_and(|r| self.on.vanishes(&r)) {
            return [true; 2];
        }
        let inside = self.at(&Jet::constant(y.clone()));
        let maps_within = |edge| inside.is_within_inside(&self.map.value, edge, self.declared(y));
        [
            signs[0] || end == 0 && maps_within(Edge::Lower),
            signs[1] || end == 1 && self.end.is_none() && maps_within(Edge::Upper(0)),
        ]
    }

    fn exact_zero(&self, y: &T) -> Option<T> {
        let [lo, hi] = self.turned(y.clone()).to_big().short_ends(y.bits() + 64)?;
        let (lo, hi) = (lo.max(0.into()), hi.min(1.into()));
        let share = plainest_fraction(&lo, &hi);
        let decimal = simplest_between(&lo, &hi);
        let at = |share: &Rational| self.turned(T::from_rational(share, y.bits()));
        let is_zero = |share: &Rational| {
            !self.value(&at(share)).is_nonzero()
                && self.written_at(share).is_some_and(|r| self.on.vanishes(&r))
        };
        let share = share.into_iter().chain([decimal]).find(is_zero)?;
        Some(at(&share))
    }

    /// A fixed point in a set lies in the image of that set.
    fn narrowed(&self, y: &T) -> T {
        let Ok(image) = self.image(&Jet::constant(y.clone())) else {
            return y.clone();
        };
        let share = self.end.iter().fold(image, |x, end| x.div(end));
        y.meet(&self.turned(share.base().clone()))
    }

    fn multiplicity(&self, most: usize) -> usize {
        let x = Expr::Variable(self.map.parameters[0].clone());
        let quotient = || {
            let r = self.map.written_out(std::slice::from_ref(&x))? - x.clone();
            let r = (self.on.shared.scene).written_out(&r, &self.on.known_values(&r))?;
            r.quotient_in(&self.map.parameters[0])
        };
        let at_one = self.extreme == Extreme::Least;
        match quotient().filter(|_| self.end.is_none()) {
            Some((top, bottom)) if !bottom.taylor(0, at_one).is_zero() => (0..most as u32)
                .take_while(|&n| top.taylor(n, at_one).is_zero())
                .count(),
            _ => 0,
        }
    }

    fn is_regular(&self) -> bool {
        self.is_regular.get()
    }
}
