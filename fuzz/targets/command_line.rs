//! Edited command lines and response files.
#![no_main]

sluice_fuzz::target!(sluice_fuzz::Aim::CommandLine, sluice_fuzz::read_command_line);
