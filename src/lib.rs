//! Sluice, an ELF linker.
