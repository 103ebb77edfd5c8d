#include "model/files/exporter.h"

#include "model/common/paths.h"

bool exporter_init(exporter_state *exporter)
{
    const loam_export_desc defaults = loam_export_defaults();
    return form_init(&exporter->settings, loam_export_fields(), &defaults);
}

void exporter_free(exporter_state *exporter)
{
    form_free(&exporter->settings);
}

static bool run_export(void *context, loam_error *error)
{
    exporter_state *exporter = context;
    return loam_export(exporter->document->world, exporter->selection->terrain, exporter->path.text,
                       exporter->settings.values, &exporter->report, error);
}

static void finish_export(void *context, bool succeeded)
{
    const exporter_state *exporter = context;
    if (!succeeded) {
        return;
    }
    const loam_export_report *report = &exporter->report;
    const text_line range = format_line(", from %.9g to %.9g m", report->range[0], report->range[1]);
    const text_line files = format_line(" in %d files", report->files);
    messages_post(exporter->messages, LOAM_LOG_NOTE, "Exported %s%s: %d x %d samples%s", path_name(exporter->path.text),
                  report->files > 1 ? files.text : "", report->samples.x, report->samples.z,
                  report->full_scale > 1 ? range.text : "");
}

void exporter_start(exporter_state *exporter)
{
    static const task export_task = {.title = "Exporting", .run = run_export, .finish = finish_export};
    exporter->document->last_output = exporter->path;
    tasks_start(exporter->tasks, &export_task, exporter);
}

void exporter_export_to(exporter_state *exporter, const char *path)
{
    exporter->path = format_line("%s", path);
    if (path_is_file(path)) {
        prompt_ask_to_replace(exporter->prompt, QUESTION_EXPORT, exporter->path);
    } else {
        exporter_start(exporter);
    }
}
