// An export or a picture destroys nothing that was not named, and a heightmap comes back as it went.
#include "cli/shell.h"

static void make_world(void)
{
    succeeds("test -d w.loam || loam generate w.loam --size 128 --seed 3");
}

TEST(a_side_file_of_the_users_needs_force_and_nothing_is_written_without)
{
    make_world();
    static const char *const cases[][2] = {
        {"m.obj", "m.mtl"},
        {"m.obj", "m_colour.png"},
        {"l.png --map layers", "l_2.png"},
        {"l.png --map layers --tile 65", "l_2_x1_y0.png"},
        {"t.r16 --tile 65", "t_x1_y1.r16"},
        {"t.tif --tile 65", "t_x0_y0.tif"},
        {"m.obj", ".m.obj.exported"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        const char *words = cases[i][0], *side = cases[i][1];
        succeeds("rm -rf out && mkdir out && echo mine > out/%s", side);
        assert_holds(says(1, "--force", "loam export w.loam out/%s", words)->err, side);
        succeeds("test \"$(ls -A out)\" = %s && test \"$(cat out/%s)\" = mine", side, side);
        succeeds("loam export w.loam out/%s --force && ! grep -q '^mine' out/%s", words, side);
        // What Loam wrote it may replace, until someone else changes it.
        succeeds("loam apply w.loam raise --brush 0,0,30 && loam export w.loam out/%s && loam export w.loam out/%s",
                 words, words);
        says(1, "--force", "echo mine | cat - out/%s > kept && cp kept out/%s && loam export w.loam out/%s", side, side,
             words);
        succeeds("cmp kept out/%s", side);
    }
}

TEST(the_named_file_and_tiles_from_an_earlier_larger_set_need_no_force)
{
    make_world();
    succeeds("echo mine > named.obj && loam export w.loam named.obj");
    succeeds("for n in 33 65 33; do loam export w.loam set.r16 --tile $n || exit 1; done");

    // The rest of a larger set goes, but for a tile that has been changed.
    succeeds(
        "loam export w.loam new.r16 --tile 65 && echo mine >> set_x3_y3.r16 && loam export w.loam set.r16 --tile 65");
    succeeds("rm set_x3_y3.r16 && test \"$(ls set_*)\" = \"$(ls new_* | sed s/new/set/)\"");
}

TEST(nothing_is_written_into_a_world)
{
    make_world();
    succeeds(
        "cp -r w.loam other.loam && mkdir other.loam/notes && ln -s other.loam/data linked && cp -r other.loam before");
    static const char *const paths[] = {"other.loam/world.json",  "other.loam/h.png", "other.loam/data/m.obj",
                                        "other.loam/notes/t.csv", "linked/h.r16",     "linked/../world.json"};
    for (size_t i = 0; i < sizeof paths / sizeof paths[0]; i++) {
        says(1, "world's folder", "loam export w.loam %s --force", paths[i]);
    }
    says(1, "world's folder", "cd other.loam && loam export . world.json");
    succeeds("diff -r before other.loam");
    // A terrain document of that name makes no world of its folder.
    succeeds("mkdir plain && for f in world.json world.json h.png; do loam export w.loam plain/$f || exit 1; done");
}

TEST(the_range_travels_in_the_file_and_replace_never_guesses_one)
{
    make_world();
    const world_hash before = hash_of("w.loam");
    succeeds("loam export w.loam r.png && loam import r.png w.loam --replace");
    succeeds("loam export w.loam rt.png --tile 65 --range 1,2 && loam import rt.png w.loam --replace");
    assert_string_equal(hash_of("w.loam").text, before.text);
    const double height = strtod(succeeds("echo 10 20 | loam query w.loam height"), NULL);
    static const char *const forms[] = {"png", "exr", "tif"};
    for (size_t i = 0; i < sizeof forms / sizeof forms[0]; i++) {
        succeeds("loam export w.loam f.%s --range -300.5,400 && loam import f.%s new.loam --force", forms[i], forms[i]);
        assert_near(strtod(succeeds("echo 10 20 | loam query new.loam height"), NULL), height, 0.006);
        succeeds("loam apply new.loam raise --amount 9 && loam import f.%s new.loam --replace", forms[i]);
        assert_near(strtod(succeeds("echo 10 20 | loam query new.loam height"), NULL), height, 0.006);
    }
    says(2, "--range", "loam export w.loam r.r16 --range -300,400 && loam import r.r16 w.loam --replace");
    says(2, "--range", "loam export w.loam s.png --map slope && loam import s.png w.loam --replace");
    says(2, "--range",
         "loam export w.loam o.png --tile 65 && cp o_x1_y1.png rt_x1_y1.png && loam import rt.png w.loam --replace");
    assert_string_equal(hash_of("w.loam").text, before.text);
    succeeds("loam import r.r16 w.loam --replace --range -300,400");
    assert_near(strtod(succeeds("echo 10 20 | loam query w.loam height"), NULL), height, 0.006);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_side_file_of_the_users_needs_force_and_nothing_is_written_without),
        cmocka_unit_test(the_named_file_and_tiles_from_an_earlier_larger_set_need_no_force),
        cmocka_unit_test(nothing_is_written_into_a_world),
        cmocka_unit_test(the_range_travels_in_the_file_and_replace_never_guesses_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
