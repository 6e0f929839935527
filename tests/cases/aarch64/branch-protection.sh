# If all inputs have BTI marks, the output says so and its PLT has them too. One input without them is enough to lose it.
# @for signing: -zlazy -zpac-plt
marked=(-O2 -mbranch-protection=standard)
compile answer.c -fPIC "${marked[@]}" <<< 'int answer(void) { return 42; }'
cc -shared -nostdlib answer.o -o libanswer.so
compile start.c -fno-pie "${marked[@]}" <<'EOF'
int answer(void), (*volatile pointer)(void);
void _start(void) {
    pointer = answer;
    register long status __asm__("x0") = pointer();
    __asm__ volatile("mov x8, #93; svc #0" : : "r"(status));
}
EOF
cc -no-pie -nostdlib start.o libanswer.so -Wl,"$signing"
has 'AArch64 feature: BTI, PAC' notes
has AARCH64_BTI_PLT dynamic
if [[ $signing == -zpac-plt ]]; then
    # glibc does not sign the slots, so this one cannot be run.
    has AARCH64_PAC_PLT dynamic
    has autia1716 objdump -d -j .plt a.out
else
    ends_with 42 run
fi
compile plain.c <<< 'int plain;'
cc -no-pie -nostdlib start.o plain.o libanswer.so
lacks BTI notes
ends_with 42 run
