// The limits of docs/limits.md. Input beyond a limit is refused at once with a message, even with little memory.
#include "cli/shell.h"

#ifdef IS_SANITIZED
#define CAPPED "loam "
#else
#define CAPPED "ulimit -v 1000000 && ulimit -t 10 && loam "
#endif

// Each thread reserves addresses of its own, so their number must not follow the machine's.
#define refuses(status, words, command) says(status, words, CAPPED command " --threads 2")

static int make_worlds(void **state)
{
    (void)state;
    succeeds("loam generate small.loam --shape flat --size 64 && loam generate endless.loam --shape flat --endless");
    return 0;
}

// Writes `before`, then `count` items with commas between them, and `after`. In an item, & is its number.
static void write_list(const char *name, const char *before, const char *item, int count, const char *after)
{
    succeeds("{ echo '%s'; seq %d | sed 's/.*/%s/; $!s/$/,/'; echo '%s'; } > %s", before, count, item, after, name);
}

static void write_terrains(int count)
{
    succeeds("rm -rf many.loam && mkdir many.loam");
    write_list("many.loam/world.json",
               "{\"type\": \"loam-world\", \"format\": 1, \"checksum\": null, \"next_id\": 999999, \"terrains\": [",
               "{\"id\": &, \"kind\": \"heightfield\", \"grid\": {\"domain\": \"endless\"}, \"properties\": {},"
               " \"generator\": {\"shape\": \"flat\", \"endless\": true}}",
               count, "]}");
}

TEST(a_world_of_the_most_terrains_opens_but_takes_no_more)
{
    write_terrains(10000);
    refuses(1, "10001 terrains in one world, and the limit is 10000",
            "generate many.loam --add --name more --shape flat --size 8");
    write_terrains(100000);
    refuses(1, "100000 terrains in one world, and the limit is 10000", "info many.loam");
}

TEST(json_is_measured_before_it_is_parsed)
{
    succeeds("yes [ | head -n 1001 > deep.json && { echo [; yes 0, | head -n 5000000; } > long.json &&"
             " mkdir deep.loam long.loam && cp deep.json deep.loam/world.json && cp long.json long.loam/world.json");
    refuses(1, "nested more than 1000 deep", "apply small.loam --script deep.json");
    refuses(1, "nested more than 1000 deep", "import deep.json new.loam");
    refuses(1, "nested more than 1000 deep", "info deep.loam");
    refuses(1, "more than 5000000 values", "apply small.loam --script long.json");
    refuses(1, "more than 5000000 values", "import long.json new.loam");
    refuses(1, "more than 5000000 values", "info long.loam");
}

TEST(brackets_and_commas_in_a_string_are_only_text)
{
    succeeds("{ printf '%%s' '{\"note\": \"\\\"'; yes [, | head -n 2000 | tr -d '\\n'; echo '\", \"version\": 1,"
             " \"size\": 2, \"resolution\": 2, \"amplitude\": 1, \"baseY\": 0, \"seed\": 1,"
             " \"heights\": [0, 0, 0, 0, 0, 0, 0, 0, 0]}'; } > noted.json && loam import noted.json noted.loam");
}

TEST(files_that_are_held_whole_have_a_largest_size)
{
    // They are sparse, and take no room.
    succeeds("mkdir large.loam && truncate -s 257M large.loam/world.json && truncate -s 1025M large.tar &&"
             " truncate -s 513M large.json && truncate -s 257M large.png");
    refuses(1, "over 256 MiB", "info large.loam");
    refuses(1, "over 1024 MiB", "info large.tar");
    refuses(1, "over 512 MiB", "import large.json new.loam");
    refuses(1, "limit of 256 MiB", "apply small.loam --script large.json");
    refuses(1, "larger than 256 MiB", "set small.loam materials.rock.texture=large.png");
}

TEST(lists_have_a_greatest_length)
{
    succeeds("{ echo [; yes '{\"tool\": \"raise\"},' | head -n 500000; echo '{}]'; } > edits.json");
    refuses(1, "500001 edits, and the limit is 500000", "apply small.loam --script edits.json");
    write_list("road.json", "[{\"tool\": \"road\", \"points\": [", "[&, 0]", 100001, "]}]");
    refuses(1, "100000", "apply endless.loam --script road.json");
    succeeds("{ echo '{\"heights\": ['; yes 0, | head -n %d; echo '0]}'; } > heights.json", 4097 * 4097);
    refuses(1, "more than 16785409 heights", "import heights.json new.loam");
}

TEST(a_few_bytes_cannot_ask_for_boundless_ground)
{
    refuses(2, "1048577 a side", "generate new.loam --size 1e6 --cell 1");
    refuses(2, "1048576", "generate new.loam --kind voxel --size 2e6x8x8 --cell 1");
    refuses(2, "over 17180131329 samples", "apply endless.loam raise --brush 0,0,1e9");
    refuses(2, "over 2147483648 voxels", "apply endless.loam excavate --brush 0,0,5000");
    refuses(2, "the limit is 1048577", "export endless.loam new.png --rect -1e7,0,1e7,9");
    refuses(2, "the limit is 65536", "export endless.loam new.png --rect 0,0,1e5,1e5 --tile 65");
    succeeds("echo ncols 131073 nrows 131073 cellsize 1 1 2 3 > claims.asc");
    refuses(1, "claims 131073 x 131073 samples", "import claims.asc new.loam");
    succeeds("test ! -e new.loam && test ! -e new.png");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_world_of_the_most_terrains_opens_but_takes_no_more),
        cmocka_unit_test(json_is_measured_before_it_is_parsed),
        cmocka_unit_test(brackets_and_commas_in_a_string_are_only_text),
        cmocka_unit_test(files_that_are_held_whole_have_a_largest_size),
        cmocka_unit_test(lists_have_a_greatest_length),
        cmocka_unit_test(a_few_bytes_cannot_ask_for_boundless_ground),
    };
    return cmocka_run_group_tests(tests, make_worlds, NULL);
}
