//! The entities of a STEP file, each parsed when it is first needed.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use nalgebra::{Isometry3, Rotation3};
use ruststep::ast::{Name, Parameter, Record, SubSuperRecord};
use trunnion_scene::Problem;

use crate::format::text::{at_line, cut_short, excerpt};
use crate::{Result, Vector, limits};

pub const ADVICE: &str = "Export the part as a mesh, such as STL, and import that.";
/// The parser takes whole numbers as 64 bits.
const DIGITS: usize = 18;

pub struct File(BTreeMap<u64, Statement>);

struct Statement {
    line: usize,
    /// What follows `#12=`, without spaces, comments, or the text of strings.
    text: String,
    records: OnceCell<Option<Vec<Record>>>,
}

impl File {
    pub fn new(mut rest: &str) -> Result<Self> {
        if !rest.contains("ISO-10303-21") {
            return Err(Problem::error(
                "it is not a STEP file: it lacks `ISO-10303-21`",
            ));
        }
        let (mut statements, mut text, mut line, mut start) =
            (BTreeMap::new(), String::new(), 1, 1);
        while let Some(letter) = rest.chars().next() {
            let through = |skip: usize, end: &str| {
                rest[skip..]
                    .find(end)
                    .map_or(rest.len(), |at| skip + at + end.len())
            };
            let length = match letter {
                '\'' => through(1, "'"),
                '/' if rest.starts_with("/*") => through(2, "*/"),
                _ => letter.len_utf8(),
            };
            match letter {
                ';' if text == "END-ISO-10303-21" => return Ok(Self(statements)),
                ';' => {
                    let numbered = text.strip_prefix('#').and_then(|text| text.split_once('='));
                    if let Some((id, text)) =
                        numbered.and_then(|(id, text)| Some((id.parse().ok()?, text)))
                    {
                        // The parser knows no empty list.
                        let text = text.replace("()", "($)");
                        statements.insert(
                            id,
                            Statement {
                                line: start,
                                text,
                                records: OnceCell::new(),
                            },
                        );
                    }
                    text.clear();
                }
                '\'' if !text.ends_with('\'') => text.push_str("''"),
                '#' if text.is_empty() => (start, text) = (line, "#".into()),
                '\'' | '/' => {}
                _ if letter.is_whitespace() => {}
                _ => text.push(letter.to_ascii_uppercase()),
            }
            line += rest[..length].matches('\n').count();
            rest = &rest[length..];
        }
        Err(at_line(line)(cut_short("it lacks `END-ISO-10303-21`")))
    }

    /// Every entity whose name, or one of whose names, ends so.
    pub fn all(&self, ending: &str) -> impl Iterator<Item = Result<Entity<'_>>> {
        let call = format!("{ending}(");
        let found = self
            .0
            .iter()
            .filter(move |(_, statement)| match statement.text.find('(') {
                Some(0) => statement.text.contains(&call),
                open => open.is_some_and(|open| statement.text[..=open].ends_with(&call)),
            });
        found.map(|(&id, statement)| self.entity(id, statement))
    }

    fn entity<'a>(&'a self, id: u64, statement: &'a Statement) -> Result<Entity<'a>> {
        let Statement {
            line,
            text,
            records,
        } = statement;
        let records = records.get_or_init(|| match text.starts_with('(') {
            _ if !is_tame(text) => None,
            true => text.parse::<SubSuperRecord>().ok().map(|all| all.0),
            false => text.parse::<Record>().ok().map(|one| vec![one]),
        });
        let garbled = || {
            at_line(*line)(
                Problem::error(format!("entity #{id} is garbled: `{}`", excerpt(text)))
                    .advise(ADVICE),
            )
        };
        let records = records
            .as_deref()
            .filter(|records| !records.is_empty())
            .ok_or_else(garbled)?;
        Ok(Entity {
            file: self,
            id,
            line: *line,
            records,
        })
    }
}

/// Whether the parser can take it without overflowing its stack or its numbers.
fn is_tame(text: &str) -> bool {
    let depths = text.bytes().scan(0_isize, |depth, byte| {
        *depth += isize::from(byte == b'(') - isize::from(byte == b')');
        Some(*depth)
    });
    let numbers = text.split(|letter: char| !letter.is_ascii_digit() && letter != '.');
    depths.max() < Some(limits::DEPTH as isize)
        && numbers
            .into_iter()
            .all(|number| number.find('.').unwrap_or(number.len()) <= DIGITS)
}

#[derive(Clone, Copy)]
pub struct Entity<'a> {
    file: &'a File,
    pub id: u64,
    line: usize,
    /// One, or for a complex entity one for each of its types.
    records: &'a [Record],
}

/// A parameter of an entity.
#[derive(Clone, Copy)]
pub struct Field<'a> {
    owner: Entity<'a>,
    parameter: &'a Parameter,
}

impl<'a> Entity<'a> {
    /// Of its first type.
    pub fn name(self) -> &'a str {
        &self.records[0].name
    }

    pub fn problem(self, what: &str) -> Problem {
        let names: Vec<_> = self
            .records
            .iter()
            .map(|record| record.name.as_str())
            .collect();
        let message = format!("entity #{}, {}, {what}", self.id, names.join(" + "));
        at_line(self.line)(Problem::error(message).advise(ADVICE))
    }

    pub fn unreadable(self) -> Problem {
        self.problem("cannot be read")
    }

    /// The parameters that it has as this type.
    pub fn part(self, name: &str) -> Option<Field<'a>> {
        let record = self.records.iter().find(|record| record.name == name)?;
        Some(Field {
            owner: self,
            parameter: &record.parameter,
        })
    }

    /// A parameter of its first type.
    pub fn at(self, index: usize) -> Result<Field<'a>> {
        Field {
            owner: self,
            parameter: &self.records[0].parameter,
        }
        .at(index)
    }

    /// The entity that a parameter names.
    pub fn follow(self, index: usize) -> Result<Self> {
        self.at(index)?.entity()
    }

    /// Of a point, a direction or a vertex.
    pub fn vector(self) -> Result<Vector> {
        let point = if self.name() == "VERTEX_POINT" {
            self.follow(1)?
        } else {
            self
        };
        match point.at(1)?.each(Field::number)?[..] {
            [x, y, z] => Ok(Vector::new(x, y, z)),
            _ => Err(point.unreadable()),
        }
    }

    /// Of a placement: its origin, its Z axis, and perhaps its X axis.
    pub fn frame(self) -> Result<Isometry3<f64>> {
        let direction = |index| self.follow(index).ok().map(Self::vector).transpose();
        let z = direction(2)?
            .unwrap_or(Vector::z())
            .try_normalize(0.0)
            .ok_or_else(|| self.unreadable())?;
        let hints = [
            direction(3)?.unwrap_or(Vector::x()),
            Vector::x(),
            Vector::y(),
        ];
        let y = hints
            .iter()
            .find_map(|x| z.cross(x).try_normalize(1e-9))
            .ok_or_else(|| self.unreadable())?;
        let rotation = Rotation3::from_basis_unchecked(&[y.cross(&z), y, z]);
        Ok(Isometry3::from_parts(
            self.follow(1)?.vector()?.into(),
            rotation.into(),
        ))
    }
}

impl<'a> Field<'a> {
    fn items(self) -> impl Iterator<Item = Self> {
        let items = match self.parameter {
            Parameter::List(items) => &items[..],
            _ => &[],
        };
        items
            .iter()
            .map(move |parameter| Self { parameter, ..self })
    }

    pub fn at(self, index: usize) -> Result<Self> {
        self.items()
            .nth(index)
            .ok_or_else(|| self.owner.problem("lacks a parameter"))
    }

    /// What `read` makes of each item of a list.
    pub fn each<T>(self, read: impl FnMut(Self) -> Result<T>) -> Result<Vec<T>> {
        self.items()
            .filter(|item| *item.parameter != Parameter::NotProvided)
            .map(read)
            .collect()
    }

    pub fn entity(self) -> Result<Entity<'a>> {
        let Parameter::Ref(Name::Entity(id)) = *self.parameter else {
            return Err(self.owner.unreadable());
        };
        let missing = || {
            self.owner
                .problem(&format!("names #{id}, which is not in the file"))
        };
        self.owner
            .file
            .entity(id, self.owner.file.0.get(&id).ok_or_else(missing)?)
    }

    pub fn number(self) -> Result<f64> {
        match self.parameter {
            Parameter::Real(number) if number.abs() < 1e15 => Ok(*number),
            Parameter::Integer(number) => Ok(*number as f64),
            Parameter::Typed { parameter, .. } => Self { parameter, ..self }.number(),
            _ => Err(self.owner.problem("lacks a finite number")),
        }
    }

    /// Of an enumeration, such as `.MILLI.`; otherwise empty.
    pub fn word(self) -> &'a str {
        match self.parameter {
            Parameter::Enumeration(word) => word,
            _ => "",
        }
    }

    pub fn is_true(self) -> bool {
        self.word() != "F"
    }
}
