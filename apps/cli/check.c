// `loam check`: verifies every stored byte of a world.
#include "commands.h"

int command_check(int count, char **words)
{
    const cli_command command = {
        .name = "check",
        .operands = {"WORLD"},
        .summary = "Reads, decodes and verifies every stored byte of a world, and names each file that is damaged or "
                   "missing. It changes nothing.",
        .examples = {"loam check island.loam"},
    };
    const cli_arguments arguments = cli_parse(&command, count, words);
    const loam_world_desc desc = cli_world_desc(&arguments);
    loam_error error;
    if (!loam_world_check(arguments.operands[0], &desc, &error)) {
        return cli_fail(&error);
    }
    cli_clear_progress();
    printf("%s is sound\n", cli_escaped(arguments.operands[0]).text);
    return CLI_SUCCESS;
}
