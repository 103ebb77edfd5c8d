// What Loam's programs share: flags from field tables, help, messages, exit codes and opening a world.
//
//     static const loam_field fields[] = {
//         {CLI_NUMBER(view_flags, eye, -1e9, 1e9), CLI_UNSET, .unit = "m", .help = "Where the camera stands"},
//         {CLI_BOOL(view_flags, json), .help = "Print the figures as JSON"},
//     };
//     static const loam_fields table = CLI_TABLE(view_flags, fields);
//
//     view_flags flags;
//     cli_reset(&table, &flags);
//     const cli_command command = {
//         .name = "view", .operands = {"WORLD", "FILE.png"}, .summary = "Draws a world.",
//         .examples = {"loam view island.loam island.png"}, .groups = {{"Camera", &table, &flags}},
//     };
//     cli_arguments arguments = cli_parse(&command, count, words);
#pragma once

#include <loam/loam.h>

#include <math.h>
#include <stdio.h>

#define CLI_COUNT(array) ((int32_t)(sizeof(array) / sizeof((array)[0])))
#define CLI_PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

#define CLI_FIELD(owner, member, field_type, item_size)                                                                \
    .name = #member, .type = (field_type), .offset = offsetof(owner, member),                                          \
    .count = (int32_t)sizeof(((owner *)0)->member) / (int32_t)(item_size)
#define CLI_NUMBER(owner, member, least, most)                                                                         \
    CLI_FIELD(owner, member, LOAM_FIELD_NUMBER, sizeof(double)), .min = (least), .max = (most)
#define CLI_INT(owner, member, least, most)                                                                            \
    CLI_FIELD(owner, member, LOAM_FIELD_INT, sizeof(int32_t)), .min = (least), .max = (most)
#define CLI_BOOL(owner, member) CLI_FIELD(owner, member, LOAM_FIELD_BOOL, sizeof(bool)), .max = 1
#define CLI_TEXT(owner, member) CLI_FIELD(owner, member, LOAM_FIELD_TEXT, 1)
#define CLI_CHOICE(owner, member, names) CLI_FIELD(owner, member, LOAM_FIELD_CHOICE, sizeof(int32_t)), .choices = names

// clang-format off
/// For numbers that are NaN until they are given.
#define CLI_UNSET .optional = true, .initial = {NAN, NAN, NAN, NAN}
#define CLI_TABLE(owner, array) {.fields = (array), .count = CLI_COUNT(array), .struct_size = sizeof(owner)}
// clang-format on

enum {
    CLI_SUCCESS = 0,
    CLI_FAILURE = 1,
    CLI_WRONG_USAGE = 2
};

enum {
    CLI_MOST_GROUPS = 6,
    CLI_MOST_FLAGS = 128, ///< Different flags on one command line.
    CLI_MOST_LISTS = 8,
    CLI_KEY_SIZE = 128,
    CLI_PATH_SIZE = 4096
};

/// Flags that set one struct. The fields of a nested struct have dotted flags, such as --sun.height.
typedef struct cli_group {
    const char *title;
    const loam_fields *table;
    void *values; ///< What it holds before parsing is shown as the defaults.
} cli_group;

/// Each array ends at its first empty entry. If two groups have a flag of the same name, the first group gets it.
typedef struct cli_command {
    const char *name;
    const char *operands[4]; ///< "[WORLD]" may be left out, and "KEY=VALUE..." may repeat.
    const char *summary;     ///< Paragraphs, which the help wraps.
    const char *examples[8];
    cli_group groups[CLI_MOST_GROUPS];
    cli_group keys; ///< For the help alone: what KEY=VALUE operands may name.
} cli_command;

/// The flags that every command takes.
typedef struct cli_common {
    char terrain[LOAM_NAME_SIZE];
    int32_t threads;
    int32_t memory; ///< MiB
    bool quiet;
} cli_common;

typedef struct cli_arguments {
    const char *command;
    char **operands;
    int operand_count;
    cli_common common;
    const loam_field *given[CLI_MOST_FLAGS];
    int given_count;
    /// Flags that take a list are not parsed here. Their names and values alternate, as loam_edit's `words` takes them.
    const char *lists[2 * CLI_MOST_LISTS + 1];
} cli_arguments;

// arguments.c

/// Zeroes a struct, and gives each field its default.
void cli_reset(const loam_fields *table, void *values);

/// Parses the words after the command's name, and moves the operands to their front. It ends the program after
/// --help, and on wrong usage.
cli_arguments cli_parse(const cli_command *command, int count, char **words);

/// Whether the field of this name was on the command line.
bool cli_given(const cli_arguments *arguments, const char *name);

/// `key` is dotted, and in snake_case.
typedef void cli_field_visitor(void *context, const char *key, const loam_field *field);

/// Visits each field that is not a struct, nested ones included.
void cli_visit_fields(const loam_fields *table, cli_field_visitor *visit, void *context);

/// The table of cli_common.
const loam_fields *cli_common_fields(void);

// help.c

typedef struct cli_text {
    char text[512];
} cli_text;

/// "snow_height" as "--snow-height".
cli_text cli_flag_name(const char *key);

bool cli_starts_with(const char *text, const char *start);

/// Whether a key belongs to a user's layer or scatter rule after the first. They all repeat the first one's keys.
bool cli_is_repeated_key(const char *key);

/// What stands for a flag's value in help, such as "X,Z". Empty for a switch.
cli_text cli_placeholder(const loam_field *field);

void cli_print_help(const cli_command *command);
void cli_print_flags(const cli_group *group);

/// Prints text that starts at column `indent`, wrapped to that column, and ends the line.
void cli_print_wrapped(const char *text, int indent);

// complete.c

/// The word that a shell wants completed, or NULL in an ordinary run. The completion scripts put it in LOAM_COMPLETE,
/// and pass the words before it as usual, so that they are offered exactly what the parser would take.
const char *cli_word_to_complete(void);

/// Prints a completion for the shell, if `name` starts with that word. `help` may be NULL.
void cli_offer(const char *name, const char *help);

/// Offers what may follow `words`. Returns CLI_FAILURE where that is a file, which the shell then completes itself.
int cli_complete(const cli_command *command, int count, char **words);

// report.c

/// These print one line to standard error, and return the exit code for it.
int cli_fail(const loam_error *error);
int cli_failure(const char *format, ...) CLI_PRINTF_LIKE(1);
int cli_wrong_usage(const char *format, ...) CLI_PRINTF_LIKE(1);

typedef struct cli_line {
    char text[2048];
} cli_line;

/// Text such as a path, with control characters and malformed bytes as escapes, so that it is safe to print.
cli_line cli_escaped(const char *text);

/// Refuses a name that is not in `names`, and suggests the nearest or lists them. `names` is closed by NULL.
int cli_unknown_name(const char *what, const char *word, const char *const *names);

/// Says what was chosen for the user, unless --quiet was given.
void cli_note(const cli_arguments *arguments, const char *format, ...) CLI_PRINTF_LIKE(2);

/// Settings for a world that logs to standard error, and shows a progress bar on a terminal.
loam_world_desc cli_world_desc(const cli_arguments *arguments);

/// Takes the progress bar off the terminal. Call it before printing results.
void cli_clear_progress(void);

/// Lets Ctrl-C cancel long calls, so that they tidy up. A second one ends the program at once.
void cli_cancel_on_interrupt(void);

/// What main returns: `status`, or a failure where the results could not be written.
int cli_finish(int status);

/// The fewest digits that read back as the same double.
cli_text cli_number(double value);

// choose.c

/// Opens the world that the first operand names, or says why not and returns NULL.
loam_world *cli_open_world(const cli_arguments *arguments);
loam_world *cli_open_world_at(const cli_arguments *arguments, const char *path);

/// All terrains of a world, oldest first. The caller frees them.
loam_terrain *cli_list_terrains(const loam_world *world, int32_t *count);

/// The terrain that --terrain names, or the only one. Returns an exit code, after printing any error.
int cli_choose_terrain(const cli_arguments *arguments, const loam_world *world, loam_terrain *terrain);

/// As cli_choose_terrain, but LOAM_WHOLE_WORLD where --terrain is not given.
int cli_choose_terrain_or_world(const cli_arguments *arguments, const loam_world *world, loam_terrain *terrain);

/// Allocates zeroed memory. If there is none, it ends the program.
void *cli_allocate(size_t count, size_t item_size);
