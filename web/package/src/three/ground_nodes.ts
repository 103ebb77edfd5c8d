// The ground's shader for WebGPURenderer, in three's node language (TSL). ground_look.ts describes the method. This
// file is loaded only for that renderer, since it brings in all of three/webgpu.
import type { MeshStandardMaterial } from 'three';
import { type Node, TSL } from 'three/webgpu';
import {
    FIRST_SCALE_RANGE,
    type GroundLook,
    type GroundTextures,
    MIN_FILTER_WIDTH,
    LOOP_COUNTS,
    MOTTLE_SPANS,
} from './ground_look.js';

const { Fn, If, Loop, attribute, float, property, select, texture, uniform, uniformArray, vec2, vec3, vec4 } = TSL;

type Vec3 = Node<'vec3'>;

/** The inputs that all layers of a pixel share. */
interface Pixel {
    textures: GroundTextures;
    place: Vec3;
    /** The metres of ground that the pixel covers, which choose the mip level. */
    filterWidth: Node<'float'>;
    distance: Node<'float'>;
}

interface LayerSample {
    layer: Node<'int'>;
    grain: Node<'vec4'>;
    texel: Node<'vec4'>;
    slope: Vec3;
}

/**
 * Samples one of a layer's three triplanar projections, and adds it to the colour and height in `texel` and to `slope`.
 */
function addProjection(
    { textures, place, filterWidth, distance }: Pixel,
    { layer, grain, texel, slope }: LayerSample,
    right: Vec3,
    down: Vec3,
    share: Node<'float'>,
) {
    const scales = distance.mul(grain.x).log2().sub(FIRST_SCALE_RANGE).mul(0.5).clamp(-1, 4.999).toVar();
    const [finer, blend] = [scales.floor().toVar(), scales.fract().toVar()];
    // Close up, the texture stays at its own scale, and the next finer scale adds detail to it.
    const weights = select(finer.lessThan(0), vec2(blend.oneMinus().mul(0.6), 1), vec2(blend.oneMinus(), blend).sqrt())
        .mul(share)
        .toVar();
    for (const [step, weight] of [weights.x, weights.y].entries()) {
        const scale = finer.add(step).toVar();
        const repeats = grain.x.mul(scale.mul(-2).exp2()).toVar();
        const at = vec2(place.dot(right), place.dot(down)).mul(repeats).add(scale.mul(0.37)).toVar();
        const level = filterWidth.mul(repeats).mul(textures.shades.image.width).log2().toVar();
        const read = (from: GroundTextures['shades']) => texture(from, at).depth(layer).level(level);
        const contrast = weight.mul(grain.y.mul(scale.max(0)).exp2()).toVar();
        const bump = read(textures.slopes).xy.mul(4).sub(2.008).toVar();
        texel.addAssign(
            read(textures.shades)
                .mul(2)
                .sub(1)
                .mul(vec4(vec3(contrast), weight)),
        );
        slope.addAssign(right.mul(bump.x).add(down.mul(bump.y)).mul(contrast));
    }
}

function readLayer(pixel: Pixel, layer: Node<'int'>, grain: Node<'vec4'>, shares: Vec3): LayerSample {
    const sample = { layer, grain, texel: vec4(1, 1, 1, 0).toVar(), slope: vec3(0).toVar() };
    Loop(uniform(LOOP_COUNTS[1], 'int'), ({ i }) => {
        const axis = vec3(0, 1, 2).sub(float(i)).abs().oneMinus().max(0).toVar();
        const share = shares.dot(axis).toVar();
        const [right, down] = [vec3(axis.x.oneMinus(), 0, axis.x), vec3(0, axis.y.sub(1), axis.y)];
        If(share.greaterThan(0), () => addProjection(pixel, sample, right.toVar(), down.toVar(), share));
    });
    return sample;
}

export function addNodes(material: MeshStandardMaterial, textures: GroundTextures, look: GroundLook): void {
    const [colours, grains] = [uniformArray<'vec4'>(look.colours, 'vec4'), uniformArray<'vec4'>(look.grains, 'vec4')];
    // The colour node runs first, and stores the roughness and the normal in these for the other nodes.
    const [roughness, bumped] = [property('float', 'LoamRoughness'), property('vec3', 'LoamNormal')];
    const blend = Fn(() => {
        const place = attribute<'vec3'>('place', 'vec3').toVar();
        const [across, below] = [TSL.positionView.dFdx().toVar(), TSL.positionView.dFdy().toVar()];
        const longer = across.length().max(below.length()).toVar();
        const filterWidth = across.cross(below).length().div(longer).max(longer.mul(MIN_FILTER_WIDTH)).toVar();
        const pixel: Pixel = { textures, place, filterWidth, distance: TSL.positionView.length().toVar() };
        const up = attribute<'vec3'>('normal', 'vec3').normalize().toVar();
        const facing = up
            .mul(up)
            .mul(vec3(1, 1.3, 1))
            .toVar();
        const shares = facing.sub(facing.x.max(facing.y).max(facing.z).mul(0.65)).max(0).normalize().toVar();
        const [broad, fine] = MOTTLE_SPANS.map((span) =>
            texture(textures.noise, place.xz.div(span)).xy.sub(0.5).toVar(),
        );
        const mottle = vec3(0.55, 0.15, 0).mul(broad.y.add(fine.y)).add(broad.x.add(fine.x).mul(0.6)).toVar();
        const [first, second] = ['firstWeights', 'secondWeights'].map((name) =>
            attribute<'vec4'>(name, 'vec4').toVar(),
        );
        const greater = first.max(second).toVar();
        const least = greater.x.max(greater.y).max(greater.z).max(greater.w).mul(0.15).toVar();
        const [sum, slopes, total] = [vec4(0).toVar(), vec3(0).toVar(), float(1e-9).toVar()];
        Loop(uniform(LOOP_COUNTS[0], 'int'), ({ i }) => {
            const layer = i.toVar();
            const picked = vec4(0, 1, 2, 3)
                .sub(float(layer.bitAnd(3)))
                .abs()
                .oneMinus()
                .max(0);
            const weight = select(layer.lessThan(4), first, second).dot(picked).sub(least).toVar();
            If(weight.greaterThan(0), () => {
                const { grain, texel, slope } = readLayer(pixel, layer, grains.element(layer).toVar(), shares);
                weight.mulAssign(weight.sqrt().mul(texel.w.mul(6).exp2()));
                const shade = texel.xyz.max(0.1).mul(mottle.mul(grain.z).add(1).max(0.3));
                sum.addAssign(colours.element(layer).mul(vec4(shade, 1)).mul(weight));
                slopes.addAssign(slope.mul(weight));
                total.addAssign(weight);
            });
        });
        slopes.divAssign(total);
        bumped.assign(up.sub(slopes.sub(up.mul(slopes.dot(up)))));
        roughness.assign(sum.w.div(total));
        return sum.xyz.div(total);
    });
    // WebGPURenderer converts a plain material to a node material, and copies these properties to it.
    Object.assign(material, {
        colorNode: blend().mul(TSL.materialColor),
        roughnessNode: roughness.mul(TSL.materialRoughness),
        aoNode: attribute('openness', 'float'),
        normalNode: TSL.transformNormalToView(bumped).normalize(),
    });
}
