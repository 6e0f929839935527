# The output is executable as far as the umask allows, whatever file it replaces.
compile main.c <<< 'int main(void) { return 0; }'
head -c 1000000 /dev/urandom > a.out
chmod 400 a.out
umask 027
link main.o
prints 750 stat -c %a a.out
holds "$(stat -c %s a.out) < 1000000"
run
