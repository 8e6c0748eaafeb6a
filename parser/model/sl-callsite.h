/* A callsite is one kind of span: a Go region's name, a state with its reason. It is immutable and shared. */

#pragma once

#include "io/sl-cursor.h"

#include <glib.h>

/* What a track's owner was doing. The viewer gives each a fixed colour. */
typedef enum
{
  SL_STATE_NONE,
  SL_STATE_RUNNING,
  SL_STATE_RUNNABLE,
  SL_STATE_BLOCKED,
  SL_STATE_SYSCALL,
  SL_STATE_COLLECTOR, /* running, for the garbage collector */
  SL_STATE_SLEEPING,  /* on a timer, or idle for want of work */
  SL_STATE_WAITING,   /* for a reason that the trace does not hold */
  SL_STATE_COMPILING, /* running, in a just-in-time compiler */
  SL_N_STATES,
} SlState;

/* An instant has no state, and borrows two. */
#define SL_STATE_OF_SAMPLE SL_STATE_WAITING
#define SL_STATE_OF_WARNING SL_STATE_BLOCKED

#define SL_STATES_RUNNING (1u << SL_STATE_RUNNING | 1u << SL_STATE_COLLECTOR)
#define SL_STATES_WAITING (1u << SL_STATE_BLOCKED | 1u << SL_STATE_SLEEPING | 1u << SL_STATE_WAITING)

/* What sort of work a span of a boot is. The viewer gives each a fixed colour, and the format a title. */
typedef enum
{
  SL_CATEGORY_NONE,
  SL_CATEGORY_STEP, /* one of the list of things that a boot runs through */
  SL_CATEGORY_DEVICE,
  SL_CATEGORY_FUNCTION,
  SL_CATEGORY_PROCESS,
  SL_CATEGORY_SLEEPING,
  SL_CATEGORY_SPINNING,
  SL_CATEGORY_CONSOLE,
  SL_CATEGORY_WAIT,        /* for another thread, whose work lies under it */
  SL_CATEGORY_UNEXPLAINED, /* its self time is in nothing that was recorded */
  SL_CATEGORY_FIRMWARE,
  SL_CATEGORY_MANAGER, /* the own work of a boot loader or a service manager */
  SL_N_CATEGORIES,
} SlCategory;

/* Time in which no work of the boot's own gets done. */
static inline gboolean
sl_category_is_waste (SlCategory self)
{
  return self >= SL_CATEGORY_SLEEPING && self <= SL_CATEGORY_CONSOLE;
}

typedef enum
{
  SL_CALLSITE_INFERRED = 1 << 0,     /* the program did not mark its spans */
  SL_CALLSITE_BY_CHANCE = 1 << 1,    /* its name is from an event that most such spans lack, such as a preemption */
  SL_CALLSITE_OF_REQUEST = 1 << 2,   /* a task that a request began */
  SL_CALLSITE_ROUTE = 1 << 3,        /* a server's request, whose reason is its route */
  SL_CALLSITE_WRAPPER = 1 << 4,      /* it only holds requests, as a connection does */
  SL_CALLSITE_ROOT_CAUSE = 1 << 5,   /* a wait for a timer, the network or the runtime, whichever track ends it */
  SL_CALLSITE_LOCK = 1 << 6,         /* a wait for a mutex */
  SL_CALLSITE_QUEUE = 1 << 7,        /* a wait for a semaphore, a pool or room in a queue */
  SL_CALLSITE_OF_COLLECTOR = 1 << 8, /* the garbage collector's work or pause, or a wait for those */
  SL_CALLSITE_SPARE = 1 << 9,        /* work that is only done on a processor that would otherwise be idle */
  SL_CALLSITE_FAILED = 1 << 10,   /* its spans ended in an error. Those that did not have a callsite of the same key */
  SL_CALLSITE_EMBEDDED = 1 << 11, /* see SlEventCallsite */
  SL_CALLSITE_NUMBERED = 1 << 12, /* each span's name is the callsite's, followed by the span's ID */
} SlCallsiteTraits;

#define SL_CALLSITE_CONTENDED (SL_CALLSITE_LOCK | SL_CALLSITE_QUEUE)

/* All texts are valid UTF-8, and empty where unknown. */
typedef struct
{
  const char *key; /* tells callsites of one name apart, in formats that can; otherwise the name */
  const char *name;
  const char *reason;
  SlState state;

  SlCategory category;
  const char *label; /* the telling part of the name; NULL stands for all of it */
  guint traits;      /* SlCallsiteTraits */
} SlCallsite;

SlCallsite *sl_callsite_copy (const SlCallsite *model);
SlCallsite *sl_callsite_ref (SlCallsite *self);
void sl_callsite_unref (SlCallsite *self);

void sl_callsite_save (const SlCallsite *self, GString *out);
SlCallsite *sl_callsite_restore (SlCursor *in);

guint sl_callsite_hash (gconstpointer self);
gboolean sl_callsite_equal (gconstpointer a, gconstpointer b);

static inline const char *
sl_callsite_get_label (const SlCallsite *self)
{
  return self->label != NULL ? self->label : self->name;
}

/* Whether @later is a better name for a span that has had @self. */
static inline gboolean
sl_callsite_yields_to (const SlCallsite *self, const SlCallsite *later)
{
  return later->name[0] != '\0' && (self->name[0] == '\0' || (self->traits & ~later->traits & SL_CALLSITE_BY_CHANCE));
}

/* The name of a span of a numbered callsite: "Goroutine 23". */
char *sl_name_with_number (const char *name, guint64 number);

const char *sl_state_get_title (SlState state);
/* @key, or words that stand for the empty key. */
const char *sl_key_or_none (const char *key);

/* A span's labels are one GRefString: key, NUL, value, NUL and so on. */
char *sl_labels_new (const char *const *keys_and_values);
/* Those of @labels whose keys are not in @later, and then @later, which are written in the same way. */
char *sl_labels_new_overriding (const char *labels, const GString *later);
/* Returns the value of @key, or NULL. */
const char *sl_labels_find (const char *labels, const char *key);

static inline const char *
sl_label_get_value (const char *key)
{
  return strchr (key, '\0') + 1;
}

static inline const char *
sl_label_get_next (const char *key)
{
  return strchr (sl_label_get_value (key), '\0') + 1;
}

#define SL_LABELS_FOREACH(key, labels)                                                                                 \
  for (const char *(key) = (labels), *sl_end = (labels) + g_ref_string_length ((char *) (labels)); (key) < sl_end;     \
       (key) = sl_label_get_next (key))

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlCallsite, sl_callsite_unref)
