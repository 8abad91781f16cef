//! A finished report and a finished figure, which `kjump.Result` and `kjump.Figure` wrap.

use std::path::PathBuf;
use std::sync::Arc;

use kjump::Image;
use kjump::binding::{Format, Row, Settings, StoredReport, bug, save};
use pyo3::prelude::*;
use pyo3::types::PyList;

use crate::guest;
use crate::values::{self, Classes};

type Pairs = Vec<(String, Option<String>)>;
type Column = (String, Py<PyAny>);

#[pyclass(frozen, module = "kjump._native")]
pub struct Report(Arc<StoredReport>);

impl From<StoredReport> for Report {
    fn from(report: StoredReport) -> Self {
        Self(Arc::new(report))
    }
}

impl Report {
    fn with<T: Send + 'static>(
        &self,
        py: Python,
        work: impl FnOnce(&StoredReport) -> kjump::Result<T> + Send + 'static,
    ) -> PyResult<T> {
        let report = self.0.clone();
        guest::run(py, move || work(&report))
    }
}

#[pymethods]
impl Report {
    #[new]
    fn new(py: Python, data: &[u8]) -> PyResult<Self> {
        let report = py.detach(|| StoredReport::from_bytes(data));
        report
            .map(Self::from)
            .map_err(|error| guest::raise(py, error))
    }

    fn __getnewargs__(&self, py: Python) -> PyResult<(Vec<u8>,)> {
        self.with(py, |report| Ok((report.to_bytes()?,)))
    }

    fn status(&self) -> (&str, u8) {
        let status = self.0.remarks.status;
        (status.name(), status.exit_code())
    }

    fn command(&self) -> &[String] {
        &self.0.heading.command
    }

    fn law(&self) -> Option<&str> {
        self.0.heading.law()
    }

    fn assumptions(&self) -> &[String] {
        &self.0.remarks.assumptions
    }

    fn notes(&self) -> &[String] {
        &self.0.remarks.notes
    }

    fn caveats(&self) -> Vec<String> {
        self.0.remarks.caveats()
    }

    fn rows<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        Classes::import(py)?.rows(self.0.rows(Format::Json))
    }

    fn left<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        Classes::import(py)?.rows(self.0.remarks.left.iter().map(Row::from))
    }

    fn columns(&self, py: Python, bounds: bool) -> PyResult<Vec<Column>> {
        let column = |(title, data): (String, Vec<_>)| {
            py.check_signals()?;
            Ok((title, values::column(py, data)?))
        };
        self.with(py, move |report| report.frame(bounds))?
            .into_iter()
            .map(column)
            .collect()
    }

    fn text(&self, py: Python, settings: Pairs) -> PyResult<String> {
        self.with(py, |report| report.text(Settings(settings).style()?))
    }

    fn preview(&self, py: Python, is_html: bool, has_rows: bool) -> PyResult<String> {
        let format = if is_html { Format::Html } else { Format::Text };
        self.with(py, move |report| {
            report.head(format, has_rows)?.text(format.into())
        })
    }

    fn save(&self, py: Python, settings: Pairs, inputs: Vec<PathBuf>, draws: bool) -> PyResult<()> {
        self.with(py, move |report| {
            save(report, &Settings(settings), &inputs, draws)
        })
    }
}

#[pyclass(frozen, module = "kjump._native")]
pub struct Figure(Arc<kjump::Figure>);

impl From<kjump::Figure> for Figure {
    fn from(figure: kjump::Figure) -> Self {
        Self(Arc::new(figure))
    }
}

#[pymethods]
impl Figure {
    /// The file of this extension.
    fn image(&self, py: Python, extension: &str) -> PyResult<Vec<u8>> {
        let (figure, name) = (self.0.clone(), PathBuf::from(format!("figure.{extension}")));
        guest::run(py, move || {
            figure.to_bytes(Image::of_file(&name).ok_or_else(bug)?)
        })
    }
}
