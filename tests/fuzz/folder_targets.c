// Fuzzes the files of a world. Anyone who forges a file can work out its checksums, so these targets mend them too.
#include "fuzz/specimens.h"

#include "base/hash.h"
#include "base/text/json.h"
#include "heightfield/height_chunk.h"
#include "store/manifest.h"
#include "store/tar.h"
#include "voxel/voxel_chunk.h"

#include <stdio.h>

#define MANIFEST TRIAL_FOLDER "/" MANIFEST_FILE

// Opens, uses and saves a world: in its place, which keeps the files that it has, and then as a copy of them all.
static bool try_world(trial *run, const char *path)
{
    const bool opens = trial_open(run, path);
    if (opens) {
        use_world(run->world);
        save_and_compare(run, path);
        save_and_compare(run, TRIAL_FOLDER "/copy");
    }
    trial_end(run);
    return opens;
}

// A specimen's manifest, with no checksum. The properties are most of its text, so leaving them out sends more
// mutations to the rest.
static cJSON *manifest_of(specimen *source, bool with_properties)
{
    const fuzz_input text = trial_read(&source->opened, MANIFEST);
    cJSON *manifest = cJSON_Parse((const char *)text.bytes);
    free(text.bytes);
    require(cJSON_ReplaceItemInObject(manifest, "checksum", cJSON_CreateNull()));
    for (cJSON *entry = cJSON_GetObjectItem(manifest, "terrains")->child; entry && !with_properties;
         entry = entry->next) {
        cJSON_ReplaceItemInObject(entry, "properties", cJSON_Parse("{\"position\": [0,0,0], \"rotation\": [0,0,0]}"));
    }
    return manifest;
}

static void append_json(fuzz_input *input, cJSON *json)
{
    char *text = cJSON_PrintUnformatted(json);
    require(text);
    append_text(input, text);
    cJSON_free(text);
    cJSON_Delete(json);
}

static void seed_manifests(seed_list *seeds)
{
    for (uint32_t i = 0; i < SPECIMEN_COUNT; i++) {
        append_json(new_seed(seeds), manifest_of(specimen_at(i), false));
    }
    append_json(new_seed(seeds), manifest_of(specimen_at(2), true));
    *new_seed(seeds) = trial_read(&specimen_at(1)->opened, MANIFEST);
}

static bool feed_manifest(fuzz_input input)
{
    trial run;
    trial_begin(&run);
    for (uint32_t i = 0; i < SPECIMEN_COUNT; i++) {
        trial_unpack(&run, specimen_at(i)->after);
    }
    trial_write(&run, MANIFEST, input);
    return try_world(&run, TRIAL_FOLDER);
}

/// After a region file's mark and mask.
#define FIRST_ENTRY 16
#define NO_PLANE 8

/// An input of regions is this, and then the region's file.
typedef struct region_head {
    uint8_t specimen, terrain, record; ///< What it replaces.
    uint8_t is_left_unmended;          ///< Where its low bits are all set.
    /// Random bytes seldom get through zstd, so `value` is planted in a plane of the first chunk, where it has that
    /// one.
    uint16_t plane, place;
    uint8_t value[8];
    region_record entry; ///< For the index.
} region_head;

static folder_path blob_path(specimen *source, uint64_t name, blob_kind kind)
{
    return lm_blob_path(&source->opened.world->folder->folder, (blob_name){name, kind});
}

// The member of a manifest that names a terrain's first index file, which in a specimen is its only one.
static cJSON *index_entry(const cJSON *manifest, int32_t number)
{
    const cJSON *entry = cJSON_GetArrayItem(cJSON_GetObjectItem(manifest, "terrains"), number);
    return cJSON_GetArrayItem(cJSON_GetObjectItem(entry, "index"), 0);
}

static fuzz_input read_index(specimen *source, const cJSON *entry)
{
    uint64_t name = 0;
    require(lm_hash_from_json(cJSON_GetObjectItem(entry, "file"), &name));
    return trial_read(&source->opened, blob_path(source, name, BLOB_INDEX).text);
}

static void seed_regions(seed_list *seeds)
{
    for (uint32_t i = 0; i < SPECIMEN_COUNT; i++) {
        specimen *source = specimen_at(i);
        cJSON *manifest = manifest_of(source, false);
        for (uint8_t number = 0; index_entry(manifest, number); number++) {
            const fuzz_input index = read_index(source, index_entry(manifest, number));
            for (size_t record = 0; record < MIN(index.size / sizeof(region_record), 2); record++) {
                region_head head = {
                    .specimen = (uint8_t)i, .terrain = number, .record = (uint8_t)record, .plane = NO_PLANE};
                memcpy(&head.entry, index.bytes + record * sizeof head.entry, sizeof head.entry);
                const fuzz_input file =
                    trial_read(&source->opened, blob_path(source, head.entry.name, BLOB_REGION).text);
                fuzz_input *seed = new_seed(seeds);
                append_bytes(seed, &head, sizeof head);
                append_bytes(seed, file.bytes, file.size);
                free(file.bytes);
            }
            free(index.bytes);
        }
        cJSON_Delete(manifest);
    }
}

static void plant_value(const terrain *land, chunk *decoded, const region_head *head)
{
    const loam_channel channel = head->plane % CHANNEL_COUNT;
    uint8_t *plane = NULL;
    size_t size = 0, item_size = sizeof head->value;
    if (land->kind->id == LOAM_KIND_HEIGHTFIELD) {
        plane = as_heights(decoded)->planes[channel];
        size = channel_size(channel);
        item_size = lm_channels[channel].item_size;
    } else {
        plane = (uint8_t *)((voxel_chunk *)decoded)->densities;
        size = decoded->size - sizeof(voxel_chunk);
    }
    for (size_t i = 0; plane && i < 16 * item_size; i++) {
        plane[(head->place * item_size + i) % size] = head->value[i % item_size];
    }
}

// A copy of the file, with the value planted.
static fuzz_input planted(const terrain *land, const region_head *head, fuzz_input file)
{
    const size_t start = lm_region_header_size(head->entry.present);
    byte_reader rest = {file.bytes + MIN(start, file.size), file.bytes + file.size};
    const bool is_wanted = head->plane != NO_PLANE && head->entry.present && start < file.size;
    chunk *decoded = is_wanted ? land->kind->unpack(terrain_site(land, (loam_chunk_key){0}), &rest, NULL) : NULL;
    fuzz_input copy = {0};
    append_bytes(&copy, file.bytes, decoded ? start : file.size);
    if (decoded) {
        static uint8_t packed[LARGEST_PACKED_CHUNK];
        byte_writer writer = {packed};
        plant_value(land, decoded, head);
        require(land->kind->pack(&land->world->desc.allocator, decoded, &writer, NULL));
        const uint32_t size = (uint32_t)(writer.next - packed);
        memcpy(copy.bytes + FIRST_ENTRY + offsetof(region_entry, size), &size, sizeof size);
        append_bytes(&copy, packed, size);
        append_bytes(&copy, rest.next, (size_t)(rest.end - rest.next));
    }
    lm_release(&land->world->desc.allocator, decoded);
    return copy;
}

// Ranges are left as the input has them, since nothing can check them without reading the chunk.
static void mend_region(const terrain *land, region_record *record, fuzz_input file)
{
    region_header header;
    size_t offset = lm_region_header_size(record->present);
    if (offset > file.size) {
        return;
    }
    const uint8_t *next = file.bytes + FIRST_ENTRY;
    for (int32_t slot = 0; slot < REGION_CHUNKS; slot++) {
        if (has_slot(record->present, slot)) {
            region_entry *entry = memcpy(&header.entries[slot], next, sizeof *entry);
            next += sizeof *entry;
            const bool is_last = record->present >> slot == 1;
            entry->size = (uint32_t)(is_last ? file.size - offset : MIN(entry->size, file.size - offset));
            entry->checksum = lm_hash(file.bytes + offset, entry->size, 0);
            mend_chunk(land, key_in_region(record->key, slot), (fuzz_input){file.bytes + offset, entry->size},
                       &entry->hash, &entry->holes);
            offset += entry->size;
        }
    }
    region_record mended = *record;
    lm_region_encode(&mended, &header, file.bytes);
    record->name = mended.name;
    record->hash = mended.hash;
}

static bool feed_region(fuzz_input input)
{
    region_head head;
    if (input.size < sizeof head) {
        return false;
    }
    memcpy(&head, input.bytes, sizeof head);
    specimen *source = specimen_at(head.specimen);
    const terrain_list *terrains = source->opened.world->terrains;
    const int32_t number = head.terrain % terrains->count;
    const fuzz_input file =
        planted(terrains->items[number], &head, (fuzz_input){input.bytes + sizeof head, input.size - sizeof head});
    const loam_chunk_key key = head.entry.key;
    if (head.is_left_unmended % 8 != 7 && MAX(llabs(key.x), llabs(key.z)) < INT32_MAX / REGION_SIDE) {
        mend_region(terrains->items[number], &head.entry, file);
    }

    cJSON *manifest = manifest_of(source, false);
    const fuzz_input index = read_index(source, index_entry(manifest, number));
    memcpy(index.bytes + head.record * sizeof head.entry % index.size, &head.entry, sizeof head.entry);
    const uint64_t index_name = lm_hash(index.bytes, index.size, 0);
    cJSON_ReplaceItemInObject(index_entry(manifest, number), "file", lm_hash_to_json(index_name));
    fuzz_input text = {0};
    append_json(&text, manifest);

    trial run;
    trial_begin(&run);
    trial_unpack(&run, source->after);
    trial_write(&run, blob_path(source, head.entry.name, BLOB_REGION).text, file);
    trial_write(&run, blob_path(source, index_name, BLOB_INDEX).text, index);
    trial_write(&run, MANIFEST, text);
    free(index.bytes);
    free(text.bytes);
    free(file.bytes);
    loam_error error = {0};
    const bool is_sound = explained(loam_world_check(TRIAL_FOLDER, &run.desc, &error), &error);
    return try_world(&run, TRIAL_FOLDER) && is_sound;
}

static void seed_tar(seed_list *seeds)
{
    trial run;
    trial_begin(&run);
    trial_unpack(&run, specimen_at(1)->after);
    fuzz_input text = {0};
    append_json(&text, manifest_of(specimen_at(1), false));
    trial_write(&run, MANIFEST, text);
    free(text.bytes);
    size_t size = 0;
    uint8_t *bytes = lm_archive_pack(run.files, &size, NULL);
    require(bytes);
    append_bytes(new_seed(seeds), bytes, size);
    lm_release(&lm_archive_host(run.files)->allocator, bytes);
    trial_end(&run);
}

static void mend_tar_header(uint8_t *block)
{
    enum {
        CHECKSUM = 148,
        MAGIC = 257
    };
    if (memcmp(block + MAGIC, "ustar", strlen("ustar")) == 0) {
        memset(block + CHECKSUM, ' ', 8);
        uint32_t sum = 0;
        for (int32_t i = 0; i < TAR_BLOCK; i++) {
            sum += block[i];
        }
        snprintf((char *)block + CHECKSUM, 8, "%07o", sum & 07777777);
    }
}

static bool feed_tar(fuzz_input input)
{
    for (size_t offset = 0; offset + TAR_BLOCK <= input.size; offset += TAR_BLOCK) {
        mend_tar_header(input.bytes + offset);
    }
    trial run;
    trial_begin(&run);
    trial_write(&run, TRIAL_FOLDER "/a.tar", input);
    return try_world(&run, TRIAL_FOLDER "/a.tar");
}

const fuzz_target manifest_target = {"manifest", seed_manifests, feed_manifest, 200};
const fuzz_target region_target = {"regions", seed_regions, feed_region, 200};
const fuzz_target tar_target = {"tar", seed_tar, feed_tar, 100};
