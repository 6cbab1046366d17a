/* The bytes of a file that the build has put into the program; see cmake/embed.cmake. */
#ifndef BASE_EMBEDDED_H
#define BASE_EMBEDDED_H

#include <stddef.h>

typedef struct embedded {
    const unsigned char *bytes;
    size_t length;
} embedded;

#endif
