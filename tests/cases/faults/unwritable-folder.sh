# If the output's folder cannot be written, the link says so and the previous output stays.
# @differs on bfd lld gold: they write into the previous output
compile x.c <<< 'void _start(void) {}'
mkdir out
echo previous > out/program
chmod 555 out
trap 'chmod 755 out' EXIT
# In a namespace of its own, even root has no right to override permissions.
fails unshare --user "$sluice" x.o -o out/program
says 'out/program: .*Permission denied'
prints previous cat out/program
