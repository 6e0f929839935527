//! Links with edited linker scripts.
#![no_main]

sluice_fuzz::target!(sluice_fuzz::Aim::LinkerScript, sluice_fuzz::link);
