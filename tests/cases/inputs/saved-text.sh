# Every kind of text gives the same output with CRLF line ends, a byte-order mark, no final newline, comments that
# are not ASCII, and paths in quotes.
# @differs on bfd lld gold: they read the mark as text, and none has all of these options
# @for style: crlf bom unfinished commented all
compile 'x ü.c' -fPIC -ffunction-sections <<< 'int listed, bound, dropped; void a(void) {} void b(void) {} void c(void) {}
void d(void) {} void e(void) {} int get(void) { return listed + bound; }'

# save FILE [COMMENT]
save() {
    local text
    text=$(cat)$'\n'
    [[ ! $saved =~ commented|all || $# == 1 ]] || text=$2$'\n'$text$2$'\n'
    [[ ! $saved =~ unfinished|all ]] || text=${text%$'\n'}
    [[ ! $saved =~ crlf|all ]] || text=${text//$'\n'/$'\r\n'}
    [[ ! $saved =~ bom|all ]] || text=$'\xef\xbb\xbf'$text
    printf %s "$text" > "$1"
}
line=$'# größe, 大小 and Latin-1: \xe9' block=$'/* größe,\n 大小 and Latin-1: \xe9 */'
for saved in clean "$style"; do
    save 'more inputs.ld' "$block" <<< $'INPUT(\n"x ü.o"\n)'
    save 'data rules.ld' "$block" <<< $'.data : {\n  *(.data .bss)\n}'
    save layout.ld "$block" <<'END'
SECTIONS
{
  . = SIZEOF_HEADERS;
  .text : { *(.text .text.*) }
  . = ALIGN(0x10000);
  INCLUDE "data rules.ld"
  mark = .;
}
END
    save versions "$line" <<< $'V1 {\n  global: listed; bound; "get";\n  local: *;\n};'
    save list "$block" <<< $'{\n  listed;\n};'
    save exported "$line" <<< $'{\n  get;\n};'
    save symbols "$line" <<< $'e\nd'
    save sections "$line" <<< $'.text.c\n.text.b'
    save calls "$line" <<< $'e a 10\na c 5'
    save inner <<< $'--dynamic-list=list\n--export-dynamic-symbol-list=exported'
    save arguments <<< $'-shared\n"more inputs.ld"\n@inner\n--version-script=versions\n-soname\nlibx.so'
    silently ld @arguments -T layout.ld -o "$saved.script.so"
    silently ld @arguments --symbol-ordering-file=symbols -o "$saved.symbols.so"
    silently ld @arguments --section-ordering-file=sections -o "$saved.sections.so"
    silently ld @arguments --call-graph-ordering-file=calls -o "$saved.calls.so"
done
for use in script symbols sections calls; do cmp {clean,"$style"}.$use.so; done
prints 'bound@@V1 get@@V1 listed@@V1' exports clean.script.so
holds "$(address mark clean.script.so) > 0x10000"
holds "$(address e clean.symbols.so) < $(address d clean.symbols.so)"
holds "$(address c clean.sections.so) < $(address b clean.sections.so)"
holds "$(address e clean.calls.so) < $(address a clean.calls.so)"
