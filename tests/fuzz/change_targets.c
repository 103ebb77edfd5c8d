// Fuzzes deltas and edit scripts, which may come from anyone. An input's first byte picks the world that they are for.
#include "fuzz/specimens.h"

#include "base/hash.h"
#include "delta/frames.h"
#include <inttypes.h>
#include <stdio.h>

/// Limits such as a server might set for its players.
#define MOST_SAMPLES 30000

/// The first byte of a delta's input picks its specimen, and with these bits another version of that.
enum {
    ON_PATCHED = 0x40,
    ON_AFTER = 0x80
};

/// A chunk of format 1, before its packed bytes.
typedef struct delta_chunk {
    int32_t x, y, z;
    uint32_t size;
    uint64_t hash;
} delta_chunk;

// The first chunk of the specimen's first terrain, as release 1.0.0 sent it.
static void append_format1_delta(fuzz_input *seed, const specimen *source)
{
    trial base;
    trial_begin(&base);
    trial_unpack(&base, source->before);
    require(trial_open(&base, TRIAL_FOLDER));
    char text[128];
    snprintf(text, sizeof text, "LOAMDLT1{\"id\": 1, \"chunks\": 1, \"base\": \"%016" PRIx64 "\"}",
             lm_world_find(base.world, (loam_terrain){1}, NULL)->baseline.format1_hash);
    append_bytes(seed, text, strlen(text) + 1);
    trial_end(&base);

    terrain *land = lm_world_find(source->opened.world, (loam_terrain){1}, NULL);
    uint8_t *packed = malloc(land->kind->largest_packed);
    byte_writer writer = {packed};
    reader scope = reader_begin(land->world);
    page *first = lm_terrain_page(&scope, land, (loam_chunk_key){0}, NULL);
    require(first && lm_page_pack(&scope, land, (loam_chunk_key){0}, first, &writer, NULL));
    const delta_chunk head = {.size = (uint32_t)(writer.next - packed), .hash = first->hash};
    reader_end(&scope);
    append_bytes(seed, &head, sizeof head);
    append_bytes(seed, packed, head.size);
    free(packed);
}

// The closing checksum is left off, and added to each input.
static void seed_deltas(seed_list *seeds)
{
    for (uint32_t i = 0; i < SPECIMEN_COUNT; i++) {
        const specimen *source = specimen_at(i);
        for (int32_t j = 0; j < 2 * COUNT_OF(source->deltas); j++) {
            const fuzz_input delta = source->deltas[j / 2];
            // An update does not load on a later version.
            if (j != 2 * UPDATE_OF_AREA + 1) {
                fuzz_input *seed = new_seed(seeds);
                append_bytes(seed, &(uint8_t){(uint8_t)(i | (j % 2 ? ON_PATCHED : 0))}, 1);
                append_bytes(seed, delta.bytes, delta.size - sizeof(uint64_t));
            }
        }
        fuzz_input *seed = new_seed(seeds);
        append_bytes(seed, &(uint8_t){(uint8_t)i}, 1);
        append_format1_delta(seed, source);
    }
}

// In a delta of format 1. Returns where the next terrain starts, or the end.
static size_t mend_terrain(const loam_world *world, fuzz_input delta, size_t start)
{
    const char *text = (const char *)delta.bytes + start;
    cJSON *entry = cJSON_Parse(text);
    const cJSON *id = cJSON_GetObjectItem(entry, "id"), *count = cJSON_GetObjectItem(entry, "chunks");
    const terrain *land = id ? lm_world_find(world, (loam_terrain){(uint32_t)id->valueint}, NULL) : NULL;
    size_t next = start + strlen(text) + 1;
    for (int32_t i = 0; land && count && i < count->valueint && next + sizeof(delta_chunk) <= delta.size; i++) {
        delta_chunk head;
        uint32_t holes = 0;
        memcpy(&head, delta.bytes + next, sizeof head);
        const size_t body = next + sizeof head, size = MIN(head.size, delta.size - body);
        mend_chunk(land, (loam_chunk_key){head.x, head.y, head.z, 0}, (fuzz_input){delta.bytes + body, size},
                   &head.hash, &holes);
        memcpy(delta.bytes + next, &head, sizeof head);
        next = body + size;
    }
    cJSON_Delete(entry);
    return next;
}

static void begin_with(trial *run, fuzz_input tar)
{
    trial_begin(run);
    trial_unpack(run, tar);
    require(trial_open(run, TRIAL_FOLDER));
}

static bool feed_delta(fuzz_input input)
{
    const specimen *source = specimen_at(input.bytes[0]);
    fuzz_input delta = {0};
    append_bytes(&delta, input.bytes + 1, input.size - (input.size > 0));
    const bool is_format1 = delta.size > DELTA_MARK_SIZE && delta.bytes[DELTA_MARK_SIZE - 1] == '1';
    for (size_t next = DELTA_MARK_SIZE; is_format1 && next < delta.size;) {
        next = mend_terrain(source->opened.world, delta, next);
    }
    append_bytes(&delta, &(uint64_t){lm_hash(delta.bytes, delta.size, 0)}, sizeof(uint64_t));

    trial run;
    begin_with(&run, input.bytes[0] & ON_AFTER     ? source->after
                     : input.bytes[0] & ON_PATCHED ? source->patched
                                                   : source->before);
    const uint64_t before = world_hash(run.world);
    loam_error error = {0};
    const bool accepted = explained(loam_delta_apply(run.world, delta.bytes, delta.size, &error), &error);
    require(accepted || world_hash(run.world) == before);
    if (accepted) {
        use_world(run.world);
        save_and_compare(&run, TRIAL_FOLDER);
    }
    trial_end(&run);
    free(delta.bytes);
    return accepted;
}

static void seed_scripts(seed_list *seeds)
{
    static const char *const texts[] = {
        "0[{\"tool\": \"road\", \"points\": [[2, 2], [30, 10, 6], [60, 3]], \"width\": 2, \"banks\": 1, \"curved\": "
        "true,"
        " \"closed\": false, \"layer\": \"gravel\", \"painted\": true}]",
        "2[{\"tool\": \"valley\", \"points\": [[2, 2], [90, 60], [150, 3]], \"width\": 9, \"banks\": 9, \"depth\": 2,"
        " \"curved\": false, \"closed\": true}]",
        "3[{\"tool\": \"road\", \"points\": [[9, 9], [20, 20]], \"width\": 1, \"banks\": 2, \"brush\": [9, 9, 8]}]",
        "0[{\"tool\": \"stamp\", \"rect\": [20, 0, 30, 8], \"heights\": [0, 1, 2, 3, 4, 5], \"samples\": [3, 2],"
        " \"centre\": [25, 4], \"size\": [8, 8], \"turn\": 30, \"scale\": 2, \"offset\": 1, \"mode\": \"max\", "
        "\"fade\": 1}]",
        "2[{\"tool\": \"noise\", \"seed\": 3, \"amplitude\": 5, \"base\": 1, \"wavelength\": 40, \"octaves\": 2, "
        "\"gain\": 0.5},"
        " {\"tool\": \"erode\", \"brush\": [9, 9, 30], \"strength\": 0.5, \"slumping\": 1, \"rest_angle\": 30, "
        "\"passes\": 2}]",
        "2[{\"tool\": \"landform\", \"rect\": [0, 0, 50, 50], \"shape\": \"dunes\", \"amplitude\": 9, \"base\": 0,"
        " \"feature_size\": 20, \"roughness\": 0.5, \"ridges\": 1, \"erosion\": 0, \"mode\": \"add\", \"feather\": 8}]",
        "0[{\"tool\": \"smooth\", \"brush\": [30, 4, 3], \"strength\": 1, \"reach\": 2}, {\"tool\": \"flat\", "
        "\"height\": 4,"
        " \"rect\": [3, 3, 5, 5]}, {\"tool\": \"unpaint\", \"strength\": 0.5}, {\"tool\": \"hole\", \"fill\": true}]",
        "1[{\"tool\": \"smooth\", \"brush\": [0, 0, 2]}, {\"tool\": \"flatten\", \"rect\": [1, 1, 3, 3], \"height\": "
        "1}]",
        "0[{\"tool\": \"biome\", \"brush\": [4, 4, 2], \"name\": \"forest\", \"remove\": true, \"fade\": 1},"
        " {\"tool\": \"water\", \"drain\": true}, {\"tool\": \"clear\", \"regrow\": true}, {\"tool\": \"excavate\","
        " \"box\": [3, 3, 3, 5, 5, 5], \"fill\": true, \"cell\": 1}]",
    };
    seed_texts(seeds, texts, COUNT_OF(texts));
    for (uint32_t i = 0; i < SPECIMEN_COUNT; i++) {
        fuzz_input *seed = new_seed(seeds);
        append_bytes(seed, &(char){(char)('0' + i)}, 1);
        append_text(seed, specimen_at(i)->edits);
    }
}

// Leaves what the batch would write of itself in `written`, if that is not NULL.
static bool run_script(loam_world *world, const char *json, fuzz_input *written)
{
    loam_error error = {0};
    loam_batch *batch = loam_batch_create(world, &error);
    loam_batch_set_limit(batch, MOST_SAMPLES);
    const bool done = explained(
        loam_batch_add_json(batch, (loam_terrain){0}, false, json, &error) && loam_batch_apply(batch, &error), &error);
    if (done && written) {
        written->size = loam_batch_to_json(batch, NULL, 0) + 1;
        written->bytes = malloc(written->size);
        loam_batch_to_json(batch, (char *)written->bytes, written->size);
    }
    loam_batch_destroy(batch);
    return done;
}

static bool feed_script(fuzz_input input)
{
    const fuzz_input tar = input.bytes[0] == '2' ? specimen_at(2)->before : specimen_at(input.bytes[0])->after;
    trial run, replay;
    begin_with(&run, tar);
    const uint64_t before = world_hash(run.world);
    fuzz_input written = {0};
    const bool accepted = run_script(run.world, (const char *)input.bytes + (input.size > 0), &written);
    if (accepted) {
        begin_with(&replay, tar);
        require(run_script(replay.world, (const char *)written.bytes, NULL));
        require(world_hash(replay.world) == world_hash(run.world));
        require(save_and_compare(&replay, TRIAL_FOLDER) || replay.patience < 0);
        trial_end(&replay);
        require(loam_undo(run.world, NULL));
    }
    require(world_hash(run.world) == before);
    trial_end(&run);
    free(written.bytes);
    return accepted;
}

const fuzz_target delta_target = {"deltas", seed_deltas, feed_delta, 400};
const fuzz_target script_target = {"scripts", seed_scripts, feed_script, 300};
