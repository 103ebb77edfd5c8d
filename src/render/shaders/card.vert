#if !DEPTH_ONLY
flat out vec3 facing; // The sine and cosine of its turn; leafiness
out vec2 light;       // Openness; sunlight
#endif

void main()
{
    vec3 base = settings[0].xyz + foot.xyz;
    vec4 shape = settings[1];
    float range = length(base), scale = shown_scale(range);
    dissolving = vec2(card_share(range), settings[4].x);
    if (dissolving.x <= 0.0 || scale <= 0.0) {
        gl_Position = vec4(2.0, 2.0, 2.0, 1.0);
        return;
    }
    vec3 centre = base + vec3(stance.x, 1.0, stance.y) * shape.y * scale;
    vec3 towards = DEPTH_ONLY == 1 ? settings[3].xyz : -normalize(centre);
    int number = nearest_frame(towards * turning(), stance.w);
    card_frame frame = frame_numbered(number, shape);

    // From above, the card turns with its model. From the side it stays upright.
    vec3 right = number == 24 ? turning() * frame.right : vec3(towards.z, 0.0, -towards.x);
    right = normalize(right - towards * dot(right, towards));
    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1), reach = (2.0 * corner - 1.0) * frame.reach * scale;
    vec3 point = centre + right * reach.x + cross(towards, right) * reach.y;
    place_vertex(point);
    place = vec3((frame.corner + corner) / 5.0, 0.0);
#if !DEPTH_ONLY
    vec4 relief = loam_relief_at(centre);
    tint = own_tint(shape.w);
    facing = vec3(sin(stance.z), cos(stance.z), shape.w);
    // Shade is looked for on the sunny side of the crown, clear of the card that stands for this tree there.
    vec3 outside = vec3(centre.x, mix(centre.y, point.y, 0.7), centre.z) + loam_sun.xyz * 1.5 * shape.x * scale;
    light =
        vec2(relief.z, loam_hill_light(relief, max(point.y - base.y, 0.0)) * loam_cascade_light(outside, loam_sun.xyz));
#endif
}
