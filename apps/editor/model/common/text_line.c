#include "model/common/text_line.h"

#include <stdarg.h>
#include <stdio.h>

text_line format_line(const char *format, ...)
{
    text_line made;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(made.text, sizeof made.text, format, arguments);
    va_end(arguments);
    return made;
}
