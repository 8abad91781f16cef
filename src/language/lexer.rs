//! Text to tokens, and errors that point into the text.

use super::pasted::ascii;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Token {
    Number(String),
    /// Letters, digits and underscores. The signs for `and`, `or` and `implies` are words too.
    Word(String),
    /// In its plain spelling: `^` for `**`.
    Sign(&'static str),
    /// A character that is no part of the language.
    Stray(char),
    End,
}

/// Spellings with their plain forms. A spelling comes before those that it starts with.
const LONG_SIGNS: [(&str, &str); 6] = [
    ("**", "^"),
    ("==", "="),
    ("<=", "<="),
    (">=", ">="),
    ("...", "..."),
    ("..", ".."),
];
const SHORT_SIGNS: &str = "+-*/^()[]{},:'<>=";
const WORD_SIGNS: [(&str, &str); 4] = [
    ("&&", "and"),
    ("||", "or"),
    ("==>", "implies"),
    ("=>", "implies"),
];

/// The tokens of `text`, each with the position of its first character. The last is `End`.
pub fn tokens(text: &[char]) -> Vec<(Token, usize)> {
    let (plain, origins) = ascii(text);
    let mut tokens = Vec::new();
    let mut next = 0;
    while let Some(first) = plain.get(next) {
        if first.is_whitespace() {
            next += 1;
            continue;
        }
        let (token, length) = token(*first, &plain[next..]);
        tokens.push((token, origins[next]));
        next += length;
    }
    tokens.push((Token::End, text.len()));
    tokens
}

/// The token that `rest` starts with, and its length.
fn token(first: char, rest: &[char]) -> (Token, usize) {
    let starts = |(text, _): &&(&str, &str)| text.chars().eq(rest.iter().copied().take(text.len()));
    let text = |length| String::from_iter(&rest[..length]);
    if let Some((text, word)) = WORD_SIGNS.iter().find(starts) {
        (Token::Word((*word).into()), text.len())
    } else if let Some((text, sign)) = LONG_SIGNS.iter().find(starts) {
        (Token::Sign(sign), text.len())
    } else if let Some(i) = SHORT_SIGNS.find(first) {
        (Token::Sign(&SHORT_SIGNS[i..=i]), 1)
    } else if first.is_ascii_alphabetic() {
        let in_word = |c: &&char| c.is_ascii_alphanumeric() || **c == '_';
        let length = rest.iter().take_while(in_word).count();
        (Token::Word(text(length)), length)
    } else if let Some(length) = number_length(rest) {
        (Token::Number(text(length)), length)
    } else {
        (Token::Stray(first), 1)
    }
}

/// The length of the number that `rest` starts with. The dots of `1..2` are no part of one.
fn number_length(rest: &[char]) -> Option<usize> {
    let is = |i: usize, set: &str| rest.get(i).is_some_and(|c| set.contains(*c));
    let past_digits = |i: usize| i + rest[i..].iter().take_while(|c| c.is_ascii_digit()).count();
    let mut end = past_digits(0);
    if is(end, ".") && !is(end + 1, ".") {
        end = past_digits(end + 1);
    }
    if is(end, "eE") {
        let start = end + 1 + usize::from(is(end + 1, "+-"));
        if past_digits(start) > start {
            end = past_digits(start);
        }
    }
    let mut mantissa = rest[..end].iter().take(2);
    mantissa.any(char::is_ascii_digit).then_some(end)
}
