//! LaTeX that needs no package but amsmath, for displayed formulas.

mod label;
mod lines;
mod math;
mod text;
mod width;

pub use label::{Labels, Tex};
pub use lines::{aligned, inline};
pub use math::{decimal, in_k};
pub use text::escape;
pub use width::{PAGE, math_width, text_width};
