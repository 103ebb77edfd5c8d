#include "voxel/mesh/piece_set.h"

#include "base/memory.h"

#include <assert.h>

static void release_piece(const loam_allocator *allocator, piece *shared)
{
    assert(shared->references > 0);
    if (--shared->references == 0) {
        loam_mesh_destroy(shared->meshed.mesh);
        lm_release(allocator, shared);
    }
}

void lm_set_free(const loam_allocator *allocator, piece_set *set)
{
    piece *next = NULL;
    FOR_EACH_IN_MAP (next, set->pieces) {
        release_piece(allocator, next);
    }
    lm_release(allocator, set->pieces);
    lm_release(allocator, set->eyes);
    *set = (piece_set){0};
}

// Returns a reference to the piece of `shown` if that is still valid, and otherwise to a new one.
static piece *piece_for(const loam_allocator *allocator, const piece_set *shown, loam_chunk_key key, uint32_t finer,
                        loam_error *error)
{
    piece *found = key_map_find(shown->pieces, key);
    if (!found || found->is_stale || found->finer != finer) {
        found = lm_allocate(allocator, 1, sizeof *found, error);
        if (!found) {
            return NULL;
        }
        *found = (piece){.key = key, .finer = finer};
    }
    found->references++;
    return found;
}

static bool add_piece(const loam_allocator *allocator, const piece_set *shown, loam_chunk_key key, uint32_t finer,
                      piece_set *set, loam_error *error)
{
    const bool has_room = lm_key_map_reserve(allocator, &set->pieces, 1, error);
    piece *added = has_room ? piece_for(allocator, shown, key, finer, error) : NULL;
    if (added) {
        lm_key_map_add(set->pieces, added);
        set->next = 0;
    }
    return added != NULL;
}

typedef struct set_planner {
    const loam_allocator *allocator;
    const lod_octree *octree;
    const piece_set *shown;
    piece_set *set;
} set_planner;

static bool add_leaf(void *context, loam_chunk_key key, uint32_t finer, double distance, loam_error *error)
{
    const set_planner *work = context;
    return (distance > work->octree->load_radius && !key_map_find(work->shown->pieces, key)) ||
           add_piece(work->allocator, work->shown, key, finer, work->set, error);
}

bool lm_set_plan(const loam_allocator *allocator, const lod_octree *octree, const piece_set *shown, piece_set *set,
                 loam_error *error)
{
    set_planner work = {allocator, octree, shown, set};
    *set = (piece_set){.pieces = lm_key_map_create(allocator, shown->pieces ? shown->pieces->count : 0, error),
                       .eyes = lm_allocate(allocator, octree->eye_count, sizeof(loam_vec3), error),
                       .eye_count = octree->eye_count,
                       .finest = octree->finest};
    if (!set->pieces || !set->eyes || !lm_visit_leaves(octree, allocator, add_leaf, &work, error)) {
        lm_set_free(allocator, set);
        return false;
    }
    memcpy(set->eyes, octree->eyes, octree->eye_count * sizeof(loam_vec3));
    return true;
}

bool lm_set_plan_patch(const loam_allocator *allocator, const piece_set *shown, piece_set *patch, loam_error *error)
{
    const piece *next = NULL;
    FOR_EACH_IN_MAP (next, shown->pieces) {
        if (next->is_stale && !key_map_find(patch->pieces, next->key)) {
            patch->is_patch = true;
            if (!add_piece(allocator, shown, next->key, next->finer, patch, error)) {
                return false;
            }
        }
    }
    return true;
}

void lm_set_apply_patch(const loam_allocator *allocator, piece_set *patch, piece_set *shown)
{
    assert(patch->is_patch);
    piece *next = NULL;
    FOR_EACH_IN_MAP (next, patch->pieces) {
        _Atomic(void *) *place = key_map_place(shown->pieces, next->key);
        assert(next->is_built && key_map_find(shown->pieces, next->key));
        next->references++;
        release_piece(allocator, atomic_exchange(place, next));
    }
    lm_set_free(allocator, patch);
}

bool lm_set_refresh(const loam_allocator *allocator, const piece_set *shown, piece_set *set, loam_error *error)
{
    piece *old = NULL;
    for (size_t place = 0; (old = key_map_next(set->pieces, &place));) {
        if (!old->is_stale) {
            continue;
        }
        piece *fresh = piece_for(allocator, shown, old->key, old->finer, error);
        if (!fresh) {
            return false;
        }
        set->pieces->places[place - 1] = fresh;
        set->next = MIN(set->next, place - 1);
        release_piece(allocator, old);
    }
    return true;
}

// Whether a neighbour's change alters a piece. As a rule it can alter only the normals, through the apron at the face
// between them, so an equal hash of that rules it out. Transition cells and caves read more than the apron.
static bool is_affected(const terrain *land, const piece *built, int32_t face)
{
    uint64_t hash = 0;
    return built->meshed.mesh &&
           (built->finer || land->parent_id || !lm_hash_apron_face(land, built->key, face, &hash, NULL) ||
            hash != built->meshed.apron_hashes[face]);
}

static bool note_change(const terrain *land, const piece_set *set, loam_chunk_key key, bool at_neighbours)
{
    bool any = false;
    for (int32_t face = 0; face < (at_neighbours ? CHUNK_FACES : 1); face++) {
        const int32_t step = !at_neighbours ? 0 : face % 2 ? -1 : 1;
        const loam_chunk_key beside = {key.x + step * (face / 2 == 0), key.y + step * (face / 2 == 1),
                                       key.z + step * (face / 2 == 2), key.level};
        piece *found = key_map_find(set->pieces, beside);
        if (found && found->is_built && !found->is_stale && (!at_neighbours || is_affected(land, found, face))) {
            found->is_stale = any = true;
        }
    }
    return any;
}

bool lm_sets_note_changes(const terrain *land, piece_set *sets, int32_t count, key_list *changed)
{
    bool any = false;
    for (int32_t level = 0; level < land->levels; level++) {
        lm_key_list_sort(changed);
        // The changed chunks are marked before their neighbours, so no apron is read for a piece that is stale anyway.
        for (int32_t pass = 0; pass < 2 * count; pass++) {
            for (size_t i = 0; i < changed->count; i++) {
                any = note_change(land, &sets[pass % count], changed->keys[i], pass >= count) || any;
            }
        }
        for (size_t i = 0; i < changed->count; i++) {
            changed->keys[i] = parent_key(changed->keys[i]);
        }
    }
    return any;
}
