/* What `auto` knows of the network between the PEs of a set, and its choice between hosts. */
#ifndef TUNING_NETWORK_H
#define TUNING_NETWORK_H

#include "core/collective.h"

/* The time of a step in which several PEs send equally long messages at once. */
typedef struct step_cost {
    double latency_us;  /* of the longest route, with the overheads at both ends */
    double us_per_byte; /* of the busiest link */
} step_cost;

enum { MAX_DOUBLINGS = 24 };

typedef struct network_summary {
    int pes;
    bool has_groups;
    bool is_assumed;    /* nothing is known of the links between hosts */
    double overhead_us; /* of a message, at both ends */
    double combine_us_per_byte;

    /* In set order, as an MPI library runs them. */
    step_cost ring;
    int doublings;
    step_cost exchanges[MAX_DOUBLINGS]; /* all PEs, with the PE 2^k away */
    step_cost binomial[MAX_DOUBLINGS];  /* the edges of that length in a binomial tree */

    /* By the topology's groups. */
    step_cost hierarchical;       /* all steps of a binomial tree at each level, added up */
    double spread_us_per_byte;    /* if each group gets what it lacks of evenly spread data */
    double narrowest_us_per_byte; /* of the slowest link between groups */
    int widest_group;             /* the most subgroups that a group has */
} network_summary;

/* Follows about P lg P routes. It sends nothing, and gives every PE the same summary. */
fo_status network_summarize(const pe_set *set, network_summary *summary, fo_error *error);

typedef enum network_choice {
    CHOOSE_NEITHER,
    CHOOSE_HIERARCHICAL,
    CHOOSE_MULTILEVEL,
    NETWORK_CHOICES
} network_choice;

/* The algorithm that is expected to beat those that ignore the topology. `kept` starts zeroed, and
 * receives the set's summary when a call first needs it. */
fo_status network_choose(const pe_set *set, network_summary *kept, fo_collective collective,
                         uint64_t bytes, network_choice *choice, fo_error *error);

#endif
