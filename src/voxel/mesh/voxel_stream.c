// Keeping the meshes round some viewers up to date. What is shown is only ever swapped for another whole set.
#include "base/error.h"
#include "base/fields/fields.h"
#include "base/hash.h"
#include "base/jobs.h"
#include "base/pool.h"
#include "voxel/caves/caves.h"
#include "voxel/mesh/piece_set.h"
#include "world/properties/look.h"

#define DESC loam_voxel_stream_desc

enum {
    SHOWN,
    MENDED, ///< What brings that up to date with the ground. It goes first.
    MOVED,  ///< The set for where the viewers have gone.
    SETS
};

enum {
    MOST_WORKERS = 16,
    PIECES_IN_A_ROUND = 512,
    MOST_EYES = 4096,
    LEAST_SPARE_BYTES = 2 << 20
};

struct loam_voxel_stream {
    terrain *land;
    DESC desc;
    loam_voxel_mesh_desc mesh;
    voxel_detail detail;
    pool memory;
    voxel_mesher meshers[MOST_WORKERS];
    piece_set sets[SETS];
    uint64_t revision; ///< The world's, when edits were last noted.
    uint64_t look;     ///< A hash of the properties that layers depend on.
    bool needs_mending;
    loam_vec3 *eyes; ///< Local, as last given.
    size_t eye_count, eye_capacity;
    loam_voxel_piece *view;
    size_t view_count, view_capacity;
    uint64_t last_id, builds;
};

static const loam_field fields[] = {
    {NUMBER_FIELD(DESC, distances, 0, 1e12), .initial = {NAN, NAN, NAN, NAN}, .optional = true, .unit = "m"},
    {NUMBER_FIELD(DESC, load_radius, 0, INFINITY), .initial = {1000}, .unit = "m"},
    {NUMBER_FIELD(DESC, unload_radius, 0, INFINITY), .initial = {NAN}, .optional = true, .unit = "m"},
    {INT_FIELD(DESC, builds, 0, INT32_MAX)},
    {NUMBER_FIELD(DESC, seconds, 0, 1e6), .initial = {0.004}},
};

static const loam_fields table = OPTIONS_TABLE(DESC, fields);

void loam_voxel_stream_desc_init(loam_voxel_stream_desc *desc, size_t size)
{
    lm_options_init(&table, desc, size);
}

loam_voxel_stream *loam_voxel_stream_create(const loam_world *world, loam_terrain handle,
                                            const loam_voxel_stream_desc *given, loam_error *error)
{
    DESC desc;
    loam_voxel_mesh_desc mesh;
    terrain *land = lm_terrain_acquire(world, handle, error);
    const bool is_sound = land && lm_terrain_is(land, LOAM_KIND_VOXEL, error) &&
                          lm_options_accept(&table, given, &desc, "loam_voxel_stream_defaults", error) &&
                          lm_voxel_mesh_accept(desc.mesh, &mesh, error);
    loam_voxel_stream *stream = is_sound ? lm_allocate_zeroed(&world->desc.allocator, 1, sizeof *stream, error) : NULL;
    if (!stream) {
        lm_terrain_release(land);
        return NULL;
    }
    stream->land = land;
    stream->desc = desc;
    stream->mesh = mesh;
    stream->detail = lm_voxel_detail(land, &desc);
    stream->revision = world->revision;
    lm_pool_init(&stream->memory, &world->desc.allocator);
    for (int32_t i = 0; i < MOST_WORKERS; i++) {
        stream->meshers[i].allocator = &stream->memory.allocator;
    }
    return stream;
}

void loam_voxel_stream_destroy(loam_voxel_stream *stream)
{
    if (!stream) {
        return;
    }
    const loam_allocator *allocator = &stream->memory.allocator;
    for (int32_t i = 0; i < SETS; i++) {
        lm_set_free(allocator, &stream->sets[i]);
    }
    for (int32_t i = 0; i < MOST_WORKERS; i++) {
        lm_mesher_free(&stream->meshers[i]);
    }
    lm_release(allocator, stream->eyes);
    lm_release(allocator, stream->view);
    lm_pool_destroy(&stream->memory);
    loam_world *world = stream->land->world;
    lm_terrain_release(stream->land);
    lm_release(&world->desc.allocator, stream);
}

static uint64_t look_of(const loam_voxel_stream *stream)
{
    const reader scope = reader_begin(stream->land->world);
    const placement *placed = stream->land->placement;
    const loam_properties *properties = &placed->properties;
    const uint64_t hash = lm_hash(&placed->transform, sizeof placed->transform,
                                  hash_mix(lm_fields_hash(&lm_look_fields, &properties->look), properties->water.sea));
    reader_end(&scope);
    return stream->mesh.layers ? hash : 0;
}

// Caves borrow normals and layers from the ground over them, which can change while their roofs do not.
static bool list_under_changes(const loam_voxel_stream *stream, key_list *changed, loam_error *error)
{
    terrain *parent = lm_terrain_acquire(stream->land->world, (loam_terrain){stream->land->parent_id}, error);
    key_list above = {.allocator = changed->allocator};
    bool done = parent && lm_list_changed(parent, stream->revision, &above, error);
    lm_key_list_sort(&above);
    for (int32_t i = 0; done && above.count > 0 && i < SETS; i++) {
        const piece *next = NULL;
        FOR_EACH_IN_MAP (next, stream->sets[i].pieces) {
            const int64_t chunks = (int64_t)cave_division(parent, stream->land) * CHUNK_CELLS / CAVE_CHUNK_CELLS;
            const loam_chunk_key over = {.x = (int32_t)floor_divide(next->key.x, chunks),
                                         .z = (int32_t)floor_divide(next->key.z, chunks)};
            const size_t place = lm_key_list_find(&above, over);
            if (next->meshed.has_ground && place < above.count && same_key(above.keys[place], over)) {
                done = done && lm_key_list_add(changed, next->key, error);
            }
        }
    }
    lm_key_list_free(&above);
    lm_terrain_release(parent);
    return done;
}

static bool note_edits(loam_voxel_stream *stream, loam_error *error)
{
    const terrain *land = stream->land;
    const uint64_t revision = land->world->revision;
    const uint64_t look = look_of(stream);
    key_list changed = {.allocator = &stream->memory.allocator};
    const bool done =
        revision == stream->revision || (lm_list_changed(land, stream->revision, &changed, error) &&
                                         (!land->parent_id || list_under_changes(stream, &changed, error)));
    if (done && changed.count > 0) {
        // Caves gain and lose chunks, so they are planned again.
        const bool is_stale = lm_sets_note_changes(land, stream->sets, SETS, &changed);
        stream->needs_mending = stream->needs_mending || is_stale || land->parent_id;
    }
    for (int32_t i = 0; look != stream->look && i < SETS; i++) {
        piece *next = NULL;
        FOR_EACH_IN_MAP (next, stream->sets[i].pieces) {
            next->is_stale = next->is_stale || next->meshed.mesh;
            stream->needs_mending = true;
        }
    }
    stream->look = look;
    stream->revision = done ? revision : stream->revision;
    lm_key_list_free(&changed);
    return done;
}

static bool plan_mending(loam_voxel_stream *stream, loam_error *error)
{
    const loam_allocator *allocator = &stream->memory.allocator;
    piece_set *shown = &stream->sets[SHOWN], *mended = &stream->sets[MENDED];
    bool done = true;
    if (stream->land->parent_id) {
        lm_set_free(allocator, &stream->sets[MOVED]);
        lm_set_free(allocator, mended);
        voxel_detail detail = stream->detail;
        detail.eyes = stream->eyes;
        detail.eye_count = stream->eye_count;
        done = lm_set_plan(allocator, &detail, shown, mended, error);
    } else {
        done = lm_set_plan_patch(allocator, shown, mended, error);
    }
    stream->needs_mending = !done;
    return done;
}

// A quarter of a chunk is not worth a new set, which also keeps a viewer on a border from swapping two for ever.
static bool is_planned_for_eyes(const loam_voxel_stream *stream)
{
    const piece_set *shown = &stream->sets[SHOWN];
    const voxel_lattice *lattice = &stream->land->grid.lattice;
    bool is_planned = shown->pieces && shown->finest == 0 && shown->eye_count == stream->eye_count;
    for (size_t i = 0; is_planned && i < stream->eye_count; i++) {
        is_planned =
            vec3_length(vec3_subtract(shown->eyes[i], stream->eyes[i])) < lattice->chunk_cells * lattice->cell[1] / 4;
    }
    return is_planned;
}

// Each set goes two levels finer than what is shown at the viewers. So a first view comes soon, and a viewer who
// outruns the meshing gets coarser ground and not none.
static int32_t finest_for_now(const loam_voxel_stream *stream, const voxel_detail *detail)
{
    const int32_t top = stream->land->levels - 1;
    int32_t level = MIN(top, LOAM_VOXEL_LEVELS - 2);
    double nearest = INFINITY;
    const piece *next = NULL;
    FOR_EACH_IN_MAP (next, stream->sets[SHOWN].pieces) {
        const double distance = lm_distance_to_chunk(detail, next->key);
        level = distance < nearest ? next->key.level : level;
        nearest = MIN(nearest, distance);
    }
    // Where even full detail would add nothing, as far from a volume, there is nothing to wait for.
    const bool would_split =
        level > 0 && (isinf(nearest) ? !stream->sets[SHOWN].pieces : nearest < detail->distances[level - 1]);
    return would_split && !stream->land->parent_id ? MAX(level - 2, 0) : 0;
}

typedef struct allowance {
    int64_t builds;
    double deadline;
    bool is_unlimited;
} allowance;

typedef struct build_round {
    loam_voxel_stream *stream;
    piece *pieces[PIECES_IN_A_ROUND];
    int32_t count;
    _Atomic int32_t next;
} build_round;

static bool work_on_round(void *job, int32_t worker, loam_error *error)
{
    build_round *work = job;
    loam_voxel_stream *stream = work->stream;
    for (int32_t i = work->next++; i < work->count; i = work->next++) {
        piece *next = work->pieces[i];
        const mesh_order order = {stream->land, next->key, next->finer, &stream->mesh, &stream->memory.allocator};
        next->is_built = lm_mesh_chunk(&stream->meshers[worker], &order, &next->meshed, error);
        if (!next->is_built) {
            return false;
        }
    }
    return true;
}

// Builds pieces until the set has all, which leaves `next` past its last place, or the allowance is spent.
static bool build(loam_voxel_stream *stream, piece_set *set, allowance *left, loam_error *error)
{
    const loam_world_desc *host = &stream->land->world->desc;
    while (set->next <= set->pieces->mask && left->builds > 0) {
        build_round work;
        work.stream = stream;
        work.count = 0;
        work.next = 0;
        size_t place = set->next;
        for (piece *next;
             work.count < (left->is_unlimited ? PIECES_IN_A_ROUND : 1) && (next = key_map_next(set->pieces, &place));) {
            work.pieces[work.count] = next;
            work.count += !next->is_built;
        }
        const int32_t workers = CLAMP(work.count / 16, 1, MIN(host->threads, MOST_WORKERS));
        const bool done =
            lm_parallel_for(workers > 1 ? &host->jobs : &(loam_job_hooks){0}, workers, work_on_round, &work, error);
        for (int32_t i = 0; i < work.count; i++) {
            stream->builds += work.pieces[i]->meshed.was_marched;
            left->builds -= work.pieces[i]->meshed.was_marched;
        }
        if (!done) {
            return false;
        }
        set->next = place;
        left->builds = lm_seconds() < left->deadline ? left->builds : 0;
    }
    return true;
}

static bool is_whole(const piece_set *set)
{
    size_t place = set->next;
    const piece *next = key_map_next(set->pieces, &place);
    while (next && next->is_built) {
        next = key_map_next(set->pieces, &place);
    }
    return !next;
}

// A piece gets its id when it is first shown, so those that are new go to the end of the view.
static bool show(loam_voxel_stream *stream, piece_set *set, loam_error *error)
{
    const loam_allocator *allocator = &stream->memory.allocator;
    piece_set *shown = &stream->sets[SHOWN];
    loam_voxel_piece *view = lm_reserve(allocator, stream->view, &stream->view_capacity,
                                        set->pieces->count + stream->view_count + 1, sizeof *view, error);
    if (!view) {
        return false;
    }
    size_t count = 0;
    for (size_t i = 0; i < stream->view_count; i++) {
        const piece *found = key_map_find(set->pieces, view[i].key);
        view[count] = view[i];
        count += found ? found->id == view[i].id : set->is_patch;
    }
    piece *next = NULL;
    FOR_EACH_IN_MAP (next, set->pieces) {
        if (next->meshed.mesh && next->id == 0) {
            next->id = ++stream->last_id;
            view[count++] = (loam_voxel_piece){.id = next->id, .key = next->key, .mesh = next->meshed.mesh};
        }
    }
    stream->view = view;
    stream->view_count = count;
    if (set->is_patch) {
        lm_set_apply_patch(allocator, set, shown);
        return true;
    }
    lm_set_free(allocator, shown);
    *shown = *set;
    *set = (piece_set){0};
    return true;
}

// Takes the next set as far as the allowance goes. `*goes_on` says whether it has been shown, and another may follow.
static bool advance(loam_voxel_stream *stream, allowance *left, bool *goes_on, loam_error *error)
{
    const loam_allocator *allocator = &stream->memory.allocator;
    piece_set *shown = &stream->sets[SHOWN], *mended = &stream->sets[MENDED], *moved = &stream->sets[MOVED];
    *goes_on = false;
    if (!note_edits(stream, error) || (stream->needs_mending && !plan_mending(stream, error))) {
        return false;
    }
    if (!mended->pieces && !moved->pieces) {
        if (is_planned_for_eyes(stream) || left->builds <= 0) {
            return true;
        }
        voxel_detail detail = stream->detail;
        detail.eyes = stream->eyes;
        detail.eye_count = stream->eye_count;
        detail.finest = left->is_unlimited ? 0 : finest_for_now(stream, &detail);
        if (!lm_set_plan(allocator, &detail, shown, moved, error)) {
            return false;
        }
    }
    piece_set *set = mended->pieces ? mended : moved;
    if (!lm_set_refresh(allocator, shown, set, error) || !build(stream, set, left, error)) {
        return false;
    }
    *goes_on = is_whole(set);
    // After an edit from another thread some of its pieces may not match, which the next turn finds out.
    return !*goes_on || stream->land->revision > stream->revision || show(stream, set, error);
}

static bool take_eyes(loam_voxel_stream *stream, const loam_vec3 *eyes, int32_t count, loam_error *error)
{
    bool is_sound = count >= 0 && count <= MOST_EYES && (eyes || count == 0);
    for (int32_t i = 0; is_sound && i < count; i++) {
        is_sound = vec3_is_finite(eyes[i]);
    }
    if (!is_sound) {
        return FAIL(error, LOAM_ERROR_ARGUMENT, "a stream takes up to %d viewers, at finite places", MOST_EYES);
    }
    loam_vec3 *kept = lm_reserve(&stream->memory.allocator, stream->eyes, &stream->eye_capacity, (size_t)count + 1,
                                 sizeof *kept, error);
    if (!kept) {
        return false;
    }
    const loam_transform transform = lm_terrain_transform(stream->land);
    for (int32_t i = 0; i < count; i++) {
        kept[i] = loam_to_local(&transform, eyes[i]);
    }
    stream->eyes = kept;
    stream->eye_count = (size_t)count;
    return true;
}

static bool update(loam_voxel_stream *stream, const loam_vec3 *eyes, int32_t count, allowance left, loam_error *error)
{
    terrain *present = lm_terrain_acquire(stream->land->world, (loam_terrain){stream->land->id}, error);
    bool done = present &&
                (present == stream->land || FAIL(error, LOAM_ERROR_TERRAIN, "a delta has replaced these caves")) &&
                take_eyes(stream, eyes, count, error);
    lm_terrain_release(present);
    for (bool goes_on = done; goes_on;) {
        done = advance(stream, &left, &goes_on, error);
        goes_on = goes_on && done && left.builds > 0;
    }
    lm_pool_trim(&stream->memory, MAX(stream->memory.used_bytes / 4, LEAST_SPARE_BYTES));
    return done;
}

static bool stream_given(const loam_voxel_stream *stream, loam_error *error)
{
    return stream || FAIL(error, LOAM_ERROR_ARGUMENT, "the stream is NULL");
}

bool loam_voxel_stream_update(loam_voxel_stream *stream, const loam_vec3 *eyes, int32_t count, loam_error *error)
{
    if (!stream_given(stream, error)) {
        return false;
    }
    const DESC *desc = &stream->desc;
    const allowance left = {.builds = desc->builds ? desc->builds : INT64_MAX,
                            .deadline = desc->seconds > 0 ? lm_seconds() + desc->seconds : INFINITY};
    // A download that has not come yet is asked for again at the next update.
    loam_error caught;
    return update(stream, eyes, count, left, &caught) || caught.code == LOAM_ERROR_PENDING ||
           pass_error(error, &caught);
}

bool loam_voxel_stream_finish(loam_voxel_stream *stream, const loam_vec3 *eyes, int32_t count, loam_error *error)
{
    return stream_given(stream, error) && update(stream, eyes, count, (allowance){INT64_MAX, INFINITY, true}, error);
}

loam_voxel_pieces loam_voxel_stream_get_pieces(const loam_voxel_stream *stream)
{
    if (!stream) {
        return (loam_voxel_pieces){0};
    }
    const bool is_busy = stream->needs_mending || stream->sets[MENDED].pieces || stream->sets[MOVED].pieces ||
                         stream->land->revision > stream->revision;
    return (loam_voxel_pieces){.pieces = stream->view,
                               .count = (int32_t)stream->view_count,
                               .is_settled = !is_busy && is_planned_for_eyes(stream),
                               .builds = stream->builds,
                               .bytes = sizeof *stream + stream->memory.used_bytes + stream->memory.spare_bytes};
}
