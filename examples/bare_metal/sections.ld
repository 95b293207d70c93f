/* What the boards have in common. Each gives its memory and `stack_bytes`. */
PHDRS {
    flash PT_LOAD FLAGS(5);
    ram PT_LOAD FLAGS(7);
}
ENTRY(reset)

SECTIONS {
    .text : { KEEP(*(.text.reset)) *(.text .text.*) *(.rodata .rodata.* .srodata .srodata.*) } > flash :flash
    /* The stack comes first, so that it overflows into nothing. */
    .stack (NOLOAD) : ALIGN(16) { stack_start = .; . += stack_bytes; stack_end = .; } > ram :ram
    .bss (NOLOAD) : ALIGN(8) {
        zeroed_start = .;
        *(.bss .bss.* .sbss .sbss.*)
        . = ALIGN(4);
        zeroed_end = .;
    } > ram :ram
    .data : { *(.data .data.* .sdata .sdata.* .init_array) } > ram :ram
    /DISCARD/ : { *(.eh_frame .ARM.exidx*) }
}
ASSERT(SIZEOF(.data) == 0, "start() neither copies data nor runs constructors")
