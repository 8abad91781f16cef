//! Every command as a function. A [`Request`] makes a [`Plan`], which answers each of its [`Case`]s.

mod axis;
mod case;
mod commands;
mod formula;
mod game;
mod gaps;
mod plan;
mod plot;
mod plot_axes;
mod points;
mod request;
mod runner;
mod status;
mod variables;

pub use case::{Case, Leftover, Place, Sheet};
pub use commands::Reach;
pub use formula::{Formula, Naming};
pub use game::{Game, evaluate, prove};
pub use plan::{Outline, Plan};
pub use plot::{Curve, Label, Plot, Sampled, Task, check_curves};
pub use plot_axes::{Across, Axes};
pub use request::Request;
pub use runner::{Ending, Table, bug};
pub use status::Status;
pub use variables::Variable;
