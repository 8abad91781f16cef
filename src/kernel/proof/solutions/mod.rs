//! Proofs that an equation has some solutions, and no others: Lemma 21.

mod findings;
mod reduction;
mod steps;
