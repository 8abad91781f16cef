//! Breaks mathematics that is too wide for a line.

use super::width::{PAGE, Scanner, math_width};
use crate::kernel::expr::Expr;

/// A wider left side stands on lines of its own.
const LEFT_SIDE: f32 = 70.0;
/// What a line that goes on starts with, and the room for that and for a sign.
const INDENT: (&str, f32) = (r"\qquad ", 33.0);
/// A number with more digits may break.
const LONG_NUMBER: usize = 40;
/// A break after which a line of a paragraph stays ragged, as digits cannot stretch.
const RAGGED_BREAK: &str = r"\hfil\penalty500\hfilneg ";
/// A display of more lines may break across pages.
const SHORT_DISPLAY: usize = 8;
/// TeX holds a whole display in its memory.
const LONGEST_DISPLAY: usize = 400;

const SIGNS: [&str; 8] = [
    " + ", " - ", " = ", " < ", " > ", r" \le ", r" \ge ", r" \;",
];

/// What a break before an item would part, best first.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Joint {
    Terms,
    List,
    Factors,
    /// Each tenth digit of a long number.
    Digits,
    /// Such as a function and its argument.
    Anything,
}

struct Item<'a> {
    text: &'a str,
    width: f32,
    joint: Joint,
    /// The brackets that are open before it.
    depth: usize,
}

fn items(math: &str) -> Vec<Item<'_>> {
    let (mut scanner, mut all, mut depth) = (Scanner { rest: math }, Vec::<Item>::new(), 0_usize);
    // The digits of the present number that are read, and about all of them.
    let (mut before, mut number) = (0, 0);
    while !scanner.rest.is_empty() {
        let rest = scanner.rest;
        let starts = |signs: &[&str]| signs.iter().any(|sign| rest.starts_with(sign));
        let follows = |text| all.last().is_some_and(|last| last.text == text);
        let digits = rest.bytes().take_while(u8::is_ascii_digit);
        (before, number) = match digits.take(LONG_NUMBER + 1).count() {
            0 => (0, 0),
            all if number == 0 => (0, all),
            _ => (before + 1, number),
        };
        let joint = match () {
            _ if starts(&SIGNS) => Joint::Terms,
            _ if starts(&[r"\,", r" \cdot"]) => Joint::Factors,
            _ if follows(",") || follows("/") => Joint::List,
            _ if number > LONG_NUMBER && before > 0 && before % 10 == 0 => Joint::Digits,
            _ => Joint::Anything,
        };
        // A space or a size belongs to what follows it.
        scanner.rest = rest.trim_start();
        let size = if starts(&[r"\Big"]) {
            scanner.item()
        } else {
            0.0
        };
        let bracket = scanner.rest.chars().next();
        let width = size + scanner.item();
        let text = &rest[..rest.len() - scanner.rest.len()];
        all.push(Item {
            text,
            width,
            joint,
            depth,
        });
        match bracket {
            Some('(') => depth += 1,
            Some(')') => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    all
}

/// How many of `items` the first line takes. It is at least half full, and ends at the best joint.
fn first_line(items: &[Item], room: f32) -> usize {
    let ends = items.iter().scan(0.0, |width, item| {
        *width += item.width;
        Some(*width)
    });
    let fitting = |room| {
        ends.clone()
            .take_while(|&width| width <= room)
            .count()
            .max(1)
    };
    let cost = |&n: &usize| match items[n].joint {
        Joint::Anything => usize::MAX,
        joint => 2 * items[n].depth + 3 * joint as usize,
    };
    match fitting(room) {
        all if all == items.len() => all,
        most => (fitting(room / 2.0)..=most)
            .rev()
            .min_by_key(cost)
            .unwrap_or(most),
    }
}

/// The lines of a display, each with its alignment mark.
fn lines(math: &str, room: f32) -> Vec<String> {
    let (items, mut lines) = (items(math), Vec::new());
    let mut rest = &items[..];
    while let Some(first) = rest.first() {
        let (indent, taken) = if lines.is_empty() { ("", 0.0) } else { INDENT };
        let line;
        (line, rest) = rest.split_at(first_line(rest, room - taken));
        let start = match first.joint {
            Joint::Factors => r"\times ",
            _ => first.text.trim_start(),
        };
        let others = String::from_iter(line[1..].iter().map(|item| item.text));
        lines.push(format!("&{indent}{start}{others}"));
    }
    lines
}

/// Equations that fit the page, in amsmath's `align*`.
pub fn aligned(equations: &[(Expr, Expr)]) -> String {
    let sides = Vec::from_iter(equations.iter().map(|(x, y)| (x.latex(), y.latex())));
    let widths = sides.iter().map(|(left, _)| math_width(left));
    let room = PAGE
        - widths
            .filter(|&width| width <= LEFT_SIDE)
            .fold(0.0, f32::max);
    let mut all = Vec::new();
    for (left, right) in sides {
        let mut own = lines(&format!("= {right}"), room);
        match math_width(&left) <= LEFT_SIDE {
            true => own[0].insert_str(0, &format!("{left} ")),
            false => all.extend(lines(&left, room)),
        }
        all.extend(own);
    }
    let display = |lines: &[String]| {
        format!(
            "\\begin{{align*}}\n  {}\n\\end{{align*}}",
            lines.join(" \\\\\n  ")
        )
    };
    let displays = Vec::from_iter(all.chunks(LONGEST_DISPLAY).map(display)).join("\n");
    match all.len() <= SHORT_DISPLAY {
        true => displays,
        false => format!("\\begingroup\\allowdisplaybreaks\n{displays}\n\\endgroup"),
    }
}

/// Mathematics within a paragraph. TeX breaks it between terms, and this adds places where those are far apart.
pub fn inline(math: &str) -> String {
    let (mut text, mut unbroken) = (String::from("$"), 0.0);
    for item in items(math) {
        let (least, sign) = match item.joint {
            Joint::List => (PAGE / 8.0, r"\allowbreak "),
            Joint::Factors if item.text == r"\," => (PAGE / 4.0, r"\*"),
            Joint::Terms | Joint::Factors => (0.0, ""),
            Joint::Digits => (PAGE / 10.0, RAGGED_BREAK),
            Joint::Anything => (PAGE * 0.75 - item.width, RAGGED_BREAK),
        };
        if unbroken > least.max(0.0) {
            text += sign;
            unbroken = 0.0;
        }
        text += item.text;
        unbroken += item.width;
    }
    text + "$"
}
