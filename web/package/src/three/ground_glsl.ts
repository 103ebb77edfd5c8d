// The ground's shader for WebGLRenderer, as GLSL that is patched into a MeshStandardMaterial. ground_look.ts describes
// the method.
import type { MeshStandardMaterial } from 'three';
import {
    FIRST_SCALE_RANGE,
    type GroundLook,
    type GroundTextures,
    MIN_FILTER_WIDTH,
    LOOP_COUNTS,
    MOTTLE_SPANS,
} from './ground_look.js';

const VARYINGS = /* glsl */ `
varying float vLoamOpenness;
varying vec3 vLoamPlace, vLoamNormal;
varying vec4 vLoamFirst, vLoamSecond;
`;

const VERTEX = /* glsl */ `
attribute float openness;
attribute vec3 place;
attribute vec4 firstWeights, secondWeights;
${VARYINGS}
void main() {
    vLoamOpenness = openness;
    vLoamPlace = place;
    vLoamNormal = normal;
    vLoamFirst = firstWeights;
    vLoamSecond = secondWeights;
`;

const FRAGMENT = /* glsl */ `
uniform mediump sampler2DArray loamShades, loamSlopes;
uniform sampler2D loamNoise;
uniform vec4 loamColours[8], loamGrains[8];
uniform ivec2 loamCounts;
uniform mat3 normalMatrix;
${VARYINGS}

// Samples one of a layer's three triplanar projections, and adds it to the colour, the height and the slope.
void loamAddProjection(inout vec4 texel, inout vec3 slope, int layer, vec3 right, vec3 down, float share, float filterWidth) {
    vec4 grain = loamGrains[layer];
    float scales = clamp(0.5 * (log2(length(vViewPosition) * grain.x) - ${FIRST_SCALE_RANGE}), -1.0, 4.999);
    float finer = floor(scales), blend = scales - finer;
    // Close up, the texture stays at its own scale, and the next finer scale adds detail to it.
    vec2 weights = share * (finer < 0.0 ? vec2(0.6 * (1.0 - blend), 1.0) : sqrt(vec2(1.0 - blend, blend)));
    for (int i = 0; i < 2; i++) {
        float scale = finer + float(i);
        float repeats = grain.x * exp2(-2.0 * scale), level = log2(filterWidth * repeats * float(textureSize(loamShades, 0).x));
        vec3 at = vec3(vec2(dot(vLoamPlace, right), dot(vLoamPlace, down)) * repeats + 0.37 * scale, layer);
        float contrast = weights[i] * exp2(grain.y * max(scale, 0.0));
        vec4 shade = textureLod(loamShades, at, level) * 2.0 - 1.0;
        vec2 bump = textureLod(loamSlopes, at, level).xy * 4.0 - 2.008;
        texel += shade * vec4(vec3(contrast), weights[i]);
        slope += (bump.x * right + bump.y * down) * contrast;
    }
}

// Blends all layers. Returns the albedo and the roughness, and outputs the bumped normal in the terrain's own space.
vec4 loamBlend(out vec3 bumped) {
    vec3 up = normalize(vLoamNormal), shares = up * up * vec3(1.0, 1.3, 1.0), slopes = vec3(0.0);
    shares = normalize(max(shares - 0.65 * max(shares.x, max(shares.y, shares.z)), 0.0));
    vec3 across = dFdx(vViewPosition), below = dFdy(vViewPosition);
    float longer = max(length(across), length(below)), filterWidth = max(length(cross(across, below)) / longer, ${MIN_FILTER_WIDTH} * longer);
    vec2 broad = texture(loamNoise, vLoamPlace.xz / ${MOTTLE_SPANS[0]}.0).xy - 0.5;
    vec2 fine = texture(loamNoise, vLoamPlace.xz / ${MOTTLE_SPANS[1]}.0).xy - 0.5;
    vec3 mottle = 0.6 * (broad.x + fine.x) + (broad.y + fine.y) * vec3(0.55, 0.15, 0.0);
    vec4 greater = max(vLoamFirst, vLoamSecond), sum = vec4(0.0);
    float least = 0.15 * max(max(greater.x, greater.y), max(greater.z, greater.w)), total = 1e-9;
    for (int layer = 0; layer < loamCounts.x; layer++) {
        float weight = (layer < 4 ? vLoamFirst : vLoamSecond)[layer & 3] - least;
        if (weight > 0.0) {
            vec4 texel = vec4(1.0, 1.0, 1.0, 0.0);
            vec3 slope = vec3(0.0);
            for (int axis = 0; axis < loamCounts.y; axis++) {
                if (shares[axis] > 0.0) {
                    vec3 right = axis == 0 ? vec3(0, 0, 1) : vec3(1, 0, 0), down = axis == 1 ? vec3(0, 0, 1) : vec3(0, -1, 0);
                    loamAddProjection(texel, slope, layer, right, down, shares[axis], filterWidth);
                }
            }
            weight *= sqrt(weight) * exp2(6.0 * texel.a);
            sum += weight * loamColours[layer] * vec4(max(texel.rgb, 0.1) * max(1.0 + mottle * loamGrains[layer].z, 0.3), 1.0);
            slopes += weight * slope;
            total += weight;
        }
    }
    slopes /= total;
    bumped = up - (slopes - up * dot(slopes, up));
    return sum / total;
}

void main() {
    vec3 loamNormal;
    vec4 loamSurface = loamBlend(loamNormal);
`;

export function addGlsl(material: MeshStandardMaterial, textures: GroundTextures, look: GroundLook): void {
    const after = (chunk: string, code: string) => [`#include <${chunk}>`, `#include <${chunk}>\n${code}`] as const;
    material.onBeforeCompile = (shader) => {
        Object.assign(shader.uniforms, {
            loamShades: { value: textures.shades },
            loamSlopes: { value: textures.slopes },
            loamNoise: { value: textures.noise },
            loamColours: { value: look.colours },
            loamCounts: { value: LOOP_COUNTS },
            loamGrains: { value: look.grains },
        });
        shader.vertexShader = shader.vertexShader.replace('void main() {', VERTEX);
        shader.fragmentShader = shader.fragmentShader
            .replace('void main() {', FRAGMENT)
            .replace(...after('map_fragment', 'diffuseColor.rgb *= loamSurface.rgb;'))
            .replace(...after('roughnessmap_fragment', 'roughnessFactor *= loamSurface.a;'))
            .replace(
                ...after(
                    'aomap_fragment',
                    'reflectedLight.indirectDiffuse *= vLoamOpenness;\nreflectedLight.indirectSpecular *= vLoamOpenness;',
                ),
            )
            .replace(...after('normal_fragment_maps', 'normal = normalize(normalMatrix * loamNormal);'));
    };
}
