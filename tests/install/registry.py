#!/usr/bin/env python3
"""Usage: registry.py FOLDER CRATE...

Makes one of cargo's local registries from `.crate` files.
"""

import hashlib
import json
import sys
import tarfile
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

KINDS = {"dependencies": "normal", "build-dependencies": "build", "dev-dependencies": "dev"}


def manifest_of(crate: Path) -> dict[str, Any]:
    with tarfile.open(crate) as archive:
        file = archive.extractfile(f"{crate.stem}/Cargo.toml")
        assert file
        return tomllib.load(file)


def dependencies(manifest: dict[str, Any]) -> Iterator[dict[str, Any]]:
    for target, tables in [(None, manifest), *manifest.get("target", {}).items()]:
        for table, kind in KINDS.items():
            for name, asked in tables.get(table, {}).items():
                yield {
                    "name": name,
                    "package": asked.get("package"),
                    "req": asked["version"],
                    "features": asked.get("features", []),
                    "optional": asked.get("optional", False),
                    "default_features": asked.get("default-features", asked.get("default_features", True)),
                    "target": target,
                    "kind": kind,
                }


def index_path(name: str) -> str:
    folder = {1: "1", 2: "2", 3: f"3/{name[0]}"}.get(len(name), f"{name[:2]}/{name[2:4]}")
    return f"{folder}/{name}".lower()


def add(registry: Path, crate: Path) -> None:
    manifest, contents = manifest_of(crate), crate.read_bytes()
    package = manifest["package"]
    entry = {
        "name": package["name"],
        "vers": package["version"],
        "deps": list(dependencies(manifest)),
        "features": manifest.get("features", {}),
        "links": package.get("links"),
        "cksum": hashlib.sha256(contents).hexdigest(),
    }
    index = registry / "index" / index_path(package["name"])
    index.parent.mkdir(parents=True, exist_ok=True)
    with index.open("a") as versions:
        print(json.dumps(entry), file=versions)
    (registry / crate.name).write_bytes(contents)


if __name__ == "__main__":
    for crate in sys.argv[2:]:
        add(Path(sys.argv[1]), Path(crate))
