// Sun, sky, shadows, fog and tone mapping. Hosts include this too, so every name starts with loam_.
// Positions are relative to the eye, with the world's axes.
precision highp float;

layout(std140) uniform loam_frame_block
{
    vec4 loam_sun;        // xyz: the direction of the sun. w: the time in seconds
    vec4 loam_sun_colour; // rgb: the radiance of white ground that faces the sun. w: exposure
    vec4 loam_skylight;   // rgb: the same under the open sky. w: the strength of ambient occlusion
    vec4 loam_sky_tint;   // rgb: multiplies the sky table. w: cloud cover
    vec4 loam_haze;       // rgb: tint. w: density at sea level
    // x: density at the fog's base. y: the eye's height over that, in fog heights. z: 1 / fog height. w: 1 / haze
    // height
    vec4 loam_fog;
    vec4 loam_fog_colour; // rgb: albedo. w: 1 / the distance at which land has faded into the sky
    vec4 loam_forward;    // xyz: the camera's axis. w: radians in a pixel
    vec4 loam_pattern;    // xz: the eye within the period of clouds and waves. y: its height above the sea
    // x: loam_output, or 3 for the planar reflection. y: loam_view. z: loam_tier. w: whether clouds are drawn
    vec4 loam_choices;
    mat4 loam_cascade_matrices[3];
    vec4 loam_cascade_ends;
    vec4 loam_cascade_texels; // In metres
    // For each occlusion map, xy: the eye's texture coordinates. z: their change in a metre. w: metres between texels
    vec4 loam_occlusion_frames[4];
    // x: how many occlusion maps there are. y: where their heights start, from the eye. z: 1 / texels in a cascade's
    // side. w: whether clouds cast shadows
    vec4 loam_occlusion;
    // For each canopy map, xy: the eye's texture coordinates. z: their change in a metre. The first one's w is 1 / the
    // cascades' reach, and the second one's says that shadows are on but there are no cascades
    vec4 loam_canopy_frames[2];
    mat4 loam_reflection_matrix;
    vec4 loam_reflection; // x: the height of the reflecting water over the eye. y: the reflection's strength
};

uniform mediump sampler2D loam_sky_table;
uniform highp sampler2D loam_noise;
uniform highp sampler2DArray loam_occlusion_maps;
uniform highp sampler2DArrayShadow loam_cascades;

// Each channel of the noise texture, scaled to a standard deviation of 1.
vec4 loam_deviation(vec4 texel)
{
    return texel * 7.0 - 3.5;
}

// The clear sky. Below the horizon it keeps the horizon's colour.
vec3 loam_sky(vec3 direction)
{
    float cosine = dot(direction.xz, loam_sun.xz) *
                   inversesqrt(max(dot(direction.xz, direction.xz) * dot(loam_sun.xz, loam_sun.xz), 1e-12));
    vec2 place = sqrt(clamp(vec2(0.5 - 0.5 * cosine, direction.y), 0.0, 1.0));
    const vec2 texels = vec2(48.0, 32.0);
    return textureLod(loam_sky_table, (place * (texels - 1.0) + 0.5) / texels, 0.0).rgb * loam_sky_tint.rgb;
}

// Reads the terrain shadow and occlusion maps, blending from the finest outwards. x: how far the shadow reaches above
// the ground. y: the depth over which it fades in. z: the share of open sky (ambient occlusion). w: the ground's
// height.
vec4 loam_occlusion_at(vec3 position)
{
    vec4 occlusion = vec4(-1e4, 1.0, 1.0, -6e4);
    float wanted = 1.0;
    float away = max(abs(position.x), abs(position.z));
    for (int map = int(loam_occlusion.x) - 1; map >= 0 && wanted > 0.0; map--) {
        vec4 frame = loam_occlusion_frames[map];
        float share = map == 0 ? 1.0 : clamp((0.39 - away * frame.z) * 12.0, 0.0, 1.0);
        if (share > 0.0) {
            vec4 texel = textureLod(loam_occlusion_maps, vec3(frame.xy + position.xz * frame.z, float(map)), 0.0);
            occlusion = wanted == 1.0 ? texel : mix(occlusion, texel, wanted);
            wanted *= 1.0 - share;
        }
    }
    return vec4(occlusion.xyz, occlusion.w + loam_occlusion.y);
}

// The share of sunlight that the terrain's own shadow leaves, for a point `lift` metres above the ground.
float loam_terrain_sunlight(vec4 occlusion, float lift)
{
    return smoothstep(1.6, -0.6, (occlusion.x - lift) / occlusion.y);
}

// What cloud cover adds to the noise that clouds are cut from.
float loam_cloud_bias()
{
    return 4.4 * loam_sky_tint.w - 2.15 - 0.1 / (loam_sky_tint.w + 0.01);
}

// The share of sunlight that cloud shadows leave. The pattern starts with a clearing over the origin.
float loam_cloud_light(vec3 position)
{
    vec3 place = position + loam_pattern.xyz;
    place.xz -= loam_sun.xz * place.y / max(loam_sun.y, 0.3) - vec2(4.0 * loam_sun.w, 0.0);
    float plan = loam_deviation(textureLod(loam_noise, place.xz / 16384.0 + vec2(0.176, 0.395), 0.0)).x;
    return 1.0 - 0.68 * loam_occlusion.w * smoothstep(-0.1, 0.35, plan + loam_cloud_bias());
}

// The share of sunlight that the cascaded shadow maps leave. `is_soft` asks for four taps of percentage-closer
// filtering.
float loam_cascade_light(vec3 position, vec3 normal, bool is_soft)
{
    float depth = dot(position, loam_forward.xyz);
    if (depth >= loam_cascade_ends.z) {
        return 1.0;
    }
    // Near its end, a cascade is dithered into the next one.
    float dither = fract(dot(position, vec3(31.7, 47.3, 23.9)) * 53.0 / loam_cascade_ends.x);
    float probe = min(depth * (1.0 + 0.12 * dither), 0.999 * loam_cascade_ends.z);
    int index = int(probe >= loam_cascade_ends.x) + int(probe >= loam_cascade_ends.y);
    vec3 moved = position + (normal * 1.6 + loam_sun.xyz * 0.8) * loam_cascade_texels[index];
    vec3 place = (loam_cascade_matrices[index] * vec4(moved, 1.0)).xyz;
    vec4 centre = vec4(place.xy, float(index), place.z);
    float light;
    if (!is_soft || loam_choices.z > 0.0) {
        light = texture(loam_cascades, centre);
    } else {
        vec3 apart = vec3(0.9, 0.35, 0.0) * loam_occlusion.z;
        light = 0.25 * (texture(loam_cascades, centre + apart.xyzz) + texture(loam_cascades, centre - apart.xyzz) +
                        texture(loam_cascades, centre + vec4(-apart.y, apart.xzz)) +
                        texture(loam_cascades, centre - vec4(-apart.y, apart.xzz)));
    }
    return mix(light, 1.0, smoothstep(0.8, 1.0, depth / loam_cascade_ends.z));
}

// Light from the sky above, and from the sunlit ground around, whose albedo is `surroundings`.
vec3 loam_ambient_among(vec3 surroundings, vec3 normal, float openness)
{
    vec3 ground = surroundings * (loam_sun_colour.rgb * (0.1 + max(loam_sun.y, 0.0)) + loam_skylight.rgb);
    float sunward = 1.42 + 0.3 * dot(normal.xz, loam_sun.xz);
    float open = mix(1.0, openness, loam_skylight.w);
    return mix(ground * (0.4 + 0.6 * open), loam_skylight.rgb * sunward, (0.51 + 0.4 * normal.y) * open);
}

vec3 loam_ambient(vec3 normal, float openness)
{
    return loam_ambient_among(vec3(0.13, 0.14, 0.08), normal, openness);
}

float loam_sunlight(vec3 position, vec3 normal)
{
    vec4 occlusion = loam_occlusion_at(position);
    return loam_terrain_sunlight(occlusion, max(position.y - occlusion.w, 0.0)) * loam_cloud_light(position) *
           loam_cascade_light(position, normal, true);
}

vec3 loam_shade(vec3 albedo, vec3 position, vec3 normal)
{
    float sun = max(dot(normal, loam_sun.xyz), 0.0) * loam_sunlight(position, normal);
    return albedo * (loam_sun_colour.rgb * sun + loam_ambient(normal, loam_occlusion_at(position).z));
}

// The mean of exp(-height) along a path between two heights.
float loam_mean_density(float from, float to)
{
    float low = max(min(from, to), -4.0), span = max(max(from, to) - low, 1e-3);
    return exp(-low) * (1.0 - exp(-span)) / span;
}

// Aerial perspective: the light that the air adds between the eye and a point, and the share that it lets through.
struct loam_air {
    vec3 glow, clearness;
};

loam_air loam_fog_over(loam_air air, vec3 position)
{
    if (loam_fog.x > 0.0) {
        float range = max(length(position), 1e-6);
        vec3 direction = position / range;
        float density = loam_mean_density(loam_fog.y, loam_fog.y + direction.y * range * loam_fog.z);
        float clearness = exp(-loam_fog.x * range * density);
        float sunward = pow(max(dot(direction, loam_sun.xyz), 0.0), 6.0);
        vec3 glow = loam_fog_colour.rgb * (loam_skylight.rgb + loam_sun_colour.rgb * (0.22 + 0.4 * sunward));
        air = loam_air(mix(glow, air.glow, clearness), air.clearness * clearness);
    }
    return air;
}

loam_air loam_haze_to(vec3 position)
{
    float range = max(length(position), 1e-6);
    float density = loam_mean_density(loam_pattern.y * loam_fog.w, (loam_pattern.y + position.y) * loam_fog.w);
    vec3 clearness = exp(-loam_haze.w * range * density * vec3(0.66, 1.0, 1.6));
    clearness *= smoothstep(1.0, 0.6, length(position.xz) * loam_fog_colour.w);
    // Towards the sun the glow comes from dust, which does not turn distant things blue.
    float sunward = smoothstep(0.5, 1.0, dot(position, loam_sun.xyz) / range);
    vec3 veil = 1.0 - mix(clearness, clearness.ggg, sunward);
    return loam_air(loam_sky(position / range) * loam_haze.rgb * veil, clearness);
}

loam_air loam_air_to(vec3 position)
{
    return loam_fog_over(loam_haze_to(position), position);
}

// Converts radiance to the frame's output: tone mapped, linear, or encoded for the planar reflection.
vec4 loam_tone_map(vec3 radiance)
{
    if (loam_choices.x > 1.5) {
        return vec4(loam_choices.x > 2.5 ? sqrt(0.25 * max(radiance, 0.0)) : radiance, 1.0);
    }
    // A film-like curve, with sRGB encoding built in: a toe for contrast, and a shoulder that runs to white.
    vec3 light = mix(radiance, vec3(dot(radiance, vec3(0.3, 0.55, 0.15))), 0.08) * loam_sun_colour.w;
    light = clamp(light * (1.15 + 2.5 * light) - 0.002, 1e-8, 1e8);
    vec3 colour = light * inversesqrt(light * light + light);
    if (loam_choices.x > 0.5) {
        colour = mix(colour / 12.92, pow((colour + 0.055) / 1.055, vec3(2.4)), step(0.04045, colour));
    }
    return vec4(colour, 1.0);
}

vec4 loam_finish(vec3 radiance, vec3 position)
{
    loam_air air = loam_air_to(position);
    return loam_tone_map(radiance * air.clearness + air.glow);
}

// The dithered cross-fade between a mesh and its impostor, which takes exactly the pixels that the mesh gives up.
bool loam_is_cards_pixel(vec2 pixel, float fade)
{
    return fract(dot(pixel, vec2(0.7548777, 0.5698403))) < fade;
}
