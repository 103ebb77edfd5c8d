#include "render/terrain/roof_map.h"

#include "base/hash.h"

#define ROOF_SIDE 512     ///< Texels.
#define ROOF_REACH 1000.0 ///< Metres above and below the centre. voxel.vert has the same range.
#define ROOF_LEEWAY 24.0  ///< Metres that the eye may move before the map follows.

// Hashes all that the map shows. Returns 0 where no map is needed, because there is no hollow near the eye.
static uint64_t hash_roofs(const voxel_state *voxels, const scene *shown)
{
    uint64_t hash = hash_mix(voxels->changes, shown->arrivals);
    bool is_needed = false;
    for (const scene_terrain *land = shown->terrains; land < shown->terrains + shown->count; land++) {
        const gpu_volume *volume = lm_volume_of(voxels, land);
        for (size_t i = 0; volume && !is_needed && i < volume->count; i++) {
            is_needed = volume->pieces[i].has_hollows &&
                        distance_to_box(volume->pieces[i].box, land->viewer.local) < ROOF_WIDTH;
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

static void bind_and_clear(roof_map *roofs, const gl_api *gl)
{
    lm_gl_bind_depth_framebuffer(gl, &roofs->framebuffer);
    if (!roofs->depths.name) {
        const texture_format format = {GL_DEPTH_COMPONENT16, GL_DEPTH_COMPONENT, GL_UNSIGNED_SHORT, 2};
        roofs->depths = (texture){0, UNIT_ROOFS, format, FILTER_NEAREST, ROOF_SIDE, ROOF_SIDE, 0};
        lm_texture_allocate(gl, &roofs->depths);
        gl->FramebufferTexture2D(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_TEXTURE_2D, roofs->depths.name, 0);
    }
    const GLfloat far_depth = 1;
    gl->Viewport(0, 0, ROOF_SIDE, ROOF_SIDE);
    gl->Disable(GL_SCISSOR_TEST);
    gl->Disable(GL_STENCIL_TEST);
    gl->DepthFunc(GL_LESS);
    gl->ClearBufferfv(GL_DEPTH, 0, &far_depth);
}

bool lm_roof_map_begin(roof_map *roofs, const voxel_state *voxels, const render_context *context, pass_view *view)
{
    const scene *shown = context->scene;
    const loam_vec3 eye = shown->camera.eye;
    const uint64_t hash = hash_roofs(voxels, shown);
    const bool is_current = hash == roofs->hash && vec3_length(vec3_subtract(eye, roofs->centre)) < ROOF_LEEWAY;
    roofs->hash = hash;
    if (hash == 0 || is_current) {
        return false;
    }
    // The map moves by whole texels, so that the light does not shimmer.
    const double texel = ROOF_WIDTH / ROOF_SIDE;
    roofs->centre =
        (loam_vec3){eye.x - fmod(eye.x - shown->origin.x, texel), eye.y, eye.z - fmod(eye.z - shown->origin.z, texel)};
    bind_and_clear(roofs, context->gl);
    *view = view_from_above(shown, roofs->centre);
    return true;
}

void lm_roof_map_free(roof_map *roofs, const gl_api *gl)
{
    lm_texture_free(gl, &roofs->depths);
    gl->DeleteFramebuffers(1, &roofs->framebuffer);
}
