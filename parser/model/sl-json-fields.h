/* JSON values as an event's fields, and as a span's labels. */

#pragma once

#include "io/text/sl-json.h"
#include "model/sl-fields.h"

void sl_fields_add_json (SlFields *self, const SlJsonValue *key, const SlJsonValue *value);
/* Each member of @object. */
void sl_fields_add_members (SlFields *self, const SlJsonValue *object);

/* Appends to @labels, which are as in a segment. An object's members become labels of their own, as "data.url". */
void sl_labels_add_json (GString *labels, const SlJsonValue *key, const SlJsonValue *value);
