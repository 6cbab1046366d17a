#include "runners/commands/all.h"

#include "base/memory.h"
#include "base/names.h"

/* Each is defined in its file in this folder. */
extern const command run_command, verify_command, compare_command, fit_command, search_command,
    tune_command, show_command, list_command, plot_command, table_command, describe_command,
    probe_command, calibrate_command, profile_command;

const command *const commands[] = {
    &run_command,  &verify_command, &compare_command, &probe_command,    &calibrate_command,
    &fit_command,  &search_command, &profile_command, &tune_command,     &show_command,
    &list_command, &plot_command,   &table_command,   &describe_command, NULL};

fo_status command_find(const char *typed, const command **found, fo_error *error)
{
    const char *names[LENGTH(commands)] = {NULL};
    size_t count = 0, index;
    for (; commands[count]; count++)
        names[count] = commands[count]->name;
    TRY(names_find("command", typed, names, count, &index, error));
    *found = commands[index];
    return FO_OK;
}
