# A response file holds arguments, with quotes and backslashes, and may name another response file.
compile 'a b.c' -fPIC <<< 'int a;'
compile 'c d.c' -fPIC <<< 'int c;'
compile "e'f.c" -fPIC <<< 'int e;'
cat > outer <<'EOF'
-shared   "a b.o"
	@inner @empty -o 'out file.so'
EOF
printf '%s' "c\\ d.o e\\'f.o" > inner
touch empty
ld @outer
prints 'a c e' exports 'out file.so'
