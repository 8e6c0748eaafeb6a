#pragma once

#include "paint/timeline/sl-scene.h"

void sl_timeline_paint (SlCanvas *canvas, const SlScene *scene);
