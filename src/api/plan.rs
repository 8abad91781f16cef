//! The cases of a request, and the work that answers one.

use std::collections::HashSet;
use std::sync::Arc;

use super::axis::too_many_rows;
use super::case::{Case, Point, Sheet};
use super::points::{Points, count_points};
use super::variables::Variable;
use crate::kernel::law::Law;
use crate::kernel::{Error, Play, Result};
use crate::language::Definitions;
use crate::limits;
use crate::search::{Answer, Call, Footprint, Options, check_memory};

pub type Progress = Arc<dyn Fn(u64, u64) + Send + Sync>;
pub type Work<T> = Arc<dyn Fn(&Case) -> Result<T> + Send + Sync>;

/// A command that is ready to run. Its cases go through k, then the game, then the variables.
pub struct Plan<T> {
    pub(crate) outline: Outline,
    pub(super) work: Work<Answer<T>>,
}

/// The cases of a plan.
pub struct Outline {
    pub call: Arc<Call>,
    pub options: Options,
    pub progress: Option<Progress>,
    pub sheets: Vec<Arc<Sheet>>,
    /// `None` if nothing uses it.
    pub law: Option<Law>,
    /// The number of cases, or an estimate if one grid depends on another.
    pub size: u64,
    /// What the largest case keeps.
    footprint: Footprint,
}

impl Outline {
    pub(super) fn new(call: Arc<Call>, options: Options, progress: Option<Progress>) -> Self {
        let (sheets, law, size, footprint) = Default::default();
        Self {
            call,
            options,
            progress,
            sheets,
            law,
            size,
            footprint,
        }
    }

    pub(super) fn add(
        &mut self,
        (law, definitions): (&Law, &Definitions),
        k: Option<usize>,
        play: Option<Play>,
        variables: Vec<Variable>,
    ) -> Result<()> {
        let step = match &variables[..] {
            [only] => only.step(),
            _ => None,
        };
        let sheet = Sheet {
            call: self.call.clone(),
            law: law.clone(),
            definitions: definitions.clone(),
            options: self.options,
            k,
            play,
            variables,
            step,
            index: self.sheets.len(),
        };
        let size = (self.call.cancel).govern(|| count_points(&sheet, &mut Point::default()));
        self.size = self.size.saturating_add(size);
        self.sheets.push(Arc::new(sheet));
        (self.size <= limits::ROWS)
            .then_some(())
            .ok_or_else(too_many_rows)
    }

    /// Refuses now what would not fit in memory in the end.
    pub(super) fn keep(&mut self, footprint: Footprint) -> Result<()> {
        self.footprint = self.footprint.or(footprint);
        check_memory(self.case_bytes())
    }

    /// The same for a result of this many numbers.
    pub(super) fn keep_numbers(&mut self, numbers: u64) -> Result<()> {
        self.keep(Footprint::default().with_numbers(numbers as usize))
    }

    pub(super) fn case_bytes(&self) -> u64 {
        self.footprint.bytes(&self.options)
    }

    /// The variables of all the sheets. One such as `x_k` has another name for each k.
    pub fn variables(&self) -> impl Iterator<Item = &Variable> {
        let mut seen = HashSet::new();
        let all = self.sheets.iter().flat_map(|sheet| &sheet.variables);
        all.filter(move |variable| seen.insert(&variable.name))
    }

    pub(super) fn plan<T>(
        self,
        work: impl Fn(&Case) -> Result<Answer<T>> + Send + Sync + 'static,
    ) -> Plan<T> {
        let work = Arc::new(work);
        Plan {
            outline: self,
            work,
        }
    }
}

impl<T> Plan<T> {
    /// Answers the cases one by one on this thread, for a plan that is part of a larger call.
    pub(crate) fn answers(&self) -> impl Iterator<Item = Result<Answer<T>>> {
        self.outline.sheets.iter().flat_map(move |sheet| {
            let case = move |point| Case {
                sheet: sheet.clone(),
                point,
            };
            Points::new(sheet).map(move |point| (self.work)(&case(point?)))
        })
    }

    /// Answers a case again, to this many digits.
    pub(crate) fn with_digits(&self) -> impl Fn(&Case, usize) -> Result<Answer<T>> + use<T> {
        let work = self.work.clone();
        move |case, digits| {
            let mut case = case.clone();
            let options = &mut Arc::make_mut(&mut case.sheet).options;
            *options = options.digits(digits as u64)?;
            work(&case)
        }
    }

    /// An error unless it has one case, as a phase diagram's figure needs.
    pub(crate) fn check_single(&self) -> Result<()> {
        let error = || {
            Error::input(format!(
                "a figure shows one diagram, and these are {}",
                self.outline.size
            ))
            .hint("give one k, one game and one value for each other variable")
        };
        (self.outline.size == 1).then_some(()).ok_or_else(error)
    }

    /// The same for a plan with one case.
    pub(crate) fn only_answer(&self) -> Result<Answer<T>> {
        self.answers()
            .next()
            .ok_or_else(|| Error::input("there is no case"))?
    }
}
