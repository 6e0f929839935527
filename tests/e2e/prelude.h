/* Included before every C and C++ source that a case compiles. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <assert.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#define WEAK __attribute__((weak))
#define HIDDEN __attribute__((visibility("hidden")))
#define PROTECTED __attribute__((visibility("protected")))
#define SECTION(name) __attribute__((section(name), used))
#define ALIGNED(bytes) __attribute__((aligned(bytes)))

/* The address as the linker gave it, hidden from what the compiler assumes about addresses. */
#define ADDRESS(pointer) ({ volatile uintptr_t address_ = (uintptr_t)(pointer); address_; })

/* Where a function starts. On Arm, bit 0 of a pointer to it names its instruction set. */
#ifdef __arm__
#define CODE_ADDRESS(function) (ADDRESS(function) & ~1u)
#else
#define CODE_ADDRESS(function) ADDRESS(function)
#endif
