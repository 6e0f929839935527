# --package-metadata puts JSON in a note that a core dump keeps.
# @differs on lld: version 14 lacks the option
compile main.c <<< 'int main(void) { return 0; }'
link main.o -Xlinker --package-metadata='{"type":"deb","name":"x"}'
has 'FDO.*Packaging Metadata: \{"type":"deb","name":"x"\}' notes
has '\.note\.package' segments
run
on sluice link main.o '-Wl,--package-metadata=%7B"a":"5%"%[comma]"b":2}'
on sluice has 'Metadata: \{"a":"5%","b":2\}' notes
on sluice fails link main.o '-Wl,--package-metadata={'
link main.o '-Wl,--package-metadata={},--package-metadata='
lacks FDO notes
