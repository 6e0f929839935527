# An input may be a pipe or a device, of up to 1 GiB.
# @differs on bfd lld gold: the limit is ours
compile x.c -fPIC <<< 'int x;'
"$sluice" -shared <(cat x.o) -o libx.so
prints x exports libx.so
memory_cap=2500 refuses '/dev/zero: .*longer than 1 GiB' /dev/zero
