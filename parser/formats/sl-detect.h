#pragma once

#include "formats/sl-formats.h"

/* Finds the format from the content. @version is the caller's to free, and NULL for an unsegmented format. */
const SlFormat *sl_format_detect (SlSource *source, char **version, GCancellable *cancellable, GError **error);
