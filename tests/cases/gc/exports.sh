# What a library exports, or a program exports to a library, is a root.
compile x.c -fPIC -ffunction-sections <<'EOF'
void callback(void);
void exported(void) { callback(); }
void by_script(void) {}
HIDDEN void concealed(void) {}
EOF
echo '{ local: by_script; };' > versions
cc -shared x.o -Wl,--gc-sections,--version-script=versions -o libx.so
lacks 'by_script|concealed' symbols libx.so
compile main.c -ffunction-sections <<< 'void exported(void); void callback(void) { puts("called"); } int main(void) { exported(); }'
link main.o libx.so -Wl,--gc-sections
prints called run
