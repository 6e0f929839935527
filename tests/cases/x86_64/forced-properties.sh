# Keywords of -z add an ISA level, address masking or indirect access to what the inputs' properties say.
# @differs on lld gold: they lack these keywords
compile main.c <<< 'int main(void) { return 0; }'
link main.o -Wl,-z,x86-64-v2
has 'ISA needed:.*x86-64-v2' notes
run
library libx.so -Wl,-z,lam-u57,-z,indirect-extern-access <<< 'int x;'
has 'feature: LAM_U57' notes libx.so
has '1_needed: indirect external access' notes libx.so
library libx.so -Wl,-z,lam-u48,-z,indirect-extern-access,-z,noindirect-extern-access <<< 'int x;'
has 'feature: LAM_U48, LAM_U57' notes libx.so
lacks 1_needed notes libx.so
