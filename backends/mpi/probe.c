#include "backends/mpi/probe.h"

#include "base/file.h"

/* A round takes some tens of milliseconds. */
enum { POLL_MS = 5 };

fo_status mpi_probe_open(mpi_launch *m, fo_error *error)
{
    m->poll_ms = POLL_MS;
    TRY(mpi_launch_open(m, error));
    return mpi_launch_handshake(m, error);
}

static fo_status add_request(const mpi_launch *m, probe_request r, const rank_pair *pairs,
                             fo_error *error)
{
    FILE *const out = fopen(m->requests_path, "ae");
    if (out)
        fwrite(&r, sizeof r, 1, out);
    if (out && pairs)
        fwrite(pairs, sizeof *pairs, r.pair_count, out);
    return file_finish(out, m->requests_path, error);
}

fo_status mpi_probe_round(mpi_launch *m, probe_request r, const rank_pair *pairs, double *values,
                          fo_error *error)
{
    TRY(add_request(m, r, pairs, error));
    return mpi_launch_read(m, values, r.pair_count * sizeof *values, error);
}

fo_status mpi_probe_finish(mpi_launch *m, fo_error *error)
{
    TRY(add_request(m, (probe_request){.kind = PROBE_END}, NULL, error));
    mpi_launch_finish(m);
    return FO_OK;
}
