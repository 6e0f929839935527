# Runs the commands that the README and the manual give, as they are written there. `checkout` is where they are.

# block PAGE PATTERN: the first block of shell commands in the page that has a match.
block() {
    awk -v pattern="$2" '
        /^```/ { if (inside && text ~ pattern) { printf "%s", text; found = 1; exit } inside = /^```sh/; text = ""; next }
        inside { text = text $0 "\n" }
        END { exit !found }' "$checkout/$1"
}

# follow PAGE PATTERN
follow() {
    local commands
    commands=$(block "$@")
    bash -euxo pipefail -c "$commands"
}

# is_ours PROGRAM: it runs, and Sluice linked it.
is_ours() {
    [[ $("$1") == hello ]]
    readelf -p .comment "$1" | grep -i sluice
}

# Each line of the README's list of builds, in a new copy of a small project.
follow_builds() {
    local commands command folder
    commands=$(block README.md meson)
    while read -r -u 3 command; do
        folder=$(mktemp -d)
        cp -R "$checkout/tests/install/project/." "$folder"
        (cd "$folder" && bash -euxc "$command")
        is_ours "$(find "$folder" -type f '(' -name hello -o -name a.out ')' -not -path '*/CMakeFiles/*' -print -quit)"
        rm -r "$folder"
    done 3<<< "$commands"
}
