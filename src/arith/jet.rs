//! Truncated Taylor series in any number of variables: derivatives of any order from one formula.

use smallvec::{SmallVec, smallvec};

use super::{Enclosure, Real, Shape};

/// This many coefficients need no allocation: enough for order 2 in two variables.
const INLINE: usize = 6;

type Coefficients<T> = SmallVec<[T; INLINE]>;

/// Taylor coefficients, each enclosed for every point of expansion in a box.
///
/// Two jets may meet in an operation only if the shape of one grew from the shape of the other.
#[derive(Clone, Debug)]
pub struct Jet<T> {
    shape: &'static Shape,
    coefficients: Coefficients<T>,
}

impl<T: Enclosure> Jet<T> {
    #[inline]
    fn new(shape: &'static Shape, coefficients: Coefficients<T>) -> Self {
        Self {
            shape,
            coefficients,
        }
    }

    /// The jet whose kth coefficient is `entry(k)`.
    #[inline(always)]
    fn from_fn(shape: &'static Shape, entry: impl Fn(usize) -> T) -> Self {
        let len = shape.len();
        if T::MULTIPRECISION || len > INLINE {
            return Self::new(shape, (0..len).map(entry).collect());
        }
        // Filling an array is much faster than pushing.
        let first = entry(0);
        let mut array: [T; INLINE] = std::array::from_fn(|_| first.clone());
        for (k, slot) in array[..len].iter_mut().enumerate().skip(1) {
            *slot = entry(k);
        }
        Self::new(shape, SmallVec::from_buf_and_len(array, len))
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

    fn block(&self, parent: &'static Shape, n: usize) -> Self {
        Self::from_fn(parent, |i| self.coefficient(n * parent.len() + i))
    }

    #[inline]
    pub fn scaled(&self, factor: &T) -> Self {
        self.map(&|c| c.mul(factor))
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

    /// exp δ, where δ is `self` without its value. It follows from D exp δ = exp δ · Dδ, where D
    /// multiplies each monomial by its degree.
    #[inline]
    fn exp_of_change(&self) -> Self {
        let (shape, a) = (self.shape, &self.coefficients[..]);
        let mut exp = self.clone().with_base(a[0].int(1));
        let e = &mut exp.coefficients[..];
        for k in 1..a.len() {
            let term = |&(i, j): &(usize, usize)| match shape.degree(i) {
                1 => a[i].mul(&e[j]),
                degree => a[i].mul(&e[j]).mul(&a[0].float(degree as f64)),
            };
            if let Some(sum) = shape.factors(k).iter().map(term).reduce(|s, t| s.add(&t)) {
                e[k] = a[k].add(&sum.div(&a[0].float(shape.degree(k) as f64)));
            }
        }
        exp
    }

    /// Combines coefficients, where `alone` stands for f(0, ·).
    #[inline]
    fn zip(&self, other: &Self, f: impl Fn(&T, &T) -> T, alone: impl Fn(&T) -> T) -> Self {
        let (a, b) = (&self.coefficients[..], &other.coefficients[..]);
        Self::from_fn(
            self.shape.widest(other.shape),
            #[inline(always)]
            |i| match (a.get(i), b.get(i)) {
                (Some(a), Some(b)) => f(a, b),
                (None, _) => alone(&b[i]),
                (_, None) => a[i].clone(),
            },
        )
    }
}

impl<T: Enclosure> Real for Jet<T> {
    type Base = T;

    #[inline]
    fn constant(value: T) -> Self {
        Self::new(Shape::scalar(), smallvec![value])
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
        Self::from_fn(
            other.shape,
            #[inline(always)]
            |entry| {
                // Each block of `other` is multiplied by `self`. Most jets have one block.
                let k = if entry < a.len() {
                    entry
                } else {
                    entry % a.len()
                };
                let b = &other.coefficients[entry - k..];
                T::convolution(a, b, self.shape.products(k))
            },
        )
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

    fn sqr(&self) -> Self {
        self.mul(self).with_base(self.base().sqr())
    }

    fn sqrt(&self) -> Self {
        let (root, zero) = (self.base().sqrt(), self.base().int(0));
        let log = self.logarithm(zero, self.base()).scaled(&root.float(0.5));
        log.exp_of_change().scaled(&root).with_base(root)
    }

    /// The factor exp(value) is applied last, so its width cannot blur the sign of a derivative.
    fn exp_pair(&self) -> (Self, Self) {
        let (exp, expm1) = self.base().exp_pair();
        let jet = self.exp_of_change().scaled(&exp);
        (jet.clone().with_base(exp), jet.with_base(expm1))
    }

    fn expm1(&self) -> Self {
        let (exp, expm1) = self.base().exp_pair();
        self.exp_of_change().scaled(&exp).with_base(expm1)
    }

    fn ln(&self) -> Self {
        self.logarithm(self.base().ln(), self.base())
    }

    fn ln1p(&self) -> Self {
        let x = self.base();
        self.logarithm(x.ln1p(), &x.add(&x.int(1)))
    }

    fn exp_moment(&self, n: usize) -> Self {
        let x = self.base();
        self.compose(|j| (2..=j).fold(x.exp_moment(n + j), |c, i| c.div(&x.float(i as f64))))
    }
}
