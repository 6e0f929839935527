# A module may have only .tdata or only .tbss, of a size that is no multiple of its alignment.
# @for initial: 0 7
# @for compiler: gcc musl
# @for kind: static pie
compile main.c -fdata-sections <<EOF
__thread char wide[5] ALIGNED(64) = {$initial}, narrow = $initial;
int main(void) { assert(ADDRESS(wide) % 64 == 0); printf("%d %d\n", wide[0]++, narrow++); }
EOF
link main.o -Wl,--gc-sections
prints "$initial $initial" run
