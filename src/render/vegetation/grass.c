// Each patch near the camera is cut into plots, whose blades are numbered. A distant plot draws only its first few,
// and wider. Those are spread over all of it; later ones belong to its quarters, and the last to their quarters, so
// that few are sent which are out of view or too far. One instance is a bunch of consecutive blades in such a square.
#include "base/hash.h"
#include "render/renderer.h"

#include <stdlib.h>

enum {
    BUNCH_BLADES = 32,
    QUARTERINGS = 2,
    SPREAD_BLADES = 512, ///< Of a plot, before the first quartering. There are four times as many before the next.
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
    int32_t end_x, end_z, decals, quarterings;
};

struct grass_square {
    bunch_instance first;
    int32_t bunch_count;
    float distance;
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
    lm_release(allocator, grass->squares);
    lm_release(allocator, grass->bunches);
    lm_release(allocator, grass->patches);
}

// As in grass.vert.
static double share_kept(double distance)
{
    return pow(1 + distance * distance / (THINNING_RANGE * THINNING_RANGE), -0.85);
}

// In the terrain's space.
static loam_box box_of(const meadow *field, const tile_blocks *blocks, const bunch_instance *square)
{
    const loam_vec2 cell = field->land->info.cell;
    const loam_vec2 side = {field->side.x / (1 << square->quarterings), field->side.z / (1 << square->quarterings)};
    const loam_window cells = {MIN((int64_t)square->cell_x, LOAM_CHUNK_CELLS - 1),
                               MIN((int64_t)square->cell_z, LOAM_CHUNK_CELLS - 1), (int32_t)ceil(side.x / cell.x) + 1,
                               (int32_t)ceil(side.z / cell.z) + 1};
    const tile_block shape = lm_blocks_join(blocks, cells);
    const double x = field->land->viewer.local.x + square->local_x, z = field->land->viewer.local.z + square->local_z;
    return (loam_box){{x, shape.low, z}, {x + side.x, shape.high, z + side.z}};
}

static bunch_instance quarter_of(const meadow *field, bunch_instance square, int quarter)
{
    const double x = (quarter & 1) * field->side.x / (2 << square.quarterings);
    const double z = (quarter >> 1) * field->side.z / (2 << square.quarterings);
    square.seed = (int32_t)(hash_mix((uint64_t)square.seed, (uint64_t)quarter) & INT32_MAX);
    square.first = SPREAD_BLADES << 2 * square.quarterings++;
    square.cell_x += (float)(x / field->land->info.cell.x);
    square.cell_z += (float)(z / field->land->info.cell.z);
    square.local_x += (float)x;
    square.local_z += (float)z;
    return square;
}

// Whether blades that stand in a box may show. The tallest, which are reeds, lean out by up to half their height.
static bool may_show(const meadow *field, loam_box roots)
{
    const double lean = field->height / 2;
    const loam_box blown = {vec3_subtract(roots.min, (loam_vec3){lean, 0, lean}),
                            vec3_add(roots.max, (loam_vec3){lean, field->height, lean})};
    return lm_view_sees_box(field->view, &field->land->info.transform, blown);
}

static bool add_square(const meadow *field, const tile_blocks *blocks, bunch_instance square, loam_error *error)
{
    const scene *shown = &field->renderer->scene;
    const loam_box box = box_of(field, blocks, &square);
    const double distance = lm_distance_to_box(box, field->land->viewer.local);
    if (distance >= field->radius || !may_show(field, box)) {
        return true;
    }
    const double wanted = field->blades * share_kept(distance);
    const double end = square.quarterings < QUARTERINGS ? SPREAD_BLADES << 2 * square.quarterings : INFINITY;
    const double bunches = ceil((MIN(wanted, end) - square.first) / (BUNCH_BLADES << 2 * square.quarterings));
    grass_state *grass = &field->renderer->grass;
    if (!RESERVE(shown->allocator, grass->squares, grass->square_capacity, grass->square_count + 1, error)) {
        return false;
    }
    square.decals = (int32_t)lm_decals_in_box(shown, &field->land->info.transform, box);
    grass->squares[grass->square_count++] = (grass_square){square, (int32_t)MAX(bunches, 0), (float)distance};
    bool done = true;
    for (int quarter = 0; done && wanted > end && quarter < 4; quarter++) {
        done = add_square(field, blocks, quarter_of(field, square, quarter), error);
    }
    return done;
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
            const loam_vec2 least = {corner.x + (double)x * side.x, corner.z + (double)z * side.z};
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
            if (!add_square(field, &field->renderer->tiles.blocks[slot], bunch, error)) {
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

static bool draw_bunches(const meadow *field, const grass_square *squares, size_t square_count, bool are_curved,
                         loam_error *error)
{
    loam_renderer *renderer = field->renderer;
    const gl_api *gl = &renderer->gl;
    grass_state *grass = &renderer->grass;
    size_t count = 0;
    for (const grass_square *square = squares; square < squares + square_count; square++) {
        if (!RESERVE(renderer->scene.allocator, grass->bunches, grass->bunch_capacity,
                     count + (size_t)square->bunch_count + 1, error)) {
            return false;
        }
        for (int32_t i = 0; i < square->bunch_count; i++) {
            grass->bunches[count] = square->first;
            grass->bunches[count++].first += i * BUNCH_BLADES << 2 * square->first.quarterings;
        }
    }
    if (count > 0) {
        const GLsizei indices = are_curved ? CURVED_INDICES : STRAIGHT_INDICES;
        gl->BufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(count * sizeof *grass->bunches), grass->bunches, GL_STREAM_DRAW);
        gl->DrawElementsInstanced(GL_TRIANGLES, indices, GL_UNSIGNED_SHORT,
                                  buffer_offset(are_curved ? 0 : CURVED_INDICES * sizeof(uint16_t)), (GLsizei)count);
        renderer->stats.triangles += count * (size_t)indices / 3;
        renderer->stats.blades += count * BUNCH_BLADES;
    }
    return true;
}

static int by_distance(const void *first, const void *second)
{
    const grass_square *a = first, *b = second;
    return (a->distance > b->distance) - (a->distance < b->distance);
}

// Nearest first, since most blades are then hidden and write nothing.
static bool draw_squares(const meadow *field, loam_error *error)
{
    loam_renderer *renderer = field->renderer;
    const gl_api *gl = &renderer->gl;
    grass_state *grass = &renderer->grass;
    const size_t count = grass->square_count;
    const program *used = count > 0 ? lm_program_use(gl, &renderer->programs, PROGRAM_GRASS, 0, error) : NULL;
    if (!used) {
        return count == 0;
    }
    const loam_grass *look = &field->land->properties.grass;
    const float4 settings[] = {{(float)field->side.x, (float)field->side.z, (float)field->blades, (float)field->radius},
                               colour_over_turf(look->root_colour, look->height),
                               colour_over_turf(look->tip_colour, look->wind),
                               {(float)look->flowers, 0, 0, 0}};
    gl->UniformMatrix4fv(used->matrix, 1, GL_FALSE, field->view->matrix.at);
    gl->Uniform4fv(used->settings, COUNT_OF(settings), &settings[0].x);
    gl->BindVertexArray(grass->vertex_array);
    gl->BindBuffer(GL_ARRAY_BUFFER, grass->instance_buffer);
    qsort(grass->squares, count, sizeof *grass->squares, by_distance);
    size_t curved = 0;
    while (curved < count && grass->squares[curved].distance <= CURVED_RANGE &&
           renderer->desc.tier != LOAM_TIER_PHONE) {
        curved++;
    }
    return draw_bunches(field, grass->squares, curved, true, error) &&
           draw_bunches(field, grass->squares + curved, count - curved, false, error);
}

// Draws as many of the patches as the tile cache has room for, and returns how many, or -1.
static int64_t draw_patches(const meadow *field, const loam_patch *patches, int64_t available, loam_error *error)
{
    loam_renderer *renderer = field->renderer;
    tile_cache *cache = &renderer->tiles;
    lm_tiles_begin_batch(cache);
    renderer->grass.square_count = 0;
    int64_t count = 0;
    for (; count < available; count++) {
        if (!may_show(field, lm_patch_box(&field->land->info, &patches[count]))) {
            continue;
        }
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
    return draw_squares(field, error) ? count : -1;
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

    // Blades may lean into view from a patch that is out of it, so these are culled later.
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
