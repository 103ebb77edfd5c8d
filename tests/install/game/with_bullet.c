#include "land.h"

#include <loam/bullet.h>

int main(void)
{
    loam_terrain land;
    loam_world *world = make_land(&land);
    loam_bullet *physics = loam_bullet_create(world, NULL, &error);
    require(physics);
    loam_body_desc desc = loam_body_defaults();
    desc.position = (loam_vec3){0, 500, 0};
    const loam_body ball = loam_bullet_add_body(physics, &desc, &error);
    for (int i = 0; i < 10; i++) {
        require(loam_bullet_step(physics, NULL, 0, 1.0 / 60, &error));
    }
    require(loam_bullet_get_body(physics, ball).transform.position.y < 499.9);
    loam_bullet_destroy(physics);
    return report(world, land);
}
