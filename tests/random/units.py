"""The pool of C and C++ units that programs are drawn from. All take names from the same short lists."""

from dataclasses import dataclass, field
from random import Random

FUNCTIONS = [f"function{number}" for number in range(6)]
VARIABLES = [f"variable{number}" for number in range(5)]
THREAD_LOCALS = [f"local{number}" for number in range(4)]
# These have the versions V1 and V2.
VERSIONED = ["versioned0", "versioned1"]
# GNU ld may give an indirect function two addresses, so these are only called.
INDIRECT = FUNCTIONS[:2]
# If a library has a weak definition of a common symbol, GNU ld's choice depends on the kind of relocation. So
# these have none.
COMMON = VARIABLES[:2]
NAMES = FUNCTIONS + VARIABLES + THREAD_LOCALS + VERSIONED

PROLOGUE = """
#ifdef __cplusplus
extern "C" {
#endif
void say(const char *, long), enrol(const char *, void (*)(void)), see(const char *, const void *, long);
extern void (*thrower)(void);
"""

CXX = """
}
struct Base { virtual int kind() const { return 1; } virtual ~Base() {} };
template <int N> struct Derived : Base { int kind() const override { return N; } };
template <int N> __attribute__((noinline)) int count() { static int calls = N * 100; return ++calls; }
struct Noisy {
    const char *name;
    Noisy(const char *name) : name(name) { say(name, 1); }
    ~Noisy() { say(name, 0); }
};
inline thread_local Noisy for_each_thread("thread");
inline int shared_counter = 7;
static Noisy for_the_program("object of UNIT");
static void fail() { Noisy unwound("unwound in UNIT"); throw Derived<KIND>(); }
static void more() {
    say(for_each_thread.name, count<KIND>() + ++shared_counter);
    try {
        if (thrower) thrower();
    } catch (const Base &caught) {
        say("caught", caught.kind() * 2 + !dynamic_cast<const Derived<KIND> *>(&caught));
    }
    thrower = fail;
}
extern "C" {
"""


@dataclass
class Unit:
    name: str
    is_cxx: bool = False
    # -fPIC, -fPIE or -fno-pie.
    model: str = "-fPIC"
    compiler: str = "gcc"
    flags: list[str] = field(default_factory=list)
    source: str = ""
    strong: set[str] = field(default_factory=set)
    # Such a unit belongs in a library that has a version script.
    defines_versions: bool = False
    defines_indirect_function: bool = False
    # The names whose version V1 it defines, and those for which it asks.
    old_definitions: set[str] = field(default_factory=set)
    old_references: set[str] = field(default_factory=set)

    @property
    def path(self) -> str:
        return f"../pool/{self.name}.o"


def definition(name: str, value: int, attributes: str = "") -> str:
    if name in VARIABLES or name in THREAD_LOCALS:
        storage = "__thread " if name in THREAD_LOCALS else ""
        return f"{attributes} {storage}long {name} __attribute__((aligned({alignment(name)}))) = {value};"
    return f"{attributes} __attribute__((noinline)) long {name}(void) {{ return {value}; }}"


def alignment(name: str) -> int:
    return 8 << int(name[-1]) if name in VARIABLES or name in THREAD_LOCALS else 1


def use(name: str, rng: Random, is_weak: bool = False) -> tuple[str, str]:
    """What goes outside the unit's function, and what goes inside."""
    is_data = name in VARIABLES or name in THREAD_LOCALS
    outside, inside = "", f'say("{name}", {f"++{name}" if is_data else f"{name}()"});'
    address = f"(const void *)&{name}"
    if name not in THREAD_LOCALS and rng.random() < 0.3:
        outside = f"static const void *{rng.choice(['', 'const'])} volatile to_{name} = {address};"
        address = f"to_{name}"
    if is_weak:
        inside = f"if ({address}) {inside}"
    if name in INDIRECT:
        inside += f' if ({address}) say("{name}", ((long (*)(void)){address})());'
    elif outside or rng.random() < 0.5:
        inside += f' see("&{name}", {address}, {alignment(name)});'
    return outside, inside


def define(unit: Unit, name: str, value: int, rng: Random) -> str:
    if name in VERSIONED:
        unit.defines_versions = True
        unit.strong.add(name)
        unit.old_definitions.add(name)
        forms = [(f"old_{name}", "@V1", value), (f"new_{name}", "@@V2", -value)]
        return "\n".join(
            f'{definition(own, result)} __asm__(".symver {own}, {name}{version}");'
            for own, version, result in forms
        )
    if name in COMMON and not unit.is_cxx and rng.random() < 0.6:
        return f"long {name} __attribute__((common, aligned({alignment(name)})));"
    is_weak = name not in COMMON and rng.random() < 0.6
    attributes = "__attribute__((weak))" if is_weak else ""
    unit.strong |= set() if is_weak else {name}
    if rng.random() < 0.12:
        attributes += ' __attribute__((visibility("hidden")))'
    if name in INDIRECT and not is_weak and not unit.is_cxx:
        unit.defines_indirect_function = True
        chooser = f"static long (*choose_{name}(void))(void) {{ return chosen_{name}; }}"
        indirect = f'{attributes} long {name}(void) __attribute__((ifunc("choose_{name}")));'
        return f"{definition(f'chosen_{name}', value, 'static')} {chooser} {indirect}"
    return definition(name, 0 if name not in FUNCTIONS and rng.random() < 0.3 else value, attributes)


def random_unit(number: int, is_x86: bool) -> Unit:
    rng = Random(number)
    unit = Unit(f"unit{number}", number % 4 == 0, rng.choice(["-fPIC"] * 3 + ["-fPIE", "-fno-pie"]))
    unit.compiler = rng.choice(["gcc", "gcc", "clang"])
    choices = [
        ["-O0", "-O1", "-O2"],
        ["", "-g"],
        ["", "-ffunction-sections -fdata-sections"],
        ["", "", "-fno-plt"],
    ]
    choices.append(["", "", "", "-ftls-model=initial-exec"])
    if is_x86 and unit.compiler == "gcc":
        choices += [
            ["", "-mtls-dialect=gnu2"],
            ["", "-fcf-protection"],
            ["", "", "-Wa,-mrelax-relocations=no"],
        ]
    unit.flags = " ".join(map(rng.choice, choices)).split()

    outside, inside = [PROLOGUE], []
    for name in rng.sample(NAMES, rng.randint(2, 7)):
        is_weak = False
        if rng.random() < 0.4 and (name not in VERSIONED or unit.model == "-fPIC"):
            outside.append(define(unit, name, number * 1000, rng))
            if name in VERSIONED or rng.random() < 0.3:
                continue
        else:
            is_weak = name not in THREAD_LOCALS and rng.random() < 0.2
            storage = "__thread" if name in THREAD_LOCALS else ""
            declarator = name if name in VARIABLES or name in THREAD_LOCALS else f"{name}(void)"
            outside.append(f"extern {storage} long {declarator} {'__attribute__((weak))' * is_weak};")
            if name in VERSIONED and not is_weak and rng.random() < 0.4:
                unit.old_references.add(name)
                outside.append(f'__asm__(".symver {name}, {name}@V1");')
        before, statement = use(name, rng, is_weak)
        outside.append(before)
        inside.append(statement)

    outside.append(
        CXX.replace("KIND", str(rng.randint(2, 4))) if unit.is_cxx else "static void more(void) {}"
    )
    priority = rng.choice(["", "", f"({rng.randint(101, 104)})"])
    outside.append(f"""
        static __thread long own = {rng.choice([0, number])},
            other __attribute__((aligned({8 << number % 5})));
        static void visit(void) {{
            say("{"a common ending"[number % 9 :]}", ++own + (other += 2));
            {" ".join(inside)}
            more();
        }}
        __attribute__((constructor{priority})) static void begin(void) {{ enrol("UNIT", visit); }}
        __attribute__((destructor{priority})) static void end(void) {{ say("end of UNIT", 0); }}
    """)
    unit.source = "\n".join(outside).replace("UNIT", unit.name) + "}" * unit.is_cxx
    return unit


def spares() -> list[Unit]:
    """One definition of each name, for an archive that comes last."""
    weak = "__attribute__((weak))"
    return [
        Unit(f"spare_{name}", source=definition(name, 999, weak * (name not in COMMON))) for name in NAMES
    ]
