/* A microcontroller with 64 KB of flash and 8 KB of RAM, where QEMU's virt board has memory. */
MEMORY {
    flash (rx) : ORIGIN = 0x80000000, LENGTH = 64K
    ram (rwx) : ORIGIN = 0x80100000, LENGTH = 8K
}
PHDRS {
    flash PT_LOAD FLAGS(5);
    ram PT_LOAD FLAGS(7);
}
ENTRY(reset)

SECTIONS {
    .text : { *(.text.reset) *(.text .text.*) *(.rodata .rodata.* .srodata .srodata.*) } > flash :flash
    /* The stack comes first, so that it overflows into nothing. */
    .stack (NOLOAD) : ALIGN(16) { stack_start = .; . += 2256; stack_end = .; } > ram :ram
    .bss (NOLOAD) : ALIGN(8) {
        zeroed_start = .;
        *(.bss .bss.* .sbss .sbss.*)
        . = ALIGN(4);
        zeroed_end = .;
    } > ram :ram
    .data : { *(.data .data.* .sdata .sdata.* .init_array) } > ram :ram
    /DISCARD/ : { *(.eh_frame) }
}
ASSERT(SIZEOF(.data) == 0, "start() neither copies data nor runs constructors")
