"""Draws a program from the pool: which units go where, and the options of each link."""

from dataclasses import dataclass, field
from random import Random

from units import NAMES, VERSIONED, Unit

# One option of each line is taken, or none.
FOR_ANY = [
    "--gc-sections",
    "-z,now -z,lazy",
    "-z,norelro -z,relro",
    "-z,separate-code -z,noseparate-code",
    "-z,max-page-size=0x10000 -z,max-page-size=0x200000",
    "--hash-style=sysv --hash-style=gnu --hash-style=both",
    "-s -S -x -X",
    "--no-relax",
    "--build-id=none --build-id=sha1",
    "--sort-common",
]
FOR_DYNAMIC = ["-z,pack-relative-relocs", "--exclude-libs,ALL", "--disable-new-dtags"]
FOR_PROGRAM = ["--export-dynamic --dynamic-list=list"]
# These must not change what a program does, so GNU ld need not know them.
FOR_SLUICE = ["--icf=safe", "--emit-relocs", "--threads=1 --threads=5", "--schedule=random:1"]
MODELS = {"-shared": ["-fPIC"], "-pie": ["-fPIC", "-fPIE"], "-static-pie": ["-fPIC", "-fPIE"]}


@dataclass
class Link:
    """The arguments of a compiler driver."""

    arguments: list[str]
    only_for_sluice: list[str] = field(default_factory=list)


@dataclass
class Plan:
    texts: dict[str, str] = field(default_factory=dict)
    archives: dict[str, list[str]] = field(default_factory=dict)
    # The last makes `a.out`.
    links: list[Link] = field(default_factory=list)


class Planner:
    def __init__(self, seed: int, pool: list[Unit]) -> None:
        self.rng, self.plan = Random(seed), Plan()
        self.has_cxx = self.rng.random() < 0.3
        self.unused = [unit for unit in pool if self.has_cxx or not unit.is_cxx]
        self.rng.shuffle(self.unused)
        self.libraries: list[str] = []
        self.old_versions: set[str] = set()

    def program(self) -> Plan:
        rng = self.rng
        kind = rng.choice(["-pie"] * 5 + ["-no-pie"] * 5 + ["-static", "-static-pie"])
        self.plan.texts["list"] = f"{{ {'; '.join(rng.sample(NAMES, 6))}; }};"
        is_dynamic = not kind.startswith("-static")
        count = rng.choice([0, 1, 1, 2]) * is_dynamic
        # One library might then call the other's function without naming a version. The loader would choose
        # by whether the call goes through the slot that holds the function's address.
        if count == 2 and kind == "-no-pie":
            self.unused = [unit for unit in self.unused if not unit.defines_versions]
        for number in range(count):
            self.library(f"lib{number}.so")
        inputs, _ = self.inputs("program", kind)
        self.link([kind, "../pool/main.o", *inputs], FOR_ANY + (FOR_DYNAMIC + FOR_PROGRAM) * is_dynamic)
        return self.plan

    def library(self, name: str) -> None:
        rng = self.rng
        inputs, units = self.inputs(name, "-shared")
        if any(unit.defines_versions for unit in units) or rng.random() < 0.3:
            plain = rng.sample([name for name in NAMES if name not in VERSIONED], 6)
            local = f"local: {plain[0]}; {rng.choice(['old_*', 'local*', '_Z*'])};"
            script = f"V1 {{ global: {plain[1]}; {plain[2]}; {local} }}; V2 {{ {plain[3]}; }} V1;"
            self.plan.texts[f"{name}.versions"] = script
            inputs.append(f"-Wl,--version-script={name}.versions")
        bindings = []
        # With GNU ld, which copy of a unique thread-local the program then uses depends on its TLS model.
        if not any(unit.is_cxx for unit in units):
            bindings += ["-Bsymbolic"]
        # GNU ld does not apply these to an indirect function.
        if not any(unit.defines_indirect_function for unit in units):
            bindings += ["-Bsymbolic-functions"]
            # Nor does its list match a name that `.symver` defines.
            bindings += ["--dynamic-list=list"] * (not any(unit.defines_versions for unit in units))
        choices = FOR_ANY + FOR_DYNAMIC + [" ".join(bindings)] * bool(bindings)
        self.link(["-shared", "-o", name, f"-Wl,-soname,{name}", *inputs], choices)
        self.libraries.append(name)

    def link(self, arguments: list[str], choices: list[str]) -> None:
        def draw(lines: list[str]) -> list[str]:
            return [f"-Wl,{self.rng.choice(line.split())}" for line in lines if self.rng.random() < 0.3]

        options, more = draw(choices), draw(FOR_SLUICE)
        if "-Wl,-s" in options:
            more = [option for option in more if option != "-Wl,--emit-relocs"]
        runtime = ["-lstdc++"] * self.has_cxx
        self.plan.links.append(Link([*options, *arguments, *runtime, "-Wl,-rpath,$ORIGIN"], more))

    def inputs(self, module: str, kind: str) -> tuple[list[str], list[Unit]]:
        """The objects, archives and libraries of one module, in a random order."""
        rng, units = self.rng, self.take(kind)
        groups = [[f"-Wl,--{rng.choice(['', 'no-'])}as-needed", name] for name in self.libraries]
        rest = list(units)
        certain: list[Unit] = []
        while rest:
            count, form = rng.randint(1, 3), rng.random()
            some, rest = rest[:count], rest[count:]
            paths, name = [unit.path for unit in some], f"{module}.{len(groups)}"
            if form < 0.45 and certain:
                self.plan.archives[f"{name}.a"] = paths
                groups.append([f"{name}.a"])
                continue
            certain += some
            if form < 0.55:
                self.plan.archives[f"{name}.a"] = paths
                groups.append(["-Wl,--whole-archive", f"{name}.a", "-Wl,--no-whole-archive"])
            elif form < 0.65:
                self.plan.links.append(Link(["-r", "-o", f"{name}.o", *paths]))
                groups.append([f"{name}.o"])
            else:
                groups += [[path] for path in paths]
        rng.shuffle(groups)
        words = [word for group in groups for word in group]
        if rng.random() < 0.3:
            words = ["-Wl,--start-group", *words, "-Wl,--end-group"]
        if kind == "-shared":
            self.old_versions.update(*(unit.old_definitions for unit in certain))
        else:
            words += self.libraries
        return words + ["../pool/spares.a"] * (kind != "-shared" or rng.random() < 0.4), units

    def take(self, kind: str) -> list[Unit]:
        """Units that can be in one module."""
        units: list[Unit] = []
        count = self.rng.randint(2, 8)
        for unit in list(self.unused):
            fits = unit.model in MODELS.get(kind, [unit.model]) and (
                kind == "-shared" or not unit.defines_versions
            )
            clashes = any(unit.strong & other.strong for other in units)
            if fits and not clashes and unit.old_references <= self.old_versions and len(units) < count:
                units.append(unit)
                self.unused.remove(unit)
        return units
