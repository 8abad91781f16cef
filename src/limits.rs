//! Every hard limit on input, in one place. `docs/limits.md` lists them for users.

/// Significant digits of a result.
pub const DIGITS: u64 = 10_000_000;
/// Bits of working precision.
pub const BITS: u64 = 200_000_000;
/// The longest jump, and any subscript.
pub const K: u64 = 10_000;
/// Memory for one row, by estimate, and for all the rows that are worked on at once.
pub const JOB_BYTES: u64 = 3_000_000_000;
/// Rows of one table.
pub const ROWS: u64 = 100_000_000;
/// Moves in `--rounds` and in `nl_k(n)`.
pub const ROUNDS: u64 = 100_000;
/// Depth of an expression's tree.
pub const NESTING: usize = 200;
/// The order of a derivative.
pub const DERIVATIVE: usize = 100;
/// Taylor coefficients that nested derivatives may need at once.
pub const COEFFICIENTS: usize = 2048;
/// Size of the exponent in a number such as `1e-30`.
pub const DECIMAL_EXPONENT: u64 = 10_000_000;
/// Digits that the exponents of all numbers in one text may stand for.
pub const IMPLIED_DIGITS: u64 = 50_000_000;
/// Children of one vertex in a law's description.
pub const CHILDREN: u64 = 1_000_000_000;
/// The n in `chi(n)`, where it takes n steps.
pub const MASS: u64 = 100_000;
/// Size of a law file.
pub const LAW_FILE_BYTES: u64 = 4_000_000;
/// MPFR's numbers end near exp(±7.4e8), and the hardware tier's near exp(±3.7e8).
pub const LOG_MAGNITUDE: f64 = 7e8;
/// Rows of a table with a column for each k, which is laid out in memory.
pub const K_COLUMN_ROWS: u64 = 100_000;
/// Worker threads.
pub const THREADS: u64 = 1024;
/// Variables with a range in one claim.
pub const RANGES: usize = 6;
/// Variables and sides of comparisons in one claim.
pub const CLAIM_PARTS: usize = 256;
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
/// Symbols that one formula may take to work out, with its shared parts counted once.
pub const FORMULA_WORK: usize = 1_000_000;
/// Symbols of a formula in one piece.
pub const FORMULA_SYMBOLS: usize = 100_000;
/// Nesting of a formula in one piece. Python's parser stops at 200 brackets.
pub const FORMULA_DEPTH: usize = 100;
/// The longest jump for the exact checks of `conjecture`.
pub const CONJECTURE_K: usize = 13;
/// Trees of one simulation.
pub const TREES: u64 = 1_000_000_000_000;
/// The horizon of a simulation.
pub const SIMULATED_ROUNDS: u16 = 1000;
/// Nodes of one simulated tree.
pub const NODES: u64 = 10_000_000;
/// Memory for the trees of all threads together.
pub const FOREST_BYTES: usize = 320_000_000;
/// Curves in one figure.
pub const CURVES: u64 = 56;
/// Samples of one curve along a range.
pub const CURVE_SAMPLES: usize = 5000;
/// Separate points in one plot.
pub const PLOT_POINTS: u64 = 100_000;
