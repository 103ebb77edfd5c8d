// The public calls that list and describe terrains and their chunks.
#include "base/error.h"
#include "base/fields/fields.h"
#include "world/properties/sea.h"
#include "world/terrain.h"

int32_t loam_terrain_list(const loam_world *world, loam_terrain *terrains, int32_t capacity)
{
    if (!world) {
        return 0;
    }
    const reader scope = reader_begin(world);
    const terrain_list *list = world->terrains;
    const int32_t count = list->count;
    for (int32_t i = 0; i < count && i < capacity; i++) {
        terrains[i].id = list->items[i]->id;
    }
    reader_end(&scope);
    return count;
}

loam_terrain loam_terrain_find(const loam_world *world, const char *name)
{
    loam_terrain found = {0};
    if (!world || !name) {
        return found;
    }
    const reader scope = reader_begin(world);
    const terrain_list *list = world->terrains;
    for (int32_t i = 0; i < list->count && found.id == 0; i++) {
        const placement *placed = list->items[i]->placement;
        found.id = strcmp(placed->properties.name, name) == 0 ? list->items[i]->id : 0;
    }
    reader_end(&scope);
    return found;
}

bool loam_terrain_exists(const loam_world *world, loam_terrain handle)
{
    reader scope;
    const bool exists = lm_reader_begin_on(&scope, world, handle, NULL) != NULL;
    if (exists) {
        reader_end(&scope);
    }
    return exists;
}

void loam_terrain_info_init(loam_terrain_info *info, size_t size)
{
    memset(info, 0, size);
    info->struct_size = (uint32_t)size;
}

// Computes the extent of a local box along one world axis. `row` is that axis's row of the rotation matrix. The box may
// be infinite, so zero factors are skipped to avoid NaN.
static void project(loam_box local, double position, loam_vec3 row, double *least, double *most)
{
    const double ends[3][3] = {
        {row.x, local.min.x, local.max.x}, {row.y, local.min.y, local.max.y}, {row.z, local.min.z, local.max.z}};
    *least = *most = position;
    for (int32_t i = 0; i < 3; i++) {
        if (ends[i][0] != 0) {
            *least += ends[i][0] * ends[i][ends[i][0] > 0 ? 1 : 2];
            *most += ends[i][0] * ends[i][ends[i][0] > 0 ? 2 : 1];
        }
    }
}

static loam_box world_bounds(const loam_terrain_info *info)
{
    loam_box local = {{info->corner.x, info->low, info->corner.z},
                      {info->corner.x + info->size.x, info->high, info->corner.z + info->size.z}};
    if (info->domain == LOAM_DOMAIN_ENDLESS) {
        local.min.x = local.min.z = -INFINITY;
        local.max.x = local.max.z = INFINITY;
    }
    if (info->cell_y > 0) {
        const bool is_endless = info->domain == LOAM_DOMAIN_ENDLESS;
        local.min.y = is_endless ? -INFINITY : info->corner_y;
        local.max.y = is_endless ? INFINITY : info->corner_y + info->size_y;
    }
    const loam_transform *t = &info->transform;
    loam_box box;
    project(local, t->position.x, (loam_vec3){t->x_axis.x, t->y_axis.x, t->z_axis.x}, &box.min.x, &box.max.x);
    project(local, t->position.y, (loam_vec3){t->x_axis.y, t->y_axis.y, t->z_axis.y}, &box.min.y, &box.max.y);
    project(local, t->position.z, (loam_vec3){t->x_axis.z, t->y_axis.z, t->z_axis.z}, &box.min.z, &box.max.z);
    return box;
}

static loam_terrain_info describe(const terrain *land)
{
    const grid *shape = &land->grid;
    const voxel_lattice *lattice = &shape->lattice;
    const placement *placed = land->placement;
    loam_terrain_info info = {.kind = land->kind->id,
                              .domain = shape->domain,
                              .levels = land->levels,
                              .chunk_cells = chunk_cells_of(shape),
                              .samples_y = lattice->cells[1] + (lattice->cells[1] > 0),
                              .cell_y = lattice->cell[1],
                              .size_y = lattice->cells[1] * lattice->cell[1],
                              .corner_y = lattice->corner[1],
                              .caves = {land->child_id},
                              .parent = {land->parent_id},
                              .samples = grid_samples(shape),
                              .cell = shape->cell,
                              .size = {shape->cells.x * shape->cell.x, shape->cells.z * shape->cell.z},
                              .corner = shape->corner,
                              .transform = placed->transform,
                              .revision = land->revision,
                              .hash = lm_terrain_hash(land)};
    const height_range range = unpack_range(land->range);
    if (range.low <= range.high) {
        info.low = range.low;
        info.high = range.high;
    }
    info.sea = sea_of(land, placed, info.low);
    info.origin = loam_to_world(&info.transform, (loam_vec3){shape->corner.x, info.corner_y, shape->corner.z});
    info.bounds = world_bounds(&info);
    lm_mutex_lock(&land->world->pager.mutex);
    info.holes = land->holes;
    lm_mutex_unlock(&land->world->pager.mutex);
    return info;
}

bool loam_terrain_get_info(const loam_world *world, loam_terrain handle, loam_terrain_info *info, loam_error *error)
{
    reader scope;
    const terrain *land = lm_reader_begin_on(&scope, world, handle, error);
    if (!land) {
        return false;
    }
    const loam_terrain_info full = describe(land);
    reader_end(&scope);
    return lm_options_return(&full, sizeof full, info, "loam_terrain_info_defaults", error);
}

static double wrap_length(double value, double start, double period)
{
    const double rest = fmod(value - start, period);
    const double wrapped = start + (rest < 0 ? rest + period : rest);
    return wrapped < start + period ? wrapped : start;
}

loam_vec3 loam_terrain_wrap(const loam_world *world, loam_terrain handle, loam_vec3 point)
{
    reader scope;
    loam_error error;
    const terrain *land = lm_reader_begin_on(&scope, world, handle, &error);
    if (!land) {
        lm_world_report(world, &error);
        return point;
    }
    const grid *shape = &land->grid;
    if (shape->domain == LOAM_DOMAIN_TORUS && vec3_is_finite(point)) {
        const placement *placed = land->placement;
        loam_vec3 local = loam_to_local(&placed->transform, point);
        local.x = wrap_length(local.x, shape->corner.x, shape->cells.x * shape->cell.x);
        local.z = wrap_length(local.z, shape->corner.z, shape->cells.z * shape->cell.z);
        point = loam_to_world(&placed->transform, local);
    }
    reader_end(&scope);
    return point;
}

static bool describe_chunk(reader *scope, const terrain *land, loam_chunk_key key, loam_chunk_info *info,
                           loam_error *error)
{
    region_slots *slots = NULL;
    if (!lm_terrain_has_level(land, key.level, error)) {
        return false;
    }
    // Opening the region would mean waiting for a file. A closed region has not been edited, so its revision is 0, and
    // the terrain's height range bounds it.
    if (scope->world->streamer.never_waits && !open_slots_of(land, key) && terrain_has_chunk(land, key)) {
        const height_range whole = unpack_range(land->range);
        *info = (loam_chunk_info){.low = whole.low, .high = whole.high};
        return true;
    }
    if (!lm_slots_find(scope, land, key, &slots, error)) {
        return false;
    }
    // The revision is read before the data. If a commit comes in between, an old revision only makes the caller look
    // again, whereas a new revision with old data would hide the change.
    *info = (loam_chunk_info){.revision = slots ? slots->revisions[slot_of(key)] : 0};
    const height_range range = lm_slot_range(land, slots, key);
    info->low = range.low;
    info->high = range.high;
    info->hash = slots && key.level == 0 ? written_hash(slots->pages[slot_of(key)]) : 0;
    return true;
}

bool loam_chunk_get_info(const loam_world *world, loam_terrain handle, loam_chunk_key key, loam_chunk_info *info,
                         loam_error *error)
{
    reader scope;
    const terrain *land = lm_reader_begin_on(&scope, world, handle, error);
    if (!land) {
        return false;
    }
    const bool done = describe_chunk(&scope, land, key, info, error);
    reader_end(&scope);
    return done;
}

typedef bool change_visitor(void *context, loam_chunk_key key);

static bool visit_changed(const terrain *land, uint64_t since, change_visitor *visit, void *context)
{
    bool done = true;
    const region *area = NULL;
    lm_mutex_lock(&land->world->pager.mutex);
    FOR_EACH_IN_MAP (area, land->regions) {
        for (int32_t slot = 0; done && area->key.level == 0 && area->revision > since && slot < REGION_CHUNKS; slot++) {
            done = area->slots->revisions[slot] <= since || visit(context, key_in_region(area->key, slot));
        }
    }
    lm_mutex_unlock(&land->world->pager.mutex);
    return done;
}

static bool add_to_list(void *context, loam_chunk_key key)
{
    return lm_key_list_add(context, key, NULL);
}

bool lm_list_changed(const terrain *land, uint64_t since, key_list *keys, loam_error *error)
{
    return visit_changed(land, since, add_to_list, keys) ||
           FAIL(error, LOAM_ERROR_MEMORY, "out of memory while listing the chunks that changed");
}

// Counts every key, and stores those that fit in the caller's buffer.
static bool add_to_buffer(void *context, loam_chunk_key key)
{
    key_list *buffer = context;
    if (buffer->count < buffer->capacity) {
        buffer->keys[buffer->count] = key;
    }
    buffer->count++;
    return true;
}

int64_t loam_chunk_list_changed(const loam_world *world, loam_terrain handle, uint64_t since, loam_chunk_key *keys,
                                int64_t capacity, loam_error *error)
{
    reader scope;
    const terrain *land = lm_reader_begin_on(&scope, world, handle, error);
    if (!land) {
        return -1;
    }
    key_list buffer = {.keys = keys, .capacity = (size_t)MAX(capacity, 0)};
    visit_changed(land, since, add_to_buffer, &buffer);
    reader_end(&scope);
    return (int64_t)buffer.count;
}
