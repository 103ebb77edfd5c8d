// An impostor: a billboard that faces the viewer, and shows the baked frame that is nearest to the direction of view.

out float aside; // From -1 to 1 across the frame
#if !DEPTH_ONLY
flat out vec4 sunward; // xyz: the direction of the sun in the model's space. w: leafiness
#endif

void main()
{
    vec3 base = settings[0].xyz + foot.xyz;
    vec4 shape = settings[5 + own_species()];
    float range = length(base), scale = shown_scale(range);
    cross_fade = impostor_share(range);
    if (cross_fade <= 0.0 || scale <= 0.0) {
        gl_Position = vec4(2.0, 2.0, 2.0, 1.0);
        return;
    }
    vec2 lean = tilt_and_turn.xy * (1.0 - settings[4].z);
    vec3 centre = base + vec3(lean.x, 1.0, lean.y) * shape.y * scale;
    vec3 towards = DEPTH_ONLY == 1 ? settings[3].xyz : -normalize(centre + vec3(0.0, settings[4].y, 0.0));
    int number = nearest_frame(towards * turning(), tilt_and_turn.w);
    impostor_frame frame = frame_numbered(number, shape);

    // Seen from above, the billboard turns with its model. From the side it stays upright.
    vec3 right = number == 24 ? turning() * frame.right : vec3(towards.z, 0.0, -towards.x);
    right = normalize(right - towards * dot(right, towards));
    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1);
    // From the side the quad tapers as its model does, with a pixel to spare for the blur of mipmaps.
    float width = (corner.y > 0.0 ? settings[9] : settings[8])[own_species()];
    float spare = range * loam_forward.w / (frame.reach.x * scale);
    aside = (2.0 * corner.x - 1.0) * (number < 16 ? min(width + spare, max(width, 1.0)) : 1.0);
    corner.x = 0.5 + 0.5 * aside;
    vec2 reach = (2.0 * corner - 1.0) * frame.reach * scale;
    vec3 point = centre + right * reach.x + cross(towards, right) * reach.y;
    gl_Position = clip_from_eye * vec4(point, 1.0);
    place = vec3((frame.corner + corner) / 5.0, float(own_species()));
#if !DEPTH_ONLY
    vec4 occlusion = loam_occlusion_at(centre);
    sunward = vec4(loam_sun.xyz * turning(), shape.w);
    // Shadows are sampled on the sunny side of the crown, clear of this tree's own impostor in the shadow map.
    vec3 outside = vec3(centre.x, mix(centre.y, point.y, 0.7), centre.z) + loam_sun.xyz * 1.5 * shape.x * scale;
    vec2 light = vec2(occlusion.z, loam_terrain_sunlight(occlusion, max(point.y - base.y, 0.0)) *
                                       loam_cascade_light(outside, loam_sun.xyz, true));
    light *= light_among_others(base, shape.x * scale, number == 24 ? 0.6 : corner.y);
    light_vertex(point, vec3(1.0), shape.w, light);
#endif
}
