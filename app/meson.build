program = declare_dependency(sources: files('sl-program.c'), include_directories: '.')

cli_sources = files(
  'cli/cli-breakdown.c',
  'cli/cli-comparison.c',
  'cli/cli-files.c',
'cli/cli-options.c',
  'cli/cli-output.c',
  'cli/cli-read.c',
  'cli/cli-report.c',
  'cli/cli-sides.c',
  'cli/cli-stacks.c',
  'cli/cli-table.c',
  'cli/command-cache.c',
  'cli/command-compare.c',
  'cli/command-critical-path.c',
  'cli/command-events.c',
  'cli/command-explain.c',
  'cli/command-export.c',
  'cli/command-findings.c',
  'cli/command-folded.c',
  'cli/command-hist.c',
  'cli/command-index.c',
  'cli/command-info.c',
  'cli/command-render.c',
  'cli/command-save-boot.c',
  'cli/command-slice.c',
  'cli/command-spans.c',
  'cli/command-stats.c',
  'cli/command-top.c',
  'cli/main.c',
)

cli = executable('spanlight-cli', cli_sources, dependencies: [program, paint], install: true)

if not has_gui
  subdir_done()
endif

desktop_sources = files(
  'desktop/sl-application.c',
    'desktop/sl-boot-rows.c',
  'desktop/sl-compat.c',
  'desktop/sl-preferences.c',
  'desktop/sl-recent.c',
  'desktop/sl-recipes.c',
  'desktop/sl-welcome.c',
  'desktop/sl-window-compare.c',
  'desktop/sl-window-export.c',
  'desktop/sl-window-files.c',
  'desktop/sl-window-open.c',
  'desktop/sl-window-record.c',
  'desktop/sl-window-reload.c',
  'desktop/sl-window.c',
)

# The window's tests and benchmark run this same application inside their own programs.
libdesktop = static_library('desktop', desktop_sources, resources, schemas, dependencies: widgets)
desktop = declare_dependency(link_whole: libdesktop, dependencies: [program, widgets])

executable('spanlight', 'desktop/main.c', dependencies: desktop, install: true)
