//! How wide TeX will set something, in points, in its default fonts at 10 points. The estimates are generous.

/// The text of an `article` or an `amsart` has this much room at each of its font sizes.
pub const PAGE: f32 = 302.0;
const SCRIPT: f32 = 0.82;

/// Reads mathematics item by item. An item is what no line break can enter, such as a fraction.
pub struct Scanner<'a> {
    pub rest: &'a str,
}

impl<'a> Scanner<'a> {
    /// A character or a command.
    fn token(&mut self) -> &'a str {
        let mut characters = self.rest.chars();
        if characters.next() == Some('\\') {
            let letters = characters.clone().take_while(char::is_ascii_alphabetic);
            characters.nth(letters.count().saturating_sub(1));
        }
        let token;
        (token, self.rest) = (self.rest).split_at(self.rest.len() - characters.as_str().len());
        token
    }

    fn until(&mut self, end: &str) -> f32 {
        let mut width = 0.0;
        while !self.rest.is_empty() && !self.rest.starts_with(end) {
            width += self.item();
        }
        self.token();
        width
    }

    /// The width of the next item, with its primes and scripts.
    pub fn item(&mut self) -> f32 {
        let (nucleus, mut below, mut above) = (self.nucleus(), 0.0, 0.0);
        while self.rest.starts_with(['_', '^', '\'']) {
            match self.token() {
                "_" => below += SCRIPT * self.nucleus() + 0.5,
                "^" => above += SCRIPT * self.nucleus() + 0.5,
                _ => above += 2.8,
            }
        }
        nucleus + f32::max(below, above)
    }

    fn nucleus(&mut self) -> f32 {
        match self.token() {
            "{" => self.until("}"),
            r"\left" => self.until(r"\right") + self.nucleus() + 12.0,
            r"\frac" => self.nucleus().max(self.nucleus()) + 2.4,
            r"\sqrt" => self.nucleus() + 10.0,
            r"\mathrm" => self.nucleus(),
            "" | " " | r"\allowbreak" | r"\*" => 0.0,
            r"\," => 1.7,
            r"\;" | "." | "|" | "[" | "]" | r"\Bigl" | r"\Bigr" => 2.8,
            "(" | ")" | "i" | "j" | "l" | "t" => 3.9,
            "0" | "1" | "2" | "3" | "4" | "5" | "6" | "7" | "8" | "9" | "," | "/" => 5.0,
            "+" | "-" | r"\times" => 12.3,
            "=" | "<" | ">" | r"\le" | r"\ge" | r"\ne" | r"\in" | r"\Rightarrow" => 13.4,
            r"\exp" | r"\log" | r"\min" | r"\max" => 18.0,
            "m" | "w" | "M" | "W" | r"\infty" => 10.0,
            letter if letter.starts_with(char::is_uppercase) => 8.5,
            command if command.starts_with('\\') => 6.5,
            _ => 5.7,
        }
    }
}

pub fn math_width(math: &str) -> f32 {
    Scanner { rest: math }.until("}")
}

/// Of text with mathematics between dollar signs.
pub fn text_width(text: &str) -> f32 {
    let width = |(n, part): (usize, &str)| match n % 2 {
        0 => 5.0 * part.chars().count() as f32,
        _ => math_width(part),
    };
    text.split('$').enumerate().map(width).sum()
}
