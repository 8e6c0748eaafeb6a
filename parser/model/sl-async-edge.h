/* What a format whose events wander between tracks leaves for the link: async edges, numberings and symbols. */

#pragma once

#include "model/sl-span.h"

#define SL_N_ASYNC_KEYS 3
#define SL_N_FAMILIES 2

typedef enum
{
  SL_ASYNC_BEGIN,
  SL_ASYNC_BEGIN_TRACKLESS, /* the span belongs to no track. It is drawn under its parent, or else in a slot of its own
                             */
  SL_ASYNC_END,
  SL_ASYNC_END_IF_OPEN, /* the event also happens without a beginning, and then means nothing */
  SL_ASYNC_ASSIGN,      /* no end: the track now works for the latest open member of `parent_family`, or for none */
} SlAsyncEdgeType;

/* One end of a span that is paired by keys. An end tries its keys in turn, and closes the latest open span that has
 * that key in the same place. A span's parent is the latest open member of its parent's family.
 *
 * Keys and families are 64-bit hashes of whatever identifies them, and 0 is none. */
typedef struct
{
  gint64 time;
  guint64 keys[SL_N_ASYNC_KEYS];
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
  guint8 lacks_id; /* the program could have given it one, and only its track tells whose it is */
} SlAsyncEdge;

static inline gboolean
sl_async_edge_begins (const SlAsyncEdge *self)
{
  return self->type <= SL_ASYNC_BEGIN_TRACKLESS;
}

typedef enum
{
  SL_NUMBERS_SEEN,    /* events with the numbers from `first` to `last` */
  SL_NUMBERS_REACHED, /* the writer had come as far as `last` */
  SL_NUMBERS_ENDED,   /* the same, and it writes no more */
  SL_NUMBERS_FORGET,  /* all writers are forgotten, and from now on a writer's first number only says where it stands */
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

/* What the time of a symbol's event says of its code. */
typedef enum
{
  SL_SYMBOL_TIMELESS, /* nothing */
  SL_SYMBOL_LOADED,   /* it is there from now on */
  SL_SYMBOL_PRESENT,  /* it has been there up to now */
} SlSymbolLifetime;

/* Names some addresses of a process or, if there are none, the process itself. */
typedef struct
{
  guint64 address;
  guint64 size;
  guint32 process;
  char *name;
  gint64 time;
  SlSymbolLifetime lifetime;
} SlSymbol;
