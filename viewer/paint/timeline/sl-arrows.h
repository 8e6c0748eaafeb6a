#pragma once

#include "paint/timeline/sl-scene.h"

/* The arrow from the track that ended a wait to the one that waited. An end that is out of view is named. */
void sl_wake_paint (SlCanvas *canvas, const SlScene *scene);

/* The arrows of the flows that leave and reach the selection. */
void sl_flows_paint (SlCanvas *canvas, const SlScene *scene);
