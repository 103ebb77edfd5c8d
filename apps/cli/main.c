// The `loam` program: finds the command that the first word names, and runs it.
#include "commands.h"

#include <signal.h>
#include <string.h>

static const struct {
    const char *name;
    int (*run)(int count, char **words);
    const char *sibling; ///< A command that needs graphics is another program, so that `loam` starts without them.
    const char *summary;
} commands[] = {
    {"generate", command_generate, NULL, "Make a world from a seed"},
    {"import", command_import, NULL, "Make a world from a heightmap"},
    {"export", command_export, NULL, "Write a heightmap, a map or a mesh"},
    {"info", command_info, NULL, "Describe a world's terrains"},
    {"query", command_query, NULL, "Answer questions about the ground, one a line"},
    {"tools", command_tools, NULL, "List the tools and their parameters"},
    {"apply", command_apply, NULL, "Edit the ground with a tool or a script"},
    {"set", command_set, NULL, "Change a terrain's properties"},
    {"merge", command_merge, NULL, "Load a delta, such as a save game, into a world"},
    {"render", NULL, "loam-render", "Draw a world into a PNG"},
    {"check", command_check, NULL, "Verify every stored byte"},
    {"edit", NULL, "loam-edit", "Walk a world and change it, in a window"},
};

static void print_usage(FILE *stream)
{
    fprintf(stream, "Usage: loam COMMAND [operands] [flags]\n\n");
    for (int32_t i = 0; i < CLI_COUNT(commands); i++) {
        fprintf(stream, "  %-10s%s\n", commands[i].name, commands[i].summary);
    }
    fprintf(stream, "\n'loam COMMAND --help' describes one. Examples:\n"
                    "  loam generate island.loam --seed 7\n"
                    "  loam import alps.tif alps.loam\n"
                    "  loam render island.loam island.png\n"
                    "  echo 10 -25 | loam query island.loam height\n");
}

static int run_command(int count, char **words)
{
    const char *names[CLI_COUNT(commands) + 1] = {0};
    for (int32_t i = 0; i < CLI_COUNT(commands); i++) {
        if (strcmp(words[1], commands[i].name) == 0) {
            return commands[i].run ? commands[i].run(count - 2, words + 2) : run_sibling(commands[i].sibling, words);
        }
        names[i] = commands[i].name;
    }
    if (words[1][0] == '-') {
        return cli_wrong_usage("the command comes first, before %s; 'loam --help' lists them", words[1]);
    }
    return cli_unknown_name("command", words[1], names);
}

static int offer_commands(void)
{
    for (int32_t i = 0; i < CLI_COUNT(commands); i++) {
        cli_offer(commands[i].name, commands[i].summary);
    }
    if (cli_word_to_complete()[0] == '-') {
        cli_offer("--help", "List the commands");
        cli_offer("--version", "Print the version");
    }
    return CLI_SUCCESS;
}

int main(int count, char **words)
{
    // With this signal ignored, a write past the file size limit fails like any other, and is cleaned up.
    signal(SIGXFSZ, SIG_IGN);
    if (cli_word_to_complete() && (count < 2 || words[1][0] == '-' || strcmp(words[1], "help") == 0)) {
        return cli_finish(count < 3 ? offer_commands() : CLI_SUCCESS);
    }
    if (count < 2) {
        print_usage(stderr);
        return CLI_WRONG_USAGE;
    }
    if (strcmp(words[1], "--version") == 0) {
        printf("loam %s\n", loam_version());
        return cli_finish(CLI_SUCCESS);
    }
    if (strcmp(words[1], "--help") == 0 || strcmp(words[1], "-h") == 0 || strcmp(words[1], "help") == 0) {
        if (count == 2) {
            print_usage(stdout);
            return cli_finish(CLI_SUCCESS);
        }
        words[1] = words[2];
        words[2] = "--help";
    }
    return cli_finish(run_command(count, words));
}
