// A server and its clients, over a simulated connection that delays, drops and repeats deltas.
#include "support/edits.h"

#include <stdio.h>

enum {
    CLIENTS = 3,
    MOST_IN_FLIGHT = 8,
    HALF_SIDE = 80
};

static const loam_terrain first = {1};

static void ship(const char *name, bool is_endless)
{
    loam_generate_desc desc = loam_generate_defaults();
    desc.shape = LOAM_SHAPE_HILLS;
    desc.size = (loam_vec2){2 * HALF_SIDE, 2 * HALF_SIDE};
    desc.height = 12;
    desc.endless = is_endless;
    desc.erosion = 0;
    loam_world *world = world_with_budget(0);
    require(loam_generate(world, &desc, NULL).id);
    edit(world, "'tool': 'raise', 'brush': [0, 0, 20]");
    remove_tree(scratch_path(name).text);
    save_world(world, name);
    loam_world_destroy(world);
}

static int ship_bounded(void **state)
{
    (void)state;
    ship("shipped", false);
    return 0;
}

static double grass_of(const loam_world *world)
{
    loam_properties properties = loam_properties_defaults();
    require(loam_terrain_get_properties(world, first, &properties, NULL));
    return properties.grass.height;
}

TEST(a_missed_move_is_noticed_and_a_clients_own_settings_stay)
{
    loam_world *server = open_world("shipped"), *client = open_world("shipped");
    set_by_key(client, first, "grass.height", "0.9");
    edit(server, "'tool': 'lower', 'brush': [0, 0, 3]");
    uint64_t since = send_changes(server, client, 0);
    set_by_key(server, first, "look.dirt", "0.7");
    since = send_changes(server, client, since);
    require(loam_terrain_move(server, first, (loam_vec3){0, 50, 0}, NULL));
    edit(server, "'tool': 'biome', 'name': 'lake', 'brush': [0, 0, 3]");
    loam_delta *missed = delta_since(server, since);
    edit(server, "'tool': 'lower', 'brush': [9, 0, 3]");
    loam_delta *next = delta_since(server, missed->revision);
    assert_refused(client, next, "missed a delta");
    send_changes(server, client, since);
    assert_near(loam_height_at(client, first, 9, 0), loam_height_at(server, first, 9, 0), 0);
    send_changes(server, client, 0);
    assert_near(grass_of(client), 0.9, 0);
    loam_delta_destroy(missed);
    loam_delta_destroy(next);
    loam_world_destroy(server);
    loam_world_destroy(client);
}

static uint64_t answer(loam_world *server, loam_world *client, uint64_t since, uint64_t answered)
{
    loam_delta_desc desc = loam_delta_defaults();
    desc.since = since;
    desc.answered = answered;
    loam_delta *delta = loam_delta_create(server, &desc, NULL);
    apply_delta_to(client, delta);
    since = delta->revision;
    loam_delta_destroy(delta);
    return since;
}

TEST(a_prediction_shows_until_it_is_answered_and_then_only_the_servers_version_does)
{
    loam_world *server = open_world("shipped"), *client = open_world("shipped");
    const double ground = loam_height_at(server, first, 10, 10);
    loam_delta_set_predicting(client, true);
    edit(client, "'tool': 'lower', 'brush': [10, 10, 4], 'amount': 3");
    const uint64_t crater = loam_world_get_stats(client).revision;
    edit(client, "'tool': 'excavate', 'brush': [-30, 30, 3]");
    const uint64_t cave = loam_world_get_stats(client).revision;

    edit(server, "'tool': 'raise', 'rect': [0, 0, 20, 20], 'amount': 1");
    uint64_t since = answer(server, client, 0, 0);
    assert_near(loam_height_at(client, first, 10, 10), ground + 1 - 3, 1e-5);
    edit(server, "'tool': 'lower', 'brush': [10, 10, 4], 'amount': 2");
    since = answer(server, client, since, crater);
    assert_near(loam_height_at(client, first, 10, 10), ground + 1 - 2, 1e-5);
    require(info_of(client, first).caves.id != 0);
    answer(server, client, since, cave);
    require(world_print(client) == world_print(server));
    loam_world_destroy(server);
    loam_world_destroy(client);
}

TEST(an_update_takes_back_a_clients_plain_edits_or_fits_on_those_it_replayed)
{
    loam_world *server = open_world("shipped"), *client = open_world("shipped");
    for (int i = 0; i < 2; i++) {
        edit(i ? client : server, "'tool': 'excavate', 'brush': [10, 10, 4]");
        edit(i ? client : server, "'tool': 'biome', 'name': 'lake', 'brush': [0, 0, 3]");
    }
    uint64_t since = loam_world_get_stats(server).revision;
    edit(server, "'tool': 'excavate', 'brush': [14, 10, 4]");
    since = send_changes(server, client, since);
    require(world_print(client) == world_print(server));
    edit(client, "'tool': 'raise', 'brush': [-70, -70, 4]");
    edit(server, "'tool': 'raise', 'brush': [70, 70, 4]");
    send_changes(server, client, since);
    require(world_print(client) == world_print(server));
    loam_world_destroy(server);
    loam_world_destroy(client);
}

TEST(a_server_that_restarts_from_its_own_save_serves_old_clients_and_new)
{
    loam_world *server = open_world("shipped"), *clients[] = {open_world("shipped"), open_world("shipped")};
    uint64_t since[2] = {0};
    for (int run = 0; run < 3; run++) {
        edit(server, "'tool': 'noise', 'brush': [%d, 10, 30]", 9 * run);
        since[0] = send_changes(server, clients[0], since[0]);
        save_world(server, "own.tar");
        // The second client sees an edit that the crash will lose.
        edit(server, "'tool': 'excavate', 'brush': [%d, -50, 4]", 9 * run);
        since[1] = send_changes(server, clients[1], since[1]);
        loam_world_destroy(server);
        server = open_world("own.tar");
        edit(server, "'tool': 'lower', 'brush': [-60, %d, 2]", 9 * run);
        loam_delta *update = delta_since(server, since[0]);
        assert_in_range(update->size, 1, 600);
        loam_delta_destroy(update);
        for (int i = 0; i < 2; i++) {
            since[i] = send_changes(server, clients[i], since[i]);
            require(world_print(clients[i]) == world_print(server));
        }
    }
    loam_world *late = open_world("shipped"), *cached = open_world("own.tar");
    loam_delta_desc near_spawn = loam_delta_defaults();
    near_spawn.area = &(loam_rect){{-70, -9}, {-50, 9}};
    loam_delta *part = loam_delta_create(server, &near_spawn, NULL), *whole = delta_since(server, 0);
    apply_delta_to(late, part);
    require(part->size < whole->size / 2 &&
            loam_height_at(late, first, -60, 0) == loam_height_at(server, first, -60, 0));
    apply_delta_to(late, whole);
    apply_delta_to(cached, whole);
    require(world_print(late) == world_print(server) && world_print(cached) == world_print(server));
    require(loam_world_check(scratch_path("own.tar").text, NULL, NULL));
    loam_delta_destroy(part);
    loam_delta_destroy(whole);
    loam_world *const worlds[] = {server, clients[0], clients[1], late, cached};
    for (int i = 0; i < 5; i++) {
        loam_world_destroy(worlds[i]);
    }
}

TEST(a_server_stays_one_through_runs_in_which_nothing_changes_or_nobody_comes)
{
    loam_world *server = open_world("shipped"), *early = open_world("shipped"), *late = open_world("shipped");
    edit(server, "'tool': 'lower', 'brush': [0, 0, 9]");
    require(loam_undo(server, NULL));
    const uint64_t since = send_changes(server, early, send_changes(server, early, 0));
    for (int run = 0; run < 2; run++) {
        save_world(server, "quiet");
        loam_world_destroy(server);
        server = open_world("quiet");
        edit(server, "'tool': 'lower', 'brush': [%d, 0, 9]", 9 * run);
    }
    send_changes(server, early, since);
    send_changes(server, late, 0);
    require(world_print(early) == world_print(server) && world_print(late) == world_print(server));
    loam_world_destroy(server);
    loam_world_destroy(early);
    loam_world_destroy(late);
}

/// What a player does. The server does the same, or now and then something else.
typedef struct request {
    int32_t action;
    double x, z;
    uint64_t prediction;
} request;

typedef struct posted_delta {
    loam_delta *delta;
    bool is_update; ///< Only an update may be refused.
} posted_delta;

typedef struct client {
    loam_world *world;
    uint64_t since; ///< As the client last told the server.
    uint64_t answered;
    request requests[MOST_IN_FLIGHT];
    posted_delta deltas[MOST_IN_FLIGHT];
    int32_t request_count, delta_count;
} client;

typedef struct session {
    uint64_t seed;
    const char *base;
    loam_world *server;
    client clients[CLIENTS];
    int32_t refusals, applied;
} session;

static loam_terrain terrain_at(const loam_world *world, int32_t place)
{
    loam_terrain all[64];
    int32_t count = 0;
    for (int32_t i = 0, total = loam_terrain_list(world, all, 64); i < total && i < 64; i++) {
        all[count] = all[i];
        count += !info_of(world, all[i]).parent.id;
    }
    require(count > 0);
    return all[place % count];
}

// Any of these may be refused, as a resize of land with caves is.
static void act(loam_world *world, request asked)
{
    static const char *const tools[] = {"'lower'",
                                        "'raise'",
                                        "'flatten'",
                                        "'paint', 'layer': 'mud'",
                                        "'excavate'",
                                        "'excavate'",
                                        "'excavate', 'fill': true",
                                        "'hole'",
                                        "'biome', 'name': 'lake'",
                                        "'fell'",
                                        "'smooth'"};
    const int32_t tool_count = sizeof tools / sizeof tools[0], number = (int32_t)(asked.x + HALF_SIDE);
    const loam_terrain land = terrain_at(world, number % 4 ? 0 : number / 4);
    char script[200];
    if (asked.action < tool_count) {
        snprintf(script, sizeof script, "[{'tool': %s, 'local': true, 'brush': [%.17g, %.17g, 4]}]",
                 tools[asked.action], asked.x, asked.z);
        try_edits(world, land, script, NULL);
    } else if (asked.action < tool_count + 3) {
        loam_undo(world, NULL);
    } else if (asked.action == tool_count + 3) {
        loam_redo(world, NULL);
    } else if (asked.action == tool_count + 4) {
        set_by_key(world, land, number % 2 ? "look.dirt" : "look.dry_grass", number % 3 ? "0.5" : "0.9");
    } else if (number % 3 == 0) {
        loam_heightfield_desc desc = loam_heightfield_defaults();
        desc.samples = (loam_extent){100, 90 + number % 2};
        require(loam_heightfield_create(world, &desc, NULL).id);
    } else if (number % 3 == 1) {
        loam_heightfield_resize(world, terrain_at(world, number), (loam_extent){129 + number % 40, 150},
                                (loam_vec2){1, 1}, NULL, NULL);
    } else if (info_of(world, land).caves.id ||
               (loam_terrain_list(world, NULL, 0) > 3 && terrain_at(world, number).id != terrain_at(world, 0).id)) {
        require(loam_terrain_remove(
            world, info_of(world, land).caves.id ? info_of(world, land).caves : terrain_at(world, number), NULL));
    }
}

static void predict(session *play, client *player)
{
    if (player->request_count < MOST_IN_FLIGHT) {
        request asked = {random_int(&play->seed, 0, 16), random_between(&play->seed, -30, 30),
                         random_between(&play->seed, -20, -8), 0};
        act(player->world, asked);
        asked.prediction = loam_world_get_stats(player->world).revision;
        player->requests[player->request_count++] = asked;
    }
}

static void serve(session *play, client *player)
{
    loam_history_set_author(play->server, (uint32_t)(player - play->clients) + 1);
    for (int32_t i = 0; i < player->request_count; i++) {
        request asked = player->requests[i];
        const int32_t verdict = random_int(&play->seed, 0, 7);
        asked.x += verdict == 0;
        if (verdict != 1) {
            act(play->server, asked);
        }
        player->answered = asked.prediction;
    }
    player->request_count = 0;
}

static void post_delta(session *play, client *player)
{
    if (player->delta_count < MOST_IN_FLIGHT) {
        loam_delta_desc desc = loam_delta_defaults();
        desc.since = player->since;
        desc.answered = player->answered;
        loam_error error = {0};
        loam_delta *delta = loam_delta_create(play->server, &desc, &error);
        assert_done(delta, &error);
        player->deltas[player->delta_count++] = (posted_delta){delta, desc.since != 0};
    }
}

// The oldest delta in transit is lost, or arrives, or arrives and is kept to come again. A later delta may overtake it.
static void deliver(session *play, client *player, bool is_reliable)
{
    const int32_t fate = is_reliable ? 9 : random_int(&play->seed, 0, 9);
    const int32_t place = fate == 2 ? player->delta_count - 1 : 0;
    loam_delta *delta = player->deltas[place].delta;
    const uint64_t before = world_print(player->world);
    loam_error error = {0};
    if (fate > 0 && loam_delta_apply(player->world, delta->bytes, delta->size, &error)) {
        player->since = delta->revision;
        play->applied++;
    } else if (fate > 0) {
        assert_done(error.code == LOAM_ERROR_ARGUMENT && player->deltas[place].is_update &&
                        world_print(player->world) == before,
                    &error);
        player->since = 0;
        play->refusals++;
    }
    if (fate != 1) {
        loam_delta_destroy(delta);
        memmove(player->deltas + place, player->deltas + place + 1,
                (size_t)(--player->delta_count - place) * sizeof(posted_delta));
    }
}

static void drop_deltas_in_transit(client *player)
{
    while (player->delta_count > 0) {
        loam_delta_destroy(player->deltas[--player->delta_count].delta);
    }
    player->request_count = 0;
    player->answered = loam_world_get_stats(player->world).revision;
}

// Once nothing is in transit, one delta must bring each client to the server's hash, or two if the first is refused.
static void bring_clients_up_to_date(session *play)
{
    for (client *player = play->clients; player < play->clients + CLIENTS; player++) {
        serve(play, player);
    }
    for (client *player = play->clients; player < play->clients + CLIENTS; player++) {
        drop_deltas_in_transit(player);
        const int32_t refusals = play->refusals;
        for (int32_t tries = 0; tries <= play->refusals - refusals; tries++) {
            post_delta(play, player);
            deliver(play, player, true);
        }
        require(world_print(player->world) == world_print(play->server));
    }
}

static void join(session *play, client *player)
{
    loam_world_destroy(player->world);
    *player = (client){.world = open_world(play->base)};
    loam_delta_set_predicting(player->world, true);
}

static void restart(session *play)
{
    loam_world_destroy(play->server);
    play->server = open_world("server");
    for (client *player = play->clients; player < play->clients + CLIENTS; player++) {
        drop_deltas_in_transit(player);
    }
}

// Everyone gets the new version, and the server loads its save game on it.
static void patch(session *play)
{
    loam_world *next = open_world(play->base);
    edit(next, "'tool': 'raise', 'brush': [0, -10, 25], 'amount': 2");
    edit(next, "'tool': 'excavate', 'brush': [5, -12, 3]");
    edit(next, "'tool': 'biome', 'name': 'hills', 'brush': [0, 0, 9]");
    remove_tree(scratch_path(play->base = "patched").text);
    save_world(next, play->base);
    loam_world_destroy(next);
    next = open_world(play->base);
    send_changes(play->server, next, 0);
    loam_world_destroy(play->server);
    play->server = next;
    for (client *player = play->clients; player < play->clients + CLIENTS; player++) {
        drop_deltas_in_transit(player);
        join(play, player);
    }
}

static void play_session(session *play)
{
    enum {
        STEPS = 400
    };
    for (int32_t step = 1; step <= STEPS; step++) {
        client *player = &play->clients[random_int(&play->seed, 0, CLIENTS - 1)];
        const int32_t event = random_int(&play->seed, 0, 9);
        if (event < 3) {
            predict(play, player);
        } else if (event < 5) {
            serve(play, player);
        } else if (event < 7) {
            post_delta(play, player);
        } else if (player->delta_count > 0) {
            deliver(play, player, false);
        }
        if (step % 70 == 0) {
            bring_clients_up_to_date(play);
            save_world(play->server, "server");
        } else if (step == 90 || step == 210 + 15 || step == 360) {
            restart(play);
        } else if (step == 250) {
            patch(play);
        }
    }
    drop_deltas_in_transit(&play->clients[0]);
    join(play, &play->clients[0]);
    bring_clients_up_to_date(play);
}

TEST(three_clients_end_at_the_servers_hash_whatever_happens)
{
    int32_t applied = 0, refusals = 0;
    // Each of the later seeds leads to a rare order of events.
    static const uint64_t seeds[] = {1, 2, 3, 11, 12, 58, 156, 252, 486};
    for (size_t i = 0; i < sizeof seeds / sizeof seeds[0]; i++) {
        const uint64_t seed = seeds[i];
        ship("base", seed % 3 == 0);
        remove_tree(scratch_path("server").text);
        session play = {.seed = seed, .base = "base", .server = open_world("base")};
        for (client *player = play.clients; player < play.clients + CLIENTS; player++) {
            join(&play, player);
        }
        play_session(&play);
        applied += play.applied;
        refusals += play.refusals;
        for (client *player = play.clients; player < play.clients + CLIENTS; player++) {
            loam_world_destroy(player->world);
        }
        loam_world_destroy(play.server);
    }
    // A refusal is safe, but costs a whole delta. Only a delta that has been overtaken should be refused.
    print_message("%d applied, %d refused\n", applied, refusals);
    require(applied > 10 * refusals);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_missed_move_is_noticed_and_a_clients_own_settings_stay),
        cmocka_unit_test(a_prediction_shows_until_it_is_answered_and_then_only_the_servers_version_does),
        cmocka_unit_test(an_update_takes_back_a_clients_plain_edits_or_fits_on_those_it_replayed),
        cmocka_unit_test(a_server_that_restarts_from_its_own_save_serves_old_clients_and_new),
        cmocka_unit_test(a_server_stays_one_through_runs_in_which_nothing_changes_or_nobody_comes),
        cmocka_unit_test(three_clients_end_at_the_servers_hash_whatever_happens),
    };
    return cmocka_run_group_tests(tests, ship_bounded, NULL);
}
