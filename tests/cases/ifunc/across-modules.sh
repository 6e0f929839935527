# A program and a library agree on the address of an IFUNC that either of them defines.
# @for definer: library program
# @for kind: no-pie pie
# @differs on bfd with program pie: the loader refuses its output
definition='static int answer(void) { return 42; }
static void *resolve(void) { return answer; }
int function(void) __attribute__((ifunc("resolve")));'
in_library='int function(void);' in_program='int function(void);'
declare "in_$definer=$definition"
library libx.so <<< "$in_library void *from_library(void) { return function; }"
compile main.c <<EOF
$in_program
void *from_library(void), *from_data = function;
int main(void) {
    assert(ADDRESS(function) == ADDRESS(from_library()) && from_data == from_library());
    printf("%d %d\n", function(), ((int (*)(void))from_data)());
}
EOF
link main.o libx.so
prints '42 42' run
