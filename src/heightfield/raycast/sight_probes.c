// A cheap first test for line of sight. Most sight lines over hills are blocked, and by a wide margin. On a terrain
// without holes, a line that is above the ground at one point and below it at another must cross it, and a few height
// lookups show that sooner than a search of the tree would.
#include "heightfield/query/cell_batch.h"
#include "heightfield/raycast/heightfield_raycast.h"

#include <assert.h>

/// A point must be this many metres above or below the ground to count.
#define PROBE_MARGIN 0.01

/// Where each line is probed, as fractions of its length. Ground near an end blocks as often as ground in the middle.
static const double probe_fractions[] = {0, 0.5, 0.2, 0.8, 0.07, 0.93};

enum {
    OVER = 1,
    UNDER = 2
};

void lm_probe_lines(const terrain *land, const local_ray *rays, int32_t count, loam_status *statuses)
{
    assert(count >= 0 && count <= MOST_PACKET_RAYS);
    if (land->holes > 0) {
        return;
    }
    const double longest = LOAM_LONGEST_RAY * MIN(land->grid.cell.x, land->grid.cell.z);
    int32_t open[MOST_PACKET_RAYS], sides[MOST_PACKET_RAYS], open_count = 0;
    for (int32_t i = 0; i < count; i++) {
        sides[i] = 0;
        open[open_count] = i;
        open_count += rays[i].near < rays[i].far && rays[i].far < longest;
    }
    for (size_t probe = 0; open_count > 0 && probe < sizeof probe_fractions / sizeof probe_fractions[0]; probe++) {
        loam_vec2 points[MOST_PACKET_RAYS];
        double heights[MOST_PACKET_RAYS];
        found_cells found;
        const int32_t probed = open_count;
        for (int32_t i = 0; i < probed; i++) {
            const local_ray *ray = &rays[open[i]];
            const double distance = ray->near + (ray->far - ray->near) * probe_fractions[probe];
            const loam_vec3 point = vec3_add(ray->origin, vec3_scale(ray->direction, distance));
            points[i] = (loam_vec2){point.x, point.z};
            heights[i] = point.y;
        }
        BEST_KERNEL(lm_find_cells)(land, (loam_vec3){0}, points, (size_t)probed, &found);
        open_count = 0;
        for (int32_t i = 0; i < probed; i++) {
            const int32_t line = open[i];
            const double gap = found.grounds[i] ? heights[i] - found.heights[i] : 0;
            sides[line] |= OVER * (gap > PROBE_MARGIN) | UNDER * (gap < -PROBE_MARGIN);
            statuses[line] = sides[line] == (OVER | UNDER) ? LOAM_EXACT : LOAM_NO_GROUND;
            open[open_count] = line;
            open_count += sides[line] != (OVER | UNDER);
        }
    }
}
