// Test helpers that edit worlds, send their changes as deltas, and compare them.
#pragma once

#include "support/plain.h"

#include "base/error.h"

/// Applies a script whose edits go to `land`. It is written with single quotes, which need no escaping.
bool try_edits(loam_world *world, loam_terrain land, const char *script, loam_error *error);

/// Applies one edit to the first terrain, which must succeed. `format` gives its JSON members, with single quotes.
void edit(loam_world *world, const char *format, ...) PRINTF_LIKE(2);

/// A fingerprint of every terrain's id, grid, ground, properties and biome regions.
uint64_t world_print(const loam_world *world);

/// These fail the test on any error.
loam_world *open_world(const char *name);
void save_world(loam_world *world, const char *name);
loam_delta *delta_since(loam_world *world, uint64_t since);
void apply_delta_to(loam_world *world, const loam_delta *delta);

/// Sends what has changed since a revision, and returns the `since` of the next delta.
uint64_t send_changes(loam_world *from, loam_world *to, uint64_t since);

/// The delta must be refused with these words, and change nothing.
void assert_refused(loam_world *world, const loam_delta *delta, const char *words);

/// A copy of a delta with no frame compressed, so that a test can change its text. Release its bytes with free().
loam_delta uncompressed_delta(const void *bytes, size_t size);

/// Recomputes the checksum of a delta whose bytes a test has changed.
void reseal_delta(loam_delta *delta);
