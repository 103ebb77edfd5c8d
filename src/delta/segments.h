// Segments let a restarted server still send whole deltas to clients that have only the shipped world.
//
// A segment is the delta from one base to the next, and a server's save keeps one for each time that the server has
// run. Each is stored in the world folder, split between frames into files. A whole delta starts with all of them.
#pragma once

#include "delta/plan.h"

typedef ARRAY_OF(uint64_t) name_array;

/// Notes that the world has sent changes to others, so that its saves include segments. Safe from any thread.
void lm_note_clients(loam_world *world);

/// Writes a planned segment into a folder, and appends the names of its files.
bool lm_segment_save(const delta_plan *plan, const folder *target, name_array *names, loam_error *error);

/// Reads a segment file from the world's own folder, verifies it, and appends it to `bytes`.
bool lm_segment_read(loam_world *world, uint64_t name, byte_buffer *bytes, loam_error *error);

/// Copies the frames of segment files into a delta. Given an `area`, it leaves out the chunks that lie outside.
bool lm_segments_write(loam_world *world, const name_array *names, const loam_rect *area, frame_writer *writer,
                       loam_error *error);
