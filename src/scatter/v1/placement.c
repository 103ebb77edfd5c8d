// Version 1 of scatter placement: a jittered grid. No change in this folder may move an instance or alter its id.
//
// Each cell of a lattice holds one candidate. It may lie anywhere in its cell, unless that could crowd a neighbour, in
// which case it keeps half the spacing from the cell's sides. That gives both the density and the least spacing of a
// Poisson-disc pattern, from hashes alone. Patch noise and the ground then decide which candidates become instances.
#include "scatter/placement.h"

#include "base/error.h"
#include "base/hash.h"
#include "query/ground.h"

enum {
    /// Below its rule, an id has this many bits for each of its lattice cell's x and z.
    INDEX_BITS = ID_RULE_SHIFT / 2
};

typedef struct lattice {
    const scatter_site *site;
    loam_vec2 pitch;            ///< Metres along the sides of a cell.
    int64_t period_x, period_z; ///< In lattice cells, on a torus. Otherwise 0.
    double least_normal_y;      ///< That of the steepest ground allowed.
} lattice;

static lattice lattice_of(const scatter_site *site)
{
    const double pitch = MAX(10 / sqrt(MAX(site->rule.density, 1e-12)), site->rule.spacing);
    lattice places = {site, {pitch, pitch}, .least_normal_y = lm_cos_degrees(site->rule.steepest)};
    if (site->info.domain == LOAM_DOMAIN_TORUS) {
        const loam_vec2 size = site->info.size;
        places.period_x = MAX(floor_to_int(size.x / pitch), 1);
        places.period_z = MAX(floor_to_int(size.z / pitch), 1);
        places.pitch = (loam_vec2){size.x / (double)places.period_x, size.z / (double)places.period_z};
    }
    return places;
}

// One of the four random numbers, from 0 to 1, that a hash holds.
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
    return hash_mix(hash_mix(places->site->rule.seed, (uint64_t)wrapped(x, places->period_x)),
                    (uint64_t)wrapped(z, places->period_z));
}

// A random offset from the cell's corner, in metres, that keeps `margin` from its sides.
static loam_vec2 offset_in_cell(const lattice *places, uint64_t hash, double margin)
{
    return (loam_vec2){margin + unit_of(hash, 0) * MAX(places->pitch.x - 2 * margin, 0),
                       margin + unit_of(hash, 1) * MAX(places->pitch.z - 2 * margin, 0)};
}

// A candidate's offset in its cell. It is tested against both places that each neighbour might take, so that no
// neighbour's own choice needs to be known.
static loam_vec2 place_in_cell(const lattice *places, int64_t x, int64_t z, uint64_t hash)
{
    const double spacing = places->site->rule.spacing;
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
    double sum = 0, amplitude = 1, size = places->site->rule.patch_size;
    for (uint64_t octave = 0; octave < 3; octave++, amplitude *= 0.6, size /= 2.7) {
        const noise_axis across = axis_at(x + 977 * (int64_t)octave, places->period_x, places->pitch.x / size);
        const noise_axis down = axis_at(z + 613 * (int64_t)octave, places->period_z, places->pitch.z / size);
        for (int i = 0; i < 4; i++) {
            const uint64_t hash = hash_mix(
                hash_mix(places->site->rule.seed + (octave << 32), (uint64_t)(i & 1 ? across.second : across.first)),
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
    const double cover = places->site->rule.cover;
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
    const double top = places->site->rule.heights[1], band = (top - MAX(places->site->rule.heights[0], 0)) / 4;
    return band > 0 ? CLAMP((top - (y - places->site->sea_level)) / band, 0, 1) : 1;
}

// LOAM_NO_GROUND where the ground does not suit the rule. `threshold` is a random number from 0 to 1. The cheapest
// tests come first.
static loam_status suitability(const lattice *places, const loam_ground *ground, double threshold)
{
    const loam_scatter_rule *rule = &places->site->rule;
    const double x = ground->point.x, z = ground->point.z, height = ground->point.y - places->site->sea_level;
    if (ground->normal.y < places->least_normal_y || height < rule->heights[0] || height > rule->heights[1] ||
        vigour_at(places, ground->point.y) <= threshold || (places->site->has_sea && height <= 0) ||
        loam_water_depth_at(places->site->world, places->site->terrain, x, z) > 0 ||
        (rule->biome[0] &&
         loam_biome_weight_at(places->site->world, places->site->terrain, rule->biome, x, z) <= threshold)) {
        return LOAM_NO_GROUND;
    }
    if (rule->layer == LOAM_FOOTING_ANYWHERE) {
        return LOAM_EXACT;
    }
    const loam_layers layers = loam_layers_at(places->site->world, places->site->terrain, x, z);
    return layers.status == LOAM_FAILED || footing_weight(rule->layer, &layers) > 0.5 ? layers.status : LOAM_NO_GROUND;
}

// The ground at full detail. In a world whose queries never wait, reading the samples does wait, and pages them in for
// the queries that follow.
static loam_ground exact_ground(const lattice *places, loam_vec3 local, loam_vec3 point, loam_error *error)
{
    const loam_ground ground = loam_ground_at(places->site->world, places->site->terrain, point.x, point.z);
    if (ground.status != LOAM_COARSE && ground.status != LOAM_FAILED) {
        return ground;
    }
    const loam_terrain_info *info = &places->site->info;
    const loam_window window = {floor_to_int((local.x - info->corner.x) / info->cell.x) - 1,
                                floor_to_int((local.z - info->corner.z) / info->cell.z) - 1, 4, 4};
    float heights[16];
    return loam_read_heights(places->site->world, places->site->terrain, window, heights, error)
               ? lm_exact_ground(places->site->world, places->site->terrain, (loam_vec2){point.x, point.z}, error)
               : (loam_ground){.status = LOAM_FAILED};
}

// The stump that felling a candidate leaves. All its copies on a torus share one stump.
static stump stump_in_cell(const lattice *places, int64_t x, int64_t z, loam_vec2 offset)
{
    const loam_vec2 corner = places->site->info.corner;
    return lm_stump_at(&places->site->land->grid,
                       (loam_vec2){corner.x + (double)wrapped(x, places->period_x) * places->pitch.x + offset.x,
                                   corner.z + (double)wrapped(z, places->period_z) * places->pitch.z + offset.z});
}

// Decides whether a cell's candidate stands in the area, and describes it. LOAM_NO_GROUND means that it does not.
static loam_status try_cell(const lattice *places, int64_t x, int64_t z, loam_rect area, loam_instance *instance,
                            loam_error *error)
{
    const loam_scatter_rule *rule = &places->site->rule;
    const uint64_t hash = cell_hash(places, x, z), traits = hash_mix(hash, 1);
    const double weight = patch_weight(places, x, z);
    if (weight <= unit_of(hash, 2)) {
        return LOAM_NO_GROUND;
    }
    const loam_vec2 offset = place_in_cell(places, x, z, hash);
    const loam_vec3 local = {places->site->info.corner.x + (double)x * places->pitch.x + offset.x, 0,
                             places->site->info.corner.z + (double)z * places->pitch.z + offset.z};
    if (local.x < area.min.x || local.x >= area.max.x || local.z < area.min.z || local.z >= area.max.z) {
        return LOAM_NO_GROUND;
    }
    bool is_felled = false;
    loam_error failure;
    if (!lm_is_felled_or_cleared(places->site->land, NULL, places->site->index, stump_in_cell(places, x, z, offset),
                                 &is_felled, &failure)) {
        lm_world_report(places->site->world, &failure);
        pass_error(error, &failure);
        return LOAM_FAILED;
    }
    if (is_felled) {
        return LOAM_NO_GROUND;
    }
    const loam_vec3 point = loam_to_world(&places->site->info.transform, local);
    const loam_ground ground = exact_ground(places, local, point, error);
    const loam_status status =
        loam_has_ground(ground.status) ? suitability(places, &ground, unit_of(hash, 3)) : ground.status;
    // Those at the edge of a patch are smaller.
    const double growth = unit_of(traits, 0) * (0.5 + 0.5 * weight) * vigour_at(places, ground.point.y);
    const double scale = rule->scale[0] + (rule->scale[1] - rule->scale[0]) * growth;
    const uint64_t mask = ((uint64_t)1 << INDEX_BITS) - 1;
    *instance = (loam_instance){
        .id = (uint64_t)places->site->index << ID_RULE_SHIFT |
              ((uint64_t)wrapped(x, places->period_x) & mask) << INDEX_BITS |
              ((uint64_t)wrapped(z, places->period_z) & mask),
        .position = {point.x, ground.point.y - rule->sink * scale, point.z},
        .up = vec3_normalise(vec3_add(vec3_scale(ground.normal, rule->align), (loam_vec3){0, 1 - rule->align, 0})),
        .turn = (float)(360 * unit_of(traits, 1)),
        .scale = (float)scale};
    return status;
}

static int64_t list_instances(const scatter_site *site, loam_rect area, loam_instance *instances, int64_t capacity,
                              loam_error *error)
{
    const lattice places = lattice_of(site);
    const loam_vec2 corner = site->info.corner, pitch = places.pitch;
    const int64_t first_x = floor_to_int((area.min.x - corner.x) / pitch.x),
                  last_x = floor_to_int((area.max.x - corner.x) / pitch.x);
    const int64_t first_z = floor_to_int((area.min.z - corner.z) / pitch.z),
                  last_z = floor_to_int((area.max.z - corner.z) / pitch.z);
    int64_t count = 0;
    loam_error failure = {LOAM_ERROR_DAMAGED, "the log says why"};
    for (int64_t z = first_z; z <= last_z; z++) {
        for (int64_t x = first_x; x <= last_x; x++) {
            loam_instance instance;
            const loam_status status = try_cell(&places, x, z, area, &instance, &failure);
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

static double count_candidates(const scatter_site *site, loam_vec2 size)
{
    return cells_within(lattice_of(site).pitch, size);
}

// Sign-extends the lowest INDEX_BITS bits.
static int64_t index_in_id(uint64_t bits)
{
    return (int64_t)(bits << (64 - INDEX_BITS)) >> (64 - INDEX_BITS);
}

static bool locate(const scatter_site *site, uint64_t id, loam_vec2 *place, stump *felled)
{
    const lattice places = lattice_of(site);
    const loam_vec2 corner = site->info.corner, cell = site->info.cell;
    const int64_t x = index_in_id(id >> INDEX_BITS), z = index_in_id(id);
    const loam_vec2 offset = place_in_cell(&places, x, z, cell_hash(&places, x, z));
    *place =
        (loam_vec2){corner.x + (double)x * places.pitch.x + offset.x, corner.z + (double)z * places.pitch.z + offset.z};
    if (MAX(fabs(place->x - corner.x) / cell.x, fabs(place->z - corner.z) / cell.z) >= (double)ENDLESS_REACH) {
        return false;
    }
    *felled = stump_in_cell(&places, x, z, offset);
    return true;
}

const scatter_placement lm_scatter_placement_v1 = {
    .count_candidates = count_candidates,
    .list = list_instances,
    .locate = locate,
};
