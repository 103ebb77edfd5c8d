// Grass is lit in grass.vert, so this only passes the colour on.

centroid in vec4 blade_colour;

out vec4 colour;

void main()
{
    colour = blade_colour;
}
