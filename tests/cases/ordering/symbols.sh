# --symbol-ordering-file puts the sections of the listed symbols first: code or data, local or global, hot or cold.
# @for kind: static pie
# @differs on bfd gold: it lacks the option
# @differs on gnu-script: the script's own order of hot and cold code goes first
compile main.c -ffunction-sections -fdata-sections <<'END'
int one = 1, two = 2;
int first(void) { return one; }
static int local(void) { return two; }
__attribute__((section(".text.unlikely.cold"))) int cold(void) { return 3; }
int twin(void) { return 4; }
int folded(void) { return 4; }
int main(void) { printf("%d\n", first() + local() + cold() + twin() + folded()); }
END
order() { nm -n a.out | awk '{ print $3 }' | grep -xE "$1" | xargs; }
printf '# A comment\nlocal\r\n\n  main \ntwo\nfolded\nfirst' > order
silently link main.o -Wl,--symbol-ordering-file=order
prints 14 run
prints 'local main folded first cold twin' order 'first|local|cold|twin|folded|main'
prints 'two one' order 'one|two'
holds "$(address local) == $(section .text address)"

printf '\xef\xbb\xbffolded\nmain\n' > marked
link main.o -Wl,--symbol-ordering-file=marked,--icf=all
prints 14 run
on sluice prints 'twin main first' order 'first|twin|main'

printf 'absent\nmain\nmain\n' > faulty
succeeds link main.o -Wl,--symbol-ordering-file=faulty
says 'warning: .*absent' 'warning: .*main'
silently link main.o -Wl,--symbol-ordering-file=faulty,--no-warn-symbol-ordering
fails link main.o -Wl,--symbol-ordering-file=missing
says missing
