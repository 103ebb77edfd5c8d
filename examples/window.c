// Draws Loam in the program's own SDL window, with a cube that casts shadows on the land and receives those of trees.
//
// Drag to circle the cube. With a number as its argument, it draws that many frames and ends.
#include <loam/loam.h>
#include <loam/render.h>

#include <GLES3/gl3.h>
#include <SDL.h>
#include <math.h>
#include <stdio.h>

typedef struct cube {
    GLuint lit, caster, vertex_array;
    float place[4]; // x, y and z relative to the eye, like all positions on the GPU; then the rotation about y.
} cube;

static const char vertex_shader[] =
    "uniform mat4 matrix;\n"
    "uniform vec4 place;\n"
    "out vec3 position, normal;\n"
    "void main() {\n"
    "    int face = gl_VertexID / 6, corner = int[6](0, 1, 2, 2, 1, 3)[gl_VertexID % 6];\n"
    "    vec3 axis = vec3(equal(ivec3(face % 3), ivec3(0, 1, 2))), side = face < 3 ? axis : -axis;\n"
    "    vec3 point = side + axis.yzx * float(corner % 2 * 2 - 1) + axis.zxy * float(corner / 2 * 2 - 1);\n"
    "    mat3 turn = mat3(cos(place.w), 0, -sin(place.w), 0, 1, 0, sin(place.w), 0, cos(place.w));\n"
    "    position = place.xyz + turn * point;\n"
    "    normal = turn * side;\n"
    "    gl_Position = matrix * vec4(position, 1.0);\n"
    "}\n";

// loam_shade and loam_finish come from loam_light_shader.
static const char fragment_shader[] =
    "in vec3 position, normal;\n"
    "out vec4 colour;\n"
    "void main() {\n"
    "    colour = loam_finish(loam_shade(vec3(0.6, 0.08, 0.04), position, normal), position);\n"
    "}\n";

static void attach(GLuint program, GLenum stage, const char *library, const char *source)
{
    const char *parts[] = {"#version 300 es\n", library, source};
    const GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 3, parts, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
    glDeleteShader(shader);
}

static GLuint make_program(const char *library, const char *fragment)
{
    const GLuint program = glCreateProgram();
    attach(program, GL_VERTEX_SHADER, "", vertex_shader);
    attach(program, GL_FRAGMENT_SHADER, library, fragment);
    glLinkProgram(program);
    return program;
}

static void draw_cube(const cube *box, GLuint program, const float matrix[16])
{
    glUseProgram(program);
    glUniformMatrix4fv(glGetUniformLocation(program, "matrix"), 1, GL_FALSE, matrix);
    glUniform4fv(glGetUniformLocation(program, "place"), 1, box->place);
    glBindVertexArray(box->vertex_array);
    glDrawArrays(GL_TRIANGLES, 0, 36);
}

static void cast_shadow(void *context, const float matrix[16], int32_t cascade)
{
    (void)cascade;
    const cube *box = context;
    draw_cube(box, box->caster, matrix);
}

static bool draw_frame(SDL_Window *window, const loam_world *world, loam_renderer *renderer, cube *box, double bearing,
                       loam_error *error)
{
    int width = 0, height = 0;
    SDL_GL_GetDrawableSize(window, &width, &height);
    glViewport(0, 0, width, height);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);

    loam_camera camera = loam_camera_defaults();
    camera.look = loam_drop(world, LOAM_WHOLE_WORLD, 0, 0, 2);
    camera.eye = loam_drop(world, LOAM_WHOLE_WORLD, 12 * sin(bearing), 12 * cos(bearing), 3);
    loam_frame frame = loam_frame_defaults();
    frame.time = SDL_GetTicks() / 1000.0;
    frame.draw_casters = cast_shadow;
    frame.context = box;
    box->place[0] = (float)(camera.look.x - camera.eye.x);
    box->place[1] = (float)(camera.look.y - camera.eye.y);
    box->place[2] = (float)(camera.look.z - camera.eye.z);
    box->place[3] = (float)frame.time;

    float matrix[16];
    glUseProgram(box->lit);
    if (!loam_renderer_set_camera(renderer, &camera, error) || !loam_render(renderer, &frame, error) ||
        !loam_renderer_bind_light(renderer, 0, 0, error) ||
        !loam_camera_matrix(&camera, (double)width / height, matrix, error)) {
        return false;
    }
    draw_cube(box, box->lit, matrix);
    return true;
}

static bool play(SDL_Window *window, const loam_world *world, loam_renderer *renderer, long frames, loam_error *error)
{
    cube box = {.lit = make_program(loam_light_shader(), fragment_shader),
                .caster = make_program("", "void main() {}")};
    glGenVertexArrays(1, &box.vertex_array);
    glEnable(GL_DEPTH_TEST);
    double bearing = 0;
    for (long frame = 1; draw_frame(window, world, renderer, &box, bearing, error); frame++) {
        SDL_GL_SwapWindow(window);
        bool is_over = frame == frames;
        for (SDL_Event event; SDL_PollEvent(&event);) {
            is_over |= event.type == SDL_QUIT;
            bearing -= event.type == SDL_MOUSEMOTION && event.motion.state ? 0.005 * event.motion.xrel : 0;
        }
        if (is_over) {
            printf("Drew %ld frames, the last of %llu triangles.\n", frame,
                   (unsigned long long)loam_renderer_get_stats(renderer).triangles);
            return true;
        }
    }
    return false;
}

static SDL_Window *open_window(void)
{
    if (SDL_Init(SDL_INIT_VIDEO) != 0) {
        return NULL;
    }
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_ES);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 0);
    SDL_GL_SetAttribute(SDL_GL_DEPTH_SIZE, 24);
    SDL_GL_SetAttribute(SDL_GL_MULTISAMPLESAMPLES, 4);
    SDL_Window *window = SDL_CreateWindow("Loam", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, 800, 450,
                                          SDL_WINDOW_OPENGL | SDL_WINDOW_RESIZABLE);
    return window && SDL_GL_CreateContext(window) ? window : NULL;
}

int main(int count, char **words)
{
    SDL_Window *window = open_window();
    if (!window) {
        fprintf(stderr, "There is no window with OpenGL ES 3.0: %s\n", SDL_GetError());
        return 1;
    }
    loam_error error;
    loam_generate_desc land = loam_generate_defaults();
    land.shape = LOAM_SHAPE_HILLS;
    land.size = (loam_vec2){1024, 1024};
    land.height = 70;
    loam_renderer_desc desc = loam_renderer_defaults();
    desc.load = SDL_GL_GetProcAddress;

    loam_world *world = loam_world_create(NULL, &error);
    const loam_terrain hills = world ? loam_generate(world, &land, &error) : (loam_terrain){0};
    loam_renderer *renderer = hills.id && loam_apply_clear(world, hills, loam_brush(0, 0, 14), NULL, &error)
                                  ? loam_renderer_create(world, &desc, &error)
                                  : NULL;
    const bool done = renderer && play(window, world, renderer, count > 1 ? strtol(words[1], NULL, 10) : 0, &error);
    if (!done) {
        fprintf(stderr, "%s\n", error.message);
    }
    loam_renderer_destroy(renderer);
    loam_world_destroy(world);
    SDL_Quit();
    return !done;
}
