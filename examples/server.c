// A server with no GPU, and three clients. The server streams the ground round 50 players, casts their shots, and digs
// a crater where each lands. A client shows its own shots at once, and the server's updates correct it.
//
// The network loses and repeats updates, players take shots back, the server restarts, and the map is patched. After
// each round every client has the server's ground.
#include "require.h"

#include <loam/loam.h>

#include <math.h>

enum {
    PLAYERS = 50,
    CLIENTS = 3, // The first three players have clients. The others are bots.
    TICKS_A_SECOND = 25,
    RANGE = 60 // A shot's range, in metres.
};

#define SERVER_SAVE "server.tar"

static const loam_terrain land = {1};

typedef struct client {
    loam_world *world;
    uint64_t since;    // The revision of the last update that the client applied and acknowledged.
    uint64_t answered; // The client's last predicted edit that the server has dealt with.
} client;

typedef struct game {
    loam_world *server;
    client clients[CLIENTS];
    loam_walker players[PLAYERS];
    int ticks, craters;
} game;

// If the map's folder does not exist, the same ground is generated as it is needed.
static loam_world *open_map(int version)
{
    loam_generate_desc desc = loam_generate_defaults();
    desc.shape = LOAM_SHAPE_HILLS;
    desc.size = (loam_vec2){8192, 8192};
    desc.cell = 2;
    loam_world *world = loam_world_open_generated("battlefield.loam", &desc, NULL, NULL, &error);
    check(world != NULL);
    if (version == 2) {
        check(loam_apply_raise(world, land, loam_brush(0, 0, 120), NULL, &error));
        check(loam_delta_set_base(world, &error));
    }
    return world;
}

static void join(client *player, int version)
{
    loam_world_destroy(player->world);
    *player = (client){.world = open_map(version)};
    loam_delta_set_predicting(player->world, true);
}

// Digs a crater and scorches it, all or nothing, as one undo step.
static void blast(loam_world *world, loam_vec3 point, double depth)
{
    loam_lower_tool dig = loam_lower_tool_defaults();
    dig.amount = depth;
    loam_paint_tool scorch = loam_paint_tool_defaults();
    scorch.layer = LOAM_LAYER_MUD;
    const loam_edit bowl = loam_lower_edit(land, loam_brush_at(world, land, point, 5), &dig);
    const loam_edit soot = loam_paint_edit(land, bowl.target, &scorch);

    loam_batch *batch = loam_batch_create(world, &error);
    check(batch && loam_batch_add(batch, &bowl, &error) && loam_batch_add(batch, &soot, &error) &&
          loam_batch_apply(batch, &error));
    loam_batch_destroy(batch);
}

static void fire(game *play, int player, loam_ray shot)
{
    // A shot that meets ground which is not loaded yet is LOAM_COARSE, and digs nothing.
    const loam_hit hit = loam_cast_ray(play->server, land, shot);
    if (hit.status != LOAM_EXACT) {
        return;
    }
    // The client predicts a depth, and sends its revision with the shot. The server's depth will replace it.
    if (player < CLIENTS) {
        client *shooter = &play->clients[player];
        blast(shooter->world, hit.point, 1);
        shooter->answered = loam_world_get_stats(shooter->world).revision;
    }
    loam_history_set_author(play->server, (uint32_t)player);
    blast(play->server, hit.point, 1.5);
    play->craters++;
}

// Moves everyone, and lets each fire once a second.
static void tick(game *play)
{
    loam_stream_viewer viewers[PLAYERS];
    for (int i = 0; i < PLAYERS; i++) {
        loam_walker *player = &play->players[i];
        const loam_vec2 facing = {cos(i), sin(i)}, velocity = {6 * facing.x, 6 * facing.z};
        check(loam_walker_move(play->server, land, player, velocity, 1.0 / TICKS_A_SECOND, &error));
        const loam_vec3 eye = {player->position.x, player->position.y + 1.7, player->position.z};
        viewers[i] = (loam_stream_viewer){.position = eye, .radius = RANGE + 20, .horizon = 0};
        if ((play->ticks + i) % TICKS_A_SECOND == 0) {
            fire(play, i, (loam_ray){eye, {facing.x, -0.2, facing.z}, RANGE});
        }
    }
    check(loam_stream_update(play->server, viewers, PLAYERS, 0.002, &error));
    play->ticks++;
}

// Each update starts from the last that the client has confirmed, so it makes up for any that were lost.
static void send_update(loam_world *server, client *player, int arrivals)
{
    loam_delta_desc desc = loam_delta_defaults();
    desc.since = player->since;
    desc.answered = player->answered;
    loam_delta *update = loam_delta_create(server, &desc, &error);
    check(update != NULL);
    for (int i = 0; i < arrivals; i++) {
        // A refusal has changed nothing, and the client then asks for a whole delta.
        player->since = loam_delta_apply(player->world, update->bytes, update->size, &error) ? update->revision : 0;
    }
    loam_delta_destroy(update);
}

static uint64_t hash_of(const loam_world *world)
{
    loam_terrain_info info = loam_terrain_info_defaults();
    check(loam_terrain_get_info(world, land, &info, &error));
    return info.hash;
}

static void play_round(game *play)
{
    // Spawning waits for exact ground. After that, no tick waits.
    for (int i = 0; i < PLAYERS; i++) {
        play->players[i] = loam_walker_defaults();
        play->players[i].position = loam_drop(play->server, land, 20 * i * sin(i), 20 * i * cos(i), 0);
    }
    loam_stream_set_waiting(play->server, false);

    for (int now = 0; now < TICKS_A_SECOND; now++) {
        tick(play);
        for (int i = 0; i < CLIENTS; i++) {
            send_update(play->server, &play->clients[i], (now + i) % 3); // Lost, delivered, or delivered twice.
        }
        loam_stream_finish(play->server); // A real server would sleep until the next tick.
    }

    // One player takes their last shot back. What others have dug since stays.
    loam_history_set_author(play->server, 1);
    check(loam_undo(play->server, &error));

    for (int i = 0; i < CLIENTS; i++) {
        send_update(play->server, &play->clients[i], 1);
        require(hash_of(play->clients[i].world) == hash_of(play->server), "a client's ground differs");
    }
}

// Restarts the server from a save. The clients keep their worlds and their revisions, and notice nothing.
static void restart(game *play)
{
    check(loam_world_save(play->server, SERVER_SAVE, &error));
    loam_world_destroy(play->server);
    play->server = loam_world_open(SERVER_SAVE, NULL, &error);
    check(play->server != NULL);
}

// A whole delta is the server's save game. It loads on the new map, and the craters stay craters on the new hill.
static void patch(game *play)
{
    loam_delta *save_game = loam_delta_create(play->server, NULL, &error);
    check(save_game != NULL);
    loam_world_destroy(play->server);
    play->server = open_map(2);
    loam_merge *merge = loam_delta_merge(play->server, save_game->bytes, save_game->size, &error);
    check(merge != NULL);
    printf("The save game of %zu KB meets the patch in %d places.\n", save_game->size / 1000,
           (int)merge->conflict_count);
    loam_merge_destroy(merge);
    loam_delta_destroy(save_game);
    for (int i = 0; i < CLIENTS; i++) {
        join(&play->clients[i], 2);
    }
}

int main(void)
{
    game play = {.server = open_map(1)};
    for (int i = 0; i < CLIENTS; i++) {
        join(&play.clients[i], 1);
    }
    play_round(&play);
    restart(&play);
    play_round(&play);
    patch(&play);
    play_round(&play);

    require(play.craters >= PLAYERS, "most shots have missed");
    printf("All agree on %d craters. The server holds %.0f MB of ground.\n", play.craters,
           (double)loam_world_get_stats(play.server).resident_bytes / 1e6);
    for (int i = 0; i < CLIENTS; i++) {
        loam_world_destroy(play.clients[i].world);
    }
    loam_world_destroy(play.server);
    remove(SERVER_SAVE);
    return 0;
}
