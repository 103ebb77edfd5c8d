// Shows the open prompt as a modal dialog, and returns the user's reply.
#pragma once

#include "model/document/document.h"
#include "model/document/prompt.h"
#include "model/document/selection.h"
#include "model/files/recovery.h"
#include "ui/file_chooser.h"
#include "ui/layout.h"
#include "ui/ui_state.h"

typedef struct dialog_state {
    const open_document *document;
    const selection_state *selection;
    const prompt_state *prompt;
    const recovery_state *recovery;
    const window_layout *layout;
    const ui_state *ui;

    file_chooser chooser;
    question chooser_question; ///< What the chooser was opened for, or QUESTION_NONE while it is closed.
} dialog_state;

typedef struct dialog_reply {
    bool is_given;
    answer answer;
    text_line path; ///< Empty unless the user has chosen a path.
} dialog_reply;

/// `is_escaped` says that Escape was pressed, which cancels.
dialog_reply dialogs_show(dialog_state *dialogs, bool is_escaped);
void dialogs_free(dialog_state *dialogs);
