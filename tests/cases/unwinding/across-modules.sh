# An exception thrown in a library is caught by its type in the program.
# @for kind: no-pie pie
echo 'struct Problem { virtual ~Problem() {} int code = 42; }; void raise();' > problem.h
compile raise.cc -fPIC -include problem.h <<< 'struct Worse : Problem {}; void raise() { throw Worse(); }'
cxx -shared raise.o -o libx.so
compile main.cc -include problem.h <<< 'int main() { try { raise(); } catch (Problem &p) { printf("%d\n", p.code); } }'
link_cxx main.o libx.so
prints 42 run
