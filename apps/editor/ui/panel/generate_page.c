#include "ui/panel/generate_page.h"

#include "ui/panel/form_page.h"
#include "ui/panel/form_view.h"
#include "ui/widgets/widgets.h"

#include <math.h>

static const struct {
    const char *label;
    const char *foremost[8]; ///< The fields that come first. The others are under "More".
} kinds[GENERATOR_KINDS] = {
    [LOAM_KIND_HEIGHTFIELD] = {"Heightfield", {"seed", "shape", "size", "height", "roughness", "ridges", "erosion"}},
    [LOAM_KIND_VOXEL] = {"Voxels", {"seed", "shape", "size", "cell", "endless"}},
};

static void show_preview(const preview_state *preview, preview_texture *texture, const window_layout *layout)
{
    if (texture->version != preview->version) {
        texture->version = preview->version;
        texture->name = ui_set_texture(texture->name, preview->pixels, PREVIEW_SIDE, PREVIEW_SIDE);
    }
    ui_image(texture->name, fminf(fmaxf(layout->panel_size.y - 534, 96), 220));
}

static void show_kind_tabs(generator_state *generator)
{
    const float width = (ui_room() - 8 * (GENERATOR_KINDS - 1)) / GENERATOR_KINDS;
    for (int32_t i = 0; i < GENERATOR_KINDS; i++) {
        if (i > 0) {
            ui_beside(0);
        }
        if (ui_tab(kinds[i].label, generator->kind == (loam_kind)i, width)) {
            generator->kind = (loam_kind)i;
        }
    }
}

void generate_page_show(generator_state *generator, preview_texture *texture, const window_layout *layout)
{
    form_page_show_heading(generator->selection, "Generate a terrain");
    show_kind_tabs(generator);
    const text_line problem = form_page_problem(generator_problem(generator));
    const char *const *keys = kinds[generator->kind].foremost;
    form *sheet = generator_form(generator);
    // The preview stays in sight above the fields, unless the panel is so short that it must scroll with them.
    if (generator_has_preview(generator) && !layout_is_cramped(layout)) {
        show_preview(generator->preview, texture, layout);
    }
    form_page_begin_fields("generate", problem.text);
    if (generator_has_preview(generator) && layout_is_cramped(layout)) {
        show_preview(generator->preview, texture, layout);
    }
    if (ui_button("Another seed", UI_PLAIN, -1, true)) {
        form_print(sheet, "seed", "%u", (uint32_t)form_number(sheet, "seed") + 1);
    }
    form_view_keys(sheet, keys);
    if (ui_section("More")) {
        form_view_rest(sheet, "", keys);
    }
    if (form_page_end_fields(problem.text, "Generate", !problem.text[0])) {
        generator_start(generator);
    }
}
