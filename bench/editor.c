// Measures the processor time that a brush drag adds to the editor's frame on a 16 km world: first picking, dabs, undo
// and the brush's outline alone, and then with the renderer following the changes. Mesa is told to draw nothing,
// because a software driver's drawing would swamp the rest.
#include "bench.h"

#include "model/editing/outline.h"
#include "model/editor.h"

#include <math.h>
#include <stdlib.h>
#include <time.h>

enum {
    FRAMES = 120
};

#define BUDGET_MILLISECONDS 2.0

typedef struct session {
    editor *ed;
    loam_canvas *canvas;
    loam_renderer *renderer;
    int lines;
} session;

static void count_line(void *context, viewport_point from, viewport_point to, bool is_occluded)
{
    (void)from;
    (void)to;
    (void)is_occluded;
    ((session *)context)->lines++;
}

static void draw_frame(session *work)
{
    editor_update(work->ed, (steering){0}, 1.0 / 60);
    outline_draw(&work->ed->pointer, &(outline_pen){.line = count_line, .context = work});
    const loam_camera camera = viewer_camera(&work->ed->viewer);
    bench_require(!work->renderer ||
                      (loam_renderer_set_camera(work->renderer, &camera, NULL) &&
                       loam_canvas_begin(work->canvas, &camera, NULL) && loam_render(work->renderer, NULL, NULL)),
                  "a frame failed");
}

static void idle(session *work)
{
    selection_show_page(&work->ed->selection, PAGE_TERRAIN);
    for (int i = 0; i < FRAMES; i++) {
        draw_frame(work);
    }
}

// Drags the brush round a loop half as wide as the viewport, once every two seconds.
static void sculpt(session *work)
{
    const uint64_t hash = selection_info(&work->ed->selection).hash;
    tool_open(&work->ed->tool, loam_tool_find("raise", NULL));
    for (int i = 0; i < FRAMES; i++) {
        pointer_move(&work->ed->pointer, (viewport_point){0.5 + 0.25 * cos(i / 19.1), 0.6 + 0.2 * sin(i / 19.1)});
        if (i == 0) {
            pointer_press(&work->ed->pointer);
        }
        draw_frame(work);
    }
    pointer_release(&work->ed->pointer);
    bench_require(work->lines > 0 && selection_info(&work->ed->selection).hash != hash, "the drag did nothing");
}

// The processor time of all threads together.
static double processor_seconds(void (*run)(session *), session *work)
{
    const clock_t start = clock();
    run(work);
    return (double)(clock() - start) / CLOCKS_PER_SEC;
}

static void measure(bench_report *report, session *work, const char *what)
{
    double still = INFINITY, dragging = INFINITY;
    for (int round = 0; round < 3; round++) {
        still = fmin(still, processor_seconds(idle, work));
        dragging = fmin(dragging, processor_seconds(sculpt, work));
    }
    bench_add(report, (bench_row){what, "ms", (dragging - still) * 1e3 / FRAMES, BUDGET_MILLISECONDS, "its budget", 1});
}

void bench_editor(bench_report *report)
{
    loam_error error;
    session work = {.ed = editor_create(NULL, NULL, &error)};
    bench_require(work.ed, "the editor did not start");
    form_type(generator_form(&work.ed->generator), "size", "16384");
    form_type(generator_form(&work.ed->generator), "shape", "hills");
    generator_start(&work.ed->generator);
    tasks_wait(&work.ed->tasks);
    work.ed->viewer.eye = loam_drop(work.ed->document.world, work.ed->selection.terrain, 0, 0, 300);
    work.ed->viewer.pitch = -45;
    form_type(&work.ed->tool.target, "radius", "32");
    measure(report, &work, "Brush drag on 16 km, added to a frame");

    setenv("GALLIUM_NOOP", "1", 1);
    work.canvas = loam_canvas_create(NULL, &error);
    unsetenv("GALLIUM_NOOP");
    bench_require(work.canvas, "there is no GL driver");
    loam_renderer_desc desc = loam_renderer_defaults();
    desc.load = loam_canvas_get_loader(work.canvas);
    work.renderer = loam_renderer_create(work.ed->document.world, &desc, &error);
    bench_require(work.renderer, "the renderer did not start");

    measure(report, &work, "The same with the renderer following");
    loam_renderer_destroy(work.renderer);
    loam_canvas_destroy(work.canvas);
    editor_destroy(work.ed);
}
