// The attributes, LOD fades and lighting of one scattered instance, shared by the vertex shaders of meshes and
// impostors.

layout(location = 0) in vec4 foot; // xyz: position from the origin in settings[0]. w: scale
// xy: the x and z of its up axis. z: radians about that axis. w: a random number from 0 to 1
layout(location = 1) in vec4 tilt_and_turn;

uniform mat4 clip_from_eye;
// [0] xyz: the origin of the instances' positions, from the eye.
// [1] rgb: the tint. w: how many species the model has.
// [2] x and y: where the fade from mesh to impostor starts and ends. z: the radius. w: wind.
// [3] xyz: the direction towards a depth pass's viewer. w: the time in seconds.
// [4] x: whether alpha to coverage is on. y: how far under the eye a reflection's viewer is. z: whether these are the
//     host's impostors, which have their fade in tilt_and_turn.x.
// [5] to [7] Each species' shape, as in gpu_species.
// [8] and [9] The width of each species' impostor at its foot and at its top.
uniform vec4 settings[10];

out vec3 place;            // xy: texture coordinates. z: the layer of the array
flat out float cross_fade; // The share of pixels that the impostor draws
#if !DEPTH_ONLY
out vec3 glow, skylit; // The light that the air adds; and the radiance of a white, shaded surface that faces up
// rgb: the radiance of a white surface that faces the sun. w: the share that shines through leaves
out vec4 sunlit;
#endif

int own_species()
{
    return int(tilt_and_turn.w * 65536.0) % 5 % int(settings[1].w);
}

// Towards the rule's radius instances shrink away, each at a distance of its own.
float shown_scale(float range)
{
    return foot.w * smoothstep(1.0, 0.93, range / (settings[2].z * (1.0 - 0.15 * tilt_and_turn.w)));
}

// How far an instance has faded from mesh to impostor. Each fades over a short stretch of its own. In shadow maps the
// change is sudden.
float impostor_share(float range)
{
    float share =
        clamp((range - settings[2].x) / (settings[2].y - settings[2].x) * 5.0 - 4.0 * fract(tilt_and_turn.w * 13.0),
              0.0, 1.0);
    share = settings[4].z > 0.0 ? tilt_and_turn.x : share;
    return DEPTH_ONLY == 1 ? step(0.5, share) : share;
}

mat3 turning()
{
    float sine = sin(tilt_and_turn.z), cosine = cos(tilt_and_turn.z);
    return mat3(cosine, 0.0, -sine, 0.0, 1.0, 0.0, sine, 0.0, cosine);
}

// Varies the colour a little from instance to instance.
vec3 own_tint(float leafiness)
{
    float warmth = fract(tilt_and_turn.w * 37.0);
    vec3 own = (0.75 + 0.4 * fract(tilt_and_turn.w * 151.0)) *
               (1.0 + leafiness * (warmth * warmth * warmth - 0.25) * vec3(0.45, 0.14, -0.1));
    return settings[4].z > 0.0 ? vec3(1.0) : settings[1].rgb * own;
}

// The shares of sky light and sunlight that an instance's neighbours let through, at a share of its height. The canopy
// map is sampled to one side, clear of the instance's own stamp.
vec2 light_among_others(vec3 base, float radius, float share)
{
    vec2 outward = normalize(loam_sun.xz - 0.4 * normalize(base.xz + 1e-6) + 1e-6);
    vec2 light = canopy_at(base + vec3(outward.x, 0.0, outward.y) * (1.6 * radius));
    return mix(light, vec2(1.0), smoothstep(vec2(-0.25, 0.1), vec2(1.0, 0.85), vec2(share)));
}

#if !DEPTH_ONLY
// `light` holds the shares of sky light and sunlight that reach the point.
void light_vertex(vec3 point, vec3 tint, float leafiness, vec2 light)
{
    loam_air air = loam_air_to(point);
    tint *= own_tint(leafiness) * air.clearness;
    glow = air.glow;
    skylit = tint * loam_skylight.rgb * (0.25 + 0.75 * light.x) * (1.35 + 0.7 * leafiness);
    sunlit = vec4(tint * loam_sun_colour.rgb * light.y * loam_cloud_light(point),
                  leafiness * pow(max(dot(normalize(point), loam_sun.xyz), 0.0), 4.0));
}
#endif
