/* A program for the Epiphany: a 32-bit little-endian ELF file, held in memory. */
#ifndef BACKENDS_EPIPHANY_IMAGE_H
#define BACKENDS_EPIPHANY_IMAGE_H

#include "base/embedded.h"
#include "base/error.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Images are built by the project itself, so their contents are trusted. */
typedef embedded image;

/* firmware/firmware.elf, which the build embeds. */
extern const image firmware_image;

typedef struct image_part {
    uint32_t address;
    uint32_t length;
    const unsigned char *bytes;
} image_part;

/* The `index`-th part that a loader copies to a core. False past the last. */
bool image_segment(const image *i, size_t index, image_part *segment);

/* False if there is no such section. */
bool image_section(const image *i, const char *name, image_part *section);

fo_status image_symbol(const image *i, const char *name, uint32_t *address, fo_error *error);

#endif
