/* The narrow interface to an Epiphany chip, which e-hal and the emulator both implement. Cores are
 * numbered by row, from 0. */
#ifndef BACKENDS_EPIPHANY_CHIP_H
#define BACKENDS_EPIPHANY_CHIP_H

#include "backends/epiphany/image.h"
#include "base/memory.h"
#include "topo/parallella_cycles.h"
#include "topo/topology.h"

enum {
    MAX_CORES = 64,
    CORE_BYTES = 32 << 10,
    BANK_BYTES = 8 << 10,
    CORE_SPAN = 1 << 20, /* of addresses: a core's id is its base address divided by this */
    MESH_SIDE = 64,      /* an id holds a row and a column of 6 bits each */
};

typedef struct chip_shape {
    int rows, columns;
} chip_shape;

#define PARALLELLA_SHAPE ((chip_shape){4, 4})

static inline int shape_cores(chip_shape shape)
{
    return shape.rows * shape.columns;
}

/* The rows and columns of a topology that passes chip_check_topology. */
static inline chip_shape shape_of(const topology *t)
{
    return (chip_shape){t->network.extent[0], t->network.extent[1]};
}

/* FO_UNSUPPORTED unless the topology is a grid of at most MAX_CORES. */
fo_status chip_check_topology(const topology *t, fo_error *error);

/* Both of Adapteva's chips start at (32, 8). A shape that would then run past the last row or
 * column starts earlier. No core is at (0, 0), which means "this core" in an address. */
static inline uint32_t first_row(chip_shape shape)
{
    return (uint32_t)MIN(32, MESH_SIDE - shape.rows);
}

static inline uint32_t first_column(chip_shape shape)
{
    return (uint32_t)MIN(8, MESH_SIDE - shape.columns);
}

/* The global address of a core's local address 0. */
static inline uint32_t core_base(chip_shape shape, int core)
{
    const uint32_t mesh_row = first_row(shape) + (uint32_t)(core / shape.columns);
    const uint32_t mesh_column = first_column(shape) + (uint32_t)(core % shape.columns);
    return (mesh_row * MESH_SIDE + mesh_column) * CORE_SPAN;
}

/* Failures are FO_FAILED. */
typedef struct chip {
    /* Resets the chip, and loads the image on every core without starting it. Memory outside the
     * image may then hold anything. */
    fo_status (*load)(struct chip *c, const image *program, fo_error *error);

    /* An address past the SRAM is a register, and takes exactly 4 bytes. */
    fo_status (*write)(struct chip *c, int core, uint32_t address, const void *bytes, size_t length,
                       fo_error *error);
    fo_status (*read)(struct chip *c, int core, uint32_t address, void *bytes, size_t length,
                      fo_error *error);

    fo_status (*start)(struct chip *c, int core, fo_error *error);

    /* Lets the cores run between two polls. Emulated time passes only here. */
    fo_status (*pause)(struct chip *c, fo_error *error);

    /* Stops the cores, and frees `c`. */
    void (*close)(struct chip *c);

    chip_shape shape;

    /* Set with a failure that is the chip's and not the program's, so the next would fail too. */
    bool is_unusable;
} chip;

#endif
