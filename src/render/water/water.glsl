// Shades the surface of water, over a bed that has been shaded already: waves, reflections, absorption and foam.

uniform mediump sampler2D reflection_image; // rgb: the square root of a quarter of the radiance. a: coverage

struct water {
    vec3 position; // On the surface
    float depth;   // Of the bed that is seen through it
    vec2 current;
    float swell; // 1 on the sea, and less inland
};

// The noise at a place on the water. `span` is log2 of the metres that a pixel covers.
vec4 water_noise(vec2 place, float span, float size, mat2 turn, float speed)
{
    vec2 drift = vec2(fract(loam_sun.w * speed), 0.0);
    return loam_deviation(
        textureLod(loam_noise, turn * place / size - drift, span + log2(256.0 * length(turn[0]) / size)));
}

// Rotations whose entries are whole numbers, so that the pattern keeps its period.
const mat2 AHEAD = mat2(1, 0, 0, 1), LEFTWARD = mat2(2, -1, 1, 2), RIGHTWARD = mat2(2, 1, -1, 2);

// The surface's slope, and a pattern for foam.
vec3 ripples(water surface, vec2 place, float span)
{
    vec4 small = water_noise(place, span, 16.0, LEFTWARD, 1.0 / 32.0);
    vec4 medium = water_noise(place, span, 64.0, RIGHTWARD, 1.0 / 64.0);
    vec3 sum = vec3(0.25 * small.zw * LEFTWARD + (0.1 + 0.2 * surface.swell) * medium.zw * RIGHTWARD,
                    0.7 * (small.y + medium.y));
#if !PHONE
    sum.xy += 0.55 * surface.swell * water_noise(place, span, 128.0, AHEAD, 1.0 / 128.0).zw;
    sum.xy += 0.15 * surface.swell * water_noise(place, span, 1024.0, LEFTWARD, 1.0 / 256.0).zw * LEFTWARD * 0.5;
#endif
    float speed = length(surface.current);
    if (speed > 0.02) {
        // A flow map: two copies of the noise are carried downstream in turn, and each is reset while it is faded out.
        vec2 phase = fract(loam_sun.w * 0.5 + vec2(0.0, 0.5));
        vec4 one = water_noise(place - surface.current * (phase.x - 0.5) * 6.0, span, 16.0, AHEAD, 0.0);
        vec4 other = water_noise(place + 3.0 - surface.current * (phase.y - 0.5) * 6.0, span, 16.0, AHEAD, 0.0);
        vec4 carried = mix(one, other, abs(2.0 * phase.x - 1.0));
        sum = mix(sum, vec3(carried.zw * (0.8 + 2.0 * speed), 1.3 * carried.y), smoothstep(0.02, 0.15, speed));
    }
    return sum;
}

// Reflected hills, for water at other levels than the planar reflection's: a short ray march over the heights in the
// occlusion maps. w is their coverage.
vec4 traced_hills(vec3 position, vec3 direction, float blur)
{
    float cover = 0.0, range = 12.0, hit_range = 0.0;
    for (int i = 0; i < 8 && cover < 1.0 && direction.y < 0.6 && loam_occlusion.x > 0.0; i++, range *= 2.0) {
        vec3 point = position + direction * range;
        float height = loam_occlusion_at(point).w;
        float covered = smoothstep(-0.012 - 2.5 * blur, 0.012 + 2.5 * blur, (height - point.y) / range);
        covered *= smoothstep(0.5, 2.0, height - position.y);
        hit_range = covered > cover ? range : hit_range;
        cover = max(cover, covered);
    }
    vec3 light = 0.55 * loam_sun_colour.rgb * max(loam_sun.y, 0.0) + loam_skylight.rgb;
    vec3 haze = loam_sky(vec3(direction.x, 0.0, direction.z));
    return vec4(mix(haze, vec3(0.06, 0.08, 0.04) * light, exp(-loam_haze.w * hit_range)), 1.0) * cover;
}

// Reads the planar reflection. The reflected object is assumed to be about as far from the water as the eye is, which
// matters only where waves tilt the surface. Waves that are too small to see smear the image vertically.
vec4 planar_reflection_at(vec3 position, vec3 direction, float blur)
{
    vec4 clip = loam_reflection_matrix * vec4(position + direction * (0.6 * length(position) + 8.0), 1.0);
    vec2 place = 0.5 + 0.5 * clip.xy / clip.w;
    float texels = 0.3 * blur / loam_forward.w, level = log2(max(0.4 * texels, 1.0));
    vec2 apart = vec2(0.0, texels / float(textureSize(reflection_image, 0).y));
    vec4 land = textureLod(reflection_image, place - apart, level) + textureLod(reflection_image, place, level) +
                textureLod(reflection_image, place + apart, level);
    return vec4(4.0 * land.rgb * land.rgb / max(land.a, 0.01), land.a) / 3.0;
}

// The radiance that water reflects. The cloud panorama is drawn only near the bearings in view, which steep reflections
// may leave, so those show the clear sky.
vec3 reflection(vec3 position, vec3 direction, float blur)
{
    float sharpness = (0.1 + 0.9 * exp(-45.0 * blur)) * smoothstep(0.75, 0.55, direction.y);
    vec3 sky = mix(loam_sky(direction), cloudy_sky(direction).rgb, sharpness);
#if !PHONE
    float mirrored = loam_reflection.y *
                     smoothstep(1.0, 0.3, abs(position.y - loam_reflection.x) / (1.0 + 0.004 * length(position)));
    vec4 land = mirrored > 0.0 ? planar_reflection_at(position, direction, blur) * mirrored : vec4(0.0);
    land += mirrored < 1.0 ? traced_hills(position, direction, blur) * (1.0 - mirrored) : vec4(0.0);
    // Many faces of a rough sea tilt towards the sky, so it reflects less land.
    land *= 1.0 - 0.45 * smoothstep(0.02, 0.08, blur);
    sky = sky * (1.0 - land.a) + land.rgb;
#endif
    return sky;
}

// Metres of water that light crosses on its way down to the bed and back to the eye, halved.
float path_through(water surface)
{
    return surface.depth * (0.5 + 0.5 / max(-normalize(surface.position).y, 0.3));
}

// The share of the bed that shows. Lakes and rivers carry silt, and hide theirs sooner than the sea.
float bed_share(water surface)
{
    return exp(-2.2 * path_through(surface) * pattern.w * (3.0 - 2.0 * surface.swell));
}

// Surf comes in as broken lines, each sharp in front and trailing off behind. `stray` is a broad noise.
float foam_on(water surface, float grain, float stray)
{
    float phase = fract(1.9 * sqrt(max(surface.depth, 0.0)) + loam_sun.w / 8.0 + 0.14 * stray);
    float surf = smoothstep(0.0, 0.06, phase) * exp(-2.8 * phase) * smoothstep(3.2, 0.8, surface.depth - 0.6 * stray);
    float shore = (0.8 * exp(-4.0 * surface.depth) + 2.3 * surf * absorption.w * (1.0 + 0.25 * stray)) * surface.swell *
                  surface.swell;
    float amount = deep.w * 2.0 * (shore + 0.55 * smoothstep(0.35, 1.0, length(surface.current)));
    return smoothstep(0.4, 1.4, amount + 0.3 * grain * min(amount * 3.0, 1.0));
}

vec3 shade_water(water surface, vec3 bed)
{
    float range = length(surface.position);
    vec3 view = surface.position / range;
    vec2 along = normalize(view.xz + 1e-6);
    float pixel = range * loam_forward.w, stretched = pixel / max(-view.y, 0.02);
    float span = log2(max(pixel, 0.45 * stretched));
    vec2 place = surface.position.xz + loam_pattern.xz;

    // Gusts roughen the water in broad patches. Waves too small to see still blur what it reflects.
    float gusts = water_noise(place, span, surface.swell < 1.0 ? 2048.0 : 4096.0, RIGHTWARD, 0.0).x;
    float steepness = 0.16 * absorption.w *
                      mix(0.06 + 0.4 * smoothstep(0.1, 1.3, gusts), clamp(1.0 + 0.25 * gusts, 0.3, 1.6),
                          smoothstep(0.15, 1.0, surface.swell));
    steepness = max(steepness, 0.03 * smoothstep(0.02, 0.15, length(surface.current)));
    vec3 ripple = ripples(surface, place, span);
    float blur = steepness * (0.15 + 1.1 * stretched / (stretched + 1.5));
    // At a low angle, the faces of waves that lean towards the eye hide those that lean away.
    vec2 slope = ripple.xy * steepness + along * blur * 1.1 * exp(5.0 * view.y);
    vec3 normal = normalize(vec3(-slope.x, 1.0, -slope.y));
    float facing = max(dot(normal, -view), 0.0);
    float fresnel = 0.02 + 0.98 * pow(1.0 - facing, 5.0);
    vec3 mirrored = reflect(view, normal);
    mirrored.y = abs(mirrored.y);

    vec4 occlusion = loam_occlusion_at(surface.position);
    float unclouded = loam_cloud_light(surface.position);
    float sun = loam_terrain_sunlight(occlusion, 0.0) * unclouded *
                loam_cascade_light(surface.position, vec3(0.0, 1.0, 0.0), false);
    vec3 light = loam_sun_colour.rgb * max(loam_sun.y, 0.0) * sun + loam_skylight.rgb;
    float murk = 1.0 - bed_share(surface);
    vec3 filtered = exp(-absorption.rgb * path_through(surface));
    vec3 body = mix(bed * filtered,
                    (deep.rgb * mix(vec3(2.0, 0.6, 0.15), vec3(1.0), surface.swell) +
                     filtered * mix(vec3(0.012, 0.012, 0.0), vec3(0.01, 0.04, 0.035), surface.swell)) *
                        light,
                    murk);

    vec3 halfway = normalize(loam_sun.xyz - view);
    float width = 0.0008 + 2.0 * blur * blur, tilt = 1.0 - pow(dot(normal, halfway), 2.0);
    float glint = exp(-tilt / width) / (4.0 * width * max(facing, 0.1));
    glint *= 0.02 + 0.98 * pow(1.0 - max(dot(halfway, -view), 0.0), 5.0);

    float edge = smoothstep(0.0, 0.06, surface.depth);
    vec3 colour = mix(body, reflection(surface.position, mirrored, blur), fresnel * edge);
    colour += loam_sun_colour.rgb * min(glint, 12.0) * sun * smoothstep(0.35, 0.8, unclouded) * edge;
    float stray = surface.depth < 5.0 ? water_noise(place, span, 256.0, AHEAD, 0.0).x : 0.0;
    return mix(colour, 0.75 * light, foam_on(surface, ripple.z, stray) * smoothstep(0.0, 0.03, surface.depth));
}

// The colour of something `range` metres away, as an eye under the sea sees it.
vec3 through_sea(vec3 colour, float range)
{
    vec3 light = (loam_sun_colour.rgb * max(loam_sun.y, 0.0) + loam_skylight.rgb) * exp(-0.25 * absorption.rgb * sea.x);
    return mix(2.0 * deep.rgb * light, colour, exp(-(0.5 * absorption.rgb + 0.5 * pattern.w) * range));
}

bool is_under_sea()
{
    return sea.x > 0.0 && (sea.y == 0.0 || (edges.x < 0.0 && edges.y < 0.0 && edges.z > 0.0 && edges.w > 0.0));
}
