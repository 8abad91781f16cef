//! The command that made a file, as its comments and its text quote it.

fn quoted(word: &str) -> String {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "-_.,:=/+".contains(c);
    match word {
        _ if !word.is_empty() && word.chars().all(is_plain) => word.into(),
        _ if !word.contains(['"', '$', '`', '\\', '!']) => format!("\"{word}\""),
        _ => format!("'{}'", word.replace('\'', r"'\''")),
    }
}

/// A command with these arguments, on one line, for a POSIX shell.
pub fn command_line(words: &[String]) -> String {
    let line = String::from_iter(words.iter().map(|word| format!(" {}", quoted(word))));
    format!("kjump{line}").replace(char::is_control, " ")
}

/// The same in ASCII, which any font can show. Other characters take the escapes of bash and zsh.
pub fn printed_command_line(words: &[String]) -> String {
    let is_printable = |c: char| matches!(c, ' '..='~');
    let escaped = |c: char| match u32::from(c) {
        _ if matches!(c, '\'' | '\\') => format!(r"\{c}"),
        _ if is_printable(c) => c.into(),
        code @ ..0x1_0000 => format!(r"\u{code:04x}"),
        code => format!(r"\U{code:08x}"),
    };
    let word = |word: &String| match word.chars().all(is_printable) {
        true => format!(" {}", quoted(word)),
        false => format!(" $'{}'", String::from_iter(word.chars().map(escaped))),
    };
    format!("kjump{}", String::from_iter(words.iter().map(word)))
}
