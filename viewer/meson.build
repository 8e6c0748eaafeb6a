paint_sources = files(
  'paint/sl-axis.c',
  'paint/sl-boot-marks.c',
  'paint/sl-canvas.c',
  'paint/sl-dense.c',
  'paint/sl-histogram.c',
  'paint/sl-lanes.c',
  'paint/sl-layout.c',
  'paint/sl-legend.c',
  'paint/sl-overview.c',
  'paint/sl-palette.c',
  'paint/sl-poster.c',
  'paint/sl-scene.c',
  'paint/sl-series.c',
  'paint/sl-sheet.c',
  'paint/sl-timeline.c',
)

libpaint = static_library('paint', paint_sources, dependencies: [parser, pangocairo])
paint = declare_dependency(link_with: libpaint, include_directories: '.', dependencies: [parser, pangocairo])

widget_sources = files(
  'widgets/sl-actions.c',
  'widgets/sl-boot-legend.c',
  'widgets/sl-boot-panel.c',
  'widgets/sl-chart.c',
  'widgets/sl-details-view.c',
  'widgets/sl-document.c',
  'widgets/sl-event-columns.c',
  'widgets/sl-event-filter-bar.c',
  'widgets/sl-event-list.c',
  'widgets/sl-event-sections.c',
  'widgets/sl-event-tally.c',
  'widgets/sl-events-view.c',
  'widgets/sl-export.c',
  'widgets/sl-info-view.c',
  'widgets/sl-job.c',
  'widgets/sl-longest-list.c',
  'widgets/sl-minimap.c',
  'widgets/sl-notice.c',
  'widgets/sl-parts.c',
  'widgets/sl-picture-feed.c',
  'widgets/sl-rule-chooser.c',
  'widgets/sl-section.c',
  'widgets/sl-session-selection.c',
  'widgets/sl-session.c',
  'widgets/sl-stats-columns.c',
  'widgets/sl-stats-item.c',
  'widgets/sl-stats-table.c',
  'widgets/sl-timeline-keyboard.c',
  'widgets/sl-timeline-pointer.c',
  'widgets/sl-timeline-tooltip.c',
  'widgets/sl-timeline-view.c',
  'widgets/sl-trace-view.c',
  'widgets/sl-workloads-view.c',
)

libwidgets = static_library('widgets', widget_sources, dependencies: [paint, adwaita])
widgets = declare_dependency(link_with: libwidgets, dependencies: [paint, adwaita])
