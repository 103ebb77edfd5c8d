// Field tables: run-time reflection for structs of settings. A struct's defaults, validation, JSON, command-line flags
// and help all come from its table. A program needs the tables only to build forms or command lines; C callers can
// simply set the struct's members.
#ifndef LOAM_FIELDS_H
#define LOAM_FIELDS_H

#include "base.h"

typedef enum loam_field_type {
    LOAM_FIELD_BOOL,   ///< bool
    LOAM_FIELD_INT,    ///< `count` of int32_t
    LOAM_FIELD_SEED,   ///< uint32_t
    LOAM_FIELD_NUMBER, ///< `count` of double
    LOAM_FIELD_CHOICE, ///< An enum: an index into `choices`.
    LOAM_FIELD_TEXT,   ///< char[count], UTF-8, zero-terminated
    LOAM_FIELD_STRUCT, ///< A nested struct that `members` describes.
    LOAM_FIELD_POINTS, ///< loam_points, with at most `count` items. Only tools have lists, and only edits set them.
    LOAM_FIELD_FLOATS, ///< loam_floats, likewise.
} loam_field_type;

typedef struct loam_points {
    const loam_vec3 *items;
    int32_t count;
} loam_points;

typedef struct loam_floats {
    const float *items;
    int32_t count;
} loam_floats;

/// What a value stands for. Numbers with a role are converted between world and terrain-local space.
typedef enum loam_field_role {
    LOAM_ROLE_NONE,
    LOAM_ROLE_HEIGHT,
    LOAM_ROLE_PLACE,   ///< x and z
    LOAM_ROLE_HEADING, ///< Degrees about y.
    LOAM_ROLE_ASSET,   ///< A text that may be the path of a file to copy into the world. See assets.h.
} loam_field_role;

typedef struct loam_fields loam_fields;

typedef struct loam_field {
    const char *name; ///< In snake_case. It is the JSON key, and with hyphens the flag.
    loam_field_type type;
    int32_t count;
    size_t offset;
    double min, max;   ///< The range of each number, ends included.
    double initial[4]; ///< The default. Texts start empty.
    loam_field_role role;
    bool optional;     ///< NaN is allowed, and stands for "choose for me". It is null in JSON and "auto" in text.
    bool for_programs; ///< It matters only with a program's own callbacks, so flags and forms leave it out.
    /// It selects the version of an algorithm that shapes land. Saved data without this member means version 1.
    bool is_version;
    const char *unit; ///< Such as "m" or "degrees", or NULL.
    const char *help;
    const char *const *choices; ///< Ends with NULL.
    const loam_fields *members;
    /// Where the default has changed since the field was added, the 4 numbers that `initial` had then; otherwise NULL.
    /// Hashes and saved worlds are relative to this original default, so that a new default changes neither.
    const double *original;
    uint64_t reserved[3];
} loam_field;

struct loam_fields {
    const loam_field *fields;
    int32_t count;
    size_t struct_size; ///< The struct's size in the linked library.
    /// The struct starts with `struct_size`. A struct from a program that was built with older headers lacks the later
    /// fields. The calls below skip such fields, or fail with an error that names them.
    bool is_sized;
};

/// The field with a dotted key such as "sun.height", or NULL. Hyphens count as underscores.
LOAM_API const loam_field *loam_fields_find(const loam_fields *table, const char *key);

/// Checks every field of `values` against its range. The error names the field and the range.
LOAM_API bool loam_fields_check(const loam_fields *table, const void *values, loam_error *error);

/// Sets one field from text: "true", "12.5", "1,2,3" or "island". A pair may be written "512x256", or as one number
/// for both. The locale plays no part. A mistyped key or choice gets a suggestion.
LOAM_API bool loam_fields_set(const loam_fields *table, void *values, const char *key, const char *text,
                              loam_error *error);

/// Writes one field as the text that loam_fields_set reads. Returns the full length as snprintf does; 0 with an
/// unknown key, or for a list.
LOAM_API size_t loam_fields_get(const loam_fields *table, const void *values, const char *key, char *text,
                                size_t capacity);

/// Writes all fields as a JSON object. Returns the full length as snprintf does; 0 when memory runs out.
LOAM_API size_t loam_fields_to_json(const loam_fields *table, const void *values, char *json, size_t capacity);

/// Sets the fields that a JSON object names, all or none. Unknown keys are refused.
LOAM_API bool loam_fields_from_json(const loam_fields *table, void *values, const char *json, loam_error *error);

/// Returns the name nearest in spelling to `word`, or NULL if none is near. `names` ends with NULL.
LOAM_API const char *loam_nearest_name(const char *word, const char *const *names);

#endif
