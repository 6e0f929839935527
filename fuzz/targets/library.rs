//! Links with damaged shared libraries.
#![no_main]

sluice_fuzz::target!(sluice_fuzz::Aim::Library, sluice_fuzz::link);
