//! The model description.

use std::collections::BTreeMap;

use trunnion_fmi::Causality;
use trunnion_scene::{Dimension, Model};

use crate::Version::{self, Fmi2, Fmi3};
use crate::variables::Described;
use crate::xml::Element;

pub struct Description<'a> {
    pub version: Version,
    pub model: &'a Model,
    pub identifier: &'a str,
    pub token: &'a str,
    pub variables: &'a [Described],
}

impl Description<'_> {
    pub fn to_xml(&self) -> Element {
        let (version, token) = match self.version {
            Fmi2 => ("2.0", "guid"),
            Fmi3 => ("3.0", "instantiationToken"),
        };
        let categories = ["logStatusWarning", "logStatusError"]
            .map(|name| Element::new("Category").with("name", name));
        let experiment = Element::new("DefaultExperiment")
            .with("startTime", 0)
            .with("stepSize", number(self.model.solver.step));
        let variables = self.variables.iter().enumerate();
        let variables = variables.map(|(reference, it)| self.variable(reference, it));
        let tool = concat!("Trunnion ", env!("CARGO_PKG_VERSION"));
        Element::new("fmiModelDescription")
            .with("fmiVersion", version)
            .with(
                "modelName",
                text(&self.model.title).unwrap_or(self.identifier),
            )
            .with(token, self.token)
            .with_some("description", text(&self.model.description))
            .with("generationTool", tool)
            .with("variableNamingConvention", "flat")
            .holding([self.capabilities()])
            .holding(Element::list("UnitDefinitions", self.units()))
            .holding(Element::list("LogCategories", categories))
            .holding([experiment])
            .holding(Element::list("ModelVariables", variables))
            .holding([self.structure()])
    }

    fn capabilities(&self) -> Element {
        let element = Element::new("CoSimulation")
            .with("modelIdentifier", self.identifier)
            .with("canHandleVariableCommunicationStepSize", true);
        match self.version {
            Fmi2 => element
                .with("canNotUseMemoryManagementFunctions", true)
                .with("canGetAndSetFMUstate", true)
                .with("canSerializeFMUstate", true),
            Fmi3 => element
                .with("canGetAndSetFMUState", true)
                .with("canSerializeFMUState", true)
                .with("fixedInternalStepSize", number(self.model.solver.step)),
        }
    }

    fn units(&self) -> impl Iterator<Item = Element> {
        let dimensions = self.variables.iter().map(|it| it.dimension);
        let units = dimensions.filter_map(|dimension| Some((unit(dimension)?, dimension)));
        BTreeMap::from_iter(units)
            .into_iter()
            .map(|(name, dimension)| {
                let [length, mass, time, charge, angle] = dimension.exponents().map(i32::from);
                // A torque is an energy for each radian, which its unit N.m does not show.
                let angle = match name.contains("rad") {
                    true => angle + i32::from(name.starts_with("N.m")),
                    false => 0,
                };
                let bases = ["kg", "m", "s", "A", "rad"].into_iter();
                let base = (bases.zip([mass, length, time + charge, charge, angle]))
                    .filter(|&(_, power)| power != 0)
                    .fold(Element::new("BaseUnit"), |it, (base, power)| {
                        it.with(base, power)
                    });
                Element::new("Unit").with("name", name).holding([base])
            })
    }

    fn variable(&self, reference: usize, it: &Described) -> Element {
        let (causality, variability) = match it.variable.causality {
            Causality::Independent => ("independent", "continuous"),
            Causality::Parameter => ("parameter", "fixed"),
            Causality::Input => ("input", "continuous"),
            Causality::Output => ("output", "continuous"),
        };
        let named = |tag| {
            Element::new(tag)
                .with("name", &it.variable.name)
                .with("valueReference", reference)
                .with_some("description", text(&it.description))
                .with("causality", causality)
                .with("variability", variability)
        };
        let typed = |element: Element| {
            element
                .with_some("unit", unit(it.dimension))
                .with_some("min", it.range.map(|[low, _]| number(low)))
                .with_some("max", it.range.map(|[_, high]| number(high)))
                .with_some("start", it.start.map(number))
        };
        match self.version {
            Fmi2 => named("ScalarVariable").holding([typed(Element::new("Real"))]),
            Fmi3 => typed(named("Float64")),
        }
    }

    /// Once the FMU is initialized, no output depends directly on an input.
    fn structure(&self) -> Element {
        let outputs = || {
            let all = self.variables.iter().enumerate();
            all.filter_map(|(at, it)| (it.variable.causality == Causality::Output).then_some(at))
        };
        let independent = |element: Element| element.with("dependencies", "");
        let structure = Element::new("ModelStructure");
        match self.version {
            Fmi2 => {
                let unknowns = || outputs().map(|at| Element::new("Unknown").with("index", at + 1));
                structure
                    .holding(Element::list("Outputs", unknowns().map(independent)))
                    .holding(Element::list("InitialUnknowns", unknowns()))
            }
            Fmi3 => {
                let each =
                    |tag| outputs().map(move |at| Element::new(tag).with("valueReference", at));
                structure
                    .holding(each("Output").map(independent))
                    .holding(each("InitialUnknown"))
            }
        }
    }
}

fn text(text: &str) -> Option<&str> {
    Some(text).filter(|text| !text.is_empty())
}

/// The shortest text that reads back exactly, in XML Schema's spelling.
fn number(value: f64) -> String {
    format!("{value:?}").replace("inf", "INF")
}

/// The SI unit as Modelica spells it: `N.m`, `m/s2`.
fn unit(dimension: Dimension) -> Option<String> {
    Some(dimension.unit().replace('*', ".").replace('^', "")).filter(|unit| !unit.is_empty())
}
