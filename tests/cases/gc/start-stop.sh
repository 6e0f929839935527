# A live reference to __start_X or __stop_X keeps every section X; a dead one, or -z start-stop-gc, does not.
# @differs on lld: it defaults to -z start-stop-gc
for name in one two; do
    compile "$name.c" <<< "SECTION(\"kept\") int kept_$name = 1; SECTION(\"ended\") int ended_$name = 1;
        SECTION(\"unnamed\") int unnamed_$name = 1; SECTION(\"dead\") int dead_$name = 1;"
done
compile main.c -ffunction-sections <<'EOF'
extern WEAK int __start_kept[], __stop_kept[], __stop_ended[], __start_dead[];
int *unused(void) { return __start_dead; }
int main(void) { printf("%d %d\n", (int)(__stop_kept - __start_kept), __stop_ended ? __stop_ended[-2] : 0); }
EOF
link main.o one.o two.o -Wl,--gc-sections
prints '2 1' run
lacks 'unnamed_|dead_(one|two)' symbols
link main.o one.o two.o -Wl,--gc-sections,-z,start-stop-gc
lacks 'kept_(one|two)' symbols
