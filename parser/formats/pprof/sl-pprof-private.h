#pragma once

#include "formats/pprof/sl-pprof.h"

/* sl-pprof.c */

/* One that is not known is a count. */
SlUnit pprof_parse_unit (const char *name);
/* Adds a sample type, whose texts it copies. @period is that of the profile's sampling, for people, or NULL. */
void pprof_add_value (SlLoadedTrace *loaded, const char *type, const char *unit, const char *period);
/* The name of a frame that has only an address. */
guint32 pprof_name_address (SlProfile *profile, guint64 address);
/* @frames are from sl_profile_add_frame() and leaf first, and are turned round. */
gboolean pprof_add_record (SlProfile *profile, guint32 *frames, guint n_frames, guint32 labels, const gint64 *amounts,
                           GError **error);

/* sl-pprof-proto.c */

gboolean pprof_is_proto (const guint8 *head, gsize size);
gboolean pprof_read_proto (const SlReading *reading, SlLoadedTrace *loaded, GError **error);

/* sl-pprof-text.c */

SlEvidence pprof_recognise_text (const char *line);
gboolean pprof_read_text (const SlReading *reading, SlLoadedTrace *loaded, GError **error);
