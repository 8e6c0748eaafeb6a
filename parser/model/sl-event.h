/* Events and stacks. Neither is kept in a segment: both are read from the trace's bytes when they are wanted. */

#pragma once

#include "model/sl-fields.h"
#include "model/sl-track.h"

typedef enum
{
  SL_EVENT_PLAIN,
  SL_EVENT_LOG,    /* the program's own message, in the field "message" */
  SL_EVENT_SAMPLE, /* of where a thread stood */
  SL_EVENT_SWITCH, /* a thread runs again. Its stack is where it blocked, and its weight is for how many nanoseconds */
} SlEventRole;

/* What a plain event tells of its runtime. */
typedef enum
{
  SL_TOPIC_NONE,
  SL_TOPIC_ALLOCATION, /* it has a type, and its weight is bytes */
  SL_TOPIC_EXCEPTION,  /* it has a type */
  SL_TOPIC_READING,
} SlEventTopic;

typedef enum
{
  SL_READING_LEVEL,       /* a counter's present value, or its rate for each second */
  SL_READING_POOL_SIZE,   /* how many threads the pool has */
  SL_READING_POOL_GROWTH, /* the same, as the pool adds one because the others do not come back */
} SlReadingKind;

/* Its texts are borrowed until the handler returns. */
typedef struct
{
  SlReadingKind kind;
  const char *name;
  const char *unit; /* may be empty */
  double value;     /* finite */
} SlCounterReading;

typedef struct _SlEventCallsite
{
  const char *key;      /* "log/slow" */
  const char *name;     /* "slow"; may be empty */
  const char *provider; /* "log"; may be empty */
  SlEventRole role;
  SlEventTopic topic;
  /* If its events have no labels and always the same fields: their names, some of which may be NULL. */
  const char *const *field_names;
  guint n_field_names;
  /* Its events are parts of others, as the samples of a ProfileChunk are. Lists and counts have those others. */
  gboolean is_embedded;
} SlEventCallsite;

typedef enum
{
  SL_TRAIT_OPCODE,
  SL_TRAIT_LEVEL,
  SL_TRAIT_KEYWORDS,
  SL_TRAIT_VERSION,
  SL_N_TRAITS
} SlTrait;

#define SL_TRAITS_ALL ((1u << SL_N_TRAITS) - 1)

/* Level 0 is that of events which are always written. */
enum
{
  SL_LEVEL_CRITICAL = 1,
  SL_LEVEL_ERROR,
  SL_LEVEL_WARNING,
  SL_LEVEL_INFORMATION,
  SL_LEVEL_VERBOSE,
  SL_LEVEL_FINEST,
  SL_N_LEVELS
};

/* What an event has from its callsite, unless it says otherwise. */
typedef struct
{
  guint64 values[SL_N_TRAITS];
  guint64 usual[SL_N_TRAITS]; /* the callsite's */
  guint present;              /* those that it has, as bits */
  guint overridden;
} SlTraits;

typedef struct _SlEvent SlEvent;

/* Each of these decodes a part of an event, and only during the handler's call. A format leaves out those that its
 * events lack. What cannot be read fails the dispatch. */
typedef struct
{
  void (*read_fields) (const SlEvent *self, SlFields *fields);
  void (*read_labels) (const SlEvent *self, SlFields *labels);
  void (*read_traits) (const SlEvent *self, SlTraits *traits);
  void (*read_stack) (const SlEvent *self, GArray *frames);
  char *(*describe_track) (const SlEvent *self);
  gint64 (*read_weight) (const SlEvent *self);

  /* For events with a topic. The text is borrowed until the handler returns. */
  const char *(*read_type) (const SlEvent *self);
  gboolean (*read_counter) (const SlEvent *self, SlCounterReading *reading);

  /* The table that has its stack, for a reader that need not copy the names. */
  const struct _SlSampleTable *(*get_table) (const SlEvent *self);
} SlEventClass;

struct _SlEvent
{
  const SlEventClass *class;
  gint64 time;
  guint64 place;    /* unique in its segment. Of two events at one time, the lower came first */
  guint64 track_id; /* 0 may be no track */
  guint32 stack;    /* 0 for none; the same for one track's equal stacks in a segment, as a rule */
  guint8 track_type;
  guint32 region;   /* where the format tells, the index in its segment of the region in which it happened, plus 1 */
  const char *file; /* as in its segment */
};

/* Both replace what the list held. */
void sl_event_read_fields (const SlEvent *self, SlFields *fields);
void sl_event_read_labels (const SlEvent *self, SlFields *labels);
/* Those that it lacks are zero. Returns whether it has any. */
gboolean sl_event_read_traits (const SlEvent *self, SlTraits *traits);
/* Returns an array from sl_stack_new(). */
GArray *sl_event_read_stack (const SlEvent *self);
/* What a sample or a switch counts for. It is never negative. */
static inline gint64
sl_event_read_weight (const SlEvent *self)
{
  return self->class->read_weight != NULL ? self->class->read_weight (self) : 1;
}
/* "Thread 12", or "" if it is on no track. */
static inline char *
sl_event_describe_track (const SlEvent *self)
{
  return sl_track_name_add_file (self->class->describe_track (self), self->file);
}

/* "opcode" */
const char *sl_trait_get_id (SlTrait trait);
/* "Opcode" */
const char *sl_trait_get_title (SlTrait trait);
/* "Start", "Warning", "0x80". @level_titles are the format's. */
char *sl_trait_describe (SlTrait trait, guint64 value, const char *const *level_titles);

typedef struct
{
  void (*call) (const SlEvent *event, gpointer data); /* NULL for no interest */
  gpointer data;
} SlEventHandler;

/* Asked once for each callsite of a segment, so that no handler compares names. The callsite is only lent. */
typedef SlEventHandler (*SlEventConsumer) (const SlEventCallsite *callsite, gpointer data);

typedef struct
{
  char *function; /* NULL if the trace gives only an address, until sl_symbols_name_stack() */
  char *file;
  guint64 line;
  guint64 address;
  guint32 process;
} SlFrame;

/* Where stacks are told apart by their lines, a frame's name is its function, this byte and "FILE:LINE". No text from a
 * trace holds it. A frame whose line is not known has only its function. */
#define SL_LINE_MARK '\xff'

char *sl_frame_dup_name_with_line (const SlFrame *self);

/* Returns the "FILE:LINE" of such a name, or NULL. */
static inline const char *
sl_name_get_line (const char *name)
{
  const char *mark = strchr (name, SL_LINE_MARK);

  return mark != NULL ? mark + 1 : NULL;
}

static inline gsize
sl_name_measure_function (const char *name)
{
  return strcspn (name, (const char[]){ SL_LINE_MARK, '\0' });
}

/* An empty array of SlFrame, whose texts are GRefStrings that it releases. Stacks are leaf first. */
GArray *sl_stack_new (void);
/* Both append a frame with copies of the texts. */
void sl_stack_add (GArray *frames, SlFrame model);
void sl_stack_add_function (GArray *frames, const char *name);
