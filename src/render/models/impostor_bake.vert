// Impostor baking: draws a model into every frame of its atlas, with one instance for each frame.

uniform vec4 settings[1]; // The model's shape, as in gpu_species

out vec3 place, tint;
out vec4 surface;

void main()
{
    impostor_frame frame = frame_numbered(gl_InstanceID, settings[0]);
    vec3 seen = (vertex_position.xyz - vec3(0.0, settings[0].y, 0.0)) * mat3(frame.right, frame.up, frame.towards);
    place = vertex_place();
    tint = vertex_colour.yzw;
    surface = vec4(vertex_normal.xyz, vertex_traits.x);
    // Depth stays within 0 and 1, which suits either kind of clip space.
    gl_Position = vec4((frame.corner + 0.5 + 0.5 * seen.xy / frame.reach) * 0.4 - 1.0,
                       0.5 - 0.45 * seen.z / length(settings[0].xz), 1.0);
}
