#pragma once

#include <loam/base.h>

#include <math.h>

#define DEGREE (3.14159265358979323846 / 180)

static inline double clamp(double value, double low, double high)
{
    return fmin(fmax(value, low), high);
}

/// point + direction * distance
static inline loam_vec3 moved(loam_vec3 point, loam_vec3 direction, double distance)
{
    return (loam_vec3){point.x + direction.x * distance, point.y + direction.y * distance,
                       point.z + direction.z * distance};
}

static inline double dot(loam_vec3 a, loam_vec3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline double distance_between(loam_vec3 a, loam_vec3 b)
{
    const loam_vec3 gap = moved(a, b, -1);
    return sqrt(dot(gap, gap));
}
