// The baseline is the world as it was opened or first made, which is what deltas are measured from.
//
// It is kept as the things that commits have replaced since, so it costs nothing until the world changes. Beside it is
// a record of where and when each change was made, from which a delta for one receiver takes only what that one lacks.
// All of it is guarded by the world's writer mutex.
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
    /// A chunk remembers this many of its changes apart. Older ones are joined into one.
    RECENT_CHANGES = 6,
    RECENT_DELTAS = 64
};

/// A chunk that has been changed.
typedef struct chunk_record {
    loam_chunk_key key;
    page *base;
    page *confirmed;   ///< The chunk before this world's own changes to it. NULL where a delta has come since.
    bool is_predicted; ///< Some of those changes are predictions.
    int32_t count;
    struct {
        uint64_t revision;
        chunk_part part;
    } changes[RECENT_CHANGES]; ///< Oldest first.
} chunk_record;

typedef struct property_record {
    const loam_field *field;
    size_t offset;
    uint64_t revision;
    char key[FIELD_KEY_SIZE];
} property_record;

/// A biome region that was added or removed.
typedef struct biome_record {
    loam_biome_region region;
    uint64_t revision;
} biome_record;

/// What tells a terrain from all others in every version of its world. Resizing keeps it.
typedef struct terrain_identity {
    uint64_t lineage;  ///< A hash of what it was first made as. Caves have none, and go by their heightfield's.
    uint32_t first_id; ///< The id that it first had, which tells apart terrains that were made alike.
} terrain_identity;

/// Tells apart terrains of one lineage in a level that has been built again, where ids have changed.
typedef struct terrain_likeness {
    uint16_t name;  ///< A short hash, or 0 for no name.
    uint16_t place; ///< A short hash of its position and rotation.
} terrain_likeness;

terrain_likeness lm_likeness_of(const loam_properties *properties);

typedef struct resize_step {
    loam_extent samples;
    loam_vec2 cell;
} resize_step;

/// What deltas have brought, without this world's own changes. Where they have brought none, it is the base's.
typedef struct received_description {
    placement *properties; ///< NULL for the base's.
    biome_list *biomes;
} received_description;

typedef struct terrain_baseline {
    terrain_identity identity;
    /// A hash of the ground that depends on its content alone, and not on the edits that led there or on which chunks
    /// are stored. It is 0 for caves with nothing dug.
    uint64_t version;
    uint64_t first_version; ///< When the terrain was made or opened.
    uint64_t format1_hash;  ///< What deltas of format 1 know its base by.
    /// The terrain of the base that this is, or was resized from. It is 0 for a terrain that was added.
    uint32_t base_id;
    bool is_received;              ///< A delta added it.
    uint32_t sent_id;              ///< Its sender's id for it, where a delta made it.
    ARRAY_OF(resize_step) resizes; ///< Since the base.
    uint64_t arrival_revision;     ///< When it last joined the world.

    key_map *chunks;      ///< Of chunk_record.
    key_list unconfirmed; ///< Those of them that have a `confirmed` page.

    placement *properties; ///< In the base. NULL while they have not changed.
    biome_list *biomes;    ///< In the base.
    received_description received;
    ARRAY_OF(property_record) changed_properties;
    ARRAY_OF(biome_record) changed_biomes; ///< Oldest first.
    size_t staged_biomes;                  ///< Those after them that the commit in hand will add.
    uint64_t description_hash;             ///< Of its properties and biome regions, or 0 until it is worked out.
} terrain_baseline;

/// A terrain that has been in the world since the base.
typedef struct roster_entry {
    uint32_t id, parent_id;
    terrain_identity identity;
    bool is_base;
    uint64_t base_version;
    terrain_likeness likeness;   ///< In the base.
    loam_extent cells;           ///< Likewise.
    double area;                 ///< Likewise. It is infinite for endless land.
    uint64_t departure_revision; ///< When it last left.
    terrain *set_aside; ///< A reference to a terrain of the base that a delta or a prediction has once removed.
} roster_entry;

/// How the changes to a version began. Worlds that have this in common were once one world, so the changes of one must
/// not be added to those of the other.
typedef struct change_story {
    uint64_t first_change; ///< The ground's hash after its first change, or 0.
    /// The first version that was saved after that. It is 0 where there is none, and where the story is a sender's.
    uint64_t first_save;
} change_story;

/// A version that the world was saved from.
typedef struct ancestor {
    uint64_t version;
    change_story story;
} ancestor;

typedef struct hash_at_revision {
    uint64_t hash, revision;
} hash_at_revision;

typedef struct world_baseline {
    bool is_set;       ///< An empty world takes its first terrain into the base.
    uint64_t version;  ///< Of the base, from versions.h.
    uint64_t revision; ///< The world's, at the base.
    uint32_t next_id;  ///< Likewise.
    change_story story;
    uint64_t story_revision; ///< Of its first change.
    bool is_story_received;
    ARRAY_OF(ancestor) ancestors;  ///< Oldest first.
    ARRAY_OF(roster_entry) roster; ///< Sorted by id.

    // For the world as a sender.
    _Atomic bool has_clients;        ///< It has passed changes on, so that its saves keep the way from their base.
    _Atomic bool is_told_of_clients; ///< The program has said whether it has.
    ARRAY_OF(uint64_t) segments;     ///< The names of the files that lead from the clients' base to this one.
    uint64_t saved_revision;         ///< The revision that the world had when those were saved.
    uint64_t last_sent_revision;
    ARRAY_OF(hash_at_revision) sent_descriptions; ///< Each with the last revision at which a delta had it.

    // For the world as a receiver.
    uint64_t received_description; ///< The sender's hash of descriptions in the last delta, or else the base's.
    uint64_t received_revision;    ///< The sender's, or 0.
    uint64_t received_checksums[RECENT_DELTAS];
    uint32_t received_count;
} world_baseline;

/// Gives a new terrain its identity and version, all but its first id, and takes it as it is for its own base.
void lm_baseline_start(terrain *land);

/// Frees all that has been recorded of a terrain's changes. Its identity and version stay.
void lm_baseline_forget(terrain *land);

const loam_properties *lm_base_properties(const terrain *land);

/// Makes room for lm_world_set_base, which cannot fail, and takes the world as it is now for the base.
bool lm_world_prepare_base(loam_world *world, size_t terrains, loam_error *error);
void lm_world_set_base(loam_world *world);
void lm_world_baseline_free(loam_world *world);
