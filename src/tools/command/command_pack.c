// Orders in a compact form, for batches and for the history: only the words that differ from the tool's defaults.
#include "base/fields/field_lists.h"
#include "tools/command/command.h"

enum {
    WORD = sizeof(uint64_t),
    WORDS = (sizeof(loam_target) + LARGEST_TOOL_DESC) / WORD
};

_Static_assert(offsetof(edit_command, desc) == offsetof(edit_command, target) + sizeof(loam_target) && WORDS <= 64,
               "the target and the parameters are packed as one run of words");

typedef struct command_head {
    uint64_t changed_words;
    loam_terrain terrain;
    uint16_t tool;
    bool is_in_volume, has_lists;
} command_head;

static uint8_t *word_of(const edit_command *task, int32_t index)
{
    return (uint8_t *)task + offsetof(edit_command, target) + (size_t)index * WORD;
}

static size_t whole_words(size_t size)
{
    return (size + WORD - 1) / WORD * WORD;
}

bool lm_command_pack(const loam_allocator *allocator, const edit_command *task, bool with_lists, byte_buffer *commands,
                     loam_error *error)
{
    const loam_fields *table = task->tool->about.fields;
    size_t size = sizeof(command_head) + WORDS * WORD;
    for (const loam_field *field = table->fields; with_lists && field < table->fields + table->count; field++) {
        size += is_list(field) ? whole_words(lm_list_bytes(field, task->desc + field->offset).size) : 0;
    }
    uint8_t *start = lm_buffer_room(allocator, commands, size, error);
    if (!start) {
        return false;
    }
    edit_command usual;
    lm_command_init(&usual, task->tool, task->terrain);
    command_head head = {0, task->terrain, (uint16_t)lm_tool_number(task->tool), task->is_in_volume, with_lists};
    byte_writer writer = {start + sizeof head};
    for (int32_t i = 0; i < WORDS; i++) {
        if (memcmp(word_of(task, i), word_of(&usual, i), WORD) != 0) {
            head.changed_words |= (uint64_t)1 << i;
            put_bytes(&writer, word_of(task, i), WORD);
        }
    }
    for (const loam_field *field = table->fields; with_lists && field < table->fields + table->count; field++) {
        const list_bytes list = is_list(field) ? lm_list_bytes(field, task->desc + field->offset) : (list_bytes){0};
        if (list.size > 0) {
            memcpy(writer.next, list.items, list.size);
            writer.next += whole_words(list.size);
        }
    }
    memcpy(start, &head, sizeof head);
    commands->size += (size_t)(writer.next - start);
    return true;
}

void lm_command_unpack(byte_reader *commands, edit_command *task)
{
    command_head head = {0};
    take_bytes(commands, &head, sizeof head);
    lm_command_init(task, lm_tool_at(head.tool), head.terrain);
    task->is_in_volume = head.is_in_volume;
    for (uint64_t left = head.changed_words; left; left &= left - 1) {
        take_bytes(commands, word_of(task, __builtin_ctzll(left)), WORD);
    }
    const loam_fields *table = task->tool->about.fields;
    for (const loam_field *field = table->fields; head.has_lists && field < table->fields + table->count; field++) {
        const size_t size = is_list(field) ? lm_list_bytes(field, task->desc + field->offset).size : 0;
        if (size > 0) {
            memcpy(task->desc + field->offset, &commands->next, sizeof commands->next);
            commands->next += whole_words(size);
        }
    }
}
