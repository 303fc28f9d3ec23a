//! Force elements of every kind, found and read by the schema.

use super::{
    context::Resolver,
    fields::Fields,
    instance::{Declared, with_field},
    joint::position_of,
    properties::properties,
    tags::{AxesTag, Tag},
};
use crate::{
    Axes, Element, ElementId, Force, Id, ItemId, Model, Path, Properties, Spring, Step, Value,
    schema::{ELEMENTS, ElementKind},
    syntax::Form,
};

/// Where an element is written: within which named record, and at which path there.
pub(super) struct Site {
    pub declared: Declared,
    pub kind: &'static ElementKind,
    pub within: Path,
}

impl Resolver<'_> {
    /// Declares the elements that have lists of their own, and finds those within `holders`.
    pub(super) fn declare_elements(&mut self, holders: &[&[Declared]]) -> Vec<Site> {
        let mut sites = Vec::new();
        for kind in ELEMENTS {
            let own = match kind.list {
                _ if !kind.within.is_empty() => Vec::new(),
                "springs" => self.declare_all(kind.list, ItemId::Spring),
                "forces" => self.declare_all(kind.list, ItemId::Force),
                list => self.declare_each(self.named_in_all(list), sites.len(), ItemId::Element),
            };
            let holders = holders
                .iter()
                .filter(|list| list.first().is_some_and(|first| first.list == kind.list))
                .flat_map(|list| kind.within.first().map(|field| with_field(list, field)));
            let holders = holders.flatten().map(|(_, it)| it);
            let holders = holders.filter(|it| self.earlier.may_hold_elements(it));
            for declared in own.iter().chain(holders) {
                let record = declared.fields(&self.names, self.log).value;
                sites.extend(sites_of_kind(kind, declared, record));
            }
        }
        for (index, site) in sites.iter().enumerate() {
            let elements = self.names.elements.entry(site.declared.name.clone());
            elements.or_default().push((Id::new(index), site.kind));
        }
        sites
    }

    pub(super) fn read_elements(&mut self, sites: &[Site]) {
        for site in sites {
            let fields = site.declared.fields(&self.names, self.log);
            let item = self.names.items[&site.declared.name];
            match item.and_then(|item| element(&fields, site, item)) {
                Some(element) => {
                    let id = Id::new(self.model.elements.len());
                    store(&mut self.model, id, element);
                }
                None => _ = self.left_out.insert(site.declared.name.clone()),
            }
        }
    }
}

/// The elements that a named record is or holds, in the order of their ids.
pub(super) fn sites(declared: &Declared, record: &Value) -> Vec<Site> {
    let kinds = ELEMENTS.iter().filter(|kind| kind.list == declared.list);
    kinds
        .flat_map(|kind| sites_of_kind(kind, declared, record))
        .collect()
}

fn sites_of_kind(kind: &'static ElementKind, declared: &Declared, record: &Value) -> Vec<Site> {
    let site = |within| Site {
        declared: declared.clone(),
        kind,
        within,
    };
    let is_alternative = kind.record.name.starts_with(char::is_uppercase);
    let found = find_within(record, kind.within).into_iter();
    found
        .filter(|(_, value)| !is_alternative || value.as_tag() == Some(kind.record.name))
        .map(|(steps, _)| site(Path::from(&steps[..])))
        .collect()
}

/// The values that these fields lead to, through every item of a list, and the steps to each.
fn find_within<'a>(value: &'a Value, fields: &[&'static str]) -> Vec<(Vec<Step>, &'a Value)> {
    let [field, rest @ ..] = fields else {
        return vec![(Vec::new(), value)];
    };
    let mut found = Vec::new();
    let mut search = |child: &'a Value, index: Option<usize>| {
        for (inner, value) in find_within(child, rest) {
            let own = [Step::Field((*field).into())].into_iter();
            found.push((
                own.chain(index.map(Step::Index)).chain(inner).collect(),
                value,
            ));
        }
    };
    match value.field(field) {
        Some(list) if list.form() == Form::List => (0..)
            .zip(list.items())
            .for_each(|(at, item)| search(item, Some(at))),
        Some(child) => search(child, None),
        None => {}
    }
    found
}

/// Reads an element, given the fields of the named record that it is or is within.
pub(super) fn element(holder: &Fields, site: &Site, item: ItemId) -> Option<Element> {
    let record = site.kind.record;
    let properties = if site.within == Path::ROOT {
        properties(holder)?
    } else {
        let value = holder.value.get(site.within.steps())?;
        let fields = holder.scope.fields(record, value);
        let position = position_of(holder);
        // An invalid element does not take its holder out of the model.
        let read = fields.and_then(|fields| properties(&Fields { position, ..fields }));
        read.unwrap_or(Properties {
            tag: record.name,
            fields: Vec::new(),
        })
    };
    Some(Element {
        name: site.declared.name.clone(),
        place: site.declared.place(),
        kind: site.kind,
        item,
        within: site.within.clone(),
        frame: site.declared.instance.pose,
        properties,
    })
}

/// Adds an element to the model or replaces one, also in the table of springs or of forces.
pub(super) fn store(model: &mut Model, id: ElementId, element: Element) {
    match element.item {
        ItemId::Spring(id) => spring(&element).map(|spring| model.springs.set(id, spring)),
        ItemId::Force(id) => force(&element).map(|force| model.forces.set(id, force)),
        _ => None,
    };
    model.elements.set(id, element);
}

fn spring(element: &Element) -> Option<Spring> {
    let [base, end] = element.anchors().try_into().ok()?;
    Some(Spring {
        name: element.name.clone(),
        place: element.place.clone(),
        base: base.body,
        base_anchor: base.point?,
        body: end.body?,
        anchor: end.point?,
        stiffness: element.properties.number("stiffness")?,
        damping: element.properties.number("damping")?,
        rest_length: element.properties.number("rest_length"),
    })
}

fn force(element: &Element) -> Option<Force> {
    let properties = &element.properties;
    Some(Force {
        name: element.name.clone(),
        place: element.place.clone(),
        body: properties.body("body")??,
        point: properties.vector("point"),
        force: properties.exprs("force")?,
        torque: properties.exprs("torque")?,
        axes: match AxesTag::from_name(properties.records("axes").next()?.tag) {
            AxesTag::World => Axes::World(element.frame.rotation),
            AxesTag::Body => Axes::Body,
        },
    })
}
