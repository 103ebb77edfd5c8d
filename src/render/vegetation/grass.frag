centroid in vec4 blade_colour;

out vec4 colour;

void main()
{
    colour = blade_colour;
}
