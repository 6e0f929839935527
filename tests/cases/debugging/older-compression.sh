# A .zdebug section is a compressed .debug section, in a program, in -r output and to a script's patterns.
# With -g3 some are in groups, which -r keeps.
# @for route: direct partial script
# @differs on lld: it has dropped this form
compile main.c -g3 -gz=zlib-gnu <<< 'int other(void); int main(void) { printf("%d\n", other()); }'
compile other.c -g <<< 'int other(void) { return 3; }'
has '\.zdebug_info' sections main.o
case $route in
    direct) link main.o other.o ;;
    partial) ld -r main.o other.o -o both.o; lacks zdebug sections both.o; link both.o ;;
    script) link main.o other.o -Wl,--sort-section=name ;;
esac
prints 3 run
lacks zdebug sections
has 'main.c:1' addr2line -e a.out "$(address main)"
has 'other.c:1' addr2line -e a.out "$(address other)"
has 'DW_AT_name.*: main$' readelf --debug-dump=info a.out
