#include "editor/desk.h"

#include <stdio.h>

editor *desk_open(const char *recovery_root)
{
    loam_error error;
    editor *ed = editor_create(NULL, recovery_root, &error);
    assert_done(ed, &error);
    form_type(&ed->generator, "shape", "flat");
    form_type(&ed->generator, "size", "128");
    form_type(&ed->generator, "base", "10");
    creation_generate(ed);
    editor_wait(ed);
    require(ed->selected.id && ed->page == PAGE_TERRAIN);
    return ed;
}

void open_tool(editor *ed, const char *search)
{
    const loam_tool *tools[MOST_TOOLS];
    snprintf(ed->search, sizeof ed->search, "%s", search);
    require(bench_list_tools(ed, tools) > 0);
    bench_open(ed, tools[0]);
}

void point_at(editor *ed, double x, double z)
{
    spot place;
    require(outline_locate(ed, (loam_vec3){x, 0, z}, &place));
    pointer_move(ed, place);
}

double local_height(const editor *ed, double x, double z)
{
    const loam_terrain_info info = editor_selected_info(ed);
    const loam_window sample = {(int64_t)(x - info.corner.x), (int64_t)(z - info.corner.z), 1, 1};
    float height = 0;
    require(loam_read_heights(ed->world, ed->selected, sample, &height, NULL));
    return height;
}

uint64_t ground_hash(const editor *ed)
{
    return editor_selected_info(ed).hash;
}

int32_t undo_steps(editor *ed)
{
    editor_wait(ed);
    return ed->undo_steps;
}

void assert_told(editor *ed, const char *words)
{
    message messages[MOST_MESSAGES];
    const int32_t count = editor_read_messages(ed, messages);
    require(count > 0);
    if (!strstr(messages[count - 1].words.text, words)) {
        check_failed(words, messages[count - 1].words.text, __FILE__, __LINE__);
    }
}
