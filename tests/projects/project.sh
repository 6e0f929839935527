# What the scripts in this folder share. Sourcing it enters the project's own folder, `$work`, and makes
# Sluice the `ld` of gcc, clang and make. Sources and objects stay there, so a second run only links and tests.
set -euo pipefail
shopt -s extglob inherit_errexit

projects=$(realpath "$(dirname "${BASH_SOURCE[0]}")")
cache=${SLUICE_PROJECTS:-${XDG_CACHE_HOME:-$HOME/.cache}/sluice-projects}
jobs=${SLUICE_PROJECT_JOBS:-$(nproc)}
project=$(basename "$0")

# The tests need no fast code and no debug information, and both take long to compile.
flags=-O0
if [[ ${1:-} == --lto ]]; then project+=-lto flags='-O1 -flto'; fi

if [[ -z ${SLUICE_TEST_BINARY:-} ]]; then
    (cd "$projects/../.." && cargo build --quiet --release --locked --bin sluice)
    SLUICE_TEST_BINARY=$(cd "$projects/../.." && realpath "${CARGO_TARGET_DIR:-target}/release/sluice")
fi
sluice=$(realpath "$SLUICE_TEST_BINARY")
gnu_ld=$(command -v ld.bfd)

work=$cache/$project
mkdir -p "$work"/{bin,chosen}
cd "$work"
ln -sf "$projects/witness" bin/ld
export PATH=$work/bin:$PATH COMPILER_PATH=$work/bin SLUICE_PROJECT_FOLDER=$work LC_ALL=C

# choose_linker PROGRAM: what `ld` stands for from now on.
choose_linker() { ln -sf "$1" "$work/chosen/ld"; }
choose_linker "$sluice"

fail() {
    printf '%s\n' "${@/#/$project: }" >&2
    exit 1
}

# require PACKAGE...
require() { "$projects/../require" "$@"; }

# step NAME COMMAND...: keeps the command's output in NAME.log, and shows the end of it after a failure.
step() {
    local log=$work/$1.log status
    echo "$project: $1" >&2
    # In a condition, bash would ignore `set -e` throughout the command.
    set +e
    (set -e && "${@:2}") > "$log" 2>&1 < /dev/null
    status=$?
    set -e
    ((status == 0)) || { tail -30 "$log" >&2 && fail "$1 failed; see $log"; }
}

# once NAME COMMAND...: a step that is left out if an earlier run finished it.
once() {
    [[ ! -e $work/$1.done ]] || return 0
    step "$@"
    touch "$work/$1.done"
}

# unpack ARCHIVE: into `$work/source`.
unpack() {
    rm -rf "$work/source"
    mkdir "$work/source"
    tar -xf "$1" -C "$work/source" --strip-components=1
}

# unpack_debian_source PACKAGE: the upstream release, from the system's mirror. apt's own lists are left alone.
unpack_debian_source() {
    local folder=$work/download
    local apt=(apt-get -o Dir::Etc::SourceList="$folder/sources.list" -o Dir::Etc::SourceParts=-
               -o Dir::State::Lists="$folder/lists" -o Dir::Cache="$folder")
    mkdir -p "$folder/lists/partial"
    apt-get indextargets --no-release-info --format '$(REPO_URI) $(RELEASE) $(COMPONENT)' 'Created-By: Packages' |
        awk -v release="$(. /etc/os-release && echo "$VERSION_CODENAME")" \
            '$2 == release && $3 == "main" { print "deb-src", $0; exit }' > "$folder/sources.list"
    "${apt[@]}" update
    (cd "$folder" && "${apt[@]}" source --download-only "$1")
    unpack "$folder/$1"_*.orig.tar.@(gz|bz2|xz)
    rm -r "$folder"
}

# linked_by_sluice FILE...
linked_by_sluice() {
    local file
    for file; do
        grep -q Sluice <(readelf -p .comment "$file" 2>&1) || fail "Sluice did not link $file"
    done
}

# remove_linked_files: so that the next build links everything again, from the objects that it has.
remove_linked_files() {
    local file
    touch "$work/linked"
    while read -r file; do
        # For a file that libtool keeps in .libs, make knows only a stand-in: a script, or NAME.la.
        rm -f "$file" "${file/\/.libs\//\/}"
        [[ $file != */.libs/*.so* ]] || rm -f "$(sed 's|/\.libs/|/|; s|\(-[0-9.]*\)\?\.so[0-9.]*$|.la|' <<< "$file")"
    done < "$work/linked"
    rm -rf "$work"/{linked,exports}
}

# programs_and_libraries FOLDER FIND-TEST...: whoever linked them.
programs_and_libraries() {
    find "$1" -type f -executable "${@:2}" -exec file --no-pad --separator $'\t' {} + |
        awk -F '\t' '$2 ~ /ELF.*(executable|shared object)/ { print $1 }'
}

# same_exports: each shared library exports what GNU ld's does. `witness` has listed both.
same_exports() {
    diff -ru "$work"/exports/{gnu,sluice} >&2 || fail "the exports differ from GNU ld's"
    echo "$project: $(find "$work/exports/sluice" -type f | wc -l) shared libraries export the same" \
        "$(cat "$work"/exports/sluice/* | wc -l) symbols and versions as with GNU ld"
}

# dejagnu_results FILE.sum...: in the form that `prove` reads, with each .exp file as a group.
dejagnu_results() {
    awk '/^Running .*\.exp \.\.\.$/ { group = $2; sub(/.*\//, "", group) }
         /^PASS: / { $1 = ""; print "PASS", group $0 }
         /^(FAIL|UNRESOLVED|ERROR): / { $1 = ""; print "FAIL", group $0 }' "$@"
}

# prove: the whole check. It calls these functions of the project's script, all but the first in `$work/build`:
#   fetch              fills `$work/source`
#   configure
#   build              makes the project and its test programs
#   check [GROUP...]   runs the project's tests, or those groups of them
#   results            prints `PASS GROUP [NAME]` or `FAIL GROUP [NAME]` for each test of the last `check`
prove() {
    local linked groups
    require binutils file g++ make
    once fetch fetch
    mkdir -p build
    cd build
    once configure configure

    remove_linked_files
    touch "$work/started"
    step build build
    mapfile -t linked < <(programs_and_libraries . -newer "$work/started")
    ((${#linked[@]})) || fail "nothing was linked"
    linked_by_sluice "${linked[@]}"
    echo "$project: Sluice linked all ${#linked[@]} programs and libraries"
    same_exports

    step check check
    results | sort -u > "$work/sluice.results"
    grep -q ^PASS "$work/sluice.results" || fail "no test passed; see $work/check.log"
    mapfile -t groups < <(awk '$1 == "FAIL" { print $2 }' "$work/sluice.results" | uniq)
    if ((${#groups[@]})); then
        choose_linker "$gnu_ld"
        remove_linked_files
        step build-with-gnu-ld build
        step check-with-gnu-ld check "${groups[@]}"
        results | sort -u > "$work/gnu.results"
        ! comm -23 "$work"/{sluice,gnu}.results | grep ^FAIL >&2 || fail "these tests do not fail with GNU ld"
    fi
    echo "$project: $(grep -c ^PASS "$work/sluice.results") tests pass;" \
        "$(grep -c ^FAIL "$work/sluice.results") fail, and do so with GNU ld too"
}
