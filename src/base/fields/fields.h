// Field tables: reflection for structs of settings. A table lists a struct's members with their ranges and defaults,
// and from it come checking, comparing, hashing, JSON and command-line flags. A table is written like this:
//
//     static const loam_field fields[] = {
//         {NUMBER_FIELD(brush, radius, 0.01, 1000), .initial = {8}, .unit = "m", .help = "Reach of the brush"},
//     };
//     static const loam_fields table = FIELD_TABLE(brush, fields);
#pragma once

#include <loam/fields.h>

#include "base/memory.h"

#define FIELD_OF(owner, member, field_type, item_size)                                                                 \
    .name = #member, .type = (field_type), .offset = offsetof(owner, member),                                          \
    .count = (int32_t)sizeof(((owner *)0)->member) / (int32_t)(item_size)

// Vectors need no macro of their own: the count comes from the member's size.
#define NUMBER_FIELD(owner, member, least, most)                                                                       \
    FIELD_OF(owner, member, LOAM_FIELD_NUMBER, sizeof(double)), .min = (least), .max = (most)
#define INT_FIELD(owner, member, least, most)                                                                          \
    FIELD_OF(owner, member, LOAM_FIELD_INT, sizeof(int32_t)), .min = (least), .max = (most)
#define SEED_FIELD(owner, member) FIELD_OF(owner, member, LOAM_FIELD_SEED, sizeof(uint32_t)), .max = UINT32_MAX
#define BOOL_FIELD(owner, member) FIELD_OF(owner, member, LOAM_FIELD_BOOL, sizeof(bool)), .max = 1
#define TEXT_FIELD(owner, member) FIELD_OF(owner, member, LOAM_FIELD_TEXT, 1)
#define CHOICE_FIELD(owner, member, names) FIELD_OF(owner, member, LOAM_FIELD_CHOICE, sizeof(int32_t)), .choices = names
#define STRUCT_FIELD(owner, member, table)                                                                             \
    .name = #member, .type = LOAM_FIELD_STRUCT, .offset = offsetof(owner, member), .count = 1, .members = &(table)

/// For a field whose default changes: `.initial = {300}, ORIGINALLY(220)`. This keeps its hashes and saved worlds.
#define ORIGINALLY(...) .original = ((const double[4]){__VA_ARGS__})

/// A member named `version`, from 1 to `newest`, whose default is the newest.
#define VERSION_FIELD(owner, newest)                                                                                   \
    INT_FIELD(owner, version, 1, newest), .is_version = true, .initial = {newest}, ORIGINALLY(1)

#define LIST_FIELD(owner, member, field_type, most_items, largest)                                                     \
    .name = #member, .type = (field_type), .offset = offsetof(owner, member), .count = (most_items),                   \
    .min = -(largest), .max = (largest)

// clang-format off
#define FIELD_TABLE(owner, array) {.fields = (array), .count = COUNT_OF(array), .struct_size = sizeof(owner)}
/// For a struct that starts with its own size.
#define OPTIONS_TABLE(owner, array) {(array), COUNT_OF(array), sizeof(owner), .is_sized = true}
// clang-format on

enum {
    FIELD_KEY_SIZE = 64,         ///< Bytes in a dotted key, with its closing zero.
    MOST_FIELD_NUMBERS = 6,      ///< Numbers in one field.
    LARGEST_FIELD_STRUCT = 32768 ///< Bytes in a struct that a table describes.
};

/// Zeroes a struct, and gives each field its default.
void lm_fields_reset(const loam_fields *table, void *values);

/// Gives each field the default that it had when it was added, and sets the struct's size if it has one. Whatever must
/// outlast a change of defaults starts from this: hashes, the reading of saved data, and released versions.
void lm_fields_reset_original(const loam_fields *table, void *values);

/// Comparing and hashing look at the fields alone, and not at padding or at what follows the end of a text.
bool lm_fields_equal(const loam_fields *table, const void *first, const void *second);
uint64_t lm_fields_hash(const loam_fields *table, const void *values);

/// A three-way merge: each field in which `from` and `to` differ is copied from `to` into `values`.
void lm_fields_merge(const loam_fields *table, void *values, const void *from, const void *to);

/// Called for a field that is not a struct, with its dotted key and its offset in the outermost struct.
typedef bool field_visitor(void *context, const loam_field *field, const char *key, size_t offset);

/// Visits each field in which two structs differ, until the visitor returns false. Returns whether all were visited.
bool lm_fields_visit_changes(const loam_fields *table, const void *from, const void *to, field_visitor *visit,
                             void *context);

/// Compares, and copies, one field at `offset` in two structs.
bool lm_field_equal(const loam_field *field, size_t offset, const void *first, const void *second);
void lm_field_copy(const loam_field *field, size_t offset, void *to, const void *from);

/// Implements the public loam_..._init calls: fills a struct of `size` bytes with its defaults, and stores that size at
/// its start. A program built with older headers passes a smaller struct than the table's.
void lm_options_init(const loam_fields *table, void *options, size_t size);

/// Copies a caller's options over the defaults in `full`, and checks them. NULL gives the defaults.
/// `what` names the public defaults function, for the error when the struct's size shows that it was not used.
bool lm_options_accept(const loam_fields *table, const void *options, void *full, const char *what, loam_error *error);

/// Copies as much of `full` as the caller's struct has room for.
bool lm_options_return(const void *full, size_t full_size, void *options, const char *what, loam_error *error);

/// The size of `values` in bytes. It is less than the table's if the caller was built with older headers.
size_t lm_fields_size(const loam_fields *table, const void *values);

/// Finds the field with a dotted key, and adds its offset in `values` to `*offset`. The error suggests a similar name.
const loam_field *lm_field_locate(const loam_fields *table, const void *values, const char *key, size_t *offset,
                                  loam_error *error);

/// Item `index` of a numeric, boolean or choice field. `place` is the field's own address.
double lm_field_number(const loam_field *field, const void *place, int32_t index);

/// The name of a choice field's value, or "" where it is out of range.
const char *lm_field_choice(const loam_field *field, const void *place);

/// These two setters check the value first, and change nothing if it is refused. A word is a text or a choice's name.
bool lm_field_set_numbers(const loam_field *field, void *place, const double *numbers, int32_t count,
                          loam_error *error);
bool lm_field_set_word(const loam_field *field, void *place, const char *word, loam_error *error);
