# --dump-gc-graph writes the graph that the collector walked, for other tools, whole or around a symbol.
# @differs on bfd lld gold: they lack the option
# @except i386: the compiler adds a function of its own
export SLUICE_TEST_AUDITS=repeat # eu-elflint needs another linker's output to compare with.
compile main.c -ffunction-sections <<'END'
int d(void) { return 0; } int c(void) { return d(); } int b(void) { return c(); } int a(void) { return b(); }
int dead(void) { return b(); }
int main(void) { return a(); }
END
objcopy --redefine-sym 'd=<&"\>' main.o
dump() { link -static main.o -Wl,--gc-sections,--dump-gc-graph="$1" "${@:2}"; }

# What the root reaches in the file is what the linker kept.
dump all.json
dump all.graphml
run
prints 'True True' python3 - <<'END'
import json, xml.etree.ElementTree as xml
graph = json.load(open("all.json"))
reached, count = {0}, 0
while len(reached) > count:
    count = len(reached)
    reached |= {edge["target"] for edge in graph["edges"] if edge["source"] in reached}
labels = [data.text for data in xml.parse("all.graphml").iterfind(".//{*}data[@key='node_label']")]
print(reached == {node["id"] for node in graph["nodes"] if node["live"]}, labels == [node["label"] for node in graph["nodes"]])
END

around() { dump part.dot -Wl,--gc-graph-around=b "$@" && dot -Tsvg part.dot | sed -n 's/^<text.*>\(.*\)<.*/\1/p' | grep -v ^R_ | sort | paste -sd,; }
prints 'a,b,c,dead (dead)' around
prints '&lt;&amp;&quot;\&gt;,a,b,c,dead (dead),main' around -Wl,--gc-graph-radius=2
fails dump part.dot -Wl,--gc-graph-around=absent
says 'cannot find .*--gc-graph-around'
fails dump graph.png
says '\.dot, \.graphml or \.json'
