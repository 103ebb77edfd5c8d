#include "model/common/messages.h"

#include <assert.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#define NOTE_SECONDS 4.0
#define PROBLEM_SECONDS 12.0

void messages_init(message_log *messages)
{
    messages->count = 0;
    pthread_mutex_init(&messages->mutex, NULL);
}

void messages_free(message_log *messages)
{
    pthread_mutex_destroy(&messages->mutex);
}

// The caller holds the mutex.
static void remove_message(message_log *messages, int32_t index)
{
    assert(index >= 0 && index < messages->count);
    messages->count--;
    memmove(messages->items + index, messages->items + index + 1, (size_t)(messages->count - index) * sizeof(message));
}

void messages_post(message_log *messages, loam_log_level level, const char *format, ...)
{
    message posted = {level, .seconds_left = level == LOAM_LOG_NOTE ? NOTE_SECONDS : PROBLEM_SECONDS};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(posted.words.text, sizeof posted.words.text, format, arguments);
    va_end(arguments);
    pthread_mutex_lock(&messages->mutex);
    for (int32_t i = messages->count - 1; i >= 0; i--) {
        if (strcmp(messages->items[i].words.text, posted.words.text) == 0 ||
            (i == 0 && messages->count == MOST_MESSAGES)) {
            remove_message(messages, i);
        }
    }
    assert(messages->count < MOST_MESSAGES);
    messages->items[messages->count++] = posted;
    pthread_mutex_unlock(&messages->mutex);
}

void messages_post_error(message_log *messages, const loam_error *error)
{
    messages_post(messages, LOAM_LOG_ERROR, "%s", error->message);
}

int32_t messages_read(message_log *messages, message copies[MOST_MESSAGES])
{
    pthread_mutex_lock(&messages->mutex);
    const int32_t count = messages->count;
    memcpy(copies, messages->items, sizeof messages->items);
    pthread_mutex_unlock(&messages->mutex);
    return count;
}

void messages_age(message_log *messages, double seconds)
{
    pthread_mutex_lock(&messages->mutex);
    for (int32_t i = messages->count - 1; i >= 0; i--) {
        messages->items[i].seconds_left -= seconds;
        if (messages->items[i].seconds_left <= 0) {
            remove_message(messages, i);
        }
    }
    pthread_mutex_unlock(&messages->mutex);
}

static void post_logged(void *messages, loam_log_level level, const char *words)
{
    messages_post(messages, level, "%s", words);
}

loam_log messages_log_hook(message_log *messages)
{
    return (loam_log){.write = post_logged, .context = messages};
}
