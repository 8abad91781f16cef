//! The way from the answers of a plan to rows and remarks.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::decimals::{Rounding, SPARE_DIGITS};
use super::heading::Heading;
use super::remarks::CaseRemarks;
use super::row::{Cell, Row};
use crate::api::{Case, Ending, Plan, Status, Variable};
use crate::kernel::{Play, Result};
use crate::language::Number;
use crate::search::Answer;

/// Makes the rows of one case, and tells its status apart from what is left.
type Rows<T> = Arc<dyn Fn(&Case, T) -> (Vec<Row>, Status) + Send + Sync>;

/// How the answers of a plan become a table.
pub struct Tabulation<'a, T> {
    pub plan: &'a Plan<T>,
    pub heading: Heading,
    pub rows: Rows<T>,
    /// Whether all that an answer can leave is the digits of its numbers.
    leaves_only_digits: bool,
}

impl<'a, T> Tabulation<'a, T> {
    pub(super) fn with_status(
        plan: &'a Plan<T>,
        rows: impl Fn(&Case, T) -> (Vec<Row>, Status) + Send + Sync + 'static,
    ) -> Self {
        let (heading, rows) = (Heading::new(plan.outline.law.as_ref()), Arc::new(rows));
        Self {
            plan,
            heading,
            rows,
            leaves_only_digits: false,
        }
        .reserving_points("vars", |variable| !variable.is_range())
    }

    pub(super) fn new(
        plan: &'a Plan<T>,
        rows: impl Fn(&Case, T) -> Vec<Row> + Send + Sync + 'static,
    ) -> Self {
        Self::with_status(plan, move |case, value| {
            (rows(case, value), Status::Certified)
        })
    }

    /// Keeps columns for a group that has a cell like its `specimen` for each variable that passes `test`.
    pub(super) fn reserving(
        mut self,
        key: &'static str,
        test: fn(&Variable) -> bool,
        specimen: impl Fn(&Variable) -> Cell,
    ) -> Self {
        let variables = self
            .plan
            .outline
            .variables()
            .filter(|variable| test(variable));
        let group: Row = variables
            .map(|v| (v.name.to_string(), specimen(v)))
            .collect();
        self.heading.reserve(key, move || group.clone());
        self
    }

    /// The same for exact values. CSV has one more column for a variable that may not be a decimal.
    pub(super) fn reserving_points(self, key: &'static str, test: fn(&Variable) -> bool) -> Self {
        self.reserving(key, test, |variable| match variable.has_decimals(key) {
            true => Cell::Null,
            false => Cell::Valued(String::new(), Number::unknown(1)),
        })
    }

    /// For a command whose answer is nothing but numbers at a point.
    pub(super) fn of_values(mut self) -> Self {
        self.leaves_only_digits = true;
        self
    }

    /// For one that has no certified numbers.
    pub(super) fn exact(mut self) -> Self {
        self.heading.is_exact = true;
        self
    }

    /// The columns of these `texts` may get labels.
    pub(super) fn of_expressions(mut self, texts: &[String]) -> Self {
        self.heading.expressions = texts.into();
        self
    }

    /// Keeps the columns of a place, and of an interval, which has one range.
    pub(super) fn reserving_places(self) -> Self {
        let first = self
            .plan
            .outline
            .sheets
            .iter()
            .take(1)
            .flat_map(|sheet| &sheet.variables);
        let has_intervals = first.filter(|variable| variable.is_range()).count() == 1;
        let keys = ["at"].into_iter().chain(has_intervals.then_some("to"));
        keys.fold(self, |table, key| {
            table.reserving(key, Variable::is_range, |_| Cell::any_number())
        })
    }

    /// Has LaTeX head the column `title` with `math`.
    pub(super) fn typeset(mut self, title: &str, math: impl Into<String>) -> Self {
        self.heading.symbols.insert(title.into(), math.into());
        self
    }

    /// The game of all its rows, if they have the same.
    pub(super) fn only_play(&self) -> Option<Play> {
        let mut plays = self.plan.outline.sheets.iter().map(|sheet| sheet.play);
        plays
            .next()?
            .filter(|&first| plays.all(|play| play == Some(first)))
    }
}

impl<T: Send + 'static> Tabulation<'_, T> {
    /// Runs the plan. On its threads, `extra` takes what it needs from each answer, and `render` gets
    /// the rows. `take` gets what both give, on this thread and in order.
    pub fn stream<E: Send + 'static, R: Send + 'static>(
        &self,
        extra: impl Fn(&Case, &mut Answer<T>) -> Result<E> + Send + Sync + 'static,
        render: impl Fn(&Case, Vec<Row>) -> R + Send + Sync + 'static,
        take: impl FnMut((E, R, CaseRemarks)) -> Result<ControlFlow<()>>,
    ) -> Result<Ending> {
        let (rows, places, again) = (
            self.rows.clone(),
            self.heading.places,
            self.plan.with_digits(),
        );
        let leaves_only_digits = self.leaves_only_digits;
        let map = move |case: &Case, mut answer: Answer<T>| {
            let mut spare_digits = SPARE_DIGITS.into_iter();
            loop {
                let (extra, (mut rows, status)) =
                    (extra(case, &mut answer)?, rows(case, answer.value));
                let rounding = places
                    .map(|places| Rounding::of(&mut rows, places))
                    .unwrap_or_default();
                let sharper = rounding
                    .needed
                    .zip(spare_digits.next())
                    .map(|(needed, spare)| again(case, needed + spare));
                if let Some(Ok(sharper)) = sharper
                    && sharper.left.len() <= answer.left.len()
                {
                    answer = sharper;
                    continue;
                }
                rounding.correct(&mut answer.left, leaves_only_digits);
                let left = Vec::from_iter(answer.left.into_iter().map(|left| case.leftover(left)));
                let notes = answer.notes;
                return Ok((
                    extra,
                    render(case, rows),
                    CaseRemarks {
                        status,
                        left,
                        notes,
                    },
                ));
            }
        };
        self.plan.stream(map, take)
    }
}
