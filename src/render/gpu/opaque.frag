// Writes an alpha of 1. draw_scatter in passes.c says why.

out vec4 colour;

void main()
{
    colour = vec4(1.0);
}
