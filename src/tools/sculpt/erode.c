// The erode tool: hydraulic and thermal erosion of existing ground. A large target is eroded in overlapping blocks that
// are cross-faded, so that little memory is needed.
#include "base/jobs.h"
#include "tools/sample_rows.h"
#include "tools/sculpt/erosion.h"

enum {
    BLOCK = 448,
    /// Samples on each side of a block's border over which it is cross-faded with the next.
    FADE = 16,
    /// Samples round a block that are simulated too, so that their water drains into it.
    RIM = 24,
    BLOCKS_AT_ONCE = 16
};

static const loam_field fields[] = {
    {NUMBER_FIELD(loam_erode_tool, strength, 0, 1), .initial = {0.5}, .help = "How hard running water cuts"},
    {NUMBER_FIELD(loam_erode_tool, slumping, 0, 1), .initial = {0.5}, .help = "How fast steep ground slides"},
    {NUMBER_FIELD(loam_erode_tool, rest_angle, 5, 85), .initial = {40}, .unit = "degrees",
     .help = "Ground steeper than this slides"},
    {INT_FIELD(loam_erode_tool, passes, 1, 400), .initial = {40}, .help = "More passes give longer and deeper gullies"},
};

static const loam_fields table = OPTIONS_TABLE(loam_erode_tool, fields);

typedef struct block {
    tool_call call;    ///< Its window is the block with its fades.
    loam_window whole; ///< The window of the whole edit.
    loam_window area;  ///< The window with its rim.
    float *change;     ///< The change of height at each sample of the area.
} block;

// The samples of block `number` along one axis, with a fade at each end where another block follows.
static void block_span(int64_t first, int32_t count, int32_t number, int64_t *block_first, int32_t *block_count)
{
    const int32_t start = MAX(number * BLOCK - FADE, 0);
    *block_first = first + start;
    *block_count = (int32_t)MIN((int64_t)(number + 1) * BLOCK + FADE, count) - start;
}

static int32_t blocks_in(int32_t count)
{
    return MAX(count - FADE - 1, 0) / BLOCK + 1;
}

static float fade_at(int64_t index, int64_t block_first, int32_t block_count, int64_t first, int32_t count)
{
    const int64_t block_end = block_first + block_count;
    const float in = block_first == first ? 1 : ((float)(index - block_first) + 0.5f) / (2 * FADE);
    const float out = block_end == first + count ? 1 : ((float)(block_end - index) - 0.5f) / (2 * FADE);
    return MIN(MIN(in, out), 1.0f);
}

static bool erode_block(void *job, int32_t index, loam_error *error)
{
    block *part = (block *)job + index;
    const loam_allocator *allocator = &part->call.edit->world->desc.allocator;
    const size_t count = (size_t)part->area.width * (size_t)part->area.depth;
    part->change = lm_allocate_zeroed(allocator, count + MOST_LANES, sizeof(float), error);
    float *before = part->change ? lm_allocate(allocator, count, sizeof(float) + 1, error) : NULL;
    bool done = before && lm_read_ground(&part->call, part->area, before, (uint8_t *)(before + count), error);
    if (done) {
        memcpy(part->change, before, count * sizeof(float));
        const erosion_grid ground = {part->area.width, part->area.depth, part->call.land->grid.cell, part->change};
        done = BEST_KERNEL(lm_erode_grid)(allocator, &ground, part->call.desc, error);
    }
    for (size_t i = 0; done && i < count; i++) {
        part->change[i] = isnan(before[i]) ? 0 : part->change[i] - before[i];
    }
    lm_release(allocator, before);
    return done;
}

static bool change_row(const void *context, const tool_row *row, loam_error *error)
{
    (void)error;
    const block *part = context;
    const loam_window window = part->call.window;
    const float *change = part->change + (row->z - part->area.z) * part->area.width + (row->x - part->area.x);
    const float fade = fade_at(row->z, window.z, window.depth, part->whole.z, part->whole.depth);
    for (int32_t i = 0; i < row->count; i++) {
        if (row->weights[i] > LEAST_WEIGHT) {
            const float share = fade * fade_at(row->x + i, window.x, window.width, part->whole.x, part->whole.width);
            row->heights[i] += change[i] * share * row->weights[i];
        }
    }
    return true;
}

static bool run(const tool_call *call, loam_error *error)
{
    const loam_world_desc *host = &call->edit->world->desc;
    const loam_window whole = call->window;
    const int32_t across = blocks_in(whole.width);
    const int32_t total = across * blocks_in(whole.depth);
    // The two sides of a torus's seam are not cross-faded, so each must simulate as far as water can run: one sample a
    // pass.
    const int32_t passes = ((const loam_erode_tool *)call->desc)->passes;
    const int32_t rim = call->land->grid.domain == LOAM_DOMAIN_TORUS ? RIM + passes : RIM;
    bool done = true;
    // The size of a group of blocks must not depend on the number of threads, since each group sees the earlier ones'
    // results.
    for (int32_t first = 0; done && first < total; first += BLOCKS_AT_ONCE) {
        const int32_t count = MIN(BLOCKS_AT_ONCE, total - first);
        block parts[BLOCKS_AT_ONCE];
        for (int32_t i = 0; i < count; i++) {
            parts[i] = (block){.call = *call, .whole = whole};
            loam_window *window = &parts[i].call.window;
            block_span(whole.x, whole.width, (first + i) % across, &window->x, &window->width);
            block_span(whole.z, whole.depth, (first + i) / across, &window->z, &window->depth);
            parts[i].area = window_widened(*window, rim);
        }
        done = lm_parallel_for(&host->jobs, count, erode_block, parts, error);
        for (int32_t i = 0; i < count; i++) {
            done = done && lm_edit_rows(&parts[i].call, 0, change_row, &parts[i], error);
            lm_release(&host->allocator, parts[i].change);
        }
        done = done && (total == 1 || lm_progress(&host->progress, "eroding", (double)(first + count) / total, error));
    }
    return done;
}

const tool lm_erode_tool = {
    {"erode", "Let water cut gullies, and steep ground slump", HEIGHTFIELDS, ANY_TARGET, .fields = &table},
    .run = {[LOAM_KIND_HEIGHTFIELD] = run}};
