//! The games against their literal definitions, closed forms and play on trees.

mod closed_forms;
mod definitions;
mod duration;
mod laws;
mod oracle;
mod pivot;
mod shortcuts;
mod soundness;
mod trees;

use num_bigfloat::BigFloat;
use rug::{Float, Rational};

use super::Game;
use super::family::GameFamily;
use crate::kernel::arith::{Big, Enclosure, Real, Signed};
use crate::kernel::law::Law;
use crate::kernel::{Budget, Effort, Play};
use oracle::{EXAMPLES, Oracle, decimal};

const PLAYS: [Play; 2] = [Play::Normal, Play::Misere];
/// The precision of the values that coarser enclosures have to hold.
const FINE: u32 = 500;

fn family(law: &str, k: usize, play: Play) -> GameFamily {
    let (law, parameter) = (Law::parse(law).unwrap(), "t".into());
    GameFamily {
        law,
        parameter,
        k,
        play,
    }
}

fn rational(text: &str) -> Rational {
    crate::kernel::arith::decimal::parse(text).unwrap()
}

fn number<T: Enclosure>(text: &str, bits: u32) -> T {
    T::from_rational(&rational(text), bits)
}

fn big(x: BigFloat) -> Big {
    Big::around(Float::parse(x.to_string()).unwrap(), 200)
}

/// Runs `f` with a budget of its own.
fn with_boxes<U>(boxes: u64, hardware: bool, f: impl FnOnce(Effort) -> U) -> U {
    let budget = &Budget::new(boxes);
    f(Effort::new(budget, hardware))
}

fn with_effort<U>(f: impl FnOnce(Effort) -> U) -> U {
    with_boxes(100_000, true, f)
}

/// One game, for the product and for the oracle.
struct Case {
    family: GameFamily,
    t: &'static str,
    oracle: Oracle,
}

impl Case {
    fn game<T: Enclosure>(&self, bits: u32) -> Game<T> {
        self.family.at(&number(self.t, bits))
    }
}

impl std::fmt::Display for Case {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let GameFamily { law, k, play, .. } = &self.family;
        write!(f, "{law} at t = {}, k = {k}, {play}", self.t)
    }
}

/// Every example, in both games, for each of `jumps`.
fn cases(jumps: &[usize]) -> Vec<Case> {
    let mut cases = Vec::new();
    for example in &EXAMPLES {
        for t in example.parameters {
            for (&k, play) in jumps.iter().flat_map(|k| PLAYS.map(|play| (k, play))) {
                let (pgf, family) = (example.pgf, family(example.law, k, play));
                let oracle = Oracle {
                    pgf,
                    t: decimal(t),
                    k,
                    play,
                };
                cases.push(Case { family, t, oracle });
            }
        }
    }
    cases
}

/// Whether `x` is unknown or holds the number that `fine` encloses far more tightly.
fn holds<T: Enclosure>(x: &T, fine: &Big) -> bool {
    assert!(
        fine.is_known() && (fine.accuracy() > 150.0 || fine.log_width() < -300.0),
        "{fine:?} is not fine"
    );
    x.to_big().intersect(fine).is_some()
}

/// Asserts that `x` holds `fine`, and has `bits` correct bits.
#[track_caller]
fn assert_tight<T: Enclosure>(x: &T, fine: &Big, bits: u32, what: impl std::fmt::Display) {
    assert!(holds(x, fine), "{what}: {x:?} misses {fine:?}");
    let accuracy = x.accuracy();
    assert!(
        accuracy >= f64::from(bits),
        "{what}: {accuracy} bits of {bits}"
    );
}

/// Asserts that every member of `x` is within 10^-`places` of `expected`.
#[track_caller]
fn assert_near(x: &Big, expected: BigFloat, places: u32, what: impl std::fmt::Display) {
    let tolerance = number(&format!("1e-{places}"), 64);
    let error = x.sub(&big(expected)).abs();
    assert!(
        error.is_below(&tolerance),
        "{what}: {x:?} is not {expected}"
    );
}
