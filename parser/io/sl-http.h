/* One request to a server that the user has named. Certificates are checked, no proxy is asked, and no redirect leads
 * to another server. */

#pragma once

#include <gio/gio.h>

/* Returns the body. It and this call fail after @patience seconds without a byte, or never if that is 0. A status other
 * than 200 fails, and so does a page of HTML. */
GInputStream *sl_http_get (GUri *uri, guint patience, GCancellable *cancellable, GError **error);
