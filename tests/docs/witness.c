// Says what the library finds in a world, for format_test.py to compare with its own reading. Both forms write raw
// bytes.
//
//     witness WORLD              answers lines of "terrain channel level x y z side"; channel -1 is a cube of densities
//     witness WORLD EDITS COPY   applies JSON edits, saves a copy, and gives their delta
#include <loam/loam.h>

#include <stdio.h>
#include <stdlib.h>

static bool answer(const loam_world *world, char *line, loam_error *error)
{
    static const size_t sizes[] = {sizeof(float), 1, sizeof(float), 1, 1, sizeof(loam_layer_mix), sizeof(uint32_t)};
    static float values[33 * 33 * 33];
    int32_t numbers[7];
    for (int i = 0; i < 7; i++) {
        numbers[i] = (int32_t)strtol(line, &line, 10);
    }
    const loam_terrain land = {(uint32_t)numbers[0]};
    const int32_t channel = numbers[1], level = numbers[2], side = numbers[6];
    const size_t plane = (size_t)side * (size_t)side;
    if (channel < 0) {
        const loam_block block = {numbers[3], numbers[4], numbers[5], side, side, side};
        return loam_read_densities(world, land, level, block, values, error) &&
               fwrite(values, plane * sizeof(float), (size_t)side, stdout) > 0;
    }
    const loam_window window = {numbers[3], numbers[5], side, side};
    return loam_read_samples(world, land, (loam_channel)channel, level, window, values, error) &&
           fwrite(values, sizes[channel], plane, stdout) > 0;
}

static bool write_delta(loam_world *world, const char *edits, const char *copy, loam_error *error)
{
    loam_batch *batch = loam_batch_create(world, error);
    const bool edited = batch && loam_batch_add_json(batch, (loam_terrain){0}, false, edits, error) &&
                        loam_batch_apply(batch, error) && loam_world_save_copy(world, copy, error);
    loam_batch_destroy(batch);
    loam_delta *delta = edited ? loam_delta_create(world, NULL, error) : NULL;
    const bool done = delta && fwrite(delta->bytes, delta->size, 1, stdout) > 0;
    loam_delta_destroy(delta);
    return done;
}

int main(int count, char **words)
{
    loam_error error = {.message = "wrong usage, or the output is closed"};
    loam_world *world = count == 2 || count == 4 ? loam_world_open(words[1], NULL, &error) : NULL;
    bool done = world && (count == 2 || write_delta(world, words[2], words[3], &error));
    for (char line[256]; done && count == 2 && fgets(line, sizeof line, stdin);) {
        done = answer(world, line, &error);
    }
    if (!done) {
        fprintf(stderr, "%s\n", error.message);
    }
    loam_world_destroy(world);
    return done ? 0 : 1;
}
