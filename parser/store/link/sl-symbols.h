/* The names of addresses and of processes. They may come long after the stacks that need them, so the link gathers
 * them for the whole trace, and stacks are named when they are shown. Any thread may use it. */

#pragma once

#include "io/sl-cursor.h"

#include "model/sl-async-edge.h"
#include "model/sl-diagnostics.h"

/* A large program has a few hundred thousand. */
#define SL_MAX_SYMBOLS 1000000

typedef struct _SlSymbols SlSymbols;

SlSymbols *sl_symbols_new (void);
void sl_symbols_free (SlSymbols *self);

/* Symbols with a lifetime come in the order of their times. Returns what should be told of it, or NULL. */
const SlDiagnosticType *sl_symbols_add (SlSymbols *self, const SlSymbol *symbol);
/* Both return NULL if there is no name yet, or else one that lives as long as @self. An address has the name of the
 * innermost symbol around it, or of the code that was there at @time. */
const char *sl_symbols_find (SlSymbols *self, guint32 process, guint64 address, gint64 time);
const char *sl_symbols_find_process (SlSymbols *self, guint32 process);
guint sl_symbols_count (SlSymbols *self);

/* Gives each SlFrame that lacks a function its name at @time, or else its address in hexadecimal. Returns the time
 * around that in which all of them have the same names. */
SlRange sl_symbols_name_stack (SlSymbols *self, GArray *frames, gint64 time);

void sl_symbols_save (SlSymbols *self, GString *out);
void sl_symbols_restore (SlSymbols *self, SlCursor *in);
