"""Installs the Debian packages that the jobs and checks need."""

import os
import subprocess


def require(packages: list[str]) -> None:
    if missing := [package for package in packages if not is_installed(package)]:
        apt = [*(["sudo"] if os.geteuid() else []), "apt-get", "-qq", "-o", "DPkg::Lock::Timeout=600"]
        subprocess.run([*apt, "update"], stdout=2, check=True)
        subprocess.run([*apt, "install", "-y", "--no-install-recommends", *missing], stdout=2, check=True)


def is_installed(package: str) -> bool:
    query = ["dpkg-query", "--show", "--showformat=${db:Status-Status}\n", package]
    return "installed" in subprocess.run(query, capture_output=True, text=True, check=False).stdout.split()
