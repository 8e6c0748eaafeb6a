/* How a format knows its own files. sl-detect.h decides between the formats. */

#pragma once

#include "io/text/sl-json-stream.h"

/* Enough for any format to know itself. */
#define SL_FORMAT_HEAD_SIZE 4096

/* What one line says of a text's format. */
typedef enum
{
  SL_EVIDENCE_NONE,
  SL_EVIDENCE_WORD, /* the same as a hint, unless the text resembles another format */
  SL_EVIDENCE_HINT, /* the format's reader can best explain this text, if no format has a record in it */
  SL_EVIDENCE_RECORD,
} SlEvidence;

/* A format has one or two of these. */
typedef struct
{
  /* A format is known by its first bytes or, where other output may surround its records, by any line. */
  SlEvidence (*recognise) (const char *line);
  /* A format in JSON, whose records need not be lines, seeks the first with its own reader. Returns its offset, or -1.
   * Later formats read only up to there, so one whose file is a single huge object comes first. */
  gint64 (*find_record) (SlJsonStream *stream);
  /* Whether a line shows that a file of its companion is really its own. */
  gboolean (*claims) (const char *line);

  /* Whether a file of this name, in a folder that is opened, is a part of its trace. */
  gboolean (*takes_member) (const char *name);

  /* Failing all else, by what most of its first lines look like. */
  gboolean (*resembles) (const char *line);

  /* Returns the version if @head begins a trace of this format. Otherwise NULL, with @error set if it is this
   * format in a version that is not read. */
  char *(*probe) (const guint8 *head, gsize size, GError **error);
} SlFormatDetector;

/* A probe for JSON that begins with @bracket, and goes on as @pattern says. */
char *sl_probe_json (const guint8 *head, gsize size, char bracket, const char *pattern);
