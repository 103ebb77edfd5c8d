// A server's save keeps the way from its clients' base to itself, as one segment of a delta for each time that the
// server has run. Each is cut into files between frames. A whole delta starts with all of them.
#pragma once

#include "delta/plan.h"

typedef ARRAY_OF(uint64_t) name_array;

/// Notes that the world has passed changes on. Safe from any thread.
void lm_note_clients(loam_world *world);

/// Writes a planned segment into a folder, and appends the names of its files.
bool lm_segment_save(const delta_plan *plan, const folder *target, name_array *names, loam_error *error);

/// Appends the verified bytes of a file from the world's own folder.
bool lm_segment_read(loam_world *world, uint64_t name, byte_buffer *bytes, loam_error *error);

/// Writes the frames of some files to a delta. Given an `area`, it leaves out the chunks that lie outside.
bool lm_segments_write(loam_world *world, const name_array *names, const loam_rect *area, frame_writer *writer,
                       loam_error *error);
