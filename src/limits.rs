//! Every hard limit on input: the kernel's, and these. `docs/limits.md` lists them for users.

pub use crate::kernel::limits::*;

/// Significant digits of a result.
pub const DIGITS: u64 = 10_000_000;
/// Fixed decimal places, and the digits before the point of a number that has them.
pub const DECIMALS: u64 = 1000;
/// Memory for one row, by estimate, and for all the rows that are worked on at once.
pub const CASE_BYTES: u64 = 3_000_000_000;
/// Rows of one table.
pub const ROWS: u64 = 100_000_000;
/// Digits that the exponents of all numbers in one text may stand for.
pub const IMPLIED_DIGITS: u64 = 50_000_000;
/// Symbols that definitions may add to one text, once they are written out.
pub const WRITTEN_SYMBOLS: usize = 20_000;
/// The smallest tiles to a side of a phase diagram.
pub const RESOLUTION: u64 = 4096;
/// Size of a law file.
pub const LAW_FILE_BYTES: u64 = 4_000_000;
/// Rows of a table with a column for each k, which is laid out in memory.
pub const K_COLUMN_ROWS: u64 = 100_000;
/// Rows of a table that Python holds in memory.
pub const STORED_ROWS: u64 = 10_000_000;
/// Worker threads.
pub const THREADS: u64 = 1024;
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
/// Points and tiles of a figure for pgfplots, which TeX holds in its memory.
pub const TEX_POINTS: usize = 20_000;
/// The terms of an expansion.
pub const SERIES_TERMS: u64 = 24;
