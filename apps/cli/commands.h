// The commands of `loam`. Each takes the words after its name, and returns the exit code.
#pragma once

#include "support/cli.h"

int command_generate(int count, char **words);
int command_import(int count, char **words);
int command_export(int count, char **words);
int command_info(int count, char **words);
int command_query(int count, char **words);
int command_tools(int count, char **words);
int command_apply(int count, char **words);
int command_set(int count, char **words);
int command_merge(int count, char **words);
int command_check(int count, char **words);

/// Replaces this process by a program such as loam-render. `words` is the whole command line. Returns only on failure.
int run_sibling(const char *sibling, char **words);
