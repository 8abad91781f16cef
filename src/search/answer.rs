//! What a question returns: all that was certified, and what is left.

use std::fmt;

use crate::kernel::Reason;
use crate::kernel::proof::Certificate;
use crate::language::Number;

/// A result, complete if nothing is [`left`](Self::left).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Answer<T> {
    /// What was certified. Its bounds hold even if the answer is not complete.
    pub value: T,
    /// What could not be decided.
    pub left: Vec<Left>,
    /// What a reader of the value should know.
    pub notes: Vec<String>,
    /// The proof of a complete answer of `critical`, `prove`, `solve`, an extremum, `limit` or `expand`. That
    /// of a claim that is refuted proves the counterexample.
    pub certificate: Option<Certificate>,
}

/// A region in which a question stays open.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Left {
    /// Each variable's name, and exact text for its lower and upper bound.
    pub region: Vec<(String, [String; 2])>,
    /// Why, and the setting that may help.
    pub reason: String,
}

impl<T> Answer<T> {
    /// Whether the whole question was decided.
    pub fn is_complete(&self) -> bool {
        self.left.is_empty()
    }

    pub(crate) fn new(value: T, left: Vec<Left>) -> Self {
        let (notes, certificate) = Default::default();
        Self {
            value,
            left,
            notes,
            certificate,
        }
    }

    pub(crate) fn map<U>(self, f: impl FnOnce(T) -> U) -> Answer<U> {
        let Self {
            value,
            left,
            notes,
            certificate,
        } = self;
        let value = f(value);
        Answer {
            value,
            left,
            notes,
            certificate,
        }
    }
}

impl Left {
    /// The whole question.
    pub(crate) fn all(reason: impl ToString) -> Self {
        Self::on([], reason)
    }

    /// A box, by the names and the ends of its sides.
    pub(crate) fn on<'a>(
        sides: impl IntoIterator<Item = (&'a str, [String; 2])>,
        reason: impl ToString,
    ) -> Self {
        Self {
            region: (sides.into_iter().map(|(name, ends)| (name.into(), ends))).collect(),
            reason: reason.to_string(),
        }
    }
}

impl Number {
    pub(crate) fn bounds(&self) -> [String; 2] {
        [self.lo(), self.hi()]
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Precision => {
                "not decided at the highest precision: this may be an exact tie, a multiple root \
                 or a transition; the setting `max_bits` may help"
            }
            Self::Boxes => "the budget of boxes ran out; the setting `max_boxes` may help",
            Self::Interrupted => "stopped by a timeout or Ctrl-C",
            Self::Undefined => {
                "no finite enclosure: there may be a pole, a kink or the edge of a domain"
            }
            Self::AtEnd => "a root may lie just inside or just outside the range; widen it",
        })
    }
}
