// The baseline: what a world remembers so that it can make and apply deltas. docs/deltas.md explains their use.
//
// The base is the world as it was opened or first made, and a whole delta is the difference from it. The base is not
// copied. Instead, the first time that a commit replaces a chunk, a terrain's properties or its biome regions, the
// baseline keeps the old value. It also records where and at which revision each change was made, so that an update can
// hold only what one receiver lacks.
//
// Terms:
// - revision: a counter that rises with each commit. It has meaning only for the world that counted it.
// - version: a hash of content. Worlds with the same content have the same version (version_hashes.h).
// - description: a terrain's properties and biome regions, as opposed to its ground.
// - own edit: a change that this world made itself, and did not receive in a delta.
// - prediction: an own edit on a client that stands until the server answers it (prediction.h).
//
// recording.h updates the baseline at each commit, and version_json.h saves it. The world's writer mutex guards all of
// it.
#pragma once

#include "world/chunk/chunk_compare.h"
#include "world/chunk/key_list.h"
#include "world/chunk/key_map.h"
#include "world/features/biome_changes.h"
#include "world/paging/pager.h"

#include "base/fields/fields.h"
#include "base/hash.h"

typedef struct placement placement;

enum {
    /// A chunk_record keeps this many changes separately. Older changes are merged into the oldest entry.
    RECENT_CHANGES = 6,
    RECENT_DELTAS = 64 ///< A receiver recognises this many of the last deltas if they arrive again.
};

/// The history of a level 0 chunk that has changed since the base.
typedef struct chunk_record {
    loam_chunk_key key;
    page *base; ///< The chunk in the base.
    /// The chunk as it was before this world's own edits to it. NULL if there are none since the last delta.
    page *confirmed;
    bool is_predicted; ///< Some of those own edits are predictions.
    int32_t count;     ///< Of `changes`.
    struct {
        uint64_t revision;
        chunk_part part;
    } changes[RECENT_CHANGES]; ///< Which samples changed when, oldest first.
} chunk_record;

/// A property that has changed since the base, and the revision of its last change.
typedef struct property_record {
    const loam_field *field;
    size_t offset; ///< Within loam_properties.
    uint64_t revision;
    char key[FIELD_KEY_SIZE];
} property_record;

/// A biome region that was added or removed, and the revision at which that happened.
typedef struct biome_record {
    loam_biome_region region;
    uint64_t revision;
} biome_record;

/// Identifies a terrain across all versions of its world, in which its id may differ. Resizing keeps the identity.
typedef struct terrain_identity {
    /// A hash of its first grid and ground. Caves have 0, and are identified by their heightfield.
    uint64_t lineage;
    uint32_t first_id; ///< The id that it first had, which tells apart terrains that were made alike.
} terrain_identity;

static inline bool same_identity(terrain_identity a, terrain_identity b)
{
    return a.lineage == b.lineage && a.first_id == b.first_id;
}

/// Tells apart terrains of one lineage in a level that a program has built afresh, where their ids have changed.
typedef struct terrain_likeness {
    uint16_t name;  ///< A short hash of the name, or 0 if there is none.
    uint16_t place; ///< A short hash of its position and rotation.
} terrain_likeness;

terrain_likeness lm_likeness_of(const loam_properties *properties);

/// The size that one resize gave a terrain.
typedef struct resize_step {
    loam_extent samples;
    loam_vec2 cell;
} resize_step;

/// A terrain's description as deltas have set it, without this world's own edits. Before any delta it equals the
/// base's.
typedef struct received_description {
    placement *properties; ///< NULL stands for the base's properties.
    biome_list *biomes;
} received_description;

typedef struct terrain_baseline {
    terrain_identity identity;
    /// A hash of the ground that depends on its content alone, and not on the edits that led there or on which chunks
    /// are stored. It is 0 for caves with nothing dug.
    uint64_t version;
    uint64_t first_version; ///< `version` when the terrain was made or opened.
    uint64_t format1_hash;  ///< The hash by which deltas of format 1 name this terrain's base.
    /// The id of the base's terrain that this one is, or was resized from. 0 for a terrain that was added since.
    uint32_t base_id;
    bool is_received;              ///< A delta added this terrain, or has taken over one that this world added.
    uint32_t sent_id;              ///< The sender's id for the terrain, if a delta created it.
    ARRAY_OF(resize_step) resizes; ///< Since the base.
    uint64_t arrival_revision;     ///< When it was last added to the world.

    key_map *chunks;      ///< Of chunk_record.
    key_list unconfirmed; ///< The keys of the records that have a `confirmed` page.

    placement *properties; ///< As in the base. NULL if they have never changed.
    biome_list *biomes;    ///< As in the base.
    received_description received;
    ARRAY_OF(property_record) changed_properties;
    ARRAY_OF(biome_record) changed_biomes; ///< Oldest first.
    /// Records that the running commit has written past the end of `changed_biomes`, and will add.
    size_t staged_biomes;
    uint64_t description_hash; ///< A cached hash of the description, or 0 if it must be computed.
} terrain_baseline;

/// A terrain that is in the world, or was at some time since the base. Deltas need the entry to report its removal.
typedef struct roster_entry {
    uint32_t id, parent_id;
    terrain_identity identity;
    bool is_base; ///< The terrain is part of the base. The next four members describe it there.
    uint64_t base_version;
    terrain_likeness likeness;   ///< In the base.
    loam_extent cells;           ///< In the base.
    double area;                 ///< In the base, in square metres. Infinite for endless land.
    uint64_t departure_revision; ///< When it was last removed from the world.
    /// A reference to a terrain of the base that a delta or a prediction has removed, in case a later delta brings it
    /// back.
    terrain *set_aside;
} roster_entry;

/// A fingerprint of how the changes from a base began. Two worlds with the same story were once the same world, so each
/// already holds some of the other's changes. A merge must then not add those changes a second time.
typedef struct change_story {
    uint64_t first_change; ///< The hash of the ground after the first change, or 0 before any change.
    /// The first version that was saved after that change. 0 if there is none, or if the story came from a sender.
    uint64_t first_save;
} change_story;

/// An earlier base that this world descends from, and the story of the changes that led away from it.
typedef struct ancestor {
    uint64_t version;
    change_story story;
} ancestor;

typedef struct hash_at_revision {
    uint64_t hash, revision;
} hash_at_revision;

typedef struct world_baseline {
    bool is_set;       ///< False until the world has its first terrain, which becomes the base.
    uint64_t version;  ///< The version of the base.
    uint64_t revision; ///< The world's revision at the base.
    uint32_t next_id;  ///< The world's next_id at the base.
    change_story story;
    uint64_t story_revision;       ///< The revision of the story's first change.
    bool is_story_received;        ///< The story came with a delta.
    ARRAY_OF(ancestor) ancestors;  ///< Oldest first.
    ARRAY_OF(roster_entry) roster; ///< Sorted by id.

    // For the world as a sender.
    /// The world has sent changes to others, so its saves include segments (delta/segments.h).
    _Atomic bool has_clients;
    /// The program has set `has_clients` itself, with loam_delta_set_serving.
    _Atomic bool is_told_of_clients;
    /// The names of the segment files that lead from the clients' base to this base.
    ARRAY_OF(uint64_t) segments;
    uint64_t saved_revision;     ///< The world's revision when those segments were saved.
    uint64_t last_sent_revision; ///< The world's revision at the last delta that it made.
    /// The description hashes that recent deltas carried, each with the last revision at which it was sent.
    ARRAY_OF(hash_at_revision) sent_descriptions;

    // For the world as a receiver.
    uint64_t received_description; ///< The description hash in the last delta, or else that of the base.
    /// The sender's revision in the last update, or 0 if the last delta was whole.
    uint64_t received_revision;
    uint64_t received_checksums[RECENT_DELTAS]; ///< A ring buffer of the last deltas' checksums.
    uint32_t received_count;
} world_baseline;

/// Gives a new terrain its lineage and version, and makes its present state its base. `first_id` is set to the
/// terrain's id, so a caller that assigns the id later must set `first_id` too.
void lm_baseline_start(terrain *land);

/// Frees all records of a terrain's changes, and keeps its identity and version. It is defined in forget.c, so that
/// terrain.c can call it without depending on the rest of the baseline.
void lm_baseline_forget(terrain *land);

/// A terrain's properties as they are in the base.
const loam_properties *lm_base_properties(const terrain *land);

/// Reserves room for `terrains` more roster entries. After that, lm_world_set_base cannot fail. It makes the world's
/// present state its base.
bool lm_world_prepare_base(loam_world *world, size_t terrains, loam_error *error);
void lm_world_set_base(loam_world *world);
void lm_world_baseline_free(loam_world *world);
