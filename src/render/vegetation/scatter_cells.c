#include "render/vegetation/scatter_cells.h"

#include "base/error.h"
#include "base/hash.h"
#include "base/jobs.h"
#include "base/maths/rect.h"
#include "base/maths/window.h"
#include "render/renderer.h"

#include <stdlib.h>

enum {
    MOST_FOLLOWED_CHUNKS = 128,
    MOST_IN_STAND = 1 << 17,
    /// Cells from a sample within which it has a say in what stands there.
    SAMPLE_REACH = 2,
    /// In each pass over a world that never waits.
    MOST_LISTED_AT_ONCE = 2,
    MOST_ASKED_FOR = 4
};

static loam_rect area_of(const grove *trees, const stand *part)
{
    const double size = trees->stand_size;
    return (loam_rect){{(double)part->x * size, (double)part->z * size},
                       {(double)(part->x + 1) * size, (double)(part->z + 1) * size}};
}

static loam_vec3 middle_of(const grove *trees, const stand *part)
{
    return (loam_vec3){((double)part->x + 0.5) * trees->stand_size, 0, ((double)part->z + 0.5) * trees->stand_size};
}

static loam_rect area_round(const loam_terrain_info *info, loam_window samples, double cells)
{
    const loam_vec2 corner = info->corner, cell = info->cell;
    return (loam_rect){
        {corner.x + ((double)samples.x - cells) * cell.x, corner.z + ((double)samples.z - cells) * cell.z},
        {corner.x + ((double)samples.x + samples.width - 1 + cells) * cell.x,
         corner.z + ((double)samples.z + samples.depth - 1 + cells) * cell.z}};
}

// Whether a stand comes within `reach` of a local point, along both axes. On a torus, of any copy of it.
static bool is_near(const grove *trees, const stand *part, const loam_terrain_info *info, loam_vec3 point, double reach)
{
    loam_vec3 gap = vec3_subtract(middle_of(trees, part), point);
    if (info->domain == LOAM_DOMAIN_TORUS) {
        gap = (loam_vec3){remainder(gap.x, info->size.x), 0, remainder(gap.z, info->size.z)};
    }
    return MAX(fabs(gap.x), fabs(gap.z)) <= trees->stand_size / 2 + reach;
}

static uint64_t hash_biomes(const grove *trees, const stand *part, const loam_terrain_info *info)
{
    uint64_t hash = 0;
    for (const loam_biome_region *region = trees->regions;
         trees->region_count > 0 && region < trees->regions + trees->region_count; region++) {
        const loam_vec3 centre = {region->centre.x, 0, region->centre.z};
        if (info->transform.y_axis.y < 1 ||
            is_near(trees, part, info, centre, region->radius + fmax(region->feather, 0.3 * region->radius))) {
            hash = hash_mix(hash, region->id);
        }
    }
    return hash;
}

static bool read_regions(grove *trees, const scene *shown, loam_error *error)
{
    const int32_t room = MAX(loam_biome_list(shown->world, trees->terrain, NULL, 0, NULL), 0);
    if (!RESERVE(shown->allocator, trees->regions, trees->region_capacity, (size_t)room, error)) {
        return false;
    }
    const int32_t count = loam_biome_list(shown->world, trees->terrain, trees->regions, room, error);
    trees->region_count = (size_t)CLAMP(count, 0, room);
    return count >= 0;
}

static uint64_t hash_settings(const loam_properties *properties, int32_t rule)
{
    uint64_t hash = hash_mix(properties->scatter.mode, properties->water.sea);
    hash = lm_hash(&properties->scatter.rules[rule], sizeof(loam_scatter_rule), hash);
    hash = lm_hash(&properties->look, sizeof properties->look, hash);
    hash = lm_hash(&properties->position, sizeof properties->position, hash);
    return lm_hash(&properties->rotation, sizeof properties->rotation, hash);
}

bool lm_grove_follow(grove *trees, const scene *shown, const scene_terrain *land, loam_error *error)
{
    const loam_terrain_info *info = &land->info;
    if (trees->stand_size > 0 && trees->revision == info->revision) {
        return true;
    }
    loam_chunk_key keys[MOST_FOLLOWED_CHUNKS];
    const uint64_t settings = hash_settings(&land->properties, trees->rule);
    const int64_t changed =
        settings != trees->settings_hash
            ? INT64_MAX
            : loam_chunk_list_changed(shown->world, land->handle, trees->revision, keys, MOST_FOLLOWED_CHUNKS, error);
    if (changed < 0 || !read_regions(trees, shown, error)) {
        return false;
    }
    const double size = land->properties.scatter.rules[trees->rule].radius / STANDS_IN_RADIUS;
    const int64_t most = loam_scatter_bound(shown->world, land->handle, trees->rule, (loam_vec2){size, size});
    if (most > MOST_IN_STAND) {
        return FAIL(error, LOAM_ERROR_ARGUMENT,
                    "scatter rule %d would draw tens of millions; lower its density or its radius", trees->rule + 1);
    }
    const loam_vec2 chunk = {LOAM_CHUNK_CELLS * info->cell.x, LOAM_CHUNK_CELLS * info->cell.z};
    for (stand *part = trees->stands; part < trees->stands + GROVE_STANDS; part++) {
        part->is_listed =
            part->is_listed && changed <= MOST_FOLLOWED_CHUNKS && part->biome_hash == hash_biomes(trees, part, info);
        bool is_touched = false;
        for (int64_t i = 0; part->is_listed && !is_touched && i < changed; i++) {
            const loam_vec3 centre = {info->corner.x + (keys[i].x + 0.5) * chunk.x, 0,
                                      info->corner.z + (keys[i].z + 0.5) * chunk.z};
            is_touched = is_near(trees, part, info, centre, 0.55 * MAX(chunk.x, chunk.z));
        }
        if (is_touched) {
            const loam_window samples = window_widened(cells_under(info, area_of(trees, part)), SAMPLE_REACH);
            part->stale = window_joined(part->stale,
                                        loam_changed_samples(shown->world, land->handle, 0, samples, trees->revision));
            part->is_listed = info->transform.y_axis.y >= 1;
        }
    }
    trees->stand_size = size;
    trees->most_in_stand = most;
    trees->settings_hash = settings;
    trees->revision = info->revision;
    return true;
}

typedef struct listing_job {
    const grove *trees;
    const scene *shown;
    const scene_terrain *land;
    stand **stands;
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

static loam_vec3 foot_of(const stand *part, const gpu_instance *instance)
{
    return vec3_add(part->origin, (loam_vec3){instance->x, instance->y, instance->z});
}

static bool stands_in(const listing_job *job, const stand *part, const gpu_instance *instance, loam_rect area)
{
    const loam_vec3 local = loam_to_local(&job->land->info.transform, foot_of(part, instance));
    return local.x >= area.min.x && local.x < area.max.x && local.z >= area.min.z && local.z < area.max.z;
}

// Old and new instances are told apart by the same test of the same floats, so none is lost or doubled on its border.
static bool replace_instances(const listing_job *job, stand *part, const loam_instance *listed, int64_t count,
                              loam_error *error)
{
    const loam_allocator *allocator = job->shown->allocator;
    const int32_t old = part->is_listed ? part->count : 0;
    gpu_instance *instances = lm_allocate(allocator, (size_t)(old + count), sizeof *instances, error);
    if (!instances) {
        return false;
    }
    const loam_rect renewed = area_round(&job->land->info, part->stale, SAMPLE_REACH + 0.5);
    part->origin = old == 0 && count > 0 ? listed[0].position : part->origin;
    int32_t kept = 0;
    for (int32_t i = 0; i < old; i++) {
        instances[kept] = part->instances[i];
        kept += !stands_in(job, part, &instances[kept], renewed);
    }
    for (int64_t i = 0; i < count; i++) {
        instances[kept] = instance_of(&listed[i], part->origin);
        kept += !part->is_listed || stands_in(job, part, &instances[kept], renewed);
    }
    lm_release(allocator, part->instances);
    part->instances = instances;
    part->count = kept;
    for (int32_t i = 0; i < kept; i++) {
        const loam_vec3 at = foot_of(part, &instances[i]);
        const loam_box feet = i == 0 ? (loam_box){at, at} : part->feet;
        part->feet = (loam_box){{MIN(feet.min.x, at.x), MIN(feet.min.y, at.y), MIN(feet.min.z, at.z)},
                                {MAX(feet.max.x, at.x), MAX(feet.max.y, at.y), MAX(feet.max.z, at.z)}};
    }
    return true;
}

static loam_rect area_to_list(const listing_job *job, const stand *part)
{
    const loam_rect whole = area_of(job->trees, part);
    return part->is_listed ? rect_overlap(whole, area_round(&job->land->info, part->stale, SAMPLE_REACH + 1)) : whole;
}

static bool list_stand(void *context, int32_t index, loam_error *error)
{
    const listing_job *job = context;
    const grove *trees = job->trees;
    stand *part = job->stands[index];
    loam_error failure;
    loam_instance *listed = lm_allocate(job->shown->allocator, (size_t)trees->most_in_stand, sizeof *listed, &failure);
    const int64_t count = listed ? loam_scatter_list(job->shown->world, trees->terrain, trees->rule,
                                                     area_to_list(job, part), listed, trees->most_in_stand, &failure)
                                 : -1;
    // The caves under ground that is ready may be in a file that has yet to come. The frame is drawn without these.
    if (count < 0 && !loam_stream_may_wait(job->shown->world) &&
        (failure.code == LOAM_ERROR_PENDING || failure.code == LOAM_ERROR_MISSING || failure.code == LOAM_ERROR_FILE)) {
        lm_release(job->shown->allocator, listed);
        return true;
    }
    part->is_listed = count >= 0 && replace_instances(job, part, listed, MIN(count, trees->most_in_stand), &failure);
    part->stale = (loam_window){0};
    part->is_uploaded = false;
    memset(part->stamped, 0, sizeof part->stamped);
    part->biome_hash = hash_biomes(trees, part, &job->land->info);
    lm_release(job->shown->allocator, listed);
    return part->is_listed || pass_error(error, &failure);
}

static bool is_due(const stand *part)
{
    return !part->is_listed || part->stale.width > 0;
}

static bool may_be_seen(const grove *trees, const stand *part, const scene_terrain *land, const pass_view *view,
                        double margin, double radius)
{
    const loam_terrain_info *info = &land->info;
    const loam_rect area = area_of(trees, part);
    if (info->domain == LOAM_DOMAIN_BOUNDED &&
        (area.max.x < info->corner.x || area.max.z < info->corner.z || area.min.x > info->corner.x + info->size.x ||
         area.min.z > info->corner.z + info->size.z)) {
        return false;
    }
    const loam_box box = {{area.min.x - margin, info->low - margin, area.min.z - margin},
                          {area.max.x + margin, info->high + margin, area.max.z + margin}};
    return lm_distance_to_box(box, land->viewer.local) < radius && lm_view_sees_box(view, &info->transform, box);
}

static int by_distance(const void *first, const void *second)
{
    const stand *const *a = first, *const *b = second;
    return ((*a)->distance > (*b)->distance) - ((*a)->distance < (*b)->distance);
}

// Keeps, of the job's stands, the nearest few whose ground is there, and asks for that of the next.
static int32_t choose_ready(listing_job *job, int32_t count)
{
    const scene_terrain *land = job->land;
    for (int32_t i = 0; i < count; i++) {
        const loam_vec3 gap = vec3_subtract(middle_of(job->trees, job->stands[i]), land->viewer.local);
        job->stands[i]->distance = hypot(gap.x, gap.z);
    }
    qsort(job->stands, (size_t)count, sizeof(stand *), by_distance);
    int32_t ready = 0;
    for (int32_t i = 0; i < count && ready < MOST_LISTED_AT_ONCE && i - ready < MOST_ASKED_FOR; i++) {
        if (loam_scatter_is_ready(job->shown->world, land->handle, area_to_list(job, job->stands[i]))) {
            job->stands[ready++] = job->stands[i];
        }
    }
    return ready;
}

int32_t lm_grove_stands(grove *trees, scene *shown, const scene_terrain *land, const pass_view *view, double margin,
                        double radius, stand *found[GROVE_STANDS], loam_error *error)
{
    const int64_t first_x = floor_to_int(land->viewer.local.x / trees->stand_size) - STANDS_IN_RADIUS;
    const int64_t first_z = floor_to_int(land->viewer.local.z / trees->stand_size) - STANDS_IN_RADIUS;
    stand *listed[GROVE_STANDS] = {NULL};
    listing_job job = {trees, shown, land, listed};
    int32_t count = 0, due = 0;
    for (int64_t z = first_z; z <= first_z + 2 * STANDS_IN_RADIUS; z++) {
        for (int64_t x = first_x; x <= first_x + 2 * STANDS_IN_RADIUS; x++) {
            stand *part = &trees->stands[wrap_index(z, GROVE_SIDE) * GROVE_SIDE + wrap_index(x, GROVE_SIDE)];
            if (part->x != x || part->z != z) {
                part->is_listed = false;
                part->count = 0;
            }
            part->x = x;
            part->z = z;
            if (part->is_listed || may_be_seen(trees, part, land, view, margin, radius)) {
                found[count++] = part;
                if (is_due(part)) {
                    listed[due++] = part;
                }
            }
        }
    }
    const int32_t ready = loam_stream_may_wait(shown->world) ? due : choose_ready(&job, due);
    shown->pending += due - ready;
    shown->arrivals += !loam_stream_may_wait(shown->world) && ready > 0;
    int64_t samples = 0;
    for (int32_t i = 0; i < ready; i++) {
        const loam_window cells = cells_under(&land->info, area_to_list(&job, job.stands[i]));
        samples += (int64_t)cells.width * cells.depth;
    }
    if (ready > 0 && !lm_parallel_for(jobs_for(shown, samples), ready, list_stand, &job, error)) {
        return -1;
    }
    for (int32_t i = 0; i < ready; i++) {
        shown->pending += is_due(job.stands[i]);
    }
    static const loam_transform world = {.x_axis = {1, 0, 0}, .y_axis = {0, 1, 0}, .z_axis = {0, 0, 1}};
    const loam_vec3 around = {margin, margin, margin};
    int32_t kept = 0;
    for (int32_t i = 0; i < count; i++) {
        const loam_box box = {vec3_subtract(found[i]->feet.min, around), vec3_add(found[i]->feet.max, around)};
        found[i]->distance = lm_distance_to_box(found[i]->feet, shown->camera.eye);
        found[kept] = found[i];
        kept += found[i]->count > 0 && found[i]->distance < radius && lm_view_sees_box(view, &world, box);
    }
    qsort(found, (size_t)kept, sizeof(stand *), by_distance);
    return kept;
}

void lm_grove_free(grove *trees, const gl_api *gl, const loam_allocator *allocator)
{
    for (stand *part = trees->stands; part < trees->stands + GROVE_STANDS; part++) {
        gl->DeleteBuffers(1, &part->buffer);
        lm_release(allocator, part->instances);
    }
    lm_release(allocator, trees->regions);
    lm_release(allocator, trees);
}
