//! The command that made a file, as its comments and its text quote it.

/// A command with these arguments, quoted for a POSIX shell.
pub fn command_line(words: &[String]) -> String {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "-_.,:=/+".contains(c);
    let quote = |word: &String| match word {
        _ if !word.is_empty() && word.chars().all(is_plain) => format!(" {word}"),
        _ if !word.contains(['"', '$', '`', '\\', '!']) => format!(" \"{word}\""),
        _ => format!(" '{}'", word.replace('\'', r"'\''")),
    };
    let line = format!("kjump{}", String::from_iter(words.iter().map(quote)));
    line.replace(char::is_control, " ")
}
