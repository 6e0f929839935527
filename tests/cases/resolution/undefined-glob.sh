# --undefined-glob links and keeps every definition whose name matches.
# @differs on bfd gold: they lack the option
compile main.c -ffunction-sections <<< 'void hook_own(void) {} void idle(void) {} int main(void) { return 0; }'
for name in hook_one hook_two other; do compile $name.c <<< "void $name(void) {}"; done
archive libhooks.a hook_one.o other.o
line=(libhooks.a main.o -Wl,--start-lib hook_two.o -Wl,--end-lib '-Wl,--undefined-glob=hook_*')
link "${line[@]}"
for name in hook_one hook_two; do has "T $name" symbols; done
lacks ' other$' symbols

# lld links the members and then lets --gc-sections drop them.
link "${line[@]}" -Wl,--gc-sections
for name in hook_own hook_one hook_two; do on sluice has "T $name" symbols; done
lacks ' idle$' symbols
