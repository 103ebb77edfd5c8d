#include "model/common/form.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Adds an entry for each field, with nested structs flattened. While `entries` is NULL, it only counts them.
static void list_entries(form *sheet, const loam_fields *table, const char *prefix)
{
    for (const loam_field *field = table->fields; field < table->fields + table->count; field++) {
        form_entry entry = {.field = field};
        snprintf(entry.key, sizeof entry.key, "%.60s%s%.30s", prefix, prefix[0] ? "." : "", field->name);
        if (field->type == LOAM_FIELD_STRUCT) {
            list_entries(sheet, field->members, entry.key);
        } else if (field->type != LOAM_FIELD_POINTS && field->type != LOAM_FIELD_FLOATS) {
            if (sheet->entries) {
                sheet->entries[sheet->count] = entry;
            }
            sheet->count++;
        }
    }
}

bool form_init(form *sheet, const loam_fields *table, const void *values)
{
    *sheet = (form){.table = table, .values = malloc(table->struct_size), .loaded = malloc(table->struct_size)};
    list_entries(sheet, table, "");
    sheet->entries = calloc((size_t)sheet->count + 1, sizeof *sheet->entries);
    sheet->count = 0;
    if (!sheet->values || !sheet->loaded || !sheet->entries) {
        form_free(sheet);
        return false;
    }
    list_entries(sheet, table, "");
    form_load(sheet, values, false);
    return true;
}

void form_free(form *sheet)
{
    free(sheet->values);
    free(sheet->loaded);
    free(sheet->entries);
    *sheet = (form){0};
}

// Parses an entry's text into the form's values.
static void read_entry(form *sheet, form_entry *entry)
{
    char now[FORM_TEXT_SIZE], before[FORM_TEXT_SIZE];
    entry->problem.code = LOAM_OK;
    const bool is_valid = loam_fields_set(sheet->table, sheet->values, entry->key, entry->text, &entry->problem);
    loam_fields_get(sheet->table, sheet->values, entry->key, now, sizeof now);
    loam_fields_get(sheet->table, sheet->loaded, entry->key, before, sizeof before);
    entry->is_changed = !is_valid || strcmp(now, before) != 0;
}

// Prints a value into its entry's text. Lists of numbers get a space after each comma, to be easier to read.
static void write_entry(const form *sheet, form_entry *entry)
{
    char plain[FORM_TEXT_SIZE];
    loam_fields_get(sheet->table, sheet->values, entry->key, plain, sizeof plain);
    const char *from = entry->field->optional && strspn(plain, "auto,") == strlen(plain) ? "auto" : plain;
    char *to = entry->text;
    while (*from && to < entry->text + FORM_TEXT_SIZE - 2) {
        if ((*to++ = *from++) == ',' && entry->field->type != LOAM_FIELD_TEXT) {
            *to++ = ' ';
        }
    }
    *to = '\0';
    entry->problem.code = LOAM_OK;
    entry->is_changed = false;
}

void form_load(form *sheet, const void *values, bool keep_changes)
{
    memmove(sheet->loaded, values, sheet->table->struct_size);
    memcpy(sheet->values, sheet->loaded, sheet->table->struct_size);
    for (form_entry *entry = sheet->entries; entry < sheet->entries + sheet->count; entry++) {
        if (keep_changes && entry->is_changed) {
            read_entry(sheet, entry);
        } else {
            write_entry(sheet, entry);
        }
    }
    sheet->edits++;
}

form_entry *form_find(const form *sheet, const char *key)
{
    for (int32_t i = 0; i < sheet->count; i++) {
        if (strcmp(sheet->entries[i].key, key) == 0) {
            return &sheet->entries[i];
        }
    }
    return NULL;
}

void form_type(form *sheet, const char *key, const char *text)
{
    form_entry *entry = form_find(sheet, key);
    if (entry) {
        snprintf(entry->text, sizeof entry->text, "%s", text);
        read_entry(sheet, entry);
        sheet->edits++;
    }
}

void form_print(form *sheet, const char *key, const char *format, ...)
{
    char text[FORM_TEXT_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    form_type(sheet, key, text);
}

double form_number(const form *sheet, const char *key)
{
    char text[FORM_TEXT_SIZE], *end = NULL;
    loam_fields_get(sheet->table, sheet->values, key, text, sizeof text);
    const double number = strtod(text, &end);
    return end == text ? NAN : number;
}

const char *form_problem(const form *sheet)
{
    for (int32_t i = 0; i < sheet->count; i++) {
        if (sheet->entries[i].problem.code != LOAM_OK) {
            return sheet->entries[i].problem.message;
        }
    }
    return NULL;
}

bool form_is_changed(const form *sheet)
{
    for (int32_t i = 0; i < sheet->count; i++) {
        if (sheet->entries[i].is_changed) {
            return true;
        }
    }
    return false;
}
