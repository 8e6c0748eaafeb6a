#pragma once

#include <glib.h>

GBytes *pack_zstd (GBytes *plain);
GBytes *pack_gzip (GBytes *plain);
/* In a folder, beside what a Mac adds. */
GBytes *pack_zip (GBytes *plain);
/* A zip file with @plain under each of @names. Without those, plain gzip. */
GBytes *pack_archive (GBytes *plain, const char *const *names);
