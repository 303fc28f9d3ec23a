//! The variables that a scene offers: its parameters, its inputs and its probes.

use trunnion_fmi::{Causality, Variable};
use trunnion_scene::{Diagnostic, Dimension, Document, ItemId};

/// A variable, with what the model description says of it.
pub struct Described {
    pub variable: Variable,
    pub description: String,
    pub dimension: Dimension,
    pub start: Option<f64>,
    pub range: Option<[f64; 2]>,
}

impl Described {
    fn new(name: &str, causality: Causality, description: &str, dimension: Dimension) -> Self {
        let name = name.to_owned();
        Self {
            variable: Variable { name, causality },
            description: description.to_owned(),
            dimension,
            start: None,
            range: None,
        }
    }
}

/// The outputs are these expressions or, if there are none, the scene's probes.
pub fn variables(scene: &Document, probes: &[String]) -> Result<Vec<Described>, Diagnostic> {
    let model = scene.model();
    // No item of a scene can be named `t`.
    let time = model.find_item("time").map_or("time", |_| "t");
    let time = Described::new(time, Causality::Independent, "", Dimension::TIME);
    // A parameter's range is only that of its slider, and so is left out.
    let parameters = model.parameters.iter().map(|it| Described {
        start: Some(it.value),
        ..Described::new(
            &it.name,
            Causality::Parameter,
            &it.description,
            it.dimension,
        )
    });
    let inputs = model.inputs.iter().map(|it| Described {
        start: Some(it.default),
        range: Some(it.range),
        ..Described::new(&it.name, Causality::Input, &it.label, it.dimension)
    });
    let mut variables: Vec<_> = [time].into_iter().chain(parameters).chain(inputs).collect();

    let own = model.probes.iter().map(|probe| &*probe.name);
    let given = probes.iter().map(|text| text.trim());
    for text in own.filter(|_| probes.is_empty()).chain(given) {
        let in_text = |diagnostic| Diagnostic {
            part: Some(format!("`{text:.200}`")),
            ..diagnostic
        };
        let dimension = model.compile(text).map_err(in_text)?.dimension();
        let name = text.replace(char::is_control, " ");
        if variables.iter().any(|known| known.variable.name == name) {
            return Err(in_text(Diagnostic::error(
                "the FMU has a variable of this name already",
            )));
        }
        let description = describe(scene, text).unwrap_or_default();
        variables.push(Described::new(
            &name,
            Causality::Output,
            &description,
            dimension,
        ));
    }
    Ok(variables)
}

/// A probe's description or else its expression, or the help of a signal.
fn describe(scene: &Document, text: &str) -> Option<String> {
    let model = scene.model();
    let Some(ItemId::Probe(id)) = model.find_item(text) else {
        let signal = model
            .complete(text)
            .into_iter()
            .find(|it| it.text == text)?;
        return Some(signal.help.to_owned());
    };
    let record = scene.get(&model.probes.get(id)?.place.path)?;
    let written = record.field("description").or(record.field("value"))?;
    Some(written.as_text()?.into_owned())
}
