#include "model/camera/camera_commands.h"

void camera_set_mode(viewer *view, const selection_state *selection, camera_mode wanted)
{
    drag_end(selection->drag);
    if (!viewer_set_mode(view, selection->document->world, selection->terrain, wanted)) {
        messages_post(selection->messages, LOAM_LOG_WARNING,
                      "There is no ground to walk on. Generate or import a terrain first.");
    }
}

void camera_frame_selection(viewer *view, const selection_state *selection)
{
    viewer_frame(view, selection->document->world, selection->terrain);
}
