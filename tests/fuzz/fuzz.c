#include "fuzz/fuzz.h"

const fuzz_target *const fuzz_targets[] = {
    &manifest_target, &region_target,  &tar_target, &delta_target, &script_target,
    &document_target, &asc_target,     &raw_target, &image_target, &colour_target,
    &settings_target, &density_target, NULL,
};

void append_bytes(fuzz_input *input, const void *bytes, size_t size)
{
    uint8_t *grown = realloc(input->bytes, input->size + size + 1);
    require(grown);
    if (size > 0) {
        memcpy(grown + input->size, bytes, size);
    }
    input->bytes = grown;
    input->size += size;
    grown[input->size] = 0;
}

void append_text(fuzz_input *input, const char *text)
{
    append_bytes(input, text, strlen(text));
}

bool feed_target(const fuzz_target *target, const uint8_t *bytes, size_t size)
{
    fuzz_input copy = {0};
    append_bytes(&copy, bytes, size);
    const bool accepted = target->feed(copy);
    free(copy.bytes);
    return accepted;
}

fuzz_input *new_seed(seed_list *seeds)
{
    require(seeds->count < MOST_SEEDS);
    return &seeds->items[seeds->count++];
}

void seed_texts(seed_list *seeds, const char *const *texts, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        append_text(new_seed(seeds), texts[i]);
    }
}

void free_seeds(seed_list *seeds)
{
    for (int32_t i = 0; i < seeds->count; i++) {
        free(seeds->items[i].bytes);
    }
    *seeds = (seed_list){0};
}

bool explained(bool done, const loam_error *error)
{
    require(done || (error->code != LOAM_OK && error->message[0]));
    return done;
}
