//! Each command as one call of the library, with its table.

use kjump::binding::{Results, Run, bug, place, tabulate};
use kjump::{Naming, Reach, Result, Sampling, Series, Side, Tile};

/// The expressions, the claim or the files of a command. A certificate in memory has its contents too.
pub type Texts = Vec<(String, Option<String>)>;

const SIDES: [(&str, Side); 2] = [("above", Side::Above), ("below", Side::Below)];
const NAMINGS: [(&str, Naming); 3] = [
    ("auto", Naming::PARSABLE),
    ("always", Naming::Always),
    ("never", Naming::Never),
];

pub fn answer(command: &str, texts: &Texts, run: &mut Run) -> Result<Results> {
    let (request, settings) = (&run.request, &run.settings);
    let all = Vec::from_iter(texts.iter().map(|(text, _)| text.clone()));
    let text = texts.first().map_or("", |(text, _)| text);
    let to = || place(settings.text("to").unwrap_or_default());
    let side = settings.choice("side", &SIDES)?;
    match command {
        "outcomes" => run.report(tabulate::outcomes(&request.outcomes()?)),
        "eval" => run.report(tabulate::eval(&request.eval(&all)?, all)),
        "check" => run.report(tabulate::check(&request.check(text)?)),
        "prove" => run.report(tabulate::proofs(&request.prove(text)?)),
        "solve" => run.report(tabulate::solve(&request.solve(text)?)),
        "maximize" => run.report(tabulate::extremum(&request.maximize(text)?)),
        "minimize" => run.report(tabulate::extremum(&request.minimize(text)?)),
        "limit" => run.report(tabulate::limit(&request.limit(text, to()?, side)?)),
        "conjecture" => run.report(tabulate::conjecture(&request.conjecture()?)),
        "plot" => run.plot(&request.plot(&all, &settings.axes())?),
        "verify" => run.verify(texts),
        "paper" => run.paper(),
        "critical" => {
            let wants_proof = settings.has("certificate") || settings.has("theorem");
            let reach = Reach::chosen(settings.has("local"), wants_proof);
            run.report(tabulate::critical(&request.critical(reach)?))
        }
        "phases" => {
            let resolution = settings.count("resolution")?.unwrap_or(Tile::RESOLUTION);
            run.phases(&request.phases(resolution)?)
        }
        "fixed-points" => {
            let automaton = settings.has("automaton");
            run.fixed_points(&request.fixed_points(automaton)?, automaton)
        }
        "duration" => {
            let rounds = settings.count("rounds")?;
            let plan = request.duration(rounds.unwrap_or(0))?;
            run.report(tabulate::duration(&plan, rounds.is_some()))
        }
        "expand" => {
            let terms = settings.count("terms")?.unwrap_or(Series::TERMS);
            run.report(tabulate::expand(&request.expand(
                text,
                to()?,
                side,
                terms,
            )?))
        }
        "formula" => {
            let naming = settings
                .choice("names", &NAMINGS)?
                .unwrap_or(Naming::PARSABLE);
            run.report(tabulate::formula(&request.formula(
                text,
                settings.has("general"),
                naming,
            )?))
        }
        "simulate" => {
            let mut sampling = Sampling::default();
            sampling.trees = settings.count("trees")?.unwrap_or(sampling.trees);
            sampling.seed = settings.seed()?.unwrap_or(sampling.seed);
            sampling.rounds = settings.count("rounds")?;
            sampling.max_nodes = settings.count("max_nodes")?.unwrap_or(sampling.max_nodes);
            run.report(tabulate::simulate(&request.simulate(sampling)?))
        }
        _ => Err(bug()),
    }
}
