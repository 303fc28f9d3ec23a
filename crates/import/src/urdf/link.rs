//! Reads a link: its mass and its shapes.

use nalgebra::Matrix3;
use roxmltree::Node;
use trunnion_dynamics::shape::MassProperties;
use trunnion_scene::{Color, Geometry, Mesh};

use super::locate;
use super::model::{Link, Shape};
use super::read::{Reader, name, number, numbers, origin};
use crate::format::text::excerpt;
use crate::format::xml::Element;
use crate::{Part, Result, Vector};

/// A flat plate's largest moment equals the sum of the other two, and files round to three digits.
const ROUNDING: f64 = 4e-3;

impl Reader<'_> {
    pub fn link(&mut self, node: Node) -> Result<Link> {
        let name = name(node)?;
        if let Some(stray) = node.first("origin") {
            let advice =
                "It belongs in a `visual`, a `collision`, an `inertial` or the link's joint.";
            self.warn(
                stray,
                &name,
                "an `origin` directly in a link means nothing",
                advice,
            );
        }
        let mut shapes: Vec<Shape> = Vec::new();
        for element in node.all("visual").chain(node.all("collision")) {
            let shape = match self.shape(element) {
                Ok(shape) => shape,
                Err(problem) => {
                    let cause = match problem.file.is_empty() {
                        true => problem.message.clone(),
                        false => format!("{}: {}", problem.file, problem.message),
                    };
                    let at = element
                        .first("geometry")
                        .and_then(|geometry| geometry.first_element_child());
                    let advice = problem.advice.unwrap_or("The shape is left out.".into());
                    self.warn(at.unwrap_or(element), &name, &cause, &advice);
                    continue;
                }
            };
            let is_twin = |seen: &&mut Shape| {
                shape.collides && seen.geometry == shape.geometry && seen.pose == shape.pose
            };
            match shapes.iter_mut().find(is_twin) {
                Some(seen) => seen.collides = true,
                None => shapes.push(shape),
            }
        }
        if !shapes.iter().any(|shape| shape.visible) {
            shapes.iter_mut().for_each(|shape| shape.visible = true);
        }
        let mass = node
            .first("inertial")
            .map(|inertial| self.mass(inertial, &name))
            .transpose()?;
        Ok(Link {
            line: self.line(node),
            mass: mass.unwrap_or_default(),
            name,
            shapes,
        })
    }

    fn mass(&mut self, inertial: Node, name: &str) -> Result<MassProperties> {
        let mass = number(inertial.first("mass"), "value")?.unwrap_or(0.0);
        if mass < 0.0 {
            self.warn(
                inertial,
                name,
                "its mass is negative",
                "It is taken to have none.",
            );
        }
        if mass <= 0.0 {
            return Ok(MassProperties::default());
        }
        let tensor = inertial.first("inertia");
        let entries = [
            "ixx", "ixy", "ixz", "ixy", "iyy", "iyz", "ixz", "iyz", "izz",
        ]
        .map(|entry| number(tensor, entry));
        let entries = entries
            .into_iter()
            .map(|entry| Ok(entry?.unwrap_or(0.0)))
            .collect::<Result<Vec<_>>>()?;
        let mut inertia = Matrix3::from_row_slice(&entries);
        let moments = inertia.symmetric_eigenvalues();
        let (least, most) = (moments.min(), moments.max());
        if least <= 1e-12 * most || most > (moments.sum() - most) * (1.0 + ROUNDING) {
            let message = "its inertia is impossible: each principal moment must be positive, and at most the sum of the other two";
            self.warn(
                tensor.unwrap_or(inertial),
                name,
                message,
                "That of its shapes is used.",
            );
            inertia.fill(0.0);
        }
        Ok(MassProperties {
            mass,
            center: Vector::zeros(),
            inertia,
        }
        .transformed(&origin(inertial)?))
    }

    fn shape(&self, element: Node) -> Result<Shape> {
        let form = element
            .first("geometry")
            .and_then(|geometry| geometry.first_element_child());
        let form = form.ok_or_else(|| element.error("a shape has no geometry"))?;
        let wrong = |name| {
            form.error(format!(
                "a {} needs a positive `{name}`",
                form.tag_name().name()
            ))
        };
        let size = |name| {
            number(Some(form), name)?
                .filter(|size| *size > 1e-9)
                .ok_or_else(|| wrong(name))
        };
        let geometry = match form.tag_name().name() {
            "box" => {
                let size = numbers(Some(form), "size")?.map(Vector::from);
                Geometry::Box {
                    size: size
                        .filter(|size| size.min() > 1e-9)
                        .ok_or_else(|| wrong("size"))?,
                }
            }
            "sphere" => Geometry::Sphere {
                radius: size("radius")?,
            },
            "cylinder" => Geometry::Cylinder {
                radius: size("radius")?,
                length: size("length")?,
            },
            "capsule" => Geometry::Capsule {
                radius: size("radius")?,
                length: size("length")?,
            },
            "mesh" => Geometry::Mesh(Box::new(self.mesh(form)?)),
            other => {
                return Err(form.error(format!("`{}` is not a kind of geometry", excerpt(other))));
            }
        };
        let visible = element.tag_name().name() == "visual";
        Ok(Shape {
            geometry,
            pose: origin(element)?,
            visible,
            collides: !visible,
            color: self.color(element),
        })
    }

    /// As in ROS, a COLLADA file's unit counts, but not its up axis.
    fn mesh(&self, form: Node) -> Result<Mesh> {
        let written = form.attribute("filename").unwrap_or_default();
        let missing = || {
            let problem = form.error(format!(
                "the mesh `{written}` is missing, so its shape is left out"
            ));
            problem.advise(
                "Keep the model in its package, or name the package's folder in ROS_PACKAGE_PATH.",
            )
        };
        let mut mesh = Mesh::new(locate::mesh(written, self.source).ok_or_else(missing)?);
        let even = || Ok(number(Some(form), "scale")?.map(|factor| [factor; 3]));
        let factors = numbers(Some(form), "scale").or_else(|_| -> Result<_> { even() })?;
        let factors = Vector::from(factors.unwrap_or([1.0; 3]));
        if factors.x > 0.0 && factors == Vector::repeat(factors.x) {
            let unit = crate::MeshFile::read(&mesh.file)?.unit.unwrap_or(1.0);
            mesh.scale = Some(factors.x * unit).filter(|_| factors.x != 1.0);
        } else {
            mesh.stretch = factors;
        }
        Part::of(&mesh).map(|_| mesh)
    }

    /// That of a visual's material, which may be defined anywhere in the model.
    fn color(&self, visual: Node) -> Option<Color> {
        let material = visual.first("material")?;
        let rgba = |material: Node| numbers::<4>(material.first("color"), "rgba").ok()?;
        let rgba =
            rgba(material).or_else(|| rgba(*self.materials.get(material.attribute("name")?)?))?;
        Some(Color(rgba.map(|share| (share * 255.0).round() as u8)))
    }
}
