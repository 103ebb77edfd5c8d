// An instance of scatter, for meshes and cards alike.

layout(location = 0) in vec4 foot;   // From its stand's origin; scale
layout(location = 1) in vec4 stance; // The x and z of its up; radians about that; a number from 0 to 1

uniform mat4 clip_from_eye;
// 0: the stand's origin. 1: the tint; how many species. 2: where meshes start to dissolve and have gone; the radius;
// wind. 3: towards a depth pass's viewer; seconds. 4: whether alpha gives coverage; how far under the eye the viewer
// is; whether these are the host's cards, whose stance starts with their fade. From 5: each species' shape. 8 and 9:
// the width of each one's cards at the foot and at the top.
uniform vec4 settings[10];

out vec3 place;            // In the texture, and which image
flat out float dissolving; // The share that is card
#if !DEPTH_ONLY
out vec3 glow, skylit; // What the air adds; how bright white would look from above, in shade
out vec4 sunlit;       // How bright it would look facing the sun; how much of that shines through
#endif

int own_species()
{
    return int(stance.w * 65536.0) % 5 % int(settings[1].w);
}

// Towards the radius they shrink away, each at a distance of its own.
float shown_scale(float range)
{
    return foot.w * smoothstep(1.0, 0.93, range / (settings[2].z * (1.0 - 0.15 * stance.w)));
}

// Each dissolves in a short stretch of its own. Shadows change over at once.
float card_share(float range)
{
    float share =
        clamp((range - settings[2].x) / (settings[2].y - settings[2].x) * 5.0 - 4.0 * fract(stance.w * 13.0), 0.0, 1.0);
    share = settings[4].z > 0.0 ? stance.x : share;
    return DEPTH_ONLY == 1 ? step(0.5, share) : share;
}

mat3 turning()
{
    float sine = sin(stance.z), cosine = cos(stance.z);
    return mat3(cosine, 0.0, -sine, 0.0, 1.0, 0.0, sine, 0.0, cosine);
}

// No two are quite one colour.
vec3 own_tint(float leafiness)
{
    float warmth = fract(stance.w * 37.0);
    vec3 own = (0.75 + 0.4 * fract(stance.w * 151.0)) *
               (1.0 + leafiness * (warmth * warmth * warmth - 0.25) * vec3(0.45, 0.14, -0.1));
    return settings[4].z > 0.0 ? vec3(1.0) : settings[1].rgb * own;
}

// The sky and the sun that its neighbours leave, at a share of its height. They are judged clear of its own shade.
vec2 light_among_others(vec3 base, float radius, float share)
{
    vec2 outward = normalize(loam_sun.xz - 0.4 * normalize(base.xz + 1e-6) + 1e-6);
    vec2 light = canopy_at(base + vec3(outward.x, 0.0, outward.y) * (1.6 * radius));
    return mix(light, vec2(1.0), smoothstep(vec2(-0.25, 0.1), vec2(1.0, 0.85), vec2(share)));
}

#if !DEPTH_ONLY
// `light` is the share that it gets of the sky and of the sun.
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
