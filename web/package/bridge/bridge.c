#include "bridge.h"

// src/hooks.ts defines these.
loam_height_function host_height;
loam_after_function host_after;
loam_density_function host_density;
loam_colour_function host_paint;
void host_pause(void);
void host_log(void *context, loam_log_level level, const char *message);
bool host_progress(void *context, const char *task, double done);
bool host_measure(void *context, const char *path, uint64_t *size, loam_error *error);
bool host_read(void *context, const char *path, uint64_t offset, void *bytes, size_t size, loam_error *error);
bool host_write(void *context, const char *path, const void *bytes, size_t size, loam_error *error);
bool host_sync(void *context, const char *path, loam_error *error);
bool host_rename(void *context, const char *from, const char *to, loam_error *error);
bool host_remove(void *context, const char *path, loam_error *error);
bool host_make_folder(void *context, const char *path, loam_error *error);
bool host_list(void *context, const char *path, loam_name_visitor *visit, void *visitor, loam_error *error);

// Between two jobs the core holds no lock that a query needs, so there a long call may give way to the page.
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
    desc->log = (loam_log){host_log, context};
    desc->progress = (loam_progress){host_progress, context};
    desc->jobs = (loam_job_hooks){run_jobs, context};
    desc->files = (loam_file_hooks){.measure = host_measure,
                                    .read = host_read,
                                    .write = host_write,
                                    .sync = host_sync,
                                    .rename = host_rename,
                                    .remove = host_remove,
                                    .make_folder = host_make_folder,
                                    .list = host_list,
                                    .context = context};
}
