#include "world/edit/chunk_merge.h"

#include "world/terrain.h"

#include <loam/heightfield.h>

static float float_of(uint64_t item)
{
    return bits_float((uint32_t)item);
}

// Resolves one conflict: the change expected the value `from`, and finds `current`.
static uint64_t resolve(merge_rule rule, merge_policy policy, uint64_t current, uint64_t from, uint64_t to)
{
    if (rule == MERGE_BITS) {
        return (current & ~(from ^ to)) | (to & (from ^ to));
    }
    // If the height is already what an undo would restore, someone else has reverted it, and it must not move again.
    if (rule == MERGE_HEIGHTS && (policy == MERGE_PREVAIL || current != to)) {
        const double height = (double)float_of(current) + ((double)float_of(to) - float_of(from));
        return float_bits((float)CLAMP(height, -LOAM_MAX_HEIGHT, LOAM_MAX_HEIGHT));
    }
    if (policy == MERGE_YIELD) {
        return current;
    }
    // A density is taken only if it moves `current` in the direction of the change.
    const bool goes_further = (float_of(to) > float_of(from)) == (float_of(to) > float_of(current));
    return rule != MERGE_DENSITIES || goes_further ? to : current;
}

typedef struct merge_inputs {
    const terrain_kind *kind;
    const chunk_merge *merge;
    chunk_planes current, from, to, values;
} merge_inputs;

static void merge_plane(const merge_inputs *work, const chunk_planes *result, int32_t number)
{
    const plane_view from = lm_plane_view(work->kind, &work->from, number),
                     to = lm_plane_view(work->kind, &work->to, number),
                     values = lm_plane_view(work->kind, &work->values, number),
                     merged = lm_plane_view(work->kind, result, number);
    const merge_policy policy = work->merge->policy;
    merge_conflicts *conflicts = work->merge->conflicts;
    for (int32_t i = 0; merged.items && (i = lm_next_difference(&from, &to, i)) < from.count; i++) {
        const uint64_t current = item_at(&merged, i), expected = item_at(&from, i), wanted = item_at(&values, i);
        const bool is_contested = policy != MERGE_OVERWRITE && current != expected;
        set_item(&merged, i, is_contested ? resolve(from.info->rule, policy, current, expected, wanted) : wanted);
        if (is_contested && conflicts) {
            conflicts->parts[number] = lm_parts_joined(conflicts->parts[number], lm_part_of_sample(&from, number, i));
            conflicts->counts[number]++;
        }
    }
}

// Writes the marks of `current`, less those that the change removes and plus those that it adds. Returns their number.
static int32_t merge_marks(const merge_inputs *work, uint32_t *marks)
{
    const chunk_planes *current = &work->current, *to = &work->to;
    int32_t count = 0;
    for (int32_t i = 0, j = 0; (i < current->mark_count || j < to->mark_count) && count < work->kind->most_marks;) {
        const uint64_t ours = i < current->mark_count ? current->marks[i] : UINT64_MAX;
        const uint64_t theirs = j < to->mark_count ? to->marks[j] : UINT64_MAX;
        marks[count] = (uint32_t)MIN(ours, theirs);
        count += ours == theirs || !lm_has_mark(&work->from, marks[count]);
        i += ours <= theirs;
        j += theirs <= ours;
    }
    return count;
}

chunk *lm_chunk_merge(const terrain_kind *kind, chunk_site site, const chunk_merge *merge, loam_error *error)
{
    const merge_inputs work = {kind,
                               merge,
                               kind->planes_of(site, merge->current),
                               kind->planes_of(site, merge->from),
                               kind->planes_of(site, merge->to),
                               kind->planes_of(site, merge->values ? merge->values : merge->to)};
    uint32_t planes = 0;
    for (int32_t i = 0; i < kind->plane_count; i++) {
        planes |= (uint32_t)(work.values.planes[i] != NULL) << i;
        if (merge->conflicts) {
            merge->conflicts->parts[i] = NO_PART;
            merge->conflicts->counts[i] = 0;
        }
    }
    const size_t most_marks = (size_t)work.current.mark_count + (size_t)work.to.mark_count;
    uint32_t *marks = lm_allocate(site.allocator, most_marks, sizeof *marks, error);
    chunk *merged = marks ? kind->copy(site, merge->current, planes, marks, merge_marks(&work, marks), error) : NULL;
    lm_release(site.allocator, marks);
    if (!merged) {
        return NULL;
    }
    const chunk_planes result = kind->planes_of(site, merged);
    for (int32_t i = 0; i < kind->plane_count; i++) {
        merge_plane(&work, &result, i);
    }
    return kind->seal(site, merged, error);
}

static page *merge_loaded(const terrain *land, chunk_site site, const page_merge *pages, const chunk_merge *chunks,
                          loam_error *error)
{
    const terrain_kind *kind = land->kind;
    // Nothing else has changed the chunk, so the result is simply `to`.
    if (!pages->values && pages->current->hash == pages->from->hash &&
        !kind->planes_of(site, chunks->current).has_derived_data &&
        !kind->planes_of(site, chunks->to).has_derived_data) {
        return lm_page_retain(land->world, pages->to);
    }
    chunk *merged = lm_chunk_merge(kind, site, chunks, error);
    page *const known[] = {pages->to, pages->values, pages->current};
    for (size_t i = 0; merged && i < sizeof known / sizeof(page *); i++) {
        if (known[i] && known[i]->hash == merged->hash) {
            lm_release(site.allocator, merged);
            return lm_page_retain(land->world, known[i]);
        }
    }
    return lm_page_create(land->world, kind, merged, false, error);
}

page *lm_page_merge(const terrain *land, loam_chunk_key key, page_merge merge, loam_error *error)
{
    if (merge.from->hash == merge.to->hash) {
        return lm_page_retain(land->world, merge.current->hash == merge.to->hash ? merge.to : merge.current);
    }
    reader scope = reader_begin(land->world);
    chunk_merge chunks = {.current = page_chunk(&scope, land, key, merge.current, error), .policy = merge.policy};
    chunks.from = chunks.current ? page_chunk(&scope, land, key, merge.from, error) : NULL;
    chunks.to = chunks.from ? page_chunk(&scope, land, key, merge.to, error) : NULL;
    chunks.values = chunks.to && merge.values ? page_chunk(&scope, land, key, merge.values, error) : NULL;
    const bool is_loaded = chunks.to && (chunks.values || !merge.values);
    page *merged = is_loaded ? merge_loaded(land, terrain_site(land, key), &merge, &chunks, error) : NULL;
    scope.has_loaded = true;
    reader_end(&scope);
    return merged;
}
