//! The library names its settings, and a report names the flags that stand for them.

const SETTING: &str = "the setting `";
const EXAMPLE: &str = "as in `";

/// `text`, with "the setting `max_bits`" as `--max-bits`, and "as in `x = 1`" as "as in `--at x=1`".
pub fn in_flags(text: &str) -> String {
    let text = replaced(text, SETTING, |setting| {
        Some(match setting.split_once(" = ") {
            Some((name, value)) => format!("`{} {value}`", flag(name)),
            None => flag(setting),
        })
    });
    replaced(&text, EXAMPLE, |example| {
        Some(match example.split_once(" = ")? {
            (name @ ("k" | "lambda"), values) => format!("{EXAMPLE}{} {values}`", flag(name)),
            (name, values) if values.contains("..") => format!("{EXAMPLE}--over {name}={values}`"),
            (name, values) => format!("{EXAMPLE}--at {name}={values}`"),
        })
    })
}

pub fn flag(setting: &str) -> String {
    let dashes = if setting.len() == 1 { "-" } else { "--" };
    dashes.to_owned() + &setting.replace('_', "-")
}

/// Replaces each `opening`, with the text from there to the next backtick, by what `f` makes of that.
fn replaced(text: &str, opening: &str, f: impl Fn(&str) -> Option<String>) -> String {
    let mut parts = text.split(opening);
    let first = parts.next().unwrap_or_default().to_owned();
    parts.fold(first, |done, part| {
        let new = part
            .split_once('`')
            .and_then(|(quoted, rest)| Some(f(quoted)? + rest));
        done + &new.unwrap_or_else(|| [opening, part].concat())
    })
}
