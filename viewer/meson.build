paint_sources = files(
  'paint/sl-axis.c',
  'paint/sl-canvas.c',
  'paint/sl-dense.c',
  'paint/sl-histogram.c',
  'paint/sl-lanes.c',
  'paint/sl-layout.c',
  'paint/sl-overview.c',
  'paint/sl-palette.c',
  'paint/sl-scene.c',
  'paint/sl-series.c',
  'paint/sl-sheet.c',
  'paint/sl-timeline.c',
)

libpaint = static_library('paint', paint_sources, dependencies: [parser, pangocairo])
paint = declare_dependency(link_with: libpaint, include_directories: '.', dependencies: [parser, pangocairo])
