#include "render/vegetation/scatter_cells.h"

#include "base/error.h"
#include "base/hash.h"
#include "base/jobs.h"
#include "base/maths/box.h"
#include "base/maths/rect.h"
#include "base/maths/window.h"

#include <assert.h>
#include <stdlib.h>

enum {
    // When more chunks than this have changed, every scatter cell is listed again.
    MOST_FOLLOWED_CHUNKS = 128,
    MOST_IN_CELL = 1 << 17,
    /// A height sample affects the instances within this many heightfield cells of it.
    SAMPLE_REACH = 2,
    /// In a world that never waits, one pass lists this many scatter cells at most, and requests ground for so many
    /// more.
    MOST_LISTED_AT_ONCE = 2,
    MOST_ASKED_FOR = 4
};

static loam_rect area_of(const instance_batch *batch, const scatter_cell *cell)
{
    const double size = batch->cell_size;
    return (loam_rect){{(double)cell->x * size, (double)cell->z * size},
                       {(double)(cell->x + 1) * size, (double)(cell->z + 1) * size}};
}

static loam_vec3 middle_of(const instance_batch *batch, const scatter_cell *cell)
{
    return (loam_vec3){((double)cell->x + 0.5) * batch->cell_size, 0, ((double)cell->z + 0.5) * batch->cell_size};
}

static loam_rect area_round(const loam_terrain_info *info, loam_window samples, double cells)
{
    const loam_vec2 corner = info->corner, cell = info->cell;
    return (loam_rect){
        {corner.x + ((double)samples.x - cells) * cell.x, corner.z + ((double)samples.z - cells) * cell.z},
        {corner.x + ((double)samples.x + samples.width - 1 + cells) * cell.x,
         corner.z + ((double)samples.z + samples.depth - 1 + cells) * cell.z}};
}

// Whether a scatter cell comes within `reach` of a local point along both axes. On a torus, any copy of the point
// counts.
static bool is_near(const instance_batch *batch, const scatter_cell *cell, const loam_terrain_info *info,
                    loam_vec3 point, double reach)
{
    loam_vec3 gap = vec3_subtract(middle_of(batch, cell), point);
    if (info->domain == LOAM_DOMAIN_TORUS) {
        gap = (loam_vec3){remainder(gap.x, info->size.x), 0, remainder(gap.z, info->size.z)};
    }
    return MAX(fabs(gap.x), fabs(gap.z)) <= batch->cell_size / 2 + reach;
}

// Hashes the biome regions that may reach a scatter cell, to tell when one has been added or removed.
static uint64_t hash_biomes(const instance_batch *batch, const scatter_cell *cell, const loam_terrain_info *info)
{
    uint64_t hash = 0;
    for (const loam_biome_region *region = batch->regions;
         batch->region_count > 0 && region < batch->regions + batch->region_count; region++) {
        const loam_vec3 centre = {region->centre.x, 0, region->centre.z};
        if (info->transform.y_axis.y < 1 ||
            is_near(batch, cell, info, centre, region->radius + fmax(region->feather, 0.3 * region->radius))) {
            hash = hash_mix(hash, region->id);
        }
    }
    return hash;
}

static bool read_regions(instance_batch *batch, const scene *shown, loam_error *error)
{
    const int32_t room = MAX(loam_biome_list(shown->world, batch->terrain, NULL, 0, NULL), 0);
    if (!RESERVE(shown->allocator, batch->regions, batch->region_capacity, (size_t)room, error)) {
        return false;
    }
    const int32_t count = loam_biome_list(shown->world, batch->terrain, batch->regions, room, error);
    batch->region_count = (size_t)CLAMP(count, 0, room);
    return count >= 0;
}

static uint64_t hash_settings(const loam_properties *properties, int32_t rule)
{
    uint64_t hash = hash_mix(properties->scatter.mode, properties->water.sea);
    hash = hash_mix(hash, (uint64_t)properties->scatter.version);
    hash = lm_hash(&properties->scatter.rules[rule], sizeof(loam_scatter_rule), hash);
    hash = lm_hash(&properties->look, sizeof properties->look, hash);
    hash = lm_hash(&properties->position, sizeof properties->position, hash);
    return lm_hash(&properties->rotation, sizeof properties->rotation, hash);
}

bool lm_batch_follow_changes(instance_batch *batch, const scene *shown, const scene_terrain *land, loam_error *error)
{
    const loam_terrain_info *info = &land->info;
    if (batch->cell_size > 0 && batch->revision == info->revision) {
        return true;
    }
    loam_chunk_key keys[MOST_FOLLOWED_CHUNKS];
    const uint64_t settings = hash_settings(&land->properties, batch->rule);
    const int64_t changed =
        settings != batch->settings_hash
            ? INT64_MAX
            : loam_chunk_list_changed(shown->world, land->handle, batch->revision, keys, MOST_FOLLOWED_CHUNKS, error);
    if (changed < 0 || !read_regions(batch, shown, error)) {
        return false;
    }
    const double size = land->properties.scatter.rules[batch->rule].radius / CELLS_IN_RADIUS;
    const int64_t most = loam_scatter_bound(shown->world, land->handle, batch->rule, (loam_vec2){size, size});
    if (most > MOST_IN_CELL) {
        return FAIL(error, LOAM_ERROR_ARGUMENT,
                    "scatter rule %d would draw tens of millions; lower its density or its radius", batch->rule + 1);
    }
    const loam_vec2 chunk = {LOAM_CHUNK_CELLS * info->cell.x, LOAM_CHUNK_CELLS * info->cell.z};
    for (scatter_cell *cell = batch->cells; cell < batch->cells + BATCH_CELLS; cell++) {
        cell->is_listed =
            cell->is_listed && changed <= MOST_FOLLOWED_CHUNKS && cell->biome_hash == hash_biomes(batch, cell, info);
        bool is_touched = false;
        for (int64_t i = 0; cell->is_listed && !is_touched && i < changed; i++) {
            const loam_vec3 centre = {info->corner.x + (keys[i].x + 0.5) * chunk.x, 0,
                                      info->corner.z + (keys[i].z + 0.5) * chunk.z};
            is_touched = is_near(batch, cell, info, centre, 0.55 * MAX(chunk.x, chunk.z));
        }
        if (is_touched) {
            const loam_window samples = window_widened(cells_under(info, area_of(batch, cell)), SAMPLE_REACH);
            cell->stale = window_joined(cell->stale,
                                        loam_changed_samples(shown->world, land->handle, 0, samples, batch->revision));
            cell->is_listed = info->transform.y_axis.y >= 1;
        }
    }
    batch->cell_size = size;
    batch->most_in_cell = most;
    batch->settings_hash = settings;
    batch->revision = info->revision;
    return true;
}

typedef struct listing_job {
    const instance_batch *batch;
    const scene *shown;
    const scene_terrain *land;
    scatter_cell **cells;
} listing_job;

static gpu_instance instance_of(const loam_instance *listed, loam_vec3 origin)
{
    const loam_vec3 offset = vec3_subtract(listed->position, origin);
    return (gpu_instance){(float)offset.x,
                          (float)offset.y,
                          (float)offset.z,
                          listed->scale,
                          (float)listed->up.x,
                          (float)listed->up.z,
                          listed->turn * (float)(PI / 180),
                          (float)(hash_mix(0, listed->id) >> 48) / 65536};
}

static loam_vec3 foot_of(const scatter_cell *cell, const gpu_instance *instance)
{
    return vec3_add(cell->origin, (loam_vec3){instance->x, instance->y, instance->z});
}

static bool is_within(const listing_job *job, const scatter_cell *cell, const gpu_instance *instance, loam_rect area)
{
    const loam_vec3 local = loam_to_local(&job->land->info.transform, foot_of(cell, instance));
    return local.x >= area.min.x && local.x < area.max.x && local.z >= area.min.z && local.z < area.max.z;
}

// Stores newly listed instances in a scatter cell. After an edit, only those in the stale area are replaced. Old and
// new instances go through the same test on the same floats, so none is lost or doubled on that area's border.
static bool replace_instances(const listing_job *job, scatter_cell *cell, const loam_instance *listed, int64_t count,
                              loam_error *error)
{
    const loam_allocator *allocator = job->shown->allocator;
    const int32_t old = cell->is_listed ? cell->count : 0;
    gpu_instance *instances = lm_allocate(allocator, (size_t)(old + count), sizeof *instances, error);
    if (!instances) {
        return false;
    }
    const loam_rect renewed = area_round(&job->land->info, cell->stale, SAMPLE_REACH + 0.5);
    cell->origin = old == 0 && count > 0 ? listed[0].position : cell->origin;
    int32_t kept = 0;
    for (int32_t i = 0; i < old; i++) {
        instances[kept] = cell->instances[i];
        kept += !is_within(job, cell, &instances[kept], renewed);
    }
    for (int64_t i = 0; i < count; i++) {
        instances[kept] = instance_of(&listed[i], cell->origin);
        kept += !cell->is_listed || is_within(job, cell, &instances[kept], renewed);
    }
    lm_release(allocator, cell->instances);
    cell->instances = instances;
    cell->count = kept;
    for (int32_t i = 0; i < kept; i++) {
        const loam_vec3 at = foot_of(cell, &instances[i]);
        cell->feet = box_joined(i == 0 ? EMPTY_BOX : cell->feet, at);
    }
    return true;
}

static loam_rect area_to_list(const listing_job *job, const scatter_cell *cell)
{
    const loam_rect whole = area_of(job->batch, cell);
    return cell->is_listed ? rect_overlap(whole, area_round(&job->land->info, cell->stale, SAMPLE_REACH + 1)) : whole;
}

static bool list_cell(void *context, int32_t index, loam_error *error)
{
    const listing_job *job = context;
    const instance_batch *batch = job->batch;
    scatter_cell *cell = job->cells[index];
    loam_error failure;
    loam_instance *listed = lm_allocate(job->shown->allocator, (size_t)batch->most_in_cell, sizeof *listed, &failure);
    const int64_t count = listed ? loam_scatter_list(job->shown->world, batch->terrain, batch->rule,
                                                     area_to_list(job, cell), listed, batch->most_in_cell, &failure)
                                 : -1;
    // The ground was ready, but the caves under it may be in a file that has not arrived. The cell stays due, and this
    // frame is drawn without it.
    if (count < 0 && !loam_stream_may_wait(job->shown->world) &&
        (failure.code == LOAM_ERROR_PENDING || failure.code == LOAM_ERROR_MISSING || failure.code == LOAM_ERROR_FILE)) {
        lm_release(job->shown->allocator, listed);
        return true;
    }
    cell->is_listed = count >= 0 && replace_instances(job, cell, listed, MIN(count, batch->most_in_cell), &failure);
    cell->stale = (loam_window){0};
    cell->is_uploaded = false;
    memset(cell->stamped, 0, sizeof cell->stamped);
    cell->biome_hash = hash_biomes(batch, cell, &job->land->info);
    lm_release(job->shown->allocator, listed);
    return cell->is_listed || pass_error(error, &failure);
}

static bool is_due(const scatter_cell *cell)
{
    return !cell->is_listed || cell->stale.width > 0;
}

static bool may_be_seen(const instance_batch *batch, const scatter_cell *cell, const scene_terrain *land,
                        const pass_view *view, double margin, double radius)
{
    const loam_terrain_info *info = &land->info;
    const loam_rect area = area_of(batch, cell);
    if (info->domain == LOAM_DOMAIN_BOUNDED &&
        (area.max.x < info->corner.x || area.max.z < info->corner.z || area.min.x > info->corner.x + info->size.x ||
         area.min.z > info->corner.z + info->size.z)) {
        return false;
    }
    const loam_box box = {{area.min.x - margin, info->low - margin, area.min.z - margin},
                          {area.max.x + margin, info->high + margin, area.max.z + margin}};
    return distance_to_box(box, land->viewer.local) < radius && lm_frustum_sees_box(view, &info->transform, box);
}

static int by_distance(const void *first, const void *second)
{
    const scatter_cell *const *a = first, *const *b = second;
    return ((*a)->distance > (*b)->distance) - ((*a)->distance < (*b)->distance);
}

// For a world that never waits: moves the nearest few of the job's cells whose ground is in memory to the front, and
// returns how many those are. The ground of the next few is requested.
static int32_t choose_ready(listing_job *job, int32_t count)
{
    const scene_terrain *land = job->land;
    for (int32_t i = 0; i < count; i++) {
        const loam_vec3 gap = vec3_subtract(middle_of(job->batch, job->cells[i]), land->viewer.local);
        job->cells[i]->distance = hypot(gap.x, gap.z);
    }
    qsort(job->cells, (size_t)count, sizeof(scatter_cell *), by_distance);
    int32_t ready = 0;
    for (int32_t i = 0; i < count && ready < MOST_LISTED_AT_ONCE && i - ready < MOST_ASKED_FOR; i++) {
        if (loam_scatter_is_ready(job->shown->world, land->handle, area_to_list(job, job->cells[i]))) {
            job->cells[ready++] = job->cells[i];
        }
    }
    return ready;
}

int32_t lm_batch_visible_cells(instance_batch *batch, scene *shown, const scene_terrain *land, const pass_view *view,
                               double margin, double radius, scatter_cell *found[BATCH_CELLS], loam_error *error)
{
    assert(batch->cell_size > 0 && batch->most_in_cell > 0);
    const int64_t first_x = floor_to_int(land->viewer.local.x / batch->cell_size) - CELLS_IN_RADIUS;
    const int64_t first_z = floor_to_int(land->viewer.local.z / batch->cell_size) - CELLS_IN_RADIUS;
    scatter_cell *listed[BATCH_CELLS] = {NULL};
    listing_job job = {batch, shown, land, listed};
    int32_t count = 0, due = 0;
    for (int64_t z = first_z; z <= first_z + 2 * CELLS_IN_RADIUS; z++) {
        for (int64_t x = first_x; x <= first_x + 2 * CELLS_IN_RADIUS; x++) {
            scatter_cell *cell = &batch->cells[wrap_index(z, BATCH_SIDE) * BATCH_SIDE + wrap_index(x, BATCH_SIDE)];
            if (cell->x != x || cell->z != z) {
                cell->is_listed = false;
                cell->count = 0;
            }
            cell->x = x;
            cell->z = z;
            if (cell->is_listed || may_be_seen(batch, cell, land, view, margin, radius)) {
                found[count++] = cell;
                if (is_due(cell)) {
                    listed[due++] = cell;
                }
            }
        }
    }
    const int32_t ready = loam_stream_may_wait(shown->world) ? due : choose_ready(&job, due);
    shown->pending += due - ready;
    shown->arrivals += !loam_stream_may_wait(shown->world) && ready > 0;
    int64_t samples = 0;
    for (int32_t i = 0; i < ready; i++) {
        const loam_window area = cells_under(&land->info, area_to_list(&job, job.cells[i]));
        samples += (int64_t)area.width * area.depth;
    }
    if (ready > 0 && !lm_parallel_for(jobs_for(shown, samples), ready, list_cell, &job, error)) {
        return -1;
    }
    for (int32_t i = 0; i < ready; i++) {
        shown->pending += is_due(job.cells[i]);
    }
    static const loam_transform world = {.x_axis = {1, 0, 0}, .y_axis = {0, 1, 0}, .z_axis = {0, 0, 1}};
    int32_t kept = 0;
    for (int32_t i = 0; i < count; i++) {
        const loam_box box = box_widened(found[i]->feet, margin);
        found[i]->distance = distance_to_box(found[i]->feet, shown->camera.eye);
        found[kept] = found[i];
        kept += found[i]->count > 0 && found[i]->distance < radius && lm_frustum_sees_box(view, &world, box);
    }
    qsort(found, (size_t)kept, sizeof(scatter_cell *), by_distance);
    return kept;
}

void lm_batch_free(instance_batch *batch, const gl_api *gl, const loam_allocator *allocator)
{
    for (scatter_cell *cell = batch->cells; cell < batch->cells + BATCH_CELLS; cell++) {
        gl->DeleteBuffers(1, &cell->buffer);
        lm_release(allocator, cell->instances);
    }
    lm_release(allocator, batch->regions);
    lm_release(allocator, batch);
}
