//! Offspring laws: their exact description, their validity, and G.

mod family;

pub(crate) use family::{ARGUMENT, Family};
