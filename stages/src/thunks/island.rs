//! The thunks and moved instructions at the end of one stretch of code.

use super::{Key, Site, Stretch};
use crate::diagnostic::{Problem, Result};
use crate::elf::{Cursor, Rela, Unaligned, align_up};
use crate::ids::{Map, SectionId, Set};
use crate::layout::Placement;
use crate::locate::{Image, Location};
use crate::relocate::{Relocator, Window};
use crate::target::{Erratum, Instruction, Mapping, Target, ThunkRules};

const INSTRUCTION_SIZE: u64 = size_of::<Instruction>() as u64;

pub struct Island {
    stretch: Stretch,
    /// Where the host is in the latest layout, and the address of the first resident.
    host: Placement,
    address: u64,
    /// In the order that they were asked for, each with its offset.
    residents: Vec<(u64, Resident)>,
    size: u64,
    thunks: Map<Key, u64>,
    moved: Set<(SectionId, u64)>,
}

#[derive(Clone, Copy)]
pub enum Resident {
    /// With the first branch that wanted it, which tells its destination in any layout.
    Thunk(Key, Site),
    /// The instruction at this relocation, which may be a blank one, and a branch back to the next.
    Moved(Site),
}

/// The island of the stretch that a place is in.
pub fn serving(islands: &[Island], place: Placement) -> Option<usize> {
    let index = islands.partition_point(|island| island.host < place);
    islands.get(index).filter(|island| island.host.output() == place.output()).map(|_| index)
}

/// The same, for an address.
pub fn near(islands: &[Island], image: &Image, address: u64) -> Option<usize> {
    islands.iter().position(|island| {
        (image.layout.outputs[island.host.output()].address..island.address).contains(&address)
    })
}

impl Island {
    pub fn new(stretch: Stretch) -> Self {
        let (thunks, moved) = Default::default();
        Self {
            stretch,
            host: Placement::new(0, 0),
            address: 0,
            residents: Vec::new(),
            size: 0,
            thunks,
            moved,
        }
    }

    /// Takes its position from a new layout.
    pub fn follow(&mut self, image: &Image) {
        self.host = image.layout.placements.of_plain(self.stretch.host);
        self.address =
            align_up(image.address(self.host).wrapping_add(self.stretch.host_size), self.stretch.alignment);
    }

    pub fn is_empty(&self) -> bool {
        self.residents.is_empty()
    }

    pub fn address_of(&self, key: Key) -> Option<u64> {
        self.thunks.get(&key).map(|offset| self.address + offset)
    }

    pub fn has(&self, resident: &Resident) -> bool {
        match resident {
            Resident::Thunk(key, _) => self.thunks.contains_key(key),
            Resident::Moved(site) => self.moved.contains(&(site.section, site.relocation.r_offset)),
        }
    }

    pub fn add(&mut self, resident: Resident, rules: &ThunkRules) {
        if self.has(&resident) {
            return;
        }
        match resident {
            Resident::Thunk(key, _) => _ = self.thunks.insert(key, self.size),
            Resident::Moved(site) => _ = self.moved.insert((site.section, site.relocation.r_offset)),
        }
        self.residents.push((self.size, resident));
        self.size += resident.size(rules);
    }

    pub fn marks(&self, mapping: &Mapping) -> impl Iterator<Item = (&'static str, Location)> {
        let start = Location { address: self.address, output: self.host.output() as u32 };
        self.residents.iter().flat_map(move |&(offset, resident)| {
            let marks =
                if let Resident::Thunk(key, _) = resident { (mapping.of_thunk)(key.form) } else { &[] };
            marks.iter().map(move |&(name, inner)| (name, start.plus(offset + inner)))
        })
    }

    /// The section that has to grow, if any, and its new size.
    pub fn host_with_size(&self, erratum: Option<&Erratum>) -> Option<(SectionId, u64)> {
        let Stretch { host, host_size, alignment, is_last } = self.stretch;
        // Moving the code that follows by whole periods puts none of it at risk anew.
        let unit = erratum.filter(|_| !is_last).map_or(alignment, |erratum| erratum.period);
        (!self.is_empty()).then(|| (host, host_size + align_up(alignment - 1 + self.size, unit)))
    }

    /// Its own bytes, and the branches that replace the moved instructions, each with its offset in the file.
    pub fn write<T: Target>(
        &self,
        image: &Image,
        islands: &[Self],
        rules: &ThunkRules,
    ) -> Result<Vec<(u64, Vec<u8>)>> {
        let output = &image.layout.outputs[self.host.output()];
        let in_file = |address: u64| output.offset + (address - output.address);
        let (mut bytes, mut edits) = (vec![0; self.size as usize], Vec::new());
        for &(offset, resident) in &self.residents {
            let (Resident::Thunk(_, site) | Resident::Moved(site)) = resident;
            let (address, view) = (self.address + offset, image.sections.view(&image.resolved, site.section));
            let (relocator, input_offset) = (Relocator::new(image, site.section), site.relocation.r_offset);
            let place = image.section_address(site.section).wrapping_add(input_offset);
            let out = &mut Cursor::new(&mut bytes[offset as usize..][..resident.size(rules) as usize]);
            let written = match resident {
                Resident::Thunk(key, _) => {
                    relocator.route::<T>(&site.relocation, place).ok().and_then(|(_, route, _)| {
                        let landing = rules.landing.filter(|&form| form != key.form).and_then(|form| {
                            islands[near(islands, image, route.destination)?].address_of(Key { form, ..key })
                        });
                        (rules.write)(out, key.form, address, landing.unwrap_or(route.destination))
                    })
                }
                Resident::Moved(_) => {
                    let bytes = out.take(INSTRUCTION_SIZE as usize);
                    bytes.copy_from_slice(&view.contents()?[input_offset as usize..][..bytes.len()]);
                    relocator.apply::<T>(
                        &[Unaligned::<Rela>(site.relocation)],
                        Window { bytes, input_offset, address },
                    )?;
                    rules.erratum.as_ref().and_then(|Erratum { jump, .. }| {
                        edits.push((in_file(place), jump(place, address)?.into()));
                        out.put_bytes(&jump(address + INSTRUCTION_SIZE, place + INSTRUCTION_SIZE)?);
                        Some(())
                    })
                }
            };
            let problem = || Problem::Limit("this section is so large that a branch cannot leave it".into());
            written.ok_or_else(|| problem().at(view.place(Some(input_offset))))?;
        }
        edits.push((in_file(self.address), bytes));
        Ok(edits)
    }
}

impl Resident {
    fn size(&self, rules: &ThunkRules) -> u64 {
        match self {
            Self::Thunk(key, _) => (rules.size)(key.form),
            Self::Moved(_) => 2 * INSTRUCTION_SIZE,
        }
    }
}
