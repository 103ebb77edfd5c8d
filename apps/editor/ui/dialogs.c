#include "ui/dialogs.h"

#include "model/common/array.h"
#include "model/common/paths.h"
#include "ui/widgets/widgets.h"

#include <assert.h>
#include <math.h>
#include <string.h>

#define BUTTON_WIDTH 104.0f

// A row of buttons at the right. `labels` is indexed by answer, and NULL leaves the one for ANSWER_NO out.
static dialog_reply show_buttons(const char *const labels[3], bool can_agree, bool is_escaped)
{
    dialog_reply reply = {.is_given = is_escaped, .answer = ANSWER_CANCEL};
    ui_gap();
    const float width = fminf(BUTTON_WIDTH, (ui_room() - 16) / 3);
    float x = ui_indent() + ui_room() + 8 - (width + 8) * (labels[ANSWER_NO] ? 3 : 2);
    ui_label(UI_PLAIN, "");
    for (int i = ANSWER_CANCEL; i >= ANSWER_YES; i--) {
        if (labels[i]) {
            ui_beside(x);
            x += width + 8;
            const bool agrees = i == ANSWER_YES;
            const text_line label = format_line("%s##answer", labels[i]);
            if (ui_button(label.text, agrees ? UI_ACCENT : UI_PLAIN, width, can_agree || !agrees)) {
                reply.is_given = true;
                reply.answer = (answer)i;
            }
        }
    }
    return reply;
}

static dialog_reply ask(const char *title, text_line words, const char *const labels[3], bool is_escaped)
{
    ui_begin_dialog(title, 420);
    ui_heading(title);
    ui_paragraph(UI_PLAIN, words.text);
    const dialog_reply reply = show_buttons(labels, true, is_escaped);
    ui_end_dialog();
    return reply;
}

// Replaces slashes and a leading dot, so that the name neither leads out of its folder nor makes a hidden file.
static text_line safe_file_name(text_line label)
{
    for (char *c = label.text; *c; c++) {
        *c = strchr(c == label.text ? "/\\." : "/\\", *c) ? '_' : *c;
    }
    return label;
}

static void open_chooser(dialog_state *dialogs, question asked)
{
    const char *world_path = dialogs->document->path.text;
    text_line name = {""};
    if (asked == QUESTION_SAVE_AS) {
        name = format_line("%s", world_path[0] ? path_name(world_path) : "world.loam");
    } else if (asked == QUESTION_EXPORT) {
        const text_line label = document_terrain_label(dialogs->document, dialogs->selection->terrain);
        name = format_line("%s.png", safe_file_name(label).text);
    }
    dialogs->chooser_question = asked;
    file_chooser_open(&dialogs->chooser, asked == QUESTION_OPEN || asked == QUESTION_SAVE_AS, name, world_path);
}

static dialog_reply ask_for_path(dialog_state *dialogs, question asked, bool is_escaped)
{
    static const struct {
        const char *title, *action;
    } labels[] = {
        [QUESTION_OPEN] = {"Open a world", "Open"},
        [QUESTION_SAVE_AS] = {"Save the world as", "Save"},
        [QUESTION_IMPORT] = {"Choose a heightmap", "Choose"},
        [QUESTION_EXPORT] = {"Export to", "Export"},
        [QUESTION_STAMP] = {"Choose a heightmap", "Choose"},
        [QUESTION_ASSET] = {"Choose a texture or a model", "Choose"},
    };
    assert((int32_t)asked < COUNT_OF(labels) && labels[asked].title);
    file_chooser *chooser = &dialogs->chooser;
    const bool is_in_browser = dialogs->ui->is_in_browser;
    if (dialogs->chooser_question != asked) {
        open_chooser(dialogs, asked);
    }
    ui_begin_dialog(labels[asked].title, 520);
    ui_heading(labels[asked].title);
    if (!is_in_browser) {
        file_chooser_show_folder(chooser, dialogs->layout->window_size.y * 0.36f);
    }
    const bool is_entered = file_chooser_show_name(chooser, is_in_browser ? "A name" : "A name, or a path");
    const bool has_name = chooser->name.text[0];
    const dialog_reply reply =
        show_buttons((const char *[]){labels[asked].action, NULL, "Cancel"}, has_name, is_escaped);
    ui_end_dialog();
    if (reply.is_given && reply.answer == ANSWER_CANCEL) {
        return reply;
    }
    // The page downloads only the files in its working directory, so there the name must stay in it.
    const text_line path = is_in_browser ? safe_file_name(chooser->name) : file_chooser_path(chooser);
    const bool is_chosen = has_name && (reply.is_given || is_entered) && !file_chooser_try_folder(chooser, path.text);
    return is_chosen ? (dialog_reply){true, ANSWER_YES, path} : (dialog_reply){0};
}

static dialog_reply ask_about_changes(const dialog_state *dialogs, bool is_escaped)
{
    if (dialogs->ui->is_in_browser) {
        return ask("Download your changes?", format_line("They will no longer be kept in this browser."),
                   (const char *[]){"Download", "Discard", "Cancel"}, is_escaped);
    }
    const char *path = dialogs->document->path.text;
    return ask("Save your changes?",
               format_line("%s has changes that are not saved.", path[0] ? path_name(path) : "This world"),
               (const char *[]){"Save", "Don't save", "Cancel"}, is_escaped);
}

dialog_reply dialogs_show(dialog_state *dialogs, bool is_escaped)
{
    const question asked = dialogs->prompt->question;
    // In a browser the page deals with the other questions for a path, by the browser's own chooser.
    if (dialogs->ui->is_in_browser ? asked == QUESTION_EXPORT : prompt_wants_path(dialogs->prompt)) {
        return ask_for_path(dialogs, asked, is_escaped);
    }
    dialogs->chooser_question = QUESTION_NONE;
    if (asked == QUESTION_UNSAVED) {
        return ask_about_changes(dialogs, is_escaped);
    }
    if (asked == QUESTION_RECOVER) {
        const char *origin = dialogs->recovery->found.origin.text;
        return ask("Recover unsaved work?",
                   format_line("The editor stopped with unsaved changes to %s.", origin[0] ? origin : "a new world"),
                   (const char *[]){"Recover", "Discard", "Later"}, is_escaped);
    }
    if (asked == QUESTION_REPLACE) {
        return ask("Replace it?", format_line("%s already exists.", dialogs->prompt->path.text),
                   (const char *[]){"Replace", NULL, "Cancel"}, is_escaped);
    }
    ui_close_dialog();
    return (dialog_reply){0};
}

void dialogs_free(dialog_state *dialogs)
{
    file_chooser_free(&dialogs->chooser);
}
