// A struct of settings being edited as text, from its field table. What was typed is kept even while it is wrong.
#pragma once

#include <loam/loam.h>

#define COUNT_OF(array) ((int32_t)(sizeof(array) / sizeof((array)[0])))

enum {
    FORM_KEY_SIZE = 96,
    FORM_TEXT_SIZE = 160
};

typedef struct form_entry {
    char key[FORM_KEY_SIZE]; ///< Dotted.
    const loam_field *field;
    char text[FORM_TEXT_SIZE];
    loam_error problem; ///< LOAM_OK while the text is valid.
    bool is_changed;    ///< From what was last loaded.
} form_entry;

typedef struct form {
    const loam_fields *table;
    void *values; ///< The last valid value of each field.
    void *loaded;
    form_entry *entries; ///< Every field but structs and lists, in the table's order.
    int32_t count;
    const form_entry *browsed; ///< The last whose button for a file was pressed.
    bool wants_file;           ///< That has just happened.
    uint32_t edits;            ///< Rises with each.
} form;

/// Starts from a copy of `values`. False when memory runs out.
bool form_init(form *sheet, const loam_fields *table, const void *values);
void form_free(form *sheet);

/// Takes new values to compare with. Fields that the user has changed keep their text if `keep_changes` is set.
void form_load(form *sheet, const void *values, bool keep_changes);

/// NULL for an unknown key.
form_entry *form_find(const form *sheet, const char *key);

void form_type(form *sheet, const char *key, const char *text);
void form_print(form *sheet, const char *key, const char *format, ...) __attribute__((format(printf, 3, 4)));

/// The first number of a field at the table's top level or below. NaN for "auto".
double form_number(const form *sheet, const char *key);

/// What is wrong with the first invalid field, or NULL.
const char *form_problem(const form *sheet);
bool form_is_changed(const form *sheet);
