# A plugin's fatal error ends the link with its text.
# @for compiler: clang
compile main.c -flto <<< 'int main(void) { return 0; }'
head -c 200 main.o > cut.o
fails link -flto cut.o
on sluice,bfd says 'failed to create LTO module: .'
gcc -flto -c main.c -o other.o
on sluice fails link -flto other.o
on sluice says 'other.o: .*compiler IR' 'the compiler that made it'
