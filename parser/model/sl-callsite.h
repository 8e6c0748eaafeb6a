/* A callsite is one kind of span: a Go region's name, a state with its reason. It is immutable and shared. */

#pragma once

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
  SL_N_STATES,
} SlState;

#define SL_STATES_RUNNING (1u << SL_STATE_RUNNING | 1u << SL_STATE_COLLECTOR)
#define SL_STATES_WAITING (1u << SL_STATE_BLOCKED | 1u << SL_STATE_SLEEPING | 1u << SL_STATE_WAITING)

/* All texts are valid UTF-8, and empty where unknown. */
typedef struct
{
  const char *key; /* tells callsites of one name apart, in formats that can; otherwise the name */
  const char *name;
  const char *reason;
  SlState state;
} SlCallsite;

SlCallsite *sl_callsite_copy (const SlCallsite *model);
SlCallsite *sl_callsite_ref (SlCallsite *self);
void sl_callsite_unref (SlCallsite *self);
guint sl_callsite_hash (gconstpointer self);
gboolean sl_callsite_equal (gconstpointer a, gconstpointer b);

const char *sl_state_get_title (SlState state);

/* A span's labels are one GRefString: key, NUL, value, NUL and so on. Returns the value of @key, or NULL. */
const char *sl_labels_find (const char *labels, const char *key);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlCallsite, sl_callsite_unref)
