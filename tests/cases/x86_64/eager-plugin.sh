# A file of no known kind, or --eager-plugin, has a plugin offered every input. It can claim text, read sections and
# put them in order.
# @differs on bfd lld gold: the option is ours
cat > plugin.c <<'EOF'
#include <stdlib.h>
#include <string.h>
struct offer { int tag; void *value; };
struct file { const char *name; int descriptor; long offset, size; void *handle; };
struct symbol { char *name, *version; int kind, visibility; long size; char *key; int verdict; };
struct section { void *file; unsigned index; } order[2];
static int (*linker[64])();
static int claim(struct file *file, int *claimed) {
    static struct symbol answer = {"answer"};
    unsigned count, type;
    if ((*claimed = strstr(file->name, ".recipe") != 0)) return linker[8](file->handle, 1, &answer);
    if (linker[19](file->handle, &count)) return 3;
    for (struct section section = {file->handle, 0}; section.index < count; section.index++) {
        char *name, *bytes;
        long size;
        if (linker[21](section, &name) || linker[20](section, &type) || linker[22](section, &bytes, &size)) return 3;
        if (!strncmp(name, ".data.rank", 10) && type == 1 && size == 1) order[*bytes] = section;
        free(name);
    }
    return 0;
}
static int compile(void) { return linker[23](order, 2) || linker[10]("cooked.o"); }
int onload(struct offer *offer) {
    for (; offer->tag; offer++) linker[offer->tag] = offer->value;
    return linker[5](claim) || linker[6](compile) || linker[24]();
}
EOF
cc -shared -fPIC plugin.c -o plugin.so
echo 'forty, and two more' > answer.recipe
compile cooked.c <<< 'int answer(void) { return 42; }'
compile main.c <<'EOF'
__attribute__((section(".data.rank.a"))) volatile char second = 1;
__attribute__((section(".data.rank.b"))) volatile char first = 0;
int answer(void);
int main(void) { printf("%d %ld\n", answer(), (long)&second - (long)&first); }
EOF
with_plugin() { link -fno-use-linker-plugin -Wl,-plugin,./plugin.so main.o "$@"; }
with_plugin answer.recipe
prints '42 1' run
printf '\0\1' > binary.recipe
with_plugin binary.recipe
prints '42 1' run
echo '/* This would pass for a script. */' > quiet.recipe
with_plugin -Wl,--eager-plugin quiet.recipe
prints '42 1' run
with_plugin cooked.o
prints '42 -1' run

echo 'no recipe' > other.txt
fails with_plugin cooked.o other.txt
says 'other.txt:1'
rm plugin.so
fails with_plugin answer.recipe
says 'answer.recipe:1'
says 'plugin.so'
