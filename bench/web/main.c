// Generating on one thread, for `./run bench web` to run both natively and as WebAssembly. It prints JSON: the
// seconds to make a 4 km island whole, to make on demand what a walker in its middle needs, and for the longest step
// of that.
#include <loam/loam.h>

#include <math.h>
#include <stdio.h>
#include <time.h>

static double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

int main(void)
{
    loam_world_desc host = loam_world_defaults();
    host.threads = 1;
    host.stream_threads = 0;
    loam_generate_desc desc = loam_generate_defaults();
    desc.size = (loam_vec2){4096, 4096};
    loam_error error;

    const double start = seconds_now();
    loam_world *world = loam_world_create(&host, &error);
    bool done = world && loam_generate_on_demand(world, &desc, &error).id != 0;
    const loam_stream_viewer walker = {.radius = 128, .horizon = INFINITY};
    double longest = 0;
    for (bool more = done; more; more = done && loam_stream_get_stats(world).waiting_chunks > 0) {
        const double before = seconds_now();
        done = loam_stream_update(world, &walker, 1, 0, &error);
        longest = fmax(longest, seconds_now() - before);
    }
    const double walkable = seconds_now();
    done = done && loam_generate(world, &desc, &error).id != 0;
    if (done) {
        printf("{\"whole\": %.4f, \"walkable\": %.4f, \"step\": %.4f}\n", seconds_now() - walkable, walkable - start,
               longest);
    } else {
        fprintf(stderr, "%s\n", error.message);
    }
    loam_world_destroy(world);
    return !done;
}
