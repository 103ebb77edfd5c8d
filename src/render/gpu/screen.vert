// A full-screen triangle at the far plane.

// xyz: the camera's right, up and forward axes, scaled to the picture's edges. A point's window depth is [0].w + [1].w
// / its depth in metres. [2].w is the far plane's clip z.
uniform vec4 settings[3];

out vec3 ray;
flat out vec2 depth_mapping;

void main()
{
    vec2 corner = vec2(gl_VertexID == 1 ? 3.0 : -1.0, gl_VertexID == 2 ? 3.0 : -1.0);
    ray = settings[0].xyz * corner.x + settings[1].xyz * corner.y + settings[2].xyz;
    depth_mapping = vec2(settings[0].w, settings[1].w);
    gl_Position = vec4(corner, settings[2].w, 1.0);
}
