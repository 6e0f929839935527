# An error in a script shows its line, with a caret under the cause.
source "$harness_folder/scripts.sh"
object a .text:ax:5
refuses() {
    printf '%b\n' "$1" > script.ld
    fails ld -e 0 -T script.ld a.o
    on sluice says "${@:2}"
}
refuses 'SECTIONS {\n\t.text : { *(.text) \n}' 'script.ld:3:2: expected `}`'
refuses 'SECTIONS { .text : { *(.text) }\n  x = 1 + nowhere; }' 'script.ld:2:11: undefined symbol: nowhere' \
    '  x = 1 \+ nowhere; }' ' {11}\^'
refuses 'SECTIONS { .text : { *(.text) . = 2; } }' 'cannot move backwards, from 0x[56] to 0x2'
refuses 'SECTIONS { .text : { *(.text) } }\nASSERT(SIZEOF(.text) < 4, "too much code")' 'script.ld:2:1: assertion failed: too much code'
refuses 'x = ADDR(.nowhere);' 'there is no output section .nowhere'
refuses 'x = 1 / (a_text - a_text);' 'division by zero'
refuses 'INCLUDE absent.ld' 'cannot find absent.ld'
echo '/* inner */ x = ;' > inner.ld
refuses 'SECTIONS { INCLUDE inner.ld }' 'inner.ld:1:17: expected an expression'
on sluice refuses 'x = y; y = x;' 'is defined in terms of itself'
on sluice refuses 'SECTIONS { .text : { *(.text) . += SIZEOF(.text); } }' 'do not settle|exceeds'
on sluice refuses 'SECTIONS { .text : { *(.text) . += 1 << 50; } }' 'exceeds 1 TiB'
on sluice refuses 'SECTIONS { .text -2 : { *(.text) } }' 'does not fit in the address space'
