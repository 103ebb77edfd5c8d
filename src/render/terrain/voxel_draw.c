// Voxels are shaded by the ground's own shader, which takes its normals and weights from their vertices.
#include "base/hash.h"
#include "render/renderer.h"

#include <stdlib.h>

/// The roof map's texels along a side; and in metres its width, its reach up and down, and the eye's leeway in it.
#define ROOF_SIDE 512
#define ROOF_WIDTH 384.0
#define ROOF_REACH 1000.0
#define ROOF_LEEWAY 24.0

typedef struct seen_piece {
    const gpu_piece *piece;
    double distance;
} seen_piece;

static int by_distance(const void *first, const void *second)
{
    const seen_piece *a = first, *b = second;
    return (a->distance > b->distance) - (a->distance < b->distance);
}

// Nearest first, since most caves lie behind the first wall.
static size_t list_seen(const gpu_volume *volume, const scene_terrain *land, const pass_view *view, seen_piece *seen)
{
    size_t count = 0;
    for (const gpu_piece *piece = volume->pieces; piece < volume->pieces + volume->count; piece++) {
        if (lm_view_sees_box(view, &land->info.transform, piece->box)) {
            seen[count++] = (seen_piece){piece, lm_distance_to_box(piece->box, land->viewer.local)};
        }
    }
    qsort(seen, count, sizeof *seen, by_distance);
    return count;
}

static float4 halves_of(uint32_t first, uint32_t second)
{
    return (float4){(float)(first & 0xffff), (float)(first >> 16), (float)(second & 0xffff), (float)(second >> 16)};
}

static void draw_piece(const loam_renderer *renderer, const scene_terrain *land, const program *used,
                       const gpu_piece *piece, bool is_coloured)
{
    const gl_api *gl = &renderer->gl;
    const scene *shown = &renderer->scene;
    const roof_map *roofs = &renderer->voxels.roofs;
    uint32_t palette[2];
    memcpy(palette, piece->palette, sizeof palette);
    const uint32_t decals = is_coloured ? lm_decals_in_box(shown, &land->info.transform, piece->box) : 0;
    const double cell =
        ldexp(land->info.kind == LOAM_KIND_VOXEL ? land->info.cell_y : land->info.cell.x / 2, piece->level);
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

// Only the open ground of caves, at the end of their mouths' range, needs a shader that can discard.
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

bool lm_voxels_draw(loam_renderer *renderer, const scene_terrain *land, const pass_view *view, ground_pass pass,
                    loam_error *error)
{
    voxel_state *voxels = &renderer->voxels;
    const scene *shown = &renderer->scene;
    const gpu_volume *volume = lm_volume_of(voxels, land);
    if (!volume || pass == GROUND_FIND_WATER || pass == GROUND_WATER_DEPTH) {
        return true;
    }
    if (!RESERVE(shown->allocator, voxels->scratch, voxels->scratch_capacity, (volume->count + 1) * sizeof(seen_piece),
                 error)) {
        return false;
    }
    seen_piece *seen = (seen_piece *)voxels->scratch;
    const size_t count = list_seen(volume, land, view, seen);
    const uint32_t common = OPTION_VOXELS | lm_ground_options(shown, land, pass);
    if (pass != GROUND_DEPTH) {
        lm_texture_bind(&renderer->gl, voxels->roofs.hash ? &voxels->roofs.depths : &renderer->noise, UNIT_ROOFS);
    }
    const program *used = NULL;
    for (size_t i = 0, former = SIZE_MAX; i < count; i++) {
        const uint32_t options = common | options_of(shown, land, pass, seen[i]);
        if (options != former) {
            used = lm_program_use(&renderer->gl, &renderer->programs,
                                  pass == GROUND_DEPTH ? PROGRAM_VOXEL_DEPTH : PROGRAM_VOXEL, options, error);
            if (!used) {
                return false;
            }
            renderer->gl.UniformMatrix4fv(used->matrix, 1, GL_FALSE, view->matrix.at);
            former = options;
        }
        draw_piece(renderer, land, used, seen[i].piece, pass != GROUND_DEPTH);
        renderer->stats.patches += pass == GROUND_COLOUR;
        renderer->stats.triangles += pass == GROUND_COLOUR ? (uint64_t)seen[i].piece->triangles : 0;
    }
    return true;
}

// 0 where nothing near the eye is hollow.
static uint64_t hash_roofs(const loam_renderer *renderer)
{
    const scene *shown = &renderer->scene;
    uint64_t hash = hash_mix(renderer->voxels.changes, shown->arrivals);
    bool is_needed = false;
    for (const scene_terrain *land = shown->terrains; land < shown->terrains + shown->count; land++) {
        const gpu_volume *volume = lm_volume_of(&renderer->voxels, land);
        for (size_t i = 0; volume && !is_needed && i < volume->count; i++) {
            is_needed = volume->pieces[i].has_hollows &&
                        lm_distance_to_box(volume->pieces[i].box, land->viewer.local) < ROOF_WIDTH;
        }
        hash = hash_mix(hash_mix(hash, land->handle.id), land->info.revision);
    }
    return is_needed && scene_has(shown, LOAM_PASS_GROUND) ? hash | 1 : 0;
}

static pass_view view_from_above(const scene *shown, loam_vec3 centre)
{
    const loam_vec3 at = vec3_subtract(centre, shown->camera.eye);
    const double across = 2 / ROOF_WIDTH, down = (shown->camera.zero_to_one_depth ? 0.5 : 1) / ROOF_REACH;
    const loam_plane rows[4] = {{{across, 0, 0}, -at.x * across},
                                {{0, 0, across}, -at.z * across},
                                {{0, -down, 0}, at.y * down + (shown->camera.zero_to_one_depth ? 0.5 : 0)},
                                {{0, 0, 0}, 1}};
    const matrix4 matrix = lm_matrix_from_rows(rows);
    return lm_view_from_matrix(&matrix, shown->camera.eye);
}

static void begin_roofs(const gl_api *gl, roof_map *roofs)
{
    const bool is_new = !roofs->framebuffer;
    if (is_new) {
        const texture_format format = {GL_DEPTH_COMPONENT16, GL_DEPTH_COMPONENT, GL_UNSIGNED_SHORT, 2};
        roofs->depths = (texture){0, UNIT_ROOFS, format, FILTER_NEAREST, ROOF_SIDE, ROOF_SIDE, 0};
        lm_texture_allocate(gl, &roofs->depths);
        gl->GenFramebuffers(1, &roofs->framebuffer);
    }
    gl->BindFramebuffer(GL_FRAMEBUFFER, roofs->framebuffer);
    if (is_new) {
        const GLenum none = GL_NONE;
        gl->DrawBuffers(1, &none);
        gl->ReadBuffer(GL_NONE);
        gl->FramebufferTexture2D(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_TEXTURE_2D, roofs->depths.name, 0);
    }
    const GLfloat far_depth = 1;
    gl->Viewport(0, 0, ROOF_SIDE, ROOF_SIDE);
    gl->Disable(GL_SCISSOR_TEST);
    gl->Disable(GL_STENCIL_TEST);
    gl->DepthFunc(GL_LESS);
    gl->ClearBufferfv(GL_DEPTH, 0, &far_depth);
}

bool lm_roofs_draw(loam_renderer *renderer, loam_error *error)
{
    const scene *shown = &renderer->scene;
    roof_map *roofs = &renderer->voxels.roofs;
    const loam_vec3 eye = shown->camera.eye;
    const uint64_t hash = hash_roofs(renderer);
    if (hash == 0 || (hash == roofs->hash && vec3_length(vec3_subtract(eye, roofs->centre)) < ROOF_LEEWAY)) {
        roofs->hash = hash;
        return true;
    }
    // It moves by whole texels, so that the light stands still.
    const double texel = ROOF_WIDTH / ROOF_SIDE;
    roofs->centre =
        (loam_vec3){eye.x - fmod(eye.x - shown->origin.x, texel), eye.y, eye.z - fmod(eye.z - shown->origin.z, texel)};
    roofs->hash = 0;
    begin_roofs(&renderer->gl, roofs);
    const pass_view view = view_from_above(shown, roofs->centre);
    for (const scene_terrain *land = shown->terrains; land < shown->terrains + shown->count; land++) {
        lm_write_terrain_block(renderer, land, false);
        if (!lm_ground_draw(renderer, land, &view, GROUND_DEPTH, error)) {
            return false;
        }
    }
    roofs->hash = hash;
    return true;
}
