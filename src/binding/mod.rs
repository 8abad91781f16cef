//! What the Python package needs besides the API: settings by name in, and the reports of the command
//! line out, in memory. None of it is promised to other programs.

mod outputs;
mod run;
mod settings;

pub use outputs::{save, write_file};
pub use run::{Results, Run};
pub use settings::Settings;

pub use crate::api::bug;
pub use crate::language::settings::place;
pub use crate::report::table::{Cell, Datum, Format, Row, StoredReport, tabulate};
pub use crate::search::{cannot_start_threads, spawn};
