/* The rows that events refer to: their types and their threads. Each is an immutable atomic rc box that needs no
 * clearing. */

#pragma once

#include "formats/nettrace/sl-nettrace-wire.h"
#include "model/sl-event.h"

#define NT_MAX_NESTING 32

enum
{
  NT_OPCODE_START = 1,
  NT_OPCODE_STOP
};

typedef enum
{
  NT_OBJECT = 1,
  NT_BOOLEAN32 = 3,
  NT_UTF16_UNIT,
  NT_INT8,
  NT_UINT8,
  NT_INT16,
  NT_UINT16,
  NT_INT32,
  NT_UINT32,
  NT_INT64,
  NT_UINT64,
  NT_SINGLE,
  NT_DOUBLE,
  NT_DATE = 16,
  NT_GUID,
  NT_UTF16_TEXT,
  NT_ARRAY,
  NT_VARINT,
  NT_VARUINT,
  NT_FIXED_ARRAY,
  NT_UTF8_UNIT,
  NT_RELATIVE_ARRAY,
  NT_ABSOLUTE_ARRAY,
  NT_BOOLEAN8,

  /* No file names these. */
  NT_COUNTED_TEXT = 256, /* what the Universal providers mean by NT_UTF8_UNIT */
  NT_POINTER,
} NtCode;

/* Fields lie in one list. An array is followed by its element, and an object by its members. */
typedef struct
{
  NtCode code;
  guint32 name;             /* in the type's texts */
  guint32 end;              /* the index after all that it holds */
  guint32 length;           /* of a fixed array */
  const char *const *words; /* for its values from 0 on, up to a NULL; or NULL */
} NtField;

/* The events that Spanlight understands, besides Starts and Stops. */
typedef enum
{
  NT_MEANS_NOTHING,
  NT_MEANS_COLLECTION_START,
  NT_MEANS_COLLECTION_END,
  NT_MEANS_SUSPENSION,
  NT_MEANS_RESUMPTION,
  NT_MEANS_HEAP,
  NT_MEANS_JIT_START,
  NT_MEANS_JIT_END, /* which is a method too */
  NT_MEANS_METHOD,
  NT_MEANS_CONTENTION_START,
  NT_MEANS_CONTENTION_END,
  NT_MEANS_HANDLE_WAIT_START,
  NT_MEANS_HANDLE_WAIT_END,
  NT_MEANS_SYMBOL,
  NT_MEANS_PROCESS,
  NT_MEANS_WEIGHT, /* its field "Value" says what the event counts for */
} NtMeaning;

typedef struct
{
  SlEventCallsite callsite;
  const char *span_name; /* NULL if its events make no regions */
  guint64 traits[SL_N_TRAITS];
  NtMeaning meaning;
  const NtField *fields;
  guint n_fields;
  const char *texts;
  guint is_built_in : 1; /* its older versions have only the first of its fields */
  guint has_tags : 1;    /* as only version 5 has */
  guint is_partial : 1;  /* the rest of its row could not be read */
  guint is_undefined : 1;
} NtType;

/* Never fails: what cannot be read makes it partial, or undefined. */
NtType *nt_type_parse (const NtHeader *header, SlCursor row);
/* For an event whose metadata is missing. */
NtType *nt_type_new_undefined (void);

/* A type while it is being read. */
typedef struct
{
  NtType type;
  char *provider;
  char *name;
  guint32 id;
  gboolean has_opcode;
  SL_VEC (NtField) fields;
  GString *texts;
} NtDraft;

/* Takes @name. Returns the field's index. */
guint nt_draft_add_field (NtDraft *self, char *name, NtCode code);
/* sl-nettrace-runtime.c: adds what is known of the runtime's and the Universal providers' events. */
void nt_draft_complete (NtDraft *self);

typedef struct
{
  guint64 id;          /* of its track: its process in the upper half */
  gboolean is_partial; /* its row is missing, or the rest of it could not be read */
  char title[];
} NtThread;

/* @row is what follows the index. */
NtThread *nt_thread_parse (const NtHeader *header, guint64 index, SlCursor row);
/* For a thread without a row: @index is the system's ID before version 6. */
NtThread *nt_thread_new_bare (const NtHeader *header, guint64 index);

static inline guint32
nt_process_of (guint64 track_id)
{
  return (guint32) (track_id >> 32);
}
