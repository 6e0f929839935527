//! Links with changes to any file or argument, each under two schedules.
#![no_main]

sluice_fuzz::target!(sluice_fuzz::Aim::Anything, sluice_fuzz::link_twice);
