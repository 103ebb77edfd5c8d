#include "model/document/prompt.h"

#include <assert.h>

void prompt_ask(prompt_state *prompt, question asked)
{
    if (tasks_claim_world(prompt->tasks)) {
        prompt->question = asked;
    }
}

void prompt_ask_to_replace(prompt_state *prompt, question path_question, text_line path)
{
    assert(path_question == QUESTION_SAVE_AS || path_question == QUESTION_EXPORT);
    prompt->question = QUESTION_REPLACE;
    prompt->path = path;
    prompt->path_question = path_question;
}

bool prompt_is_open(const prompt_state *prompt)
{
    return prompt->question != QUESTION_NONE;
}

bool prompt_wants_path(const prompt_state *prompt)
{
    return prompt->question >= QUESTION_OPEN;
}
