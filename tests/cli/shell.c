#include "cli/shell.h"

#include <loam/world.h>
#include <stdio.h>
#include <sys/wait.h>

static void read_text(const char *name, char *text, size_t capacity)
{
    FILE *file = fopen(scratch_path(name).text, "rb");
    require(file);
    text[fread(text, 1, capacity - 1, file)] = '\0';
    fclose(file);
}

const outcome *shell(const char *format, ...)
{
    static outcome result;
    char command[4096];
    va_list values;
    va_start(values, format);
    vsnprintf(command, sizeof command, format, values);
    va_end(values);
    char line[8192];
    snprintf(line, sizeof line, "cd '%s' && PATH='%s':$PATH && { %s\n} < /dev/null > .out 2> .err",
             scratch_path("").text, BUILD_FOLDER, command);
    const int status = system(line);
    result.status = WIFEXITED(status) ? WEXITSTATUS(status) : -1;
    read_text(".out", result.out, sizeof result.out);
    read_text(".err", result.err, sizeof result.err);
    return &result;
}

void check_holds(const char *text, const char *words, const char *file, int line)
{
    if (!strstr(text, words)) {
        char wanted[256];
        snprintf(wanted, sizeof wanted, "\"%s\" is not in", words);
        check_failed(wanted, text, file, line);
    }
}

const outcome *check_outcome(const outcome *result, int status, const char *words, const char *file, int line)
{
    // A sanitizer's report ends the program with the status of a failure.
    if (result->status != status || strstr(result->err, "Sanitizer") || strstr(result->err, "runtime error")) {
        char wanted[64];
        snprintf(wanted, sizeof wanted, "exit %d, not %d", result->status, status);
        check_failed(wanted, result->err, file, line);
    }
    check_holds(result->err, words, file, line);
    return result;
}

const cJSON *terrain_info(const char *world, int index)
{
    static cJSON *info;
    cJSON_Delete(info);
    info = cJSON_Parse(succeeds("loam info %s --json", world));
    assert_near(number_at(info, "format"), LOAM_FORMAT_VERSION, 0);
    const cJSON *terrain = cJSON_GetArrayItem(cJSON_GetObjectItem(info, "terrains"), index);
    require(terrain);
    return terrain;
}

static const cJSON *item_at(const cJSON *json, const char *path)
{
    while (*path) {
        char key[64];
        const size_t length = strcspn(path, ".");
        snprintf(key, sizeof key, "%.*s", (int)length, path);
        json =
            cJSON_IsArray(json) ? cJSON_GetArrayItem(json, (int)strtol(key, NULL, 10)) : cJSON_GetObjectItem(json, key);
        path += length + (path[length] == '.');
    }
    return json;
}

double number_at(const cJSON *json, const char *path)
{
    return cJSON_GetNumberValue(item_at(json, path));
}

const char *text_at(const cJSON *json, const char *path)
{
    const char *text = cJSON_GetStringValue(item_at(json, path));
    return text ? text : "";
}

world_hash hash_of(const char *world)
{
    world_hash hash;
    snprintf(hash.text, sizeof hash.text, "%s", text_at(terrain_info(world, 0), "hash"));
    assert_int_equal(strlen(hash.text), 16);
    return hash;
}
