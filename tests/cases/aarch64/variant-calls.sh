# A function that keeps more registers than usual must not be bound lazily, and the output has to tell the loader so.
library libx.so <<< '__attribute__((aarch64_vector_pcs)) int vector(void) { return 42; }'
compile main.c <<< '__attribute__((aarch64_vector_pcs)) int vector(void); int main(void) { printf("%d\n", vector()); }'
link main.o libx.so
prints 42 run
has AARCH64_VARIANT_PCS dynamic
has 'VARIANT_PCS.*vector' readelf -W --dyn-syms a.out
lacks AARCH64_VARIANT_PCS dynamic libx.so
