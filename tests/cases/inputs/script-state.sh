# The inputs that a script names take the positional flags in force at the script.
compile member.c -fPIC <<< 'int member;'
archive libmember.a member.o
library libunused.so <<< 'int unused;'
echo 'INPUT(libmember.a libunused.so)' > both.ld
ld -shared -o out.so --whole-archive --as-needed both.ld
prints member exports out.so
prints '' needed out.so
ld -shared -o out.so both.ld
prints '' exports out.so
prints libunused.so needed out.so
