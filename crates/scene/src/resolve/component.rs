//! Places other files in a scene, singly or in patterns.

use std::{f64::consts::TAU, sync::Arc};

use nalgebra::UnitQuaternion;

use super::tags::PatternTag;
use super::{
    context::Resolver,
    fields::{Fields, numbered},
    instance::{Declared, Instance},
    scope::Scope,
};
use crate::{
    Component, Diagnostic, Id, ItemId, Pose, Vector,
    file::Placed,
    limits,
    schema::{SCENE, VERSION},
};

impl Resolver<'_> {
    /// Reads an instance's parameters, and expands the components that it places.
    pub(super) fn expand(&mut self, instance: Arc<Instance>) {
        self.check_file(&instance);
        self.instances.push(instance.clone());
        self.parameters(&instance);
        let components = self.named(&instance, "components");
        for declared in &components {
            if self.place(declared).is_none() {
                self.names
                    .items
                    .entry(declared.name.clone())
                    .or_insert(None);
            }
        }
        if instance.origin.is_none() && self.is_over_limit() {
            self.instances.truncate(1);
            self.left_out
                .extend(components.into_iter().map(|declared| declared.name));
        }
    }

    fn check_file(&self, instance: &Arc<Instance>) {
        let (scope, root) = (
            Scope::new(instance, &self.names, self.log),
            &instance.file.tree.root,
        );
        self.log.report_syntax(instance);
        if let Some(version) = root.field("version").filter(|_| instance.too_new) {
            let diagnostic = Diagnostic::error(format!(
                "the file has version {version}, but this program reads up to {VERSION}"
            ));
            scope.report(
                version,
                diagnostic.with_help("It was saved by a newer Trunnion: open it with that."),
            );
        } else if let Some(scene) = scope.fields(&SCENE, root) {
            scene.maybe_number("version");
        }
    }

    /// Reports each value given to a component that names none of its parameters or inputs.
    pub(super) fn check_arguments(&self) {
        for instance in &self.instances {
            for argument in instance.arguments(&self.names, self.log) {
                argument.parsed("name", |name| {
                    let full = format!("{}{name}", instance.prefix);
                    if self.is_settable(&full) || self.names.is_broken(&full) {
                        return Ok(());
                    }
                    let diagnostic = Diagnostic::error(format!(
                        "`{}` has no parameter or input `{name}`",
                        instance.file.location()
                    ));
                    if !self.log.may_suggest() {
                        return Err(diagnostic);
                    }
                    let known = self.settable();
                    let known = known.filter_map(|known| known.strip_prefix(&instance.prefix));
                    Err(diagnostic.suggest(name, known))
                });
            }
        }
    }

    fn is_over_limit(&self) -> bool {
        self.values > limits::MAX_PLACED_VALUES
    }

    /// Expands each copy that a `components` record places.
    fn place(&mut self, declared: &Declared) -> Option<()> {
        if self.is_over_limit() || self.left_out.contains(&declared.name) {
            return None;
        }
        let placed = self.open(declared)?;
        let fields = declared.fields(&self.names, self.log);
        let pattern = match fields.get("pattern") {
            Some(_) => Some(
                self.log
                    .if_valid(|| Pattern::read(&fields.child("pattern")?))?,
            ),
            None => None,
        };
        // Copies may also be placed by an expression of their `index`.
        if pattern.as_ref().is_some_and(Pattern::has_zero_step)
            && !fields.value.to_string().contains("index")
        {
            let warning =
                Diagnostic::warning("its `step` is zero, so copies lie in the same place");
            fields.reject::<()>("pattern", warning);
        }
        let count = pattern.as_ref().map_or(1, Pattern::count);
        let next_id = |resolver: &Self| Id::new(resolver.model.components.len());
        if pattern.is_some()
            && count > 0
            && !self.declare(declared, Some(ItemId::Component(next_id(self))))
        {
            return None;
        }
        for index in 0..count {
            let number = pattern.as_ref().map(|_| index);
            let name = number.map_or(declared.name.clone(), |index| {
                format!("{}_{index}", declared.name).into()
            });
            let copy = Declared {
                name,
                ..declared.clone()
            };
            if !self.declare(&copy, Some(ItemId::Component(next_id(self)))) {
                continue;
            }
            let own = numbered(declared.fields(&self.names, self.log), number).pose();
            let offset = pattern
                .as_ref()
                .map_or_else(Pose::identity, |pattern| pattern.offset(index));
            let before = (self.instances.len(), self.values);
            self.place_copy(copy, number, declared.instance.pose * offset * own, &placed);
            // The first copy shows what the others will cost, so too large a pattern is refused at once.
            self.check_limits(declared, before, if index == 0 { count } else { 1 })?;
        }
        Some(())
    }

    fn place_copy(&mut self, copy: Declared, number: Option<usize>, pose: Pose, placed: &Placed) {
        let place = copy.place();
        let component = Component {
            name: copy.name.clone(),
            place: place.clone(),
            source: placed.file.location(),
            pose,
        };
        let instance = Instance {
            prefix: format!("{}.", copy.name),
            pose,
            component: Some(self.model.components.push(component)),
            placed_by: Some(place.path),
            origin: Some((copy, number)),
            ..Instance::new(&placed.file, placed.canonical.clone())
        };
        self.values += placed.size;
        self.expand(Arc::new(instance));
    }

    /// Refuses a record if `copies` times what was placed since `before` would exceed a limit.
    fn check_limits(
        &mut self,
        declared: &Declared,
        before: (usize, usize),
        copies: usize,
    ) -> Option<()> {
        let projected = |before: usize, now: usize| {
            before.saturating_add((now - before).saturating_mul(copies))
        };
        let limit = if self.values == usize::MAX {
            return None;
        } else if projected(before.0, self.instances.len()) - 1 > limits::MAX_COMPONENTS {
            format!("{} placed components", limits::MAX_COMPONENTS)
        } else if projected(before.1, self.values) > limits::MAX_PLACED_VALUES {
            format!("{} values in placed components", limits::MAX_PLACED_VALUES)
        } else {
            return Some(());
        };
        self.values = usize::MAX;
        let diagnostic =
            Diagnostic::error(format!("this takes the scene past the limit of {limit}"));
        declared
            .fields(&self.names, self.log)
            .reject("pattern", diagnostic)
    }

    fn open(&mut self, declared: &Declared) -> Option<Placed> {
        let outer = &declared.instance;
        declared
            .fields(&self.names, self.log)
            .parsed("file", |written| {
                let placed = self
                    .files
                    .get(&outer.file.location().resolve(written))
                    .map_err(|diagnostic| match diagnostic.line {
                        Some(line) => Diagnostic {
                            message: format!("in `{written}`, line {line}: {}", diagnostic.message),
                            ..diagnostic
                        },
                        None => diagnostic,
                    })?;
                let is_placed = |instance: &Instance| match instance.origin {
                    Some(_) => instance.canonical == placed.canonical,
                    None => {
                        outer.origin.is_none() && instance.canonical.canonical() == placed.canonical
                    }
                };
                if outer.and_outer().any(is_placed) {
                    Err(Diagnostic::error(format!("`{written}` includes itself"))
                        .with_help("A component cannot place a file that places it."))
                } else if outer.and_outer().count() > limits::MAX_COMPONENT_DEPTH {
                    Err(Diagnostic::error(format!(
                        "components nest deeper than the limit of {}",
                        limits::MAX_COMPONENT_DEPTH
                    )))
                } else {
                    Ok(placed)
                }
            })
    }
}

/// How the copies of a component are laid out, in the frame of the file that places them.
enum Pattern {
    /// A number of copies along each of three steps. The first index runs fastest.
    Lattice {
        counts: [usize; 3],
        steps: [Vector; 3],
    },
    Circle {
        count: usize,
        center: Vector,
        rotation: Vector,
    },
}

impl Pattern {
    fn read(fields: &Fields) -> Option<Self> {
        Some(match fields.tag() {
            PatternTag::Linear => Self::Lattice {
                counts: [fields.count("count"), 1, 1],
                steps: [fields.vector("step"); 3],
            },
            PatternTag::Grid => {
                let (counts, step) = (fields.maybe_vector("count")?, fields.vector("step"));
                let steps = std::array::from_fn(|axis| Vector::ith(axis, step[axis]));
                Self::Lattice {
                    counts: counts.map(|count| count.round() as usize).into(),
                    steps,
                }
            }
            PatternTag::Circular => {
                let count = fields.count("count");
                let angle = fields.maybe_number("step").unwrap_or(TAU / count as f64);
                Self::Circle {
                    count,
                    center: fields.vector("center"),
                    rotation: *fields.direction("axis") * angle,
                }
            }
        })
    }

    fn count(&self) -> usize {
        match self {
            Self::Lattice { counts, .. } => counts
                .iter()
                .fold(1, |all, &count| count.saturating_mul(all)),
            Self::Circle { count, .. } => *count,
        }
    }

    fn has_zero_step(&self) -> bool {
        let stays = |count: usize, step: &Vector| count > 1 && *step == Vector::zeros();
        match self {
            Self::Lattice { counts, steps } => counts
                .iter()
                .zip(steps)
                .any(|(&count, step)| stays(count, step)),
            Self::Circle {
                count, rotation, ..
            } => stays(*count, rotation),
        }
    }

    fn offset(&self, index: usize) -> Pose {
        match *self {
            Self::Lattice {
                counts: [nx, ny, _],
                steps: [x, y, z],
            } => (x * (index % nx) as f64
                + y * (index / nx % ny) as f64
                + z * (index / nx / ny) as f64)
                .into(),
            Self::Circle {
                center, rotation, ..
            } => Pose::rotation_wrt_point(
                UnitQuaternion::from_scaled_axis(rotation * index as f64),
                center.into(),
            ),
        }
    }
}
