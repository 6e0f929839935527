# Programs run under the script that --verbose prints, and under that of GNU ld.
# @for kind: static static-pie no-pie pie shared
source "$harness_folder/scripts.sh"
compile main.cc -fcommon <<'END'
#include <stdio.h>
thread_local int counter = 1, zeroed;
__attribute__((section("mine"), used)) static int entry = 4;
extern int __start_mine[], __stop_mine[];
const char *const words[] = {"thrown", "unused"};
struct Early { Early() { counter++; } } early __attribute__((init_priority(200)));
int main(int count, char **) {
    try { throw words[count - 1]; } catch (const char *word) { fprintf(stdout, "%s ", word); }
    printf("%d %d %d", counter + zeroed, *__start_mine, int(__stop_mine - __start_mine));
}
END
case $kind in shared) option=-shared ;; *pie) option=-${kind#static-} ;; *) option=-static ;; esac
emulation=$(ld.bfd -V | sed -n '3s/ //gp')
for linker in ld ld.bfd; do
    for extra in -zlazy -znow; do
        rm -f a.out
        $linker -m "$emulation" --verbose $option $extra | sed '/^====/,/^====/!d; /^====/d' > script.ld
        link_cxx main.o -Wl,-T,script.ld,$extra,--gc-sections,-z,relro
        prints 'thrown 2 4 1' run
        holds "($(segment GNU_RELRO address) + $(segment GNU_RELRO memory-size)) % 4096 == 0"
    done
done
