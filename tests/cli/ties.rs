//! A value is never wrongly rounded, however close it is to a tie.

use crate::rows;

#[test]
fn ties_and_near_ties() {
    for (line, path, expected) in [
        ("eval 5/8 --digits 2", "/values/5~18", "0.62"),
        ("eval 0.35 --digits 1", "/values/0.35", "0.4"),
        ("eval 0.15+0*pi --digits 1", "/values/0.15+0*pi", "0.15"),
        ("solve x=0.45 --over x=0..1 --digits 1", "/at/x", "0.4"),
        ("maximize 0.45-x --over x=0..1 --digits 1", "/value", "0.4"),
        ("maximize x --over x=0..0.45 --digits 1", "/at/x", "0.4"),
        (
            "maximize 0.15-1e-30*e-x --over x=0..1 --digits 1",
            "/value",
            "0.1",
        ),
        (
            "minimize 0.25+1e-200*e+x --over x=0..1 --digits 1",
            "/value",
            "0.3",
        ),
        (
            "maximize 0.15-1e-3000*e-x --over x=0..1 --digits 1",
            "/value",
            "0.15",
        ),
        (
            "maximize exp(-(x-0.1234567890123455+1e-40)^2) --over x=0..1",
            "/at/x",
            "0.123456789012345",
        ),
        (
            "solve max(x-0.15+1e-12*e,2*(x-0.15+1e-12*e))=0 --over x=0..1 --digits 1",
            "/at/x",
            "0.1",
        ),
        // This is less than 0.875, by about 1e-5800.
        (
            "outcomes -k 1 --law pmf(0:0.125,100000:0.875) --digits 2",
            "/win",
            "0.875",
        ),
    ] {
        assert_eq!(
            rows(line)[0].pointer(path).unwrap()["value"],
            expected,
            "{line}"
        );
    }
}
