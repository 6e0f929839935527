# The SORT family and --sort-section order the sections of one description.
# @except aarch64: there GNU ld does not keep code on pages of its own by default
# @except ppc64le: there the empty sections that GNU ld adds of its own bring their alignment
source "$harness_folder/scripts.sh"
object z .s.c:a:1:4 .s.a:a:2:1 .s.b:a:3:16 .plain:a:1 .init_array.200:aw:8:8 .ctors.65435:aw:8:8 .init_array.7:aw:8:8
object y .s.b:a:1:2 .plain:a:2 .s.0:a:1:16 .s.d:a:5:4 .init_array.00150:aw:8:8
for rule in '*(SORT(.s.*))' '*(SORT_BY_ALIGNMENT(.s.*))' 'SORT_BY_NAME(*)(SORT_BY_NAME(.s.*))' \
    '*(SORT_BY_NAME(SORT_BY_ALIGNMENT(.s.*)))' '*(SORT_BY_ALIGNMENT(SORT_BY_NAME(.s.*)))' '*(.plain SORT(.s.*))' \
    '*(SORT(EXCLUDE_FILE(y.o) .s.*)) *(.s.*)' '*(SORT_BY_INIT_PRIORITY(.init_array.*) SORT_BY_INIT_PRIORITY(.ctors.*))'; do
    script_like_gnu_ld z.o y.o <<< "SECTIONS { .out 0x10000 : { $rule } /DISCARD/ : { *(.s.* .plain .init* .ctors*) } }"
done
for key in name alignment; do
    script_like_gnu_ld z.o y.o --sort-section=$key <<< 'SECTIONS { .out 0x10000 : { *(.s.*) *(SORT_NONE(.init*)) } }'
    like_gnu_ld z.o y.o --sort-section=$key
done

echo 'SECTIONS { .out : { SORT(*)(.s.*) } }' > files.ld
on sluice ld -e 0 -T files.ld z.o y.o
on sluice holds "$(address y_s_b) < $(address y_s_0) && $(address y_s_d) < $(address z_s_c)"
echo 'SECTIONS { .out : { *(REVERSE(SORT(.s.*))) } }' > reverse.ld
on sluice ld -e 0 -T reverse.ld z.o
on sluice holds "$(address z_s_c) < $(address z_s_b) && $(address z_s_b) < $(address z_s_a)"
