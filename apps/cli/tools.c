// `loam tools`: prints the tool registry as text, JSON or Markdown.
#include "commands.h"
#include "describe.h"

#include <stdlib.h>
#include <string.h>

typedef struct tools_flags {
    bool json;
    bool markdown;
} tools_flags;

static const char *const target_names[] = {"whole", "rect", "brush", NULL};

static void print_json_text(const char *text)
{
    putchar('"');
    for (; *text; text++) {
        printf(strchr("\"\\\n", *text) ? "\\u%04x" : "%c", *text);
    }
    putchar('"');
}

// Prints the names whose bits are set in `bits`. Names after the 32nd have no bit, and are always printed.
static void print_names(const char *const *names, uint32_t bits, const char *quote)
{
    for (int i = 0, printed = 0; names[i]; i++) {
        if (i >= 32 || bits >> i & 1) {
            printf("%s%s%s%s", printed++ ? ", " : "", quote, names[i], quote);
        }
    }
}

static const char *type_name(const loam_field *field)
{
    static const char *const names[] = {
        [LOAM_FIELD_BOOL] = "boolean",  [LOAM_FIELD_INT] = "integer",    [LOAM_FIELD_SEED] = "integer",
        [LOAM_FIELD_NUMBER] = "number", [LOAM_FIELD_CHOICE] = "choice",  [LOAM_FIELD_TEXT] = "text",
        [LOAM_FIELD_POINTS] = "points", [LOAM_FIELD_FLOATS] = "numbers",
    };
    return names[field->type];
}

static bool is_numeric(const loam_field *field)
{
    return field->type == LOAM_FIELD_INT || field->type == LOAM_FIELD_SEED || field->type == LOAM_FIELD_NUMBER;
}

typedef struct tool_listing {
    const loam_tool *tool;
    void *defaults;
    int printed;
} tool_listing;

static cli_text default_of(const tool_listing *listing, const char *key)
{
    cli_text value;
    loam_fields_get(listing->tool->fields, listing->defaults, key, value.text, sizeof value.text);
    return value;
}

static void print_parameter_json(void *context, const char *key, const loam_field *field)
{
    tool_listing *listing = context;
    printf("%s\n    {\"name\": \"%s\", \"type\": \"%s\", ", listing->printed++ ? "," : "", key, type_name(field));
    if (is_numeric(field)) {
        printf("\"count\": %d, \"min\": %s, \"max\": %s, ", field->count, cli_number(field->min).text,
               cli_number(field->max).text);
    }
    if (field->unit) {
        printf("\"unit\": \"%s\", ", field->unit);
    }
    if (field->type == LOAM_FIELD_CHOICE) {
        printf("\"choices\": [");
        print_names(field->choices, UINT32_MAX, "\"");
        printf("], ");
    }
    const cli_text value = default_of(listing, key);
    printf("\"default\": ");
    if (field->type == LOAM_FIELD_CHOICE || field->type == LOAM_FIELD_TEXT) {
        print_json_text(value.text);
    } else if (value.text[0] == '\0' || strstr(value.text, "auto")) {
        printf("null");
    } else {
        printf(field->count > 1 ? "[%s]" : "%s", value.text);
    }
    printf(", \"help\": ");
    print_json_text(field->help);
    printf("}");
}

static void print_tool_json(tool_listing *listing)
{
    const loam_tool *tool = listing->tool;
    printf("  {\"name\": \"%s\", \"help\": ", tool->name);
    print_json_text(tool->help);
    printf(", \"kinds\": [");
    print_names(kind_names, tool->kinds, "\"");
    printf("], \"targets\": [");
    print_names(target_names, tool->targets, "\"");
    printf("], \"parameters\": [");
    cli_visit_fields(tool->fields, print_parameter_json, listing);
    printf("]}");
}

static void print_parameter_row(void *context, const char *key, const loam_field *field)
{
    printf("| `%s` | ", key);
    if (field->type == LOAM_FIELD_CHOICE) {
        print_names(field->choices, UINT32_MAX, "");
    } else if (is_numeric(field)) {
        printf("%s%.10g to %.10g%s%s", field->count > 1 ? "each " : "", field->min, field->max, field->unit ? " " : "",
               field->unit ? field->unit : "");
    } else {
        printf("%s", field->type == LOAM_FIELD_BOOL ? "true, false" : type_name(field));
    }
    printf(" | %s | %s |\n", default_of(context, key).text, field->help);
}

static void print_tool_markdown(tool_listing *listing)
{
    const loam_tool *tool = listing->tool;
    printf("### %s\n\n%s. Kinds: ", tool->name, tool->help);
    print_names(kind_names, tool->kinds, "");
    printf(". Targets: ");
    print_names(target_names, tool->targets, "");
    printf(".\n\n| Parameter | Values | Default | Meaning |\n|---|---|---|---|\n");
    cli_visit_fields(tool->fields, print_parameter_row, listing);
}

static void print_tool_text(const tool_listing *listing)
{
    const loam_tool *tool = listing->tool;
    printf("%s: %s (", tool->name, tool->help);
    print_names(target_names, tool->targets, "");
    printf(")\n");
    cli_print_flags(&(cli_group){NULL, tool->fields, listing->defaults});
}

static void print_tool(const loam_tool *tool, tools_flags flags)
{
    tool_listing listing = {tool, cli_allocate(1, tool->fields->struct_size), 0};
    loam_tool_init(tool->name, listing.defaults, tool->fields->struct_size);
    if (flags.json) {
        print_tool_json(&listing);
    } else if (flags.markdown) {
        print_tool_markdown(&listing);
    } else {
        print_tool_text(&listing);
    }
    free(listing.defaults);
}

int command_tools(int count, char **words)
{
    static const loam_field fields[] = {
        {CLI_BOOL(tools_flags, json), .help = "Print a JSON array"},
        {CLI_BOOL(tools_flags, markdown), .help = "Print the reference of docs/tools.md"},
    };
    static const loam_fields table = CLI_TABLE(tools_flags, fields);
    tools_flags flags = {0};
    const cli_command command = {
        .name = "tools",
        .operands = {"[TOOL]"},
        .summary = "Lists the tools of 'loam apply', or one of them, with their targets and parameters.",
        .examples = {"loam tools", "loam tools road", "loam tools --json"},
        .groups = {{"Output", &table, &flags}},
    };
    const cli_arguments arguments = cli_parse(&command, count, words);
    loam_error error;
    const loam_tool *only = arguments.operand_count > 0 ? loam_tool_find(arguments.operands[0], &error) : NULL;
    if (arguments.operand_count > 0 && !only) {
        return cli_fail(&error);
    }
    printf("%s", flags.json ? "[\n" : "");
    for (int32_t i = 0; only ? i == 0 : loam_tool_at(i) != NULL; i++) {
        printf("%s", i == 0 ? "" : flags.json ? ",\n" : "\n");
        print_tool(only ? only : loam_tool_at(i), flags);
    }
    printf("%s", flags.json ? "\n]\n" : "");
    return CLI_SUCCESS;
}
