#include "render/terrain/voxel_draw.h"

#include "render/scene/decals.h"

#include <stdlib.h>

typedef struct seen_piece {
    const gpu_piece *piece;
    double distance;
} seen_piece;

static int by_distance(const void *first, const void *second)
{
    const seen_piece *a = first, *b = second;
    return (a->distance > b->distance) - (a->distance < b->distance);
}

// Lists the pieces that pass frustum culling, nearest first, since most caves lie behind the first wall.
static size_t list_seen(const gpu_volume *volume, const scene_terrain *land, const pass_view *view, seen_piece *seen)
{
    size_t count = 0;
    for (const gpu_piece *piece = volume->pieces; piece < volume->pieces + volume->count; piece++) {
        if (lm_frustum_sees_box(view, &land->info.transform, piece->box)) {
            seen[count++] = (seen_piece){piece, distance_to_box(piece->box, land->viewer.local)};
        }
    }
    qsort(seen, count, sizeof *seen, by_distance);
    return count;
}

// Splits two words into 16-bit halves, which float uniforms hold exactly.
static float4 halves_of(uint32_t first, uint32_t second)
{
    return (float4){(float)(first & 0xffff), (float)(first >> 16), (float)(second & 0xffff), (float)(second >> 16)};
}

static void draw_piece(const roof_map *roofs, const render_context *context, const scene_terrain *land,
                       const program *used, const gpu_piece *piece, bool is_coloured)
{
    const gl_api *gl = context->gl;
    const scene *shown = context->scene;
    uint32_t palette[2];
    memcpy(palette, piece->palette, sizeof palette);
    const uint32_t decals = is_coloured ? lm_decals_in_box(shown, &land->info.transform, piece->box) : 0;
    const double cell = ldexp(land->voxels.wireframe_cell, piece->level);
    const float4 settings[] = {
        to_float4(vec3_subtract(piece->origin, land->viewer.local), piece->level),
        halves_of(palette[0], palette[1]),
        {(float)(decals & 0xffff), (float)(decals >> 16), (float)(1 / cell), (float)shown->frame.headlamp},
        to_float4(vec3_subtract(roofs->centre, shown->camera.eye),
                  roofs->hash && piece->has_hollows ? 1 / ROOF_WIDTH : 0)};
    gl->Uniform4fv(used->settings, COUNT_OF(settings), &settings[0].x);
    gl->BindVertexArray(piece->vertex_array);
    gl->DrawElementsInstanced(GL_TRIANGLES, 3 * piece->triangles, piece->index_type, NULL, 1);
}

// A shader that can discard is needed only for the open ground round caves, where it reaches past the range of open
// mouths and gives way to the heightfield.
static uint32_t options_of(const scene *shown, const scene_terrain *land, ground_pass pass, seen_piece seen)
{
    const loam_box box = seen.piece->box;
    const double farthest = seen.distance + vec3_length(vec3_subtract(box.max, box.min));
    const bool fades = land->info.caves.id && seen.piece->has_open_ground && farthest > land->mouth_range;
    const bool may_be_wet = land->info.transform.y_axis.y < 1 || shown->camera.eye.y < land->sea_level ||
                            land->info.transform.position.y + box.min.y < land->sea_level + 1;
    return (fades ? OPTION_HOLES : 0) |
           (pass == GROUND_COLOUR && land->sea != LOAM_SEA_NONE && may_be_wet ? OPTION_WATER : 0);
}

bool lm_voxels_draw(voxel_state *voxels, const roof_map *roofs, const render_context *context,
                    const scene_terrain *land, const pass_view *view, ground_pass pass, loam_error *error)
{
    const scene *shown = context->scene;
    const gpu_volume *volume = lm_volume_of(voxels, land);
    if (!volume || pass == GROUND_WATER_DEPTH) {
        return true;
    }
    if (!RESERVE(shown->allocator, voxels->scratch, voxels->scratch_capacity, (volume->count + 1) * sizeof(seen_piece),
                 error)) {
        return false;
    }
    seen_piece *seen = (seen_piece *)voxels->scratch;
    const size_t count = list_seen(volume, land, view, seen);
    const uint32_t common = OPTION_VOXELS | ground_options(shown, land, pass);
    if (pass != GROUND_DEPTH) {
        // Without a roof map, the sampler still needs some 2D texture.
        lm_texture_bind(context->gl, roofs->hash ? &roofs->depths : context->noise, UNIT_ROOFS);
    }
    const program *used = NULL;
    for (size_t i = 0, former = SIZE_MAX; i < count; i++) {
        const uint32_t options = common | options_of(shown, land, pass, seen[i]);
        if (options != former) {
            used = lm_program_use(context->gl, context->programs,
                                  pass == GROUND_DEPTH ? PROGRAM_VOXEL_DEPTH : PROGRAM_VOXEL, options, error);
            if (!used) {
                return false;
            }
            context->gl->UniformMatrix4fv(used->matrix, 1, GL_FALSE, view->matrix.at);
            former = options;
        }
        draw_piece(roofs, context, land, used, seen[i].piece, pass != GROUND_DEPTH);
        context->stats->patches += pass == GROUND_COLOUR;
        context->stats->triangles += pass == GROUND_COLOUR ? (uint64_t)seen[i].piece->triangles : 0;
    }
    return true;
}
