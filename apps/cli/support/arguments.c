// Parses the words of a command line into the structs that field tables describe.
#include "cli.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_SUGGESTED_FLAGS = 512
};

const loam_fields *cli_common_fields(void)
{
    static const loam_field fields[] = {
        {CLI_TEXT(cli_common, terrain), .help = "The terrain to work on, by name or id, where a world has several"},
        {CLI_INT(cli_common, threads, 0, 1024), .help = "Threads to work on; 0 is one a core"},
        {CLI_INT(cli_common, memory, 1, 1 << 24), .initial = {256}, .unit = "MiB", .help = "Ground to keep in memory"},
        {CLI_BOOL(cli_common, quiet), .help = "Print no notes and no progress bar"},
    };
    static const loam_fields table = CLI_TABLE(cli_common, fields);
    return &table;
}

static void reset_item(const loam_field *field, void *place, int32_t index)
{
    const double initial = field->initial[index < CLI_COUNT(field->initial) ? index : CLI_COUNT(field->initial) - 1];
    switch (field->type) {
    case LOAM_FIELD_BOOL:
        *(bool *)place = initial != 0;
        break;
    case LOAM_FIELD_SEED:
        *(uint32_t *)place = (uint32_t)initial;
        break;
    case LOAM_FIELD_INT:
    case LOAM_FIELD_CHOICE:
        ((int32_t *)place)[index] = (int32_t)initial;
        break;
    case LOAM_FIELD_NUMBER:
        ((double *)place)[index] = initial;
        break;
    case LOAM_FIELD_STRUCT:
        cli_reset(field->members, place);
        break;
    default:
        break;
    }
}

void cli_reset(const loam_fields *table, void *values)
{
    memset(values, 0, table->struct_size);
    for (const loam_field *field = table->fields; field < table->fields + table->count; field++) {
        for (int32_t i = 0; i < field->count; i++) {
            reset_item(field, (char *)values + field->offset, i);
        }
    }
}

static void visit_under(const char *parent, const loam_fields *table, cli_field_visitor *visit, void *context)
{
    for (const loam_field *field = table->fields; field < table->fields + table->count; field++) {
        char key[CLI_KEY_SIZE];
        snprintf(key, sizeof key, "%.63s%s%.63s", parent, parent[0] ? "." : "", field->name);
        if (field->type == LOAM_FIELD_STRUCT) {
            visit_under(key, field->members, visit, context);
        } else if (!field->for_programs) {
            visit(context, key, field);
        }
    }
}

void cli_visit_fields(const loam_fields *table, cli_field_visitor *visit, void *context)
{
    visit_under("", table, visit, context);
}

typedef struct parser {
    cli_group groups[CLI_MOST_GROUPS + 1];
    int group_count;
    cli_arguments *arguments;
} parser;

typedef struct flag_list {
    char flags[MOST_SUGGESTED_FLAGS][CLI_KEY_SIZE];
    const char *names[MOST_SUGGESTED_FLAGS + 1];
    int count;
} flag_list;

static void list_flag(void *context, const char *key, const loam_field *field)
{
    (void)field;
    flag_list *list = context;
    if (list->count < MOST_SUGGESTED_FLAGS) {
        snprintf(list->flags[list->count], CLI_KEY_SIZE, "%s", key);
        list->names[list->count] = list->flags[list->count];
        list->count++;
    }
}

static _Noreturn void refuse_flag(const parser *parse, const char *word)
{
    static flag_list list;
    list_flag(&list, "help", NULL);
    for (int i = 0; i < parse->group_count; i++) {
        cli_visit_fields(parse->groups[i].table, list_flag, &list);
    }
    const char *start = word + strspn(word, "-");
    char key[CLI_KEY_SIZE];
    snprintf(key, sizeof key, "%.*s", (int)strcspn(start, "="), start);
    const char *nearest = loam_nearest_name(key, list.names);
    const int length = (int)strcspn(word, "=");
    const char *command = parse->arguments->command;
    if (nearest) {
        exit(cli_wrong_usage("%s has no flag %.*s; did you mean %s?", command, length, word,
                             cli_flag_name(nearest).text));
    }
    exit(cli_wrong_usage("%s has no flag %.*s; 'loam %s --help' lists them", command, length, word, command));
}

static const cli_group *find_group(const parser *parse, const char *key)
{
    for (int i = 0; i < parse->group_count; i++) {
        if (loam_fields_find(parse->groups[i].table, key)) {
            return &parse->groups[i];
        }
    }
    return NULL;
}

static void keep_list(cli_arguments *arguments, const loam_field *field, const char *value)
{
    for (size_t i = 0; i < 2 * CLI_MOST_LISTS; i += 2) {
        if (!arguments->lists[i] || arguments->lists[i] == field->name) {
            arguments->lists[i] = field->name;
            arguments->lists[i + 1] = value;
            return;
        }
    }
}

static void set_flag(const parser *parse, const cli_group *group, const char *key, const char *value)
{
    const loam_field *field = loam_fields_find(group->table, key);
    loam_error error;
    if (field->type == LOAM_FIELD_POINTS || field->type == LOAM_FIELD_FLOATS) {
        keep_list(parse->arguments, field, value);
    } else if (!loam_fields_set(group->table, group->values, key, value, &error)) {
        // The library's message starts with the field's name, which the user knows as a flag.
        const size_t length = strlen(field->name);
        const bool named = strncmp(error.message, field->name, length) == 0 && error.message[length] == ' ';
        exit(cli_wrong_usage("%s%s%s", cli_flag_name(key).text, named ? "" : ": ",
                             error.message + (named ? length : 0)));
    }
    cli_arguments *arguments = parse->arguments;
    if (!cli_given(arguments, field->name) && arguments->given_count < CLI_MOST_FLAGS) {
        arguments->given[arguments->given_count++] = field;
    }
}

// Takes the flag `word`, and returns whether it took `next` as its value.
static bool take_flag(const parser *parse, const char *word, const char *next)
{
    const char *equals = strchr(word, '=');
    char key[CLI_KEY_SIZE];
    snprintf(key, sizeof key, "%.*s", (int)strcspn(word + 2, "="), word + 2);
    const cli_group *group = word[1] == '-' ? find_group(parse, key) : NULL;
    if (!group) {
        group = !equals && strncmp(word, "--no-", 5) == 0 ? find_group(parse, key + 3) : NULL;
        if (!group || loam_fields_find(group->table, key + 3)->type != LOAM_FIELD_BOOL) {
            refuse_flag(parse, word);
        }
        set_flag(parse, group, key + 3, "false");
        return false;
    }
    if (equals) {
        set_flag(parse, group, key, equals + 1);
        return false;
    }
    const loam_field *field = loam_fields_find(group->table, key);
    if (field->type == LOAM_FIELD_BOOL) {
        const bool spelled_out = next && (strcmp(next, "true") == 0 || strcmp(next, "false") == 0);
        set_flag(parse, group, key, spelled_out ? next : "true");
        return spelled_out;
    }
    if (!next || strncmp(next, "--", 2) == 0) {
        exit(cli_wrong_usage("%s needs a value: %s %s", word, word, cli_placeholder(field).text));
    }
    set_flag(parse, group, key, next);
    return true;
}

static bool is_flag(const char *word)
{
    return word[0] == '-' && word[1] != '\0' && !strchr("0123456789.", word[1]);
}

// A command pasted from a word processor or a web page may have long dashes or curly quotes, which turn its flags into
// extra operands. This ends the program with a message that says so.
static void refuse_typography(const cli_arguments *arguments)
{
    for (int i = 0; i < arguments->operand_count; i++) {
        const char *word = arguments->operands[i];
        if (cli_starts_with(word, "–") || cli_starts_with(word, "—") || cli_starts_with(word, "−")) {
            exit(cli_wrong_usage("'%s' starts with a long dash; a flag starts with two plain hyphens (--)", word));
        }
        if (strstr(word, "”") || strstr(word, "’")) {
            exit(cli_wrong_usage("%s has a curly quote, which the shell does not know; use straight ones", word));
        }
    }
}

static void check_operands(const cli_command *command, const cli_arguments *arguments)
{
    int index = 0;
    for (; index < CLI_COUNT(command->operands) && command->operands[index]; index++) {
        const char *operand = command->operands[index];
        if (index >= arguments->operand_count ? operand[0] != '[' : arguments->operands[index][0] == '\0') {
            exit(
                cli_wrong_usage("%s needs %s; 'loam %s --help' shows examples", command->name, operand, command->name));
        }
        if (strstr(operand, "...")) {
            return;
        }
    }
    if (arguments->operand_count > index) {
        refuse_typography(arguments);
        exit(cli_wrong_usage("'%s' is one word too many; put commas and no spaces in a list, and quotes round a path "
                             "with spaces",
                             arguments->operands[index]));
    }
}

cli_arguments cli_parse(const cli_command *command, int count, char **words)
{
    if (cli_word_to_complete()) {
        exit(cli_finish(cli_complete(command, count, words)));
    }
    for (int i = 0; i < count && strcmp(words[i], "--") != 0; i++) {
        if (strcmp(words[i], "--help") == 0 || strcmp(words[i], "-h") == 0) {
            cli_print_help(command);
            exit(cli_finish(CLI_SUCCESS));
        }
    }
    cli_arguments arguments = {.command = command->name, .operands = words};
    cli_reset(cli_common_fields(), &arguments.common);
    parser parse = {.arguments = &arguments};
    for (int i = 0; i < CLI_MOST_GROUPS && command->groups[i].table; i++) {
        parse.groups[parse.group_count++] = command->groups[i];
    }
    parse.groups[parse.group_count++] = (cli_group){.table = cli_common_fields(), .values = &arguments.common};

    bool flags_ended = false;
    for (int i = 0; i < count; i++) {
        if (flags_ended || !is_flag(words[i])) {
            words[arguments.operand_count++] = words[i];
        } else if (strcmp(words[i], "--") == 0) {
            flags_ended = true;
        } else if (take_flag(&parse, words[i], i + 1 < count ? words[i + 1] : NULL)) {
            i++;
        }
    }
    check_operands(command, &arguments);
    return arguments;
}

bool cli_given(const cli_arguments *arguments, const char *name)
{
    for (int i = 0; i < arguments->given_count; i++) {
        if (strcmp(arguments->given[i]->name, name) == 0) {
            return true;
        }
    }
    return false;
}
