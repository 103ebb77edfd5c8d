// Running out of memory in the middle of an edit.
#include "support/lands.h"

#include <stdio.h>

static const loam_terrain first = {1};

typedef struct edit_case {
    land_recipe land; ///< First, for those that take a stage's `given` to be a recipe.
    const loam_tool *tool;
} edit_case;

// The parameters without which a tool would refuse the edit, or would change nothing.
static const char *const *words_for(const char *tool)
{
    static const char *const words[][6] = {
        {"road", "points", "-3,0 0,1 3,0"}, {"valley", "points", "-3,0 3,0", "banks", "2"},
        {"stamp", "heights", "1 2 3 4"},    {"water", "level", "5"},
        {"biome", "name", "bog"},           {"landform", "erosion", "0"},
        {"erode", "passes", "2"},
    };
    for (size_t i = 0; i < sizeof words / sizeof words[0]; i++) {
        if (strcmp(words[i][0], tool) == 0) {
            return &words[i][1];
        }
    }
    return NULL;
}

static loam_edit edit_of(const char *tool)
{
    loam_edit edit = loam_edit_of(first, tool, loam_ball((loam_vec3){0, 1, 1}, 3), NULL);
    edit.words = words_for(tool);
    return edit;
}

static bool apply_tool(stage *on, loam_error *error)
{
    const loam_edit edit = edit_of(((const edit_case *)on->given)->tool->name);
    return loam_apply(on->world, &edit, error);
}

// A tool's own allocations do not depend on the domain, so the torus and endless land are left to the batches below.
TEST(every_tool_survives_each_failed_allocation)
{
    const int32_t lands[] = {BOUNDED_LAND, VOXEL_LAND, CAVE_LAND};
    for (size_t k = 0; k < sizeof lands / sizeof lands[0]; k++) {
        const land_recipe *land = &small_lands[lands[k]];
        for (int32_t i = 0; loam_tool_at(i); i++) {
            const edit_case job = {*land, loam_tool_at(i)};
            char name[64];
            snprintf(name, sizeof name, "%s on %s", job.tool->name, land->name);
            if (job.tool->kinds & 1u << (land->is_voxel ? LOAM_KIND_VOXEL : LOAM_KIND_HEIGHTFIELD)) {
                fail_each_allocation((trial){name, make_edited_land, apply_tool, .given = &job});
            }
        }
    }
    const edit_case smoothing = {small_lands[BOUNDED_LAND], loam_tool_find("smooth", NULL)};
    fail_each_allocation((trial){"an edit over the budget", make_edited_land, apply_tool, &smoothing, .budget = 40000});
}

static bool create_batch(stage *on, loam_error *error)
{
    on->batch = loam_batch_create(on->world, error);
    return on->batch != NULL;
}

static bool open_with_batch(stage *on, loam_error *error)
{
    return open_edited_land(on, error) && create_batch(on, error);
}

static bool add_script(stage *on, loam_error *error)
{
    static const char surface[] = "[{\"tool\": \"road\", \"points\": [[-3, 0], [3, 1, 0]], \"width\": 2, \"banks\": 1},"
                                  " {\"tool\": \"excavate\", \"brush\": [0, 0, 2]},"
                                  " {\"tool\": \"lower\", \"brush\": [0, 0, 3]}]";
    static const char volume[] = "[{\"tool\": \"build\", \"brush\": [0, 0, 2]},"
                                 " {\"tool\": \"smooth\", \"box\": [-2, -2, -2, 2, 2, 2]}]";
    static const char no_caves[] = "[{\"tool\": \"lower\", \"brush\": [0, 0, 3]}, "
                                   " {\"tool\": \"smooth\", \"rect\": [-4, -4, 4, 4]}]";
    const land_recipe *land = on->given;
    const bool is_unbounded = land == &small_lands[TORUS_LAND] || land == &small_lands[ENDLESS_LAND];
    const char *script = land->is_voxel ? volume : is_unbounded ? no_caves : surface;
    return loam_batch_add_json(on->batch, first, false, script, error);
}

static bool open_with_script(stage *on, loam_error *error)
{
    return open_with_batch(on, error) && add_script(on, error);
}

static bool apply_batch(stage *on, loam_error *error)
{
    return loam_batch_apply(on->batch, error);
}

static bool write_batch(stage *on, loam_error *error)
{
    char json[2048];
    const size_t length = loam_batch_to_json(on->batch, json, sizeof json);
    require(length == 0 || (strstr(json, "\"excavate\"") && strstr(json, "\"amount\":1}]")));
    *error = (loam_error){LOAM_ERROR_MEMORY, "0 stands for no memory"};
    return length > 0;
}

static bool undo(stage *on, loam_error *error)
{
    return loam_undo(on->world, error);
}

static bool redo(stage *on, loam_error *error)
{
    return loam_redo(on->world, error);
}

static bool open_and_apply(stage *on, loam_error *error)
{
    return open_with_script(on, error) && apply_batch(on, error);
}

static bool apply_and_undo(stage *on, loam_error *error)
{
    return open_and_apply(on, error) && undo(on, error);
}

// The undo must then merge the chunks sample by sample.
static bool apply_then_edit_unrecorded(stage *on, loam_error *error)
{
    return open_and_apply(on, error) && loam_history_set_recording(on->world, false) &&
           run_script(on->world, "[{\"tool\": \"paint\", \"brush\": [1, 1, 3], \"layer\": \"snow\"}]", error);
}

TEST(batches_undo_and_redo_survive_each_failed_allocation)
{
    fail_each_allocation((trial){"creating a batch", open_edited_land, create_batch, .given = small_lands});
    fail_each_allocation((trial){"reading a script", open_with_batch, add_script, .given = small_lands});
    fail_each_allocation((trial){"writing a script", open_with_script, write_batch, .given = small_lands});
    for (const land_recipe *land = small_lands; land->name; land++) {
        fail_each_allocation((trial){land->name, open_with_script, apply_batch, .given = land});
        fail_each_allocation((trial){land->name, apply_then_edit_unrecorded, undo, .given = land});
        fail_each_allocation((trial){land->name, apply_and_undo, redo, .given = land});
    }
}

static bool begin_stroke(stage *on, loam_error *error)
{
    const land_recipe *land = on->given;
    const loam_edit edit = edit_of(land->is_voxel ? "dig" : land->edits_make_caves ? "excavate" : "raise");
    on->stroke = loam_stroke_begin(on->world, &edit, 0.5, error);
    return on->stroke != NULL;
}

static bool start_stroking(stage *on, loam_error *error)
{
    return make_edited_land(on, error) && begin_stroke(on, error);
}

static bool move_stroke(stage *on, loam_error *error)
{
    return loam_stroke_move(on->stroke, (loam_vec3){3.5, 1, 1}, error);
}

TEST(strokes_survive_each_failed_allocation)
{
    for (const land_recipe *land = small_lands; land->name; land++) {
        fail_each_allocation((trial){land->name, make_edited_land, begin_stroke, .given = land});
        fail_each_allocation((trial){land->name, start_stroking, move_stroke, .given = land});
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_tool_survives_each_failed_allocation),
        cmocka_unit_test(batches_undo_and_redo_survive_each_failed_allocation),
        cmocka_unit_test(strokes_survive_each_failed_allocation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
