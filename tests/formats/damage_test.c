// Files that are cut short, changed or absurd, and memory that runs out.
#include "formats/fixtures.h"

#include "base/memory.h"

#include <png.h>
#include <stdatomic.h>

enum {
    FIXTURE_COUNT = 7
};

static const loam_extent size = {21, 18};

static test_path make_fixture(int index)
{
    switch (index) {
    case 0:
        return make_png("plain.png", size, (png_form){PNG_COLOR_TYPE_GRAY, 16, false});
    case 1:
        return make_png("interlaced.png", size, (png_form){PNG_COLOR_TYPE_PALETTE, 8, true});
    case 2:
        return make_tiff("strips.tif", size,
                         (tiff_form){"w", SAMPLEFORMAT_INT, 16, COMPRESSION_LZW, .scale = {1e-3, 1e-3},
                                     .keys = {{1024, 2}}, .nodata = "-9999", .first_value = -9999});
    case 3:
        return make_tiff("tiles.tif", size,
                         (tiff_form){"wb8", SAMPLEFORMAT_IEEEFP, 32, COMPRESSION_ADOBE_DEFLATE, .tile = 16});
    case 4:
        return make_exr("plain.exr", size, "GR", 'R', true, 1);
    case 5: {
        test_world *land = make_hills(size, (loam_vec2){1, 1});
        export_file(land, "zipped.exr", "{}");
        close_test_world(land);
        return scratch_path("zipped.exr");
    }
    default:
        return write_text("grid.asc", "ncols 3\nnrows 2\nxllcorner 1\nyllcorner 2\ncellsize 2.5\n10 20 30\n40 50 6");
    }
}

TEST(a_file_cut_anywhere_is_refused)
{
    test_world *land = open_test_world(NULL);
    for (int i = 0; i < FIXTURE_COUNT; i++) {
        const test_path path = make_fixture(i);
        const blob file = read_file(path.text);
        for (size_t length = 0; length < file.size; length++) {
            land->error = (loam_error){0};
            const loam_terrain terrain =
                loam_import_memory(land->world, path.text, file.bytes, length, NULL, &land->error);
            assert_int_equal(terrain.id, 0);
            assert_error(&land->error, LOAM_ERROR_DAMAGED, path.text);
        }
        free(file.bytes);
    }
    assert_int_equal(loam_terrain_list(land->world, NULL, 0), 0);
    close_test_world(land);
}

TEST(a_changed_byte_gives_a_terrain_or_a_message_and_in_a_png_never_other_heights)
{
    uint64_t seed = 1;
    for (int i = 0; i < FIXTURE_COUNT; i++) {
        const test_path path = make_fixture(i);
        test_world *land = import_file(path.text, "{}");
        const uint64_t hash = land->info.hash;
        const blob file = read_file(path.text);
        for (size_t at = 0; at < file.size; at++) {
            const uint8_t change = (uint8_t)random_int(&seed, 1, 255);
            file.bytes[at] ^= change;
            land->error = (loam_error){0};
            const loam_terrain terrain =
                loam_import_memory(land->world, path.text, file.bytes, file.size, NULL, &land->error);
            if (terrain.id == 0) {
                assert_true(land->error.code != LOAM_OK && land->error.message[0]);
            } else {
                adopt(land, terrain);
                assert_true(i > 1 || land->info.hash == hash);
                assert_true(loam_terrain_remove(land->world, terrain, NULL));
            }
            file.bytes[at] ^= change;
        }
        free(file.bytes);
        close_test_world(land);
    }
}

typedef struct meter {
    atomic_long until_failure; ///< Allocations; negative for never.
    atomic_size_t largest;
} meter;

static void *allocate(void *context, size_t bytes)
{
    meter *use = context;
    use->largest = bytes > use->largest ? bytes : use->largest;
    return use->until_failure-- == 0 ? NULL : malloc(bytes);
}

static void release(void *context, void *block)
{
    (void)context;
    free(block);
}

static test_world *open_metered_world(meter *use)
{
    use->until_failure = -1;
    loam_world_desc desc = loam_world_defaults();
    desc.threads = 1;
    desc.allocator = (loam_allocator){.allocate = allocate, .release = release, .context = use};
    test_world *land = open_test_world(&desc);
    use->largest = 0;
    return land;
}

TEST(each_allocation_of_an_import_may_fail)
{
    const loam_import_desc desc = import_settings("{\"nodata\": \"fill\"}");
    for (int i = 0; i < FIXTURE_COUNT; i++) {
        const test_path path = make_fixture(i);
        meter use;
        test_world *land = open_metered_world(&use);
        long failures = 0;
        for (use.until_failure = 0; loam_import(land->world, path.text, &desc, &land->error).id == 0;) {
            assert_error(&land->error, LOAM_ERROR_MEMORY, "memory");
            assert_int_equal(loam_terrain_list(land->world, NULL, 0), 0);
            use.until_failure = ++failures;
        }
        assert_true(failures > 3);
        close_test_world(land);
    }
}

TEST(each_allocation_of_an_export_may_fail_and_leaves_no_file)
{
    static const char *const exports[][2] = {{"out.png", "{}"},
                                             {"out.tif", "{}"},
                                             {"out.exr", "{}"},
                                             {"out.r32", "{}"},
                                             {"full.obj", "{}"},
                                             {"simple.glb", "{\"max_error\": 1}"},
                                             {"view.glb", "{\"eye\": [0, 99, 0]}"},
                                             {"layers.png", "{\"map\": \"layers\"}"},
                                             {"colour.png", "{\"map\": \"colour\"}"}};
    for (int i = 0; i < COUNT_OF(exports); i++) {
        meter use;
        test_world *land = open_metered_world(&use);
        adopt(land, loam_import(land->world, make_fixture(2).text, NULL, &land->error));
        const test_path path = scratch_path(exports[i][0]);
        const loam_export_desc desc = export_settings(exports[i][1]);
        long failures = 0;
        for (use.until_failure = 0; !loam_export(land->world, land->terrain, path.text, &desc, NULL, &land->error);) {
            assert_error(&land->error, LOAM_ERROR_MEMORY, "memory");
            assert_false(file_exists(path.text));
            use.until_failure = ++failures;
        }
        assert_true(failures > 2);
        close_test_world(land);
    }
}

static void put_big_endian(uint8_t *place, uint32_t value)
{
    for (int i = 0; i < 4; i++) {
        place[i] = (uint8_t)(value >> (24 - 8 * i));
    }
}

static blob png_that_claims(uint32_t side)
{
    const blob file = read_file(make_fixture(0).text);
    put_big_endian(file.bytes + 16, side);
    put_big_endian(file.bytes + 20, side);
    uint32_t checksum = ~0u;
    for (int bit = 0; bit < 17 * 8; bit++) {
        checksum ^= bit % 8 == 0 ? file.bytes[12 + bit / 8] : 0;
        checksum = checksum >> 1 ^ (checksum & 1 ? 0xedb88320u : 0);
    }
    put_big_endian(file.bytes + 29, ~checksum);
    return file;
}

// The width and the length are the directory's first two entries.
static blob tiff_that_claims(uint32_t side)
{
    const blob file = read_file(make_fixture(2).text);
    uint32_t directory = 0;
    memcpy(&directory, file.bytes + 4, sizeof directory);
    for (size_t entry = 0; entry < 2; entry++) {
        file.bytes[directory + 4 + 12 * entry] = TIFF_LONG;
        memcpy(file.bytes + directory + 10 + 12 * entry, &side, sizeof side);
    }
    return file;
}

static blob exr_that_claims(uint32_t side)
{
    const blob file = read_file(make_fixture(4).text);
    uint8_t *name = memmem(file.bytes, file.size, "dataWindow", strlen("dataWindow"));
    require(name);
    memcpy(name + sizeof "dataWindow" + sizeof "box2i" + 4, (uint32_t[]){0, 0, side - 1, side - 1}, 16);
    return file;
}

TEST(a_header_that_claims_too_much_is_refused_without_the_allocation)
{
    blob (*const makers[])(uint32_t) = {png_that_claims, tiff_that_claims, exr_that_claims};
    for (int i = 0; i < 2 * COUNT_OF(makers); i++) {
        const blob file = makers[i / 2](i % 2 ? 2000000 : 100000);
        meter use;
        test_world *land = open_metered_world(&use);
        assert_int_equal(loam_import_memory(land->world, "huge", file.bytes, file.size, NULL, &land->error).id, 0);
        assert_error(&land->error, i % 2 ? LOAM_ERROR_UNSUPPORTED : LOAM_ERROR_DAMAGED, i % 2 ? "limit" : "damaged");
        assert_true(use.largest < 50000);
        close_test_world(land);
        free(file.bytes);
    }
}

TEST(what_is_no_heightmap_is_named_for_what_it_is)
{
    assert_import_fails(scratch_path("absent.png").text, "{}", LOAM_ERROR_MISSING, "absent.png");
    assert_import_fails(scratch_path("").text, "{}", LOAM_ERROR_FILE, "not a plain file");
    assert_import_fails(write_text("empty.tif", "").text, "{}", LOAM_ERROR_DAMAGED, "empty");
    assert_import_fails(write_text("photo.png", "\xff\xd8\xff\xe0").text, "{}", LOAM_ERROR_UNSUPPORTED, "JPEG");
    assert_import_fails(write_text("notes.doc", "Dear sir").text, "{}", LOAM_ERROR_UNSUPPORTED, "no form");
    assert_import_fails(write_text("one.r32", "\1\1\1\1").text, "{}", LOAM_ERROR_UNSUPPORTED, "2 x 2");
    const float infinite[] = {1, 2, INFINITY, 4};
    assert_import_fails(write_file("infinite.r32", infinite, sizeof infinite).text, "{}", LOAM_ERROR_DAMAGED,
                        "column 0, row 1");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_file_cut_anywhere_is_refused),
        cmocka_unit_test(a_changed_byte_gives_a_terrain_or_a_message_and_in_a_png_never_other_heights),
        cmocka_unit_test(each_allocation_of_an_import_may_fail),
        cmocka_unit_test(each_allocation_of_an_export_may_fail_and_leaves_no_file),
        cmocka_unit_test(a_header_that_claims_too_much_is_refused_without_the_allocation),
        cmocka_unit_test(what_is_no_heightmap_is_named_for_what_it_is),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
