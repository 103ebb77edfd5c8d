// `loam merge`: loads a delta into a world, saves the world, and prints the conflicts.
#include "commands.h"

#include <stdio.h>
#include <stdlib.h>

static loam_merge *merge_file(loam_world *world, const char *path, loam_error *error)
{
    const loam_file_hooks files = loam_system_files();
    uint64_t size = 0;
    if (!files.measure(NULL, path, &size, error)) {
        return NULL;
    }
    void *bytes = cli_allocate((size_t)size + 1, 1);
    loam_merge *merge = files.read(NULL, path, 0, bytes, (size_t)size, error)
                            ? loam_delta_merge(world, bytes, (size_t)size, error)
                            : NULL;
    free(bytes);
    return merge;
}

static void report(const loam_merge *merge)
{
    static const char *const outcomes[] = {
        [LOAM_CONFLICT_ADDED] = "added", [LOAM_CONFLICT_REPLACED] = "replaced", [LOAM_CONFLICT_DROPPED] = "dropped"};
    for (const loam_conflict *item = merge->conflicts; item < merge->conflicts + merge->conflict_count; item++) {
        printf("%s %s terrain %u", outcomes[item->outcome], item->what, item->terrain.id);
        if (item->samples > 0) {
            printf(" samples %llu rect %s,%s,%s,%s", (unsigned long long)item->samples,
                   cli_number(item->bounds.min.x).text, cli_number(item->bounds.min.z).text,
                   cli_number(item->bounds.max.x).text, cli_number(item->bounds.max.z).text);
        }
        printf("\n");
    }
    for (const loam_new_id *item = merge->new_ids; item < merge->new_ids + merge->new_id_count; item++) {
        if (item->terrain.id) {
            printf("renumbered region %u as %u terrain %u\n", item->sent, item->given, item->terrain.id);
        } else {
            printf("renumbered terrain %u as %u\n", item->sent, item->given);
        }
    }
}

int command_merge(int count, char **words)
{
    const cli_command command = {
        .name = "merge",
        .operands = {"WORLD", "FILE.delta"},
        .summary = "Loads a delta, such as a save game, into the world that it was made from or into a later version "
                   "of that, and saves the world. It prints a line for each thing that both have changed.",
        .examples = {"loam apply island.loam lower --brush 0,0,2 --delta crater.delta",
                     "loam merge patched.loam crater.delta"},
    };
    const cli_arguments arguments = cli_parse(&command, count, words);
    loam_world *world = cli_open_world(&arguments);
    if (!world) {
        return CLI_FAILURE;
    }
    cli_cancel_on_interrupt();
    loam_error error;
    loam_merge *merge = merge_file(world, arguments.operands[1], &error);
    const bool done = merge && loam_world_save(world, arguments.operands[0], &error);
    if (done) {
        cli_clear_progress();
        report(merge);
    }
    loam_merge_destroy(merge);
    loam_world_destroy(world);
    // A delta that does not fit the world is a failure, and not wrong usage.
    if (!done && error.code == LOAM_ERROR_ARGUMENT) {
        return cli_failure("%s: %s", arguments.operands[1], error.message);
    }
    return done ? CLI_SUCCESS : cli_fail(&error);
}
