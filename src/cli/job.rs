//! One unit of work: a k, a game and a value for each variable.

use std::sync::Arc;

use rug::Rational;

use super::variables::Variable;
use crate::explore::{Explored, Problem};
use crate::expr::{Binding, Declaration, Expr};
use crate::quantity::Setting;
use crate::report::{Cell, Leftover, Place, Row, Status};
use crate::{Answer, Error, Law, Left, Number, Options, Play};

/// What the jobs for one k and one game have in common.
pub struct Question {
    pub law: Law,
    pub options: Options,
    /// `None` where nothing uses k.
    pub k: Option<usize>,
    /// `None` where the names in expressions pick the game.
    pub play: Option<Play>,
    /// Each uses only those before it.
    pub variables: Vec<Variable>,
}

/// A question with what the command asks about, such as its expressions for this k.
pub struct Sheet<T> {
    pub question: Question,
    pub subject: T,
}

/// A value or a range for each variable.
#[derive(Clone, Default)]
pub struct Point {
    pub declarations: Vec<Declaration>,
    /// The exact text of each value.
    texts: Vec<Option<String>>,
}

pub struct Job<T> {
    pub sheet: Arc<Sheet<T>>,
    pub point: Point,
}

/// What a command found for one job.
#[derive(Default)]
pub struct Findings {
    pub rows: Vec<Row>,
    /// The job's own variables are added to each region, and the status becomes undecided.
    pub left: Vec<Left>,
    pub assumptions: Vec<String>,
    pub notes: Vec<String>,
    pub status: Status,
}

impl Findings {
    /// Certified rows, and what the answer leaves.
    pub fn new<T>(answer: Answer<T>, rows: impl FnOnce(T) -> Vec<Row>) -> Self {
        Self {
            rows: rows(answer.value),
            left: answer.left,
            ..Self::default()
        }
    }

    pub fn explored<T>(found: Explored<T>, rows: impl FnOnce(T) -> Vec<Row>) -> Self {
        let Explored { value, left, notes } = found;
        Self {
            notes,
            ..Self::new(Answer { value, left }, rows)
        }
    }
}

impl Question {
    /// Every `Setting` of the command line is made here.
    pub fn setting(&self, bindings: Vec<Binding>) -> Setting {
        crate::prove::setting(&self.law, bindings, &self.options)
    }

    pub fn place(&self, point: &Point) -> Place {
        let side = |(name, text): (&str, &String)| (name.into(), [text.clone(), text.clone()]);
        Place {
            k: self.k,
            play: self.play,
            region: point.values().map(side).collect(),
        }
    }

    /// Says where an error happened, if there are variables.
    pub fn locate(&self, error: Error, point: &Point) -> Error {
        match self.place(point) {
            place if place.region.is_empty() => error,
            place => error.within(format_args!("at {place}")),
        }
    }
}

impl Point {
    pub fn push(&mut self, (declaration, text): (Declaration, Option<String>)) {
        self.declarations.push(declaration);
        self.texts.push(text);
    }

    pub fn truncate(&mut self, len: usize) {
        self.declarations.truncate(len);
        self.texts.truncate(len);
    }

    /// The name and the exact text of each variable that has a value.
    fn values(&self) -> impl Iterator<Item = (&str, &String)> {
        let pairs = self.declarations.iter().zip(&self.texts);
        pairs.filter_map(|pair| match pair {
            (Declaration::Value(binding), Some(text)) => Some((&*binding.name, text)),
            _ => None,
        })
    }

    /// The variables that have values.
    pub fn bindings(&self) -> Vec<Binding> {
        self.declarations
            .iter()
            .filter_map(Declaration::binding)
            .cloned()
            .collect()
    }

    /// `expr` as a number, if it is seen to be rational here.
    pub fn simplified(&self, expr: &Expr) -> Expr {
        let mut known: Vec<(Binding, Option<Rational>)> = Vec::new();
        let exact = |expr: &Expr, known: &[(Binding, Option<Rational>)]| {
            expr.exact(&|name| known.iter().find(|(b, _)| &*b.name == name)?.1.clone())
        };
        for binding in self.bindings() {
            let value = exact(&binding.value, &known);
            known.push((binding, value));
        }
        exact(expr, &known).map_or_else(|| expr.clone(), Expr::from)
    }
}

impl<T> Job<T> {
    pub fn subject(&self) -> &T {
        &self.sheet.subject
    }

    pub fn question(&self) -> &Question {
        &self.sheet.question
    }

    pub fn options(&self) -> &Options {
        &self.question().options
    }

    /// The law at this job's values.
    pub fn setting(&self) -> Setting {
        self.question().setting(self.point.bindings())
    }

    /// Where the job is, for notes.
    pub fn place(&self) -> Place {
        self.question().place(&self.point)
    }

    /// The start of a row: `k` and `game` where they apply, and `vars`.
    pub fn row(&self) -> Row {
        let Question { k, play, .. } = *self.question();
        let row = k.into_iter().fold(Row::new(), |row, k| row.with("k", k));
        let row = play
            .into_iter()
            .fold(row, |row, play| row.with("game", play));
        row.with("vars", self.values())
    }

    /// The exact text of each variable that has a value.
    pub fn values(&self) -> Row {
        let var = |(name, text): (&str, &String)| (name.to_owned(), Cell::Exact(text.clone()));
        self.point.values().map(var).collect()
    }

    /// The start of a row about a point of the ranges, or with `to` about an interval.
    pub fn row_at(&self, at: Vec<Number>, to: Option<Number>) -> Row {
        let named = |cells: Vec<Number>| -> Row {
            let ranges =
                (self.point.declarations.iter()).filter(|v| matches!(v, Declaration::Range { .. }));
            ranges
                .map(|range| range.name().to_string())
                .zip(cells)
                .collect()
        };
        let row = self.row().with("at", named(at));
        to.into_iter()
            .fold(row, |row, to| row.with("to", named(vec![to])))
    }

    pub fn problem(&self) -> Problem<'_> {
        Problem {
            law: &self.question().law,
            variables: self.point.declarations.clone(),
            setting: self.setting(),
            options: self.options(),
        }
    }

    /// `left`, with this job's k, game and values.
    pub fn leftover(&self, left: Left) -> Leftover {
        let mut place = self.place();
        (place.region).retain(|(name, _)| left.region.iter().all(|side| side.0 != *name));
        place.region.extend(left.region);
        let reason = left.reason;
        Leftover { place, reason }
    }
}
