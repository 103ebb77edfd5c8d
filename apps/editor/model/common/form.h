// A form edits a struct of settings as text, with one entry for each field of the struct's field table. An entry keeps
// what the user typed even while that is invalid.
#pragma once

#include <loam/loam.h>

enum {
    FORM_KEY_SIZE = 96,
    FORM_TEXT_SIZE = 160
};

typedef struct form_entry {
    char key[FORM_KEY_SIZE]; ///< The field's path, such as "grass.density".
    const loam_field *field;
    char text[FORM_TEXT_SIZE];
    loam_error problem; ///< LOAM_OK while the text is valid.
    bool is_changed;    ///< The value differs from the loaded one, or the text is invalid.
} form_entry;

typedef struct form {
    const loam_fields *table;
    void *values;        ///< The last valid value of each field.
    void *loaded;        ///< The values that form_load was last given.
    form_entry *entries; ///< Every field but structs and lists, in the table's order.
    int32_t count;
    const form_entry *browsed; ///< The entry whose "File" button was pressed last.
    bool wants_file;           ///< That button has just been pressed, and no chooser has opened yet.
    uint32_t edits;            ///< Counts every edit and load.
} form;

/// Starts from a copy of `values`. False when memory runs out.
bool form_init(form *sheet, const loam_fields *table, const void *values);
void form_free(form *sheet);

/// Takes new values to compare with. Fields that the user has changed keep their text if `keep_changes` is set.
void form_load(form *sheet, const void *values, bool keep_changes);

/// NULL for an unknown key.
form_entry *form_find(const form *sheet, const char *key);

/// Each replaces the text of an entry, as if the user had typed it. An unknown key is ignored.
void form_type(form *sheet, const char *key, const char *text);
void form_print(form *sheet, const char *key, const char *format, ...) __attribute__((format(printf, 3, 4)));

/// The value of a numeric field, or its first component if it has several. NaN for "auto".
double form_number(const form *sheet, const char *key);

/// What is wrong with the first invalid field, or NULL.
const char *form_problem(const form *sheet);
bool form_is_changed(const form *sheet);
