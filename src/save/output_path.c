// loam_output_path_check, which keeps exports and pictures from being written over a saved world or into its folder.
#include "base/error.h"
#include "base/system.h"
#include "store/folder_claim.h"

#include <loam/world.h>

#include <stdio.h>
#include <string.h>

#ifdef _WIN32
#define HAS_BACKSLASHES true
#else
#define HAS_BACKSLASHES false
#endif

enum {
    LONGEST_CLIMB = 8192
};

// Another program's world.json does not make a folder a world.
static bool is_world_folder(const char *path)
{
    loam_world_desc host = {.files = loam_system_files()};
    host.files.is_link = NULL;
    _Atomic uint64_t bytes_read = 0;
    folder place;
    bool exists = false;
    return lm_folder_init(&place, &host, &bytes_read, path, NULL) && lm_folder_exists(&place, &exists, NULL) &&
           exists && lm_check_folder_is_ours(&place, &exists, NULL);
}

// Climbs from the path's folder to the root, looking for a world.
static bool is_in_world_folder(const char *path)
{
    size_t length = strlen(path);
    while (length > 0 && path[length - 1] != '/' && !(HAS_BACKSLASHES && path[length - 1] == '\\')) {
        length--;
    }
    // The system resolves each "..", so a link into a world is seen through. The root is its own parent.
    char at[LONGEST_CLIMB], above[LONGEST_CLIMB];
    bool climbs = (size_t)snprintf(above, sizeof above, "%.*s.", (int)length, path) < sizeof above;
    while (climbs && lm_same_folder(above, above)) {
        memcpy(at, above, strlen(above) + 1);
        if (is_world_folder(at)) {
            return true;
        }
        climbs = (size_t)snprintf(above, sizeof above, "%s/..", at) < sizeof above && !lm_same_folder(at, above);
    }
    return false;
}

bool loam_output_path_check(const char *path, loam_error *error)
{
    if (!path || !path[0]) {
        return FAIL(error, LOAM_ERROR_ARGUMENT, "the path to write to is empty");
    }
    if (loam_world_exists(path, NULL)) {
        return FAIL(error, LOAM_ERROR_FILE, "%s is a world; choose another name", path);
    }
    return !is_in_world_folder(path) ||
           FAIL(error, LOAM_ERROR_FILE, "%s lies in a world's folder; choose a path outside it", path);
}
