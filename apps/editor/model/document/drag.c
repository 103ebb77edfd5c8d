#include "model/document/drag.h"

#include <assert.h>

void drag_end(drag_state *drag)
{
    assert((drag->stroke != NULL) == (drag->kind == DRAG_BRUSH));
    loam_stroke_end(drag->stroke);
    *drag = (drag_state){.kind = DRAG_NONE};
}
