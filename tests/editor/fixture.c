#include "editor/fixture.h"

#include "model/editing/drape.h"

#include <stdio.h>

form *heightfield_settings(editor *ed)
{
    return &ed->generator.forms[LOAM_KIND_HEIGHTFIELD];
}

editor *open_editor(const char *recovery_root)
{
    loam_error error;
    editor *ed = editor_create(NULL, recovery_root, &error);
    assert_done(ed, &error);
    form_type(heightfield_settings(ed), "shape", "flat");
    form_type(heightfield_settings(ed), "size", "128");
    form_type(heightfield_settings(ed), "base", "10");
    generator_start(&ed->generator);
    tasks_wait(&ed->tasks);
    require(ed->selection.terrain.id && ed->selection.page == PAGE_TERRAIN);
    return ed;
}

void open_tool(editor *ed, const char *search)
{
    const loam_tool *tools[MOST_TOOLS];
    snprintf(ed->tool.search, sizeof ed->tool.search, "%s", search);
    require(tool_list_matches(&ed->tool, tools) > 0);
    tool_open(&ed->tool, tools[0]);
}

void point_at(editor *ed, double x, double z)
{
    viewport_point place;
    require(drape_project(&ed->selection, &ed->viewer, (loam_vec3){x, 0, z}, &place));
    pointer_move(&ed->pointer, place);
}

double local_height(const editor *ed, double x, double z)
{
    const loam_terrain_info info = selection_info(&ed->selection);
    const loam_window sample = {(int64_t)(x - info.corner.x), (int64_t)(z - info.corner.z), 1, 1};
    float height = 0;
    require(loam_read_heights(ed->document.world, ed->selection.terrain, sample, &height, NULL));
    return height;
}

uint64_t ground_hash(const editor *ed)
{
    return selection_info(&ed->selection).hash;
}

int32_t undo_steps(editor *ed)
{
    tasks_wait(&ed->tasks);
    return ed->document.undo_steps;
}

void assert_told(editor *ed, const char *words)
{
    message messages[MOST_MESSAGES];
    const int32_t count = messages_read(&ed->messages, messages);
    require(count > 0);
    if (!strstr(messages[count - 1].words.text, words)) {
        check_failed(words, messages[count - 1].words.text, __FILE__, __LINE__);
    }
}
