// The editor's rules, without a window: labels, the two Apply buttons, drags and walking.
#include "editor/desk.h"

static void set_property(editor *ed, const char *key, const char *text)
{
    editor_show(ed, PAGE_PROPERTIES);
    form_type(&ed->properties, key, text);
    properties_apply(ed);
    editor_wait(ed);
}

TEST(a_terrain_is_labelled_by_its_name_or_as_terrain)
{
    editor *ed = desk_open(NULL);
    set_property(ed, "name", "Skye");
    assert_string_equal(editor_label(ed, ed->selected).text, "Skye");
    set_property(ed, "name", "");
    assert_string_equal(editor_label(ed, ed->selected).text, "terrain");
    editor_destroy(ed);
}

TEST(properties_can_be_applied_only_with_a_valid_change)
{
    editor *ed = desk_open(NULL);
    editor_show(ed, PAGE_PROPERTIES);
    require(!properties_can_apply(ed));
    form_type(&ed->properties, "position", "0.0,0,0e3");
    require(!properties_can_apply(ed));
    form_type(&ed->properties, "position", "5, 0, 0");
    require(properties_can_apply(ed));
    form_type(&ed->properties, "grass.density", "-1");
    require(!properties_can_apply(ed) && strstr(properties_problem(ed), "density must be from 0"));
    form_type(&ed->properties, "grass.density", "1");
    properties_apply(ed);
    editor_wait(ed);
    require(!properties_can_apply(ed) && editor_selected_info(ed).transform.position.x == 5);
    editor_undo(ed);
    editor_wait(ed);
    assert_string_equal(form_find(&ed->properties, "position")->text, "0, 0, 0");
    require(!properties_can_apply(ed));
    editor_destroy(ed);
}

TEST(a_chosen_texture_is_taken_into_the_world_and_applied_like_any_property)
{
    editor *ed = desk_open(NULL);
    editor_show(ed, PAGE_PROPERTIES);
    const test_path path = scratch_path("cliff.png");
    require(loam_system_files().write(NULL, path.text, "\x89PNG....", 8, NULL));
    ed->properties.browsed = form_find(&ed->properties, "materials.rock.texture");
    editor_ask(ed, QUESTION_ASSET);
    editor_answer_path(ed, path.text);
    properties_apply(ed);
    editor_wait(ed);
    loam_properties properties = loam_properties_defaults();
    require(loam_terrain_get_properties(ed->world, ed->selected, &properties, NULL));
    assert_int_equal(loam_asset_read(ed->world, properties.materials[LOAM_LAYER_ROCK].texture, NULL, 0, NULL), 8);
    editor_destroy(ed);
}

TEST(resizing_and_removing_are_undone_like_any_edit)
{
    editor *ed = desk_open(NULL);
    const uint64_t hash = ground_hash(ed);
    editor_show(ed, PAGE_PROPERTIES);
    form_type(&ed->grid, "chunks", "3, 1");
    properties_link_counts(ed, "chunks");
    properties_apply(ed);
    editor_wait(ed);
    require(editor_selected_info(ed).samples.x == 193 && editor_selected_info(ed).samples.z == 65);
    editor_remove_selected(ed);
    require(!ed->selected.id && ed->page == PAGE_GENERATE);
    editor_undo(ed);
    editor_undo(ed);
    editor_wait(ed);
    assert_int_equal(ground_hash(ed), hash);
    editor_destroy(ed);
}

TEST(a_tool_can_be_applied_whenever_its_form_is_valid)
{
    editor *ed = desk_open(NULL);
    open_tool(ed, "RAI");
    ed->bench.shape = LOAM_TARGET_RECT;
    for (int32_t i = 1; i <= 2; i++) {
        require(bench_can_apply(ed));
        bench_apply(ed);
        editor_wait(ed);
        assert_near(local_height(ed, 16, -16), 10 + i, 0);
        assert_near(local_height(ed, 17, -16), 10, 0);
    }
    form_type(&ed->bench.target, "radius", "wide");
    require(bench_can_apply(ed));
    form_type(&ed->bench.target, "to", "1,2,3");
    require(!bench_can_apply(ed) && strstr(bench_problem(ed).text, "to takes"));
    editor_destroy(ed);
}

TEST(a_drag_on_a_moved_and_tilted_terrain_is_one_step_where_the_pointer_went)
{
    editor *ed = desk_open(NULL);
    set_property(ed, "position", "900, 50, -300");
    set_property(ed, "rotation", "15, 70, -10");
    viewer_frame(&ed->viewer, ed->world, ed->selected);
    const int32_t steps = undo_steps(ed);
    open_tool(ed, "raise");
    point_at(ed, -30, 20);
    pointer_press(ed);
    for (int32_t x = -20; x <= 30; x += 10) {
        point_at(ed, x, 20);
    }
    pointer_release(ed);
    require(local_height(ed, 0, 20) > 12 && local_height(ed, 0, 0) == 10);
    assert_int_equal(undo_steps(ed), steps + 1);

    ed->bench.shape = LOAM_TARGET_RECT;
    point_at(ed, 40, -10);
    pointer_press(ed);
    point_at(ed, 10, -40);
    pointer_release(ed);
    bench_apply(ed);
    editor_wait(ed);
    require(local_height(ed, 11, -11) == 11 && local_height(ed, 9, -11) == 10);
    editor_destroy(ed);
}

TEST(escape_leaves_no_trace_of_a_drag_and_leaving_ends_one)
{
    editor *ed = desk_open(NULL);
    editor_ask(ed, QUESTION_SAVE_AS);
    editor_answer_path(ed, scratch_path("drag.loam").text);
    const int32_t steps = undo_steps(ed);
    const uint64_t hash = ground_hash(ed);
    open_tool(ed, "raise");
    point_at(ed, 0, 0);
    pointer_press(ed);
    point_at(ed, 20, 0);
    require(ground_hash(ed) != hash && pointer_cancel(ed));
    point_at(ed, 30, 0);
    editor_redo(ed);
    require(undo_steps(ed) == steps && ground_hash(ed) == hash && !editor_is_unsaved(ed));

    pointer_press(ed);
    pointer_leave(ed);
    const uint64_t left = ground_hash(ed);
    point_at(ed, -30, 0);
    require(!pointer_cancel(ed) && left != hash && ground_hash(ed) == left && undo_steps(ed) == steps + 1);

    // Smoothing level ground changes nothing, so there is nothing of it to take back.
    open_tool(ed, "smooth");
    point_at(ed, -40, -40);
    pointer_press(ed);
    require(pointer_cancel(ed) && ground_hash(ed) == left);
    editor_destroy(ed);
}

TEST(a_path_is_laid_by_points_that_can_be_moved_and_removed)
{
    editor *ed = desk_open(NULL);
    open_tool(ed, "valley");
    for (int32_t x = -40; x <= 40; x += 40) {
        require(bench_can_apply(ed) == (x == 40));
        point_at(ed, x, 0);
        pointer_press(ed);
        pointer_release(ed);
    }
    pointer_remove_point(ed);
    point_at(ed, 0, 0);
    pointer_press(ed);
    point_at(ed, -40, 50);
    pointer_release(ed);
    assert_int_equal(ed->bench.point_count, 2);
    bench_apply(ed);
    editor_wait(ed);
    require(local_height(ed, -40, 25) < 10 && local_height(ed, 20, 0) == 10);
    editor_destroy(ed);
}

TEST(a_cancelled_task_changes_nothing)
{
    editor *ed = desk_open(NULL);
    const uint64_t hash = ground_hash(ed);
    open_tool(ed, "noise");
    bench_apply(ed);
    require(editor_is_busy(ed) && !bench_can_apply(ed));
    editor_cancel(ed);
    editor_wait(ed);
    assert_int_equal(ground_hash(ed), hash);
    form_type(&ed->generator, "size", "8000");
    creation_generate(ed);
    editor_cancel(ed);
    require(undo_steps(ed) == 1 && ed->redo_steps == 0);
    assert_told(ed, "Cancelled");
    editor_destroy(ed);
}

TEST(a_walk_starts_on_dry_land_at_eye_height_and_stops_at_the_edge)
{
    editor *ed = desk_open(NULL);
    loam_flat_tool sunk = loam_flat_tool_defaults();
    sunk.height = -5;
    require(loam_apply_flat(ed->world, ed->selected, loam_rectangle(-64, -30, 64, 64), &sunk, NULL));
    editor_set_gait(ed, GAIT_WALK);
    require(ed->viewer.eye.z < -30);
    loam_stream_finish(ed->world);
    for (int32_t i = 0; i < 200; i++) {
        editor_update(ed, (steering){.forward = 1}, 0.1);
    }
    assert_near(ed->viewer.eye.y, 10 + EYE_HEIGHT, 0.01);
    require(ed->viewer.gait == GAIT_WALK && ed->viewer.eye.z < -63 && ed->viewer.eye.z >= -64);
    editor_destroy(ed);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_terrain_is_labelled_by_its_name_or_as_terrain),
        cmocka_unit_test(properties_can_be_applied_only_with_a_valid_change),
        cmocka_unit_test(a_chosen_texture_is_taken_into_the_world_and_applied_like_any_property),
        cmocka_unit_test(resizing_and_removing_are_undone_like_any_edit),
        cmocka_unit_test(a_tool_can_be_applied_whenever_its_form_is_valid),
        cmocka_unit_test(a_drag_on_a_moved_and_tilted_terrain_is_one_step_where_the_pointer_went),
        cmocka_unit_test(escape_leaves_no_trace_of_a_drag_and_leaving_ends_one),
        cmocka_unit_test(a_path_is_laid_by_points_that_can_be_moved_and_removed),
        cmocka_unit_test(a_cancelled_task_changes_nothing),
        cmocka_unit_test(a_walk_starts_on_dry_land_at_eye_height_and_stops_at_the_edge),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
