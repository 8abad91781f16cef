//! The module `kjump._native`. `python/kjump/_native.pyi` describes it.

#![forbid(unsafe_code)]

mod commands;
mod guest;
mod report;
mod values;

#[pyo3::pymodule]
mod _native {
    use std::ffi::OsString;
    use std::path::PathBuf;

    use kjump::binding::{Run, Settings, write_file};
    use pyo3::prelude::*;

    use crate::commands::{Texts, answer};
    use crate::guest::{self, raise};
    #[pymodule_export]
    use crate::report::{Figure, Report};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    /// A report, a certificate, a figure, and the files that were read.
    type Results = (Report, Option<String>, Option<Figure>, Vec<PathBuf>);

    /// Runs a command, and gives its results.
    #[pyfunction]
    fn call(
        py: Python,
        command: String,
        texts: Texts,
        settings: Vec<(String, Option<String>)>,
        progress: Option<Bound<PyAny>>,
    ) -> PyResult<Results> {
        let settings = Settings(settings);
        let timeout = settings.timeout().map_err(|error| raise(py, error))?;
        let words = [&command]
            .into_iter()
            .chain(texts.iter().map(|(text, _)| text));
        let words = Vec::from_iter(words.cloned());
        let work = move |request| {
            let mut run = Run::new(request, words, settings)?;
            Ok((answer(&command, &texts, &mut run)?, run.inputs))
        };
        let (results, inputs) = guest::call(py, timeout, progress.as_ref(), work)?;
        let figure = results.figure.map(Figure::from);
        Ok((results.report.into(), results.certificate, figure, inputs))
    }

    /// Writes a file whole or not at all.
    #[pyfunction]
    fn write(py: Python, path: PathBuf, data: Vec<u8>) -> PyResult<()> {
        guest::run(py, move || write_file(&path, &data))
    }

    /// Runs the `kjump` command, and gives its exit code.
    #[pyfunction]
    fn main(py: Python, words: Vec<OsString>) -> u8 {
        py.detach(|| kjump::run_cli(words))
    }
}
