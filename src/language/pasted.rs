//! Turns text pasted from a paper, from LaTeX or from another system into plain ASCII.

/// Letters, with the names that stand for them.
pub const GREEK: &str = "αalpha βbeta γgamma δdelta εepsilon ϵepsilon ζzeta ηeta θtheta κkappa λlambda \
    𝜆lambda μmu µmu νnu ξxi πpi 𝜋pi ρrho σsigma τtau φphi ϕphi χchi 𝜒chi ψpsi ωomega ∞inf";

/// Small characters, their plain forms, and what opens a run of them.
const SCRIPTS: [(&str, &str, &str); 2] = [
    ("₀₁₂₃₄₅₆₇₈₉₊₋ₖ", "0123456789+-k", "_{"),
    ("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ᵏ", "0123456789+-k", "^{"),
];

/// The ASCII form of a full-width character, as East Asian keyboards type them.
pub fn narrow(c: char) -> char {
    match c {
        '！'..='～' => char::from_u32(u32::from(c) - 0xfee0).unwrap_or(c),
        _ => c,
    }
}

fn sign(c: char) -> Option<&'static str> {
    Some(match c {
        '−' | '–' | '‐' | '‑' => "-",
        '·' | '⋅' | '×' | '∗' => "*",
        '÷' | '∕' | '⁄' => "/",
        '≤' | '⩽' | '≦' => "<=",
        '≥' | '⩾' | '≧' => ">=",
        '′' | '’' | 'ʹ' => "'",
        '″' | '”' => "''",
        '‴' => "'''",
        '…' => "..",
        '√' => " sqrt",
        '∧' => " and ",
        '∨' => " or ",
        '⇒' | '⟹' => " implies ",
        '$' | '\u{200b}' | '\u{feff}' => " ",
        _ => return None,
    })
}

/// A LaTeX command in plain text. Most, like `\lambda` and `\exp`, only lose the backslash.
fn command(name: &str) -> String {
    let plain = match name {
        "le" | "leq" | "leqslant" => "<=",
        "ge" | "geq" | "geqslant" => ">=",
        "lt" => "<",
        "gt" => ">",
        "cdot" | "times" => "*",
        "left" | "right" | "quad" => " ",
        "land" | "wedge" => " and ",
        "lor" | "vee" => " or ",
        "Rightarrow" => " implies ",
        "varepsilon" => " epsilon",
        "dfrac" | "tfrac" => " frac",
        "" => "\\",
        _ => return format!(" {name}"),
    };
    plain.to_owned()
}

/// The plain form of the start of `rest`, and how many characters that takes.
fn translate(rest: &[char]) -> Option<(String, usize)> {
    let (&first, after) = rest.split_first()?;
    if first == '\\' {
        if matches!(after.first(), Some(',' | ';' | '!' | ' ')) {
            return Some((" ".into(), 2));
        }
        let name = String::from_iter(after.iter().take_while(|c| c.is_ascii_alphabetic()));
        return Some((command(&name), 1 + name.len()));
    }
    if first.is_ascii() && first != '$' {
        return Some((first.into(), 1));
    }
    for (small, plain, opening) in SCRIPTS {
        let lower = |c: &char| small.chars().zip(plain.chars()).find(|pair| pair.0 == *c);
        let run: String = rest.iter().map_while(lower).map(|pair| pair.1).collect();
        if !run.is_empty() {
            return Some((format!("{opening}{run}}}"), run.len()));
        }
    }
    // A letter stands apart from its neighbours: `λx` is not the name `lambdax`.
    let apart = after.first().is_some_and(|c| c.is_ascii_alphabetic());
    let letter = GREEK.split(' ').find_map(|entry| entry.strip_prefix(first));
    let letter = letter.map(|name| format!(" {name}{}", if apart { " " } else { "" }));
    let plain = letter.or_else(|| sign(first).map(String::from));
    Some((plain.unwrap_or_else(|| first.into()), 1))
}

/// The plain characters of `text`, each with the position of the character that it came from.
pub fn ascii(text: &[char]) -> (Vec<char>, Vec<usize>) {
    let (mut plain, mut origins) = (Vec::new(), Vec::new());
    let text: Vec<char> = text.iter().copied().map(narrow).collect();
    let mut position = 0;
    while let Some((piece, taken)) = translate(&text[position..]) {
        plain.extend(piece.chars());
        origins.resize(plain.len(), position);
        position += taken;
    }
    (plain, origins)
}
