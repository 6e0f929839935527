# Every TLS access sequence reaches the same variable in every kind of output, however it is relaxed.
# @for sequence: traditional no-plt large descriptors clang clang-no-plt
# @for kind: static static-pie no-pie pie shared
# @only x86_64 with large: only there does it change the sequences
# @differs on lld with large: it does not know the large model's sequences
case $sequence in
    traditional) flags=("$tls_traditional") ;;
    descriptors) flags=("$tls_descriptors") ;;
    no-plt) flags=(-fno-plt) ;;
    large) flags=(-mcmodel=large) ;;
    clang) flags=() c_driver[0]=clang ;;
    clang-no-plt) flags=(-fno-plt) c_driver[0]=clang ;;
esac
models=(global-dynamic local-dynamic initial-exec)
[[ $kind == shared ]] || models+=(local-exec)
for model in "${models[@]}"; do
    name=${model/-/_}
    compile "$name.c" -O2 -fPIC -ftls-model="$model" "${flags[@]}" <<EOF
extern __thread int global __attribute__((tls_model("${model/local-dynamic/global-dynamic}")));
static __thread int data = 100, zeroed[3];
int *${name}_global(void) { return &global; }
int ${name}_own(void) { return ++data + ++zeroed[2]; }
EOF
    echo "{ int *${name}_global(void), ${name}_own(void);
            assert(${name}_global() == &global && ${name}_own() == 102 && ${name}_own() == 104); }" >> checks.h
done
compile main.c <<'EOF'
#include <pthread.h>
__thread int global = 42;
void *check(void *unused) {
    assert(global++ == 42);
#include "checks.h"
    return 0;
}
int main(void) { pthread_t thread; check(0); pthread_create(&thread, 0, check, 0); pthread_join(thread, 0); }
EOF
link ./*.o -pthread
run
if [[ $kind == shared ]]; then has STATIC_TLS dynamic; else lacks 'DTPMOD|TLSDESC' relocations; fi

# The start-up code of a static PIE reads the GOT before it is relocated, so it has to be relaxed.
if [[ $kind != static-pie ]]; then
    link ./*.o -pthread -Wl,--no-relax
    run
fi
