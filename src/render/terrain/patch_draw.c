// A patch above level 0 takes every second sample of the next finer chunk, which covers just the same ground. So it
// is shaded from twice as many samples as it has vertices.
#include "base/error.h"
#include "render/renderer.h"

// How far thinning may move the ground: in pixels, or in radians where pixels are large.
#define STRAY_PIXELS 1.0
#define STRAY_RADIANS 1.2e-3
#define MIRRORED_STRAY 4.0 ///< Times as far in a reflection.
#define STRAY_TEXELS 0.4   ///< Of a cascade.
// Haze and the shadows of clouds are found at vertices, which stay within these metres or radians of each other.
#define WIDEST_CELL 16.0
#define WIDEST_CELL_RADIANS 0.01
// Metres under the sea down to which there is surf.
#define SURF_DEPTH 4.0
// Metres above water up to which the shore is damp.
#define WET_MARGIN 1.0

/// The attributes of ground.vert.
struct patch_instance {
    int32_t x, z, end_x, end_z;
    int32_t tile_x, tile_z, parent_x, parent_z;
    float morph_start, morph_rate, shares_palette, level;
    uint8_t palette[LOAM_TILE_LAYERS];
    uint32_t decals;
    int32_t tile_level;
};

struct claimed_patch {
    int32_t tile, parent;
    uint32_t options;
    int32_t grid;
};

typedef struct ground_draw {
    loam_renderer *renderer;
    const scene_terrain *land;
    const pass_view *view;
    ground_pass pass;
    const loam_patch *patches;
    int32_t count;
} ground_draw;

bool lm_ground_init(ground_state *ground, const gl_api *gl, const loam_allocator *allocator, loam_error *error)
{
    uint16_t *indices = lm_allocate(allocator, MOST_GRID_INDICES, sizeof *indices, error);
    if (!indices) {
        return false;
    }
    const int32_t count = lm_grids_write(indices, ground->grids);
    gl->GenVertexArrays(1, &ground->vertex_array);
    gl->GenBuffers(1, &ground->indices);
    gl->GenBuffers(1, &ground->instance_buffer);
    gl->BindVertexArray(ground->vertex_array);
    gl->BindBuffer(GL_ELEMENT_ARRAY_BUFFER, ground->indices);
    gl->BufferData(GL_ELEMENT_ARRAY_BUFFER, count * (GLsizeiptr)sizeof *indices, indices, GL_STATIC_DRAW);
    gl->BindBuffer(GL_ARRAY_BUFFER, ground->instance_buffer);
    lm_gl_attribute(gl, 0, GL_INT, sizeof(patch_instance), offsetof(patch_instance, x), 1);
    lm_gl_attribute(gl, 1, GL_INT, sizeof(patch_instance), offsetof(patch_instance, tile_x), 1);
    lm_gl_attribute(gl, 2, GL_FLOAT, sizeof(patch_instance), offsetof(patch_instance, morph_start), 1);
    lm_gl_attribute(gl, 3, GL_INT, sizeof(patch_instance), offsetof(patch_instance, palette), 1);
    lm_release(allocator, indices);
    return true;
}

void lm_ground_free(ground_state *ground, const gl_api *gl, const loam_allocator *allocator)
{
    gl->DeleteVertexArrays(1, &ground->vertex_array);
    gl->DeleteBuffers(1, &ground->indices);
    gl->DeleteBuffers(1, &ground->instance_buffer);
    lm_release(allocator, ground->claimed);
    lm_release(allocator, ground->instances);
}

static loam_chunk_key chunk_under(const loam_patch *patch, int32_t level)
{
    return (loam_chunk_key){(int32_t)(patch->x >> (6 + level)), 0, (int32_t)(patch->z >> (6 + level)), level};
}

// A wide shadow map takes in much ground that is out of view, and needs only its vertices. On endless land those
// differ a little from level to level.
static int32_t tile_level(const ground_draw *draw, const loam_patch *patch)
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

static patch_instance make_instance(const ground_draw *draw, const loam_patch *patch, claimed_patch claimed)
{
    const loam_terrain_info *info = &draw->land->info;
    const tile_cache *cache = &draw->renderer->tiles;
    const loam_window anchor = lm_ground_anchor(draw->land);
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
        .decals = lm_decals_in_box(&draw->renderer->scene, &info->transform, lm_patch_box(info, patch))};
    memcpy(instance.palette, palette, LOAM_TILE_LAYERS);
    return instance;
}

static bool reaches_sea(const scene_terrain *land, const tile_block *shape)
{
    const loam_transform *transform = &land->info.transform;
    return land->sea != LOAM_SEA_NONE &&
           (transform->y_axis.y < 1 || transform->position.y + shape->low < land->sea_level + WET_MARGIN);
}

// Only patches with holes get a shader that can discard, which forfeits early depth tests. Likewise with water.
static uint32_t options_of(const ground_draw *draw, loam_tile_facts facts, const tile_block *shape)
{
    const scene *shown = &draw->renderer->scene;
    const scene_terrain *land = draw->land;
    const bool has_lake = facts.has_water && shape->deepest > -WET_MARGIN && shows_lakes(shown, land);
    const bool has_sea =
        reaches_sea(land, shape) || (land->sea != LOAM_SEA_NONE && shown->camera.eye.y < land->sea_level);
    const bool has_water =
        draw->pass == GROUND_COLOUR ? has_lake || has_sea : draw->pass == GROUND_WATER_DEPTH && has_lake;
    return (facts.has_holes ? OPTION_HOLES : 0) | (has_water ? OPTION_WATER : 0);
}

// In metres. On a flat beach, a small change in height moves the sea's edge a long way.
static double stray_allowed(const ground_draw *draw, const loam_patch *patch, const tile_block *shape)
{
    const scene_terrain *land = draw->land;
    const double allowed = patch->distance * MIN(STRAY_PIXELS / draw->renderer->pixels_per_radian, STRAY_RADIANS);
    if (draw->pass == GROUND_MIRRORED) {
        return MIRRORED_STRAY * allowed;
    }
    const double depth = land->sea_level - land->info.transform.position.y - shape->high;
    double seen = reaches_sea(land, shape) && depth < SURF_DEPTH ? allowed / 4 : allowed;
    seen = patch->distance < lm_ground_whole_range(land) ? -1 : seen;
    return draw->view->texel > 0 ? MAX(seen, STRAY_TEXELS * draw->view->texel) : seen;
}

// Slivers of triangles cost far more than their pixels, so smooth ground is drawn with fewer. Where the terrain ends
// within a patch, that edge runs through the grid's inside and could not be kept.
static int32_t grid_of(const ground_draw *draw, const loam_patch *patch, const tile_block *shape)
{
    const loam_terrain_info *info = &draw->land->info;
    const loam_extent end = lm_cells_to_end(info, patch->x, patch->z);
    if (MIN(end.x, end.z) < (int64_t)LOAM_PATCH_CELLS << patch->level) {
        return 0;
    }
    const float *strays = shape->strays + patch->level - tile_level(draw, patch);
    const double cell = ldexp(MAX(info->cell.x, info->cell.z), patch->level);
    const double widest =
        draw->pass == GROUND_MIRRORED ? INFINITY : MAX(WIDEST_CELL, WIDEST_CELL_RADIANS * patch->distance);
    double allowed = stray_allowed(draw, patch, shape);
    int32_t grid = 0;
    while (grid + 1 < GRIDS && strays[grid] <= allowed && cell * (2 << grid) <= widest) {
        allowed -= strays[grid++];
    }
    return grid;
}

static void choose_drawing(const ground_draw *draw, const loam_patch *patch, claimed_patch *claimed)
{
    const tile_cache *cache = &draw->renderer->tiles;
    const int32_t level = tile_level(draw, patch), cells = LOAM_PATCH_CELLS << (patch->level - level);
    const loam_tile_facts facts = cache->tiles[claimed->tile].facts;
    tile_block shape = lm_blocks_join(&cache->blocks[claimed->tile],
                                      (loam_window){patch->x >> level & 63, patch->z >> level & 63, cells, cells});
    // There the next level, onto which it morphs, may lie lower.
    shape.low = draw->land->info.domain == LOAM_DOMAIN_ENDLESS ? patch->low : shape.low;
    claimed->options = options_of(draw, facts, &shape);
    const bool needs_all = facts.has_holes || draw->renderer->scene.frame.view == LOAM_VIEW_WIREFRAME;
    claimed->grid = needs_all ? 0 : grid_of(draw, patch, &shape);
    draw->renderer->has_drawn_lakes |= facts.has_water;
}

uint32_t lm_ground_options(const scene *shown, const scene_terrain *land, ground_pass pass)
{
    if (pass != GROUND_COLOUR) {
        return pass == GROUND_MIRRORED ? OPTION_CHEAP : OPTION_DEPTH_ONLY;
    }
    return (shown->frame.view != LOAM_VIEW_LIT ? OPTION_CHECKING : 0) |
           (lm_has_photographs(land) ? OPTION_PHOTOGRAPHS : 0);
}

// The patches that have these options and this grid.
static bool draw_group(const ground_draw *draw, uint32_t options, int32_t grid, loam_error *error)
{
    loam_renderer *renderer = draw->renderer;
    ground_state *ground = &renderer->ground;
    const gl_api *gl = &renderer->gl;
    const index_run indices = ground->grids[grid];
    int32_t count = 0;
    for (int32_t i = 0; i < draw->count; i++) {
        if (ground->claimed[i].options == options && ground->claimed[i].grid == grid) {
            ground->instances[count++] = make_instance(draw, &draw->patches[i], ground->claimed[i]);
        }
    }
    if (count == 0) {
        return true;
    }
    options |= lm_ground_options(&renderer->scene, draw->land, draw->pass);
    if (draw->pass == GROUND_COLOUR) {
        renderer->stats.patches += (uint64_t)count;
        renderer->stats.triangles += (uint64_t)count * (uint64_t)indices.count / 3;
    }
    const colormap *baked =
        options & OPTION_DEPTH_ONLY ? NULL : lm_colormap_of(renderer->colormaps, &renderer->scene, draw->land);
    options |= baked ? OPTION_COLORMAP : 0;
    const program_kind kind = options & OPTION_DEPTH_ONLY ? PROGRAM_GROUND_DEPTH : PROGRAM_GROUND;
    const program *used = lm_program_use(gl, &renderer->programs, kind, options, error);
    if (!used) {
        return false;
    }
    gl->UniformMatrix4fv(used->matrix, 1, GL_FALSE, draw->view->matrix.at);
    if (baked) {
        lm_colormap_use(baked, gl, draw->land, used->settings);
    }
    gl->BindVertexArray(ground->vertex_array);
    gl->BindBuffer(GL_ARRAY_BUFFER, ground->instance_buffer);
    gl->BufferData(GL_ARRAY_BUFFER, count * (GLsizeiptr)sizeof *ground->instances, ground->instances, GL_STREAM_DRAW);
    gl->DrawElementsInstanced(GL_TRIANGLES, indices.count, GL_UNSIGNED_SHORT,
                              buffer_offset((size_t)indices.first * sizeof(uint16_t)), count);
    if (baked) {
        lm_tiles_bind(&renderer->tiles, gl);
    }
    return true;
}

// Whole grids go first, since they are the nearest and hide the rest.
static bool draw_groups(const ground_draw *draw, loam_error *error)
{
    for (int32_t i = 0; i < draw->count; i++) {
        choose_drawing(draw, &draw->patches[i], &draw->renderer->ground.claimed[i]);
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

static void find_water(const ground_draw *draw)
{
    loam_renderer *renderer = draw->renderer;
    const scene_terrain *land = draw->land;
    const loam_vec3 eye = renderer->scene.camera.eye;
    for (int32_t i = 0; land->info.transform.y_axis.y >= 1 && i < draw->count; i++) {
        const loam_tile_facts facts = renderer->tiles.tiles[renderer->ground.claimed[i].tile].facts;
        const loam_box box = lm_patch_box(&land->info, &draw->patches[i]);
        const double area = (box.max.x - box.min.x) * (box.max.z - box.min.z);
        const double floor_y = land->info.transform.position.y;
        loam_vec3 middle =
            vec3_subtract(loam_to_world(&land->info.transform, vec3_scale(vec3_add(box.min, box.max), 0.5)), eye);
        const double flooded = (land->sea_level - floor_y - box.min.y) / MAX(box.max.y - box.min.y, 1e-3);
        if (land->sea != LOAM_SEA_NONE && flooded > 0) {
            middle.y = land->sea_level - eye.y;
            lm_mirror_note_water(&renderer->mirror, middle, area * MIN(flooded, 1));
        }
        if (facts.still_share > 0 && shows_lakes(&renderer->scene, land)) {
            middle.y = floor_y + facts.still_level - eye.y;
            lm_mirror_note_water(&renderer->mirror, middle, area * facts.still_share);
        }
    }
}

// Returns how many of the patches the cache has room for.
static int32_t claim_tiles(const ground_draw *draw, int64_t available)
{
    loam_renderer *renderer = draw->renderer;
    lm_tiles_begin_batch(&renderer->tiles);
    int32_t count = 0;
    for (; count < available; count++) {
        const loam_patch *patch = &draw->patches[count];
        claimed_patch *claimed = &renderer->ground.claimed[count];
        claimed->tile =
            lm_tiles_claim(&renderer->tiles, &renderer->scene, draw->land, chunk_under(patch, tile_level(draw, patch)));
        claimed->parent =
            lm_tiles_claim(&renderer->tiles, &renderer->scene, draw->land, chunk_under(patch, patch->level));
        if (claimed->tile < 0 || claimed->parent < 0) {
            break;
        }
    }
    return count;
}

static bool draw_patches(loam_renderer *renderer, const scene_terrain *land, const pass_view *view, ground_pass pass,
                         loam_error *error)
{
    ground_state *ground = &renderer->ground;
    const loam_allocator *allocator = renderer->scene.allocator;
    const int64_t count = lm_patches_select(renderer, land, view, error);
    if (count <= 0) {
        return count == 0;
    }
    if (!RESERVE(allocator, ground->claimed, ground->claimed_capacity, (size_t)count, error) ||
        !RESERVE(allocator, ground->instances, ground->instance_capacity, (size_t)count, error)) {
        return false;
    }
    // A view that needs more tiles than the cache holds is drawn in several batches: slowly, but whole.
    ground_draw draw = {renderer, land, view, pass, renderer->selection.patches, 0};
    for (const loam_patch *end = renderer->selection.patches + count; draw.patches < end; draw.patches += draw.count) {
        draw.count = claim_tiles(&draw, end - draw.patches);
        loam_error failure;
        if (!lm_tiles_refresh(&renderer->tiles, &renderer->gl, &renderer->scene, land, &failure)) {
            // The coarsest ground has nothing to stand in for it while it is downloaded.
            renderer->scene.pending++;
            return failure.code == LOAM_ERROR_PENDING || pass_error(error, &failure);
        }
        if (pass == GROUND_FIND_WATER) {
            find_water(&draw);
        } else if (!draw_groups(&draw, error)) {
            return false;
        }
    }
    return true;
}

bool lm_ground_draw(loam_renderer *renderer, const scene_terrain *land, const pass_view *view, ground_pass pass,
                    loam_error *error)
{
    return draw_patches(renderer, land, view, pass, error) && lm_voxels_draw(renderer, land, view, pass, error);
}
