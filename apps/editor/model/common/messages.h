// The notes, warnings and errors that are shown over the viewport for a few seconds. Every function but init and free
// is safe from any thread, because the world logs from its workers.
#pragma once

#include "model/common/text_line.h"

#include <loam/loam.h>

#include <pthread.h>

enum {
    MOST_MESSAGES = 4
};

typedef struct message {
    loam_log_level level;
    text_line words;
    double seconds_left;
} message;

typedef struct message_log {
    pthread_mutex_t mutex;
    message items[MOST_MESSAGES]; ///< Oldest first.
    int32_t count;
} message_log;

void messages_init(message_log *messages);
void messages_free(message_log *messages);

/// Formats as printf does. The message replaces an earlier one with the same text, and the oldest if the log is full.
void messages_post(message_log *messages, loam_log_level level, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
void messages_post_error(message_log *messages, const loam_error *error);

/// Copies out the current messages, oldest first, and returns their number.
int32_t messages_read(message_log *messages, message copies[MOST_MESSAGES]);

/// Lets time pass, and removes the messages that have been shown for long enough.
void messages_age(message_log *messages, double seconds);

/// A log hook for a world, which posts whatever the world logs.
loam_log messages_log_hook(message_log *messages);
