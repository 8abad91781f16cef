//! Figures of certified values.
//!
//! A [`Trace`] samples expressions along a range. A [`Figure`] names its curves, and becomes the
//! bytes of an [`Image`]. [`figure`] does it all from text.

mod adaptive;
mod axis;
mod chart;
mod drawing;
mod figure;
mod fixed_points;
mod image;
mod legend;
mod line;
mod pen;
mod range;
mod request;
mod sample;
mod trace;
mod typeset;
mod window;

pub use figure::{Curve, Figure, Label};
pub use fixed_points::Map;
pub use image::Image;
pub use request::{declarations, figure};
pub use sample::{Sample, Source, Value};
pub use trace::Trace;
pub use window::Scale;
