// Pressing a graded line into the ground.
//
// Each piece offers the height of its own grade, and a sample takes their mean, weighted by inverse distance
// (Shepard, 1968). Taking only the nearest piece would leave a step wherever the nearest one changes, as it does
// inside a hairpin.
#include "tools/paths/path.h"
#include "tools/sample_rows.h"
#include "world/properties/layer_mix.h"

/// Pieces have a say out to this many times the reach of the banks, so that none drops out where it still shows.
#define SAY 1.25

typedef struct cutting {
    const tool_call *call;
    const path_cut *cut;
    path line;
    rect_tree runs;
    double say, softness;
    atomic_bool *has_met_ground;
} cutting;

typedef struct offers {
    double weight, height; ///< Sums of the weights, and of the weighted heights.
    double nearest;        ///< Squared.
} offers;

typedef struct tile_offers {
    loam_window window;
    offers *samples;
} tile_offers;

static void offer_piece(const cutting *work, const loam_vec3 *ends, loam_vec2 shift, const tile_offers *tile)
{
    const grid *shape = &work->call->land->grid;
    const loam_vec2 start = {ends[0].x + shift.x, ends[0].z + shift.z};
    const loam_vec3 span = vec3_subtract(ends[1], ends[0]);
    const double length = plan_distance(ends[0], ends[1]);
    const loam_rect bounds =
        rect_joined(rect_joined(EMPTY_RECT, start), (loam_vec2){start.x + span.x, start.z + span.z});
    const loam_rect near = rect_widened(bounds, work->say);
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
            const double closeness = (1 - square / (work->say * work->say)) / (square + work->softness);
            if (closeness > 0) {
                offers *sample = &tile->samples[z * CHUNK_SIDE + x];
                const double weight = length * closeness * closeness;
                sample->weight += weight;
                sample->height += weight * (ends[0].y + span.y * along);
                sample->nearest = MIN(sample->nearest, square);
            }
        }
    }
}

// The copies of a run, a whole number of periods apart, that reach a tile along one axis. Off a torus there is one.
static void copies_between(double period, double least_shift, double most_shift, int64_t *first, int64_t *last)
{
    *first = period > 0 ? -floor_to_int(-least_shift / period) : 0;
    *last = period > 0 ? floor_to_int(most_shift / period) : least_shift <= 0 && most_shift >= 0 ? 0 : -1;
}

/// A window of samples, to which runs are compared.
typedef struct outlook {
    loam_rect area;
    loam_vec2 period; ///< 0 off a torus.
    double say;
} outlook;

static outlook outlook_of(const cutting *work, loam_window window)
{
    const grid *shape = &work->call->land->grid;
    const bool wraps = shape->domain == LOAM_DOMAIN_TORUS;
    return (outlook){{sample_place(shape, window.x, window.z),
                      sample_place(shape, window.x + window.width - 1, window.z + window.depth - 1)},
                     {wraps * shape->cells.x * shape->cell.x, wraps * shape->cells.z * shape->cell.z},
                     work->say};
}

static bool find_copies(const outlook *from, const loam_rect *bounds, int64_t x[2], int64_t z[2])
{
    const loam_rect near = rect_widened(*bounds, from->say), area = from->area;
    copies_between(from->period.x, area.min.x - near.max.x, area.max.x - near.min.x, &x[0], &x[1]);
    copies_between(from->period.z, area.min.z - near.max.z, area.max.z - near.min.z, &z[0], &z[1]);
    return x[0] <= x[1] && z[0] <= z[1];
}

static bool has_a_say(const void *context, const loam_rect *bounds)
{
    int64_t x[2], z[2];
    return find_copies(context, bounds, x, z);
}

static void gather_offers(const cutting *work, const tile_offers *tile)
{
    const outlook from = outlook_of(work, tile->window);
    const rect_entry *entry = NULL;
    FOR_EACH_IN_TREE (entry, work->runs, has_a_say, &from) {
        const int32_t run = (int32_t)entry->item;
        int64_t x[2], z[2];
        find_copies(&from, &entry->bounds, x, z);
        for (int64_t row = z[0]; row <= z[1]; row++) {
            for (int64_t column = x[0]; column <= x[1]; column++) {
                const loam_vec2 shift = {(double)column * from.period.x, (double)row * from.period.z};
                for (int32_t i = run * PIECES_PER_RUN; i < run_end(&work->line, run); i++) {
                    offer_piece(work, work->line.points + i, shift, tile);
                }
            }
        }
    }
}

static bool is_near_path(const void *context, loam_window window)
{
    const cutting *work = context;
    const outlook from = outlook_of(work, window);
    return rect_tree_next(work->runs, &(size_t){0}, has_a_say, &from) != NULL;
}

static void cut_row(const cutting *work, const tool_row *row, const offers *samples)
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
    const cutting *work = context;
    const loam_allocator *allocator = &work->call->edit->world->desc.allocator;
    tile_offers gathered = {.window = tile->window,
                            .samples = lm_allocate(allocator, CHUNK_SAMPLES, sizeof(offers), error)};
    if (!gathered.samples) {
        return false;
    }
    for (int32_t i = 0; i < CHUNK_SAMPLES; i++) {
        gathered.samples[i] = (offers){.nearest = INFINITY};
    }
    gather_offers(work, &gathered);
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
    const double piece = MAX(cell, reach / 6);
    atomic_bool has_met_ground = false;
    cutting work = {.call = call,
                    .cut = cut,
                    .has_met_ground = &has_met_ground,
                    .say = reach * SAY,
                    .softness = piece * piece / 16};
    if (check_fit(&call->land->grid, reach, error) && lm_path_trace(call, &cut->plan, piece, &work.line, error)) {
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
