// Saving, opening, importing and recovering, and the questions on the way.
#include "editor/desk.h"

static void choose(editor *ed, question asked, const char *name)
{
    editor_ask(ed, asked);
    editor_answer_path(ed, scratch_path(name).text);
    editor_wait(ed);
}

static void raise_ground(editor *ed)
{
    open_tool(ed, "raise");
    bench_apply(ed);
    editor_wait(ed);
}

TEST(unsaved_work_is_never_lost_without_a_question)
{
    editor *ed = desk_open(NULL);
    assert_string_equal(editor_title(ed).text, "Untitled *");
    editor_leave(ed, DEPARTURE_NEW, NULL);
    assert_int_equal(ed->question, QUESTION_UNSAVED);
    editor_answer(ed, ANSWER_CANCEL);
    require(ed->selected.id);

    editor_leave(ed, DEPARTURE_QUIT, NULL);
    editor_answer(ed, ANSWER_YES);
    choose(ed, QUESTION_SAVE_AS, "no/such/folder/a.loam");
    assert_told(ed, "Saving failed");
    require(!ed->has_quit && editor_is_unsaved(ed));

    editor_leave(ed, DEPARTURE_OPEN, scratch_path("missing.loam").text);
    editor_answer(ed, ANSWER_NO);
    editor_wait(ed);
    require(ed->selected.id && editor_is_unsaved(ed));

    editor_leave(ed, DEPARTURE_QUIT, NULL);
    editor_answer(ed, ANSWER_YES);
    choose(ed, QUESTION_SAVE_AS, "kept");
    assert_string_equal(editor_title(ed).text, "kept.loam");
    require(ed->has_quit);
    editor_destroy(ed);

    ed = desk_open(NULL);
    choose(ed, QUESTION_SAVE_AS, "kept.loam/");
    assert_int_equal(ed->question, QUESTION_REPLACE);
    editor_destroy(ed);
}

TEST(an_exported_file_can_be_dropped_back_in_or_used_as_a_stamp)
{
    editor *ed = desk_open(NULL);
    raise_ground(ed);
    choose(ed, QUESTION_EXPORT, "mound.r32");
    const loam_terrain first = ed->selected;
    editor_drop(ed, scratch_path("mound.r32").text);
    editor_wait(ed);
    require(ed->selected.id != first.id && local_height(ed, 0, 0) == 11);
    assert_string_equal(editor_label(ed, ed->selected).text, "mound");

    open_tool(ed, "stamp");
    require(!bench_can_apply(ed));
    choose(ed, QUESTION_STAMP, "mound.r32");
    form_type(ed->bench.settings, "scale", "5");
    bench_apply(ed);
    editor_wait(ed);
    assert_near(local_height(ed, 0, 0), 16, 0.01);

    editor_drop(ed, scratch_path("nothing.png").text);
    editor_wait(ed);
    assert_told(ed, "nothing.png");
    editor_destroy(ed);
}

TEST(each_imported_file_starts_from_the_defaults)
{
    editor *ed = desk_open(NULL);
    raise_ground(ed);
    choose(ed, QUESTION_EXPORT, "knoll.r32");
    form_type(&ed->importer, "cell", "3");
    editor_drop(ed, scratch_path("knoll.r32").text);
    editor_wait(ed);
    assert_near(editor_selected_info(ed).cell.x, 3, 0);

    editor_drop(ed, scratch_path("knoll.r32").text);
    editor_wait(ed);
    assert_near(editor_selected_info(ed).cell.x, 1, 0);

    form_type(&ed->importer, "cell", "3");
    choose(ed, QUESTION_IMPORT, "knoll.r32");
    require(!form_is_changed(&ed->importer));
    editor_destroy(ed);
}

static void let_time_pass(editor *ed)
{
    editor_update(ed, (steering){0}, 100);
    editor_update(ed, (steering){0}, 100);
    editor_wait(ed);
}

static editor *start_after(const char *root)
{
    loam_error error;
    editor *ed = editor_create(NULL, root, &error);
    assert_done(ed, &error);
    recovery_search(ed);
    return ed;
}

TEST(work_is_offered_for_recovery_only_once_its_editor_has_gone_and_until_it_is_saved)
{
    const test_path root = scratch_path("state/loam");
    editor *lost = desk_open(root.text);
    choose(lost, QUESTION_SAVE_AS, "level.loam");
    raise_ground(lost);
    let_time_pass(lost);
    const uint64_t hash = ground_hash(lost);
    editor *ed = start_after(root.text);
    assert_int_equal(ed->question, QUESTION_NONE);
    editor_destroy(lost);

    recovery_search(ed);
    editor_answer(ed, ANSWER_CANCEL);
    recovery_search(ed);
    assert_int_equal(ed->question, QUESTION_RECOVER);
    editor_answer(ed, ANSWER_YES);
    editor_wait(ed);
    assert_int_equal(ground_hash(ed), hash);
    assert_string_equal(editor_title(ed).text, "level.loam *");
    raise_ground(ed);
    let_time_pass(ed);
    // Someone may have worked on the world since the crash.
    editor_save(ed);
    assert_int_equal(ed->question, QUESTION_REPLACE);
    editor_answer(ed, ANSWER_YES);
    editor_wait(ed);
    editor_destroy(ed);

    ed = start_after(root.text);
    assert_int_equal(ed->question, QUESTION_NONE);
    editor_drop(ed, scratch_path("level.loam").text);
    editor_wait(ed);
    assert_near(local_height(ed, 0, 0), 12, 0);
    editor_destroy(ed);
}

static void await_preview(editor *ed)
{
    while (preview_update(ed)) {
        job_linger(&ed->preview.job);
    }
}

TEST(the_preview_follows_the_seed_and_names_settings_that_clash)
{
    static uint8_t first[PREVIEW_SIDE * PREVIEW_SIDE * 4];
    editor *ed = start_after(NULL);
    await_preview(ed);
    memcpy(first, ed->preview.pixels, sizeof first);
    form_type(&ed->generator, "seed", "2");
    await_preview(ed);
    assert_memory_not_equal(first, ed->preview.pixels, sizeof first);
    form_type(&ed->generator, "endless", "true");
    await_preview(ed);
    require(!creation_problem(ed) && ed->preview.pixels[3] == 255);
    form_type(&ed->generator, "wrap", "true");
    await_preview(ed);
    require(creation_problem(ed));
    editor_destroy(ed);
}

TEST(a_dropped_delta_loads_on_a_world_as_it_was_opened_and_replaces_no_work)
{
    editor *ed = desk_open(NULL);
    choose(ed, QUESTION_SAVE_AS, "shipped.loam");
    raise_ground(ed);
    const uint64_t hash = ground_hash(ed);
    const test_path path = scratch_path("player.delta");
    loam_delta *delta = loam_delta_create(ed->world, NULL, NULL);
    require(loam_system_files().write(NULL, path.text, delta->bytes, delta->size, NULL));
    loam_delta_destroy(delta);
    editor_drop(ed, path.text);
    assert_told(ed, "open it again");
    editor_destroy(ed);

    ed = start_after(scratch_path("no state").text);
    editor_drop(ed, scratch_path("shipped.loam").text);
    editor_wait(ed);
    editor_drop(ed, path.text);
    editor_wait(ed);
    assert_told(ed, "Loaded player.delta");
    require(ground_hash(ed) == hash && editor_is_unsaved(ed));
    editor_destroy(ed);
}

TEST(an_export_replaces_a_side_file_only_when_forced)
{
    editor *ed = desk_open(NULL);
    const loam_file_hooks files = loam_system_files();
    const test_path mine = scratch_path("mesh.mtl");
    require(files.write(NULL, mine.text, "mine", 4, NULL));
    loam_export_desc *desc = ed->exporter.values;
    desc->rect = (loam_rect){{0, 0}, {8, 8}};
    for (int is_forced = 0; is_forced < 2; is_forced++) {
        desc->force = is_forced;
        choose(ed, QUESTION_EXPORT, "mesh.obj");
        uint64_t size = 0;
        require(files.measure(NULL, mine.text, &size, NULL) && (size > 4) == is_forced);
        assert_int_equal(path_is_file(scratch_path("mesh.obj").text), is_forced);
    }
    editor_destroy(ed);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(unsaved_work_is_never_lost_without_a_question),
        cmocka_unit_test(an_exported_file_can_be_dropped_back_in_or_used_as_a_stamp),
        cmocka_unit_test(each_imported_file_starts_from_the_defaults),
        cmocka_unit_test(work_is_offered_for_recovery_only_once_its_editor_has_gone_and_until_it_is_saved),
        cmocka_unit_test(the_preview_follows_the_seed_and_names_settings_that_clash),
        cmocka_unit_test(a_dropped_delta_loads_on_a_world_as_it_was_opened_and_replaces_no_work),
        cmocka_unit_test(an_export_replaces_a_side_file_only_when_forced),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
