#include "ui/panel/file_pages.h"

#include "model/common/paths.h"
#include "ui/panel/form_page.h"
#include "ui/panel/form_view.h"
#include "ui/widgets/widgets.h"

void import_page_show(importer_state *importer, prompt_state *prompt, bool is_in_browser)
{
    const char *path = importer->path.text;
    const text_line problem = form_page_problem(form_problem(&importer->settings));
    form_page_show_heading(importer->selection, "Import a heightmap");
    form_page_begin_fields("import", problem.text);
    ui_paragraph(UI_QUIET,
                 format_line("PNG, %sraw, .hgt, .asc or a terrain document. You can also drop one on the window.",
                             is_in_browser ? "" : "TIFF, EXR, ")
                     .text);
    if (ui_name_button("##file", path[0] ? path_name(path) : "Choose a file…")) {
        prompt_ask(prompt, QUESTION_IMPORT);
    }
    form_view_rest(&importer->settings, "", (const char *[]){"local", NULL});
    if (form_page_end_fields(problem.text, "Import", path[0] && !problem.text[0])) {
        importer_start(importer);
    }
}

void export_page_show(exporter_state *exporter, prompt_state *prompt, bool is_in_browser)
{
    const text_line problem = form_page_problem(form_problem(&exporter->settings));
    form_page_show_heading(exporter->selection, "Export");
    form_page_begin_fields("export", problem.text);
    ui_paragraph(UI_QUIET, format_line("The file's ending picks its form: .png, %s.r16 or .r32 for a map, .glb or .obj "
                                       "for a mesh, .csv for the trees, .json for a terrain document.",
                                       is_in_browser ? "" : ".exr, .tif, ")
                               .text);
    form_view_rest(&exporter->settings, "", NULL);
    if (form_page_end_fields(problem.text, "Export to…", !problem.text[0])) {
        prompt_ask(prompt, QUESTION_EXPORT);
    }
}
