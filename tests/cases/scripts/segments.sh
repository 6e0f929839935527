# PHDRS names the segments. Without it, addresses and permissions decide where one ends.
source "$harness_folder/scripts.sh"
object a .text:ax:21:4 .rodata:a:3 .note.x:an:12:4 .data:aw:6:16 .tdata:awT:4:4 .tbss:awTb:8:32 .bss:awb:9:8 .far:aw:1
script_like_gnu_ld a.o <<'END'
PHDRS {
    headers PT_PHDR PHDRS;
    code PT_LOAD FILEHDR PHDRS;
    data PT_LOAD FLAGS(7);
    tls PT_TLS;
    note PT_NOTE;
    far PT_LOAD AT(0x30000);
    spare 0x60000001;
}
SECTIONS {
    . = 0x10000 + SIZEOF_HEADERS;
    .text : { *(.text) } :code
    .note.x : { *(.note.x) } :code :note
    .constants : { *(.rodata) } :code
    . = 0x20000;
    .tdata : { *(.tdata) } :data :tls
    .tbss : { *(.tbss) }
    .data : { *(.data) } :data
    .bss : { *(.bss) }
    .far 0x30000 : { *(.far) } :far
}
END
for gap in '' '. = ALIGN(0x1000);' '. += 0x1000;' '. += 0x5000;'; do
    for option in -zseparate-code -znoseparate-code -n -N; do
        script_like_gnu_ld a.o $option <<< "SECTIONS { . = 0x10400; .text : { *(.text) } $gap .rodata : { *(.rodata) } $gap
            .data : { *(.data) } .bss : { *(.bss) } $gap .far : { *(.far) } }"
    done
done

echo 'PHDRS { code PT_LOAD; } SECTIONS { .text : { *(.text) } }' > unassigned.ld
fails ld -e 0 -T unassigned.ld a.o
