// Each patch near the camera is cut into square plots, and the blades of a plot are numbered. For LOD, a distant plot
// draws only its first few blades, and draws them wider. Those first blades are spread over the whole plot. Later ones
// belong to its quarters, and the last to their quarters, as in a quadtree, so that blades which are out of view or too
// far can be culled a square at a time. One instance is a bunch of consecutive blades in one square.
#include "render/vegetation/grass.h"

#include "base/hash.h"
#include "render/materials/materials.h"
#include "render/scene/decals.h"
#include "render/terrain/patch_lod.h"

#include <stdlib.h>

enum {
    BUNCH_BLADES = 32,
    QUARTERINGS = 2,
    /// The blades that are spread over a whole plot. Each quartering has four times as many.
    SPREAD_BLADES = 512,
    BLADE_VERTICES = 5,
    CURVED_INDICES = 9 * BUNCH_BLADES,
    STRAIGHT_INDICES = 3 * BUNCH_BLADES
};

#define PLOT_SIDE 4.0
#define MOST_RADIUS_CELLS 200
#define THINNING_RANGE 7.0 ///< Metres within which there are nearly all the blades.
// Metres within which a blade has three triangles, and not one.
#define CURVED_RANGE 10.0
#define PHONE_RADIUS 55.0

/// The instance attributes of grass.vert.
struct bunch_instance {
    int32_t tile_x, tile_z, seed, first;
    float cell_x, cell_z, local_x, local_z;
    int32_t end_x, end_z, decals, quarterings;
};

// A plot, or a quarter of one, that has passed culling.
struct grass_square {
    bunch_instance first;
    int32_t bunch_count;
    float distance;
};

/// One draw of one terrain's grass.
typedef struct grass_draw {
    const render_context *context;
    grass_state *grass;
    tile_cache *tiles;
    const scene_terrain *land;
    const pass_view *view;
    double radius, height;
    loam_extent plots; ///< How many lie along each side of a patch.
    loam_vec2 side;    ///< Of a plot, in metres.
    double blades;     ///< In a plot.
} grass_draw;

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

// The share of a plot's blades that are drawn at a distance. grass.vert has the same formula.
static double share_kept(double distance)
{
    return pow(1 + distance * distance / (THINNING_RANGE * THINNING_RANGE), -0.85);
}

// The box that holds the roots of a square's blades, in the terrain's space.
static loam_box box_of(const grass_draw *draw, const tile_blocks *blocks, const bunch_instance *square)
{
    const loam_vec2 cell = draw->land->info.cell;
    const loam_vec2 side = {draw->side.x / (1 << square->quarterings), draw->side.z / (1 << square->quarterings)};
    const loam_window cells = {MIN((int64_t)square->cell_x, LOAM_CHUNK_CELLS - 1),
                               MIN((int64_t)square->cell_z, LOAM_CHUNK_CELLS - 1), (int32_t)ceil(side.x / cell.x) + 1,
                               (int32_t)ceil(side.z / cell.z) + 1};
    const tile_block shape = lm_blocks_join(blocks, cells);
    const double x = draw->land->viewer.local.x + square->local_x, z = draw->land->viewer.local.z + square->local_z;
    return (loam_box){{x, shape.low, z}, {x + side.x, shape.high, z + side.z}};
}

static bunch_instance quarter_of(const grass_draw *draw, bunch_instance square, int quarter)
{
    const double x = (quarter & 1) * draw->side.x / (2 << square.quarterings);
    const double z = (quarter >> 1) * draw->side.z / (2 << square.quarterings);
    square.seed = (int32_t)(hash_mix((uint64_t)square.seed, (uint64_t)quarter) & INT32_MAX);
    square.first = SPREAD_BLADES << 2 * square.quarterings++;
    square.cell_x += (float)(x / draw->land->info.cell.x);
    square.cell_z += (float)(z / draw->land->info.cell.z);
    square.local_x += (float)x;
    square.local_z += (float)z;
    return square;
}

// Frustum culling for the blades that are rooted in a box. The tallest, reeds, lean out by up to half their height.
static bool may_show(const grass_draw *draw, loam_box roots)
{
    const double lean = draw->height / 2;
    const loam_box blown = {vec3_subtract(roots.min, (loam_vec3){lean, 0, lean}),
                            vec3_add(roots.max, (loam_vec3){lean, draw->height, lean})};
    return lm_frustum_sees_box(draw->view, &draw->land->info.transform, blown);
}

static bool add_square(const grass_draw *draw, const tile_blocks *blocks, bunch_instance square, loam_error *error)
{
    const scene *shown = draw->context->scene;
    const loam_box box = box_of(draw, blocks, &square);
    const double distance = distance_to_box(box, draw->land->viewer.local);
    if (distance >= draw->radius || !may_show(draw, box)) {
        return true;
    }
    const double wanted = draw->blades * share_kept(distance);
    const double end = square.quarterings < QUARTERINGS ? SPREAD_BLADES << 2 * square.quarterings : INFINITY;
    const double bunches = ceil((MIN(wanted, end) - square.first) / (BUNCH_BLADES << 2 * square.quarterings));
    grass_state *grass = draw->grass;
    if (!RESERVE(shown->allocator, grass->squares, grass->square_capacity, grass->square_count + 1, error)) {
        return false;
    }
    square.decals = (int32_t)lm_decals_in_box(shown, &draw->land->info.transform, box);
    grass->squares[grass->square_count++] = (grass_square){square, (int32_t)MAX(bunches, 0), (float)distance};
    bool done = true;
    for (int quarter = 0; done && wanted > end && quarter < 4; quarter++) {
        done = add_square(draw, blocks, quarter_of(draw, square, quarter), error);
    }
    return done;
}

static bool add_patch(const grass_draw *draw, const loam_patch *patch, int32_t slot, loam_error *error)
{
    const loam_terrain_info *info = &draw->land->info;
    const loam_vec3 eye = draw->land->viewer.local, corner = lm_patch_box(info, patch).min;
    const loam_extent first = tile_corner(draw->tiles, slot);
    const loam_extent end = lm_cells_to_end(info, patch->x & ~(int64_t)63, patch->z & ~(int64_t)63);
    const loam_vec2 side = draw->side, from = {eye.x - corner.x, eye.z - corner.z};
    const int64_t first_x = MAX(floor_to_int((from.x - draw->radius) / side.x), 0);
    const int64_t last_x = MIN(floor_to_int((from.x + draw->radius) / side.x), draw->plots.x - 1);
    const int64_t last_z = MIN(floor_to_int((from.z + draw->radius) / side.z), draw->plots.z - 1);
    for (int64_t z = MAX(floor_to_int((from.z - draw->radius) / side.z), 0); z <= last_z; z++) {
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
            if (!add_square(draw, &draw->tiles->blocks[slot], bunch, error)) {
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

static bool draw_bunches(const grass_draw *draw, const grass_square *squares, size_t square_count, bool are_curved,
                         loam_error *error)
{
    const render_context *context = draw->context;
    const gl_api *gl = context->gl;
    grass_state *grass = draw->grass;
    size_t count = 0;
    for (const grass_square *square = squares; square < squares + square_count; square++) {
        if (!RESERVE(context->scene->allocator, grass->bunches, grass->bunch_capacity,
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
        context->stats->triangles += count * (size_t)indices / 3;
        context->stats->blades += count * BUNCH_BLADES;
    }
    return true;
}

static int by_distance(const void *first, const void *second)
{
    const grass_square *a = first, *b = second;
    return (a->distance > b->distance) - (a->distance < b->distance);
}

// Draws the nearest squares first, so that the depth test rejects most later blades.
static bool draw_squares(const grass_draw *draw, loam_error *error)
{
    const render_context *context = draw->context;
    const gl_api *gl = context->gl;
    grass_state *grass = draw->grass;
    const size_t count = grass->square_count;
    const program *used = count > 0 ? lm_program_use(gl, context->programs, PROGRAM_GRASS, 0, error) : NULL;
    if (!used) {
        return count == 0;
    }
    const loam_grass *look = &draw->land->properties.grass;
    const float4 settings[] = {{(float)draw->side.x, (float)draw->side.z, (float)draw->blades, (float)draw->radius},
                               colour_over_turf(look->root_colour, look->height),
                               colour_over_turf(look->tip_colour, look->wind),
                               {(float)look->flowers, 0, 0, 0}};
    gl->UniformMatrix4fv(used->matrix, 1, GL_FALSE, draw->view->matrix.at);
    gl->Uniform4fv(used->settings, COUNT_OF(settings), &settings[0].x);
    gl->BindVertexArray(grass->vertex_array);
    gl->BindBuffer(GL_ARRAY_BUFFER, grass->instance_buffer);
    qsort(grass->squares, count, sizeof *grass->squares, by_distance);
    size_t curved = 0;
    while (curved < count && grass->squares[curved].distance <= CURVED_RANGE && context->tier != LOAM_TIER_PHONE) {
        curved++;
    }
    return draw_bunches(draw, grass->squares, curved, true, error) &&
           draw_bunches(draw, grass->squares + curved, count - curved, false, error);
}

// Draws as many of the patches as the tile cache has room for, and returns how many, or -1.
static int64_t draw_patches(const grass_draw *draw, const loam_patch *patches, int64_t available, loam_error *error)
{
    const render_context *context = draw->context;
    tile_cache *cache = draw->tiles;
    lm_tiles_begin_batch(cache);
    draw->grass->square_count = 0;
    int64_t count = 0;
    for (; count < available; count++) {
        if (!may_show(draw, lm_patch_box(&draw->land->info, &patches[count]))) {
            continue;
        }
        const loam_chunk_key key = {(int32_t)(patches[count].x >> 6), 0, (int32_t)(patches[count].z >> 6), 0};
        const int32_t slot = lm_tiles_claim(cache, context->scene, draw->land, key);
        if (slot < 0) {
            break;
        }
        if (!lm_tiles_refresh(cache, context->gl, context->scene, draw->land, error) ||
            (cache->tiles[slot].facts.has_turf && !add_patch(draw, &patches[count], slot, error))) {
            return -1;
        }
    }
    return draw_squares(draw, error) ? count : -1;
}

// Metres out to which blades are drawn, or 0 for none. Blades need the ground at full detail.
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

bool lm_grass_draw(grass_state *grass, tile_cache *tiles, const render_context *context, const scene_terrain *land,
                   const pass_view *view, loam_error *error)
{
    const loam_grass *look = &land->properties.grass;
    const loam_vec2 cell = land->info.cell;
    grass_draw draw = {
        .context = context, .grass = grass, .tiles = tiles, .land = land, .view = view, .height = 6 * look->height};
    draw.radius = radius_of(context->scene, land);
    draw.radius = context->tier == LOAM_TIER_PHONE ? MIN(draw.radius, PHONE_RADIUS) : draw.radius;
    if (draw.radius <= land->viewer.clearance) {
        return true;
    }
    draw.plots = (loam_extent){(int32_t)ceil(LOAM_PATCH_CELLS * cell.x / PLOT_SIDE),
                               (int32_t)ceil(LOAM_PATCH_CELLS * cell.z / PLOT_SIDE)};
    draw.side = (loam_vec2){LOAM_PATCH_CELLS * cell.x / draw.plots.x, LOAM_PATCH_CELLS * cell.z / draw.plots.z};
    draw.blades = look->density * draw.side.x * draw.side.z * (context->tier == LOAM_TIER_PHONE ? 0.5 : 1);

    // Blades may lean into view from a patch that is out of it, so patches are selected without frustum planes, and
    // culled later with a margin.
    loam_detail_desc desc = loam_detail_defaults();
    desc.viewers = &land->viewer;
    desc.viewer_count = 1;
    desc.fixed_level = 0;
    desc.distance = draw.radius;
    const int64_t count = lm_list_patches(context->scene, land, &desc, &grass->patches, &grass->patch_capacity, error);
    int64_t drawn = count < 0 ? -1 : 0;
    for (int64_t first = 0; drawn >= 0 && first < count; first += drawn) {
        drawn = draw_patches(&draw, grass->patches + first, count - first, error);
    }
    return drawn >= 0;
}
