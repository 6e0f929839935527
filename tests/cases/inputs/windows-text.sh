# Response files, scripts, version scripts and dynamic lists may have CRLF line ends and a byte-order mark.
# @for start: plain bom
# @differs on bfd lld gold with bom: they read the mark as text
save() { { [[ $start == plain ]] || printf '\xef\xbb\xbf'; sed 's/$/\r/'; } > "$1"; }
compile x.c -fPIC <<< 'int listed, bound, dropped; int get(void) { return listed + bound; }'
save inputs.ld <<< $'INPUT(\nx.o\n)'
save versions <<< $'V1 {\n  # comment\n  global: listed; bound;\n  local: *;\n};'
save list <<< $'{\n  listed;\n};'
save arguments <<< $'-shared\ninputs.ld\n--version-script=versions\n--dynamic-list=list\n-o\nout.so'
silently ld @arguments
prints 'bound@@V1 listed@@V1' exports out.so
has listed relocations out.so
lacks bound relocations out.so
