//! Reads a model, and says what is doubtful in it.

use std::collections::{HashMap, HashSet};

use nalgebra::UnitQuaternion;
use roxmltree::Node;
use trunnion_scene::{Problem, Source};

use super::model::{Joint, Kind, Link, Mimic, Pose, Robot};
use crate::format::text::{self, at_line, excerpt};
use crate::format::xml::{self, Element};
use crate::{Result, Vector, limits};

/// Files write a huge rating or range for none. Anything else that is this large is damage.
const HUGE: f64 = 1e12;

pub struct Reader<'a> {
    pub source: &'a Source,
    /// Those that have a colour, by name.
    pub materials: HashMap<&'a str, Node<'a, 'a>>,
    /// Where each line of the text starts.
    lines: Vec<usize>,
    remarks: Vec<Problem>,
}

pub fn read(text: &str, source: &Source) -> Result<(Robot, Vec<Problem>)> {
    let document = xml::parse(text).map_err(|problem| {
        if text.contains("<xacro:") {
            xacro(source)
        } else {
            problem
        }
    })?;
    let root = document.root_element();
    let is_macro = |node: &Node| {
        node.tag_name()
            .namespace()
            .is_some_and(|space| space.contains("xacro"))
            || node.attributes().any(|attribute| {
                attribute.value().contains("${") || attribute.value().contains("$(find")
            })
    };
    if let Some(node) = root.descendants().find(is_macro) {
        return Err(node.locate(xacro(source)));
    } else if root.tag_name().name() != "robot" || root.first("link").is_none() {
        return Err(root.error("it is not URDF: it has no `robot` with a `link`"));
    } else if root.all("link").count().max(root.all("joint").count()) > limits::LINKS {
        return Err(root.error(format!(
            "it has more than the limit of {} links",
            limits::LINKS
        )));
    }
    let colored = root
        .descendants()
        .filter(|node| node.has_tag_name("material") && node.first("color").is_some());
    let mut reader = Reader {
        source,
        materials: colored
            .filter_map(|node| Some((node.attribute("name")?, node)))
            .collect(),
        lines: text.match_indices('\n').map(|(at, _)| at + 1).collect(),
        remarks: Vec::new(),
    };
    let links = root
        .all("link")
        .map(|link| reader.link(link))
        .collect::<Result<Vec<_>>>()?;
    let mut names = HashSet::new();
    if let Some(twin) = links.iter().find(|link| !names.insert(&link.name)) {
        return Err(at_line(twin.line)(Problem::error(format!(
            "there are two links named `{}`",
            twin.name
        ))));
    }
    let joints = root
        .all("joint")
        .filter_map(|joint| reader.joint(joint, &links).transpose());
    let joints = from_the_roots(joints.collect::<Result<_>>()?, &links)?;
    let name = root.attribute("name").unwrap_or("robot").to_owned();
    Ok((
        Robot {
            name,
            links,
            joints,
        },
        reader.remarks,
    ))
}

fn xacro(source: &Source) -> Problem {
    let advice = format!(
        "Expand it with `xacro {source} > robot.urdf`, and import that. `pip install xacro` gets the tool."
    );
    Problem::error("this is a xacro file, with macros that are not yet URDF").advise(advice)
}

impl Reader<'_> {
    pub fn line(&self, node: Node) -> usize {
        1 + self
            .lines
            .partition_point(|&start| start <= node.range().start)
    }

    pub fn warn(&mut self, node: Node, part: &str, message: &str, advice: &str) {
        self.remarks
            .push(warning(self.line(node), part, message, advice));
    }

    /// `None` if it joins what is not there.
    fn joint(&mut self, node: Node, links: &[Link]) -> Result<Option<Joint>> {
        let name = name(node)?;
        let ends = ["parent", "child"].map(|end| {
            let written = node
                .first(end)
                .and_then(|end| end.attribute("link"))
                .unwrap_or_default();
            links
                .iter()
                .position(|link| link.name == written)
                .ok_or_else(|| format!("its {end} `{written}` is not a link"))
        });
        let (parent, child) = match ends {
            [Ok(parent), Ok(child)] => (parent, child),
            [Err(cause), _] | [_, Err(cause)] => {
                self.warn(node, &name, &cause, "The joint is left out.");
                return Ok(None);
            }
        };
        let written = node
            .attribute("type")
            .unwrap_or_default()
            .trim()
            .to_lowercase();
        let kind = match written.as_str() {
            "fixed" => Kind::Fixed,
            "revolute" | "continuous" => Kind::Revolute,
            "prismatic" => Kind::Prismatic,
            "planar" => Kind::Planar,
            "spherical" | "ball" => Kind::Spherical,
            "floating" => Kind::Floating,
            other => {
                self.warn(
                    node,
                    &name,
                    &format!("`{}` is not a type of joint", excerpt(other)),
                    "It is made fixed.",
                );
                Kind::Fixed
            }
        };
        let axis = numbers(node.first("axis"), "xyz")?.map_or(Some(Vector::x()), |axis| {
            Vector::from(axis).try_normalize(1e-12)
        });
        let (dynamics, mimic) = (node.first("dynamics"), node.first("mimic"));
        let leader = mimic
            .and_then(|mimic| mimic.attribute("joint"))
            .map(str::to_owned);
        let (multiplier, offset) = (
            number(mimic, "multiplier")?.unwrap_or(1.0),
            number(mimic, "offset")?.unwrap_or(0.0),
        );
        let mut joint = Joint {
            axis: axis.unwrap_or(Vector::x()),
            damping: number(dynamics, "damping")?.unwrap_or(0.0),
            friction: number(dynamics, "friction")?.unwrap_or(0.0),
            mimic: leader.map(|leader| Mimic {
                leader,
                multiplier,
                offset,
            }),
            kind,
            ..Joint::fixed(name, self.line(node), [parent, child], origin(node)?)
        };
        if axis.is_none() && (joint.has_position() || kind == Kind::Planar) {
            self.warn(node, &joint.name, "its axis is zero", "X is used.");
        }
        if joint.has_position() {
            self.limits(node, written != "continuous", &mut joint)?;
        }
        Ok(Some(joint))
    }

    fn limits(&mut self, node: Node, is_bounded: bool, joint: &mut Joint) -> Result<()> {
        let limit = node.first("limit");
        let read = |name| match limit
            .and_then(|limit| limit.attribute(name)?.trim().parse::<f64>().ok())
        {
            Some(value) if value.abs() > HUGE => Ok(Some(value.signum() * f64::INFINITY)),
            _ => number(limit, name),
        };
        let at = limit.unwrap_or(node);
        match [read("lower")?, read("upper")?].map(Option::unwrap_or_default) {
            [low, high] if !is_bounded || (high - low).is_infinite() => {}
            [low, high] if low < high => joint.range = Some([low, high]),
            _ => self.warn(
                at,
                &joint.name,
                "it has no range, as `lower` is not below `upper`",
                "It is left without limits.",
            ),
        }
        let ratings = [read("effort")?, read("velocity")?];
        [joint.effort, joint.speed] =
            ratings.map(|rating| rating.filter(|rating| rating.is_normal() && *rating > 0.0));
        let zeros = ["`effort`", "`velocity`"]
            .into_iter()
            .zip(ratings)
            .filter(|(_, rating)| rating.is_some_and(|x| x <= 0.0));
        let zeros: Vec<_> = zeros.map(|(name, _)| name).collect();
        if !zeros.is_empty() {
            let message = format!(
                "a limit of 0 on {} is taken to mean that none is given",
                zeros.join(" and ")
            );
            self.warn(
                at,
                &joint.name,
                &message,
                "Its drive gets an ample rating; put in the true one.",
            );
        }
        Ok(())
    }
}

pub fn warning(line: usize, part: &str, message: &str, advice: &str) -> Problem {
    Problem {
        line: Some(line),
        part: Some(part.to_owned()),
        ..Problem::warning(message).advise(advice)
    }
}

/// The joints with each after the one that carries its parent.
fn from_the_roots(mut joints: Vec<Joint>, links: &[Link]) -> Result<Vec<Joint>> {
    let not_a_tree = |joint: &Joint, why| {
        let problem = Problem::error(format!("the link `{}` {why}", links[joint.child].name));
        at_line(joint.line)(
            problem.advise("URDF is a tree. Leave this joint out, and add it in the scene."),
        )
    };
    let mut placed = vec![true; links.len()];
    if let Some(second) = joints
        .iter()
        .find(|joint| !std::mem::replace(&mut placed[joint.child], false))
    {
        return Err(not_a_tree(second, "has two parents"));
    }
    let mut sorted = Vec::new();
    while let Some(next) = joints.iter().position(|joint| placed[joint.parent]) {
        placed[joints[next].child] = true;
        sorted.push(joints.remove(next));
    }
    joints.first().map_or(Ok(sorted), |looped| {
        Err(not_a_tree(looped, "is its own ancestor"))
    })
}

pub fn name(node: Node) -> Result<String> {
    let name = node.attribute("name").map(str::to_owned);
    name.ok_or_else(|| node.error(format!("a {} has no name", node.tag_name().name())))
}

/// An attribute with `N` numbers, if the element and the attribute are there.
pub fn numbers<const N: usize>(node: Option<Node>, name: &str) -> Result<Option<[f64; N]>> {
    let Some((node, written)) = node.and_then(|node| Some((node, node.attribute(name)?))) else {
        return Ok(None);
    };
    let tame = |numbers: [f64; N]| match numbers.iter().all(|number| number.abs() <= HUGE) {
        true => Ok(Some(numbers)),
        false => Err(Problem::error(format!("it is beyond {HUGE:e}"))),
    };
    text::array(written).and_then(tame).map_err(|problem| {
        node.locate(Problem {
            message: format!("`{name}`: {}", problem.message),
            ..problem
        })
    })
}

pub fn number(node: Option<Node>, name: &str) -> Result<Option<f64>> {
    Ok(numbers(node, name)?.map(|[number]| number))
}

/// The pose that an element's `origin` gives.
pub fn origin(element: Node) -> Result<Pose> {
    let read = |name| numbers::<3>(element.first("origin"), name).map(Option::unwrap_or_default);
    let [roll, pitch, yaw] = read("rpy")?;
    Ok(Pose::from_parts(
        read("xyz")?.into(),
        UnitQuaternion::from_euler_angles(roll, pitch, yaw),
    ))
}
