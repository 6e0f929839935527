# --why-live gives a shortest chain from a root, through every kind of edge that the collector follows.
# @differs on bfd lld gold: the option is missing or has another format
# @except ppc64le: its start-up code reaches main through a table
export SLUICE_TEST_AUDITS=repeat # eu-elflint needs another linker's output to compare with.
compile main.cc -ffunction-sections -fdata-sections <<'END'
namespace deep { struct Leaf { static int grow(const char *); }; int Leaf::grow(const char *text) { return puts(text); } }
extern "C" {
int far(void) { return deep::Leaf::grow("far"); }
int farther(void) { return far(); }
int near(void) { return deep::Leaf::grow("near"); }
int unused(void) { return near(); }
int listed SECTION("plugins") = 1;
extern int __start_plugins[], tentative;
int first(void);
__attribute__((constructor)) static void early(void) { tentative = 1; }
}
int main() { try { return farther() + near() + first() + *__start_plugins < 0; } catch (...) { return 1; } }
END
compile pair.c -fcommon <<< 'int tentative; int first(void) { return 1; } int second(void) { return 2; }'
why() { link_cxx main.o pair.o -Wl,--gc-sections "${@/#/-Wl,--why-live=}" | sed -E 's/R_\w+ at [^ ]*\/|R_\w+ at //; s/\+0x\w+//'; }

expected='deep::Leaf::grow(char const*) in main.o:(.text._ZN4deep4Leaf4growEPKc) is live
  used by near: main.o:(.text.near)
  used by main: main.o:(.text.main)
  used by _start: Scrt1.o:(.text)
  which is the entry point'
prints "$expected" why 'deep::Leaf::gr*(char const?)'
prints "$expected" why '_ZN4deep*'
prints $'far\nnear' run
has 'used by near: R_\w+ at main\.o:\(\.text\.near\+0x[0-9a-f]+\)' link_cxx main.o pair.o -Wl,--gc-sections,--why-live='*grow*'

prints 'unused in main.o:(.text.unused) is not live' why unused
prints 'no symbol matches --why-live' why absent
succeeds why second puts listed tentative __gxx_personality_v0
says '^  kept with first$' '^puts from .*libc\.so\.6 is live' '^  listed from __start_plugins$' \
    '^tentative in pair\.o:\(COMMON\) is live' '^  which is a section that is always kept$'
has '^  used (to unwind main: main\.o:\(\.eh_frame\)|by \.ARM\.exidx\.text\.main)' why __gxx_personality_v0
has '^  which is exported$' link_cxx main.o pair.o -rdynamic -Wl,--gc-sections,--why-live=unused
has '^  which is named by an option' link_cxx main.o pair.o -Wl,--gc-sections,--why-live=unused,-u,unused
has 'without --gc-sections$' link_cxx main.o pair.o -Wl,--why-live=unused

# The reports leave the output alone.
link_cxx main.o pair.o -Wl,--gc-sections -o plain
succeeds link_cxx main.o pair.o -Wl,--gc-sections,--why-live='*',--size-report=-,--dump-gc-graph=all.json,--why-extract=-
cmp plain a.out
