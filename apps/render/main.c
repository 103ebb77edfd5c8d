// loam-render, which `loam render` runs. It is a separate program so that `loam` needs no graphics libraries.
#include "picture.h"
#include "support/cli.h"

#include <loam/render.h>

#include <stdlib.h>
#include <string.h>

typedef struct render_flags {
    loam_vec3 eye, look;
    double fov, near, far;
    loam_extent resolution;
    int32_t samples;
    loam_view view;
    loam_tier tier;
    int32_t mask;
    double time, headlamp;
    bool json;
} render_flags;

static const char *const views[] = {"lit", "grey", "normals", "layers", "levels", "wireframe", NULL};
static const char *const tiers[] = {"full", "phone", NULL};

static const loam_field flag_fields[] = {
    {CLI_NUMBER(render_flags, eye, -1e13, 1e13), CLI_UNSET, .unit = "m", .help = "Where the camera stands"},
    {CLI_NUMBER(render_flags, look, -1e13, 1e13), CLI_UNSET, .unit = "m", .help = "A point that it looks at"},
    {CLI_NUMBER(render_flags, fov, 0.01, 170), CLI_UNSET, .unit = "degrees",
     .help = "From bottom to top: 50, or 36 with no --eye"},
    {CLI_NUMBER(render_flags, near, 1e-4, 1e9), .initial = {0.1}, .unit = "m", .help = "The near plane"},
    {CLI_NUMBER(render_flags, far, 1e-3, 1e13), CLI_UNSET, .unit = "m", .help = "The far plane, if there is to be one"},
    {CLI_INT(render_flags, resolution, 1, 16384), .initial = {1280, 720}, .unit = "pixels", .help = "Width and height"},
    {CLI_INT(render_flags, samples, 1, 16), .initial = {4}, .help = "For each pixel; 1 turns anti-aliasing off"},
    {CLI_CHOICE(render_flags, view, views), .help = "The finished picture, or one for checking the ground"},
    {CLI_CHOICE(render_flags, tier, tiers), .help = "Draw as a desktop would, or as a phone"},
    {CLI_INT(render_flags, mask, -1, INT32_MAX), .initial = {-1},
     .help = "Draw terrains whose display.mask shares a bit"},
    {CLI_NUMBER(render_flags, time, -1e9, 1e9), .unit = "s", .help = "Moves water, clouds and grass"},
    {CLI_NUMBER(render_flags, headlamp, 0, 100), .help = "A lamp at the eye, for caves: 1 is a good torch"},
    {CLI_BOOL(render_flags, json), .help = "Print what was drawn, and the camera, as JSON"},
};
static const loam_fields flag_table = CLI_TABLE(render_flags, flag_fields);

typedef struct job {
    render_flags flags;
    loam_world *world;
    loam_camera camera;
    loam_canvas *canvas;
    loam_renderer *renderer;
    loam_error error;
} job;

static int check_flags(const render_flags *flags, const char *path)
{
    const size_t length = strlen(path);
    if (length < 4 || strcasecmp(path + length - 4, ".png") != 0) {
        return cli_wrong_usage("the picture is written as PNG, so its name must end in .png, and '%s' does not", path);
    }
    const double numbers[] = {flags->eye.y, flags->eye.z, flags->look.x, flags->look.y, flags->look.z};
    for (int i = 0; i < CLI_COUNT(numbers); i++) {
        if (!isnan(numbers[i]) != !isnan(flags->eye.x)) {
            return cli_wrong_usage("give both --eye X,Y,Z and --look X,Y,Z, or neither");
        }
    }
    if (flags->eye.x == flags->look.x && flags->eye.y == flags->look.y && flags->eye.z == flags->look.z) {
        return cli_wrong_usage("--eye and --look must be different points");
    }
    return flags->far <= flags->near ? cli_wrong_usage("--far must be greater than --near") : CLI_SUCCESS;
}

// On a map of up to about 4 km, draws the far-reaching scatter rules all the way across, and on a larger one leaves
// them to the painted forest. Trees that ended halfway across would look like a fault in the map.
static void extend_forests(const loam_world *world, loam_terrain terrain, loam_scatter *scatter)
{
    loam_terrain_info info = loam_terrain_info_defaults();
    if (!loam_terrain_get_info(world, terrain, &info, NULL) || info.domain != LOAM_DOMAIN_BOUNDED) {
        return;
    }
    const double reach = 2.4 * fmax(info.size.x, info.size.z);
    for (loam_scatter_rule *rule = scatter->rules; rule < scatter->rules + LOAM_MAX_SCATTER_RULES; rule++) {
        if (rule->radius >= 1000) {
            rule->radius = reach <= 10000 ? fmax(rule->radius, reach) : 1;
        }
    }
}

// Hides the terrains that were not chosen, and raises the detail of an overview, which a still picture can afford. The
// world is never saved, so these changes last for this picture only.
static bool prepare_terrains(job *work, loam_terrain chosen)
{
    int32_t count = 0;
    loam_terrain *terrains = cli_list_terrains(work->world, &count);
    bool done = true;
    for (int32_t i = 0; done && i < count; i++) {
        loam_terrain_info info = loam_terrain_info_defaults();
        if (loam_terrain_get_info(work->world, terrains[i], &info, NULL) && info.parent.id) {
            continue;
        }
        loam_properties properties = loam_properties_defaults();
        done = loam_terrain_get_properties(work->world, terrains[i], &properties, &work->error);
        loam_display *display = &properties.display;
        display->hidden = chosen.id == LOAM_WHOLE_WORLD.id ? display->hidden : chosen.id != terrains[i].id;
        display->hidden |= !(display->mask & (uint32_t)work->flags.mask);
        if (isnan(work->flags.eye.x) && display->detail == LOAM_DETAIL_WALK) {
            display->detail = LOAM_DETAIL_OVERVIEW;
        }
        if (isnan(work->flags.eye.x)) {
            extend_forests(work->world, terrains[i], &properties.scatter);
        }
        done = done && loam_terrain_set_properties(work->world, terrains[i], &properties, &work->error);
    }
    free(terrains);
    return done;
}

static bool place_camera(job *work)
{
    const render_flags *flags = &work->flags;
    work->camera = loam_camera_defaults();
    work->camera.field_of_view = !isnan(flags->fov) ? flags->fov : isnan(flags->eye.x) ? 36 : 50;
    work->camera.near_plane = flags->near;
    work->camera.far_plane = isnan(flags->far) ? INFINITY : flags->far;
    if (isnan(flags->eye.x)) {
        const double aspect = (double)flags->resolution.x / flags->resolution.z;
        return loam_camera_frame(&work->camera, work->world, LOAM_WHOLE_WORLD, aspect, &work->error);
    }
    work->camera.eye = flags->eye;
    work->camera.look = flags->look;
    return true;
}

static bool draw(job *work)
{
    loam_canvas_desc canvas = loam_canvas_defaults();
    canvas.width = work->flags.resolution.x;
    canvas.height = work->flags.resolution.z;
    canvas.samples = work->flags.samples;
    work->canvas = loam_canvas_create(&canvas, &work->error);
    if (!work->canvas) {
        return false;
    }
    loam_renderer_desc desc = loam_renderer_defaults();
    desc.load = loam_canvas_get_loader(work->canvas);
    desc.tier = work->flags.tier;
    work->renderer = loam_renderer_create(work->world, &desc, &work->error);
    loam_canvas_choose_depth(work->canvas, &work->camera);
    loam_frame frame = loam_frame_defaults();
    frame.view = work->flags.view;
    frame.time = work->flags.time;
    frame.headlamp = work->flags.headlamp;
    return work->renderer && loam_renderer_set_camera(work->renderer, &work->camera, &work->error) &&
           loam_canvas_begin(work->canvas, &work->camera, &work->error) &&
           loam_render(work->renderer, &frame, &work->error);
}

static void print_point(const char *name, loam_vec3 point)
{
    printf(", \"%s\": [%s, %s, %s]", name, cli_number(point.x).text, cli_number(point.y).text,
           cli_number(point.z).text);
}

static void print_figures(const job *work)
{
    const loam_renderer_stats stats = loam_renderer_get_stats(work->renderer);
    printf("{\"patches\": %llu, \"triangles\": %llu, \"instances\": %llu, \"gpu_bytes\": %llu, \"target_bytes\": %llu",
           (unsigned long long)stats.patches, (unsigned long long)stats.triangles, (unsigned long long)stats.instances,
           (unsigned long long)stats.gpu_bytes, (unsigned long long)stats.target_bytes);
    print_point("eye", work->camera.eye);
    print_point("look", work->camera.look);
    printf("}\n");
}

static int make_picture(job *work, const cli_arguments *arguments)
{
    loam_terrain chosen = LOAM_WHOLE_WORLD;
    const int status = cli_choose_terrain_or_world(arguments, work->world, &chosen);
    if (status != CLI_SUCCESS) {
        return status;
    }
    if (!prepare_terrains(work, chosen) || !place_camera(work) || !draw(work) ||
        !save_picture(work->canvas, work->flags.resolution, arguments->operands[1], &work->error)) {
        return cli_fail(&work->error);
    }
    if (work->flags.json) {
        print_figures(work);
    }
    return CLI_SUCCESS;
}

int main(int count, char **words)
{
    job work = {0};
    cli_reset(&flag_table, &work.flags);
    const cli_command command = {
        .name = "render",
        .operands = {"WORLD", "FILE.png"},
        .summary = "Draws a world to a picture. It needs no display, and no GPU where Mesa is installed. Without a "
                   "camera it shows all of the world from the south. Light, water and the rest are the terrain's own: "
                   "change them with `loam set`.",
        .examples = {"loam render island.loam island.png",
                     "loam render island.loam shore.png --eye 0,30,1100 --look 0,60,0 --resolution 1920x1080",
                     "loam render island.loam levels.png --view levels --json"},
        .groups = {{"Picture", &flag_table, &work.flags}},
    };
    const cli_arguments arguments = cli_parse(&command, count - 1, words + 1);
    int status = check_flags(&work.flags, arguments.operands[1]);
    if (status == CLI_SUCCESS && !loam_output_path_check(arguments.operands[1], &work.error)) {
        status = cli_fail(&work.error);
    }
    if (status == CLI_SUCCESS) {
        work.world = cli_open_world(&arguments);
        status = work.world ? make_picture(&work, &arguments) : CLI_FAILURE;
    }
    loam_renderer_destroy(work.renderer);
    loam_canvas_destroy(work.canvas);
    loam_world_destroy(work.world);
    return cli_finish(status);
}
