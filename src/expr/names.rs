//! The names of the language, and what a mistyped one may have meant.

use super::print::brief;
use super::{Function, Symbol};
use crate::Error;
use crate::Play::{Misere, Normal};

/// The first spelling of each is the one printed.
pub const FUNCTIONS: [(&str, Function); 7] = [
    ("exp", Function::Exp),
    ("log", Function::Log),
    ("ln", Function::Log),
    ("sqrt", Function::Sqrt),
    ("abs", Function::Abs),
    ("min", Function::Min),
    ("max", Function::Max),
];

/// The stems that take a subscript.
pub const SUBSCRIPTED: [(&str, Symbol); 17] = [
    ("nl", Symbol::Lose(Normal)),
    ("nw", Symbol::Win(Normal)),
    ("nd", Symbol::Draw(Normal)),
    ("ml", Symbol::Lose(Misere)),
    ("mw", Symbol::Win(Misere)),
    ("md", Symbol::Draw(Misere)),
    ("c", Symbol::Centre(Normal)),
    ("cm", Symbol::Centre(Misere)),
    ("ncrit", Symbol::Threshold(Normal)),
    ("mcrit", Symbol::Threshold(Misere)),
    ("nT", Symbol::Duration(Normal)),
    ("mT", Symbol::Duration(Misere)),
    ("H", Symbol::H(Normal)),
    ("J", Symbol::H(Misere)),
    ("F", Symbol::F),
    ("g", Symbol::Gap(Normal)),
    ("gamma", Symbol::Gap(Misere)),
];

pub const INFINITY: [&str; 5] = ["inf", "infty", "infinity", "Infinity", "oo"];
pub const CONNECTIVES: [&str; 3] = ["and", "or", "implies"];

pub fn meaning<T: Copy>(table: &[(&str, T)], name: &str) -> Option<T> {
    let entry = table.iter().find(|entry| entry.0 == name);
    entry.map(|entry| entry.1)
}

pub fn spelling<T: PartialEq>(table: &[(&'static str, T)], meaning: T) -> &'static str {
    let entry = table.iter().find(|entry| entry.1 == meaning);
    entry.map_or("?", |entry| entry.0)
}

/// The candidate closest to `name`, if a slip of the fingers or of case could explain it.
pub fn nearest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed = brief(name).to_lowercase();
    let distance = |known: &str| strsim::osa_distance(&typed, &known.to_lowercase());
    let best = candidates.into_iter().min_by_key(|known| distance(known))?;
    (distance(best) <= typed.len() / 3).then_some(best)
}

/// The name of a quantity that `name` is too close to for a variable: `nl_2` for `nl2` or `NL_2`.
/// A single letter, such as `c` or `gamma`, is a good variable unless it is `called`.
pub fn intended(name: &str, called: bool) -> Option<String> {
    let stems = || SUBSCRIPTED.iter().map(|entry| entry.0);
    let is_letter = |stem: &str| stem.len() == 1 || stem == "gamma";
    let is_index = |text: &str| text == "k" || text.bytes().all(|b| b.is_ascii_digit());
    let run_together = stems().find_map(|stem| match name.strip_prefix(stem)? {
        "" => (called || !is_letter(stem)).then(|| format!("{stem}_k")),
        index => is_index(index).then(|| format!("{stem}_{index}")),
    });
    run_together.or_else(|| {
        let (typed, index) = name.split_once('_')?;
        if typed == "chi" {
            return Some(format!("chi({index})"));
        }
        let stem = nearest(typed, stems().filter(|stem| called || !is_letter(stem)))?;
        Some(format!("{stem}_{index}"))
    })
}

/// The error for a call of something that is no function.
pub fn unknown_function(name: &str) -> Error {
    let known = FUNCTIONS.iter().map(|entry| entry.0);
    let name = brief(name);
    Error::input(match nearest(&name, known.chain(["diff", "chi", "G"])) {
        Some(known) => format!("`{name}` is not a function: did you mean `{known}`?"),
        None => format!(
            "`{name}` is not a function: for a product write `{name}*(...)`; the functions are \
             exp, log, sqrt, abs, min, max, diff, chi, G, F_i, H_k, J_k, g_i and gamma_i"
        ),
    })
}

/// The error for a variable that is needed and has no value.
pub fn no_value(name: &str) -> Error {
    let name = brief(name);
    let fix = match nearest(&name, ["lambda", "pi", "e"]) {
        _ if name == "lambda" => "give it one, as in `--lambda 2`".to_owned(),
        Some(known) => format!("did you mean `{known}`? If not, use `--at {name}=VALUE`"),
        None => format!("give it one with `--at {name}=VALUE`"),
    };
    Error::input(format!("`{name}` has no value: {fix}"))
}
