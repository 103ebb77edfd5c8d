// Digging caves and voxel terrains by dragging in the editor.
#include "editor/fixture.h"

#include "base/maths/maths.h"
#include "model/camera/camera_commands.h"
#include "model/common/array.h"

static double ridge(void *context, double x, double z)
{
    (void)context, (void)x;
    return 10 + CLAMP(3 * (14 - fabs(z)), 0, 20);
}

static void step(editor *ed, double forward)
{
    loam_stream_finish(ed->document.world);
    editor_update(ed, (steering){.forward = forward}, 0.1);
}

TEST(walking_with_the_button_held_digs_a_tunnel_that_is_one_step)
{
    editor *ed = open_editor(NULL);
    float heights[129 * 129];
    for (int32_t i = 0; i < COUNT_OF(heights); i++) {
        const int32_t row = i / 129;
        heights[i] = (float)ridge(NULL, 0, row - 64);
    }
    require(
        loam_write_heights(ed->document.world, ed->selection.terrain, (loam_window){0, 0, 129, 129}, heights, NULL));
    const uint64_t whole = ground_hash(ed);
    const int32_t steps = undo_steps(ed);
    camera_set_mode(&ed->viewer, &ed->selection, CAMERA_WALK);
    ed->viewer.walker.position = (loam_vec3){0, 10, 18};
    ed->viewer.heading = 0;
    ed->viewer.pitch = 0;
    step(ed, 0);
    step(ed, 0);
    open_tool(ed, "excavate");
    pointer_move(&ed->pointer, (viewport_point){0.5, 0.5});
    pointer_press(&ed->pointer);
    for (int32_t i = 0; i < 300 && ed->viewer.eye.z > -16; i++) {
        step(ed, 1);
        pointer_move(&ed->pointer, (viewport_point){0.5, 0.5});
    }
    pointer_release(&ed->pointer);
    require(ed->viewer.eye.z <= -16);
    assert_near(ed->viewer.eye.y, 10 + EYE_HEIGHT, 1.5);
    assert_near(loam_height_at(ed->document.world, ed->selection.terrain, 0, 0), 30, 1e-6);
    require(loam_density_at(ed->document.world, ed->selection.terrain, (loam_vec3){0, 12, 0}) > 0);
    assert_int_equal(undo_steps(ed), steps + 1);
    history_undo(&ed->history);
    tasks_wait(&ed->tasks);
    require(ground_hash(ed) == whole && !selection_info(&ed->selection).caves.id);
    editor_destroy(ed);
}

TEST(a_volume_is_generated_and_dug_by_dragging)
{
    editor *ed = editor_create(NULL, NULL, NULL);
    form_type(&ed->generator.forms[LOAM_KIND_VOXEL], "shape", "sphere");
    form_type(&ed->generator.forms[LOAM_KIND_VOXEL], "size", "64,64,64");
    ed->generator.kind = LOAM_KIND_VOXEL;
    generator_start(&ed->generator);
    tasks_wait(&ed->tasks);
    assert_int_equal(selection_info(&ed->selection).kind, LOAM_KIND_VOXEL);
    const loam_ray sight = viewer_ray(&ed->viewer, (viewport_point){0.5, 0.5});
    const loam_hit before = loam_cast_ray(ed->document.world, ed->selection.terrain, sight);
    open_tool(ed, "dig");
    pointer_move(&ed->pointer, (viewport_point){0.5, 0.5});
    pointer_press(&ed->pointer);
    pointer_move(&ed->pointer, (viewport_point){0.52, 0.5});
    pointer_release(&ed->pointer);
    require(before.status == LOAM_EXACT &&
            loam_cast_ray(ed->document.world, ed->selection.terrain, sight).distance > before.distance + 1);
    assert_int_equal(undo_steps(ed), 2);
    editor_destroy(ed);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(walking_with_the_button_held_digs_a_tunnel_that_is_one_step),
        cmocka_unit_test(a_volume_is_generated_and_dug_by_dragging),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
