//! Names and messages as the user reads them.

use trunnion_scene::Diagnostic;

/// `max_effort` as "Max effort", and `RackAndPinion` as "Rack and pinion".
pub fn label_of(name: &str) -> String {
    let spelled = match name {
        "GaussSeidel" => "Gauss-Seidel",
        "Apgd" => "APGD",
        "omega" => "Omega ω",
        "lambda" => "Lambda λ",
        "young_modulus" => "Young's modulus",
        "poisson_ratio" => "Poisson's ratio",
        "view" => "Camera",
        "color" => "Colour",
        "center" | "Center" => "Centre",
        "load_center" => "Load centre",
        "center_of_mass" => "Centre of mass",
        _ => "",
    };
    if !spelled.is_empty() {
        return spelled.to_owned();
    }
    let words = name.replace('_', " ");
    let words = words.chars().flat_map(|letter| {
        let space = letter.is_uppercase().then_some(' ');
        space.into_iter().chain(letter.to_lowercase())
    });
    sentence_case(words.collect::<String>().trim_start())
}

/// The text with a capital first.
pub fn sentence_case(text: &str) -> String {
    let mut letters = text.chars();
    let first = letters.next().into_iter().flat_map(char::to_uppercase);
    first.chain(letters).collect()
}

/// A problem's cause and what to try, as sentences.
pub fn explain(problem: &Diagnostic) -> String {
    let advice = problem.advice.as_deref().unwrap_or_default();
    format!("{}. {advice}", sentence_case(&problem.message))
        .trim_end()
        .to_owned()
}
