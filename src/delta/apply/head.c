#include "delta/apply/head.h"

#include "base/text/json.h"
#include "store/manifest.h"

bool lm_delta_read_head(const loam_allocator *allocator, const uint8_t *bytes, size_t size, delta_head *head,
                        loam_error *error)
{
    *head = (delta_head){.answered = UINT64_MAX};
    if (!bytes || size < DELTA_MARK_SIZE + sizeof head->checksum ||
        memcmp(bytes, DELTA_MARK, DELTA_MARK_SIZE - 1) != 0) {
        return FAIL(error, LOAM_ERROR_DAMAGED, "these bytes are not a Loam delta");
    }
    head->frames = (byte_reader){bytes + DELTA_MARK_SIZE, bytes + size - sizeof head->checksum};
    memcpy(&head->checksum, head->frames.end, sizeof head->checksum);
    if (head->checksum != lm_hash(bytes, size - sizeof head->checksum, 0)) {
        return lm_delta_damaged(error, "it is cut short, or fails its checksum");
    }
    if (memcmp(bytes, DELTA_MARK, DELTA_MARK_SIZE) != 0) {
        return bytes[DELTA_MARK_SIZE - 1] == '1' ||
               FAIL(error, LOAM_ERROR_UNSUPPORTED, "the delta is of a newer format; use a newer Loam");
    }
    frame first;
    head->json = lm_frame_next(&head->frames, &first, error) ? lm_frame_parse(allocator, &first, error) : NULL;
    const cJSON *area = json_member(head->json, "area");
    double corners[4];
    for (int32_t i = 0; i < COUNT_OF(corners); i++) {
        corners[i] = cJSON_GetNumberValue(cJSON_GetArrayItem(area, i));
    }
    head->area = (loam_rect){{corners[0], corners[1]}, {corners[2], corners[3]}};
    head->has_area = corners[0] <= corners[2] && corners[1] <= corners[3];
    head->replaces = cJSON_IsTrue(json_member(head->json, "replaces"));
    const double revision = cJSON_GetNumberValue(json_member(head->json, "revision"));
    head->revision = revision >= 1 && revision < 0x1p63 ? (uint64_t)revision : 0;
    lm_hash_from_json(json_member(head->json, "answered"), &head->answered);
    return head->json && ((lm_hash_from_json(json_member(head->json, "ground"), &head->hashes.ground) &&
                           lm_hash_from_json(json_member(head->json, "description"), &head->hashes.description)) ||
                          lm_delta_damaged(error, "it has no head"));
}

bool lm_lists_short_hash(const cJSON *list, uint64_t hash)
{
    const cJSON *item = NULL;
    cJSON_ArrayForEach (item, list) {
        if (cJSON_GetNumberValue(item) == short_hash(hash)) {
            return true;
        }
    }
    return false;
}
