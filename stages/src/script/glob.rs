//! Shell wildcards over bytes: `*`, `?`, `[a-z]`, `[!a-z]` and `\` escapes.

pub struct Glob(Vec<Step>);

enum Step {
    Literal(Vec<u8>),
    AnyByte,
    Class { ranges: Vec<(u8, u8)>, negated: bool },
    Star,
}

/// Bytes that every name which matches a glob contains.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Fragment<'a> {
    pub bytes: &'a [u8],
    pub at_start: bool,
}

impl Glob {
    pub fn new(mut text: &[u8]) -> Self {
        let mut steps = Vec::new();
        while !text.is_empty() {
            let step;
            (step, text) = match text {
                [b'*', rest @ ..] => (Step::Star, rest),
                [b'?', rest @ ..] => (Step::AnyByte, rest),
                // A bracket that is never closed stands for itself.
                [b'[', rest @ ..] => class(rest).unwrap_or((Step::Literal(vec![b'[']), rest)),
                [b'\\', byte, rest @ ..] | [byte, rest @ ..] => (Step::Literal(vec![*byte]), rest),
                [] => break,
            };
            match (steps.last_mut(), step) {
                (Some(Step::Literal(run)), Step::Literal(more)) => run.extend(more),
                (_, step) => steps.push(step),
            }
        }
        Self(steps)
    }

    /// Takes at most (length of the glob) x (length of the name) steps. After a mismatch only the latest
    /// star takes another byte, since it can absorb whatever an earlier one could have.
    pub fn matches(&self, mut name: &[u8]) -> bool {
        let mut steps = &self.0[..];
        let mut retry = None;
        loop {
            match steps {
                [] if name.is_empty() => return true,
                [Step::Star] => return true,
                [Step::Star, rest @ ..] => (steps, retry) = (rest, Some((rest, name))),
                [step, rest @ ..] if let Some(tail) = step.consume(name) => (steps, name) = (rest, tail),
                _ => {
                    let Some((after_star, [_, tail @ ..])) = retry else { return false };
                    (steps, name, retry) = (after_star, tail, Some((after_star, tail)));
                }
            }
        }
    }

    pub fn fragments(&self) -> impl Iterator<Item = Fragment<'_>> {
        self.0.iter().enumerate().filter_map(|(index, step)| match step {
            Step::Literal(bytes) => Some(Fragment { bytes, at_start: index == 0 }),
            _ => None,
        })
    }
}

impl Step {
    /// What is left of `name` if it starts with this step.
    fn consume<'a>(&self, name: &'a [u8]) -> Option<&'a [u8]> {
        match self {
            Self::Literal(bytes) => name.strip_prefix(&bytes[..]),
            Self::AnyByte | Self::Star => name.get(1..),
            Self::Class { ranges, negated } => {
                let (byte, tail) = name.split_first()?;
                (ranges.iter().any(|(low, high)| (low..=high).contains(&byte)) != *negated).then_some(tail)
            }
        }
    }
}

/// Reads what follows a `[`. A `]` in first place and a `-` in first or last place are plain members.
fn class(text: &[u8]) -> Option<(Step, &[u8])> {
    let negated = matches!(text, [b'!' | b'^', ..]);
    let mut text = &text[usize::from(negated)..];
    let mut ranges = Vec::new();
    loop {
        if let ([b']', rest @ ..], false) = (text, ranges.is_empty()) {
            return Some((Step::Class { ranges, negated }, rest));
        }
        let (low, rest) = member(text)?;
        let (high, rest) = match rest {
            [b'-', next, ..] if *next != b']' => member(&rest[1..])?,
            _ => (low, rest),
        };
        ranges.push((low, high));
        text = rest;
    }
}

fn member(text: &[u8]) -> Option<(u8, &[u8])> {
    match text {
        [b'\\', byte, rest @ ..] | [byte, rest @ ..] => Some((*byte, rest)),
        [] => None,
    }
}
