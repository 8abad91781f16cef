//! The limits that the kernel keeps. `docs/limits.md` lists them for users.

use super::error::{Error, Result};

/// Bits of working precision.
pub const BITS: u64 = 200_000_000;
/// The longest jump, and any subscript.
pub const K: u64 = 10_000;
/// Moves in a distribution of durations, and in `nl_k(n)`.
pub const ROUNDS: u64 = 100_000;
/// Depth of an expression's tree.
pub const NESTING: usize = 200;
/// The order of a derivative.
pub const DERIVATIVE: usize = 100;
/// Taylor coefficients that nested derivatives may need at once.
pub const COEFFICIENTS: usize = 2048;
/// Size of the exponent in a number such as `1e-30`.
pub const DECIMAL_EXPONENT: u64 = 10_000_000;
/// Children of one vertex in a law's description.
pub const CHILDREN: u64 = 1_000_000_000;
/// The n in `chi(n)`, where it takes n steps.
pub const MASS: u64 = 100_000;
/// MPFR's numbers end near exp(±7.4e8), and the hardware tier's near exp(±3.7e8).
pub const LOG_MAGNITUDE: f64 = 7e8;
/// Variables with a range in one claim.
pub const RANGES: usize = 6;
/// Variables and sides of comparisons in one claim.
pub const CLAIM_PARTS: usize = 256;
/// Definitions in one question, and the parameters of one.
pub const DEFINITIONS: usize = 100;
pub const PARAMETERS: usize = 8;
/// The nodes of a definition, with those of the ones that it uses at each use.
pub const DEFINED_NODES: usize = 100_000;
/// Equations of a system.
pub const EQUATIONS: usize = 4;
/// Size of a certificate.
pub const CERTIFICATE_BYTES: u64 = 64_000_000;
/// Operations of one step of `verify`, for each byte of the certificate.
pub const STEP_OPERATIONS: u64 = 1_000_000;
/// Memory that one step of `verify` may ask for.
pub const STEP_BYTES: u64 = 2_000_000_000;
/// Halvings that lead to one leaf of a cover.
pub const COVER_DEPTH: usize = 2000;
/// Boxes into which `verify` may split one leaf.
pub const CHECKER_SPLITS: u64 = 512;
/// The highest precision at which a box is tried.
pub const CHECKER_BITS: u32 = 4096;
/// The terms that a germ keeps, and the operations that one attempt with germs may take.
pub const GERM_TERMS: usize = 32;
pub const GERM_OPERATIONS: u64 = 30_000_000;
/// The farthest stretch of an end starts where its scale is 2^this.
pub const FAR_BITS: u32 = 1_000_000;
/// The answers and the coordinates in a certificate have sizes from 2^-this to 2^this, or are 0.
pub const STATED_BITS: u32 = 4_000_000;
/// The nesting and the depth of an expression in a certificate, where values may have been put in.
pub const CERTIFICATE_NESTING: usize = 500;

/// `value`, if it lies from `least` to `limit`.
pub fn within(name: &str, value: u64, least: u64, limit: u64) -> Result<u64> {
    match value {
        _ if value < least => Err(Error::input(format!("{name} must be at least {least}"))),
        _ if value > limit => Err(Error::limit(format!("{name} is past the limit of {limit}"))),
        _ => Ok(value),
    }
}

/// Checks the length of the longest jump.
pub fn jump_length(k: u64) -> Result<usize> {
    Ok(within("k", k, 1, K)? as usize)
}
