# An output that is not a regular file, such as a pipe, is written to and not replaced.
# @differs on bfd gold: they need to seek in the output
compile main.c <<< 'int main(void) { puts("ran"); }'
mkfifo pipe
cat pipe > received &
SLUICE_TEST_AUDITS=none link main.o -o pipe -Wl,--build-id
wait $!
prints fifo stat -c %F pipe
chmod +x received
prints ran run ./received
