# libtool takes the linker for GNU ld, and so builds shared libraries, limits their exports and adds whole archives.
cat > configure.ac <<'EOF'
AC_INIT([hello], [1])
AM_INIT_AUTOMAKE([foreign no-dependencies])
LT_INIT([disable-static])
AC_OUTPUT([Makefile])
EOF
cat > Makefile.am <<'EOF'
noinst_LTLIBRARIES = libpart.la
libpart_la_SOURCES = part.c
lib_LTLIBRARIES = libx.la
libx_la_SOURCES = x.c
libx_la_LIBADD = libpart.la
libx_la_LDFLAGS = -version-info 2:0:1 -no-undefined -export-symbols-regex '^x_'
bin_PROGRAMS = main
main_LDADD = libx.la
EOF
echo 'int x_part(void) { return 2; }' > part.c
echo 'int private = 40; int x_value(void) { return private; }' > x.c
echo 'int printf(const char *, ...), x_value(), x_part(); int main(void) { printf("%d\n", x_value() + x_part()); }' > main.c
autoreconf --install 2> /dev/null
SLUICE_TEST_AUDITS=none ./configure --quiet CC="${c_driver[*]}" CFLAGS=
has '^with_gnu_ld="?yes' ./libtool --config
has '^archive_expsym_cmds=.*local: \*|version-script' ./libtool --config
make -s
prints 42 ./main
prints 'x_part x_value' exports .libs/libx.so
prints 'libx.so.1 libc.so.6' needed .libs/main
