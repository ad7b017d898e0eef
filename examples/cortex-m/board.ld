/* The memory of a small Cortex-M4, at the addresses of the MPS2 board. */
MEMORY {
    FLASH (rx) : ORIGIN = 0x00000000, LENGTH = 256K
    RAM (rw) : ORIGIN = 0x20000000, LENGTH = 64K
}

SECTIONS {
    .text : { KEEP(*(.vectors)) *(.text*) *(.rodata*) } >FLASH
    .ARM.exidx : { *(.ARM.exidx*) } >FLASH
    .data : { data_start = .; *(.data*) data_end = .; } >RAM AT>FLASH
    .bss : { *(.bss*) *(COMMON) bss_end = .; } >RAM
    /DISCARD/ : { *(.fini_array*) } /* the program never exits */
}

data_in_flash = LOADADDR(.data);
end = bss_end; /* where newlib would put a heap */
stack_top = ORIGIN(RAM) + LENGTH(RAM);
