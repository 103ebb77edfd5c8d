// Each cell of a lattice holds one place. It may lie anywhere in its cell, unless that could crowd a neighbour: then
// it keeps half the spacing from the cell's sides. That holds both the density and the spacing, from hashes alone.
#include "scatter/scatter.h"

#include <loam/loam.h>

#include "base/error.h"
#include "base/hash.h"
#include "base/maths/window.h"
#include "query/ground.h"
#include "world/properties/sea.h"

#include <inttypes.h>

#define MOST_PLACES 1e9
#define FARTHEST_AREA 1e13

enum {
    /// An id is its rule, and then this many bits each of its lattice cell's x and z.
    INDEX_BITS = 29
};

typedef struct lattice {
    const loam_world *world;
    loam_terrain terrain;
    terrain *land; ///< Held while instances are listed.
    loam_terrain_info info;
    loam_scatter_rule rule;
    int32_t index;
    double sea_level;
    double least_upness; ///< The y of the normal on the steepest ground allowed.
    bool has_sea, is_on;
    loam_vec2 pitch;
    int64_t period_x, period_z; ///< In lattice cells, on a torus. Otherwise 0.
} lattice;

static double unit_of(uint64_t hash, int part)
{
    return (double)(hash >> (16 * part) & 0xffff) / 65536;
}

static int64_t wrapped(int64_t index, int64_t period)
{
    return period > 0 ? wrap_index(index, period) : index;
}

static uint64_t cell_hash(const lattice *places, int64_t x, int64_t z)
{
    return hash_mix(hash_mix(places->rule.seed, (uint64_t)wrapped(x, places->period_x)),
                    (uint64_t)wrapped(z, places->period_z));
}

// Metres from the cell's corner.
static loam_vec2 offset_in_cell(const lattice *places, uint64_t hash, double margin)
{
    return (loam_vec2){margin + unit_of(hash, 0) * MAX(places->pitch.x - 2 * margin, 0),
                       margin + unit_of(hash, 1) * MAX(places->pitch.z - 2 * margin, 0)};
}

static loam_vec2 place_in_cell(const lattice *places, int64_t x, int64_t z, uint64_t hash)
{
    const double spacing = places->rule.spacing;
    const loam_vec2 free = offset_in_cell(places, hash, 0);
    for (int i = 0; i < 9; i++) {
        const int across = i % 3 - 1, down = i / 3 - 1;
        const uint64_t neighbour = cell_hash(places, x + across, z + down);
        for (int held = 0; held < 2 && i != 4; held++) {
            const loam_vec2 other = offset_in_cell(places, neighbour, held * spacing / 2);
            const double gap_x = other.x + across * places->pitch.x - free.x;
            const double gap_z = other.z + down * places->pitch.z - free.z;
            if (gap_x * gap_x + gap_z * gap_z < spacing * spacing) {
                return offset_in_cell(places, hash, spacing / 2);
            }
        }
    }
    return free;
}

typedef struct noise_axis {
    int64_t first, second;
    double share;
} noise_axis;

static noise_axis axis_at(int64_t index, int64_t period, double cycles_in_cell)
{
    const int64_t cycles = period > 0 ? MAX(floor_to_int((double)period * cycles_in_cell + 0.5), 1) : 0;
    const double place =
        period > 0 ? (double)(wrap_index(index, period) * cycles) / (double)period : (double)index * cycles_in_cell;
    const int64_t first = floor_to_int(place);
    const double share = place - (double)first;
    return (noise_axis){first, wrapped(first + 1, cycles), share * share * (3 - 2 * share)};
}

// Value noise, spread about evenly from 0 to 1.
static double patch_noise(const lattice *places, int64_t x, int64_t z)
{
    double sum = 0, amplitude = 1, size = places->rule.patch_size;
    for (uint64_t octave = 0; octave < 3; octave++, amplitude *= 0.6, size /= 2.7) {
        const noise_axis across = axis_at(x + 977 * (int64_t)octave, places->period_x, places->pitch.x / size);
        const noise_axis down = axis_at(z + 613 * (int64_t)octave, places->period_z, places->pitch.z / size);
        for (int i = 0; i < 4; i++) {
            const uint64_t hash =
                hash_mix(hash_mix(places->rule.seed + (octave << 32), (uint64_t)(i & 1 ? across.second : across.first)),
                         (uint64_t)(i & 2 ? down.second : down.first));
            sum += amplitude * (unit_of(hash, 2) - 0.5) * (i & 1 ? across.share : 1 - across.share) *
                   (i & 2 ? down.share : 1 - down.share);
        }
    }
    return 0.5 + 0.5 * sum / sqrt(sum * sum + 0.09);
}

// Patches thin out at their edges, and a few stragglers stand between them.
static double patch_weight(const lattice *places, int64_t x, int64_t z)
{
    const double cover = places->rule.cover;
    return cover >= 1 ? 1 : CLAMP((cover - patch_noise(places, x, z)) * 5 + 0.5, 0.06 * cover * cover, 1);
}

static double footing_weight(loam_footing footing, const loam_layers *layers)
{
    if (footing == LOAM_FOOTING_TURF) {
        return layers->weights[LOAM_LAYER_GRASS] + layers->weights[LOAM_LAYER_DRY_GRASS];
    }
    return layers->weights[footing - LOAM_FOOTING_LAYER];
}

// From 1 down to 0 through the top quarter of a rule's heights, as at a tree line.
static double vigour_at(const lattice *places, double y)
{
    const double top = places->rule.heights[1], band = (top - MAX(places->rule.heights[0], 0)) / 4;
    return band > 0 ? CLAMP((top - (y - places->sea_level)) / band, 0, 1) : 1;
}

// The cheapest questions come first.
static loam_status suitability(const lattice *places, const loam_ground *ground, double luck)
{
    const loam_scatter_rule *rule = &places->rule;
    const double x = ground->point.x, z = ground->point.z, height = ground->point.y - places->sea_level;
    if (ground->normal.y < places->least_upness || height < rule->heights[0] || height > rule->heights[1] ||
        vigour_at(places, ground->point.y) <= luck || (places->has_sea && height <= 0) ||
        loam_water_depth_at(places->world, places->terrain, x, z) > 0 ||
        (rule->biome[0] && loam_biome_weight_at(places->world, places->terrain, rule->biome, x, z) <= luck)) {
        return LOAM_NO_GROUND;
    }
    if (rule->layer == LOAM_FOOTING_ANYWHERE) {
        return LOAM_EXACT;
    }
    const loam_layers layers = loam_layers_at(places->world, places->terrain, x, z);
    return layers.status == LOAM_FAILED || footing_weight(rule->layer, &layers) > 0.5 ? layers.status : LOAM_NO_GROUND;
}

// In a world whose queries never wait, reading the samples does, and brings them in for the later queries.
static loam_ground exact_ground(const lattice *places, loam_vec3 local, loam_vec3 point, loam_error *error)
{
    const loam_ground ground = loam_ground_at(places->world, places->terrain, point.x, point.z);
    if (ground.status != LOAM_COARSE && ground.status != LOAM_FAILED) {
        return ground;
    }
    const loam_terrain_info *info = &places->info;
    const loam_window window = {floor_to_int((local.x - info->corner.x) / info->cell.x) - 1,
                                floor_to_int((local.z - info->corner.z) / info->cell.z) - 1, 4, 4};
    float heights[16];
    return loam_read_heights(places->world, places->terrain, window, heights, error)
               ? lm_exact_ground(places->world, places->terrain, (loam_vec2){point.x, point.z}, error)
               : (loam_ground){.status = LOAM_FAILED};
}

// Every copy of a torus leaves the same one.
static stump stump_in_cell(const lattice *places, int64_t x, int64_t z, loam_vec2 offset)
{
    const loam_vec2 corner = places->info.corner;
    return lm_stump_at(&places->land->grid,
                       (loam_vec2){corner.x + (double)wrapped(x, places->period_x) * places->pitch.x + offset.x,
                                   corner.z + (double)wrapped(z, places->period_z) * places->pitch.z + offset.z});
}

static loam_status try_cell(const lattice *places, int64_t x, int64_t z, loam_rect area, loam_instance *instance,
                            loam_error *error)
{
    const loam_scatter_rule *rule = &places->rule;
    const uint64_t hash = cell_hash(places, x, z), traits = hash_mix(hash, 1);
    const double weight = patch_weight(places, x, z);
    if (weight <= unit_of(hash, 2)) {
        return LOAM_NO_GROUND;
    }
    const loam_vec2 offset = place_in_cell(places, x, z, hash);
    const loam_vec3 local = {places->info.corner.x + (double)x * places->pitch.x + offset.x, 0,
                             places->info.corner.z + (double)z * places->pitch.z + offset.z};
    if (local.x < area.min.x || local.x >= area.max.x || local.z < area.min.z || local.z >= area.max.z) {
        return LOAM_NO_GROUND;
    }
    bool is_down = false;
    loam_error failure;
    if (!lm_is_felled_or_cleared(places->land, NULL, places->index, stump_in_cell(places, x, z, offset), &is_down,
                                 &failure)) {
        lm_world_report(places->world, &failure);
        pass_error(error, &failure);
        return LOAM_FAILED;
    }
    if (is_down) {
        return LOAM_NO_GROUND;
    }
    const loam_vec3 point = loam_to_world(&places->info.transform, local);
    const loam_ground ground = exact_ground(places, local, point, error);
    const loam_status status =
        loam_has_ground(ground.status) ? suitability(places, &ground, unit_of(hash, 3)) : ground.status;
    // Those at the edge of a patch are smaller.
    const double growth = unit_of(traits, 0) * (0.5 + 0.5 * weight) * vigour_at(places, ground.point.y);
    const double scale = rule->scale[0] + (rule->scale[1] - rule->scale[0]) * growth;
    const uint64_t mask = ((uint64_t)1 << INDEX_BITS) - 1;
    *instance = (loam_instance){
        .id = (uint64_t)places->index << 2 * INDEX_BITS |
              ((uint64_t)wrapped(x, places->period_x) & mask) << INDEX_BITS |
              ((uint64_t)wrapped(z, places->period_z) & mask),
        .position = {point.x, ground.point.y - rule->sink * scale, point.z},
        .up = vec3_normalise(vec3_add(vec3_scale(ground.normal, rule->align), (loam_vec3){0, 1 - rule->align, 0})),
        .turn = (float)(360 * unit_of(traits, 1)),
        .scale = (float)scale};
    return status;
}

// Only what one rule needs, since the properties are large and this is done for every small area.
static bool read_settings(lattice *places, loam_scatter_mode *mode, loam_error *error)
{
    reader scope;
    const terrain *land = lm_reader_begin_on(&scope, places->world, places->terrain, error);
    if (!land) {
        return false;
    }
    const placement *placed = land->placement;
    const loam_properties *properties = &placed->properties;
    places->rule = properties->scatter.rules[places->index];
    places->sea_level = properties->look.sea_level;
    places->has_sea = is_flooded_by_sea(land, placed);
    *mode = properties->scatter.mode;
    reader_end(&scope);
    return true;
}

static bool open_lattice(lattice *places, loam_error *error)
{
    if (places->index < 0 || places->index >= LOAM_MAX_SCATTER_RULES) {
        return FAIL(error, LOAM_ERROR_ARGUMENT, "rule must be from 0 to %d, not %d", LOAM_MAX_SCATTER_RULES - 1,
                    places->index);
    }
    loam_generate_desc generator = loam_generate_defaults();
    places->info = loam_terrain_info_defaults();
    loam_scatter_mode mode;
    if (!loam_terrain_get_info(places->world, places->terrain, &places->info, error) ||
        !read_settings(places, &mode, error)) {
        return false;
    }
    places->least_upness = lm_cos_degrees(places->rule.steepest);
    places->is_on =
        places->info.kind == LOAM_KIND_HEIGHTFIELD && places->rule.density > 0 && places->rule.cover > 0 &&
        mode != LOAM_SCATTER_OFF &&
        (mode == LOAM_SCATTER_ON || loam_terrain_get_generator(places->world, places->terrain, &generator, NULL));
    const double pitch = MAX(10 / sqrt(MAX(places->rule.density, 1e-12)), places->rule.spacing);
    places->pitch = (loam_vec2){pitch, pitch};
    if (places->info.domain == LOAM_DOMAIN_TORUS) {
        const loam_vec2 size = places->info.size;
        places->period_x = MAX(floor_to_int(size.x / pitch), 1);
        places->period_z = MAX(floor_to_int(size.z / pitch), 1);
        places->pitch = (loam_vec2){size.x / (double)places->period_x, size.z / (double)places->period_z};
    }
    return true;
}

static double places_within(const lattice *places, loam_vec2 size)
{
    return (floor(MAX(size.x, 0) / places->pitch.x) + 2) * (floor(MAX(size.z, 0) / places->pitch.z) + 2);
}

int64_t loam_scatter_bound(const loam_world *world, loam_terrain handle, int32_t rule, loam_vec2 size)
{
    lattice places = {.world = world, .terrain = handle, .index = rule};
    return open_lattice(&places, NULL) && places.is_on ? (int64_t)fmin(places_within(&places, size), MOST_PLACES) : 0;
}

static bool limit_area(const lattice *places, loam_rect *area, loam_error *error)
{
    if (!(area->min.x <= area->max.x && area->min.z <= area->max.z)) {
        return FAIL(error, LOAM_ERROR_ARGUMENT, "the area must be numbers, with its least corner first");
    }
    const loam_vec2 corner = places->info.corner, size = places->info.size;
    if (places->info.domain == LOAM_DOMAIN_BOUNDED) {
        *area = (loam_rect){
            {CLAMP(area->min.x, corner.x, corner.x + size.x), CLAMP(area->min.z, corner.z, corner.z + size.z)},
            {CLAMP(area->max.x, corner.x, corner.x + size.x), CLAMP(area->max.z, corner.z, corner.z + size.z)}};
    }
    return (MAX(MAX(-area->min.x, -area->min.z), MAX(area->max.x, area->max.z)) < FARTHEST_AREA &&
            places_within(places, (loam_vec2){area->max.x - area->min.x, area->max.z - area->min.z}) <= MOST_PLACES) ||
           FAIL(error, LOAM_ERROR_ARGUMENT,
                "the area is too large or too far out to list its scatter; ask for it in parts");
}

static int64_t list_instances(const lattice *places, loam_rect area, loam_instance *instances, int64_t capacity,
                              loam_error *error)
{
    const loam_vec2 corner = places->info.corner, pitch = places->pitch;
    const int64_t first_x = floor_to_int((area.min.x - corner.x) / pitch.x),
                  last_x = floor_to_int((area.max.x - corner.x) / pitch.x);
    const int64_t first_z = floor_to_int((area.min.z - corner.z) / pitch.z),
                  last_z = floor_to_int((area.max.z - corner.z) / pitch.z);
    int64_t count = 0;
    loam_error failure = {LOAM_ERROR_DAMAGED, "the log says why"};
    for (int64_t z = first_z; places->is_on && z <= last_z; z++) {
        for (int64_t x = first_x; x <= last_x; x++) {
            loam_instance instance;
            const loam_status status = try_cell(places, x, z, area, &instance, &failure);
            if (status == LOAM_FAILED) {
                lm_error_prefix(&failure, "the ground under the scatter cannot be read");
                pass_error(error, &failure);
                return -1;
            }
            if (status != LOAM_NO_GROUND && instances && count < capacity) {
                instances[count] = instance;
            }
            count += status != LOAM_NO_GROUND;
        }
    }
    return count;
}

int64_t loam_scatter_list(const loam_world *world, loam_terrain handle, int32_t rule, loam_rect area,
                          loam_instance *instances, int64_t capacity, loam_error *error)
{
    lattice places = {
        .world = world, .terrain = handle, .index = rule, .land = lm_terrain_acquire(world, handle, error)};
    const int64_t count = places.land && open_lattice(&places, error) && limit_area(&places, &area, error)
                              ? list_instances(&places, area, instances, capacity, error)
                              : -1;
    lm_terrain_release(places.land);
    return count;
}

bool loam_scatter_is_ready(const loam_world *world, loam_terrain handle, loam_rect area)
{
    lattice places = {.world = world, .terrain = handle, .info = loam_terrain_info_defaults(), .pitch = {1, 1}};
    if (!loam_terrain_get_info(world, handle, &places.info, NULL) || !limit_area(&places, &area, NULL)) {
        return false;
    }
    return loam_window_is_ready(world, handle, 0, window_widened(cells_under(&places.info, area), 2));
}

static int64_t index_in_id(uint64_t bits)
{
    return (int64_t)(bits << (64 - INDEX_BITS)) >> (64 - INDEX_BITS);
}

bool lm_scatter_place(const loam_world *world, loam_terrain handle, uint64_t id, loam_vec2 *place, stump *felled,
                      loam_error *error)
{
    lattice places = {.world = world, .terrain = handle, .index = (int32_t)(id >> 2 * INDEX_BITS)};
    const bool has_rule = places.index < LOAM_MAX_SCATTER_RULES;
    places.land = lm_terrain_acquire(world, handle, error);
    bool done = places.land && (!has_rule || open_lattice(&places, error));
    if (done && has_rule) {
        const int64_t x = index_in_id(id >> INDEX_BITS), z = index_in_id(id);
        const loam_vec2 offset = place_in_cell(&places, x, z, cell_hash(&places, x, z));
        *place = (loam_vec2){places.info.corner.x + (double)x * places.pitch.x + offset.x,
                             places.info.corner.z + (double)z * places.pitch.z + offset.z};
        const bool is_near = MAX(fabs(place->x - places.info.corner.x) / places.info.cell.x,
                                 fabs(place->z - places.info.corner.z) / places.info.cell.z) < (double)ENDLESS_REACH;
        *felled = is_near ? stump_in_cell(&places, x, z, offset) : (stump){0};
        places.is_on = places.is_on && is_near && lm_grid_has_chunk(&places.land->grid, felled->key);
    }
    done = done &&
           (places.is_on || FAIL(error, LOAM_ERROR_MISSING, "no instance of this terrain has the id %016" PRIx64, id));
    lm_terrain_release(places.land);
    return done;
}

bool loam_scatter_find(const loam_world *world, loam_terrain handle, uint64_t id, loam_instance *instance,
                       loam_error *error)
{
    loam_vec2 place;
    stump felled;
    if (!lm_scatter_place(world, handle, id, &place, &felled, error)) {
        return false;
    }
    const loam_rect spot = {place, {nextafter(place.x, INFINITY), nextafter(place.z, INFINITY)}};
    const int64_t count = loam_scatter_list(world, handle, (int32_t)(id >> 2 * INDEX_BITS), spot, instance, 1, error);
    return count > 0 ||
           (count == 0 && FAIL(error, LOAM_ERROR_MISSING, "the instance %016" PRIx64 " does not stand now", id));
}
