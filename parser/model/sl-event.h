/* Events and stacks. Neither is kept in a segment: both are read from the trace's bytes when they are wanted. */

#pragma once

#include <glib.h>

typedef enum
{
  SL_EVENT_PLAIN,
  SL_EVENT_LOG,    /* the program's own message */
  SL_EVENT_SAMPLE, /* a CPU sample */
} SlEventRole;

typedef struct
{
  const char *key;  /* "log/slow" */
  const char *name; /* "slow" */
  SlEventRole role;
} SlEventCallsite;

typedef struct _SlEvent SlEvent;

struct _SlEvent
{
  gint64 time;
  guint8 track_type;
  guint64 track_id; /* 0 if it is on no track */
  guint32 stack;
  /* Decodes a log's message, during the handler's call only. NULL for other events. */
  char *(*read_message) (const SlEvent *self);
};

typedef struct
{
  void (*call) (const SlEvent *event, gpointer data); /* NULL for no interest */
  gpointer data;
} SlEventHandler;

/* Asked once for each callsite of a segment, so that no handler compares names. */
typedef SlEventHandler (*SlEventConsumer) (const SlEventCallsite *callsite, gpointer data);

typedef struct
{
  char *function;
  char *file;
  guint64 line;
} SlFrame;

/* An empty array of SlFrame, which frees its frames' texts. Stacks are leaf first. */
GArray *sl_stack_new (void);
