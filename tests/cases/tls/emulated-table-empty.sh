# A module without emulated thread-locals has an empty table. A section of that name keeps its usual meaning.
# @differs on bfd lld gold: they make no such table
# @for kind: static pie shared
export SLUICE_TEST_AUDITS=repeat # eu-elflint needs another linker's output to compare with.
compile main.c <<< 'extern char __start_emutls_vars[], __stop_emutls_vars[];
    int main(void) { printf("%d\n", (int)(ADDRESS(__stop_emutls_vars) - ADDRESS(__start_emutls_vars))); }'
link main.o
prints 0 run
compile own.c <<< 'char own[3] SECTION("emutls_vars") = "ab";'
link main.o own.o
prints 3 run
