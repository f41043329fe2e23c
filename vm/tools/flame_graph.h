/* A profile as one HTML file that draws its flame graph, and fetches nothing. */
#pragma once

#include "vm/tools/profile.h"

void flame_graph_write(const Profile *profile, const char *title, FILE *file);
