/* The firmware lies at the start of bank 0, so that fetching it never delays a buffer. */
ENTRY(start)

SECTIONS
{
    .vectors 0x0 : { *(.vectors) }

    /* e-loader fills these three in, and warns if they are missing. */
    workgroup_cfg 0x28 (NOLOAD) : { . += 0x28; }
    ext_mem_cfg 0x50 (NOLOAD) : { . += 8; }
    loader_cfg 0x58 (NOLOAD) : { . += 16; }

    /* The control block of protocol.h lies from 0x68, and the stack above it. */
    stack_top = 0x178;

    .text 0x180 : { *(.text*) . = ALIGN(8); resident_end = .; }

    /* The hash of the sources, which is not loaded. */
    .sources 0 (INFO) : { *(.sources) }

    .data : { *(.data* .rodata* .bss* COMMON) }
    ASSERT(SIZEOF(.data) == 0, "the firmware must have no variables of its own")
    /DISCARD/ : { *(.comment .eh_frame) }
}
