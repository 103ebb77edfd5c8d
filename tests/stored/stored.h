// A small world that uses every kind, domain, channel, tool and setting, and a record of all that can be read from it.
#pragma once

#include "support/plain.h"

#define STORED SOURCE_FOLDER "/tests/stored/format1"

/// Makes the world, with no history.
loam_world *make_every_kind(void);

/// The edits that the stored delta holds.
void play_on(loam_world *world);

/// Has the functions that some of its terrains are made from.
loam_world_desc host_of_every_kind(void);

loam_world *open_every_kind(const char *path);

/// One fact a line, each line ended. The caller frees it.
char *record_of(const loam_world *world);

typedef struct contents {
    char *bytes; ///< Followed by a zero.
    size_t size;
} contents;

/// The caller frees the bytes.
contents read_whole(const char *path);

/// Fails unless the world's record has each line of a stored record, in order. A later release may have more to say.
void assert_recorded(const loam_world *world, const char *path);

typedef void key_visitor(void *context, const char *key, const loam_field *field);

/// Visits the fields that have no parts, by their dotted keys.
void visit_keys(const loam_fields *table, const char *prefix, key_visitor *visit, void *context);

/// Fails unless the stored world, just opened, has the lineages and the world version that deltas know it by.
void assert_stored_identities(const loam_world *world);
