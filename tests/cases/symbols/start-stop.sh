# __start_X and __stop_X bound the sections X of their own module, joined in input order.
# @for kind: static no-pie pie
body='extern int __start_set[], __stop_set[]; for (int *p = __start_set; p < __stop_set; p++) printf("%d ", *p);'
library libx.so <<< "SECTION(\"set\") static int nine = 9; void show(void) { $body }"
compile one.c <<< 'SECTION("set") static int one = 1;'
compile two.c <<< 'SECTION("set") static int two = 2; WEAK void show(void);'
compile main.c <<EOF
extern WEAK char __start_absent[];
WEAK void show(void);
int main(void) { assert(!__start_absent); $body if (show) show(); }
EOF
if [[ $kind == static ]]; then
    link main.o two.o one.o
    prints '2 1 ' run
else
    link main.o two.o one.o -Wl,--no-as-needed libx.so
    prints '2 1 9 ' run
fi
