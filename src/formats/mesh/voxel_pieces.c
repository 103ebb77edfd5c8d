// Exports voxel terrain, and a heightfield's caves, as a piece for each chunk.
#include "formats/mesh/pieces.h"

#include <loam/voxel.h>

#include "base/error.h"
#include "base/maths/rect.h"

#define MOST_CHUNKS 1e8

static loam_voxel_mesh_desc mesh_desc_with_layers(void)
{
    loam_voxel_mesh_desc desc = loam_voxel_mesh_defaults();
    desc.layers = true;
    return desc;
}

static bool lies_in_area(const mesh_file *file, const loam_terrain_info *info, loam_chunk_key key)
{
    const loam_vec2 side = {ldexp(info->chunk_cells * info->cell.x, key.level),
                            ldexp(info->chunk_cells * info->cell.z, key.level)};
    const loam_vec2 first = {info->corner.x + key.x * side.x, info->corner.z + key.z * side.z};
    const loam_rect shared = rect_overlap(file->uv_rect, (loam_rect){first, {first.x + side.x, first.z + side.z}});
    return isnan(file->job->desc.rect.min.x) || (shared.min.x < shared.max.x && shared.min.z < shared.max.z);
}

// Emits the chunks that a stream gives a viewer at `eye`, at their levels of detail.
static bool emit_view(const mesh_file *file, loam_terrain terrain, loam_vec3 eye, loam_error *error)
{
    const export_job *job = file->job;
    loam_terrain_info info = loam_terrain_info_defaults();
    if (!loam_terrain_get_info(job->world, terrain, &info, error)) {
        return false;
    }
    const loam_voxel_mesh_desc mesh = mesh_desc_with_layers();
    loam_voxel_stream_desc desc = loam_voxel_stream_defaults();
    desc.mesh = &mesh;
    desc.load_radius = info.domain == LOAM_DOMAIN_ENDLESS && info.parent.id == 0 ? desc.load_radius : INFINITY;
    desc.unload_radius = desc.load_radius;
    loam_voxel_stream *stream = loam_voxel_stream_create(job->world, terrain, &desc, error);
    bool done = stream && loam_voxel_stream_finish(stream, &eye, 1, error);
    const loam_voxel_pieces view = done ? loam_voxel_stream_get_pieces(stream) : (loam_voxel_pieces){0};
    for (int32_t i = 0; done && i < view.count; i++) {
        done = (!lies_in_area(file, &info, view.pieces[i].key) || lm_mesh_emit(file, view.pieces[i].mesh, error)) &&
               lm_progress(&job->host->progress, "exporting", (double)i / view.count, error);
    }
    loam_voxel_stream_destroy(stream);
    return done;
}

typedef struct chunk_span {
    double first, count;
} chunk_span;

static chunk_span span_of(double from, double to, double side)
{
    const double first = floor(from / side + 1e-9);
    return (chunk_span){first, fmax(ceil(to / side - 1e-9) - first, 1)};
}

// The chunks to mesh along y. Endless voxels with no top or no bottom are taken as deep as the rectangle is long.
static chunk_span vertical_span(const loam_terrain_info *info, loam_rect area)
{
    const double side = info->chunk_cells * info->cell_y,
                 length = fmax(area.max.x - area.min.x, area.max.z - area.min.z);
    if (info->domain != LOAM_DOMAIN_ENDLESS) {
        return span_of(0, info->size_y, side);
    }
    const bool has_top = fabs(info->high) < LOAM_MAX_VOXELS * info->cell_y,
               has_bottom = fabs(info->low) < LOAM_MAX_VOXELS * info->cell_y;
    const double top = has_top ? info->high : has_bottom ? info->low + length : length / 2;
    return span_of((has_bottom ? info->low : top - length) - info->corner_y, top - info->corner_y, side);
}

static bool emit_chunks(const mesh_file *file, loam_error *error)
{
    const export_job *job = file->job;
    const loam_terrain_info *info = &job->info;
    const loam_rect area = file->uv_rect;
    const double cells = info->chunk_cells;
    const chunk_span across = span_of(area.min.x - info->corner.x, area.max.x - info->corner.x, cells * info->cell.x);
    const chunk_span along = span_of(area.min.z - info->corner.z, area.max.z - info->corner.z, cells * info->cell.z);
    const chunk_span up = vertical_span(info, area);
    const double count = across.count * along.count * up.count;
    if (count > MOST_CHUNKS || fmax(fabs(across.first), fabs(along.first)) > 1e9) {
        return FAIL(error, LOAM_ERROR_ARGUMENT,
                    "that is too much or too far out to mesh at full detail; give --eye, or another --rect");
    }
    const loam_voxel_mesh_desc desc = mesh_desc_with_layers();
    bool done = true;
    for (int64_t i = 0; done && i < (int64_t)count; i++) {
        const int64_t column = i / (int64_t)up.count, row = column / (int64_t)across.count;
        const loam_chunk_key key = {(int32_t)((int64_t)across.first + column % (int64_t)across.count),
                                    (int32_t)((int64_t)up.first + i % (int64_t)up.count),
                                    (int32_t)((int64_t)along.first + row), 0};
        loam_mesh *piece = loam_voxel_mesh_create(job->world, job->terrain, key, &desc, error);
        done = piece && lm_mesh_emit(file, piece, error) &&
               lm_progress(&job->host->progress, "exporting", (double)i / count, error);
        loam_mesh_destroy(piece);
    }
    return done;
}

bool lm_mesh_emit_voxels(const mesh_file *file, loam_error *error)
{
    const export_job *job = file->job;
    if (!isnan(job->desc.eye.x)) {
        return emit_view(file, job->terrain, job->desc.eye, error);
    }
    return job->info.parent.id != 0 ? lm_mesh_emit_caves(file, job->terrain, error) : emit_chunks(file, error);
}

// Caves have only one level of detail and their stream has no range, so any viewer gets all the chunks that were dug.
bool lm_mesh_emit_caves(const mesh_file *file, loam_terrain caves, loam_error *error)
{
    const loam_vec2 middle = rect_centre(file->uv_rect);
    return emit_view(file, caves, loam_to_world(&file->job->info.transform, (loam_vec3){middle.x, 0, middle.z}), error);
}
