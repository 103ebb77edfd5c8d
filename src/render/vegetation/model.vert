// Places a vertex of a scattered model's mesh, and sways it in the wind.

#if !DEPTH_ONLY
out vec3 position, normal;
out vec2 traits; // x: openness. y: leafiness
#endif

void main()
{
    float range = length(foot.xyz), scale = shown_scale(range);
    vec3 up = vec3(tilt_and_turn.x, sqrt(max(1.0 - dot(tilt_and_turn.xy, tilt_and_turn.xy), 0.0)), tilt_and_turn.y);
    vec3 right = normalize(vec3(up.y + 1e-6, -up.x, 0.0));
    mat3 pose = mat3(right, up, cross(right, up)) * turning();
    vec3 offset = pose * vertex_position.xyz * scale;

    float phase = settings[3].w * 1.5708 + tilt_and_turn.w * 60.0;
    vec3 wind = vec3(0.5 + 0.5 * sin(phase), 0.0, 0.25 * sin(phase * 0.75));
    wind += 0.35 * vertex_traits.z * sin(settings[3].w * 3.1416 + vertex_position.yzx * 1.7 + tilt_and_turn.w * 90.0);
    vec3 point = foot.xyz + offset + wind * vertex_traits.y * settings[2].w * scale;
    gl_Position = clip_from_eye * vec4(point, 1.0);

    place = vertex_place();
    cross_fade = impostor_share(range);
#if !DEPTH_ONLY
    vec4 occlusion = loam_occlusion_at(point), shape = settings[5 + own_species()];
    vec2 light = light_among_others(foot.xyz, shape.x * scale, vertex_position.y / (shape.y + shape.z));
    light *= vec2(occlusion.z, loam_terrain_sunlight(occlusion, max(offset.y, 0.0)));
    light_vertex(point, vertex_colour.yzw, vertex_traits.z, light);
    position = point;
    normal = pose * vertex_normal.xyz;
    traits = vertex_traits.xz;
#endif
}
