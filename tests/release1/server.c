// A server with no GPU. It streams the ground round 50 players, casts their shots, and digs a crater where each lands.
// One client replays every edit as it comes, and another joins late from a delta. Both end with the server's ground.
#include "require.h"

#include <loam/loam.h>

#include <math.h>

enum {
    PLAYERS = 50,
    TICKS_A_SECOND = 25,
    TICKS = 2 * TICKS_A_SECOND,
    RANGE = 60 // Of a shot, in metres.
};

typedef struct level {
    loam_world *world;
    loam_terrain land;
} level;

// Where the game has shipped no such folder, the same ground is generated as it is needed.
static level open_level(void)
{
    loam_generate_desc desc = loam_generate_defaults();
    desc.shape = LOAM_SHAPE_HILLS;
    desc.size = (loam_vec2){8192, 8192};
    desc.cell = 2;
    level opened = {loam_world_open_generated("battlefield.loam", &desc, NULL, NULL, &error), {0}};
    check(opened.world != NULL);
    loam_terrain_list(opened.world, &opened.land, 1);
    // Undo belongs to the world and not to a player, so a shared world has no use for it.
    loam_history_set_recording(opened.world, false);
    return opened;
}

static uint64_t hash_of(level held)
{
    loam_terrain_info info = loam_terrain_info_defaults();
    check(loam_terrain_get_info(held.world, held.land, &info, &error));
    return info.hash;
}

// Digs the bowl and scorches it, all or nothing, and writes the message that tells the clients.
static void blast(level server, loam_vec3 point, char *message, size_t capacity)
{
    loam_lower_tool dig = loam_lower_tool_defaults();
    dig.amount = 1.5;
    loam_paint_tool scorch = loam_paint_tool_defaults();
    scorch.layer = LOAM_LAYER_MUD;
    const loam_edit bowl = loam_lower_edit(server.land, loam_brush_at(server.world, server.land, point, 5), &dig);
    const loam_edit soot = loam_paint_edit(server.land, bowl.target, &scorch);

    loam_batch *batch = loam_batch_create(server.world, &error);
    check(batch && loam_batch_add(batch, &bowl, &error) && loam_batch_add(batch, &soot, &error) &&
          loam_batch_apply(batch, &error));
    require(loam_batch_to_json(batch, message, capacity) < capacity, "a message is too long");
    loam_batch_destroy(batch);
}

static void replay(level client, const char *message)
{
    loam_batch *batch = loam_batch_create(client.world, &error);
    check(batch && loam_batch_add_json(batch, client.land, false, message, &error) && loam_batch_apply(batch, &error));
    loam_batch_destroy(batch);
}

// Moves everyone, and lets each fire once a second. Returns how many shots land.
static int tick(level server, level client, loam_walker *players, int now)
{
    loam_stream_viewer viewers[PLAYERS];
    int craters = 0;
    for (int i = 0; i < PLAYERS; i++) {
        const loam_vec2 facing = {cos(i), sin(i)};
        const loam_vec2 velocity = {6 * facing.x, 6 * facing.z};
        check(loam_walker_move(server.world, server.land, &players[i], velocity, 1.0 / TICKS_A_SECOND, &error));
        const loam_vec3 eye = {players[i].position.x, players[i].position.y + 1.7, players[i].position.z};
        viewers[i] = (loam_stream_viewer){.position = eye, .radius = RANGE + 20, .horizon = 0};
        if ((now + i) % TICKS_A_SECOND != 0) {
            continue;
        }
        // A shot that meets ground which has not come yet is LOAM_COARSE, and digs nothing.
        const loam_hit hit =
            loam_cast_ray(server.world, server.land, (loam_ray){eye, {facing.x, -0.2, facing.z}, RANGE});
        if (hit.status == LOAM_EXACT) {
            char message[1024];
            blast(server, hit.point, message, sizeof message);
            replay(client, message);
            craters++;
        }
    }
    check(loam_stream_update(server.world, viewers, PLAYERS, 0.002, &error));
    return craters;
}

int main(void)
{
    const level server = open_level(), client = open_level(), latecomer = open_level();

    // Spawning waits for exact ground. From then on, a tick never does.
    loam_walker players[PLAYERS];
    for (int i = 0; i < PLAYERS; i++) {
        players[i] = loam_walker_defaults();
        players[i].position = loam_drop(server.world, server.land, 20 * i * sin(i), 20 * i * cos(i), 0);
    }
    loam_stream_set_waiting(server.world, false);

    int craters = 0;
    for (int now = 0; now < TICKS; now++) {
        craters += tick(server, client, players, now);
        loam_stream_finish(server.world); // A real server would sleep until the next tick.
    }
    require(craters >= PLAYERS, "most shots have missed");
    require(hash_of(client) == hash_of(server), "the client's ground differs");

    // The same bytes are the server's save game.
    loam_delta *changes = loam_delta_create(server.world, NULL, &error);
    require(hash_of(latecomer) != hash_of(server), "nothing has changed");
    check(changes && loam_delta_apply(latecomer.world, changes->bytes, changes->size, &error));
    require(hash_of(latecomer) == hash_of(server), "the latecomer's ground differs");
    printf("All agree on %d craters, which make a delta of %zu KB. The server holds %.0f MB of ground.\n", craters,
           changes->size / 1000, (double)loam_world_get_stats(server.world).resident_bytes / 1e6);

    loam_delta_destroy(changes);
    loam_world_destroy(latecomer.world);
    loam_world_destroy(client.world);
    loam_world_destroy(server.world);
    return 0;
}
