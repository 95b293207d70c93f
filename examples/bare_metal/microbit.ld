/* The nRF51822 of a BBC micro:bit. */
MEMORY {
    flash (rx) : ORIGIN = 0, LENGTH = 256K
    ram (rwx) : ORIGIN = 0x20000000, LENGTH = 16K
}
stack_bytes = 3584;
INCLUDE sections.ld
