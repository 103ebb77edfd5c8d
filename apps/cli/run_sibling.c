// Runs loam-render and loam-edit, which need graphics, from the folder of this program.
#include "commands.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

int run_sibling(const char *sibling, char **words)
{
    char self[CLI_PATH_SIZE] = "";
    if (readlink("/proc/self/exe", self, sizeof self - 1) < 0) {
        snprintf(self, sizeof self, "%s", words[0]);
    }
    const char *slash = strrchr(self, '/');
    char path[2 * CLI_PATH_SIZE];
    snprintf(path, sizeof path, "%.*s%s", slash ? (int)(slash - self) + 1 : 0, self, sibling);

    const char *command = words[1];
    words[1] = path;
    execvp(path, words + 1);
    return cli_failure("'loam %s' needs the program %s, which cannot be run: %s; build with -D%s=ON", command, path,
                       strerror(errno), strcmp(command, "edit") == 0 ? "LOAM_EDITOR" : "LOAM_RENDER");
}
