/* Reads an event's fields by its type. */

#pragma once

#include "formats/nettrace/sl-nettrace-metadata.h"

/* Appends to @fields. A payload that does not fit becomes the bytes "(payload)", and what follows the last field
 * becomes the bytes "(rest)". */
void nt_payload_read (const NtHeader *header, const NtType *type, const NtRow *row, SlFields *fields);
