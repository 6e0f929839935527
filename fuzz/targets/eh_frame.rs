//! Links with damage to `.eh_frame` and its relocations.
#![no_main]

sluice_fuzz::target!(sluice_fuzz::Aim::UnwindTable, sluice_fuzz::link);
