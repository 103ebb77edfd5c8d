// The editor's rules, without a window: labels, the two Apply buttons, drags and walking.
#include "editor/fixture.h"

#include "model/camera/camera_commands.h"

static void set_property(editor *ed, const char *key, const char *text)
{
    selection_show_page(&ed->selection, PAGE_PROPERTIES);
    form_type(&ed->properties.settings, key, text);
    properties_apply(&ed->properties);
    tasks_wait(&ed->tasks);
}

TEST(a_terrain_is_labelled_by_its_name_or_as_terrain)
{
    editor *ed = open_editor(NULL);
    set_property(ed, "name", "Skye");
    assert_string_equal(document_terrain_label(&ed->document, ed->selection.terrain).text, "Skye");
    set_property(ed, "name", "");
    assert_string_equal(document_terrain_label(&ed->document, ed->selection.terrain).text, "terrain");
    editor_destroy(ed);
}

TEST(properties_can_be_applied_only_with_a_valid_change)
{
    editor *ed = open_editor(NULL);
    selection_show_page(&ed->selection, PAGE_PROPERTIES);
    require(!properties_can_apply(&ed->properties));
    form_type(&ed->properties.settings, "position", "0.0,0,0e3");
    require(!properties_can_apply(&ed->properties));
    form_type(&ed->properties.settings, "position", "5, 0, 0");
    require(properties_can_apply(&ed->properties));
    form_type(&ed->properties.settings, "grass.density", "-1");
    require(!properties_can_apply(&ed->properties) &&
            strstr(properties_problem(&ed->properties), "density must be from 0"));
    form_type(&ed->properties.settings, "grass.density", "1");
    properties_apply(&ed->properties);
    tasks_wait(&ed->tasks);
    require(!properties_can_apply(&ed->properties) && selection_info(&ed->selection).transform.position.x == 5);
    history_undo(&ed->history);
    tasks_wait(&ed->tasks);
    assert_string_equal(form_find(&ed->properties.settings, "position")->text, "0, 0, 0");
    require(!properties_can_apply(&ed->properties));
    editor_destroy(ed);
}

TEST(a_chosen_texture_is_taken_into_the_world_and_applied_like_any_property)
{
    editor *ed = open_editor(NULL);
    selection_show_page(&ed->selection, PAGE_PROPERTIES);
    const test_path path = scratch_path("cliff.png");
    require(loam_system_files().write(NULL, path.text, "\x89PNG....", 8, NULL));
    ed->properties.settings.browsed = form_find(&ed->properties.settings, "materials.rock.texture");
    prompt_ask(&ed->prompt, QUESTION_ASSET);
    editor_answer_path(ed, path.text);
    properties_apply(&ed->properties);
    tasks_wait(&ed->tasks);
    loam_properties properties = loam_properties_defaults();
    require(loam_terrain_get_properties(ed->document.world, ed->selection.terrain, &properties, NULL));
    assert_int_equal(loam_asset_read(ed->document.world, properties.materials[LOAM_LAYER_ROCK].texture, NULL, 0, NULL),
                     8);
    editor_destroy(ed);
}

TEST(resizing_and_removing_are_undone_like_any_edit)
{
    editor *ed = open_editor(NULL);
    const uint64_t hash = ground_hash(ed);
    selection_show_page(&ed->selection, PAGE_PROPERTIES);
    form_type(&ed->properties.grid, "chunks", "3, 1");
    properties_link_counts(&ed->properties, "chunks");
    properties_apply(&ed->properties);
    tasks_wait(&ed->tasks);
    require(selection_info(&ed->selection).samples.x == 193 && selection_info(&ed->selection).samples.z == 65);
    selection_remove_terrain(&ed->selection);
    require(!ed->selection.terrain.id && ed->selection.page == PAGE_GENERATE);
    history_undo(&ed->history);
    history_undo(&ed->history);
    tasks_wait(&ed->tasks);
    assert_int_equal(ground_hash(ed), hash);
    editor_destroy(ed);
}

TEST(a_tool_can_be_applied_whenever_its_form_is_valid)
{
    editor *ed = open_editor(NULL);
    open_tool(ed, "RAI");
    ed->tool.shape = LOAM_TARGET_RECT;
    for (int32_t i = 1; i <= 2; i++) {
        require(tool_can_apply(&ed->tool));
        tool_apply(&ed->tool);
        tasks_wait(&ed->tasks);
        assert_near(local_height(ed, 16, -16), 10 + i, 0);
        assert_near(local_height(ed, 17, -16), 10, 0);
    }
    form_type(&ed->tool.target, "radius", "wide");
    require(tool_can_apply(&ed->tool));
    form_type(&ed->tool.target, "to", "1,2,3");
    require(!tool_can_apply(&ed->tool) && strstr(tool_problem(&ed->tool).text, "to takes"));
    editor_destroy(ed);
}

TEST(a_drag_on_a_moved_and_tilted_terrain_is_one_step_where_the_pointer_went)
{
    editor *ed = open_editor(NULL);
    set_property(ed, "position", "900, 50, -300");
    set_property(ed, "rotation", "15, 70, -10");
    viewer_frame(&ed->viewer, ed->document.world, ed->selection.terrain);
    const int32_t steps = undo_steps(ed);
    open_tool(ed, "raise");
    point_at(ed, -30, 20);
    pointer_press(&ed->pointer);
    for (int32_t x = -20; x <= 30; x += 10) {
        point_at(ed, x, 20);
    }
    pointer_release(&ed->pointer);
    require(local_height(ed, 0, 20) > 12 && local_height(ed, 0, 0) == 10);
    assert_int_equal(undo_steps(ed), steps + 1);

    ed->tool.shape = LOAM_TARGET_RECT;
    point_at(ed, 40, -10);
    pointer_press(&ed->pointer);
    point_at(ed, 10, -40);
    pointer_release(&ed->pointer);
    tool_apply(&ed->tool);
    tasks_wait(&ed->tasks);
    require(local_height(ed, 11, -11) == 11 && local_height(ed, 9, -11) == 10);
    editor_destroy(ed);
}

TEST(escape_leaves_no_trace_of_a_drag_and_leaving_ends_one)
{
    editor *ed = open_editor(NULL);
    prompt_ask(&ed->prompt, QUESTION_SAVE_AS);
    editor_answer_path(ed, scratch_path("drag.loam").text);
    const int32_t steps = undo_steps(ed);
    const uint64_t hash = ground_hash(ed);
    open_tool(ed, "raise");
    point_at(ed, 0, 0);
    pointer_press(&ed->pointer);
    point_at(ed, 20, 0);
    require(ground_hash(ed) != hash && pointer_cancel(&ed->pointer));
    point_at(ed, 30, 0);
    history_redo(&ed->history);
    require(undo_steps(ed) == steps && ground_hash(ed) == hash && !document_is_unsaved(&ed->document));

    pointer_press(&ed->pointer);
    pointer_leave(&ed->pointer);
    const uint64_t left = ground_hash(ed);
    point_at(ed, -30, 0);
    require(!pointer_cancel(&ed->pointer) && left != hash && ground_hash(ed) == left && undo_steps(ed) == steps + 1);

    // Smoothing level ground changes nothing, so cancelling it must not undo the stroke before.
    open_tool(ed, "smooth");
    point_at(ed, -40, -40);
    pointer_press(&ed->pointer);
    require(pointer_cancel(&ed->pointer) && ground_hash(ed) == left);
    editor_destroy(ed);
}

TEST(a_path_is_laid_by_points_that_can_be_moved_and_removed)
{
    editor *ed = open_editor(NULL);
    open_tool(ed, "valley");
    for (int32_t x = -40; x <= 40; x += 40) {
        require(tool_can_apply(&ed->tool) == (x == 40));
        point_at(ed, x, 0);
        pointer_press(&ed->pointer);
        pointer_release(&ed->pointer);
    }
    pointer_remove_point(&ed->pointer);
    point_at(ed, 0, 0);
    pointer_press(&ed->pointer);
    point_at(ed, -40, 50);
    pointer_release(&ed->pointer);
    assert_int_equal(ed->tool.point_count, 2);
    tool_apply(&ed->tool);
    tasks_wait(&ed->tasks);
    require(local_height(ed, -40, 25) < 10 && local_height(ed, 20, 0) == 10);
    editor_destroy(ed);
}

TEST(a_cancelled_task_changes_nothing)
{
    editor *ed = open_editor(NULL);
    const uint64_t hash = ground_hash(ed);
    open_tool(ed, "noise");
    tool_apply(&ed->tool);
    require(tasks_are_busy(&ed->tasks) && !tool_can_apply(&ed->tool));
    tasks_cancel(&ed->tasks);
    tasks_wait(&ed->tasks);
    assert_int_equal(ground_hash(ed), hash);
    form_type(heightfield_settings(ed), "size", "8000");
    generator_start(&ed->generator);
    tasks_cancel(&ed->tasks);
    require(undo_steps(ed) == 1 && ed->document.redo_steps == 0);
    assert_told(ed, "Cancelled");
    editor_destroy(ed);
}

TEST(a_walk_starts_on_dry_land_at_eye_height_and_stops_at_the_edge)
{
    editor *ed = open_editor(NULL);
    loam_flat_tool sunk = loam_flat_tool_defaults();
    sunk.height = -5;
    require(loam_apply_flat(ed->document.world, ed->selection.terrain, loam_rectangle(-64, -30, 64, 64), &sunk, NULL));
    camera_set_mode(&ed->viewer, &ed->selection, CAMERA_WALK);
    require(ed->viewer.eye.z < -30);
    loam_stream_finish(ed->document.world);
    for (int32_t i = 0; i < 200; i++) {
        editor_update(ed, (steering){.forward = 1}, 0.1);
    }
    assert_near(ed->viewer.eye.y, 10 + EYE_HEIGHT, 0.01);
    require(ed->viewer.mode == CAMERA_WALK && ed->viewer.eye.z < -63 && ed->viewer.eye.z >= -64);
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
