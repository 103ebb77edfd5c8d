// Making, describing, exporting and checking worlds.
#include "cli/shell.h"

TEST(size_runs_from_the_first_sample_to_the_last)
{
    succeeds("loam generate a.loam --size 128 --cell 1");
    const cJSON *info = terrain_info("a.loam", 0);
    assert_string_equal(text_at(info, "name"), "terrain");
    assert_string_equal(text_at(info, "kind"), "heightfield");
    assert_near(number_at(info, "samples.0"), 129, 0);
    assert_near(number_at(info, "cell.1"), 1, 0);
    assert_near(number_at(info, "bounds.max.2"), 64, 0);
    assert_near(number_at(info, "holes"), 0, 0);

    succeeds("loam generate torus.loam --size 128 --wrap");
    assert_near(number_at(terrain_info("torus.loam", 0), "samples.0"), 128, 0);
    says(0, "note", "loam generate rounded.loam --size 100 --cell 3");
    assert_near(number_at(terrain_info("rounded.loam", 0), "samples.0"), 35, 0);
    assert_string_equal(says(0, "", "loam generate quiet.loam --size 100 --cell 3 --quiet")->err, "");
}

TEST(a_seed_gives_one_hash_on_any_number_of_threads)
{
    succeeds("loam generate one.loam --size 200 --seed 7 --threads 1 && loam generate five.loam --size 200 --seed 7 "
             "--threads 5 && loam generate other.loam --size 200 --seed 8");
    const world_hash hash = hash_of("one.loam");
    assert_string_equal(hash_of("five.loam").text, hash.text);
    assert_string_not_equal(hash_of("other.loam").text, hash.text);
}

TEST(a_world_is_replaced_only_by_force_and_other_files_never)
{
    succeeds("loam generate kept.loam --size 64 && loam export kept.loam kept.r32");
    const world_hash hash = hash_of("kept.loam");
    says(1, "--force", "loam generate kept.loam --size 64 --seed 5");
    says(1, "--force", "loam import kept.r32 kept.loam");
    says(1, "cut short", "head -c 999 kept.r32 > cut.r32 && loam import cut.r32 kept.loam --force");
    assert_string_equal(hash_of("kept.loam").text, hash.text);
    succeeds("loam generate kept.loam --size 64 --seed 5 --force && loam check kept.loam");
    assert_string_not_equal(hash_of("kept.loam").text, hash.text);

    says(1, "photos", "mkdir photos && echo dear > photos/a && loam generate photos --size 64 --force");
    says(1, "is a file", "loam generate photos/a --size 64 --force");
    assert_string_equal(succeeds("ls photos && cat photos/a"), "a\ndear\n");

    succeeds("mkdir game && echo '{\"level\": 3}' > game/world.json && tar cf game.tar game &&"
             " tar cf both.tar kept.loam photos && cksum game/* *.tar > sums");
    says(1, "another program's world.json", "loam generate game --size 64 --force");
    says(1, "another program's world.json", "loam import kept.r32 game.tar --force");
    says(1, "photos/a", "loam generate both.tar --size 64 --force");
    succeeds("cksum game/* *.tar | cmp - sums");
}

TEST(added_terrains_are_chosen_by_name)
{
    succeeds(
        "loam generate two.loam --size 64 && loam generate two.loam --add --name islet --size 32 --position 500,0,0");
    assert_string_equal(text_at(terrain_info("two.loam", 1), "name"), "islet");
    says(1, "already has", "loam generate two.loam --add --name islet");
    says(2, "--terrain", "loam export two.loam two.r32");
    says(2, "did you mean 'islet'", "loam export two.loam two.r32 --terrain islte");
    assert_string_equal(succeeds("loam export two.loam two.r32 --terrain islet > /dev/null && wc -c < two.r32"),
                        "4356\n");
    assert_string_not_equal(succeeds("echo 500 0 | loam query two.loam height"), "none\n");
    assert_string_equal(succeeds("echo 500 0 | loam query two.loam height --terrain terrain"), "none\n");
}

TEST(endless_land_has_no_bounds_and_needs_a_rectangle)
{
    succeeds("loam generate endless.loam --endless");
    const cJSON *info = terrain_info("endless.loam", 0);
    assert_true(cJSON_IsNull(cJSON_GetObjectItem(info, "samples")) &&
                cJSON_IsNull(cJSON_GetObjectItem(info, "bounds")));
    says(2, "--rect", "loam export endless.loam e.r32");
    succeeds(
        "loam export endless.loam e.r32 --rect -5000,-5000,-4990,-4990 && loam import e.r32 e.loam --corner -5000");
    succeeds(
        "echo -4993.3 -4995.1 > p && test $(loam query e.loam height < p) = $(loam query endless.loam height < p)");
}

TEST(an_export_prints_what_other_engines_need)
{
    succeeds("loam generate x.loam --size 128x64 --cell 2");
    const char *report = succeeds("loam export x.loam x.png --range -12,500");
    assert_holds(report, "range   -12,500\n");
    assert_holds(report, "Unity   size 128 x 512 x 64");
    assert_holds(report, "Unreal  scale 200, 200, 100, location z 24400\n");
    says(1, "folder does not exist", "loam export x.loam nowhere/x.png");
    says(1, "x.r32", "echo old > x.r32 && ulimit -f 1 && loam export x.loam x.r32");
    assert_string_equal(succeeds("cat x.r32*"), "old\n");
}

TEST(a_missing_damaged_or_newer_world_is_named)
{
    says(1, "absent.loam", "loam info absent.loam");
    says(1, "absent.loam", "loam check absent.loam");
    succeeds("loam generate hurt.loam --size 128 && cp -r hurt.loam newer.loam && loam check hurt.loam");
    char name[256];
    const char *found = succeeds("basename $(ls -S hurt.loam/data/* | head -1) | tr -d '\\n'");
    strncpy(name, found, sizeof name - 1);
    name[sizeof name - 1] = '\0';
    says(1, name, "truncate -s 1000 $(find hurt.loam -name %s) && loam check hurt.loam", name);
    says(1, "", "loam export hurt.loam hurt.r32");
    succeeds("test ! -e hurt.r32");
    says(1, "newer", "sed -i -E 's/(\"format\":\\s*)[0-9]+/\\199/' newer.loam/world.json && loam info newer.loam");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(size_runs_from_the_first_sample_to_the_last),
        cmocka_unit_test(a_seed_gives_one_hash_on_any_number_of_threads),
        cmocka_unit_test(a_world_is_replaced_only_by_force_and_other_files_never),
        cmocka_unit_test(added_terrains_are_chosen_by_name),
        cmocka_unit_test(endless_land_has_no_bounds_and_needs_a_rectangle),
        cmocka_unit_test(an_export_prints_what_other_engines_need),
        cmocka_unit_test(a_missing_damaged_or_newer_world_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
