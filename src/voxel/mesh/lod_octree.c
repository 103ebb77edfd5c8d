#include "voxel/mesh/lod_octree.h"

#include <assert.h>

/// In voxels: the default and the greatest reach of full detail, and the greatest radius of an endless volume. The
/// limits keep the number of chunks within what memory could hold.
#define USUAL_DISTANCE 64.0
#define FARTHEST_DISTANCE 512.0
#define FARTHEST_ENDLESS 16384.0

lod_octree lm_lod_octree(const terrain *land, const loam_voxel_stream_desc *desc)
{
    const voxel_lattice *lattice = &land->grid.lattice;
    const double cell = lattice->cell[1];
    const double farthest = lattice->cells[0] ? INFINITY : FARTHEST_ENDLESS * cell;
    const double unload = isnan(desc->unload_radius) ? 1.25 * desc->load_radius : desc->unload_radius;
    lod_octree octree = {.land = land,
                         .load_radius = MIN(desc->load_radius, farthest),
                         .unload_radius = MIN(MAX(unload, desc->load_radius), farthest)};
    for (int32_t level = 0; level < MOST_VOXEL_LEVELS; level++) {
        const double given = level < LOAM_VOXEL_LEVELS ? desc->distances[level] : NAN;
        const double below = level > 0 ? octree.distances[level - 1] : USUAL_DISTANCE / 2 * cell;
        const double diagonal = 1.7321 * ldexp(lattice->chunk_cells * cell, level);
        const double wanted = isnan(given) ? 2 * below : MIN(given, ldexp(FARTHEST_DISTANCE * cell, level));
        octree.distances[level] = MAX(wanted, level > 0 ? below + diagonal : 0);
    }
    return octree;
}

static double square_to_chunk(const lod_octree *octree, loam_chunk_key key)
{
    const loam_box box = chunk_bounds(&octree->land->grid.lattice, key);
    double least = INFINITY;
    for (const loam_vec3 *eye = octree->eyes; eye < octree->eyes + octree->eye_count; eye++) {
        least = fmin(least, square_to_box(*eye, box));
    }
    return least;
}

double lm_distance_to_chunk(const lod_octree *octree, loam_chunk_key key)
{
    return sqrt(square_to_chunk(octree, key));
}

// The answer depends on no state of the traversal, so two chunks always agree about a neighbour that they share.
static bool is_split(const lod_octree *octree, loam_chunk_key key)
{
    const double within = key.level > octree->finest ? octree->distances[key.level - 1] : 0;
    return square_to_chunk(octree, key) < within * within && terrain_has_chunk(octree->land, key);
}

// The neighbour_bit of each neighbour, across a face or an edge, that is split.
static uint32_t finer_neighbours(const lod_octree *octree, loam_chunk_key key, double distance)
{
    const voxel_lattice *lattice = &octree->land->grid.lattice;
    const double side = ldexp(lattice->chunk_cells * lattice->cell[1], key.level);
    uint32_t finer = 0;
    for (int32_t i = 0;
         key.level > octree->finest && distance < octree->distances[key.level - 1] + 1.5 * side && i < 27; i++) {
        const int32_t x = i % 3 - 1, y = i / 3 % 3 - 1, z = i / 9 - 1;
        if (x * y * z == 0 && is_split(octree, (loam_chunk_key){key.x + x, key.y + y, key.z + z, key.level})) {
            finer |= neighbour_bit(x, y, z);
        }
    }
    return finer;
}

typedef struct traversal {
    const lod_octree *octree;
    reader scope;
    leaf_visitor *visit;
    void *context;
} traversal;

static bool visit_node(traversal *work, loam_chunk_key key, loam_error *error)
{
    const lod_octree *octree = work->octree;
    const terrain *land = octree->land;
    const double distance = lm_distance_to_chunk(octree, key);
    if (distance > octree->unload_radius || !terrain_has_chunk(land, key)) {
        return true;
    }
    region_slots *slots = NULL;
    if (land->parent_id && !lm_slots_find(&work->scope, land, key, &slots, error)) {
        return false;
    }
    if (land->parent_id && !(slots && has_slot(slots->written, slot_of(key)))) {
        return true;
    }
    if (land->parent_id ? key.level == 0 : !is_split(octree, key)) {
        return work->visit(work->context, key, finer_neighbours(octree, key, distance), distance, error);
    }
    bool done = true;
    for (int32_t child = 0; done && child < MOST_CHILDREN; child++) {
        done = visit_node(work, child_key(key, child), error);
    }
    return done;
}

// Lists the chunks of the coarsest level round each viewer. A bounded volume has only one.
static bool list_roots(const lod_octree *octree, key_list *roots, loam_error *error)
{
    const voxel_lattice *lattice = &octree->land->grid.lattice;
    const int32_t level = octree->land->levels - 1;
    if (lattice->cells[0]) {
        return lm_key_list_add(roots, (loam_chunk_key){.level = level}, error);
    }
    bool done = true;
    for (const loam_vec3 *eye = octree->eyes; eye < octree->eyes + octree->eye_count; eye++) {
        const double at[3] = {eye->x, eye->y, eye->z};
        int32_t first[3], count[3];
        for (int32_t axis = 0; axis < 3; axis++) {
            const double side = ldexp(lattice->chunk_cells * lattice->cell[axis], level);
            const double middle = CLAMP((at[axis] - lattice->corner[axis]) / side, -1e8, 1e8);
            first[axis] = (int32_t)floor(middle - octree->unload_radius / side);
            count[axis] = (int32_t)floor(middle + octree->unload_radius / side) - first[axis] + 1;
        }
        for (int32_t i = 0; done && i < count[0] * count[1] * count[2]; i++) {
            done = lm_key_list_add(roots,
                                   (loam_chunk_key){first[0] + i % count[0], first[1] + i / count[0] % count[1],
                                                    first[2] + i / count[0] / count[1], level},
                                   error);
        }
    }
    lm_key_list_sort(roots);
    return done;
}

bool lm_visit_leaves(const lod_octree *octree, const loam_allocator *allocator, leaf_visitor *visit, void *context,
                     loam_error *error)
{
    assert(octree->finest >= 0 && octree->land->levels <= MOST_VOXEL_LEVELS);
    traversal work = {octree, reader_begin(octree->land->world), visit, context};
    key_list roots = {.allocator = allocator};
    bool done = list_roots(octree, &roots, error);
    for (size_t i = 0; done && i < roots.count; i++) {
        done = visit_node(&work, roots.keys[i], error);
    }
    lm_key_list_free(&roots);
    reader_end(&work.scope);
    return done;
}
