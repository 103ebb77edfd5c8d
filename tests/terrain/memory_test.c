#include "support/plain.h"

typedef struct ledger {
    int requests, failing_request, live;
} ledger;

static void *allocate(void *context, size_t size)
{
    ledger *book = context;
    if (++book->requests == book->failing_request) {
        return NULL;
    }
    book->live++;
    return malloc(size);
}

static void release(void *context, void *block)
{
    ((ledger *)context)->live--;
    free(block);
}

static loam_world_desc counted(ledger *book)
{
    loam_world_desc desc = loam_world_defaults();
    desc.threads = 1;
    desc.allocator = (loam_allocator){allocate, release, book};
    return desc;
}

static const loam_terrain first = {1};

static bool take_step(loam_world *world, int step, const plain_field *field, loam_error *error)
{
    const float heights[4] = {1, 2, 3, 4};
    loam_heightfield_desc desc = loam_heightfield_defaults();
    desc.samples = field->samples;
    desc.heights = field->heights;
    switch (step) {
    case 0:
        return loam_write_heights(world, first, (loam_window){63, 20, 2, 2}, heights, error);
    case 1:
        return loam_heightfield_create(world, &desc, error).id != 0;
    case 2:
        return loam_terrain_move(world, first, (loam_vec3){1, 2, 3}, error);
    case 3:
        return loam_world_save(world, scratch_path("out.loam").text, error);
    case 4:
        return loam_terrain_remove(world, first, error);
    default:
        return loam_undo(world, error);
    }
}

// Five steps and four undos lead back to the start, if each step that failed has changed nothing and is taken again.
TEST(each_allocation_may_fail_and_nothing_is_changed_or_leaked)
{
    plain_field field = plain_level(130, 40);
    loam_world *original = world_with_budget(0);
    plain_add(original, &field);
    require(loam_world_save(original, scratch_path("in.loam").text, NULL));
    loam_world_destroy(original);
    for (ledger book = {.failing_request = 1};; book = (ledger){.failing_request = book.failing_request + 1}) {
        loam_world_desc desc = counted(&book);
        desc.memory_budget = 40000;
        loam_error error = {.code = LOAM_ERROR_MEMORY};
        loam_world *world = loam_world_open(scratch_path("in.loam").text, &desc, &error);
        for (int step = 0; world && step < 9; step++) {
            const uint64_t revision = loam_world_get_stats(world).revision;
            if (!take_step(world, step, &field, &error)) {
                assert_int_equal(loam_world_get_stats(world).revision, revision);
                require(take_step(world, step, &field, NULL));
            }
        }
        assert_error(&error, LOAM_ERROR_MEMORY, "");
        const bool was_reached = book.requests >= book.failing_request;
        book.requests = 1 << 30;
        if (world) {
            assert_int_equal(loam_terrain_list(world, NULL, 0), 1);
            assert_same_ground(world, first, &field);
        }
        loam_world_destroy(world);
        remove_tree(scratch_path("out.loam").text);
        assert_int_equal(book.live, 0);
        if (!was_reached) {
            assert_in_range(book.failing_request, 100, 1000);
            break;
        }
    }
    plain_free(&field);
}

TEST(queries_on_resident_ground_allocate_nothing)
{
    ledger book = {0};
    const loam_world_desc desc = counted(&book);
    loam_world *world = loam_world_create(&desc, NULL);
    uint64_t seed = 1;
    plain_field field = plain_random(&seed, 300, 0.01);
    plain_add(world, &field);
    const int requests = book.requests;
    for (int i = 0; i < 500; i++) {
        loam_height_at(world, first, field.corner.x + i, field.corner.z + i);
        loam_ground_at(world, LOAM_WHOLE_WORLD, field.corner.x + i, field.corner.z + i);
        loam_cast_ray(world, first, (loam_ray){{field.corner.x, 30, field.corner.z}, {i, -20, 500 - i}, INFINITY});
    }
    assert_int_equal(book.requests, requests);
    loam_world_destroy(world);
    plain_free(&field);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_allocation_may_fail_and_nothing_is_changed_or_leaked),
        cmocka_unit_test(queries_on_resident_ground_allocate_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
