//! A walk over the parts of a value: the whole, its fields, their fields, and so on.
//!
//! It serves two ends. A save may lose something of a part, as when JSON rounds a number, so each
//! part's hash is saved as its *print*, by which it can be [repaired](Task::Repair). And values that
//! share many [words](Task::Words) are alike.

use super::printer::{Printer, WHOLE, extend};

pub(super) enum Task<'a> {
    /// Lists the print of each part.
    Prints(&'a mut Vec<u32>),
    /// Lists the hashes of the smallest parts, and of the words and numbers in them.
    Words(&'a mut Vec<u32>),
    /// Copies a part from the other value if that has one of these prints, which are sorted, and the
    /// value's own part has not.
    Repair(&'a [u32]),
}

/// The walk, at one part of a value.
#[allow(missing_debug_implementations, reason = "only expansions use it")]
pub struct Parts<'a> {
    place: u64,
    task: Task<'a>,
}

impl<'a> Parts<'a> {
    pub(super) fn new(task: Task<'a>) -> Self {
        Self { place: WHOLE, task }
    }

    /// Says which variant of an enum the next parts belong to.
    pub fn variant(&mut self, name: &str) {
        self.place = inside(self.place, name);
    }

    /// Visits the part `name`. `print` and `fields` are as the methods of `Merge`.
    pub fn visit<P: Clone>(
        &mut self,
        name: &str,
        (own, other): (&mut P, &P),
        print: impl Fn(&P, &mut Printer<'_>),
        fields: impl FnOnce(&mut P, &P, &mut Self) -> bool,
    ) {
        let outer = self.place;
        let place = inside(outer, name);
        let printed = |part: &P, words| {
            let mut printer = Printer::new(place, words);
            print(part, &mut printer);
            (printer.print(), printer.is_complete())
        };
        self.place = place;
        match &mut self.task {
            Task::Prints(prints) => {
                let (whole, is_complete) = printed(own, None);
                prints.extend(is_complete.then_some(whole));
                fields(own, other, self);
            }
            Task::Words(_) => {
                if !fields(own, other, self)
                    && let Task::Words(all) = &mut self.task
                {
                    let mut words = Vec::new();
                    let (whole, _) = printed(own, Some(&mut words));
                    all.extend(words.into_iter().chain([whole]));
                }
            }
            Task::Repair(prints) => {
                let was_saved = |part| {
                    let (print, is_complete) = printed(part, None);
                    is_complete && prints.binary_search(&print).is_ok()
                };
                if was_saved(own) {
                } else if was_saved(other) {
                    own.clone_from(other);
                } else {
                    fields(own, other, self);
                }
            }
        }
        self.place = outer;
    }
}

/// Returns the print that a walk gives a whole value, unless `print` leaves something out.
pub(super) fn whole_print(print: impl FnOnce(&mut Printer<'_>)) -> Option<u32> {
    let mut printer = Printer::new(inside(WHOLE, ""), None);
    print(&mut printer);
    printer.is_complete().then(|| printer.print())
}

/// Returns the place of the part `name` of what is at `place`.
fn inside(place: u64, name: &str) -> u64 {
    extend(extend(place, name.as_bytes()), b".")
}
