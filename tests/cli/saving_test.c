// No program replaces work that it has not seen, and a world survives what people and their tools do to its files.
#include "cli/shell.h"

#include <stdlib.h>

static double height_of(const char *world, const char *place)
{
    return strtod(succeeds("echo %s | loam query %s height", place, world), NULL);
}

TEST(racing_shells_raise_the_ground_by_as_many_metres_as_succeed)
{
    static const char *const worlds[] = {"race.tar", "race.loam"};
    for (int i = 0; i < 2; i++) {
        succeeds("rm -f wins losses && loam generate %s --shape flat --size 64", worlds[i]);
        const double start = height_of(worlds[i], "0 0");
        succeeds(
            "for shell in 1 2 3; do for i in $(seq 40); do loam apply %s raise >> wins 2>> losses; done & done; wait",
            worlds[i]);
        const double wins = strtod(succeeds("wc -l < wins"), NULL);
        require(wins >= 1);
        assert_near(height_of(worlds[i], "0 0"), start + wins, 0);
        succeeds("! grep -v 'another program' losses && loam check %s", worlds[i]);
    }
    assert_string_equal(succeeds("echo race.*"), "race.loam race.tar\n");
}

TEST(a_private_file_stays_private)
{
    succeeds(
        "loam generate private.tar --shape flat --size 64 && chmod 600 private.tar && loam apply private.tar raise");
    assert_string_equal(succeeds("stat -c %%a private.tar"), "600\n");
}

TEST(a_tar_with_long_paths_opens)
{
    succeeds("long=$(printf 'a-long-name-%%.0s' $(seq 12)) && mkdir -p $long && "
             "loam generate $long/world.loam --size 64 && cp -r $long/world.loam short.loam && "
             "tar --format=gnu -cf gnu.tar $long/world.loam && tar --format=pax -cf pax.tar $long/world.loam");
    const world_hash expected = hash_of("short.loam");
    assert_string_equal(hash_of("gnu.tar").text, expected.text);
    assert_string_equal(hash_of("pax.tar").text, expected.text);
    succeeds("loam check gnu.tar && loam check pax.tar");
}

TEST(git_may_change_line_ends)
{
    succeeds("mkdir origin && cd origin && git init -q && loam generate w.loam --shape flat --size 64 && "
             "printf '{\\n\"asset\": {\"version\": \"2.0\"}\\n}\\n' > ../tree.gltf && "
             "loam set w.loam scatter.rocks.model=../tree.gltf && git -c core.autocrlf=false add w.loam && "
             "git -c user.name=Test -c user.email=test@example.com commit -qm World");
    succeeds("git -c core.autocrlf=true clone -q origin clone && grep -q \"$(printf '\\r')\" clone/w.loam/world.json");
    succeeds("loam check clone/w.loam && loam apply clone/w.loam raise && loam check clone/w.loam");
}

TEST(a_missing_scratch_folder_is_named_once)
{
    succeeds("loam generate large.loam --shape flat --size 2048");
    succeeds("TMPDIR=$PWD/absent loam apply large.loam noise --memory 8 2> warnings");
    assert_string_equal(succeeds("wc -l < warnings"), "1\n");
}

TEST(a_long_script_keeps_to_the_budget)
{
#ifdef IS_SANITIZED
    skip();
#endif
    succeeds("loam generate dabs.loam --shape flat --size 512 && seq 100000 | awk 'BEGIN { print \"[\" } { printf "
             "\"%%s{\\\"tool\\\": \\\"raise\\\", \\\"brush\\\": [%%d, %%d, 2]}\", (NR > 1 ? \",\" : \"\"), "
             "NR %% 499 - 250, NR %% 491 - 250 } END { print \"]\" }' > dabs.json");
    assert_holds(succeeds("ulimit -d 64000 && loam apply dabs.loam --script dabs.json --memory 16 --threads 1"),
                 "100000 edits changed");
}

TEST(a_delta_is_merged_into_a_patched_world_once)
{
    succeeds("loam generate shipped.loam --shape flat --size 128 && cp -r shipped.loam patched.loam && "
             "loam apply patched.loam raise --rect -9,-9,9,9 --amount 10");
    const world_hash shipped = hash_of("shipped.loam");
    const double ground = height_of("shipped.loam", "0 0");
    succeeds("loam apply shipped.loam lower --rect 1,1,3,2 --amount 3 --delta crater.delta");
    assert_string_equal(hash_of("shipped.loam").text, shipped.text);
    says(1, "exists", "loam apply shipped.loam raise --delta crater.delta");

    assert_holds(succeeds("loam merge patched.loam crater.delta"), "added height terrain 1 samples 6 rect 1,1,3,2\n");
    assert_near(height_of("patched.loam", "2 1"), ground + 10 - 3, 0);
    shell("loam merge patched.loam crater.delta");
    assert_near(height_of("patched.loam", "2 1"), ground + 10 - 3, 0);

    says(1, "another world", "loam generate other.loam --size 128 && loam merge other.loam crater.delta");
    says(1, "not a Loam delta", "loam merge other.loam other.loam/world.json");
    says(1, "absent.delta", "loam merge other.loam absent.delta");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(racing_shells_raise_the_ground_by_as_many_metres_as_succeed),
        cmocka_unit_test(a_private_file_stays_private),
        cmocka_unit_test(a_tar_with_long_paths_opens),
        cmocka_unit_test(git_may_change_line_ends),
        cmocka_unit_test(a_missing_scratch_folder_is_named_once),
        cmocka_unit_test(a_long_script_keeps_to_the_budget),
        cmocka_unit_test(a_delta_is_merged_into_a_patched_world_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
