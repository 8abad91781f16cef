//! Iₙ(x) = ∫ θⁿ exp(θx) dθ over [0, 1], on any tier.
//!
//! I₀ is (exp x - 1) / x and Iₙ' = Iₙ₊₁, so these give divided differences of exp, and all their
//! derivatives, where the two arguments may coincide.

use super::Enclosure;

/// Iₙ increases, so on a wide interval its values at the ends enclose it.
pub fn exp_moment<T: Enclosure>(x: &T, n: usize) -> T {
    if x.accuracy() > 0.75 * f64::from(x.bits()) {
        return narrow(x, n);
    }
    narrow(&x.lower(), n).hull(&narrow(&x.upper(), n))
}

fn narrow<T: Enclosure>(x: &T, n: usize) -> T {
    let integer = |m: usize| x.float(m as f64);
    let (exp, expm1) = x.exp_pair();
    // By parts: x Iₘ = exp x - m Iₘ₋₁. This loses digits as x → 0.
    let by_parts = (1..=n).fold(expm1.div(x), |previous, m| {
        exp.sub(&previous.mul(&integer(m))).div(x)
    });
    if by_parts.is_known() && (n == 0 || x.log_magnitude() > 0.0) {
        return by_parts;
    }
    // exp(θx) = 1 + θx exp(ξ), with ξ between 0 and x. This gains digits as x → 0.
    let rest = x.mul(&exp.hull(&x.int(1))).div(&integer(n + 2));
    x.int(1).div(&integer(n + 1)).add(&rest).meet(&by_parts)
}
