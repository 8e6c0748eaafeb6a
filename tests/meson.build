support = declare_dependency(
  link_with: static_library(
    'support',
    [
      'support/answers.c',
      'support/boot-answers.c',
      'writers/boot-simulation.c',
      'support/bytes-source.c',
      'support/fixtures.c',
      'writers/go-old-trace.c',
      'writers/go-simulation.c',
      'writers/go-writer.c',
      'writers/latch-trace.c',
      'support/log-answers.c',
      'writers/log-simulation.c',
      'support/net-answers.c',
      'writers/net-simulation.c',
      'writers/net-writer.c',
      'writers/packers.c',
      'support/pprof-server.c',
      'writers/pprof-writer.c',
      'writers/span-simulation.c',
      'writers/systemd-simulation.c',
      'support/tslog-oracle.c',
    ],
    c_args: '-DFUZZ_FOLDER="@0@"'.format(meson.current_source_dir() / 'fuzz'),
    dependencies: [parser, dependency('libzstd'), dependency('libarchive')],
  ),
  include_directories: '.',
  dependencies: parser,
)

# GLib is not built with the sanitizer, which must be told of its locks.
if get_option('b_sanitize') == 'thread'
  wrapped = run_command('sed', '-n', 's/^__wrap_\\([a-z_]*\\) .*/-Wl,--wrap=\\1/p', 'support/glib-locks.c', check: true)
  support = declare_dependency(sources: 'support/glib-locks.c', link_args: wrapped.stdout().split(), dependencies: support)
endif

test_environment = environment(
  {
    'LC_ALL': 'C.UTF-8',
    'SPANLIGHT_CLI': cli.full_path(),
    'SPANLIGHT_SAMPLES': meson.project_source_root() / 'data/samples',
    'SPANLIGHT_RECORDINGS': meson.current_source_dir() / 'recordings',
    'SPANLIGHT_SERVICE_SOURCE': meson.current_source_dir() / 'bench/go-service',
    'LSAN_OPTIONS': 'print_suppressions=0:suppressions=' + meson.current_source_dir() / 'leaks.supp',
    'UBSAN_OPTIONS': 'halt_on_error=1:print_stacktrace=1',
    'TSAN_OPTIONS': 'halt_on_error=1:suppressions=' + meson.current_source_dir() / 'races.supp',
    'G_SLICE': 'always-malloc',
  },
)

json_glib = dependency('json-glib-1.0')
fuzz_targets = files('fuzz/fuzz-targets.c', 'fuzz/fuzz-trace.c')

library_tests = []

# A name, its sources and what more it needs.
foreach program : [
  ['numbers', ['text/test-numbers.c'], []],
  ['input', ['io/test-input.c'], []],
  ['json', ['io/test-json.c'], [json_glib]],
  ['store', ['store/test-store.c'], []],
  ['pass', ['store/test-pass.c'], []],
  ['disk-cache', ['store/test-disk-cache.c'], []],
  ['kept-trace', ['store/test-kept-trace.c'], []],
  ['following', ['store/test-following.c'], []],
  ['several', ['store/test-several.c'], []],
  ['go-omission', ['formats/test-go-omission.c'], []],
  ['rules', ['analysis/test-rules.c'], []],
  ['view-data', ['analysis/test-view-data.c'], []],
  ['raster', ['paint/test-raster.c'], [paint]],
  ['histogram', ['paint/test-histogram.c'], [paint]],
  ['boot', ['analysis/test-boot.c'], []],
  ['events', ['analysis/test-events.c'], []],
  ['stacks', ['analysis/test-stacks.c'], []],
  ['flame', ['analysis/test-flame.c'], []],
  ['explain', ['analysis/test-explain.c'], []],
  ['scheduling', ['analysis/test-scheduling.c'], []],
  ['span-table', ['analysis/test-span-table.c'], []],
  ['indexing', ['analysis/test-indexing.c'], []],
  ['number-pairs', ['analysis/test-number-pairs.c'], []],
  ['requests', ['analysis/test-requests.c'], []],
  ['paths', ['analysis/test-paths.c'], []],
  ['findings', ['analysis/test-findings.c'], []],
  ['search', ['analysis/test-search.c'], []],
  ['bookmarks', ['bookmarks/test-bookmarks.c'], []],
  ['compare', ['analysis/test-compare.c'], []],
  ['verdicts', ['analysis/test-verdicts.c'], []],
  ['slice', ['store/test-slice.c'], []],
  ['public', ['public/test-public.c'], []],
  ['go', ['formats/test-go.c'], []],
  ['go-spans', ['formats/test-go-spans.c'], []],
  ['go-faults', ['formats/test-go-faults.c'], []],
  ['go-old', ['formats/test-go-old.c'], []],
  ['nettrace', ['formats/test-nettrace.c'], []],
  ['nettrace-events', ['formats/test-nettrace-events.c'], []],
  ['nettrace-faults', ['formats/test-nettrace-faults.c'], []],
  ['nettrace-segments', ['formats/test-nettrace-segments.c'], []],
  ['tslog', ['formats/test-tslog.c'], []],
  ['initcall', ['formats/test-initcall.c'], []],
  ['systemd', ['formats/test-systemd.c'], []],
  ['samples', ['formats/test-samples.c'], []],
  ['builds', ['formats/test-builds.c'], []],
  ['otlp', ['formats/test-otlp.c'], []],
  ['perfetto', ['formats/test-perfetto.c'], []],
  ['pprof', ['formats/test-pprof.c'], []],
  ['folded', ['formats/test-folded.c'], []],
  ['foreign', ['formats/test-foreign.c'], []],
  ['chrome', ['formats/test-chrome.c'], []],
  ['tracing', ['formats/test-tracing.c'], []],
  ['texts', ['formats/test-texts.c'], [json_glib]],
  ['mutations', ['fuzz/test-mutations.c', fuzz_targets], [paint]],
  ['cuts', ['fuzz/test-cuts.c'], []],
  ['faults', ['fuzz/test-faults.c'], []],
  ['cli', ['cli/test-cli.c'], [json_glib]],
  ['outputs', ['cli/test-outputs.c'], [json_glib]],
] + (soup.found() ? [['recording', ['io/test-recording.c'], []]] : [])
  library_tests += executable('test-' + program[0], program[1], dependencies: [support, program[2]])
  test(
    program[0],
    library_tests[-1],
    depends: cli,
    env: test_environment,
    protocol: 'tap',
    suite: 'library',
    timeout: 600,
  )
endforeach

alias_target('library-tests', library_tests, cli)

test('layers', find_program('check-layers'), protocol: 'tap')
test(
  'install',
  find_program('install/check-files'),
  args: [meson.project_build_root(), prefix] + (has_gui ? [] : ['--no-gui']),
  protocol: 'tap',
  timeout: 120,
)

executable('write-trace', 'bench/write-trace.c', dependencies: support)
executable('write-boot', 'bench/write-boot.c', dependencies: support)
executable('write-nettrace', 'bench/write-nettrace.c', dependencies: support)
executable('write-text', 'bench/write-text.c', dependencies: support)
executable('write-build', 'bench/write-build.c', dependencies: support)
executable('write-extreme', 'bench/write-extreme.c', dependencies: support)
executable('write-profile', 'bench/write-profile.c', dependencies: support)
executable('watch', '../docs/examples/watch.c', dependencies: spanlight)
executable('consumer', 'bench/consumer.c', dependencies: spanlight)
executable('go-floor', 'bench/go-floor.c', dependencies: parser)

if get_option('fuzzers')
  executable('fuzzer', 'fuzz/libfuzzer.c', fuzz_targets, dependencies: [support, paint], link_args: '-fsanitize=fuzzer')
endif

if not has_gui
  subdir_done()
endif

driver = static_library('driver', ['gui/driver.c', 'support/widget-tree.c'], dependencies: [support, widgets], include_directories: '../app')

foreach name : ['access', 'application', 'window', 'boot-window', 'events-window', 'flame-window', 'compare-window', 'search-window', 'logs-window', 'path-window', 'overview-window', 'files-window']
  test(
    name,
    find_program('gui/with-display'),
    args: executable('test-' + name, 'gui/test-@0@.c'.format(name), c_args: '-DHAS_HTTP=@0@'.format(soup.found().to_int()), link_with: driver, dependencies: [support, desktop]),
    env: test_environment,
    protocol: 'tap',
    suite: 'window',
    priority: 1,
    timeout: 600,
  )
endforeach

executable('monkey', 'gui/monkey.c', link_with: driver, dependencies: [support, desktop])

test(
  'manual',
  find_program('gui/with-display'),
  args: [files('check-manual'), meson.project_build_root()],
  protocol: 'tap',
  timeout: 300,
)

executable('bare-window', 'bench/bare-window.c', dependencies: adwaita)
executable('timed-window', 'bench/timed-window.c', dependencies: desktop)
executable('timed-use', 'bench/timed-use.c', link_with: driver, dependencies: [support, desktop])
executable('timed-overview', 'bench/timed-overview.c', link_with: driver, dependencies: [support, desktop])
executable('timed-workloads', 'bench/timed-workloads.c', link_with: driver, dependencies: [support, desktop])
executable('timed-follow', 'bench/timed-follow.c', link_with: driver, dependencies: [support, desktop])
executable('timed-search', 'bench/timed-search.c', dependencies: desktop)
executable('timed-path', 'bench/timed-path.c', dependencies: support)
executable('timed-flame', 'bench/timed-flame.c', link_with: driver, dependencies: [support, desktop])
