//! Expressions and claims as mathematics.

use super::width::{PAGE, math_width};
use crate::kernel::arith::exact_text;
use crate::kernel::expr::{
    Claim, EXTREMES, Expr, Function, Operator, Relation, SUBSCRIPTED, Symbol, Term, Use, shown,
    spelling,
};
use crate::language::pasted::GREEK;

/// How tightly a piece holds together, loosest first.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Level {
    Sum,
    Product,
    Power,
    Atom,
}

/// A fraction, a script or a pair of growing brackets cannot be broken, so none is wider than this.
const UNBROKEN: f32 = 0.58 * PAGE;

fn fits(math: &str) -> bool {
    math_width(math) <= UNBROKEN
}

/// A decimal such as `2.5e-9`, with its power of ten.
pub fn decimal(text: &str) -> String {
    match text.split_once('e') {
        Some((mantissa, exponent)) => format!(r"{mantissa}\times 10^{{{exponent}}}"),
        None => text.replace("inf", r"\infty"),
    }
}

/// Typesets something that is only known for each value of k, with the letter k in it.
///
/// The parser puts a number for k, so this compares the results for three values: a number that
/// moves with k is written as `k`, `k-1` or `2k+1`. Any other dependence gives `None`.
pub fn in_k(typeset: impl Fn(usize) -> Option<String>) -> Option<String> {
    const SAMPLES: [i64; 3] = [1001, 1002, 1005];
    let [a, b, c] = SAMPLES.map(|k| typeset(k as usize));
    let texts = [a?, b?, c?].map(|text| {
        let chars: Vec<char> = text.chars().collect();
        let runs = chars.chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
        runs.map(String::from_iter).collect::<Vec<_>>()
    });
    let [a, b, c] = &texts;
    let merge = |((a, b), c): ((&String, &String), &String)| {
        if a == b && b == c {
            return Some(a.clone());
        }
        let [a, b, c] = [a, b, c].map(|run| run.parse::<i32>().ok().map(i64::from));
        let (slope, offset) = (b? - a?, a? - (b? - a?) * SAMPLES[0]);
        (c? == slope * SAMPLES[2] + offset).then(|| match (slope, offset) {
            (1, 0) => "k".into(),
            (1, _) => format!("k{offset:+}"),
            (_, 0) => format!("{slope}k"),
            _ => format!("{slope}k{offset:+}"),
        })
    };
    let merged: Option<String> = a.iter().zip(b).zip(c).map(merge).collect();
    let is_alike = a.len() == b.len() && b.len() == c.len();
    merged.filter(|_| is_alike)
}

pub(super) fn word(word: &str) -> String {
    let names_it = |entry: &str| entry.trim_start_matches(|c: char| !c.is_ascii()) == word;
    match word {
        "inf" => r"\infty".into(),
        _ if word.len() == 1 => word.into(),
        _ if GREEK.split(' ').any(names_it) => format!(r"\{word}"),
        _ => format!(r"\mathrm{{{}}}", word.replace('_', r"\_")),
    }
}

/// Different names look different, so only an underscore starts a subscript: `x1` is not `x_1`.
fn variable(name: &str) -> String {
    let name = shown(name);
    let index = |part: &str| match part.bytes().all(|b| b.is_ascii_digit()) {
        true => part.into(),
        false => word(part),
    };
    match name
        .split_once('_')
        .filter(|_| name.split('_').all(|part| !part.is_empty()))
    {
        Some((stem, rest)) => format!(
            "{}_{{{}}}",
            word(stem),
            Vec::from_iter(rest.split('_').map(index)).join(",")
        ),
        None => word(name),
    }
}

/// Parentheses that grow only around something tall.
fn parenthesized(inside: &str) -> String {
    match inside.contains(r"\frac") {
        true if fits(inside) => format!(r"\left({inside}\right)"),
        true => format!(r"\Bigl({inside}\Bigr)"),
        false => format!("({inside})"),
    }
}

fn listed(args: &[Expr]) -> String {
    args.iter().map(Expr::latex).collect::<Vec<_>>().join(", ")
}

fn primes(order: usize) -> String {
    match order {
        0..=3 => "'".repeat(order),
        _ => format!("^{{({order})}}"),
    }
}

fn defined(how: Use, name: &str, args: &[Expr]) -> (String, Level) {
    let (function, inside) = match how {
        Use::Call { primes: order } => (variable(name) + &primes(order), listed(args)),
        Use::FixedPoint(extreme) => (word(spelling(&EXTREMES, extreme)), variable(name)),
    };
    (function + &parenthesized(&inside), Level::Atom)
}

fn term(term: &Term, args: &[Expr]) -> (String, Level) {
    let (index, list, primes) = (term.index, listed(args), primes(term.primes));
    let name = match term.symbol {
        Symbol::Chi => return (format!(r"\chi({index})"), Level::Atom),
        Symbol::G => format!("G{primes}"),
        symbol => format!(
            "{}_{{{index}}}{primes}",
            word(spelling(&SUBSCRIPTED, symbol))
        ),
    };
    match term.symbol {
        _ if args.is_empty() => (name, Level::Atom),
        Symbol::Lose(_) | Symbol::Win(_) | Symbol::Draw(_) if fits(&list) => {
            (format!("{name}^{{({list})}}"), Level::Power)
        }
        _ => (name + &parenthesized(&list), Level::Atom),
    }
}

fn call(function: Function, args: &[Expr]) -> (String, Level) {
    let list = listed(args);
    let name = match function {
        Function::Sqrt if fits(&list) => return (format!(r"\sqrt{{{list}}}"), Level::Power),
        Function::Sqrt => return (parenthesized(&list) + "^{1/2}", Level::Power),
        Function::Abs if fits(&list) => return (format!(r"\left|{list}\right|"), Level::Atom),
        Function::Abs => r"\mathrm{abs}",
        Function::Exp => r"\exp",
        Function::Log => r"\log",
        Function::Min => r"\min",
        Function::Max => r"\max",
    };
    (format!("{name}{}", parenthesized(&list)), Level::Atom)
}

/// `math` with parentheses, unless it holds together at the `least` level.
fn at_least(least: Level, (math, level): (String, Level)) -> String {
    match level < least {
        true => parenthesized(&math),
        false => math,
    }
}

fn quotient(top: (String, Level), bottom: (String, Level)) -> (String, Level) {
    if fits(&top.0) && fits(&bottom.0) {
        return (format!(r"\frac{{{}}}{{{}}}", top.0, bottom.0), Level::Power);
    }
    let (top, bottom) = (at_least(Level::Product, top), at_least(Level::Atom, bottom));
    // Below a product, so that no factor after it seems to divide too.
    (format!("{top}/{bottom}"), Level::Sum)
}

fn power(base: &Expr, exponent: &Expr) -> (String, Level) {
    let (name, arguments) = match exponent.latex() {
        exponent if fits(&exponent) => {
            return (
                format!("{}^{{{exponent}}}", base.at_least(Level::Atom)),
                Level::Power,
            );
        }
        exponent if *base == Expr::E => (r"\exp", exponent),
        exponent => (r"\mathrm{pow}", format!("{}, {exponent}", base.latex())),
    };
    (name.to_owned() + &parenthesized(&arguments), Level::Atom)
}

fn number(value: &rug::Rational) -> (String, Level) {
    let text = exact_text(&value.as_abs());
    let (size, level) = match (text.split_once('/'), text.strip_prefix("1e")) {
        (Some((top, bottom)), _) => {
            quotient((top.into(), Level::Atom), (bottom.into(), Level::Atom))
        }
        (_, Some(exponent)) => (format!("10^{{{exponent}}}"), Level::Power),
        _ if text.contains('e') => (decimal(&text), Level::Product),
        _ => (text, Level::Atom),
    };
    match value.is_negative() {
        true => (format!("-{size}"), Level::Sum),
        false => (size, level),
    }
}

/// Minus `expr`, if that only drops the sign of its first factor.
fn without_sign(expr: &Expr) -> Option<Expr> {
    match expr {
        Expr::Neg(x) => Some((**x).clone()),
        Expr::Number(value) if value.is_negative() => Some(value.clone().abs().into()),
        Expr::Binary(operator @ (Operator::Mul | Operator::Div), x, y) => {
            Some(Expr::binary(*operator, without_sign(x)?, (**y).clone()))
        }
        _ => None,
    }
}

fn binary(operator: Operator, x: &Expr, y: &Expr) -> (String, Level) {
    let right = || y.at_least(Level::Product);
    if matches!(operator, Operator::Mul | Operator::Div)
        && let Some(x) = without_sign(x)
    {
        return (-Expr::binary(operator, x, y.clone())).typeset();
    }
    match operator {
        // A long sum comes in groups, which a reader need not see.
        Operator::Add if matches!(y, Expr::Binary(Operator::Add | Operator::Sub, ..)) => {
            let terms = y.latex();
            let (sign, terms) = terms
                .strip_prefix('-')
                .map_or(('+', &*terms), |rest| ('-', rest));
            (format!("{} {sign} {terms}", x.latex()), Level::Sum)
        }
        Operator::Add => (format!("{} + {}", x.latex(), right()), Level::Sum),
        Operator::Sub => (format!("{} - {}", x.latex(), right()), Level::Sum),
        Operator::Mul => {
            let (left, right) = (x.at_least(Level::Product), right());
            // Side by side, 2·3 would read as 23, and 2·½ as 2½.
            let is_numeric = right.starts_with(char::is_numeric) || right.starts_with(r"\frac");
            let sign = if is_numeric { r" \cdot " } else { r"\," };
            (format!("{left}{sign}{right}"), Level::Product)
        }
        Operator::Div => quotient(x.typeset(), y.typeset()),
        Operator::Pow => power(x, y),
    }
}

impl Expr {
    pub fn latex(&self) -> String {
        self.typeset().0
    }

    fn at_least(&self, least: Level) -> String {
        at_least(least, self.typeset())
    }

    fn typeset(&self) -> (String, Level) {
        match self {
            Self::Number(value) => number(value),
            Self::E => ("e".into(), Level::Atom),
            Self::Pi => (r"\pi".into(), Level::Atom),
            Self::Variable(name) => (variable(name), Level::Atom),
            Self::Neg(x) => (format!("-{}", x.at_least(Level::Product)), Level::Sum),
            Self::Binary(operator, x, y) => binary(*operator, x, y),
            Self::Call(function, args) => call(*function, args),
            Self::Term(name, args) => term(name, args),
            Self::Use(how, definition, args) => defined(*how, &definition.name, args),
            Self::Threshold(own, ends) => term(&own.0, &Self::threshold_arguments(&own.1, ends)),
            Self::Diff(x, name) => {
                let (x, name) = (x.at_least(Level::Atom), variable(name));
                // Below a product, so that nothing after it seems to be differentiated too.
                (format!(r"\frac{{d}}{{d{name}}} {x}"), Level::Sum)
            }
        }
    }
}

impl Claim {
    pub fn latex(&self) -> String {
        let (parts, sign): (Vec<&Self>, _) = match self {
            Self::Compare(left, relation, right) => {
                let sign = match relation {
                    Relation::AtMost => r"\le".into(),
                    Relation::AtLeast => r"\ge".into(),
                    _ => relation.to_string(),
                };
                return format!("{} {sign} {}", left.latex(), right.latex());
            }
            Self::And(parts) => (parts.iter().collect(), r" \;\mathrm{and}\; "),
            Self::Or(parts) => (parts.iter().collect(), r" \;\mathrm{or}\; "),
            Self::Implies(given, then) => (vec![given, then], r" \;\Rightarrow\; "),
        };
        let part = |part: &Self| match part {
            Self::Compare(..) => part.latex(),
            _ => parenthesized(&part.latex()),
        };
        parts.into_iter().map(part).collect::<Vec<_>>().join(sign)
    }
}

#[cfg(test)]
mod tests {
    use crate::language::Parser;

    #[test]
    fn parentheses_keep_the_meaning() {
        for (text, expected) in [
            ("a-(b+c)", "a - (b + c)"),
            ("a+(-b-c)+(d-e)", "a - b - c + d - e"),
            ("-a*b*c", r"-a\,b\,c"),
            ("-a*b/c*d", r"-\frac{a\,b}{c}\,d"),
            ("x+-a*b*c", r"x + (-a\,b\,c)"),
            ("(-(a+b)*c)^2", r"(-(a + b)\,c)^{2}"),
            ("a*-b", r"a\,(-b)"),
            ("(a/b)^c", r"\left(\frac{a}{b}\right)^{c}"),
            ("(1e-30)^2", "(10^{-30})^{2}"),
            ("2*(1/x)", r"2 \cdot \frac{1}{x}"),
            ("x12 + x_12 + x_1_2", r"\mathrm{x12} + x_{12} + x_{1,2}"),
            ("-1/3", r"-\frac{1}{3}"),
            ("nl_2(3)^2", r"(\mathrm{nl}_{2}^{(3)})^{2}"),
            ("diff(x+y, x)*y", r"\left(\frac{d}{dx} (x + y)\right)\,y"),
        ] {
            assert_eq!(
                Parser::new(None).expression(text).unwrap().latex(),
                expected
            );
        }
    }

    #[test]
    fn claims() {
        let claim = Parser::new(None).claim("a <= 1 or b > 1 implies λ = 2");
        let expected = r"(a \le 1 \;\mathrm{or}\; b > 1) \;\Rightarrow\; \lambda = 2";
        assert_eq!(claim.unwrap().latex(), expected);
    }
}
