// Queries on several threads while another thread edits, undoes, evicts and saves.
#include "support/plain.h"

#include <pthread.h>
#include <stdatomic.h>

enum {
    SIDE = 1100,
    BUMP = 70,
    BATCH = 12
};

typedef struct shared {
    loam_world *world;
    loam_terrain land;
    _Atomic bool stop;
    _Atomic int asked, wrong;
} shared;

// The rays go along z, so each meets the ramp at its own x or the side of a bump.
static int wrong_in_batches(const shared *state, int32_t x, int32_t z)
{
    loam_ray rays[BATCH];
    loam_vec2 points[BATCH];
    for (int32_t i = 0; i < BATCH; i++) {
        points[i] = (loam_vec2){x + i % 4, z + i % 3};
        rays[i] = (loam_ray){{points[i].x, 900, points[i].z}, {0, -1, 0.001}, 999};
    }
    loam_hit hits[BATCH];
    double heights[BATCH];
    loam_cast_rays(state->world, state->land, rays, BATCH, hits);
    loam_heights_at(state->world, state->land, points, BATCH, heights);
    int wrong = 0;
    for (int32_t i = 0; i < BATCH; i++) {
        const double ramp = points[i].x / 8;
        wrong += heights[i] != ramp && heights[i] != ramp + 1;
        wrong += hits[i].status == LOAM_FAILED || fabs(hits[i].point.y - ramp - 0.5) > 0.5001;
    }
    return wrong;
}

// The ground is a ramp, which the writer only ever lifts by 1 m in places.
static void *keep_querying(void *argument)
{
    shared *state = argument;
    uint64_t seed = (uint64_t)++state->asked * 1000;
    while (!state->stop) {
        const int32_t x = 4 * random_int(&seed, 2, SIDE / 4 - 2);
        const int32_t z = 4 * random_int(&seed, 2, SIDE / 4 - 2);
        float coarse = NAN;
        loam_read_samples(state->world, state->land, LOAM_CHANNEL_HEIGHT, 2, (loam_window){x / 4, z / 4, 1, 1}, &coarse,
                          NULL);
        const loam_hit hit =
            loam_cast_ray(state->world, LOAM_WHOLE_WORLD, (loam_ray){{x, 900, z}, {0, -1, 0}, INFINITY});
        const loam_hit slanted = loam_cast_ray(state->world, state->land, (loam_ray){{x, 900, z}, {0, -1, 0.001}, 999});
        const double answers[] = {coarse, hit.point.y, loam_ground_at(state->world, state->land, x, z).point.y};
        for (int i = 0; i < 3; i++) {
            state->wrong += answers[i] != x / 8.0 && answers[i] != x / 8.0 + 1;
        }
        state->wrong += slanted.status == LOAM_FAILED;
        state->wrong += wrong_in_batches(state, x, z);
        state->asked++;
    }
    return NULL;
}

static void lift_somewhere(uint64_t *seed, const shared *state)
{
    loam_window window = {.width = BUMP, .depth = BUMP};
    window.x = random_int(seed, 0, SIDE - BUMP);
    window.z = random_int(seed, 0, SIDE - BUMP);
    float heights[BUMP * BUMP];
    for (int32_t i = 0; i < BUMP * BUMP; i++) {
        heights[i] = (float)(window.x + i % BUMP) / 8 + 1;
    }
    require(loam_write_heights(state->world, state->land, window, heights, NULL));
}

TEST(queries_are_right_during_edits_undos_evictions_and_saves)
{
    plain_field field = plain_level(SIDE, SIDE);
    plain_field pebble = plain_level(3, 3);
    pebble.corner.x = -100;
    for (int32_t i = 0; i < SIDE * SIDE; i++) {
        field.heights[i] = (float)(i % SIDE) / 8;
    }
    shared state_of_all = {.world = world_with_budget(300000)};
    state_of_all.land = plain_add(state_of_all.world, &field);
    pthread_t threads[3];
    for (int i = 0; i < 3; i++) {
        require(pthread_create(&threads[i], NULL, keep_querying, &state_of_all) == 0);
    }
    uint64_t seed = 1;
    for (int round = 0; round < 120 || state_of_all.asked < 2000; round++) {
        lift_somewhere(&seed, &state_of_all);
        require(round % 3 || loam_undo(state_of_all.world, NULL));
        require(round % 7 || loam_terrain_remove(state_of_all.world, plain_add(state_of_all.world, &pebble), NULL));
        require(round % 20 || loam_world_save(state_of_all.world, scratch_path(round % 60 ? "a" : "b").text, NULL));
    }
    state_of_all.stop = true;
    for (int i = 0; i < 3; i++) {
        pthread_join(threads[i], NULL);
    }
    assert_int_equal(state_of_all.wrong, 0);
    loam_world_destroy(state_of_all.world);
    plain_free(&field);
    plain_free(&pebble);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(queries_are_right_during_edits_undos_evictions_and_saves),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
