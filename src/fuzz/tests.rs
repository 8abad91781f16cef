//! Good inputs with a few random changes.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::TestRunner;
use serde_json::{Value, json};

use super::*;
use crate::api::{Game, prove};
use crate::kernel::Play;
use crate::language::tests::seeded;
use crate::search::Options;
use crate::search::claims::Verdict;

/// Runs `reader` on each input. Both verdicts must be common, or the inputs would test little.
fn run(cases: u32, inputs: impl Strategy<Value = Vec<u8>>, reader: impl Fn(&[u8]) -> bool) {
    let accepted = std::cell::Cell::new(0);
    let result = TestRunner::new(seeded(cases)).run(&inputs, |bytes| {
        accepted.set(accepted.get() + u32::from(reader(&bytes)));
        Ok(())
    });
    result.unwrap();
    assert!(
        (cases / 100..cases / 10 * 9).contains(&accepted.get()),
        "{accepted:?}"
    );
}

/// One of `seeds`, with a few bytes here and there replaced by one of `pieces`.
fn spliced(seeds: &'static [&str], pieces: &'static str) -> impl Strategy<Value = Vec<u8>> {
    let piece = select(Vec::from_iter(pieces.split('|')));
    let edits = prop::collection::vec((any::<Index>(), 0..3_usize, piece), 1..3);
    (select(seeds), edits).prop_map(|(seed, edits)| {
        let mut bytes = seed.as_bytes().to_vec();
        for (place, length, piece) in edits {
            let start = place.index(bytes.len());
            bytes.splice(start..bytes.len().min(start + length), piece.bytes());
        }
        bytes
    })
}

#[test]
fn changed_texts() {
    let seeds = &[
        "max(1/3, x^2)*(1 - x)^-3 + sqrt(4/9) - abs(x - 2.5e-1)",
        r"\frac{λ²}{2} ≤ H₂′(cₖ) < 1 and diff(nl_{k+1}, λ) > 0 implies chi(3) = 0",
        "1e-9..0.1:*10",
        "mix(0.3: binomial(3, p), 0.7: pmf(0: 1 - t, 20: t))",
        "pgf((1 + s^2)/2)",
    ];
    let pieces = "|0|1|9|99|-|+x|*0|/x|^|^9|^0.5|e9|(|)|,|'|_|.|..|k|s|²|\\|{|<";
    run(3000, spliced(seeds, pieces), text);
}

#[test]
fn changed_law_files() {
    let seeds = &[
        "children,count\n0,200\n1,\"1,000\"\n3,5\n",
        "\u{feff}n;share\r\n0;25,5%\r\n2;74,5%\r\nTotal;100%\r\n",
        "  n  p\n1  0  1/3\n2  4  2/3 # a remark\n",
        "id,children,note\n1,0,\"#2\"\n2,3,\"two\nlines\"\n3,0,\n",
        "x\n 0  1  2 \n20 10  5 \n",
    ];
    let pieces = "|0|9|,|;|.|\t| |\n|\r|\"|%|/|e99|e-999|-|#|\0|é|Total";
    run(3000, spliced(seeds, pieces), law_file);
}

/// Certificates with each kind of transition, a tail, a threshold and brackets.
fn good_certificates() -> Vec<Value> {
    let (law, options) = (|text| Law::parse(text).unwrap(), Options::default());
    let draws = |text, range| {
        let game = Game::new(law(text), 1, Play::Normal).unwrap();
        let found = game.transitions(range, &options).unwrap().value;
        found.certificate.unwrap()
    };
    let claim = |text, variables| match prove(text, &law("poisson(t)"), variables, &options) {
        Ok(Verdict::Proved(certificate)) => certificate,
        other => panic!("{text}: {other:?}"),
    };
    let certificates = [
        draws("poisson(t)", None),
        draws("pmf(0: 1-t, 2: t/2, 10: t/2)", Some("0.979..0.9792")),
        claim("t > ncrit_1 implies nd_1 > 0", &[("t", "4..inf")]),
        claim("nl_1 < x", &[("t", "1"), ("x", "0.9..1")]),
    ];
    Vec::from(certificates.map(|one| serde_json::from_str(&one.to_json()).unwrap()))
}

/// The JSON pointer of each number, string and list under `value`.
fn places(value: &Value, path: String) -> Vec<String> {
    let below = |key: String, inner| places(inner, format!("{path}/{key}"));
    match value {
        Value::Object(entries) => entries
            .iter()
            .flat_map(|(key, x)| below(key.clone(), x))
            .collect(),
        Value::Array(items) => {
            let items = items.iter().enumerate().take(6);
            let inner = items.flat_map(|(i, x)| below(i.to_string(), x));
            inner.chain([path.clone()]).collect()
        }
        _ => vec![path],
    }
}

/// A proof about the 1-jump normal game on Poisson trees must put the transition at e.
fn check_truth(proof: &Value) {
    if (&proof["law"], &proof["k"], &proof["game"])
        != (&json!("poisson(t)"), &json!(1), &json!("normal"))
    {
        return;
    }
    let e = std::f64::consts::E;
    for segment in proof["segments"].as_array().unwrap() {
        let end = |end: &Value| end.as_str().unwrap().parse::<f64>().unwrap();
        let (from, to) = (end(&segment["from"]), end(&segment["to"]));
        assert_eq!(
            from < e && e < to,
            segment["rule"] == "continuous",
            "{proof}"
        );
        if let Some([a, b]) = segment["bracket"].as_array().map(Vec::as_slice) {
            assert!(
                end(a) <= e && e <= end(b) && segment["draws"] == "above",
                "{proof}"
            );
        }
    }
}

#[test]
fn changed_certificates() {
    let good = good_certificates();
    assert!(
        good.iter()
            .all(|one| certificate(one.to_string().as_bytes()))
    );
    let texts = "0|1|-1|0.5|2.7|2.8|1/0|1e-9999|1e9999|inf||t|e|flat|clear|steep|tail|finite|convex|\
                 rising|enclose|below|misere|binary(t)|binomial(exp(6e8*t), 0.5)|nl_9999 > 0|c_1";
    let others = [
        json!(0),
        json!(1),
        json!(2),
        json!(10_000),
        json!(null),
        json!([]),
    ];
    let values = Vec::from_iter(texts.split('|').map(Value::from).chain(others));
    let edit = (any::<Index>(), select(values));
    let inputs = (select(good), edit).prop_map(|(mut file, (place, value))| {
        let places = places(&file["proofs"], "/proofs".into());
        *file.pointer_mut(place.get::<String>(&places)).unwrap() = value;
        file.to_string().into_bytes()
    });
    run(600, inputs, |bytes| {
        let is_proved = certificate(bytes);
        if is_proved {
            check_truth(&serde_json::from_slice::<Value>(bytes).unwrap()["proofs"][0]);
        }
        is_proved
    });
}
