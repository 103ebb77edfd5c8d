#include "ui/panel/form_view.h"

#include "ui/widgets/widgets.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define LABEL_WIDTH 118.0f
/// A number whose range is no wider than this gets a slider.
#define WIDEST_SLIDER 720.0

text_line title_of(const char *name)
{
    text_line title = format_line("%s", name);
    title.text[0] = (char)toupper((unsigned char)title.text[0]);
    for (char *gap = title.text; (gap = strchr(gap, '_'));) {
        *gap = ' ';
    }
    return title;
}

static text_line help_of(const loam_field *field)
{
    const char *help = field->help ? field->help : field->name;
    if (field->type != LOAM_FIELD_NUMBER && field->type != LOAM_FIELD_INT) {
        return format_line("%s.", help);
    }
    return format_line("%s.\nFrom %.10g to %.10g%s%s%s.", help, field->min, field->max, field->unit ? " " : "",
                       field->unit ? field->unit : "", field->optional ? ", or auto" : "");
}

static bool show_choice(form *sheet, const form_entry *entry, const char *id)
{
    const char *const *choices = entry->field->choices;
    int index = 0;
    while (choices[index + 1] && strcmp(choices[index], entry->text) != 0) {
        index++;
    }
    const bool is_changed = ui_choice(id, choices, &index);
    if (is_changed) {
        form_type(sheet, entry->key, choices[index]);
    }
    return is_changed;
}

static bool show_slider(form *sheet, const form_entry *entry, const char *id)
{
    const loam_field *field = entry->field;
    const double span = field->max - field->min;
    if (field->count != 1 || field->type == LOAM_FIELD_TEXT || span > WIDEST_SLIDER || span <= 0) {
        return false;
    }
    double value = form_number(sheet, entry->key);
    const bool is_moved = ui_slider(format_line("%s slider", id).text, &value, field->min, field->max, -66);
    if (is_moved) {
        const double step = field->type == LOAM_FIELD_NUMBER ? pow(10, floor(log10(span / 50))) : 1;
        form_print(sheet, entry->key, "%.6g", fmin(fmax(round(value / step) * step, field->min), field->max));
    }
    ui_beside(0);
    return is_moved;
}

static bool is_colour(const loam_field *field)
{
    return field->count == 3 && field->unit && strcmp(field->unit, "sRGB") == 0;
}

static bool show_swatch(form *sheet, const form_entry *entry, const char *id)
{
    float rgb[3] = {0};
    const char *next = entry->text;
    for (int i = 0; i < 3; i++) {
        char *end = NULL;
        rgb[i] = strtof(next, &end);
        next = end + (*end == ',');
    }
    const bool is_picked = ui_swatch(format_line("%s swatch", id).text, rgb);
    if (is_picked) {
        form_print(sheet, entry->key, "%.2f, %.2f, %.2f", rgb[0], rgb[1], rgb[2]);
    }
    ui_beside(0);
    return is_picked;
}

static bool show_widget(form *sheet, form_entry *entry)
{
    const text_line id = format_line("##%s", entry->key);
    if (entry->field->type == LOAM_FIELD_CHOICE) {
        return show_choice(sheet, entry, id.text);
    }
    if (entry->field->type == LOAM_FIELD_BOOL) {
        bool is_on = entry->text[0] == 't';
        const bool is_changed = ui_checkbox(id.text, &is_on);
        if (is_changed) {
            form_type(sheet, entry->key, is_on ? "true" : "false");
        }
        return is_changed;
    }
    if (entry->field->role == LOAM_ROLE_ASSET) {
        if (ui_button(format_line("File…%s file", id.text).text, UI_PLAIN, 54, true)) {
            sheet->browsed = entry;
            sheet->wants_file = true;
        }
        ui_beside(0);
    }
    const bool is_moved = (is_colour(entry->field) ? show_swatch : show_slider)(sheet, entry, id.text);
    text_line typed = format_line("%s", entry->text);
    if (ui_input_text(id.text, "", typed.text, FORM_TEXT_SIZE, entry->problem.code != LOAM_OK) == UI_TYPED) {
        form_type(sheet, entry->key, typed.text);
        return true;
    }
    return is_moved;
}

static const char *show_entry(form *sheet, form_entry *entry)
{
    const loam_field *field = entry->field;
    const text_line help = help_of(field), title = title_of(field->name);
    const char *unit = field->unit && strcmp(field->unit, "degrees") == 0 ? "°" : field->unit;
    const float start = ui_indent();
    ui_label(UI_PLAIN, title.text);
    ui_tooltip(help.text);
    float width = ui_text_width(title.text) + 8;
    if (unit && !is_colour(field)) {
        ui_beside(0);
        ui_label(UI_QUIET, unit);
        width += ui_text_width(unit) + 8;
    }
    ui_beside(fmaxf(LABEL_WIDTH, start + width));
    const bool is_changed = show_widget(sheet, entry);
    ui_tooltip(help.text);
    if (entry->problem.code != LOAM_OK) {
        ui_paragraph(UI_ERROR, title_of(entry->problem.message).text);
    }
    return is_changed ? entry->key : NULL;
}

const char *form_view_keys(form *sheet, const char *const *keys)
{
    const char *changed = NULL;
    for (; *keys; keys++) {
        form_entry *entry = form_find(sheet, *keys);
        changed = entry && show_entry(sheet, entry) ? *keys : changed;
    }
    return changed;
}

bool is_listed(const char *key, const char *const *keys)
{
    while (keys && *keys && strcmp(*keys, key) != 0) {
        keys++;
    }
    return keys && *keys;
}

void form_view_rest(form *sheet, const char *prefix, const char *const *others)
{
    const loam_fields *table = prefix[0] ? loam_fields_find(sheet->table, prefix)->members : sheet->table;
    for (const loam_field *field = table->fields; field < table->fields + table->count; field++) {
        const text_line key = format_line("%s%s%s", prefix, prefix[0] ? "." : "", field->name);
        if (field->for_programs || is_listed(key.text, others)) {
            continue;
        }
        if (field->type != LOAM_FIELD_STRUCT) {
            form_view_keys(sheet, (const char *[]){key.text, NULL});
        } else if (ui_begin_node(format_line("%s##%s", title_of(field->name).text, key.text).text, false)) {
            form_view_rest(sheet, key.text, others);
            ui_end_node();
        }
    }
}
