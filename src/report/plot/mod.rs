//! Figures of certified values.

mod axis;
mod chart;
mod curves;
mod design;
mod diagram;
mod drawing;
mod figure;
mod file;
mod fixed_points;
mod image;
mod layout;
mod legend;
mod marks;
mod pen;
mod pgfplots;
mod text;
mod typeset;

pub use design::{Design, Size};
pub use figure::Figure;
pub use image::Image;
