// Each patch near the camera is cut into plots, whose blades are numbered. A distant plot draws only its first few,
// and wider. One instance is a bunch of consecutive blades.
#include "base/hash.h"
#include "render/renderer.h"

enum {
    BUNCH_BLADES = 64,
    BLADE_VERTICES = 5,
    CURVED_INDICES = 9 * BUNCH_BLADES,
    STRAIGHT_INDICES = 3 * BUNCH_BLADES
};

#define PLOT_SIDE 4.0
#define MOST_RADIUS_CELLS 200
#define THINNING_RANGE 7.0 ///< Metres within which there are nearly all the blades.
#define CURVED_RANGE 10.0
#define PHONE_RADIUS 55.0

/// The attributes of grass.vert.
struct bunch_instance {
    int32_t tile_x, tile_z, seed, first;
    float cell_x, cell_z, local_x, local_z;
    int32_t end_x, end_z, decals, unused;
};

typedef struct meadow {
    loam_renderer *renderer;
    const scene_terrain *land;
    const pass_view *view;
    double radius, height;
    loam_extent plots; ///< Along a patch's sides.
    loam_vec2 side;    ///< Of a plot, in metres.
    double blades;     ///< In a plot.
} meadow;

void lm_grass_init(grass_state *grass, const gl_api *gl)
{
    static const uint16_t curved[9] = {0, 1, 2, 2, 1, 3, 2, 3, 4}, straight[3] = {0, 1, 4};
    uint16_t indices[CURVED_INDICES + STRAIGHT_INDICES];
    for (int i = 0; i < CURVED_INDICES; i++) {
        indices[i] = (uint16_t)(i / 9 * BLADE_VERTICES + curved[i % 9]);
    }
    for (int i = 0; i < STRAIGHT_INDICES; i++) {
        indices[CURVED_INDICES + i] = (uint16_t)(i / 3 * BLADE_VERTICES + straight[i % 3]);
    }
    gl->GenVertexArrays(1, &grass->vertex_array);
    gl->GenBuffers(1, &grass->indices);
    gl->GenBuffers(1, &grass->instance_buffer);
    gl->BindVertexArray(grass->vertex_array);
    gl->BindBuffer(GL_ELEMENT_ARRAY_BUFFER, grass->indices);
    gl->BufferData(GL_ELEMENT_ARRAY_BUFFER, sizeof indices, indices, GL_STATIC_DRAW);
    gl->BindBuffer(GL_ARRAY_BUFFER, grass->instance_buffer);
    lm_gl_attribute(gl, 0, GL_INT, sizeof(bunch_instance), offsetof(bunch_instance, tile_x), 1);
    lm_gl_attribute(gl, 1, GL_FLOAT, sizeof(bunch_instance), offsetof(bunch_instance, cell_x), 1);
    lm_gl_attribute(gl, 2, GL_INT, sizeof(bunch_instance), offsetof(bunch_instance, end_x), 1);
}

void lm_grass_free(grass_state *grass, const gl_api *gl, const loam_allocator *allocator)
{
    gl->DeleteVertexArrays(1, &grass->vertex_array);
    gl->DeleteBuffers(1, &grass->indices);
    gl->DeleteBuffers(1, &grass->instance_buffer);
    lm_release(allocator, grass->bunches[0]);
    lm_release(allocator, grass->bunches[1]);
    lm_release(allocator, grass->patches);
}

// As in grass.vert.
static double share_kept(double distance)
{
    return pow(1 + distance * distance / (THINNING_RANGE * THINNING_RANGE), -0.85);
}

static bool add_plot(const meadow *field, bunch_instance bunch, loam_box box, loam_error *error)
{
    const scene *shown = &field->renderer->scene;
    const loam_transform *transform = &field->land->info.transform;
    const double distance = lm_distance_to_box(box, field->land->viewer.local);
    const loam_vec3 lean = {field->height, field->height, field->height};
    const loam_box blown = {vec3_subtract(box.min, lean), vec3_add(box.max, lean)};
    if (distance >= field->radius || !lm_view_sees_box(field->view, transform, blown)) {
        return true;
    }
    bunch.decals = (int32_t)lm_decals_in_box(shown, transform, box);
    grass_state *grass = &field->renderer->grass;
    const int kind = distance > CURVED_RANGE || field->renderer->desc.tier == LOAM_TIER_PHONE;
    const size_t bunches = (size_t)ceil(field->blades * share_kept(distance) / BUNCH_BLADES);
    if (!RESERVE(shown->allocator, grass->bunches[kind], grass->capacities[kind], grass->counts[kind] + bunches,
                 error)) {
        return false;
    }
    for (size_t i = 0; i < bunches; i++, bunch.first += BUNCH_BLADES) {
        grass->bunches[kind][grass->counts[kind]++] = bunch;
    }
    return true;
}

static bool add_patch(const meadow *field, const loam_patch *patch, int32_t slot, loam_error *error)
{
    const loam_terrain_info *info = &field->land->info;
    const loam_vec3 eye = field->land->viewer.local, corner = lm_patch_box(info, patch).min;
    const loam_extent first = tile_corner(&field->renderer->tiles, slot);
    const loam_extent end = lm_cells_to_end(info, patch->x & ~(int64_t)63, patch->z & ~(int64_t)63);
    const loam_vec2 side = field->side, from = {eye.x - corner.x, eye.z - corner.z};
    const int64_t first_x = MAX(floor_to_int((from.x - field->radius) / side.x), 0);
    const int64_t last_x = MIN(floor_to_int((from.x + field->radius) / side.x), field->plots.x - 1);
    const int64_t last_z = MIN(floor_to_int((from.z + field->radius) / side.z), field->plots.z - 1);
    for (int64_t z = MAX(floor_to_int((from.z - field->radius) / side.z), 0); z <= last_z; z++) {
        for (int64_t x = first_x; x <= last_x; x++) {
            const loam_vec3 least = {corner.x + (double)x * side.x, patch->low, corner.z + (double)z * side.z};
            const uint64_t seed = hash_mix(hash_mix((uint64_t)patch->x, (uint64_t)patch->z), (uint64_t)(x << 32 | z));
            const bunch_instance bunch = {
                .tile_x = first.x,
                .tile_z = first.z,
                .seed = (int32_t)(seed & INT32_MAX),
                .cell_x = (float)((double)(patch->x & 63) + (double)x * side.x / info->cell.x),
                .cell_z = (float)((double)(patch->z & 63) + (double)z * side.z / info->cell.z),
                .local_x = (float)(least.x - eye.x),
                .local_z = (float)(least.z - eye.z),
                .end_x = MIN(end.x, LOAM_CHUNK_CELLS),
                .end_z = MIN(end.z, LOAM_CHUNK_CELLS)};
            if (!add_plot(field, bunch, (loam_box){least, {least.x + side.x, patch->high, least.z + side.z}}, error)) {
                return false;
            }
        }
    }
    return true;
}

static float4 colour_over_turf(loam_colour colour, double w)
{
    const loam_vec3 blade = lm_linear_colour(colour), turf = lm_turf_colour();
    return to_float4((loam_vec3){blade.x / turf.x, blade.y / turf.y, blade.z / turf.z}, w);
}

static bool draw_bunches(const meadow *field, loam_error *error)
{
    loam_renderer *renderer = field->renderer;
    const gl_api *gl = &renderer->gl;
    grass_state *grass = &renderer->grass;
    const loam_grass *look = &field->land->properties.grass;
    const float4 settings[] = {{(float)field->side.x, (float)field->side.z, (float)field->blades, (float)field->radius},
                               colour_over_turf(look->root_colour, look->height),
                               colour_over_turf(look->tip_colour, look->wind),
                               {(float)look->flowers, 0, 0, 0}};
    for (int kind = 0; kind < 2; kind++) {
        const size_t count = grass->counts[kind];
        const program *used = count > 0 ? lm_program_use(gl, &renderer->programs, PROGRAM_GRASS, 0, error) : NULL;
        if (count > 0 && !used) {
            return false;
        }
        if (used) {
            const GLsizei indices = kind ? STRAIGHT_INDICES : CURVED_INDICES;
            gl->UniformMatrix4fv(used->matrix, 1, GL_FALSE, field->view->matrix.at);
            gl->Uniform4fv(used->settings, COUNT_OF(settings), &settings[0].x);
            gl->BindVertexArray(grass->vertex_array);
            gl->BindBuffer(GL_ARRAY_BUFFER, grass->instance_buffer);
            gl->BufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(count * sizeof(bunch_instance)), grass->bunches[kind],
                           GL_STREAM_DRAW);
            gl->DrawElementsInstanced(GL_TRIANGLES, indices, GL_UNSIGNED_SHORT,
                                      buffer_offset(kind ? CURVED_INDICES * sizeof(uint16_t) : 0), (GLsizei)count);
            renderer->stats.triangles += count * (size_t)indices / 3;
            renderer->stats.blades += count * BUNCH_BLADES;
        }
    }
    return true;
}

// Draws as many of the patches as the tile cache has room for, and returns how many, or -1.
static int64_t draw_patches(const meadow *field, const loam_patch *patches, int64_t available, loam_error *error)
{
    loam_renderer *renderer = field->renderer;
    tile_cache *cache = &renderer->tiles;
    lm_tiles_begin_batch(cache);
    renderer->grass.counts[0] = renderer->grass.counts[1] = 0;
    int64_t count = 0;
    for (; count < available; count++) {
        const loam_chunk_key key = {(int32_t)(patches[count].x >> 6), 0, (int32_t)(patches[count].z >> 6), 0};
        const int32_t slot = lm_tiles_claim(cache, &renderer->scene, field->land, key);
        if (slot < 0) {
            break;
        }
        if (!lm_tiles_refresh(cache, &renderer->gl, &renderer->scene, field->land, error) ||
            (cache->tiles[slot].facts.has_turf && !add_patch(field, &patches[count], slot, error))) {
            return -1;
        }
    }
    return draw_bunches(field, error) ? count : -1;
}

// 0 where there are no blades. They need the ground at full detail.
static double radius_of(const scene *shown, const scene_terrain *land)
{
    const loam_display *display = &land->properties.display;
    if (!scene_has(shown, LOAM_PASS_GRASS) || land->properties.grass.density <= 0 ||
        (display->detail == LOAM_DETAIL_FIXED && display->level > 0)) {
        return 0;
    }
    return MIN(land->properties.grass.radius, MOST_RADIUS_CELLS * MIN(land->info.cell.x, land->info.cell.z));
}

float4 lm_grass_shade(const scene *shown, const scene_terrain *land)
{
    const loam_grass *look = &land->properties.grass;
    const double radius = radius_of(shown, land);
    const float4 root = colour_over_turf(look->root_colour, 0);
    const float share = radius > 0 ? (float)(1 - exp(-0.02 * look->density * look->height)) : 0;
    return (float4){1 + share * (root.x - 1), 1 + share * (root.y - 1), 1 + share * (root.z - 1),
                    (float)(1 / MAX(radius, 1e-3))};
}

bool lm_grass_draw(loam_renderer *renderer, const scene_terrain *land, const pass_view *view, loam_error *error)
{
    const loam_grass *look = &land->properties.grass;
    const loam_vec2 cell = land->info.cell;
    meadow field = {.renderer = renderer, .land = land, .view = view, .height = 6 * look->height};
    field.radius = radius_of(&renderer->scene, land);
    field.radius = renderer->desc.tier == LOAM_TIER_PHONE ? MIN(field.radius, PHONE_RADIUS) : field.radius;
    if (field.radius <= land->viewer.clearance) {
        return true;
    }
    field.plots = (loam_extent){(int32_t)ceil(LOAM_PATCH_CELLS * cell.x / PLOT_SIDE),
                                (int32_t)ceil(LOAM_PATCH_CELLS * cell.z / PLOT_SIDE)};
    field.side = (loam_vec2){LOAM_PATCH_CELLS * cell.x / field.plots.x, LOAM_PATCH_CELLS * cell.z / field.plots.z};
    field.blades = look->density * field.side.x * field.side.z * (renderer->desc.tier == LOAM_TIER_PHONE ? 0.5 : 1);

    // Blades may lean into view from a patch that is out of it, so plots are culled, and patches not.
    loam_detail_desc desc = loam_detail_defaults();
    desc.viewers = &land->viewer;
    desc.viewer_count = 1;
    desc.fixed_level = 0;
    desc.distance = field.radius;
    grass_state *grass = &renderer->grass;
    const int64_t count =
        lm_select_patches(&renderer->scene, land, &desc, &grass->patches, &grass->patch_capacity, error);
    int64_t drawn = count < 0 ? -1 : 0;
    for (int64_t first = 0; drawn >= 0 && first < count; first += drawn) {
        drawn = draw_patches(&field, grass->patches + first, count - first, error);
    }
    return drawn >= 0;
}
