#include "tab.h"

tab the_tab;
