#include "voxel/mesh/voxel_stream.h"

#include "base/error.h"
#include "base/fields/fields.h"
#include "base/jobs.h"

#include <assert.h>

#define DESC loam_voxel_stream_desc

enum {
    MOST_EYES = 4096,
    LEAST_SPARE_BYTES = 2 << 20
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
    const bool is_valid = land && lm_terrain_is(land, LOAM_KIND_VOXEL, error) &&
                          lm_options_accept(&table, given, &desc, "loam_voxel_stream_defaults", error) &&
                          lm_voxel_mesh_accept(desc.mesh, &mesh, error);
    loam_voxel_stream *stream = is_valid ? lm_allocate_zeroed(&world->desc.allocator, 1, sizeof *stream, error) : NULL;
    if (!stream) {
        lm_terrain_release(land);
        return NULL;
    }
    stream->land = land;
    stream->desc = desc;
    stream->mesh = mesh;
    stream->octree = lm_lod_octree(land, &desc);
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

static lod_octree octree_at_eyes(const loam_voxel_stream *stream)
{
    lod_octree octree = stream->octree;
    octree.eyes = stream->eyes;
    octree.eye_count = stream->eye_count;
    return octree;
}

// Plans the REMESHED set. For caves it is a whole new set, and for other terrain a patch of the stale pieces.
static bool plan_remeshing(loam_voxel_stream *stream, loam_error *error)
{
    const loam_allocator *allocator = &stream->memory.allocator;
    piece_set *shown = &stream->sets[SHOWN], *remeshed = &stream->sets[REMESHED];
    bool done = true;
    if (stream->land->parent_id) {
        lm_set_free(allocator, &stream->sets[MOVED]);
        lm_set_free(allocator, remeshed);
        lod_octree octree = octree_at_eyes(stream);
        done = lm_set_plan(allocator, &octree, shown, remeshed, error);
    } else {
        done = lm_set_plan_patch(allocator, shown, remeshed, error);
    }
    stream->needs_remeshing = !done;
    return done;
}

// Whether the shown set still suits the viewers. A move of under a quarter of a chunk is not worth a new set. This
// hysteresis also keeps a viewer on a border from swapping between two sets for ever.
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

// The finest level for the next set: two levels finer than what is shown at the viewers. So a first view comes soon,
// and a viewer who outruns the meshing gets coarser ground rather than none.
static int32_t finest_for_now(const loam_voxel_stream *stream, const lod_octree *octree)
{
    const int32_t top = stream->land->levels - 1;
    int32_t level = MIN(top, LOAM_VOXEL_LEVELS - 2);
    double nearest = INFINITY;
    const piece *next = NULL;
    FOR_EACH_IN_MAP (next, stream->sets[SHOWN].pieces) {
        const double distance = lm_distance_to_chunk(octree, next->key);
        level = distance < nearest ? next->key.level : level;
        nearest = MIN(nearest, distance);
    }
    // Where the nearest chunk would not be split anyway, as far from a volume, go straight to the final set.
    const bool would_split =
        level > 0 && (isinf(nearest) ? !stream->sets[SHOWN].pieces : nearest < octree->distances[level - 1]);
    return would_split && !stream->land->parent_id ? MAX(level - 2, 0) : 0;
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

// Shows a complete set or patch. A piece gets its id when it is first shown, and new pieces go to the end of the view,
// so the view stays sorted by id.
static bool show(loam_voxel_stream *stream, piece_set *set, loam_error *error)
{
    assert(is_whole(set));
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

// Builds the next set as far as the budget allows. `*goes_on` is set when it is complete, so that another may follow.
static bool advance(loam_voxel_stream *stream, build_budget *left, bool *goes_on, loam_error *error)
{
    const loam_allocator *allocator = &stream->memory.allocator;
    piece_set *shown = &stream->sets[SHOWN], *remeshed = &stream->sets[REMESHED], *moved = &stream->sets[MOVED];
    *goes_on = false;
    if (!lm_voxel_stream_note_edits(stream, error) || (stream->needs_remeshing && !plan_remeshing(stream, error))) {
        return false;
    }
    if (!remeshed->pieces && !moved->pieces) {
        if (is_planned_for_eyes(stream) || left->builds <= 0) {
            return true;
        }
        lod_octree octree = octree_at_eyes(stream);
        octree.finest = left->is_unlimited ? 0 : finest_for_now(stream, &octree);
        if (!lm_set_plan(allocator, &octree, shown, moved, error)) {
            return false;
        }
    }
    piece_set *set = remeshed->pieces ? remeshed : moved;
    if (!lm_set_refresh(allocator, shown, set, error) || !lm_voxel_stream_build(stream, set, left, error)) {
        return false;
    }
    *goes_on = is_whole(set);
    // After an edit from another thread some pieces may not match, so the set is not shown. The next turn finds the
    // stale ones.
    return !*goes_on || stream->land->revision > stream->revision || show(stream, set, error);
}

static bool set_eyes(loam_voxel_stream *stream, const loam_vec3 *eyes, int32_t count, loam_error *error)
{
    bool is_valid = count >= 0 && count <= MOST_EYES && (eyes || count == 0);
    for (int32_t i = 0; is_valid && i < count; i++) {
        is_valid = vec3_is_finite(eyes[i]);
    }
    if (!is_valid) {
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

static bool update(loam_voxel_stream *stream, const loam_vec3 *eyes, int32_t count, build_budget left,
                   loam_error *error)
{
    terrain *present = lm_terrain_acquire(stream->land->world, (loam_terrain){stream->land->id}, error);
    bool done = present &&
                (present == stream->land || FAIL(error, LOAM_ERROR_TERRAIN, "a delta has replaced these caves")) &&
                set_eyes(stream, eyes, count, error);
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
    const build_budget left = {.builds = desc->builds ? desc->builds : INT64_MAX,
                               .deadline = desc->seconds > 0 ? lm_seconds() + desc->seconds : INFINITY};
    // A download that has not come yet is asked for again at the next update.
    loam_error caught;
    return update(stream, eyes, count, left, &caught) || caught.code == LOAM_ERROR_PENDING ||
           pass_error(error, &caught);
}

bool loam_voxel_stream_finish(loam_voxel_stream *stream, const loam_vec3 *eyes, int32_t count, loam_error *error)
{
    return stream_given(stream, error) && update(stream, eyes, count, (build_budget){INT64_MAX, INFINITY, true}, error);
}

loam_voxel_pieces loam_voxel_stream_get_pieces(const loam_voxel_stream *stream)
{
    if (!stream) {
        return (loam_voxel_pieces){0};
    }
    const bool is_busy = stream->needs_remeshing || stream->sets[REMESHED].pieces || stream->sets[MOVED].pieces ||
                         stream->land->revision > stream->revision;
    return (loam_voxel_pieces){.pieces = stream->view,
                               .count = (int32_t)stream->view_count,
                               .is_settled = !is_busy && is_planned_for_eyes(stream),
                               .builds = stream->builds,
                               .bytes = sizeof *stream + stream->memory.used_bytes + stream->memory.spare_bytes};
}
