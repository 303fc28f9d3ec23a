//! Sorts the small islands of a crowd by their outline, and has gangs solve those that are alike.

use std::fmt;
use std::ops::Range;

use super::{AnyGang, Job, new_gang};
use crate::lanes::LANES;
use crate::methods::size::Size;
use crate::methods::{Answers, Occasion};
use crate::partition::Part;
use crate::{Friction, Lanes, Method};

/// Working space, which a clone need not copy.
#[derive(Default)]
pub struct Muster {
    /// The islands that wait: their number of contacts, where their outline is, and their index.
    waiting: Vec<(usize, Range<usize>, usize)>,
    outlines: Vec<[u32; 2]>,
    gang: Option<(Lanes, Box<dyn AnyGang>)>,
}

impl Clone for Muster {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl fmt::Debug for Muster {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("Muster")
    }
}

impl Muster {
    /// Takes an island if a gang can try it, and returns whether it did.
    pub fn enlist(&mut self, part: &Part, occasion: Occasion) -> bool {
        let settings = occasion.settings;
        let is_wanted = occasion.is_crowded
            && (settings.method, settings.friction) == (Method::Auto, Friction::Exact)
            && settings.lanes != Lanes::Scalar
            && Size::is_tiny(part);
        let is_pair = |&row: &u32| part.problem.terms(row as usize).len() == 2;
        if !is_wanted || !part.rows.iter().all(is_pair) {
            return false;
        }
        let (start, contacts) = (self.outlines.len(), part.contacts.iter());
        self.outlines
            .extend(contacts.map(|&contact| part.contact_places(contact)));
        self.outlines
            .extend(part.rows.iter().map(|&row| part.row_places(row)));
        self.waiting
            .push((part.contacts.len(), start..self.outlines.len(), part.island));
        true
    }

    /// Solves the islands that were enlisted, and adds to `left` those that no gang could.
    pub fn solve<'a>(
        &mut self,
        part: impl Fn(usize) -> Part<'a>,
        occasion: Occasion,
        answers: &mut Answers,
        left: &mut Vec<usize>,
    ) {
        let (lanes, outlines) = (occasion.settings.lanes, &self.outlines);
        let build = |(contacts, span, _): &(usize, Range<usize>, usize)| {
            (*contacts, &outlines[span.clone()])
        };
        self.waiting
            .sort_unstable_by(|a, b| build(a).cmp(&build(b)).then(a.2.cmp(&b.2)));
        self.gang.take_if(|(own, _)| *own != lanes);
        let alike = self.waiting.chunk_by(|a, b| build(a) == build(b));
        for members in alike.flat_map(|alike| alike.chunks(LANES)) {
            let parts: [_; LANES] =
                std::array::from_fn(|lane| part(members[lane % members.len()].2));
            let job = Job {
                parts: &parts[..members.len()],
                outline: build(&members[0]).1,
                settings: occasion.settings,
                tracing: occasion.tracing,
            };
            let (_, gang) = self
                .gang
                .get_or_insert_with(|| (lanes, new_gang(lanes.level())));
            let outcomes = members.iter().zip(gang.solve(&job, answers));
            left.extend(
                outcomes
                    .filter(|(_, solved)| !solved)
                    .map(|(member, _)| member.2),
            );
        }
        self.waiting.clear();
        self.outlines.clear();
    }
}
