//! The certified values of some expressions at one point of the horizontal axis.

use rug::Float;

use super::window::{BITS, Scale, Window, float};
use crate::kernel::arith::{Big, Signed};
use crate::kernel::expr::{Declaration, Expr};
use crate::kernel::{Error, ErrorKind, Reason, Result, cancel};
use crate::language::Number;
use crate::search::{Answer, Options, Question};

/// What is to be sampled.
#[derive(Clone, Copy)]
pub struct Source<'a> {
    pub expressions: &'a [Expr],
    pub question: Question<'a>,
    /// Of the horizontal axis and of the vertical one.
    pub scales: [Scale; 2],
    /// The heights that will be shown, if those are chosen.
    pub window: Option<&'a Window>,
}

#[derive(Clone, Debug)]
pub enum Value {
    Known(Number),
    /// With the bounds that were reached, and the reason.
    Undecided(Option<Number>, String),
    /// It is proved that there is no value, or none within the limits.
    Undefined(Error),
}

/// The values of a plot's expressions at one point of its horizontal axis.
#[derive(Clone, Debug)]
pub struct Sample {
    /// NaN if it is not known.
    pub(super) x: Float,
    /// The exact text of that point.
    pub text: String,
    /// One for each expression.
    pub(crate) values: Vec<Value>,
    /// The coordinates of the values that are known and have one.
    pub(super) heights: Vec<Option<Window>>,
}

impl Sample {
    /// A number for each expression, unless it has no value here or no bounds were found.
    pub fn numbers(&self) -> impl Iterator<Item = Option<&Number>> {
        self.values.iter().map(Value::number)
    }
}

impl Value {
    pub fn number(&self) -> Option<&Number> {
        match self {
            Self::Known(number) => Some(number),
            Self::Undecided(number, _) => number.as_ref(),
            Self::Undefined(_) => None,
        }
    }

    pub fn is_undecided(&self) -> bool {
        matches!(self, Self::Undecided(..))
    }
}

pub fn off_the_axis(place: &str) -> Error {
    let error = Error::input(format!(
        "{place} is not positive, and so is off a logarithmic axis"
    ));
    error.hint("start above 0, or leave out the setting `log_x`")
}

fn values_of(answer: Answer<Vec<Number>>) -> Vec<Value> {
    let reason = answer.left.into_iter().next().map(|left| left.reason);
    let value = |number: Number| match number.is_decided() {
        true => Value::Known(number),
        false => Value::Undecided(Some(number), reason.clone().unwrap_or_default()),
    };
    answer.value.into_iter().map(value).collect()
}

impl Source<'_> {
    /// The sample at the value of `x`.
    pub fn point(&self, x: &Expr, text: String) -> Result<Sample> {
        let question = self.question;
        let x = match question.exact(x) {
            Some(x) => Some(Big::around(&x, BITS)),
            None => {
                let answer = question.values(std::slice::from_ref(x), &Options::default())?;
                let known = answer.value.iter().find(|x| x.is_decided());
                known.map(Number::enclosure)
            }
        };
        if self.scales[0] == Scale::Log && x.as_ref().is_some_and(Big::is_nonpositive) {
            return Err(off_the_axis(&text));
        }
        if let Some(x) = x.and_then(|x| self.scales[0].place(&x)) {
            return self.sample(x.middle(), text, question.variables);
        }
        let reason = "the place of this point on the axis was not decided";
        let values = vec![Value::Undecided(None, reason.into()); self.expressions.len()];
        Ok(Sample {
            x: float(f64::NAN),
            heights: vec![None; values.len()],
            text,
            values,
        })
    }

    /// The sample at `x`, where the variables have these values.
    pub fn sample(&self, x: Float, text: String, variables: &[Declaration]) -> Result<Sample> {
        let values = self.values(
            &Question {
                variables,
                ..self.question
            },
            self.expressions,
        )?;
        let height = |value: &Value| match value {
            Value::Known(number) => self.scales[1].place(&number.enclosure()),
            _ => None,
        };
        Ok(Sample {
            heights: values.iter().map(height).collect(),
            x,
            text,
            values,
        })
    }

    /// An expression that has no value, or that uses up the budget, does not take the others with it.
    fn values(&self, question: &Question, expressions: &[Expr]) -> Result<Vec<Value>> {
        if cancel::requested() {
            let stopped = Value::Undecided(None, Reason::Interrupted.to_string());
            return Ok(vec![stopped; expressions.len()]);
        }
        let values = match question.values(expressions, question.options) {
            Ok(answer) => values_of(answer),
            Err(error) if matches!(error.kind(), ErrorKind::Input | ErrorKind::Io) => {
                return Err(error);
            }
            Err(error) => vec![Value::Undefined(error); expressions.len()],
        };
        let settled = |(value, alone): (Value, &[Expr])| match value {
            _ if expressions.len() == 1 => Ok(value),
            Value::Known(_) => Ok(value),
            _ => Ok(self.values(question, alone)?.remove(0)),
        };
        values
            .into_iter()
            .zip(expressions.chunks(1))
            .map(settled)
            .collect()
    }
}
