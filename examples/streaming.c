// Flies corner to corner over a world that need not fit in memory, never waiting for ground. Then it digs a pit,
// and keeps that as a save game. If WORLD does not exist, the land is generated as the flight reaches it.
// Usage: streaming [WORLD]
#include <loam/loam.h>

#include <math.h>
#include <stdio.h>

static bool fly(loam_world *world, loam_box bounds, loam_error *error)
{
    const int frames = (int)((bounds.max.x - bounds.min.x) / 20);
    uint64_t most_bytes = 0;
    int exact = 0;
    loam_stream_set_waiting(world, false);
    for (int frame = 0; frame < frames; frame++) {
        const double share = (double)frame / frames;
        const double x = bounds.min.x + share * (bounds.max.x - bounds.min.x);
        const double z = bounds.min.z + share * (bounds.max.z - bounds.min.z);
        const loam_stream_viewer viewer = {.position = {x, 300, z}, .radius = 200, .horizon = INFINITY};
        if (!loam_stream_update(world, &viewer, 1, 0.002, error)) {
            return false;
        }
        exact += loam_ground_at(world, LOAM_WHOLE_WORLD, x, z).status == LOAM_EXACT;
        const uint64_t bytes = loam_world_get_stats(world).resident_bytes;
        most_bytes = bytes > most_bytes ? bytes : most_bytes;
        // A game would draw its frame here, while the ground ahead loads.
        loam_stream_finish(world);
    }
    printf("%d of %d frames had full detail, in at most %.0f MB.\n", exact, frames, (double)most_bytes / 1e6);
    return true;
}

static bool dig_and_keep(loam_world *world, loam_terrain land, loam_error *error)
{
    if (!loam_apply_lower(world, land, loam_brush(0, 0, 30), NULL, error)) {
        return false;
    }
    loam_delta *save_game = loam_delta_create(world, NULL, error);
    const bool done = save_game != NULL;
    if (done) {
        printf("The save game holds %d chunks in %zu bytes.\n", (int)save_game->chunks, save_game->size);
    }
    loam_delta_destroy(save_game);
    return done;
}

int main(int count, char **words)
{
    loam_world_desc host = loam_world_defaults();
    host.memory_budget = 64 << 20;
    loam_generate_desc desc = loam_generate_defaults();
    desc.size = (loam_vec2){1024, 1024};
    loam_error error;
    loam_world *world = loam_world_open_generated(count > 1 ? words[1] : "level.loam", &desc, &host, NULL, &error);

    loam_terrain land = {0};
    loam_terrain_list(world, &land, 1);
    loam_terrain_info info = loam_terrain_info_defaults();
    const bool done = world && loam_terrain_get_info(world, land, &info, &error);
    if (done && info.domain == LOAM_DOMAIN_ENDLESS) {
        info.bounds = (loam_box){{-5000, 0, -5000}, {5000, 0, 5000}};
    }
    const bool flown = done && fly(world, info.bounds, &error) && dig_and_keep(world, land, &error);
    if (!flown) {
        fprintf(stderr, "%s\n", error.message);
    }
    loam_world_destroy(world);
    return flown ? 0 : 1;
}
