#include "ui/viewport/body_view.h"

#include "model/common/vectors.h"

#include <GLES3/gl3.h>

/// A ball is a cube sphere, with this many squares along each edge of the cube.
#define BALL_SQUARES 8

// Builds a cube from gl_VertexID alone, and rounds it into a ball if it has more than one square a side. `own` is the
// position in object space.
static const char vertex_shader[] =
    "uniform mat4 matrix;\n"
    "uniform mat4x3 frame;\n"
    "uniform int squares;\n"
    "out vec3 position, normal, own;\n"
    "void main() {\n"
    "    int square = gl_VertexID / 6, corner = int[6](0, 1, 2, 2, 1, 3)[gl_VertexID % 6], face = square % 6;\n"
    "    vec2 place = vec2(square / 6 % squares + corner % 2, square / 6 / squares + corner / 2) / float(squares);\n"
    "    vec3 axis = vec3(equal(ivec3(face % 3), ivec3(0, 1, 2))), side = face < 3 ? axis : -axis;\n"
    "    own = side + axis.yzx * (2.0 * place.x - 1.0) + axis.zxy * (2.0 * place.y - 1.0);\n"
    "    own = squares > 1 ? normalize(own) : own;\n"
    "    position = frame * vec4(own, 1.0);\n"
    "    normal = mat3(frame) * (squares > 1 ? own : side);\n"
    "    gl_Position = matrix * vec4(position, 1.0);\n"
    "}\n";

// Balls have stripes and crates have boards, so that the user can see them turn.
static const char fragment_shader[] =
    "uniform highp int squares;\n"
    "in vec3 position, normal, own;\n"
    "out vec4 colour;\n"
    "vec3 ball() {\n"
    "    float stripe = own.x * own.z;\n"
    "    return mix(vec3(0.6, 0.05, 0.03), vec3(0.7), clamp(0.5 + stripe / (fwidth(stripe) + 1e-5), 0.0, 1.0));\n"
    "}\n"
    "vec3 crate() {\n"
    "    vec3 away = abs(own);\n"
    "    float most = max(away.x, max(away.y, away.z)), least = min(away.x, min(away.y, away.z));\n"
    "    float rim = away.x + away.y + away.z - most - least, board = 2.5 * (away.y < most ? own.y : own.x) + 0.5;\n"
    "    float gap = smoothstep(0.0, 0.08, 0.5 - abs(fract(board) - 0.5)) * smoothstep(0.78, 0.7, rim);\n"
    "    float shade = (0.9 + 0.1 * sin(9.0 * floor(board))) * (0.45 + 0.55 * gap);\n"
    "    return vec3(0.42, 0.25, 0.11) * mix(shade, 0.7, smoothstep(0.77, 0.79, rim));\n"
    "}\n"
    "void main() {\n"
    "    colour = loam_finish(loam_shade(squares > 1 ? ball() : crate(), position, normalize(normal)), position);\n"
    "}\n";

static GLuint make_program(const char *library, const char *fragment)
{
    const GLuint program = glCreateProgram();
    const char *const sources[2][3] = {{"#version 300 es\n", "", vertex_shader},
                                       {"#version 300 es\n", library, fragment}};
    for (int32_t stage = 0; stage < 2; stage++) {
        const GLuint shader = glCreateShader(stage ? GL_FRAGMENT_SHADER : GL_VERTEX_SHADER);
        glShaderSource(shader, 3, sources[stage], NULL);
        glCompileShader(shader);
        glAttachShader(program, shader);
        glDeleteShader(shader);
    }
    glLinkProgram(program);
    return program;
}

static void draw_bodies(const body_view *view, GLuint program, const float matrix[16])
{
    glUseProgram(program);
    glBindVertexArray(view->vertex_array);
    glUniformMatrix4fv(glGetUniformLocation(program, "matrix"), 1, GL_FALSE, matrix);
    const GLint frame_place = glGetUniformLocation(program, "frame");
    const GLint squares_place = glGetUniformLocation(program, "squares");
    for (const dropped_body *body = view->bodies->items; body < view->bodies->items + view->bodies->count; body++) {
        const loam_transform *at = &body->transform;
        const loam_vec3 none = {0}, columns[4] = {add_scaled(none, at->x_axis, body->size / 2),
                                                  add_scaled(none, at->y_axis, body->size / 2),
                                                  add_scaled(none, at->z_axis, body->size / 2),
                                                  add_scaled(at->position, view->eye, -1)};
        float frame[4][3];
        for (int32_t i = 0; i < 4; i++) {
            frame[i][0] = (float)columns[i].x;
            frame[i][1] = (float)columns[i].y;
            frame[i][2] = (float)columns[i].z;
        }
        const GLint squares = body->shape == LOAM_BODY_BALL ? BALL_SQUARES : 1;
        glUniformMatrix4x3fv(frame_place, 1, GL_FALSE, frame[0]);
        glUniform1i(squares_place, squares);
        glDrawArrays(GL_TRIANGLES, 0, 36 * squares * squares);
    }
}

static void cast_shadows(void *context, const float matrix[16], int32_t cascade)
{
    (void)cascade;
    const body_view *view = context;
    draw_bodies(view, view->caster, matrix);
}

void body_view_begin(body_view *view, const body_list *bodies, const loam_camera *camera, loam_frame *frame)
{
    view->bodies = bodies;
    view->eye = camera->eye;
    if (bodies->count == 0) {
        return;
    }
    if (!view->lit) {
        view->lit = make_program(loam_light_shader(), fragment_shader);
        view->caster = make_program("", "void main() {}");
        glGenVertexArrays(1, &view->vertex_array);
    }
    frame->draw_casters = cast_shadows;
    frame->context = view;
}

bool body_view_draw(const body_view *view, loam_renderer *renderer, const loam_camera *camera, double aspect,
                    loam_error *error)
{
    if (view->bodies->count == 0) {
        return true;
    }
    float matrix[16];
    glUseProgram(view->lit);
    if (!loam_renderer_bind_light(renderer, 0, 0, error) || !loam_camera_matrix(camera, aspect, matrix, error)) {
        return false;
    }
    glEnable(GL_DEPTH_TEST);
    draw_bodies(view, view->lit, matrix);
    glDisable(GL_DEPTH_TEST);
    return true;
}

void body_view_free(body_view *view)
{
    if (view->lit) {
        glDeleteProgram(view->lit);
        glDeleteProgram(view->caster);
        glDeleteVertexArrays(1, &view->vertex_array);
    }
    *view = (body_view){0};
}
