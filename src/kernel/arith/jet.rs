//! Truncated Taylor series in any number of variables: derivatives of any order from one formula.

use super::real::{Real, Sealed, Signed, power_by_logarithm};
use super::shape::{Shape, Split};

/// Taylor coefficients, each enclosed for every point of expansion in a box.
///
/// Two jets may meet in an operation only if the shape of one grew from the shape of the other.
#[derive(Clone, Debug)]
pub struct Jet<T> {
    shape: &'static Shape,
    coefficients: Vec<T>,
}

impl<T: Signed> Jet<T> {
    /// The jet whose kth coefficient is `entry(k)`.
    #[inline(always)]
    fn from_fn(shape: &'static Shape, mut entry: impl FnMut(usize) -> T) -> Self {
        // The compiler does not always inline a `collect`, and most jets are short.
        let mut coefficients = Vec::with_capacity(shape.len());
        for k in 0..shape.len() {
            coefficients.push(entry(k));
        }
        Self {
            shape,
            coefficients,
        }
    }

    #[inline]
    pub fn shape(&self) -> &'static Shape {
        self.shape
    }

    /// The coefficient of an entry of any shape that grew from this one.
    pub fn coefficient(&self, entry: usize) -> T {
        let stored = self.coefficients.get(entry).cloned();
        stored.unwrap_or_else(|| self.base().int(0))
    }

    /// The same jet on another tier.
    pub fn converted<U: Signed>(&self, f: &dyn Fn(&T) -> U) -> Jet<U> {
        Jet::from_fn(self.shape, |i| f(&self.coefficients[i]))
    }

    pub fn set_coefficient(&mut self, entry: usize, value: T) {
        self.coefficients[entry] = value;
    }

    /// The same function, in a shape that grew from this one.
    pub fn padded(&self, shape: &'static Shape) -> Self {
        Self::from_fn(shape, |i| self.coefficient(i))
    }

    /// `self` plus a variable of the newest group of `shape`.
    pub fn perturbed(&self, shape: &'static Shape, variable: usize) -> Self {
        let mut jet = self.padded(shape);
        let entry = (variable + 1) * shape.parent().len();
        if entry < shape.len() {
            jet.coefficients[entry] = self.base().int(1);
        }
        jet
    }

    /// The nth derivative in the one variable of the newest group of `shape`. It is unknown past
    /// that group's order.
    pub fn derivative(&self, shape: &'static Shape, n: usize) -> Self {
        let parent = shape.parent();
        if !self.base().is_known() || n >= shape.monomials().len() {
            return self.block(parent, 0).map(&T::unknown);
        }
        let factorial = (2..=n).fold(self.base().int(1), |f, i| f.mul(&f.float(i as f64)));
        match n {
            0 | 1 => self.block(parent, n),
            _ => self.block(parent, n).scaled(&factorial),
        }
    }

    /// The change from where the newest group of `shape` is 0.
    pub fn change(mut self, shape: &'static Shape) -> Self {
        let zero = self.base().mul(&self.base().int(0));
        let first_block = self.coefficients.iter_mut().take(shape.parent().len());
        first_block.for_each(|c| *c = zero.clone());
        self
    }

    fn block(&self, parent: &'static Shape, n: usize) -> Self {
        Self::from_fn(parent, |i| self.coefficient(n * parent.len() + i))
    }

    #[inline]
    pub fn scaled(mut self, factor: &T) -> Self {
        self.coefficients
            .iter_mut()
            .for_each(|c| *c = c.mul(factor));
        self
    }

    /// f(self), where `taylor(j)` is the jth Taylor coefficient of f at the value of `self`.
    pub fn compose(&self, taylor: impl Fn(usize) -> T) -> Self {
        let change = self.clone().with_base(self.base().int(0));
        let order = self.shape.order();
        (0..order).rfold(Self::constant(taylor(order)), |sum, j| {
            sum.mul(&change).with_base(taylor(j))
        })
    }

    /// log(argument + δ) - log(argument) + value, where δ is `self` without its value.
    fn logarithm(&self, value: T, argument: &T) -> Self {
        if !value.is_known() {
            return self.rough(value);
        }
        self.map(&|c| c.div(argument)).compose(|j| match j {
            0 => value.clone(),
            _ => (value.int(if j % 2 == 1 { 1 } else { -1 })).div(&value.float(j as f64)),
        })
    }

    /// `value` · exp δ, where δ is `self` without its value. It follows from ∂ exp δ = exp δ · ∂δ.
    /// The factor is applied last, so its width cannot blur the sign of a derivative.
    #[inline]
    fn exponential(&self, value: T) -> Self {
        let (a, mut exp) = (&self.coefficients[..], self.clone());
        let e = &mut exp.coefficients[..];
        for k in 1..a.len() {
            let Split { power, terms } = self.shape.split(k);
            let mut partial: Option<T> = None;
            for (share, pairs) in (1..).zip(terms).filter(|(_, pairs)| !pairs.is_empty()) {
                let sum = T::convolution(a, e, pairs);
                if share == *power {
                    e[k] = e[k].add(&sum);
                    continue;
                }
                let sum = if share > 1 {
                    sum.mul(&sum.float(share as f64))
                } else {
                    sum
                };
                partial = Some(partial.map_or_else(|| sum.clone(), |partial| partial.add(&sum)));
            }
            if let Some(partial) = partial {
                e[k] = e[k].add(&partial.div(&partial.float(*power as f64)));
            }
        }
        e[1..].iter_mut().for_each(|c| *c = c.mul(&value));
        exp.with_base(value)
    }

    /// Combines coefficients, where `alone` stands for f(0, ·).
    #[inline]
    fn zip(&self, other: &Self, f: impl Fn(&T, &T) -> T, alone: impl Fn(&T) -> T) -> Self {
        let (a, b) = (&self.coefficients[..], &other.coefficients[..]);
        let mut coefficients = Vec::with_capacity(a.len().max(b.len()));
        for (a, b) in a.iter().zip(b) {
            coefficients.push(f(a, b));
        }
        if a.len() != b.len() {
            coefficients.extend_from_slice(a.get(b.len()..).unwrap_or_default());
            for b in b.get(a.len()..).unwrap_or_default() {
                coefficients.push(alone(b));
            }
        }
        Self {
            shape: self.shape.widest(other.shape),
            coefficients,
        }
    }
}

impl<T> Sealed for Jet<T> {}

impl<T: Signed> Real for Jet<T> {
    type Base = T;

    #[inline]
    fn constant(value: T) -> Self {
        Self {
            shape: Shape::scalar(),
            coefficients: vec![value],
        }
    }

    #[inline]
    fn base(&self) -> &T {
        &self.coefficients[0]
    }

    #[inline]
    fn with_base(mut self, value: T) -> Self {
        self.coefficients[0] = value;
        self
    }

    #[inline]
    fn map(&self, f: &impl Fn(&T) -> T) -> Self {
        let a = &self.coefficients[..];
        Self::from_fn(
            self.shape,
            #[inline(always)]
            |i| f(&a[i]),
        )
    }

    fn all(&self, test: &impl Fn(&T) -> bool) -> bool {
        self.coefficients.iter().all(test)
    }

    fn meet(&self, other: &Self) -> Self {
        self.zip(other, T::meet, T::clone)
    }

    fn add(&self, other: &Self) -> Self {
        self.zip(other, T::add, T::clone)
    }

    fn sub(&self, other: &Self) -> Self {
        self.zip(other, T::sub, T::neg)
    }

    fn mul(&self, other: &Self) -> Self {
        if other.shape.len() < self.shape.len() {
            return other.mul(self);
        }
        let a = &self.coefficients[..];
        let mut coefficients = Vec::with_capacity(other.coefficients.len());
        // Each block of `other` is multiplied by `self`. Most jets have one block.
        for b in other.coefficients.chunks(a.len()) {
            for pairs in self.shape.products() {
                coefficients.push(T::convolution(a, b, pairs));
            }
        }
        Self {
            shape: other.shape,
            coefficients,
        }
    }

    fn div(&self, other: &Self) -> Self {
        let b = &other.coefficients[..];
        let mut quotient = self.padded(self.shape.widest(other.shape));
        for q in quotient.coefficients.chunks_mut(b.len()) {
            q[0] = q[0].div(&b[0]);
            for k in 1..b.len() {
                let start = q[k].sub(&b[k].mul(&q[0]));
                let factors = other.shape.factors(k).iter();
                let rest = factors.fold(start, |rest, &(i, j)| rest.sub(&b[i].mul(&q[j])));
                q[k] = rest.div(&b[0]);
            }
        }
        quotient
    }

    fn neg(&self) -> Self {
        self.map(&T::neg)
    }

    #[inline]
    fn negated(mut self) -> Self {
        self.coefficients.iter_mut().for_each(|c| *c = c.neg());
        self
    }

    fn sqr(&self) -> Self {
        self.mul(self).with_base(self.base().sqr())
    }

    fn sqrt(&self) -> Self {
        let (root, zero) = (self.base().sqrt(), self.base().int(0));
        let log = self.logarithm(zero, self.base()).scaled(&root.float(0.5));
        log.exponential(root)
    }

    fn exp_pair(&self) -> (Self, Self) {
        let (exp, expm1) = self.base().exp_pair();
        let jet = self.exponential(exp);
        (jet.clone(), jet.with_base(expm1))
    }

    fn exp(&self) -> Self {
        self.exponential(self.base().exp())
    }

    fn expm1(&self) -> Self {
        let (exp, expm1) = self.base().exp_pair();
        self.exponential(exp).with_base(expm1)
    }

    /// As in `exponential`, the value of `exp` is applied last.
    fn times_exp(&self, exp: &Self, exponent: impl FnOnce() -> Self) -> Self {
        match exp.base().is_known() && exp.shape.len() > 1 {
            true => (exponent().exponential(exp.base().int(1)).mul(self)).scaled(exp.base()),
            false => exp.mul(self),
        }
    }

    fn ln(&self) -> Self {
        self.logarithm(self.base().ln(), self.base())
    }

    fn ln1p(&self) -> Self {
        let x = self.base();
        self.logarithm(x.ln1p(), &x.add(&x.int(1)))
    }

    /// The coefficients may have a way that is more exact than a logarithm.
    fn pow(&self, y: &Self) -> Self {
        match self.shape.len() * y.shape.len() {
            1 => Self::constant(self.base().pow(y.base())),
            _ => power_by_logarithm(self, y),
        }
    }

    fn exp_moment(&self, n: usize) -> Self {
        let x = self.base();
        self.compose(|j| (2..=j).fold(x.exp_moment(n + j), |c, i| c.div(&x.float(i as f64))))
    }
}
