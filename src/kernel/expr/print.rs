//! Canonical text: ASCII that parses back to the same value. Certificates store it.

use std::fmt::{self, Display, Formatter};

use super::definition::shown;
use super::names::{EXTREMES, FUNCTIONS, RELATIONS, SUBSCRIPTED, brief, spelling};
use super::tree::{Claim, Expr, Operator, Relation, Symbol, Term, Use};
use crate::kernel::arith::decimal;
use crate::kernel::work;

/// How tightly a piece of text holds together, loosest first.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Level {
    Sum,
    Product,
    Signed,
    Power,
    Atom,
}

fn number(value: &rug::Rational) -> String {
    work::print(value);
    decimal::exact_text(value)
}

/// Writes `item`, in parentheses if `wrap`.
fn group(f: &mut Formatter, item: &dyn Display, wrap: bool) -> fmt::Result {
    match wrap {
        true => write!(f, "({item})"),
        false => write!(f, "{item}"),
    }
}

fn arguments(f: &mut Formatter, args: &[Expr]) -> fmt::Result {
    for (i, arg) in args.iter().enumerate() {
        write!(f, "{}{arg}", if i == 0 { "(" } else { ", " })?;
    }
    f.write_str(if args.is_empty() { "" } else { ")" })
}

impl Operator {
    fn text_and_level(self) -> (&'static str, Level) {
        match self {
            Self::Add => (" + ", Level::Sum),
            Self::Sub => (" - ", Level::Sum),
            Self::Mul => ("*", Level::Product),
            Self::Div => ("/", Level::Product),
            Self::Pow => ("^", Level::Power),
        }
    }
}

impl Expr {
    /// The start of the text, short enough for a message.
    pub fn brief(&self) -> String {
        brief(&self.to_string())
    }

    /// What stands in the brackets of a threshold.
    pub fn threshold_arguments(parameter: &str, ends: &[Self]) -> Vec<Self> {
        let infinity = (ends.len() == 1).then(|| Self::variable("inf"));
        let ends = ends.iter().cloned().chain(infinity);
        [Self::variable(parameter)]
            .into_iter()
            .chain(ends)
            .collect()
    }

    fn level(&self) -> Level {
        match self {
            Self::Binary(operator, ..) => operator.text_and_level().1,
            Self::Number(value) if number(value).contains('/') => Level::Product,
            Self::Number(value) if value.is_negative() => Level::Signed,
            Self::Neg(_) => Level::Signed,
            _ => Level::Atom,
        }
    }
}

impl Display for Expr {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            Self::Number(value) => f.write_str(&number(value)),
            Self::E => f.write_str("e"),
            Self::Pi => f.write_str("pi"),
            Self::Variable(name) => f.write_str(shown(name)),
            Self::Neg(x) => {
                f.write_str("-")?;
                group(f, x, x.level() <= Level::Signed)
            }
            Self::Binary(operator, x, y) => {
                let ((text, level), right) = (operator.text_and_level(), y.level());
                let (wrap_left, wrap_right) = match operator {
                    Operator::Pow => (x.level() <= level, right < level),
                    _ => (x.level() < level, right <= level || right == Level::Signed),
                };
                group(f, x, wrap_left)?;
                f.write_str(text)?;
                group(f, y, wrap_right)
            }
            Self::Call(function, args) => {
                f.write_str(spelling(&FUNCTIONS, *function))?;
                arguments(f, args)
            }
            Self::Term(term, args) => {
                write!(f, "{term}")?;
                arguments(f, args)
            }
            Self::Diff(x, name) => write!(f, "diff({x}, {})", shown(name)),
            Self::Use(Use::Call { primes }, definition, args) => {
                write!(f, "{}{}", definition.name, "'".repeat(*primes))?;
                arguments(f, args)
            }
            Self::Use(Use::FixedPoint(extreme), map, _) => {
                write!(f, "{}({})", spelling(&EXTREMES, *extreme), map.name)
            }
            Self::Threshold(threshold, ends) => {
                write!(f, "{}", threshold.0)?;
                arguments(f, &Self::threshold_arguments(&threshold.1, ends))
            }
        }
    }
}

impl Display for Term {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let (index, primes) = (self.index, "'".repeat(self.primes));
        match self.symbol {
            Symbol::Chi => write!(f, "chi({index})"),
            Symbol::G => write!(f, "G{primes}"),
            symbol => write!(f, "{}_{index}{primes}", spelling(&SUBSCRIPTED, symbol)),
        }
    }
}

impl Display for Relation {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        f.write_str(spelling(&RELATIONS, *self))
    }
}

impl Claim {
    /// How tightly the text holds together.
    fn level(&self) -> u8 {
        match self {
            Self::Implies(..) => 0,
            Self::Or(_) => 1,
            Self::And(_) => 2,
            Self::Compare(..) => 3,
        }
    }
}

impl Display for Claim {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let (parts, word): (Vec<&Self>, _) = match self {
            Self::Compare(left, relation, right) => return write!(f, "{left} {relation} {right}"),
            Self::And(parts) => (parts.iter().collect(), " and "),
            Self::Or(parts) => (parts.iter().collect(), " or "),
            Self::Implies(given, then) => (vec![given, then], " implies "),
        };
        for (i, part) in parts.into_iter().enumerate() {
            f.write_str(if i == 0 { "" } else { word })?;
            group(f, part, part.level() <= self.level())?;
        }
        Ok(())
    }
}
