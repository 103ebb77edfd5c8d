// Stands in for the parts of zstd's compressor that level 1 without a dictionary never reaches, to make the download
// smaller. web/CMakeLists.txt renames these functions here and in their only caller, zstd_compress.c.

#include <stddef.h>

// Only the WebAssembly build has zstd's internal headers, and the linter reads this file without them.
#ifdef __EMSCRIPTEN__
#include <compress/zstd_compress_superblock.h>
#include <compress/zstd_double_fast.h>
#include <compress/zstd_lazy.h>
#include <compress/zstd_ldm.h>
#include <compress/zstd_opt.h>

#pragma clang diagnostic ignored "-Wunused-parameter"

size_t ZSTD_compressSuperBlock(ZSTD_CCtx *zc, void *dst, size_t dstCapacity, void const *src, size_t srcSize,
                               unsigned lastBlock)
{
    __builtin_trap();
}

void ZSTD_dedicatedDictSearch_lazy_loadDictionary(ZSTD_matchState_t *ms, const BYTE *const ip)
{
    __builtin_trap();
}

void ZSTD_fillDoubleHashTable(ZSTD_matchState_t *ms, void const *end, ZSTD_dictTableLoadMethod_e dtlm,
                              ZSTD_tableFillPurpose_e tfp)
{
    __builtin_trap();
}

U32 ZSTD_insertAndFindFirstIndex(ZSTD_matchState_t *ms, const BYTE *ip)
{
    __builtin_trap();
}

size_t ZSTD_ldm_blockCompress(rawSeqStore_t *rawSeqStore, ZSTD_matchState_t *ms, seqStore_t *seqStore,
                              U32 rep[ZSTD_REP_NUM], ZSTD_paramSwitch_e useRowMatchFinder, void const *src,
                              size_t srcSize)
{
    __builtin_trap();
}

void ZSTD_ldm_fillHashTable(ldmState_t *state, const BYTE *ip, const BYTE *iend, ldmParams_t const *params)
{
    __builtin_trap();
}

size_t ZSTD_ldm_generateSequences(ldmState_t *ldms, rawSeqStore_t *sequences, ldmParams_t const *params,
                                  void const *src, size_t srcSize)
{
    __builtin_trap();
}

void ZSTD_row_update(ZSTD_matchState_t *const ms, const BYTE *ip)
{
    __builtin_trap();
}

void ZSTD_updateTree(ZSTD_matchState_t *ms, const BYTE *ip, const BYTE *iend)
{
    __builtin_trap();
}
#endif
