# A value is a number, an absolute address or an offset in a section, and may use what is defined later.
# @except aarch64: there GNU ld does not keep code on pages of its own by default
# @except ppc64le: there GNU ld fills gaps in code with zeros
source "$harness_folder/scripts.sh"
object a .text:ax:21:4 .data:aw:6:8 .bss:awb:9:16
cat > body.ld <<'END'
early = late + SIZEOF(.data);
SECTIONS {
    . = 0x10000 + SIZEOF_HEADERS;
    before = .;
    .text : {
        inside = .; offset = 4; fixed = ABSOLUTE(4); made = ABSOLUTE(.);
        *(.text)
        length = . - inside; sum = fixed + 1; masked = . & 0xc; rounded = ALIGN(8); next = NEXT(0x100);
        . = 0x40; . += 3; . = ALIGN(., 12);
        far = a_data + 2; gap = a_data - inside; compared = inside < .;
    }
    after = .; span = after - before; copy = after; alias = a_text; moved = a_text + 1;
    . = ALIGN(CONSTANT(MAXPAGESIZE));
    .data : ALIGN(64) { *(.data) QUAD(late) . = a_data + 0x20; }
    .bss ADDR(.data) + SIZEOF(.data) + 1 : { *(.bss) }
    late = ADDR(.bss) + ALIGNOF(.bss); load = LOADADDR(.data); logarithm = LOG2CEIL(SIZEOF(.text));
    counter = 1; counter <<= 4; seen = counter; counter |= 3;
    chosen = DEFINED(a_text) ? a_text : 7; other = DEFINED(missing) ? missing : 7; not_yet = DEFINED(last);
    least = MIN(a_text, a_data); most = MAX(SIZEOF(.text), 1K); segment = SEGMENT_START("ldata-segment", 5);
    HIDDEN(hidden = .); PROVIDE(unused = missing); PROVIDE(a_bss = 1); PROVIDE(used = 9); last = used;
    ASSERT(last == 9, "never shown")
}
END
script_like_gnu_ld a.o <<< 'INCLUDE body.ld'
script_like_gnu_ld a.o <<< 'LD_FEATURE("SANE_EXPR") INCLUDE body.ld'
