//! What a mistyped name may have meant.

use crate::kernel::Error;
use crate::kernel::expr::{FUNCTIONS, SUBSCRIPTED, brief, no_value};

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
    closest(name, called, true)
}

/// The same among the stems that are `reserved`, or among the others.
fn closest(name: &str, called: bool, reserved: bool) -> Option<String> {
    let entries = SUBSCRIPTED.iter();
    let entries = entries.filter(|entry| entry.1.is_reserved() == reserved);
    let stems = || entries.clone().map(|entry| entry.0);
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
    let hint = match nearest(&name, known.chain(["ln", "diff", "chi", "G"])) {
        Some(known) => format!("did you mean `{known}`?"),
        None => format!(
            "for a product write `{name}*(...)`; the functions are \
             exp, log, sqrt, abs, min, max, diff, chi, G, F_i, H_k, J_k, g_i, gamma_i, lfp and gfp, \
             and the setting `let` defines more"
        ),
    };
    Error::input(format!("`{name}` is not a function")).hint(hint)
}

/// The error for a variable that is needed and has no value, with how to give it one.
pub fn missing_value(name: &str) -> Error {
    let example = format!("as in `{} = VALUE`", brief(name));
    let constant = nearest(name, ["lambda", "pi", "e"]).map(String::from);
    let quantity = || closest(name, false, false).filter(|quantity| quantity != name);
    no_value(name).hint(match constant.or_else(quantity) {
        _ if name == "lambda" => "give it one, as in `lambda = 2`".to_owned(),
        Some(known) => format!("did you mean `{known}`? If not, give it one, {example}"),
        None => format!("give it one, {example}"),
    })
}
