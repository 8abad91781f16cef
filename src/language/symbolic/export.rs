//! Formulas for SymPy and Mathematica.
//!
//! Both have our rules of precedence, so only the leaves and the calls are respelled.

use std::collections::BTreeSet;

use rug::{Integer, Rational};

use super::listing::Listing;
use crate::kernel::expr::{Expr, Function, Name, Symbol};

/// Python refuses a decimal integer with more digits than this, but reads any in hexadecimal.
const PYTHON_DIGITS: usize = 4300;

#[derive(Clone, Copy, PartialEq)]
enum System<'a> {
    Sympy,
    /// With the variables of the formula.
    Mathematica(&'a BTreeSet<Name>),
}

impl Listing {
    /// What `sympy.sympify` reads as one expression or, if there are names, as the pair of
    /// definitions and results that `sympy.cse` returns.
    pub fn sympy(&self) -> String {
        let line =
            |(name, value): &(Expr, Expr)| format!("  ({}, {}),\n", sympy(name), sympy(value));
        let definitions: String = self.definitions.iter().map(line).collect();
        match definitions.is_empty() {
            true => sympy(&self.result),
            false => format!("([\n{definitions}], [{}])", sympy(&self.result)),
        }
    }

    /// One expression, which is a `Module` if there are names.
    pub fn mathematica(&self) -> String {
        let mut variables = self.result.variables();
        for (_, value) in &self.definitions {
            value.add_variables(&mut variables);
        }
        let text = |expr: &Expr| System::Mathematica(&variables).text(expr);
        let line = |(name, value): &(Expr, Expr)| format!("  {} = {};\n", text(name), text(value));
        let definitions: String = self.definitions.iter().map(line).collect();
        let (stem, result) = (&self.stem, text(&self.result));
        match definitions.is_empty() {
            true => result,
            false => format!("Module[{{{stem}}},\n{definitions}  {result}]"),
        }
    }
}

/// What `sympy.sympify` reads as `expr`.
pub fn sympy(expr: &Expr) -> String {
    System::Sympy.text(expr).replace('^', "**")
}

impl System<'_> {
    fn text(self, expr: &Expr) -> String {
        self.respelled(expr).to_string()
    }

    /// The same arithmetic, on variables whose names are the system's text for everything else.
    fn respelled(self, expr: &Expr) -> Expr {
        let list = |args: &[Expr]| -> String {
            let args: Vec<_> = args.iter().map(|arg| self.text(arg)).collect();
            args.join(", ")
        };
        Expr::variable(&match expr {
            Expr::Number(value) => return self.fraction(value),
            Expr::E => "E".into(),
            Expr::Pi if self == Self::Sympy => "pi".into(),
            Expr::Pi => "Pi".into(),
            Expr::Variable(name) => self.symbol(name),
            Expr::Term(centre, args) if args.is_empty() => self.symbol(&centre.to_string()),
            Expr::Term(g, args) if g.symbol == Symbol::G => self.generating(g.primes, &list(args)),
            // Only an expansion has these, and it goes to SymPy alone.
            Expr::Term(term, args) => format!("Function(\"{term}\")({})", list(args)),
            Expr::Diff(..) | Expr::Use(..) | Expr::Threshold(..) => format!("Symbol(\"{expr}\")"),
            Expr::Call(function, args) => self.call(*function, &list(args)),
            _ => return expr.map_children(&mut |child| self.respelled(child)),
        })
    }

    fn call(self, function: Function, args: &str) -> String {
        let (sympy, mathematica) = match function {
            Function::Exp => ("exp", "Exp"),
            Function::Log => ("log", "Log"),
            Function::Sqrt => ("sqrt", "Sqrt"),
            Function::Abs => ("Abs", "Abs"),
            Function::Min => ("Min", "Min"),
            Function::Max => ("Max", "Max"),
        };
        match self {
            Self::Sympy => format!("{sympy}({args})"),
            Self::Mathematica(_) => format!("{mathematica}[{args}]"),
        }
    }

    fn generating(self, order: usize, arg: &str) -> String {
        match (self, order) {
            (Self::Sympy, 0) => format!("G({arg})"),
            (Self::Sympy, _) => format!("Subs(Derivative(G(s), (s, {order})), s, {arg})"),
            (Self::Mathematica(_), 0) => format!("G[{arg}]"),
            (Self::Mathematica(_), _) => format!("Derivative[{order}][G][{arg}]"),
        }
    }

    /// A spelling of a variable that the system cannot take for a keyword, for a name of its own or
    /// for another variable.
    fn symbol(self, name: &str) -> String {
        let is_index = |text: &str| text.bytes().all(|b| b.is_ascii_digit() || b == b'_');
        match self {
            Self::Sympy => match name.strip_prefix(|c: char| c.is_ascii_lowercase()) {
                Some(rest) if is_index(rest) => name.into(),
                _ => format!("Symbol('{name}')"),
            },
            Self::Mathematica(variables) => match name.split_once('_') {
                // `a[01]` would be `a[1]`, and a value for `a` would also get into `a[1]`.
                Some((stem, index)) if is_plain_integer(index) && !variables.contains(stem) => {
                    format!("{}[{index}]", self.symbol(stem))
                }
                _ if name.starts_with(char::is_uppercase) => format!("{name}$").replace('_', "$"),
                _ => name.replace('_', "$"),
            },
        }
    }

    /// Both systems would read a decimal as a machine number.
    fn fraction(self, value: &Rational) -> Expr {
        let mut fraction = self.integer(&value.numer().as_abs());
        if value.is_negative() {
            fraction = -fraction;
        }
        match value.is_integer() {
            true => fraction,
            false => fraction / self.integer(value.denom()),
        }
    }

    fn integer(self, value: &Integer) -> Expr {
        let digits = value.to_string();
        match self == Self::Sympy && digits.len() > PYTHON_DIGITS {
            true => Expr::variable(&format!("{value:#x}")),
            false => Expr::variable(&digits),
        }
    }
}

fn is_plain_integer(text: &str) -> bool {
    text.parse::<u64>().is_ok_and(|n| n.to_string() == text)
}
