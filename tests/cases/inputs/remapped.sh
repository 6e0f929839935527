# --remap-inputs has other files stand in for inputs, however they were named, and /dev/null leaves one out.
# @differs on bfd gold lld: GNU ld has it from 2.41, and lld from 17
compile main.c <<< 'int value(void); int main(void) { printf("%d\n", value()); }'
for value in 1 2 3; do compile "v$value.c" <<< "int value(void) { return $value; }"; done
archive libone.a v1.o
link main.o v1.o missing.o -Wl,--remap-inputs='v1.*=v2.o',--remap-inputs=missing.o=/dev/null
prints 2 run
printf '# A comment\n\n*/libone.a  v3.o # Another\n' > rules
link main.o -L. -lone -Wl,--remap-inputs-file=rules
prints 3 run
echo 'INPUT(v1.o)' > list
link main.o list -Wl,--remap-inputs='*v1.o=v2.o'
prints 2 run
echo incomplete >> rules
fails link main.o -Wl,--remap-inputs-file=rules
says 'rules: line 4 is not PATTERN=FILE'
