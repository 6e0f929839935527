# --reproduce packs a link's inputs and options, and they give the same bytes without the original files.
# @differs on bfd: it has no such option
# @differs on lld: it keeps the path of the map
mkdir -p 'the source/deep' out
cd 'the source'
compile deep/member.c <<< 'int member = 40;'
ar rcsT deep/libthin.a deep/member.o
compile extra.c -fPIC <<< 'int extra = 2;'
cc -shared extra.o -o libextra.so
echo "INPUT(-lthin)" > script
echo '{ global: main; };' > versions
compile main.c <<< 'extern int member, extra; int main(void) { printf("%d\n", member + extra); }'
cc deep/../main.o -L"$PWD/deep" script -L. -lextra -Wl,--version-script=versions,-rpath,'a "b" \c' \
    -Wl,-Map=../out/map,--reproduce=../case.tar -o ../out/program
prints 42 run ../out/program
fails cc main.o -Wl,--reproduce=../failed.tar
cd ..
rm -r 'the source'
mkdir foreign
cd foreign
tar xf ../case.tar
tar xf ../failed.tar
(cd case && ld @response.txt)
on sluice cmp case/program ../out/program
cd failed
fails ld @response.txt
says 'undefined symbol: member'
cd ..

# Scripts, symbol files and IR are found in the unpacked folder too.
echo 'INCLUDE inner' > outer
echo 'answer = 42;' > inner
compile base.s <<< $'.globl base\nbase = 7'
compile ir.c -flto <<< 'extern char answer[], base[]; int main(void) { printf("%d %d\n", (int)(long)answer, (int)(long)base); }' -fno-pie
on sluice cc -no-pie -flto ir.o outer -Wl,-R,base.o,--repro
rm inner outer base.o ir.o
on sluice tar xf a.out.repro.tar
on sluice cd a.out.repro
on sluice env COLLECT_GCC=gcc COLLECT_GCC_OPTIONS="'-flto' '-no-pie'" "$ld_folder/ld" @response.txt
on sluice prints '42 7' run
