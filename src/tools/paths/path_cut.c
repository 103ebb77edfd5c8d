// Cutting and filling the ground along a graded line.
//
// Each segment near a sample proposes the height of its own grade, and the sample takes their mean, weighted by inverse
// distance (Shepard, 1968). Taking only the nearest segment would leave a step wherever the nearest one changes, as it
// does inside a hairpin.
#include "tools/paths/path.h"
#include "tools/sample_rows.h"
#include "world/properties/layer_mix.h"

/// A segment's influence extends to this many times the reach of the banks, so that its weight does not end where the
/// banks still show.
#define INFLUENCE 1.25

typedef struct cut_job {
    const tool_call *call;
    const path_cut *cut;
    path line;
    rect_tree runs;
    /// Metres that a segment reaches, and a term that keeps its weight finite at distance 0.
    double influence, softness;
    atomic_bool *has_met_ground;
} cut_job;

/// What the segments near one sample have contributed to it.
typedef struct height_sum {
    double weight, height; ///< Sums of the weights, and of the weighted heights.
    double nearest;        ///< The squared distance to the nearest segment.
} height_sum;

typedef struct tile_sums {
    loam_window window;
    height_sum *samples;
} tile_sums;

// Adds the contribution of one segment, moved by `shift`, to the samples of a tile.
static void add_segment(const cut_job *work, const loam_vec3 *ends, loam_vec2 shift, const tile_sums *tile)
{
    const grid *shape = &work->call->land->grid;
    const loam_vec2 start = {ends[0].x + shift.x, ends[0].z + shift.z};
    const loam_vec3 span = vec3_subtract(ends[1], ends[0]);
    const double length = horizontal_distance(ends[0], ends[1]);
    const loam_rect bounds =
        rect_joined(rect_joined(EMPTY_RECT, start), (loam_vec2){start.x + span.x, start.z + span.z});
    const loam_rect near = rect_widened(bounds, work->influence);
    const loam_window window = tile->window;
    const loam_vec2 corner = sample_place(shape, window.x, window.z);
    const int32_t first_x = (int32_t)CLAMP((near.min.x - corner.x) / shape->cell.x, 0, window.width);
    const int32_t first_z = (int32_t)CLAMP((near.min.z - corner.z) / shape->cell.z, 0, window.depth);
    const int32_t end_x = (int32_t)CLAMP((near.max.x - corner.x) / shape->cell.x + 2, 0, window.width);
    const int32_t end_z = (int32_t)CLAMP((near.max.z - corner.z) / shape->cell.z + 2, 0, window.depth);
    for (int32_t z = first_z; z < end_z && length > 0; z++) {
        for (int32_t x = first_x; x < end_x; x++) {
            const loam_vec2 place = sample_place(shape, window.x + x, window.z + z);
            const double along = ((place.x - start.x) * span.x + (place.z - start.z) * span.z) / (length * length);
            const double across_x = place.x - start.x - span.x * CLAMP(along, 0.0, 1.0);
            const double across_z = place.z - start.z - span.z * CLAMP(along, 0.0, 1.0);
            const double square = across_x * across_x + across_z * across_z;
            const double closeness = (1 - square / (work->influence * work->influence)) / (square + work->softness);
            if (closeness > 0) {
                height_sum *sample = &tile->samples[z * CHUNK_SIDE + x];
                const double weight = length * closeness * closeness;
                sample->weight += weight;
                sample->height += weight * (ends[0].y + span.y * along);
                sample->nearest = MIN(sample->nearest, square);
            }
        }
    }
}

// On a torus a run repeats each period. This finds the copies that reach a tile along one axis. Off a torus, where the
// period is 0, the only copy is number 0.
static void copies_between(double period, double least_shift, double most_shift, int64_t *first, int64_t *last)
{
    *first = period > 0 ? -floor_to_int(-least_shift / period) : 0;
    *last = period > 0 ? floor_to_int(most_shift / period) : least_shift <= 0 && most_shift >= 0 ? 0 : -1;
}

/// A window of samples, for finding the runs that influence it.
typedef struct run_filter {
    loam_rect area;
    loam_vec2 period; ///< 0 off a torus.
    double influence;
} run_filter;

static run_filter filter_for(const cut_job *work, loam_window window)
{
    const grid *shape = &work->call->land->grid;
    const bool wraps = shape->domain == LOAM_DOMAIN_TORUS;
    return (run_filter){{sample_place(shape, window.x, window.z),
                         sample_place(shape, window.x + window.width - 1, window.z + window.depth - 1)},
                        {wraps * shape->cells.x * shape->cell.x, wraps * shape->cells.z * shape->cell.z},
                        work->influence};
}

static bool find_copies(const run_filter *filter, const loam_rect *bounds, int64_t x[2], int64_t z[2])
{
    const loam_rect near = rect_widened(*bounds, filter->influence), area = filter->area;
    copies_between(filter->period.x, area.min.x - near.max.x, area.max.x - near.min.x, &x[0], &x[1]);
    copies_between(filter->period.z, area.min.z - near.max.z, area.max.z - near.min.z, &z[0], &z[1]);
    return x[0] <= x[1] && z[0] <= z[1];
}

static bool reaches_window(const void *context, const loam_rect *bounds)
{
    int64_t x[2], z[2];
    return find_copies(context, bounds, x, z);
}

static void sum_heights(const cut_job *work, const tile_sums *tile)
{
    const run_filter filter = filter_for(work, tile->window);
    const rect_entry *entry = NULL;
    FOR_EACH_IN_TREE (entry, work->runs, reaches_window, &filter) {
        const int32_t run = (int32_t)entry->item;
        int64_t x[2], z[2];
        find_copies(&filter, &entry->bounds, x, z);
        for (int64_t row = z[0]; row <= z[1]; row++) {
            for (int64_t column = x[0]; column <= x[1]; column++) {
                const loam_vec2 shift = {(double)column * filter.period.x, (double)row * filter.period.z};
                for (int32_t i = run * SEGMENTS_PER_RUN; i < run_end(&work->line, run); i++) {
                    add_segment(work, work->line.points + i, shift, tile);
                }
            }
        }
    }
}

static bool is_near_path(const void *context, loam_window window)
{
    const cut_job *work = context;
    const run_filter filter = filter_for(work, window);
    return rect_tree_next(work->runs, &(size_t){0}, reaches_window, &filter) != NULL;
}

static void cut_row(const cut_job *work, const tool_row *row, const height_sum *samples)
{
    const path_cut *cut = work->cut;
    const double half_width = cut->plan.width / 2;
    const double verge = MIN(cut->plan.banks, MAX(row->call->land->grid.cell.x, row->call->land->grid.cell.z));
    bool is_met = false;
    for (int32_t i = 0; i < row->count; i++) {
        const double beyond = sqrt(samples[i].nearest) - half_width;
        if (beyond > cut->plan.banks || samples[i].weight <= 0) {
            continue;
        }
        is_met = is_met || row->weights[i] > 0;
        const float bed = (float)(samples[i].height / samples[i].weight);
        const float weight = beyond <= 0 ? 1 : ease((float)(1 - beyond / cut->plan.banks));
        const float wanted = cut->only_lowers ? MIN(bed, row->heights[i]) : bed;
        row->heights[i] = move_towards(row->heights[i], wanted, weight * row->weights[i]);
        if (cut->layer != LOAM_LAYER_NONE && beyond <= verge && row->weights[i] > LEAST_WEIGHT) {
            loam_layer_mix *mix = (loam_layer_mix *)row_items(row, LOAM_CHANNEL_PAINT) + i;
            *mix = lm_mix_painted(*mix, cut->layer, (beyond <= 0 ? 1 : (float)(1 - beyond / verge)) * row->weights[i]);
        }
    }
    if (is_met) {
        atomic_store_explicit(work->has_met_ground, true, memory_order_relaxed);
    }
}

static bool cut_tile(const void *context, const edit_tile *tile, loam_error *error)
{
    const cut_job *work = context;
    const loam_allocator *allocator = &work->call->edit->world->desc.allocator;
    tile_sums gathered = {.window = tile->window,
                          .samples = lm_allocate(allocator, CHUNK_SAMPLES, sizeof(height_sum), error)};
    if (!gathered.samples) {
        return false;
    }
    for (int32_t i = 0; i < CHUNK_SAMPLES; i++) {
        gathered.samples[i] = (height_sum){.nearest = INFINITY};
    }
    sum_heights(work, &gathered);
    for (int32_t z = 0; z < tile->window.depth; z++) {
        float weights[CHUNK_SIDE];
        const tool_row row = lm_tile_row(work->call, tile, z, weights);
        cut_row(work, &row, gathered.samples + z * CHUNK_SIDE);
    }
    lm_release(allocator, gathered.samples);
    return true;
}

static bool check_fit(const grid *shape, double reach, loam_error *error)
{
    const double period = MIN(shape->cells.x * shape->cell.x, shape->cells.z * shape->cell.z);
    return shape->domain != LOAM_DOMAIN_TORUS || reach <= period ||
           FAIL(error, LOAM_ERROR_ARGUMENT, "width and banks must not reach all the way round the torus");
}

bool lm_path_cut(const tool_call *call, const path_cut *cut, loam_error *error)
{
    const loam_allocator *allocator = &call->edit->world->desc.allocator;
    const double cell = MIN(call->land->grid.cell.x, call->land->grid.cell.z);
    const double reach = cut->plan.width / 2 + cut->plan.banks;
    const double segment_length = MAX(cell, reach / 6);
    atomic_bool has_met_ground = false;
    cut_job work = {.call = call,
                    .cut = cut,
                    .has_met_ground = &has_met_ground,
                    .influence = reach * INFLUENCE,
                    .softness = segment_length * segment_length / 16};
    if (check_fit(&call->land->grid, reach, error) &&
        lm_path_trace(call, &cut->plan, segment_length, &work.line, error)) {
        work.runs = lm_path_runs(allocator, &work.line, error);
    }
    const edit_recipe recipe = {.kernel = cut_tile,
                                .touches = is_near_path,
                                .context = &work,
                                .channels = cut->layer == LOAM_LAYER_NONE ? 0 : CHANNEL_BIT(LOAM_CHANNEL_PAINT)};
    const bool done = work.runs.entries && lm_path_grade(allocator, &work.line, work.runs, cut->plan.closed, error) &&
                      lm_samples_edit(call->edit, call->land, call->window, &recipe, error);
    lm_release(allocator, work.runs.entries);
    lm_release(allocator, work.line.points);
    // As with other tools, a miss is an error, except for the dabs of a stroke.
    return done && (has_met_ground || call->edit->stroke ||
                    FAIL(error, LOAM_ERROR_ARGUMENT, "its line misses the %s, or lies between its samples",
                         call->target.shape == LOAM_TARGET_WHOLE ? "terrain" : "target"));
}
