//! A whole figure from text, without the command line.

use rayon::prelude::*;

use super::{Curve, Figure, Label, Scale, Source, Trace};
use crate::expr::{Binding, Declaration, Parser};
use crate::{Answer, Law, Options, Result, prove};

/// A curve for each of `expressions` and each of `ks`, as `kjump plot` draws them.
///
/// `values` are fixed first, as in `["lambda", "5"]`. `range` is a variable and its two ends, as in
/// `["x", "0", "c_{k-1}"]`. What is left is missing from the curves.
pub fn figure(
    expressions: &[&str],
    ks: &[usize],
    law: &Law,
    values: &[[&str; 2]],
    range: [&str; 3],
    scale: Scale,
    options: &Options,
) -> Result<Answer<Figure>> {
    let trace = |&k: &usize| {
        let parser = Parser::new(Some(k));
        let parsed = expressions.iter().map(|text| parser.expression(text));
        let source = Source {
            expressions: &parsed.collect::<Result<Vec<_>>>()?,
            setting: &|bindings| prove::setting(law, bindings, options),
            options,
            scale,
        };
        Trace::along(source, &declarations(&parser, values, range)?)
    };
    let traces: Vec<Result<Trace>> = ks.par_iter().map(trace).collect();
    let (mut curves, mut left) = (Vec::new(), Vec::new());
    for (&k, trace) in ks.iter().zip(traces) {
        let label = |&text: &&str| Label {
            text: text.into(),
            k: Some(k),
            values: values.iter().map(|pair| pair.map(String::from)).collect(),
        };
        let trace = trace?;
        curves.extend(Curve::all(
            expressions.iter().map(label).collect(),
            trace.lines,
        ));
        left.extend(trace.left);
    }
    let value = Figure::new(curves, &Parser::new(None).name(range[0])?, scale, Some(law))?;
    Ok(Answer { value, left })
}

/// The variables that are fixed, and then the one with a range.
pub fn declarations(
    parser: &Parser,
    values: &[[&str; 2]],
    [name, from, to]: [&str; 3],
) -> Result<Vec<Declaration>> {
    let fixed = |[name, value]: &[&str; 2]| {
        let (name, value) = (parser.name(name)?, parser.expression(value)?);
        Ok(Declaration::Value(Binding { name, value }))
    };
    let range = Declaration::Range {
        name: parser.name(name)?,
        from: parser.expression(from)?,
        to: Some(parser.expression(to)?),
    };
    values.iter().map(fixed).chain([Ok(range)]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::plot::Image;

    #[test]
    fn a_figure_has_a_series_for_each_curve_and_keeps_text_as_text() {
        let law = Law::parse("poisson(lambda)").unwrap();
        let (values, range) = ([["lambda", "2"]], ["x", "0", "c_{k-1}"]);
        let (scale, options) = (Scale::Linear, Options::default());
        let answer = figure(
            &["H_k(x)", "x"],
            &[1, 2],
            &law,
            &values,
            range,
            scale,
            &options,
        );
        let Answer { mut value, left } = answer.unwrap();
        assert!(left.is_empty());
        let labels: Vec<_> = value.series.iter().map(|s| s.label.as_str()).collect();
        assert_eq!(labels, ["H_{1}(x)", "x", "H_{2}(x)"]);
        assert_eq!(value.heading, r"\lambda = 2");
        value.description = "</title><a>&\0".into();
        let svg = String::from_utf8(value.to_bytes(Image::Svg).unwrap()).unwrap();
        assert!(svg.contains("<title>&lt;/title&gt;&lt;a&gt;&amp; </title>"));
    }
}
