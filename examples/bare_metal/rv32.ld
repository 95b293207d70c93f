/* A microcontroller with 64 KB of flash and 8 KB of RAM, where QEMU's virt board has memory. */
MEMORY {
    flash (rx) : ORIGIN = 0x80000000, LENGTH = 64K
    ram (rwx) : ORIGIN = 0x80100000, LENGTH = 8K
}
stack_bytes = 2272;
INCLUDE sections.ld
