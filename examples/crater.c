// A shell lands: a ray finds the place, and one batch digs the bowl, throws up the rim and scorches the ground.
#include <loam/loam.h>

#include <math.h>
#include <stdio.h>

static bool add(loam_batch *batch, const loam_hit *hit, const char *tool, loam_target brush, const void *desc,
                loam_error *error)
{
    const loam_edit edit = loam_edit_of(hit->terrain, tool, brush, desc);
    return loam_batch_add(batch, &edit, error);
}

static bool blast(loam_world *world, const loam_hit *hit, double radius, loam_batch_result *result, loam_error *error)
{
    const loam_target bowl = loam_brush_at(world, hit->terrain, hit->point, radius);
    const loam_target rim = loam_brush_at(world, hit->terrain, hit->point, 1.8 * radius);
    loam_raise_tool thrown = loam_raise_tool_defaults();
    thrown.amount = 0.25 * radius;
    loam_lower_tool dug = loam_lower_tool_defaults();
    dug.amount = 0.6 * radius;
    loam_paint_tool scorch = loam_paint_tool_defaults();
    scorch.layer = LOAM_LAYER_MUD;

    loam_batch *batch = loam_batch_create(world, error);
    const bool done = batch && add(batch, hit, "raise", rim, &thrown, error) &&
                      add(batch, hit, "lower", bowl, &dug, error) && add(batch, hit, "paint", rim, &scorch, error) &&
                      loam_batch_apply(batch, error) && loam_batch_get_result(batch, result, NULL, 0, error);
    loam_batch_destroy(batch);
    return done;
}

int main(void)
{
    loam_error error;
    loam_world *world = loam_world_create(NULL, &error);
    loam_generate_desc desc = loam_generate_defaults();
    desc.size = (loam_vec2){512, 512};
    const loam_terrain land = loam_generate(world, &desc, &error);

    // Players should not be able to undo a shell.
    loam_history_set_recording(world, false);
    const loam_hit hit = loam_cast_ray(world, land, (loam_ray){{-100, 400, 0}, {0.3, -1, 0.1}, INFINITY});
    loam_batch_result result;
    const bool done = land.id != 0 && blast(world, &hit, 10, &result, &error);
    if (done) {
        printf("The crater is %.1f m deep, and changed %llu samples.\n",
               hit.point.y - loam_height_at(world, land, hit.point.x, hit.point.z), (unsigned long long)result.samples);
    } else {
        fprintf(stderr, "%s\n", error.message);
    }
    loam_world_destroy(world);
    return done ? 0 : 1;
}
