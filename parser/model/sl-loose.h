/* What a format whose events wander between tracks leaves for the link: ties, numberings and symbols. */

#pragma once

#include "model/sl-span.h"

#define SL_N_FAMILIES 2

typedef enum
{
  SL_TIE_BEGIN,
  SL_TIE_BEGIN_ADRIFT, /* the span belongs to no track. It is drawn under its parent, or else in a slot of its own */
  SL_TIE_END,
  SL_TIE_END_IF_OPEN, /* the event also happens without a beginning, and then means nothing */
} SlTieType;

/* One end of a span that is paired by a key. An end closes the latest open span of its key, and no other. A span's
 * parent is the latest open member of its parent's family.
 *
 * Keys and families are 64-bit hashes of whatever identifies them, and 0 is no family. */
typedef struct
{
  gint64 time;
  guint64 key;
  guint64 families[SL_N_FAMILIES];
  guint64 parent_family;
  union
  {
    guint32 span;     /* of a beginning */
    guint32 callsite; /* of an end, in case it has no beginning */
  };
  guint32 track;
  guint8 kind;
  guint8 type;
} SlTie;

static inline gboolean
sl_tie_begins (const SlTie *self)
{
  return self->type <= SL_TIE_BEGIN_ADRIFT;
}

typedef enum
{
  SL_NUMBERS_SEEN,    /* events with the numbers from `first` to `last` */
  SL_NUMBERS_REACHED, /* the writer had come as far as `last` */
  SL_NUMBERS_ENDED,   /* the same, and it writes no more */
  SL_NUMBERS_FORGET,  /* all writers begin anew */
} SlNumberingType;

/* A writer numbers its events, so that a reader can count those that were lost. */
typedef struct
{
  guint64 writer;
  SlRange time;
  guint32 first;
  guint32 last;
  guint8 type;
} SlNumbering;

/* Names some addresses of a process or, if there are none, the process itself. */
typedef struct
{
  guint64 address;
  guint64 size;
  guint32 process;
  char *name;
} SlSymbol;
