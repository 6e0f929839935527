# A PLT entry cannot be the address of a protected function, since its library goes on using the real one.
# @for kind: no-pie
library libx.so <<< '__attribute__((visibility("protected"))) void hook(void) {} void *own_view(void) { return hook; }'
compile main.c <<< 'void hook(void), *own_view(void); int main(void) { return own_view() != hook; }'
fails link main.o libx.so
says hook
