// The modal question that the user must answer before doing anything else. Any part may ask one. The front end shows
// it, and hands the reply to editor_answer or editor_answer_path.
#pragma once

#include "model/common/text_line.h"
#include "model/document/tasks.h"

/// The questions from QUESTION_OPEN on ask for a path.
typedef enum question {
    QUESTION_NONE,
    QUESTION_UNSAVED, ///< Save the changes before the world is closed?
    QUESTION_RECOVER, ///< Open the work that a crash left behind?
    QUESTION_REPLACE, ///< Overwrite what is at `path`?
    QUESTION_OPEN,
    QUESTION_SAVE_AS,
    QUESTION_IMPORT,
    QUESTION_EXPORT,
    QUESTION_STAMP,
    QUESTION_ASSET
} question;

typedef enum answer {
    ANSWER_YES,
    ANSWER_NO,
    ANSWER_CANCEL
} answer;

typedef struct prompt_state {
    task_runner *tasks;

    question question;
    /// For QUESTION_REPLACE: the path, and the question that it was chosen for.
    text_line path;
    question path_question;
} prompt_state;

/// Does nothing while the editor is busy.
void prompt_ask(prompt_state *prompt, question asked);

/// `path_question` is QUESTION_SAVE_AS or QUESTION_EXPORT.
void prompt_ask_to_replace(prompt_state *prompt, question path_question, text_line path);

bool prompt_is_open(const prompt_state *prompt);
bool prompt_wants_path(const prompt_state *prompt);
