// `loam render`: the pictures that it writes, and the mistakes that it refuses.
#include "shell.h"

#include <unistd.h>

static int make_world(void **state)
{
    (void)state;
    succeeds("loam generate small.loam --size 256 --height 40");
    return 0;
}

TEST(render_writes_a_picture_and_prints_what_it_drew)
{
    cJSON *figures = cJSON_Parse(succeeds("loam render small.loam a.png --resolution 96x54 --json"));
    assert_true(number_at(figures, "patches") > 0 && number_at(figures, "instances") > 0);
    assert_true(number_at(figures, "triangles") > 2048 && number_at(figures, "gpu_bytes") > 1e6);
    assert_true(number_at(figures, "eye.2") > number_at(figures, "look.2"));
    cJSON_Delete(figures);
    assert_holds(succeeds("od -A n -t u1 -j 16 -N 8 a.png | tr -s ' '"), "0 0 0 96 0 0 0 54");
}

TEST(saved_settings_change_the_picture_and_rendering_changes_no_world)
{
    const char *view = "--resolution 48x27 --view grey --eye=-100,80,100 --look 0,0,0";
    succeeds("cp small.loam/world.json before.json && loam render small.loam a.png %s", view);
    succeeds("loam render small.loam b.png %s && cmp a.png b.png && cmp before.json small.loam/world.json", view);
    succeeds("loam set small.loam light.sun_azimuth=90 && loam render small.loam b.png %s && ! cmp a.png b.png", view);
}

TEST(wrong_usage_and_failures_name_their_cause_and_write_nothing)
{
    says(2, "--look", "loam render small.loam no.png --eye 0,9,0");
    says(2, "different points", "loam render small.loam no.png --eye 0,9,0 --look 0,9,0");
    says(2, "wireframe", "loam render small.loam no.png --view wirefram");
    says(2, "resolution", "loam render small.loam no.png --resolution 0x9");
    says(2, ".png", "loam render small.loam no.jpg");
    says(1, "absent.loam", "loam render absent.loam no.png");
    says(1, "absent/no.png", "loam render small.loam absent/no.png --resolution 8x8 --view normals");
    says(1, "graphics driver", "__EGL_VENDOR_LIBRARY_FILENAMES=absent.json loam render small.loam no.png");
    says(1, "neither a PNG nor a JPEG",
         "cp -r small.loam bad.loam && echo words >words.png && loam set bad.loam materials.rock.texture=words.png");
    succeeds("! ls no.*");
}

TEST(a_picture_is_not_written_into_a_world)
{
    succeeds("loam generate kept.loam --size 64");
    says(1, "world's folder", "loam render kept.loam kept.loam/data/view.png");
    succeeds("test ! -e kept.loam/data/view.png");
}

int main(void)
{
    if (access(BUILD_FOLDER "/loam-render", X_OK) != 0) {
        return SKIPPED;
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(render_writes_a_picture_and_prints_what_it_drew),
        cmocka_unit_test(saved_settings_change_the_picture_and_rendering_changes_no_world),
        cmocka_unit_test(wrong_usage_and_failures_name_their_cause_and_write_nothing),
        cmocka_unit_test(a_picture_is_not_written_into_a_world),
    };
    return cmocka_run_group_tests(tests, make_world, NULL);
}
