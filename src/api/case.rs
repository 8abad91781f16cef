//! One unit of work: a k, a game, and a value or a range for each variable.

use std::fmt::{self, Display};
use std::sync::Arc;

use super::variables::{Needs, Variable};
use crate::kernel::expr::{Binding, Declaration, Expr};
use crate::kernel::game::GameKey;
use crate::kernel::law::Law;
use crate::kernel::{Error, Play, Result};
use crate::language::{Definitions, Number, Parser};
use crate::search::{Answer, Call, Left, Options, Question};

/// What the cases for one k and one game have in common.
#[derive(Clone)]
pub struct Sheet {
    pub call: Arc<Call>,
    pub law: Law,
    pub definitions: Definitions,
    pub options: Options,
    pub k: Option<usize>,
    pub play: Option<Play>,
    /// Each uses only those before it.
    pub variables: Vec<Variable>,
    /// About the distance between rows, if its one variable has a grid with a step.
    pub step: Option<f64>,
    /// Its place among the sheets of its plan.
    pub index: usize,
}

/// A value or a range for the first variables.
#[derive(Clone, Default)]
pub struct Point {
    pub declarations: Vec<Declaration>,
    /// The exact text of each value.
    texts: Vec<Option<String>>,
}

/// One combination of a k, a game, and a value for each variable that has a list or a grid.
#[derive(Clone)]
pub struct Case {
    pub(crate) sheet: Arc<Sheet>,
    pub(crate) point: Point,
}

/// A k, a game and a box, as far as they apply.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct Place {
    /// `None` where nothing uses k.
    pub k: Option<usize>,
    /// `None` where the names in expressions pick the game.
    pub play: Option<Play>,
    /// Each variable's name, and exact text for its lower and upper bound.
    pub region: Vec<(String, [String; 2])>,
}

/// As in `k = 2, normal, lambda = 1..3`.
impl Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let sides = self.region.iter().map(|(name, [lo, hi])| match lo == hi {
            true => format!("{name} = {lo}"),
            false => format!("{name} = {lo}..{hi}"),
        });
        let k = self.k.map(|k| format!("k = {k}"));
        let play = self.play.map(|play| play.to_string());
        let parts: Vec<_> = k.into_iter().chain(play).chain(sides).collect();
        f.write_str(&parts.join(", "))
    }
}

/// A place where the question stays open.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct Leftover {
    /// Where.
    pub place: Place,
    /// Why.
    pub reason: String,
}

impl Sheet {
    pub fn question<'a>(&'a self, point: &'a Point) -> Question<'a> {
        Question {
            call: &self.call,
            law: &self.law,
            variables: &point.declarations,
            options: &self.options,
        }
    }

    pub fn place(&self, point: &Point) -> Place {
        let side = |(name, text): (&str, &str)| (name.into(), [text.into(), text.into()]);
        Place {
            k: self.k,
            play: self.play,
            region: point.values().map(side).collect(),
        }
    }

    /// The number of a `text`, to at least 15 digits, where variables have these exact `values`. A value that
    /// needs another variable is left out.
    pub fn number(
        &self,
        k: Option<usize>,
        values: &[(&str, &str)],
        text: &str,
    ) -> Result<Answer<Number>> {
        let names = self.variables.iter().map(|variable| &*variable.name);
        let mut parser = Parser::new(k).declaring(names);
        parser.definitions = self.definitions.clone();
        let mut variables = Vec::<Declaration>::new();
        let missing = |expr: &Expr, variables: &[Declaration]| {
            let mut needs = Needs::of([expr], &self.law).variables.into_iter();
            needs.find(|needed| variables.iter().all(|known| known.name() != needed))
        };
        for &(name, text) in values {
            let (name, value) = (name.into(), parser.expression(text)?);
            if missing(&value, &variables).is_none() {
                variables.push(Declaration::Value(Binding { name, value }));
            }
        }
        let expression = parser.expression(text)?;
        if let Some(name) = missing(&expression, &variables) {
            return Err(Error::input(format!(
                "it depends on `{name}`, which has no single value"
            )));
        }
        // The question keeps its own options, under which its thresholds are already proved.
        let digits = self.options.digits.max(Options::default().digits);
        let point = Point {
            declarations: variables,
            texts: Vec::new(),
        };
        let options = self.options.digits(digits as u64)?;
        let found = self.question(&point).values(&[expression], &options)?;
        Ok(found.map(|mut numbers| numbers.remove(0)))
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

    pub fn without_last(&self) -> Self {
        let len = self.texts.len().saturating_sub(1);
        Self {
            declarations: self.declarations[..len].to_vec(),
            texts: self.texts[..len].to_vec(),
        }
    }

    pub fn truncate(&mut self, len: usize) {
        self.declarations.truncate(len);
        self.texts.truncate(len);
    }

    fn values(&self) -> impl Iterator<Item = (&str, &str)> {
        let pairs = self.declarations.iter().zip(&self.texts);
        pairs.filter_map(|(variable, text)| Some((&**variable.name(), text.as_deref()?)))
    }
}

impl Case {
    /// The longest jump, or `None` where nothing uses k.
    pub fn k(&self) -> Option<usize> {
        self.sheet.k
    }

    /// The game, or `None` where the names in expressions pick it.
    pub fn play(&self) -> Option<Play> {
        self.sheet.play
    }

    /// The name and the exact text of each variable that has a value.
    pub fn values(&self) -> impl Iterator<Item = (&str, &str)> {
        self.point.values()
    }

    /// The names of the variables that have a range, in the order of a result's coordinates.
    pub fn ranges(&self) -> impl Iterator<Item = &str> {
        self.question().ranges().map(|range| &**range.0)
    }

    pub(crate) fn question(&self) -> Question<'_> {
        self.sheet.question(&self.point)
    }

    /// For a command that takes no expressions.
    pub(crate) fn game(&self) -> GameKey {
        (self.play().unwrap_or(Play::Normal), self.k().unwrap_or(1))
    }

    pub(crate) fn place(&self) -> Place {
        self.sheet.place(&self.point)
    }

    /// `left`, with this case's k, game and values.
    pub(crate) fn leftover(&self, Left { region, reason }: Left) -> Leftover {
        let mut place = self.place();
        (place.region).retain(|(name, _)| region.iter().all(|side| side.0 != *name));
        place.region.extend(region);
        Leftover { place, reason }
    }
}
