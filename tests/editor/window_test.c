// Drives the real editor with mouse and keys. The viewport is the part of the window from (330, 32) to (800, 600).
#include "editor/driver.h"

#include <stdio.h>

static void open_tool(const char *search)
{
    perform(1, "key t");
    type(search);
    perform(1, "key Return");
}

// How many samples of the level's 129 x 129 give an answer that passes an awk test.
static long count_samples(const char *question, const char *test)
{
    return strtol(succeeds("awk 'BEGIN { for (z = -64; z <= 64; z++) for (x = -64; x <= 64; x++) print x, z }' | "
                           "loam query level.loam %s | awk '%s { n++ } END { print n + 0 }'",
                           question, test),
                  NULL, 10);
}

static void generate_level_ground(void)
{
    click("##shape");
    click("flat");
    fill_in("##size", "128");
    click("Generate");
    await_widget("Heightfield");
}

TEST(a_level_is_built_with_mouse_and_keys_and_the_command_line_finds_it)
{
    launch(NULL);
    generate_level_ground();
    open_tool("rais");
    click("Rectangle");
    fill_in("##from", "-60,-60");
    fill_in("##to", "-41,-51");
    fill_in("##amount", "much");
    require(!await_widget("Apply"));
    fill_in("##amount", "50");
    click("Apply");
    click("Apply");

    // Three strokes. The first ends where the pointer reaches the panel, and stays. The second is undone, and the third
    // is cancelled.
    open_tool("lower");
    click("Brush");
    perform(1, "mousemove 470 330 mousedown 1 mousemove 490 330 mousemove 200 330 key x");
    perform(1, "mousemove 660 330 mouseup 1");
    perform(1, "mousedown 1 mousemove 630 330 mouseup 1");
    perform(1, "key ctrl+z");
    perform(2, "mousedown 1 mousemove 660 330 key Escape mouseup 1");

    open_tool("road");
    require(!await_widget("Apply"));
    perform(2, "mousemove 565 270 click 1 mousemove 565 350 click 1");
    click("Apply");

    perform(1, "key ctrl+q");
    click("Save##answer");
    await_widget("Save the world as");
    type("level");
    succeeds("xdotool key Return");
    assert_int_equal(await_exit(), 0);

    assert_string_equal(succeeds("printf '%%s\\n' '-50 -55' '-40 -55' | loam query level.loam height"), "100\n0\n");
    assert_int_equal(count_samples("height", "$1 == 100"), 20 * 10);
    require(count_samples("height", "(NR - 1) % 129 < 60 && $1 < -0.5") > 20);
    assert_int_equal(count_samples("height", "(NR - 1) % 129 > 70 && $1 != 0"), 0);
    require(count_samples("layer", "(NR - 1) % 129 == 64 && $1 == \"gravel\"") > 15);
}

TEST(unsaved_work_comes_back_after_a_crash)
{
    launch("lost.loam");
    generate_level_ground();
    succeeds("for i in $(seq 1200); do ls state/loam/*/origin && exit; sleep 0.1; done; exit 1");
    crash();
    launch(NULL);
    click("Recover##answer");
    await_widget("lost.loam *");
    perform(1, "key ctrl+s");
    await_widget("lost.loam");

    succeeds("xdotool search --name Loam windowsize --sync 700 500");
    perform(1, "key F12");
    await_widget("Walk");
    succeeds("xdotool key ctrl+q");
    assert_int_equal(await_exit(), 0);
    assert_near(number_at(terrain_info("lost.loam", 0), "samples.0"), 129, 0);
    assert_string_equal(succeeds("ls state/loam"), "");
    // Bytes 16 to 19 of a PNG are its width, which here is that of the resized window less the panel.
    assert_string_equal(succeeds("od -An -j18 -N2 -tx1 lost-1.png"), " 01 72\n");
}

// Dear ImGui would hide what follows "##", and take rows that end alike after "###" for one row.
TEST(odd_names_are_shown_and_chosen_as_they_are)
{
    succeeds("loam generate odd.loam --shape flat --size 64 --name '%%s###same' && "
             "loam generate odd.loam --shape flat --size 32 --add --name '../%%n\"###same' && "
             "mkdir 'a###b' 'c###b' && touch 'c###b/two\nlines.png'");
    launch("odd.loam");
    click("../%n\"###same");
    await_widget("Bounded, 32 × 32 m");
    click("Import…");
    click("##file");
    click("c###b/");
    await_widget("two?lines.png");
    perform(1, "key Escape");
    click("File");
    click("Export…");
    click("Export to…");
    click("Export##answer");
    succeeds("for i in $(seq 600); do ls 'c###b/_._%%n\"###same.png' && exit; sleep 0.1; done; exit 1");
}

TEST(with_no_display_it_points_to_render)
{
    says(1, "there is no display", "env -u DISPLAY loam edit");
    says(1, "loam render", "DISPLAY= loam edit level.loam");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_level_is_built_with_mouse_and_keys_and_the_command_line_finds_it),
        cmocka_unit_test(unsaved_work_comes_back_after_a_crash),
        cmocka_unit_test(odd_names_are_shown_and_chosen_as_they_are),
        cmocka_unit_test(with_no_display_it_points_to_render),
    };
    if (!display_start()) {
        puts("Skipped: this test needs Xvfb and xdotool.");
        return SKIPPED;
    }
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    display_stop();
    return failures;
}
