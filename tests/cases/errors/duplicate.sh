# Two strong definitions are an error that names the symbol and both files.
compile one.cc <<< 'int twice(long) { return 1; } int main() {}'
compile two.cc <<< 'int twice(long) { return 2; } int wanted;'
archive lib.a two.o
link one.o lib.a
fails link one.o -Wl,-u,wanted lib.a
says 'twice\(long\)' 'one\.o' 'lib\.a\(two\.o\)'
on sluice,lld says 'error: .*duplicate symbol: twice\(long\)'
fails link one.o one.o
says main
