// Saving, opening, importing and recovering, and the questions on the way.
#include "editor/fixture.h"

#include "model/common/paths.h"

static void choose(editor *ed, question asked, const char *name)
{
    prompt_ask(&ed->prompt, asked);
    editor_answer_path(ed, scratch_path(name).text);
    tasks_wait(&ed->tasks);
}

static void raise_ground(editor *ed)
{
    open_tool(ed, "raise");
    tool_apply(&ed->tool);
    tasks_wait(&ed->tasks);
}

TEST(unsaved_work_is_never_lost_without_a_question)
{
    editor *ed = open_editor(NULL);
    assert_string_equal(document_title(&ed->document).text, "Untitled *");
    world_files_close(&ed->files, CLOSE_FOR_NEW, NULL);
    assert_int_equal(ed->prompt.question, QUESTION_UNSAVED);
    editor_answer(ed, ANSWER_CANCEL);
    require(ed->selection.terrain.id);

    world_files_close(&ed->files, CLOSE_FOR_QUIT, NULL);
    editor_answer(ed, ANSWER_YES);
    choose(ed, QUESTION_SAVE_AS, "no/such/folder/a.loam");
    assert_told(ed, "Saving failed");
    require(!ed->files.has_quit && document_is_unsaved(&ed->document));

    world_files_close(&ed->files, CLOSE_FOR_OPEN, scratch_path("missing.loam").text);
    editor_answer(ed, ANSWER_NO);
    tasks_wait(&ed->tasks);
    require(ed->selection.terrain.id && document_is_unsaved(&ed->document));

    world_files_close(&ed->files, CLOSE_FOR_QUIT, NULL);
    editor_answer(ed, ANSWER_YES);
    choose(ed, QUESTION_SAVE_AS, "kept");
    assert_string_equal(document_title(&ed->document).text, "kept.loam");
    require(ed->files.has_quit);
    editor_destroy(ed);

    ed = open_editor(NULL);
    choose(ed, QUESTION_SAVE_AS, "kept.loam/");
    assert_int_equal(ed->prompt.question, QUESTION_REPLACE);
    editor_destroy(ed);
}

TEST(an_exported_file_can_be_dropped_back_in_or_used_as_a_stamp)
{
    editor *ed = open_editor(NULL);
    raise_ground(ed);
    choose(ed, QUESTION_EXPORT, "mound.r32");
    const loam_terrain first = ed->selection.terrain;
    editor_drop(ed, scratch_path("mound.r32").text);
    tasks_wait(&ed->tasks);
    require(ed->selection.terrain.id != first.id && local_height(ed, 0, 0) == 11);
    assert_string_equal(document_terrain_label(&ed->document, ed->selection.terrain).text, "mound");

    open_tool(ed, "stamp");
    require(!tool_can_apply(&ed->tool));
    choose(ed, QUESTION_STAMP, "mound.r32");
    form_type(ed->tool.settings, "scale", "5");
    tool_apply(&ed->tool);
    tasks_wait(&ed->tasks);
    assert_near(local_height(ed, 0, 0), 16, 0.01);

    editor_drop(ed, scratch_path("nothing.png").text);
    tasks_wait(&ed->tasks);
    assert_told(ed, "nothing.png");
    editor_destroy(ed);
}

TEST(each_imported_file_starts_from_the_defaults)
{
    editor *ed = open_editor(NULL);
    raise_ground(ed);
    choose(ed, QUESTION_EXPORT, "knoll.r32");
    form_type(&ed->importer.settings, "cell", "3");
    editor_drop(ed, scratch_path("knoll.r32").text);
    tasks_wait(&ed->tasks);
    assert_near(selection_info(&ed->selection).cell.x, 3, 0);

    editor_drop(ed, scratch_path("knoll.r32").text);
    tasks_wait(&ed->tasks);
    assert_near(selection_info(&ed->selection).cell.x, 1, 0);

    form_type(&ed->importer.settings, "cell", "3");
    choose(ed, QUESTION_IMPORT, "knoll.r32");
    require(!form_is_changed(&ed->importer.settings));
    editor_destroy(ed);
}

static void let_time_pass(editor *ed)
{
    editor_update(ed, (steering){0}, 100);
    editor_update(ed, (steering){0}, 100);
    tasks_wait(&ed->tasks);
}

static editor *restart_editor(const char *root)
{
    loam_error error;
    editor *ed = editor_create(NULL, root, &error);
    assert_done(ed, &error);
    editor_offer_recovery(ed);
    return ed;
}

TEST(work_is_offered_for_recovery_only_once_its_editor_has_gone_and_until_it_is_saved)
{
    const test_path root = scratch_path("state/loam");
    editor *lost = open_editor(root.text);
    choose(lost, QUESTION_SAVE_AS, "level.loam");
    raise_ground(lost);
    let_time_pass(lost);
    const uint64_t hash = ground_hash(lost);
    editor *ed = restart_editor(root.text);
    assert_int_equal(ed->prompt.question, QUESTION_NONE);
    editor_destroy(lost);

    editor_offer_recovery(ed);
    editor_answer(ed, ANSWER_CANCEL);
    editor_offer_recovery(ed);
    assert_int_equal(ed->prompt.question, QUESTION_RECOVER);
    editor_answer(ed, ANSWER_YES);
    tasks_wait(&ed->tasks);
    assert_int_equal(ground_hash(ed), hash);
    assert_string_equal(document_title(&ed->document).text, "level.loam *");
    raise_ground(ed);
    let_time_pass(ed);
    // Saving asks first, because someone may have worked on the world since the crash.
    world_files_save(&ed->files);
    assert_int_equal(ed->prompt.question, QUESTION_REPLACE);
    editor_answer(ed, ANSWER_YES);
    tasks_wait(&ed->tasks);
    editor_destroy(ed);

    ed = restart_editor(root.text);
    assert_int_equal(ed->prompt.question, QUESTION_NONE);
    editor_drop(ed, scratch_path("level.loam").text);
    tasks_wait(&ed->tasks);
    assert_near(local_height(ed, 0, 0), 12, 0);
    editor_destroy(ed);
}

static void await_preview(editor *ed)
{
    while (preview_update(&ed->preview, heightfield_settings(ed), true)) {
        job_wait_briefly(&ed->preview.job);
    }
}

TEST(the_preview_follows_the_seed_and_names_settings_that_clash)
{
    static uint8_t first[PREVIEW_SIDE * PREVIEW_SIDE * 4];
    editor *ed = restart_editor(NULL);
    await_preview(ed);
    memcpy(first, ed->preview.pixels, sizeof first);
    form_type(heightfield_settings(ed), "seed", "2");
    await_preview(ed);
    assert_memory_not_equal(first, ed->preview.pixels, sizeof first);
    form_type(heightfield_settings(ed), "endless", "true");
    await_preview(ed);
    require(!generator_problem(&ed->generator) && ed->preview.pixels[3] == 255);
    form_type(heightfield_settings(ed), "wrap", "true");
    await_preview(ed);
    require(generator_problem(&ed->generator));
    editor_destroy(ed);
}

TEST(a_dropped_delta_loads_on_a_world_as_it_was_opened_and_replaces_no_work)
{
    editor *ed = open_editor(NULL);
    choose(ed, QUESTION_SAVE_AS, "shipped.loam");
    raise_ground(ed);
    const uint64_t hash = ground_hash(ed);
    const test_path path = scratch_path("player.delta");
    loam_delta *delta = loam_delta_create(ed->document.world, NULL, NULL);
    require(loam_system_files().write(NULL, path.text, delta->bytes, delta->size, NULL));
    loam_delta_destroy(delta);
    editor_drop(ed, path.text);
    assert_told(ed, "open it again");
    editor_destroy(ed);

    ed = restart_editor(scratch_path("no state").text);
    editor_drop(ed, scratch_path("shipped.loam").text);
    tasks_wait(&ed->tasks);
    editor_drop(ed, path.text);
    tasks_wait(&ed->tasks);
    assert_told(ed, "Loaded player.delta");
    require(ground_hash(ed) == hash && document_is_unsaved(&ed->document));
    editor_destroy(ed);
}

TEST(an_export_replaces_a_side_file_only_when_forced)
{
    editor *ed = open_editor(NULL);
    const loam_file_hooks files = loam_system_files();
    const test_path mine = scratch_path("mesh.mtl");
    require(files.write(NULL, mine.text, "mine", 4, NULL));
    loam_export_desc *desc = ed->exporter.settings.values;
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
