// Tab completion: answers the shells' scripts from a command's field tables. Each line is a word, a tab and its help.
#include "cli.h"

#include <stdlib.h>
#include <string.h>

const char *cli_word_to_complete(void)
{
    return getenv("LOAM_COMPLETE");
}

void cli_offer(const char *name, const char *help)
{
    const char *word = cli_word_to_complete();
    if (word && strncmp(name, word, strlen(word)) == 0) {
        printf("%s\t%s\n", name, help ? help : "");
    }
}

static const loam_field *find_flag(const cli_command *command, const char *word)
{
    if (strncmp(word, "--", 2) != 0) {
        return NULL;
    }
    for (int i = 0; i < CLI_MOST_GROUPS && command->groups[i].table; i++) {
        const loam_field *field = loam_fields_find(command->groups[i].table, word + 2);
        if (field) {
            return field;
        }
    }
    return loam_fields_find(cli_common_fields(), word + 2);
}

// `before` is what the word holds ahead of the value, such as "--shape=".
static int offer_values(const loam_field *field, const char *before)
{
    static const char *const switched[] = {"true", "false", NULL};
    const char *const *values = field->type == LOAM_FIELD_BOOL ? switched : field->choices;
    for (int i = 0; values && values[i]; i++) {
        cli_text whole;
        snprintf(whole.text, sizeof whole.text, "%.255s%s", before, values[i]);
        cli_offer(whole.text, NULL);
    }
    return field->type == LOAM_FIELD_TEXT && field->count > LOAM_NAME_SIZE ? CLI_FAILURE : CLI_SUCCESS;
}

static int offer_after_equals(const cli_command *command, const char *word)
{
    cli_text key, before;
    const int length = (int)strcspn(word, "=");
    snprintf(key.text, sizeof key.text, "%.*s", length, word);
    snprintf(before.text, sizeof before.text, "%.*s", length + 1, word);
    const loam_field *field = find_flag(command, key.text);
    if (!field && command->keys.table) {
        field = loam_fields_find(command->keys.table, key.text);
    }
    return field ? offer_values(field, before.text) : CLI_FAILURE;
}

static void offer_flag(void *context, const char *key, const loam_field *field)
{
    (void)context;
    const cli_text flag = cli_flag_name(key);
    cli_offer(flag.text, field->help);
    if (field->type == LOAM_FIELD_BOOL && field->initial[0] != 0) {
        cli_text negated;
        snprintf(negated.text, sizeof negated.text, "--no-%.255s", flag.text + 2);
        cli_offer(negated.text, NULL);
    }
}

static int offer_flags(const cli_command *command)
{
    for (int i = 0; i < CLI_MOST_GROUPS && command->groups[i].table; i++) {
        cli_visit_fields(command->groups[i].table, offer_flag, NULL);
    }
    cli_visit_fields(cli_common_fields(), offer_flag, NULL);
    cli_offer("--help", "Describe this command");
    return CLI_SUCCESS;
}

static void offer_key(void *context, const char *key, const loam_field *field)
{
    (void)context;
    cli_text assignment;
    snprintf(assignment.text, sizeof assignment.text, "%s=", key);
    cli_offer(assignment.text, field->help);
}

// `operand` is as the usage line shows it.
static int offer_operand(const cli_command *command, const char *operand)
{
    if (strstr(operand, "TOOL")) {
        for (int32_t i = 0; loam_tool_at(i); i++) {
            cli_offer(loam_tool_at(i)->name, loam_tool_at(i)->help);
        }
    } else if (strstr(operand, "KEY=")) {
        cli_visit_fields(command->keys.table, offer_key, NULL);
    } else if (strchr(operand, '|')) {
        while (*operand) {
            const int length = (int)strcspn(operand, "|");
            cli_text choice;
            snprintf(choice.text, sizeof choice.text, "%.*s", length, operand);
            cli_offer(choice.text, NULL);
            operand += length + (operand[length] == '|');
        }
    } else {
        return CLI_FAILURE;
    }
    return CLI_SUCCESS;
}

int cli_complete(const cli_command *command, int count, char **words)
{
    int operand = 0;
    for (int i = 0; i < count; i++) {
        const loam_field *field = find_flag(command, words[i]);
        if (field && field->type != LOAM_FIELD_BOOL) {
            if (++i == count) {
                return offer_values(field, "");
            }
        } else if (words[i][0] != '-' && operand + 1 < CLI_COUNT(command->operands) && command->operands[operand]) {
            operand += !strstr(command->operands[operand], "...");
        }
    }
    const char *word = cli_word_to_complete();
    if (strchr(word, '=')) {
        return offer_after_equals(command, word);
    }
    if (word[0] == '-' || !command->operands[operand]) {
        return offer_flags(command);
    }
    return offer_operand(command, command->operands[operand]);
}
