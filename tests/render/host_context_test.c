// The renderer inside a host's GL context: state, depth conventions, shared light and shadows, and bad arguments.
#include "fixture.h"

#include <GLES3/gl3.h>

static fixture *open_scene(fixture_options options)
{
    fixture *set = open_fixture(options);
    const loam_terrain land = add_ground(set, (loam_extent){200, 200}, (loam_vec2){1, 1}, rough_ground);
    set_property(set, land, "water.sea", "horizon");
    aim(set, (loam_vec3){0, 95, 120}, (loam_vec3){0, 70, 0});
    return set;
}

TEST(every_kind_of_context_and_depth_gives_the_same_picture)
{
    static picture first;
    for (int kind = 0; kind < 2; kind++) {
        fixture *set = open_scene((fixture_options){.desktop = kind});
        const bool has_clip_control = set->camera.zero_to_one_depth;
        for (int depth = 0; depth < (has_clip_control ? 4 : 2); depth++) {
            set->camera.reversed_depth = depth & 1;
            set->camera.zero_to_one_depth = depth & 2;
            first = kind + depth == 0 ? *draw_picture(set) : first;
            assert_near(difference(&first, draw_picture(set)), 0, 0.1);
            assert_near(set->taken.depths[CENTRE], first.depths[CENTRE], 0.05);
        }
        close_fixture(set);
    }
}

TEST(near_and_far_planes_clip)
{
    fixture *set = open_scene((fixture_options){0});
    set->frame.view = LOAM_VIEW_NORMALS;
    set->camera.near_plane = 60;
    set->camera.far_plane = 110;
    const picture *taken = draw_picture(set);
    int drawn = 0;
    for (int pixel = 0; pixel < PIXELS; pixel++) {
        drawn += isfinite(taken->depths[pixel]);
        assert_true(isinf(taken->depths[pixel]) || (taken->depths[pixel] > 59.99 && taken->depths[pixel] < 110.01));
    }
    assert_true(drawn > PIXELS / 10);
    close_fixture(set);
}

static void note_state(GLint *values)
{
    static const GLenum names[] = {GL_DRAW_FRAMEBUFFER_BINDING,
                                   GL_READ_FRAMEBUFFER_BINDING,
                                   GL_CURRENT_PROGRAM,
                                   GL_VERTEX_ARRAY_BINDING,
                                   GL_ARRAY_BUFFER_BINDING,
                                   GL_ELEMENT_ARRAY_BUFFER_BINDING,
                                   GL_PIXEL_UNPACK_BUFFER_BINDING,
                                   GL_ACTIVE_TEXTURE,
                                   GL_DEPTH_FUNC,
                                   GL_DEPTH_TEST,
                                   GL_DEPTH_WRITEMASK,
                                   GL_BLEND,
                                   GL_BLEND_SRC_RGB,
                                   GL_CULL_FACE,
                                   GL_CULL_FACE_MODE,
                                   GL_FRONT_FACE,
                                   GL_SCISSOR_TEST,
                                   GL_POLYGON_OFFSET_FILL,
                                   GL_POLYGON_OFFSET_UNITS,
                                   GL_UNPACK_ALIGNMENT,
                                   GL_UNPACK_ROW_LENGTH,
                                   GL_SAMPLE_ALPHA_TO_COVERAGE};
    for (size_t i = 0; i < sizeof names / sizeof names[0]; i++) {
        glGetIntegerv(names[i], &values[8 + i]);
    }
    glGetIntegerv(GL_VIEWPORT, values);
    glGetIntegerv(GL_COLOR_WRITEMASK, values + 4);
}

TEST(the_hosts_state_neither_changes_the_picture_nor_is_changed)
{
    static picture plain;
    fixture *set = open_scene((fixture_options){0});
    plain = *draw_picture(set);
    loam_renderer_destroy(set->renderer);
    GLuint array = 0, buffer = 0, sampler = 0;
    glGenVertexArrays(1, &array);
    glBindVertexArray(array);
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, buffer);
    glGenSamplers(1, &sampler);
    glBindSampler(5, sampler);
    glPixelStorei(GL_UNPACK_ROW_LENGTH, 7);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 8);
    require(set->renderer = loam_renderer_create(set->world, &set->desc, NULL));
    begin_picture(set);
    glActiveTexture(GL_TEXTURE9);
    glEnable(GL_BLEND);
    glBlendFunc(GL_ZERO, GL_ONE);
    glEnable(GL_CULL_FACE);
    glCullFace(GL_FRONT_AND_BACK);
    glFrontFace(GL_CW);
    glDepthFunc(GL_NEVER);
    glDepthMask(GL_FALSE);
    glPolygonOffset(3, 5);
    glColorMask(GL_FALSE, GL_TRUE, GL_FALSE, GL_TRUE);
    GLint before[40] = {0}, after[40] = {0};
    note_state(before);
    require(loam_render(set->renderer, NULL, NULL));
    note_state(after);
    assert_memory_equal(before, after, sizeof before);
    assert_near(difference(&plain, read_back(set)), 0, 0);
    close_fixture(set);
}

TEST(passes_that_are_off_leave_the_hosts_pixels)
{
    fixture *set = open_scene((fixture_options){0});
    assert_int_equal(draw_picture(set)->pixels[0][3], 255);
    set->frame.passes = LOAM_PASS_GROUND;
    assert_true(draw_picture(set)->pixels[0][3] == 0 && set->taken.pixels[CENTRE][3] == 255);
    set->frame.passes = 0;
    draw_picture(set);
    for (int pixel = 0; pixel < PIXELS; pixel++) {
        assert_true(set->taken.pixels[pixel][3] == 0 && isinf(set->taken.depths[pixel]));
    }
    close_fixture(set);
}

TEST(linear_output_is_in_proportion_to_the_light)
{
    fixture *set = open_scene((fixture_options){0});
    loam_light light = loam_properties_defaults().light;
    light.clouds = 0;
    light.sun_strength = 0.8;
    set->frame.light = &light;
    set->frame.output = LOAM_OUTPUT_LINEAR;
    const double full = brightness(draw_picture(set), 0);
    light.sun_strength = 0.4;
    light.exposure = 9;
    assert_true(full > 40 && set->taken.pixels[0][2] < 255);
    assert_near(brightness(draw_picture(set), 0), full / 2, 1);
    close_fixture(set);
}

// A level square of the host's, 6 m wide.
typedef struct host {
    GLuint program, caster, array;
    loam_vec3 centre; ///< From the eye.
    int cascades;
} host;

static GLuint link_program(const char *library, const char *fragment)
{
    const char *vertex =
        "uniform mat4 matrix; uniform vec3 centre; out vec3 position; void main() {"
        "position = centre + 6.0 * vec3(float(gl_VertexID & 1) - 0.5, 0.0, float(gl_VertexID / 2) - 0.5);"
        "gl_Position = matrix * vec4(position, 1.0); }";
    const GLuint program = glCreateProgram();
    for (int stage = 0; stage < 2; stage++) {
        const char *sources[] = {"#version 300 es\n", stage ? library : "", stage ? fragment : vertex};
        const GLuint shader = glCreateShader(stage ? GL_FRAGMENT_SHADER : GL_VERTEX_SHADER);
        glShaderSource(shader, 3, sources, NULL);
        glCompileShader(shader);
        glAttachShader(program, shader);
    }
    glLinkProgram(program);
    return program;
}

static void draw_square(const host *game, GLuint program, const float matrix[16])
{
    glUseProgram(program);
    glUniformMatrix4fv(glGetUniformLocation(program, "matrix"), 1, GL_FALSE, matrix);
    glUniform3f(glGetUniformLocation(program, "centre"), (float)game->centre.x, (float)game->centre.y,
                (float)game->centre.z);
    glBindVertexArray(game->array);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
}

static void cast_square(void *context, const float matrix[16], int32_t cascade)
{
    host *game = context;
    assert_int_equal(cascade, game->cascades++);
    draw_square(game, game->caster, matrix);
    glActiveTexture(GL_TEXTURE4);
    glBindTexture(GL_TEXTURE_2D, 0);
}

TEST(the_hosts_objects_cast_shadows_receive_them_and_share_the_depth)
{
    fixture *set = open_fixture((fixture_options){0});
    const loam_terrain land = add_ground(set, (loam_extent){100, 100}, (loam_vec2){1, 1}, level_ground);
    set_property(set, land, "light.sun_azimuth", "270");
    set_property(set, land, "light.sun_height", "45");
    set->frame.view = LOAM_VIEW_GREY;
    aim(set, (loam_vec3){0, 30, 20}, (loam_vec3){0, 10, 0});
    const int shaded = pixel_of(set, (loam_vec3){-2, 10, 0}), sunny = pixel_of(set, (loam_vec3){8, 10, 0});
    const double lit = brightness(draw_picture(set), shaded);

    host game = {link_program(loam_light_shader(), "in vec3 position; out vec4 colour; void main() {"
                                                   "colour = vec4(loam_sunlight(position, vec3(0, 1, 0))); }"),
                 link_program("", "void main() {}"),
                 0,
                 {-10, -12, -20},
                 0};
    glGenVertexArrays(1, &game.array);
    set->frame.draw_casters = cast_square;
    set->frame.context = &game;
    assert_true(brightness(draw_picture(set), shaded) < 0.7 * lit);
    assert_near(brightness(&set->taken, sunny), lit, 2);
    assert_int_equal(game.cascades, 3);

    float matrix[16];
    require(loam_camera_matrix(&set->camera, (double)WIDTH / HEIGHT, matrix, NULL));
    glUseProgram(game.program);
    require(loam_renderer_bind_light(set->renderer, 8, 3, NULL));
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(set->camera.reversed_depth ? GL_GREATER : GL_LESS);
    game.centre = (loam_vec3){0, -19.9, -20};
    draw_square(&game, game.program, matrix);
    game.centre = (loam_vec3){8, -20.1, -20};
    draw_square(&game, game.program, matrix);
    assert_int_equal(read_back(set)->pixels[shaded][0], 0);
    assert_int_equal(set->taken.pixels[pixel_of(set, (loam_vec3){2.5, 10.1, 0})][0], 255);
    assert_near(brightness(&set->taken, sunny), lit, 2);
    close_fixture(set);
}

TEST(depth_alone_is_drawn_from_the_hosts_matrix)
{
    static picture whole;
    fixture *set = open_scene((fixture_options){0});
    set->frame.passes = LOAM_PASS_GROUND;
    whole = *draw_picture(set);
    float matrix[16];
    require(loam_camera_matrix(&set->camera, (double)WIDTH / HEIGHT, matrix, NULL));
    // The renderer's own camera looks the other way.
    set->camera.look.z += 500;
    begin_picture(set);
    glDepthFunc(set->camera.reversed_depth ? GL_GREATER : GL_LESS);
    require(loam_render_depth(set->renderer, &set->frame, matrix, NULL));
    assert_int_equal(read_back(set)->pixels[CENTRE][3], 0);
    assert_true(isfinite(whole.depths[CENTRE]));
    assert_near(set->taken.depths[CENTRE], whole.depths[CENTRE], 1e-4);
    close_fixture(set);
}

static void *load_nothing(const char *name)
{
    (void)name;
    return NULL;
}

TEST(bad_cameras_frames_and_drivers_are_refused_by_name)
{
    loam_error error;
    fixture *set = open_scene((fixture_options){0});
    set->camera.look = set->camera.eye;
    assert_false(loam_renderer_set_camera(set->renderer, &set->camera, &error));
    assert_error(&error, LOAM_ERROR_ARGUMENT, "eye and look");
    set->camera.eye.y = NAN;
    assert_false(loam_renderer_set_camera(set->renderer, &set->camera, &error));
    assert_error(&error, LOAM_ERROR_ARGUMENT, "eye");
    set->frame.light = &(loam_light){.sun_height = 400};
    assert_false(loam_render(set->renderer, &set->frame, &error));
    assert_error(&error, LOAM_ERROR_ARGUMENT, "sun_height");
    assert_false(loam_renderer_bind_light(set->renderer, 0, 0, &error));
    assert_error(&error, LOAM_ERROR_ARGUMENT, "program");

    loam_renderer_desc desc = set->desc;
    close_fixture(set);
    loam_world *world = loam_world_create(NULL, NULL);
    assert_null(loam_renderer_create(world, &desc, &error));
    assert_error(&error, LOAM_ERROR_GRAPHICS, "no GL context");
    desc.load = load_nothing;
    assert_null(loam_renderer_create(world, &desc, &error));
    assert_error(&error, LOAM_ERROR_GRAPHICS, "driver lacks");
    loam_world_destroy(world);
}

TEST(a_frame_that_runs_out_of_memory_says_so_and_the_next_is_whole)
{
    static picture whole;
    fixture *set = open_scene((fixture_options){0});
    whole = *draw_picture(set);
    loam_renderer_destroy(set->renderer);
    require(set->renderer = loam_renderer_create(set->world, &set->desc, NULL));
    int failures = 0;
    for (loam_error error;; failures++) {
        set->allocations_left = failures;
        begin_picture(set);
        if (loam_render(set->renderer, &set->frame, &error)) {
            break;
        }
        assert_int_equal(error.code, LOAM_ERROR_MEMORY);
    }
    set->allocations_left = -1;
    assert_true(failures > 5);
    assert_near(difference(&whole, draw_picture(set)), 0, 0);
    close_fixture(set);
}

static double coast(void *context, double x, double z)
{
    (void)context;
    return 0.1 * (x + 100) + 20 * sin(z / 40);
}

TEST(a_framed_camera_has_all_dry_ground_in_a_picture_of_any_shape_and_fills_it)
{
    fixture *set = open_fixture((fixture_options){0});
    const loam_terrain land = add_ground(set, (loam_extent){601, 401}, (loam_vec2){1, 1}, coast);
    for (int shape = 0; shape < 4; shape++) {
        const double aspect = 0.5 + 0.5 * shape;
        float matrix[16];
        require(loam_camera_frame(&set->camera, set->world, land, aspect, NULL));
        require(loam_camera_matrix(&set->camera, aspect, matrix, NULL));
        double farthest = 0;
        for (int i = 0; i < 61 * 41; i++) {
            const int row = i / 61;
            const loam_vec3 point = loam_drop(set->world, land, i % 61 * 10 - 300, row * 10 - 200, 0);
            const loam_vec3 at = vec3_subtract(point, set->camera.eye);
            for (int axis = 0; axis < 2 && point.y > 0; axis++) {
                const double clip = matrix[axis] * at.x + matrix[4 + axis] * at.y + matrix[8 + axis] * at.z;
                farthest = fmax(farthest, fabs(clip / (matrix[3] * at.x + matrix[7] * at.y + matrix[11] * at.z)));
            }
        }
        assert_near(farthest, 0.88, 0.1);
    }
    close_fixture(set);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kind_of_context_and_depth_gives_the_same_picture),
        cmocka_unit_test(near_and_far_planes_clip),
        cmocka_unit_test(the_hosts_state_neither_changes_the_picture_nor_is_changed),
        cmocka_unit_test(passes_that_are_off_leave_the_hosts_pixels),
        cmocka_unit_test(linear_output_is_in_proportion_to_the_light),
        cmocka_unit_test(the_hosts_objects_cast_shadows_receive_them_and_share_the_depth),
        cmocka_unit_test(depth_alone_is_drawn_from_the_hosts_matrix),
        cmocka_unit_test(bad_cameras_frames_and_drivers_are_refused_by_name),
        cmocka_unit_test(a_frame_that_runs_out_of_memory_says_so_and_the_next_is_whole),
        cmocka_unit_test(a_framed_camera_has_all_dry_ground_in_a_picture_of_any_shape_and_fills_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
