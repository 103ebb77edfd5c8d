// An LRU cache of solved blocks, and the reading of surfaces, reaches and lakes across the borders of blocks.
#include "generate/v1/erosion/drainage.h"

#include "base/maths/maths.h"
#include "base/memory.h"

#include <assert.h>

enum {
    LOOKAHEAD = 4 ///< Blocks that may be solved ahead, plus one for each waiting thread.
};

static void free_block(drainage *land, block *part)
{
    lm_release(land->allocator, part->reaches);
    lm_release(land->allocator, part->row_starts);
    lm_release(land->allocator, part->lakes);
    lm_release(land->allocator, part->ground.relief);
    lm_release(land->allocator, part);
}

static void drop_block(drainage *land, block *part)
{
    block **link = &land->blocks;
    while (*link != part) {
        link = &(*link)->next;
    }
    *link = part->next;
    land->bytes -= part->ready ? part->bytes : 0;
    free_block(land, part);
}

void lm_block_cache_init(drainage *land)
{
    // Bounded land and a torus are made row by row, so two rows of every level's blocks are worth keeping.
    const size_t megabytes = 3 * (size_t)land->levels[land->finest].x.blocks;
    land->budget = CLAMP(megabytes, 24, 128) << 20;
    lm_mutex_init(&land->mutex);
    lm_signal_init(&land->built);
}

void lm_block_cache_free(drainage *land)
{
    while (land->blocks) {
        assert(land->blocks->users == 0);
        drop_block(land, land->blocks);
    }
    lm_signal_destroy(&land->built);
    lm_mutex_destroy(&land->mutex);
}

// The one basin of bounded land or a torus is costly and always needed, so it is never evicted and is not counted in
// the budget.
static bool is_lasting(const drainage *land, const block *part)
{
    return part->key.level == 0 && !land->form->desc.endless;
}

static void evict(drainage *land)
{
    while (land->bytes > land->budget) {
        block *oldest = NULL;
        for (block *part = land->blocks; part; part = part->next) {
            if (part->users == 0 && !is_lasting(land, part) && (!oldest || part->last_use < oldest->last_use)) {
                oldest = part;
            }
        }
        if (!oldest) {
            return;
        }
        drop_block(land, oldest);
    }
}

static block *find_block(const drainage *land, block_key key)
{
    block *part = land->blocks;
    while (part && (part->key.x != key.x || part->key.z != key.z || part->key.level != key.level)) {
        part = part->next;
    }
    return part;
}

// Adds a block to the cache with one user, and solves it. The caller holds the mutex, which is released during the
// solving. A block waits only for coarser ones, so threads cannot deadlock.
static block *solve(drainage *land, block_key key, loam_error *error)
{
    block *part = lm_allocate(land->allocator, 1, sizeof *part, error);
    if (!part) {
        return NULL;
    }
    *part = (block){.key = key, .cells = lm_block_cells(land, key), .next = land->blocks, .users = 1};
    land->blocks = part;
    lm_mutex_unlock(&land->mutex);
    const bool solved = land->solve(land, part, error);
    lm_mutex_lock(&land->mutex);
    lm_signal_wake_all(&land->built);
    if (!solved) {
        drop_block(land, part);
        return NULL;
    }
    part->ready = true;
    part->bytes = is_lasting(land, part) ? 0 : part->bytes;
    land->bytes += part->bytes;
    evict(land);
    return part;
}

// Bounded land and a torus are made row by row, so the blocks after `key` will be wanted soon. A thread that would
// otherwise wait solves the first of them that is not in the cache. Returns whether it did, in which case the mutex was
// released meanwhile.
static bool work_ahead(drainage *land, block_key key)
{
    const erosion_lattice *grid = &land->levels[key.level];
    const int64_t number = key.z * grid->x.blocks + key.x;
    const int64_t end = MIN(number + 1 + LOOKAHEAD + land->waiting, (int64_t)grid->x.blocks * grid->z.blocks);
    for (int64_t next = number + 1; !land->form->desc.endless && next < end; next++) {
        const block_key other = {next % grid->x.blocks, next / grid->x.blocks, key.level};
        if (!find_block(land, other)) {
            // Whoever needs a block that fails here will meet the failure too, and report it.
            block *part = solve(land, other, NULL);
            if (part) {
                part->users--;
                part->last_use = ++land->clock;
            }
            return true;
        }
    }
    return false;
}

const block *lm_block_acquire(drainage *land, block_key key, loam_error *error)
{
    key = lm_first_copy(land, key);
    lm_mutex_lock(&land->mutex);
    block *part;
    land->waiting++;
    while ((part = find_block(land, key)) && !part->ready) {
        if (!work_ahead(land, key)) {
            lm_signal_wait(&land->built, &land->mutex);
        }
    }
    land->waiting--;
    if (part) {
        part->users++;
    } else {
        part = solve(land, key, error);
    }
    lm_mutex_unlock(&land->mutex);
    return part;
}

void lm_block_release(drainage *land, const block *held)
{
    lm_mutex_lock(&land->mutex);
    block *part = (block *)held;
    assert(part->ready && part->users > 0);
    part->users--;
    part->last_use = ++land->clock;
    lm_mutex_unlock(&land->mutex);
}

/// A block, and the offset in cells from it to the copy that was asked for. The offset is 0 except on a torus.
typedef struct block_copy {
    const block *part;
    int64_t shift_x, shift_z;
} block_copy;

typedef void block_visitor(const block_copy *copy, const void *request);

static bool visit_blocks(drainage *land, int32_t level, cell_rect cells, block_visitor *visit, const void *request,
                         loam_error *error)
{
    const cell_rect numbers = lm_blocks_over(land, level, cells);
    for (int32_t i = 0; i < numbers.width * numbers.depth; i++) {
        const block_key key = {numbers.x + i % numbers.width, numbers.z + i / numbers.width, level};
        const block *part = lm_block_acquire(land, key, error);
        if (!part) {
            return false;
        }
        const cell_rect place = lm_block_cells(land, key);
        visit(&(block_copy){part, place.x - part->cells.x, place.z - part->cells.z}, request);
        lm_block_release(land, part);
    }
    return true;
}

// The weight of a block's texel in the cross-fade. The weights of two neighbours add up to 1 where their aprons
// overlap.
static float share_at(int64_t texel, int32_t count)
{
    const int64_t inside = MIN(texel, count - 1 - texel);
    return inside >= 2 * SURFACE_APRON ? 1 : ((float)inside + 0.5f) / (2 * SURFACE_APRON);
}

static void blend_surface(const block_copy *copy, const void *request)
{
    const surface_patch *patch = request;
    const surface *ground = &copy->part->ground;
    const int64_t left = patch->texels.x - ground->texels.x - 2 * copy->shift_x;
    const int64_t top = patch->texels.z - ground->texels.z - 2 * copy->shift_z;
    const int64_t first = MAX(left, 0), end = MIN(left + patch->texels.width, ground->texels.width);
    for (int64_t z = MAX(top, 0); z < MIN(top + patch->texels.depth, ground->texels.depth); z++) {
        const float row_share = share_at(z, ground->texels.depth);
        for (int64_t x = first; x < end; x++) {
            const float share = row_share * share_at(x, ground->texels.width);
            const int64_t from = z * ground->texels.width + x, to = (z - top) * patch->texels.width + x - left;
            patch->relief[to] += share * ground->relief[from];
            if (patch->bedrock) {
                patch->bedrock[to] += share * ground->bedrock[from];
            }
            if (patch->flow) {
                patch->flow[to] += share * (float)ground->flow[from];
                patch->sediment[to] += share * (float)ground->sediment[from];
            }
        }
    }
}

bool lm_read_surface(drainage *land, int32_t level, const surface_patch *patch, loam_error *error)
{
    assert(level > 0 && level <= land->finest);
    const cell_rect texels = patch->texels;
    float *const planes[] = {patch->relief, patch->bedrock, patch->flow, patch->sediment};
    for (int i = 0; i < COUNT_OF(planes); i++) {
        if (planes[i]) {
            memset(planes[i], 0, (size_t)(texels.width * texels.depth) * sizeof(float));
        }
    }
    const int64_t x = (texels.x - SURFACE_APRON) >> 1, z = (texels.z - SURFACE_APRON) >> 1;
    const cell_rect cells = {x, z, (int32_t)(((texels.x + texels.width - 1 + SURFACE_APRON) >> 1) - x + 1),
                             (int32_t)(((texels.z + texels.depth - 1 + SURFACE_APRON) >> 1) - z + 1)};
    return visit_blocks(land, level, cells, blend_surface, patch, error);
}

typedef struct water_request {
    cell_rect cells;
    reach_visitor *visit_reach;
    lake_visitor *visit_lake;
    void *context;
} water_request;

static void visit_block_reaches(const block_copy *copy, const void *request)
{
    const water_request *query = request;
    const block *part = copy->part;
    const int64_t top = query->cells.z - copy->shift_z - part->cells.z;
    const int32_t first = part->row_starts[CLAMP(top, 0, part->cells.depth)];
    const int32_t end = part->row_starts[CLAMP(top + query->cells.depth, 0, part->cells.depth)];
    const double cell = 1.0 / (1 << part->key.level);
    const double left = (double)(query->cells.x - copy->shift_x) * cell, right = left + query->cells.width * cell;
    for (const reach *stream = part->reaches + first; stream < part->reaches + end; stream++) {
        if (stream->start.x >= left && stream->start.x < right) {
            reach moved = *stream;
            moved.start.x += (double)copy->shift_x * cell;
            moved.start.z += (double)copy->shift_z * cell;
            query->visit_reach(query->context, &moved);
        }
    }
}

bool lm_visit_reaches(drainage *land, int32_t level, cell_rect cells, reach_visitor *visit, void *context,
                      loam_error *error)
{
    const water_request request = {cells, visit, NULL, context};
    return visit_blocks(land, level, cells, visit_block_reaches, &request, error);
}

static void visit_block_lakes(const block_copy *copy, const void *request)
{
    const water_request *query = request;
    for (int32_t i = 0; i < copy->part->lake_count; i++) {
        lake moved = copy->part->lakes[i];
        const double x = moved.spine[0].x + (double)(copy->shift_x - query->cells.x);
        const double z = moved.spine[0].z + (double)(copy->shift_z - query->cells.z);
        if (x < 0 || z < 0 || x >= query->cells.width || z >= query->cells.depth) {
            continue;
        }
        for (int32_t point = 0; point < moved.count; point++) {
            moved.spine[point].x += (double)copy->shift_x;
            moved.spine[point].z += (double)copy->shift_z;
        }
        query->visit_lake(query->context, &moved);
    }
}

bool lm_visit_lakes(drainage *land, cell_rect cells, lake_visitor *visit, void *context, loam_error *error)
{
    const int32_t margin = 8; // Cells from a spine's first point to the far side of the lake's rim.
    const cell_rect wider = {cells.x - margin, cells.z - margin, cells.width + 2 * margin, cells.depth + 2 * margin};
    const water_request request = {wider, NULL, visit, context};
    return visit_blocks(land, 0, wider, visit_block_lakes, &request, error);
}
