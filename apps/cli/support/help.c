// Prints --help from a command's field tables.
#include "cli.h"

#include <string.h>

enum {
    HELP_WIDTH = 100,
    HELP_COLUMN = 30
};

cli_text cli_flag_name(const char *key)
{
    cli_text flag;
    snprintf(flag.text, sizeof flag.text, "--%s", key);
    for (char *c = strchr(flag.text, '_'); c; c = strchr(c, '_')) {
        *c = '-';
    }
    return flag;
}

static const char *numbers_placeholder(const loam_field *field)
{
    static const struct {
        const char *name;
        int32_t count;
        const char *placeholder;
    } known[] = {
        {"range", 2, "MIN,MAX"},  {"size", 2, "M|WxD"},
        {"cell", 2, "M|X,Z"},     {"samples", 2, "WxD"},
        {"resolution", 2, "WxH"}, {"rect", 4, "X0,Z0,X1,Z1"},
        {"tint", 3, "R,G,B"},     {"size", 3, "WxHxD"},
        {"chunks", 3, "NxMxP"},   {"box", 6, "X0,Y0,Z0,X1,Y1,Z1"},
    };
    for (int32_t i = 0; i < CLI_COUNT(known); i++) {
        if (field->count == known[i].count && strcmp(field->name, known[i].name) == 0) {
            return known[i].placeholder;
        }
    }
    if (field->count == 1 && field->type == LOAM_FIELD_NUMBER && field->min == 0 && field->max == 1) {
        return "0..1";
    }
    if (field->count == 1) {
        return field->unit && strcmp(field->unit, "m") == 0 ? "M" : "N";
    }
    return field->count == 2 ? "X,Z" : field->count == 3 ? "X,Y,Z" : "N,N,...";
}

cli_text cli_placeholder(const loam_field *field)
{
    cli_text result = {""};
    if (field->type == LOAM_FIELD_POINTS || field->type == LOAM_FIELD_FLOATS) {
        snprintf(result.text, sizeof result.text, "%s",
                 field->type == LOAM_FIELD_POINTS ? "'X,Z X,Y,Z ...'" : "N,N,...");
    } else if (strcmp(field->name, "brush") == 0) {
        snprintf(result.text, sizeof result.text, "X,[Y,]Z,RADIUS");
    } else if (field->type == LOAM_FIELD_TEXT || field->type == LOAM_FIELD_CHOICE) {
        snprintf(result.text, sizeof result.text, "%s", field->count == CLI_PATH_SIZE ? "FILE" : "NAME");
    } else if (field->type != LOAM_FIELD_BOOL) {
        snprintf(result.text, sizeof result.text, "%s", numbers_placeholder(field));
    }
    return result;
}

void cli_print_wrapped(const char *text, int indent)
{
    for (int column = indent; *text;) {
        const int length = (int)strcspn(text, " \n");
        if (column > indent && column + 1 + length > HELP_WIDTH) {
            column = printf("\n%*s", indent, "") - 1;
        }
        column += printf("%s%.*s", column > indent ? " " : "", length, text);
        text += length;
        if (*text == '\n') {
            column = printf("\n%*s", indent, "") - 1;
        }
        text += *text != '\0';
    }
    putchar('\n');
}

typedef struct sentence {
    char text[2048];
} sentence;

static void append(sentence *to, const char *first, const char *second)
{
    const size_t length = strlen(to->text);
    snprintf(to->text + length, sizeof to->text - length, "%s%s", first, second);
}

static sentence describe_flag(const cli_group *group, const char *key, const loam_field *field)
{
    sentence help = {""};
    append(&help, field->help ? field->help : "", "");
    for (int i = 0; field->type == LOAM_FIELD_CHOICE && field->choices[i]; i++) {
        append(&help, i == 0 ? ": " : field->choices[i + 1] ? ", " : " or ", field->choices[i]);
    }
    char value[256];
    loam_fields_get(group->table, group->values, key, value, sizeof value);
    if (value[0] && strcmp(value, "false") != 0 &&
        !(field->type == LOAM_FIELD_INT && strspn(value, "0,") == strlen(value)) && strncmp(value, "auto", 4) != 0) {
        append(&help, " [", value);
        append(&help, field->unit ? " " : "", field->unit ? field->unit : "");
        append(&help, "]", "");
    }
    return help;
}

// Ends a line of which `column` characters have been printed.
static void print_description(int column, const char *text)
{
    if (column + 2 > HELP_COLUMN) {
        printf("\n%*s", HELP_COLUMN, "");
    } else {
        printf("%*s", HELP_COLUMN - column, "");
    }
    cli_print_wrapped(text, HELP_COLUMN);
}

static void print_flag(void *context, const char *key, const loam_field *field)
{
    const bool on_by_default = field->type == LOAM_FIELD_BOOL && field->initial[0] != 0;
    const cli_text placeholder = cli_placeholder(field);
    const int column = printf("  --%s%s%s%s", on_by_default ? "[no-]" : "", cli_flag_name(key).text + 2,
                              placeholder.text[0] ? " " : "", placeholder.text);
    print_description(column, describe_flag(context, key, field).text);
}

bool cli_starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

bool cli_is_repeated_key(const char *key)
{
    return (cli_starts_with(key, "materials.layer") && !cli_starts_with(key, "materials.layer8.")) ||
           (cli_starts_with(key, "scatter.rule") && !cli_starts_with(key, "scatter.rule4."));
}

static void print_key(void *context, const char *key, const loam_field *field)
{
    if (!cli_is_repeated_key(key)) {
        print_description(printf("  %s", key), describe_flag(context, key, field).text);
    }
}

void cli_print_flags(const cli_group *group)
{
    cli_group visited = *group;
    cli_visit_fields(group->table, print_flag, &visited);
}

void cli_print_help(const cli_command *command)
{
    printf("Usage: loam %s", command->name);
    for (int i = 0; i < CLI_COUNT(command->operands) && command->operands[i]; i++) {
        printf(" %s", command->operands[i]);
    }
    printf(" [flags]\n\n");
    cli_print_wrapped(command->summary, 0);
    for (int i = 0; i < CLI_MOST_GROUPS && command->groups[i].table; i++) {
        if (command->groups[i].title) {
            printf("\n%s:\n", command->groups[i].title);
        }
        cli_print_flags(&command->groups[i]);
    }
    if (command->keys.table) {
        cli_group keys = command->keys;
        printf("\n%s:\n", keys.title);
        cli_visit_fields(keys.table, print_key, &keys);
    }
    cli_common common;
    cli_reset(cli_common_fields(), &common);
    printf("\nFor every command:\n");
    cli_print_flags(&(cli_group){.table = cli_common_fields(), .values = &common});
    printf("\nExamples:\n");
    for (int i = 0; i < CLI_COUNT(command->examples) && command->examples[i]; i++) {
        printf("  %s\n", command->examples[i]);
    }
}
