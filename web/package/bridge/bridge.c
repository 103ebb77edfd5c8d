#include "bridge.h"

#include "files.h"
#include "world/world.h"

#include <assert.h>

// src/hooks.ts defines these.
loam_height_function host_height;
loam_after_function host_after;
loam_density_function host_density;
loam_colour_function host_paint;
void host_pause(void);
void host_log(void *context, loam_log_level level, const char *message);
bool host_progress(void *context, const char *task, double done);

// Between two jobs the core holds no lock that a query needs, so a long call may be suspended there.
static void run_jobs(void *context, loam_job_function *function, void *job, int32_t count)
{
    (void)context;
    for (int32_t i = 0; i < count; i++) {
        function(job, i);
        host_pause();
    }
}

loam_bridge loam_bridge_functions(void)
{
    return (loam_bridge){host_height, host_after, host_density, host_paint};
}

void loam_bridge_connect(loam_world_desc *desc, void *context)
{
    desc->threads = 1;
    desc->stream_threads = 0;
    desc->log = (loam_log){.write = host_log, .context = context};
    desc->progress = (loam_progress){.report = host_progress, .context = context};
    desc->jobs = (loam_job_hooks){.run = run_jobs, .context = context};
    desc->files = bridge_files(context);
}

bool loam_bridge_is_writing(const loam_world *world)
{
    return world->is_writing;
}

// JavaScript has no destructors, so a world that is no longer used may live long, and must not keep other writers out.
// Its next save takes the lock again and checks whether another program has saved, as the first save of any world does.
bool loam_bridge_save(loam_world *world, const char *path, loam_error *error)
{
    const bool done = loam_world_save(world, path, error);
    if (world->folder) {
        lm_folder_stop_writing(&world->folder->folder);
    }
    return done;
}

size_t loam_bridge_grain_size(int32_t side)
{
    // loam_grain_bake refuses a side this large, and the size would overflow.
    return side > 0 && side < 1 << 15 ? loam_grain_size(side) : 0;
}

const char *loam_bridge_scatter_model(const loam_properties *properties, int32_t rule)
{
    return loam_scatter_model(&properties->scatter, rule);
}

double loam_bridge_scatter_card_distance(const loam_properties *properties, int32_t rule)
{
    assert(rule >= 0 && rule < LOAM_MAX_SCATTER_RULES);
    return loam_scatter_card_distance(&properties->scatter.rules[rule]);
}
