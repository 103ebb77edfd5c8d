// A loam_model_vertex, read as overlapping runs of four floats.

layout(location = 2) in vec4 vertex_position;
layout(location = 3) in vec4 vertex_normal; // xyz: the normal. w: u
layout(location = 4) in vec4 vertex_colour; // x: v. yzw: the colour
layout(location = 5) in vec4 vertex_traits; // x: openness. y: sway. z: leafiness. w: image

vec3 vertex_place()
{
    return vec3(vertex_normal.w, vertex_colour.x, vertex_traits.w);
}
