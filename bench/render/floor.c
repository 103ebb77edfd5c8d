#include "floor.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    STRIP_CELLS = 8 ///< Rows this short find their vertices still in the GPU's cache.
};

static void attach(loam_gl_loader *load, GLuint program, GLenum stage, const char *text)
{
    const GLuint shader = GL(CreateShader)(stage);
    GL(ShaderSource)(shader, 1, (const char *const[]){text}, NULL);
    GL(CompileShader)(shader);
    GL(AttachShader)(program, shader);
}

static void use_program(loam_gl_loader *load, int32_t cells)
{
    char vertex[256];
    snprintf(vertex, sizeof vertex,
             "#version 300 es\nconst int CELLS = %d;\n"
             "void main() { ivec2 at = ivec2(gl_VertexID %% (CELLS + 1), gl_VertexID / (CELLS + 1));\n"
             "gl_Position = vec4(vec2(2 * at - CELLS) / float(CELLS), 0.5, 1.0); }",
             cells);
    const GLuint program = GL(CreateProgram)();
    attach(load, program, GL_VERTEX_SHADER, vertex);
    attach(load, program, GL_FRAGMENT_SHADER, "#version 300 es\nout lowp vec4 c; void main() { c = vec4(0.5); }");
    GL(LinkProgram)(program);
    GL(UseProgram)(program);
}

int32_t bind_floor(loam_gl_loader *load, uint64_t triangles)
{
    const int32_t cells = STRIP_CELLS * (int32_t)fmax(round(sqrt((double)triangles / 2) / STRIP_CELLS), 1);
    const int32_t count = 6 * cells * cells, corners[6] = {0, 1, cells + 1, cells + 1, 1, cells + 2};
    int32_t *indices = malloc((size_t)count * sizeof *indices);
    if (!indices) {
        return 0;
    }
    for (int32_t i = 0; i < count; i++) {
        const int32_t cell = i / 6, row = cell / STRIP_CELLS;
        indices[i] = row % cells * (cells + 1) + row / cells * STRIP_CELLS + cell % STRIP_CELLS + corners[i % 6];
    }
    GLuint array = 0, buffer = 0;
    GL(GenVertexArrays)(1, &array);
    GL(BindVertexArray)(array);
    GL(GenBuffers)(1, &buffer);
    GL(BindBuffer)(GL_ELEMENT_ARRAY_BUFFER, buffer);
    GL(BufferData)(GL_ELEMENT_ARRAY_BUFFER, count * (GLsizeiptr)sizeof *indices, indices, GL_STATIC_DRAW);
    free(indices);
    use_program(load, cells);
    return GL(GetError)() == GL_NO_ERROR ? count : 0;
}
