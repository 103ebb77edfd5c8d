#include "support/edits.h"

#include "base/fields/fields.h"
#include "base/hash.h"
#include "delta/frames.h"

#include <stdarg.h>
#include <stdio.h>

bool try_edits(loam_world *world, loam_terrain land, const char *script, loam_error *error)
{
    char *json = strdup(script);
    require(json);
    for (char *c = json; *c; c++) {
        *c = *c == '\'' ? '"' : *c;
    }
    loam_batch *batch = loam_batch_create(world, error);
    const bool done = batch && loam_batch_add_json(batch, land, false, json, error) && loam_batch_apply(batch, error);
    loam_batch_destroy(batch);
    free(json);
    return done;
}

void edit(loam_world *world, const char *format, ...)
{
    char members[512], script[520];
    va_list values;
    va_start(values, format);
    vsnprintf(members, sizeof members, format, values);
    va_end(values);
    snprintf(script, sizeof script, "[{%s}]", members);
    loam_terrain first = {0};
    loam_terrain_list(world, &first, 1);
    loam_error error = {0};
    assert_done(try_edits(world, first, script, &error), &error);
}

uint64_t world_print(const loam_world *world)
{
    enum {
        MOST = 256
    };
    loam_terrain terrains[MOST];
    loam_biome_region regions[MOST];
    const int32_t count = loam_terrain_list(world, terrains, MOST);
    require(count <= MOST);
    uint64_t hash = 0;
    for (int32_t i = 0; i < count; i++) {
        const loam_terrain_info info = info_of(world, terrains[i]);
        loam_properties properties = loam_properties_defaults();
        require(loam_terrain_get_properties(world, terrains[i], &properties, NULL));
        hash = hash_mix(hash_mix(hash, terrains[i].id), info.hash);
        hash = lm_hash(&info.size, sizeof info.size,
                       hash_mix(hash, lm_fields_hash(loam_properties_fields(), &properties)));
        const int32_t region_count = loam_biome_list(world, terrains[i], regions, MOST, NULL);
        require(region_count <= MOST);
        for (int32_t k = 0; k < region_count; k++) {
            hash = hash_mix(hash, lm_fields_hash(loam_biome_region_fields(), &regions[k]));
        }
    }
    return hash;
}

loam_world *open_world(const char *name)
{
    loam_error error = {0};
    loam_world *world = loam_world_open(scratch_path(name).text, NULL, &error);
    assert_done(world, &error);
    return world;
}

void save_world(loam_world *world, const char *name)
{
    loam_error error = {0};
    assert_done(loam_world_save(world, scratch_path(name).text, &error), &error);
}

loam_delta *delta_since(loam_world *world, uint64_t since)
{
    loam_delta_desc desc = loam_delta_defaults();
    desc.since = since;
    loam_error error = {0};
    loam_delta *delta = loam_delta_create(world, &desc, &error);
    assert_done(delta, &error);
    return delta;
}

void apply_delta_to(loam_world *world, const loam_delta *delta)
{
    loam_error error = {0};
    assert_done(loam_delta_apply(world, delta->bytes, delta->size, &error), &error);
}

uint64_t send_changes(loam_world *from, loam_world *to, uint64_t since)
{
    loam_delta *delta = delta_since(from, since);
    apply_delta_to(to, delta);
    const uint64_t revision = delta->revision;
    loam_delta_destroy(delta);
    return revision;
}

void assert_refused(loam_world *world, const loam_delta *delta, const char *words)
{
    const uint64_t before = world_print(world), revision = loam_world_get_stats(world).revision;
    loam_error error = {0};
    require(!loam_delta_apply(world, delta->bytes, delta->size, &error));
    assert_error(&error, LOAM_ERROR_ARGUMENT, words);
    require(world_print(world) == before && loam_world_get_stats(world).revision == revision);
}

loam_delta uncompressed_delta(const void *bytes, size_t size)
{
    const loam_allocator allocator = loam_world_defaults().allocator;
    frame_writer writer = {.allocator = &allocator};
    byte_buffer room = {0};
    require(lm_buffer_append(&allocator, &writer.output, bytes, DELTA_MARK_SIZE, NULL));
    byte_reader frames = {(const uint8_t *)bytes + DELTA_MARK_SIZE, (const uint8_t *)bytes + size - sizeof(uint64_t)};
    while (bytes_left(&frames) > 0) {
        frame next;
        byte_reader content;
        require(lm_frame_next(&frames, &next, NULL) && lm_frame_open(&allocator, &next, &room, &content, NULL));
        byte_writer body = {lm_frame_begin(&writer, bytes_left(&content), NULL)};
        put_bytes(&body, content.next, bytes_left(&content));
        lm_frame_end(&writer, next.type, body.next);
    }
    loam_delta copy = {malloc(writer.output.size + sizeof(uint64_t)), .size = writer.output.size + sizeof(uint64_t)};
    memcpy(copy.bytes, writer.output.bytes, writer.output.size);
    reseal_delta(&copy);
    lm_frame_writer_free(&writer);
    lm_release(&allocator, room.bytes);
    return copy;
}

void reseal_delta(loam_delta *delta)
{
    const uint64_t checksum = lm_hash(delta->bytes, delta->size - sizeof checksum, 0);
    memcpy((char *)delta->bytes + delta->size - sizeof checksum, &checksum, sizeof checksum);
}
