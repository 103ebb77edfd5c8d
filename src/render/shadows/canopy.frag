// Writes one instance's stamp into a canopy map, where blending multiplies it in: sky light in red, sunlight in green.

in vec4 places;
flat in vec2 strengths;

out vec4 colour;

void main()
{
    vec2 within = vec2(smoothstep(1.0, 0.15, length(places.xy)), smoothstep(1.0, 0.5, length(places.zw)));
    colour = vec4(1.0 - strengths * within, 1.0, 1.0);
}
