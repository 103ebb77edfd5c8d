#include "formats/document/document.h"

const file_format lm_document_format = {
    .name = "terrain document",
    .extensions = {".json"},
    .import_terrain = lm_document_read,
    .export_terrain = lm_document_write,
};
