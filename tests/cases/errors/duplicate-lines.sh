# With debug information, a duplicate symbol is shown with the source line of each definition.
# @for compiler: gcc clang
# @for debug: -gdwarf-4 -gdwarf-5
compile first.cc "$debug" <<< $'struct Box { static int count; };\nint Box::count = 1;\nint twice() { return 1; }\nint zeroed;'
compile second.cc "$debug" <<< $'\n\n\n\nstruct Box { static int count; };\nint Box::count = 2;\nint twice() { return 2; }\nint zeroed;'
fails ld -shared first.o second.o
says first.cc:3 second.cc:7
on sluice says first.cc:4 second.cc:8
# Clang records only where a static member is declared.
[[ $compiler == clang ]] || on sluice says first.cc:2 second.cc:6
