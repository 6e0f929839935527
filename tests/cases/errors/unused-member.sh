# A damaged member is an error only if it is wanted.
compile good.c <<< 'void _start(void) {}'
compile bad.c <<< 'int bad;'
archive lib.a good.o bad.o
second=$(grep -aboP '\x7fELF' lib.a | sed -n '2s/:.*//p')
printf '\xff\xff\xff\x7f' | dd of=lib.a bs=1 seek=$((second + 24 + 2 * word)) conv=notrunc status=none
silently ld -u _start lib.a
fails ld -u _start -u bad lib.a
says 'lib\.a'
on sluice says 'lib\.a\(bad\.o\)'
