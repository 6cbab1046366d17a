#include "runners/sweep/plots.h"

#include "analysis/labels.h"
#include "analysis/selection.h"

/* Rows that have each topology, swept cost, skew and algorithm of the sweep, and no times. */
static fo_status list_names(const sweep *s, results *names, fo_error *error)
{
    result_row row = {.topology = s->machines->topology.name};
    for (const algorithm_list *l = s->algorithm_lists; l < s->algorithm_lists + s->list_count; l++)
        for (size_t i = 0; i < l->count; i++) {
            row.algorithm = l->items[i].label;
            row.label = algorithm_own_name(l->items[i].algorithm);
            TRY(results_add(names, &row, error));
        }
    for (const machine *m = s->machines; m < s->machines + s->machine_count; m++) {
        row.topology = m->topology.name;
        row.costs = m->costs.swept;
        TRY(results_add(names, &row, error));
    }
    for (size_t i = 0; i < s->config->skew_count; i++) {
        row.skew = skew_text(&s->config->skews[i]);
        TRY(results_add(names, &row, error));
    }
    return FO_OK;
}

fo_status sweep_read_plot(const sweep *s, plot_settings *settings, fo_error *error)
{
    const char *const text = config_text(s->config, KEY_PLOT);
    if (!text)
        return FO_OK;
    TRY(plot_settings_from_text(text, settings, error));
    results names = {0}, labelled = {0};
    fo_status status = list_names(s, &names, error);
    if (status == FO_OK)
        status = select_all(&names, &labelled, error);
    if (status == FO_OK)
        status = labels_apply(&settings->labels, &names, &labelled, error);
    if (status == FO_OK)
        status = plot_check(&labelled, &settings->options, error);
    results_free(&labelled);
    results_free(&names);
    return config_locate(s->config, KEY_PLOT, WHOLE_KEY, status, error);
}
