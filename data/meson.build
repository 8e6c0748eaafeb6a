resources = gnome.compile_resources(
  'resources',
  'spanlight.gresource.xml',
  source_dir: ['icons', '../app/desktop', '../viewer/widgets'],
)

desktop_entry = i18n.merge_file(
  input: app_id + '.desktop.in',
  output: app_id + '.desktop',
  type: 'desktop',
  po_dir: 'po',
  install: true,
  install_dir: get_option('datadir') / 'applications',
)

install_data(app_id + '.gschema.xml', install_dir: get_option('datadir') / 'glib-2.0/schemas')
schemas = custom_target(
  input: app_id + '.gschema.xml',
  output: 'gschemas.compiled',
  command: [find_program('glib-compile-schemas'), '--strict', '--targetdir', '@OUTDIR@', meson.current_source_dir()],
  install: true,
  install_dir: pkgdatadir,
)

install_data('icons' / app_id + '.svg', install_dir: get_option('datadir') / 'icons/hicolor/scalable/apps')
install_data(
  'samples/simulated-freebsd.zst',
  'samples/block-go1.15.pb.gz',
  'samples/clang.json.zst',
  'samples/gallery.jsonl.zst',
  'samples/kv-server-before.trace.zst',
  'samples/kv-server-cpu.pb.gz',
  'samples/kv-server-go1.19.trace.zst',
  'samples/kv-server.trace.zst',
  'samples/linux-dmesg.zst',
  'samples/shop.folded.zst',
  'samples/shop.nettrace.zst',
  install_dir: pkgdatadir / 'samples',
)

subdir('po')
