# An object may have two .eh_frame sections.
# @for kind: static pie
# @except i386: GNU ld cannot make the input, because the renamed section refers to a discarded group
# @except arm: it unwinds by .ARM.exidx
compile one.cc <<< 'void two(); void one() { two(); puts("returned"); }'
compile two.cc <<< 'void two() { throw 42; }'
objcopy --rename-section .eh_frame=.second_frames two.o
ld.bfd -r one.o two.o -o both.o
objcopy --rename-section .second_frames=.eh_frame both.o
prints 2 grep -c ' \.eh_frame ' <(sections both.o)
compile main.cc <<< 'void one(); int main() { try { one(); } catch (int n) { printf("%d\n", n); } }'
link_cxx main.o both.o -Wl,--gc-sections
prints 42 run
