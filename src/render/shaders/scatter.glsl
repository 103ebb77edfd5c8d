// An instance of scatter, for meshes and cards alike.

layout(location = 0) in vec4 foot;   // From its stand's origin; scale
layout(location = 1) in vec4 stance; // The x and z of its up; radians about that; a number from 0 to 1

uniform mat4 clip_from_eye;
// 0: the stand's origin. 1: the model's shape. 2: where meshes start to dissolve and have gone; the radius; wind.
// 3: towards a depth pass's viewer; seconds. 4: whether alpha gives coverage.
uniform vec4 settings[5];

out vec3 place;           // In the texture, and which image
flat out vec2 dissolving; // The share that is card; whether alpha gives coverage
#if !DEPTH_ONLY
out vec3 position, glow, clearness;
out vec3 tint;
#endif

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
    return (0.78 + 0.44 * fract(stance.w * 151.0)) *
           (1.0 + leafiness * (warmth * warmth - 0.33) * vec3(0.6, 0.18, -0.1));
}

void place_vertex(vec3 point)
{
#if !DEPTH_ONLY
    loam_air air = loam_air_to(point);
    position = point;
    glow = air.glow;
    clearness = air.clearness;
#endif
    gl_Position = clip_from_eye * vec4(point, 1.0);
}
