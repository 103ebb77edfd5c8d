// Deltas of format 2 name a world and its terrains by these hashes, so they never change.
#include "stored.h"

#include "world/baseline/version_hashes.h"

void assert_stored_identities(const loam_world *world)
{
    // Caves have no lineage.
    static const uint64_t lineages[] = {
        0x0962e5003517f890u, 0xa344f4668006800eu, 0xf210a5137beb33f8u, 0x113eac4d7523c59cu, 0xd2d59bed67ef5dd5u,
        0x77506a47cba6112eu, 0xd1407c4268d9cb85u, 0xd1587c4b4583101au, 0x4f46ab8933d69e7du, 0x0000000000000000u,
        0x92dea01b83ca9ab4u, 0xbce9ce5c4247e25eu, 0x1be56846faaec94bu, 0x1998e865dc5cd565u, 0x4848cdc7b17cf248u};
    const terrain_list *list = world->terrains;
    assert_int_equal(list->count, COUNT_OF(lineages));
    for (int32_t i = 0; i < list->count; i++) {
        assert_int_equal(list->items[i]->baseline.identity.lineage, lineages[i]);
    }
    assert_int_equal(version_of(lm_world_hashes(world, NULL, true)), 0x46a4ada8e34cc8beu);
}
