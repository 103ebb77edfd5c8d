#include "fixture.h"

// Mesa keeps some memory until the process ends, and a leak report cannot tell that from Loam's. Each fixture counts
// the blocks of its own world instead.
const char *__asan_default_options(void);                                       // NOLINT(bugprone-reserved-identifier)
__attribute__((visibility("default"))) const char *__asan_default_options(void) // NOLINT(bugprone-reserved-identifier)
{
    return "detect_leaks=0";
}

static void *allocate(void *context, size_t size)
{
    fixture *set = context;
    if (set->allocations_left-- == 0) {
        return NULL;
    }
    set->blocks++;
    return malloc(size);
}

static void release(void *context, void *block)
{
    ((fixture *)context)->blocks--;
    free(block);
}

fixture *open_fixture(fixture_options options)
{
    setenv("MESA_GLES_VERSION_OVERRIDE", "3.0", 1);
    setenv("MESA_GL_VERSION_OVERRIDE", "3.3", 1);
    loam_error error;
    fixture *set = calloc(1, sizeof *set);
    require(set);
    set->allocations_left = -1;
    loam_world_desc world = loam_world_defaults();
    world.allocator = (loam_allocator){.allocate = allocate, .release = release, .context = set};
    assert_done(set->world = loam_world_create(&world, &error), &error);

    loam_canvas_desc canvas = loam_canvas_defaults();
    canvas.width = WIDTH;
    canvas.height = HEIGHT;
    canvas.samples = options.anti_aliased ? 4 : 1;
    canvas.desktop = options.desktop;
    assert_done(set->canvas = loam_canvas_create(&canvas, &error), &error);

    set->desc = loam_renderer_defaults();
    set->desc.load = loam_canvas_get_loader(set->canvas);
    set->desc.tier = options.tier;
    set->desc.shadow_size = 256;
    set->desc.tile_megabytes = options.tile_megabytes ? options.tile_megabytes : set->desc.tile_megabytes;
    assert_done(set->renderer = loam_renderer_create(set->world, &set->desc, &error), &error);
    set->camera = loam_camera_defaults();
    loam_canvas_choose_depth(set->canvas, &set->camera);
    set->frame = loam_frame_defaults();
    return set;
}

void close_fixture(fixture *closed)
{
    loam_renderer_destroy(closed->renderer);
    loam_canvas_destroy(closed->canvas);
    loam_world_destroy(closed->world);
    assert_int_equal(closed->blocks, 0);
    free(closed);
}

loam_terrain add_ground(fixture *set, loam_extent samples, loam_vec2 cell, loam_height_function *shape)
{
    loam_error error;
    loam_heightfield_desc desc = loam_heightfield_defaults();
    desc.samples = samples;
    desc.cell = cell;
    desc.function = shape;
    desc.nan_is_hole = true;
    const loam_terrain land = loam_heightfield_create(set->world, &desc, &error);
    assert_done(land.id, &error);
    return land;
}

double level_ground(void *context, double x, double z)
{
    (void)context, (void)x, (void)z;
    return 10;
}

double rough_ground(void *context, double x, double z)
{
    (void)context;
    return 60 + 30 * sin(x / 61) * cos(z / 47) + 6 * sin(x / 5.3 + z / 7.1) + sin(x * 1.7) * sin(z * 2.3);
}

loam_terrain add_lawn(fixture *set)
{
    const loam_terrain land = add_ground(set, (loam_extent){401, 401}, (loam_vec2){1, 1}, level_ground);
    set_property(set, land, "look.dirt", "0");
    set_property(set, land, "look.dry_grass", "0");
    return land;
}

double ridge_on_plain(void *context, double x, double z)
{
    (void)context, (void)z;
    return 10 + fmax(600 - 2 * fabs(x + 1500), 0);
}

void set_property(fixture *set, loam_terrain land, const char *key, const char *text)
{
    loam_error error;
    loam_properties properties = loam_properties_defaults();
    assert_done(loam_terrain_get_properties(set->world, land, &properties, &error) &&
                    loam_fields_set(loam_properties_fields(), &properties, key, text, &error) &&
                    loam_terrain_set_properties(set->world, land, &properties, &error),
                &error);
}

void edit(fixture *set, loam_terrain land, const char *json)
{
    loam_error error;
    loam_batch *batch = loam_batch_create(set->world, &error);
    assert_done(batch && loam_batch_add_json(batch, land, false, json, &error) && loam_batch_apply(batch, &error),
                &error);
    loam_batch_destroy(batch);
}

void aim(fixture *set, loam_vec3 eye, loam_vec3 look)
{
    set->camera.eye = eye;
    set->camera.look = look;
}

void begin_picture(fixture *set)
{
    loam_error error;
    assert_done(loam_canvas_begin(set->canvas, &set->camera, &error) &&
                    loam_renderer_set_camera(set->renderer, &set->camera, &error),
                &error);
}

const picture *read_back(fixture *set)
{
    loam_error error;
    assert_done(loam_canvas_read_pixels(set->canvas, set->taken.pixels[0], &error) &&
                    loam_canvas_read_depths(set->canvas, set->taken.depths, &error),
                &error);
    set->taken.stats = loam_renderer_get_stats(set->renderer);
    return &set->taken;
}

const picture *draw_picture(fixture *set)
{
    loam_error error;
    begin_picture(set);
    assert_done(loam_render(set->renderer, &set->frame, &error), &error);
    return read_back(set);
}

// Computed independently of the renderer's matrix, so that a fault there cannot cancel out.
static loam_transform camera_frame(const fixture *set)
{
    const loam_vec3 forward = vec3_normalise(vec3_subtract(set->camera.look, set->camera.eye));
    const loam_vec3 right = vec3_normalise(vec3_cross(forward, set->camera.up));
    return (loam_transform){set->camera.eye, right, vec3_cross(right, forward), forward};
}

static double pixel_size(const fixture *set)
{
    return 2 * tan(set->camera.field_of_view * PI / 360) / HEIGHT;
}

loam_ray ray_through(const fixture *set, int pixel)
{
    loam_transform frame = camera_frame(set);
    frame.position = (loam_vec3){0};
    const int row = pixel / WIDTH;
    const loam_vec3 seen = {(pixel % WIDTH + 0.5 - 0.5 * WIDTH) * pixel_size(set),
                            (0.5 * HEIGHT - row - 0.5) * pixel_size(set), 1};
    return (loam_ray){set->camera.eye, loam_to_world(&frame, seen), INFINITY};
}

int pixel_of(const fixture *set, loam_vec3 point)
{
    const loam_transform frame = camera_frame(set);
    const loam_vec3 seen = loam_to_local(&frame, point);
    const int64_t x = floor_to_int(0.5 * WIDTH + seen.x / seen.z / pixel_size(set));
    const int64_t y = floor_to_int(0.5 * HEIGHT - seen.y / seen.z / pixel_size(set));
    require(seen.z > 0 && x >= 0 && x < WIDTH && y >= 0 && y < HEIGHT);
    return (int)(y * WIDTH + x);
}

loam_vec3 point_at(const fixture *set, int pixel)
{
    return vec3_add(set->camera.eye, vec3_scale(ray_through(set, pixel).direction, set->taken.depths[pixel]));
}

double brightness(const picture *taken, int pixel)
{
    return (taken->pixels[pixel][0] + taken->pixels[pixel][1] + taken->pixels[pixel][2]) / 3.0;
}

double difference(const picture *one, const picture *other)
{
    double sum = 0;
    for (int i = 0; i < PIXELS * 3; i++) {
        sum += abs(one->pixels[i / 3][i % 3] - other->pixels[i / 3][i % 3]);
    }
    return sum / (PIXELS * 3);
}

// A rasteriser moves vertices by up to 1/256 of a pixel, so the ray and the pixel may differ on a silhouette.
void check_depth_against_rays(fixture *set, double within, double tolerance)
{
    const picture *taken = draw_picture(set);
    int compared = 0, unlike = 0;
    for (int pixel = 0; pixel < PIXELS; pixel++) {
        const loam_hit hit = loam_cast_ray(set->world, LOAM_WHOLE_WORLD, ray_through(set, pixel));
        if (hit.status == LOAM_EXACT && hit.distance < within) {
            compared++;
            unlike += !(fabs(vec3_dot(vec3_subtract(point_at(set, pixel), hit.point), hit.normal)) < tolerance);
        } else if (isinf(within)) {
            unlike += isfinite(taken->depths[pixel]);
        }
    }
    assert_in_range(compared, PIXELS / 4, PIXELS);
    assert_in_range(unlike, 0, PIXELS / 1000);
}
