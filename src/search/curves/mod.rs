//! Samples curves until they are smooth to the eye.

mod adaptive;
mod line;
mod range;
mod sample;
mod trace;
mod window;

pub use line::Polyline;
pub use sample::{Sample, Source, Value};
pub use trace::Trace;
pub use window::{BITS, Scale, Window, float};
