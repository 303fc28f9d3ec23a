//! Resolves a whole scene, stage by stage.

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
};

use super::{
    Log, body, bulk,
    context::Resolver,
    cut,
    instance::Instance,
    joint,
    reuse::{Reading, Reuse},
    settings,
};
use crate::{
    Diagnostic, ItemId, Model, Override,
    file::{File, Files},
};

pub(crate) fn resolve(
    file: &Arc<File>,
    files: &mut Files,
    overrides: &[Override],
    earlier: &Reading,
) -> (Reading, Vec<Diagnostic>) {
    let root = Instance::root(file);
    let log = Log::default();
    let mut left_out = HashSet::new();
    // An item that cannot be built shifts the ids after it, so the scene is resolved again without
    // it.
    let reading = loop {
        let known = left_out.len();
        let (model, names, instances) = Default::default();
        let resolver = Resolver {
            files,
            overrides,
            log: &log,
            earlier,
            left_out: &mut left_out,
            model,
            names,
            instances,
            values: 0,
        };
        let reading = resolver.run(&root);
        if left_out.len() == known {
            break reading;
        }
    };
    (reading, log.finish(overrides))
}

impl Resolver<'_> {
    fn run(mut self, root: &Arc<Instance>) -> Reading {
        self.expand(root.clone());
        self.materials(root);

        let bodies = self.declare_all("bodies", ItemId::Body);
        let cuts = self.declare_all("cuts", ItemId::Cut);
        let points = self.declare_all("points", ItemId::Point);
        let joints = self.declare_all("joints", ItemId::Joint);
        let couplings = self.declare_all("couplings", ItemId::Coupling);
        let elements = self.declare_elements(&[&bodies, &joints]);
        let emitters = self.declare_all("emitters", ItemId::Emitter);
        let zones = self.declare_all("zones", ItemId::Zone);
        let tools = self.declare_each(self.named_in_all("tooling"), zones.len(), ItemId::Zone);
        let polished = self.polished_steel(&tools);
        self.declare_jets(&tools, elements.len());
        self.declare_poses(&[&zones[..], &tools].concat());
        self.declare_positions(&joints);
        self.model.couplings = self.read_all(&couplings, joint::coupling);
        self.declare_coupled_positions();
        let measurements = self.declare_measurements();
        self.inputs_and_probes();
        self.list_measurements(measurements);

        let mut reuse = Reuse {
            earlier: Some(self.earlier).filter(|it| it.is_valid_for(&self.model, &self.names)),
            records: HashMap::with_capacity(bodies.len() + joints.len()),
        };
        self.model.bodies = self.read_all(&bodies, reuse.or_read(body::body));
        self.read_clumps(&bodies);
        self.read_symmetries(&bodies);
        self.model.points = self.read_all(&points, body::point);
        self.model.joints = self.read_all(&joints, reuse.or_read(joint::joint));
        self.read_elements(&elements);
        self.model.emitters = self.read_all(&emitters, bulk::emitter);
        self.read_sieves(&emitters);
        self.model.zones = self.read_all(&zones, bulk::zone);
        self.model.zone_rules = self.read_all(&zones, bulk::zone_rules);
        self.model.cuts = self.read_all(&cuts, cut::cut);
        self.read_tracks(&bodies);
        self.read_tools(&tools, polished);
        settings::read(
            &root.scene(&self.names, self.log),
            self.overrides,
            &mut self.model,
        );
        self.programs(root);
        self.requirements(root);
        self.studies(root);
        self.start(root);
        self.check_arguments();
        self.check_overrides(root);
        Reading {
            model: Model {
                names: Arc::new(self.names),
                ..self.model
            },
            records: reuse.records,
        }
    }
}
