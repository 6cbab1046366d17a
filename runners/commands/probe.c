/* fanout probe: measures the hosts that a launcher gives, and writes them as a graph. */
#include "base/clock.h"
#include "base/memory.h"
#include "report/probe_report.h"
#include "runners/sweep/keys.h"
#include "topo/host.h"

#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { LOGGED_ROUNDS = 100 };

static volatile sig_atomic_t interrupted;

static void note_interrupt(int number)
{
    interrupted = number;
}

/* A terminal has one line that changes. A log gets a line for each stage, and more for long ones.
 */
static void show_progress(const char *stage, size_t round)
{
    static const char *shown = "";
    if (isatty(STDERR_FILENO))
        fprintf(stderr, "\r\033[Kround %zu: %s", round, stage);
    else if (strcmp(stage, shown) != 0 || round % LOGGED_ROUNDS == 0)
        fprintf(stderr, "round %zu: %s\n", round, stage);
    shown = stage;
}

static fo_status count_pes(const config *c, int *pes, fo_error *error)
{
    if (c->settings[KEY_SET].origin != FROM_DEFAULT)
        return config_locate(c, KEY_SET, WHOLE_KEY,
                             FAIL(error, FO_BAD_INPUT, "probe measures every rank; give pes"),
                             error);
    /* Of a sweep's counts, the largest has the PEs of all. */
    host here = {.cores = c->pes.count ? (int)c->pes.items[c->pes.count - 1] : 0};
    const fo_status status = here.cores ? FO_OK : host_open(&here, error);
    *pes = here.cores;
    host_close(&here);
    return status;
}

static void warn_of_launch(const mpi_launch *m)
{
    strings warnings = {0};
    mpi_launch_warnings(m, &warnings);
    for (size_t i = 0; i < warnings.count; i++)
        warn_user("%s", warnings.items[i]);
    strings_free(&warnings);
    if (m->handshake.is_oversubscribed)
        warn_user("some ranks share a core, which adds to the latencies and may limit the rates");
}

static fo_status measure(mpi_launch *m, probed_cluster *cluster, fo_error *error)
{
    TRY(mpi_probe_open(m, error));
    warn_of_launch(m);
    const fo_status status = cluster_probe(m, show_progress, cluster, error);
    if (isatty(STDERR_FILENO))
        fputs("\r\033[K", stderr);
    return status == FO_OK ? mpi_probe_finish(m, error) : status;
}

static fo_status probe_to_file(mpi_launch *m, probed_cluster *cluster, const char *out,
                               fo_error *error)
{
    const int64_t start_ns = clock_ns();
    const struct sigaction action = {.sa_handler = note_interrupt, .sa_flags = SA_RESTART};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    const fo_status status = measure(m, cluster, error);
    /* The ranks may have died of a signal that has yet to reach this process. */
    if (status == FO_FAILED && !interrupted)
        poll(NULL, 0, SIGNAL_SPREAD_MS);
    if (interrupted)
        return FAIL(error, FO_FAILED, "interrupted; %s was not written", out);
    TRY(status);
    TRY(file_replace_with(out, cluster_write, cluster, error));
    probe_report(cluster);
    printf("\nWrote %s, from %zu rounds in %.1f s\n", out, cluster->rounds,
           (double)(clock_ns() - start_ns) / 1e9);
    if (cluster->tree.is_noisy)
        warn_user("repeated measurements disagreed, so the graph may be wrong; probe again when "
                  "the hosts and the network are idle");
    return FO_OK;
}

static fo_status probe_config(const config *c, const char *out, const char *folder, fo_error *error)
{
    if (file_is_same(c->file.path, out))
        return FAIL(error, FO_BAD_INPUT,
                    "--out: %s is the config file that is read; name another file", out);
    int pes = 0;
    TRY(count_pes(c, &pes, error));
    backend_settings settings = c->backend_options;
    settings.launcher = config_text(c, KEY_LAUNCHER);
    settings.launcher_folder = c->settings[KEY_LAUNCHER].folder;
    settings.out = folder;
    const job j = {
        .set = &(pe_set){.size = pes}, .placement = &(placement){.ranks = pes}, .is_probe = true};
    mpi_launch m = {
        .settings = &settings, .job = &j, .timeout_s = c->timeout_s, .interrupted = &interrupted};
    probed_cluster cluster = {0};
    const fo_status status = probe_to_file(&m, &cluster, out, error);
    cluster_free(&cluster);
    mpi_launch_close(&m);
    return status;
}

static fo_status probe(const arguments *given, fo_error *error)
{
    const char *const out = argument(given, "out");
    if (!out || !text_ends_with(out, ".json"))
        return FAIL(error, FO_BAD_INPUT,
                    "probe needs --out FILE.json, for the graph that it finds");
    TRY(check_output(out, error));
    char *const folder = file_folder_of(out);
    config c = {0};
    fo_status status = folder ? config_read(given, &c, error) : FAIL_MEMORY(error);
    if (status == FO_OK)
        status = probe_config(&c, out, folder, error);
    config_free(&c);
    free(folder);
    return status;
}

static const flag *launch_flag(size_t index)
{
    static const config_key KEYS[] = {KEY_LAUNCHER, KEY_PES_PER_NODE};
    return index < LENGTH(KEYS) ? key_flag(KEYS[index]) : NULL;
}

static const flag FLAGS[] = {
    {"out", "FILE.json", .help = "the graph to write, in a folder that the ranks can see too"},
    {"pes", "N", .help = "how many ranks to start; by default one for each core of this host"},
    {"timeout", "SECONDS", .help = "how long one round may take", .default_value = "30"},
    {0},
};

const command probe_command = {
    .name = "probe",
    .operands = "[CONFIG.json]",
    .max_operands = 1,
    .summary = "Measure a cluster's hosts, racks and costs over MPI, and write them as a graph.",
    .flags = FLAGS,
    .shared_flag = launch_flag,
    .run = probe,
};
