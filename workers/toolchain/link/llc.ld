/* Where llc's parts go. Whatever a branch can change in size ends a segment or
   has one to itself, so that it moves nothing else. Neighbouring segments have
   different permissions, which keeps the gaps between them out of the file.
   ArchiveLead, ConstantLead and VariableLead are defined for each link. */
SECTIONS {
  . = 0x400000 + SIZEOF_HEADERS;
  .interp : { *(.interp) }
  .dynsym : { *(.dynsym) }
  .dynstr : { *(.dynstr) }
  .rela.dyn : { *(.rela.dyn) }
  .eh_frame_hdr : { *(.eh_frame_hdr) }
  .eh_frame : { *(.eh_frame) }
  .gcc_except_table : { *(.gcc_except_table .gcc_except_table.*) }

  . = 0x4000000;
  .tdata : { *(.tdata .tdata.*) }
  .tbss : { *(.tbss .tbss.*) }
  .init_array : { *(SORT_BY_INIT_PRIORITY(.init_array.*)) *(.init_array) }
  .fini_array : { *(SORT_BY_INIT_PRIORITY(.fini_array.*)) *(.fini_array) }
  .dynamic : { *(.dynamic) }
  .got : { *(.got) }
  .got.plt : { *(.got.plt) }
  .tm_clone_table : { *(.tm_clone_table) }

  . = 0x5000000;
  .text : { *(.text .text.*) }
  .init : { *(.init) }
  .fini : { *(.fini) }
  .plt : { *(.plt) }

  . = 0x18000000;
  .pinned.variables : {
    . += VariableLead;
    *(SORT_BY_NAME(.pinned.variable.*))
  }

  . = 0x1c000000;
  .rodata : {
    . += ArchiveLead;
    *(.rodata .rodata.*)
  }
  . = ALIGN(0x10000);
  .pinned.constants : {
    . += ConstantLead;
    *(SORT_BY_NAME(.pinned.constant.*))
  }

  . = 0x2c000000;
  .data : {
    . += ArchiveLead;
    *(.data .data.*)
  }
  . = ALIGN(0x10000);
  .bss : {
    . += ArchiveLead;
    *(.bss .bss.* COMMON)
  }
}
