# --wrap sends undefined references to __wrap_NAME and __real_NAME to NAME, taking members for both.
# @for kind: static pie shared
compile real.c <<< 'int value(void) { return 40; } int inside(void) { return value(); }'
compile wrapper.c <<'EOF'
int __real_value(void), __real_puts(const char *);
int __wrap_value(void) { return __real_value() + 2; }
int __wrap_puts(const char *text) { printf("wrapped "); return __real_puts(text); }
EOF
archive lib.a real.o wrapper.o
compile main.c <<'EOF'
int value(void), inside(void), (*pointer)(void) = value;
int main(void) { printf("%d %d %d ", value(), pointer(), inside()); puts("end"); }
EOF
link main.o lib.a -Wl,--wrap=value,--wrap,puts,--wrap=value,--wrap=unused
on sluice,bfd prints '42 42 40 wrapped end' run
has '^42 42 .* wrapped end' run
