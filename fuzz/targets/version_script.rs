//! Links with edited version scripts, dynamic lists and ordering files.
#![no_main]

sluice_fuzz::target!(sluice_fuzz::Aim::VersionScript, sluice_fuzz::link);
