// The balls and crates that the editor drops on the ground.
#include "editor/fixture.h"

static editor *open_or_skip(void)
{
    if (!bodies_are_available()) {
        skip();
    }
    return open_editor(NULL);
}

static void let_settle(editor *ed)
{
    int frames = 0;
    while (bodies_update(&ed->bodies, 0.1)) {
        require(frames++ < 1000);
    }
}

TEST(a_crate_lands_under_the_pointer_and_rides_the_ground_up)
{
    editor *ed = open_or_skip();
    const int32_t steps = undo_steps(ed);
    point_at(ed, 20, -10);
    bodies_drop(&ed->bodies, LOAM_BODY_BOX);
    assert_told(ed, "Turned physics on");
    let_settle(ed);
    const dropped_body *crate = &ed->bodies.items[0];
    assert_near(crate->transform.position.y, 10 + crate->size / 2, 0.02);
    assert_near(crate->transform.position.x, 20, 2 * crate->size);
    assert_near(crate->transform.position.z, -10, 2 * crate->size);
    const loam_flat_tool plateau = {sizeof plateau, 40};
    require(loam_apply_flat(ed->document.world, ed->selection.terrain, loam_whole(), &plateau, NULL));
    let_settle(ed);
    assert_near(crate->transform.position.y, 40 + crate->size / 2, 0.02);
    bodies_drop(&ed->bodies, LOAM_BODY_BALL);
    assert_int_equal(undo_steps(ed), steps + 2);
    editor_destroy(ed);
}

TEST(a_ball_dropped_in_a_cave_turns_its_heightfields_physics_on)
{
    editor *ed = open_or_skip();
    require(loam_apply_excavate(ed->document.world, ed->selection.terrain, loam_ball((loam_vec3){0, 14, 0}, 12), NULL,
                                NULL));
    point_at(ed, 0, 0);
    bodies_drop(&ed->bodies, LOAM_BODY_BALL);
    assert_told(ed, "Turned physics on");
    for (int frame = 0; frame < 300; frame++) {
        bodies_update(&ed->bodies, 0.1);
    }
    assert_near(ed->bodies.items[0].transform.position.y, 2 + ed->bodies.items[0].size / 2, 0.3);
    editor_destroy(ed);
}

TEST(bodies_go_when_they_have_fallen_away_and_with_their_world)
{
    editor *ed = open_or_skip();
    for (int i = 0; i < MOST_BODIES + 2; i++) {
        bodies_drop(&ed->bodies, LOAM_BODY_BALL);
    }
    assert_int_equal(ed->bodies.count, MOST_BODIES);
    world_files_close(&ed->files, CLOSE_FOR_NEW, NULL);
    editor_answer(ed, ANSWER_NO);
    tasks_wait(&ed->tasks);
    assert_int_equal(ed->bodies.count, 0);
    bodies_drop(&ed->bodies, LOAM_BODY_BALL);
    assert_told(ed, "Point at the ground");
    editor_destroy(ed);

    ed = open_editor(NULL);
    bodies_drop(&ed->bodies, LOAM_BODY_BALL);
    selection_remove_terrain(&ed->selection);
    let_settle(ed);
    assert_int_equal(ed->bodies.count, 0);
    editor_destroy(ed);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_crate_lands_under_the_pointer_and_rides_the_ground_up),
        cmocka_unit_test(a_ball_dropped_in_a_cave_turns_its_heightfields_physics_on),
        cmocka_unit_test(bodies_go_when_they_have_fallen_away_and_with_their_world),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
