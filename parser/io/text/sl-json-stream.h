/* JSON records in a text of any size, among whatever else was written there. It holds one record at a time. */

#pragma once

#include "io/text/sl-json.h"
#include "io/text/sl-lines.h"

/* A longer one is refused. */
#define SL_MAX_RECORD ((gsize) 1 << SL_FILE_PLACE_SIZE_BITS)

#define SL_MAX_NAME ((gsize) 1024 * 1024)

/* Where a record lies in its file: the offset above the size, so that places are ordered as the file is. 0 is none. */
typedef guint64 SlFilePlace;

#define SL_FILE_PLACE_SIZE_BITS 26

static inline guint64
sl_file_place_get_offset (SlFilePlace self)
{
  return self >> SL_FILE_PLACE_SIZE_BITS;
}

static inline gsize
sl_file_place_get_size (SlFilePlace self)
{
  return self & (SL_MAX_RECORD - 1);
}

/* Pieces of a text that have one fault. A zeroed one has none. */
typedef struct
{
  guint64 count;
  guint64 first; /* offset */
} SlTally;

static inline void
sl_tally_add (SlTally *self, guint64 offset)
{
  self->first = self->count++ == 0 ? offset : MIN (self->first, offset);
}

typedef struct
{
  GError *error;   /* once it is set, the text seems to have ended */
  guint64 stop_at; /* an offset after which no record is taken to begin */

  /*< private >*/
  SlSource *source;
  GCancellable *cancellable;
  char *buffer;
  gsize size, next, filled;
  guint64 offset; /* of the buffer */
  guint64 n_rewound;
  gboolean has_ended;
} SlJsonStream;

void sl_json_stream_init (SlJsonStream *self, SlSource *source, GCancellable *cancellable);
void sl_json_stream_clear (SlJsonStream *self);
/* Hands over the error, if there is one. */
gboolean sl_json_stream_check (SlJsonStream *self, GError **error);
/* Fails the stream, for what lies at @offset. @message names a limit, and has a %s for it. */
void sl_json_stream_refuse (SlJsonStream *self, guint64 offset, const char *message, const char *limit);

static inline guint64
sl_json_stream_tell (const SlJsonStream *self)
{
  return self->offset + self->next;
}

/* Goes back to read something in another way. It stays where it is if too much has been read twice already. */
void sl_json_stream_rewind (SlJsonStream *self, guint64 offset);
/* Passes blanks, commas and byte order marks, and returns the next byte; or 0 at the end. */
char sl_json_stream_peek (SlJsonStream *self);
/* The same, and passes that byte too if it is @c. */
gboolean sl_json_stream_take (SlJsonStream *self, char c);

/* Runs @parse on what comes next, and again with more text as long as that is cut. It passes the record if it is sound.
 * Values are good until the stream is next used. */
SlJsonFault sl_json_stream_parse (SlJsonStream *self, void (*parse) (SlJson *json, gpointer data), gpointer data);
/* The same for any one value. Returns whether it is sound. */
gboolean sl_json_stream_read (SlJsonStream *self, SlJsonValue *value);
/* Of a value in the last record. */
static inline SlFilePlace
sl_json_stream_get_place (const SlJsonStream *self, const SlJsonValue *value)
{
  return (self->offset + (guint64) (value->text - self->buffer)) << SL_FILE_PLACE_SIZE_BITS | value->size;
}

/* The text at any earlier place, padded for a tokenizer. It is NULL if the stream fails. */
char *sl_json_stream_read_place (SlJsonStream *self, SlFilePlace place);

/* A value of the last record as a text, for a name that will be kept. One that is too long fails the stream, and is
 * empty. */
char *sl_json_stream_dup_name (SlJsonStream *self, const SlJsonValue *value);

/* Passes a value of any size, minding only its strings and brackets. Returns FALSE if it does not end. */
gboolean sl_json_stream_skip_value (SlJsonStream *self);
/* Passes a byte, and all before the next line feed or @stop. Returns which it met, or 0 if the text ended first. */
char sl_json_stream_skip_line (SlJsonStream *self, char stop);

/* Finds the line of the first, by reading up to it again. */
SlLineTally sl_json_stream_locate (SlJsonStream *self, const SlTally *tally);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (SlJsonStream, sl_json_stream_clear)
