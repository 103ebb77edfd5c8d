// The layout of an impostor atlas. It has 25 frames in five rows: sixteen views of the model from the side, eight from
// halfway up, and one from above.

struct impostor_frame {
    vec3 right, up, towards; // In the model's space
    vec2 reach;              // Half the frame's width and height, in metres
    vec2 corner;             // Its column and row in the atlas
};

// `shape` is the model's radius about y, the middle of its height, and half its height.
impostor_frame frame_numbered(int number, vec4 shape)
{
    float bearing = number < 16 ? float(number) * 0.3926991 : float(number - 16) * 0.7853982;
    float rise = number < 16 ? 0.1 : number < 24 ? 0.75 : 1.5707963;
    vec3 right = vec3(cos(bearing), 0.0, -sin(bearing));
    vec3 towards = vec3(sin(bearing) * cos(rise), sin(rise), cos(bearing) * cos(rise));
    vec2 reach = 1.03 * vec2(shape.x, shape.z * cos(rise) + shape.x * sin(rise));
    return impostor_frame(right, cross(towards, right), towards, reach, vec2(number % 5, number / 5));
}

// `random` jitters the bounds between the rings of views, so that a forest does not change frames along a line.
int nearest_frame(vec3 towards, float random)
{
    float turns = atan(towards.x, towards.z + 1e-9) / 6.2831853 + 1.0, rise = towards.y + 0.1 * (random - 0.5);
    return rise < 0.45 ? int(turns * 16.0 + 0.5) & 15 : rise < 0.92 ? 16 + (int(turns * 8.0 + 0.5) & 7) : 24;
}
