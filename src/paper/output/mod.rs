//! The rows and the files of `paper`. `report.tex` is the frame of its document.

mod directory;
mod document;
mod files;
mod manifest;
mod names;
mod publish;
mod rows;
mod tables;

pub use directory::Directory;
