//! LaTeX: a `tabular` that needs only `booktabs`, in a float if it has a caption.
//!
//! A column of numbers is two columns that meet at the decimal point.

use std::borrow::Cow;
use std::io::{self, Write};

use super::heading::Heading;
use super::layout::{Column, Layout, Table, split_at_point};
use super::line::{Field, Line, Name};
use super::remarks::Remarks;
use crate::kernel::Play;
use crate::kernel::expr::Expr;
use crate::language::latex::Tex;
use crate::language::{Number, Parser, latex};
use crate::report::command::command_line;

pub struct Latex;

const END: &str = "\\bottomrule\n\\end{tabular}";
/// The shares of a line for the names and for the values, where each field has a line of its own.
const LISTING: &str = r"@{}p{0.2\linewidth}@{\hspace{0.02\linewidth}}p{0.77\linewidth}@{}";

/// Whether its formulas and texts, or one of its numbers, would fill the page.
fn is_too_wide(table: &Table) -> bool {
    let (numbers, texts): (Vec<_>, Vec<_>) = table.columns.iter().partition(|c| c.has_numbers);
    let widest = numbers.iter().map(|column| column.width).max();
    let total: usize = texts.iter().map(|column| column.width).sum();
    total.max(widest.unwrap_or(0)) as f32 > 0.9 * latex::PAGE
}

/// Two bounds with their common digits written once, as in `2.41^{26}_{19}`, if they have any.
fn shared_digits(lo: &str, hi: &str) -> Option<String> {
    let (lo, exponent) = lo.split_at(lo.find('e').unwrap_or(lo.len()));
    let hi = hi.strip_suffix(exponent).filter(|hi| !hi.contains('e'))?;
    let common = lo.bytes().zip(hi.bytes()).take_while(|(a, b)| a == b);
    let (shared, lo) = lo.split_at(common.count());
    let hi = hi.strip_prefix(shared)?;
    let digits = match (lo, hi) {
        ("", "") => shared.into(),
        _ if shared.contains('.') => format!("{shared}^{{{hi}}}_{{{lo}}}"),
        _ => return None,
    };
    Some(latex::decimal(&(digits + exponent)))
}

fn span(column: &Column) -> usize {
    if column.has_numbers { 2 } else { 1 }
}

fn centred(span: usize, text: &str) -> String {
    format!(r"\multicolumn{{{span}}}{{c}}{{{text}}}")
}

/// What stands across the whole of `column`.
fn across(column: &Column, text: &str) -> String {
    match column.has_numbers {
        true => centred(2, text),
        false => text.into(),
    }
}

/// Whether the user's title names the k of its column.
fn own_k(column: &Column) -> bool {
    !column.name().k.is_empty() && column.own_title.as_ref().is_some_and(Tex::names_k)
}

/// Whether its k stands below its title.
fn has_two_titles(column: &Column) -> bool {
    !column.name().k.is_empty() && !own_k(column)
}

fn title(column: &Column) -> String {
    let name = column.name();
    if let Some(own) = &column.own_title {
        return format!(
            "{{{}}}",
            own.for_k(if own_k(column) { name.k } else { "k" })
        );
    }
    let variable = || Expr::Variable(name.key.into()).latex();
    match (name.group, &column.symbol) {
        ("vars" | "at", _) => format!("${}$", variable()),
        ("values", _) => Latex.formula(name.key).into(),
        (_, Some(symbol)) => format!("${symbol}$"),
        ("", _) if name.key.len() == 1 => format!("${}$", variable()),
        ("", _) => latex::escape(name.key),
        ("automaton", _) if name.key.starts_with("p_") => {
            format!("$p_{{{}}}$", name.key[2..].replace('_', ","))
        }
        (group, _) => latex::escape(&format!("{group} {}", name.key)),
    }
}

fn write_row(out: &mut dyn Write, cells: impl Iterator<Item = String>) -> io::Result<()> {
    writeln!(out, r"{} \\", cells.collect::<Vec<_>>().join(" & "))
}

/// The upper of two header rows: each quantity once, above its columns for the values of k.
fn write_quantities(out: &mut dyn Write, table: &Table) -> io::Result<()> {
    let (mut cells, mut rules, mut start) = (Vec::new(), String::new(), 1);
    for columns in table.columns.chunk_by(|a, b| a.title == b.title) {
        let width: usize = columns.iter().map(span).sum();
        match columns.first().filter(|first| has_two_titles(first)) {
            Some(first) => {
                cells.push(centred(width, &title(first)));
                rules += &format!(r"\cmidrule(lr){{{start}-{}}}", start + width - 1);
            }
            None => cells.push(centred(width, "")),
        }
        start += width;
    }
    write_row(out, cells.into_iter())?;
    writeln!(out, "{rules}")
}

/// A table for one row, with a line for each field. TeX may break those lines, and the page between two rows.
fn write_listing(out: &mut dyn Write, table: &Table, fields: &[Field]) -> io::Result<()> {
    writeln!(
        out,
        "\\par\\noindent\\begin{{tabular}}{{{LISTING}}}\n\\toprule"
    )?;
    for (column, field) in table
        .columns
        .iter()
        .zip(fields)
        .filter(|(_, field)| !field.text.is_empty())
    {
        let name = match has_two_titles(column) {
            true => format!("{}, $k = {}$", title(column), column.name().k),
            false => title(column),
        };
        let value = if field.is_number {
            latex::inline(field.text)
        } else {
            field.text.into()
        };
        writeln!(
            out,
            r"\raggedright {name} & \raggedright {value} \tabularnewline"
        )?;
    }
    writeln!(out, "{END}\\par\\medskip")
}

impl Layout for Latex {
    fn escape<'a>(&self, text: &'a str) -> Cow<'a, str> {
        latex::escape(text).into()
    }

    fn formula<'a>(&self, text: &'a str) -> Cow<'a, str> {
        if matches!(text, "inf" | "-inf") {
            return format!("${}$", latex::decimal(text)).into();
        }
        let math = latex::in_k(|k| {
            Parser::for_display(Some(k))
                .expression(text)
                .ok()
                .map(|e| e.latex())
        });
        math.map_or_else(|| self.escape(text), |math| latex::inline(&math).into())
    }

    fn decimal<'a>(&self, text: &'a str) -> Cow<'a, str> {
        latex::decimal(text).into()
    }

    fn play(&self, play: Play) -> &'static str {
        match play {
            Play::Normal => "normal",
            Play::Misere => r"mis\`ere",
        }
    }

    fn number(&self, line: &mut Line, name: Name, number: &Number, bounds: bool) {
        if !number.is_known() {
            return line.push(name, false, number);
        }
        let shown = match bounds {
            true => format!("[{}]", number.shown_bounds().join(", ")),
            false => number.to_string(),
        };
        if let Some(size) = shown.strip_prefix('±') {
            return line.push(name, false, format_args!(r"$\pm {}$", latex::decimal(size)));
        }
        let Some((lo, hi)) = shown.trim_matches(['[', ']']).split_once(", ") else {
            return line.push(name, true, latex::decimal(&shown));
        };
        match (shared_digits(lo, hi), [lo, hi].map(latex::decimal)) {
            (Some(shared), _) => line.push(name, true, shared),
            (None, [lo, hi]) => line.push(name, false, format_args!("$[{lo}, {hi}]$")),
        }
    }

    /// In points.
    fn width(&self, field: Field) -> usize {
        let width = if field.is_number {
            latex::math_width
        } else {
            latex::text_width
        };
        width(field.text) as usize
    }

    fn begin(&self, out: &mut dyn Write, heading: &Heading) -> io::Result<()> {
        writeln!(out, "% {}", command_line(&heading.command))?;
        for (name, fact) in &heading.facts {
            writeln!(out, "% {name}: {fact}")?;
        }
        writeln!(out, r"% Needs \usepackage{{booktabs}}.")
    }

    fn header(&self, out: &mut dyn Write, table: &Table, heading: &Heading) -> io::Result<()> {
        if let Some(caption) = &heading.caption {
            writeln!(
                out,
                "\\begin{{table}}\n\\centering\n\\caption{{{caption}}}\n\\smallskip"
            )?;
        }
        if is_too_wide(table) {
            return Ok(());
        }
        let alignment = |column: &Column| if column.has_numbers { "r@{}l" } else { "l" };
        let alignments: String = table.columns.iter().map(alignment).collect();
        writeln!(out, "\\begin{{tabular}}{{{alignments}}}\n\\toprule")?;
        if table.columns.iter().any(has_two_titles) {
            write_quantities(out, table)?;
        }
        let titles = table
            .columns
            .iter()
            .map(|column| match has_two_titles(column) {
                true => across(column, &format!("$k = {}$", column.name().k)),
                false => across(column, &title(column)),
            });
        write_row(out, titles)?;
        writeln!(out, r"\midrule")
    }

    fn row(&self, out: &mut dyn Write, table: &Table, fields: &[Field]) -> io::Result<()> {
        if is_too_wide(table) {
            return write_listing(out, table, fields);
        }
        let cell = |(column, field): (&Column, &Field)| match split_at_point(field.text) {
            _ if !field.is_number => across(column, field.text),
            _ if !column.has_numbers => format!("${}$", field.text),
            (whole, "") => format!("${whole}$&"),
            (whole, rest) => format!("${whole}$&${{}}{rest}$").replace("${}.", "$."),
        };
        write_row(out, table.columns.iter().zip(fields).map(cell))
    }

    fn footer(&self, out: &mut dyn Write, table: &Table, heading: &Heading) -> io::Result<()> {
        if !is_too_wide(table) {
            writeln!(out, "{END}")?;
        }
        heading
            .caption
            .iter()
            .try_for_each(|_| writeln!(out, r"\end{{table}}"))
    }

    fn end(&self, out: &mut dyn Write, remarks: &Remarks) -> io::Result<()> {
        (remarks.lines().iter()).try_for_each(|line| writeln!(out, "% {line}"))
    }
}

#[cfg(test)]
mod tests {
    use super::shared_digits;

    #[test]
    fn bounds_share_digits_only_under_one_power_of_ten() {
        let shared = |lo, hi| shared_digits(lo, hi).unwrap_or_default();
        assert_eq!(shared("2.4125", "2.4126"), "2.412^{6}_{5}");
        assert_eq!(
            shared("-1.31e-9", "-1.29e-9"),
            r"-1.^{29}_{31}\times 10^{-9}"
        );
        assert_eq!(shared("0.50", "0.50"), "0.50");
        assert_eq!(shared("1.99", "2.01"), "");
        assert_eq!(shared("1.5e-19", "1.5e-9"), "");
        assert_eq!(shared("1.5", "1.5e20"), "");
    }
}
