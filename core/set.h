/* PE sets: which PEs of a topology take part, and in what order. */
#ifndef CORE_SET_H
#define CORE_SET_H

#include "base/json.h"
#include "topo/topology.h"

typedef struct pe_set {
    const topology *topology; /* not owned */
    int size;
    int *members; /* the topology's PE at each position */
    char *name;   /* as results show it: "0:1:16", "rect:2x4+1+0" or "0+1+4+5" */
} pe_set;

/* Converts a JSON set, {"start":2,"log_stride":1,"size":4} or [0,1,4,5], to a new string that the
 * functions below read. A string is copied. */
fo_status set_spec_from_json(const document *doc, const json_t *value, char **spec,
                             fo_error *error);

/* Formats a list of PEs as a new string. NULL when out of memory. */
char *set_join(const int *pes, size_t count);

enum { MAX_SETS = 1000000 };

/* Adds the specs of single sets that a spec stands for. Any number of a spec with a colon may be a
 * range A..B, and rect:all is every rectangle of `t`, or none if that is NULL. */
fo_status set_expand(const char *spec, const topology *t, strings *specs, fo_error *error);

/* FO_BAD_INPUT unless the topology has rows and columns. */
fo_status set_check_has_rectangles(const topology *t, fo_error *error);

/* How many PEs a resizable topology needs to hold the set. 0 for a rectangle. */
fo_status set_min_pes(const char *spec, int *pes, fo_error *error);

/* Reads START:STRIDE:SIZE, rect:ROWSxCOLUMNS+ROW+COLUMN, random:SIZE:SEED, cyclic:SIZE or A+B+C. A
 * set that leaves the topology or repeats a PE is FO_BAD_INPUT. Close it whether or not this
 * succeeds. */
fo_status set_open(const char *spec, const topology *t, pe_set *set, fo_error *error);

/* The same for PEs 0 to pes - 1. */
fo_status set_open_first(int pes, const topology *t, pe_set *set, fo_error *error);

/* Accepts a zeroed set. */
void set_close(pe_set *set);

#endif
