//! Decimal input and output against exact rationals.

use rug::float::Round;
use rug::{Float, Rational};

use super::Sampler;
use crate::kernel::arith::decimal::{Decimal, exact_text, parse, power_of_ten, simplest_between};
use crate::kernel::arith::real::{Enclosure, Real};
use crate::kernel::arith::tiers::{Big, Double};
use crate::language::Number;

fn read(text: &str) -> Rational {
    parse(text).unwrap()
}

fn enclosure(lo: &str, hi: &str) -> Big {
    Big::around(&read(lo), 200).hull(&Big::around(&read(hi), 200))
}

#[test]
fn input_is_exact() {
    let cases = [
        ("2.41", 241, 100),
        ("-.5", -1, 2),
        ("+7.", 7, 1),
        ("0.1E+3", 100, 1),
        ("25e-3", 1, 40),
        ("-0", 0, 1),
    ];
    for (text, numerator, denominator) in cases {
        assert_eq!(read(text), Rational::from((numerator, denominator)));
    }
    let long = format!("1.{}1", "0".repeat(399));
    assert_eq!(read(&long) - 1, read("1e-400"));
}

#[test]
fn malformed_and_oversized_input_is_refused() {
    let malformed = "|.|-|e5|1e|1e+|1.2.3|--1|+-1|.-5|1_0|1 0|0x1|nan|inf|1e1.5|٣";
    for text in malformed.split('|') {
        assert!(
            parse(text)
                .unwrap_err()
                .to_string()
                .contains("not a number"),
            "{text}"
        );
    }
    for text in [
        "1e10000001",
        "1e-99999999999999999999",
        "1e-9223372036854775808",
    ] {
        assert!(parse(text).unwrap_err().to_string().contains("limit"));
    }
}

#[test]
fn exact_text_reads_back() {
    for text in ["0", "100", "-2.41", "0.00001", "1e-6", "1.25e-30", "1e30"] {
        assert_eq!(exact_text(&read(text)), text);
    }
    assert_eq!(exact_text(&(-1, 3).into()), "-1/3");
}

#[test]
fn rounding_goes_the_way_it_is_told() {
    let mut sampler = Sampler(1);
    for _ in 0..2000 {
        let (bits, digits) = (
            sampler.between(2, 120) as u32,
            sampler.between(1, 40) as usize,
        );
        let float = sampler.sized(bits, -150, 150);
        let value = float.to_rational().unwrap();
        let rounded = |round| {
            let decimal = Decimal::from_rational(&value, digits, round);
            assert_eq!(decimal, Decimal::from_float(&float, digits, round));
            assert_eq!(decimal.digits.len(), digits);
            assert_eq!(read(&decimal.to_string()), decimal.to_rational());
            decimal
        };
        let unit = power_of_ten(rounded(Round::Zero).exponent + 1 - digits as i64);
        let [lo, hi] = [Round::Down, Round::Up].map(|round| rounded(round).to_rational());
        assert!(lo <= value && value <= hi && hi - lo <= unit);
        let nearest = Decimal::from_rational(&value, digits, Round::Nearest).to_rational();
        assert!((nearest - &value).abs() * 2 <= unit);
    }
}

#[test]
fn printed_bounds_hold_the_enclosure_and_the_value_is_nearest() {
    let (mut sampler, mut decided) = (Sampler(2), 0);
    for _ in 0..2000 {
        let (lo, digits) = (
            sampler.sized(150, -300, 300),
            sampler.between(1, 25) as usize,
        );
        let hi = (sampler.sized(150, -140, 1) * &lo).abs() + &lo;
        let number = Number::new(Big::new(lo.clone(), hi.clone()), digits);
        assert!(read(&number.lo()) <= lo && hi <= read(&number.hi()));
        let text = number.to_string();
        if let Some((low, high)) = text.trim_matches(['[', ']']).split_once(", ") {
            assert!(read(low) <= lo && hi <= read(high));
        } else if let Some(size) = text.strip_prefix('±') {
            assert!(-read(size) <= lo && hi <= read(size));
        } else {
            decided += 1;
            for end in [lo, hi].map(|end| end.to_rational().unwrap()) {
                assert_eq!(
                    text,
                    Decimal::from_rational(&end, digits, Round::Nearest).to_string()
                );
            }
        }
    }
    assert!(decided > 1000);
}

#[test]
fn the_quick_roundings_agree_with_both_ends_or_refuse() {
    let (mut sampler, mut decided) = (Sampler(4), [0; 2]);
    for _ in 0..20_000 {
        let digits = sampler.between(1, 26);
        let size = power_of_ten(sampler.between(-120, 30).into()) * sampler.sign();
        // Close to a power of ten, to a tie, or to neither.
        let tie = power_of_ten((-digits).into()) * (10 * sampler.between(0, 8) + 5) + 1;
        let any = sampler.sized(106, 0, 2).to_rational().unwrap();
        let near = [1.into(), tie, any]
            .into_iter()
            .nth(sampler.between(0, 2) as usize);
        let centre = size * (sampler.sized(8, -110, -3).to_rational().unwrap() + near.unwrap());
        let blur = sampler.sized(8, -120, -40).to_rational().unwrap() * &centre;
        let ends = [centre.clone(), centre + blur].map(|end| Big::around(&end, 200));
        let ball: Double = ends[0].hull(&ends[1]).convert(106);
        let hull = ball.to_big();
        let (lo, hi) = hull.ends();
        let quick = [
            Decimal::from_double(&ball, digits as usize),
            Decimal::from_ends(lo, hi, digits as usize),
        ];
        for (decimal, count) in quick.iter().zip(&mut decided) {
            let Some(decimal) = decimal else { continue };
            *count += 1;
            for end in <[Rational; 2]>::from(hull.rational_ends().unwrap()) {
                assert_eq!(
                    *decimal,
                    Decimal::from_rational(&end, digits as usize, Round::Nearest)
                );
            }
        }
    }
    assert!(decided.iter().all(|&n| n > 8000), "{decided:?}");
}

#[test]
fn a_proved_tie_goes_to_even_and_any_other_gets_one_more_digit() {
    let tie = Number::new(enclosure("0.15", "0.15"), 1);
    assert_eq!(tie.value(), None);
    assert_eq!(tie.past_tie().value().unwrap(), "0.15");
    assert_eq!(
        Number::new(enclosure("0.149", "0.151"), 1)
            .past_tie()
            .value(),
        None
    );
    for (value, rounded) in [
        ("0.125", "0.12"),
        ("-0.125", "-0.12"),
        ("0.135", "0.14"),
        ("0.1251", "0.13"),
        ("9.96", "10"),
        ("99.5", "1.0e2"),
    ] {
        assert_eq!(Number::exact(read(value), 2).to_string(), rounded);
    }
}

#[test]
fn zero_small_and_unknown_numbers_say_what_they_are() {
    let zero = Number::new(enclosure("0", "0").neg(), 5);
    assert!(zero.is_zero() && zero.to_string() == "0" && zero.lo() == "0");
    let small = Number::new(enclosure("-1e-61", "2.5e-61"), 5);
    assert!(!small.is_zero() && small.to_string() == "±3e-61");
    let unknown = Number::new(Big::unknown_at(53), 5).past_tie();
    assert_eq!(
        [unknown.to_string(), unknown.lo(), unknown.hi()],
        ["unknown", "-inf", "inf"]
    );
    let tiny = Big::around(Float::with_val(64, -7e8).exp_ref(), 64);
    assert!(Number::new(tiny, 3).to_string().ends_with("e-304006138"));
}

#[test]
fn the_simplest_decimal_has_no_shorter_rival() {
    let mut sampler = Sampler(3);
    for _ in 0..2000 {
        let lo = sampler.between(-3000, 3000);
        let hi = lo + sampler.between(0, 1500) / sampler.between(1, 100);
        let zeros = |n: i32| (1..5).take_while(|&z| n % 10_i32.pow(z) == 0).count();
        let rank = |n: i32| (zeros(n), -(2 * n - lo - hi).abs());
        let found = simplest_between(&(lo, 1000).into(), &(hi, 1000).into()) * 1000_u32;
        assert!(found.is_integer() && lo <= found && found <= hi);
        assert_eq!(
            Some(rank(found.numer().to_i32().unwrap())),
            (lo..=hi).map(rank).max()
        );
    }
}
