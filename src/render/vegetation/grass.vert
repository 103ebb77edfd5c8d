// A procedural blade of grass, with two vertices at the root, two halfway up, and one at the tip. It is lit per vertex.

// xy: the tile's first texel. z: the square's seed. w: the number of the first blade
layout(location = 0) in ivec4 bunch;
layout(location = 1) in vec4 square; // The square's corner. xy: in the tile's cells. zw: as a local position
// xy: cells in the tile. z: a bit for each decal. w: how many times a plot was quartered to make the square
layout(location = 2) in ivec4 limit;

uniform mat4 clip_from_eye;
// [0] xy: a plot's sides, z: its blades, w: the radius. [1] rgb: the root's colour divided by the ground's, w: height.
// [2] rgb: the same for the tip, w: wind. [3] x: the amount of flowers.
uniform vec4 settings[4];

// A blade is thinner than a pixel, so without `centroid` its colour would be extrapolated far off the blade.
centroid out vec4 blade_colour;

const int GRASS = 0, DRY_GRASS = 5;

vec4 random_numbers(uint seed)
{
    seed = (seed ^ seed >> 16) * 0x7a3d9c4bu;
    seed = (seed ^ seed >> 15) * 0x94d1b3e7u;
    return vec4((uvec4(seed ^ seed >> 16) >> uvec4(0, 8, 16, 24)) & 255u) / 255.0;
}

vec3 petals(float kind)
{
    return kind < -0.5 ? vec3(0.22, 0.13, 0.42) : kind < 0.7 ? vec3(0.66, 0.48, 0.03) : vec3(0.62, 0.62, 0.54);
}

void main()
{
    int number = bunch.w + (gl_VertexID / 5 << 2 * limit.w), corner = gl_VertexID % 5;
    vec4 random = random_numbers(uint(bunch.z + number * 2)), traits = random_numbers(uint(bunch.z + number * 2 + 1));
    // A low-discrepancy sequence (R2): however few of its first points are drawn, they are evenly spread.
    vec2 series = float(number >> 2 * limit.w) * vec2(0.7548777, 0.5698403) + random_numbers(uint(bunch.z)).xy;
    vec2 within = fract(series + 0.04 * float(1 << limit.w) * random.xy) * settings[0].xy / float(1 << limit.w);
    vec2 cell = square.xy + within / vec2(x_axis.w, z_axis.w);
    ivec2 texel = bunch.xy + min(ivec2(cell), 63);
    vec3 root = vec3(square.z + within.x, height_between(texel, texel + 1, cell - vec2(texel - bunch.xy)) + anchor.y,
                     square.w + within.y);
    float range = length(root);

    vec2 place = (vec2(bunch.xy) + cell + 0.5) / vec2(textureSize(tile_surface, 0));
    float green = textureLod(tile_first_weights, place, 0.0).x, dry = textureLod(tile_second_weights, place, 0.0).y;
    float kept = pow(1.0 + range * range / 49.0, -0.85);
    float growth =
        smoothstep(1.0, 0.7, float(number) / (settings[0].z * kept)) * smoothstep(1.0, 0.65, range / settings[0].w);
    growth *= smoothstep(0.0, 0.35, green + dry - 0.1 - 0.6 * random.z);
    float depth = textureLod(tile_depths, place, 0.0).r;
    bool is_wet = to_world(root).y < sea.x || depth > 0.0;
    if (growth <= 0.0 || is_wet || is_hole(texel, -1.0) || any(greaterThan(cell, vec2(limit.xy)))) {
        blade_colour = vec4(0.0);
        gl_Position = vec4(2.0, 2.0, 2.0, 1.0);
        return;
    }

    // Tufts are taller and darker, and their blades lean together. Stalks and flowers stand over the rest in drifts.
    vec2 ground = root.xz + pattern.xz, canopy = canopy_at(to_world(root));
    vec4 tuft = loam_deviation(textureLod(loam_noise, ground / 16.0, 0.0));
    vec2 drift = loam_deviation(textureLod(loam_noise, ground.yx / 64.0, 0.0)).xy;
    float gust = loam_deviation(textureLod(loam_noise, ground / 128.0 - vec2(fract(loam_sun.w / 32.0), 0.0), 1.0)).x;
    float dryness = dry / (green + dry), rarity = random.w + traits.x / 255.0;
    float is_stalk = step(0.98 - 0.14 * smoothstep(-0.2, 1.4, drift.x + dryness), rarity);
    bool is_flower = rarity < 0.16 * settings[3].x * smoothstep(-0.3, 1.5, drift.y) * canopy.x * (1.0 - dryness);
    float height = settings[1].w * clamp(0.85 + 0.28 * tuft.x + 0.14 * tuft.y + 0.24 * drift.x, 0.3, 1.6) *
                   (is_flower ? 1.0 + 0.4 * traits.z : 0.4 + 0.7 * traits.x + 0.65 * is_stalk) * growth *
                   min(0.55 + 0.45 * canopy.x + 0.2 * drift.y, 1.0);
    height *= 1.0 + 1.1 * smoothstep(-3.8, -1.5, depth); // Reeds
    vec2 heading = vec2(cos(6.283 * traits.y), sin(6.283 * traits.y));
    vec2 lean = heading * (0.2 + 0.8 * traits.z) * (is_flower ? 0.2 : 1.0 - 0.7 * is_stalk) + 0.16 * tuft.zw;
    lean.x += settings[2].w * (0.45 + 0.3 * gust + 0.12 * sin(loam_sun.w * 6.283 + 6.283 * traits.w));
    lean /= max(length(lean), 1.0);

    float along = is_flower || corner == 4 ? 1.0 : corner >= 2 ? 0.6 + 0.22 * is_stalk : 0.0;
    vec2 facing = normalize(vec2(root.z, -root.x) + 1e-5), turned = vec2(heading.y, -heading.x);
    vec2 across = normalize(facing + 0.9 * turned * sign(dot(facing, turned)) * kept);
    float width = 0.0052 * pow(kept, -0.58) * (0.6 + 0.8 * random.y) * (PHONE == 1 ? 1.7 : 1.0) * sqrt(growth);
    // A stalk is widest at its ear. A flower is drawn as a head with no stem.
    vec2 outline = vec2(corner == 4 ? 0.0 : float(corner & 1) * 2.0 - 1.0, 0.0);
    if (is_flower) {
        width = 0.012 * pow(kept, -0.27) * (0.7 + 0.6 * random.y) * growth;
        outline = corner < 2 ? outline * 0.8 - vec2(0.0, 0.6) : outline * 1.1 + vec2(0.0, corner == 4 ? 0.8 : 0.3);
    } else {
        outline.x *= corner < 2 ? 1.0 - 0.7 * is_stalk * kept : 0.8 - 0.2 * is_stalk;
    }
    vec2 aside = lean * along * along * height + across * width * outline.x;
    float rise = along * height * (1.0 - 0.45 * along * dot(lean, lean)) + width * outline.y;
    vec3 position = to_world(root + vec3(aside.x, rise, aside.y));

    // Towards the radius a blade takes on the colour and the light of the ground that it stands on.
    float own = smoothstep(1.0, 0.25, range / settings[0].w);
    vec3 albedo = mix(layers[GRASS].colour.rgb, layers[DRY_GRASS].colour.rgb, dryness) *
                  max(1.0 + mottle(root.xz, 0.0) * (1.0 - 0.3 * dryness), 0.3);
    float withered = max(is_stalk * along, smoothstep(0.86 - 0.08 * drift.x, 1.0, traits.w));
    vec3 hue = mix(vec3(1.0) + tuft.x * vec3(-0.14, -0.09, -0.03) + drift.x * vec3(0.14, 0.03, 0.04),
                   vec3(1.85, 1.3, 1.9), withered);
    albedo *= mix(vec3(1.0), mix(settings[1].rgb, settings[2].rgb, along) * hue * (0.75 + 0.5 * random.x), own);
    albedo = is_flower ? petals(drift.x + 0.8 * tuft.y + random.x)
                       : under_trees(albedo, canopy.x + 0.3 + 0.15 * drift.y, 1.0, 0.0);
    albedo = apply_decals(albedo, to_world(root), limit.z, 0.05);

    vec4 surface = decode_surface(textureLod(tile_surface, place, 0.0)), occlusion = loam_occlusion_at(position);
    vec3 up = to_world(surface.xyz), normal = normalize(up + to_world(vec3(heading.x, 0.0, heading.y)) * 0.75 * own);
    float through = 0.45 * own * along * pow(max(dot(normalize(position), loam_sun.xyz), 0.0), 3.0);
    float sun = (max(dot(normal, loam_sun.xyz), 0.0) + through + 0.12 * own * along) *
                loam_terrain_sunlight(occlusion, 0.0) * loam_cloud_light(position) *
                loam_cascade_light(position, up, false);
    vec3 ambient = loam_ambient(up, occlusion.z) * mix(vec3(0.7, 0.8, 0.5), vec3(1.0), canopy.x);
    blade_colour = loam_finish(albedo * (loam_sun_colour.rgb * sun + ambient), position);
    gl_Position = clip_from_eye * vec4(position, 1.0);
}
