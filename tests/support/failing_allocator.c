#include "support/failing_allocator.h"

#include "base/fields/fields.h"
#include "base/hash.h"
#include "base/memory.h"

#include <cJSON.h>
#include <errno.h>
#include <stdio.h>

enum {
    MOST_TERRAINS = 8,
    MOST_REGIONS = 8,
    SIDE = 80,
    VOXEL_SIDE = 12,
    MOST_ALLOCATIONS = 1 << 14,
    /// A saved terrain's properties take thousands of cJSON's allocations, which one loop makes. Unless
    /// LOAM_EVERY_ALLOCATION is set, only the last LAST_OF_JSON of them fail, and one in JSON_STRIDE of the rest.
    LAST_OF_JSON = 40,
    JSON_STRIDE = 127
};

// The allocator's state is global, because cJSON's hooks take no context.
static struct {
    int64_t requests, live;
    int64_t first_refused, last_refused;
    bool is_of_world[MOST_ALLOCATIONS]; ///< False for cJSON's. Indexed by request number, modulo the size.
} ledger;

static void *allocate_plainly(size_t size)
{
    ledger.is_of_world[++ledger.requests % MOST_ALLOCATIONS] = false;
    if (ledger.requests >= ledger.first_refused && ledger.requests <= ledger.last_refused) {
        errno = ENOMEM;
        return NULL;
    }
    ledger.live++;
    return malloc(size);
}

static void release_plainly(void *block)
{
    ledger.live -= block != NULL;
    free(block);
}

static void *allocate(void *context, size_t size)
{
    (void)context;
    void *block = allocate_plainly(size);
    ledger.is_of_world[ledger.requests % MOST_ALLOCATIONS] = true;
    return block;
}

static void release(void *context, void *block)
{
    (void)context;
    release_plainly(block);
}

static bool skip_sync(void *context, const char *path, loam_error *error)
{
    (void)context;
    (void)path;
    (void)error;
    return true;
}

int64_t failing_allocator_requests(void)
{
    return ledger.requests;
}

loam_world_desc failing_allocator_desc(void)
{
    loam_world_desc desc = loam_world_defaults();
    desc.threads = 1;
    desc.stream_threads = 0;
    desc.allocator = (loam_allocator){.allocate = allocate, .release = release, .context = NULL};
    desc.files = loam_system_files();
    desc.files.sync = skip_sync;
    return desc;
}

test_path trial_path(const char *name)
{
    char inside[256];
    snprintf(inside, sizeof inside, "trial/%s", name);
    return scratch_path(inside);
}

typedef struct listing {
    const char *folder;
    uint64_t hash;
} listing;

static uint64_t hash_of_path(const char *path);

static void add_entry(void *visitor, const char *name)
{
    listing *list = visitor;
    char path[2048];
    snprintf(path, sizeof path, "%s/%s", list->folder, name);
    list->hash += lm_hash(name, strlen(name), hash_of_path(path));
}

static uint64_t hash_of_path(const char *path)
{
    const loam_file_hooks files = loam_system_files();
    listing list = {path, 1};
    uint64_t size = 0;
    if (!files.list(NULL, path, add_entry, &list, NULL) && files.measure(NULL, path, &size, NULL)) {
        char *bytes = malloc(size + 1);
        require(bytes && files.read(NULL, path, 0, bytes, size, NULL));
        list.hash = lm_hash(bytes, size, 0);
        free(bytes);
    }
    return list.hash;
}

// Hashes the samples near the local origin by reading them, so as not to trust the stored hashes.
static uint64_t hash_of_samples(const loam_world *world, loam_terrain land, const loam_terrain_info *info)
{
    static loam_layer_mix samples[SIDE * SIDE];
    uint64_t hash = 0;
    if (info->kind == LOAM_KIND_VOXEL) {
        const loam_block block = {(int64_t)(-info->corner.x / info->cell.x) - VOXEL_SIDE / 2,
                                  (int64_t)(-info->corner_y / info->cell_y) - VOXEL_SIDE / 2,
                                  (int64_t)(-info->corner.z / info->cell.z) - VOXEL_SIDE / 2,
                                  VOXEL_SIDE,
                                  VOXEL_SIDE,
                                  VOXEL_SIDE};
        float densities[VOXEL_SIDE * VOXEL_SIDE * VOXEL_SIDE];
        require(loam_read_densities(world, land, 0, block, densities, NULL));
        return lm_hash(densities, sizeof densities, 0);
    }
    const loam_window window = {0, 0, info->samples.x ? SIDE : 8, 8};
    for (loam_channel channel = 0; channel <= LOAM_CHANNEL_CLEARED; channel++) {
        memset(samples, 0, sizeof samples);
        require(loam_read_samples(world, land, channel, 0, window, samples, NULL));
        hash = lm_hash(samples, (size_t)window.width * (size_t)window.depth * sizeof *samples, hash);
    }
    return hash;
}

static uint64_t hash_of_terrain(const loam_world *world, loam_terrain land, bool reads_ground)
{
    const loam_terrain_info info = info_of(world, land);
    loam_properties properties = loam_properties_defaults();
    require(loam_terrain_get_properties(world, land, &properties, NULL));
    loam_biome_region regions[MOST_REGIONS];
    uint64_t hash = hash_mix(hash_mix(info.hash, info.revision), hash_mix(land.id, info.holes));
    const int32_t count = loam_biome_list(world, land, regions, MOST_REGIONS, NULL);
    for (int32_t i = 0; i < count && i < MOST_REGIONS; i++) {
        hash = hash_mix(hash, hash_mix(regions[i].id, lm_fields_hash(loam_biome_region_fields(), &regions[i])));
    }
    hash = hash_mix(hash, lm_fields_hash(loam_properties_fields(), &properties));
    return reads_ground ? hash_mix(hash, hash_of_samples(world, land, &info)) : hash;
}

// Reading ground is optional because it brings chunks into memory, which changes what the next call allocates.
static uint64_t fingerprint(const stage *on, bool reads_ground)
{
    uint64_t hash = hash_mix((uint64_t)loam_batch_get_reach(on->batch).edits, on->stroke != NULL);
    hash = on->delta ? lm_hash(on->delta->bytes, on->delta->size, hash) : hash;
    if (!on->world) {
        return hash;
    }
    const loam_history_info history = loam_history_get_info(on->world);
    hash = hash_mix(hash_mix(hash, loam_world_get_stats(on->world).revision),
                    hash_mix((uint64_t)history.undo_steps, (uint64_t)history.redo_steps));
    loam_terrain terrains[MOST_TERRAINS];
    const int32_t count = loam_terrain_list(on->world, terrains, MOST_TERRAINS);
    for (int32_t i = 0; i < count; i++) {
        hash = hash_mix(hash, hash_of_terrain(on->world, terrains[i], reads_ground));
    }
    return hash;
}

typedef struct outcome {
    uint64_t facts, ground, files, manifest;
} outcome;

static uint64_t hash_of_manifest(void)
{
    return hash_of_path(trial_path(TRIAL_WORLD "/world.json").text);
}

static outcome outcome_of(const stage *on)
{
    return (outcome){fingerprint(on, false), fingerprint(on, true), hash_of_path(trial_path("").text),
                     hash_of_manifest()};
}

typedef struct run {
    trial tried;
    stage on;
    outcome before, after;
    int64_t allocation;
    bool is_lasting;
    bool is_of_world[MOST_ALLOCATIONS];
} run;

static void expect(const run *work, bool holds, const char *fault, const char *detail)
{
    if (!holds) {
        char text[256];
        snprintf(text, sizeof text, "%s, with allocation %lld%s failing, %s", work->tried.name,
                 (long long)work->allocation, work->is_lasting ? " and all after it" : "", fault);
        check_failed(text, detail, __FILE__, __LINE__);
    }
}

static void set_up(run *work)
{
    const test_path folder = trial_path("");
    remove_tree(folder.text);
    require(loam_system_files().make_folder(NULL, folder.text, NULL));
    work->on = (stage){.desc = failing_allocator_desc(), .given = work->tried.given};
    work->on.desc.memory_budget = work->tried.budget ? work->tried.budget : work->on.desc.memory_budget;
    loam_error error;
    expect(work, !work->tried.prepare || work->tried.prepare(&work->on, &error), "was not prepared", error.message);
}

static void tear_down(run *work)
{
    loam_stroke_end(work->on.stroke);
    loam_batch_destroy(work->on.batch);
    loam_delta_destroy(work->on.delta);
    loam_world_destroy(work->on.world);
    expect(work, ledger.live == 0, "leaked", "");
}

// Checks that the failures did no lasting harm: repeating the call must give the result of an undisturbed run.
static void finish(run *work, bool is_done)
{
    loam_error error;
    if (!is_done) {
        expect(work, fingerprint(&work->on, true) == work->before.ground, "changed the ground", "");
        expect(work, work->tried.call(&work->on, &error), "could not be made again", error.message);
    }
    const outcome found = outcome_of(&work->on);
    expect(work, found.ground == work->after.ground, "led to another world", is_done ? "at once" : "when made again");
    expect(work, found.files == work->after.files, "led to other files", is_done ? "at once" : "when made again");
    tear_down(work);
}

static bool call_with_failures(run *work)
{
    loam_error error = {LOAM_OK, "no error was set"};
    ledger.first_refused = ledger.requests + work->allocation;
    ledger.last_refused = work->is_lasting ? INT64_MAX : ledger.first_refused;
    const bool is_done = work->tried.call(&work->on, &error);
    ledger.last_refused = 0;
    if (!is_done) {
        expect(work, error.code == LOAM_ERROR_MEMORY && strstr(error.message, "memory"), "gave another cause",
               error.message);
        expect(work, fingerprint(&work->on, false) == work->before.facts, "changed the world", error.message);
        expect(work, work->tried.leaves_files || hash_of_path(trial_path("").text) == work->before.files,
               "changed files", error.message);
        expect(work, hash_of_manifest() == work->before.manifest, "changed the saved world", error.message);
    }
    return is_done;
}

static bool is_to_fail(const run *work, int64_t count)
{
    const int64_t number = work->allocation;
    return work->is_of_world[number] || number == count || getenv("LOAM_EVERY_ALLOCATION") ||
           (!work->is_lasting && (count - number < LAST_OF_JSON || number % JSON_STRIDE == 0));
}

// The stage is set up afresh only where a failure has left it holding more or less, such as a chunk that was read.
static void fail_in_turn(run *work, int64_t count)
{
    bool is_set_up = false;
    for (work->allocation = 1; work->allocation <= count; work->allocation++) {
        if (!is_to_fail(work, count)) {
            continue;
        }
        if (!is_set_up) {
            set_up(work);
        }
        const int64_t live = ledger.live;
        const bool is_done = call_with_failures(work);
        is_set_up = !is_done && ledger.live == live && work->allocation < count &&
                    (!work->tried.leaves_files || hash_of_path(trial_path("").text) == work->before.files);
        if (!is_set_up) {
            finish(work, is_done);
        }
    }
}

void fail_each_allocation(trial tried)
{
    cJSON_InitHooks(&(cJSON_Hooks){allocate_plainly, release_plainly});
    ledger.live = ledger.last_refused = 0;
    run work = {.tried = tried};
    set_up(&work);
    work.before = outcome_of(&work.on);
    tear_down(&work);

    set_up(&work);
    loam_error error;
    const int64_t start = ledger.requests;
    expect(&work, tried.call(&work.on, &error), "failed", error.message);
    const int64_t count = ledger.requests - start;
    expect(&work, count > 0 && count < MOST_ALLOCATIONS, "allocates nothing, or too often to try", "");
    for (int64_t i = 1; i <= count; i++) {
        work.is_of_world[i] = ledger.is_of_world[(start + i) % MOST_ALLOCATIONS];
    }
    work.after = outcome_of(&work.on);
    tear_down(&work);

    fail_in_turn(&work, count);
    work.is_lasting = true;
    fail_in_turn(&work, count);
    cJSON_InitHooks(NULL);
}
