//! Links with damaged archives.
#![no_main]

sluice_fuzz::target!(sluice_fuzz::Aim::Archive, sluice_fuzz::link);
