# ThinLTO compiles modules apart, in the link or, after an index-only link, wherever the build likes.
# @for compiler: clang
compile main.c -O2 -flto=thin <<< 'int inlined(void); int main(void) { printf("%d\n", inlined()); }'
compile inlined.c -O2 -flto=thin <<< 'int inlined(void) { return 42; }'
compile spare.c -O2 -flto=thin <<< 'int spare(void) { return 0; }'
archive libparts.a spare.o inlined.o
link -O2 -flto=thin main.o libparts.a
prints 42 run
lacks 'call.*inlined' disassembly main
rm a.out

lazy=(inlined.o)
on sluice,gold,lld eval 'lazy=(-Wl,--start-lib spare.o inlined.o -Wl,--end-lib)'
link -O2 -flto=thin main.o "${lazy[@]}" -Wl,-plugin-opt=thinlto-index-only=modules -o indexed
prints 'inlined.o main.o' eval 'sort modules | xargs'
on sluice,gold,lld test -e spare.o.thinlto.bc
for module in $(< modules); do
    cc -c -O2 -fPIE -x ir "$module" -fthinlto-index="$module.thinlto.bc" -o "native-$module"
done
link native-main.o native-inlined.o
prints 42 run
lacks 'call.*inlined' disassembly main

rm modules
on sluice,lld link -O2 -flto=thin main.o inlined.o -Wl,--thinlto-index-only=modules -o indexed
on sluice,lld has main.o cat modules
