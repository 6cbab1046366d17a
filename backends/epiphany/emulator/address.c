#include "backends/epiphany/emulator/address.h"

#include "backends/epiphany/emulator/registers.h"

const char *offset_fault(uint32_t offset, unsigned size, bool writes)
{
    if (offset & (size - 1))
        return "it is misaligned";
    if (offset < CORE_BYTES)
        return NULL;
    const char *const fault = register_fault(offset, writes);
    return fault || size == 4 ? fault : "a register takes exactly 4 bytes";
}

const char *address_fault(chip_shape shape, int from, uint32_t address, unsigned size, bool writes,
                          place *found)
{
    const uint32_t row = address / CORE_SPAN / MESH_SIDE - first_row(shape);
    const uint32_t column = address / CORE_SPAN % MESH_SIDE - first_column(shape);
    const bool local = address < CORE_SPAN;
    if (!local && (row >= (uint32_t)shape.rows || column >= (uint32_t)shape.columns))
        return "it is off the chip, which the emulator leaves out";
    *found = (place){(uint8_t)(local ? (uint32_t)from : row * (uint32_t)shape.columns + column),
                     address % CORE_SPAN};
    const char *const fault = offset_fault(found->offset, size, writes);
    if (!fault && local && address >= CORE_BYTES)
        return "a register needs its global address";
    return fault;
}
