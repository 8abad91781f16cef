//! Rows and cells as Python objects.

use kjump::binding::{Cell, Datum, Row};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList};

/// The module with the classes `Number` and `Formula`.
pub struct Classes<'py>(Bound<'py, PyModule>);

impl<'py> Classes<'py> {
    pub fn import(py: Python<'py>) -> PyResult<Self> {
        py.import("kjump._values").map(Self)
    }

    /// A list of dicts, with the keys and the nulls of the JSON.
    pub fn rows(&self, rows: impl Iterator<Item = Row>) -> PyResult<Bound<'py, PyList>> {
        let list = PyList::empty(self.0.py());
        for row in rows {
            self.0.py().check_signals()?;
            list.append(self.row(&row)?)?;
        }
        Ok(list)
    }

    fn row(&self, row: &Row) -> PyResult<Bound<'py, PyAny>> {
        let dict = PyDict::new(self.0.py());
        for (key, cell) in &row.cells {
            dict.set_item(key, self.cell(cell)?)?;
        }
        Ok(dict.into_any())
    }

    fn cell(&self, cell: &Cell) -> PyResult<Bound<'py, PyAny>> {
        let py = self.0.py();
        match cell {
            Cell::Number(number) if number.is_known() => {
                let texts = (number.value(), number.lo(), number.hi(), number.to_string());
                self.0.call_method1("read_number", texts)
            }
            Cell::Null | Cell::Number(_) => Ok(py.None().into_bound(py)),
            Cell::Bool(value) => value.into_bound_py_any(py),
            Cell::Integer(value) => value.into_bound_py_any(py),
            Cell::Play(play) => play.to_string().into_bound_py_any(py),
            Cell::Text(text) | Cell::Exact(text) | Cell::Valued(text, _) => {
                text.into_bound_py_any(py)
            }
            Cell::Formula(text, sympy) => self.0.call_method1("Formula", (text, sympy)),
            Cell::Estimate(found) => {
                let dict = PyDict::new(py);
                for (key, x) in [("estimate", found.estimate), ("stderr", found.stderr)] {
                    dict.set_item(key, x.is_finite().then_some(x))?;
                }
                Ok(dict.into_any())
            }
            Cell::List(cells) => {
                let items: PyResult<Vec<_>> = cells.iter().map(|cell| self.cell(cell)).collect();
                items?.into_bound_py_any(py)
            }
            Cell::Group(row) => self.row(row),
        }
    }
}

/// The bytes of its doubles if it has nothing else, which spares an object for each, and otherwise a list.
pub fn column(py: Python, data: Vec<Datum>) -> PyResult<Py<PyAny>> {
    let bytes = |datum: &Datum| match datum {
        Datum::Float(value) => Some(value.to_ne_bytes()),
        _ => None,
    };
    if let Some(doubles) = data.iter().map(bytes).collect::<Option<Vec<_>>>() {
        return doubles.as_flattened().into_py_any(py);
    }
    let items: PyResult<Vec<_>> = data.into_iter().map(|one| datum(py, one)).collect();
    items?.into_py_any(py)
}

fn datum(py: Python, datum: Datum) -> PyResult<Py<PyAny>> {
    match datum {
        Datum::Null => Ok(py.None()),
        Datum::Bool(value) => value.into_py_any(py),
        Datum::Integer(value) => value.into_py_any(py),
        Datum::Float(value) => value.into_py_any(py),
        Datum::Text(text) => text.into_py_any(py),
    }
}
