/* The code lies in bank 0, so that fetching it never delays an access that is being timed. */
ENTRY(start)

SECTIONS
{
    .vectors 0x0 : { *(.vectors) }

    /* e-loader fills these three in, and warns if they are missing. */
    workgroup_cfg 0x28 (NOLOAD) : { . += 0x28; }
    ext_mem_cfg 0x50 (NOLOAD) : { . += 8; }
    loader_cfg 0x58 (NOLOAD) : { . += 16; }

    /* The mailbox of mailbox.h lies from 0x80. */
    .text 0x100 : { *(.text*) }
    ASSERT(. <= 0x2000, "the routines must fit in bank 0")

    /* The hash of the sources, which is not loaded. */
    .sources 0 (INFO) : { *(.sources) }
    /DISCARD/ : { *(.comment .eh_frame) }
}
