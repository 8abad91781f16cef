//! Figures of certified values.

mod axis;
mod chart;
mod diagram;
mod drawing;
mod figure;
mod fixed_points;
mod image;
mod legend;
mod pen;
mod typeset;

pub use figure::Figure;
pub use image::Image;
