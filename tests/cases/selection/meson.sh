# Meson identifies the linker, finds by a probe that it has version scripts, and rewrites the run path when it installs.
# @differs on lld: it rejects the names in the script that the probe does not define
cat > meson.build <<'EOF'
project('hello', 'c')
cc = meson.get_compiler('c')
assert(cc.get_linker_id().startswith('ld.'))
assert(not cc.has_link_argument('-Wl,--no-such-option'))
versions = cc.get_supported_link_arguments('-Wl,--version-script=' + meson.current_source_dir() / 'versions')
x = shared_library('x', 'x.c', link_whole: static_library('part', 'part.c'), link_args: versions, install: true)
executable('main', 'main.c', link_with: x, install: true, install_rpath: '$ORIGIN/../lib')
EOF
echo 'V1 { global: x_part; x_value; local: *; };' > versions
echo 'int x_part(void) { return 2; }' > part.c
echo 'int private = 40; int x_value(void) { return private; }' > x.c
echo 'int printf(const char *, ...), x_value(), x_part(); int main(void) { printf("%d\n", x_value() + x_part()); }' > main.c
CC=${c_driver[*]} meson setup build --prefix="$PWD/installed" --libdir=lib
meson install -C build
prints 42 build/main
rm -r build
prints 42 installed/bin/main
has 'RUNPATH.*\[\$ORIGIN/\.\./lib\]' dynamic installed/bin/main
prints 'x_part@@V1 x_value@@V1' exports installed/lib/libx.so
