// A vertex of a mesh of voxel terrain or caves, to be shaded by ground.frag.

layout(location = 0) in vec4 place; // xyz: from the piece's origin. w: metres under open ground
// xy: eight layer weights, a byte each. zw: the normal, in 16 bits an axis
layout(location = 1) in ivec4 packed_looks;

uniform mat4 clip_from_eye;
// [0] xyz: the piece's local origin, w: its level. [1] Its palette, 16 bits in each. [2] xy: its decals' bits likewise,
// z: 1 / a voxel's size, w: the headlamp. [3] xyz: the roof map's centre from the eye, w: 1 / its width, or 0 for no
// map.
uniform vec4 settings[4];

invariant gl_Position;

out vec3 local;
out float buried;
#if !DEPTH_ONLY
uniform highp sampler2D roof_map;

flat out float level;
flat out ivec3 patch_looks;
out vec3 voxel_normal, lattice;
out vec4 first_weights, second_weights;
out vec2 cave_light; // x: the share of daylight that reaches here. y: the headlamp's strength
out vec3 glow;
out vec4 clearness;

vec4 bytes_of(int word)
{
    return vec4((ivec4(word) >> ivec4(0, 8, 16, 24)) & 255) / 255.0;
}

// Ambient occlusion from the roof map. Daylight comes in from nearby places whose highest ground is not far above this
// point. Nearer places get more taps.
float open_share(vec3 position)
{
    const int TAPS = PHONE == 1 ? 12 : 28;
    const float REACH = 24.0, DEPTH_RANGE = 2000.0;
    float sum = 0.0;
    for (int i = 0; i < TAPS; i++) {
        float share = (float(i) + 0.5) / float(TAPS), away = REACH * share * sqrt(share);
        vec2 tap = position.xz + away * vec2(cos(2.4 * float(i)), sin(2.4 * float(i)));
        float top = (0.5 - textureLod(roof_map, tap * settings[3].w + 0.5, 0.0).r) * DEPTH_RANGE;
        sum += smoothstep(2.5, 0.0, top - position.y - 0.25 * away);
    }
    return sum / float(TAPS);
}

float daylight_at(vec3 position)
{
    float guess = exp(-0.25 * place.w);
    vec3 from_centre = position - settings[3].xyz;
    float trust = smoothstep(0.42, 0.3, max(length(from_centre.xz), 0.2 * abs(from_centre.y)) * settings[3].w);
    if (place.w <= 0.0 || settings[3].w * trust <= 0.0) {
        return guess;
    }
    return mix(guess, max(smoothstep(2.0, 0.0, place.w), min(1.7 * open_share(from_centre), 1.0)), trust);
}
#endif

void main()
{
    local = place.xyz + settings[0].xyz;
    buried = place.w;
    vec3 position = to_world(local);
#if !DEPTH_ONLY
    ivec4 palette = ivec4(settings[1]);
    level = settings[0].w;
    patch_looks = ivec3(palette.xz | palette.yw << 16, int(settings[2].x) | int(settings[2].y) << 16);
    voxel_normal = vec3(packed_looks.z << 16 >> 16, packed_looks.z >> 16, packed_looks.w << 16 >> 16) / 32767.0;
    lattice = place.xyz * settings[2].z;
    first_weights = bytes_of(packed_looks.x);
    second_weights = bytes_of(packed_looks.y);
    cave_light = vec2(daylight_at(position + 0.5 * to_world(voxel_normal)), settings[2].w);
    loam_air air = loam_haze_to(position);
    glow = air.glow * mix(cave_light.x, 1.0, smoothstep(100.0, 400.0, length(position)));
    clearness = vec4(air.clearness, loam_cloud_light(position));
#endif
    gl_Position = clip_from_eye * vec4(position, 1.0);
}
