# The commands of the page on shrinking a binary run, and tell the story that the page tells.
# @differs on bfd lld gold: they lack the options
sluice() { XDG_CACHE_HOME=$SLUICE_TEST_FOLDER/cache "$sluice" "$@"; }
page() { (eval "$(sed -n '/^```sh$/,/^```$/{/^```/!p}' "$harness_folder/../../docs/shrinking.md")"); }
succeeds page
says '^[0-9]+ live bytes$' '[0-9]  libc\.a\(regex\.o\)$' '^re_search_internal in libc\.a\(regex\.o\):\(\.text\) is live$' '^app\.o.*regcomp$'
has '>is_number<' cat near.svg
prints number run ./app 42
