//! The definitions, literally, in 40-digit decimal floats. They share no code with the product.

use num_bigfloat::{BigFloat, ONE, ZERO};

use crate::kernel::Play;

pub fn decimal(text: &str) -> BigFloat {
    BigFloat::parse(text).unwrap()
}

fn power(x: BigFloat, n: u32) -> BigFloat {
    (0..n).fold(ONE, |product, _| product * x)
}

/// A family of laws, two values of its parameter t, and G(t, y).
pub struct Example {
    pub law: &'static str,
    pub parameters: [&'static str; 2],
    pub pgf: fn(BigFloat, BigFloat) -> BigFloat,
}

/// Every kind of law, with and without draws.
pub const EXAMPLES: [Example; 9] = [
    Example {
        law: "poisson(t)",
        parameters: ["1.7", "4.5"],
        pgf: |t, y| (t * (y - ONE)).exp(),
    },
    Example {
        law: "binomial(5, t)",
        parameters: ["0.15", "0.8"],
        pgf: |t, y| power(ONE - t + t * y, 5),
    },
    Example {
        law: "geometric(t)",
        parameters: ["0.6", "0.3"],
        pgf: |t, y| t / (ONE - (ONE - t) * y),
    },
    Example {
        law: "negbinomial(2.5, t)",
        parameters: ["0.7", "0.15"],
        pgf: |t, y| power((t / (ONE - (ONE - t) * y)).sqrt(), 5),
    },
    Example {
        law: "binary(t)",
        parameters: ["0.6", "0.95"],
        pgf: |t, y| ONE - t + t * y * y,
    },
    Example {
        law: "pmf(0: 1-t, 2: t/2, 10: t/2)",
        parameters: ["0.5", "0.985"],
        pgf: |t, y| ONE - t + t * (y * y + power(y, 10)) * decimal("0.5"),
    },
    Example {
        law: "mix(0.1: poisson(1), 0.9: binomial(9, t))",
        parameters: ["0.15", "0.7"],
        pgf: |t, y| decimal("0.1") * (y - ONE).exp() + decimal("0.9") * power(ONE - t + t * y, 9),
    },
    Example {
        law: "pgf(exp(t*(s^2 - 1)))",
        parameters: ["0.9", "4"],
        pgf: |t, y| (t * (y * y - ONE)).exp(),
    },
    Example {
        law: "pgf(1 - t*sqrt(1 - s))",
        parameters: ["0.4", "0.9"],
        pgf: |t, y| ONE - t * (ONE - y).sqrt(),
    },
];

#[derive(Clone, Copy)]
pub struct Oracle {
    pub pgf: fn(BigFloat, BigFloat) -> BigFloat,
    pub t: BigFloat,
    pub k: usize,
    pub play: Play,
}

impl Oracle {
    pub fn g(&self, y: BigFloat) -> BigFloat {
        (self.pgf)(self.t, y)
    }

    pub fn shift(&self) -> BigFloat {
        match self.play {
            Play::Normal => ZERO,
            Play::Misere => self.g(ZERO),
        }
    }

    /// F_0(x), ..., F_k(x).
    pub fn chain(&self, x: BigFloat) -> Vec<BigFloat> {
        (0..self.k).fold(vec![ONE], |f, j| [&f[..], &[self.g(f[j] - x)]].concat())
    }

    pub fn f(&self, x: BigFloat) -> BigFloat {
        self.chain(x)[self.k]
    }

    /// g_i or γ_i, by the recursion with 2^i calls.
    pub fn gap(&self, row: &[BigFloat]) -> BigFloat {
        let branch = |first| self.g(self.shift() + self.gap(&[&[first], &row[2..]].concat()));
        match row {
            [a, b] => *a - *b,
            _ => branch(row[0]) - branch(row[1]),
        }
    }

    pub fn h(&self, x: BigFloat) -> BigFloat {
        self.g(self.shift() + self.gap(&self.chain(x))) - self.shift()
    }

    /// 0, H(0), H(H(0)), ... until it has settled to 35 places.
    pub fn orbit(&self) -> Vec<BigFloat> {
        let mut orbit = vec![ZERO, self.g(self.shift()) - self.shift()];
        while orbit[orbit.len() - 1] - orbit[orbit.len() - 2] > decimal("1e-35") {
            orbit.push(self.h(orbit[orbit.len() - 1]));
            assert!(orbit.len() < 20_000, "the orbit does not settle");
        }
        orbit
    }
}
