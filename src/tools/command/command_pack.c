// Edit commands in a compact form, for batches and for the undo history. Only the 64-bit words that differ from the
// tool's defaults are stored.
#include "base/fields/field_lists.h"
#include "tools/command/command.h"

#include <assert.h>

enum {
    WORD = sizeof(uint64_t),
    WORDS = (sizeof(loam_target) + LARGEST_TOOL_DESC) / WORD
};

_Static_assert(offsetof(edit_command, desc) == offsetof(edit_command, target) + sizeof(loam_target) && WORDS <= 64,
               "the target and the parameters are packed as one run of words");

typedef struct command_head {
    uint64_t changed_words; ///< Bit n is set where word n is stored.
    loam_terrain terrain;
    uint16_t tool;
    bool is_in_volume, has_lists;
} command_head;

static uint8_t *word_of(const edit_command *command, int32_t index)
{
    assert(index >= 0 && index < WORDS);
    return (uint8_t *)command + offsetof(edit_command, target) + (size_t)index * WORD;
}

static size_t whole_words(size_t size)
{
    return (size + WORD - 1) / WORD * WORD;
}

bool lm_command_pack(const loam_allocator *allocator, const edit_command *command, bool with_lists,
                     byte_buffer *commands, loam_error *error)
{
    const loam_fields *table = command->tool->about.fields;
    size_t size = sizeof(command_head) + WORDS * WORD;
    for (const loam_field *field = table->fields; with_lists && field < table->fields + table->count; field++) {
        size += is_list(field) ? whole_words(lm_list_bytes(field, command->desc + field->offset).size) : 0;
    }
    uint8_t *start = lm_buffer_room(allocator, commands, size, error);
    if (!start) {
        return false;
    }
    edit_command usual;
    lm_command_init(&usual, command->tool, command->terrain);
    command_head head = {0, command->terrain, (uint16_t)lm_tool_number(command->tool), command->is_in_volume,
                         with_lists};
    byte_writer writer = {start + sizeof head};
    for (int32_t i = 0; i < WORDS; i++) {
        if (memcmp(word_of(command, i), word_of(&usual, i), WORD) != 0) {
            head.changed_words |= (uint64_t)1 << i;
            put_bytes(&writer, word_of(command, i), WORD);
        }
    }
    for (const loam_field *field = table->fields; with_lists && field < table->fields + table->count; field++) {
        const list_bytes list = is_list(field) ? lm_list_bytes(field, command->desc + field->offset) : (list_bytes){0};
        if (list.size > 0) {
            memcpy(writer.next, list.items, list.size);
            writer.next += whole_words(list.size);
        }
    }
    assert((size_t)(writer.next - start) <= size);
    memcpy(start, &head, sizeof head);
    commands->size += (size_t)(writer.next - start);
    return true;
}

void lm_command_unpack(byte_reader *commands, edit_command *command)
{
    assert(bytes_left(commands) >= sizeof(command_head));
    command_head head = {0};
    take_bytes(commands, &head, sizeof head);
    lm_command_init(command, lm_tool_at(head.tool), head.terrain);
    command->is_in_volume = head.is_in_volume;
    for (uint64_t left = head.changed_words; left; left &= left - 1) {
        take_bytes(commands, word_of(command, __builtin_ctzll(left)), WORD);
    }
    const loam_fields *table = command->tool->about.fields;
    for (const loam_field *field = table->fields; head.has_lists && field < table->fields + table->count; field++) {
        const size_t size = is_list(field) ? lm_list_bytes(field, command->desc + field->offset).size : 0;
        if (size > 0) {
            memcpy(command->desc + field->offset, &commands->next, sizeof commands->next);
            commands->next += whole_words(size);
        }
    }
}
