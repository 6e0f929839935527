# Response files nest 64 deep, number 100,000 and hold 256 MiB. Past that they are refused at once.
# @differs on bfd lld gold: the limit is ours
compile x.c -fPIC <<< 'int x;'
echo x.o > 1
for depth in {2..65}; do echo "@$((depth - 1))" > "$depth"; done
silently ld -shared @64
refuses 'may nest 64 deep' -shared @65

for depth in {2..40}; do echo "@$((depth - 1)) @$((depth - 1))" > "$depth"; done
refuses 'number 100000 in all' -shared @40
memory_cap=1000 refuses '/dev/zero: response files may hold 256 MiB' @/dev/zero
