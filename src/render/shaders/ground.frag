centroid in vec2 texel;
flat in ivec4 tile_corners;
flat in float level;
in vec3 local;
in float morph;
flat in ivec4 patch_looks; // The palette; decals; whether the coarser tile has that palette too

out vec4 colour;

// Shading passes from a patch's own tile to the next coarser as its shape does.
vec4 read_tile(mediump sampler2D atlas, vec4 places, float blend)
{
    vec4 own = textureLod(atlas, places.xy, 0.0);
    return blend > 0.0 ? mix(own, textureLod(atlas, places.zw, 0.0), blend) : own;
}

vec3 shade_ground(material ground, vec3 position, vec4 surface)
{
    vec3 smooth_normal = to_world(surface.xyz);
    vec3 bump = ground.slope - surface.xyz * dot(ground.slope, surface.xyz);
    vec3 normal = to_world(normalize(surface.xyz - bump));
    vec4 relief = loam_relief_at(position);
    float sun = max(dot(normal, loam_sun.xyz), 0.0) * smoothstep(-0.08, 0.1, dot(smooth_normal, loam_sun.xyz));
    sun *= loam_hill_light(relief, 0.0);
    if (sun > 0.0) {
        sun *= loam_cascade_light(position, smooth_normal);
    }
    float openness = relief.z * clamp(1.0 - 1.2 * surface.w, 0.4, 1.1) * (1.0 + 0.35 * min(ground.height, 0.3));

    vec3 view = normalize(position), halfway = normalize(loam_sun.xyz - view);
    float width = pow(ground.roughness, 4.0), cosine = max(dot(normal, halfway), 0.0);
    float spread = cosine * cosine * (width - 1.0) + 1.0;
    float gloss =
        (1.0 - ground.roughness) * 0.04 * width / (4.0 * spread * spread * max(pow(dot(halfway, view), 2.0), 0.1));
    return ground.albedo * loam_ambient_among(0.05 + 0.6 * ground.albedo, normal, openness) +
           (ground.albedo + (PHONE == 1 ? 0.0 : 2.0 * gloss)) * loam_sun_colour.rgb * sun;
}

material ground_material(vec4 first, vec4 second, footprint at, vec3 normal)
{
    float blur = exp2(at.blur);
    material ground = blend_layers(first, second, patch_looks.xy, at, normal, mottle(local.xz, blur));
    float in_grass = smoothstep(0.4, 0.9, first.x + second.y) * smoothstep(0.55, 0.05, exp2(at.range) * sward.w);
    ground.albedo *= mix(vec3(1.0), sward.rgb, in_grass);
    ground.albedo = apply_decals(ground.albedo, to_world(local), patch_looks.z, blur);
    return ground;
}

#if CHECKING
const int GREY = 1, NORMALS = 2, LAYERS = 3, LEVELS = 4;

vec3 hue(float index)
{
    return 0.55 + 0.4 * cos(index * 2.4 + vec3(2.1, 0.0, 4.2));
}

float grid_lines()
{
    vec2 cell = texel * (level > 0.0 ? 0.5 : 1.0);
    vec3 lines = vec3(cell, cell.x + cell.y);
    vec3 pixels = abs(fract(lines + 0.5) - 0.5) / max(fwidth(lines), 1e-6);
    return smoothstep(1.0, 0.3, min(pixels.x, min(pixels.y, pixels.z)));
}

vec4 checking_colour(vec3 position, vec4 surface, vec4 first, vec4 second)
{
    int view = int(loam_choices.y), slot = greatest_weights(first, second).x & 7;
    float lines = grid_lines(), shade = 0.65 + 0.35 * dot(to_world(surface.xyz), loam_sun.xyz);
    if (view == GREY) {
        return loam_develop(shade_ground(material(vec3(0.3), vec3(0.0), 1.0, 0.0), position, surface));
    }
    if (view == NORMALS) {
        return vec4(0.5 + 0.5 * to_world(surface.xyz), 1.0);
    }
    if (view == LAYERS) {
        return vec4(hue(float(layer_in(patch_looks.xy, slot))), 1.0);
    }
    return vec4(view == LEVELS ? mix(hue(level), hue(level + 1.0), 0.5 * morph) * shade
                               : vec3(shade * (1.0 - 0.8 * lines)),
                1.0);
}
#endif

#if WATER
// The sea or the lake over this ground, whichever is higher. Its depth is negative where there is neither.
water water_over(vec3 position, vec4 places, float blend)
{
    float sea_depth = sea.x - position.y;
    float lake_depth = sea.w > 0.0 ? read_tile(tile_depths, places, blend).r : -1e30;
    if (lake_depth > max(sea_depth, 0.0) + 0.02 * step(0.0, sea_depth)) {
        float back = min(lake_depth / max(-position.y, 0.02 * length(position)), 0.99);
        vec2 current = read_tile(tile_currents, places, blend).xy;
        return water(position * (1.0 - back), lake_depth, to_world(vec3(current.x, 0.0, current.y)).xz, 0.15);
    }
    vec2 inside = min(local.xz - edges.xy, edges.zw - local.xz);
    float sunk = sea.z > 0.0 ? pow(max(1.0 - min(inside.x, inside.y) * sea.z, 0.0), 2.0) : 0.0;
    float depth = sea_depth + clamp(sea_depth, 0.0, 1.0) * sunk * 3.0 / pattern.w;
    return water(position * clamp(sea.x / position.y, 1e-3, 1.0),
                 sea_depth > 0.0 ? depth : max(sea_depth, lake_depth * 3.0 - 0.1), vec2(0.0), 1.0);
}
#endif

void main()
{
    vec2 within = clamp(texel, 0.0, level > 0.0 ? 64.0 : 32.0);
    vec4 places = (vec4(tile_corners) + vec4(within, 0.5 * within) + 0.5) / vec2(textureSize(tile_surface, 0)).xyxy;
    float blend = level > 0.0 ? clamp(morph, 0.0, 1.0) : 0.0;
    vec3 position = to_world(local);
    vec4 surface = decode_surface(read_tile(tile_surface, places, blend));
    vec4 first = read_tile(tile_first_weights, places, blend * float(patch_looks.w));
    vec4 second = read_tile(tile_second_weights, places, blend * float(patch_looks.w));

#if CHECKING
    colour = checking_colour(position, surface, first, second);
#else
    footprint at = footprint_of(local);
    vec3 radiance = vec3(0.0);
#if WATER
    water over = water_over(position, places, blend);
    if (over.depth * murkiness(over) < 2.5 || is_under_sea()) {
        material ground = ground_material(first, second, at, surface.xyz);
        float wetness = smoothstep(-0.45, -0.08, over.depth + 0.1 * ground.height);
        ground.albedo *= 1.0 - 0.35 * wetness;
        ground.roughness = mix(ground.roughness, 0.45, over.depth < 0.0 ? wetness : 0.0);
        radiance = shade_ground(ground, position, surface);
    }
    if (is_under_sea()) {
        radiance = through_sea(radiance * exp(-0.5 * absorption.rgb * max(over.depth, 0.0)),
                               length(position) + 1e3 * step(over.depth, 0.0));
        position = normalize(position);
    } else if (over.depth > 0.0) {
        radiance = shade_water(over, radiance);
        position = over.position;
    }
#else
    radiance = shade_ground(ground_material(first, second, at, surface.xyz), position, surface);
#endif
    colour = loam_finish(radiance, position);
#endif

#if HOLES
    if (is_hole(tile_corners.xy + ivec2(min(within, level > 0.0 ? 63.5 : 31.5)))) {
        discard;
    }
#endif
}
