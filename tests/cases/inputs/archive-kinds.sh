# Every kind of archive yields the members that are wanted, and no others.
# @for format: gnu thin sym64 no-index thin-no-index
# @differs on bfd gold with no-index: they ask for ranlib
# @differs on bfd gold with thin-no-index: they ask for ranlib
compile first.c <<< 'int first(void) { return 2; }'
compile a-member-whose-name-needs-the-name-table.c <<< 'int first(void); int second(void) { return first() + 40; }'
compile unwanted.c <<< 'int missing(void); int unwanted(void) { return missing(); }'
compile main.c <<< 'int second(void); int main(void) { printf("%d\n", second()); }'
members=(first.o unwanted.o a-member-whose-name-needs-the-name-table.o)
case $format in
    gnu) ar rcs lib.a "${members[@]}" ;;
    thin) ar rcsT lib.a "${members[@]}" ;;
    no-index) ar rcS lib.a "${members[@]}" ;;
    thin-no-index) ar rcST lib.a "${members[@]}" ;;
    sym64) SYM64_THRESHOLD=0 llvm-ar rcs lib.a "${members[@]}"
           has /SYM64/ head -c 16 lib.a ;;
esac
link main.o lib.a
prints 42 run
lacks unwanted symbols
