//! Links with damaged objects.
#![no_main]

sluice_fuzz::target!(sluice_fuzz::Aim::Object, sluice_fuzz::link);
