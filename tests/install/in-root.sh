# What `run` does inside the bare Debian root. The checkout is /root/sluice.
set -euo pipefail
checkout=/root/sluice
source $checkout/tests/install/pages.sh
get() { apt-get install -qq -y --no-install-recommends "$@" > /dev/null; }

# Everything that the packages have beside the linker itself.
check_package() {
    [[ $(sluice --print-ld-dir) == "$1/libexec/sluice" ]]
    follow_builds
    clang -fuse-ld=sluice tests/install/project/hello.c -o /tmp/hello
    is_ours /tmp/hello
    sluice-dag --version
    man ld.sluice | grep -- --print-ld-dir
    bash -ec 'source /usr/share/bash-completion/bash_completion; _completion_loader sluice || true; complete -p sluice | grep _sluice'
}

echo '== The README, with only what it asks for'
apt-get update -qq
get gcc libc6-dev
cd $checkout
follow README.md 'cargo install'
is_ours target/hello

echo '== The builds that it lists'
get bash-completion clang cmake git make man-db meson
follow_builds
cargo uninstall sluice-ld

echo '== The packages'
follow docs/install.md .ci/package
follow docs/install.md 'apt-get install'
check_package /usr
apt-get purge -qq -y sluice-ld > /dev/null
hash -r
[[ ! -e /usr/libexec/sluice && ! -e /usr/bin/sluice ]]
follow docs/install.md 'tar '
check_package /usr/local
