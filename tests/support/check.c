#include "support/check.h"

#include "base/hash.h"

#include <loam/hooks.h>

#include <stdio.h>
#include <time.h>
#include <unistd.h>

void check_failed(const char *text, const char *detail, const char *file, int line)
{
    print_error("%s: %s\n", text, detail);
    _fail(file, line);
    abort();
}

void check_near(double actual, double expected, double tolerance, const char *text, const char *file, int line)
{
    if (!(fabs(actual - expected) <= tolerance)) {
        char detail[128];
        snprintf(detail, sizeof detail, "%.17g is not within %g of %.17g", actual, tolerance, expected);
        check_failed(text, detail, file, line);
    }
}

void check_error(const loam_error *error, loam_code code, const char *words, const char *file, int line)
{
    if (error->code != code || !strstr(error->message, words)) {
        char wanted[256];
        snprintf(wanted, sizeof wanted, "wanted code %d with \"%s\", got code %d", code, words, error->code);
        check_failed(wanted, error->message, file, line);
    }
}

double random_between(uint64_t *seed, double low, double high)
{
    *seed += 0x632be59bd9b4e019u;
    return low + (high - low) * (double)(hash_mix(0, *seed) >> 11) * 0x1p-53;
}

int32_t random_int(uint64_t *seed, int32_t low, int32_t high)
{
    return (int32_t)floor(random_between(seed, low, (double)high + 1));
}

static void remove_entry(void *folder, const char *name)
{
    char path[4096];
    snprintf(path, sizeof path, "%s/%s", (const char *)folder, name);
    remove_tree(path);
}

void remove_tree(const char *path)
{
    // The first attempt removes a symbolic link itself, so links are never followed.
    const loam_file_hooks files = loam_system_files();
    if (!files.remove(NULL, path, NULL)) {
        files.list(NULL, path, remove_entry, (void *)path, NULL);
        files.remove(NULL, path, NULL);
    }
}

static char scratch_folder[512];

static void remove_scratch_folder(void)
{
    remove_tree(scratch_folder);
}

test_path scratch_path(const char *name)
{
    if (!scratch_folder[0]) {
#ifdef _WIN32
        // Process ids are soon used again, so an earlier test may have left a folder of the same name.
        bool is_made = false;
        for (int attempt = 0; !is_made && attempt < 100; attempt++) {
            snprintf(scratch_folder, sizeof scratch_folder, "%s/loam-test-%d-%lld-%d", getenv("TEMP"), getpid(),
                     (long long)time(NULL), attempt);
            is_made = mkdir(scratch_folder) == 0;
        }
        require(is_made);
#else
        const char *parent = getenv("TMPDIR");
        snprintf(scratch_folder, sizeof scratch_folder, "%s/loam-test-XXXXXX", parent ? parent : "/tmp");
        require(mkdtemp(scratch_folder));
#endif
        atexit(remove_scratch_folder);
    }
    test_path path;
    snprintf(path.text, sizeof path.text, "%s/%s", scratch_folder, name);
    return path;
}
