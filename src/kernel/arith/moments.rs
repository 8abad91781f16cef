//! Iₙ(x) = ∫ θⁿ exp(θx) dθ over [0, 1], on any tier.
//!
//! I₀ is (exp x - 1) / x and Iₙ' = Iₙ₊₁, so these give divided differences of exp, and all their
//! derivatives, where the two arguments may coincide.

use super::real::Enclosure;

/// Iₙ increases, so on a wide interval its values at the ends enclose it.
pub fn exp_moment<T: Enclosure>(x: &T, n: usize) -> T {
    if !x.is_known() {
        return x.clone();
    }
    if x.accuracy() > 0.75 * f64::from(x.bits()) {
        return narrow(x, n, f64::from(x.bits()));
    }
    // The ends need not be far more accurate than they are apart.
    let wanted = (16.0 - x.log_width()).clamp(16.0, f64::from(x.bits()).max(16.0));
    narrow(&x.lower(), n, wanted).hull(&narrow(&x.upper(), n, wanted))
}

/// By parts, x Iₘ = exp x - m Iₘ₋₁. A step up multiplies an error by m / |x| and a step down divides
/// it by that. Both ways enclose Iₙ, so the estimates here decide only the width.
fn narrow<T: Enclosure>(x: &T, n: usize, wanted: f64) -> T {
    let (bits, magnitude) = (f64::from(x.bits()), x.log_magnitude());
    let step_bits = |m: usize| ((m as f64).log2() - magnitude).max(0.0);
    let integer = |m: usize| x.float(m as f64);
    let (exp, expm1) = x.exp_pair();
    let lost_going_up: f64 = (2..=n + 1).map(step_bits).sum();
    if magnitude > -bits && lost_going_up <= (bits / 16.0).max(bits - wanted).max(2.0) {
        return (1..=n).fold(expm1.div(x), |below, m| {
            exp.sub(&below.mul(&integer(m))).div(x)
        });
    }
    // Here |x| < n + 1, so every step down gains.
    let (mut top, mut wanted) = (n, wanted + 2.0 * magnitude.exp2());
    while wanted > 0.0 {
        top += 1;
        wanted -= step_bits(top);
    }
    // exp(θx) lies between 1 and exp x.
    let start = exp.hull(&x.int(1)).div(&integer(top + 1));
    (n + 1..=top).rfold(start, |above, m| exp.sub(&x.mul(&above)).div(&integer(m)))
}
