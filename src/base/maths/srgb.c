#include "base/maths/srgb.h"

#include <math.h>

static double linear_channel(double encoded)
{
    return encoded <= 0.04045 ? encoded / 12.92 : pow((encoded + 0.055) / 1.055, 2.4);
}

loam_vec3 lm_linear_colour(loam_colour colour)
{
    return (loam_vec3){linear_channel(colour.red), linear_channel(colour.green), linear_channel(colour.blue)};
}

static double encoded_channel(double linear)
{
    return linear <= 0.04045 / 12.92 ? linear * 12.92 : 1.055 * pow(linear, 1 / 2.4) - 0.055;
}

loam_colour lm_srgb_colour(loam_vec3 linear)
{
    return (loam_colour){encoded_channel(linear.x), encoded_channel(linear.y), encoded_channel(linear.z)};
}
