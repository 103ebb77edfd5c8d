// A patch above level 0 reads the tile of the next finer level, which covers exactly the same ground, and takes every
// second sample as a vertex. So it is shaded from twice as many samples a side as it has vertices.
#include "render/terrain/patch_draw.h"

#include "base/error.h"
#include "render/scene/decals.h"

#include <assert.h>

// The screen-space error that a simplified grid may have: in pixels, or in radians where pixels are large.
#define ERROR_PIXELS 1.0
#define ERROR_RADIANS 1.2e-3
#define REFLECTION_ERROR 4.0 ///< A reflection may have this many times as much.
#define ERROR_TEXELS 0.4     ///< In a shadow cascade, the error is measured in its texels.
// Haze and cloud shadows are computed at vertices, which must stay within this many metres or radians of each other.
#define WIDEST_CELL 16.0
#define WIDEST_CELL_RADIANS 0.01
// Metres under the sea down to which there is surf.
#define SURF_DEPTH 4.0
// Metres above water up to which the shore is damp.
#define WET_MARGIN 1.0

/// The instance attributes of patch.vert.
struct patch_instance {
    int32_t x, z, end_x, end_z;
    int32_t tile_x, tile_z, parent_x, parent_z;
    float morph_start, morph_rate, shares_palette, level;
    uint8_t palette[LOAM_TILE_LAYERS];
    uint32_t decals;
    int32_t tile_level;
};

// How a selected patch is drawn: the cache slots of its tile and of the next coarser, its shader options and its grid.
struct claimed_patch {
    int32_t tile, parent;
    uint32_t options;
    int32_t grid;
};

/// One pass over one terrain.
typedef struct patch_draw {
    const render_context *context;
    patch_state *state;
    const scene_terrain *land;
    const pass_view *view;
    ground_pass pass;
    const colormap *colormap;      ///< NULL where the terrain is drawn from its layers.
    planar_reflection *reflection; ///< Only in a survey of water.
    const loam_patch *patches;     ///< The current batch.
    int32_t count;
} patch_draw;

bool lm_patches_init(patch_state *state, const render_context *context, int32_t tile_megabytes, loam_error *error)
{
    const gl_api *gl = context->gl;
    const loam_allocator *allocator = context->scene->allocator;
    lm_tiles_init(&state->tiles, gl, tile_megabytes);
    state->selection.range_scale = 1;
    uint16_t *indices = lm_allocate(allocator, MOST_GRID_INDICES, sizeof *indices, error);
    if (!indices) {
        return false;
    }
    const int32_t count = lm_grids_write(indices, state->grids);
    gl->GenVertexArrays(1, &state->vertex_array);
    gl->GenBuffers(1, &state->indices);
    gl->GenBuffers(1, &state->instance_buffer);
    gl->BindVertexArray(state->vertex_array);
    gl->BindBuffer(GL_ELEMENT_ARRAY_BUFFER, state->indices);
    gl->BufferData(GL_ELEMENT_ARRAY_BUFFER, count * (GLsizeiptr)sizeof *indices, indices, GL_STATIC_DRAW);
    gl->BindBuffer(GL_ARRAY_BUFFER, state->instance_buffer);
    lm_gl_attribute(gl, 0, GL_INT, sizeof(patch_instance), offsetof(patch_instance, x), 1);
    lm_gl_attribute(gl, 1, GL_INT, sizeof(patch_instance), offsetof(patch_instance, tile_x), 1);
    lm_gl_attribute(gl, 2, GL_FLOAT, sizeof(patch_instance), offsetof(patch_instance, morph_start), 1);
    lm_gl_attribute(gl, 3, GL_INT, sizeof(patch_instance), offsetof(patch_instance, palette), 1);
    lm_release(allocator, indices);
    return true;
}

void lm_patches_free(patch_state *state, const gl_api *gl, const loam_allocator *allocator)
{
    gl->DeleteVertexArrays(1, &state->vertex_array);
    gl->DeleteBuffers(1, &state->indices);
    gl->DeleteBuffers(1, &state->instance_buffer);
    lm_tiles_free(&state->tiles, gl, allocator);
    lm_release(allocator, state->selection.patches);
    lm_release(allocator, state->claimed);
    lm_release(allocator, state->instances);
}

static loam_chunk_key chunk_under(const loam_patch *patch, int32_t level)
{
    return (loam_chunk_key){(int32_t)(patch->x >> (6 + level)), 0, (int32_t)(patch->z >> (6 + level)), level};
}

// The level of the tile that a patch reads. A wide shadow map takes in much ground that is out of view and needs only
// vertices, so it uses the patch's own level, which takes fewer tiles. Endless land is left out, because its heights
// differ a little from level to level.
static int32_t tile_level(const patch_draw *draw, const loam_patch *patch)
{
    const bool needs_no_more =
        draw->pass == GROUND_DEPTH && draw->view->is_coarse && draw->land->info.domain != LOAM_DOMAIN_ENDLESS;
    return needs_no_more ? patch->level : MAX(patch->level - 1, 0);
}

static loam_extent first_texel(const tile_cache *cache, int32_t slot, const loam_patch *patch, int32_t level)
{
    const loam_extent corner = tile_corner(cache, slot);
    return (loam_extent){corner.x + (int32_t)(patch->x >> level & 63), corner.z + (int32_t)(patch->z >> level & 63)};
}

static patch_instance make_instance(const patch_draw *draw, const loam_patch *patch, claimed_patch claimed)
{
    const loam_terrain_info *info = &draw->land->info;
    const tile_cache *cache = &draw->state->tiles;
    const loam_window anchor = lm_patch_anchor(draw->land);
    const loam_extent end = lm_cells_to_end(info, patch->x, patch->z);
    const loam_extent own = first_texel(cache, claimed.tile, patch, tile_level(draw, patch));
    const loam_extent parent = first_texel(cache, claimed.parent, patch, patch->level);
    const uint8_t *palette = cache->tiles[claimed.tile].facts.palette;
    const bool morphs = isfinite(patch->morph_start);
    patch_instance instance = {
        .x = (int32_t)(patch->x + (int64_t)patch->copy.x * info->samples.x - anchor.x),
        .z = (int32_t)(patch->z + (int64_t)patch->copy.z * info->samples.z - anchor.z),
        .end_x = end.x,
        .end_z = end.z,
        .tile_x = own.x,
        .tile_z = own.z,
        .parent_x = parent.x,
        .parent_z = parent.z,
        .morph_start = morphs ? patch->morph_start : 0,
        .morph_rate = morphs ? 1 / (patch->morph_end - patch->morph_start) : 0,
        .shares_palette = memcmp(palette, cache->tiles[claimed.parent].facts.palette, LOAM_TILE_LAYERS) == 0,
        .level = (float)patch->level,
        .tile_level = tile_level(draw, patch),
        .decals = lm_decals_in_box(draw->context->scene, &info->transform, lm_patch_box(info, patch))};
    memcpy(instance.palette, palette, LOAM_TILE_LAYERS);
    return instance;
}

static bool reaches_sea(const scene_terrain *land, const tile_block *shape)
{
    const loam_transform *transform = &land->info.transform;
    return land->sea != LOAM_SEA_NONE &&
           (transform->y_axis.y < 1 || transform->position.y + shape->low < land->sea_level + WET_MARGIN);
}

// Only patches with holes get a shader that can discard, since that forfeits early depth tests. Likewise, only patches
// that touch water pay for shading it.
static uint32_t options_of(const patch_draw *draw, loam_tile_facts facts, const tile_block *shape)
{
    const scene *shown = draw->context->scene;
    const scene_terrain *land = draw->land;
    const bool has_lake = facts.has_water && shape->deepest > -WET_MARGIN && shows_lakes(shown, land);
    const bool has_sea =
        reaches_sea(land, shape) || (land->sea != LOAM_SEA_NONE && shown->camera.eye.y < land->sea_level);
    const bool has_water =
        draw->pass == GROUND_COLOUR ? has_lake || has_sea : draw->pass == GROUND_WATER_DEPTH && has_lake;
    return (facts.has_holes ? OPTION_HOLES : 0) | (has_water ? OPTION_WATER : 0);
}

// Metres by which simplifying may move a patch's surface. Less is allowed on a beach, where a small change in height
// moves the sea's edge a long way.
static double error_allowed(const patch_draw *draw, const loam_patch *patch, const tile_block *shape)
{
    const scene_terrain *land = draw->land;
    const double allowed = patch->distance * MIN(ERROR_PIXELS / draw->context->pixels_per_radian, ERROR_RADIANS);
    if (draw->pass == GROUND_REFLECTION) {
        return REFLECTION_ERROR * allowed;
    }
    const double depth = land->sea_level - land->info.transform.position.y - shape->high;
    double seen = reaches_sea(land, shape) && depth < SURF_DEPTH ? allowed / 4 : allowed;
    seen = patch->distance < lm_lod_full_grid_range(land) ? -1 : seen;
    return draw->view->texel > 0 ? MAX(seen, ERROR_TEXELS * draw->view->texel) : seen;
}

// Chooses the coarsest grid whose error is allowed, since thin triangles cost far more than their pixels do. A patch
// within which the terrain ends gets the full grid: the terrain's edge runs through the inside of the grid, which
// simplifying would not keep.
static int32_t grid_of(const patch_draw *draw, const loam_patch *patch, const tile_block *shape)
{
    const loam_terrain_info *info = &draw->land->info;
    const loam_extent end = lm_cells_to_end(info, patch->x, patch->z);
    if (MIN(end.x, end.z) < (int64_t)LOAM_PATCH_CELLS << patch->level) {
        return 0;
    }
    assert(patch->level - tile_level(draw, patch) + GRIDS - 1 <= BLOCK_HALVINGS);
    const float *errors = shape->errors + patch->level - tile_level(draw, patch);
    const double cell = ldexp(MAX(info->cell.x, info->cell.z), patch->level);
    const double widest =
        draw->pass == GROUND_REFLECTION ? INFINITY : MAX(WIDEST_CELL, WIDEST_CELL_RADIANS * patch->distance);
    double allowed = error_allowed(draw, patch, shape);
    int32_t grid = 0;
    while (grid + 1 < GRIDS && errors[grid] <= allowed && cell * (2 << grid) <= widest) {
        allowed -= errors[grid++];
    }
    return grid;
}

static void choose_drawing(const patch_draw *draw, const loam_patch *patch, claimed_patch *claimed)
{
    const tile_cache *cache = &draw->state->tiles;
    const int32_t level = tile_level(draw, patch), cells = LOAM_PATCH_CELLS << (patch->level - level);
    const loam_tile_facts facts = cache->tiles[claimed->tile].facts;
    tile_block shape = lm_blocks_join(&cache->blocks[claimed->tile],
                                      (loam_window){patch->x >> level & 63, patch->z >> level & 63, cells, cells});
    // On endless land the next level, onto which the patch morphs, may lie lower than this tile does.
    shape.low = draw->land->info.domain == LOAM_DOMAIN_ENDLESS ? patch->low : shape.low;
    claimed->options = options_of(draw, facts, &shape);
    const bool needs_all = facts.has_holes || draw->context->scene->frame.view == LOAM_VIEW_WIREFRAME;
    claimed->grid = needs_all ? 0 : grid_of(draw, patch, &shape);
    draw->state->has_drawn_lakes |= facts.has_water;
}

// Draws, in one instanced call, all of the batch's patches that have these options and this grid.
static bool draw_group(const patch_draw *draw, uint32_t options, int32_t grid, loam_error *error)
{
    const render_context *context = draw->context;
    patch_state *state = draw->state;
    const gl_api *gl = context->gl;
    const index_run indices = state->grids[grid];
    int32_t count = 0;
    for (int32_t i = 0; i < draw->count; i++) {
        if (state->claimed[i].options == options && state->claimed[i].grid == grid) {
            state->instances[count++] = make_instance(draw, &draw->patches[i], state->claimed[i]);
        }
    }
    if (count == 0) {
        return true;
    }
    options |= ground_options(context->scene, draw->land, draw->pass);
    if (draw->pass == GROUND_COLOUR) {
        context->stats->patches += (uint64_t)count;
        context->stats->triangles += (uint64_t)count * (uint64_t)indices.count / 3;
    }
    const colormap *baked = options & OPTION_DEPTH_ONLY ? NULL : draw->colormap;
    options |= baked ? OPTION_COLORMAP : 0;
    const program_kind kind = options & OPTION_DEPTH_ONLY ? PROGRAM_GROUND_DEPTH : PROGRAM_GROUND;
    const program *used = lm_program_use(gl, context->programs, kind, options, error);
    if (!used) {
        return false;
    }
    gl->UniformMatrix4fv(used->matrix, 1, GL_FALSE, draw->view->matrix.at);
    if (baked) {
        lm_colormap_use(baked, gl, draw->land, used->settings);
    }
    gl->BindVertexArray(state->vertex_array);
    gl->BindBuffer(GL_ARRAY_BUFFER, state->instance_buffer);
    gl->BufferData(GL_ARRAY_BUFFER, count * (GLsizeiptr)sizeof *state->instances, state->instances, GL_STREAM_DRAW);
    gl->DrawElementsInstanced(GL_TRIANGLES, indices.count, GL_UNSIGNED_SHORT,
                              buffer_offset((size_t)indices.first * sizeof(uint16_t)), count);
    if (baked) {
        lm_tiles_bind(&draw->state->tiles, gl);
    }
    return true;
}

// Full grids go first, since they are the nearest and hide the rest.
static bool draw_groups(const patch_draw *draw, loam_error *error)
{
    for (int32_t i = 0; i < draw->count; i++) {
        choose_drawing(draw, &draw->patches[i], &draw->state->claimed[i]);
    }
    for (int32_t grid = 0; grid < GRIDS; grid++) {
        for (uint32_t options = 0; options <= (OPTION_HOLES | OPTION_WATER); options++) {
            const bool is_wanted = draw->pass != GROUND_WATER_DEPTH || options & OPTION_WATER;
            if (is_wanted && !draw_group(draw, options, grid, error)) {
                return false;
            }
        }
    }
    return true;
}

static bool survey_water(const patch_draw *draw, loam_error *error)
{
    (void)error;
    const render_context *context = draw->context;
    const scene_terrain *land = draw->land;
    const loam_vec3 eye = context->scene->camera.eye;
    for (int32_t i = 0; land->info.transform.y_axis.y >= 1 && i < draw->count; i++) {
        const loam_tile_facts facts = draw->state->tiles.tiles[draw->state->claimed[i].tile].facts;
        const loam_box box = lm_patch_box(&land->info, &draw->patches[i]);
        const double area = (box.max.x - box.min.x) * (box.max.z - box.min.z);
        const double floor_y = land->info.transform.position.y;
        loam_vec3 middle =
            vec3_subtract(loam_to_world(&land->info.transform, vec3_scale(vec3_add(box.min, box.max), 0.5)), eye);
        const double flooded = (land->sea_level - floor_y - box.min.y) / MAX(box.max.y - box.min.y, 1e-3);
        if (land->sea != LOAM_SEA_NONE && flooded > 0) {
            middle.y = land->sea_level - eye.y;
            lm_reflection_note_water(draw->reflection, middle, area * MIN(flooded, 1));
        }
        if (facts.still_share > 0 && shows_lakes(context->scene, land)) {
            middle.y = floor_y + facts.still_level - eye.y;
            lm_reflection_note_water(draw->reflection, middle, area * facts.still_share);
        }
    }
    return true;
}

// Claims tiles for the patches in order, and returns how many patches the cache has room for.
static int32_t claim_tiles(const patch_draw *draw, int64_t available)
{
    const render_context *context = draw->context;
    lm_tiles_begin_batch(&draw->state->tiles);
    int32_t count = 0;
    for (; count < available; count++) {
        const loam_patch *patch = &draw->patches[count];
        claimed_patch *claimed = &draw->state->claimed[count];
        claimed->tile = lm_tiles_claim(&draw->state->tiles, context->scene, draw->land,
                                       chunk_under(patch, tile_level(draw, patch)));
        claimed->parent =
            lm_tiles_claim(&draw->state->tiles, context->scene, draw->land, chunk_under(patch, patch->level));
        if (claimed->tile < 0 || claimed->parent < 0) {
            break;
        }
    }
    return count;
}

// Selects the view's patches, and hands them to `visit` with their tiles in the cache. A view that needs more tiles
// than the cache holds takes several batches: that is slow, but nothing is left out.
static bool visit_batches(patch_draw *draw, bool (*visit)(const patch_draw *draw, loam_error *error), loam_error *error)
{
    const render_context *context = draw->context;
    patch_state *state = draw->state;
    const loam_allocator *allocator = context->scene->allocator;
    const int64_t count = lm_patches_select(&state->selection, context, draw->land, draw->view, error);
    if (count <= 0) {
        return count == 0;
    }
    if (!RESERVE(allocator, state->claimed, state->claimed_capacity, (size_t)count, error) ||
        !RESERVE(allocator, state->instances, state->instance_capacity, (size_t)count, error)) {
        return false;
    }
    draw->patches = state->selection.patches;
    for (const loam_patch *end = draw->patches + count; draw->patches < end; draw->patches += draw->count) {
        draw->count = claim_tiles(draw, end - draw->patches);
        assert(draw->count > 0);
        loam_error failure;
        if (!lm_tiles_refresh(&state->tiles, context->gl, context->scene, draw->land, &failure)) {
            // While even the coarsest tiles are being downloaded there is nothing to draw, which is no error.
            context->scene->pending++;
            return failure.code == LOAM_ERROR_PENDING || pass_error(error, &failure);
        }
        if (!visit(draw, error)) {
            return false;
        }
    }
    return true;
}

bool lm_patches_draw(patch_state *state, const colormap *colormaps, const render_context *context,
                     const scene_terrain *land, const pass_view *view, ground_pass pass, loam_error *error)
{
    patch_draw draw = {.context = context,
                       .state = state,
                       .land = land,
                       .view = view,
                       .pass = pass,
                       .colormap = lm_colormap_of(colormaps, context->scene, land)};
    return visit_batches(&draw, draw_groups, error);
}

bool lm_patches_survey_water(patch_state *state, planar_reflection *reflection, const render_context *context,
                             const scene_terrain *land, const pass_view *view, loam_error *error)
{
    // It claims the tiles that the colour pass will need anyway.
    patch_draw draw = {.context = context,
                       .state = state,
                       .land = land,
                       .view = view,
                       .pass = GROUND_COLOUR,
                       .reflection = reflection};
    return visit_batches(&draw, survey_water, error);
}
