#include "formats/raster/stored_range.h"

#include "base/text/text.h"

#include <math.h>
#include <stdio.h>

range_text lm_range_to_text(const double range[2])
{
    range_text written;
    snprintf(written.text, sizeof written.text, "%s,%s", lm_format_number(range[0]).text,
             lm_format_number(range[1]).text);
    return written;
}

void lm_range_from_text(const char *text, double range[2])
{
    double low = 0, high = 0;
    if (!lm_parse_number(&text, &low) || text[0] != ',') {
        return;
    }
    text++;
    if (lm_parse_number(&text, &high) && isfinite(high - low) && low != high) {
        range[0] = low;
        range[1] = high;
    }
}
