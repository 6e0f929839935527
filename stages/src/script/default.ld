SECTIONS
{
[program]  PROVIDE(__executable_start = SEGMENT_START("text-segment", @BASE@));
  . = SEGMENT_START("text-segment", @BASE@) + SIZEOF_HEADERS;
@LOADER_TABLES@
  .@REL@.dyn : { *(.@REL@.dyn) }
  .@REL@.plt : {
    *(.@REL@.plt)
[fixed]    PROVIDE_HIDDEN(__@REL@_iplt_start = .);
    *(.@REL@.iplt)
[fixed]    PROVIDE_HIDDEN(__@REL@_iplt_end = .);
  }
  .relr.dyn : { *(.relr.dyn) }

[separate]  . = ALIGN(CONSTANT(MAXPAGESIZE));
  .init : { KEEP(*(SORT_NONE(.init))) }
[no toc]  .plt : { *(.plt .iplt) }
[toc]  .glink : { *(.glink) *(.sfpr) }
  .plt.sec : { *(.plt.sec) }
@TEXT_PREFIXES@
  .text : {
    *(.text.unlikely .text.unlikely.* .text.*_unlikely)
    *(.text.exit .text.exit.*)
    *(.text.startup .text.startup.*)
    *(.text.hot .text.hot.*)
    *(SORT(.text.sorted.*))
    *(.text .text.* .stub .gnu.linkonce.t.*)
  }
  .fini : { KEEP(*(SORT_NONE(.fini))) }
  PROVIDE(etext = .); PROVIDE(_etext = .); PROVIDE(__etext = .);

[separate]  . = SEGMENT_START("rodata-segment", ALIGN(CONSTANT(MAXPAGESIZE)));
  .rodata : { *(.rodata .rodata.* .gnu.linkonce.r.*) }
  .rodata1 : { *(.rodata1) }
[index]  .ARM.extab : { *(.ARM.extab*) }
[index]  .ARM.exidx : {
[index]    PROVIDE_HIDDEN(__exidx_start = .);
[index]    *(.ARM.exidx*)
[index]    PROVIDE_HIDDEN(__exidx_end = .);
[index]  }
  .eh_frame_hdr : { *(.eh_frame_hdr) }
  .eh_frame : { *(.eh_frame) }
  .gcc_except_table : ONLY_IF_RO { *(.gcc_except_table .gcc_except_table.*) }

[paged]  . = DATA_SEGMENT_ALIGN(CONSTANT(MAXPAGESIZE), CONSTANT(COMMONPAGESIZE));
  .gcc_except_table : ONLY_IF_RW { *(.gcc_except_table .gcc_except_table.*) }
  .tdata : {
[program]    PROVIDE_HIDDEN(__tdata_start = .);
    *(.tdata .tdata.* .gnu.linkonce.td.*)
  }
  .tbss : { *(.tbss .tbss.* .gnu.linkonce.tb.*) *(.tcommon) }
  .preinit_array : {
    PROVIDE_HIDDEN(__preinit_array_start = .);
    KEEP(*(.preinit_array))
    PROVIDE_HIDDEN(__preinit_array_end = .);
  }
  .init_array : {
    PROVIDE_HIDDEN(__init_array_start = .);
    KEEP(*(SORT_BY_INIT_PRIORITY(.init_array.*) SORT_BY_INIT_PRIORITY(.ctors.*)))
    KEEP(*(.init_array EXCLUDE_FILE(*crtbegin.o *crtbegin?.o *crtend.o *crtend?.o) .ctors))
    PROVIDE_HIDDEN(__init_array_end = .);
  }
  .fini_array : {
    PROVIDE_HIDDEN(__fini_array_start = .);
    KEEP(*(SORT_BY_INIT_PRIORITY(.fini_array.*) SORT_BY_INIT_PRIORITY(.dtors.*)))
    KEEP(*(.fini_array EXCLUDE_FILE(*crtbegin.o *crtbegin?.o *crtend.o *crtend?.o) .dtors))
    PROVIDE_HIDDEN(__fini_array_end = .);
  }
  .ctors : { KEEP(*(.ctors)) }
  .dtors : { KEEP(*(.dtors)) }
  .jcr : { KEEP(*(.jcr)) }
  .data.rel.ro : {
    *(.data.rel.ro.local* .gnu.linkonce.d.rel.ro.local.*)
    *(.data.rel.ro .data.rel.ro.* .gnu.linkonce.d.rel.ro.*)
  }
  .dynamic : { *(.dynamic) }
[toc now]  .plt : { *(.plt .iplt) }
[now]  .got : { *(.got.plt) *(.got@TOC@) }
[lazy]  .got : { *(.got@TOC@) }
[paged now]  . = DATA_SEGMENT_RELRO_END(0, .);
[paged lazy]  . = DATA_SEGMENT_RELRO_END(SIZEOF(.got.plt) >= @RESERVED@ ? @RESERVED@ : 0, .);
[lazy]  .got.plt : { *(.got.plt) }
  .data : { *(.data .data.* .gnu.linkonce.d.*) }
  .data1 : { *(.data1) }
[small]  .sdata : { *(.srodata .srodata.*) *(.sdata .sdata.* .gnu.linkonce.s.*) }
[program]  _edata = .;
[library]  PROVIDE(_edata = .);
  PROVIDE(edata = .);

  . = .;
[program]  __bss_start = .;
[library]  PROVIDE(__bss_start = .);
[index]  __bss_start__ = .;
[toc lazy]  .plt : { *(.plt .iplt) }
[small]  .sbss : { *(.sbss .sbss.* .gnu.linkonce.sb.*) }
  .bss : {
    *(.dynbss)
    *(.bss .bss.* .gnu.linkonce.b.*)
    *(COMMON)
    . = ALIGN(. != 0 ? @WORD@ : 1);
  }
  .lbss : { *(.lbss .lbss.* .gnu.linkonce.lb.*) *(LARGE_COMMON) }
  . = SEGMENT_START("ldata-segment", ALIGN(@WORD@));
  .lrodata ALIGN(CONSTANT(MAXPAGESIZE)) + (. & (CONSTANT(MAXPAGESIZE) - 1)) : {
    *(.lrodata .lrodata.* .gnu.linkonce.lr.*)
  }
  .ldata ALIGN(CONSTANT(MAXPAGESIZE)) + (. & (CONSTANT(MAXPAGESIZE) - 1)) : {
    *(.ldata .ldata.* .gnu.linkonce.l.*)
  }
  . = ALIGN(@WORD@);
[small program]  PROVIDE(__global_pointer$ = ABSOLUTE(MIN(ADDR(.sdata) + 0x800, MAX(ADDR(.data) + 0x800, . - 0x800))));
[program]  _end = .;
[library]  PROVIDE(_end = .);
  PROVIDE(end = .);
[index]  __bss_end__ = .; _bss_end__ = .; __end__ = .;
[paged]  . = DATA_SEGMENT_END(.);

@UNLOADED@
}
