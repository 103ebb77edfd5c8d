// Exports a heightfield at the levels of detail (LOD) that a viewer would see: a piece for each patch, geomorphed
// towards the next coarser level as the renderer's vertex shader does it.
#include "formats/mesh/pieces.h"

#include <loam/detail.h>
#include <loam/heightfield.h>

#include "base/error.h"
#include "base/maths/maths.h"
#include "base/memory.h"

#include <assert.h>

enum {
    SIDE = LOAM_PATCH_CELLS + 1,
    PADDED_SIDE = SIDE + 2, ///< With the samples around, for normals.
    COARSE_SIDE = LOAM_PATCH_CELLS / 2 + 1
};

typedef struct patch_work {
    const mesh_file *file;
    loam_detail_viewer viewer;
    loam_patch patch;
    int64_t x, z;      ///< The patch's first sample, on its own copy of a torus.
    loam_extent cells; ///< Of level 0. Fewer than a whole patch's at the terrain's end.
    float heights[PADDED_SIDE][PADDED_SIDE];
    uint8_t holes[SIDE][SIDE];
    float coarse[COARSE_SIDE][COARSE_SIDE];

    uint32_t numbers[SIDE][SIDE]; ///< Of each vertex in the piece, from 1; 0 until it is used.
    float positions[SIDE * SIDE][3], normals[SIDE * SIDE][3], uvs[SIDE * SIDE][2];
    uint32_t indices[2 * LOAM_PATCH_CELLS * LOAM_PATCH_CELLS][3];
    loam_mesh piece;
} patch_work;

// The height of the next coarser level's triangles, at an offset in level 0 cells.
static double coarse_height(const patch_work *work, int32_t x, int32_t z)
{
    const int32_t stride = 2 << work->patch.level;
    const int32_t column = MIN(x, work->cells.x - 1) / stride;
    const int32_t row = MIN(z, work->cells.z - 1) / stride;
    const double u = (double)(x - column * stride) / MIN(stride, work->cells.x - column * stride);
    const double v = (double)(z - row * stride) / MIN(stride, work->cells.z - row * stride);
    const double across = work->coarse[row][column + 1];
    const double along = work->coarse[row + 1][column];
    if (u + v <= 1) {
        return (1 - u - v) * work->coarse[row][column] + u * across + v * along;
    }
    return (u + v - 1) * work->coarse[row + 1][column + 1] + (1 - v) * across + (1 - u) * along;
}

// A vertex's offset from the patch's first sample, in level 0 cells.
static loam_extent offset_of(const patch_work *work, int32_t column, int32_t row)
{
    return (loam_extent){MIN(column << work->patch.level, work->cells.x), MIN(row << work->patch.level, work->cells.z)};
}

static loam_vec2 place_of(const patch_work *work, loam_extent offset)
{
    return lm_window_rect(&work->file->job->info, (loam_window){work->x + offset.x, work->z + offset.z, 1, 1}).min;
}

// The morph factor: how far a vertex has moved towards the next coarser level's surface, from 0 to 1.
static double morph_of(const patch_work *work, int32_t column, int32_t row)
{
    if (!isfinite(work->patch.morph_start)) {
        return 0;
    }
    const loam_vec2 place = place_of(work, offset_of(work, column, row));
    const loam_vec3 away = {place.x - work->viewer.local.x, 0, place.z - work->viewer.local.z};
    const double distance = fmax(vec3_length(away), work->viewer.clearance);
    return CLAMP((distance - work->patch.morph_start) / (work->patch.morph_end - work->patch.morph_start), 0, 1);
}

static void write_vertex(patch_work *work, int32_t column, int32_t row, size_t index)
{
    const mesh_file *file = work->file;
    const loam_extent offset = offset_of(work, column, row);
    const loam_vec2 place = place_of(work, offset);
    const double morph = morph_of(work, column, row);
    const float *own = &work->heights[0][0] + (row + 1) * PADDED_SIDE + column + 1;
    const double height = (1 - morph) * *own + morph * coarse_height(work, offset.x, offset.z);
    const loam_vec2 cell = file->job->info.cell;
    const loam_vec3 normal = vec3_normalise((loam_vec3){(own[-1] - own[1]) / cell.x, 2 << work->patch.level,
                                                        (own[-PADDED_SIDE] - own[PADDED_SIDE]) / cell.z});
    const loam_rect rect = file->uv_rect;
    const float position[] = {(float)(place.x - file->origin.x), (float)height, (float)(place.z - file->origin.z)};
    memcpy(work->positions[index], position, sizeof position);
    memcpy(work->normals[index], (float[]){(float)normal.x, (float)normal.y, (float)normal.z}, sizeof position);
    work->uvs[index][0] = (float)((place.x - rect.min.x) / (rect.max.x - rect.min.x));
    work->uvs[index][1] = (float)((place.z - rect.min.z) / (rect.max.z - rect.min.z));
}

// Beside a coarser patch, a vertex halfway along a coarse edge would be a T-junction, so it is collapsed onto a
// neighbouring vertex: the previous one on the patch's near edges, and the next one on its far edges. That choice
// leaves no triangle without area.
static int32_t join_along_edge(int32_t along, int32_t across, bool is_last)
{
    if (along % 2 == 0 || is_last || across % LOAM_PATCH_CELLS != 0) {
        return along;
    }
    return across == 0 ? along - 1 : along + 1;
}

static uint32_t vertex_at(patch_work *work, int32_t column, int32_t row)
{
    const loam_extent offset = offset_of(work, column, row);
    const int32_t joined_column = join_along_edge(column, row, offset.x == work->cells.x);
    const int32_t joined_row = join_along_edge(row, column, offset.z == work->cells.z);
    if ((joined_column != column || joined_row != row) && morph_of(work, column, row) == 1) {
        column = joined_column;
        row = joined_row;
    }
    assert(column >= 0 && column < SIDE && row >= 0 && row < SIDE);
    if (work->numbers[row][column] == 0) {
        write_vertex(work, column, row, work->piece.vertex_count);
        work->numbers[row][column] = ++work->piece.vertex_count;
    }
    return work->numbers[row][column] - 1;
}

static void add_triangle(patch_work *work, uint32_t a, uint32_t b, uint32_t c)
{
    if (a != b && b != c && c != a) {
        memcpy(work->indices[work->piece.triangle_count++], (uint32_t[]){a, b, c}, sizeof work->indices[0]);
    }
}

static bool overlaps_export(const patch_work *work, loam_extent from, loam_extent to)
{
    const loam_window window = work->file->job->window;
    return from.x < to.x && from.z < to.z && work->x + to.x > window.x && work->z + to.z > window.z &&
           work->x + from.x < window.x + window.width - 1 && work->z + from.z < window.z + window.depth - 1;
}

static void add_cell(patch_work *work, int32_t x, int32_t z)
{
    // The mouth of a cave fits full detail only, and closes beyond it.
    const uint32_t open = work->patch.level == 0 ? LOAM_HOLE_CUT | LOAM_HOLE_MOUTH : LOAM_HOLE_CUT;
    if (overlaps_export(work, offset_of(work, x, z), offset_of(work, x + 1, z + 1)) &&
        !(open & (work->holes[z][x] | work->holes[z][x + 1] | work->holes[z + 1][x] | work->holes[z + 1][x + 1]))) {
        const uint32_t first = vertex_at(work, x, z);
        const uint32_t across = vertex_at(work, x + 1, z);
        const uint32_t along = vertex_at(work, x, z + 1);
        add_triangle(work, first, along, across);
        add_triangle(work, across, along, vertex_at(work, x + 1, z + 1));
    }
}

static bool read_patch(patch_work *work, loam_error *error)
{
    const loam_world *world = work->file->job->world;
    const loam_terrain terrain = work->file->job->terrain;
    const int32_t level = work->patch.level;
    const int64_t x = work->patch.x / ((int64_t)1 << level);
    const int64_t z = work->patch.z / ((int64_t)1 << level);
    const loam_window padded = {x - 1, z - 1, PADDED_SIDE, PADDED_SIDE};
    const loam_window coarse = {x / 2, z / 2, COARSE_SIDE, COARSE_SIDE};
    return loam_read_samples(world, terrain, LOAM_CHANNEL_HEIGHT, level, padded, work->heights, error) &&
           loam_read_samples(world, terrain, LOAM_CHANNEL_HOLE, level, (loam_window){x, z, SIDE, SIDE}, work->holes,
                             error) &&
           (!isfinite(work->patch.morph_start) ||
            loam_read_samples(world, terrain, LOAM_CHANNEL_HEIGHT, level + 1, coarse, work->coarse, error));
}

static bool emit_patch(patch_work *work, loam_error *error)
{
    const loam_terrain_info *info = &work->file->job->info;
    const loam_patch *patch = &work->patch;
    const int32_t span = LOAM_PATCH_CELLS << patch->level;
    // The last sample of a bounded terrain starts no cell.
    const int32_t last_sample = info->domain == LOAM_DOMAIN_BOUNDED;
    work->x = patch->x + (int64_t)patch->copy.x * info->samples.x;
    work->z = patch->z + (int64_t)patch->copy.z * info->samples.z;
    work->cells = info->domain == LOAM_DOMAIN_ENDLESS
                      ? (loam_extent){span, span}
                      : (loam_extent){(int32_t)MIN(span, info->samples.x - last_sample - patch->x),
                                      (int32_t)MIN(span, info->samples.z - last_sample - patch->z)};
    if (!overlaps_export(work, (loam_extent){0, 0}, work->cells)) {
        return true;
    }
    if (!read_patch(work, error)) {
        return false;
    }
    memset(work->numbers, 0, sizeof work->numbers);
    work->piece = (loam_mesh){.positions = work->positions[0],
                              .normals = work->normals[0],
                              .uvs = work->uvs[0],
                              .indices = work->indices[0],
                              .origin = work->file->origin};
    for (int32_t i = 0; i < LOAM_PATCH_CELLS * LOAM_PATCH_CELLS; i++) {
        add_cell(work, i % LOAM_PATCH_CELLS, i / LOAM_PATCH_CELLS);
    }
    return lm_mesh_emit(work->file, &work->piece, error);
}

static bool emit_patches(patch_work *work, loam_error *error)
{
    const export_job *job = work->file->job;
    if (!loam_detail_viewer_at(job->world, job->terrain, job->desc.eye, &work->viewer, error)) {
        return false;
    }
    loam_detail_desc desc = loam_detail_defaults();
    desc.viewers = &work->viewer;
    desc.viewer_count = 1;
    const int64_t room = loam_patch_list(job->world, job->terrain, &desc, NULL, 0, error);
    loam_patch *patches = room < 0 ? NULL : lm_allocate(&job->host->allocator, (size_t)room, sizeof *patches, error);
    const int64_t count = patches ? loam_patch_list(job->world, job->terrain, &desc, patches, room, error) : -1;
    bool done = count >= 0;
    for (int64_t i = 0; done && i < MIN(count, room); i++) {
        work->patch = patches[i];
        done =
            emit_patch(work, error) && lm_progress(&job->host->progress, "exporting", (double)i / (double)count, error);
    }
    lm_release(&job->host->allocator, patches);
    return done;
}

bool lm_mesh_emit_lod(const mesh_file *file, loam_error *error)
{
    patch_work *work = lm_allocate_zeroed(&file->job->host->allocator, 1, sizeof *work, error);
    if (!work) {
        return false;
    }
    work->file = file;
    const bool emitted = emit_patches(work, error);
    lm_release(&file->job->host->allocator, work);
    return emitted;
}
