#include "render/sky/clouds.h"

enum {
    WIDEST_PANORAMA = 4096
};

// Staleness is measured in seconds of drift. Past STALE a sector is worth redrawing, and one such sector is redrawn in
// each frame. Past OUTDATED it would show a seam, and is redrawn at once.
#define STALE 0.9
#define OUTDATED 12.0
#define DRIFT 3.0 ///< Metres a second.

static bool make_billows(cloud_state *clouds, const gl_api *gl, const loam_allocator *allocator, loam_error *error)
{
    const int32_t side = LOAM_BILLOW_TEXTURE_SIDE;
    uint8_t *texels = lm_allocate(allocator, (size_t)side * (size_t)side, (size_t)side, error);
    const bool done = texels && loam_billow_texture_bake(allocator, texels, error);
    if (done) {
        const texture_format format = {GL_R8, GL_RED, GL_UNSIGNED_BYTE, 1};
        clouds->billows = (texture){0, UNIT_BILLOWS, format, FILTER_VOLUME, side, side, side};
        lm_texture_allocate(gl, &clouds->billows);
        gl->TexSubImage3D(GL_TEXTURE_3D, 0, 0, 0, 0, side, side, side, format.channels, format.type, texels);
    }
    lm_release(allocator, texels);
    return done;
}

// Gives the panorama a little over half as many texels in a degree as the picture has pixels.
static void size_panorama(cloud_state *clouds, const render_context *context)
{
    const int32_t widest = context->tier == LOAM_TIER_PHONE ? WIDEST_PANORAMA / 2 : WIDEST_PANORAMA;
    const double wanted = 512 * ceil(context->pixels_per_radian * 3.7 / 512);
    const int32_t width = (int32_t)MIN(wanted, MIN(widest, context->gl->largest_texture));
    if (clouds->panorama.width != width) {
        const texture_format format = {GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE, 4};
        clouds->panorama = (texture){clouds->panorama.name, UNIT_CLOUDS, format, FILTER_LINEAR, width, width / 6, 0};
        lm_texture_allocate(context->gl, &clouds->panorama);
        context->gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_REPEAT);
        memset(clouds->sectors, 0, sizeof clouds->sectors);
    }
}

// Whether a sector is seen, directly or in water. Water reflects the sky down to 45 degrees below the horizon, and
// waves turn the reflection a little aside.
static bool is_in_view(const scene *shown, const pass_view *view, int32_t sector)
{
    const double bearing = 360 * (sector + 0.5) / CLOUD_SECTORS - 180;
    const double east = sin(bearing * PI / 180), north = cos(bearing * PI / 180);
    for (int step = -3; step <= 7; step++) {
        const double up = sin(step * PI / 14), level = sqrt(1 - up * up);
        const loam_vec3 direction = {level * east, up, -level * north};
        if (lm_frustum_sees_sphere(view, vec3_add(shown->camera.eye, vec3_scale(direction, 100)), 14)) {
            return true;
        }
    }
    return false;
}

static double staleness(const scene *shown, cloud_sector sector)
{
    return !sector.is_made ? INFINITY
                           : fabs(shown->frame.time - sector.time) + 800 * fabs(shown->light.clouds - sector.cover) +
                                 200 * vec3_length(vec3_subtract(shown->sun, sector.sun));
}

static bool make_sector(cloud_state *clouds, const render_context *context, int32_t sector, loam_error *error)
{
    const gl_api *gl = context->gl;
    const scene *shown = context->scene;
    const texture *panorama = &clouds->panorama;
    const program *used = lm_program_use(gl, context->programs, PROGRAM_CLOUDS, 0, error);
    if (!used || !(clouds->billows.name || make_billows(clouds, gl, shown->allocator, error))) {
        return false;
    }
    const float4 settings[3] = {{1.0f / (float)panorama->width, 1.0f / (float)panorama->height,
                                 (float)fmod(DRIFT * shown->frame.time, PATTERN_PERIOD), 0}};
    gl->Uniform4fv(used->settings, COUNT_OF(settings), &settings[0].x);
    lm_texture_bind(gl, &clouds->billows, UNIT_BILLOWS);
    lm_texture_draw_into(gl, &clouds->framebuffer, panorama, 0);
    gl->Viewport(sector * panorama->width / CLOUD_SECTORS, 0, panorama->width / CLOUD_SECTORS, panorama->height);
    gl->BindVertexArray(context->empty_vertex_array);
    gl->DrawArrays(GL_TRIANGLES, 0, 3);
    clouds->sectors[sector] = (cloud_sector){true, shown->frame.time, shown->light.clouds, shown->sun};
    return true;
}

bool lm_clouds_update(cloud_state *clouds, const render_context *context, const pass_view *view, loam_error *error)
{
    const scene *shown = context->scene;
    if (!scene_has(shown, LOAM_PASS_SKY) || shown->light.clouds <= 0) {
        return true;
    }
    size_panorama(clouds, context);
    int32_t stalest = -1;
    double worst = STALE;
    for (int32_t sector = 0; sector < CLOUD_SECTORS; sector++) {
        const double stale = staleness(shown, clouds->sectors[sector]);
        if (stale <= worst || !is_in_view(shown, view, sector)) {
            continue;
        }
        if (stale < OUTDATED) {
            stalest = sector;
            worst = stale;
        } else if (!make_sector(clouds, context, sector, error)) {
            return false;
        }
    }
    return stalest < 0 || make_sector(clouds, context, stalest, error);
}

void lm_clouds_free(cloud_state *clouds, const gl_api *gl)
{
    lm_texture_free(gl, &clouds->billows);
    lm_texture_free(gl, &clouds->panorama);
    gl->DeleteFramebuffers(1, &clouds->framebuffer);
}
