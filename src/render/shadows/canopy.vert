// A quad for one instance's stamp in a canopy map: a disc of ambient occlusion under it, and its shadow on level
// ground.

layout(location = 0) in vec4 foot; // xyz: position from the scatter cell's origin. w: scale

// [0] xyz: the scatter cell's origin from the map's centre, w: 2 / the map's size. [1] The model's shape, as in
// gpu_species. [2] xyz: where the shadow of a point one metre up falls, w: a texel's size.
uniform vec4 settings[3];

out vec4 places; // xy: within the disc. zw: within the shadow. Each is a unit circle
flat out vec2 strengths;

void main()
{
    vec4 shape = settings[1];
    float radius = shape.x * foot.w, height = (shape.y + shape.z) * foot.w, run = length(settings[2].xz);
    vec2 along = run > 1e-4 ? settings[2].xz / run : vec2(1.0, 0.0);
    // A stamp that is smaller than a texel is spread out, and made fainter.
    vec3 sizes = vec3(1.5 * radius + 0.12 * height, 0.75 * radius + 0.45 * height * run, 0.75 * radius);
    vec3 spread = max(sizes, 1.2 * settings[2].w), kept = sizes / spread;
    float middle = 0.5 * height * run;
    vec2 corner = vec2(gl_VertexID < 2 ? min(-spread.x, middle - spread.y) : max(spread.x, middle + spread.y),
                       (gl_VertexID & 1) == 0 ? -spread.x : spread.x);
    places = vec4(corner / spread.x, (corner - vec2(middle, 0.0)) / spread.yz);
    strengths = vec2(0.72 * kept.x * kept.x, 0.95 * kept.y * kept.z);
    vec2 place = settings[0].xz + foot.xz + along * corner.x + vec2(-along.y, along.x) * corner.y;
    gl_Position = vec4(place * settings[0].w, 0.0, 1.0);
}
