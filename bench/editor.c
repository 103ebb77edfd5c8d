// What a brush drag adds to the editor's frame on a 16 km world: first picking, dabs, undo and the cursor, and then
// with the renderer's catching up. Mesa is told to draw nothing, as a software driver's drawing would drown the rest.
#include "bench.h"

#include "model/editor.h"

#include <math.h>
#include <stdlib.h>
#include <time.h>

enum {
    FRAMES = 120
};

#define BUDGET_MILLISECONDS 2.0

typedef struct sitting {
    editor *ed;
    loam_canvas *canvas;
    loam_renderer *renderer;
    int lines;
} sitting;

static void count_line(void *context, spot from, spot to, bool is_hidden)
{
    (void)from;
    (void)to;
    (void)is_hidden;
    ((sitting *)context)->lines++;
}

static void draw_frame(sitting *work)
{
    editor_update(work->ed, (steering){0}, 1.0 / 60);
    outline_draw(work->ed, &(outline_pen){.line = count_line, .context = work});
    const loam_camera camera = viewer_camera(&work->ed->viewer);
    bench_require(!work->renderer ||
                      (loam_renderer_set_camera(work->renderer, &camera, NULL) &&
                       loam_canvas_begin(work->canvas, &camera, NULL) && loam_render(work->renderer, NULL, NULL)),
                  "a frame failed");
}

static void look_on(sitting *work)
{
    editor_show(work->ed, PAGE_TERRAIN);
    for (int i = 0; i < FRAMES; i++) {
        draw_frame(work);
    }
}

// Round a loop half as wide as the picture, every two seconds.
static void sculpt(sitting *work)
{
    const uint64_t hash = editor_selected_info(work->ed).hash;
    bench_open(work->ed, loam_tool_find("raise", NULL));
    for (int i = 0; i < FRAMES; i++) {
        pointer_move(work->ed, (spot){0.5 + 0.25 * cos(i / 19.1), 0.6 + 0.2 * sin(i / 19.1)});
        if (i == 0) {
            pointer_press(work->ed);
        }
        draw_frame(work);
    }
    pointer_release(work->ed);
    bench_require(work->lines > 0 && editor_selected_info(work->ed).hash != hash, "the drag did nothing");
}

// Of all threads together.
static double processor_seconds(void (*run)(sitting *), sitting *work)
{
    const clock_t start = clock();
    run(work);
    return (double)(clock() - start) / CLOCKS_PER_SEC;
}

static void measure(bench_report *report, sitting *work, const char *what)
{
    double still = INFINITY, dragging = INFINITY;
    for (int round = 0; round < 3; round++) {
        still = fmin(still, processor_seconds(look_on, work));
        dragging = fmin(dragging, processor_seconds(sculpt, work));
    }
    bench_add(report, (bench_row){what, "ms", (dragging - still) * 1e3 / FRAMES, BUDGET_MILLISECONDS, "its budget", 1});
}

void bench_editor(bench_report *report)
{
    loam_error error;
    sitting work = {.ed = editor_create(NULL, NULL, &error)};
    bench_require(work.ed, "the editor did not start");
    form_type(&work.ed->generator, "size", "16384");
    form_type(&work.ed->generator, "shape", "hills");
    creation_generate(work.ed);
    editor_wait(work.ed);
    work.ed->viewer.eye = loam_drop(work.ed->world, work.ed->selected, 0, 0, 300);
    work.ed->viewer.pitch = -45;
    form_type(&work.ed->bench.target, "radius", "32");
    measure(report, &work, "Brush drag on 16 km, added to a frame");

    setenv("GALLIUM_NOOP", "1", 1);
    work.canvas = loam_canvas_create(NULL, &error);
    unsetenv("GALLIUM_NOOP");
    bench_require(work.canvas, "there is no GL driver");
    loam_renderer_desc desc = loam_renderer_defaults();
    desc.load = loam_canvas_get_loader(work.canvas);
    work.renderer = loam_renderer_create(work.ed->world, &desc, &error);
    bench_require(work.renderer, "the renderer did not start");

    measure(report, &work, "The same with the renderer following");
    loam_renderer_destroy(work.renderer);
    loam_canvas_destroy(work.canvas);
    editor_destroy(work.ed);
}
