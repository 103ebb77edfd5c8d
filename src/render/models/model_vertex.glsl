// A loam_model_vertex, read as overlapping runs of four floats.

layout(location = 2) in vec4 vertex_position;
layout(location = 3) in vec4 vertex_normal; // And u
layout(location = 4) in vec4 vertex_colour; // After v
layout(location = 5) in vec4 vertex_nature; // Openness; sway; leafiness; image

vec3 vertex_place()
{
    return vec3(vertex_normal.w, vertex_colour.x, vertex_nature.w);
}
