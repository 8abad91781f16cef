//! The laws of the tree automaton and their pivot rates: Lemmas 29 to 31 of `docs/interpretability.md`.

mod automaton;
mod centre;
mod perron;
mod renewal;
mod slack;

pub use automaton::FixedLaw;
pub use renewal::{Renewal, renewal_links};
pub use slack::is_interpretable;
