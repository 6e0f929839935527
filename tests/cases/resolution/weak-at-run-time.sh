# A library's missing weak name can be supplied at run time; a PIE's too, unless -z nodynamic-undefined-weak.
library libempty.so <<< 'int empty;'
library libasks.so <<< 'extern WEAK int late; int asks(void) { return &late != 0; }'
compile main.c -fPIC <<< 'extern WEAK int late; int asks(void); int main(void) { printf("%d %d\n", asks(), &late != 0); }'
link main.o -L. -Wl,--no-as-needed -lasks -lempty -o default
link main.o -L. -Wl,--no-as-needed -lasks -lempty -Wl,-z,nodynamic-undefined-weak -o resolved
link main.o -L. -Wl,--no-as-needed -lasks -lempty -Wl,-z,dynamic-undefined-weak -o deferred
prints '0 0' run ./default
library libempty.so <<< 'int late;'
prints '1 1' run ./default
prints '1 1' run ./deferred
on sluice,bfd prints '1 0' run ./resolved
